//! Types as owned data. Each mirrors its namesake in [`shape`](crate::types::shape) or
//! [`spec`](crate::types::spec), with indices in place of references.

use std::sync::Arc;

use crate::base::names::{field_key, fold};
use crate::types::shape::{Form, InJson, Required, Shrink, Spread, Tagging};

/// The named types of one prompt, and its functions.
#[derive(Default)]
pub(super) struct Types {
    /// The first is the prompt itself.
    pub definitions: Vec<Definition>,
    pub unions: Vec<Union>,
    pub functions: Vec<Function>,
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Definition {
    pub name: String,
    pub description: String,
    pub fields: Vec<Field>,
    /// Whether data may have keys that are no fields, as a JSON Schema can allow.
    pub is_open: bool,
}

#[derive(Clone, PartialEq)]
pub(super) struct Field {
    pub name: String,
    pub key: String,
    pub description: String,
    pub required: Required,
    pub spread: Spread,
    pub in_json: InJson,
    pub is_volatile: bool,
    pub shrink: Option<Shrink>,
    #[cfg(feature = "json")]
    pub example: Option<serde_json::Value>,
    /// A JSON Schema's `default`, and whether the schema also requires the field.
    #[cfg(feature = "json")]
    pub default: Option<(serde_json::Value, bool)>,
    pub ty: Type,
}

/// An enum with data.
#[derive(Default, PartialEq)]
pub(super) struct Union {
    pub name: String,
    pub description: String,
    /// The key that holds the variant's name in JSON.
    pub tag: Option<String>,
    /// The key that holds its data. There is none without a `tag`.
    pub content: Option<String>,
    /// The names of `variants`, in the same order.
    pub names: Arc<[String]>,
    pub variants: Vec<Variant>,
}

#[derive(PartialEq)]
pub(super) struct Variant {
    pub form: Form,
    /// Set on every variant of an untagged enum too.
    pub untagged: bool,
    pub definition: Definition,
}

pub(super) struct Function {
    pub name: String,
    pub description: String,
    pub parameters: Vec<(String, Type)>,
    pub result: Type,
}

#[derive(Clone, PartialEq)]
pub(super) enum Type {
    Bool,
    Int,
    Float,
    Text,
    Json,
    Messages,
    Media,
    /// With the type that the text is made from if that holds a prompt; any other reads as JSON.
    Untrusted(Box<Type>),
    Enum {
        name: String,
        variants: Arc<[String]>,
        is_role: bool,
    },
    /// An index into the unions.
    Union(usize),
    Optional(Box<Type>),
    List(Box<Type>),
    Map(Keys, Box<Type>),
    Tuple(Vec<Type>),
    /// An index into the definitions.
    Struct(usize),
    /// An index into the definitions, of one that has a single field.
    Newtype(usize),
    /// An index into the nested prompts.
    Prompt(usize),
}

/// What the keys of a map may be, and so the order of its entries.
#[derive(Clone, PartialEq)]
pub(super) enum Keys {
    /// Sorted as text.
    Text,
    /// Sorted as numbers.
    Int,
    /// In the order of these names.
    Enum(Vec<String>),
    /// Any text, in the order given.
    Ordered,
}

impl Field {
    pub fn new(name: &str, description: &str, ty: Type) -> Self {
        Self {
            name: name.to_owned(),
            key: fold(name).collect(),
            description: description.to_owned(),
            required: Required::No,
            spread: Spread::No,
            in_json: InJson::Always,
            is_volatile: false,
            shrink: None,
            #[cfg(feature = "json")]
            example: None,
            #[cfg(feature = "json")]
            default: None,
            ty,
        }
    }
}

impl Union {
    pub fn tagging(&self) -> Tagging<'_> {
        match (&self.tag, &self.content) {
            (Some(tag), Some(content)) => Tagging::Adjacent { tag, content },
            (Some(tag), None) => Tagging::Internal { tag },
            (None, _) if self.variants.iter().all(|variant| variant.untagged) => Tagging::Untagged,
            (None, _) => Tagging::External,
        }
    }

    /// Whether templates read `field` of a variant; the tag hides one of its own name.
    pub fn shows(&self, field: &Field) -> bool {
        !self.tag.as_ref().is_some_and(|tag| field_key(tag).eq(field.key.chars()))
    }
}

impl Types {
    /// The definitions, and then those of the variants.
    pub fn all_definitions(&self) -> impl Iterator<Item = &Definition> {
        let variants = self.unions.iter().flat_map(|union| &union.variants);
        self.definitions.iter().chain(variants.map(|variant| &variant.definition))
    }

    /// The type inside any newtypes.
    pub fn unwrapped<'t>(&'t self, mut ty: &'t Type) -> &'t Type {
        // The loop is bounded because a newtype may wrap itself.
        for _ in 0..self.definitions.len() {
            let Type::Newtype(at) = ty else { break };
            ty = &self.definitions[*at].fields[0].ty;
        }
        ty
    }

    /// The type inside any newtypes and options, and whether there is an option among them.
    pub fn present<'t>(&'t self, ty: &'t Type) -> (&'t Type, bool) {
        /// Only an option that wraps itself has more.
        const MAX_OPTIONS: usize = 64;
        let (mut ty, mut is_optional) = (self.unwrapped(ty), false);
        for _ in 0..MAX_OPTIONS {
            let Type::Optional(inner) = ty else { break };
            (ty, is_optional) = (self.unwrapped(inner), true);
        }
        (ty, is_optional)
    }

    /// The fields, with those of each flattened struct in its place, and for each whether it comes
    /// from inside an option. `None` past [`MAX_FLATTENED`] fields or [`MAX_FLATTEN_DEPTH`] levels.
    pub fn flattened<'t>(&'t self, fields: &'t [Field]) -> Option<Vec<(&'t Field, bool)>> {
        let (mut found, mut open) = (Vec::new(), vec![(fields.iter(), false)]);
        let mut visits = 0;
        while let Some((fields, in_option)) = open.last_mut() {
            let (Some(field), in_option) = (fields.next(), *in_option) else {
                open.pop();
                continue;
            };
            match (field.spread == Spread::Flatten).then(|| self.present(&field.ty)) {
                Some((Type::Struct(at), is_optional)) => {
                    open.push((self.definitions[*at].fields.iter(), in_option || is_optional));
                }
                _ => found.push((field, in_option)),
            }
            visits += 1;
            if visits > MAX_FLATTENED || open.len() > MAX_FLATTEN_DEPTH + 1 {
                return None;
            }
        }
        Some(found)
    }
}

pub(super) const MAX_FLATTENED: usize = 2_000;
pub(super) const MAX_FLATTEN_DEPTH: usize = crate::types::visible::MAX_SPREAD_DEPTH;

/// The index of `item` in `all`, to which it is added unless an equal one is there.
pub(super) fn intern<T>(all: &mut Vec<T>, item: T, is_equal: impl Fn(&T, &T) -> bool) -> usize {
    all.iter().position(|other| is_equal(other, &item)).unwrap_or_else(|| {
        all.push(item);
        all.len() - 1
    })
}
