//! Equality and order of values.

use std::cmp::Ordering;

use super::json::{JsonStyle, to_json};
use super::scratch::Scratch;
use super::value::{Number, Value};

/// Lists nested deeper than this are compared as JSON text, which needs no recursion.
const MAX_DEPTH: usize = 16;

#[inline]
pub(crate) fn equal<'a>(left: Value<'a>, right: Value<'a>, scratch: &'a Scratch) -> bool {
    match (left.or_name(), right.or_name()) {
        (Value::Text(left), Value::Text(right)) => {
            left.len() == right.len() && scratch.budget.read(left.len()) && left == right
        }
        _ => compare(left, right, scratch) == Some(Ordering::Equal),
    }
}

/// `None` for NaN, and for unlike values, which only JSON can bring together.
#[inline]
pub(crate) fn compare<'a>(
    left: Value<'a>,
    right: Value<'a>,
    scratch: &'a Scratch,
) -> Option<Ordering> {
    match (left, right) {
        (Value::Int(left), Value::Int(right)) => Some(left.cmp(&right)),
        _ => compare_at(0, left, right, scratch),
    }
}

fn compare_at<'a>(
    depth: usize,
    left: Value<'a>,
    right: Value<'a>,
    scratch: &'a Scratch,
) -> Option<Ordering> {
    use Value::{Absent, Bool, List, Map, Record, Set, Text};
    match (left.plain(), right.plain()) {
        (Absent, Absent) => Some(Ordering::Equal),
        (Bool(left), Bool(right)) => Some(left.cmp(&right)),
        (Text(left), Text(right)) => {
            scratch.budget.read(left.len().min(right.len())).then(|| left.cmp(right))
        }
        (List(_) | Set(_), List(_) | Set(_)) if depth < MAX_DEPTH => {
            let (left, right) = (left.list(scratch)?, right.list(scratch)?);
            for at in 0..left.count().min(right.count()) {
                let (ours, theirs) = (left.item(at, scratch), right.item(at, scratch));
                match scratch
                    .budget
                    .charge(1)
                    .then(|| compare_at(depth + 1, ours, theirs, scratch))?
                {
                    Some(Ordering::Equal) => {}
                    decided => return decided,
                }
            }
            Some(left.count().cmp(&right.count()))
        }
        (List(_) | Set(_), List(_) | Set(_)) | (Map(_), Map(_)) | (Record(_), Record(_)) => {
            let text = |value| to_json(value, JsonStyle::Sorted, scratch);
            Some(text(left).cmp(text(right)))
        }
        _ => compare_numbers(left, right),
    }
}

pub(crate) fn compare_numbers(left: Value<'_>, right: Value<'_>) -> Option<Ordering> {
    match (left, right) {
        (Value::Int(left), Value::Int(right)) => return Some(left.cmp(&right)),
        (Value::Float(left), Value::Float(right)) => return left.partial_cmp(&right),
        _ => {}
    }
    if let (Some((false, left)), Some((false, right))) = (left.magnitude(), right.magnitude()) {
        return Some(left.cmp(&right));
    }
    // A float cannot hold every integer, so a tie is settled among integers.
    let mixed = |int: i128, float: f64| {
        Some((int as f64).partial_cmp(&float)?.then_with(|| int.cmp(&(float as i128))))
    };
    match (left.number()?, right.number()?) {
        (Number::Int(left), Number::Int(right)) => Some(left.cmp(&right)),
        (Number::Float(left), Number::Float(right)) => left.partial_cmp(&right),
        (Number::Int(int), Number::Float(float)) => mixed(int, float),
        (Number::Float(float), Number::Int(int)) => mixed(int, float).map(Ordering::reverse),
    }
}
