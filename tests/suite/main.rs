//! The public API, tested as a user calls it. One binary, because linking is the slow part.

mod allocations;
mod bad_input;
mod budgets;
mod coding_agent;
mod computed;
mod conversions;
mod custom_source;
mod data;
mod dynamic;
mod encodings;
mod enums;
mod everyday;
mod following_serde;
mod format_2;
mod functions;
mod jinja;
mod layers;
mod layouts;
mod limits;
mod manifest;
mod narrowing;
mod outside;
mod overrides;
mod replay;
mod scratch;
mod spans;
mod structure;
mod table;
mod ui;
mod variants;
mod volatile;
#[cfg(all(feature = "watch", unix))]
mod watching;
mod weakening;
