//! Moves and autos.

use crate::{
    Binder, Expr, ExprId, Exprs, KindId, KindSet, Kinds, LocalId, NewThing, Selector, Sort, Span,
    VarId,
};

#[derive(Clone, Debug)]
pub struct Operator {
    pub name: String,
    pub span: Span,
    pub binders: Vec<Binder>,
    pub matcher: Option<Matcher>,
    pub clauses: Vec<Clause>,
    /// These read the state that the rest has made.
    pub then: Vec<Clause>,
}

#[derive(Clone, Debug)]
pub enum Matcher {
    Slide(Slide),
    Pattern(Pattern),
}

#[derive(Clone, Debug)]
pub struct Slide {
    /// Selects pieces and blocks only.
    pub what: Selector,
    pub along: Along,
    pub distance: Distance,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Along {
    /// One direction, or a list.
    Directions(ExprId),
    Lengthwise,
    Edges,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Distance {
    One,
    Any,
    UntilBlocked,
}

#[derive(Clone, Debug)]
pub struct Pattern {
    pub left: Vec<Test>,
    /// As many as on the left.
    pub right: Vec<Write>,
    pub run: Option<Run>,
    /// `None` only for a pattern of one cell.
    pub directions: Option<ExprId>,
}

/// Which element repeats, on each side.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub left: usize,
    pub right: usize,
}

/// An element on the left of a pattern.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Test {
    /// `None` is `?`.
    pub what: Option<Selector>,
    pub on: Option<Selector>,
}

/// An element on the right of a pattern, or what a `put` leaves. A wall is `Clear` with a `ground`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Write {
    pub piece: PieceWrite,
    pub ground: Option<NewThing>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PieceWrite {
    Keep,
    Clear,
    /// The piece that this element on the left matched.
    Copy(usize),
    New(NewThing),
}

#[derive(Clone, Debug)]
pub enum Clause {
    When(ExprId),
    Let(LocalId, ExprId),
    /// Several variables take a list, or all take one value.
    Set {
        target: Target,
        value: ExprId,
    },
    Put {
        write: Write,
        cell: ExprId,
    },
    Cycle {
        places: Places,
        by: Option<ExprId>,
    },
    For {
        binders: Vec<Binder>,
        body: Vec<Clause>,
    },
    /// The body of the first branch whose condition holds.
    If {
        branches: Vec<(ExprId, Vec<Clause>)>,
        otherwise: Vec<Clause>,
    },
    Cost(ExprId),
}

