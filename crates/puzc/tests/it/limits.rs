//! A limit ends one search with what is known, and the other cases still finish.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::support::{Ran, command, folder_with, run_with};

/// With `n` at 2 it is over at once. At 999,999,999 its states cannot all be met, or ranked.
const WANDER: &str = "param n = 2\ninput n\nvar v[1..3] in 0..n = 0\n\
    move stir for a in 1..3 { set v[a] = (v[a] * 7 + v[a % 3 + 1] + 1) % n }\ncount states";
const FILES: &[(&str, &str)] = &[("wander.puz", WANDER), ("sizes", "2\n999999999\n2\n")];
const SOLVE: &[&str] = &["solve", "wander.puz", "sizes", "--format", "json"];

fn assert_only_the_big_case_stops(ran: &Ran, limit: &str) {
    let objects = ran.objects();
    let statuses: Vec<_> =
        objects.iter().map(|object| object["status"].as_str().unwrap()).collect();
    assert_eq!((ran.status, statuses), (3, vec!["solved", "limit", "solved"]), "{ran:?}");
    assert!(objects[1]["limit"] == limit && objects[1]["answer"].is_null(), "{ran:?}");
}

#[test]
fn time_runs_out() {
    assert_only_the_big_case_stops(
        &run_with(FILES, &[SOLVE, &["--time-limit", "300ms"]].concat()),
        "time",
    );
}

#[test]
fn memory_runs_out() {
    for threads in ["1", "2"] {
        let options = ["--memory-limit", "32M", "--threads", threads];
        assert_only_the_big_case_stops(&run_with(FILES, &[SOLVE, &options].concat()), "memory");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn address_space_runs_out() {
    let folder = folder_with(FILES);
    let mut shell = Command::new("sh");
    shell.args(["-c", r#"ulimit -v 100000 && exec "$0" "$@""#, env!("CARGO_BIN_EXE_puzc")]);
    let output = shell.args(SOLVE).current_dir(folder.path()).output().unwrap();
    assert_only_the_big_case_stops(&output.into(), "memory");
}

#[test]
fn reading_is_held_to_the_limits() {
    let rows = ("#".repeat(999) + "\n").repeat(100);
    for (limit, is_fed) in [(["--time-limit", "200ms"], false), (["--memory-limit", "64M"], true)] {
        let arguments = [&["solve", "maze", "-", "--format", "plain"], &limit[..]].concat();
        let mut solve = command(&std::env::temp_dir(), &arguments);
        let mut child = solve.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        while is_fed && input.write_all(rows.as_bytes()).is_ok() {}
        let ran = Ran::from(child.wait_with_output().unwrap());
        assert_eq!((ran.status, ran.out.as_str()), (3, "?\n"), "{limit:?}");
    }
}

#[test]
fn much_output_behind_a_slow_case_still_comes_in_order() {
    let rules = "param n = 2\ninput n\nvar v in 0..n = 0\nvar w[1..500] in 0..0 = 0\n\
                 move up { when v < n; set v = v + 1 }\ngoal v == n";
    let sizes = format!("10000\n{}", "200\n".repeat(100));
    let options = ["--format", "plain", "--steps", "--threads", "3"];
    let ran = run_with(
        &[("p.puz", rules), ("sizes", &sizes)],
        &[&["solve", "p.puz", "sizes"], &options[..]].concat(),
    );
    let answers = Vec::from_iter(ran.out.lines().filter(|line| !line.contains(' ')));
    assert_eq!((ran.status, answers), (0, sizes.lines().collect()), "{}", ran.err);
}

#[test]
#[cfg(unix)]
fn an_interrupt_reports_what_is_known() {
    let folder = folder_with(FILES);
    let arguments = [SOLVE, &["--time-limit", "60s", "--threads", "1"]].concat();
    let mut child = command(folder.path(), &arguments).stdout(Stdio::piped()).spawn().unwrap();
    // The first case's line must come while the second is still being searched.
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.next().unwrap().contains("solved"));
    let process = rustix::process::Pid::from_child(&child);
    rustix::process::kill_process(process, rustix::process::Signal::INT).unwrap();
    assert!(lines.next().unwrap().contains(r#""limit": "interrupt""#));
    assert_eq!(child.wait().unwrap().code(), Some(3));
}

/// Without polling, each of these would take minutes or more.
#[test]
fn one_long_step_still_meets_the_time_limit() {
    for rules in [
        "var c in 0..1000000 = 0; var v in 0..20000 = 0
         move m for k in 1..20000 { set c = 900000; set v = k }
         auto down { when c > 0; set c = c - 1 }; count states",
        "choose x[1..3] in 1..2000000; require x[1] < x[2] and x[2] < x[3] and x[3] < x[1]",
    ] {
        let ran = run_with(&[("a.puz", rules)], &["solve", "a.puz", "--time-limit", "500ms"]);
        assert_eq!(ran.status, 3, "{rules}\n{ran:?}");
    }
}

#[test]
fn only_a_list_of_every_cell_asks_for_its_room() {
    for (goal, status) in [("height == width", 0), ("size(rows) == width", 3)] {
        let rules = format!("grid 3000 by 3000; start p at (1, 1); goal {goal}");
        let ran = run_with(&[("a.puz", &rules)], &["solve", "a.puz", "--memory-limit", "100M"]);
        assert_eq!(ran.status, status, "{ran:?}");
    }
}
