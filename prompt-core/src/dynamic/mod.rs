//! Prompts described by data instead of Rust types.
//!
//! A [`Declaration`] owns what a [`Spec`] borrows. It comes from a derived prompt, a manifest or a
//! JSON Schema, and lends itself out as a `Spec`, so that all three meet the one check.

#[cfg(feature = "json")]
mod data;
mod fields;
#[cfg(feature = "json")]
pub mod manifest;
#[cfg(feature = "json")]
mod mistakes;
mod reflect;
#[cfg(feature = "json")]
mod sample;
#[cfg(feature = "json")]
mod schema_reader;
#[cfg(feature = "json")]
mod schema_writer;

use std::sync::{Arc, OnceLock};

use bumpalo::Bump;

pub use fields::FieldInfo;
#[cfg(feature = "json")]
pub use mistakes::{DataError, DataMistake, why_not_json};
pub use reflect::reflect;
#[cfg(feature = "json")]
pub use sample::Sample;

use crate::base::diagnostic::ValidationError;
use crate::base::limits::Limits;
use crate::base::options::Options;
use crate::interpret::validate::validate;
use crate::interpret::validated::Validated;
use crate::types::footprint::Footprint;
use crate::types::holds_untrusted;
use crate::types::shape::{self, Link, Required, Shape, Variants};
use crate::types::spec::{Overridable, Spec};

/// All that a prompt declares.
pub struct Declaration {
    /// The [`Link::id`] of a derived prompt; for any other, a number that no prompt shares.
    pub id: u64,
    /// The catalog name.
    pub name: String,
    /// The catalog heading.
    pub group: Option<String>,
    /// How bodies are read.
    pub options: Options,
    /// Who may replace the body.
    pub overrides: Overridable,
    /// The default body; empty if there is none.
    pub body: String,
    /// The name and text of each partial.
    pub partials: Vec<(String, String)>,
    /// The prompts that its fields hold.
    pub nested: Vec<Arc<Declaration>>,
    /// The prompt's own fields come first.
    definitions: Vec<Definition>,
    /// What the default sends. A manifest's is known once that is checked.
    footprint: OnceLock<Footprint>,
    holds_untrusted: bool,
    default: OnceLock<Result<Arc<Validated>, ValidationError>>,
}

#[derive(Clone, Default, PartialEq)]
struct Definition {
    name: String,
    description: String,
    fields: Vec<Field>,
}

#[derive(Clone, PartialEq)]
struct Field {
    name: String,
    key: String,
    description: String,
    required: bool,
    #[cfg(feature = "json")]
    example: Option<serde_json::Value>,
    ty: Type,
}

/// An owned [`Shape`].
#[derive(Clone, PartialEq)]
enum Type {
    Bool,
    Int,
    Float,
    Text,
    Json,
    Untrusted,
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

/// The checker asks only one thing of a nested prompt: whether it holds untrusted text.
static WITH_UNTRUSTED: shape::Definition<'static> = shape::Definition {
    name: "",
    description: "",
    fields: &[shape::Field::new("", "", Shape::Untrusted(&Shape::Text))],
    prompt: None,
};

impl Declaration {
    /// Fills in what follows from the rest.
    fn finish(mut self) -> Self {
        self.holds_untrusted = holds_untrusted(&Shape::Struct(self.root(&Bump::new())));
        self
    }

    /// The doc comment.
    pub fn description(&self) -> &str {
        &self.definitions[0].description
    }

    /// The name of the Rust type.
    pub fn type_name(&self) -> &str {
        &self.definitions[0].name
    }

