//! The syntax of the `.puz` language: text in, a [tree](ast) with spans out.
//!
//! Text passes through three steps. `layout` checks quotes and brackets, and decides which line ends count.
//! The pest grammar in `puz.pest` parses the result. `build` turns the parse into the tree.
//! Where the grammar fails, `mistakes` works out what the writer meant.
//!
//! ```
//! let statements = puz_syntax::parse_file("grid 3 by 3\ncount states", 0).unwrap();
//! assert_eq!(statements.len(), 2);
//! ```

pub mod ast;
mod build;
mod error;
mod layout;
mod mistakes;
mod parser;
mod spelling;
mod token;

pub use error::{Span, SyntaxError};
pub use parser::{parse_file, parse_input, parse_question};
pub use spelling::{closest, list_choices};

/// How deep brackets, blocks, `if`s, `let`s and `use`s may nest.
pub const MAX_NESTING: usize = 256;
