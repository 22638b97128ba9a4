//! The game behind `puzc play`, without a terminal.

use puzc::model::{Instance, Pair};
use puzc::play::{Game, Key};
use puzc::render::text::Look;
use puzc::{Inputs, Options, Puzzle};

use crate::support::run_with;

fn instance(source: &str) -> Instance {
    let (puzzle, options) = (Puzzle::from_text(source).unwrap(), Options::default());
    let reader = puzzle.reader(Inputs::default(), &options).unwrap();
    let budget = puzc::Budget::unlimited(1);
    reader.build(&reader.cases(&budget).next().unwrap(), &budget).unwrap()
}

fn with_grid(rules: &str, picture: &str) -> Instance {
    instance(&format!("{rules}\ngrid \"\"\"\n{picture}\n\"\"\""))
}

/// Presses the keys, and lets the solver finish before and after each.
fn press(game: &mut Game, keys: &str) {
    let consult = |game: &mut Game| {
        if let Some(query) = game.query() {
            game.learn(query.answer(&Options::default()));
        }
    };
    consult(game);
    for key in keys.chars() {
        let key = match key {
            '\t' => Key::Tab(1),
            '\n' => Key::Enter,
            'h' => Key::Hint,
            'u' => Key::Undo,
            'r' => Key::Restart,
            '1'..='9' => Key::Number(key as usize - '0' as usize),
            arrow => Key::Arrow(Pair::ORTHOGONAL["^<>v".find(arrow).unwrap()]),
        };
        game.press(key).unwrap();
        consult(game);
    }
}

fn screen(game: &Game) -> String {
    game.screen("Title", false, Look { colour: false, width: 70 }, 24).join("\n")
}

#[test]
fn arrows_move_and_a_lost_position_is_noticed_until_it_is_undone() {
    let level = with_grid("use sokoban", "#######\n#@$ . #\n#######");
    let mut game = Game::new(&level, &Options::default()).unwrap();
    press(&mut game, "^<>");
    assert_eq!(game.moves(), ["push right"]);
    press(&mut game, ">");
    assert!(screen(&game).contains("Solved, and there is no better way."));
    press(&mut game, ">r");
    assert!(!game.is_solved() && game.moves().is_empty());

    let level = with_grid("use sokoban", "######\n#.   #\n#$@$ #\n#   .#\n######");
    let mut game = Game::new(&level, &Options::default()).unwrap();
    press(&mut game, "^<v");
    assert!(
        screen(&game).contains("no longer be solved. It could 1 move ago."),
        "{}",
        screen(&game)
    );
    press(&mut game, "u");
    assert!(!screen(&game).contains("no longer"));
}

#[test]
fn a_picked_block_slides_any_distance_as_one_move() {
    let level = with_grid("use rush-hour", "......\n......\nAA.B..\n...B..\n......\n......");
    let mut game = Game::new(&level, &Options::default()).unwrap();
    press(&mut game, "\tv\t>>>>");
    assert_eq!(game.moves(), ["drive B down", "drive A right 4"]);
    assert!(game.is_solved() && game.cost() == 2);
}

#[test]
fn a_tour_is_solved_only_once_each_floor_is_stood_on() {
    let level = with_grid("use maze\nfind any open tour", "SE\n..");
    let mut game = Game::new(&level, &Options::default()).unwrap();
    press(&mut game, "><");
    assert_eq!((game.is_solved(), game.moves()), (false, vec!["step right".into()]));
    assert!(screen(&game).contains("• S"), "{}", screen(&game));
    press(&mut game, "uv>^");
    assert!(game.is_solved());

    let level = with_grid("use maze\nfind any tour", "SE\n..");
    let mut game = Game::new(&level, &Options::default()).unwrap();
    press(&mut game, "v^>^");
    assert!(!game.is_solved());
    press(&mut game, "<");
    assert!(game.is_solved() && game.cost() == 4);
}

#[test]
fn moves_without_directions_are_picked_from_a_list() {
    let level = instance(
        "var n in 0..9 = 1\nmove add { when n < 9; set n = n + 1 }\n\
         move triple { when n < 4; set n = n * 3 }\ngoal n == 7",
    );
    let mut game = Game::new(&level, &Options::default()).unwrap();
    press(&mut game, "1v");
    assert!(screen(&game).contains("n = 2\n\n  1. add\n▸ 2. triple"), "{}", screen(&game));
    press(&mut game, "\n1");
    assert!(game.is_solved());
}

/// The later ones have positions that no picture shows, or that their rules would misread in one.
#[test]
fn after_any_first_move_the_hints_lead_to_the_goal_by_a_shortest_way() {
    let door = "use maze\nlegend { 'k' = floor key; 'D' = wall door }\n\
                auto open { [player on key, door] -> [player, _] along right }";
    let there_and_back = "use maze\nvar been in bool = false\n\
        auto arrive { when player on exit; set been = true }\ngoal been and player at 'S'";
    let starts = "graph { a -> b : 5; b -> d; c -> a }\nstart p at any ['a', 'c']\n\
                  move go { slide p along edges }\ngoal p at 'd'";
    for (level, first, cost) in [
        (instance("use fifteen"), "<", 11),
        (instance("use rush-hour"), "", 8),
        (with_grid("use maze", "E.S.\n####"), ">", 4),
        (with_grid(door, "SkD.E\n#####"), ">>", 4),
        (with_grid(there_and_back, "S..E\n####"), ">", 6),
        (instance(starts), "", 6),
        (instance(starts), "2", 7),
    ] {
        let mut game = Game::new(&level, &Options::default()).unwrap();
        press(&mut game, first);
        press(&mut game, "h");
        assert!(screen(&game).contains("Hint: "), "{}", screen(&game));
        press(&mut game, &"h".repeat(40));
        assert_eq!((game.is_solved(), game.cost()), (true, cost), "{}", screen(&game));
    }
}

#[test]
fn the_screen_fits_any_terminal_and_keeps_the_player_in_view() {
    let row = ".".repeat(200) + "\n";
    let level = with_grid("use maze", &format!("E{}{}{}S", &row[1..], row.repeat(80), &row[..199]));
    let game = Game::new(&level, &Options::default()).unwrap();
    for (width, height) in [(0, 0), (1, 1), (5, 3), (30, 12), (79, 24)] {
        let lines = game.screen("迷宫", true, Look { colour: false, width }, height);
        assert!(lines.len() <= height && lines.iter().all(|line| line.chars().count() <= width));
        assert!(height < 12 || lines.iter().any(|line| line.contains('S')), "{lines:#?}");
    }
}

#[test]
fn play_needs_moves_and_a_terminal() {
    for (puzzle, words) in [("sudoku", "no moves"), ("maze", "needs a terminal")] {
        let ran = run_with(&[], &["play", puzzle]);
        assert!(ran.status == 2 && ran.err.contains(words), "{ran:?}");
    }
}
