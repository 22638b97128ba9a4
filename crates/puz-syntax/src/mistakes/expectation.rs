//! The general wording of a failure: what could have stood there, with the form of the statement as help.

use super::Failure;
use crate::parser::Rule;
use crate::token::Class;
use crate::{SyntaxError, closest, list_choices};

/// An example of each statement and clause, by its first token.
const FORMS: &[(&str, &str)] = &[
    ("puzzle", "a title is written `puzzle \"Maze\"`"),
    ("use", "write `use sokoban` for a bundled puzzle, or `use \"rules.puz\"` for a file"),
    ("param", "a param is written `param n = 8`"),
    ("let", "write `let name = value`; outside a move, also `let name(a, b) = value`"),
    ("enum", "an enum is written `enum cargo { wolf, goat }`"),
    ("legend", "a legend is written `legend { '#' = wall; '.' = floor }`"),
    ("grid", "write `grid 3 by 4`, or a picture between `\"\"\"` and `\"\"\"`"),
    ("graph", "a graph is written `graph { a -> b; b -- c : 7 }`"),
    ("start", "a start is written `start player at (1, 1)`"),
    ("input", "a layout is written like `input n, m, grid n by m`"),
    ("var", "a variable has a range and a first value: `var fuel in 0..20 = 20`"),
    ("choose", "an unknown has a range and no value: `choose column[1..8] in 1..8`"),
    ("move", "a move has a name and clauses: `move step { slide player along orthogonal }`"),
    ("auto", "an auto has a name and clauses: `auto fall { slide boulder along down }`"),
    ("goal", "a goal is a condition, such as `player on exit`, `player at (1, 1)` or `water == 4`"),
    (
        "require",
        "write a condition, such as `require a != b` or `require all(q[i] != i for i in 1..n)`",
    ),
    ("when", "write a condition on a line of its own, such as `when water < 8`"),
    (
        "find",
        "ask, say, `find shortest path`, \
         `find any solution` or `find shortest path using astar expect 12`",
    ),
    (
        "count",
        "ask, say, `count paths`, `count states`, \
         `count solutions` or `count regions of floor along orthogonal`",
    ),
    ("fill", "write `fill digit`, or `fill black|white` for a choice of kinds"),
    ("place", "say how many and of what: `place 8 queen`"),
    (
        "slide",
        "a slide is written `slide player along orthogonal`, \
         perhaps with `any distance` or `until blocked`",
    ),
    ("[", "a pattern is written `[player, box, _] -> [_, player, box] along orthogonal`"),
    ("set", "write `set fuel = fuel - 1`, or `set peg[d] = p`"),
    ("put", "write `put box at (1, 2)`"),
    ("cycle", "write `cycle a, b, c`, perhaps followed by `by 2`"),
    ("for", "write `for x in 1..3 { … }`"),
    ("if", "in a move, write `if condition { … } else { … }`"),
    ("then", "write `then { … }`"),
];

pub(super) fn form_of(head: &str) -> Option<&'static str> {
    FORMS.iter().find(|(first, _)| *first == head).map(|&(_, form)| form)
}

/// The keywords that could have stood at the failure.
pub(super) fn keywords(failure: &Failure) -> Vec<String> {
    failure
        .expected
        .iter()
        .filter_map(|rule| Some(format!("{rule:?}").strip_prefix("kw_")?.to_owned()))
        .collect()
}

