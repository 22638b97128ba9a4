//! `solve --out`. The page's behaviour is tested in a browser, by `tests/page`.

use std::fs;
use std::path::Path;

use crate::support::{command, folder_with, run};

/// What `solve` draws with these arguments, beside these files.
fn draw(files: &[(&str, &str)], arguments: &[&str], extension: &str) -> Vec<u8> {
    let (folder, name) = (folder_with(files), format!("out.{extension}"));
    let ran = run(folder.path(), &[&["solve", "--out", &name], arguments].concat());
    fs::read(folder.path().join(name)).unwrap_or_else(|_| panic!("{arguments:?}: {ran:?}"))
}

/// A drawing that must be well-formed.
struct Svg(String);

impl Svg {
    fn of(files: &[(&str, &str)], arguments: &[&str]) -> Self {
        let svg = Self(String::from_utf8(draw(files, arguments, "svg")).unwrap());
        assert_eq!(svg.document().root_element().tag_name().name(), "svg");
        svg
    }

    fn document(&self) -> roxmltree::Document<'_> {
        roxmltree::Document::parse(&self.0).unwrap()
    }

    fn words(&self) -> Vec<String> {
        let document = self.document();
        let texts = document.descendants().filter(|node| node.has_tag_name("text"));
        texts.filter_map(|node| node.text()).map(Into::into).collect()
    }

    #[track_caller]
    fn assert_says(&self, wanted: &[&str]) {
        let words = self.words();
        for wanted in wanted {
            assert!(words.iter().any(|each| each.contains(wanted)), "no {wanted} in {words:?}");
        }
    }
}

/// What a GIF shows after each of its images.
struct Screens {
    width: usize,
    all: Vec<Vec<[u8; 3]>>,
}

const PLAYER: [u8; 3] = [0x2f, 0x74, 0xd8];
const TRAIL: [u8; 3] = [0xf0, 0x64, 0x2f];
const FLOOR: [u8; 3] = [0xf6, 0xf3, 0xec];

impl Screens {
    fn of(files: &[(&str, &str)], arguments: &[&str]) -> Self {
        let bytes = draw(files, arguments, "gif");
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let mut decoder = options.read_info(&bytes[..]).unwrap();
        let width = usize::from(decoder.width());
        let (mut screen, mut all) = (vec![[0; 3]; width * usize::from(decoder.height())], vec![]);
        while let Some(image) = decoder.read_next_frame().unwrap() {
            let [left, top, across] = [image.left, image.top, image.width].map(usize::from);
            for (at, pixel) in image.buffer.chunks(4).enumerate().filter(|(_, it)| it[3] > 0) {
                screen[(top + at / across) * width + left + at % across]
                    .copy_from_slice(&pixel[..3]);
            }
            all.push(screen.clone());
        }
        Self { width, all }
    }

    /// The x of each pixel of that colour.
    fn columns(&self, screen: usize, colour: [u8; 3]) -> Vec<usize> {
        let pixels = self.all[screen].iter().enumerate();
        pixels.filter(|(_, pixel)| **pixel == colour).map(|(at, _)| at % self.width).collect()
    }
}

fn names_in(folder: &Path) -> Vec<String> {
    let name =
        |entry: std::io::Result<fs::DirEntry>| entry.unwrap().file_name().into_string().unwrap();
    let mut names: Vec<_> = fs::read_dir(folder).unwrap().map(name).collect();
    names.sort();
    names
}

#[test]
fn every_bundled_puzzle_draws() {
    for bundled in puz_puzzles::ALL {
        let svg = Svg::of(&[], &[bundled.name]);
        // Without a board, a count of solutions has nothing to show but the number.
        let is_count = svg.words().iter().any(|word| word.starts_with("count solutions"));
        assert!(
            svg.words().len() >= 2 && (is_count || svg.0.contains("<path")),
            "{}",
            bundled.name
        );
    }
}

#[test]
fn a_picture_holds_the_answer_and_what_shows_it() {
    let says = |arguments: &[&str], wanted: &[&str]| Svg::of(&[], arguments).assert_says(wanted);
    says(&["maze"], &["Maze", "find shortest path: 28", "player", "exit"]);
    says(&["river"], &["Start", "1/7: cross goat", "7/7: cross goat", "near", "far", "cabbage"]);
    says(&["roads"], &["Ash", "Holly", "13"]);
    says(&["hanoi", "--ask", "count states"], &["count states: 81", "16 states"]);
    says(&["queens", "--set", "n=4", "--ask", "find all solutions"], &["1 of 2", "2 of 2", "Q"]);
    says(&["queens", "--ask", "find unique solution"], &["ambiguous", "One solution", "Another"]);
    let unknowns = [("p.puz", "choose secret in 1..3\ncount solutions")];
    assert_eq!(Svg::of(&unknowns, &["p.puz"]).words(), ["count solutions: 3"]);
    says(&["queens", "--set", "n=3", "--ask", "find any solution"], &["no solution"]);
}

#[test]
fn an_animation_takes_the_piece_along_its_path() {
    let screens = Screens::of(&[("row", "S....E")], &["maze", "row"]);
    let last = screens.all.len() - 1;
    let rightmost = |screen| screens.columns(screen, PLAYER).into_iter().max().unwrap();
    assert!((1..=last).all(|screen| rightmost(screen - 1) < rightmost(screen)));
    assert_eq!(rightmost(last) - rightmost(0), 5 * 52);
    assert!(screens.columns(last, PLAYER).len() < screens.columns(0, PLAYER).len() * 11 / 10);
    assert!(screens.columns(last, TRAIL).len() > 4 * 52 * 5);
}

