//! Makes models, and shares them between cases that agree on all that shapes the state space.

use std::sync::{Arc, PoisonError, RwLock};

use puz_model::{
    Binder, Board, Evaluator, Expr, ExprId, Halt, Instance, Legend, Mistake, Model, Picture, Reads,
    Rules, State, Symbol, limits,
};
use search_core::{Budget, Zeroed};

use super::variables;
use crate::read::graph::no_such_node;
use crate::read::params::ParamSet;
use crate::read::stock::legend_exprs;
use crate::read::{Parts, Read, Sketch};
use crate::{Diagnostic, Program};

const KEPT: usize = 4;
/// A model with more cells than this is not kept beside a newer one.
const LARGE: u32 = 1 << 16;

pub struct Models {
    params: ParamSet,
    /// The symbols whose places in the picture the rules read.
    symbols: Vec<Symbol>,
    /// The nodes that the rules name.
    nodes: Vec<ExprId>,
    recent: RwLock<Vec<Known>>,
}

struct Known {
    params: Vec<i64>,
    model: Arc<Model>,
    /// Whether the legend has but one floor and no wall, so that all pictures have one terrain.
    is_level: bool,
}

impl Models {
    pub fn new(program: &Program) -> Self {
        let rules = &*program.rules;
        let structure = rules.exprs.within(rules.structure());
        let symbols = structure.iter().filter_map(|&id| match &rules.exprs[id] {
            Expr::Symbol(symbol) => Some(symbol.clone()),
            _ => None,
        });
        let starts = program.setup.starts.iter().map(|start| start.place);
        let mut nodes = rules.exprs.within(rules.roots().into_iter().chain(starts));
        nodes.retain(|&id| matches!(rules.exprs[id], Expr::Node(_)));
        Self {
            symbols: symbols.collect(),
            params: ParamSet::read_by(rules, legend_exprs(&program.setup).chain(structure)),
            nodes,
            recent: RwLock::default(),
        }
    }

    pub fn get(&self, program: &Program, parts: &Parts, budget: &Budget) -> Read<Arc<Model>> {
        let find = |recent: &[Known]| {
            let known = recent.iter().rev().find(|known| self.suits(known, parts));
            known.map(|known| Arc::clone(&known.model))
        };
        if let Some(model) = find(&self.recent.read().unwrap_or_else(PoisonError::into_inner)) {
            return Ok(model);
        }
        let model = self.make(program, parts, budget)?;
        let mut recent = self.recent.write().unwrap_or_else(PoisonError::into_inner);
        // Another thread may have made it meanwhile, and solvers should share what they learn.
        if let Some(model) = find(&recent) {
            return Ok(model);
        }
        recent.retain(|known| known.model.board.cell_count() <= LARGE);
        if recent.len() == KEPT {
            recent.remove(0);
        }
        let mut grounds = model.legend.entries()[1..].iter().map(|entry| entry.content.ground);
        let first = grounds.next();
        let is_level = grounds.all(|ground| Some(ground) == first);
        recent.push(Known { params: parts.params.clone(), model: Arc::clone(&model), is_level });
        Ok(model)
    }

    fn suits(&self, known: &Known, parts: &Parts) -> bool {
        let model = &*known.model;
        self.params.agree(&known.params, &parts.params)
            && match (&parts.board, &model.board) {
                (Sketch::Drawn(drawing), Board::Grid(grid)) if drawing.grid == *grid => {
                    Arc::ptr_eq(&drawing.picture, &model.terrain)
                        || (known.is_level || has_terrain(model, &drawing.picture))
                            && self.has_symbols(model, &drawing.picture)
                }
                (Sketch::Plain(Board::Grid(grid), _), Board::Grid(other)) => grid == other,
                (Sketch::Plain(Board::Graph(graph), _), Board::Graph(other)) => {
                    Arc::ptr_eq(graph, other)
                }
                (Sketch::Plain(Board::None, _), Board::None) => true,
                _ => false,
            }
    }

    fn has_symbols(&self, model: &Model, picture: &Picture) -> bool {
        let mut codes = self.symbols.iter().filter_map(|symbol| model.legend.code(symbol));
        codes.all(|code| picture.find(code..=code) == model.terrain.find(code..=code))
    }

    fn make(&self, program: &Program, parts: &Parts, budget: &Budget) -> Read<Arc<Model>> {
        let (rules, board) = (&program.rules, parts.board.board());
        if let Some(graph) = board.graph() {
            let strangers = self.nodes.iter().filter_map(|&id| match &rules.exprs[id] {
                Expr::Node(name) if graph.nodes.cell(name).is_none() => {
                    let place = program.sources.label(rules.exprs.span(id));
                    Some(no_such_node(name, &graph.nodes, place))
                }
                _ => None,
            });
            let errors: Vec<_> = strangers.collect();
            if !errors.is_empty() {
                return Err(errors.into());
            }
        }
        let (terrain, unit) = match &parts.board {
            Sketch::Drawn(drawing) => (Arc::clone(&drawing.picture), rules.unit()),
            Sketch::Plain(_, unit) => {
                const { assert!(Legend::BLANK == 0) };
                let blank = Zeroed::new(board.cell_count() as usize, budget)?;
                (Arc::new(Picture::Bytes(blank)), *unit)
            }
        };
        let legend = Arc::clone(&parts.alphabet.legend);
        let model = Model::new(Arc::clone(rules), legend, board, Arc::clone(&terrain), unit);
        let mut instance = Instance::new(Arc::new(model), parts.params.clone(), terrain);
        let variables = variables::declare(program, &instance, budget)?;
        count_moves(rules, &instance, budget)?;
        count_unknown_cells(program, &instance.model)?;
        Arc::get_mut(&mut instance.model).expect("not shared yet").variables = variables;
        Ok(instance.model)
    }
}

fn has_terrain(model: &Model, picture: &Picture) -> bool {
    (0..model.board.cell_count()).all(|cell| {
        let (code, own) = (picture.code(cell), model.terrain.code(cell));
        code == own || model.legend[code].content.ground == model.legend[own].content.ground
    })
}

/// Under `fill` or `place`, each floor is a variable.
fn count_unknown_cells(program: &Program, model: &Model) -> Read<()> {
    let Some(span) = program.setup.first_fill else { return Ok(()) };
    if u64::from(model.board.cell_count()) > limits::ITEMS
        && model.floors().nth(limits::ITEMS as usize).is_some()
    {
        let error = Diagnostic::error(
            "with one for each floor, this is over the limit of 20 million variables",
        );
        return Err(error.at(program.sources.label(span)).into());
    }
    Ok(())
}

/// Refuses too many moves, as far as their lists are known before the search.
fn count_moves(rules: &Rules, instance: &Instance, budget: &Budget) -> Result<(), Halt> {
    let mut evaluator = Evaluator::new(instance, budget);
    let mut total = 0u64;
    for operator in rules.operators() {
        let is_fixed =
            |binder: &&Binder| !rules.exprs.reads(binder.list).any_of(Reads::PIECES | Reads::VARS);
        let known = &operator.binders[..operator.binders.iter().take_while(is_fixed).count()];
        total = total.saturating_add(evaluator.least_bindings(known, &State::default())?);
        if total > limits::ITEMS {
            return Err(Halt::fault(Mistake::TooManyMoves, operator.span));
        }
    }
    Ok(())
}
