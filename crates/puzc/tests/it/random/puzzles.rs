//! Random whole puzzles, without their questions.

use super::writer::{Board, Spelling, Writer};

pub struct Sample {
    pub rules: String,
    /// Questions that need no search of states.
    pub questions: Vec<String>,
    /// A condition for `count states where`; `None` if there are no moves.
    pub filter: Option<String>,
    pub order_matters: bool,
}

pub fn sample(seed: u64, spelling: Spelling) -> Sample {
    let mut writer = Writer::new(seed, spelling);
    let mut questions = vec![];
    let has_moves = match writer.rng.u8(..20) {
        0..5 => writer.walker(&mut questions),
        5..10 => writer.crowd(),
        10..13 => writer.classic(),
        13..15 => writer.variables_alone(),
        15..17 => writer.graph_walk(&mut questions),
        _ => writer.placement(&mut questions),
    };
    let (filter, order_matters) = (has_moves.then(|| writer.truth(1)), writer.order_matters);
    // The questions are renamed with the rules.
    writer.line(format!("\u{1}{}\u{1}{}", filter.unwrap_or_default(), questions.join("\u{1}")));
    let text = writer.finish();
    let mut parts = text.trim_end().split('\u{1}').map(String::from);
    let (rules, filter) = (parts.next().unwrap(), parts.next().filter(|filter| !filter.is_empty()));
    Sample {
        rules,
        filter,
        questions: parts.filter(|question| !question.is_empty()).collect(),
        order_matters,
    }
}

const LEGEND: &str = "legend {
  '#' = wall; '.' = floor; '*' = floor pad; 'a'..'c' = floor hill
  '@' = piece hero; '$' = piece crate; '%' = piece crate on pad; 1..9 = piece tile; 'A'..'C' = block car
}";

type Rows = Vec<Vec<char>>;

impl Writer {
    /// Draws floors and walls from those symbols, then drops the pieces on them.
    fn draw(&mut self, (height, width): (i64, i64), ground: &str, pieces: &str) -> Rows {
        self.board = Board::Grid { height, width };
        self.floors = [('*', "pad"), ('a', "hill")]
            .into_iter()
            .filter(|kind| ground.contains(kind.0))
            .map(|kind| kind.1)
            .collect();
        let ground: Vec<_> = ground.chars().collect();
        let mut rows: Rows =
            (0..height).map(|_| (0..width).map(|_| self.pick(&ground)).collect()).collect();
        let mut free: Vec<_> = (0..height as usize)
            .flat_map(|row| (0..width as usize).map(move |col| (row, col)))
            .collect();
        self.rng.shuffle(&mut free);
        for symbol in pieces.chars() {
            let Some((row, col)) = free.pop() else { break };
            rows[row][col] = symbol;
            let beside = self.pick(&[(row + 1, col), (row, col + 1)]);
            if symbol.is_ascii_uppercase() && free.contains(&beside) {
                free.retain(|&cell| cell != beside);
                rows[beside.0][beside.1] = symbol;
            }
            let kind = match symbol {
                '@' => "hero",
                '$' | '%' => "crate",
                '1'..='9' => "tile",
                _ => "car",
            };
            self.pieces.extend((!self.pieces.contains(&kind)).then_some(kind));
        }
        self.scope.cells.extend((pieces.matches('@').count() == 1).then(|| "hero".into()));
        self.line(LEGEND);
        self.picture("grid", &rows);
        if self.percent(15) {
            self.line("wrap");
            self.order_matters |= self.pieces.contains(&"car");
        }
        rows
    }

    fn small_size(&mut self, most: i64) -> (i64, i64) {
        (self.rng.i64(1..=most), self.rng.i64(2..=most))
    }

    /// Variables, moves, and perhaps an auto and a `require`.
    fn rules(&mut self, busy: u8) {
        while self.percent(busy) && self.variables.len() < 2 {
            self.declare_variable();
        }
        for _ in 0..self.rng.u8(1..4) {
            self.operator("move", busy);
        }
        if self.percent(busy / 5) {
            self.operator("auto", busy);
        } else if self.is_grid() && self.percent(busy / 5) {
            self.order_matters = true;
            let kind = self.piece();
            self.line(format!("auto fall {{ slide {kind} along down }}"));
        }
        if self.percent(busy / 4) {
            let [either, or] = [(); 2].map(|()| self.truth(2));
            self.line(format!("require {either} or {or}"));
        }
    }

