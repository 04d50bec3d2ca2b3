//! One verb of `printf`. The format itself is taken apart when the template is checked.

use std::fmt::{self, Write};

use super::escape::is_printable;
use super::text::leading_chars;
use super::{Signature, functions};
use crate::runtime::{
    Decimal, LOWER_HEX, Scratch, Style, TextBuilder, Tie, UPPER_HEX, Value, go_on, write_general,
    write_scientific,
};
use crate::types::class::{INT, SCALAR};

/// A verb and its flags, packed to pass as an integer argument.
#[derive(Clone, Copy)]
pub(crate) struct Verb(pub i64);

impl Verb {
    pub const FLAGS: &str = "-+# 0";

    pub fn new(letter: char, flags: &str) -> Self {
        Self(flags.chars().fold(letter as i64, |packed, flag| packed | Self::bit(flag)))
    }

    fn bit(flag: char) -> i64 {
        Self::FLAGS
            .bytes()
            .position(|known| char::from(known) == flag)
            .map_or(0, |at| 1 << (8 + at))
    }

    fn has(self, flag: char) -> bool {
        self.0 & Self::bit(flag) != 0
    }

    fn letter(self) -> char {
        (self.0 as u8).into()
    }
}

functions! {
    /// The subject under a packed verb, a width and a precision (negative for none).
    FORMAT: Signature::text(&[SCALAR, INT]), |arguments, scratch| {
        let [verb, width, precision] = [1, 2, 3].map(|at| arguments.at(at).int().unwrap_or(0));
        let field = Field {
            verb: Verb(if width < 0 { verb | Verb::bit('-') } else { verb }),
            width: usize::try_from(width.unsigned_abs()).unwrap_or(usize::MAX),
            precision: usize::try_from(precision).ok(),
        };
        Value::Text(scratch.build(|out| field.write(out, arguments.subject(), scratch)))
    };
}

#[derive(Clone, Copy)]
struct Field {
    verb: Verb,
    width: usize,
    precision: Option<usize>,
}

/// A number in pieces, so that long runs of zeros are written within the budget.
#[derive(Default)]
struct Numeral<'n> {
    sign: &'n str,
    prefix: &'n str,
    leading_zeros: usize,
    digits: &'n str,
}

