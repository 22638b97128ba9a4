//! Params, variables and `let`s. Each is checked when first used; a `let` with parameters, once for each
//! combination of argument types, and its calls share that body.

use hashbrown::{HashMap, HashSet};
use puz_model::{Expr, ExprId, LocalId, Param, ParamId};
use puz_syntax::ast::{self, StatementKind, Word};
use puz_syntax::{MAX_NESTING, Span};

use super::Checker;
use super::arena::too_large;
use super::names::Binding;
use super::operand::{NeededBefore, Operand};
use super::types::Type;
use crate::problem::{Checked, Problems, all, both, problem};

/// How much text may be checked over again for new types of argument.
const MOST_RECHECKED_BYTES: usize = 1_000_000;

#[derive(Default)]
pub(super) struct Definitions<'a> {
    /// Each with the length of the longest chain of definitions in it; `None` if it failed.
    done: HashMap<(&'a str, Signature), Option<(Defined, usize)>>,
    /// Those being checked, outermost first, each with the longest chain found in it so far.
    open: Vec<(&'a Word, usize)>,
    /// The `let`s that have been checked at least once.
    applied: HashSet<&'a str>,
    rechecked_bytes: usize,
    /// How many expressions are being checked, one inside another.
    pub depth: u32,
}

/// The type of each argument. One with two readings is built into the body, so its identity counts too.
type Signature = Vec<(Type, Option<ExprId>)>;

#[derive(Clone)]
enum Defined {
    Param(ParamId),
    Variable(VariableType),
    /// The body, and the local of each parameter that has one.
    Let(Operand, Vec<Option<LocalId>>),
}

/// The lists of a `var` or `choose`, with the types of their items.
#[derive(Clone)]
pub(super) struct VariableType {
    pub indices: Vec<(ExprId, Type)>,
    pub range: (ExprId, Type),
}

impl<'a> Checker<'a> {
    /// A param is numbered after those that its default reads.
    pub(super) fn param(
        &mut self,
        name: &'a Word,
        default: &'a ast::Expr,
        used_at: Span,
    ) -> Checked<ParamId> {
        let defined = self.define(name, vec![], used_at, |this| {
            let default = this.constant(default, "a param")?;
            this.rules.params.push(Param { name: name.text.clone(), default });
            Ok(Defined::Param(this.rules.params.len() - 1))
        })?;
        if let Defined::Param(param) = defined { Ok(param) } else { Err(Problems::default()) }
    }

    pub(super) fn variable_type(
        &mut self,
        declaration: &'a ast::Declaration,
        used_at: Span,
    ) -> Checked<VariableType> {
        let defined = self.define(&declaration.name, vec![], used_at, |this| {
            if let Some(index) = declaration.indices.get(MAX_NESTING) {
                let message = format!("this is past the limit of {MAX_NESTING} indices");
                return Err(problem(index.span, message));
            }
            let indices = all(declaration
                .indices
                .iter()
                .map(|list| this.domain(list, "a variable's indices")));
            let (indices, range) =
                both(indices, this.domain(&declaration.range, "a variable's range"))?;
            Ok(Defined::Variable(VariableType { indices, range }))
        })?;
        if let Defined::Variable(variable) = defined {
            Ok(variable)
        } else {
            Err(Problems::default())
        }
    }

    fn domain(&mut self, list: &'a ast::Expr, what: &str) -> Checked<(ExprId, Type)> {
        if let ast::ExprKind::List(items) = &list.kind
            && let [range @ ast::Expr { kind: ast::ExprKind::Range(..), .. }] = &items[..]
        {
            return Err(problem(list.span, "a range is a list already")
                .help(format!("write {} without the square brackets", self.quote(range.span))));
        }
        let (id, item) = self.list(list)?;
        Ok((self.fixed(self.arena.exact(id)?, NeededBefore::Pieces, list.span, what)?, item))
    }

    /// Uses a `let`, with as many arguments as it has parameters.
    pub(super) fn apply(
        &mut self,
        definition: &'a ast::Definition,
        arguments: &'a [ast::Expr],
        span: Span,
    ) -> Checked<Operand> {
        let arguments = all(arguments.iter().map(|argument| self.expression(argument)));
        let (_, arguments) = both(self.refuse_circle(&definition.name, span), arguments)?;
        let signature =
            arguments.iter().map(|argument| (argument.ty.clone(), argument.single)).collect();
        let defined = self.define(&definition.name, signature, span, |this| {
            this.count_recheck(definition)?;
            let mut locals = vec![];
            for (parameter, argument) in definition.parameters.iter().zip(&arguments) {
                let local = argument.single.is_none().then(|| this.arena.exprs.new_local());
                let binding = local.map_or_else(
                    || Binding::Alias(argument.clone()),
                    |local| Binding::Local(local, argument.ty.clone(), None),
                );
                this.scope.bind(parameter, binding)?;
                locals.push(local);
            }
            let body = this.expression(&definition.value);
            let body = if arguments.is_empty() {
                body
            } else {
                body.map_err(|problems| problems.also(span, "for this call"))
            };
            Ok(Defined::Let(body?, locals))
        })?;
        let Defined::Let(body, locals) = defined else { return Err(Problems::default()) };
        let bindings: Vec<_> = locals
            .iter()
            .zip(&arguments)
            .filter_map(|(local, argument)| Some(((*local)?, argument.id)))
            .collect();
        let body = Operand { span, ..body };
        if bindings.is_empty() {
            return Ok(body);
        }
        Ok(body.map(|body| self.arena.push(Expr::Let { bindings: bindings.clone(), body }, span)))
    }

    fn count_recheck(&mut self, definition: &'a ast::Definition) -> Checked<()> {
        if !self.definitions.applied.insert(&definition.name.text) {
            self.definitions.rechecked_bytes +=
                self.text(definition.name.span.to(definition.value.span)).len();
            if self.definitions.rechecked_bytes > MOST_RECHECKED_BYTES {
                return Err(too_large(definition.name.span));
            }
        }
        Ok(())
    }

    /// Finds the mistakes in `let`s that nothing uses, as far as that can be done without their arguments.
    pub(super) fn unused_definitions(&mut self) {
        for statement in self.merged.kinds() {
            let StatementKind::Let(definition) = statement else { continue };
            let name = &definition.name;
            if definition.parameters.is_empty() {
                let checked = self.apply(definition, &[], name.span);
                self.report(checked);
            } else if self.globals.get(name.text.as_str()).is_some_and(|global| !global.is_used) {
                let checked = self.define(name, vec![], name.span, |this| {
                    all(definition
                        .parameters
                        .iter()
                        .map(|parameter| this.scope.bind(parameter, Binding::Unknown)))?;
                    Ok(Defined::Let(this.expression(&definition.value)?, vec![]))
                });
                self.report(checked);
            }
        }
    }

    fn refuse_circle(&self, name: &Word, used_at: Span) -> Checked<()> {
        let open = &self.definitions.open;
        let Some(first) = open.iter().position(|(other, _)| other.span == name.span) else {
            return Ok(());
        };
        let error = problem(used_at, format!("`{}` is defined in terms of itself", name.text));
        Err(if first + 1 == open.len() {
            error.help(
                "recursion is not allowed; build a list instead, as in `sum(k for k in 1..n)`",
            )
        } else {
            let circle: Vec<_> = open[first..]
                .iter()
                .map(|(other, _)| *other)
                .chain([name])
                .map(|link| format!("`{}`", link.text))
                .collect();
            error.help(format!("{}, and recursion is not allowed", circle.join(" uses ")))
        })
    }

    /// Runs `check` outside all local scopes, unless it has run before, and reports its problems only once.
    fn define(
        &mut self,
        name: &'a Word,
        signature: Signature,
        used_at: Span,
        check: impl FnOnce(&mut Self) -> Checked<Defined>,
    ) -> Checked<Defined> {
        let too_long =
            || problem(used_at, format!("this is past the limit of {MAX_NESTING} levels of `let`"));
        let key = (name.text.as_str(), signature);
        if !self.definitions.done.contains_key(&key) {
            self.refuse_circle(name, used_at)?;
            if self.definitions.open.len() == MAX_NESTING {
                return Err(too_long());
            }
            self.definitions.open.push((name, 0));
            let outer = std::mem::take(&mut self.scope);
            let checked = check(self);
            self.scope = outer;
            let chain = self.definitions.open.pop().map_or(0, |(_, inner)| inner + 1);
            let defined = self.report(if chain > MAX_NESTING { Err(too_long()) } else { checked });
            self.definitions.done.insert(key.clone(), defined.map(|defined| (defined, chain)));
        }
        let (defined, chain) = self.definitions.done[&key].clone().ok_or_else(Problems::default)?;
        if let (Some((_, longest)), Defined::Let(..)) = (self.definitions.open.last_mut(), &defined)
        {
            *longest = chain.max(*longest);
        }
        Ok(defined)
    }
}
