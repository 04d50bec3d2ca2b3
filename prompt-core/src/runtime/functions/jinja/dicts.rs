//! Dict literals.

use crate::runtime::functions::{Signature, functions};
use crate::runtime::{Map, Scratch, Value};
use crate::types::class::ANY;

/// Entries that are sorted by key.
#[derive(Clone, Copy)]
struct Dict<'a>(&'a [(&'a str, Value<'a>)]);

impl Map for Dict<'_> {
    fn count(&self) -> usize {
        self.0.len()
    }

    fn lookup<'a>(&'a self, key: &str, _: &'a Scratch) -> Option<Value<'a>> {
        self.0.binary_search_by_key(&key, |entry| entry.0).ok().map(|at| self.0[at].1)
    }

    fn entries<'a>(&'a self, _: &'a Scratch) -> &'a [(&'a str, Value<'a>)] {
        self.0
    }
}

functions! {
    /// A map of keys and values that alternate. The keys are distinct texts, in order.
    DICT: Signature::supplied(&[ANY]), |arguments, scratch| {
        let pairs = arguments.0.as_chunks().0.iter();
        let entries = scratch.collect(pairs.map(|&[key, value]| (key.as_text().unwrap_or(""), value)));
        Value::Map(scratch.keep(Dict(entries)))
    };
}
