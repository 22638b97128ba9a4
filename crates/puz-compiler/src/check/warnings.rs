//! What is legal, but probably a slip.

use hashbrown::HashSet;
use puz_model::{
    Ask, Binary, Clause, Expr, ExprId, GroundChange, Operator, Places, Sort, Symbol, Value, VarId,
};
use puz_syntax::ast::{ExprKind, StatementKind};

use super::Checker;
use super::names::Meaning;
use crate::problem::{Problems, problem, span_of};

impl<'a> Checker<'a> {
    pub(super) fn names_in_use(&self) -> HashSet<&'a str> {
        self.globals.iter().filter(|(_, global)| global.is_used).map(|(&name, _)| name).collect()
    }

    pub(super) fn warnings(&self, in_use: &HashSet<&str>) -> Problems {
        let mut warnings = Problems::default();
        // An option may have replaced the only statement that used something.
        if !self.merged.is_overridden {
            self.unused_names(in_use)
                .chain(self.idle_estimate())
                .for_each(|warning| warnings.add(warning));
        }
        let idle_moves = self.rules.operators().filter_map(|operator| self.idle_move(operator));
        idle_moves.chain(self.unchanged_variables()).for_each(|warning| warnings.add(warning));
        warnings
    }

    /// A used file may well offer more than is needed, so only the main file's names count.
    fn unused_names(&self, in_use: &HashSet<&str>) -> impl Iterator<Item = Problems> {
        let own =
            self.merged.statements.iter().filter(|(file, _)| *file == self.merged.main_file());
        let extent = own
            .map(|(_, statement)| statement.span)
            .reduce(|one, other| one.min(other).to(one.max(other)));
        let symbolised = self.kinds_named_by_symbol();
        self.own_names(|_| true).into_iter().filter_map(move |name| {
            let global = &self.globals[name];
            let is_own = extent
                .is_some_and(|extent| (extent.start..extent.end).contains(&global.span.start));
            if !is_own || in_use.contains(name) || name.starts_with('_') {
                return None;
            }
            let remove = "remove it, or start its name with `_` to keep it";
            let (what, help) = match &global.meaning {
                Meaning::Param(..) => ("the param ", remove),
                Meaning::Let(_) => ("", remove),
                Meaning::Enum(values)
                    if values.clone().any(|value| {
                        in_use.contains(self.rules.enum_values[value as usize].as_str())
                    }) =>
                {
                    return None;
                }
                Meaning::Enum(_) => ("the enum ", remove),
                &Meaning::Kind(kind)
                    if !symbolised.contains(name)
                        && !self.matters_unnamed(self.rules.kinds[kind].sort) =>
                {
                    (
                        "the kind ",
                        "no move, goal or question speaks of it; \
                         if it is only scenery, start its name with `_`",
                    )
                }
                _ => return None,
            };
            Some(problem(global.span, format!("{what}`{name}` is never used")).help(help))
        })
    }

    /// Whether kinds of this sort play a part even where no rule names them.
    fn matters_unnamed(&self, sort: Sort) -> bool {
        let asks_only_of_board =
            self.rules.placement().is_none() && self.rules.operators().next().is_none();
        let is_pictured = !self.setup.goal_pictures.is_empty()
            && (matches!(sort, Sort::Piece | Sort::Block)
                || self.rules.ground_change() == GroundChange::Written);
        asks_only_of_board || is_pictured
    }

    /// The kinds whose symbols stand in expressions, as in `goal player at 'E'`.
    fn kinds_named_by_symbol(&self) -> HashSet<&'a str> {
        let exprs = &self.rules.exprs;
        let spoken: HashSet<&Symbol> = exprs
            .ids()
            .filter_map(
                |id| if let Expr::Symbol(symbol) = &exprs[id] { Some(symbol) } else { None },
            )
            .collect();
        let entries = self.merged.kinds().filter_map(|statement| {
            if let StatementKind::Legend(entries) = statement { Some(entries) } else { None }
        });
        let is_spoken = |symbols: &ExprKind| match symbols {
            ExprKind::Quoted(text) => spoken.contains(&Symbol::new(text)),
            _ => !spoken.is_empty(),
        };
        let named = entries
            .flatten()
            .filter(|entry| entry.symbols.iter().any(|symbols| is_spoken(&symbols.kind)));
        named
            .flat_map(|entry| entry.name.iter().chain(entry.floor.iter().map(|(floor, _)| floor)))
            .map(|name| name.text.as_str())
            .collect()
    }

    fn idle_estimate(&self) -> Option<Problems> {
        let (_, estimate) = self.merged.statements.iter().find(|(file, statement)| {
            *file == self.merged.main_file() && matches!(statement.kind, StatementKind::Estimate(_))
        })?;
        self.rules.questions.iter().all(|question| !matches!(question.ask, Ask::AnyPath)).then(
            || {
                problem(estimate.span, "no question uses this `estimate`").help(
                    "it guides only `find any path`; \
                     for a shortest path the engine derives its own, which cannot mislead",
                )
            },
        )
    }

    fn idle_move(&self, operator: &Operator) -> Option<Problems> {
        let name = &operator.name;
        let changes = |clause: &&Clause| {
            matches!(clause, Clause::Set { .. } | Clause::Put { .. } | Clause::Cycle { .. })
        };
        if operator.matcher.is_none() && !operator.all_clauses().iter().any(changes) {
            return Some(
                problem(span_of(operator.span), format!("`{name}` changes nothing"))
                    .help("give it a `slide`, a pattern, or a `set`, `put` or `cycle` clause"),
            );
        }
        let conditions =
            operator.clauses.iter().chain(&operator.then).flat_map(|clause| match clause {
                Clause::When(condition) => {
                    if let Expr::And(parts) = &self.rules.exprs[*condition] {
                        &parts[..]
                    } else {
                        std::slice::from_ref(condition)
                    }
                }
                _ => &[],
            });
        let (condition, var) = conditions
            .into_iter()
            .find_map(|&condition| Some((condition, self.rules_out(condition)?)))?;
        let variable = &self.rules.vars[var];
        Some(
            problem(
                span_of(self.rules.exprs.span(condition)),
                format!("`{name}` can never apply, because this is never true"),
            )
            .also(
                span_of(self.rules.exprs.span(variable.range)),
                format!("the range of `{}`", variable.name),
            ),
        )
    }

    /// The variable whose range makes a comparison false in every state.
    fn rules_out(&self, condition: ExprId) -> Option<VarId> {
        let exprs = &self.rules.exprs;
        let Expr::Chain { first, rest } = &exprs[condition] else { return None };
        let &[(comparison, second)] = &rest[..] else { return None };
        let ((low, high), (other_low, other_high)) = (self.bounds(*first)?, self.bounds(second)?);
        let can_hold = match comparison {
            Binary::Equal => low <= other_high && other_low <= high,
            Binary::Less => low < other_high,
            Binary::LessOrEqual => low <= other_high,
            Binary::Greater => high > other_low,
            Binary::GreaterOrEqual => high >= other_low,
            _ => true,
        };
        [*first, second]
            .into_iter()
            .find_map(|side| if let Expr::Var { var, .. } = exprs[side] { Some(var) } else { None })
            .filter(|_| !can_hold)
    }

    /// The least and greatest value of a plain number, or of a variable whose range is written in plain numbers.
    fn bounds(&self, id: ExprId) -> Option<(i64, i64)> {
        let exprs = &self.rules.exprs;
        let number =
            |id| if let Expr::Const(Value::Int(number)) = exprs[id] { Some(number) } else { None };
        match exprs[id] {
            Expr::Var { var, .. } => {
                if let Expr::Range(low, high) = exprs[self.rules.vars[var].range] {
                    number(low).zip(number(high))
                } else {
                    None
                }
            }
            _ => number(id).zip(number(id)),
        }
    }

    fn unchanged_variables(&self) -> impl Iterator<Item = Problems> {
        let targets =
            self.rules.operators().flat_map(Operator::all_clauses).flat_map(
                |clause| match clause {
                    Clause::Set { target, .. } => std::slice::from_ref(target),
                    Clause::Cycle { places: Places::Variables(targets), .. } => targets,
                    _ => &[],
                },
            );
        let changed: HashSet<VarId> = targets.map(|target| target.var).collect();
        let variables = self.rules.vars.iter().enumerate();
        let unchanged = variables.filter(move |(var, variable)| {
            variable.initial.is_some() && !changed.contains(var) && !variable.name.starts_with('_')
        });
        unchanged.map(|(_, variable)| {
            problem(
                span_of(variable.span),
                format!("no move changes the variable `{}`", variable.name),
            )
            .help("`set` it in a move, or declare a fixed value with `let`")
        })
    }
}
