//! Random variables, moves and autos.

use super::writer::{Board, Writer};

impl Writer {
    pub fn declare_variable(&mut self) {
        let name = self.pick(&["fuel", "lit", "ring", "mode", "facing"]);
        if self.variables.contains(&name) || (name == "facing" && !self.is_grid()) {
            return;
        }
        self.variables.push(name);
        match name {
            "fuel" => {
                self.line("var fuel in 0..3 = 2");
                self.scope.ints.push("fuel".into());
            }
            "lit" => {
                self.line("var lit in bool = false");
                self.scope.truths.push("lit".into());
            }
            "ring" => {
                self.line("var ring[1..3] in 0..2 = [0, 1, 2]");
                self.scope.ints.extend(["ring[1]".into(), "sum(ring)".into()]);
            }
            "mode" => {
                self.line("enum modes { slow, fast, idle }\nvar mode in modes = slow");
                self.scope.truths.push("(mode != fast)".into());
            }
            _ => {
                self.line("var facing in orthogonal = down");
                self.scope.directions.push("facing".into());
            }
        }
    }

    /// `busy` is the chance of each further clause.
    pub fn operator(&mut self, keyword: &str, busy: u8) {
        self.order_matters |= keyword == "auto";
        let (name, outer) = (self.fresh(), self.scope.clone());
        let binder = if self.board == Board::None || self.percent(busy / 2) {
            format!(" for {}", self.binder())
        } else {
            String::new()
        };
        let mut clauses = vec![match self.rng.u8(..100) {
            0..10 if self.is_grid() && self.pieces.contains(&"hero") => self.step_by_hand(),
            0..92 if !self.pieces.is_empty() => self.matcher(),
            _ => self.effect(),
        }];
        while self.percent(busy) && clauses.len() < 5 {
            clauses.push(self.clause(2));
        }
        if keyword == "move" && self.percent(busy.max(15)) {
            clauses.push(format!("cost {}", self.cost()));
        }
        if self.percent(busy / 4) {
            clauses.push(format!(
                "then {{ {}; {} }}",
                self.effect(),
                self.within(|_| {}, |this| this.clause(1))
            ));
        }
        self.scope = outer;
        self.line(format!("{keyword} {name}{binder} {{\n  {}\n}}", clauses.join("\n  ")));
    }

    fn cost(&mut self) -> String {
        match self.rng.u8(..7) {
            0..3 => self.pick(&["0", "0", "2", "3", "1.5", "sqrt(2)"]).into(),
            3 => format!("abs({}) / 4", self.int(1)),
            4 => format!("if {} then 0.5 else 2", self.truth(1)),
            _ => format!("abs({})", self.int(2)),
        }
    }

    fn binder(&mut self) -> String {
        let name = self.fresh();
        let list = match self.rng.u8(..4) {
            0 if self.is_grid() => {
                self.scope.directions.push(name.clone());
                "orthogonal".into()
            }
            1 if self.board != Board::None => {
                let list = if self.percent(30) { "cells".into() } else { self.cell_list(0) };
                self.scope.cells.push(name.clone());
                list
            }
            _ => {
                self.scope.ints.push(name.clone());
                self.pick(&["0..2", "1..2", "[1, 3]"]).into()
            }
        };
        format!("{name} in {list}")
    }

    fn matcher(&mut self) -> String {
        let along = match self.scope.directions.clone() {
            names if !names.is_empty() && self.percent(70) => self.pick(&names),
            _ => self.some_directions(),
        };
        let kind = if self.percent(10) { "piece" } else { self.piece() };
        self.order_matters |= self.pieces.contains(&"car");
        let matcher = if !self.is_grid() {
            format!("slide {kind} along edges")
        } else if kind == "car" || self.percent(55) {
            self.scope.ints.push("steps".into());
            self.scope.cell_lists.push("passed".into());
            let along = if kind == "car" && self.percent(50) { "lengthwise" } else { &along };
            format!(
                "slide {kind} along {along}{}",
                self.pick(&["", "", "", "", " any distance", " until blocked"])
            )
        } else {
            format!("{} along {along}", self.pattern(kind))
        };
        self.scope.cells.extend(["from".into(), "to".into(), "to".into()]);
        self.scope.directions.extend(self.is_grid().then(|| "dir".into()));
        matcher
    }

    /// What a pattern would do, spelt with the piece's name. Some of these lose or copy it.
    fn step_by_hand(&mut self) -> String {
        let clauses = self.pick(&[
            "when hero + D is _; put _ at hero; put hero at hero + D",
            "when hero + D is not wall; put hero at hero + D; put _ at hero",
            "when hero + D is _; cycle hero, hero + D",
            "cycle hero, hero + D",
            "when hero + D + D is _; cycle hero, hero + D, hero + D + D",
            "when hero + D is piece; put _ at hero + D",
            "when hero + D is _; put hero at hero + D",
        ]);
        clauses.replace('D', &self.direction())
    }

