//! Finding the slots that a variable's indices pick.

use crate::{Domain, List, Mistake, Model, Slot, State, Value, VarId};

impl Model {
    /// The one slot that the indices pick, unless they pick a list or are out of range.
    #[inline]
    pub fn slot(&self, var: VarId, indices: &[Value]) -> Option<Slot> {
        let variable = &self.variables[var];
        let mut offset = 0;
        for (at, domain) in variable.indices.iter().enumerate() {
            offset = offset * domain.size() + domain.position(indices.get(at)?)?;
        }
        Some(variable.first_slot + offset as usize)
    }

    /// Every slot that the indices pick, in order. An index that is left out takes all its values.
    pub fn slots(&self, var: VarId, indices: &[Value]) -> Result<Vec<Slot>, Mistake> {
        let variable = &self.variables[var];
        let mut offsets = vec![0];
        for (at, domain) in variable.indices.iter().enumerate() {
            let mut picked = vec![];
            match indices.get(at) {
                Some(index) => self.pick(domain, index, &mut picked)?,
                None => picked.extend(0..domain.size()),
            }
            List::admit(offsets.len() as u64 * picked.len() as u64)?;
            let within = |outer: u64| picked.iter().map(move |inner| outer * domain.size() + inner);
            offsets = offsets.into_iter().flat_map(within).collect();
        }
        Ok(offsets.into_iter().map(|offset| variable.first_slot + offset as usize).collect())
    }

    fn pick(&self, domain: &Domain, index: &Value, picked: &mut Vec<u64>) -> Result<(), Mistake> {
        match (domain.position(index), index) {
            (Some(position), _) => picked.push(position),
            (None, Value::List(list)) => {
                list.items()?.try_for_each(|item| self.pick(domain, &item, picked))?
            }
            (None, _) => {
                let range = domain.show(&self.rules);
                return Err(Mistake::IndexOutOfRange { index: self.rules.show(index), range });
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn read_variable(
        &self,
        var: VarId,
        indices: &[Value],
        state: &State,
    ) -> Result<Value, Mistake> {
        let variable = &self.variables[var];
        let read = |slot: Slot| variable.range.value(state.values[slot]);
        match (self.slot(var, indices), indices) {
            (Some(slot), _) => Ok(read(slot)),
            (None, [Value::List(list)]) if variable.indices.len() == 1 => {
                list.items()?.map(|index| self.read_variable(var, &[index], state)).collect()
            }
            (None, _) => Ok(self.slots(var, indices)?.into_iter().map(read).collect()),
        }
    }

    /// What each picked slot becomes: several take the items of a list, or all take one value.
    pub fn assign(
        &self,
        var: VarId,
        indices: &[Value],
        value: Value,
    ) -> Result<Vec<(Slot, Value)>, Mistake> {
        let slots = self.slots(var, indices)?;
        let mut values = vec![];
        self.flatten(&self.variables[var].range, value.clone(), &mut values)?;
        match (&values[..], value) {
            ([one], value) if *one == value => {
                Ok(slots.into_iter().map(|slot| (slot, value.clone())).collect())
            }
            _ if values.len() == slots.len() => Ok(slots.into_iter().zip(values).collect()),
            _ => Err(Mistake::WrongCount { places: slots.len(), values: values.len() }),
        }
    }

    fn flatten(
        &self,
        range: &Domain,
        value: Value,
        values: &mut Vec<Value>,
    ) -> Result<(), Mistake> {
        match &value {
            Value::List(list) if range.position(&value).is_none() => {
                List::admit(values.len() as u64)?;
                list.items()?.try_for_each(|item| self.flatten(range, item, values))?;
            }
            _ => values.push(value),
        }
        Ok(())
    }

    pub(crate) fn out_of_range(&self, slot: Slot, value: &Value) -> Mistake {
        let range = &self.variables[self.var_of(slot)].range;
        Mistake::OutOfRange {
            variable: self.slot_name(slot),
            value: self.rules.show(value),
            range: range.show(&self.rules),
        }
    }
}
