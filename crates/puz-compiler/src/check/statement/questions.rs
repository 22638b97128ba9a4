//! Questions: whether the puzzle has what they ask about, and whether the algorithm can answer them.

use puz_model::{Algorithm, Ask, Expected, Joins, Question, Tally};
use puz_syntax::ast::{self, InputKind, StatementKind, Subject, Want, Word};
use puz_syntax::{Span, list_choices};

use crate::check::types::Type;
use crate::check::{Checker, Shape};
use crate::problem::{Checked, all, both, place, problem};

fn is_goal(statement: &StatementKind) -> bool {
    match statement {
        StatementKind::Goal(_) | StatementKind::GoalPicture(_) => true,
        StatementKind::Input(items) => {
            items.iter().any(|item| matches!(item.kind, InputKind::Goal(_)))
        }
        _ => false,
    }
}

/// The help for a question that was given the wrong algorithm.
pub fn advise(algorithms: &[Algorithm]) -> String {
    let names = algorithms.iter().map(|algorithm| format!("`{}`", algorithm.name()));
    format!("use {}", list_choices(&names.collect::<Vec<_>>()))
}

fn algorithm(name: &Word, ask: &Ask, question: &str) -> Checked<Algorithm> {
    let (text, able) = (&name.text, ask.algorithms());
    match Algorithm::named(text) {
        Some(algorithm) if able.contains(&algorithm) => Ok(algorithm),
        Some(_) => {
            Err(problem(name.span, format!("`{text}` cannot answer `{question}`"))
                .help(advise(able)))
        }
        None => Err(problem(name.span, format!("unknown algorithm `{text}`"))
            .help(advise(able))
            .suggest(&text.replace('*', "star-"), Algorithm::ALL.map(Algorithm::name))),
    }
}

impl<'a> Checker<'a> {
    pub(super) fn questions(&mut self) {
        let asked = self.merged.kinds().filter_map(|statement| {
            if let StatementKind::Question(question) = statement { Some(question) } else { None }
        });
        let questions = all(asked.map(|question| self.question(question)));
        self.rules.questions = self.report(questions).unwrap_or_default();
        let implied = match self.rules.placement() {
            Some(_) => Some((Ask::AnySolution, "find any solution")),
            None => self
                .merged
                .kinds()
                .any(is_goal)
                .then_some((Ask::ShortestPath, "find shortest path")),
        };
        if let (Some((ask, text)), []) = (implied, &self.rules.questions[..]) {
            self.rules.questions.push(Question {
                ask,
                using: None,
                expect: None,
                text: text.into(),
                span: Default::default(),
            });
        }
    }

    fn question(&mut self, question: &'a ast::Question) -> Checked<Question> {
        let text = self.text(question.span).split_whitespace().collect::<Vec<_>>().join(" ");
        self.need_subject(question, &format!("`{text}`"))?;
        let ask = self.ask(question)?;
        let using = question.using.as_ref().map(|name| algorithm(name, &ask, &text)).transpose()?;
        let expect = question.expect.as_ref().map(|expected| match expected {
            ast::Expected::Number(answer) | ast::Expected::Text(answer) => {
                Expected::Answer(answer.clone())
            }
            ast::Expected::None => Expected::None,
            ast::Expected::Some => Expected::Some,
        });
        Ok(Question { ask, using, expect, text, span: place(question.span) })
    }

