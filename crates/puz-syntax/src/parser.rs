//! The entry points: runs the grammar, and recovers from its failures.

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};
use pest::iterators::Pairs;

use crate::ast::{InputItem, Question, Statement};
use crate::build::{Builder, Children};
use crate::layout::Layout;
use crate::{SyntaxError, mistakes};

#[derive(pest_derive::Parser)]
#[grammar = "puz.pest"]
struct Grammar;

/// More errors than this are no help, and each costs another parse.
const MOST_ERRORS: usize = 10;

/// Parses a whole file. Spans count from `base`.
pub fn parse_file(text: &str, base: u32) -> Result<Vec<Statement>, Vec<SyntaxError>> {
    parse(Rule::file, text, base, |builder, pairs| {
        let (mut statements, mut errors) = (Vec::new(), Vec::new());
        for pair in pairs.filter(|pair| !matches!(pair.as_rule(), Rule::line_end | Rule::EOI)) {
            match builder.statement(pair) {
                Ok(statement) => statements.push(statement),
                Err(error) => errors.push(error),
            }
        }
        if errors.is_empty() { Ok(statements) } else { Err(errors) }
    })
}

/// Parses one question, such as `count paths`.
pub fn parse_question(text: &str, base: u32) -> Result<Question, Vec<SyntaxError>> {
    parse(Rule::lone_question, text, base, |builder, mut pairs| {
        let question = pairs
            .find(|pair| pair.as_rule() != Rule::line_end)
            .expect("the grammar demands a question");
        builder.question(question).map_err(|error| vec![error])
    })
}

/// Parses the items of an `input` statement, such as `n, grid n by n`.
pub fn parse_input(text: &str, base: u32) -> Result<Vec<InputItem>, Vec<SyntaxError>> {
    parse(Rule::lone_input, text, base, |builder, mut pairs| {
        let input = pairs
            .find(|pair| pair.as_rule() != Rule::line_end)
            .expect("the grammar demands a layout");
        builder
            .input_items(input.optional(Rule::input_items).unwrap_or(input))
            .map_err(|error| vec![error])
    })
}

fn parse<T>(
    rule: Rule,
    source: &str,
    base: u32,
    build: impl FnOnce(&Builder, Pairs<Rule>) -> Result<T, Vec<SyntaxError>>,
) -> Result<T, Vec<SyntaxError>> {
    let mut layout = Layout::new(source, base).map_err(|error| vec![error])?;
    let mut errors = Vec::new();
    loop {
        let failure = match Grammar::parse(rule, &layout.text) {
            Ok(pairs) => {
                match build(&Builder::new(base), pairs) {
                    Ok(tree) if errors.is_empty() => return Ok(tree),
                    Ok(_) => {}
                    Err(more) => errors.extend(more),
                }
                break;
            }
            Err(failure) => failure,
        };
        let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = failure.location;
        let expected = match &failure.variant {
            ErrorVariant::ParsingError { positives, .. } => positives.as_slice(),
            ErrorVariant::CustomError { .. } => &[],
        };
        errors.push(mistakes::explain(source, &layout, base, offset, expected));
        if rule != Rule::file
            || errors.len() == MOST_ERRORS
            || layout.remove_item_at(offset).is_none()
        {
            break;
        }
    }
    errors.sort_by_key(|error| error.span);
    errors.truncate(MOST_ERRORS);
    Err(errors)
}
