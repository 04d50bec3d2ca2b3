//! How Rust types show themselves to templates.

mod calls;
mod collections;
mod computed;
mod everyday;
mod foreign;
#[cfg(feature = "json")]
mod json;
mod keys;
mod prompt_data;
mod result;
mod scalars;
#[cfg(feature = "json")]
mod serialized;
#[cfg(feature = "json")]
mod serializer;
mod untrusted;

pub use calls::{Argument, Call, Dispatch, Functions, argument, result_shape};
pub use computed::{Computed, Returned, computed};
pub use foreign::{Adapter, AsItself, AsJson, AsText, InList, InOption, InPointer};
pub use keys::{MapKey, OwnedKey};
pub use prompt_data::PromptData;
#[cfg(feature = "json")]
pub use serialized::serialized_with;
pub use untrusted::Untrusted;
