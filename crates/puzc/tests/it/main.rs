//! Tests of the whole product. They share one binary, because linking is slow.

mod command;
mod conformance;
mod diagnostics;
#[cfg(unix)]
mod docs;
mod drawing;
#[cfg(target_os = "linux")]
mod language_limits;
mod limits;
mod play;
mod random;
mod support;
mod text;
mod traps;
mod verify;
