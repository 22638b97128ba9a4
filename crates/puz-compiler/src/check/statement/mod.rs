//! Statements.

mod board;
mod clauses;
mod input;
mod kinds;
mod legend;
mod moves;
mod patterns;
pub(super) mod questions;

use hashbrown::HashSet;
use puz_model::{Body, ExprId, Moves, Objective, Place, Placement, Selector, Sort, VarDeclaration};
use puz_syntax::ast::{self, Statement, StatementKind};

use super::Checker;
use super::operand::{NeededBefore, Operand};
use super::types::Type;
use crate::problem::{Checked, all, both, place, problem};

fn is_unknown(statement: &StatementKind) -> bool {
    matches!(
        statement,
        StatementKind::Choose(_) | StatementKind::Fill(_) | StatementKind::Place { .. }
    )
}

impl<'a> Checker<'a> {
    pub(super) fn statements(&mut self) {
        let statements = self.merged.statements.iter();
        let unknown = statements
            .clone()
            .map(|(_, statement)| statement)
            .find(|statement| is_unknown(&statement.kind));
        let (mut moves, mut placement) = (Moves::default(), Placement::default());
        // Params go first, so that they keep the order of the text.
        let (params, others): (Vec<_>, Vec<_>) = statements
            .partition(|(_, statement)| matches!(statement.kind, StatementKind::Param { .. }));
        for (file, statement) in params.into_iter().chain(others) {
            let checked = suits_puzzle(statement, unknown)
                .and_then(|()| self.statement(statement, *file, &mut moves, &mut placement));
            self.report(checked);
        }
        let in_goals: HashSet<ExprId> =
            self.arena.exprs.within(moves.goals.iter().copied()).into_iter().collect();
        self.setup.goal_cells = self
            .cells_after_at
            .iter()
            .filter(|(test, _)| in_goals.contains(test))
            .map(|&(_, cell)| cell)
            .collect();
        self.rules.body =
            if unknown.is_some() { Body::Placement(placement) } else { Body::Moves(moves) };
        self.questions();
        let floors = self.refuse_misspelt_floors();
        self.report(floors);
    }

    fn statement(
        &mut self,
        statement: &'a Statement,
        file: usize,
        moves: &mut Moves,
        placement: &mut Placement,
    ) -> Checked<()> {
        match &statement.kind {
            StatementKind::Title(title) => self.rules.title = Some(title.text.clone()),
            StatementKind::Param { name, value } => drop(self.param(name, value, name.span)?),
            StatementKind::Var { declaration, initial } => {
                self.variable(declaration, Some(initial))?
            }
            StatementKind::Choose(declaration) => self.variable(declaration, None)?,
            StatementKind::Legend(entries) => self.legend(entries, file, statement.head())?,
            StatementKind::Move(named) => {
                let operator = self.operator(named, moves::Role::Move, &mut moves.decimal_costs)?;
                moves.moves.push(operator);
            }
            StatementKind::Auto(named) => {
                moves.autos.push(self.operator(named, moves::Role::Auto, &mut false)?)
            }
            StatementKind::Require(condition) => {
                let condition = self.exact(condition, &Type::Truth)?;
                self.rules.require.push(condition);
            }
            StatementKind::Goal(condition) => {
                moves.goals.push(self.exact(condition, &Type::Truth)?)
            }
            StatementKind::Estimate(guess) => {
                moves.estimate = Some(self.typed(guess, &Type::Decimal)?)
            }
            StatementKind::Fill(kinds) => {
                self.need_board(statement.span, "`fill`")?;
                self.setup.first_fill.get_or_insert(place(statement.span));
                let options = self.selectors(kinds)?;
                placement
                    .fills
                    .extend(all(options.into_iter().map(|option| self.option(option, kinds)))?);
            }
            StatementKind::Place { count, kind } => {
                self.need_board(statement.span, "`place`")?;
                self.setup.first_fill.get_or_insert(place(statement.span));
                placement.places.push(self.place(count, kind)?);
            }
            StatementKind::Maximize(value) | StatementKind::Minimize(value) => {
                let maximize = matches!(statement.kind, StatementKind::Maximize(_));
                placement.objective =
                    Some(Objective { maximize, value: self.exact(value, &Type::Whole)? });
            }
            _ => self.board_statement(statement)?,
        }
        Ok(())
    }

