//! The fields of a struct or of a variant, taken together.

use proc_macro2::{Ident, TokenStream};
use prompt_core::types::shape::{InJson, Spread};
use quote::quote;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::{Attribute, Fields, Token, token};

use crate::attributes::{Place, SerdeAttributes, Settings};
use crate::case::{CASES, Case};
use crate::errors::Errors;
use crate::model::field::{Field, Source};
use crate::model::serde::{Renaming, Serde};

/// What templates see of a struct.
pub enum Structure<'i> {
    Named(Vec<Field<'i>>),
    /// One value, with no struct around it.
    Wrapper(Box<Field<'i>>),
}

impl<'i> Structure<'i> {
    /// A struct that derives `PromptData`; `None` if nothing of it can be read.
    pub fn of_data(
        name: &Ident,
        declared: &'i Fields,
        settings: &Settings,
        serde: &mut Serde,
        errors: &mut Errors,
    ) -> Option<Self> {
        let wrapped = match declared {
            Fields::Unnamed(_) => unnamed(declared, serde, errors),
            Fields::Unit if serde.is_followed() && !settings.has("computed") => {
                Some(Field::new("0".to_owned(), name.span(), Source::Null))
            }
            _ if serde.follow_on_type(&["transparent"]).is_some() => {
                let mut fields =
                    named(declared, Place::DataField, &Renaming::default(), serde, errors);
                // serde checks that at most one field is more than a marker.
                fields.retain(|field| !is_marker(field));
                fields.pop()
            }
            _ => {
                let places = (Place::DataField, Place::DataComputed);
                return Some(Self::Named(own_fields(
                    name, declared, places, settings, serde, errors,
                )));
            }
        };
        if let Some(computed) = settings.key("computed") {
            let message = format!("templates see `{name}` as one value, which has no fields");
            errors.at(
                computed,
                message,
                "make it a struct with named fields, or remove `computed`",
            );
        }
        if wrapped.is_none() {
            let help = "remove the `skip`; or drop this derive, and mark the field that holds it \
                `#[prompt(skip)]`";
            errors.at(declared, format!("`{name}` has no field left to read"), help);
        }
        wrapped.map(|field| Self::Wrapper(Box::new(field)))
    }

    /// The fields of a struct that derives `Prompt`.
    pub fn of_prompt(
        name: &Ident,
        declared: &'i Fields,
        settings: &Settings,
        serde: &mut Serde,
        errors: &mut Errors,
    ) -> Vec<Field<'i>> {
        serde.refuse_on_type(&["transparent"], errors);
        let places = (Place::PromptField, Place::PromptComputed);
        own_fields(name, declared, places, settings, serde, errors)
    }
}

fn is_marker(field: &Field<'_>) -> bool {
    matches!(&field.source, Source::Stored { ty: syn::Type::Path(ty), .. }
        if ty.path.segments.last().is_some_and(|last| last.ident == "PhantomData"))
}

/// serde's tag, the declared fields and the computed ones, in that order.
fn own_fields<'i>(
    name: &Ident,
    declared: &'i Fields,
    (field_place, computed_place): (Place, Place),
    settings: &Settings,
    serde: &mut Serde,
    errors: &mut Errors,
) -> Vec<Field<'i>> {
    let renaming = Renaming {
        ours: settings.choice("rename_all", &CASES, errors),
        serdes: serde.on_type.get(&["rename_all"]).cloned(),
    };
    let mut fields = Vec::from_iter(serde.follow_on_type(&["tag"]).map(|tag| {
        let renamed = serde.on_type.get(&["rename"]);
        let name = renamed.map_or_else(|| name.unraw().to_string(), |rename| rename.text());
        Field::new(tag.text(), tag.key.span(), Source::Text(name))
    }));
    for field in named(declared, field_place, &renaming, serde, errors) {
        add_distinct(&mut fields, field, errors);
    }
    for (docs, method, own_settings) in computed_entries(settings, errors) {
        let own_settings = Settings::from_list(own_settings, computed_place, errors);
        // serde does not know the method, so only a followed `rename_all` respells it.
        let serdes = renaming.serdes.clone().filter(|_| serde.is_followed());
        let (renaming, none) = (Renaming { serdes, ..renaming }, SerdeAttributes::read(&[]));
        let name = serde.name(&method.unraw().to_string(), &none, &renaming, Case::of_field);
        let mut field = Field::computed(method, &docs, &own_settings, name, errors);
        field.in_json = if serde.is_followed() { InJson::Never } else { InJson::Always };
        add_distinct(&mut fields, field, errors);
    }
    fields
}

