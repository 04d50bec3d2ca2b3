//! What the prompts of one render share when one is a field of another.

use std::any::Any;
use std::cell::Cell;
use std::sync::Arc;

use super::seldom::Seldom;
use crate::base::diagnostic::RenderError;

/// The interpreter's notes on nested prompts. They travel with the render because a nested prompt
/// is reached by reading a field, which takes no other argument and returns no error.
#[derive(Default)]
pub(crate) struct Nesting {
    /// The overrides of nested prompts, in a type that only the interpreter knows.
    pub overrides: Option<Arc<dyn Any + Send + Sync>>,
    /// The levels of nesting in the interpreted prompts that are running, each inside the last.
    pub depth: Cell<usize>,
    /// Whether a template that may replay a nested prompt has started.
    pub keeps_messages: Cell<bool>,
    /// The error of the first nested prompt that passed a limit.
    pub failure: Seldom<RenderError>,
}