    fn pattern(&mut self, kind: &str) -> String {
        let other = Some(self.piece()).filter(|&other| other != "car").unwrap_or(kind);
        let floor = if self.floors.contains(&"pad") { "pad" } else { "floor" };
        let patterns = [
            "[A, _] -> [_, A]",
            "[A, B, _] -> [_, A, B]",
            "[A, B, _] -> [_, A, B]",
            "[B, A, _] -> [_, B, A]",
            "[A, B] -> [B, A]",
            "[A, B, _] -> [_, _, A]",
            "[A, B, _] -> [_, B, A]",
            "[A, B] -> [_, A]",
            "[A, ?, _] -> [_, ?, A]",
            "[A, ?] -> [_, A]",
            "[A, B+, _] -> [_, A, B+]",
            "[A, _+, wall] -> [_+, A, wall]",
            "[wall, A, _] -> [wall, _, A]",
            "[A, wall, _] -> [_, wall, A]",
            "[A, wall] -> [_, A]",
            "[A, _] -> [wall, A]",
            "[A, _ on F] -> [_, A on F]",
            "[A, _] -> [_ on F, A]",
            "[A on F, _] -> [_ on floor, A]",
        ];
        if self.pieces.contains(&"tile") && self.percent(20) {
            let label = self.fresh();
            let pattern = self.pick(&[
                "[tile(L), _] -> [_, tile(L % 3 + 1)]",
                "[tile(L), tile(L)] -> [_, tile(L)]",
                "[tile(L), tile(1), _] -> [_, tile(L), tile(1)]",
            ]);
            self.scope.ints.push(label.clone());
            return pattern.replace('L', &label);
        }
        self.pick(&patterns).replace('A', kind).replace('B', other).replace('F', floor)
    }

    fn clause(&mut self, depth: u8) -> String {
        match self.rng.u8(..10) {
            0..4 => format!("when {}", self.truth(2)),
            4 => {
                let (name, value) = (self.fresh(), self.int(2));
                self.scope.ints.push(name.clone());
                format!("let {name} = {value}")
            }
            5 if depth > 0 => {
                let [then, otherwise] =
                    [(); 2].map(|()| self.within(|_| {}, |this| this.clause(depth - 1)));
                format!("if {} {{ {then} }} else {{ {otherwise} }}", self.truth(1))
            }
            6 if depth > 0 => {
                self.order_matters = true;
                self.within(
                    |_| {},
                    |this| format!("for {} {{ {} }}", this.binder(), this.clause(depth - 1)),
                )
            }
            _ => self.effect(),
        }
    }

    fn effect(&mut self) -> String {
        let wants_board =
            self.board != Board::None && (self.variables.is_empty() || self.percent(25));
        match self.rng.choice(self.variables.clone()).filter(|_| !wants_board) {
            Some("fuel") => match self.rng.u8(..8) {
                0..3 => "when fuel > 0; set fuel = fuel - 1".into(),
                3 if self.percent(20) => "set fuel = fuel + 1".into(),
                _ => format!("set fuel = {} % 4", self.int(2)),
            },
            Some("lit") => format!("set lit = {}", self.truth(1)),
            Some("ring") => match self.rng.u8(..4) {
                0 => format!("cycle ring by {}", self.int(0)),
                1 => format!("cycle ring[1], ring[{} % 2 + 2]", self.int(0)),
                _ => format!("set ring[{} % 3 + 1] = {} % 3", self.int(1), self.int(1)),
            },
            Some("mode") => format!(
                "set mode = if {} then fast else {}",
                self.truth(1),
                self.pick(&["slow", "idle"])
            ),
            Some(_) => {
                self.order_matters = true;
                "set facing = clockwise(facing)".into()
            }
            None if self.percent(50) => format!("cycle {}, {}", self.cell(1), self.cell(1)),
            None if self.is_grid() && self.percent(25) => {
                self.order_matters = true;
                format!("cycle {}[1] by {}", self.pick(&["rows", "columns"]), self.int(0))
            }
            None => {
                let thing = match self.rng.choice(self.pieces.clone()) {
                    Some("tile") => format!("tile({} % 3 + 1)", self.int(0)),
                    Some("crate") => "crate".into(),
                    _ => self.pick(&["_", "_", "wall"]).into(),
                };
                format!("put {thing} at {}", self.cell(1))
            }
        }
    }
}