/// Variables to be written, indexed as in [`crate::Expr::Var`].
#[derive(Clone, Debug)]
pub struct Target {
    pub var: VarId,
    pub indices: Vec<ExprId>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Places {
    Variables(Vec<Target>),
    /// Each is a cell or a list of cells.
    Cells(Vec<ExprId>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum GroundChange {
    Never,
    /// Clearing a cell that happens to be a wall leaves plain floor.
    Incidental,
    /// The rules are written to change floors or walls, so goal pictures compare them.
    Written,
}

impl Matcher {
    /// A pattern that only steps one piece becomes the slide that it spells.
    pub fn from_pattern(pattern: Pattern, kinds: &Kinds) -> Self {
        let moved = |piece| Write { piece, ground: None };
        if let ([Test { what: Some(what), on: None }, ahead], None, Some(directions)) =
            (&pattern.left[..], pattern.run, pattern.directions)
            && what.needs_piece()
            && what.label.is_none()
            && *ahead == (Test { what: Some(Selector::open()), on: None })
            && pattern.right == [moved(PieceWrite::Clear), moved(PieceWrite::Copy(0))]
        {
            let pieces =
                what.kinds.ids().iter().copied().filter(|&id| kinds[id].sort == Sort::Piece);
            let what = Selector::of(kinds.set(pieces));
            return Self::Slide(Slide {
                what,
                along: Along::Directions(directions),
                distance: Distance::One,
            });
        }
        Self::Pattern(pattern)
    }
}

impl Test {
    pub fn selectors(&self) -> impl Iterator<Item = &Selector> {
        self.what.iter().chain(&self.on)
    }

    pub fn matches_off_board(&self) -> bool {
        let takes_wall = |kinds: &KindSet| kinds.contains(KindId::WALL);
        self.on.is_none() && self.what.as_ref().is_some_and(|what| takes_wall(&what.kinds))
    }
}

impl Write {
    /// `?`
    pub const KEEP: Self = Self { piece: PieceWrite::Keep, ground: None };

    fn labels(&self) -> impl Iterator<Item = ExprId> {
        let piece = if let PieceWrite::New(piece) = self.piece { Some(piece) } else { None };
        piece.into_iter().chain(self.ground).filter_map(|thing| thing.label)
    }
}

impl Pattern {
    /// For each cell, when the run covers `length` of them: its element, and its place in the run.
    pub fn spread(
        &self,
        run: Option<usize>,
        length: usize,
    ) -> impl Iterator<Item = (usize, usize)> + use<> {
        (0..self.left.len()).flat_map(move |element| {
            (0..if run == Some(element) { length } else { 1 }).map(move |repeat| (element, repeat))
        })
    }

    fn ground_change(&self) -> GroundChange {
        let faced = |length| {
            let left = self.spread(self.run.map(|run| run.left), length);
            left.zip(self.spread(self.run.map(|run| run.right), length))
        };
        // Longer runs bring no new pair of elements face to face.
        let pairs = (1..=self.run.map_or(1, |_| self.left.len())).flat_map(faced);
        let changes =
            pairs.map(|((test, _), (write, _))| match (&self.left[test], self.right[write]) {
                (_, Write::KEEP) => GroundChange::Never,
                (_, Write { ground: Some(_), .. }) => GroundChange::Written,
                (Test { what: Some(what), .. }, _) if what.kinds.has(Sort::Wall) => {
                    GroundChange::Written
                }
                (Test { what: None, on: None }, _) => GroundChange::Incidental,
                _ => GroundChange::Never,
            });
        changes.max().unwrap_or(GroundChange::Never)
    }
}

impl Clause {
    fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Clause)) {
        visit(self);
        match self {
            Self::For { body, .. } => body.iter().for_each(|clause| clause.walk(visit)),
            Self::If { branches, otherwise } => {
                let bodies = branches.iter().flat_map(|(_, body)| body);
                bodies.chain(otherwise).for_each(|clause| clause.walk(visit));
            }
            _ => {}
        }
    }

    /// Those of nested clauses aside.
    fn own_exprs(&self) -> Vec<ExprId> {
        match self {
            Self::When(expr) | Self::Let(_, expr) | Self::Cost(expr) => vec![*expr],
            Self::Set { target, value } => [&target.indices[..], &[*value]].concat(),
            Self::Put { write, cell } => write.labels().chain([*cell]).collect(),
            Self::Cycle { places: Places::Cells(cells), by } => {
                cells.iter().chain(by).copied().collect()
            }
            Self::Cycle { places: Places::Variables(targets), by } => {
                targets.iter().flat_map(|target| &target.indices).chain(by).copied().collect()
            }
            Self::For { binders, .. } => binders.iter().flat_map(Binder::exprs).collect(),
            Self::If { branches, .. } => branches.iter().map(|branch| branch.0).collect(),
        }
    }
}

impl Operator {
    /// Every clause, nested ones and those of `then` too.
    pub fn all_clauses(&self) -> Vec<&Clause> {
        let mut all = vec![];
        self.clauses
            .iter()
            .chain(&self.then)
            .for_each(|clause| clause.walk(&mut |inner| all.push(inner)));
        all
    }

    /// Every outermost expression.
    pub fn visit_exprs(&self, visit: &mut impl FnMut(ExprId)) {
        self.binders.iter().flat_map(Binder::exprs).for_each(&mut *visit);
        match &self.matcher {
            Some(Matcher::Slide(slide)) => {
                slide.what.label_expr().into_iter().for_each(&mut *visit);
                if let Along::Directions(directions) = slide.along {
                    visit(directions);
                }
            }
            Some(Matcher::Pattern(pattern)) => {
                let tested =
                    pattern.left.iter().flat_map(Test::selectors).filter_map(Selector::label_expr);
                let written = pattern.right.iter().flat_map(Write::labels);
                tested.chain(written).chain(pattern.directions).for_each(&mut *visit);
            }
            None => {}
        }
        self.all_clauses().into_iter().flat_map(Clause::own_exprs).for_each(visit);
    }

    pub fn ground_change(&self, exprs: &Exprs) -> GroundChange {
        let has_piece = |cell| matches!(&exprs[cell], Expr::OnlyCell(what) if what.needs_piece());
        let puts = self.all_clauses().into_iter().map(|clause| match clause {
            Clause::Put { write: Write { ground: Some(_), .. }, .. } => GroundChange::Written,
            Clause::Put { write: Write { piece: PieceWrite::Clear, .. }, cell }
                if !has_piece(*cell) =>
            {
                GroundChange::Incidental
            }
            _ => GroundChange::Never,
        });
        let matched = match &self.matcher {
            Some(Matcher::Pattern(pattern)) => pattern.ground_change(),
            _ => GroundChange::Never,
        };
        puts.fold(matched, Ord::max)
    }
}
