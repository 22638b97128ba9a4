//! One file, as editors and spreadsheets save it.

use crate::*;

const CLEAN: &str = "Étage 1\n@ . #\n. . E\n";

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn every_saved_form_reads_as_the_clean_file() {
    let marked = format!("\u{FEFF}{}", CLEAN.replace('\n', "\r\n"));
    let texts = [
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', " \t\n"),
        CLEAN.replace(' ', "\u{A0}"),
        CLEAN.replace('É', "E\u{301}"),
        CLEAN.replace('#', "#\u{FE0F}"),
        "\"Étage 1\",,,\n,,,\n@,.,#,\n.,.,\"E\",\n,,,\n".into(),
        "Étage 1;;\n@;.;#\n.;.;E\n".into(),
        CLEAN.trim_end().into(),
        marked.clone(),
    ];
    let wide = [utf16(&marked, u16::to_le_bytes), utf16(&marked, u16::to_be_bytes)];
    for file in texts.map(String::into_bytes).into_iter().chain(wide) {
        for layout in ["", "input grid 2 by 3"] {
            assert_eq!(read(&format!("{MAZE}{layout}"), &file), ["Étage 1: @.#/..E"], "{file:?}");
        }
    }
}

#[test]
fn options_are_read_like_files() {
    let ask = Some("count\u{A0}states where e\u{301}te\u{301} == 1".into());
    let overrides = Overrides { ask, input: Some("e\u{301}te\u{301}".into()) };
    let program = compile(Source::new("rules", "param été = 1"), &NoFiles, &overrides).unwrap();
    assert_eq!(program.rules.questions[0].text, "count states where été == 1");
}

#[test]
fn a_case_after_its_name_is_not_dropped_as_a_caption() {
    let file = "1234341221434321\nEasy 1: 1234341221434321\n";
    let cases = read(&format!("{DIGITS}input grid 4 by 4"), file);
    assert_eq!(cases, ["1234/3412/2143/4321", "line 2: the symbol `E` is not in the legend"]);
}

#[test]
fn other_bytes_are_refused_where_they_stand() {
    for (bytes, at) in [(b"caf\xE9".to_vec(), 3), (utf16("@.E", u16::to_le_bytes), 1)] {
        let error = Source::decode("input", bytes).unwrap_err();
        assert!(error.message.contains("UTF-8"));
        assert_eq!(error.labels[0].range.start, at);
    }
}

/// Labels must lie on character boundaries within their source, whatever the text.
#[test]
fn random_text_gives_cases_or_errors() {
    let mut random = fastrand::Rng::with_seed(1);
    let pieces =
        "0|1|2|3|15|-|.|#|@|E|é|山|\n|\n|\n| | |\t|,|;|\"|'|//|->|--|:|?|\r|\u{C}".split('|');
    let pieces: Vec<_> = pieces.collect();
    let grids = [
        "",
        "input n, grid n by 2",
        "input grid 1 by 2, goal 1 by 2",
        "grid 1 by 1; input skip, n, rest",
    ];
    let graphs = ["", "input n, edges n", "input edges 1", "input n, matrix n"];
    let grids =
        [MAZE, DIGITS, TILES, SPACED].into_iter().flat_map(|l| grids.map(|input| (l, input)));
    let rules = grids.chain(graphs.map(|input| ("graph { 1 -> 2 }\n", input)));
    for (board, layout) in rules {
        let rules = Source::new("rules", format!("param n = 1\n{board}{layout}"));
        let program = Arc::new(compile(rules, &NoFiles, &Overrides::default()).unwrap());
        for _ in 0..1000 {
            let some: Vec<_> = (0..6).map(|_| *random.choice(&pieces).unwrap()).collect();
            let text: String = (0..random.usize(..14)).map(|_| some[random.usize(..6)]).collect();
            let reader = Reader::new(program.clone(), input(&text)).unwrap();
            assert!((1..=text.len() + 1).contains(&describe(&reader).len()), "{text:?}");
        }
    }
}
