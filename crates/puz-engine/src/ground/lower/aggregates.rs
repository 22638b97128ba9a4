//! `all`, `sum`, `distinct` and their like.

use puz_model::{Aggregate, Binary, Binder, Expr, ExprId, Reads, Value};

use super::symbolic::{Items, Scalar, Symbolic};
use super::{Lowered, Lowering, Scene, Stop};
use crate::ground::{Arithmetic, Style, Term};

impl Lowering<'_> {
    pub(super) fn aggregate(
        &mut self,
        aggregate: Aggregate,
        list: ExprId,
        scene: &Scene,
    ) -> Lowered<Symbolic> {
        if let (Aggregate::All | Aggregate::Any, Expr::Comprehension { item, binders }) =
            (aggregate, &self.model.rules.exprs[list])
        {
            let truth = self.quantify(aggregate == Aggregate::All, *item, binders, scene)?;
            return Ok(self.scalar(Scalar::Bool, truth));
        }
        let list = self.value(list, scene)?;
        let Symbolic::List(items) = &list else {
            return self.tabulate(&[&list], |values| aggregate.apply(values[0].as_list()?));
        };
        let holding = |this: &mut Self, negated: bool| -> Vec<Term> {
            let holds = |(present, item): &(Term, Symbolic)| match this.as_scalar(item) {
                Some((Scalar::Bool, truth)) => {
                    let truth = if negated { this.terms.not(truth) } else { truth };
                    this.terms.all([*present, truth])
                }
                _ => *present,
            };
            items.items.iter().map(holds).collect()
        };
        let (sort, term) = match aggregate {
            Aggregate::All => {
                let false_items = holding(self, true);
                let some_false = self.terms.any(false_items);
                (Scalar::Bool, self.terms.not(some_false))
            }
            Aggregate::Any => {
                let true_items = holding(self, false);
                (Scalar::Bool, self.terms.any(true_items))
            }
            Aggregate::Count => {
                let counted = holding(self, false);
                (Scalar::Int, self.terms.sum(counted.into_iter().map(|truth| (truth, 1)), 0))
            }
            Aggregate::Size => {
                (Scalar::Int, self.terms.sum(items.items.iter().map(|item| (item.0, 1)), 0))
            }
            Aggregate::Distinct => (Scalar::Bool, self.distinct(items)?),
            Aggregate::Sum => return self.total(items),
            Aggregate::Min | Aggregate::Max => {
                return self.extreme(items, aggregate == Aggregate::Min);
            }
        };
        Ok(self.scalar(sort, term))
    }

    /// `all` or `any` of a comprehension, which stops early.
    fn quantify(
        &mut self,
        is_all: bool,
        item: ExprId,
        binders: &[Binder],
        scene: &Scene,
    ) -> Lowered<Term> {
        // Tokens are listed out of order, and then an earlier item shields no later one from failing.
        let reads = |binder: &Binder| {
            self.model.rules.exprs.reads(binder.list).any_of(Reads::PIECES)
                || !self.model.rules.exprs.free_locals(binder.list).is_empty()
        };
        let in_order = self.view.style != Style::Tokens
            || self.view.tokens.len() < 2
            || !binders.iter().any(reads);
        let mut undecided = vec![];
        self.under(Term::TRUE, |this| {
            this.for_each_binding(binders, scene, &mut |this, present| {
                let Some(truth) = this.under(present, |this| this.truth(item, scene))? else {
                    return Ok(());
                };
                let agrees = if is_all { truth } else { this.terms.not(truth) };
                let goes_on = if present == Term::TRUE {
                    agrees
                } else {
                    this.terms.implies(present, agrees)
                };
                undecided.push(if is_all { goes_on } else { this.terms.all([present, truth]) });
                if in_order { this.assume(goes_on) } else { Ok(()) }
            })
        })?;
        Ok(if is_all { self.terms.all(undecided) } else { self.terms.any(undecided) })
    }

    fn ints(&mut self, items: &Items) -> Option<Vec<(Term, Term)>> {
        let number = |(present, item): &(Term, Symbolic)| {
            Some((*present, self.as_scalar(item).filter(|scalar| scalar.0 == Scalar::Int)?.1))
        };
        items.items.iter().map(number).collect()
    }

    fn total(&mut self, items: &Items) -> Lowered<Symbolic> {
        if let Some(numbers) = self.ints(items) {
            let parts: Vec<_> = numbers
                .into_iter()
                .map(|(present, number)| (self.terms.if_else(present, number, Term::ZERO), 1))
                .collect();
            let total = self.terms.sum(parts, 0);
            return Ok(self.scalar(Scalar::Int, total));
        }
        let Some(fixed) = items.fixed() else {
            return super::unfit("a sum of varying length is not of whole numbers");
        };
        fixed[1..]
            .iter()
            .try_fold(fixed[0].clone(), |total, item| self.binary(Binary::Add, &total, item))
    }

    fn extreme(&mut self, items: &Items, is_least: bool) -> Lowered<Symbolic> {
        let some = self.terms.any(items.items.iter().map(|item| item.0));
        self.fail_unless(some)?;
        if let Some(numbers) = self.ints(items) {
            let ends = numbers.iter().map(|number| self.terms.bounds(number.1));
            let worst = if is_least {
                ends.map(|ends| ends.high).max()
            } else {
                ends.map(|ends| ends.low).min()
            };
            let worst = self.terms.constant(worst.unwrap_or(0));
            let best = numbers.into_iter().fold(worst, |best, (present, number)| {
                let number = self.terms.if_else(present, number, worst);
                self.terms.binary(
                    if is_least { Arithmetic::Min } else { Arithmetic::Max },
                    best,
                    number,
                )
            });
            return Ok(self.scalar(Scalar::Int, best));
        }
        let (mut found, mut best) = items.items.first().cloned().ok_or(Stop::Dead)?;
        for (present, item) in &items.items[1..] {
            let better =
                self.binary(if is_least { Binary::Less } else { Binary::Greater }, item, &best)?;
            let better = self.as_truth(&better)?;
            let better = self.terms.implies(found, better);
            let taken = self.terms.all([*present, better]);
            best = self.select(taken, &[best, item.clone()])?;
            found = self.terms.any([found, *present]);
        }
        Ok(best)
    }

    fn distinct(&mut self, items: &Items) -> Lowered<Term> {
        let scalars = items
            .items
            .iter()
            .map(|(present, item)| self.as_scalar(item).filter(|_| *present == Term::TRUE));
        if let Some((sorts, terms)) = scalars.collect::<Option<(Vec<_>, Vec<_>)>>()
            && sorts.iter().all(|&sort| sort == sorts[0])
        {
            return Ok(self.terms.distinct(terms));
        }
        let mut clashes = vec![];
        for (later, (present, item)) in items.items.iter().enumerate() {
            for (also_present, earlier) in &items.items[..later] {
                let equal = match (earlier, item) {
                    (Symbolic::Known(a), Symbolic::Known(b)) => {
                        self.as_truth(&Symbolic::Known(Value::Bool(a == b)))?
                    }
                    _ => self.equal(earlier, item)?,
                };
                clashes.push(self.terms.all([*present, *also_present, equal]));
                self.tick()?;
            }
        }
        let clash = self.terms.any(clashes);
        Ok(self.terms.not(clash))
    }
}
