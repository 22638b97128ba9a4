//! Mistakes that people bring from other languages or make while learning this one, each with its fix.

use super::Failure;
use super::expectation::{form_of, keywords};
use crate::parser::Rule;
use crate::token::{CURLY_DOUBLE_QUOTES, CURLY_SINGLE_QUOTES, Class, LINE_ENDS, Token};
use crate::{Span, SyntaxError, closest};

const RESERVED: [&str; 14] = [
    "if", "then", "else", "or", "and", "not", "in", "is", "on", "at", "for", "div", "true", "false",
];

const CLAUSES: [&str; 8] = ["slide", "when", "set", "put", "cycle", "cost", "if", "for"];

const STATEMENTS: [&str; 13] = [
    "move", "auto", "goal", "require", "var", "param", "find", "count", "start", "legend", "grid",
    "estimate", "place",
];

/// Operators of other languages, and ours for the same job.
const FOREIGN_OPERATORS: &[(&[&str], &str)] = &[
    (&["&&", "&", "∧"], "and"),
    (&["||", "∨"], "or"),
    (&["!", "~", "¬"], "not"),
    (&["<>", "≠"], "!="),
    (&["=<", "≤"], "<="),
    (&["≥"], ">="),
    (&["×", "·"], "*"),
    (&["÷"], "div"),
    (&["−", "–", "—"], "-"),
    (&["→", "⇒"], "->"),
    (&["…"], ".."),
    (&[":="], "="),
    (&["，", "、"], ","),
    (&["＝"], "="),
    (&["："], ":"),
    (&["；"], ";"),
    (&["（"], "("),
];

/// Words that people try, and the keyword that does the job. Each counts only where that keyword could stand.
const SYNONYMS: &[(&[&str], &str)] = &[
    (&["title", "name"], "puzzle"),
    (&["import", "include", "extends"], "use"),
    (&["const", "def", "fn", "function", "define"], "let"),
    (&["board", "map", "maze", "level"], "grid"),
    (&["variable", "int", "state"], "var"),
    (&["action", "rule"], "move"),
    (&["constraint", "assert", "ensure"], "require"),
    (&["win", "target", "end"], "goal"),
    (&["heuristic"], "estimate"),
    (&["solve", "search"], "find"),
    (&["require", "where", "guard"], "when"),
    (&["swap", "rotate"], "cycle"),
    (&["move"], "slide"),
    (&["place"], "put"),
    (&["x", "X"], "by"),
    (&["with", "by", "via"], "using"),
    (&["if", "when", "with"], "where"),
    (&["in", "to", "by"], "along"),
    (&["cheapest", "fastest", "optimal", "minimum"], "shortest"),
    (&["a", "one"], "any"),
    (&["route", "way"], "path"),
    (&["routes", "ways"], "paths"),
];

/// The error for a mistake that is known by sight.
pub(super) fn recognise(failure: &Failure) -> Option<SyntaxError> {
    [comments_and_quotes, legend, operators, misplaced, loose_ends, words]
        .iter()
        .find_map(|check| check(failure))
}

pub(super) fn curly_quote(span: Span, quote: &str) -> SyntaxError {
    let plain = if quote.starts_with(CURLY_DOUBLE_QUOTES) { '"' } else { '\'' };
    SyntaxError::new(span, format!("`{quote}` is not a plain quote")).help(format!(
        "write `{plain}` at both ends; word processors put curly quotes in its place"
    ))
}

