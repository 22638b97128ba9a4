//! The jobs that have a rival.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::measure::{self, agree, median, show_memory, show_time};
use crate::rivals::Rival::{self, C, Crate, Python};
use crate::site::{Site, Task};
use crate::{Row, inputs};

pub const HEADINGS: &[&str] =
    &["Job", "Rival", "Rival's time", "puzc", "Ratio", "Target", "puzc's memory"];

pub struct Race {
    pub task: Task,
    rival: Rival,
    rival_name: &'static str,
    /// The input file follows these.
    rival_arguments: &'static [&'static str],
    target: f64,
    most_bytes: Option<u64>,
}

impl Task {
    fn against(
        self,
        rival: Rival,
        rival_name: &'static str,
        rival_arguments: &'static [&'static str],
        target: f64,
    ) -> Race {
        Race { task: self, rival, rival_name, rival_arguments, target, most_bytes: None }
    }
}

impl Race {
    fn within(self, bytes: u64) -> Self {
        Self { most_bytes: Some(bytes), ..self }
    }
}

pub fn all() -> Vec<Race> {
    const MAP: &str = "DATA/movingai/16room_000.map";
    const SUDOKUS: &[&str] = &["sudoku/top95.txt", "sudoku/sudokus_hard.txt"];
    vec![
        Task::new("oil", "oil", "Count the regions of 4000x4000")
            .on(|random| inputs::noise(random, "4000 4000\n", 4000, "*@"))
            .against(Python, "OpenCV", &["oil"], 2.0)
            .within(8 * 4000 * 4000),
        Task::new("sea", "sea", "The largest region of 4000x4000")
            .on(|random| inputs::noise(random, "4000\n", 4000, "oa"))
            .against(Python, "OpenCV", &["sea"], 3.0)
            .within(8 * 4000 * 4000),
        Task::new("maze-scattered", "maze", "Cross 4000x4000, a quarter walls")
            .on(|random| inputs::scattered_maze(random, 4000))
            .against(C, "BFS in C", &["maze"], 2.0)
            .within(8 * 4000 * 4000),
        Task::new("maze-respelt", "maze-respelt", "The same, with the rules spelt another way")
            .on(|random| inputs::scattered_maze(random, 4000))
            .against(C, "BFS in C", &["maze"], 2.0)
            .within(8 * 4000 * 4000),
        Task::new("maze-perfect", "maze", "The one way through 4001x4001")
            .on(|random| inputs::perfect_maze(random, 4001))
            .against(C, "BFS in C", &["maze"], 1.0)
            .within(8 * 4001 * 4001),
        Task::new("risk", "risk", "Cross 3000x3000 weights")
            .on(|random| inputs::noise(random, "", 3000, "123456789"))
            .against(C, "Bucket Dijkstra in C", &["risk"], 1.0)
            .within(8 * 3000 * 3000),
        Task::new("octile", "octile", "500 Moving AI queries")
            .drawn_from(&["movingai/16room_000.map.scen"], |random, all| {
                inputs::queries(random, all, 500)
            })
            .with(&["--board", MAP])
            .against(C, "A* in C", &["octile", MAP], 10.0),
        Task::new("routes", "routes", "Count the paths on 13x13")
            .on(|random| inputs::routes(random, 13))
            .against(Python, "Graphillion", &["routes"], 20.0),
        Task::new("ranking", "ranking", "Order 1 million nodes, 4 million edges")
            .on(|random| inputs::ranking(random, 1_000_000, 4_000_000))
            .against(C, "A heap in C", &["order"], 1.0),
        Task::new("salesman", "salesman", "Ten tours of 21 cities")
            .on(|random| inputs::cities(random, 21, 10))
            .against(C, "Held-Karp in C", &["salesman"], 10.0),
        Task::new("queens", "queens", "Count 15 queens, placed on a board")
            .with(&["--set", "n=15"])
            .against(C, "Bitmasks in C", &["queens", "15"], 2.0),
        Task::new("queens-by-row", "queens-by-row", "The same, as a column for each row")
            .with(&["--set", "n=15"])
            .against(C, "Bitmasks in C", &["queens", "15"], 2.0),
        Task::new("sudoku", "sudoku", "20,000 hard grids, proved unique")
            .drawn_from(SUDOKUS, |random, grids| inputs::sudokus(random, grids, 20_000))
            .against(Crate, "The sudoku crate", &["sudoku"], 0.5),
        Task::new("tile-states", "tiles-2x5", "All 1.8 million states of 2x5 tiles").against(
            C,
            "BFS in C",
            &["tiles", "5"],
            2.0,
        ),
        Task::new("cube-states", "pocket-cube", "All 3.7 million of the pocket cube")
            .with(&["--ask", "count states"])
            .against(C, "Move tables in C", &["cube", "2"], 1.0)
            .within(4 * 3_674_160),
        Task::new("hanoi-states", "hanoi", "All 16.8 million of 12 discs on 4 pegs")
            .with(&["--set", "n=12", "--ask", "count states"])
            .against(C, "A bit array in C", &["hanoi", "12"], 1.0)
            .within(4 << 24),
        Task::new("rush-hour", "rush-hour", "3,000 Rush Hour boards")
            .drawn_from(&["rushhour/rush_18k.txt"], |random, all| {
                inputs::some_lines(random, all, 3000)
            })
            .with(&["--input", "skip, grid 6 by 6, rest"])
            .against(C, "BFS in C", &["rush"], 2.0),
        Task::new("korf100", "fifteen", "Korf's 100 15-puzzles, tables included")
            .drawn_from(&["korf100/korf100-optimal.tsv"], |_, table| {
                inputs::column(table, 1).join("\n") + "\n"
            })
            .against(Crate, "The slidy crate", &["fifteen"], 2.0),
    ]
}

