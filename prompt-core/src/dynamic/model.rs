//! Types as owned data.

use crate::base::names::fold;

#[derive(Clone, Default, PartialEq)]
pub(super) struct Definition {
    pub name: String,
    pub description: String,
    pub fields: Vec<Field>,
}

#[derive(Clone, PartialEq)]
pub(super) struct Field {
    pub name: String,
    pub key: String,
    pub description: String,
    pub required: bool,
    #[cfg(feature = "json")]
    pub example: Option<serde_json::Value>,
    pub ty: Type,
}

impl Field {
    pub fn new(name: &str, description: &str, ty: Type) -> Self {
        Self {
            name: name.to_owned(),
            key: fold(name).collect(),
            description: description.to_owned(),
            required: false,
            #[cfg(feature = "json")]
            example: None,
            ty,
        }
    }
}

/// An owned [`Shape`](crate::types::shape::Shape).
#[derive(Clone, PartialEq)]
pub(super) enum Type {
    Bool,
    Int,
    Float,
    Text,
    Json,
    /// With the type that the text is made from if that holds a prompt; any other reads as JSON.
    Untrusted(Box<Type>),
    Enum {
        name: String,
        variants: Vec<String>,
        is_role: bool,
    },
    Optional(Box<Type>),
    List(Box<Type>),
    Map(Box<Type>),
    Tuple(Vec<Type>),
    /// An index into the definitions.
    Struct(usize),
    /// An index into the definitions, of one that has a single field.
    Newtype(usize),
    /// An index into the nested prompts.
    Prompt(usize),
}

/// The index of `item` in `all`, to which it is added unless an equal one is there.
pub(super) fn intern<T>(all: &mut Vec<T>, item: T, is_equal: impl Fn(&T, &T) -> bool) -> usize {
    all.iter().position(|other| is_equal(other, &item)).unwrap_or_else(|| {
        all.push(item);
        all.len() - 1
    })
}
