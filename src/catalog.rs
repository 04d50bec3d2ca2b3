//! The prompts of an application, by name.

use std::fmt;
use std::sync::Arc;

use prompt_core::base::diagnostic::quoted;
use prompt_core::base::names::{nearest, same_prompt_name};
use prompt_core::dynamic::{Declaration, reflect};
use prompt_core::types::spec::Spec;

use crate::{Diagnostic, DiagnosticKind, DynamicPrompt, ValidationError};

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
        let mut prompts = Vec::from_iter(declarations.into_iter().map(DynamicPrompt));
        prompts.sort_by(|a, b| a.name().cmp(b.name()));
        Self { prompts: prompts.into() }
    }

    /// The prompts, sorted by name.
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
        self.iter().find(|prompt| same_prompt_name(prompt.name(), name))
    }

    /// The help for a name that is no prompt's.
    fn suggest(&self, name: &str) -> String {
        const MAX_LISTED: usize = 20;
        let names = || self.iter().map(DynamicPrompt::name);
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

    /// The prompts of both catalogs.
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
        Ok(Self::of(all))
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
