//! The impls through which a running template reads a value.

use proc_macro2::TokenStream;
use prompt_core::types::shape::{InJson, Spread};
use quote::quote;
use syn::{DeriveInput, Generics};

use super::read::{self, Owner};
use crate::model::{Field, Reading, Source};

/// The bodies of the methods of `Record`.
pub struct RecordBodies {
    pub names: TokenStream,
    pub field: TokenStream,
    /// `None` if every field is an ordinary one.
    pub placement: Option<TokenStream>,
}

impl RecordBodies {
    /// `is_merged` tells whether serde may merge a variant's unnamed data into an object.
    pub fn new(input: &DeriveInput, fields: &[Field<'_>], owner: Owner, is_merged: bool) -> Self {
        let (names, count) = (fields.iter().map(|field| &field.name), fields.len());
        let values = fields.iter().enumerate().map(|(index, field)| match field.shrink {
            Some(_) => quote!(__tp::Record::__shrunk(self, #index, __scratch).value),
            None => read::value(field, owner),
        });
        let indices = 0..count;
        let mut field = quote!(match __index { #(#indices => #values,)* _ => __tp::Value::Absent });
        if fields.iter().any(|field| field.spread == Spread::Flatten) {
            field = quote!({
                let (__index, __inner) = __tp::split_index(__index, #count);
                let __own = #field;
                __inner.map_or(__own, |__inner| __own.spread_field(__inner, __scratch))
            });
        }
        let special = Vec::from_iter(fields.iter().enumerate().filter_map(|(index, field)| {
            placement(input, field, owner, is_merged).map(|placement| quote!(#index => #placement,))
        }));
        let placement = (!special.is_empty())
            .then(|| quote!(match __index { #(#special)* _ => __tp::Placement::PLAIN }));
        Self { names: quote!(&[#(#names),*]), field, placement }
    }

    /// The impl, with `more` methods.
    pub fn implement(
        &self,
        input: &DeriveInput,
        generics: &Generics,
        more: &TokenStream,
    ) -> TokenStream {
        let Self { names, field, placement } = self;
        let placement = placement.iter();
        let methods = quote! {
            #[inline]
            fn names(&self) -> &[&::core::primitive::str] {
                #names
            }

            #[inline]
            fn field<'__v>(&'__v self, __index: ::core::primitive::usize, __scratch: &'__v __tp::Scratch) -> __tp::Value<'__v> {
                #field
            }

            #(fn placement(&self, __index: ::core::primitive::usize) -> __tp::Placement {
                #placement
            })*

            #more
        };
        implement(&quote!(Record), input, generics, &methods)
    }
}

/// A field's `Placement`, unless it is the ordinary one.
fn placement(
    input: &DeriveInput,
    field: &Field<'_>,
    owner: Owner,
    is_merged: bool,
) -> Option<TokenStream> {
    let is_flattened = field.spread == Spread::Flatten;
    let is_merged = field.is_flattened_by_serde || is_merged && field.spread == Spread::Payload;
    let is_computed = matches!(field.source, Source::Computed)
        || field.stored().iter().any(|(.., reading)| matches!(reading, Reading::With(_)));
    if !is_flattened && !is_merged && !is_computed && field.in_json == InJson::Always {
        return None;
    }
    let is_in_json = match (&field.omit_if, &field.source) {
        (Some(is_omitted), Source::Stored { position, .. }) => {
            let data = read::reference(&field.member, *position, owner);
            quote!(!#is_omitted(#data))
        }
        _ if field.in_json == InJson::Never => quote!(false),
        _ => quote!(true),
    };
    let shape = read::shape(field, input);
    let is_unit_enum =
        if is_merged { quote!(const { #shape.is_unit_enum() }) } else { quote!(false) };
    Some(quote! {
        __tp::Placement {
            is_flattened: #is_flattened,
            is_in_json: #is_in_json,
            is_computed: #is_computed,
            is_unit_enum: #is_unit_enum,
        }
    })
}

/// The impl of `PromptData`. `value` is the body of its method.
pub fn data_impl(
    input: &DeriveInput,
    generics: &Generics,
    shape: &TokenStream,
    value: &TokenStream,
) -> TokenStream {
    let items = quote! {
        const SHAPE: __tp::Shape<'static> = #shape;

        #[inline]
        fn prompt_value<'__v>(&'__v self, __scratch: &'__v __tp::Scratch) -> __tp::Value<'__v> {
            #value
        }
    };
    let data = implement(&quote!(PromptData), input, generics, &items);
    quote!(use __tp::UnknownShape as _; #data)
}

/// Stands in for a type whose derive failed, so that code which uses it adds no errors.
pub fn stub_data_impl(input: &DeriveInput) -> TokenStream {
    data_impl(input, &input.generics, &quote!(__tp::Shape::Unknown), &quote!(__tp::Value::Absent))
}

/// The impl of `MapKey`, for a type that is its own lookup key. `parsed` is the `Option<Self>` that
/// `__text` spells.
pub fn key_impl(input: &DeriveInput, generics: &Generics, parsed: &TokenStream) -> TokenStream {
    let items = quote! {
        type Lookup = Self;

        fn with_lookup<__R>(
            __text: &::core::primitive::str,
            __find: impl ::core::ops::FnOnce(&Self) -> __tp::Option<__R>,
        ) -> __tp::Option<__R> {
            __tp::Option::and_then(#parsed, |__key| __find(&__key))
        }
    };
    implement(&quote!(MapKey), input, generics, &items)
}

/// An impl of one of the library's traits for the derived type.
pub fn implement(
    name: &TokenStream,
    input: &DeriveInput,
    generics: &Generics,
    items: &TokenStream,
) -> TokenStream {
    let (ident, (parameters, arguments, bounds)) = (&input.ident, generics.split_for_impl());
    quote! {
        #[automatically_derived]
        impl #parameters __tp::#name for #ident #arguments #bounds {
            #items
        }
    }
}
