//! Writing the impls.
//!
//! All generated code sits in an anonymous const and reaches the library as `__tp`. It names
//! nothing from the prelude, and has no `unsafe`.

mod check;
mod data;
mod fields;
mod prompt;
mod render;
mod types;

use std::fmt::Debug;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::DeriveInput;

use crate::errors::Errors;

pub fn prompt(input: &DeriveInput) -> TokenStream {
    sparing_deprecated(input, prompt::prompt(input))
}

pub fn data(input: &DeriveInput) -> TokenStream {
    sparing_deprecated(input, data::data(input))
}

/// A deprecated type should warn its users, not its own impls. Other types get no `allow`, which
/// would be an error under `forbid(deprecated)`.
fn sparing_deprecated(input: &DeriveInput, items: TokenStream) -> TokenStream {
    if !types::mentions(input.to_token_stream(), &|name| name == "deprecated") {
        return items;
    }
    quote!(#[allow(deprecated)] const _: () = { #items };)
}

fn enclose(crate_path: &TokenStream, items: &TokenStream, errors: Errors) -> TokenStream {
    let errors = errors.into_tokens();
    quote! {
        #errors
        const _: () = {
            use #crate_path::__private as __tp;
            #items
        };
    }
}

/// The name of a unit variant of one of prompt-core's enums.
fn variant_name(variant: impl Debug) -> Ident {
    Ident::new(&format!("{variant:?}"), Span::call_site())
}

/// Errors point at `span`, while lints still see generated code.
fn located_at(span: Span) -> Span {
    Span::call_site().located_at(span)
}

fn option(value: Option<impl ToTokens>) -> TokenStream {
    value.map_or_else(|| quote!(__tp::None), |value| quote!(__tp::Some(#value)))
}
