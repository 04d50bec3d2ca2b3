//! Looking into, and rewriting, the types that a user wrote.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{DeriveInput, GenericArgument, PathArguments, Type};

/// Whether the type has type or const parameters, and so no single shape.
pub fn is_generic(input: &DeriveInput) -> bool {
    input.generics.lifetimes().count() < input.generics.params.len()
}

/// The derived type with every lifetime `'static`, as a type or in an expression.
pub fn static_self(input: &DeriveInput) -> TokenStream {
    let (ident, lifetimes) = (&input.ident, input.generics.lifetimes().map(|_| quote!('static)));
    quote!(#ident::<#(#lifetimes),*>)
}

/// A type or path as it can be written outside the impl: without its lifetimes and `Self`.
pub fn outside_impl(tokens: TokenStream, input: &DeriveInput) -> TokenStream {
    let is_own = |name: &Ident| input.generics.lifetimes().any(|own| own.lifetime.ident == *name);
    rewrite(tokens, &|name, is_lifetime| match is_lifetime {
        true => is_own(name).then(|| Ident::new("static", name.span()).into_token_stream()),
        false => (name == "Self").then(|| static_self(input)),
    })
}

/// A type with each of its lifetimes left to inference.
pub fn without_lifetimes(ty: &Type) -> TokenStream {
    rewrite(ty.to_token_stream(), &|name, is_lifetime| {
        is_lifetime.then(|| Ident::new("_", name.span()).into_token_stream())
    })
}

/// Replaces each name for which `replace` gives tokens. It is told whether the name is a lifetime.
fn rewrite(
    tokens: TokenStream,
    replace: &dyn Fn(&Ident, bool) -> Option<TokenStream>,
) -> TokenStream {
    let mut follows_quote = false;
    let rewrite_one = |token: TokenTree| {
        let is_lifetime = std::mem::replace(&mut follows_quote, is_quote(&token));
        match &token {
            TokenTree::Ident(name) => replace(name, is_lifetime).unwrap_or_else(|| token.into()),
            TokenTree::Group(group) => {
                let mut rewritten = Group::new(group.delimiter(), rewrite(group.stream(), replace));
                rewritten.set_span(group.span());
                rewritten.into_token_stream()
            }
            _ => token.into(),
        }
    };
    tokens.into_iter().map(rewrite_one).collect()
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
