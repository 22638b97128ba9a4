//! What parses, and into what. The wording of errors is tested with the command's snapshots.

mod expressions;
mod lines;
mod sizes;