    fn goal(&mut self, rows: &Rows) {
        match self.rng.u8(..10) {
            0..3 if !rows.is_empty() => {
                let mut cells = rows.concat();
                let mut loose: Vec<_> =
                    (0..cells.len()).filter(|&at| !"#ABC".contains(cells[at])).collect();
                self.rng.shuffle(&mut loose);
                loose
                    .windows(2)
                    .take(self.rng.usize(1..5))
                    .for_each(|pair| cells.swap(pair[0], pair[1]));
                let wild = self.pick(&[0, 0, 30]);
                let hide = |&cell: &char| {
                    if self.percent(wild) && !cell.is_ascii_uppercase() { '?' } else { cell }
                };
                let cells: Vec<_> = cells.iter().map(hide).collect();
                self.picture("goal", &cells.chunks(rows[0].len()).map(Vec::from).collect::<Rows>());
            }
            3..6 if !self.pieces.is_empty() && !self.floors.is_empty() => {
                let goal = format!("goal {} on {}", self.piece(), self.floor());
                self.line(goal);
            }
            0..8 if !self.pieces.is_empty() => {
                let goal = format!("goal {} at {}", self.piece(), self.some_cell());
                self.line(goal);
            }
            _ => {
                let [first, second] = [(); 2].map(|()| self.truth(2));
                self.line(format!("goal {first}\ngoal {second}"));
            }
        }
    }

    fn walker(&mut self, questions: &mut Vec<String>) -> bool {
        let size = if self.percent(20) {
            (self.rng.i64(1..4), self.pick(&[63, 64, 65, 129]))
        } else {
            self.small_size(6)
        };
        let ground = self.pick(&[".", "......#", "...#*", "..........#*", "abc", "abc#*."]);
        let several = self.percent(15);
        let rows = self.draw(size, ground, if several { "" } else { "@" });
        if several {
            self.pieces.push("hero");
            self.scope.cells.push("hero".into());
            let filter =
                self.within(|scope| scope.cells = vec!["c".into()], |this| this.some_cell());
            self.line(format!(
                "start hero at any [c for c in cells if c.row == 1 or c == {filter}]"
            ));
        }
        let busy = self.pick(&[0, 0, 30, 50]);
        self.rules(busy);
        self.goal(&rows);
        let (kind, along) =
            (self.pick(&["floor", "wall", "hill", "pad|hill"]), self.some_directions());
        let by = if kind == "hill" && self.percent(50) { " by label" } else { "" };
        questions.extend(
            ["count regions", "find largest region"]
                .map(|ask| format!("{ask} of {kind} along {along}{by}")),
        );
        true
    }

    fn crowd(&mut self) -> bool {
        let size = if self.percent(8) { (1, self.pick(&[63, 64, 65])) } else { self.small_size(4) };
        let ground = self.pick(&[".", ".....#", "....#*", "..*", "abc.#"]);
        let pieces = self.pick(&[
            "@$", "@$$", "@$%", "$$$", "$$", "123", "112", "@12", "AB", "AB$", "@A", "$$$$$",
        ]);
        let rows = self.draw(size, ground, pieces);
        let busy = self.pick(&[0, 25, 50]);
        self.rules(busy);
        self.goal(&rows);
        true
    }

    /// The structures that shortcuts look for, now and then with one odd move more.
    fn classic(&mut self) -> bool {
        let (size, ground, pieces, moves) = self.pick(&[
            ((2, 3), ".", "12345", "move m { slide tile along orthogonal }"),
            ((2, 3), ".", "11234", "move m { [tile, _] -> [_, tile] along orthogonal }"),
            ((3, 3), "......#", "1123", "move m { slide tile along orthogonal; cost tile[from] }"),
            ((2, 3), ".", "123456", "move m for r in rows + columns, k in [1, -1] { cycle r by k }"),
            ((1, 5), ".", "12345", "move m for k in 2..5 { for i in 1..k div 2 { cycle (1, i), (1, k + 1 - i) } }"),
            ((4, 4), ".......#*", "@$$", "move w { slide hero along orthogonal }\nmove p { [hero, crate, _] -> [_, hero, crate] along orthogonal }"),
            ((4, 4), ".......#*", "@$%", "move w { slide hero along orthogonal; cost 0 }\nmove p { [hero, crate, _] -> [_, hero, crate] along orthogonal }"),
            ((3, 5), ".....#*", "@$", "move w { slide hero along orthogonal }\nmove p { [hero, crate, _] -> [_, hero, crate] along orthogonal; cost 3 }"),
            ((4, 4), "........#", "ABC", "move m { slide car along lengthwise any distance }"),
            ((3, 3), ".", "ABC$", "move m { slide piece along orthogonal }"),
            ((3, 4), "........#", "$$$$$$$$$", "move m { [crate, crate, _] -> [_, _, crate] along orthogonal }"),
            ((4, 4), ".....#*", "@$", "move m { slide piece along orthogonal until blocked }"),
        ]);
        self.order_matters |= size == (1, 5);
        let rows = self.draw(size, ground, pieces);
        self.line(moves);
        if self.percent(25) {
            self.operator("move", 15);
        }
        self.goal(&rows);
        true
    }

    fn variables_alone(&mut self) -> bool {
        while self.variables.len() < 2 {
            self.declare_variable();
        }
        self.rules(55);
        self.goal(&vec![]);
        true
    }

