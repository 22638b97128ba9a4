//! A limit ends one search with what is known, and the other cases still finish.

use std::io::{BufRead, BufReader};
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
