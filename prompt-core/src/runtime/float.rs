//! How Go, Jinja and JSON spell a float.

use std::fmt::{self, Write};

use super::budget::Budget;
use super::decimal::{Decimal, Tie};

fn write_sign(out: &mut impl Write, float: f64) -> fmt::Result {
    if float.is_sign_negative() { out.write_char('-') } else { Ok(()) }
}

/// `2`, `1e+21`, `+Inf`.
pub(super) fn write_go_float(out: &mut impl Write, float: f64, budget: &Budget) -> fmt::Result {
    if float.is_nan() {
        return out.write_str("NaN");
    } else if float.is_infinite() {
        return out.write_str(if float < 0.0 { "-Inf" } else { "+Inf" });
    }
    write_sign(out, float)?;
    write_general(out, &Decimal::shortest(float, Tie::Even, budget), 6, 'e')
}

/// `2.0`, `1000000000000000000000.0`, `inf`.
pub(super) fn write_jinja_float(out: &mut impl Write, float: f64, budget: &Budget) -> fmt::Result {
    if !float.is_finite() {
        return write!(out, "{float}");
    }
    write_sign(out, float)?;
    Decimal::shortest(float, Tie::Up, budget).write_plain(out, 1)
}

/// A finite float as serde_json and minijinja write it: `2.0`, `0.00001`, `1e+16`, `1.5e-7`.
pub(super) fn write_json_float(out: &mut impl Write, float: f64, budget: &Budget) -> fmt::Result {
    write_sign(out, float)?;
    let decimal = Decimal::shortest(float, Tie::Up, budget);
    match decimal.power() {
        -5..16 => decimal.write_plain(out, 1),
        _ => decimal.write_mantissa(out, 0).and_then(|()| write_power(out, &decimal, 'e', false)),
    }
}

/// `%g`: with an exponent if the power of ten is below -4, or is at least `max_power`.
pub(crate) fn write_general(
    out: &mut impl Write,
    decimal: &Decimal,
    max_power: usize,
    letter: char,
) -> fmt::Result {
    match decimal.power() {
        power @ -4.. if power < 0 || (power as usize) < max_power => decimal.write_plain(out, 0),
        _ => write_scientific(out, decimal, 0, letter),
    }
}

/// `%e`, as in `1.5e+07`, with at least `places` after the point.
pub(crate) fn write_scientific(
    out: &mut impl Write,
    decimal: &Decimal,
    places: usize,
    letter: char,
) -> fmt::Result {
    decimal.write_mantissa(out, places)?;
    write_power(out, decimal, letter, true)
}

fn write_power(out: &mut impl Write, decimal: &Decimal, letter: char, padded: bool) -> fmt::Result {
    let power = decimal.power();
    out.write_char(letter)?;
    out.write_char(if power < 0 { '-' } else { '+' })?;
    if padded && power.abs() < 10 {
        out.write_char('0')?;
    }
    out.write_str(itoa::Buffer::new().format(power.abs()))
}