#[test]
fn each_search_shades_only_what_it_visited() {
    let files = [("row", "......S.E#..")];
    let bare = |arguments: &[&str]| {
        let screens = Screens::of(&files, &[&["maze", "row"], arguments].concat());
        screens.columns(0, FLOOR).len()
    };
    let (plain, shaded) = (bare(&[]), bare(&["--using", "bfs"]));
    assert!((plain / 2..plain * 9 / 10).contains(&shaded), "{shaded} of {plain}");
    Svg::of(&files, &["maze", "row", "--using", "bfs,dfs,astar"]).assert_says(&[
        "bfs: 2 ·",
        "dfs: 2 ·",
        "astar: 2 ·",
        "visited",
    ]);
}

#[test]
fn a_big_board_and_a_long_path_stay_small() {
    let puzzle = "grid 3000 by 200
        start walker at (1, 1)
        move step { slide walker along [right, down]; when dir == down or from.row == 1 }
        goal walker at (3000, 1)";
    for extension in ["svg", "gif", "html"] {
        let size = draw(&[("big.puz", puzzle)], &["big.puz"], extension).len();
        assert!(size < 400_000, "{size} bytes of {extension}");
    }
}

#[test]
fn a_big_graph_is_shown_around_its_answer() {
    let edges: String = (1..500).map(|node| format!("{node} {} 3\n", node + 1)).collect();
    let svg = Svg::of(&[("chain", &format!("500 499\n{edges}"))], &["judge-roads", "chain"]);
    svg.assert_says(&["find shortest path: 1497", "of 500 nodes"]);
    assert!(svg.words().contains(&"500".into()));

    let two_pieces = "start van at 90; start car at 400; move drive { slide van along edges }
                      goal van at 93";
    let svg = Svg::of(&[("two.puz", two_pieces), ("chain", &edges)], &["two.puz", "chain"]);
    assert!(["93", "400"].iter().all(|&node| svg.words().contains(&node.into())));
}

#[test]
fn names_stay_text() {
    let puzzle = "puzzle \"</title><script>&\u{1b}\"\nuse maze";
    let files = [("p.puz", puzzle), ("levels", "// </script><!--]]>\nS.E\n..#")];
    Svg::of(&files, &["p.puz", "levels"]).assert_says(&["</title><script>&␛", "</script><!--]]>"]);
    let page = String::from_utf8(draw(&files, &["p.puz", "levels"], "html")).unwrap();
    assert_eq!([page.matches("<script").count(), page.matches("</script").count()], [2, 2]);
}

#[test]
fn many_cases_are_drawn_in_order_for_any_number_of_threads() {
    let levels: String =
        (0..70).map(|at| format!("S{0}E\n#{0}#\n\n", ".".repeat(at % 7))).collect();
    let folder = folder_with(&[("levels", &levels)]);
    let drawn = |threads| {
        let ran = run(
            folder.path(),
            &["solve", "maze", "levels", "--threads", threads, "--out", "o.svg"],
        );
        assert_eq!(
            ran.err,
            "note: the drawing shows the first 60 of 70 cases; --case picks others\n"
        );
        fs::read_to_string(folder.path().join("o.svg")).unwrap()
    };
    let svg = Svg(drawn("1"));
    assert!(svg.0 == drawn("3"));
    let cases = svg.words().into_iter().filter(|words| words.starts_with("Case"));
    assert!(cases.eq((1..=60).map(|case| format!("Case {case}"))));
}

#[test]
fn a_bad_name_is_refused_before_the_search() {
    let files = [("rules.svg", "use maze"), ("p.puz", "use \"rules.svg\""), ("in.svg", "S.E")];
    let folder = folder_with(&files);
    fs::create_dir(folder.path().join("folder.svg")).unwrap();
    fs::hard_link(folder.path().join("in.svg"), folder.path().join("link.svg")).unwrap();
    let before = names_in(folder.path());
    let mut errors = String::new();
    for line in [
        "maze --out picture.png",
        "maze --out nowhere/picture.svg",
        "maze --out folder.svg",
        "rules.svg --out ./rules.svg",
        "p.puz --out rules.svg",
        "maze in.svg --out link.svg",
        "maze --board in.svg --out in.svg",
        "maze - --out in.svg",
    ] {
        let arguments = Vec::from_iter(["solve"].into_iter().chain(line.split(' ')));
        let input = fs::File::open(folder.path().join("in.svg")).unwrap();
        let output = command(folder.path(), &arguments).stdin(input).output().unwrap();
        assert_eq!((output.status.code(), &output.stdout[..]), (Some(2), &b""[..]), "{line}");
        errors += &format!("$ puzc solve {line}\n{}", String::from_utf8_lossy(&output.stderr));
    }
    insta::assert_snapshot!(errors);
    assert_eq!(names_in(folder.path()), before);
    for (name, text) in files {
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), text);
    }
}

#[test]
fn a_file_is_replaced_only_by_a_whole_drawing() {
    let folder = folder_with(&[("out.svg", "old")]);
    let read = || fs::read_to_string(folder.path().join("out.svg")).unwrap();
    assert_eq!(run(folder.path(), &["solve", "maze", "missing", "--out", "out.svg"]).status, 2);
    assert_eq!(read(), "old");

    let (reader, closed_pipe) = std::io::pipe().unwrap();
    drop(reader);
    let mut solve = command(folder.path(), &["solve", "maze", "--out", "out.svg"]);
    assert!(solve.stdout(closed_pipe).status().unwrap().success());
    assert!(read().ends_with("</svg>\n"));
    assert_eq!(names_in(folder.path()), ["out.svg"]);
}