impl Field {
    fn write<'a>(
        self,
        out: &mut TextBuilder<'a>,
        value: Value<'a>,
        scratch: &'a Scratch,
    ) -> fmt::Result {
        let letter = self.verb.letter();
        let value = if matches!(letter, 'd' | 'o' | 'x' | 'X') { value.whole() } else { value };
        match (value, value.magnitude()) {
            (_, Some((negative, magnitude))) if letter != 's' => {
                self.integer(out, negative, magnitude, scratch)
            }
            (Value::Float(float), _) => self.float(out, float),
            (Value::Bool(_), _) => self.padded(out, value.text_in(Style::Go, scratch)),
            _ => self.text(out, value.text(scratch), scratch),
        }
    }

    fn pad(
        self,
        out: &mut TextBuilder<'_>,
        length: usize,
        filler: &str,
        write: impl FnOnce(&mut TextBuilder<'_>) -> fmt::Result,
    ) -> fmt::Result {
        let missing = self.width.saturating_sub(length);
        if self.verb.has('-') {
            write(out).and_then(|()| out.repeat(" ", missing))
        } else {
            out.repeat(filler, missing).and_then(|()| write(out))
        }
    }

    fn padded(self, out: &mut TextBuilder<'_>, text: &str) -> fmt::Result {
        let filler = if self.verb.has('0') { "0" } else { " " };
        self.pad(out, text.chars().count(), filler, |out| out.write_str(text))
    }

    fn numeral(self, out: &mut TextBuilder<'_>, numeral: &Numeral<'_>) -> fmt::Result {
        let Numeral { sign, prefix, leading_zeros, digits } = *numeral;
        let length = (sign.len() + prefix.len() + digits.len()).saturating_add(leading_zeros);
        self.pad(out, length, " ", |out| {
            out.write_str(sign)?;
            out.write_str(prefix)?;
            out.repeat("0", leading_zeros)?;
            out.write_str(digits)
        })
    }

    fn sign(self, negative: bool) -> &'static str {
        match negative {
            true => "-",
            false if self.verb.has('+') && self.verb.letter() != 'v' => "+",
            false if self.verb.has(' ') => " ",
            false => "",
        }
    }

    fn pads_with_zeros(self) -> bool {
        self.verb.has('0') && !self.verb.has('-')
    }

    fn text<'a>(
        self,
        out: &mut TextBuilder<'a>,
        text: &'a str,
        scratch: &'a Scratch,
    ) -> fmt::Result {
        let limit = self.precision.unwrap_or(usize::MAX);
        let (letter, sharp) = (self.verb.letter(), self.verb.has('#'));
        let can_backquote = |text: &str| {
            scratch.budget.scan(text.len());
            !text.contains(|c: char| {
                c == '`' || c == '\u{feff}' || (c.is_ascii_control() && c != '\t')
            })
        };
        let short = leading_chars(text, limit);
        self.padded(
            out,
            match letter {
                'x' | 'X' => scratch
                    .build(|out| self.hexadecimal(out, &text.as_bytes()[..limit.min(text.len())])),
                'q' if sharp && can_backquote(short) => {
                    scratch.build(|out| write!(out, "`{short}`"))
                }
                'q' => scratch.build(|out| quote(out, short, '"', self.verb.has('+'))),
                _ => short,
            },
        )
    }

    fn hexadecimal(self, out: &mut TextBuilder<'_>, bytes: &[u8]) -> fmt::Result {
        let (spaced, sharp) = (self.verb.has(' '), self.verb.has('#'));
        let (prefix, digits) =
            if self.verb.letter() == 'x' { (" 0x", LOWER_HEX) } else { (" 0X", UPPER_HEX) };
        let prefix = &prefix[..if sharp { 3 } else { 1 }];
        let (first, later) = (&prefix[1..], if spaced { prefix } else { "" });
        go_on(out.budget.scan(2 * bytes.len()))?;
        bytes.iter().enumerate().try_for_each(|(at, &byte)| {
            out.hex(if at == 0 { first } else { later }, byte.into(), 2, digits)
        })
    }

    fn integer(
        self,
        out: &mut TextBuilder<'_>,
        negative: bool,
        magnitude: u128,
        scratch: &Scratch,
    ) -> fmt::Result {
        let code = u32::try_from(magnitude).ok().filter(|_| !negative).and_then(char::from_u32);
        let c = code.unwrap_or(char::REPLACEMENT_CHARACTER);
        let (letter, sharp) = (self.verb.letter(), self.verb.has('#'));
        let (digits, prefix) = match letter {
            'c' => return self.padded(out, c.encode_utf8(&mut [0; 4])),
            'q' => {
                let write =
                    |out: &mut _| quote(out, c.encode_utf8(&mut [0; 4]), '\'', self.verb.has('+'));
                return self.padded(out, scratch.build(write));
            }
            'U' => {
                return self.code_point(
                    out,
                    if negative { (magnitude as u64).wrapping_neg().into() } else { magnitude },
                );
            }
            'b' => (format!("{magnitude:b}"), "0b"),
            'o' | 'O' => (format!("{magnitude:o}"), "0"),
            'x' => (format!("{magnitude:x}"), "0x"),
            'X' => (format!("{magnitude:X}"), "0X"),
            _ => (magnitude.to_string(), ""),
        };
        scratch.budget.scan(digits.len());
        if self.precision == Some(0) && magnitude == 0 {
            return out.repeat(" ", self.width);
        }
        let sign = self.sign(negative);
        let filled = if self.pads_with_zeros() { self.width.saturating_sub(sign.len()) } else { 0 };
        let leading_zeros = self.precision.unwrap_or(filled).saturating_sub(digits.len());
        let starts_with_zero = leading_zeros > 0 || magnitude == 0;
        let prefix = match (letter, sharp && !(prefix == "0" && starts_with_zero)) {
            ('O', true) => "0o0",
            ('O', false) => "0o",
            (_, true) => prefix,
            (_, false) => "",
        };
        self.numeral(out, &Numeral { sign, prefix, leading_zeros, digits: &digits })
    }

    fn code_point(self, out: &mut TextBuilder<'_>, code: u128) -> fmt::Result {
        let digits = format!("{code:04X}");
        let leading_zeros = self.precision.unwrap_or(0).saturating_sub(digits.len());
        let c = u32::try_from(code).ok().and_then(char::from_u32);
        let shown = c.filter(|&c| self.verb.has('#') && is_printable(c, out.budget));
        let length = leading_zeros.saturating_add(2 + digits.len() + shown.map_or(0, |_| 4));
        self.pad(out, length, " ", |out| {
            out.write_str("U+")?;
            out.repeat("0", leading_zeros)?;
            out.write_str(&digits)?;
            shown.map_or(Ok(()), |c| write!(out, " '{c}'"))
        })
    }

    fn float(self, out: &mut TextBuilder<'_>, float: f64) -> fmt::Result {
        let sign = self.sign(float.is_sign_negative() && !float.is_nan());
        if !float.is_finite() {
            let sign = if sign.is_empty() && float.is_infinite() { "+" } else { sign };
            let digits = if float.is_nan() { "NaN" } else { "Inf" };
            return self.numeral(out, &Numeral { sign, digits, ..Numeral::default() });
        }
        let (letter, budget, places) =
            (self.verb.letter(), out.budget, self.precision.unwrap_or(6));
        let decimal = match (letter, self.precision) {
            ('f' | 'F', _) => Decimal::with_places(float, places, budget),
            ('e' | 'E', _) => Decimal::with_digits(float, places.saturating_add(1), budget),
            (_, Some(digits)) => Decimal::with_digits(float, digits, budget),
            (_, None) => Decimal::shortest(float, Tie::Even, budget),
        };
        let mut length = ByteCount { bytes: sign.len(), max: self.width };
        let _ = self.decimal(&mut length, &decimal);
        let missing = self.width.saturating_sub(length.bytes);
        let zeros = if self.pads_with_zeros() { missing } else { 0 };
        self.pad(out, length.bytes + zeros, " ", |out| {
            out.write_str(sign)?;
            out.repeat("0", zeros)?;
            self.decimal(out, &decimal)
        })
    }

    fn decimal(self, out: &mut impl Write, decimal: &Decimal) -> fmt::Result {
        let (letter, places) = (self.verb.letter(), self.precision.unwrap_or(6));
        let e = if letter.is_ascii_uppercase() { 'E' } else { 'e' };
        match letter {
            'f' | 'F' => decimal.write_plain(out, places),
            'e' | 'E' => write_scientific(out, decimal, places, e),
            _ => write_general(out, decimal, places.max(1), e),
        }
    }
}

/// Measures what is written to it, and stops the writer past `max`.
struct ByteCount {
    bytes: usize,
    max: usize,
}

impl Write for ByteCount {
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        self.bytes += piece.len();
        go_on(self.bytes < self.max)
    }
}

/// A Go string or character literal.
fn quote(out: &mut TextBuilder<'_>, text: &str, mark: char, ascii_only: bool) -> fmt::Result {
    out.write_char(mark)?;
    let is_special = |byte| matches!(byte, ..b' ' | b'\\' | 0x7f..) || char::from(byte) == mark;
    out.escaped(text, is_special, |out, c| match c {
        ' '..='~' => out.write_char('\\').and_then(|()| out.write_char(c)),
        '\x07'..='\r' => {
            out.write_char('\\').and_then(|()| out.write_char(b"abtnvfr"[c as usize - 7].into()))
        }
        '\0'..='\x7f' => out.hex("\\x", c.into(), 2, LOWER_HEX),
        _ if !ascii_only && is_printable(c, out.budget) => out.write_char(c),
        '\u{80}'..='\u{ffff}' => out.hex("\\u", c.into(), 4, LOWER_HEX),
        _ => out.hex("\\U", c.into(), 8, LOWER_HEX),
    })?;
    out.write_char(mark)
}
