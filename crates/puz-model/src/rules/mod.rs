//! What a file says, checked and with names resolved. It holds for any board and any params.

mod expr;
mod exprs;
mod kinds;
mod operator;
mod question;

pub use expr::*;
pub use exprs::{ExprId, Exprs, LocalId, Reads};
pub use kinds::*;
pub use operator::*;
pub use question::*;

/// Byte offsets in the one space that all of a puzzle's source files share.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

/// An index into [`Rules::params`].
pub type ParamId = usize;
/// An index into [`Rules::vars`].
pub type VarId = usize;

#[derive(Clone, Debug, Default)]
pub struct Rules {
    pub title: Option<String>,
    pub kinds: Kinds,
    /// The values of all enums, one enum after another.
    pub enum_values: Vec<String>,
    pub params: Vec<Param>,
    /// The `var`s, or the `choose`s.
    pub vars: Vec<VarDeclaration>,
    pub exprs: Exprs,
    pub body: Body,
    pub require: Vec<ExprId>,
    pub questions: Vec<Question>,
    /// What solvers have learnt that holds on more than one terrain.
    pub attachments: crate::Attachments,
}

#[derive(Clone, Debug)]
pub struct Param {
    pub name: String,
    pub default: ExprId,
}

#[derive(Clone, Debug)]
pub struct VarDeclaration {
    pub name: String,
    /// A constant list for each index.
    pub indices: Vec<ExprId>,
    /// A constant list.
    pub range: ExprId,
    /// `None` for a `choose`.
    pub initial: Option<ExprId>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Body {
    /// A puzzle that only asks about its board has no moves.
    Moves(Moves),
    Placement(Placement),
}

impl Default for Body {
    fn default() -> Self {
        Self::Moves(Moves::default())
    }
}

#[derive(Clone, Debug, Default)]
pub struct Moves {
    pub moves: Vec<Operator>,
    pub autos: Vec<Operator>,
    /// All must hold, and so must the instance's goal pictures.
    pub goals: Vec<ExprId>,
    pub estimate: Option<ExprId>,
    /// Whether some `cost` may be a decimal.
    pub decimal_costs: bool,
}

/// The unknowns on the board. Those of `choose` are in [`Rules::vars`].
#[derive(Clone, Debug, Default)]
pub struct Placement {
    pub fills: Vec<Selector>,
    pub places: Vec<Place>,
    pub objective: Option<Objective>,
}

/// `place COUNT THING`
#[derive(Clone, Debug)]
pub struct Place {
    pub count: ExprId,
    pub what: Selector,
}

#[derive(Clone, Copy, Debug)]
pub struct Objective {
    pub maximize: bool,
    pub value: ExprId,
}

impl Rules {
    /// A placement puzzle has none.
    pub fn moves(&self) -> &Moves {
        static NONE: Moves = Moves {
            moves: vec![],
            autos: vec![],
            goals: vec![],
            estimate: None,
            decimal_costs: false,
        };
        if let Body::Moves(moves) = &self.body { moves } else { &NONE }
    }

    pub fn placement(&self) -> Option<&Placement> {
        if let Body::Placement(placement) = &self.body { Some(placement) } else { None }
    }

    /// The moves, then the autos.
    pub fn operators(&self) -> impl Iterator<Item = &Operator> {
        self.moves().moves.iter().chain(&self.moves().autos)
    }

    /// The unit of costs, unless a graph's weights need a finer one.
    pub fn unit(&self) -> crate::Unit {
        if self.moves().decimal_costs { crate::Unit::Billionth } else { crate::Unit::Whole }
    }

    /// What the rules can do to floors and walls.
    pub fn ground_change(&self) -> GroundChange {
        let filled = self.placement().is_some_and(|placement| {
            let placed = placement.places.iter().map(|place| &place.what);
            placement.fills.iter().chain(placed).any(|what| what.kinds.has_ground())
        });
        let changes = self.operators().map(|operator| operator.ground_change(&self.exprs));
        changes.chain(filled.then_some(GroundChange::Written)).max().unwrap_or(GroundChange::Never)
    }

    /// The expressions that shape the state space. Cases share a [`crate::Model`] only if they
    /// agree on every param and picture symbol that these read; starts and goals may read others.
    pub fn structure(&self) -> Vec<ExprId> {
        let mut roots = self.require.clone();
        for var in &self.vars {
            roots.extend(var.indices.iter().chain([&var.range]));
        }
        for operator in self.operators() {
            operator.visit_exprs(&mut |id| roots.push(id));
        }
        if let Some(placement) = self.placement() {
            roots.extend(placement.fills.iter().filter_map(Selector::label_expr));
            for place in &placement.places {
                roots.extend(place.what.label_expr().into_iter().chain([place.count]));
            }
            roots.extend(placement.objective.map(|objective| objective.value));
        }
        roots
    }

    /// Every outermost expression.
    pub fn roots(&self) -> Vec<ExprId> {
        let mut roots = self.structure();
        roots.extend(self.moves().goals.iter().chain(&self.moves().estimate));
        roots.extend(self.vars.iter().filter_map(|var| var.initial));
        for question in &self.questions {
            match &question.ask {
                Ask::CountStates { filter } => roots.extend(filter),
                Ask::CountRegions(Some(joins)) | Ask::LargestRegion(Some(joins)) => {
                    roots.extend(joins.what.label_expr().into_iter().chain([joins.directions]));
                }
                _ => {}
            }
        }
        roots
    }

    /// Whether some question is a `find all`.
    pub fn lists(&self) -> bool {
        self.questions.iter().any(|question| question.ask.lists())
    }

    /// Whether some cells are unknowns.
    pub fn fills_cells(&self) -> bool {
        self.placement().is_some_and(|it| !it.fills.is_empty() || !it.places.is_empty())
    }

    pub fn show(&self, value: &crate::Value) -> String {
        value.show(&self.enum_values)
    }
}
