//! Holds each of the engine's methods against the plain interpreter.

mod grids;
mod harness;
mod placements;
mod inference;
mod routes;
mod states;
