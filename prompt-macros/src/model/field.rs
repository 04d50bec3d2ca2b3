//! One field: where its value comes from, and how templates read it.

use proc_macro2::{Ident, Span, TokenStream};
use prompt_core::base::names::{continues_name, field_key, starts_name};
use prompt_core::types::shape::{InJson, Keep, Required, Shrink, Spread};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{Attribute, Member, Type};

use crate::attributes::{self, Place, SerdeAttributes, Settings};
use crate::case::Case;
use crate::errors::Errors;
use crate::model::serde::{Renaming, Serde};

/// A field that is not skipped.
pub struct Field<'i> {
    /// The Rust field, or a computed field's method.
    pub member: Member,
    pub source: Source<'i>,
    pub name: String,
    pub key: String,
    pub description: String,
    pub required: Required,
    pub allow_unused: bool,
    pub is_volatile: bool,
    pub shrink: Option<Shrink>,
    /// The literal as written, and as an `Example`.
    pub example: Option<(TokenStream, TokenStream)>,
    pub spread: Spread,
    /// Whether serde's `flatten` spreads it, which takes more types than ours.
    pub is_flattened_by_serde: bool,
    pub in_json: InJson,
    /// The function of serde's `skip_serializing_if`.
    pub omit_if: Option<TokenStream>,
}

