//! Resolves names, checks types, and lowers the statements to [`Rules`] and a [`Setup`].
//!
//! Statements come in any order, so names are declared first and checked when they are first used.

mod arena;
mod definitions;
mod expression;
mod names;
mod operand;
mod statement;
mod types;
mod warnings;

use hashbrown::HashMap;
use puz_model::{ExprId, Rules};
use puz_syntax::Span;
use puz_syntax::ast::{ClauseKind, ExprKind, InputKind, StatementKind, Subject};
pub use statement::questions::advise;

use self::arena::Arena;
use self::definitions::Definitions;
use self::names::{Global, Scope};
use crate::load::Merged;
use crate::problem::{Checked, Problems, place, problem};
use crate::{Setup, Sources};

pub(crate) struct Lowered {
    pub rules: Rules,
    pub setup: Setup,
    pub warnings: Problems,
}

pub(crate) fn check(merged: &Merged, sources: &Sources) -> Checked<Lowered> {
    let mut checker = Checker {
        merged,
        sources,
        shape: Shape::of(merged),
        rules: Rules::default(),
        setup: Setup::default(),
        arena: Arena::default(),
        globals: HashMap::new(),
        scope: Scope::default(),
        definitions: Definitions::default(),
        cells_after_at: vec![],
        errors: Problems::default(),
    };
    checker.declare_names();
    checker.statements();
    let in_use = checker.names_in_use();
    checker.unused_definitions();
    if !checker.errors.is_empty() {
        return Err(checker.errors);
    }
    checker.rules.exprs = std::mem::take(&mut checker.arena).exprs;
    checker.setup.needs_board = checker.shape != Shape::Boardless;
    checker.setup.is_graph = checker.shape == Shape::Graph;
    let warnings = checker.warnings(&in_use);
    Ok(Lowered { rules: checker.rules, setup: checker.setup, warnings })
}

struct Checker<'a> {
    merged: &'a Merged,
    sources: &'a Sources,
    shape: Shape,
    /// Its expressions are in `arena` until the end.
    rules: Rules,
    setup: Setup,
    arena: Arena,
    globals: HashMap<&'a str, Global<'a>>,
    scope: Scope<'a>,
    definitions: Definitions<'a>,
    /// Each `KIND at CELL`, with its cell.
    cells_after_at: Vec<(ExprId, ExprId)>,
    errors: Problems,
}

/// What sort of board the puzzle is played on.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    Grid,
    Graph,
    Boardless,
}

impl Shape {
    /// A file may leave its board to an input file, and then its other statements tell.
    fn of(merged: &Merged) -> Self {
        let drawn = merged.kinds().find_map(|statement| match statement {
            StatementKind::GridPicture(_) | StatementKind::GridSize(_) => Some(Self::Grid),
            StatementKind::Graph(_) => Some(Self::Graph),
            _ => None,
        });
        let read = || {
            let layouts = merged.kinds().filter_map(|kind| {
                if let StatementKind::Input(items) = kind { Some(items) } else { None }
            });
            layouts.flatten().find_map(|item| match item.kind {
                InputKind::Grid(_) | InputKind::Goal(_) => Some(Self::Grid),
                InputKind::Edges(_) | InputKind::Matrix(_) | InputKind::Distances(_) => {
                    Some(Self::Graph)
                }
                _ => None,
            })
        };
        let has_legend = || {
            merged
                .kinds()
                .any(|kind| matches!(kind, StatementKind::Legend(_)))
                .then_some(Self::Grid)
        };
        let walks_edges = || merged.kinds().any(speaks_of_a_graph).then_some(Self::Graph);
        drawn.or_else(read).or_else(has_legend).or_else(walks_edges).unwrap_or(Self::Boardless)
    }
}

fn speaks_of_a_graph(statement: &StatementKind) -> bool {
    match statement {
        StatementKind::Undirected => true,
        StatementKind::Question(question) => {
            matches!(question.subject, Subject::Orders | Subject::Regions { kind: None, .. })
        }
        StatementKind::Move(named) => named.clauses.iter().any(|clause| match &clause.kind {
            ClauseKind::Slide { along, .. } => along.kind == ExprKind::Name("edges".into()),
            _ => false,
        }),
        _ => false,
    }
}

impl<'a> Checker<'a> {
    /// Records the problems of something that nothing else waits for.
    fn report<T>(&mut self, checked: Checked<T>) -> Option<T> {
        checked.map_err(|problems| self.errors.add(problems)).ok()
    }

    fn text(&self, span: Span) -> &'a str {
        self.sources.text(place(span))
    }

    /// The text, if it is short enough to repeat in a message.
    fn short_text(&self, span: Span) -> Option<&'a str> {
        const LONGEST: usize = 40;
        Some(self.text(span)).filter(|text| text.len() <= LONGEST && !text.contains('\n'))
    }

    fn quote(&self, span: Span) -> String {
        self.short_text(span).map_or("this".into(), |text| format!("`{text}`"))
    }

    fn need_board(&self, span: Span, what: &str) -> Checked<()> {
        match self.shape {
            Shape::Boardless => {
                Err(problem(span, format!("{what} needs a board, and this puzzle has none"))
                    .help("add a `grid` or a `graph`"))
            }
            Shape::Grid | Shape::Graph => Ok(()),
        }
    }

    fn need_shape(&self, shape: Shape, span: Span, what: &str) -> Checked<()> {
        let (needed, example) = if shape == Shape::Grid {
            ("grid", "grid 3 by 3")
        } else {
            ("graph", "graph { a -> b }")
        };
        let message = |has| format!("{what} needs a {needed}, and this puzzle has {has}");
        match self.shape {
            actual if actual == shape => Ok(()),
            Shape::Grid => Err(problem(span, message("a grid"))),
            Shape::Graph => Err(problem(span, message("a graph"))),
            Shape::Boardless => {
                Err(problem(span, message("no board"))
                    .help(format!("add one, such as `{example}`")))
            }
        }
    }
}
