//! States as they are drawn. A state does not know which symbol each of its blocks has.

use std::borrow::Cow;

use puz_model::{
    Block, Cell, Code, Content, Instance, Interpreter, Model, Path, Sort, State, Step, Symbol,
    Thing,
};
use search_core::Budget;

/// A state in which each block keeps the symbol that it started with.
#[derive(Clone, Debug)]
pub struct Scene<'a> {
    pub model: &'a Model,
    pub state: Cow<'a, State>,
    /// One for each of the state's blocks.
    block_codes: Vec<Code>,
}

impl<'a> Scene<'a> {
    /// For a state that is the case's picture, or near it.
    pub fn new(instance: &'a Instance, state: Cow<'a, State>) -> Self {
        let model = &*instance.model;
        if state.blocks.is_empty() {
            return Self { model, state, block_codes: vec![] };
        }
        let pictured = State::pictured(model, &instance.picture);
        let code = |block: &Block| instance.picture.code(block.cells[0]);
        let block_codes = pictured.blocks.iter().map(code).collect();
        let mut scene = Self { model, state: Cow::Owned(pictured), block_codes };
        scene.turn_to(state);
        scene
    }

    /// The case as it is given.
    pub fn setting(instance: &'a Instance) -> Self {
        Self::new(instance, Cow::Owned(instance.setting()))
    }

    /// Each block, with the legend code that it started with.
    pub fn blocks(&self) -> impl Iterator<Item = (&Block, Code)> {
        self.state.blocks.iter().zip(self.block_codes.iter().copied())
    }

    /// Follows the blocks into a later state.
    pub fn turn_to(&mut self, next: Cow<'a, State>) {
        let before = &self.state.blocks;
        let mut moved: Vec<_> = (0..before.len())
            .filter(|&at| next.blocks.binary_search(&before[at]).is_err())
            .collect();
        let mut origin = |block: &Block| {
            before.binary_search(block).ok().or_else(|| {
                // Across a joined edge a block's shape reads differently, so any of its size may do.
                let alike = |&at: &usize| {
                    let old = &before[moved[at]];
                    old.kind == block.kind && old.cells.len() == block.cells.len()
                };
                let differs = |&at: &usize| !shape(&before[moved[at]]).eq(shape(block));
                let likeliest = (0..moved.len()).filter(alike).min_by_key(differs)?;
                Some(moved.remove(likeliest))
            })
        };
        let codes =
            next.blocks.iter().map(|block| origin(block).map_or(0, |at| self.block_codes[at]));
        self.block_codes = codes.collect();
        self.state = next;
    }

    pub fn content(&self, cell: Cell) -> Content {
        self.state.content(self.model, cell)
    }

    /// The legend code of the block on a cell, which tells it from the other blocks all along a path.
    pub fn block_code(&self, cell: Cell) -> Option<Code> {
        let covers = |block: &Block| block.cells.binary_search(&cell).is_ok();
        Some(self.block_codes[self.state.blocks.iter().position(covers)?])
    }

