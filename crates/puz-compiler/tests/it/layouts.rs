use crate::*;

fn sized(legend: &str) -> String {
    format!("{legend}param n = 1\nparam m = 1\ninput n, m, grid n by m\n")
}

#[test]
fn line_breaks_do_not_matter() {
    let cases = read(&sized(MAZE), "2\n2 @.\n\n.E\nCase two\n1 3\n@ .\nE\n");
    assert_eq!(cases, ["@./.E", "Case two: @.E"]);
    let rules = format!("{DIGITS}input grid 1 by 2, goal 1 by 2");
    assert_eq!(read(&rules, "1..?\n.2 2.\n"), ["1. > .?", ".2 > 2."]);
}

#[test]
fn a_case_with_no_cells_ends_the_file() {
    for ending in ["0 0\n", "0\n\n", "0 5", "0,0,,\n", "0 0 0\n\x1a"] {
        assert_eq!(read(&sized(MAZE), format!("1 2\n@E\n{ending}")), ["@E"], "{ending}");
    }
    let cases = read(&sized(MAZE), "1 2\n@E\n0 0\n1 2\n@E");
    assert_eq!(cases[1], "line 4: there is more text after the line that ends the file");
    assert_eq!(read("param n = 1\ninput n\ngrid n by n", "1\n2\n0\n"), ["?", "??/??"]);
    assert_eq!(read("param n = 1\ninput n", "1\n0\n2"), ["[1]", "[0]", "[2]"]);
}

#[test]
fn an_error_in_reading_ends_the_file() {
    let cases = read(&sized(MAZE), "1 2\n@E.\n1 2\n@E\n");
    assert_eq!(cases, ["line 2: the case is complete, but there is more text on its line"]);
    let cases = read(&sized(MAZE), "2 2\n@E\n.\n");
    assert_eq!(cases, ["line 3: the file ends after 3 cells, but a grid of 2 by 2 has 4"]);
}

#[test]
fn a_bad_start_does_not() {
    let rules = sized(MAZE) + "start player at (1, 1)";
    assert_eq!(read(&rules, "1 1\n#\n1 1\n.\n")[1], ".");
}

#[test]
fn skip_and_rest_drop_words_and_lines() {
    let rules = format!("{TILES}input skip, grid 1 by 2, rest");
    assert_eq!(read(&rules, " \n one 10 2 and so on\n\"a b\",3,4\n"), ["10 2", "3 4"]);
    assert_eq!(read(&format!("{MAZE}input rest, rest, grid 1 by 2"), "a b\n\n##\n@E\n"), ["@E"]);
}

#[test]
fn empty_fields_are_cells_where_the_legend_says_so() {
    let rules = format!("{DIGITS}input grid 3 by 3");
    for separator in [",", ";", "\t"] {
        let file = ",,\n,1,\n2,,3\n".replace(',', separator);
        assert_eq!(read(&rules, file), ["___/_1_/2_3"], "{separator:?}");
    }
    assert_eq!(read(&sized(DIGITS), "2,2,\n,1\n2,\n"), ["_1/2_"]);
    assert_eq!(read(&format!("{DIGITS}input skip, grid 1 by 3"), "a,,1,\n"), ["_1_"]);
    assert!(read(&sized(MAZE), "1 3\n@,,E")[0].contains("this cell is empty"));
}

#[test]
fn rows_in_groups_are_no_captions() {
    let rules = format!("{DIGITS}input grid 2 by 4");
    assert_eq!(read(&rules, "Grid 01\n.1 .2\n.3 4.\n"), ["Grid 01: .1.2/.34."]);
    assert!(read(&rules, "xxx1\n1234\n1234\n")[0].starts_with("line 1: the symbol `x`"));
}

#[test]
fn a_case_in_foreign_symbols_is_no_caption() {
    let rules = format!("{DIGITS}input grid 4 by 4");
    assert_eq!(read(&rules, "xx1xxx2xxx3xxxxx\n"), ["line 1: the symbol `x` is not in the legend"]);
    assert!(read("param n = 1\ninput n", "1\n−2\n")[1].contains("not a whole number"));
}

#[test]
fn a_row_is_a_line_where_space_is_a_symbol() {
    assert_eq!(read(&sized(SPACED), "2 3\n\n #\n\n@ #\n"), [" # /@ #"]);
    assert_eq!(read(&sized(SPACED), "3 2\n@\n  \n #\n"), ["@ /  / #"]);
    assert_eq!(read(&sized(SPACED), "3 2\n@\n\n #\n1 1\n@"), ["@ /  / #", "@"]);
}

#[test]
fn the_legend_and_other_params_follow_what_is_read() {
    let rules = "param n = 4\nparam last = n * n - 1\ninput n, grid n by n
        legend { 0 = floor; 1..last = piece tile }";
    let cases = read(rules, "2\n1230\n4\n15 0 0 0 0 0 0 0 0 0 0 0 0 0 0 1\n2\n1 2 4 0");
    assert_eq!(cases[..2], ["12/30", "15 0 0 0/0 0 0 0/0 0 0 0/0 0 0 1"]);
    assert_eq!(cases[2], "line 6: the symbol `4` is not in the legend");
}
