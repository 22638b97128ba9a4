//! The arena of expressions, which knows what each of them reads.

use std::ops::{BitOr, Index};

use crate::{Expr, KindSet, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ExprId(pub u32);

/// Every name that is bound anywhere has an id of its own. With no recursion, one value each is enough.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LocalId(pub u32);

impl LocalId {
    pub const FROM: Self = Self(0);
    pub const TO: Self = Self(1);
    pub const DIR: Self = Self(2);
    pub const STEPS: Self = Self(3);
    pub const PASSED: Self = Self(4);
    const RESERVED: u32 = 5;
}

/// What the value of an expression depends on, locals aside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reads(u8);

impl Reads {
    pub const NOTHING: Self = Self(0);
    pub const PARAMS: Self = Self(1);
    /// The size and floors of the starting board.
    pub const BOARD: Self = Self(2);
    /// Where a symbol stands in the starting picture.
    pub const SYMBOLS: Self = Self(4);
    /// The floors and walls of the current state.
    pub const GROUND: Self = Self(8);
    pub const PIECES: Self = Self(16);
    pub const VARS: Self = Self(32);

    #[inline]
    pub fn any_of(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    fn of_kinds(kinds: &KindSet) -> Self {
        let ground = if kinds.has_ground() { Self::GROUND } else { Self::NOTHING };
        if kinds.has_pieces() { ground | Self::PIECES } else { ground }
    }

    fn directly(expr: &Expr) -> Self {
        let own = match expr {
            Expr::Param(_) => Self::PARAMS,
            Expr::Var { .. } => Self::VARS,
            Expr::Symbol(_) => Self::SYMBOLS,
            Expr::Node(_) | Expr::Layout(_) | Expr::Boxes(..) => Self::BOARD,
            Expr::Label(kinds, _) => Self::of_kinds(kinds),
            Expr::Neighbours { .. } | Expr::Ray { .. } | Expr::Never { .. } => Self::GROUND,
            _ => Self::NOTHING,
        };
        expr.selectors().fold(own, |reads, what| {
            reads
                | if what.open { Self::GROUND | Self::PIECES } else { Self::of_kinds(&what.kinds) }
        })
    }
}

impl BitOr for Reads {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[derive(Clone, Debug)]
struct Node {
    expr: Expr,
    span: Span,
    reads: Reads,
    free_locals: Box<[LocalId]>,
    depth: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Exprs {
    nodes: Vec<Node>,
    declared_locals: u32,
    reads_passed: bool,
}

impl Exprs {
    /// Its children must be here already.
    pub fn push(&mut self, expr: Expr, span: Span) -> ExprId {
        let (mut reads, mut free_locals, mut depth) = (Reads::directly(&expr), vec![], 1);
        for child in expr.children() {
            let child = self.node(child);
            reads = reads | child.reads;
            free_locals.extend(&child.free_locals);
            depth = depth.max(child.depth + 1);
        }
        match &expr {
            Expr::Local(local) => {
                free_locals.push(*local);
                self.reads_passed |= *local == LocalId::PASSED;
            }
            Expr::Let { bindings, .. } => {
                free_locals.retain(|local| bindings.iter().all(|(bound, _)| bound != local));
            }
            Expr::Comprehension { binders, .. } => {
                free_locals.retain(|local| binders.iter().all(|binder| binder.local != *local));
            }
            _ => {}
        }
        free_locals.sort();
        free_locals.dedup();
        self.nodes.push(Node { expr, span, reads, free_locals: free_locals.into(), depth });
        ExprId(self.nodes.len() as u32 - 1)
    }

    pub fn new_local(&mut self) -> LocalId {
        self.declared_locals += 1;
        LocalId(self.local_count() as u32 - 1)
    }

    pub fn local_count(&self) -> usize {
        (LocalId::RESERVED + self.declared_locals) as usize
    }

    pub fn ids(&self) -> impl ExactSizeIterator<Item = ExprId> + DoubleEndedIterator + use<> {
        (0..self.nodes.len() as u32).map(ExprId)
    }

    #[inline]
    pub fn span(&self, id: ExprId) -> Span {
        self.node(id).span
    }

    #[inline]
    pub fn reads(&self, id: ExprId) -> Reads {
        self.node(id).reads
    }

    /// The locals that it reads and does not bind itself, in order.
    #[inline]
    pub fn free_locals(&self, id: ExprId) -> &[LocalId] {
        &self.node(id).free_locals
    }

    /// How deeply evaluating it recurses, through `let`s too. The compiler bounds this.
    pub fn depth(&self, id: ExprId) -> u32 {
        self.node(id).depth
    }

    /// Whether anything reads `passed`, which is dear to build.
    pub fn reads_passed(&self) -> bool {
        self.reads_passed
    }

    /// The roots and everything inside them, each once.
    pub fn within(&self, roots: impl IntoIterator<Item = ExprId>) -> Vec<ExprId> {
        let mut reached = vec![false; self.nodes.len()];
        roots.into_iter().for_each(|root| reached[root.0 as usize] = true);
        for id in self.ids().rev() {
            if reached[id.0 as usize] {
                self[id].children().into_iter().for_each(|child| reached[child.0 as usize] = true);
            }
        }
        self.ids().filter(|id| reached[id.0 as usize]).collect()
    }

    #[inline]
    fn node(&self, id: ExprId) -> &Node {
        &self.nodes[id.0 as usize]
    }
}

impl Index<ExprId> for Exprs {
    type Output = Expr;

    #[inline]
    fn index(&self, id: ExprId) -> &Expr {
        &self.node(id).expr
    }
}