/// Each entry of `computed(..)`: a doc comment, the method, and the settings in its parentheses.
fn computed_entries(
    settings: &Settings,
    errors: &mut Errors,
) -> Vec<(Vec<Attribute>, Ident, TokenStream)> {
    fn entry(input: ParseStream<'_>) -> syn::Result<(Vec<Attribute>, Ident, TokenStream)> {
        let (docs, method) = (Attribute::parse_outer(input)?, input.parse()?);
        if !input.peek(token::Paren) {
            return Ok((docs, method, TokenStream::new()));
        }
        let inside;
        syn::parenthesized!(inside in input);
        Ok((docs, method, inside.parse()?))
    }
    let Some(list) = settings.tokens("computed") else { return Vec::new() };
    let parse = |input: ParseStream<'_>| input.parse_terminated(entry, Token![,]);
    let help = "name methods that take `&self`: `computed(first_method, second_method)`";
    let report = |_| errors.at(list, "`computed` takes the names of methods", help);
    parse.parse2(list.clone()).map_err(report).into_iter().flatten().collect()
}

/// The named fields that are not skipped.
pub(super) fn named<'i>(
    declared: &'i Fields,
    place: Place,
    renaming: &Renaming,
    serde: &mut Serde,
    errors: &mut Errors,
) -> Vec<Field<'i>> {
    let mut fields = Vec::new();
    for (position, field) in declared.iter().enumerate() {
        if let Some(field) = Field::declared(field, position, place, renaming, serde, errors) {
            add_distinct(&mut fields, field, errors);
        }
    }
    fields
}

/// Unnamed fields as one value: the only one, or else a tuple. `None` if skipping leaves no data.
pub(super) fn unnamed<'i>(
    declared: &'i Fields,
    serde: &mut Serde,
    errors: &mut Errors,
) -> Option<Field<'i>> {
    let mut parts = named(declared, Place::UnnamedField, &Renaming::default(), serde, errors);
    // serde writes a tuple by how many fields are declared, however many of them it skips.
    let is_tuple = match serde.is_followed() {
        true => declared.len() != 1 && serde.on_type.get(&["transparent"]).is_none(),
        false => parts.len() > 1 || declared.is_empty(),
    };
    if !is_tuple {
        parts.retain(|part| declared.len() == 1 || !serde.is_followed() || !is_marker(part));
        return parts.pop();
    }
    for field in declared {
        let help = "the length of a tuple cannot vary: name the fields";
        let attributes = SerdeAttributes::read(&field.attrs);
        serde.refuse(attributes.get(&["skip_serializing_if"]), help, errors);
    }
    let example = tuple_example(&parts, errors);
    Some(Field { example, ..Field::new("0".to_owned(), declared.span(), Source::Tuple(parts)) })
}

/// The examples of a tuple's parts, as one list.
fn tuple_example(parts: &[Field<'_>], errors: &mut Errors) -> Option<(TokenStream, TokenStream)> {
    let (written, _) = parts.iter().find_map(|part| part.example.as_ref())?;
    let examples = Vec::from_iter(parts.iter().filter_map(|part| Some(&part.example.as_ref()?.1)));
    if examples.len() < parts.len() {
        let help = "give each of its fields an example, or name the fields";
        errors.at(written, "only a part of this tuple has an example", help);
        return None;
    }
    Some((written.clone(), quote!(__tp::Example::List(&[#(#examples),*]))))
}

/// Adds a field unless templates could not tell it from another. What a flattened field brings is
/// known only to const evaluation, which checks it there.
fn add_distinct<'i>(fields: &mut Vec<Field<'i>>, field: Field<'i>, errors: &mut Errors) {
    let is_named = |field: &Field<'_>| field.spread != Spread::Flatten;
    let mut named = fields.iter().filter(|other| is_named(other) && is_named(&field));
    let Some(other) = named.find(|other| other.key == field.key) else {
        return fields.push(field);
    };
    let (first, second, key) = (&other.name, &field.name, &field.key);
    let message = format!(
        "`{first}` and `{second}` are one name to a template, which ignores case and underscores"
    );
    let help = match (&field.source, &field.member) {
        (Source::Computed, syn::Member::Named(method)) => {
            format!("write `computed({method}(rename = \"other_{key}\"))`")
        }
        _ => format!("mark this one `#[prompt(rename = \"other_{key}\")]` or `#[prompt(skip)]`"),
    };
    errors.at(&field.member, message, help);
}
