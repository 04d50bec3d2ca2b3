//! The overrides that nested prompts use during a render.

use std::sync::Arc;

use foldhash::HashMap;

use crate::interpret::validated::Validated;
use crate::runtime::Scratch;

/// Overrides, by the id of their prompt.
pub struct Replacements(HashMap<u64, Arc<Validated>>);

impl FromIterator<(u64, Arc<Validated>)> for Replacements {
    fn from_iter<I: IntoIterator<Item = (u64, Arc<Validated>)>>(entries: I) -> Self {
        Self(HashMap::from_iter(entries))
    }
}

impl Scratch {
    /// Makes nested prompts use their overrides.
    #[inline]
    #[must_use]
    pub fn replacing(mut self, replacements: Arc<Replacements>) -> Self {
        self.nesting.overrides = Some(replacements);
        self
    }

    /// The override of the nested prompt with this id.
    #[inline]
    pub fn replacement(&self, id: u64) -> Option<&Validated> {
        let replacements: &Replacements = self.nesting.overrides.as_deref()?.downcast_ref()?;
        replacements.0.get(&id).map(|validated| &**validated)
    }
}
