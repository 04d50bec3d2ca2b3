//! Fitting a prompt to a number of tokens.

mod count;
mod fitted;
mod search;
#[cfg(feature = "tiktoken")]
mod tokenizer;

pub use count::Budget;
pub use fitted::{FitError, Fitted};
pub(crate) use search::fit;
#[cfg(feature = "tiktoken")]
pub use tokenizer::Tokenizer;
