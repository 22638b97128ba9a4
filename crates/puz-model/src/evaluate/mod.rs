//! The one evaluator of expressions.

mod board;
mod lists;
mod operations;
mod variables;

use std::sync::Arc;

use hashbrown::HashMap;
use search_core::{Budget, Meter};

use crate::{
    At, Binary, Expr, ExprId, GroundChange, Halt, Instance, List, LocalId, Mistake, Model, Pair,
    Reads, Span, State, Value,
};

pub struct Evaluator<'a> {
    pub instance: &'a Instance,
    pub model: &'a Model,
    pub(crate) meter: Meter<'a>,
    pub(crate) budget: &'a Budget<'a>,
    locals: Vec<Value>,
    /// The values that are fixed for this case, though not for its model.
    constants: HashMap<ExprId, Value>,
    changing: Reads,
}

impl<'a> Evaluator<'a> {
    pub fn new(instance: &'a Instance, budget: &'a Budget<'a>) -> Self {
        let model = &*instance.model;
        let ground =
            if model.ground_change == GroundChange::Never { Reads::NOTHING } else { Reads::GROUND };
        let changing = ground | Reads::PIECES | Reads::VARS;
        Self {
            instance,
            model,
            meter: budget.meter(),
            budget,
            locals: vec![],
            constants: HashMap::new(),
            changing,
        }
    }

    pub fn bind(&mut self, local: LocalId, value: Value) {
        if self.locals.is_empty() {
            self.locals.resize(self.model.rules.exprs.local_count(), Value::Int(0));
        }
        self.locals[local.0 as usize] = value;
    }

    /// The value that a local was last given.
    pub fn local(&self, local: LocalId) -> &Value {
        &self.locals[local.0 as usize]
    }

    /// Whether its value may differ between states, when its locals do not.
    #[inline]
    pub fn reads_state(&self, id: ExprId) -> bool {
        self.model.rules.exprs.reads(id).any_of(self.changing)
    }

    #[inline]
    pub fn span(&self, id: ExprId) -> Span {
        self.model.rules.exprs.span(id)
    }

    #[inline(always)]
    pub fn value(&mut self, id: ExprId, state: &State) -> Result<Value, Halt> {
        match &self.model.rules.exprs[id] {
            Expr::Const(value) => Ok(value.clone()),
            Expr::Param(param) => Ok(Value::Int(self.instance.params[*param])),
            Expr::Local(local) => Ok(self.local(*local).clone()),
            Expr::Var { var, .. } if let Some(slot) = self.model.slot(*var, &[]) => {
                Ok(self.model.variables[*var].range.value(state.values[slot]))
            }
            _ if self.is_constant(id) => self.remembered(id, state),
            _ => self.compute(id, state),
        }
    }

    pub fn truth(&mut self, id: ExprId, state: &State) -> Result<bool, Halt> {
        self.value(id, state)?.as_bool().at(self.span(id))
    }

    pub fn int(&mut self, id: ExprId, state: &State) -> Result<i64, Halt> {
        self.value(id, state)?.as_int().at(self.span(id))
    }

    pub fn list(&mut self, id: ExprId, state: &State) -> Result<List, Halt> {
        self.value(id, state)?.as_list().cloned().at(self.span(id))
    }

    pub fn directions(&mut self, id: ExprId, state: &State) -> Result<Vec<Pair>, Halt> {
        self.value(id, state)?.as_directions().at(self.span(id))
    }

    #[inline(always)]
    pub fn values(&mut self, ids: &[ExprId], state: &State) -> Result<Vec<Value>, Halt> {
        let mut values = Vec::with_capacity(ids.len());
        for &id in ids {
            values.push(self.value(id, state)?);
        }
        Ok(values)
    }

