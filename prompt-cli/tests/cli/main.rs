//! Runs the real executable, in a temporary folder for each test.

mod app;
mod check;
mod data;
mod database;
mod describe;
mod diff;
mod editor;
mod export;
// These tests use a part of it.
#[allow(dead_code)]
#[path = "../../../prompt-studio/tests/api/sandbox/model.rs"]
mod model;
mod parse;
mod project;
mod promptsets;
mod publish;
mod render;
mod sandbox;
mod scaffold;
mod serve;
mod sources;
mod test;
#[cfg(unix)]
mod workflow;
