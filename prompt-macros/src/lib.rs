//! The macros of `typed-prompt`. Depend on that crate instead.
//!
//! Each derive reads the attributes, builds a model of the type, analyzes the template if it has
//! one, and generates code. A mistake never stops a stage: it is collected, and what it made
//! unusable is stubbed, so that one build shows every mistake and no errors that follow from one.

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

/// Lets templates read a struct or an enum.
#[proc_macro_derive(PromptData, attributes(prompt))]
pub fn derive_prompt_data(input: TokenStream) -> TokenStream {
    generate::data(&parse_macro_input!(input as DeriveInput)).into()
}

/// Lets templates call every function of an `impl` block. A prompt names the block's type with
/// `#[prompt(functions = Type)]`.
#[proc_macro_attribute]
pub fn functions(settings: TokenStream, block: TokenStream) -> TokenStream {
    generate::functions(settings.into(), block.into()).into()
}
