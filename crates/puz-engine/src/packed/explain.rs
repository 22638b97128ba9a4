//! Says how states are packed, and which shortcuts a search may take.

use puz_model::Ask;
use search_core::packed::Recall;

use super::flood::Flood;
use super::format::Reversal;
use super::numbering::Numbering;
use super::{
    BITMAP_MOVES, BOTH_ENDS, COMMUTING, FORGETTING, LAYERS, MASK_TABLES, MOVE_TABLES, PIECE_DIGITS,
    Packing, RANKING, SYMMETRY,
};
use crate::driver::Driver;
use crate::ground::Style;
use crate::{Explanation, Note};

fn note(name: &'static str, taken: bool, reason: impl Into<String>) -> Note {
    Note { name, taken, reason: reason.into() }
}

impl Packing<'_> {
    pub fn explain(&self, driver: &Driver) -> Explanation {
        let (layout, system) = (&self.format.layout, &self.compiled.system);
        let what = match self.view().style {
            _ if self.view().frame.cell_count() == 0 => "each variable",
            style if style == Style::Tokens || !layout.holders.is_empty() => {
                "the place of each piece, and each variable,"
            }
            _ => "each cell and variable",
        };
        let words = if layout.words == 1 { "one word" } else { &format!("{} words", layout.words) };
        let mut explanation = Explanation {
            layout: format!("{what} that can change, packed into {words}"),
            bits_per_state: Some(layout.bits()),
            ..driver.explain()
        };
        explanation.notes.push(match &self.format.tables {
            Some(tables) if tables.leftovers.is_empty() => {
                note(MASK_TABLES, true, format!("the moves are {} operations on words", tables.costs.len()))
            }
            Some(tables) => {
                let (left, all) = (tables.leftovers.len(), system.moves.len());
                let reason = format!("{left} of {all} moves may fail or weigh many fields at once, and run as bytecode");
                note(MASK_TABLES, left < all, reason)
            }

            None => note(MASK_TABLES, false, "there are very many values, or intricate autos or `require`s"),
        });
        if !layout.holders.is_empty() {
            let reason =
                "a lone piece is a number, and interchangeable ones are a bit for each place";
            explanation.notes.push(note(PIECE_DIGITS, true, reason));
        }
        explanation
    }
}

impl Flood<'_> {
    pub fn explain(&self, explanation: &mut Explanation) {
        let (job, notes) = (self.packing.job, &mut explanation.notes);
        if job.algorithm.is_none() && job.ask.needs_least_cost() {
            explanation.algorithm = "bfs, since every move costs the same".into();
        }
        notes.push(note(LAYERS, true, "each depth is searched in batches, on all threads"));
        notes.push(match self.recall() {
            Recall::NoLayer => note(
                FORGETTING,
                true,
                "each move changes a count by as much, so no earlier depth is kept",
            ),
            Recall::LastTwoLayers => {
                note(FORGETTING, true, "every move can be undone, so two depths are kept")
            }
            Recall::AnyLayer => note(FORGETTING, false, "a move might lead back to any depth"),
        });
        if self.skips_commuting_moves() {
            notes.push(note(
                COMMUTING,
                true,
                "moves that do not affect each other go in one order",
            ));
        }
        match (job.ask, &self.target) {
            (Ask::ShortestPath | Ask::AnyPath, Some(goal)) => notes.push(match self.reversal() {
                None => note(BOTH_ENDS, false, "the moves cannot be reversed"),
                Some(_) if self.goal_choices(goal).is_none() => {
                    note(BOTH_ENDS, false, "the goal leaves too much open")
                }
                Some(Reversal::Same) => {
                    note(BOTH_ENDS, true, "the same moves lead back from the goals")
                }
                Some(Reversal::Other(_)) => {
                    note(BOTH_ENDS, true, "reversed moves lead back from the goals")
                }
            }),
            _ => self.explain_survey(notes),
        }
    }

    fn explain_survey(&self, notes: &mut Vec<Note>) {
        let numbering = Numbering::new(self.packing).ok().flatten();
        let bits =
            |it: &Numbering| format!("once many are found, each of {} states is a bit", it.bound());
        notes.push(match &numbering {
            None => note(
                RANKING,
                false,
                "there are too many conceivable states, so those found are hashed",
            ),
            Some(it @ Numbering::Bits(_)) => note(RANKING, true, bits(it)),
            Some(it @ Numbering::Flips(..)) => {
                note(BITMAP_MOVES, true, bits(it) + ", and moves are made on 64 states at once")
            }
            Some(it @ Numbering::Ranks(_)) => {
                note(RANKING, true, bits(it) + ", by its rank among the arrangements")
            }
            Some(it) => note(
                MOVE_TABLES,
                true,
                bits(it) + ", and moves are tables on which piece is where and how it is turned",
            ),
        });
        notes.extend(self.symmetries(numbering.as_ref()).map(|images| {
            note(
                SYMMETRY,
                true,
                format!("one state stands for up to {} images of itself", images.order()),
            )
        }));
    }
}
