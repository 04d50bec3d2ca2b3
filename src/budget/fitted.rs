//! The result of meeting a budget, and the failure.

use std::fmt;

use crate::{Cut, Messages, RenderError};

/// A prompt that was rendered within a [`Budget`](super::Budget).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fitted {
    pub(super) text: String,
    pub(super) messages: Messages,
    pub(super) tokens: usize,
    pub(super) cuts: Vec<Cut>,
}

impl Fitted {
    /// What `messages()` gives for the data as it was cut.
    pub fn messages(&self) -> &Messages {
        &self.messages
    }

    /// The same, to keep.
    pub fn into_messages(self) -> Messages {
        self.messages
    }

    /// What `render()` gives for the data as it was cut.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The [count](super::Budget::count) of the messages. It never exceeds the budget.
    pub fn tokens(&self) -> usize {
        self.tokens
    }

    /// The fields that lost something, lowest `order` first.
    pub fn cuts(&self) -> &[Cut] {
        &self.cuts
    }
}

/// Why a prompt was not fitted to a budget.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FitError {
    /// The least that can be sent is too much.
    #[non_exhaustive]
    OverBudget {
        /// The tokens of that.
        needed: usize,
        /// The tokens that were allowed.
        budget: usize,
    },
    /// An override passed one of its [`Limits`](crate::Limits), or the prompt is not in the catalog.
    Render(RenderError),
}

impl From<RenderError> for FitError {
    fn from(error: RenderError) -> Self {
        Self::Render(error)
    }
}

impl fmt::Display for FitError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OverBudget { needed, budget } => write!(
                f,
                "the prompt needs at least {needed} tokens, and the budget is {budget}\n\
                 help: raise the budget, shorten the template, or let more give way: put \
                 `#[prompt(shrink)]` on a long field, or lower a `min`"
            ),
            Self::Render(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for FitError {}
