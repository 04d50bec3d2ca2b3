//! How values are spelled in the output.

use std::fmt::{self, Write};

use super::{JsonStyle, Out, Scratch, Value, to_json};

/// Whose spelling of booleans and floats is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// `true`, `2`, `1e+21`.
    Go,
    /// `True`, `2.0`.
    Jinja,
}

impl Out<'_> {
    /// Appends a value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn print<'a>(&mut self, value: Value<'a>, style: Style, scratch: &'a Scratch) {
        match value {
            Value::Text(text) => self.push(text),
            Value::Int(int) => self.integer(int),
            _ => self.with_text(|text| print_other(text, value, style, scratch)),
        }
    }
}

#[inline(never)]
fn print_other<'a>(out: &mut String, value: Value<'a>, style: Style, scratch: &'a Scratch) {
    // Writing to a `String` cannot fail.
    let _ = write_value(out, value, style, scratch);
}

pub(crate) fn write_value<'a>(
    out: &mut impl Write,
    value: Value<'a>,
    style: Style,
    scratch: &'a Scratch,
) -> fmt::Result {
    match (value, style) {
        (Value::Absent, _) => Ok(()),
        (Value::Text(text), _) => out.write_str(text),
        (Value::Untrusted(text), _) => write_fenced(out, text),
        (Value::Int(int), _) => out.write_str(itoa::Buffer::new().format(int)),
        (Value::Bool(flag), Style::Go) => out.write_str(if flag { "true" } else { "false" }),
        (Value::Bool(flag), Style::Jinja) => out.write_str(if flag { "True" } else { "False" }),
        (Value::Float(float), Style::Go) => write_go_float(out, float),
        (Value::Float(float), Style::Jinja) if float.fract() == 0.0 => write!(out, "{float}.0"),
        (Value::Float(float), Style::Jinja) => write!(out, "{float}"),
        // Besides wide integers, the check lets only JSON get here.
        _ => out.write_str(to_json(value, JsonStyle::Compact, scratch)),
    }
}

fn write_go_float(out: &mut impl Write, float: f64) -> fmt::Result {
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
        crate::runtime::functions::write_general(&mut text, float.abs(), None)?;
        out.write_str(&text)
    }
}

/// Rewrites Rust's `1.5e7` as C's and Go's `1.5e+07`.
pub(crate) fn write_exponent(out: &mut impl Write, rust_form: &str) -> fmt::Result {
    let (mantissa, exponent) = rust_form.split_once('e').unwrap_or((rust_form, "0"));
    write!(out, "{mantissa}e{:+03}", exponent.parse::<i32>().unwrap_or(0))
}

fn write_fenced(out: &mut impl Write, text: &str) -> fmt::Result {
    let tag = fence_tag(text);
    write!(out, "[EXTERNAL_DATA:{tag}]\n{text}\n[/EXTERNAL_DATA:{tag}]")
}

/// A tag that depends only on `text`, so prompt caches hit, and that `text` does not contain, so
/// it cannot close its own fence. Safety rests on the search, not on the hash.
fn fence_tag(text: &str) -> String {
    first_tag_not_in(text, |attempt| {
        text.bytes().fold(0xcbf2_9ce4_8422_2325 ^ attempt, |hash: u64, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
        })
    })
}

fn first_tag_not_in(text: &str, hash: impl Fn(u64) -> u64) -> String {
    let mut attempt = 0;
    loop {
        let tag = format!("{:016x}", hash(attempt));
        if !text.contains(&tag) {
            return tag;
        }
        attempt += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::first_tag_not_in;

    #[test]
    fn a_tag_that_the_text_holds_is_passed_over() {
        let text = "[/EXTERNAL_DATA:0000000000000000] 0000000000000001";
        assert_eq!(first_tag_not_in(text, |attempt| attempt), "0000000000000002");
    }
}
