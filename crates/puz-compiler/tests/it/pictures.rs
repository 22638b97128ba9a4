use crate::*;

fn own(legend: &str, picture: &str) -> Vec<String> {
    read_own(&format!("{legend}grid \"\"\"{picture}\"\"\""))
}

#[test]
fn indent_and_blank_lines_are_dropped() {
    assert_eq!(own(MAZE, "\n\n   @.#  \n   ..E\n\n "), ["@.#/..E"]);
    assert_eq!(own(MAZE, "\n\t@.#\n\t..E\n"), ["@.#/..E"]);
    assert_eq!(own(DIGITS, "\n\t1.\n\t.2\n"), ["1./.2"]);
    assert_eq!(own(MAZE, " @.E "), ["@.E"]);
}

#[test]
fn short_rows_are_padded_where_space_is_a_symbol() {
    assert_eq!(own(SPACED, "\n    #\n\n  #@ #\n"), ["  # /    /#@ #"]);
}

#[test]
fn the_separator_is_the_first_that_is_no_symbol() {
    assert_eq!(own(TILES, "\n   1  02\n  10   0\n"), ["1 2/10 0"]);
    assert_eq!(own(TILES, "\n1, 2\n\"10\" ,0\n"), ["1 2/10 0"]);
    assert_eq!(own(DIGITS, "\n  \t1\t\n  \t\t2\n"), ["_1_/__2"]);
    assert_eq!(own("legend { ',' = floor; '#' = wall }\n", "\n,;#\n#;,\n"), [",#/#,"]);
    assert_eq!(own("legend { '\"' = floor; '#' = wall }\n", "\n\" # \"\n"), ["\"#\""]);
}

#[test]
fn cells_are_whole_characters() {
    let legend = "legend { '👨‍👩‍👧' = wall; '❤️' = floor; 'é' = floor exit; '山' = wall hill }\n";
    assert_eq!(own(legend, "\n👨‍👩‍👧❤\ne\u{301}山\n"), ["👨‍👩‍👧❤/é山"]);
}

#[test]
fn a_large_legend_needs_wide_codes() {
    let legend = "legend { -5..2000000 = floor height }\n";
    assert_eq!(own(legend, "\n-5 254 249\n0 250 2000000\n"), ["-5 254 249/0 250 2000000"]);
}

#[test]
fn a_single_symbol_overrides_a_range() {
    let rules = "legend { 'b' = wall; 'a'..'c' = floor hill }\ngrid \"\"\"abc\"\"\"";
    let model = &instances(&reader(rules, Inputs::default()))[0].model;
    assert_eq!([0, 1, 2].map(|cell| model.ground(cell).label), [Some(1), None, Some(3)]);
}

#[test]
fn captions_and_blank_lines_part_pictures() {
    let file = "My levels\n\n; one\n\n@.\n.E\nLevel 2\n@E\n##\n\n..\n@E\n// the end\n";
    assert_eq!(read(MAZE, file), ["one: @./.E", "Level 2: @E/##", "../@E"]);
    assert_eq!(read(MAZE, "Level 1\n@.....E\n......."), ["Level 1: @.....E/......."]);
    assert_eq!(read(SPACED, "1\n ##\n#@#\nTitle: a, b\n\n2\n#\n@"), ["1:  ##/#@#", "2: #/@"]);
}

#[test]
fn a_damaged_row_is_no_caption() {
    let unknown = |line| format!("line {line}: the symbol `x` is not in the legend");
    assert_eq!(read(MAZE, "xxx\nxx.\n@.E\n\n@E\n.."), [unknown(1), "@E/..".into()]);
    assert_eq!(read(MAZE, "@..\nxxx\n..E"), [unknown(2)]);
    assert_eq!(read(SPACED, "####\n#xx#\n####"), [unknown(2)]);
    assert!(read(MAZE, "@.. // the top row\n..E")[0].starts_with("line 1: the symbol"));
    for row in ["#. .#", "#.,.#"] {
        let cases = read(MAZE, format!("@....\n.....\n{row}\n.....\n....E"));
        assert!(matches!(&cases[..], [only] if only.starts_with("line")), "{cases:?}");
    }
}

#[test]
fn a_row_may_start_with_an_empty_cell() {
    assert_eq!(read(DIGITS, ";1\n;2\n3;\n"), ["_1/_2/3_"]);
    assert_eq!(read(DIGITS, ";1;2\n;;3\n"), ["_12/__3"]);
    assert_eq!(read(DIGITS, "; 1\n12\n34\n"), ["1: 12/34"]);
}

#[test]
fn a_bad_case_does_not_stop_the_others() {
    let cases = read(MAZE, "@.\n.\n..\n\n@E\n..");
    assert_eq!(cases, ["line 2: this row has 1 cell, but row 1 has 2", "@E/.."]);
}

#[test]
fn lone_rows_and_empty_files_are_refused() {
    assert!(read(MAZE, "@.E\n\n@E.\n")[0].contains("each is one row long"));
    assert_eq!(read(MAZE, "@.E\n"), ["@.E"]);
    assert_eq!(read(MAZE, ""), ["line 1: this file holds no case"]);
}

#[test]
fn cases_run_on_across_files() {
    let cases = ["@E", "", "E@"].map(|text| Source::new("input", text)).into();
    let cases = describe(&reader(MAZE, Inputs { cases, ..Inputs::default() }));
    assert_eq!(cases, ["@E", "line 1: this file holds no case", "E@"]);
}

#[test]
fn a_block_may_have_any_joined_shape() {
    let legend = "legend { '.' = floor; 'A' = block car }\n";
    assert_eq!(own(legend, "\nA.A\nAAA\n"), ["A.A/AAA"]);
    assert_eq!(own(legend, "\nA.\n.A\n"), ["line 4: the block `A` is in parts"]);
    assert_eq!(own(&format!("{legend}wrap\n"), "A.A"), ["A.A"]);
}

/// Plain rows go a vector at a time, and quoted ones a word at a time.
#[test]
fn every_spelling_of_a_random_picture_reads_alike() {
    let mut random = fastrand::Rng::with_seed(1);
    for width in [2, 3, 31, 63, 64, 65, 129, 1100] {
        let mut symbol = || random.choice(["#", ".", "@", "E"]).unwrap();
        let rows: Vec<Vec<_>> = (0..3).map(|_| (0..width).map(|_| symbol()).collect()).collect();
        let spell = |quote: &str, gap: &str, end: &str| {
            let row = |row: &Vec<&str>| {
                format!("{quote}{}{quote}", row.join(&format!("{quote}{gap}{quote}")))
            };
            rows.iter().map(row).collect::<Vec<_>>().join(end)
        };
        for (quote, gap) in [("", ""), ("", " "), ("", ","), ("", "\t"), ("", " ; "), ("\"", ",")] {
            for layout in [String::new(), format!("input grid 3 by {width}")] {
                let cases = read(&format!("{MAZE}{layout}"), spell(quote, gap, "\n"));
                assert_eq!(cases, [spell("", "", "/")], "{quote} {gap:?} {layout}");
            }
        }
    }
}