    pub fn symbol(&self, cell: Cell) -> Cow<'a, Symbol> {
        let of_block =
            self.block_code(cell).and_then(|code| self.model.legend[code].symbol.as_ref());
        of_block.map_or_else(|| self.symbol_of(self.content(cell)), Cow::Borrowed)
    }

    /// Visits each cell's symbol in reading order, for much less than [`Self::symbol`] would cost.
    pub fn for_each_symbol(&self, mut visit: impl FnMut(&Symbol)) {
        const REMEMBERED: usize = 16;
        let mut covered = vec![];
        for (block, code) in self.blocks() {
            covered.extend(block.cells.iter().map(|&cell| (cell, code)));
        }
        covered.sort_unstable();
        let mut covered = covered.into_iter().peekable();
        let mut recent: [Option<(Content, Cow<Symbol>)>; REMEMBERED] = Default::default();
        let mut pieces = self.state.pieces.iter().peekable();
        for cell in 0..self.model.board.cell_count() {
            if let Some((_, code)) = covered.next_if(|&(at, _)| at == cell) {
                match &self.model.legend[code].symbol {
                    Some(symbol) => visit(symbol),
                    None => visit(&self.symbol(cell)),
                }
                continue;
            }
            let piece = pieces.next_if(|(at, _)| *at == cell).map(|&(_, piece)| piece);
            let content = Content { ground: self.state.ground_at(self.model, cell), piece };
            let Thing { kind, label } = piece.unwrap_or(content.ground);
            let key = (kind.0 as usize).wrapping_add(label.unwrap_or(0) as usize);
            match &mut recent[key % REMEMBERED] {
                Some((known, symbol)) if *known == content => visit(symbol),
                slot => visit(&slot.insert((content, self.symbol_of(content))).1),
            }
        }
    }

    /// Its own symbol, else its piece's, else its kind's first letter.
    pub fn symbol_of(&self, content: Content) -> Cow<'a, Symbol> {
        let legend = &*self.model.legend;
        let own = legend.symbol(content).or_else(|| {
            let piece = content.piece?;
            legend.symbol(Content { piece: Some(piece), ..Content::FLOOR }).or_else(|| {
                let on_any_floor = |(code, _): &_| legend[*code].content.piece == Some(piece);
                Some(legend.symbols().find(on_any_floor)?.1)
            })
        });
        match own.filter(|symbol| !matches!(symbol, Symbol::Text(text) if text.is_empty())) {
            Some(symbol) => Cow::Borrowed(symbol),
            None => Cow::Owned(self.stand_in(content.piece.unwrap_or(content.ground))),
        }
    }

    fn stand_in(&self, thing: Thing) -> Symbol {
        Symbol::Text(match thing {
            Thing::FLOOR => ".".into(),
            Thing::WALL => "#".into(),
            _ => self.model.rules.kinds[thing.kind].name.chars().take(1).collect::<String>().into(),
        })
    }

    /// Each piece, then each block, with its cells.
    pub fn pieces(&self) -> impl Iterator<Item = (Thing, &[Cell])> {
        let pieces =
            self.state.pieces.iter().map(|(cell, piece)| (*piece, std::slice::from_ref(cell)));
        pieces.chain(
            self.state.blocks.iter().map(|block| (Thing::plain(block.kind), &block.cells[..])),
        )
    }

    pub fn sort(&self, thing: Thing) -> Sort {
        self.model.rules.kinds[thing.kind].sort
    }

    /// A variable's value, as it would be typed.
    pub fn value(&self, slot: usize) -> String {
        self.model.rules.show(&self.model.value(&self.state, slot))
    }
}

fn shape(block: &Block) -> impl Iterator<Item = Cell> {
    block.cells.iter().map(|cell| cell - block.cells[0])
}

/// The scenes along a path.
pub struct Replay<'a> {
    interpreter: Interpreter<'a>,
    steps: std::slice::Iter<'a, Step>,
    scene: Scene<'a>,
}

impl<'a> Replay<'a> {
    pub fn new(instance: &'a Instance, path: &'a Path) -> Self {
        // A path that has been found is shown whole, whatever time is left.
        static UNLIMITED: std::sync::LazyLock<Budget> =
            std::sync::LazyLock::new(|| Budget::unlimited(1));
        Self {
            interpreter: Interpreter::new(instance, &UNLIMITED),
            steps: path.steps.iter(),
            scene: Scene::new(instance, Cow::Borrowed(&path.start)),
        }
    }

    /// The start, or the scene after the latest step.
    pub fn scene(&self) -> &Scene<'a> {
        &self.scene
    }

    /// Takes the next step, if there is one.
    pub fn advance(&mut self) -> Option<&'a Step> {
        let step = self.steps.next()?;
        let next = self.interpreter.apply(&self.scene.state, step).ok().flatten();
        self.scene.turn_to(Cow::Owned(next.expect("the engine's paths are legal")));
        Some(step)
    }

    /// Visits the start, and then each step with the scene that it makes.
    pub fn for_each<E>(
        mut self,
        mut visit: impl FnMut(Option<&Step>, &Scene) -> Result<(), E>,
    ) -> Result<(), E> {
        visit(None, &self.scene)?;
        while let Some(step) = self.advance() {
            visit(Some(step), &self.scene)?;
        }
        Ok(())
    }
}
