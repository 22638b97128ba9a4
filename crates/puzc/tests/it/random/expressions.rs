//! Random expressions of each type. Most cannot fail, and a few can.

use super::writer::{Board, Writer};

impl Writer {
    pub fn int(&mut self, depth: u8) -> String {
        if depth == 0 || self.percent(25) {
            return match self.scope.ints.clone() {
                names if !names.is_empty() && self.percent(65) => self.pick(&names),
                _ => self.rng.u8(..4).to_string(),
            };
        }
        let (a, b, has_board) =
            (self.int(depth - 1), self.int(depth - 1), self.board != Board::None);
        match self.rng.u8(..15) {
            0..2 => format!("({a} {} {b})", self.pick(&["+", "-", "*"])),
            2 => format!("({a} {} {})", self.pick(&["div", "%"]), self.pick(&["2", "3", "(-2)"])),
            3 => format!("{}({a}, {b})", self.pick(&["min", "max"])),
            4 => format!("abs({a} - {b})"),
            5 => format!("(if {} then {a} else {b})", self.truth(depth - 1)),
            6 => format!("[3, 0, {b}][{a} % 3 + 1]"),
            7 if self.is_grid() => format!("{}.row", self.cell(depth - 1)),
            8 if self.is_grid() && self.spelling.mirrored => {
                format!("(width + 1 - {}.col)", self.cell(depth - 1))
            }
            8 if self.is_grid() => format!("{}.col", self.cell(depth - 1)),
            9 if has_board => format!("size({})", self.cell_list(depth - 1)),
            10..12 if has_board => self.label(depth - 1).unwrap_or(a),
            12 if has_board => self.over_cells(depth - 1, "sum", Self::int),
            13 if self.variables.contains(&"ring") => format!("ring[{a} % 3 + 1]"),
            14 if self.percent(15) => format!("({a} div {b})"),
            _ => {
                let name = self.fresh();
                let item = self
                    .within(|scope| scope.ints.push(name.clone()), |this| this.truth(depth - 1));
                format!("count({item} for {name} in 0..{a} % 3)")
            }
        }
    }

    fn label(&mut self, depth: u8) -> Option<String> {
        let labelled = self
            .pieces
            .iter()
            .chain(&self.floors)
            .copied()
            .filter(|kind| ["tile", "hill"].contains(kind));
        let labelled: Vec<_> = labelled.collect();
        let (kind, cell) = (self.rng.choice(labelled)?, self.cell(depth));
        Some(if self.percent(97) {
            format!("(if {cell} is {kind} then {kind}[{cell}] else 0)")
        } else {
            format!("{kind}[{cell}]")
        })
    }

    fn over_cells(
        &mut self,
        depth: u8,
        function: &str,
        item: fn(&mut Self, u8) -> String,
    ) -> String {
        let (list, name) = (self.cell_list(depth), self.fresh());
        let (item, filter) = self.within(
            |scope| scope.cells.push(name.clone()),
            |this| (item(this, depth), this.truth(0)),
        );
        let filter = if self.percent(25) { format!(" if {filter}") } else { String::new() };
        format!("{function}({item} for {name} in {list}{filter})")
    }

    pub fn truth(&mut self, depth: u8) -> String {
        let (has_board, inner) = (self.board != Board::None, depth.saturating_sub(1));
        match self.rng.u8(..if depth == 0 { 6 } else { 16 }) {
            0 if !self.scope.truths.is_empty() => self.pick(&self.scope.truths.clone()),
            1..4 if has_board => format!(
                "({} is {}{})",
                self.cell(inner),
                self.pick(&["", "not ", "not "]),
                self.selector()
            ),
            6..8 => format!(
                "({} {} {})",
                self.truth(inner),
                self.pick(&["and", "or", "or"]),
                self.truth(inner)
            ),
            8 => format!("(not {})", self.truth(inner)),
            9 if has_board => {
                let function = self.pick(&["all", "any"]);
                self.over_cells(inner, function, Self::truth)
            }
            10 if has_board => format!("({} != {})", self.cell(inner), self.cell(inner)),
            11 if has_board => format!("({} in {})", self.cell(inner), self.cell_list(inner)),
            12 if self.is_grid() && !self.pieces.is_empty() => {
                let (function, kind) =
                    (self.pick(&["never_adjacent", "never_in_line"]), self.piece());
                format!("{function}({kind}, {})", self.some_directions())
            }
            13 if !self.pieces.is_empty() && !self.floors.is_empty() => {
                format!("({} on {})", self.piece(), self.floor())
            }
            14 => {
                format!("distinct([{}, {}, {}])", self.int(inner), self.int(inner), self.int(inner))
            }
            15 => format!("({} in 1..{})", self.int(inner), self.int(inner)),
            _ => format!(
                "({} {} {})",
                self.int(depth),
                self.pick(&["==", "!=", "!=", "<", "<=", ">="]),
                self.int(inner)
            ),
        }
    }

    pub fn cell(&mut self, depth: u8) -> String {
        match self.rng.u8(..10) {
            0..2 if depth > 0 && self.is_grid() => {
                format!("({} + {})", self.cell(depth - 1), self.direction())
            }
            2 if depth > 0 => format!(
                "(if {} then {} else {})",
                self.truth(depth - 1),
                self.cell(depth - 1),
                self.cell(depth - 1)
            ),
            0..9 if !self.scope.cells.is_empty() => self.pick(&self.scope.cells.clone()),
            _ => self.some_cell(),
        }
    }

    pub fn direction(&mut self) -> String {
        match self.scope.directions.clone() {
            names if !names.is_empty() && self.percent(60) => {
                format!("{}{}", self.pick(&["", "", "-"]), self.pick(&names))
            }
            _ => self.some_direction(),
        }
    }

    pub fn cell_list(&mut self, depth: u8) -> String {
        match self.rng.u8(..8) {
            0..2 if !self.scope.cell_lists.is_empty() => self.pick(&self.scope.cell_lists.clone()),
            2..4 if !self.pieces.is_empty() => self.piece().into(),
            4 if !self.floors.is_empty() => self.floor().into(),
            5 if self.is_grid() => format!("ray({}, {})", self.cell(depth), self.some_direction()),
            _ if self.is_grid() => {
                format!("neighbours({}, {})", self.cell(depth), self.some_directions())
            }
            _ => format!("neighbours({})", self.cell(depth)),
        }
    }

    pub fn piece(&mut self) -> &'static str {
        self.pick(&self.pieces.clone())
    }

    pub fn floor(&mut self) -> &'static str {
        self.pick(&self.floors.clone())
    }

    fn selector(&mut self) -> String {
        match self.rng.u8(..8) {
            0..2 if !self.pieces.is_empty() => self.piece().into(),
            2..4 if !self.floors.is_empty() => self.floor().into(),
            4 if self.pieces.contains(&"tile") => format!("tile({})", self.int(0)),
            5 if self.pieces.len() > 1 => format!("{}|{}", self.pieces[0], self.pieces[1]),
            6 => "wall".into(),
            _ => "_".into(),
        }
    }
}
