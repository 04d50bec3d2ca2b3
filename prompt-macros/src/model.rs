//! A type's fields and variants, as templates will see them.

use proc_macro2::{Ident, TokenStream};
use prompt_core::base::names::{continues_name, fold, starts_name};
use prompt_core::types::shape::Required;
use syn::ext::IdentExt;
use syn::{DataEnum, Fields, Member, Type};

use crate::attributes::{self, Place, Settings};
use crate::case::Case;
use crate::errors::Errors;

/// A field that is not skipped.
pub struct Field<'i> {
    pub member: Member,
    pub ty: &'i Type,
    pub name: String,
    pub key: String,
    pub description: String,
    pub reading: Reading,
    pub required: Required,
    pub allow_unused: bool,
    /// The literal as written, and as an `Example`.
    pub example: Option<(TokenStream, TokenStream)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    Itself,
    Display,
    Json,
    /// Its attributes have a mistake, so nothing is asked of its type.
    Broken,
}

pub fn fields<'i>(fields: &'i Fields, place: Place, errors: &mut Errors) -> Vec<Field<'i>> {
    let mut visible: Vec<Field<'i>> = Vec::new();
    for (field, member) in fields.iter().zip(fields.members()) {
        let Some(field) = read_field(field, member, place, errors) else { continue };
        match visible.iter().find(|other| other.key == field.key) {
            Some(other) => errors.at(
                &field.member,
                format!(
                    "`{}` and `{}` are one name to a template, which ignores case and underscores",
                    other.name, field.name
                ),
                "give one of them `#[prompt(rename = \"…\")]` or `#[prompt(skip)]`",
            ),
            None => visible.push(field),
        }
    }
    visible
}

fn read_field<'i>(
    field: &'i syn::Field,
    member: Member,
    place: Place,
    errors: &mut Errors,
) -> Option<Field<'i>> {
    let errors_before = errors.count();
    let settings = Settings::read(&field.attrs, place, errors);
    for other in ["required", "display", "json", "example", "rename"] {
        settings.exclude(
            "skip",
            other,
            "no template sees a skipped field; remove one of the two",
            errors,
        );
    }
    settings.exclude(
        "display",
        "json",
        "choose `display` for text, or `json` for structure",
        errors,
    );
    settings.exclude(
        "required",
        "allow_unused",
        "a required field must be used; remove one of the two",
        errors,
    );
    if settings.has("skip") {
        return None;
    }
    let renamed = settings.string("rename", errors).and_then(|literal| {
        let name = literal.value();
        let is_name = name.starts_with(starts_name) && name.chars().all(continues_name);
        if !is_name {
            let help = "use letters, digits and `_`, and start with a letter";
            errors.at(literal, format!("a template could not write `{name}` as a field"), help);
        }
        is_name.then_some(name)
    });
    let name = renamed.unwrap_or_else(|| match &member {
        Member::Named(ident) => ident.unraw().to_string(),
        Member::Unnamed(position) => position.index.to_string(),
    });
    let example = settings
        .tokens("example")
        .and_then(|value| Some((value.clone(), attributes::example(value, errors)?)));
    let reading = match () {
        () if errors.count() > errors_before => Reading::Broken,
        () if settings.has("display") => Reading::Display,
        () if settings.has("json") => Reading::Json,
        () => Reading::Itself,
    };
    Some(Field {
        member,
        ty: &field.ty,
        key: fold(&name).collect(),
        name,
        description: attributes::description(&field.attrs),
        reading,
        required: if settings.has("required") && reading != Reading::Broken {
            Required::Somewhere
        } else {
            Required::No
        },
        allow_unused: settings.has("allow_unused") || reading == Reading::Broken,
        example,
    })
}

pub struct Variant<'i> {
    pub ident: &'i Ident,
    pub name: String,
}

pub fn variants<'i>(
    data: &'i DataEnum,
    rename_all: Option<Case>,
    errors: &mut Errors,
) -> Vec<Variant<'i>> {
    let mut variants: Vec<Variant<'i>> = Vec::new();
    for variant in &data.variants {
        let ident = &variant.ident;
        if !variant.fields.is_empty() {
            errors.at(
                &variant.fields,
                format!("`{ident}` has data, but templates can read only enums of plain names"),
                "use a struct with optional fields; or drop this derive, and mark the field that \
                 holds the enum `#[prompt(display)]` or `#[prompt(json)]`",
            );
        }
        let renamed =
            Settings::read(&variant.attrs, Place::Variant, errors).string("rename", errors);
        if let Some(empty) = renamed.as_ref().filter(|literal| literal.value().is_empty()) {
            errors.at(
                empty,
                "a variant's name cannot be empty",
                "for no value, make the field an `Option`",
            );
        }
        let own = ident.unraw().to_string();
        let name = renamed.map_or_else(
            || rename_all.map_or(own.clone(), |case| case.0(&own)),
            |literal| literal.value(),
        );
        if let Some(other) = variants.iter().find(|other| other.name == name) {
            let message =
                format!("`{}` and `{ident}` are both `{name}` to a template", other.ident);
            errors.at(ident, message, "give one of them another `#[prompt(rename = \"…\")]`");
        }
        variants.push(Variant { ident, name });
    }
    variants
}
