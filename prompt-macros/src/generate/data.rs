//! `#[derive(PromptData)]`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{Data, DataEnum, DeriveInput, Fields};

use super::{enclose, fields, types};
use crate::attributes::{Place, Settings};
use crate::case::CASES;
use crate::errors::Errors;
use crate::model::{self, Field};

pub fn data(input: &DeriveInput) -> TokenStream {
    let mut errors = Errors::default();
    // `Prompt` is most likely derived too, and even a stub would conflict with its impls.
    let as_prompt = Settings::read(&input.attrs, Place::Prompt, &mut Errors::default());
    if let Some(template) = as_prompt.key("path").or(as_prompt.key("source")) {
        errors.at(
            template,
            format!("`{}` has a template, so it cannot derive `PromptData`", input.ident),
            "derive only `Prompt`; a prompt can already be a field of another",
        );
        return errors.into_tokens();
    }
    let place = if matches!(input.data, Data::Enum(_)) { Place::Enum } else { Place::Data };
    let settings = Settings::read(&input.attrs, place, &mut errors);
    let items = match &input.data {
        Data::Enum(data) => unit_enum(input, data, &settings, &mut errors),
        Data::Struct(data) => structure(input, &data.fields, &mut errors),
        Data::Union(data) => {
            errors.at(data.union_token, "templates cannot read a union", "use a struct or an enum");
            None
        }
    };
    let stub = || {
        fields::data_impl(
            input,
            &input.generics,
            &quote!(__tp::Shape::Unknown),
            &quote!(__tp::Value::Absent),
        )
    };
    enclose(&settings.crate_path(&mut errors), &items.unwrap_or_else(stub), errors)
}

fn structure(input: &DeriveInput, written: &Fields, errors: &mut Errors) -> Option<TokenStream> {
    let is_newtype = matches!(written, Fields::Unnamed(_));
    let visible = model::fields(
        written,
        if is_newtype { Place::NewtypeField } else { Place::DataField },
        errors,
    );
    if is_newtype && visible.len() != 1 {
        errors.at(
            written,
            "templates can read a tuple struct only if it wraps one value",
            "name the fields, or use a plain tuple",
        );
        return None;
    }
    if let Some(field) = visible.iter().find(|field| is_generic_and_recursive(input, field)) {
        let message =
            format!("`{}` is both generic and recursive, which templates cannot read", input.ident);
        errors.at(field.ty, message, "use a concrete type for the parameter, or mark this field `#[prompt(skip)]` or `#[prompt(json)]`");
        return None;
    }
    let (generics, (description, link)) =
        (fields::bounded(input, &visible), fields::describe(input, &visible, false));
    let (shape, value, record) = match is_newtype {
        true => (quote!(__tp::Shape::Newtype(#link)), fields::read(&visible[0]), None),
        false => (
            quote!(__tp::Shape::Struct(#link)),
            quote!(__tp::Value::Record(self)),
            Some(fields::record_impl(input, &generics, &visible)),
        ),
    };
    let data = fields::data_impl(input, &generics, &shape, &value);
    Some(quote!(#description #record #data))
}

fn is_generic_and_recursive(input: &DeriveInput, field: &Field<'_>) -> bool {
    types::is_generic(input)
        && field.reading == model::Reading::Itself
        && types::mentions(field.ty.to_token_stream(), &|name| {
            *name == input.ident || name == "Self"
        })
}

fn unit_enum(
    input: &DeriveInput,
    data: &DataEnum,
    settings: &Settings,
    errors: &mut Errors,
) -> Option<TokenStream> {
    let variants = model::variants(data, settings.choice("rename_all", &CASES, errors), errors);
    // A template may be written for the names that were meant.
    if errors.count() > 0 {
        return None;
    }
    let name = input.ident.unraw().to_string();
    let (idents, names): (Vec<_>, Vec<_>) =
        variants.iter().map(|variant| (variant.ident, &variant.name)).unzip();
    let shape = quote!(__tp::Shape::Enum(&__tp::Variants { name: #name, variants: &[#(#names),*], is_role: false }));
    let value = quote!(match *self { #(Self::#idents { .. } => __tp::Value::Text(#names),)* });
    Some(fields::data_impl(input, &input.generics, &shape, &value))
}
