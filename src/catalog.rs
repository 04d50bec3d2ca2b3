//! The prompts of an application, by name.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use prompt_core::base::diagnostic::quoted;
use prompt_core::base::names::{nearest, prompt_key, split_variant};
use prompt_core::dynamic::{Declaration, reflect};
use prompt_core::types::spec::Spec;

use crate::{Diagnostic, DiagnosticKind, DynamicPrompt, Limits, ValidationError};

/// Makes a [`Catalog`] of prompts, and of the prompts nested in them.
///
/// Two prompts with one name fail the build.
///
/// ```
/// use typed_prompt::{Prompt, catalog};
///
/// #[derive(Prompt)]
/// #[prompt(source = "You are helpful.")]
/// struct Identity;
///
/// #[derive(Prompt)]
/// #[prompt(source = "<<.Identity>> Now: <<.Goal>>")]
/// struct Plan<'a> {
///     identity: Identity,
///     goal: &'a str,
/// }
///
/// let catalog = catalog![Plan<'_>];
/// assert!(catalog.iter().map(|prompt| prompt.name()).eq(["identity", "plan"]));
/// ```
#[macro_export]
macro_rules! catalog {
    ($($prompt:ty),* $(,)?) => {{
        const __PROMPTS: &[&$crate::__private::Spec<'static>] = &[$(<$prompt as $crate::Prompt>::__SPEC),*];
        #[allow(long_running_const_eval)]
        const _: () = $crate::__private::require_distinct_names(__PROMPTS);
        $crate::Catalog::__new(__PROMPTS)
    }};
}

/// A set of prompts with distinct names. Make one with [`catalog!`]. It is cheap to clone.
#[derive(Clone)]
pub struct Catalog {
    /// Sorted by name.
    prompts: Arc<[DynamicPrompt]>,
    /// The position of each prompt, by the key of its name.
    positions: Arc<HashMap<String, usize>>,
    limits: Limits,
}

impl Catalog {
    #[doc(hidden)]
    pub fn __new(specs: &[&Spec<'static>]) -> Self {
        let mut known = Vec::new();
        for spec in specs {
            reflect(spec, &mut known);
        }
        Self::of(known)
    }

    pub(crate) fn of(declarations: Vec<Arc<Declaration>>) -> Self {
        let plain = declarations.iter().filter(|prompt| prompt.variant_name().is_none());
        let all = plain.flat_map(Declaration::and_variants);
        let mut prompts = Vec::from_iter(all.cloned().map(DynamicPrompt));
        prompts.sort_by(|a, b| a.name().cmp(b.name()));
        let positions = prompts.iter().map(|prompt| prompt_key(prompt.name())).zip(0..).collect();
        Self { prompts: prompts.into(), positions: Arc::new(positions), limits: Limits::new() }
    }

    /// Sets the limits of every override. [`Overrides`](crate::Overrides) start with them and a
    /// manifest records them, so that tools judge an override as the application does.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// The limits of every override.
    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// The prompts, sorted by name. A variant is an entry of its own, named like `plan@claude`.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &DynamicPrompt> {
        self.prompts.iter()
    }

    /// The prompt with this name. Case, `_` and `-` do not count.
    ///
    /// # Errors
    /// An `unknown_type` with the nearest name.
    pub fn get(&self, name: &str) -> Result<&DynamicPrompt, ValidationError> {
        self.find(name).ok_or_else(|| {
            let message = format!("there is no prompt named `{}`", quoted(name));
            let diagnostic =
                Diagnostic::__whole(DiagnosticKind::UnknownType, name, message, self.suggest(name));
            ValidationError::__new(vec![diagnostic])
        })
    }

    pub(crate) fn find(&self, name: &str) -> Option<&DynamicPrompt> {
        self.positions.get(&prompt_key(name)).map(|&at| &self.prompts[at])
    }

    /// The help for a name that is no prompt's.
    fn suggest(&self, name: &str) -> String {
        const MAX_LISTED: usize = 20;
        let names = || self.iter().map(DynamicPrompt::name);
        if let (plain, Some(variant)) = split_variant(name)
            && let Some(DynamicPrompt(plain)) = self.find(plain)
        {
            let declared = plain.variants.iter().filter_map(|known| known.variant_name());
            let (name, variant) = (&plain.name, quoted(variant));
            return match nearest(&variant, declared) {
                Some(near) => format!("did you mean `{name}@{near}`?"),
                None => format!(
                    "`{name}` has no such variant; the application declares one with \
                     `#[prompt(variant(name = \"{variant}\"))]`"
                ),
            };
        }
        match nearest(name, names()) {
            Some(near) => format!("did you mean `{near}`?"),
            None if self.prompts.is_empty() => "the catalog is empty".to_owned(),
            None => {
                let more = if self.prompts.len() > MAX_LISTED { " and more" } else { "" };
                format!(
                    "the prompts are `{}`{more}",
                    Vec::from_iter(names().take(MAX_LISTED)).join("`, `")
                )
            }
        }
    }

    /// The prompts of both catalogs, with the limits of this one.
    ///
    /// # Errors
    /// If two different prompts have one name.
    pub fn merge(&self, other: &Self) -> Result<Self, DuplicateName> {
        let mut all = Vec::from_iter(self.iter().map(|prompt| Arc::clone(&prompt.0)));
        for DynamicPrompt(theirs) in other.iter() {
            match self.find(&theirs.name) {
                None => all.push(Arc::clone(theirs)),
                Some(DynamicPrompt(ours)) if ours.id == theirs.id => {}
                Some(DynamicPrompt(ours)) => {
                    let types = [ours, theirs].map(|prompt| prompt.type_name().to_owned());
                    return Err(DuplicateName { name: ours.name.clone(), types });
                }
            }
        }
        Ok(Self::of(all).with_limits(self.limits))
    }
}

impl fmt::Debug for Catalog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter().map(DynamicPrompt::name)).finish()
    }
}

/// Two merged catalogs each have a different prompt of one name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DuplicateName {
    name: String,
    types: [String; 2],
}

impl fmt::Display for DuplicateName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, types: [ours, theirs] } = self;
        write!(
            f,
            "the prompts `{ours}` and `{theirs}` are both named `{name}`; give one of them another `#[prompt(name = \"…\")]`"
        )
    }
}

impl std::error::Error for DuplicateName {}
