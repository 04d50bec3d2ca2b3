//! Looking into, and rewriting, the types that a user wrote.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{DeriveInput, GenericArgument, PathArguments, Type};

/// Whether the type has type or const parameters, and so no single shape.
pub fn is_generic(input: &DeriveInput) -> bool {
    input.generics.lifetimes().count() < input.generics.params.len()
}

/// The derived type with every lifetime `'static`.
pub fn static_self(input: &DeriveInput) -> TokenStream {
    let (ident, lifetimes) = (&input.ident, input.generics.lifetimes().map(|_| quote!('static)));
    quote!(#ident<#(#lifetimes),*>)
}

/// A field's type as it can be written outside the impl: without its lifetimes and `Self`.
pub fn outside_impl(tokens: TokenStream, input: &DeriveInput) -> TokenStream {
    let is_own_lifetime =
        |name: &Ident| input.generics.lifetimes().any(|param| param.lifetime.ident == *name);
    let mut follows_quote = false;
    let rewrite = |token: TokenTree| {
        let is_lifetime = std::mem::replace(&mut follows_quote, is_quote(&token));
        match token {
            TokenTree::Ident(name) if is_lifetime && is_own_lifetime(&name) => {
                Ident::new("static", name.span()).into_token_stream()
            }
            TokenTree::Ident(name) if name == "Self" => static_self(input),
            TokenTree::Group(group) => {
                let mut rewritten =
                    Group::new(group.delimiter(), outside_impl(group.stream(), input));
                rewritten.set_span(group.span());
                rewritten.into_token_stream()
            }
            other => other.into(),
        }
    };
    tokens.into_iter().map(rewrite).collect()
}

fn is_quote(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == '\'')
}

/// Whether `tokens` have a wanted name that is neither a lifetime nor the tail of a path.
pub fn mentions(tokens: TokenStream, is_wanted: &dyn Fn(&Ident) -> bool) -> bool {
    let mut is_qualified = false;
    tokens.into_iter().any(|token| {
        let qualifies =
            is_quote(&token) || matches!(&token, TokenTree::Punct(punct) if punct.as_char() == ':');
        let was_qualified = std::mem::replace(&mut is_qualified, qualifies);
        match token {
            TokenTree::Ident(name) => !was_qualified && is_wanted(&name),
            TokenTree::Group(group) => mentions(group.stream(), is_wanted),
            _ => false,
        }
    })
}

/// What `display` and `json` look through.
pub enum Layer {
    Option,
    Pointer,
    List,
    /// A pointer to a list.
    Vec,
}

/// The outermost layer of a type, and what is inside it.
pub fn peel(ty: &Type) -> Option<(Layer, &Type)> {
    match ty {
        Type::Group(group) => peel(&group.elem),
        Type::Paren(paren) => peel(&paren.elem),
        Type::Reference(reference) => Some((Layer::Pointer, &reference.elem)),
        Type::Slice(slice) => Some((Layer::List, &slice.elem)),
        Type::Array(array) => Some((Layer::List, &array.elem)),
        Type::Path(path) => {
            let last = path.path.segments.last()?;
            let layer = match last.ident.to_string().as_str() {
                "Option" => Layer::Option,
                "Vec" => Layer::Vec,
                "Box" | "Rc" | "Arc" => Layer::Pointer,
                _ => return None,
            };
            let PathArguments::AngleBracketed(arguments) = &last.arguments else { return None };
            let Some(GenericArgument::Type(inner)) = arguments.args.first() else { return None };
            Some((layer, inner))
        }
        _ => None,
    }
}

/// The type inside all layers.
pub fn core_of(ty: &Type) -> &Type {
    peel(ty).map_or(ty, |(_, inner)| core_of(inner))
}
