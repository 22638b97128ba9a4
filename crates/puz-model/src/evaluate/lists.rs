//! Walking lists: bindings, comprehensions and aggregates.

use hashbrown::HashSet;

use super::Evaluator;
use crate::{Aggregate, At, Binary, Binder, Expr, ExprId, Halt, List, Mistake, Span, State, Value};

/// Says whether to go on.
type Visit<'v, 'a, T> = &'v mut dyn FnMut(&mut Evaluator<'a>, T) -> Result<bool, Halt>;

impl<'a> Evaluator<'a> {
    /// Gives the binders each of their combinations in turn, and says whether it got to the end.
    pub fn for_each_binding(
        &mut self,
        binders: &[Binder],
        state: &State,
        visit: Visit<'_, 'a, ()>,
    ) -> Result<bool, Halt> {
        /// From here on it is worth finding out how many more there are.
        const MANY: u64 = 1 << 14;
        let Some(first) = binders.first() else { return visit(self, ()) };
        let mut open: Vec<(List, u64)> = vec![];
        let mut bindings = 0;
        loop {
            match binders.get(open.len()) {
                Some(binder) => {
                    let list = self.list(binder.list, state)?;
                    List::admit(list.len()).at(self.span(binder.list))?;
                    open.push((list, 0));
                }
                None if visit(self, ())? => {
                    bindings += 1;
                    if bindings == MANY {
                        self.foresee_limit(binders, state)?;
                    }
                }
                None => return Ok(false),
            }
            List::admit(bindings).at(self.span(first.list))?;
            if !self.advance(binders, &mut open, state)? {
                return Ok(true);
            }
        }
    }

    /// Refuses too many combinations before they are walked, and leaves the binders as they were.
    #[cold]
    fn foresee_limit(&mut self, binders: &[Binder], state: &State) -> Result<(), Halt> {
        let bound: Vec<_> =
            binders.iter().map(|binder| (binder.local, self.local(binder.local).clone())).collect();
        let count = match self.least_bindings(binders, state) {
            // The walk may stop before it comes to that mistake.
            Err(Halt::Fault(_)) => 0,
            count => count?,
        };
        bound.into_iter().for_each(|(local, value)| self.bind(local, value));
        List::admit(count).at(self.span(binders[0].list))
    }

    /// How many combinations there are at least, without going through them all: exact up to the
    /// limit on lists, but 0 if there is a filter.
    pub fn least_bindings(&mut self, binders: &[Binder], state: &State) -> Result<u64, Halt> {
        let exprs = &self.model.rules.exprs;
        if binders.iter().any(|binder| binder.filter.is_some()) {
            return Ok(0);
        }
        let is_read = |binder: &Binder| {
            binders.iter().any(|other| exprs.free_locals(other.list).contains(&binder.local))
        };
        let (outer, inner) =
            binders.split_at(binders.iter().rposition(is_read).map_or(0, |at| at + 1));
        let mut total = 0u64;
        self.for_each_binding(outer, state, &mut |this, ()| {
            let mut product = 1u64;
            for binder in inner {
                if product > 0 {
                    product = product.saturating_mul(this.list(binder.list, state)?.len());
                }
            }
            total = total.saturating_add(product);
            Ok(total <= crate::limits::ITEMS)
        })?;
        Ok(total)
    }