    fn graph(&mut self) {
        let (nodes, named, weights) = (
            self.rng.i64(1..8),
            self.percent(30),
            self.pick(&[
                &[""][..],
                &[" : 0", " : 1", " : 5"],
                &[" : 2", " : 3", " : 7", " : 1.25"],
            ]),
        );
        self.board = Board::Graph { nodes, named };
        let name = |node| format!("{}{node}", if named { "n" } else { "" });
        self.line(format!(
            "graph {{\n  nodes {}",
            (1..=nodes).map(name).collect::<Vec<_>>().join(", ")
        ));
        let (arrows, acyclic) =
            (self.pick(&[&["->"][..], &["--"], &["->", "--"]]), self.percent(25));
        for _ in 0..self.rng.i64(0..3 * nodes) {
            let (from, to) = (self.rng.i64(1..=nodes), self.rng.i64(1..=nodes));
            let edge = format!(
                "  {} {} {}{}",
                name(from),
                self.pick(arrows),
                name(to),
                self.pick(weights)
            );
            self.line(if acyclic && from <= to { "" } else { &edge });
        }
        self.line("}");
    }

    fn graph_walk(&mut self, questions: &mut Vec<String>) -> bool {
        self.graph();
        questions.extend(
            [
                "count regions",
                "find largest region",
                "find first order",
                "count orders",
                "find all orders",
            ]
            .map(String::from),
        );
        let start = self.some_cell();
        let start =
            if self.percent(15) { format!("any [{start}, {}]", self.some_cell()) } else { start };
        self.line(format!("start hero at {start}"));
        self.pieces.push("hero");
        self.scope.cells.push("hero".into());
        if self.percent(20) {
            let start = self.some_cell();
            self.line(format!("start crate at {start}"));
            self.pieces.push("crate");
        }
        let busy = self.pick(&[0, 0, 40]);
        self.rules(busy);
        self.goal(&vec![]);
        true
    }

    fn placement(&mut self, questions: &mut Vec<String>) -> bool {
        let mut usual = vec![];
        match self.rng.u8(..4) {
            0 => {
                let count = self.rng.u8(2..6);
                self.line(format!("choose v[1..{count}] in 1..4"));
                self.scope.ints.extend(
                    (1..=count)
                        .map(|at| format!("v[{at}]"))
                        .chain(["sum(v)".into(), "v[v[1] % 2 + 1]".into()]),
                );
                usual.extend([
                    "distinct(v)".into(),
                    format!("distinct(v[i] + i for i in 1..{count})"),
                ]);
                usual.push(format!(
                    "all(abs(v[i] - v[j]) != j - i for i in 1..{count}, j in i + 1..{count})"
                ));
            }
            1 => {
                self.graph();
                self.line("choose v[cells] in 1..3");
                self.scope.ints.push("sum(v)".into());
                usual.push("all(v[a] != v[b] for a in cells, b in neighbours(a))".into());
            }
            2 => {
                let (size, ground, given) = (
                    self.pick(&[(2, 4), (3, 3), (3, 3)]),
                    self.pick(&[".", ".", "...#", "..*"]),
                    self.pick(&["", "", "$"]),
                );
                self.draw(size, ground, given);
                self.pieces = vec!["crate"];
                let unknowns = self.pick(&["fill crate|_", "place 2 crate", "place 3 crate"]);
                self.line(unknowns);
                usual.extend(
                    ["never_in_line", "never_adjacent"]
                        .map(|never| format!("{never}(crate, {})", self.some_directions())),
                );
                usual.push(
                    "all(count(c is crate for c in line) <= 1 for line in rows + columns)".into(),
                );
                self.scope.ints.push("count(crate)".into());
            }
            _ => {
                let (height, width) = self.pick(&[(2, 2), (2, 3)]);
                self.board = Board::Grid { height, width };
                self.pieces.push("tile");
                self.line("legend { '.' = floor; 1..3 = piece tile }\nfill tile");
                let rows: Rows = (0..height)
                    .map(|_| {
                        (0..width)
                            .map(|_| self.pick(&['.', '.', '.', '.', '.', '1', '3']))
                            .collect()
                    })
                    .collect();
                self.picture("grid", &rows);
                usual.extend(
                    [
                        "all(distinct(tile[line]) for line in rows + columns)",
                        "all(sum(tile[line]) == 4 for line in columns)",
                    ]
                    .map(String::from),
                );
                self.scope.ints.push("sum(tile[cells])".into());
            }
        }
        for _ in 0..self.rng.u8(1..4) {
            let condition = if self.percent(65) { self.pick(&usual) } else { self.truth(2) };
            self.line(format!("require {condition}"));
        }
        let objective = format!("{} {}", self.pick(&["maximize", "minimize"]), self.int(2));
        self.line(objective);
        questions.extend(
            [
                "count solutions",
                "find all solutions",
                "find any solution",
                "find unique solution",
                "find best solution",
            ]
            .map(String::from),
        );
        questions.push(format!("count solutions using {}", self.pick(&["dfs", "backtracking"])));
        false
    }
}
