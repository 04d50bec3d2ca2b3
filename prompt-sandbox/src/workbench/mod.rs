//! Prompt sets, test runs against a model, and a model that proposes edits.

pub mod chat;
pub mod creator;
pub mod disk;
pub mod event;
pub mod json;
pub mod messages;
mod model;
pub mod name;
mod parsed;
pub mod run;
pub mod session;
pub mod set;
pub mod setup;
mod slots;
mod task;
pub mod tools;

pub use setup::{Sandbox, SandboxBuilder, SandboxError};
