//! Expressions.

use puz_model::{Binary, Binder, Expr, ExprId, List, State, Value, limits};

use super::symbolic::{Items, Scalar, Symbolic};
use super::{Lowered, Lowering, Scene, Stop};
use crate::ground::{Bounds, Term};

/// Takes whether the binding is there.
pub(super) type Visit<'v, 'a> = &'v mut dyn FnMut(&mut Lowering<'a>, Term) -> Lowered<()>;

impl<'a> Lowering<'a> {
    pub(super) fn value(&mut self, id: ExprId, scene: &Scene) -> Lowered<Symbolic> {
        self.tick()?;
        if self.is_known(id) {
            return self.known(id).map(Symbolic::Known);
        }
        let model = self.model;
        match &model.rules.exprs[id] {
            Expr::Local(local) => match self.unknown_locals[local.0 as usize].clone() {
                Some(Symbolic::Scalar(..)) if *local == puz_model::LocalId::PASSED => {
                    super::unfit("`passed` is read on a long slide")
                }
                value => value.ok_or(Stop::Dead),
            },
            Expr::Let { bindings, body } => {
                let values = self
                    .values(&bindings.iter().map(|binding| binding.1).collect::<Vec<_>>(), scene)?;
                bindings
                    .iter()
                    .zip(values)
                    .for_each(|(binding, value)| self.bind(binding.0, value));
                self.value(*body, scene)
            }
            Expr::Var { var, indices } => {
                let indices = self.values(indices, scene)?;
                self.read_variable(*var, &indices, scene)
            }
            Expr::List(items) => Ok(Symbolic::list(Items::new(
                self.values(items, scene)?.into_iter().map(|item| (Term::TRUE, item)).collect(),
            ))),
            Expr::Table(_) => super::unfit("a table reads the state"),
            Expr::Pair(row, col) => {
                let (row, col) = (self.int(*row, scene)?, self.int(*col, scene)?);
                Ok(self.pair(row, col))
            }
            Expr::Range(first, last) => self.range(*first, *last, scene),
            Expr::Comprehension { item, binders } => {
                let mut items = vec![];
                let ordered = self.for_each_binding(binders, scene, &mut |this, present| {
                    items.extend(
                        this.under(present, |this| this.value(*item, scene))?
                            .map(|item| (present, item)),
                    );
                    Ok(())
                })?;
                Ok(Symbolic::list(Items { items, ordered }))
            }
            Expr::Index(whole, index) => {
                let (whole, index) = (self.value(*whole, scene)?, self.value(*index, scene)?);
                self.index(&whole, &index)
            }
            Expr::Aggregate(aggregate, list) => self.aggregate(*aggregate, *list, scene),
            Expr::If { branches, otherwise } => self.conditional(branches, *otherwise, scene),
            Expr::And(all) => {
                self.join(all, true, scene).map(|truth| self.scalar(Scalar::Bool, truth))
            }
            Expr::Or(any) => {
                self.join(any, false, scene).map(|truth| self.scalar(Scalar::Bool, truth))
            }
            Expr::Unary(operator, operand) => {
                let operand = self.value(*operand, scene)?;
                self.unary(*operator, &operand)
            }
            Expr::Chain { first, rest } => self.chain(*first, rest, scene),
            of_board => self.look(of_board, scene),
        }
    }

    pub(super) fn values(&mut self, ids: &[ExprId], scene: &Scene) -> Lowered<Vec<Symbolic>> {
        ids.iter().map(|&id| self.value(id, scene)).collect()
    }

    pub(super) fn int(&mut self, id: ExprId, scene: &Scene) -> Lowered<Term> {
        let value = self.value(id, scene)?;
        self.as_int(&value)
    }

    pub(super) fn truth(&mut self, id: ExprId, scene: &Scene) -> Lowered<Term> {
        let value = self.value(id, scene)?;
        self.as_truth(&value)
    }

    fn chain(
        &mut self,
        first: ExprId,
        rest: &[(Binary, ExprId)],
        scene: &Scene,
    ) -> Lowered<Symbolic> {
        let mut value = self.value(first, scene)?;
        for &(operator, operand) in rest {
            value = match (operator, &self.model.rules.exprs[operand]) {
                (Binary::In, &Expr::Range(first, last)) if !self.is_known(operand) => {
                    let number = self.as_int(&value)?;
                    let (first, last) = (self.int(first, scene)?, self.int(last, scene)?);
                    let inside = self.between(number, first, last);
                    self.scalar(Scalar::Bool, inside)
                }
                _ => {
                    let operand = self.value(operand, scene)?;
                    self.binary(operator, &value, &operand)?
                }
            };
        }
        Ok(value)
    }

