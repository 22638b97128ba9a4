//! Reading and writing variables, whose indices may depend on fields.

use puz_model::{Domain, List, Value, VarId};

use super::symbolic::{Items, Scalar, Symbolic};
use super::{Lowered, Lowering, Scene};
use crate::ground::{Bounds, Term};

/// The slots that indices pick, each with whether it is picked.
pub(super) struct Picked {
    pub slots: Vec<(Term, Term)>,
    pub is_list: bool,
    pub ordered: bool,
}

impl Lowering<'_> {
    /// Where a value stands in a domain, and whether it stands there at all.
    pub(super) fn position(&mut self, domain: &Domain, value: &Symbolic) -> Lowered<(Term, Term)> {
        let position = match (domain.list(), value) {
            (_, Symbolic::Known(value)) => {
                self.terms.constant(domain.position(value).map_or(-1, |at| at as i64))
            }
            (List::Range { first, .. }, Symbolic::Scalar(Scalar::Int, number)) => {
                self.terms.offset(*number, first.saturating_neg())
            }
            _ => {
                let position = self.tabulate(&[value], |values| {
                    Ok(Value::Int(domain.position(&values[0]).map_or(-1, |at| at as i64)))
                })?;
                self.as_int(&position)?
            }
        };
        Ok((position, self.terms.within(position, Bounds::new(0, domain.size() as i64 - 1))))
    }

    pub(super) fn value_in(&mut self, domain: &Domain, position: Term) -> Lowered<Symbolic> {
        if let List::Range { first, .. } = domain.list() {
            let number = self.terms.offset(position, *first);
            return Ok(self.scalar(Scalar::Int, number));
        }
        let position = self.terms.clamp(position, Bounds::new(0, domain.size() as i64 - 1));
        self.steps += domain.size() / 8;
        self.tick()?;
        Ok(self.choice(position, (0..domain.size()).map(|at| domain.value(at)).collect()))
    }

    pub(super) fn pick_slots(&mut self, var: VarId, indices: &[Symbolic]) -> Lowered<Picked> {
        let model = self.model;
        if let Some(known) = indices.iter().map(Symbolic::known).collect::<Option<Vec<_>>>() {
            let one = model.slot(var, &known);
            let slots =
                self.or_fail(one.map_or_else(|| model.slots(var, &known), |slot| Ok(vec![slot])))?;
            let slots = slots
                .into_iter()
                .map(|slot| (Term::TRUE, self.terms.constant(slot as i64)))
                .collect();
            return Ok(Picked { slots, is_list: one.is_none(), ordered: true });
        }
        let variable = &model.variables[var];
        let mut picked =
            Picked { slots: vec![(Term::TRUE, Term::ZERO)], is_list: false, ordered: true };
        for (at, domain) in variable.indices.iter().enumerate() {
            let index = indices
                .get(at)
                .cloned()
                .unwrap_or(Symbolic::Known(Value::List(domain.list().clone())));
            let mut positions = vec![];
            picked.is_list |= index.is_list();
            picked.ordered &= self.pick_positions(domain, Term::TRUE, &index, &mut positions)?;
            for (outer_present, outer) in std::mem::take(&mut picked.slots) {
                for &(present, position) in &positions {
                    let offset = self.terms.sum([(outer, domain.size() as i64), (position, 1)], 0);
                    picked.slots.push((self.terms.all([outer_present, present]), offset));
                    self.tick()?;
                }
            }
        }
        picked
            .slots
            .iter_mut()
            .for_each(|slot| slot.1 = self.terms.offset(slot.1, variable.first_slot as i64));
        Ok(picked)
    }

    /// Says whether they are in order.
    fn pick_positions(
        &mut self,
        domain: &Domain,
        present: Term,
        index: &Symbolic,
        positions: &mut Vec<(Term, Term)>,
    ) -> Lowered<bool> {
        if matches!(domain.list().get(0), None | Some(Value::List(_))) {
            return super::unfit("a variable has no indices to pick, or lists as indices");
        } else if index.is_list() {
            let list = self.as_items(index)?;
            return list.items.iter().try_fold(list.ordered, |ordered, (there, item)| {
                let present = self.terms.all([present, *there]);
                Ok(self.pick_positions(domain, present, item, positions)? && ordered)
            });
        }
        let position = self.under(present, |this| {
            let (position, inside) = this.position(domain, index)?;
            this.fail_unless(inside)?;
            Ok(this.terms.clamp(position, Bounds::new(0, domain.size() as i64 - 1)))
        })?;
        positions.push((present, position.unwrap_or(Term::ZERO)));
        Ok(true)
    }

    pub(super) fn read_slot(&mut self, var: VarId, slot: Term, scene: &Scene) -> Lowered<Symbolic> {
        let position = self.read_field(slot, scene)?;
        self.value_in(&self.model.variables[var].range, position)
    }

    pub(super) fn read_variable(
        &mut self,
        var: VarId,
        indices: &[Symbolic],
        scene: &Scene,
    ) -> Lowered<Symbolic> {
        let model = self.model;
        if let [index] = indices
            && index.is_list()
            && model.variables[var].indices.len() == 1
            && index.known().is_none_or(|known| model.slot(var, &[known]).is_none())
        {
            return self.map_items(index, &mut |this, index| {
                this.read_variable(var, std::slice::from_ref(index), scene)
            });
        }
        let picked = self.pick_slots(var, indices)?;
        let items = picked
            .slots
            .into_iter()
            .map(|(present, slot)| Ok((present, self.read_slot(var, slot, scene)?)));
        let mut items = items.collect::<Lowered<Vec<_>>>()?;
        Ok(if picked.is_list {
            Symbolic::list(Items { items, ordered: picked.ordered })
        } else {
            items.swap_remove(0).1
        })
    }
}
