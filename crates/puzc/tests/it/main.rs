//! Tests of the whole product. They share one binary, because linking is slow.

mod command;
mod conformance;
mod diagnostics;
#[cfg(unix)]
mod docs;
mod limits;
mod play;
mod random;
mod support;
mod text;
mod verify;
