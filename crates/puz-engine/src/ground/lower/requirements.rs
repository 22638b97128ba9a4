//! The `require`s of a puzzle with unknowns, in which each part of an `and` or an `all` is judged
//! by itself.

use puz_model::{Aggregate, Expr, ExprId};

use super::{Checked, Lowering, Scene};
use crate::ground::Term;
use crate::method::Refusal;

impl Lowering<'_> {
    /// An assignment is ruled out if one of the parts is false and does not fail.
    pub fn requirement(&mut self, require: ExprId, scene: &Scene) -> Result<Vec<Checked>, Refusal> {
        let mut parts = vec![];
        let result = self.add_parts(require, Term::TRUE, scene, &mut parts);
        self.failures.clear();
        result.and_then(|()| self.tick()).map(|()| parts)
    }

    /// The failures that stand are those of enclosing binders, which cut their loops short.
    fn add_parts(
        &mut self,
        condition: ExprId,
        present: Term,
        scene: &Scene,
        parts: &mut Vec<Checked>,
    ) -> Result<(), Refusal> {
        let (exprs, standing) = (&self.model.rules.exprs, self.failures.len());
        let value = match &exprs[condition] {
            Expr::And(all) => {
                return all
                    .iter()
                    .try_for_each(|&part| self.add_parts(part, present, scene, parts));
            }
            Expr::Aggregate(Aggregate::All, list)
                if let Expr::Comprehension { item, binders } = &exprs[*list] =>
            {
                self.under(Term::TRUE, |this| {
                    this.bind_from(binders, present, scene, &mut |this, present| {
                        Ok(this.add_parts(*item, present, scene, parts)?)
                    })
                })?;
                Term::TRUE
            }
            _ => match self.under(present, |this| this.truth(condition, scene))? {
                Some(Term::TRUE) | None => Term::TRUE,
                Some(truth) if present == Term::TRUE => truth,
                Some(truth) => self.terms.implies(present, truth),
            },
        };
        if value != Term::TRUE || self.failures.len() > standing {
            parts.push(Checked { value, fails: self.terms.any(self.failures.iter().copied()) });
        }
        self.failures.truncate(standing);
        Ok(())
    }
}
