//! Dict literals.

use crate::runtime::functions::{Signature, functions};
use crate::runtime::{Object, Value};
use crate::types::class::ANY;

functions! {
    /// A map of keys and values that alternate. The keys are distinct texts, in order.
    DICT: Signature::supplied(&[ANY]), |arguments, scratch| {
        let pairs = arguments.0.as_chunks().0.iter();
        let entries = scratch.collect(pairs.map(|&[key, value]| (key.as_text().unwrap_or(""), value)));
        Value::Map(scratch.keep(Object { entries, by_key: &[] }))
    };
}