fn comments_and_quotes(failure: &Failure) -> Option<SyntaxError> {
    let found = failure.found;
    let opener = &found.text[..found.text.chars().next()?.len_utf8()];
    if found.class == Class::ForeignComment {
        let text = if opener == "#" { "#" } else { "/*" };
        return Some(not_a_comment(failure, Token { text, ..found }));
    }
    if found.class != Class::Quoted {
        return None;
    }
    if opener.starts_with(CURLY_DOUBLE_QUOTES) || opener.starts_with(CURLY_SINGLE_QUOTES) {
        return Some(curly_quote(Span::within(failure.base, found.range()), opener));
    }
    let inside = found.text.get(1..found.text.len() - 1)?;
    let wants_symbol = failure.expects_value()
        || failure.expects(Rule::legend_entry)
        || failure.expects(Rule::node);
    if opener == "\"" && failure.expects(Rule::picture) {
        Some(
            failure
                .error("a picture needs three quotes at each end")
                .help("write `\"\"\"` before and after it"),
        )
    } else if opener == "\"" && wants_symbol {
        Some(
            failure
                .error("symbols and nodes go in single quotes")
                .help(format!("write `'{inside}'`")),
        )
    } else if opener == "'" && failure.expects(Rule::kw_wall) {
        Some(
            failure
                .error("the symbol comes first in a legend entry")
                .help(format!("write `'{inside}' = {}`", failure.head())),
        )
    } else if opener == "'"
        && (failure.expects(Rule::thing) || matches!(failure.previous(), "slide" | "fill"))
    {
        Some(failure.error("rules speak of kinds, not of symbols").help(format!(
            "write the name that the legend gives `'{inside}'`, or `_` for an open cell"
        )))
    } else if opener == "'" && failure.expects(Rule::string) {
        Some(failure.error("this text needs double quotes").help(format!("write `\"{inside}\"`")))
    } else {
        None
    }
}

fn not_a_comment(failure: &Failure, opener: Token) -> SyntaxError {
    let error = failure.error_at(opener, format!("`{}` does not start a comment", opener.text));
    error.help("comments start with `//` and run to the end of the line")
}

fn legend(failure: &Failure) -> Option<SyntaxError> {
    let found = failure.found.text;
    let sorts = ["wall", "floor", "piece", "block"];
    let is_entry =
        failure.after.windows(2).any(|pair| pair[0].text == "=" && sorts.contains(&pair[1].text));
    if is_entry && failure.found.class == Class::Mark && matches!(failure.previous(), "" | ",") {
        return Some(
            failure.error("a symbol in the legend needs quotes").help(format!("write `'{found}'`")),
        );
    }
    if is_entry && failure.before.iter().any(|token| token.text == "=") {
        return Some(
            failure
                .error("each legend entry needs a line of its own")
                .help("end the line here, or write `;`"),
        );
    }
    if failure.expects(Rule::kw_wall)
        && failure.found.class == Class::Word
        && closest(found, sorts).is_none()
    {
        let error =
            failure.error(format!("the legend does not say what sort of thing `{found}` is"));
        return Some(error.help(format!(
            "write `piece {found}` if it moves, `floor {found}` if pieces stand on it, \
             or `wall {found}` if they cannot"
        )));
    }
    None
}

fn operators(failure: &Failure) -> Option<SyntaxError> {
    let found = failure.found.text;
    let instead = |ours: &str| {
        failure.error(format!("`{found}` is not an operator")).help(format!("write `{ours}`"))
    };
    if let Some((_, ours)) = FOREIGN_OPERATORS.iter().find(|(foreign, _)| foreign.contains(&found))
    {
        return Some(instead(ours));
    }
    let after_value = failure.expects(Rule::operator);
    Some(match found {
        "=>" => instead(if failure.expects(Rule::arrow) { "->" } else { ">=" }),
        "mod" if after_value => instead("%"),
        "xor" if after_value => instead("!="),
        "to" if after_value && failure.previous().ends_with(|last: char| last.is_ascii_digit()) => {
            instead("..")
        }
        "**" | "^" => {
            failure.error("there is no operator for powers").help("multiply instead: `x * x`")
        }
        "+=" | "-=" | "*=" if failure.head() == "set" => {
            let name = failure.before.get(1)?.text;
            failure
                .error(format!("there is no `{found}`"))
                .help(format!("write `set {name} = {name} {} …`", &found[..1]))
        }
        "==" if failure.expects(Rule::equals) => {
            failure.error("`==` compares; it does not give a value").help("write a single `=`")
        }
        "=" | ":" if failure.before.len() == 1 && failure.expects_value() => {
            let head = failure.head();
            failure
                .error(format!("`{head}` takes no `{found}`"))
                .help(format!("remove the `{found}`"))
        }
        "=" if failure.previous() == "==" => {
            failure.error("`===` is not an operator").help("write `==`")
        }
        "=" if after_value && failure.head() != "choose" => failure
            .error("a single `=` does not compare")
            .help("write `==` to test whether two values are equal"),
        "?" if after_value => {
            failure.error("there is no `?` operator").help("write `if condition then a else b`")
        }
        "." if failure.previous() == ".." => {
            failure.error("a range has two dots").help("write `1..9`; it includes both ends")
        }
        _ => return None,
    })
}

