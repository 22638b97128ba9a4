//! The jobs that have a known answer, and a goal for time or memory in place of a rival.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::{Result, ensure};

use crate::Row;
use crate::inputs::{self, column};
use crate::measure::{self, agree, median, show_memory, show_time};
use crate::site::{Site, Task};

pub const HEADINGS: &[&str] = &["Job", "Answered", "Time", "Memory", "Goal"];

/// A job is not run again once it has taken so long.
const SECONDS_OF_REPEATS: f64 = 3.0;

enum Answers {
    One(&'static str),
    /// So many answers, whose values have no outside source.
    Any(usize),
    /// A column of a file of public data, in which `-` is unknown.
    Listed(&'static str, usize),
    /// A column of the job's own input.
    InInput(usize),
}

pub struct Goal {
    pub task: Task,
    answers: Answers,
    /// How many cases must be answered, if not all.
    fewest: Option<usize>,
    most_seconds: Option<f64>,
    most_bytes: Option<u64>,
}

impl Task {
    fn gives(self, answers: Answers) -> Goal {
        Goal { task: self, answers, fewest: None, most_seconds: None, most_bytes: None }
    }
}

impl Goal {
    fn at_least(self, cases: usize) -> Self {
        Self { fewest: Some(cases), ..self }
    }

    fn seconds(self, most: f64) -> Self {
        Self { most_seconds: Some(most), ..self }
    }

    fn bytes(self, most: u64) -> Self {
        Self { most_bytes: Some(most), ..self }
    }
}

pub fn all() -> Vec<Goal> {
    [on_grids(), with_many_pieces(), counts_and_tours()].into_iter().flatten().collect()
}

fn on_grids() -> Vec<Goal> {
    let search = |name, about, using| {
        let task = Task::new(name, "maze", about).on(|random| inputs::scattered_maze(random, 1000));
        task.with(using).gives(Answers::Any(1)).seconds(3.0)
    };
    let scenario = |name, about, scenario, board| {
        let task = Task::new(name, "octile", about).drawn_from(scenario, |_, all| all.into());
        task.with(board).gives(Answers::InInput(8))
    };
    let large = |name, about, ask| {
        let task = Task::new(name, "maze", about).on(|random| inputs::scattered_maze(random, 3200));
        task.with(ask).gives(Answers::Any(1))
    };
    vec![
        Task::new("start-up", "maze", "A 5x5 maze").gives(Answers::One("8")).seconds(0.003),
        search("maze-bfs", "1000x1000 by BFS", &["--using", "bfs"]),
        search("maze-dfs", "1000x1000 by DFS", &["--using", "dfs"]),
        search("maze-astar", "1000x1000 by A*", &["--using", "astar"]),
        large("large-any", "Any path on 3200x3200", &["--ask", "find any path"]),
        large("large-states", "Count its states", &["--ask", "count states"]),
        large("large-farthest", "Find its farthest state", &["--ask", "find farthest state"]),
        Task::new("knight", "maze-knight", "4000x4000, with a knight's jumps added")
            .on(|random| inputs::scattered_maze(random, 4000))
            .gives(Answers::Any(1)),
        Task::new("crucible", "crucible", "1000x1000 weights, turning within three cells")
            .on(|random| inputs::noise(random, "", 1000, "123456789"))
            .gives(Answers::Any(1)),
        Task::new("many-boards", "risk", "10,000 boards of 20x20 weights")
            .on(|random| {
                (0..10_000).map(|_| inputs::noise(random, "\n", 20, "123456789")).collect()
            })
            .gives(Answers::Any(10_000)),
        scenario(
            "arena",
            "Moving AI, every query",
            &["movingai/arena.map.scen"],
            &["--board", "DATA/movingai/arena.map"],
        ),
        scenario(
            "den520d",
            "Moving AI, every query",
            &["movingai/den520d.map.scen"],
            &["--board", "DATA/movingai/den520d.map"],
        ),
        scenario(
            "16room",
            "Moving AI, every query",
            &["movingai/16room_000.map.scen"],
            &["--board", "DATA/movingai/16room_000.map"],
        ),
        Task::new("many-queries", "octile", "10,000 queries on 512x512")
            .drawn_from(&["movingai/16room_000.map.scen"], |random, all| {
                inputs::queries(random, all, 10_000)
            })
            .with(&["--board", "DATA/movingai/16room_000.map"])
            .gives(Answers::InInput(8)),
    ]
}

fn with_many_pieces() -> Vec<Goal> {
    const MICROBAN: &[&str] = &["DATA/sokoban/microban.sok", "--time-limit", "5s"];
    const OPTIMA: &str = "sokoban/microban-optimal.tsv";
    const RUSH_HOUR: &str = "rushhour/rush_18k.txt";
    vec![
        Task::new("microban-moves", "sokoban", "Microban in the fewest moves, 5 s a level")
            .with(MICROBAN)
            .gives(Answers::Listed(OPTIMA, 1))
            .at_least(148),
        Task::new(
            "microban-pushes",
            "sokoban-pushes",
            "Microban in the fewest pushes, 5 s a level",
        )
        .with(MICROBAN)
        .gives(Answers::Listed(OPTIMA, 2))
        .at_least(150),
        Task::new("rush-hour-all", "rush-hour", "The Rush Hour database: fewest moves")
            .with(&["DATA/rushhour/rush_18k.txt", "--input", "skip, grid 6 by 6, rest"])
            .gives(Answers::Listed(RUSH_HOUR, 0)),
        Task::new("rush-hour-states", "rush-hour", "The Rush Hour database: states")
            .with(&[
                "DATA/rushhour/rush_18k.txt",
                "--input",
                "skip, grid 6 by 6, rest",
                "--ask",
                "count states",
            ])
            .gives(Answers::Listed(RUSH_HOUR, 2)),
        Task::new("peg-states", "peg-solitaire", "All 188 million states of peg solitaire")
            .gives(Answers::One("187636299"))
            .seconds(30.0)
            .bytes(2_000_000_000),
        Task::new("lights-out", "lights-out", "All 8.4 million states of Lights Out 5x5")
            .on(|_| ".....\n".repeat(5))
            .with(&["--ask", "count states"])
            .gives(Answers::One("8388608"))
            .bytes(4 * 8_388_608),
    ]
}

fn counts_and_tours() -> Vec<Goal> {
    const CORNER_PATHS: &str = "2266745568862672746374567396713098934866324885408319028";
    let count = |task: Task, answer| task.gives(Answers::One(answer)).seconds(60.0);
    let find = |task: Task| task.gives(Answers::Any(1)).seconds(1.0);
    vec![
        Task::new("top95", "sudoku", "Norvig's 95 hard Sudokus")
            .with(&["DATA/sudoku/top95.txt"])
            .gives(Answers::Listed("sudoku/top95expected.txt", 0)),
        Task::new("many-sudokus", "sudoku", "100,000 easy Sudokus")
            .on(|random| (0..100_000).map(|_| inputs::easy_sudoku(random)).collect())
            .gives(Answers::Any(100_000)),
        Task::new("tsplib", "salesman", "Seven TSPLIB instances")
            .with(&["DATA/tsplib/distances.in"])
            .gives(Answers::Listed("tsplib/distances.out", 0)),
        count(
            Task::new("corner-paths", "corner-routes", "Count the paths across 16x16").with(&[
                "--set",
                "n=16",
                "--ask",
                "count paths",
            ]),
            CORNER_PATHS,
        )
        .bytes(1_000_000_000),
        count(
            Task::new("magic-squares", "magic-square", "Count those of order 4")
                .with(&["--set", "n=4"]),
            "7040",
        ),
        count(Task::new("latin-squares", "latin-square", "Count those of order 5"), "161280"),
        count(
            Task::new("knights-tours", "knights-tour", "Count the closed ones of 6x6").with(&[
                "--set",
                "n=6",
                "--ask",
                "count tours",
            ]),
            "19724",
        ),
        count(
            Task::new("queens-17", "queens", "Count 17 queens").with(&["--set", "n=17"]),
            "95815104",
        ),
        count(
            Task::new("costas-12", "costas", "Count the Costas arrays of 12")
                .with(&["--set", "n=12"]),
            "7852",
        ),
        count(
            Task::new("golomb-10", "golomb-ruler", "The shortest Golomb ruler of 10 marks")
                .with(&["--set", "n=10"]),
            "55",
        ),
        count(
            Task::new("domination-12", "domination", "The fewest queens to attack 12x12")
                .with(&["--set", "n=12"]),
            "6",
        ),
        find(Task::new("queens-200", "queens", "Place 200 queens").with(&[
            "--set",
            "n=200",
            "--ask",
            "find any solution",
        ])),
        Task::new("knights-tour-50", "knights-tour", "A closed tour of 50x50")
            .with(&["--set", "n=50", "--ask", "find any tour"])
            .gives(Answers::One("2500"))
            .seconds(1.0),
        find(
            Task::new("salesman-40", "salesman", "The shortest tour of 40 cities")
                .on(|random| inputs::cities(random, 40, 1)),
        ),
        find(
            Task::new("sudoku-16", "sudoku-16", "A 16x16 Sudoku, 45% given").on(inputs::big_sudoku),
        ),
    ]
}

impl Goal {
    pub fn run(&self, site: &Site) -> Result<Row> {
        let (mut puzc, output) = (site.solve(&self.task)?, site.cache.join("puzc.out"));
        let (mut times, mut peak_bytes) = (Vec::new(), 0);
        while times.len() < site.options.runs as usize
            && times.iter().sum::<f64>() < SECONDS_OF_REPEATS
        {
            let run = measure::run(&mut puzc, &output)?;
            times.push(run.seconds);
            peak_bytes = peak_bytes.max(run.peak_bytes);
        }
        let seconds = median(times);
        let (answered, cases) = self.check(site, &output)?;
        let goals = [
            self.fewest.map(|fewest| format!("{fewest} answered")),
            self.most_seconds.map(show_time),
            self.most_bytes.map(show_memory),
        ];
        let cells = vec![
            self.task.about.into(),
            format!("{answered} of {cases}"),
            show_time(seconds),
            show_memory(peak_bytes),
            goals.into_iter().flatten().collect::<Vec<_>>().join(", "),
        ];
        let is_met = answered >= self.fewest.unwrap_or(cases)
            && self.most_seconds.is_none_or(|most| seconds <= most)
            && self.most_bytes.is_none_or(|most| peak_bytes <= most);
        Ok(Row { cells, is_met })
    }

    /// How many cases were answered, and how many there are. A wrong answer is an error.
    fn check(&self, site: &Site, output: &Path) -> Result<(usize, usize)> {
        let text;
        let (known, cases) = match self.answers {
            Answers::One(answer) => (vec![answer], 1),
            Answers::Any(cases) => (Vec::new(), cases),
            Answers::Listed(file, index) => {
                text = site.read_data(file)?;
                (column(&text, index), column(&text, index).len())
            }
            Answers::InInput(index) => {
                text = fs::read_to_string(site.input(&self.task).unwrap_or_default())?;
                (column(&text, index), column(&text, index).len())
            }
        };
        let (mut lines, mut answered) = (0, 0);
        for line in BufReader::new(File::open(output)?).lines() {
            let (line, known) = (line?, known.get(lines).copied().unwrap_or("-"));
            lines += 1;
            if line != "?" {
                let is_right = match known {
                    "-" => !["-1", "ambiguous", "error"].contains(&&*line),
                    known => agree(&line, known) || line == known.trim_start_matches('0'),
                };
                ensure!(is_right, "case {lines} gave {line}, not {known}");
                answered += 1;
            }
        }
        ensure!(lines == cases, "{lines} answers for {cases} cases");
        Ok((answered, cases))
    }
}
