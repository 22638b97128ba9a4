//! Holds each of the engine's methods against the plain interpreter.

mod grids;
mod harness;
mod inference;
mod large;
mod placements;
mod routes;
mod states;
mod templates;
