//! `#[derive(PromptData)]`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Data, DeriveInput, Fields, parse_quote};

use super::describe::Describer;
use super::enumeration::enumeration;
use super::read::{self, Owner};
use super::record::{self, RecordBodies};
use super::tokens::{enclose, serde_warning};
use super::types;
use crate::attributes::{Place, Settings};
use crate::errors::Errors;
use crate::model::{Enumeration, Field, Reading, Serde, Source, Structure};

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
    let mut serde = Serde::new(&input.attrs, &settings, &mut errors);
    let items = impls(input, &settings, &mut serde, &mut errors);
    let (items, warning) =
        (items.unwrap_or_else(|| record::stub_data_impl(input)), serde_warning(&serde));
    enclose(input, &settings.crate_path(&mut errors), &quote!(#items #warning), errors)
}

fn impls(
    input: &DeriveInput,
    settings: &Settings,
    serde: &mut Serde,
    errors: &mut Errors,
) -> Option<TokenStream> {
    match &input.data {
        Data::Enum(data) => {
            let model = Enumeration::new(data, settings, serde, errors);
            check_recursion(
                input,
                model.variants.iter().flat_map(|variant| &variant.fields),
                errors,
            )?;
            // A template may be written for the names that were meant.
            (errors.count() == 0).then(|| enumeration(input, data, &model))
        }
        Data::Struct(data) => {
            match Structure::of_data(&input.ident, &data.fields, settings, serde, errors)? {
                Structure::Named(fields) => {
                    check_recursion(input, &fields, errors).map(|()| structure(input, &fields))
                }
                Structure::Wrapper(field) => {
                    check_recursion(input, [&*field], errors)?;
                    Some(wrapper(input, &data.fields, &field))
                }
            }
        }
        Data::Union(data) => {
            errors.at(data.union_token, "templates cannot read a union", "use a struct or an enum");
            None
        }
    }
}

fn structure(input: &DeriveInput, fields: &[Field<'_>]) -> TokenStream {
    let (generics, mut describer) = (read::bounded(input, fields), Describer::new(input));
    let (link, checks) = (describer.structure(fields, None), describer.instance_checks);
    let (shape, value) =
        (quote!(__tp::Shape::Struct(#link)), quote!(#checks __tp::Value::Record(self)));
    let data = record::data_impl(input, &generics, &shape, &value);
    let record = RecordBodies::new(input, fields, Owner::Struct, false);
    let record = record.implement(input, &generics, &quote!());
    quote!(#data #record)
}

fn wrapper(input: &DeriveInput, declared: &Fields, field: &Field<'_>) -> TokenStream {
    let link = Describer::new(input).structure(std::slice::from_ref(field), None);
    let (shape, value) = (quote!(__tp::Shape::Newtype(#link)), read::value(field, Owner::Struct));
    let mut items = record::data_impl(input, &read::bounded(input, [field]), &shape, &value);
    if let Source::Stored { ty, reading: Reading::Itself, .. } = &field.source
        && declared.len() == 1
        && input.generics.params.is_empty()
    {
        // It is a map key if what it wraps is one. `for<'_>` makes a false bound no error.
        let (mut generics, member) = (input.generics.clone(), &field.member);
        generics.make_where_clause().predicates.push(parse_quote!(for<'__k> #ty: __tp::OwnedKey));
        let parsed =
            quote!(<#ty as __tp::OwnedKey>::parse(__text).map(|__key| Self { #member: __key }));
        items.extend(record::key_impl(input, &generics, &parsed));
    }
    items
}

/// A generic type's shape is a constant, not a static, so it cannot refer to itself.
fn check_recursion<'f>(
    input: &DeriveInput,
    fields: impl IntoIterator<Item = &'f Field<'f>>,
    errors: &mut Errors,
) -> Option<()> {
    let is_own_name = |name: &syn::Ident| *name == input.ident || name == "Self";
    let recursive = fields.into_iter().flat_map(Field::stored).find(|(_, _, ty, reading)| {
        matches!(reading, Reading::Itself) && types::mentions(ty.to_token_stream(), &is_own_name)
    });
    let Some((_, _, ty, _)) = recursive.filter(|_| types::is_generic(input)) else {
        return Some(());
    };
    let name = &input.ident;
    let help = "use a concrete type for the parameter, or mark this field `#[prompt(skip)]`";
    errors.at(
        ty,
        format!("`{name}` is both generic and recursive, which templates cannot read"),
        help,
    );
    None
}