    /// Checks a body, which diagnostics call `label`.
    ///
    /// # Errors
    /// With every independent mistake in it.
    pub fn validate(
        &self,
        label: &str,
        body: &[u8],
        limits: Limits,
    ) -> Result<Validated, ValidationError> {
        let arena = Bump::new();
        let partials =
            Vec::from_iter(self.partials.iter().map(|(name, text)| (name.as_str(), text.as_str())));
        let spec = Spec {
            name: &self.name,
            group: self.group.as_deref(),
            options: self.options,
            overrides: self.overrides,
            body: &self.body,
            partials: &partials,
            root: self.root(&arena),
            footprint: self.footprint.get().map_or(Footprint::NONE, Footprint::borrowed),
            functions: &[],
        };
        validate(&spec, label, body, limits)
    }

    /// The default body, checked on first use.
    ///
    /// # Errors
    /// If there is none.
    pub fn default_template(&self) -> Result<&Arc<Validated>, ValidationError> {
        let check = || {
            self.check_nested_defaults();
            self.validate(&self.name, self.body.as_bytes(), Limits::new()).map(Arc::new)
        };
        self.default.get_or_init(check).as_ref().map_err(Clone::clone)
    }

    /// The check needs most of a small stack, so it cannot wait until a render is under way.
    fn check_nested_defaults(&self) {
        self.nested.iter().for_each(|nested| drop(nested.default_template()));
    }

    #[expect(unsafe_code)]
    fn root<'s>(&'s self, arena: &'s Bump) -> Link<'s> {
        let define = |links: &[Link<'s>], at: usize| {
            let Definition { name, description, fields } = &self.definitions[at];
            let fields = arena.alloc_slice_fill_iter(fields.iter().map(|field| shape::Field {
                description: &field.description,
                required: if field.required { Required::Somewhere } else { Required::No },
                ..shape::Field::new(&field.name, &field.key, self.shape(&field.ty, links, arena))
            }));
            shape::Definition { name, description, fields, prompt: None }
        };
        // SAFETY: `shape` only copies the links.
        unsafe { Link::link_together(arena, self.definitions.len(), define)[0] }
    }

    fn shape<'s>(&'s self, ty: &'s Type, links: &[Link<'s>], arena: &'s Bump) -> Shape<'s> {
        let inner = |ty: &'s Type| &*arena.alloc(self.shape(ty, links, arena));
        match ty {
            Type::Bool => Shape::Bool,
            Type::Int => Shape::Int,
            Type::Float => Shape::Float,
            Type::Json => Shape::Json,
            Type::Untrusted => Shape::Untrusted(&Shape::Text),
            Type::Enum { name, variants, is_role } => {
                let variants = arena.alloc_slice_fill_iter(variants.iter().map(String::as_str));
                Shape::Enum(arena.alloc(Variants { name, variants, is_role: *is_role }))
            }
            Type::Optional(ty) => Shape::Optional(inner(ty)),
            Type::List(ty) => Shape::List(inner(ty)),
            Type::Map(ty) => Shape::Map(inner(ty)),
            Type::Tuple(parts) => {
                Shape::Tuple(arena.alloc_slice_fill_iter(parts.iter().map(|part| *inner(part))))
            }
            Type::Struct(at) => Shape::Struct(links[*at]),
            Type::Newtype(at) => Shape::Newtype(links[*at]),
            Type::Prompt(at) if self.nested[*at].holds_untrusted => {
                Shape::Prompt(Link::new(Link::ANONYMOUS, &WITH_UNTRUSTED))
            }
            Type::Text | Type::Prompt(_) => Shape::Text,
        }
    }

    /// The type inside any newtypes.
    fn unwrapped<'t>(&'t self, mut ty: &'t Type) -> &'t Type {
        // A newtype can wrap only itself.
        for _ in 0..self.definitions.len() {
            let Type::Newtype(at) = ty else { break };
            ty = &self.definitions[*at].fields[0].ty;
        }
        ty
    }
}

/// An id for a prompt that has no Rust type. Those of derived prompts have their top bit set.
#[cfg(feature = "json")]
fn fresh_id() -> u64 {
    use std::sync::atomic::{AtomicU64, Ordering};
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
