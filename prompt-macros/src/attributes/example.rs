//! The literal of `example = ..`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{Lit, Token, bracketed, token};

use crate::errors::Errors;

/// The tokens of an `Example`.
pub fn example(value: &TokenStream, errors: &mut Errors) -> Option<TokenStream> {
    let help = "write a string, a number, `true`, `false` or a list of them: `[\"a\", \"b\"]`";
    literal
        .parse2(value.clone())
        .map_err(|_| errors.at(value, "`example` takes a literal", help))
        .ok()
}

fn literal(input: ParseStream<'_>) -> syn::Result<TokenStream> {
    if input.peek(token::Bracket) {
        let inside;
        bracketed!(inside in input);
        let items = inside.parse_terminated(literal, Token![,])?.into_iter();
        return Ok(quote!(__tp::Example::List(&[#(#items),*])));
    }
    let variant = match input.parse()? {
        Lit::Str(text) => quote!(Text(#text)),
        Lit::Char(c) => {
            let text = c.value().to_string();
            quote!(Text(#text))
        }
        Lit::Bool(flag) => quote!(Bool(#flag)),
        Lit::Int(int) => {
            let int: i128 = int.base10_parse()?;
            quote!(Int(#int))
        }
        Lit::Float(float) if float.base10_parse::<f64>()?.is_finite() => {
            let float: f64 = float.base10_parse()?;
            quote!(Float(#float))
        }
        other => return Err(syn::Error::new(other.span(), "unsupported literal")),
    };
    Ok(quote!(__tp::Example::#variant))
}
