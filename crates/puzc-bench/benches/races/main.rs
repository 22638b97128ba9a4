//! Times puzc as a whole process, beside a rival or against a goal, checks every answer, and
//! prints Markdown tables. Run it with `cargo bench -p puzc-bench -- --help`.

mod goals;
mod inputs;
mod measure;
mod races;
mod rivals;
mod site;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Parser;

use crate::site::Site;

#[derive(Parser)]
struct Options {
    /// The rows to run; by default all.
    names: Vec<String>,
    /// The folder of public data, as an absolute path. Rows that need it are left out without it.
    #[arg(long)]
    data: Option<PathBuf>,
    /// The command to time, as an absolute path; by default a release build of this checkout.
    #[arg(long)]
    puzc: Option<PathBuf>,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Only writes the input files.
    #[arg(long, hide = true)]
    make_inputs: bool,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

/// One line of a table.
struct Row {
    cells: Vec<String>,
    is_met: bool,
}

fn main() -> Result<ExitCode> {
    let options = Options::parse();
    // `cargo test --all-targets` runs this too, without the flag.
    if !options.bench {
        return Ok(ExitCode::SUCCESS);
    }
    let (mut races, mut goals) = (races::all(), goals::all());
    let tasks = || races.iter().map(|race| &race.task).chain(goals.iter().map(|goal| &goal.task));
    for name in &options.names {
        ensure!(tasks().any(|task| task.name == name), "no row is called `{name}`");
    }
    let is_wanted = |task: &site::Task| {
        let is_named =
            options.names.is_empty() || options.names.iter().any(|name| name == task.name);
        let has_data = options.data.is_some() || !task.needs_data();
        if is_named && !has_data && !options.make_inputs {
            eprintln!("{} is left out: it needs --data", task.name);
        }
        is_named && has_data
    };
    races.retain(|race| is_wanted(&race.task));
    goals.retain(|goal| is_wanted(&goal.task));

    let mut site = Site::new(&options)?;
    if options.make_inputs {
        let mut tasks =
            races.iter().map(|race| &race.task).chain(goals.iter().map(|goal| &goal.task));
        tasks.try_for_each(|task| site.make_input(task))?;
        return Ok(ExitCode::SUCCESS);
    }
    site.prepare()?;
    let races = races.iter().map(|race| (race.task.name, race.run(&site)));
    let goals = goals.iter().map(|goal| (goal.task.name, goal.run(&site)));
    let all_met = table(races::HEADINGS, races) & table(goals::HEADINGS, goals);
    Ok(if all_met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Prints each row as it is measured, and says whether all met their targets.
fn table<'a>(
    headings: &[&str],
    rows: impl ExactSizeIterator<Item = (&'a str, Result<Row>)>,
) -> bool {
    if rows.len() > 0 {
        println!("\n| Name | {} | Met |", headings.join(" | "));
        println!("{}|", "|---".repeat(headings.len() + 2));
    }
    rows.fold(true, |all_met, (name, row)| {
        let mut row =
            row.unwrap_or_else(|error| Row { cells: vec![format!("{error:#}")], is_met: false });
        row.cells.resize(headings.len(), String::new());
        let met = if row.is_met { "yes" } else { "**no**" };
        println!("| `{name}` | {} | {met} |", row.cells.join(" | "));
        all_met && row.is_met
    })
}
