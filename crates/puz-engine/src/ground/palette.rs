//! Small codes for everything that a cell can hold.

use puz_model::{
    Block, Cell, Clause, Evaluator, Expr, Grid, Instance, KindId, Matcher, NewThing, Pair,
    PieceWrite, State, Thing, Write,
};
use search_core::Budget;

/// A piece, or one cell of a block.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Part {
    pub thing: Thing,
    /// A block's cells, seen from its first. Empty for a piece.
    pub shape: Vec<Pair>,
    /// Which of those this is. A block's parts have consecutive codes.
    pub place: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Palette {
    /// In order. Code 0 is no piece, and these follow.
    parts: Vec<Part>,
    /// In order, from code 0, which is the nameless wall.
    grounds: Vec<Thing>,
}

impl Palette {
    /// The pieces of a case's start, and all that its rules are written to make.
    pub fn new(instance: &Instance, setting: &State, budget: &Budget) -> Self {
        let model = &*instance.model;
        let rules = &model.rules;
        let listed = || {
            model
                .legend
                .entries()
                .iter()
                .flat_map(|entry| entry.content.piece.into_iter().chain([entry.content.ground]))
        };
        let of_kind = |kind: KindId| listed().filter(move |thing| thing.kind == kind);

        let mut things: Vec<_> = setting.pieces.iter().map(|entry| entry.1).collect();
        things.extend(instance.several.as_ref().map(|several| several.piece));
        things.extend(
            model.legend.entries().iter().map(|entry| entry.content.ground).chain([Thing::WALL]),
        );
        let mut evaluator = Evaluator::new(instance, budget);
        for NewThing { kind, label } in made(instance) {
            let is_fixed = |label| matches!(rules.exprs[label], Expr::Const(_) | Expr::Param(_));
            match label {
                Some(label) if !is_fixed(label) => things.extend(of_kind(kind)),
                _ => things.extend(evaluator.thing(NewThing { kind, label }, setting).ok()),
            }
        }
        if let Some(placement) = rules.placement() {
            for what in
                placement.fills.iter().chain(placement.places.iter().map(|place| &place.what))
            {
                let label = evaluator.wanted_label(what, setting).ok().flatten();
                for &kind in what.kinds.ids() {
                    things.extend(of_kind(kind));
                    things.extend(
                        (label.is_some() || !rules.kinds[kind].labelled)
                            .then_some(Thing { kind, label }),
                    );
                }
            }
        }

        let is_ground = |thing: &Thing| rules.kinds.set([thing.kind]).has_ground();
        things.sort_unstable();
        things.dedup();
        let (grounds, pieces): (Vec<_>, Vec<_>) = things.into_iter().partition(is_ground);
        let mut parts: Vec<_> =
            pieces.into_iter().map(|thing| Part { thing, shape: vec![], place: 0 }).collect();
        parts.extend(setting.blocks.iter().flat_map(|block| {
            let shape = shape_of(instance, block);
            (0..shape.len()).map(move |place| Part {
                thing: Thing::plain(block.kind),
                shape: shape.clone(),
                place,
            })
        }));
        parts.sort_unstable();
        parts.dedup();
        Self { parts, grounds }
    }

    /// Each with its code.
    pub fn parts(&self) -> impl Iterator<Item = (i64, &Part)> + Clone {
        (1..).zip(&self.parts)
    }

    pub fn has_blocks(&self) -> bool {
        self.parts.iter().any(|part| !part.shape.is_empty())
    }

    /// The greatest code of a piece.
    pub fn last_code(&self) -> i64 {
        self.parts.len() as i64
    }

    /// `None` for code 0.
    pub fn part(&self, code: i64) -> Option<&Part> {
        self.parts.get(usize::try_from(code - 1).ok()?)
    }

    pub fn piece_code(&self, thing: Thing) -> Option<i64> {
        self.code(&Part { thing, shape: vec![], place: 0 })
    }

    fn code(&self, part: &Part) -> Option<i64> {
        self.parts.binary_search(part).ok().map(|at| at as i64 + 1)
    }

    /// The code of each of a block's cells.
    pub fn block_codes(&self, instance: &Instance, block: &Block) -> Option<Vec<(Cell, i64)>> {
        self.codings(instance.model.board.grid().ok()?, block).next()
    }

    /// Every way to code a block. On a board that wraps, any cell may be the one from which the
    /// shape was seen.
    pub fn codings(&self, grid: Grid, block: &Block) -> impl Iterator<Item = Vec<(Cell, i64)>> {
        let firsts = self.parts().filter(|(_, part)| {
            part.place == 0
                && part.thing.kind == block.kind
                && part.shape.len() == block.cells.len()
        });
        firsts.flat_map(|first| block.cells.iter().map(move |&anchor| (first, anchor))).filter_map(
            move |((code, part), anchor)| {
                let cells = part.shape.iter().map(|&offset| {
                    grid.step(anchor, offset).filter(|cell| block.cells.contains(cell))
                });
                cells.zip(code..).map(|(cell, code)| Some((cell?, code))).collect()
            },
        )
    }

    pub fn grounds(&self) -> &[Thing] {
        &self.grounds
    }

    pub fn ground_code(&self, ground: Thing) -> Option<i64> {
        self.grounds.binary_search(&ground).ok().map(|at| at as i64)
    }
}

fn shape_of(instance: &Instance, block: &Block) -> Vec<Pair> {
    let Ok(grid) = instance.model.board.grid() else { return vec![Pair::ZERO] };
    let first = grid.pair(block.cells[0]);
    block
        .cells
        .iter()
        .map(|&cell| grid.pair(cell))
        .map(|pair| Pair::new(pair.row - first.row, pair.col - first.col))
        .collect()
}

/// The things that patterns and `put`s make.
fn made(instance: &Instance) -> Vec<NewThing> {
    let mut writes: Vec<Write> = vec![];
    for operator in instance.model.rules.operators() {
        if let Some(Matcher::Pattern(pattern)) = &operator.matcher {
            writes.extend(&pattern.right);
        }
        writes.extend(operator.all_clauses().into_iter().filter_map(|clause| {
            if let Clause::Put { write, .. } = clause { Some(write) } else { None }
        }));
    }
    let piece =
        |write: &Write| if let PieceWrite::New(piece) = write.piece { Some(piece) } else { None };
    writes.iter().flat_map(|write| piece(write).into_iter().chain(write.ground)).collect()
}