    fn variable(
        &mut self,
        declaration: &'a ast::Declaration,
        initial: Option<&'a ast::Expr>,
    ) -> Checked<()> {
        let name = &declaration.name;
        let variable = self.variable_type(declaration, name.span);
        let (variable, initial) =
            both(variable, initial.map(|initial| self.expression(initial)).transpose())?;
        let initial = initial.map(|initial| {
            let span = initial.span;
            let value = self.assigned(initial, &variable.range.1, !variable.indices.is_empty())?;
            self.fixed(value, NeededBefore::Variables, span, "a variable's first value")
        });
        self.rules.vars.push(VarDeclaration {
            name: name.text.clone(),
            indices: variable.indices.iter().map(|&(list, _)| list).collect(),
            range: variable.range.0,
            initial: initial.transpose()?,
            span: place(name.span),
        });
        Ok(())
    }

    /// The value for one variable; or for several, one value for all or a list.
    fn assigned(&mut self, value: Operand, item: &Type, is_for_several: bool) -> Checked<ExprId> {
        let id = if is_for_several && value.ty.layers_around(item).is_some() {
            value.id
        } else {
            self.coerce(value, item)?
        };
        self.arena.exact(id)
    }

    fn place(&mut self, count: &'a ast::Expr, kind: &'a ast::Expr) -> Checked<Place> {
        let (number, what) = both(self.exact(count, &Type::Whole), self.selector(kind))?;
        if what.open {
            return Err(problem(kind.span, "`place` needs something to put down")
                .help("to leave cells open, write `fill KIND|_`"));
        }
        Ok(Place {
            count: self.fixed(number, NeededBefore::Pieces, count.span, "the number to place")?,
            what: self.option(what, kind)?,
        })
    }

    /// What `fill` or `place` may put in a cell.
    fn option(&self, option: Selector, written: &ast::Expr) -> Checked<Selector> {
        if option.kinds.has(Sort::Block) {
            return Err(problem(written.span, "blocks cannot be filled in or placed")
                .help("name a kind of `piece`"));
        }
        option
            .label_expr()
            .map(|label| self.fixed(label, NeededBefore::Pieces, written.span, "a label"))
            .transpose()?;
        Ok(option)
    }
}

/// A puzzle has moves or unknowns, not both.
fn suits_puzzle(statement: &Statement, unknown: Option<&Statement>) -> Checked<()> {
    let (what, help) = match (&statement.kind, unknown) {
        (StatementKind::Maximize(_) | StatementKind::Minimize(_), None) => {
            return Err(problem(
                statement.span,
                "this puzzle has no unknowns to choose the best values for",
            )
            .help(
                "declare some with `choose`, `fill` or `place`; for a cheapest path, \
                 give the moves a `cost`",
            ));
        }
        (_, None) => return Ok(()),
        (StatementKind::Move(_) | StatementKind::Auto(_), _) => (
            "moves",
            "say what a solution must satisfy with `require`, or change each `choose` to a `var`",
        ),
        (StatementKind::Var { .. }, _) => {
            ("a `var`", "write `choose` for an unknown, or `let` for a fixed value")
        }
        (StatementKind::Goal(_) | StatementKind::GoalPicture(_), _) => {
            ("a `goal`", "say what a solution must satisfy with `require`")
        }
        (StatementKind::Estimate(_), _) => {
            ("an `estimate`", "estimates guide searches for paths; remove it")
        }
        _ => return Ok(()),
    };
    let error =
        problem(statement.head(), format!("a puzzle with unknowns cannot have {what}")).help(help);
    Err(unknown
        .into_iter()
        .fold(error, |error, unknown| error.also(unknown.span, "these are unknowns")))
}
