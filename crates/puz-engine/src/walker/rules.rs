//! Strides that depend on nothing but the cells around the walker, as whole tables.

use puz_model::{Code, Cost, Grid, Instance, Pair, Picture};
use search_core::grid::Offset;
use search_core::grid::flood::Course;

use super::rulebook::Rulebook;
use super::strides::{BARRED, Landing, Stride, Strides};
use crate::ground::Terrain;
use crate::method::Refusal;

/// A condition on the codes of two cells, which may be one cell.
#[derive(PartialEq)]
pub struct Gate {
    pub cells: [Offset; 2],
    /// By the first code, then the second.
    pub passes: Vec<Vec<bool>>,
}

#[derive(PartialEq)]
pub struct Rule {
    pub step: Offset,
    /// By the code of the cell entered, the cost if that may be entered.
    pub entry: Vec<Option<Cost>>,
    /// Whether the cost is always the one in `entry`.
    pub is_priced: bool,
    /// Conditions on one other cell, by its code.
    pub sides: Vec<(Offset, Vec<bool>)>,
    pub gate: Option<Gate>,
}

impl Rule {
    /// Whether it may enter a cell with this code.
    pub fn enters(&self, code: usize) -> bool {
        self.entry.get(code).is_some_and(Option::is_some)
    }

    pub fn all(book: &Rulebook, instance: &Instance) -> Result<Vec<Self>, Refusal> {
        let strides = book.strides()?;
        if let Picture::Wide(_) = *instance.picture {
            return Err(Refusal::unfit("the legend has more than 256 symbols"));
        } else if strides.require.is_some() {
            return Err(Refusal::unfit("a `require` reads more than the piece's own cell"));
        }
        let mut rules = Vec::new();
        for stride in &strides.list {
            let rule = Self::new(book, strides, stride, instance)?;
            rules.extend(rule.filter(|rule| !rules.contains(rule)));
            if rules.len() > Course::MOST_STEPS {
                return Err(Refusal::unfit("the steps are many"));
            }
        }
        Ok(rules)
    }

    /// `None` for a stride that never gets anywhere.
    fn new(
        book: &Rulebook,
        strides: &Strides,
        stride: &Stride,
        instance: &Instance,
    ) -> Result<Option<Self>, Refusal> {
        let rest = &stride.rest;
        let Landing::At(landing) = stride.landing else {
            return Err(Refusal::unfit("a move has no fixed step"));
        };
        let Some(cells) = &rest.cells else {
            return Err(Refusal::unfit(
                "a move reads the piece's place, a fixed cell, or three cells at once",
            ));
        };
        if rest.reads_variables || !rest.effects.is_empty() {
            return Err(Refusal::unfit("a move reads or sets a variable"));
        } else if stride.fails.is_some() {
            return Err(Refusal::unfit("a move may fail"));
        }
        let Some(step) = book.shape.shortest(landing).filter(|&step| step != (0, 0)) else {
            return Ok(None);
        };

        let (gate, mut prices) = tabulate(book, strides, stride, cells, instance)?;
        let mut sides = Vec::new();
        for probe in stride.probes.iter().filter(|probe| probe.offset != landing) {
            let costs = met_at(book, probe.offset).map(|code| probe.costs[code as usize]);
            let costs: Vec<_> = costs.filter(|&cost| cost != BARRED).collect();
            let Some((&least, &most)) = costs.iter().min().zip(costs.iter().max()) else {
                return Ok(None);
            };
            prices = prices.map(|[low, high]| [low + least, high + most]);
            if costs.len() < met_at(book, probe.offset).count() {
                sides
                    .push((probe.offset, probe.costs.iter().map(|&cost| cost != BARRED).collect()));
            }
        }
        let Some([price, highest]) = prices else { return Ok(None) };
        let probe = stride.probes.iter().find(|probe| probe.offset == landing);
        let mut entry = vec![None; book.off_board as usize];
        for code in book.shown().iter().map(|&code| code as usize) {
            let cost = probe.map_or(0, |probe| probe.costs[code]);
            entry[code] =
                (cost != BARRED && strides.allowed[code]).then(|| (price + cost).max(0) as Cost);
        }
        Ok(Some(Self { step, entry, is_priced: price == highest, sides, gate }))
    }
}

/// The codes that may be read at an offset.
fn met_at(book: &Rulebook, offset: Offset) -> impl Iterator<Item = Code> {
    let leaves_board = !book.shape.wrap && offset != (0, 0);
    book.shown().iter().copied().chain(leaves_board.then_some(book.off_board))
}

/// Runs the rest of a stride for all codes of its cells, on a little board that wraps. Gives the
/// gate, unless it always passes, and the least and the most cost, unless it never does.
fn tabulate(
    book: &Rulebook,
    strides: &Strides,
    stride: &Stride,
    cells: &[Offset],
    instance: &Instance,
) -> Result<(Option<Gate>, Option<[i64; 2]>), Refusal> {
    const FARTHEST: i64 = 64;
    let ends = [cells.first(), cells.last()].map(|cell| cell.copied().unwrap_or_default());
    let side = 1 + (ends[0].0 - ends[1].0).abs().max((ends[0].1 - ends[1].1).abs());
    if side > FARTHEST {
        return Err(Refusal::unfit("a move reads cells that lie far apart"));
    }
    let frame = Grid { height: side as u32, width: side as u32, wrap: true };
    let mut picture = Picture::Wide(vec![0; frame.cell_count() as usize]);
    let mut registers = strides.code.registers();
    let terrain = Terrain::new(instance, &book.system.view);
    let codes = book.off_board as usize + 1;
    let (mut passes, mut prices, mut always) = (vec![vec![false; codes]; codes], None, true);
    for first in met_at(book, ends[0]) {
        for second in met_at(book, ends[1]).filter(|&second| cells.len() == 2 || second == first) {
            for ((down, right), code) in ends.into_iter().zip([first, second]) {
                if let (Picture::Wide(codes), Some(cell)) =
                    (&mut picture, frame.cell(Pair::new(1 + down, 1 + right)))
                {
                    codes[cell as usize] = code;
                }
            }
            let is_legal = strides.code.run(
                &stride.rest.routine,
                &mut registers,
                &terrain.on(&picture, frame),
            );
            passes[first as usize][second as usize] = is_legal;
            always &= is_legal;
            if is_legal {
                let cost = registers[stride.rest.cost];
                prices =
                    Some(prices.map_or([cost; 2], |[low, high]: [i64; 2]| {
                        [low.min(cost), high.max(cost)]
                    }));
            }
        }
    }
    Ok(((!always).then_some(Gate { cells: ends, passes }), prices))
}