pub(super) fn describe(failure: &Failure) -> SyntaxError {
    let keywords = keywords(failure);
    let mut spellings: Vec<&str> = keywords.iter().map(String::as_str).collect();
    if failure.expects(Rule::operator) {
        spellings.extend(["and", "or", "div", "in", "is", "on", "at"]);
    }
    let suggestion =
        closest(failure.found.text, spellings).filter(|_| failure.found.class == Class::Word);
    let found = found(failure);
    let (error, help) = if failure.expects_statement() {
        let help =
            "statements begin with words like `legend`, `grid`, `var`, `move`, `goal` and `find`";
        (failure.error(format!("{found} does not begin a statement")), Some(help))
    } else if failure.expects_clause() {
        let help = "a move holds a `slide` or a pattern, and `when`, `let`, `set`, `put`, \
                    `cycle`, `for`, `if`, `cost` or `then`";
        (failure.error(format!("{found} does not begin a clause")), Some(help))
    } else {
        let message =
            format!("expected {}, found {found}", list_choices(&choices(failure, &keywords)));
        (failure.error(message), form(failure))
    };
    match (suggestion, help) {
        (Some(word), _) => error.help(format!("did you mean `{word}`?")),
        (None, Some(help)) => error.help(help),
        (None, None) => error,
    }
}

fn form(failure: &Failure) -> Option<&'static str> {
    if failure.expects(Rule::both_ways) || failure.is_in_edge() {
        Some("an edge is written `a -> b` or `a -- b`, perhaps with a weight: `a -> b : 7`")
    } else if failure.head().starts_with(|first: char| first == '\'' || first.is_ascii_digit()) {
        Some("a legend entry is written like `'#' = wall` or `'*' = piece box on target`")
    } else if (failure.expects(Rule::kw_then) || failure.expects(Rule::kw_else))
        && failure.expects(Rule::operator)
    {
        Some("a choice of values is written `if condition then a else b`")
    } else {
        form_of(failure.head())
    }
}

fn found(failure: &Failure) -> String {
    const LONGEST_SHOWN: usize = 40;
    let text = failure.found.text;
    match failure.found.class {
        Class::LineEnd => "the end of the line".into(),
        Class::Picture => "a picture".into(),
        _ if text.len() > LONGEST_SHOWN => {
            format!("`{}…`", &text[..text.floor_char_boundary(LONGEST_SHOWN)])
        }
        Class::Mark if !text.is_ascii() || text.starts_with(char::is_control) => {
            let character = text.chars().next().unwrap_or_default();
            format!("the character `{}` (U+{:04X})", character.escape_debug(), character as u32)
        }
        _ => format!("`{text}`"),
    }
}

/// What could have stood there. Marks that would merely make the last value or kind longer are left out.
fn choices(failure: &Failure, keywords: &[String]) -> Vec<String> {
    if failure.expects_value() {
        let value = if failure.expects(Rule::picture) { "a picture or a value" } else { "a value" };
        return vec![value.into()];
    }
    let mut choices: Vec<String> = keywords.iter().map(|keyword| format!("`{keyword}`")).collect();
    let mut phrases: Vec<&str> =
        failure.expected.iter().filter_map(|&rule| phrase(failure, rule)).collect();
    phrases.sort_by_key(|&phrase| (!phrase.starts_with('`'), phrase));
    phrases.dedup();
    choices.extend(phrases.into_iter().map(String::from));
    if choices.is_empty() {
        choices.push("something else".into());
    }
    choices
}

fn phrase(failure: &Failure, rule: Rule) -> Option<&'static str> {
    Some(match rule {
        Rule::name | Rule::word => "a name",
        Rule::thing | Rule::kind | Rule::named_kind => "a kind",
        Rule::bundled_name => "the name of a puzzle",
        Rule::algorithm => "an algorithm",
        Rule::node => "a node",
        Rule::signed_number => "a number",
        Rule::string => "text in double quotes",
        Rule::picture => "a picture",
        Rule::input_items => "an item to read",
        Rule::line_end | Rule::EOI => "the end of the line",
        Rule::open_brace => "`{`",
        Rule::close_brace if !failure.expects(Rule::line_end) => "`}`",
        Rule::open_bracket if failure.previous() == "->" => "`[`",
        Rule::close_bracket => "`]`",
        Rule::close_paren => "`)`",
        Rule::comma => "`,`",
        Rule::colon => "`:`",
        Rule::arrow => "`->`",
        Rule::both_ways => "`--`",
        Rule::equals => "`=`",
        _ => return None,
    })
}