    /// Binds the next item of the innermost list that has one left.
    fn advance(
        &mut self,
        binders: &[Binder],
        open: &mut Vec<(List, u64)>,
        state: &State,
    ) -> Result<bool, Halt> {
        while let Some((list, position)) = open.last_mut() {
            self.meter.work(1)?;
            let Some(item) = list.get(*position) else {
                open.pop();
                continue;
            };
            *position += 1;
            let binder = binders[open.len() - 1];
            self.bind(binder.local, item);
            if binder.filter.map_or(Ok(true), |filter| self.truth(filter, state))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A comprehension's items are evaluated only as they are wanted.
    fn for_each_item(
        &mut self,
        list: ExprId,
        state: &State,
        visit: Visit<'_, 'a, Value>,
    ) -> Result<bool, Halt> {
        if let Expr::Comprehension { item, binders } = &self.model.rules.exprs[list] {
            return self.for_each_binding(binders, state, &mut |this, ()| {
                let item = this.value(*item, state)?;
                visit(this, item)
            });
        }
        let items = self.list(list, state)?;
        self.meter.work(items.len().min(crate::limits::ITEMS))?;
        for item in items.items().at(self.span(list))? {
            if !visit(self, item)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(super) fn collected(&mut self, list: ExprId, state: &State) -> Result<Value, Halt> {
        let (mut items, mut total) = (vec![], 0u64);
        self.for_each_item(list, state, &mut |this, item| {
            // Inner lists are shared, but to compare or hash the whole goes through each.
            total = total.saturating_add(inner_items(&item));
            List::admit(total).at(this.span(list))?;
            Ok(this.budget.push(&mut items, item).map(|()| true)?)
        })?;
        self.budget.admit::<Value>(items.len())?;
        Ok(Value::List(List::Items(items.into())))
    }

    pub(super) fn aggregate(
        &mut self,
        aggregate: Aggregate,
        list: ExprId,
        span: Span,
        state: &State,
    ) -> Result<Value, Halt> {
        Ok(match aggregate {
            Aggregate::All => Value::Bool(
                self.for_each_item(list, state, &mut |_, item| item.as_bool().at(span))?,
            ),
            Aggregate::Any => Value::Bool(
                !self.for_each_item(list, state, &mut |_, item| Ok(!item.as_bool().at(span)?))?,
            ),
            _ => {
                let list = self.list(list, state)?;
                if aggregate != Aggregate::Size {
                    self.meter.work(list.len().min(crate::limits::ITEMS))?;
                }
                aggregate.apply(&list).at(span)?
            }
        })
    }
}

fn inner_items(value: &Value) -> u64 {
    match value {
        Value::List(List::Items(items)) if matches!(items.first(), Some(Value::List(_))) => {
            items.iter().map(inner_items).sum()
        }
        Value::List(List::Items(items)) => items.len().max(1) as u64,
        _ => 1,
    }
}

/// A bit for each item, if all are whole numbers that have one.
fn small_numbers(items: &[Value]) -> Option<u64> {
    items.iter().try_fold(0, |bits, item| match item {
        Value::Int(number @ 0..64) => Some(bits | 1 << number),
        _ => None,
    })
}

impl Aggregate {
    pub fn apply(self, list: &List) -> Result<Value, Mistake> {
        const COMPARED_IN_PAIRS: usize = 16;
        let is_false = |item: &Value| matches!(item, Value::Bool(false));
        let fold = |combine: &dyn Fn(Value, Value) -> Result<Value, Mistake>| {
            let mut items = list.items()?;
            items.next().map(|first| items.try_fold(first, combine)).transpose()
        };
        let extreme = |better| {
            fold(&|best, item| Ok(if item.compare(&best)? == better { item } else { best }))?
                .ok_or(Mistake::EmptyList)
        };
        Ok(match (self, list) {
            (Self::All, _) => Value::Bool(!list.items()?.any(|item| is_false(&item))),
            (Self::Any, _) => Value::Bool(!list.items()?.all(|item| is_false(&item))),
            (Self::Count, _) => {
                Value::Int(list.items()?.filter(|item| !is_false(item)).count() as i64)
            }
            (Self::Size, _) => Value::Int(list.len().try_into().map_err(|_| Mistake::Overflow)?),
            (Self::Sum, _) => {
                fold(&|sum, item| Binary::Add.apply(&sum, &item))?.unwrap_or(Value::Int(0))
            }
            (Self::Min, _) => extreme(std::cmp::Ordering::Less)?,
            (Self::Max, _) => extreme(std::cmp::Ordering::Greater)?,
            (Self::Distinct, List::Range { .. }) => Value::Bool(true),
            (Self::Distinct, List::Items(items)) if let Some(bits) = small_numbers(items) => {
                Value::Bool(bits.count_ones() as usize == items.len())
            }
            (Self::Distinct, List::Items(items)) if items.len() <= COMPARED_IN_PAIRS => {
                Value::Bool((1..items.len()).all(|later| !items[..later].contains(&items[later])))
            }
            (Self::Distinct, List::Items(items)) => {
                Value::Bool(items.iter().collect::<HashSet<_>>().len() == items.len())
            }
        })
    }
}
