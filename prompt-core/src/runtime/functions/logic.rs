//! Tests and comparisons.

use std::cmp::Ordering;

use super::{Arguments, Proof, Signature, functions};
use crate::runtime::{Scratch, Value, compare, equal, find};
use crate::types::Rule;
use crate::types::class::{ANY, LIST, MAP, SCALAR, TEXTUAL};

const fn comparison(rule: Rule, accepts: fn(Ordering) -> bool) -> Signature {
    Signature::test(&[SCALAR | LIST]).relating(rule).proving(Proof::Comparison(accepts))
}

#[inline]
fn ordered<'a>(
    pair: Arguments<'_, 'a>,
    accepts: fn(Ordering) -> bool,
    scratch: &'a Scratch,
) -> Value<'a> {
    Value::Bool(compare(pair.at(0), pair.at(1), scratch).is_some_and(accepts))
}

functions! {
    /// Whether the subject is false.
    NOT: Signature::test(&[ANY]).proving(Proof::Negation),
    |arguments, _| Value::Bool(!arguments.subject().is_true());

    /// Whether the subject is absent or JSON's `null`.
    IS_ABSENT: Signature::test(&[ANY]).proving(Proof::Absence),
    |arguments, _| Value::Bool(arguments.subject().is_absent());

    /// Whether the subject equals any other argument.
    EQUAL: comparison(Rule::Equal, Ordering::is_eq),
    |arguments, scratch| {
        let subject = arguments.subject();
        Value::Bool(arguments.after_subject().iter().any(|&other| equal(subject, other, scratch)))
    };

    /// `!=`.
    UNEQUAL: comparison(Rule::Equal, Ordering::is_ne),
    |pair, scratch| Value::Bool(!equal(pair.at(0), pair.at(1), scratch));

    /// `<`.
    LESS: comparison(Rule::Order, Ordering::is_lt),
    |pair, scratch| ordered(pair, Ordering::is_lt, scratch);

    /// `<=`.
    AT_MOST: comparison(Rule::Order, Ordering::is_le),
    |pair, scratch| ordered(pair, Ordering::is_le, scratch);

    /// `>`.
    GREATER: comparison(Rule::Order, Ordering::is_gt),
    |pair, scratch| ordered(pair, Ordering::is_gt, scratch);

    /// `>=`.
    AT_LEAST: comparison(Rule::Order, Ordering::is_ge),
    |pair, scratch| ordered(pair, Ordering::is_ge, scratch);

    /// Whether text has a part, a list an item, or a map a key.
    CONTAINS: Signature::test(&[TEXTUAL | LIST | MAP, SCALAR | LIST]).relating(Rule::Contains).proving(Proof::Membership),
    |pair, scratch| Value::Bool(match (pair.at(0).or_name(), pair.at(1)) {
        (text @ Value::Text(_), part) => {
            find(text.text(scratch), part.text(scratch), &scratch.budget).is_some()
        }
        (Value::Map(map), key) => Value::entry(map, key.text(scratch), scratch).is_some(),
        (list, wanted) => list.each(scratch).any(|item| equal(item, wanted, scratch)),
    });

    /// Whether text starts with another.
    HAS_PREFIX: Signature::test(&[TEXTUAL]),
    |pair, scratch| Value::Bool(pair.at(0).text(scratch).starts_with(pair.at(1).text(scratch)));

    /// Whether text ends with another.
    HAS_SUFFIX: Signature::test(&[TEXTUAL]),
    |pair, scratch| Value::Bool(pair.at(0).text(scratch).ends_with(pair.at(1).text(scratch)));
}
