//! Choosing each prompt's template, from the layers and the variant.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use prompt_core::base::names::same_prompt_name;
use prompt_core::dynamic::{Declaration, reflect};
use prompt_core::interpret::replacements::{Replacement, Replacements};
use prompt_core::types::spec::Spec;

use super::origin::hash;
use super::{Layer, Notice, Origin};
use crate::{Catalog, DynamicTemplate};

/// A checked template, and where it comes from.
#[derive(Clone)]
pub struct Override {
    pub layer: Layer,
    /// Only a stored one has a revision.
    pub revision: Option<u64>,
    pub template: DynamicTemplate,
}

pub(super) struct Snapshot {
    pub catalog: Catalog,
    /// The highest override of each entry of the catalog that has one, by the entry's id.
    pub winners: BTreeMap<u64, Override>,
    pub variant: Option<String>,
    pub notices: Vec<Notice>,
    pub replacements: Arc<Replacements>,
    /// How each prompt of the catalog renders, sorted by its id.
    pub routes: Vec<(u64, Route)>,
}

pub(super) struct Route {
    pub own: Option<Replacement>,
    /// Whether it, or a prompt nested in it, has an override.
    pub is_limited: bool,
    pub has_nested_replacement: bool,
    /// Worked out for the first span.
    pub origin: OnceLock<Origin>,
}

/// What a prompt renders with.
struct Choice<'a> {
    /// The prompt, or one of its variants.
    entry: &'a Declaration,
    variant: Option<usize>,
    winner: Option<&'a Override>,
}

impl<'a> Choice<'a> {
    /// The highest layer wins, and within a layer the variant beats the plain text.
    fn of(
        prompt: &'a Declaration,
        winners: &'a BTreeMap<u64, Override>,
        wanted: Option<&str>,
    ) -> Self {
        let choice = |entry: &'a Declaration, variant| Self {
            entry,
            variant,
            winner: winners.get(&entry.id),
        };
        let plain = choice(prompt, None);
        let at = wanted.and_then(|wanted| variant_index(prompt, wanted));
        let variant = at.map(|at| choice(&prompt.variants[at], Some(at)));
        variant.filter(|variant| variant.layer() >= plain.layer()).unwrap_or(plain)
    }

    fn layer(&self) -> Layer {
        self.winner.map_or(Layer::Default, |winner| winner.layer)
    }

    fn replacement(&self) -> Option<Replacement> {
        match self.winner {
            Some(winner) => Some(Replacement::Override(Arc::clone(&winner.template.validated))),
            None => self.variant.map(Replacement::Variant),
        }
    }
}

pub(super) fn variant_index(prompt: &Declaration, wanted: &str) -> Option<usize> {
    let mut names = prompt.variants.iter().filter_map(|variant| variant.variant_name());
    names.position(|name| same_prompt_name(name, wanted))
}

impl Snapshot {
    /// Of two overrides for one entry, the later wins.
    pub fn new(
        catalog: Catalog,
        overrides: impl Iterator<Item = Override>,
        variant: Option<String>,
        notices: Vec<Notice>,
    ) -> Self {
        let mut winners = BTreeMap::new();
        winners.extend(overrides.map(|found| (found.template.prompt.0.id, found)));
        let prompts =
            || catalog.iter().filter(|entry| entry.variant().is_none()).map(|entry| &*entry.0);
        let replacements = Replacements::from_iter(prompts().filter_map(|prompt| {
            Some((prompt.id, Choice::of(prompt, &winners, variant.as_deref()).replacement()?))
        }));
        let mut routes = Vec::from_iter(prompts().map(|prompt| {
            let own = replacements.get(prompt.id);
            let nested =
                nested_in(prompt).into_iter().filter_map(|inner| replacements.get(inner.id));
            let is_override = |found: &Replacement| matches!(found, Replacement::Override(_));
            let route = Route {
                own: own.cloned(),
                is_limited: nested.clone().chain(own).any(is_override),
                has_nested_replacement: nested.count() > 0,
                origin: OnceLock::new(),
            };
            (prompt.id, route)
        }));
        routes.sort_unstable_by_key(|route| route.0);
        Self { catalog, winners, variant, notices, replacements: Arc::new(replacements), routes }
    }

    pub fn origin(&self, spec: &Spec<'_>) -> Origin {
        let listed = self.catalog.find(spec.name).filter(|prompt| prompt.0.id == spec.root.id);
        let (prompt, winners, variant) = match listed {
            Some(prompt) => (Arc::clone(&prompt.0), &self.winners, self.variant.as_deref()),
            None => (reflect(spec, &mut Vec::new()), &BTreeMap::new(), None),
        };
        let mut texts = Vec::new();
        for prompt in [&*prompt].into_iter().chain(nested_in(&prompt)) {
            let Choice { entry, winner, .. } = Choice::of(prompt, winners, variant);
            texts.push(winner.map_or(entry.body.as_str(), |winner| winner.template.source()));
            texts.extend(entry.partials.iter().map(|(_, text)| text.as_str()));
        }
        let own = Choice::of(&prompt, winners, variant);
        Origin {
            layer: own.layer(),
            hash: hash(&texts),
            variant: own.entry.variant_name().map(str::to_owned),
            revision: own.winner.and_then(|winner| winner.revision),
        }
    }
}

/// The prompts nested in `prompt` at any depth, each once, in a fixed order.
fn nested_in(prompt: &Declaration) -> Vec<&Declaration> {
    let (mut found, mut next) = (Vec::from_iter(prompt.nested.iter().map(|nested| &**nested)), 0);
    while let Some(&outer) = found.get(next) {
        for inner in &outer.nested {
            if found.iter().all(|known| known.id != inner.id) {
                found.push(inner);
            }
        }
        next += 1;
    }
    found
}
