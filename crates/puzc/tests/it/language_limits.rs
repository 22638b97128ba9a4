//! Each limit in the language reference is refused by name, before its memory is taken.

use std::process::Command;

use crate::support::{Ran, folder_with};

const SWITCH: &str = "var v in 0..1 = 0\nmove flip { set v = 1 }\n";

/// With far less address space than passing any of the limits would take.
fn solve(files: &[(&str, &str)], arguments: &[&str]) -> Ran {
    let folder = folder_with(files);
    let mut shell = Command::new("sh");
    shell.args(["-c", r#"ulimit -v 500000 && exec "$0" solve "$@""#, env!("CARGO_BIN_EXE_puzc")]);
    shell.args(arguments).args(["--format", "plain", "--threads", "1"]).env("NO_COLOR", "1");
    shell.current_dir(folder.path()).output().unwrap().into()
}

fn assert_refused(limit: &str, ran: Ran) {
    let words = ran.err.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(ran.status == 2 && words.contains(&format!("limit of {limit}")), "{ran:?}");
    assert!(words.contains("╭─["), "no place is shown: {ran:?}");
}

fn refuses(limit: &str, rules: &str) {
    let rules = format!("{rules}\nfind shortest path\ngoal v == 1\n{SWITCH}");
    assert_refused(limit, solve(&[("a.puz", &rules)], &["a.puz"]));
}

fn refuses_case(limit: &str, rules: &str, input: &str) {
    assert_refused(limit, solve(&[("a.puz", rules), ("in", input)], &["a.puz", "in"]));
}

#[test]
fn cells() {
    let rules = "legend { ' ' = floor; '#' = wall }\ncount regions of wall along orthogonal\n";
    let limit = "250 million cells";
    refuses(limit, "grid 15812 by 15812");
    refuses(limit, "grid 4294967296 by 4294967296");
    refuses_case(limit, &format!("{rules}param n = 1\ninput n, grid n by n"), "20000\n##\n");
    refuses_case(limit, rules, &("#".repeat(20_000) + &"\n#".repeat(20_000)));
}

#[test]
fn nodes_and_edges() {
    let rules = "param n = 1\ncount regions\ninput n,";
    refuses("100 million", "graph { nodes 1..100000001 }");
    refuses("100 million", "graph { nodes 1..60000000, 60000001..120000000 }");
    refuses_case("100 million", &format!("{rules} edges n"), "100000001\n1 2\n");
    refuses_case("100 million", &format!("{rules} matrix n"), "10001\n0 1\n");
}

#[test]
fn variables() {
    let limit = "20 million variables";
    refuses(limit, "var a[1..5000, 1..5000] in bool = false");
    refuses(limit, "var a[1..9000000000000000000, 1..0] in bool = false");
    refuses("256 indices", &format!("var a[1..1{}] in bool = false", ", 1..1".repeat(256)));
    refuses(limit, "var a[1..15000000] in 0..1 = 0\nvar b[1..15000000] in 0..1 = 0");
    for rules in
        ["choose a[1..20000001] in bool", "grid 5000 by 5000\nlegend { 'q' = piece q }\nfill q"]
    {
        assert_refused(limit, solve(&[("a.puz", rules)], &["a.puz"]));
    }
}

#[test]
fn list_items() {
    let limit = "20 million items";
    for list in [
        "[x for x in 1..20000001]",
        "[x for x in 1..5000, y in 1..5000]",
        "[x for x in 1..7000, y in 1..x]",
        "(1..15000000) + (1..15000000)",
    ] {
        refuses(limit, &format!("require size({list}) > v"));
    }
    refuses(limit, "require all(x + y > v for x in 1..5000, y in 1..5000)");
    refuses(limit, "move spin { for x in 1..5000, y in 1..5000 { set v = 1 } }");
    refuses(limit, "grid 5000 by 5000\nrequire size(rows) > v");
    refuses(limit, "grid 12000 by 12000\nrequire size(cells) > v");
    refuses(limit, "grid 12000 by 12000\nrequire size(floor) > v");
}

#[test]
fn legend_symbols() {
    refuses("20 million symbols", "legend { 0..20000000 = floor }\ngrid 1 by 1");
}

#[test]
fn moves() {
    refuses("20 million moves", "move spin for x in 1..5000, y in 1..5000 { set v = 1 }");
    refuses("20 million moves", "move spin for x in 1..7000, y in 1..x { set v = 1 }");
}

#[test]
fn autos() {
    let rules = "var t in 0..100000000 = 0\nauto tick { set t = t + 1 }\ncount states";
    let ran = solve(&[("a.puz", rules)], &["a.puz"]);
    assert_eq!(ran.status, 2);
    insta::assert_snapshot!(ran.err, @"
    error: this is over the limit of 10 million autos after one move
       ╭─[a.puz:2:6]
     1 │ var t in 0..100000000 = 0
     2 │ auto tick { set t = t + 1 }
       ·      ────
     3 │ count states
       ╰────
    ");
}

#[test]
fn nesting() {
    for [open, close] in [["(", ")"], ["[", "]"], ["not ", ""], ["if true then ", " else true"]] {
        let (open, close) = (open.repeat(10_000), close.repeat(10_000));
        refuses("256 levels of nesting", &format!("require {open}true{close}"));
    }
    let (open, close) = ("if true {".repeat(300), "}".repeat(300));
    refuses("256 levels of nesting", &format!("move deep {{ {open}{close} }}"));

    let lets = (0..300).map(|level| format!("let a{level} = a{}\n", level + 1));
    refuses(
        "256 levels of `let`",
        &format!("{}let a300 = true\nrequire a0", lets.collect::<String>()),
    );

    let uses = (0..300).map(|level| (format!("{level}.puz"), format!("use \"{}.puz\"", level + 1)));
    let uses: Vec<_> = uses.collect();
    let files = Vec::from_iter(uses.iter().map(|(name, text)| (&**name, &**text)));
    assert_refused("256 levels of `use`", solve(&files, &["0.puz"]));
}

#[test]
fn what_is_within_the_limits_is_solved() {
    for goal in [
        format!("{}v == 1{}", "(".repeat(255), ")".repeat(255)),
        format!("{}v == 1", "0 + ".repeat(10_000)),
        format!("{}v == 1", "if v == 7 then false else ".repeat(1000)),
        "sum(x * y for x in 1..300, y in 1..x) * v == 1023783775".into(),
        "any(x + v == 301 for x in 1..400, y in 1..(100 + 0 div (350 - x))) and v == 1".into(),
    ] {
        let ran = solve(&[("a.puz", &format!("{SWITCH}goal {goal}"))], &["a.puz"]);
        assert_eq!(ran.out, "1\n", "{}", ran.err);
    }
}

#[test]
fn lists_within_lists() {
    let shared = "let a = [k for k in 1..30000]\nlet b = [a for k in 1..30000]\ngoal b == b";
    refuses("20 million", shared);
    let doubled = (1..16).map(|at| format!("let f{at}(x) = f{0}(f{0}(x))\n", at - 1));
    refuses(
        "256 levels",
        &format!("let f0(x) = [x]\n{}goal f15(v) == []", String::from_iter(doubled)),
    );
}
