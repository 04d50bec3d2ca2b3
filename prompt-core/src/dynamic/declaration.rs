//! A [`Declaration`] owns what a [`Spec`] borrows. It comes from a derived prompt, a manifest or a
//! JSON Schema, and lends itself out as a `Spec`, so that all three meet the one check.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use bumpalo::Bump;

use super::model::{Definition, Type};
use crate::base::diagnostic::ValidationError;
use crate::base::limits::Limits;
use crate::base::options::{Options, Syntax};
use crate::interpret::validate::validate;
use crate::interpret::validated::Validated;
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
    /// The named types. The first is the prompt itself.
    pub(super) definitions: Vec<Definition>,
    /// For each field, whether the default uses it. A manifest's is known once that is checked.
    pub(super) used: OnceLock<Vec<bool>>,
    pub(super) holds_untrusted: bool,
    pub(super) default: OnceLock<Result<Arc<Validated>, ValidationError>>,
}

/// The checker asks only one thing of a nested prompt: whether it holds untrusted text.
static WITH_UNTRUSTED: shape::Definition<'static> = shape::Definition {
    name: "",
    description: "",
    fields: &[shape::Field::new("", "", Shape::Untrusted(&Shape::Text))],
    prompt: None,
};

impl Declaration {
    /// A prompt with these types and no default body.
    pub(super) fn new(name: &str, definitions: Vec<Definition>, nested: Vec<Arc<Self>>) -> Self {
        // The ids of derived prompts have their top bit set, so these never meet them.
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        let new = Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            name: name.to_owned(),
            group: None,
            options: Options { syntax: Syntax::Angle, trim_blocks: false, trim: false },
            overrides: Overridable::User,
            body: String::new(),
            partials: Vec::new(),
            nested,
            definitions,
            used: OnceLock::new(),
            holds_untrusted: false,
            default: OnceLock::new(),
        };
        Self { holds_untrusted: holds_untrusted(&Shape::Struct(new.root(&Bump::new()))), ..new }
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
            used: self.used.get().map_or(&[], Vec::as_slice),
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

    /// Called before a render, because the check needs more stack than a render leaves free.
    pub(super) fn check_nested_defaults(&self) {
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
            Type::Untrusted(_) => Shape::Untrusted(&Shape::Text),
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
    pub(super) fn unwrapped<'t>(&'t self, mut ty: &'t Type) -> &'t Type {
        // The loop is bounded because a newtype may wrap itself.
        for _ in 0..self.definitions.len() {
            let Type::Newtype(at) = ty else { break };
            ty = &self.definitions[*at].fields[0].ty;
        }
        ty
    }
}
