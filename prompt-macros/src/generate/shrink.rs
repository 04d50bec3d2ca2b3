//! `shrink(..)`: reading a prompt's fields as a token budget leaves them.

use proc_macro2::TokenStream;
use prompt_core::types::shape::Keep;
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;

use super::read::{self, Owner};
use super::tokens::located_at;
use crate::errors::with_help;
use crate::model::Field;

/// The constants that describe and check the fields with `shrink`, and the method of `Record` that
/// reads them. Both are empty for a prompt that has none.
pub fn shrinking(prompt: &str, fields: &[Field<'_>]) -> (TokenStream, TokenStream) {
    let (mut constants, mut arms) = (TokenStream::new(), TokenStream::new());
    for (index, field) in fields.iter().enumerate().filter(|(_, field)| field.shrink.is_some()) {
        let help = if field.shrink.is_some_and(|rule| rule.keep == Some(Keep::Task)) {
            "`keep = \"task\"` takes only `Messages`; for anything else, write `keep = \"last\"`"
        } else {
            "`shrink` takes text, a list, `Messages` or an `Option`; make it an `Option` to drop it \
             whole, or for a nested prompt put `shrink` on that prompt's own fields"
        };
        let refusal = with_help(format!("the type of `{}` cannot shrink", field.name), help);
        let (constant, value) =
            (format_ident!("__SHRINK{index}"), read::value(field, Owner::Argument));
        let described = quote_spanned!(located_at(field.member.span())=> __tp::shrinkable(#prompt, __LINK, #index, #refusal));
        constants.extend(quote!(const #constant: &__tp::ShrinkableField<'static> = &#described;));
        arms.extend(
            quote!(#index => __scratch.shrunk(self, |__prompt, __scratch| (#value, #constant)),),
        );
    }
    let method = quote! {
        #[inline]
        fn __shrunk<'__v>(&'__v self, __index: ::core::primitive::usize, __scratch: &'__v __tp::Scratch) -> __tp::Shrunk<'__v> {
            match __index { #arms _ => __tp::Shrunk::NOTHING }
        }
    };
    (constants, if arms.is_empty() { arms } else { method })
}
