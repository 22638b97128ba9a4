//! How the states that some starts reach are packed, and the moves on them.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use puz_model::Cost;
use search_core::Limit;
use search_core::packed::Operators;

use super::layout::{Alphabet, Holder, Layout};
use super::pieces::Board;
use super::tables::tabulate;
use super::{MASK_TABLES, PIECE_DIGITS};
use crate::Job;
use crate::ground::{
    Compiled, Field, Knowledge, MachineCode, Reach, Rewrites, Rule, Symbols, System, Term,
    ValueSet, reachable,
};
use crate::kept::Recent;

/// A variable with more values than this is taken to reach them all.
const MOST_VALUES_TRACED: u64 = 64;
/// Each of a state's words has masks in every rule.
const MOST_MASKS: usize = 1 << 22;

pub struct Format {
    pub layout: Layout,
    pub tables: Option<Tables>,
    /// What every move costs, if that is the same.
    pub cost: Option<Cost>,
}

/// The moves that test fields one by one.
pub struct Tables {
    pub operators: Operators,
    pub autos: Option<Operators>,
    /// One for each operator.
    pub costs: Vec<Cost>,
    pub rewrites: Arc<Rewrites>,
    pub reach: Reach,
    /// The actions that have no operators, in order.
    pub leftovers: Vec<usize>,
    leftover_code: OnceLock<MachineCode>,
    reversal: OnceLock<Option<Reversal>>,
}

pub enum Reversal {
    /// The moves undo each other.
    Same,
    Other(Operators),
}

impl Format {
    pub fn new(job: Job, compiled: &Compiled, starts: &[Vec<i64>]) -> Result<Arc<Self>, Limit> {
        let system = &compiled.system;
        if job.shortcuts.allow(MASK_TABLES)
            && suits_tables(system)
            && let Some(rewrites) = compiled.rewrites(job.budget)?
            && rewrites.rules.len() * system.view.fields.len() / 16 < MOST_MASKS
            && let Some(format) = Self::with_tables(job, compiled, rewrites, starts)?
        {
            return Ok(format);
        }
        let first =
            system.view.fields.iter().enumerate().map(|(id, &(field, bounds))| match field {
                // Equal tokens trade fields as they are kept in order.
                Field::Row(_) | Field::Col(_) => ValueSet::every(bounds),
                Field::Var(_) if bounds.size() > MOST_VALUES_TRACED => ValueSet::every(bounds),
                _ => ValueSet::of(bounds, starts.iter().map(|start| start[id])),
            });
        let values = reachable(system, first.collect(), job.budget)?;
        let plain = values.iter().map(Alphabet::new).enumerate().collect();
        let layout = Layout::new(starts[0].clone(), plain, vec![]);
        Ok(Arc::new(Self { layout, tables: None, cost: common_cost(system) }))
    }

    fn with_tables(
        job: Job,
        compiled: &Compiled,
        rewrites: &Arc<Rewrites>,
        starts: &[Vec<i64>],
    ) -> Result<Option<Arc<Self>>, Limit> {
        let (system, bases) = (&compiled.system, &rewrites.bases);
        let first =
            |(place, &base): (usize, &u8)| starts.iter().map(|it| base + it[place] as u8).collect();
        let reach = rewrites.reach(bases.iter().enumerate().map(first).collect(), job.budget)?;
        let (held, leftovers) = (&reach.held, leftovers(system, rewrites, &reach));
        if !leftovers.is_empty() && !system.autos.is_empty() {
            return Ok(None);
        }
        let rules = reach.live_rules.iter().map(|&rule| &rewrites.rules[rule]);
        let rules = rules.filter(|rule| leftovers.binary_search(&rule.action).is_err());

        let board = Board::new(&system.view, rewrites, held).filter(|board| {
            leftovers.is_empty() && job.shortcuts.allow(PIECE_DIGITS) && board.is_sparse(&starts[0])
        });
        let by_pieces = board.and_then(|board| {
            let pinned = board.pinned(rules.clone())?;
            Some((board.holders(&pinned, starts)?, pinned, board))
        });
        let (holders, rules, board): (Vec<Holder>, Vec<_>, _) = match by_pieces {
            Some((holders, pinned, board)) => (holders, pinned, Some(board)),
            None => (vec![], rules.map(Cow::Borrowed).collect(), None),
        };

        // Cases that would get equal formats share the last one made.
        let recent = compiled.attached::<Recent<Self>>();
        let suits = |it: &Self| {
            it.layout.holders == holders && it.tables.as_ref().is_some_and(|it| it.reach == reach)
        };
        if let known @ Some(_) = recent.find(suits) {
            return Ok(known);
        }
        let is_plain = |&place: &usize| {
            held[place].count() > 1 && !board.as_ref().is_some_and(|it| it.has(place))
        };
        let values = |place: usize| held[place].iter().map(move |it| (it - bases[place]).into());
        let plain = (0..held.len()).filter(is_plain).map(|it| (it, Alphabet::listed(values(it))));
        let layout = Layout::new(starts[0].clone(), plain.collect(), holders);
        let (rules, autos) =
            rules.split_at(rules.partition_point(|it| it.action < system.moves.len()));
        let operators =
            |rules: &[Cow<Rule>]| tabulate(rules.iter().map(|rule| &**rule), &layout, bases, held);
        let tables = Tables {
            operators: operators(rules),
            autos: (!autos.is_empty()).then(|| operators(autos)),
            costs: rules.iter().map(|rule| rule.cost).collect(),
            rewrites: Arc::clone(rewrites),
            reach,
            leftovers,
            leftover_code: OnceLock::new(),
            reversal: OnceLock::new(),
        };
        let format = Self { layout, tables: Some(tables), cost: common_cost(system) };
        Ok(Some(recent.keep(format, 1, |_, _| false)))
    }

