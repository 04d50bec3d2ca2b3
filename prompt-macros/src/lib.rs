//! The derives of `typed-prompt`. Depend on that crate instead.
//!
//! Each derive reads the attributes, builds a model of the type, analyzes the template if
//! it has one, and generates code. A mistake never stops a stage: it is collected, and
//! what it made unusable is stubbed, so that one build shows every mistake and no echo of any.

mod attributes;
mod case;
mod errors;
mod files;
mod generate;
mod model;
mod template;

use proc_macro::TokenStream;
use syn::{DeriveInput, parse_macro_input};

/// Makes a struct a prompt. The attributes are listed at the `Prompt` trait.
#[proc_macro_derive(Prompt, attributes(prompt))]
pub fn derive_prompt(input: TokenStream) -> TokenStream {
    generate::prompt(&parse_macro_input!(input as DeriveInput)).into()
}

/// Lets templates read a struct, a newtype or a unit enum.
#[proc_macro_derive(PromptData, attributes(prompt))]
pub fn derive_prompt_data(input: TokenStream) -> TokenStream {
    generate::data(&parse_macro_input!(input as DeriveInput)).into()
}
