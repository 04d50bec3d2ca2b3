//! What the build guarantees of derived types, checked for types that were read from a file.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::data::Reader;
use super::declaration::Declaration;
use super::mistakes::{Path, Result};
use super::model::{Field, MAX_FLATTEN_DEPTH, MAX_FLATTENED, Type, Types, owned};
use crate::base::diagnostic::quoted;
use crate::base::names::field_key;
use crate::runtime::message::Role;

/// These bound the work of checking a template.
pub(super) const MAX_DEFINITIONS: usize = 1000;
const MAX_FIELDS: usize = 1000;
const MAX_VARIANTS: usize = 10_000;

impl Type {
    pub(super) fn role() -> Self {
        Self::Enum { name: "Role".to_owned(), variants: owned(Role::NAMES).into(), is_role: true }
    }
}

/// Refuses fields that are too many, or that templates could not tell apart. A name such as
/// `top-label` gets the key of `top_label`, unless another field has or wants that key.
pub(super) fn settle_fields(fields: &mut [Field], path: &Path<'_>) -> Result<()> {
    if fields.len() > MAX_FIELDS {
        let message = format!("there are more than {MAX_FIELDS} fields");
        return Err(path.error(message, "use a map instead"));
    }
    require_distinct(fields.iter(), path)?;
    let mut wanted = HashMap::<String, usize>::default();
    for field in &*fields {
        *wanted.entry(field_key(&field.name).collect()).or_default() += 1;
    }
    for field in fields {
        let key = String::from_iter(field_key(&field.name));
        if wanted[&key] == 1 && !key.is_empty() {
            field.key = key;
        }
    }
    Ok(())
}

fn require_distinct<'f>(fields: impl Iterator<Item = &'f Field>, path: &Path<'_>) -> Result<()> {
    let mut seen = HashMap::default();
    for field in fields {
        if let Some(other) = seen.insert(&field.key, &field.name) {
            let (first, second) = (quoted(other), quoted(&field.name));
            let message = format!("`{first}` and `{second}` are one name to a template");
            return Err(path.error(message, "rename one; case and underscores do not count"));
        }
    }
    Ok(())
}

/// Refuses what shows only in all the types of a prompt together.
pub(super) fn check_types(types: &Types, path: &Path<'_>) -> Result<()> {
    if types.unions.iter().map(|union| union.variants.len()).sum::<usize>() > MAX_VARIANTS {
        let message =
            format!("the enums with data have more than {MAX_VARIANTS} variants together");
        return Err(path.error(message, "describe only the data that the template reads"));
    }
    for union in &types.unions {
        let (mut seen, name) = (HashSet::default(), quoted(&union.name));
        if let Some(twice) = union.names.iter().find(|&name| !seen.insert(name)) {
            let message = format!("the enum `{name}` has two variants named `{}`", quoted(twice));
            return Err(path.error(message, "rename one"));
        } else if union.variants.is_empty() {
            return Err(path.error(format!("the enum `{name}` has no variants"), "give it one"));
        }
    }
    for definition in types.all_definitions() {
        let Some(fields) = types.flattened(&definition.fields) else {
            let message = format!(
                "`{}` flattens more than {MAX_FLATTENED} fields or {MAX_FLATTEN_DEPTH} levels",
                quoted(&definition.name)
            );
            return Err(path.error(message, "flatten less, and no struct into itself"));
        };
        require_distinct(fields.into_iter().map(|(field, _)| field), path)?;
    }
    Ok(())
}

pub(super) fn optional(ty: Type) -> Type {
    if matches!(ty, Type::Optional(_)) { ty } else { Type::Optional(Box::new(ty)) }
}

/// Drops each default that does not fit its type, as if the schema had none.
pub(super) fn drop_invalid_defaults(declaration: &mut Declaration) {
    let mut reader = Reader::new(declaration);
    let fields = declaration.types.all_definitions().flat_map(|definition| &definition.fields);
    let is_valid = Vec::from_iter(fields.map(|field| reader.has_valid_default(field)));
    drop(reader);
    let types = Arc::get_mut(&mut declaration.types).expect("a schema's prompt has no variants");
    let Types { definitions, unions, .. } = types;
    let variants = unions.iter_mut().flat_map(|union| &mut union.variants);
    let definitions = definitions.iter_mut().chain(variants.map(|variant| &mut variant.definition));
    for (field, is_valid) in definitions.flat_map(|one| &mut one.fields).zip(is_valid) {
        if let Some((_, false)) = field.default.take_if(|_| !is_valid) {
            field.ty = optional(field.ty.clone());
        }
    }
}
