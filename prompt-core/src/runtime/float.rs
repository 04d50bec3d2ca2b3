//! Floats in decimal, as Go writes them.

use std::fmt::{self, Write};

pub(super) fn write_go_float(out: &mut impl Write, float: f64) -> fmt::Result {
    let is_plain = (1e-4..1e6).contains(&float.abs());
    // In that range, a float halfway between two decimals of 16 or 17 digits has 11 to 21 places.
    let has_at_most = |places: u32| (float * f64::from(1 << places)).fract() == 0.0;
    let may_tie = has_at_most(21) && !has_at_most(10);
    if float.is_infinite() {
        out.write_str(if float < 0.0 { "-Inf" } else { "+Inf" })
    } else if float.is_nan() || float == 0.0 || (is_plain && !may_tie) {
        write!(out, "{float}")
    } else {
        let mut text = String::from(if float < 0.0 { "-" } else { "" });
        write_general(&mut text, float.abs(), None)?;
        out.write_str(&text)
    }
}

/// Rewrites Rust's `1.5e7` as C's and Go's `1.5e+07`.
pub(crate) fn write_exponent(out: &mut impl Write, rust_form: &str) -> fmt::Result {
    let (mantissa, exponent) = rust_form.split_once('e').unwrap_or((rust_form, "0"));
    write!(out, "{mantissa}e{:+03}", exponent.parse::<i32>().unwrap_or(0))
}

/// `%g` of a finite float with no sign: that many significant digits, or the fewest that are exact,
/// with an exponent if it is large or small.
pub(crate) fn write_general(
    out: &mut String,
    float: f64,
    significant: Option<usize>,
) -> fmt::Result {
    let scientific = match significant {
        Some(digits) => format!("{float:.*e}", digits - 1),
        None => shortest(float),
    };
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    let power: i64 = exponent.parse().unwrap_or(0);
    let digits = mantissa.replace('.', "");
    let (first, rest) = digits.split_at(1);
    let rest = rest.trim_end_matches('0');
    if power < -4 || power >= significant.unwrap_or(6) as i64 {
        let point = if rest.is_empty() { "" } else { "." };
        write_exponent(out, &format!("{first}{point}{rest}e{power}"))
    } else if power < 0 {
        write!(out, "0.{}{first}{rest}", "0".repeat(power.unsigned_abs() as usize - 1))
    } else {
        let (whole, fraction) = rest.split_at(rest.len().min(power as usize));
        let point = if fraction.is_empty() { "" } else { "." };
        write!(out, "{first}{whole:0<width$}{point}{fraction}", width = power as usize)
    }
}

/// The fewest digits that read back as `float`, with an exponent. Halfway between two such
/// decimals, Rust takes the upper and Go the even one, as Rust does when it is given a precision.
fn shortest(float: f64) -> String {
    let upper = format!("{float:e}");
    let decimals = upper.find('e').unwrap_or(0).saturating_sub(2);
    // Shorter decimals are too far apart for two to read back as one float.
    if decimals < 15 {
        return upper;
    }
    let even = format!("{float:.decimals$e}");
    if even.parse() == Ok(float) { even } else { upper }
}
