//! Tests. Those of a value's kind are of most use on JSON.

use crate::runtime::functions::{Proof, Signature, functions};
use crate::runtime::{Number, Value};
use crate::types::class::{ANY, JSON, NUMBER, TEXTUAL};

const KIND: Signature = Signature::test(&[ANY]).proving(Proof::Presence);
const OF_NUMBERS: Signature = Signature::test(&[NUMBER | JSON]);

/// The magnitude of the remainder, if both are numbers and the divisor is not zero.
fn remainder(dividend: Value<'_>, divisor: Value<'_>) -> Option<f64> {
    match (dividend.number()?, divisor.number()?) {
        (Number::Int(a), Number::Int(b)) => {
            (b != 0).then(|| a.wrapping_rem(b).unsigned_abs() as f64)
        }
        (a, b) => Some((a.float() % b.float()).abs()),
    }
}

functions! {
    /// The subject's truth.
    TO_BOOL: Signature::test(&[ANY]).proving(Proof::Truth), |arguments, _| Value::Bool(arguments.subject().is_true());

    /// Whether the subject is absent. Unlike `is none`, it is false for JSON's `null`.
    IS_MISSING: Signature::test(&[ANY]).proving(Proof::Absence),
    |arguments, _| Value::Bool(matches!(arguments.subject(), Value::Absent));

    /// `is boolean`.
    IS_BOOLEAN: KIND, |arguments, _| Value::Bool(matches!(arguments.subject().plain(), Value::Bool(_)));

    /// `is true`.
    IS_TRUE: KIND, |arguments, _| Value::Bool(matches!(arguments.subject().plain(), Value::Bool(true)));

    /// `is false`.
    IS_FALSE: KIND, |arguments, _| Value::Bool(matches!(arguments.subject().plain(), Value::Bool(false)));

    /// `is number`, which a boolean is too.
    IS_NUMBER: KIND, |arguments, _| {
        Value::Bool(arguments.subject().number().is_some() || matches!(arguments.subject().plain(), Value::Bool(_)))
    };

    /// `is integer`.
    IS_INTEGER: KIND, |arguments, _| Value::Bool(arguments.subject().int().is_some());

    /// `is float`.
    IS_FLOAT: KIND, |arguments, _| Value::Bool(matches!(arguments.subject().plain(), Value::Float(_)));

    /// `is string`.
    IS_STRING: KIND, |arguments, _| Value::Bool(matches!(arguments.subject(), Value::Text(_) | Value::Untrusted(_)));

    /// `is sequence`.
    IS_SEQUENCE: KIND, |arguments, _| Value::Bool(matches!(arguments.subject(), Value::List(_) | Value::Set(_)));

    /// `is mapping`.
    IS_MAPPING: KIND, |arguments, _| Value::Bool(matches!(arguments.subject(), Value::Map(_) | Value::Record(_)));

    /// `is iterable`.
    IS_ITERABLE: KIND, |arguments, _| Value::Bool(matches!(
        arguments.subject(),
        Value::Text(_) | Value::List(_) | Value::Set(_) | Value::Map(_) | Value::Record(_)
    ));

    /// `is odd`.
    IS_ODD: OF_NUMBERS, |arguments, _| Value::Bool(remainder(arguments.subject(), Value::Int(2)) == Some(1.0));

    /// `is even`.
    IS_EVEN: OF_NUMBERS, |arguments, _| Value::Bool(remainder(arguments.subject(), Value::Int(2)) == Some(0.0));

    /// `is divisibleby`. Nothing is divisible by zero.
    IS_DIVISIBLE: OF_NUMBERS, |pair, _| Value::Bool(remainder(pair.at(0), pair.at(1)) == Some(0.0));

    /// `is lower`.
    IS_LOWER: Signature::test(&[TEXTUAL]), |arguments, scratch| {
        let text = arguments.subject().text(scratch);
        Value::Bool(text.contains(char::is_lowercase) && !text.contains(char::is_uppercase))
    };

    /// `is upper`.
    IS_UPPER: Signature::test(&[TEXTUAL]), |arguments, scratch| {
        let text = arguments.subject().text(scratch);
        Value::Bool(text.contains(char::is_uppercase) && !text.contains(char::is_lowercase))
    };
}
