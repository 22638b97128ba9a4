//! The `puzc` command.

mod command;

fn main() {
    command::main()
}
