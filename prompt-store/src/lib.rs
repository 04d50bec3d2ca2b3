//! The former name of [`typed_prompt_store`].

pub use typed_prompt_store::*;
