//! Expressions: applies the precedences to the flat run of operands and operators that the grammar matched.

use pest::iterators::Pairs;

use super::{Builder, Built, Children, Pair};
use crate::ast::{Arithmetic, Comparison, Comprehension, Expr, ExprKind};
use crate::parser::Rule;
use crate::{MAX_NESTING, SyntaxError};

/// From loosest to tightest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Precedence {
    If,
    Or,
    And,
    Not,
    Comparison,
    Range,
    Sum,
    Product,
    Negation,
    Union,
}

fn precedence(operator: &str) -> Precedence {
    match operator {
        "or" => Precedence::Or,
        "and" => Precedence::And,
        ".." => Precedence::Range,
        "+" | "-" => Precedence::Sum,
        "*" | "/" | "div" | "%" => Precedence::Product,
        "|" => Precedence::Union,
        _ => Precedence::Comparison,
    }
}

fn arithmetic(operator: &str) -> Arithmetic {
    match operator {
        "+" => Arithmetic::Add,
        "-" => Arithmetic::Subtract,
        "*" => Arithmetic::Multiply,
        "/" => Arithmetic::Divide,
        "div" => Arithmetic::FloorDivide,
        _ => Arithmetic::Remainder,
    }
}

fn comparison(operator: &str) -> Comparison {
    match operator {
        "==" => Comparison::Equal,
        "!=" => Comparison::NotEqual,
        "<" => Comparison::Less,
        "<=" => Comparison::LessOrEqual,
        ">" => Comparison::Greater,
        ">=" => Comparison::GreaterOrEqual,
        "in" => Comparison::In,
        "is" => Comparison::Is,
        "on" => Comparison::On,
        "at" => Comparison::At,
        _ if operator.starts_with("is") => Comparison::IsNot,
        _ => Comparison::NotIn,
    }
}

fn next_if<'a>(parts: &mut Pairs<'a, Rule>, test: impl Fn(&Pair) -> bool) -> Option<Pair<'a>> {
    parts.peek().filter(test).and_then(|_| parts.next())
}

fn is_suffix(pair: &Pair) -> bool {
    matches!(pair.as_rule(), Rule::index | Rule::field)
}

impl Builder {
    pub(super) fn expression(&self, pair: Pair) -> Built<Expr> {
        self.tighter_than(Precedence::If, &mut pair.into_inner())
    }

    /// Takes a term, and as many operators as bind tighter than `floor`.
    fn tighter_than(&self, floor: Precedence, parts: &mut Pairs<Rule>) -> Built<Expr> {
        let mut left = self.term(parts)?;
        while let Some(level) =
            parts.peek().map(|next| precedence(next.as_str())).filter(|&level| level > floor)
        {
            let mut chain = Vec::new();
            while let Some(operator) = next_if(parts, |next| precedence(next.as_str()) == level) {
                chain.push((operator, self.tighter_than(level, parts)?));
            }
            left = self.chain(level, left, chain)?;
        }
        Ok(left)
    }

    /// Joins operands whose operators are all of one precedence.
    fn chain(&self, level: Precedence, first: Expr, mut rest: Vec<(Pair, Expr)>) -> Built<Expr> {
        let span = first.span.to(rest[rest.len() - 1].1.span);
        let operands = |first, rest: Vec<(Pair, Expr)>| {
            std::iter::once(first).chain(rest.into_iter().map(|(_, operand)| operand)).collect()
        };
        let kind = match level {
            Precedence::Or => ExprKind::Or(operands(first, rest)),
            Precedence::And => ExprKind::And(operands(first, rest)),
            Precedence::Union => ExprKind::Union(operands(first, rest)),
            Precedence::Sum | Precedence::Product => {
                let rest = rest
                    .into_iter()
                    .map(|(operator, operand)| (arithmetic(operator.as_str()), operand));
                ExprKind::Arithmetic(Box::new(first), rest.collect())
            }
            Precedence::Range if rest.len() > 1 => {
                return Err(SyntaxError::new(self.span(&rest[1].0), "a range has just two ends")
                    .help("for a stride, write a list such as `[2 * k for k in 1..5]`"));
            }
            Precedence::Range => ExprKind::Range(Box::new(first), Box::new(rest.remove(0).1)),
            _ if rest.len() > 1 => {
                let (one, other) = (rest[0].0.as_str(), rest[1].0.as_str());
                return Err(SyntaxError::new(
                    self.span(&rest[1].0),
                    "comparisons cannot be chained",
                )
                .help(format!(
                    "join them with `and`, as in `a {one} b and b {other} c`, or add parentheses"
                )));
            }
            _ => {
                let (operator, second) = rest.remove(0);
                ExprKind::Compare(comparison(operator.as_str()), Box::new(first), Box::new(second))
            }
        };
        Ok(Expr { kind, span })
    }

