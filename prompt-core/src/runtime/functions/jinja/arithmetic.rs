//! Operators and number filters. Integers saturate at 128 bits.

use std::fmt::Write;

use crate::runtime::functions::number::{ARITHMETIC, DIVISION, calculate, float_remainder};
use crate::runtime::functions::text::trim;
use crate::runtime::functions::{Keeps, Returns, Signature, functions};
use crate::runtime::{
    Budget, Decimal, Number, Scratch, Value, binary_parts, parse_float, power_of_ten,
};
use crate::types::Rule;
use crate::types::class::{INT, JSON, LIST, NUMBER, SCALAR, TEXT};

const OPERAND: &[u32] = &[NUMBER | TEXT | LIST];
const SAME_NUMBER: Signature =
    Signature::new(&[NUMBER], Returns::OfSubject(Rule::Declared)).passing_absence();

fn plus<'a>(left: Value<'a>, right: Value<'a>) -> Value<'a> {
    calculate((left, right), |a, b| Some(a.saturating_add(b)), |a, b| Some(a + b))
}

#[inline]
fn add_or_join<'a>(left: Value<'a>, right: Value<'a>, scratch: &'a Scratch) -> Value<'a> {
    match (left.or_name(), right.or_name()) {
        (Value::Int(left), Value::Int(right)) => {
            Value::from_i128(i128::from(left) + i128::from(right))
        }
        (Value::Text(left), Value::Text(right)) => Value::Text(
            scratch.build(|out| out.write_str(left).and_then(|()| out.write_str(right))),
        ),
        (Value::List(_) | Value::Set(_), _) => {
            scratch.list(left.each(scratch).chain(right.each(scratch)))
        }
        _ => plus(left, right),
    }
}

fn map_number(
    value: Value<'_>,
    on_int: impl Fn(i128) -> i128,
    on_float: impl Fn(f64) -> f64,
) -> Value<'_> {
    match value.number() {
        Some(Number::Int(int)) => Value::from_i128(on_int(int)),
        Some(Number::Float(float)) => Value::Float(on_float(float)),
        None => Value::Absent,
    }
}

fn repeat<'a>(value: Value<'a>, times: usize, scratch: &'a Scratch) -> Value<'a> {
    let Some(list) = value.list(scratch) else {
        return Value::Text(scratch.build(|out| out.repeat(value.text(scratch), times)));
    };
    let count = list.count();
    scratch.list((0..count.saturating_mul(times)).map(|at| list.item(at % count, scratch)))
}

/// The quotient rounded down, and the remainder with the divisor's sign.
fn floor_divide(a: i128, b: i128) -> Option<(i128, i128)> {
    let (quotient, remainder) = (b != 0).then(|| (a.saturating_div(b), a.wrapping_rem(b)))?;
    let differs = remainder != 0 && (remainder < 0) != (b < 0);
    Some(if differs { (quotient - 1, remainder + b) } else { (quotient, remainder) })
}

fn floor_divide_floats(a: f64, b: f64, budget: &Budget) -> Option<(f64, f64)> {
    let truncated = (b != 0.0).then(|| float_remainder(a, b, budget))?;
    let differs = truncated != 0.0 && (truncated < 0.0) != (b < 0.0);
    let quotient = ((a - truncated) / b).round() - f64::from(u8::from(differs));
    let remainder = if differs { truncated + b } else { truncated };
    Some((if quotient == 0.0 { 0f64.copysign(a / b) } else { quotient }, remainder.copysign(b)))
}

fn parse_integer(text: &str, base: u32, budget: &Budget) -> Option<i128> {
    budget.scan(text.len());
    let text = text.trim();
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    let prefix = match base {
        2 => "0b",
        8 => "0o",
        16 => "0x",
        3..=36 => "",
        _ => return None,
    };
    let has_prefix =
        digits.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix));
    let digits = &digits[if has_prefix { prefix.len() } else { 0 }..];
    let magnitude =
        i128::from_str_radix(digits, base).ok().filter(|_| !digits.starts_with(['-', '+']))?;
    Some(if text.starts_with('-') { -magnitude } else { magnitude })
}

fn to_float<'a>(value: Value<'a>, scratch: &'a Scratch) -> Option<f64> {
    match value.plain() {
        Value::Bool(flag) => Some(u8::from(flag).into()),
        Value::Text(_) => parse_float(trim(value.text(scratch), &scratch.budget), &scratch.budget),
        _ => value.number().map(Number::float),
    }
}

fn to_int<'a>(value: Value<'a>, base: i64, scratch: &'a Scratch) -> Option<Value<'a>> {
    let exact = match (value, u32::try_from(base)) {
        (Value::Int(_) | Value::Wide { .. }, _) => return Some(value),
        (Value::Text(_), Ok(base)) => parse_integer(value.text(scratch), base, &scratch.budget),
        _ => None,
    };
    exact.or_else(|| to_float(value, scratch).map(|float| float as i128)).map(Value::from_i128)
}

fn round_integer(int: i128, digits: i64, method: &str) -> i128 {
    let Some(unit) = u32::try_from(digits.min(0).unsigned_abs())
        .ok()
        .and_then(|zeros| 10i128.checked_pow(zeros))
    else {
        return 0;
    };
    let (units, rest) = (int.div_euclid(unit), int.rem_euclid(unit));
    let goes_up = match method {
        "floor" => false,
        "ceil" => rest > 0,
        _ => rest > unit - rest || (rest == unit - rest && units % 2 != 0),
    };
    (units + i128::from(goes_up)).saturating_mul(unit)
}

