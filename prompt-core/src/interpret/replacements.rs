//! What nested prompts use in place of their defaults during a render.

use std::sync::Arc;

use foldhash::HashMap;

use crate::interpret::validated::Validated;
use crate::runtime::Scratch;

/// What stands in for a prompt's default.
#[derive(Clone)]
pub enum Replacement {
    /// An override of the prompt, or of one of its variants.
    Override(Arc<Validated>),
    /// The compiled variant at this index.
    Variant(usize),
}

/// Replacements, by the id of their prompt.
pub struct Replacements(HashMap<u64, Replacement>);

impl FromIterator<(u64, Replacement)> for Replacements {
    fn from_iter<I: IntoIterator<Item = (u64, Replacement)>>(entries: I) -> Self {
        Self(HashMap::from_iter(entries))
    }
}

impl Replacements {
    /// The one for the prompt with this id.
    #[inline]
    pub fn get(&self, id: u64) -> Option<&Replacement> {
        self.0.get(&id)
    }
}

impl Scratch {
    /// Makes nested prompts use their replacements.
    #[inline]
    #[must_use]
    pub fn replacing(mut self, replacements: Arc<Replacements>) -> Self {
        self.nesting.overrides = Some(replacements);
        self
    }

    /// The replacement for the nested prompt with this id.
    #[inline]
    pub fn replacement(&self, id: u64) -> Option<&Replacement> {
        self.nesting.overrides.as_deref()?.downcast_ref::<Replacements>()?.get(id)
    }
}
