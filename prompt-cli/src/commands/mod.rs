//! The subcommands.

pub mod check;
pub mod completions;
pub mod describe;
pub mod diff;
pub mod export;
pub mod forget;
pub mod parse;
pub mod publish;
pub mod render;
pub mod scaffold;
pub mod serve;
pub mod test;
