//! The two expressions of a field: its shape, and its value.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{DeriveInput, Generics, Member, Type, parse_quote};

use super::tokens::located_at;
use super::types::{self, Layer};
use crate::model::{Field, Reading, Source};

/// What has a field, which decides how generated code reaches it.
#[derive(Clone, Copy)]
pub enum Owner {
    /// Through `self`.
    Struct,
    /// Through the [`binding`]s of a pattern.
    Variant,
    /// Through `__prompt`, in a closure that may capture nothing.
    Argument,
}

/// The name that a variant's pattern gives the field at `position`.
pub fn binding(position: usize) -> Ident {
    format_ident!("__field{position}")
}

/// A reference to a Rust field.
pub fn reference(member: &Member, position: usize, owner: Owner) -> TokenStream {
    match owner {
        Owner::Struct => quote!(&self.#member),
        Owner::Argument => quote!(&__prompt.#member),
        Owner::Variant => binding(position).into_token_stream(),
    }
}

/// The adapter that reads a type through `Display` or `Serialize`, or else as itself.
fn adapter(ty: &Type, reading: &Reading) -> TokenStream {
    fn through(ty: &Type, leaf: TokenStream, span: Span) -> TokenStream {
        let Some((layer, inner)) = types::peel(ty) else { return leaf };
        let inner = through(inner, leaf, span);
        match layer {
            Layer::Option => quote_spanned!(span=> __tp::InOption<#inner>),
            Layer::Pointer => quote_spanned!(span=> __tp::InPointer<#inner>),
            Layer::List => quote_spanned!(span=> __tp::InList<#inner>),
            Layer::Vec => quote_spanned!(span=> __tp::InPointer<__tp::InList<#inner>>),
        }
    }
    let span = located_at(ty.span());
    match reading {
        Reading::Display => through(ty, quote_spanned!(span=> __tp::AsText), span),
        Reading::Json => through(ty, quote_spanned!(span=> __tp::AsJson), span),
        _ => quote!(__tp::AsItself),
    }
}

/// The `Computed` for a `with`. A closure calls the function, so that `fn(&str)` takes a `String`.
fn with(ty: &Type, function: &TokenStream) -> TokenStream {
    let span = located_at(function.span());
    quote_spanned!(span=> __tp::computed::<#ty, _, _>(|__source| #function(__source)))
}

/// The `Computed` for a method.
fn method(name: &Member) -> TokenStream {
    quote_spanned!(located_at(name.span())=> __tp::computed::<Self, _, _>(|__source| __source.#name()))
}

/// The expression that reads a field. This is the one place where an unreadable type is an error.
pub fn value(field: &Field<'_>, owner: Owner) -> TokenStream {
    let (position, ty, reading) = match &field.source {
        Source::Stored { position, ty, reading } => (*position, ty, reading),
        Source::Computed => {
            let method = method(&field.member);
            let owner =
                if matches!(owner, Owner::Argument) { quote!(__prompt) } else { quote!(self) };
            return quote!(#method.read(#owner, __scratch));
        }
        Source::Tuple(parts) => {
            let parts = parts.iter().map(|part| value(part, owner));
            return quote!(__scratch.list([#(#parts),*]));
        }
        Source::Text(text) => return quote!(__tp::Value::Text(#text)),
        Source::Null => return quote!(__tp::Value::Json(__tp::JsonScalar::Null)),
    };
    let data = reference(&field.member, position, owner);
    match reading {
        Reading::Broken => quote!({ let _ = #data; __tp::Value::Absent }),
        Reading::Itself => quote!(<#ty as __tp::PromptData>::prompt_value(#data, __scratch)),
        Reading::Display | Reading::Json => {
            let adapter = adapter(ty, reading);
            quote!(<#adapter as __tp::Adapter<#ty>>::read(#data, __scratch))
        }
        Reading::With(function) => {
            let function = with(ty, function);
            quote!(#function.read(#data, __scratch))
        }
        Reading::SerializeWith(function) => {
            quote!(__tp::serialized_with(#data, |__data, __to| #function(__data, __to), __scratch))
        }
    }
}

/// The constant expression for a field's shape.
pub fn shape(field: &Field<'_>, input: &DeriveInput) -> TokenStream {
    // A generic type's shapes are written inside its impl, and all others in a static.
    let placed =
        |tokens| if types::is_generic(input) { tokens } else { types::outside_impl(tokens, input) };
    let returned = |computed: TokenStream| placed(quote!(#computed.shape));
    match &field.source {
        Source::Stored { reading: Reading::Broken, .. } => quote!(__tp::Shape::Unknown),
        Source::Stored { ty, reading: Reading::With(function), .. } => returned(with(ty, function)),
        Source::Stored { reading: Reading::SerializeWith(_), .. } => {
            quote!(<__tp::AsJson as __tp::Adapter<()>>::SHAPE)
        }
        Source::Stored { ty, reading, .. } => {
            let (adapter, ty) = (adapter(ty, reading), placed(ty.to_token_stream()));
            quote!(__tp::ShapeOf::<#adapter, #ty>::SHAPE)
        }
        Source::Computed => returned(method(&field.member)),
        Source::Tuple(parts) => {
            let parts = parts.iter().map(|part| shape(part, input));
            quote!(__tp::Shape::Tuple(&[#(#parts),*]))
        }
        Source::Text(_) => quote!(__tp::Shape::Text),
        Source::Null => quote!(__tp::Shape::Json),
    }
}

/// The type's generics, with a bound for each field that depends on a type parameter.
pub fn bounded<'f>(
    input: &DeriveInput,
    fields: impl IntoIterator<Item = &'f Field<'f>>,
) -> Generics {
    let mut generics = input.generics.clone();
    let is_parameter = |name: &Ident| input.generics.type_params().any(|own| own.ident == *name);
    for (_, _, ty, reading) in fields.into_iter().flat_map(Field::stored) {
        if !types::mentions(ty.to_token_stream(), &is_parameter) {
            continue;
        }
        let core = types::core_of(ty);
        generics.make_where_clause().predicates.push(match reading {
            Reading::Itself => parse_quote!(#core: __tp::PromptData),
            Reading::Display => parse_quote!(#core: ::core::fmt::Display),
            Reading::Json => parse_quote!(__tp::AsJson: __tp::Adapter<#core>),
            Reading::With(_) | Reading::SerializeWith(_) | Reading::Broken => continue,
        });
    }
    generics
}
