//! A [`Declaration`] owns what a [`Spec`] borrows. It comes from a derived prompt, a manifest or a
//! JSON Schema, and lends itself out as a `Spec`, so that all three meet the one check.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use bumpalo::Bump;

use super::model::Types;
use super::shapes::{Holds, shapes};
use crate::base::diagnostic::ValidationError;
use crate::base::limits::Limits;
use crate::base::names::{VARIANT_SIGN, split_variant};
use crate::base::options::{Options, Syntax};
use crate::interpret::validate::validate;
use crate::interpret::validated::Validated;
use crate::runtime::data::Dispatch;
use crate::types::footprint::Footprint;
use crate::types::shape::Shape;
use crate::types::shrink::Shrinkable;
use crate::types::spec::{Overridable, Spec};
use crate::types::{Sought, holds};

/// All that a prompt declares.
pub struct Declaration {
    /// The `Link::id` of a derived prompt; for any other, a number that no prompt shares.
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
    /// The package that has the default's file, and its path from that package's folder.
    pub file: Option<(String, String)>,
    /// The name and text of each partial.
    pub partials: Vec<(String, String)>,
    /// The prompts that its fields hold, or that its functions return.
    pub nested: Vec<Arc<Declaration>>,
    /// Its variants, each a declaration of its own that is named like `plan@claude`.
    pub variants: Vec<Arc<Declaration>>,
    /// The JSON Schema of its reply.
    #[cfg(feature = "json")]
    pub reply: Option<serde_json::Value>,
    /// Its variants share them.
    pub(super) types: Arc<Types>,
    /// Runs the functions. Only a catalog that is made from Rust types has it.
    pub(super) dispatch: Option<Dispatch>,
    /// What the default sends. A manifest's is known once that is checked.
    pub(super) footprint: OnceLock<Footprint>,
    /// What its fields hold. Cache marks are known only later, once the defaults are checked.
    pub(super) holds: Holds,
    pub(super) has_cache_mark: OnceLock<bool>,
    /// Its fields that have `shrink`, and a type that can.
    pub(super) shrinkable: Vec<Shrinkable>,
    /// For each function, the JSON that stands in for its result where it cannot run.
    #[cfg(feature = "json")]
    pub(super) placeholders: OnceLock<Vec<(super::model::Type, serde_json::Value)>>,
    pub(super) default: OnceLock<Result<Arc<Validated>, ValidationError>>,
}

impl Declaration {
    /// A prompt with these types and no default body.
    pub(super) fn new(name: &str, types: impl Into<Arc<Types>>, nested: Vec<Arc<Self>>) -> Self {
        // The ids of derived prompts have their top bit set, so these never meet them.
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        let new = Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            name: name.to_owned(),
            group: None,
            options: Options { syntax: Syntax::Angle, trim_blocks: false, trim: false },
            overrides: Overridable::User,
            body: String::new(),
            file: None,
            partials: Vec::new(),
            nested,
            variants: Vec::new(),
            #[cfg(feature = "json")]
            reply: None,
            types: types.into(),
            dispatch: None,
            footprint: OnceLock::new(),
            holds: Holds::default(),
            has_cache_mark: OnceLock::new(),
            shrinkable: Vec::new(),
            #[cfg(feature = "json")]
            placeholders: OnceLock::new(),
            default: OnceLock::new(),
        };
        let arena = Bump::new();
        let root = shapes(&new.types, &|at| new.nested[at].holds, &arena).0;
        let [untrusted, volatile] = [Sought::Untrusted, Sought::Volatile]
            .map(|sought| holds(&Shape::Struct(root), sought).0);
        let fields = root.get().fields;
        let shrinkable = (0..fields.len()).filter_map(|at| Shrinkable::of(fields, at)).collect();
        Self { holds: Holds { untrusted, volatile, cache_mark: false }, shrinkable, ..new }
    }

    /// This prompt with another template.
    pub(super) fn variant(
        &self,
        name: &str,
        body: String,
        partials: Vec<(String, String)>,
    ) -> Self {
        let name = format!("{}{VARIANT_SIGN}{name}", self.name);
        Self {
            group: self.group.clone(),
            options: self.options,
            overrides: self.overrides,
            body,
            partials,
            #[cfg(feature = "json")]
            reply: self.reply.clone(),
            dispatch: self.dispatch,
            ..Self::new(&name, Arc::clone(&self.types), self.nested.clone())
        }
    }

    /// The name of the variant that this is, if it is one.
    pub fn variant_name(&self) -> Option<&str> {
        split_variant(&self.name).1
    }

    /// This prompt, and then its variants.
    pub fn and_variants(self: &Arc<Self>) -> impl Iterator<Item = &Arc<Self>> {
        [self].into_iter().chain(&self.variants)
    }

    /// The doc comment.
    pub fn description(&self) -> &str {
        &self.types.definitions[0].description
    }

    /// The name of the Rust type.
    pub fn type_name(&self) -> &str {
        &self.types.definitions[0].name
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
        self.with_spec(|spec| validate(spec, label, body, limits))
    }

    /// Lends it out as a [`Spec`].
    pub fn with_spec<T>(&self, work: impl FnOnce(&Spec<'_>) -> T) -> T {
        let arena = Bump::new();
        let partials =
            Vec::from_iter(self.partials.iter().map(|(name, text)| (name.as_str(), text.as_str())));
        let holds = |at: usize| Holds {
            cache_mark: self.nested[at].has_cache_mark(),
            ..self.nested[at].holds
        };
        let (root, functions) = shapes(&self.types, &holds, &arena);
        let spec = Spec {
            name: &self.name,
            group: self.group.as_deref(),
            options: self.options,
            overrides: self.overrides,
            body: &self.body,
            partials: &partials,
            root,
            footprint: self.footprint.get().map_or(Footprint::NONE, Footprint::borrowed),
            functions,
            ..Spec::BLANK
        };
        work(&spec)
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
        let all = self.nested.iter().flat_map(Self::and_variants);
        all.for_each(|nested| drop(nested.default_template()));
    }

    /// Whether its default, or that of a prompt inside it, has a `cache` tag. A manifest's defaults
    /// are checked innermost first, so this is known when an outer prompt asks.
    fn has_cache_mark(&self) -> bool {
        *self.has_cache_mark.get_or_init(|| {
            self.footprint.get().is_some_and(|default| default.cache_marks > 0)
                || self.nested.iter().chain(&self.variants).any(|other| other.has_cache_mark())
        })
    }
}
