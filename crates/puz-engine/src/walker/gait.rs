//! Recognises the four or eight usual steps, on a board whose open cells are all alike.

use puz_model::{Cell, Cost};
use search_core::Budget;
use search_core::grid::corners::{Corners, Gait, Slant};
use search_core::grid::{Offset, Plane};

use super::chart::Chart;
use super::rulebook::Rulebook;
use super::rules::Rule;
use crate::method::Refusal;

pub struct Footing {
    gait: Gait,
    /// By code, 1 for a cell that can be entered.
    open: [u8; 256],
}

impl Footing {
    pub fn new(book: &Rulebook, rules: &[Rule]) -> Result<Self, Refusal> {
        let open = std::array::from_fn(|code| rules.iter().any(|rule| rule.enters(code)).into());
        let manner = |step: Offset| {
            let rule = rules.iter().find(|rule| rule.step == step).filter(|rule| rule.is_priced)?;
            let cost = rule.entry.iter().find_map(|&cost| cost)?;
            let is_even = rule
                .entry
                .iter()
                .zip(open)
                .all(|(&entry, open)| entry == (open > 0).then_some(cost));
            is_even.then_some((cost, slant(book, rule, &open)?))
        };
        let shared = |steps: [Offset; 4]| -> Option<(Cost, Slant)> {
            let manners = steps.map(manner);
            manners[0].filter(|_| manners.iter().all(|other| *other == manners[0]))
        };
        let straight =
            shared([(-1, 0), (0, -1), (0, 1), (1, 0)]).filter(|manner| manner.1 == Slant::Always);
        let slanting = match rules.len() {
            4 => Some((0, Slant::Never)),
            8 => shared([(-1, -1), (-1, 1), (1, -1), (1, 1)]),
            _ => None,
        };
        let gait = straight.zip(slanting).and_then(|((straight, _), (slanting, slant))| {
            Gait::new(book.shape, straight, slant, slanting)
        });
        let reason =
            "the moves are not the four or eight usual steps, over cells that are all alike";
        Ok(Self { gait: gait.ok_or(Refusal::unfit(reason))?, open })
    }

    pub fn is_open(&self, chart: &Chart, cell: Cell) -> bool {
        self.open[chart.picture.code(cell) as usize] > 0
    }

    pub fn corners(&self, chart: &Chart, budget: &Budget) -> Result<Corners, Refusal> {
        let open = Plane { codes: chart.bytes(), table: &self.open };
        Ok(Corners::new(chart.shape, open, self.gait, budget)?)
    }
}

/// The usual rule about brushing past walls that a step's conditions amount to.
fn slant(book: &Rulebook, rule: &Rule, open: &[u8; 256]) -> Option<Slant> {
    let brushed = [(rule.step.0, 0), (0, rule.step.1)];
    let side_of =
        |offset| brushed.iter().position(|&side| side == offset && !brushed.contains(&(0, 0)));
    let sides = rule
        .sides
        .iter()
        .map(|(offset, passes)| Some((side_of(*offset)?, passes)))
        .collect::<Option<Vec<_>>>()?;
    let gate = match &rule.gate {
        Some(gate) => Some((side_of(gate.cells[0])?, side_of(gate.cells[1])?, &gate.passes)),
        None => None,
    };
    let shown = || book.shown().iter().map(|&code| code as usize);
    let tolerates = |most_walls: usize| {
        shown().flat_map(|first| shown().map(move |second| [first, second])).all(|codes| {
            let is_legal = sides.iter().all(|&(side, passes)| passes[codes[side]])
                && gate.is_none_or(|(first, second, passes)| passes[codes[first]][codes[second]]);
            is_legal == (codes.iter().filter(|&&code| open[code] == 0).count() <= most_walls)
        })
    };
    let slants = [(2, Slant::Always), (1, Slant::PastOneWall), (0, Slant::PastNoWall)];
    slants.into_iter().find(|&(most_walls, _)| tolerates(most_walls)).map(|(_, slant)| slant)
}