/// Statements among clauses, clauses among statements, and lines that lack their keyword.
fn misplaced(failure: &Failure) -> Option<SyntaxError> {
    let found = failure.found.text;
    let (in_move, at_top) = (failure.expects_clause(), failure.expects_statement());
    if !in_move && !at_top {
        return None;
    }
    let assigns = failure.found.class == Class::Word
        && matches!(failure.next(), "=" | "[" | "+=" | "-=" | ":=" | "++" | "--")
        && failure
            .after
            .iter()
            .any(|token| matches!(token.text, "=" | "+=" | "-=" | ":=" | "++" | "--"));
    Some(if assigns && in_move {
        failure
            .error("a change to a variable starts with `set`")
            .help(format!("write `set {found} = …`, or `let {found} = …` for a new name"))
    } else if assigns {
        failure.error(format!("`{found}` needs a word before it to say what it is")).help(format!(
            "write `let {found} = …` for a fixed value, \
             `param {found} = …` for one that `--set` can change, \
             or `var {found} in 0..9 = …` for one that moves change"
        ))
    } else if at_top && found == "for" {
        failure
            .error("`for` cannot repeat statements")
            .help("write `require all(… for i in 1..n)`, or `move NAME for i in 1..n { … }`")
    } else if matches!(found, "--" | "%") {
        not_a_comment(failure, failure.found)
    } else if at_top && (CLAUSES.contains(&found) || found == "[") {
        let what = if found == "[" { "a pattern".into() } else { format!("`{found}`") };
        failure.error(format!("{what} belongs inside a move")).help(form_of("move")?)
    } else if in_move && STATEMENTS.contains(&found) && synonym(failure).is_none() {
        failure
            .error(format!("`{found}` cannot stand inside a move"))
            .help("put it after the move's closing `}`")
    } else if matches!(
        found,
        "and" | "or" | "+" | "-" | "*" | "->" | "along" | "using" | "expect" | "until"
    ) {
        failure
            .error(format!("a line cannot start with `{found}`"))
            .help(format!("move `{found}` to the end of the line above"))
    } else if found == "elif" {
        failure.error("there is no `elif`").help("write `else if`")
    } else {
        return None;
    })
}

