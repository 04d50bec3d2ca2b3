//! Collecting every mistake of one derive.

use std::fmt::Display;

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;

#[derive(Default)]
pub struct Errors(Vec<syn::Error>);

impl Errors {
    /// Reports a mistake in `tokens`, and its fix.
    pub fn at(&mut self, tokens: impl ToTokens, message: impl Display, help: impl Display) {
        self.0.push(syn::Error::new_spanned(tokens, with_help(message, help)));
    }

    /// Reports a message that already has its help.
    pub fn finished(&mut self, span: Span, message: impl Display) {
        self.0.push(syn::Error::new(span, message));
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn into_tokens(self) -> TokenStream {
        self.0.iter().map(syn::Error::to_compile_error).collect()
    }
}

pub fn with_help(message: impl Display, help: impl Display) -> String {
    format!("{message}\nhelp: {help}")
}

/// `` `a`, `b` or `c` ``.
pub fn one_of<'n>(names: impl IntoIterator<Item = &'n str>) -> String {
    let mut names = Vec::from_iter(names.into_iter().map(|name| format!("`{name}`")));
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} or {last}", names.join(", ")) }
}