/// Where a field's value comes from.
pub enum Source<'i> {
    /// A Rust field, with its position among those declared.
    Stored { position: usize, ty: &'i Type, reading: Reading },
    /// A method that takes `&self`.
    Computed,
    /// Several unnamed fields together.
    Tuple(Vec<Field<'i>>),
    /// The type's name, which serde writes under a struct's `tag`.
    Text(String),
    /// What serde writes for a unit struct.
    Null,
}

pub enum Reading {
    Itself,
    Display,
    Json,
    /// Through this function, from `with`.
    With(TokenStream),
    /// As the JSON that this function writes, from serde's `serialize_with`.
    SerializeWith(TokenStream),
    /// Its attributes have a mistake, so nothing is asked of its type.
    Broken,
}

/// Settings that exclude each other: the first, those it excludes, and the fix.
const EXCLUSIONS: [(&str, &[&str], &str); 5] = [
    (
        "skip",
        &[
            "required", "display", "json", "with", "flatten", "example", "rename", "shrink",
            "volatile",
        ],
        "no template sees a skipped field; remove one of the two",
    ),
    ("display", &["json"], "choose `display` for text, or `json` for structure"),
    (
        "with",
        &["display", "json"],
        "templates see what the function returns; remove one of the two",
    ),
    (
        "flatten",
        &["required", "display", "json", "example", "rename", "shrink", "volatile"],
        "templates see only the fields inside it; remove one of the two",
    ),
    ("required", &["allow_unused"], "a required field must be used; remove one of the two"),
];

impl<'i> Field<'i> {
    /// A field with no settings.
    pub fn new(name: String, span: Span, source: Source<'i>) -> Self {
        Self {
            member: Member::Unnamed(syn::Index { index: 0, span }),
            source,
            key: field_key(&name).collect(),
            name,
            description: String::new(),
            required: Required::No,
            allow_unused: true,
            is_volatile: false,
            shrink: None,
            example: None,
            spread: Spread::No,
            is_flattened_by_serde: false,
            in_json: InJson::Always,
            omit_if: None,
        }
    }

    /// A declared field, unless it is skipped.
    pub fn declared(
        field: &'i syn::Field,
        position: usize,
        place: Place,
        renaming: &Renaming,
        serde: &mut Serde,
        errors: &mut Errors,
    ) -> Option<Self> {
        let errors_before = errors.count();
        let settings = Settings::read(&field.attrs, place, errors);
        for (first, others, help) in EXCLUSIONS {
            others.iter().for_each(|other| settings.exclude(first, other, help, errors));
        }
        let attributes = SerdeAttributes::read(&field.attrs);
        if settings.has("skip") || is_skipped_by_serde(&settings, &attributes, serde, errors) {
            return None;
        }
        let name = renamed(&settings, errors).unwrap_or_else(|| match &field.ident {
            Some(ident) => {
                serde.name(&ident.unraw().to_string(), &attributes, renaming, Case::of_field)
            }
            None => position.to_string(),
        });
        let reading = reading(&settings, &attributes, serde, errors);
        let member = field.ident.clone().map_or_else(|| position.into(), Member::Named);
        let mut own = Self::with_settings(member, name, &field.attrs, &settings, errors);

        let flatten = attributes.get(&["flatten"]).filter(|_| !settings.has("flatten"));
        own.is_flattened_by_serde = serde.follow(flatten).is_some();
        if own.is_flattened_by_serde {
            let help = "serde flattens this field, so templates see only the fields inside it";
            for key in ["required", "shrink", "volatile"].iter().filter_map(|key| settings.key(key))
            {
                errors.at(key, format!("`{key}` cannot be used with serde's `flatten`"), help);
            }
        }
        if place != Place::UnnamedField
            && let Some(omit_if) = serde.follow(attributes.get(&["skip_serializing_if"]))
        {
            (own.omit_if, own.in_json) = (Some(omit_if.code()), InJson::Sometimes);
        }

        let is_broken = errors.count() > errors_before;
        if !is_broken && (own.is_flattened_by_serde || settings.has("flatten")) {
            own.spread = Spread::Flatten;
        }
        own.allow_unused = is_broken || settings.has("allow_unused");
        own.required = if is_broken { Required::No } else { own.required };
        let reading = if is_broken { Reading::Broken } else { reading };
        Some(Self { source: Source::Stored { position, ty: &field.ty, reading }, ..own })
    }

    /// One entry of `computed(..)`.
    pub fn computed(
        method: Ident,
        docs: &[Attribute],
        settings: &Settings,
        name: String,
        errors: &mut Errors,
    ) -> Self {
        let name = renamed(settings, errors).unwrap_or(name);
        Self::with_settings(Member::Named(method), name, docs, settings, errors)
    }

    /// A computed field, with the settings that any field can have.
    fn with_settings(
        member: Member,
        name: String,
        docs: &[Attribute],
        settings: &Settings,
        errors: &mut Errors,
    ) -> Self {
        let required = settings.choice("required", &[("always", Required::Always)], errors);
        let plainly = if settings.has("required") { Required::Somewhere } else { Required::No };
        let example = settings.tokens("example");
        Self {
            member,
            description: attributes::description(docs),
            required: required.unwrap_or(plainly),
            is_volatile: settings.has("volatile"),
            shrink: settings.has("shrink").then(|| shrink(settings, errors)),
            example: example
                .and_then(|value| Some((value.clone(), attributes::example(value, errors)?))),
            ..Self::new(name, Span::call_site(), Source::Computed)
        }
    }

    /// The Rust fields that its value is made from, as their member, position, type and reading.
    pub fn stored(&self) -> Vec<(&Member, usize, &'i Type, &Reading)> {
        match &self.source {
            Source::Stored { position, ty, reading } => {
                vec![(&self.member, *position, ty, reading)]
            }
            Source::Tuple(parts) => parts.iter().flat_map(Self::stored).collect(),
            Source::Computed | Source::Text(_) | Source::Null => Vec::new(),
        }
    }
}

fn is_skipped_by_serde(
    settings: &Settings,
    attributes: &SerdeAttributes,
    serde: &mut Serde,
    errors: &mut Errors,
) -> bool {
    let Some(skip) = serde.follow(attributes.get(&["skip", "skip_serializing"])) else {
        return false;
    };
    if let Some(setting) = EXCLUSIONS[0].1.iter().find_map(|name| settings.key(name)) {
        let help = "under `#[prompt(serde)]` no template sees this field: remove the setting, or \
            show the value through a method in `#[prompt(computed(method_name))]`";
        errors.at(setting, format!("`{setting}` cannot be used with serde's `{}`", skip.key), help);
    }
    true
}

fn shrink(of_field: &Settings, errors: &mut Errors) -> Shrink {
    let list = of_field.tokens("shrink").cloned().unwrap_or_default();
    let settings = Settings::from_list(list, Place::Shrink, errors);
    Shrink {
        keep: settings.choice("keep", &Keep::NAMED, errors),
        order: settings.integer("order", 0..=u16::MAX.into(), errors).unwrap_or(0) as u16,
        min: settings.integer("min", 0..=u32::MAX, errors).unwrap_or(0) as usize,
        step: settings.integer("step", 1..=u32::MAX, errors).unwrap_or(1) as usize,
    }
}

fn renamed(settings: &Settings, errors: &mut Errors) -> Option<String> {
    let literal = settings.string("rename", errors)?;
    let name = literal.value();
    let is_name = name.starts_with(starts_name) && name.chars().all(continues_name);
    if !is_name {
        let help = "use letters, digits and `_`, and start with a letter";
        errors.at(literal, format!("a template could not write `{name}` as a field"), help);
    }
    is_name.then_some(name)
}

fn reading(
    settings: &Settings,
    attributes: &SerdeAttributes,
    serde: &mut Serde,
    errors: &mut Errors,
) -> Reading {
    let help = "name a function that takes a reference to the field: `with = function_name`";
    if let Some(function) = settings.path("with", help, errors) {
        return Reading::With(function.into_token_stream());
    }
    if settings.has("display") {
        return Reading::Display;
    }
    let custom = attributes.get(&["serialize_with", "with"]);
    if !settings.has("json") {
        let help = "mark the field `#[prompt(json)]` to read what serde writes, \
            `#[prompt(with = function_name)]` to give it a checked type, or `#[prompt(skip)]`";
        serde.refuse(custom, help, errors);
        return Reading::Itself;
    }
    serde.follow(custom).map_or(Reading::Json, |custom| {
        let path = custom.code();
        Reading::SerializeWith(if custom.key == "with" { quote!(#path::serialize) } else { path })
    })
}
