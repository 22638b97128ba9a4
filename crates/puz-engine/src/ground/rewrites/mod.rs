//! The moves of a ground system as rules that test and write single places, which is a form that can be
//! reversed and abstracted. A place is a field, and what it holds is a symbol.
//!
//! The rules allow every real move, at no more than its cost. Where they are
//! [exact](Rewrites::is_exact), they allow nothing else. The rules of any autos follow those of the moves.

mod knowledge;
mod normal;
mod reach;
mod rule;
mod split;
mod symbols;

pub use knowledge::Knowledge;
use reach::Bundle;
pub use reach::Reach;
pub use rule::{Rule, Write};
use search_core::{Budget, DisjointSets, Limit};
use split::Splitter;
pub use symbols::{Symbol, Symbols};

use crate::ground::{Field, FieldId, System};

pub type Place = FieldId;

#[derive(Debug)]
pub struct Rewrites {
    /// For each place, the symbol that stands for the value 0. Places that pass values to each
    /// other share their symbols, and no others do.
    pub bases: Vec<Symbol>,
    /// What each place can hold, going by its bounds alone.
    pub alphabet: Vec<Symbols>,
    /// The symbol of a cell with no piece, if there are cells.
    pub empty: Option<Symbol>,
    pub rules: Vec<Rule>,
    /// It says nothing of a `require` that may fail.
    pub is_exact: bool,
    /// The actions whose rules allow more than they do, `require` aside, in order.
    pub inexact: Vec<usize>,
    /// Rules that write nothing, one of which applies wherever its action fails.
    pub failures: Vec<Rule>,
    bundles: Vec<Bundle>,
}

impl Rewrites {
    /// `None` if there are too many symbols, or fields that are places of tokens.
    pub fn new(system: &System, budget: &Budget) -> Result<Option<Self>, Limit> {
        let Some(bases) = system.view.tokens.is_empty().then(|| bases(system)).flatten() else {
            return Ok(None);
        };
        let fields = system.view.fields.iter().zip(&bases);
        let alphabet: Vec<Symbols> = fields
            .map(|((_, bounds), &base)| bounds.values().map(|value| base + value as u8).collect())
            .collect();
        let first_cell = system.view.fields.iter().position(|it| matches!(it.0, Field::Piece(_)));
        let splitter = || Splitter::new(system, &bases, &alphabet);
        let (rules, inexact) = splitter().rules(system.actions(), budget)?;
        let failures = splitter().failures(system.actions(), budget)?;
        let (terms, required) = (&system.terms, system.terms.conjuncts(system.require.value));
        let is_exact = inexact.is_empty()
            && system.autos.is_empty()
            && required.iter().all(|&test| terms.only_field(test).is_some());
        let empty = first_cell.map(|cell| bases[cell]);
        Ok(Some(Self {
            bundles: Bundle::all(&rules, empty),
            empty,
            bases,
            alphabet,
            rules,
            is_exact,
            inexact,
            failures,
        }))
    }

    pub fn symbols(&self, fields: &[i64]) -> Vec<Symbol> {
        fields.iter().zip(&self.bases).map(|(&value, &base)| base + value as u8).collect()
    }

    pub fn fields(&self, symbols: &[Symbol]) -> Vec<i64> {
        symbols.iter().zip(&self.bases).map(|(&symbol, &base)| (symbol - base).into()).collect()
    }
}

fn bases(system: &System) -> Option<Vec<Symbol>> {
    let fields = &system.view.fields;
    let mut families = DisjointSets::new(fields.len());
    for (place, pair) in (1..).zip(fields.windows(2)) {
        let is_alike = match (pair[0], pair[1]) {
            ((Field::Var(_), first), (Field::Var(_), second)) => first == second,
            ((first, _), (second, _)) => {
                std::mem::discriminant(&first) == std::mem::discriminant(&second)
            }
        };
        if is_alike {
            families.join(place - 1, place);
        }
    }
    for &(place, term) in system.actions().flat_map(|it| &it.effects) {
        if let Some(source) = system.terms.as_field(term) {
            families.join(place as u32, source as u32);
        }
    }
    let family: Vec<_> = families.roots().into_iter().map(|root| root as usize).collect();
    let mut sizes = vec![0; fields.len()];
    for (&family, (_, bounds)) in family.iter().zip(fields) {
        sizes[family] = sizes[family].max(u8::try_from(bounds.high + 1).ok()?);
    }
    let mut used: u8 = 0;
    for size in &mut sizes {
        let base = used;
        used = used.checked_add(*size).filter(|&used| usize::from(used) <= Symbols::CAPACITY)?;
        *size = base;
    }
    Some(family.into_iter().map(|family| sizes[family]).collect())
}