    /// Builds something that lies `levels` deeper in the tree.
    fn nested<T>(&self, levels: usize, place: &Pair, build: impl FnOnce() -> Built<T>) -> Built<T> {
        let depth = self.depth.get();
        if depth + levels > MAX_NESTING {
            return Err(SyntaxError::too_deep(self.span(place)));
        }
        self.depth.set(depth + levels);
        let built = build();
        self.depth.set(depth);
        built
    }

    fn term(&self, parts: &mut Pairs<Rule>) -> Built<Expr> {
        let first = parts.next().expect("the grammar demands a term");
        let (level, wrap): (_, fn(_) -> _) = match first.as_rule() {
            Rule::minus => (Precedence::Negation, ExprKind::Negate),
            Rule::kw_not => (Precedence::Not, ExprKind::Not),
            Rule::condition => return self.nested(1, &first, || self.conditional(&first, parts)),
            _ => return self.suffixed(&first, parts),
        };
        let operand = self.nested(1, &first, || self.tighter_than(level, parts))?;
        Ok(Expr { span: self.span(&first).to(operand.span), kind: wrap(Box::new(operand)) })
    }

    fn conditional(&self, first: &Pair, parts: &mut Pairs<Rule>) -> Built<Expr> {
        let mut arms = vec![self.two_values(first)?];
        while let Some(condition) = next_if(parts, |next| next.as_rule() == Rule::condition) {
            arms.push(self.two_values(&condition)?);
        }
        let otherwise = self.tighter_than(Precedence::If, parts)?;
        Ok(Expr {
            span: self.span(first).to(otherwise.span),
            kind: ExprKind::If(arms, Box::new(otherwise)),
        })
    }

    fn suffixed(&self, operand: &Pair, parts: &mut Pairs<Rule>) -> Built<Expr> {
        let suffixes = parts.clone().take_while(is_suffix).count();
        let mut expr = self.nested(suffixes, operand, || self.operand(operand))?;
        while let Some(suffix) = next_if(parts, is_suffix) {
            let span = expr.span.to(self.span(&suffix));
            let kind = match suffix.optional(Rule::word) {
                Some(field) => ExprKind::Field(Box::new(expr), Box::new(self.word(&field))),
                None => ExprKind::Index(
                    Box::new(expr),
                    self.nested(suffixes, &suffix, || self.values(&suffix))?,
                ),
            };
            expr = Expr { kind, span };
        }
        Ok(expr)
    }

    fn operand(&self, pair: &Pair) -> Built<Expr> {
        let kind = match pair.as_rule() {
            Rule::number => self.number(pair)?,
            Rule::quoted => ExprKind::Quoted(self.word(pair).text),
            Rule::kw_true => ExprKind::Truth(true),
            Rule::kw_false => ExprKind::Truth(false),
            Rule::reference if !pair.has(Rule::arguments) => {
                ExprKind::Name(self.word(&pair.one(Rule::name)).text)
            }
            _ => self.nested(1, pair, || self.bracketed(pair))?,
        };
        Ok(Expr { kind, span: self.span(pair) })
    }

    fn bracketed(&self, pair: &Pair) -> Built<ExprKind> {
        Ok(match pair.as_rule() {
            Rule::reference => {
                let arguments = pair.one(Rule::arguments);
                let arguments = match self.items(&arguments)? {
                    ExprKind::List(arguments) => arguments,
                    kind => vec![Expr { kind, span: self.span(&arguments) }],
                };
                ExprKind::Call(Box::new(self.word(&pair.one(Rule::name))), arguments)
            }
            Rule::group if pair.has(Rule::comma) => {
                let (row, column) = self.two_values(pair)?;
                ExprKind::Pair(Box::new(row), Box::new(column))
            }
            Rule::group => self.value(pair)?.kind,
            Rule::list => self.items(pair)?,
            _ => ExprKind::Table(
                pair.all(Rule::entry).map(|entry| self.two_values(&entry)).collect::<Built<_>>()?,
            ),
        })
    }

    /// The inside of a list or a call.
    fn items(&self, pair: &Pair) -> Built<ExprKind> {
        if !pair.has(Rule::binders) {
            return Ok(ExprKind::List(self.values(pair)?));
        }
        let (item, binders, filter) =
            (self.value(pair)?, self.binders(pair)?, self.value_in(pair, Rule::guard)?);
        Ok(ExprKind::Comprehension(Box::new(Comprehension { item, binders, filter })))
    }

    fn number(&self, pair: &Pair) -> Built<ExprKind> {
        let digits = pair.as_str();
        let number = match digits.contains('.') {
            true => digits
                .parse()
                .ok()
                .filter(|decimal: &f64| decimal.is_finite())
                .map(ExprKind::Decimal),
            false => digits.parse().ok().map(ExprKind::Whole),
        };
        number.ok_or_else(|| {
            SyntaxError::new(self.span(pair), "this number is too large")
                .help(format!("whole numbers have 64 bits, so the largest is {}", i64::MAX))
        })
    }
}
