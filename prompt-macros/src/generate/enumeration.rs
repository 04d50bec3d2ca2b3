//! The impls of an enum.

use proc_macro2::TokenStream;
use prompt_core::base::names::field_key;
use prompt_core::types::shape::{Form, Tagging};
use quote::quote;
use syn::ext::IdentExt;
use syn::{DataEnum, DeriveInput};

use super::describe::Describer;
use super::read::{self, Owner};
use super::record::{self, RecordBodies};
use super::tokens::variant_name;
use crate::attributes::description;
use crate::model::{Enumeration, Field, Variant};

pub fn enumeration(input: &DeriveInput, data: &DataEnum, model: &Enumeration<'_>) -> TokenStream {
    let own_name = input.ident.unraw().to_string();
    let names = Vec::from_iter(model.variants.iter().map(|variant| &variant.name));
    let idents = Vec::from_iter(model.variants.iter().map(|variant| variant.ident));
    let variants =
        quote!(__tp::Variants { name: #own_name, variants: &[#(#names),*], is_role: false });
    if !model.is_unit {
        return with_data(input, model, &variants);
    }
    let value = quote!(match *self { #(Self::#idents { .. } => __tp::Value::Text(#names),)* });
    let shape = quote!(__tp::Shape::Enum(&#variants));
    let mut items = record::data_impl(input, &input.generics, &shape, &value);
    if data.variants.iter().all(|variant| variant.fields.is_empty()) {
        let lookup = quote!(
            type Lookup = Self;
        );
        items.extend(record::implement(&quote!(MapKey), input, &input.generics, &lookup));
    }
    items
}

fn with_data(input: &DeriveInput, model: &Enumeration<'_>, names: &TokenStream) -> TokenStream {
    let generics = read::bounded(input, model.variants.iter().flat_map(|variant| &variant.fields));
    let mut describer = Describer::new(input);
    let variants = Vec::from_iter(
        model.variants.iter().map(|variant| describe(variant, model.tagging(), &mut describer)),
    );
    let (about, tagging) = (description(&input.attrs), tagging(model.tagging()));
    let shape = quote! {
        __tp::Shape::Union(&__tp::Union {
            names: #names,
            description: #about,
            tagging: #tagging,
            variants: &[#(#variants),*],
        })
    };
    let checks = describer.instance_checks;
    let data =
        record::data_impl(input, &generics, &shape, &quote!(#checks __tp::Value::Variant(self)));
    let record = record_bodies(input, model).implement(input, &generics, &quote!());
    let variant = record::implement(&quote!(Variant), input, &generics, &variant_methods(model));
    quote!(#data #record #variant)
}

fn tagging(tagging: Tagging<'_>) -> TokenStream {
    match tagging {
        Tagging::External => quote!(__tp::Tagging::External),
        Tagging::Internal { tag } => quote!(__tp::Tagging::Internal { tag: #tag }),
        Tagging::Adjacent { tag, content } => {
            quote!(__tp::Tagging::Adjacent { tag: #tag, content: #content })
        }
        Tagging::Untagged => quote!(__tp::Tagging::Untagged),
    }
}

/// The shape of one variant.
fn describe(
    variant: &Variant<'_>,
    tagging: Tagging<'_>,
    describer: &mut Describer<'_>,
) -> TokenStream {
    let Variant { name, description, fields, is_untagged, .. } = variant;
    let mut described = Vec::from_iter(fields.iter().map(|field| describer.field(field)));
    let mut checked = &fields[..];
    if let Tagging::Adjacent { content, .. } = tagging
        && !is_untagged
    {
        let key = String::from_iter(field_key(content));
        match variant.form {
            Form::Unit => {}
            Form::Unnamed => {
                let value = &described[0];
                described[0] = quote! {
                    __tp::Field { name: #content, key: #key, spread: __tp::Spread::No, ..#value }
                };
            }
            Form::Named => {
                let link = describer.link(name, "", &described, std::mem::take(&mut checked), None);
                described =
                    vec![quote!(__tp::Field::new(#content, #key, __tp::Shape::Struct(#link)))];
            }
        }
    }
    let link = describer.link(name, description, &described, checked, None);
    let form = variant_name(variant.form);
    quote!(__tp::VariantShape { form: __tp::Form::#form, untagged: #is_untagged, fields: #link })
}

/// As a record, an enum is the data of its current variant.
fn record_bodies(input: &DeriveInput, model: &Enumeration<'_>) -> RecordBodies {
    let (mut names, mut fields, mut placements) = (Vec::new(), Vec::new(), Vec::new());
    for variant in &model.variants {
        let is_merged = variant.is_untagged
            || matches!(model.tagging(), Tagging::Internal { .. } | Tagging::Untagged);
        let bodies = RecordBodies::new(input, &variant.fields, Owner::Variant, is_merged);
        let bindings =
            variant.fields.iter().flat_map(Field::stored).map(|(member, position, ..)| {
                let binding = read::binding(position);
                quote!(#member: #binding,)
            });
        let ident = variant.ident;
        let pattern = quote!(Self::#ident { #(#bindings)* .. });
        let RecordBodies { names: own_names, field, placement } = bodies;
        names.push(quote!(Self::#ident { .. } => #own_names,));
        fields.push(quote!(#pattern => #field,));
        placements.extend(placement.map(|placement| quote!(#pattern => #placement,)));
    }
    let others =
        (placements.len() < model.variants.len()).then(|| quote!(_ => __tp::Placement::PLAIN));
    RecordBodies {
        names: quote!(match self { #(#names)* }),
        field: quote!(match self { #(#fields)* }),
        placement: (!placements.is_empty()).then(|| quote!(match self { #(#placements)* #others })),
    }
}

fn variant_methods(model: &Enumeration<'_>) -> TokenStream {
    let variants = || model.variants.iter();
    let idents = Vec::from_iter(variants().map(|variant| variant.ident));
    let names = Vec::from_iter(variants().map(|variant| &variant.name));
    let forms = variants().map(|variant| variant_name(variant.form));
    let untagged = variants().map(|variant| variant.is_untagged);
    let is_untagged = variants().any(|variant| variant.is_untagged).then(|| {
        quote! {
            #[inline]
            fn is_untagged(&self) -> ::core::primitive::bool {
                match self { #(Self::#idents { .. } => #untagged,)* }
            }
        }
    });
    let tagging = tagging(model.tagging());
    quote! {
        #[inline]
        fn name(&self) -> &::core::primitive::str {
            match self { #(Self::#idents { .. } => #names,)* }
        }

        #[inline(always)]
        fn is_named(&self, __name: &::core::primitive::str) -> ::core::primitive::bool {
            match self { #(Self::#idents { .. } => __name == #names,)* }
        }

        #[inline]
        fn form(&self) -> __tp::Form {
            match self { #(Self::#idents { .. } => __tp::Form::#forms,)* }
        }

        #[inline]
        fn data(&self) -> &dyn __tp::Record {
            self
        }

        #[inline]
        fn tagging(&self) -> __tp::Tagging<'_> {
            #tagging
        }

        #is_untagged
    }
}
