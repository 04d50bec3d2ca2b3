//! How Rust types show themselves to templates.

mod collections;
mod foreign;
#[cfg(feature = "json")]
mod json;
mod prompt_data;
mod scalars;
#[cfg(feature = "json")]
mod serialized;
mod untrusted;

pub use collections::TextKey;
pub use foreign::{Adapter, AsItself, AsJson, AsText, InList, InOption, InPointer};
pub use prompt_data::PromptData;
pub use untrusted::Untrusted;
