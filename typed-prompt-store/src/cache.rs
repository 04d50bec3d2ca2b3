//! Verdicts by content. A key holds all that its verdict depends on, so no entry is ever stale,
//! and users with the same text share one template.

use std::hash::Hash;
use std::sync::Arc;

use quick_cache::Weighter;
use typed_prompt::{Diagnostic, DynamicPrompt, Limits};

use crate::content::Content;
use crate::status::{Status, Verdict};

#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Key {
    prompt: u64,
    limits: Limits,
    pub content: Arc<Content>,
}

impl Key {
    pub fn new(prompt: &DynamicPrompt, limits: Limits, content: Arc<Content>) -> Self {
        Self { prompt: prompt.__identity(), limits, content }
    }
}

/// A cache of values, each beside the bytes that it holds.
pub(crate) type Bounded<K, V> = quick_cache::sync::Cache<K, (V, u64), Weighed>;

pub(crate) fn bounded<K: Eq + Hash, V: Clone>(bytes: usize) -> Bounded<K, V> {
    // The cache has a shard for every few items expected, and drops what outweighs a shard.
    // Expecting few keeps room for the largest bodies.
    let expected_items = (bytes >> 20).clamp(1, 1 << 16);
    Bounded::with_weighter(expected_items, bytes as u64, Weighed)
}

pub(crate) struct Cache(Bounded<Key, Verdict>);

impl Cache {
    pub fn new(bytes: usize) -> Self {
        Self(bounded(bytes))
    }

    pub fn get(&self, key: &Key) -> Option<Verdict> {
        self.0.get(key).map(|(verdict, _)| verdict)
    }

    pub fn insert(&self, key: Key, verdict: Verdict) {
        let bytes = held_bytes(&key, &verdict) as u64;
        self.0.insert(key, (verdict, bytes));
    }
}

/// Reads the weight kept beside each value: the cache asks for it often, and under a lock.
#[derive(Clone)]
pub(crate) struct Weighed;

impl<K, V> Weighter<K, (V, u64)> for Weighed {
    fn weight(&self, _: &K, (_, bytes): &(V, u64)) -> u64 {
        *bytes
    }
}

/// The memory that an entry keeps alive.
fn held_bytes(key: &Key, verdict: &Verdict) -> usize {
    /// The cache's own slot and its place in the index, with the spare room of both.
    const ENTRY: usize = 1024;
    let checked = match (&verdict.template, &verdict.status) {
        (Some(template), _) => template.__heap_bytes(),
        (None, Status::Invalid(error)) => {
            // The list may have as much spare room as it has items.
            let held = |found: &Diagnostic| 2 * size_of::<Diagnostic>() + found.__heap_bytes();
            error.diagnostics().iter().map(held).sum()
        }
        (None, _) => 0,
    };
    let Content { syntax, default_hash, body } = &*key.content;
    ENTRY + syntax.capacity() + default_hash.capacity() + body.capacity() + checked
}

#[cfg(test)]
mod tests {
    use typed_prompt::Syntax;

    use super::*;

    fn key(body: String) -> Key {
        let content = Content { syntax: String::new(), default_hash: String::new(), body };
        Key { prompt: 0, limits: Limits::new(), content: content.into() }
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

    /// Fills a cache with the verdicts on `bodies`, and returns what it then holds and its weight.
    fn fill(bytes: usize, bodies: &[String]) -> (u64, u64) {
        let schema =
            r#"{"type": "object", "properties": {"a": {"type": "string"}}, "required": ["a"]}"#;
        let prompt = DynamicPrompt::from_json_schema("p", schema, Syntax::Go).unwrap();
        let cache = Cache::new(bytes);
        let counted = allocation_counter::measure(|| {
            for body in bodies {
                let verdict = match prompt.validate(body) {
                    Ok(template) => Verdict { status: Status::Current, template: Some(template) },
                    Err(error) => Verdict { status: Status::Invalid(error), template: None },
                };
                cache.insert(key(body.clone()), verdict);
            }
        });
        (counted.bytes_current as u64, cache.0.weight())
    }

    /// A short body whose `levels` of templates each use the one before twice.
    fn nested(levels: usize, innermost: &str) -> String {
        let define = |at, body: &str| format!("{{{{define \"m{at}\"}}}}{body}{{{{end}}}}");
        let call = |at| format!("{{{{template \"m{at}\" .}}}}");
        let outer = (0..levels).map(|at| define(at + 1, &call(at).repeat(2)));
        define(0, innermost) + &String::from_iter(outer) + &call(levels)
    }

    #[test]
    fn weighs_what_an_entry_really_holds() {
        let tags = r#"{{if .A}}{{upper .A}}{{else}}{{range 2}}{{or $.A "b"}}{{end}}{{end}}"#;
        let wrong = "{{.Missing}}\n".repeat(200);
        for body in ["x".repeat(50_000), "{{.A}} ".repeat(5000), nested(9, tags), wrong] {
            let (held, weight) = fill(64 << 20, &[body]);
            assert!((held..held * 3 / 2).contains(&weight), "holds {held}, weighs {weight}");
        }
    }

    #[test]
    fn short_bodies_that_expand_stay_within_the_size() {
        const SIZE: usize = 4 << 20;
        let bodies = (0..23).map(|n| nested(10, "{{if .A}}{{upper .A}}{{end}}") + &n.to_string());
        let (held, _) = fill(SIZE, &Vec::from_iter(bodies));
        assert!((SIZE / 4..=SIZE).contains(&(held as usize)), "holds {held}");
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
