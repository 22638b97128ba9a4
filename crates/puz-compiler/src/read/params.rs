//! Params, and the expressions that read nothing else.

use std::sync::Arc;

use puz_model::{
    Board, Evaluator, Expr, ExprId, Instance, Model, ParamId, Picture, Reads, Rules, State, Unit,
    Value,
};
use puz_syntax::{closest, list_choices};
use search_core::Budget;

use super::text::quoted;
use super::{Failure, Read};
use crate::{Diagnostic, InputKind, Program};

/// Where each param's value comes from.
pub struct Params {
    settings: Vec<Option<i64>>,
    /// Those whose default reads other params, so that it changes with each case.
    derived: Vec<ParamId>,
}

impl Params {
    pub fn new(
        program: &Program,
        settings: &[(String, i64)],
        has_input: bool,
    ) -> Result<Self, Failure> {
        let params = &program.rules.params;
        let reader_of = |id| {
            let mut items = program.setup.input.iter().flatten().filter(|_| has_input);
            items.find(|item| matches!(item.kind, InputKind::Param(read) if read == id))
        };
        let (mut values, mut errors) = (vec![None; params.len()], vec![]);
        for (name, value) in settings {
            let Some(id) = params.iter().position(|param| param.name == *name) else {
                errors.push(no_such_param(&program.rules, name));
                continue;
            };
            values[id] = Some(*value);
            errors.extend(reader_of(id).map(|item| {
                Diagnostic::error(format!("`--set` cannot change `{name}`: each case gives it"))
                    .at(program.sources.label(item.span).saying("read from the input file here"))
                    .help("leave out either the `--set` or the input file")
            }));
        }
        let is_derived = |&id: &ParamId| {
            program.rules.exprs.reads(params[id].default).any_of(Reads::PARAMS)
                && values[id].is_none()
                && reader_of(id).is_none()
        };
        let derived = (0..params.len()).filter(is_derived).collect();
        if errors.is_empty() {
            Ok(Self { settings: values, derived })
        } else {
            Err(Failure::Errors(errors))
        }
    }
}

fn no_such_param(rules: &Rules, name: &str) -> Diagnostic {
    let names = || rules.params.iter().map(|param| param.name.as_str());
    let help = match closest(name, names()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None if rules.params.is_empty() => "it has none; declare one, as in `param n = 8`".into(),
        None => format!("choose {}", list_choices(&names().map(quoted).collect::<Vec<_>>())),
    };
    Diagnostic::error(format!("this puzzle has no param {} to set", quoted(name))).help(help)
}

/// The params of the case being read. It evaluates expressions before there is a board.
pub struct Constants<'a> {
    pub program: &'a Program,
    pub budget: &'a Budget<'a>,
    derived: &'a [ParamId],
    boardless: Instance,
}

impl<'a> Constants<'a> {
    pub fn new(program: &'a Program, params: &'a Params, budget: &'a Budget<'a>) -> Read<Self> {
        let (rules, picture) = (&program.rules, Arc::new(Picture::Wide(vec![])));
        let model =
            Model::new(rules.clone(), Arc::default(), Board::None, picture.clone(), Unit::Whole);
        let boardless = Instance::new(Arc::new(model), vec![], picture);
        let mut constants = Self { program, budget, derived: &params.derived, boardless };
        for (param, setting) in rules.params.iter().zip(&params.settings) {
            let value = setting.map_or_else(|| constants.int(param.default), Ok)?;
            constants.boardless.params.push(value);
        }
        Ok(constants)
    }

    pub fn params(&self) -> &[i64] {
        &self.boardless.params
    }

    /// Call [`Self::derive`] before the next evaluation.
    pub fn set(&mut self, param: ParamId, value: i64) {
        self.boardless.params[param] = value;
    }

    /// Brings up to date the defaults that read other params.
    pub fn derive(&mut self) -> Read<()> {
        for &id in self.derived {
            self.boardless.params[id] = self.int(self.program.rules.params[id].default)?;
        }
        Ok(())
    }

    pub fn value(&self, id: ExprId) -> Read<Value> {
        Ok(Evaluator::new(&self.boardless, self.budget).value(id, &State::default())?)
    }

    pub fn int(&self, id: ExprId) -> Read<i64> {
        match self.program.rules.exprs[id] {
            Expr::Const(Value::Int(number)) => Ok(number),
            Expr::Param(param) => Ok(self.params()[param]),
            _ => Ok(Evaluator::new(&self.boardless, self.budget).int(id, &State::default())?),
        }
    }

    /// A number of rows, columns, nodes or edges.
    pub fn count(&self, id: ExprId, of: &str) -> Read<u64> {
        let count = self.int(id)?;
        u64::try_from(count).map_err(|_| {
            let label = self.program.sources.label(self.program.rules.exprs.span(id));
            Diagnostic::error(format!("there cannot be {count} {of}")).at(label).into()
        })
    }

    pub fn unit(&self) -> Unit {
        self.program.rules.unit()
    }
}

/// The params that some expressions read.
pub struct ParamSet(Vec<ParamId>);

impl ParamSet {
    pub fn read_by(rules: &Rules, roots: impl IntoIterator<Item = ExprId>) -> Self {
        let param = |id| if let Expr::Param(param) = rules.exprs[id] { Some(param) } else { None };
        Self(rules.exprs.within(roots).into_iter().filter_map(param).collect())
    }

    pub fn agree(&self, some: &[i64], others: &[i64]) -> bool {
        self.0.iter().all(|&id| some[id] == others[id])
    }
}
