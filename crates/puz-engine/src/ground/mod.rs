//! Partial evaluation: the rules of one model as arithmetic on a state's fields.
//!
//! A [`View`] says which whole-number fields make up a state. Lowering evaluates all that does not
//! depend on them, and leaves [`Terms`]: a [`System`] of ground [`Action`]s, and a [`Condition`] for
//! a goal. Every spelling of a rule ends as much the same terms, which is what methods analyse.
//! A [`Machine`] runs them as bytecode.
//!
//! Terms never fail. What could go wrong is a term of its own, `fails`. Where that holds, [`blame`]
//! asks the interpreter for the fault; if it finds none, the method steps aside.

mod agenda;
mod blame;
mod bytecode;
mod census;
mod compiled;
mod lower;
mod machine;
mod palette;
mod reach;
mod rewrites;
mod system;
mod terms;
mod tester;
mod view;

pub use blame::{Suspect, blame};
pub use bytecode::{Bytecode, Routine, Terrain};
pub use census::Census;
pub use compiled::Compiled;
pub use lower::{Checked, Lowering, Scene};
pub use machine::{MOST_AUTOS, Machine, MachineCode};
pub use palette::{Palette, Part};
pub use reach::{ValueSet, reachable};
pub use rewrites::{Knowledge, Place, Reach, Rewrites, Rule, Symbol, Symbols, Write};
pub use system::{Action, Condition, System};
pub use terms::{Arithmetic, Bounds, Op, Term, Terms};
pub use tester::Tester;
pub use view::{Field, FieldId, Style, View};
