//! An action for each binding of an operator, and each way that its slide or pattern may match.

use puz_model::{LocalId, Matcher, Operator, Pair, Value};

use super::edits::Draft;
use super::scene::Spot;
use super::symbolic::Symbolic;
use super::{Lowered, Lowering, Scene};
use crate::ground::{Action, Field, Term};
use crate::method::Refusal;

/// One binding of one operator, and the actions found so far.
pub(super) struct Binding<'b> {
    operator: &'b Operator,
    pub scene: &'b Scene,
    actions: &'b mut Vec<Action>,
    blank: Action,
}

impl Lowering<'_> {
    /// In the language's order, except that tokens come in their own.
    pub fn actions(
        &mut self,
        operators: &[Operator],
        in_order: bool,
        scene: &Scene,
    ) -> Result<Vec<Action>, Refusal> {
        let (mut actions, mut bindings) = (vec![], 0);
        for (index, operator) in operators.iter().enumerate() {
            let ordered = self.under(Term::TRUE, |this| {
                this.for_each_binding(&operator.binders, scene, &mut |this, present| {
                    bindings += 1;
                    let binding = &mut Binding {
                        operator,
                        scene,
                        actions: &mut actions,
                        blank: Action::blank(index, bindings),
                    };
                    this.under(present, |this| this.match_all(binding))?;
                    Ok(())
                })
            })?;
            if in_order && ordered == Some(false) {
                return Err(Refusal::unfit("an auto goes by the order of the moving pieces"));
            }
            // A failure outside any match is an action that is never legal.
            let fails = self.terms.any(std::mem::take(&mut self.failures));
            actions.extend((fails != Term::FALSE).then_some(Action {
                matched: fails,
                fails,
                ..Action::blank(index, 0)
            }));
        }
        self.tick()?;
        Ok(actions)
    }

    fn match_all(&mut self, binding: &mut Binding) -> Lowered<()> {
        match &binding.operator.matcher {
            Some(Matcher::Slide(slide)) => self.slides(slide, binding),
            Some(Matcher::Pattern(pattern)) => self.patterns(pattern, binding),
            None => {
                for anchoring in self.anchorings(binding.operator, binding.scene) {
                    let blank = binding.blank.clone();
                    self.under(anchoring, |this| this.emit(binding, blank, &mut |_, _| Ok(())))?;
                }
                Ok(())
            }
        }
    }

    /// Adds the action for a match, whose conditions are on the path or assumed by `write`.
    pub(super) fn emit(
        &mut self,
        binding: &mut Binding,
        mut action: Action,
        write: &mut dyn FnMut(&mut Self, &mut Draft) -> Lowered<()>,
    ) -> Lowered<()> {
        let (operator, outer_failures) = (binding.operator, std::mem::take(&mut self.failures));
        action.matched = self.terms.all(self.path.iter().copied());
        let mut draft =
            Draft::new(binding.scene, self.terms.constant(self.model.unit.one() as i64));
        let guard = self.under(action.matched, |this| {
            this.pin(action.matched, &mut draft);
            write(this, &mut draft)?;
            for phase in [&operator.clauses, &operator.then] {
                this.clauses(phase, Term::TRUE, &mut draft)?;
                this.commit(&mut draft)?;
            }
            Ok(this.terms.all(this.path.iter().copied()))
        })?;
        action.fails = self.terms.any(std::mem::replace(&mut self.failures, outer_failures));
        (action.guard, action.cost) = (guard.unwrap_or(Term::FALSE), draft.cost);
        let mut unchanged = Draft::new(binding.scene, Term::ZERO);
        self.pin(action.guard, &mut unchanged);
        let is_changed = |&(field, term): &_| {
            term != binding.scene.get(field)
                && term != unchanged.before.get(field)
                && self.view.fields[field].1.size() > 1
        };
        action.effects = draft
            .next
            .changed
            .into_iter()
            .filter(|_| action.guard != Term::FALSE)
            .filter(is_changed)
            .collect();
        binding
            .actions
            .extend((action.guard != Term::FALSE || action.fails != Term::FALSE).then_some(action));
        Ok(self.tick()?)
    }

    /// Makes constants of the cells' fields that a condition leaves one value.
    fn pin(&mut self, condition: Term, draft: &mut Draft) {
        for test in self.terms.conjuncts(condition) {
            if let Some((field, value)) = self.terms.pinned(test)
                && matches!(
                    self.view.fields.get(field),
                    Some((Field::Piece(_) | Field::Ground(_), _))
                )
            {
                draft.before.set(field, self.terms.constant(value));
            }
        }
        draft.next = draft.before.clone();
    }

    /// Binds the names that a match gives, and begins its action.
    pub(super) fn enter(
        &mut self,
        from: Spot,
        to: Spot,
        direction: Pair,
        length: i64,
        binding: &Binding,
    ) -> Action {
        let names = [(LocalId::FROM, self.name(from)), (LocalId::TO, self.name(to))];
        names.into_iter().for_each(|(local, name)| self.bind(local, name));
        self.bind(LocalId::DIR, Symbolic::Known(Value::Pair(direction)));
        self.bind(LocalId::STEPS, Symbolic::Known(Value::Int(length)));
        let from = self.wrapped(from);
        Action {
            from: [from.row, from.col],
            direction,
            length: length as u32,
            ..binding.blank.clone()
        }
    }
}
