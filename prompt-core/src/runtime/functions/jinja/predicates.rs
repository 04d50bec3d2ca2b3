//! Tests. Those of a value's kind are of most use on JSON.

use crate::runtime::functions::case::charge_lookups;
use crate::runtime::functions::number::float_remainder;
use crate::runtime::functions::{Proof, Signature, functions};
use crate::runtime::{Budget, Number, Value};
use crate::types::class::{ANY, JSON, NUMBER, TEXTUAL};

const KIND: Signature = Signature::test(&[ANY]).proving(Proof::Presence);
const OF_NUMBERS: Signature = Signature::test(&[NUMBER | JSON]);

/// The magnitude of the remainder, if both are numbers and the divisor is not zero.
fn remainder(dividend: Value<'_>, divisor: Value<'_>, budget: &Budget) -> Option<f64> {
    match (dividend.number()?, divisor.number()?) {
        (Number::Int(a), Number::Int(b)) => {
            (b != 0).then(|| a.wrapping_rem(b).unsigned_abs() as f64)
        }
        (a, b) => Some(float_remainder(a.float(), b.float(), budget).abs()),
    }
}

/// Whether a text has letters in lower case, and whether it has some in upper case.
fn cases(text: &str, budget: &Budget) -> (bool, bool) {
    if text.is_ascii() {
        // A fold has no early exit, so the compiler tests many bytes at once.
        let has = |case: fn(&u8) -> bool| text.bytes().fold(false, |any, byte| any | case(&byte));
        (has(u8::is_ascii_lowercase), has(u8::is_ascii_uppercase))
    } else if charge_lookups(text, budget) {
        (text.contains(char::is_lowercase), text.contains(char::is_uppercase))
    } else {
        (false, false)
    }
}

functions! {
    /// The subject's truth.
    TO_BOOL: Signature::test(&[ANY]).proving(Proof::Truth),
    |arguments, _| Value::Bool(arguments.subject().is_true());

    /// Whether the subject is absent. Unlike `is none`, it is false for JSON's `null`.
    IS_MISSING: Signature::test(&[ANY]).proving(Proof::Absence),
    |arguments, _| Value::Bool(matches!(arguments.subject(), Value::Absent));

    /// `is boolean`.
    IS_BOOLEAN: KIND,
    |arguments, _| Value::Bool(matches!(arguments.subject().plain(), Value::Bool(_)));

    /// `is true`.
    IS_TRUE: KIND,
    |arguments, _| Value::Bool(matches!(arguments.subject().plain(), Value::Bool(true)));

    /// `is false`.
    IS_FALSE: KIND,
    |arguments, _| Value::Bool(matches!(arguments.subject().plain(), Value::Bool(false)));

    /// `is number`, which a boolean is too.
    IS_NUMBER: KIND, |arguments, _| {
        let value = arguments.subject().plain();
        Value::Bool(value.number().is_some() || matches!(value, Value::Bool(_)))
    };

    /// `is integer`.
    IS_INTEGER: KIND, |arguments, _| Value::Bool(arguments.subject().magnitude().is_some());

    /// `is float`.
    IS_FLOAT: KIND,
    |arguments, _| Value::Bool(matches!(arguments.subject().plain(), Value::Float(_)));

    /// `is string`.
    IS_STRING: KIND,
    |arguments, _| {
        Value::Bool(matches!(arguments.subject().or_name(), Value::Text(_) | Value::Untrusted(_)))
    };

    /// `is sequence`.
    IS_SEQUENCE: KIND,
    |arguments, _| Value::Bool(matches!(arguments.subject(), Value::List(_) | Value::Set(_)));

    /// `is mapping`.
    IS_MAPPING: KIND,
    |arguments, _| Value::Bool(matches!(arguments.subject(), Value::Map(_) | Value::Record(_)));

    /// `is iterable`.
    IS_ITERABLE: KIND, |arguments, _| Value::Bool(matches!(
        arguments.subject().or_name(),
        Value::Text(_) | Value::List(_) | Value::Set(_) | Value::Map(_) | Value::Record(_)
    ));

    /// `is odd`.
    IS_ODD: OF_NUMBERS, |arguments, scratch| {
        Value::Bool(remainder(arguments.subject(), Value::Int(2), &scratch.budget) == Some(1.0))
    };

    /// `is even`.
    IS_EVEN: OF_NUMBERS, |arguments, scratch| {
        Value::Bool(remainder(arguments.subject(), Value::Int(2), &scratch.budget) == Some(0.0))
    };

    /// `is divisibleby`. Nothing is divisible by zero.
    IS_DIVISIBLE: OF_NUMBERS,
    |pair, scratch| Value::Bool(remainder(pair.at(0), pair.at(1), &scratch.budget) == Some(0.0));

    /// `is lower`.
    IS_LOWER: Signature::test(&[TEXTUAL]), |arguments, scratch| {
        Value::Bool(cases(arguments.subject().text(scratch), &scratch.budget) == (true, false))
    };

    /// `is upper`.
    IS_UPPER: Signature::test(&[TEXTUAL]), |arguments, scratch| {
        Value::Bool(cases(arguments.subject().text(scratch), &scratch.budget) == (false, true))
    };
}
