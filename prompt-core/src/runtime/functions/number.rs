//! Arithmetic. Integers saturate; an integer with a float gives a float.

use super::{Arguments, Returns, Signature, functions};
use crate::runtime::{Budget, Number, Value};
use crate::types::Rule;
use crate::types::class::NUMBER;

pub(super) const ARITHMETIC: Signature =
    Signature::new(&[NUMBER], Returns::OfAll(Rule::Arithmetic));
pub(super) const DIVISION: Signature = Signature::new(&[NUMBER], Returns::OfAll(Rule::Quotient));

/// Applies an operation in 128 bits or as floats. `None` from it is absence.
#[inline]
pub(super) fn calculate<'a>(
    (left, right): (Value<'a>, Value<'a>),
    on_ints: impl Fn(i128, i128) -> Option<i128>,
    on_floats: impl Fn(f64, f64) -> Option<f64>,
) -> Value<'a> {
    let result = match (left.number(), right.number()) {
        (Some(Number::Int(left)), Some(Number::Int(right))) => {
            on_ints(left, right).map(Value::from_i128)
        }
        (Some(left), Some(right)) => on_floats(left.float(), right.float()).map(Value::Float),
        _ => None,
    };
    result.unwrap_or(Value::Absent)
}

/// Folds from the left. As in Go, 64-bit operands have a 64-bit result.
#[inline]
fn fold<'a>(
    arguments: Arguments<'_, 'a>,
    on_ints: impl Fn(i128, i128) -> Option<i128>,
    on_floats: impl Fn(f64, f64) -> Option<f64>,
) -> Value<'a> {
    arguments.after_subject().iter().fold(arguments.subject(), |left, &right| {
        let result = calculate((left, right), &on_ints, &on_floats);
        match (left, right) {
            (Value::Int(_), Value::Int(_)) => result.int().map_or(Value::Absent, Value::Int),
            _ => result,
        }
    })
}

/// `%` of floats, which takes longer the further apart their exponents are.
pub(super) fn float_remainder(a: f64, b: f64, budget: &Budget) -> f64 {
    let exponent = |float: f64| (float.to_bits() >> 52) as usize & 0x7ff;
    budget.charge(exponent(a).saturating_sub(exponent(b)) / 128);
    a % b
}

functions! {
    /// The sum.
    ADD: ARITHMETIC, |all, _| fold(all, |a, b| Some(a.saturating_add(b)), |a, b| Some(a + b));

    /// The difference.
    SUBTRACT: ARITHMETIC, |all, _| fold(all, |a, b| Some(a.saturating_sub(b)), |a, b| Some(a - b));

    /// The product.
    MULTIPLY: ARITHMETIC, |all, _| fold(all, |a, b| Some(a.saturating_mul(b)), |a, b| Some(a * b));

    /// The quotient, rounded towards zero for integers; absent if the divisor is zero.
    DIVIDE: DIVISION,
    |all, _| {
        fold(all, |a, b| (b != 0).then(|| a.saturating_div(b)), |a, b| (b != 0.0).then(|| a / b))
    };

    /// The remainder, with the sign of the dividend; absent if the divisor is zero.
    REMAINDER: DIVISION,
    |all, scratch| {
        let on_floats = |a, b| (b != 0.0).then(|| float_remainder(a, b, &scratch.budget));
        fold(all, |a, b| (b != 0).then(|| a.wrapping_rem(b)), on_floats)
    };
}
