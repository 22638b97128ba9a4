//! Tests of the whole product. They share one binary, because linking is slow.

mod conformance;
mod diagnostics;
mod support;
