//! Holds each of the engine's methods against the plain interpreter.

mod harness;
mod routes;