    /// Whether some one of them has that truth value. Stops at the first.
    pub fn any_is(&mut self, wanted: bool, ids: &[ExprId], state: &State) -> Result<bool, Halt> {
        for &id in ids {
            if self.truth(id, state)? == wanted {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether it has one value for the whole case.
    #[inline]
    pub fn is_constant(&self, id: ExprId) -> bool {
        !self.reads_state(id) && self.model.rules.exprs.free_locals(id).is_empty()
    }

    fn remembered(&mut self, id: ExprId, state: &State) -> Result<Value, Halt> {
        let shared = &self.model.constants[id.0 as usize];
        if let Some(value) = shared.get().or_else(|| self.constants.get(&id)) {
            return Ok(value.clone());
        }
        let value = self.compute(id, state)?;
        if self.model.rules.exprs.reads(id).any_of(Reads::PARAMS | Reads::SYMBOLS) {
            self.constants.insert(id, value.clone());
        } else {
            shared.get_or_init(|| value.clone());
        }
        Ok(value)
    }

    fn compute(&mut self, id: ExprId, state: &State) -> Result<Value, Halt> {
        self.meter.work(1)?;
        let span = self.span(id);
        Ok(match &self.model.rules.exprs[id] {
            Expr::Const(_) | Expr::Param(_) | Expr::Local(_) => self.value(id, state)?,
            Expr::Let { bindings, body } => self.call(bindings, *body, state)?,
            Expr::Var { var, indices } => {
                let indices = self.values(indices, state)?;
                self.model.read_variable(*var, &indices, state).at(span)?
            }
            Expr::List(items) => self.values(items, state)?.into_iter().collect(),
            Expr::Table(entries) => self.table(entries, state)?,
            Expr::Pair(row, col) => {
                Value::Pair(Pair::new(self.int(*row, state)?, self.int(*col, state)?))
            }
            Expr::Range(first, last) => Value::List(List::Range {
                first: self.int(*first, state)?,
                last: self.int(*last, state)?,
            }),
            Expr::Comprehension { .. } => self.collected(id, state)?,
            Expr::Index(whole, index) => {
                let (whole, index) = (self.value(*whole, state)?, self.value(*index, state)?);
                self.model.rules.index(&whole, &index).at(span)?
            }
            Expr::Aggregate(aggregate, list) => self.aggregate(*aggregate, *list, span, state)?,
            Expr::If { branches, otherwise } => {
                let chosen = *self.choose(branches, state)?.unwrap_or(otherwise);
                self.value(chosen, state)?
            }
            Expr::And(all) => Value::Bool(!self.any_is(false, all, state)?),
            Expr::Or(any) => Value::Bool(self.any_is(true, any, state)?),
            Expr::Unary(operator, operand) => {
                operator.apply(&self.value(*operand, state)?).at(span)?
            }
            Expr::Chain { first, rest } => return self.chain(*first, rest, span, state),
            of_board => self.look(of_board, span, state)?,
        })
    }

    #[inline]
    fn chain(
        &mut self,
        first: ExprId,
        rest: &[(Binary, ExprId)],
        span: Span,
        state: &State,
    ) -> Result<Value, Halt> {
        // Whole numbers are worked on in place, since to copy a value that was just written stalls.
        let mut result = self.value(first, state);
        for &(operator, operand) in rest {
            let Ok(value) = &mut result else { break };
            match (value, self.value(operand, state)) {
                (Value::Int(total), Ok(Value::Int(number))) if operator.keeps_whole() => {
                    *total = operator.whole(*total, number).at(span)?;
                }
                (value, operand) => {
                    let operand = operand?;
                    if let Value::List(list) = &operand {
                        self.allow_for_list(value, operator, list, span)?;
                    }
                    *value = operator.apply(value, &operand).at(span)?;
                }
            }
        }
        if let Ok(Value::Int(total)) = result { Ok(Value::Int(total)) } else { result }
    }

    /// Searching, comparing or joining a list takes time, and joining takes memory too.
    fn allow_for_list(
        &mut self,
        left: &Value,
        operator: Binary,
        right: &List,
        span: Span,
    ) -> Result<(), Halt> {
        if let (Value::List(left), Binary::Add) = (left, operator) {
            let length = left.len().saturating_add(right.len());
            List::admit(length).at(span)?;
            self.budget.admit::<Value>(length as usize)?;
        }
        let searched = if let List::Items(items) = right { items.len() as u64 } else { 0 };
        Ok(self.meter.work(searched)?)
    }

    /// What goes with the first condition that holds.
    pub(crate) fn choose<'b, T>(
        &mut self,
        branches: &'b [(ExprId, T)],
        state: &State,
    ) -> Result<Option<&'b T>, Halt> {
        for (condition, branch) in branches {
            if self.truth(*condition, state)? {
                return Ok(Some(branch));
            }
        }
        Ok(None)
    }

    fn call(
        &mut self,
        bindings: &[(LocalId, ExprId)],
        body: ExprId,
        state: &State,
    ) -> Result<Value, Halt> {
        let values = bindings
            .iter()
            .map(|(_, value)| self.value(*value, state))
            .collect::<Result<Vec<_>, _>>()?;
        bindings.iter().zip(values).for_each(|((local, _), value)| self.bind(*local, value));
        self.value(body, state)
    }

    fn table(&mut self, entries: &[(ExprId, ExprId)], state: &State) -> Result<Value, Halt> {
        let mut table = HashMap::new();
        for &(key_id, value) in entries {
            let key = self.value(key_id, state)?;
            if table.insert(key.clone(), self.value(value, state)?).is_some() {
                return Err(Mistake::RepeatedKey(self.model.rules.show(&key)))
                    .at(self.span(key_id));
            }
        }
        Ok(Value::Table(Arc::new(table)))
    }
}