    fn between(&mut self, number: Term, first: Term, last: Term) -> Term {
        let gaps = [self.terms.subtract(number, first), self.terms.subtract(last, number)];
        let sides = gaps.map(|gap| self.terms.at_least(gap, 0));
        self.terms.all(sides)
    }

    fn range(&mut self, first: ExprId, last: ExprId, scene: &Scene) -> Lowered<Symbolic> {
        let (first, last) = (self.int(first, scene)?, self.int(last, scene)?);
        if let (Some(first), Some(last)) =
            (self.terms.as_constant(first), self.terms.as_constant(last))
        {
            return Ok(Symbolic::Known(Value::List(List::Range { first, last })));
        }
        let mut items = vec![];
        for number in
            Bounds::new(self.terms.bounds(first).low, self.terms.bounds(last).high).values()
        {
            self.steps += 100;
            self.tick()?;
            let constant = self.terms.constant(number);
            items.push((self.between(constant, first, last), Symbolic::Known(Value::Int(number))));
        }
        Ok(Symbolic::list(Items::new(items)))
    }

    /// `and` or `or`, which stop early.
    pub(super) fn join(
        &mut self,
        operands: &[ExprId],
        is_all: bool,
        scene: &Scene,
    ) -> Lowered<Term> {
        let mut truths = vec![];
        self.under(Term::TRUE, |this| {
            operands.iter().try_for_each(|&operand| {
                let truth = this.truth(operand, scene)?;
                truths.push(truth);
                let undecided = if is_all { truth } else { this.terms.not(truth) };
                this.assume(undecided)
            })
        })?;
        Ok(if is_all { self.terms.all(truths) } else { self.terms.any(truths) })
    }

    fn conditional(
        &mut self,
        branches: &[(ExprId, ExprId)],
        otherwise: ExprId,
        scene: &Scene,
    ) -> Lowered<Symbolic> {
        let mut taken = vec![];
        self.under(Term::TRUE, |this| {
            for &(condition, value) in branches {
                let condition = this.truth(condition, scene)?;
                taken.extend(
                    this.under(condition, |this| this.value(value, scene))?
                        .map(|value| (condition, value)),
                );
                let untaken = this.terms.not(condition);
                this.assume(untaken)?;
            }
            taken.push((Term::TRUE, this.value(otherwise, scene)?));
            Ok(())
        })?;
        let last = taken.pop().ok_or(Stop::Dead)?.1;
        taken
            .into_iter()
            .try_rfold(last, |rest, (condition, value)| self.select(condition, &[rest, value]))
    }

    /// Binds each combination that may be there, and says whether they came in their true order.
    /// Whatever the visitor assumes stays assumed.
    pub(super) fn for_each_binding(
        &mut self,
        binders: &[Binder],
        scene: &Scene,
        visit: Visit<'_, 'a>,
    ) -> Lowered<bool> {
        self.bind_from(binders, Term::TRUE, scene, visit)
    }

    pub(super) fn bind_from(
        &mut self,
        binders: &[Binder],
        outer: Term,
        scene: &Scene,
        visit: Visit<'_, 'a>,
    ) -> Lowered<bool> {
        let is_range = |it: &Binder| matches!(self.model.rules.exprs[it.list], Expr::Range(..));
        if binders.len() > 1 && binders.iter().all(|it| is_range(it) && self.is_known(it.list)) {
            // The interpreter refuses these at once, so none of them need be spelt out.
            let turns = self.evaluator.least_bindings(binders, &State::default());
            if turns.is_ok_and(|turns| turns > limits::ITEMS) {
                return super::unfit("a `for` has too many turns");
            }
        }
        let Some((binder, rest)) = binders.split_first() else {
            return visit(self, outer).map(|()| true);
        };
        /// Each is a level of recursion.
        const MOST_BINDERS: usize = 256;
        if rest.len() > MOST_BINDERS {
            return super::unfit("a `for` has very many names");
        }
        let list = self.under(outer, |this| {
            this.value(binder.list, scene).and_then(|list| this.as_items(&list))
        })?;
        let Some(list) = list else { return Ok(true) };
        let mut ordered = list.ordered || list.items.len() < 2;
        for (present, item) in &list.items {
            self.bind(binder.local, item.clone());
            let mut present =
                if *present == Term::TRUE { outer } else { self.terms.all([outer, *present]) };
            if let Some(filter) = binder.filter {
                let passes =
                    self.under(present, |this| this.truth(filter, scene))?.unwrap_or(Term::FALSE);
                present = self.terms.all([present, passes]);
            }
            if present != Term::FALSE {
                ordered &= self.bind_from(rest, present, scene, visit)?;
            }
        }
        Ok(ordered)
    }
}
