//! Small pieces that all generated code is made of.

use std::fmt::Debug;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use super::types;
use crate::errors::Errors;
use crate::model::Serde;

/// The errors, and `items` in an anonymous const. `source` is what the macro was given.
pub fn enclose(
    source: impl ToTokens,
    crate_path: &TokenStream,
    items: &TokenStream,
    errors: Errors,
) -> TokenStream {
    // A deprecated item should warn its users, not its own impls. Other items get no `allow`, which
    // would be an error under `forbid(deprecated)`.
    let is_deprecated = types::mentions(source.to_token_stream(), &|name| name == "deprecated");
    let (errors, allow) =
        (errors.into_tokens(), is_deprecated.then(|| quote!(#[allow(deprecated)])));
    quote! {
        #errors
        #allow
        const _: () = {
            use #crate_path::__private as __tp;
            #items
        };
    }
}

/// A warning at the first serde attribute that templates contradict, if there is one.
///
/// A macro can warn only by using something deprecated. The `warn` keeps that a warning in a crate
/// that denies warnings, which built before this one existed.
pub fn serde_warning(serde: &Serde) -> Option<TokenStream> {
    let key = serde.first_contradicted()?;
    let note = format!(
        "templates ignore serde's `{key}` here, so what they see differs from what serde writes\n\
         help: mark the type `#[prompt(serde)]` to follow serde, or `#[prompt(serde = false)]` to \
         keep it as it is"
    );
    let used = quote_spanned!(key.span()=> serde_attribute);
    Some(quote! {
        #[warn(warnings, deprecated)]
        const _: () = {
            #[deprecated(note = #note)]
            const fn #used() {}
            #used()
        };
    })
}

/// The name of a unit variant of one of prompt-core's enums.
pub fn variant_name(variant: impl Debug) -> Ident {
    Ident::new(&format!("{variant:?}"), Span::call_site())
}

/// Errors point at `span`, while lints still see generated code.
pub fn located_at(span: Span) -> Span {
    Span::call_site().located_at(span)
}

pub fn option(value: Option<impl ToTokens>) -> TokenStream {
    value.map_or_else(|| quote!(__tp::None), |value| quote!(__tp::Some(#value)))
}