impl Race {
    /// The two take turns, and the ratio is the median of the turns' ratios.
    pub fn run(&self, site: &Site) -> Result<Row> {
        let (mut puzc, mut rival) = (site.solve(&self.task)?, self.rival.command(site)?);
        rival.args(self.rival_arguments.iter().map(|word| site.argument(word)));
        rival.args(site.input(&self.task));
        let (our_output, their_output) =
            (site.cache.join("puzc.out"), site.cache.join("rival.out"));
        let (mut turns, mut peak_bytes) = (Vec::new(), 0);
        for _ in 0..site.options.runs {
            let mut theirs = measure::run(&mut rival, &their_output)?.seconds;
            if self.rival == Python {
                let report = fs::read_to_string(their_output.with_extension("err"))?;
                theirs =
                    report.split_whitespace().last().context("the rival gave no time")?.parse()?;
            }
            let ours = measure::run(&mut puzc, &our_output)?;
            ensure!(same_answers(&our_output, &their_output)?, "the answers differ");
            peak_bytes = peak_bytes.max(ours.peak_bytes);
            turns.push([theirs, ours.seconds, theirs / ours.seconds]);
        }
        let [theirs, ours, ratio] =
            [0, 1, 2].map(|part| median(turns.iter().map(|turn| turn[part])));
        let bound =
            self.most_bytes.map_or(String::new(), |most| format!(", {}", show_memory(most)));
        let cells = vec![
            self.task.about.into(),
            self.rival_name.into(),
            show_time(theirs),
            show_time(ours),
            format!("{ratio:.2}x"),
            format!("{}x{bound}", self.target),
            show_memory(peak_bytes),
        ];
        let is_met = ratio >= self.target && self.most_bytes.is_none_or(|most| peak_bytes <= most);
        Ok(Row { cells, is_met })
    }
}

/// Reads a line at a time, and a long one in pieces, so that this process stays small.
fn same_answers(ours: &Path, theirs: &Path) -> Result<bool> {
    let mut files = [File::open(ours)?, File::open(theirs)?].map(BufReader::new);
    let mut any = false;
    loop {
        let mut lines = [String::new(), String::new()];
        for (file, line) in files.iter_mut().zip(&mut lines) {
            file.take(4096).read_line(line)?;
        }
        if lines[0].is_empty() || !agree(lines[0].trim_end(), lines[1].trim_end()) {
            return Ok(any && lines == ["", ""]);
        }
        any = true;
    }
}
