//! How values are spelled in the output.

use std::fmt::{self, Write};

use super::budget::Budget;
use super::buffer::{MAX_INTEGER_BYTES, Output};
use super::builder::LOWER_HEX;
use super::float::{write_go_float, write_jinja_float};
use super::json::{JsonStyle, to_json};
use super::out::Out;
use super::printer::{PrintFields, PrintedField, Printer, Style};
use super::scratch::Scratch;
use super::search::find;
use super::value::{Record, Value};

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

impl<'a> Printer<'a, '_> {
    /// Appends a value. `is_laid_out` tells the layout to keep its whitespace.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn print(&mut self, value: Value<'a>, is_laid_out: bool) {
        let start = self.out.position();
        match value {
            Value::Text(text) => self.push(text),
            Value::Int(int) if self.out.spare() >= MAX_INTEGER_BYTES => self.out.integer(int),
            _ => self.print_other(value),
        }
        if is_laid_out {
            self.layout.value_printed(start, self.out.position());
        }
    }

    #[inline(never)]
    fn print_other(&mut self, value: Value<'a>) {
        let Self { origin, scratch, style, .. } = *self;
        // A refusal is recorded in the budget.
        let _ = self.out.with_text(|text| {
            write_value(
                &mut Output { text, origin, budget: &scratch.budget },
                value,
                style,
                scratch,
            )
        });
    }
}

impl<R: Record> PrintFields for R {
    fn __print_fields<'a>(
        &'a self,
        printer: &mut Printer<'a, '_>,
        run: &'a [PrintedField],
    ) -> Option<&'a PrintedField> {
        let scratch = printer.scratch;
        for field in run {
            printer.write(field.before);
            // `black_box` stops LLVM from hoisting all the field loads out of the loop.
            let record = std::hint::black_box(self);
            printer.print(record.field(field.index as usize, scratch), printer.has_structure);
            if printer.exceeded().is_some() {
                return Some(field);
            }
        }
        None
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