/// Lines that stop short, run on, or hold too much.
fn loose_ends(failure: &Failure) -> Option<SyntaxError> {
    let found = failure.found.text;
    if let [.., operator, last] = failure.before[..]
        && failure.source[operator.start..last.start].contains(LINE_ENDS)
        && (CLAUSES.contains(&last.text) || STATEMENTS.contains(&last.text))
    {
        let error = failure.error_at(
            operator,
            format!("the line ends after `{}`, so it runs on into the next", operator.text),
        );
        return Some(error.help("add what should follow, or remove it"));
    }
    let could_end = failure.expects(Rule::line_end);
    let in_graph = failure.is_in_edge();
    Some(match found {
        "->" | "--" | "," if could_end && in_graph => {
            failure.error("each edge needs a line of its own").help("write `a -> b; b -> c`")
        }
        "," if could_end
            && failure.expects(Rule::operator)
            && matches!(failure.head(), "goal" | "when" | "require") =>
        {
            failure
                .error("a comma does not join conditions")
                .help("write `and`; a cell goes in parentheses: `(1, 2)`")
        }
        "," if could_end && failure.previous() != "" && failure.head() == "start" => failure
            .error("a `start` places one piece on one cell")
            .help("a cell goes in parentheses: `(1, 2)`"),
        "," if could_end && failure.head() == "slide" => {
            failure.error("several directions go in a list").help("write `along [up, down]`")
        }
        "," if failure.expects(Rule::close_paren)
            && failure.expects(Rule::operator)
            && !failure.expects(Rule::comma) =>
        {
            failure
                .error("parentheses hold one value, or a pair `(row, col)`")
                .help("a list goes in square brackets: `[1, 2, 3]`")
        }
        "for" if failure.before.iter().any(|token| token.text == "for") => {
            failure.error("one `for` takes all the names").help("write `for x in xs, y in ys`")
        }
        "for" if could_end && failure.expects(Rule::operator) => failure
            .error("a `for` in a value needs brackets around it")
            .help("write `all(condition for x in list)`, `any(…)`, or `[value for x in list]`"),
        "if" | "where" | "when"
            if failure.expects(Rule::open_brace)
                && failure.before.iter().any(|token| token.text == "for") =>
        {
            failure
                .error(format!("this `for` takes no `{found}`"))
                .help("put the condition between the braces, after `when` or `if`")
        }
        "." if failure.head() == "[" && failure.expects(Rule::thing) => failure
            .error("a pattern speaks of kinds, not of symbols")
            .help("write `_` for an open cell, or `?` for any cell"),
        "(" if failure.head() == "move" && failure.before.len() == 2 => failure
            .error("a move takes its arguments from `for`")
            .help(format!("write `move {} for x in 1..3 {{ … }}`", failure.previous())),
        "." | "/" if failure.head() == "use" && failure.before.len() <= 2 => {
            let path = failure.before[1..].iter().chain([&failure.found]).chain(&failure.after);
            let path: String = path.map(|token| token.text).collect();
            failure
                .error("a file's name needs double quotes")
                .help(format!("write `use \"{path}\"`"))
        }
        "<" if failure.expects(Rule::both_ways) => failure
            .error("an edge points right, or both ways")
            .help("write `a -> b`, or `a -- b` for both ways"),
        "}" if failure.expects(Rule::colon) && failure.expects(Rule::operator) => failure
            .error("braces around a value make a table")
            .help("a condition needs no braces, and a list goes in square brackets"),
        "," if could_end && failure.before.iter().any(|token| token.text == "using") => failure
            .error("a question takes one algorithm")
            .help("repeat the question, or compare them with `--using bfs,dfs`"),
        "(" if failure.previous() == "for" => failure
            .error("`for` cannot take a pair apart")
            .help("write `for c in cells`, and use `c.row` and `c.col`"),
        "-" if matches!(failure.head(), "move" | "auto" | "var" | "let" | "param")
            && failure.before.len() == 2 =>
        {
            failure.error("a name cannot hold `-`").help(format!(
                "write `{}_{}`",
                failure.previous(),
                failure.next()
            ))
        }
        _ if could_end
            && (CLAUSES.contains(&found) || STATEMENTS.contains(&found))
            && !RESERVED.contains(&found) =>
        {
            failure
                .error(format!("`{found}` needs a line of its own"))
                .help("end the line before it, or write `;`")
        }
        _ => return None,
    })
}

fn words(failure: &Failure) -> Option<SyntaxError> {
    let found = failure.found.text;
    let misspelt = |keywords: &[&'static str]| {
        let previous = *failure.before.last()?;
        let keyword = closest(previous.text, keywords.iter().copied())?;
        let error = failure.error_at(previous, format!("`{}` is not a keyword", previous.text));
        Some(error.help(format!("did you mean `{keyword}`?")))
    };
    if failure.found.class != Class::Word {
        None
    } else if let Some(keyword) = synonym(failure) {
        Some(
            failure
                .error(format!("`{found}` is not the word for this"))
                .help(format!("write `{keyword}`")),
        )
    } else if failure.expects(Rule::name) && !failure.expects_value() && RESERVED.contains(&found) {
        Some(SyntaxError::reserved(Span::within(failure.base, failure.found.range()), found))
    } else if failure.expects(Rule::both_ways) {
        misspelt(&["nodes"]).or_else(|| {
            let help = format!("write `'{} {found}'`", failure.previous());
            matches!(failure.next(), "->" | "--")
                .then(|| failure.error("a node of several words needs quotes").help(help))
        })
    } else if failure.head() == "input" {
        misspelt(&["grid", "goal", "edges", "matrix", "distances"])
    } else if found.starts_with(|first: char| first.is_ascii_digit())
        && found.contains(|next: char| !next.is_ascii_digit())
    {
        let help = form_of(failure.head()).filter(|_| failure.head() == "grid");
        let error = failure.error(format!("`{found}` is neither a number nor a name"));
        Some(error.help(help.unwrap_or(
            "a number has only digits, a name starts with a letter, and a product needs `*`",
        )))
    } else {
        None
    }
}

fn synonym(failure: &Failure) -> Option<&'static str> {
    let keywords = keywords(failure);
    let fits = |(tried, keyword): &&(&[&str], &str)| {
        tried.contains(&failure.found.text) && keywords.iter().any(|expected| expected == keyword)
    };
    SYNONYMS.iter().find(fits).map(|&(_, keyword)| keyword)
}
