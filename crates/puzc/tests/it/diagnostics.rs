//! Each file in `errors` and `warnings` holds a mistake, and has a snapshot of what users see.
//!
//! A first line such as `// error 12 gaol goal` gives the line to point at, and words that the
//! message or help must hold. `NAME.in`, where it exists, is the input file, and `NAME.board`
//! is given as `--board`. A line `// options …` holds further arguments.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::{run, run_with};

#[test]
fn errors() {
    insta::glob!("../errors", "*.puz", |file| examine(file, 2));
}

#[test]
fn warnings() {
    insta::glob!("../warnings", "*.puz", |file| examine(file, 0));
}

#[test]
fn check_passes_over_what_a_guard_keeps_from_running() {
    for rules in [
        "param n = 4; legend { 1..n = piece digit }; grid n by n; fill digit
         require all(distinct(digit[b]) for b in if n == 9 then boxes(3, 3) else boxes(2, 2))",
        "param n = 0; var x in 0..1 = 0; goal x == 1
         move a { when n > 0; set x = 1; cost 10 div n }",
    ] {
        let ran = run_with(&[("a.puz", rules)], &["check", "a.puz"]);
        assert_eq!(ran.status, 0, "{ran:?}");
    }
}

fn examine(file: &Path, status: i32) {
    let folder = file.parent().unwrap();
    let files = ["puz", "in", "board"].map(|extension| file.with_extension(extension));
    let files = Vec::from_iter(files.iter().filter(|file| file.exists()));
    let names =
        Vec::from_iter(files.iter().map(|file| file.file_name().unwrap().to_str().unwrap()));
    let texts =
        files.iter().map(|file| String::from_utf8_lossy(&fs::read(file).unwrap()).into_owned());
    let texts: Vec<_> = texts.collect();

    let mut arguments = names.clone();
    if names.last().unwrap().ends_with(".board") {
        arguments.insert(names.len() - 1, "--board");
    }
    let options = texts[0].lines().filter_map(|line| line.strip_prefix("// options "));
    arguments.extend(options.flat_map(str::split_whitespace));

    let checked = run(folder, &[&["check"], &arguments[..]].concat());
    let shown = if checked.status == status {
        let ran = run(folder, &[&["check", "--format", "json"], &arguments[..]].concat());
        let first: Value =
            serde_json::from_str(ran.out.lines().next().expect("a diagnostic")).unwrap();
        let said = format!(
            "{} {}",
            first["message"].as_str().unwrap(),
            first["help"].as_str().unwrap_or("")
        );
        assert_as_promised(&texts[0], first["line"].as_u64(), &said);
        checked.err
    } else {
        // Only a search meets this mistake.
        let solved = run(
            folder,
            &[&["solve", "--format", "plain", "--time-limit", "60s"], &arguments[..]].concat(),
        );
        assert_eq!(solved.status, status, "{}", solved.err);
        let place = solved.err.split_once("╭─[").and_then(|(_, place)| place.split(':').nth(1));
        assert_as_promised(&texts[0], place.and_then(|line| line.parse().ok()), &solved.err);
        solved.err
    };

    let sections =
        names.iter().zip(&texts).map(|(name, text)| format!("── {name}\n{}\n\n", text.trim_end()));
    let snapshot = sections.collect::<String>() + "── diagnostics\n" + &shown;
    insta::with_settings!({ omit_expression => true, snapshot_suffix => "", prepend_module_to_snapshot => false, snapshot_path => folder.join("snapshots") }, {
        insta::assert_snapshot!(file.file_stem().unwrap().to_str().unwrap(), snapshot);
    });
}

fn assert_as_promised(source: &str, line: Option<u64>, said: &str) {
    let mut promise = source.lines().next().unwrap_or("").split_whitespace();
    if promise.next() != Some("//") || !matches!(promise.next(), Some("error" | "warning")) {
        return;
    }
    assert_eq!(
        line.unwrap_or(0),
        promise.next().unwrap().parse::<u64>().unwrap(),
        "{source}\n{said}"
    );
    for word in promise {
        assert!(said.contains(word), "`{word}` is not in: {said}\n{source}");
    }
}