fn round_float(float: f64, digits: i64, method: &str, budget: &Budget) -> f64 {
    let digits = digits.clamp(-308, 340) as i32;
    let rounded = match (method, usize::try_from(digits)) {
        _ if !float.is_finite() => float,
        ("floor" | "ceil", _) => {
            let scale = power_of_ten(digits, budget);
            let whole =
                if method == "floor" { (float * scale).floor() } else { (float * scale).ceil() };
            (whole + 0.0) / scale
        }
        // It has no more places than that.
        (_, Ok(_)) if -binary_parts(float).1 <= digits => float,
        // Decimal digits round the exact value, where scaling would round twice.
        (_, Ok(places)) => {
            Decimal::with_places(float, places, budget).to_float(budget).copysign(float)
        }
        _ => {
            let unit = power_of_ten(-digits, budget);
            (float / unit).round_ties_even() * unit
        }
    };
    if rounded.is_finite() { rounded } else { float }
}

fn round<'a>(value: Value<'a>, digits: i64, method: &str, budget: &Budget) -> Value<'a> {
    let on_float = |float| round_float(float, digits, method, budget);
    map_number(value, |int| round_integer(int, digits, method), on_float)
}

functions! {
    /// `+`.
    PLUS: Signature::new(OPERAND, Returns::OfAll(Rule::Plus)).keeping(Keeps::AllButNumbers),
    |pair, scratch| add_or_join(pair.at(0), pair.at(1), scratch);

    /// `-`.
    MINUS: ARITHMETIC,
    |pair, _| {
        calculate((pair.at(0), pair.at(1)), |a, b| Some(a.saturating_sub(b)), |a, b| Some(a - b))
    };

    /// `*`.
    TIMES: Signature::new(OPERAND, Returns::OfAll(Rule::Times)), |pair, scratch| {
        match (pair.at(0), pair.at(1)) {
            (many, times) | (times, many) if many.number().is_none() => {
                repeat(many, times.size().unwrap_or(0), scratch)
            }
            both => calculate(both, |a, b| Some(a.saturating_mul(b)), |a, b| Some(a * b)),
        }
    };

    /// `//`; absent if the divisor is zero.
    FLOOR_DIVIDE: DIVISION, |pair, scratch| {
        let on_floats = |a, b| Some(floor_divide_floats(a, b, &scratch.budget)?.0);
        calculate((pair.at(0), pair.at(1)), |a, b| Some(floor_divide(a, b)?.0), on_floats)
    };

    /// `%`; absent if the divisor is zero.
    MODULO: DIVISION, |pair, scratch| {
        let on_floats = |a, b| Some(floor_divide_floats(a, b, &scratch.budget)?.1);
        calculate((pair.at(0), pair.at(1)), |a, b| Some(floor_divide(a, b)?.1), on_floats)
    };

    /// `**`. A negative exponent gives a float.
    POWER: ARITHMETIC, |pair, _| match (pair.at(0).number(), pair.at(1).number()) {
        (Some(Number::Int(base)), Some(Number::Int(exponent @ 0..))) => {
            // Past 128 only the exponent's parity can matter.
            Value::from_i128(base.saturating_pow(exponent.min(128 + exponent % 2) as u32))
        }
        (Some(base), Some(exponent)) => Value::Float(base.float().powf(exponent.float())),
        _ => Value::Absent,
    };

    /// Unary `-`.
    NEGATE: SAME_NUMBER,
    |arguments, _| map_number(arguments.subject(), i128::saturating_neg, |float| -float);

    /// The absolute value.
    ABSOLUTE: SAME_NUMBER,
    |arguments, _| map_number(arguments.subject(), i128::saturating_abs, f64::abs);

    /// Rounded to a number of digits, half to even or by the method `floor` or `ceil`.
    ROUND: Signature { takes: &[NUMBER, INT, TEXT], ..SAME_NUMBER }, |arguments, scratch| {
        let (digits, method) = (arguments.at(1).int().unwrap_or(0), arguments.at(2).text(scratch));
        round(arguments.subject(), digits, method, &scratch.budget)
    };

    /// As an integer, in a base; a default, or 0, if it is not a number.
    TO_INT: Signature::new(&[SCALAR, INT], Returns::Always(Rule::Int)).passing_absence(),
    |arguments, scratch| {
        let default = if arguments.at(1).int().is_some() { arguments.at(1).whole() } else { Value::Int(0) };
        to_int(arguments.subject().or_name(), arguments.at(2).int().unwrap_or(10), scratch).unwrap_or(default)
    };

    /// As a float; a default, or 0.0, if it is not a number.
    TO_FLOAT: Signature::new(&[SCALAR, NUMBER], Returns::Always(Rule::Float)).passing_absence(),
    |pair, scratch| {
        let float = to_float(pair.at(0), scratch).or_else(|| to_float(pair.at(1), scratch));
        Value::Float(float.unwrap_or(0.0))
    };

    /// The sum of a list's numbers, after a start.
    SUM: Signature::supplied(&[LIST | JSON, NUMBER]),
    |pair, scratch| pair.at(0).each(scratch).fold(pair.at(1), plus);
}
