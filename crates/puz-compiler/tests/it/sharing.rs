//! Which cases share a model.

use crate::*;

/// For each case, the first case with the same model.
fn firsts(rules: &str, inputs: Inputs) -> Vec<usize> {
    let instances = instances(&reader(rules, inputs));
    let first =
        |one: &Instance| instances.iter().position(|other| Arc::ptr_eq(&other.model, &one.model));
    instances.iter().filter_map(first).collect()
}

#[test]
fn pieces_may_differ_but_not_terrain_or_size() {
    let file = "@.\n.E\n\n.@\n.E\n\n@#\n.E\n\n@..E\n\n..\n@E";
    assert_eq!(firsts(MAZE, input(file)), [0, 0, 2, 3, 0]);
}

#[test]
fn a_param_counts_only_if_moves_read_it() {
    let rules = format!(
        "{MAZE}param row = 1\nparam fee = 1\ninput row, fee\nstart player at (row, 1)
        move step {{ slide player along orthogonal; cost fee }}\ngoal player on exit"
    );
    let board = Some(Source::new("board", "type octile\n..\n.E\n"));
    assert_eq!(firsts(&rules, Inputs { board, ..input("1 1\n2 1\n1 2\n2 1") }), [0, 0, 2, 0]);
}

#[test]
fn a_symbol_that_moves_read_must_stand_in_one_place() {
    let rules = format!("{MAZE}move step {{ slide player along orthogonal; when to != '@' }}");
    assert_eq!(firsts(&rules, input("@.\n..\n\n.@\n..\n\n@.\n..")), [0, 1, 0]);
}
