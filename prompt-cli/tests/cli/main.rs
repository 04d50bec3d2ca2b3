//! Runs the real executable, in a temporary folder for each test.

mod app;
mod check;
mod data;
mod database;
mod describe;
mod diff;
mod export;
mod render;
mod sandbox;
mod scaffold;
mod serve;
