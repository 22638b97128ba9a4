//! The expressions that follow directions across the board.

use std::collections::BTreeSet;

use puz_model::{Cell, ExprId, GroundChange, Pair, Selector, State, Value};

use super::scene::Spot;
use super::symbolic::Scalar;
use super::{Lowered, Lowering, Scene, unfit};
use crate::ground::{Bounds, Style, Term};

impl Lowering<'_> {
    /// Each direction that may be listed, with whether it is.
    pub(super) fn directions(&mut self, list: ExprId, scene: &Scene) -> Lowered<Vec<(Term, Pair)>> {
        let list = self.value(list, scene)?;
        let items = if list.is_list() {
            self.as_items(&list)?.items.clone()
        } else {
            vec![(Term::TRUE, list)]
        };
        let mut directions = vec![];
        for (present, item) in items {
            let (index, cases) = self.cases(&item)?;
            let cases =
                self.or_fail(cases.iter().map(Value::as_pair).collect::<Result<Vec<_>, _>>())?;
            for direction in cases.iter().copied().collect::<BTreeSet<_>>() {
                let is_it =
                    self.terms.map(index, |case| (cases[case as usize] == direction).into());
                match self.terms.all([present, is_it]) {
                    Term::FALSE => {}
                    listed if direction == Pair::ZERO => self.fail_if(listed)?,
                    listed => directions.push((listed, direction)),
                }
            }
        }
        Ok(directions)
    }

    /// The most steps that stay on the board and do not come full circle.
    pub(super) fn longest_line(&self, direction: Pair) -> i64 {
        let frame = self.view.frame;
        let along = |step: i64, size: u32| match (frame.wrap, u64::from(size)) {
            (true, size) => size / num_integer::gcd(step.unsigned_abs(), size),
            (false, size) => (size - 1).checked_div(step.unsigned_abs()).unwrap_or(u64::MAX),
        };
        let (rows, cols) = (along(direction.row, frame.height), along(direction.col, frame.width));
        (if frame.wrap {
            num_integer::lcm(rows, cols) - 1
        } else {
            rows.min(cols).min(u32::MAX.into())
        }) as i64
    }

    /// The floor cells a step away, or in line up to a wall.
    pub(super) fn around(
        &mut self,
        from: Spot,
        directions: Option<ExprId>,
        in_line: bool,
        scene: &Scene,
    ) -> Lowered<Vec<(Term, Spot)>> {
        let mut lines: Vec<(Term, Vec<Spot>)> = vec![];
        if let Some(graph) = self.model.board.graph() {
            let targets = |values: &[Value]| {
                let node = Cell::try_from(values[0].as_int()? - 1)
                    .ok()
                    .filter(|&node| node < graph.nodes.count());
                Ok(node
                    .into_iter()
                    .flat_map(|node| graph.adjacency().leaving(node))
                    .map(|(to, _)| Value::Int(i64::from(to) + 1))
                    .collect())
            };
            let targets = self.tabulate(&[&self.scalar(Scalar::Int, from.col)], targets)?;
            for (present, col) in &self.as_items(&targets)?.items {
                lines.push((*present, vec![Spot { row: Term::ONE, col: self.as_int(col)? }]));
            }
        } else if let Some(directions) = directions {
            // A line that starts off the board has one more step to take.
            let spare = i64::from(!self.view.frame.wrap);
            for (listed, direction) in self.directions(directions, scene)? {
                let length =
                    (self.longest_line(direction) + spare).min(if in_line { i64::MAX } else { 1 });
                self.steps += length as u64;
                self.tick()?;
                lines.push((
                    listed,
                    (1..=length).map(|times| self.shifted(from, direction, times)).collect(),
                ));
            }
        }
        let mut spots: Vec<(Term, Spot)> = vec![];
        for (mut reached, line) in lines {
            for spot in line {
                let mut obstacles = vec![self.is_wall(spot, scene)?];
                for &(present, earlier) in spots.iter().filter(|_| !in_line && directions.is_some())
                {
                    let same = self.same_spot(earlier, spot);
                    obstacles.push(self.terms.all([present, same]));
                }
                let blocked = self.terms.any(obstacles);
                reached = self.terms.if_else(blocked, Term::FALSE, reached);
                if reached == Term::FALSE {
                    break;
                }
                spots.push((reached, spot));
                self.tick()?;
            }
        }
        Ok(spots)
    }

    pub(super) fn never(
        &mut self,
        in_line: bool,
        what: &Selector,
        directions: Option<ExprId>,
        scene: &Scene,
    ) -> Lowered<Term> {
        if what.kinds.has(puz_model::Sort::Block) && self.view.palette.has_blocks() {
            return unfit("blocks must keep apart");
        }
        let (spots, label) = (self.spots_of(what, scene)?, self.wanted_label(what, scene)?);
        let mut parts = vec![];
        if let Some(lines) = self.fixed_lines(what, directions.filter(|_| in_line), scene)? {
            for line in lines {
                let mut pieces = vec![];
                for cell in line {
                    let spot = self.cell_spot(cell);
                    pieces.push((self.holds(what, label, spot, scene)?, 1));
                }
                let count = self.terms.sum(pieces, 0);
                parts.push(self.terms.within(count, Bounds::TRUTH));
            }
            return Ok(self.terms.all(parts));
        }
        for (present, from) in spots {
            for (reached, spot) in self.around(from, directions, in_line, scene)? {
                let other = self.holds(what, label, spot, scene)?;
                let clash = self.terms.all([present, reached, other]);
                parts.push(self.terms.not(clash));
            }
        }
        Ok(self.terms.all(parts))
    }

    /// The longest lines of floor along those directions, if no state changes them.
    fn fixed_lines(
        &mut self,
        what: &Selector,
        directions: Option<ExprId>,
        scene: &Scene,
    ) -> Lowered<Option<Vec<Vec<Cell>>>> {
        let (model, frame) = (self.model, self.view.frame);
        let is_fixed = self.view.style == Style::Cells
            && model.ground_change == GroundChange::Never
            && !what.kinds.has(puz_model::Sort::Wall);
        let Some(directions) = directions.filter(|&list| is_fixed && self.is_known(list)) else {
            return Ok(None);
        };
        let one_way = self
            .directions(directions, scene)?
            .into_iter()
            .map(|(_, way)| way.max(Pair::new(-way.row, -way.col)));
        let mut lines = vec![];
        for direction in one_way.collect::<BTreeSet<_>>() {
            let mut is_listed = vec![false; frame.cell_count() as usize];
            for cell in model.floors() {
                if !is_listed[cell as usize] {
                    let both_ways = [direction, Pair::new(-direction.row, -direction.col)];
                    let mut line =
                        model.rays(&model.board.name(cell), &both_ways, &State::default());
                    line.push(cell);
                    line.retain(|&cell| !std::mem::replace(&mut is_listed[cell as usize], true));
                    lines.push(line);
                }
            }
            self.steps += u64::from(frame.cell_count());
            self.tick()?;
        }
        Ok(Some(lines))
    }
}
