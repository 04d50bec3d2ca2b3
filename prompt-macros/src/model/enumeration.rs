//! An enum's variants, and how JSON tells them apart.

use proc_macro2::Ident;
use prompt_core::base::names::field_key;
use prompt_core::types::shape::{Form, Spread, Tagging};
use syn::ext::IdentExt;
use syn::{DataEnum, Fields};

use crate::attributes::{Place, SerdeAttributes, Settings, description};
use crate::case::{CASES, Case};
use crate::errors::Errors;
use crate::model::field::Field;
use crate::model::serde::{Renaming, Serde};
use crate::model::structure::{named, unnamed};

pub struct Enumeration<'i> {
    pub variants: Vec<Variant<'i>>,
    tag: Option<String>,
    content: Option<String>,
    is_untagged: bool,
    /// Whether it is only names, to templates and in JSON.
    pub is_unit: bool,
}

pub struct Variant<'i> {
    pub ident: &'i Ident,
    pub name: String,
    pub description: String,
    pub form: Form,
    /// None, the one field `value`, or its named fields.
    pub fields: Vec<Field<'i>>,
    pub is_untagged: bool,
}

impl<'i> Enumeration<'i> {
    pub fn new(
        data: &'i DataEnum,
        settings: &Settings,
        serde: &mut Serde,
        errors: &mut Errors,
    ) -> Self {
        let [tag, content, untagged] = ["tag", "content", "untagged"]
            .map(|key| serde.follow_on_type(&[key]).map(|attribute| attribute.text()));
        let renaming = Renaming {
            ours: settings.choice("rename_all", &CASES, errors),
            serdes: serde.on_type.get(&["rename_all"]).cloned(),
        };
        let mut variants: Vec<Variant<'i>> = Vec::new();
        for declared in &data.variants {
            let variant = Variant::new(declared, &renaming, serde, errors);
            if let Some(other) = variants.iter().find(|other| other.name == variant.name) {
                let (first, second, name) = (other.ident, variant.ident, &variant.name);
                let message = format!("`{first}` and `{second}` are both `{name}` to a template");
                errors.at(
                    second,
                    message,
                    format!("mark this one `#[prompt(rename = \"{name}2\")]`"),
                );
            }
            if let Some(tag) = tag.as_ref().filter(|_| content.is_none()) {
                variant.check_tag(tag, errors);
            }
            variants.push(variant);
        }
        let is_untagged = untagged.is_some();
        let is_name = |variant: &Variant<'_>| variant.form == Form::Unit && !variant.is_untagged;
        // serde writes `Done {}` as an object. Without serde it is a name, if all the others are.
        let has_no_fields = data.variants.iter().all(|variant| variant.fields.is_empty());
        let is_unit = variants.is_empty()
            || has_no_fields && !serde.is_followed()
            || tag.is_none() && !is_untagged && variants.iter().all(is_name);
        Self { variants, tag, content, is_untagged, is_unit }
    }

    pub fn tagging(&self) -> Tagging<'_> {
        match (&self.tag, &self.content) {
            _ if self.is_untagged => Tagging::Untagged,
            (Some(tag), Some(content)) => Tagging::Adjacent { tag, content },
            (Some(tag), None) => Tagging::Internal { tag },
            (None, _) => Tagging::External,
        }
    }
}

impl<'i> Variant<'i> {
    fn new(
        declared: &'i syn::Variant,
        renaming: &Renaming,
        serde: &mut Serde,
        errors: &mut Errors,
    ) -> Self {
        let (ident, attributes) = (&declared.ident, SerdeAttributes::read(&declared.attrs));
        let name = renamed(declared, errors).unwrap_or_else(|| {
            serde.name(&ident.unraw().to_string(), &attributes, renaming, Case::of_variant)
        });
        let help = "move it to the variant's fields, and mark those `#[prompt(json)]`; or write \
            `#[prompt(serde = false)]` on the enum";
        serde.refuse(attributes.get(&["serialize_with", "with"]), help, errors);
        let is_untagged = serde.follow(attributes.get(&["untagged"])).is_some();

        // A variant that serde skips can still be the value, so it keeps its name and hides its data.
        let skip = attributes.get(&["skip", "skip_serializing"]);
        let is_skipped = serde.follow(skip.filter(|_| !declared.fields.is_empty())).is_some();
        let (form, fields) = match &declared.fields {
            Fields::Named(_) if !is_skipped => {
                let for_all = serde.on_type.get(&["rename_all_fields"]);
                let serdes = attributes.get(&["rename_all"]).or(for_all).cloned();
                let renaming = Renaming { ours: None, serdes };
                (Form::Named, named(&declared.fields, Place::DataField, &renaming, serde, errors))
            }
            Fields::Unnamed(_) if !is_skipped => match unnamed(&declared.fields, serde, errors) {
                Some(payload) => {
                    let (name, key) = ("value".to_owned(), "value".to_owned());
                    (Form::Unnamed, vec![Field { name, key, spread: Spread::Payload, ..payload }])
                }
                None => (Form::Unit, Vec::new()),
            },
            _ => (Form::Unit, Vec::new()),
        };
        Self { ident, name, description: description(&declared.attrs), form, fields, is_untagged }
    }

    /// Reports a named field that the enum's tag would hide.
    fn check_tag(&self, tag: &str, errors: &mut Errors) {
        let is_hidden =
            |field: &&Field<'_>| field.spread == Spread::No && field_key(tag).eq(field.key.chars());
        if let Some(Field { member, name, key, .. }) = self.fields.iter().find(is_hidden) {
            let message = format!("`{name}` and the enum's tag `{tag}` are one name to a template");
            errors.at(member, message, format!("mark it `#[prompt(rename = \"other_{key}\")]`"));
        }
    }
}

fn renamed(declared: &syn::Variant, errors: &mut Errors) -> Option<String> {
    let literal =
        Settings::read(&declared.attrs, Place::Variant, errors).string("rename", errors)?;
    if literal.value().is_empty() {
        let help = "for no value, make the field an `Option`";
        errors.at(&literal, "a variant's name cannot be empty", help);
    }
    Some(literal.value())
}