    /// The tables, if they hold every move.
    pub fn whole_tables(&self) -> Option<&Tables> {
        self.tables.as_ref().filter(|tables| tables.leftovers.is_empty())
    }

    /// The tables, if each move is one of their rules and no more.
    pub fn simple_tables(&self) -> Option<&Tables> {
        self.whole_tables().filter(|tables| tables.autos.is_none())
    }

    pub fn reversal(&self, system: &System) -> Option<&Reversal> {
        let tables = self.simple_tables()?;
        let reverse = || {
            let (held, mut forward) = (tables.held(), vec![]);
            for rule in tables.rules() {
                forward.extend(rule.reversible_cases(held)?);
                if forward.len() * self.layout.words > MOST_MASKS / 64 {
                    return None;
                }
            }
            let backward: Vec<_> = forward.iter().map(|rule| rule.reversed(held)).collect();
            if are_alike(&forward, &backward) {
                return Some(Reversal::Same);
            }
            let pinned = match self.layout.holders.is_empty() {
                true => backward.iter().map(Cow::Borrowed).collect(),
                false => {
                    Board::new(&system.view, &tables.rewrites, held)?.pinned(backward.iter())?
                }
            };
            let rules = pinned.iter().map(|rule| &**rule);
            Some(Reversal::Other(tabulate(rules, &self.layout, &tables.rewrites.bases, held)))
        };
        tables.reversal.get_or_init(reverse).as_ref()
    }
}

impl Tables {
    /// What each place may ever hold.
    pub fn held(&self) -> &[Symbols] {
        &self.reach.held
    }

    /// The rules that may ever apply, those of leftovers and autos among them.
    pub fn rules(&self) -> impl Iterator<Item = &Rule> + Clone {
        self.reach.live_rules.iter().map(|&rule| &self.rewrites.rules[rule])
    }

    pub fn leftover_code(&self, system: &System) -> Option<&MachineCode> {
        let make = || {
            MachineCode::of_moves(system, &|action| self.leftovers.binary_search(&action).is_ok())
        };
        (!self.leftovers.is_empty()).then(|| self.leftover_code.get_or_init(make))
    }
}

/// Whether two lists have the same rules, in whatever order and however often.
pub fn are_alike(first: &[Rule], second: &[Rule]) -> bool {
    let [first, second] = [first, second].map(|rules| {
        let mut shapes: Vec<_> = rules.iter().map(Rule::shape).collect();
        shapes.sort_unstable();
        shapes.dedup();
        shapes
    });
    first == second
}

/// Rules drop a move that breaks a `require` even if another would fail first.
fn suits_tables(system: &System) -> bool {
    /// The work on a rule grows as the square of its writes.
    const MOST_WRITES: usize = 1 << 10;
    let (terms, require) = (&system.terms, system.require);
    let drops_moves =
        terms.conjuncts(require.value).iter().any(|&it| terms.only_field(it).is_some());
    (!drops_moves || require.fails == Term::FALSE)
        && system.actions().all(|action| action.effects.len() <= MOST_WRITES)
}

/// The actions that may fail, or that may apply and have no exact rules.
fn leftovers(system: &System, rewrites: &Rewrites, reach: &Reach) -> Vec<usize> {
    let live = reach.live_rules.iter().map(|&rule| rewrites.rules[rule].action);
    let mut actions: Vec<_> =
        live.filter(|it| rewrites.inexact.binary_search(it).is_ok()).collect();
    if !rewrites.failures.is_empty() {
        let knowledge = Knowledge::new(&system.terms, &rewrites.bases, reach.held.clone());
        let all: Vec<_> = system.actions().collect();
        let failures = rewrites.failures.iter().filter(|rule| rule.may_apply(&reach.held));
        actions.extend(
            failures
                .map(|rule| rule.action)
                .filter(|&it| knowledge.constant(all[it].fails) != Some(0)),
        );
    }
    actions.sort_unstable();
    actions.dedup();
    actions
}

fn common_cost(system: &System) -> Option<Cost> {
    let mut costs = system.moves.iter().filter(|it| it.guard != Term::FALSE).map(|it| it.cost);
    let first = costs.next().unwrap_or(Term::ZERO);
    let cost = system.terms.as_constant(first).filter(|_| costs.all(|cost| cost == first))?;
    cost.try_into().ok()
}
