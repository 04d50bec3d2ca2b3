//! Verdicts by content. A key holds all that its verdict depends on, so no entry is ever stale,
//! and users with the same text share one template.

use quick_cache::Weighter;
use typed_prompt::{DynamicPrompt, Limits};

use crate::content::Content;
use crate::status::{Status, Verdict};

#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Key {
    prompt: u64,
    limits: Limits,
    pub content: Content,
}

impl Key {
    pub fn new(prompt: &DynamicPrompt, limits: Limits, content: Content) -> Self {
        Self { prompt: prompt.__identity(), limits, content }
    }
}

pub(crate) struct Cache(quick_cache::sync::Cache<Key, (Verdict, u64), Weighed>);

impl Cache {
    pub fn new(bytes: usize) -> Self {
        // The cache has a shard for every few items expected, and drops what outweighs a shard.
        // Expecting few keeps room for the largest bodies.
        let expected_items = (bytes >> 20).clamp(1, 1 << 16);
        Self(quick_cache::sync::Cache::with_weighter(expected_items, bytes as u64, Weighed))
    }

    pub fn get(&self, key: &Key) -> Option<Verdict> {
        self.0.get(key).map(|(verdict, _)| verdict)
    }

    pub fn insert(&self, key: Key, verdict: Verdict) {
        let bytes = estimated_bytes(&key, &verdict) as u64;
        self.0.insert(key, (verdict, bytes));
    }
}

/// Reads the weight kept beside each verdict: the cache asks for it often, and under a lock.
#[derive(Clone)]
struct Weighed;

impl Weighter<Key, (Verdict, u64)> for Weighed {
    fn weight(&self, _: &Key, (_, bytes): &(Verdict, u64)) -> u64 {
        *bytes
    }
}

fn estimated_bytes(key: &Key, verdict: &Verdict) -> usize {
    const ENTRY: usize = 1024;
    const TAG: usize = 256;
    const DIAGNOSTIC: usize = 1024;
    let compiled = match (&verdict.template, &verdict.status) {
        // The source, its pieces of text, and the instructions for each tag.
        (Some(template), _) => {
            let source = template.source();
            let tags: usize = ["<<", "{{", "{%"].map(|t| source.matches(t).count()).iter().sum();
            2 * source.len() + TAG * tags + DIAGNOSTIC * template.warnings().len()
        }
        (None, Status::Invalid(error)) => DIAGNOSTIC * error.diagnostics().len(),
        (None, _) => 0,
    };
    ENTRY + key.content.body.len() + compiled
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(body: String) -> Key {
        let content = Content { syntax: String::new(), default_hash: String::new(), body };
        Key { prompt: 0, limits: Limits::new(), content }
    }

    fn verdict() -> Verdict {
        Verdict { status: Status::Forbidden, template: None }
    }

    #[test]
    fn holds_no_more_than_its_size() {
        let cache = Cache::new(100_000);
        for n in 0..1_000 {
            cache.insert(key(format!("{n:1000}")), verdict());
        }
        assert!((1..=100).contains(&cache.0.len()), "{} entries", cache.0.len());
    }

    #[test]
    fn the_default_size_holds_the_largest_body() {
        let cache = Cache::new(64 << 20);
        // As heavy as a body of 1 MiB with its template.
        let body = "x".repeat(4 << 20);
        cache.insert(key(body.clone()), verdict());
        assert!(cache.get(&key(body)).is_some());
    }
}
