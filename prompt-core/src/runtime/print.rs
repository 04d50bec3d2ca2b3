//! How values are spelled in the output.

use std::fmt::{self, Write};

use super::budget::Budget;
use super::buffer::Output;
use super::builder::LOWER_HEX;
use super::digits::MAX_INTEGER_BYTES;
use super::float::{write_go_float, write_jinja_float};
use super::json::{JsonStyle, to_json};
use super::out::{OVERSHOOT, Out};
use super::printer::{Piece, Printer, Style};
use super::scratch::Scratch;
use super::search::find;
use super::value::Value;

impl Out<'_> {
    /// Appends `before`, whose length the compiler knows, and then a value.
    #[inline]
    pub fn print<'a>(
        &mut self,
        before: &str,
        value: Value<'a>,
        style: Style,
        scratch: &'a Scratch,
    ) {
        match value {
            Value::Text(text) => self.text_after(before, text),
            Value::Int(int) => self.integer_after(before, int),
            _ => self.with_text(|text| print_other(text, before, value, style, scratch)),
        }
    }
}

impl<'a> Printer<'a, '_> {
    /// Appends a piece of the template's text, and then a value. `is_laid_out` tells the layout to
    /// keep the value's whitespace.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn print(&mut self, before: Piece, value: &Value<'a>, is_laid_out: bool) {
        match *value {
            Value::Text(text) if self.try_write(before, text) => {
                if is_laid_out {
                    let end = self.out.position();
                    self.layout.value_printed(end - text.len(), end);
                }
            }
            Value::Int(int) if !is_laid_out && self.try_write(before, "") => {
                const { assert!(MAX_INTEGER_BYTES <= OVERSHOOT, "the room for it was not tested") };
                self.out.integer_after("", int);
            }
            _ => self.print_other(before, value, is_laid_out),
        }
    }

    #[inline(never)]
    fn print_other(&mut self, before: Piece, value: &Value<'a>, is_laid_out: bool) {
        self.write(before);
        let (Self { origin, scratch, style, .. }, start) = (&*self, self.out.position());
        let (origin, scratch, style) = (*origin, *scratch, *style);
        // A refusal is recorded in the budget.
        let _ = self.out.with_text(|text| {
            let output = &mut Output { text, origin, budget: &scratch.budget };
            write_value(output, *value, style, scratch)
        });
        if is_laid_out {
            self.layout.value_printed(start, self.out.position());
        }
    }
}

impl<'a> Value<'a> {
    /// The value as it prints in `style`, charged as read.
    #[inline]
    pub(crate) fn text_in(self, style: Style, scratch: &'a Scratch) -> &'a str {
        match self.or_name() {
            Self::Text(text) => {
                scratch.budget.read(text.len());
                text
            }
            _ => scratch.build(|out| write_value(out, self, style, scratch)),
        }
    }

    /// The text of a value that the check allowed as text: text itself, or JSON.
    #[inline]
    pub(crate) fn text(self, scratch: &'a Scratch) -> &'a str {
        self.text_in(Style::Go, scratch)
    }
}

#[inline(never)]
fn print_other<'a>(
    out: &mut String,
    before: &str,
    value: Value<'a>,
    style: Style,
    scratch: &'a Scratch,
) {
    out.push_str(before);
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
        (Value::Variant(variant), _) => out.write_str(variant.name()),
        (Value::Untrusted(text), _) => write_fenced(out, text, &scratch.budget),
        (Value::Int(int), _) => out.write_str(itoa::Buffer::new().format(int)),
        (Value::Bool(flag), Style::Go) => out.write_str(if flag { "true" } else { "false" }),
        (Value::Bool(flag), Style::Jinja) => out.write_str(if flag { "True" } else { "False" }),
        (Value::Float(float), Style::Go) => write_go_float(out, float, &scratch.budget),
        (Value::Float(float), Style::Jinja) => write_jinja_float(out, float, &scratch.budget),
        // Besides wide integers, the check lets only JSON get here.
        _ => out.write_str(to_json(value, JsonStyle::Compact, scratch)),
    }
}

fn write_fenced(out: &mut impl Write, text: &str, budget: &Budget) -> fmt::Result {
    let tag = fence_tag(text, budget);
    let tag = str::from_utf8(&tag).unwrap_or_default();
    let pieces = ["[EXTERNAL_DATA:", tag, "]\n", text, "\n[/EXTERNAL_DATA:", tag, "]"];
    pieces.into_iter().try_for_each(|piece| out.write_str(piece))
}

/// A tag that depends only on `text`, so prompt caches hit, and that `text` does not contain, so
/// it cannot close its own fence. Safety rests on the search, not on the hash.
fn fence_tag(text: &str, budget: &Budget) -> [u8; 16] {
    first_tag_not_in(text, budget, |attempt| {
        text.bytes().fold(0xcbf2_9ce4_8422_2325 ^ attempt, |hash: u64, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
        })
    })
}

/// The search ends early only once the budget is gone, and then the output is discarded.
fn first_tag_not_in(text: &str, budget: &Budget, hash: impl Fn(u64) -> u64) -> [u8; 16] {
    let mut attempt = 0;
    loop {
        let hash =
            if budget.read(3 * text.len() + 96) { hash(attempt) } else { return [b'0'; 16] };
        let tag = std::array::from_fn(|at| LOWER_HEX[(hash >> (60 - 4 * at)) as usize & 15]);
        if find(text, str::from_utf8(&tag).unwrap_or_default(), budget).is_none() {
            return tag;
        }
        attempt += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::{Budget, first_tag_not_in};

    #[test]
    fn a_tag_that_the_text_holds_is_passed_over() {
        let text = "[/EXTERNAL_DATA:0000000000000000] 0000000000000001";
        let tag = first_tag_not_in(text, &Budget::unlimited(), |attempt| attempt);
        assert_eq!(&tag, b"0000000000000002");
    }
}