    /// Refuses a question about something that this puzzle does not have.
    fn need_subject(&self, question: &ast::Question, quoted: &str) -> Checked<()> {
        let has = |is_wanted: fn(&StatementKind) -> bool| self.merged.kinds().any(is_wanted);
        let has_unknowns = self.rules.placement().is_some();
        let (lacks, help) = match question.subject {
            Subject::Regions { .. } => return self.need_board(question.span, quoted),
            Subject::Orders => return self.need_shape(Shape::Graph, question.span, quoted),
            Subject::Solutions if !has_unknowns => (
                "unknowns",
                "declare some with `choose`, `fill` or `place`; for a puzzle with moves, \
                 ask `find shortest path` or `count paths`",
            ),
            Subject::Solutions
                if question.want == Want::Best
                    && !has(|kind| {
                        matches!(kind, StatementKind::Maximize(_) | StatementKind::Minimize(_))
                    }) =>
            {
                ("a measure of what is best", "add `maximize …` or `minimize …`")
            }
            Subject::Solutions => return Ok(()),
            _ if has_unknowns => (
                "moves",
                "this puzzle has unknowns, so ask `find any solution` or `count solutions`",
            ),
            Subject::Paths | Subject::ShortestPaths if !has(is_goal) => {
                ("a goal", "say which states are solved, as in `goal player on exit`")
            }
            Subject::Tours { .. } if has(|kind| matches!(kind, StatementKind::Var { .. })) => {
                return Err(problem(
                    question.span,
                    "a tour is for a puzzle whose whole state is one piece's place, \
                     but this one has variables",
                )
                .help("keep track of the places visited in a variable, and ask for a path"));
            }
            Subject::Tours { .. } => return self.need_board(question.span, quoted),
            _ => return Ok(()),
        };
        Err(problem(question.span, format!("{quoted} needs {lacks}, and this puzzle has none"))
            .help(help))
    }

    fn ask(&mut self, question: &'a ast::Question) -> Checked<Ask> {
        let tally = if question.want == Want::All { Tally::List } else { Tally::Count };
        Ok(match (&question.subject, question.want) {
            (Subject::Paths, Want::Best) => Ask::ShortestPath,
            (Subject::Paths, Want::Longest) => Ask::LongestPath,
            (Subject::Paths, Want::Any) => Ask::AnyPath,
            (Subject::Paths, _) => Ask::Paths { shortest: false, tally },
            (Subject::ShortestPaths, _) => Ask::Paths { shortest: true, tally },
            (&Subject::Tours { open }, Want::Best) => Ask::ShortestTour { open },
            (&Subject::Tours { open }, Want::Any) => Ask::AnyTour { open },
            (&Subject::Tours { open }, _) => Ask::Tours { open, tally },
            (Subject::States { .. }, Want::Best) => Ask::FarthestState,
            (Subject::States { filter }, _) => Ask::CountStates {
                filter: filter
                    .as_ref()
                    .map(|filter| self.exact(filter, &Type::Truth))
                    .transpose()?,
            },
            (Subject::Regions { kind, along, by_label }, want) => {
                let joins = self.joins(kind.as_ref(), along.as_ref(), *by_label, question.span)?;
                if want == Want::Best {
                    Ask::LargestRegion(joins)
                } else {
                    Ask::CountRegions(joins)
                }
            }
            (Subject::Orders, Want::Best) => Ask::FirstOrder,
            (Subject::Orders, _) => Ask::Orders(tally),
            (Subject::Solutions, Want::Best) => Ask::BestSolution,
            (Subject::Solutions, Want::Any) => Ask::AnySolution,
            (Subject::Solutions, Want::Unique) => Ask::UniqueSolution,
            (Subject::Solutions, _) => Ask::Solutions(tally),
        })
    }

    fn joins(
        &mut self,
        kind: Option<&'a ast::Expr>,
        along: Option<&'a ast::Expr>,
        by_label: bool,
        span: Span,
    ) -> Checked<Option<Joins>> {
        let (kind, along) = match (self.shape, kind, along) {
            (Shape::Graph, None, None) if !by_label => return Ok(None),
            (Shape::Graph, ..) => {
                return Err(problem(span, "on a graph, the edges say what is joined")
                    .help("leave out `of`, `along` and `by label`"));
            }
            (_, Some(kind), Some(along)) => (kind, along),
            _ => {
                return Err(problem(span, "on a grid, regions need a kind and directions").help(
                    "write `of floor along orthogonal`, or `along compass` to join corners too",
                ));
            }
        };
        let (what, directions) = both(self.selector(kind), self.directions(along))?;
        if by_label && !self.has_labels(&what.kinds) {
            return Err(problem(
                kind.span,
                format!("{} has no labels to join regions by", self.quote(kind.span)),
            )
            .help("leave out `by label`, or give it a range in the legend"));
        }
        Ok(Some(Joins { what, directions: self.arena.exact(directions)?, by_label }))
    }
}
