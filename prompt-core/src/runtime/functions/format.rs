//! One verb of `printf`. The format itself is taken apart when the template is checked.

use std::fmt::{self, Write};

use super::escape::is_printable;
use super::text::leading_chars;
use super::{Signature, functions};
use crate::runtime::{Scratch, Style, TextBuilder, Value, write_exponent, write_general};
use crate::types::class::{INT, SCALAR};

/// A float has no digits other than zero further out than this.
const MAX_FLOAT_DIGITS: usize = 1100;

/// A verb and its flags, packed to pass as an integer argument.
#[derive(Clone, Copy)]
pub(crate) struct Verb(pub i64);

impl Verb {
    pub const FLAGS: &str = "-+# 0";

    pub fn new(letter: char, flags: &str) -> Self {
        Self(flags.chars().fold(letter as i64, |packed, flag| packed | Self::bit(flag)))
    }

    fn bit(flag: char) -> i64 {
        Self::FLAGS.find(flag).map_or(0, |at| 1 << (8 + at))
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
    trailing_zeros: usize,
    exponent: &'n str,
}

impl Field {
    fn write<'a>(
        self,
        out: &mut TextBuilder<'a>,
        value: Value<'a>,
        scratch: &'a Scratch,
    ) -> fmt::Result {
        let letter = self.verb.letter();
        match (value, value.magnitude()) {
            (_, Some((negative, magnitude))) if letter != 's' => {
                self.integer(out, negative, magnitude)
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
        let Numeral { sign, prefix, leading_zeros, digits, trailing_zeros, exponent } = *numeral;
        let length = (sign.len() + prefix.len() + digits.len() + exponent.len())
            .saturating_add(leading_zeros)
            .saturating_add(trailing_zeros);
        self.pad(out, length, " ", |out| {
            write!(out, "{sign}{prefix}")?;
            out.repeat("0", leading_zeros)?;
            out.write_str(digits)?;
            out.repeat("0", trailing_zeros)?;
            out.write_str(exponent)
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

    fn hexadecimal(self, out: &mut impl Write, bytes: &[u8]) -> fmt::Result {
        let (letter, spaced) = (self.verb.letter(), self.verb.has(' '));
        bytes.iter().enumerate().try_for_each(|(at, byte)| {
            out.write_str(if spaced && at > 0 { " " } else { "" })?;
            if self.verb.has('#') && (spaced || at == 0) {
                write!(out, "0{letter}")?;
            }
            if letter == 'x' { write!(out, "{byte:02x}") } else { write!(out, "{byte:02X}") }
        })
    }

    fn integer(self, out: &mut TextBuilder<'_>, negative: bool, magnitude: u128) -> fmt::Result {
        let code = u32::try_from(magnitude).ok().filter(|_| !negative).and_then(char::from_u32);
        let c = code.unwrap_or(char::REPLACEMENT_CHARACTER);
        let (letter, sharp) = (self.verb.letter(), self.verb.has('#'));
        let (digits, prefix) = match letter {
            'c' => return self.padded(out, c.encode_utf8(&mut [0; 4])),
            'q' => {
                let mut quoted = String::new();
                quote(&mut quoted, c.encode_utf8(&mut [0; 4]), '\'', self.verb.has('+'))?;
                return self.padded(out, &quoted);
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
        self.numeral(
            out,
            &Numeral { sign, prefix, leading_zeros, digits: &digits, ..Numeral::default() },
        )
    }

    fn code_point(self, out: &mut TextBuilder<'_>, code: u128) -> fmt::Result {
        let digits = format!("{code:04X}");
        let leading_zeros = self.precision.unwrap_or(0).saturating_sub(digits.len());
        let c = u32::try_from(code).ok().and_then(char::from_u32);
        let shown = c.filter(|&c| self.verb.has('#') && is_printable(c));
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
        let (letter, float) = (self.verb.letter(), float.abs());
        let wanted = self.precision.unwrap_or(6);
        let decimals = wanted.min(MAX_FLOAT_DIGITS);
        let mut text = String::new();
        let mut trailing_zeros = wanted - decimals;
        match letter {
            'f' | 'F' => write!(text, "{float:.decimals$}")?,
            'e' | 'E' => write_exponent(&mut text, &format!("{float:.decimals$e}"))?,
            _ => {
                trailing_zeros = 0;
                write_general(&mut text, float, self.precision.map(|_| decimals.max(1)))?;
            }
        }
        if letter.is_ascii_uppercase() {
            text.make_ascii_uppercase();
        }
        let (digits, exponent) = text.split_at(text.find(['e', 'E']).unwrap_or(text.len()));
        let length = (sign.len() + text.len()).saturating_add(trailing_zeros);
        let leading_zeros =
            if self.pads_with_zeros() { self.width.saturating_sub(length) } else { 0 };
        self.numeral(
            out,
            &Numeral { sign, prefix: "", leading_zeros, digits, trailing_zeros, exponent },
        )
    }
}

/// A Go string or character literal.
fn quote(out: &mut impl Write, text: &str, mark: char, ascii_only: bool) -> fmt::Result {
    out.write_char(mark)?;
    for c in text.chars() {
        match c {
            _ if c == mark || c == '\\' => write!(out, "\\{c}"),
            _ if is_printable(c) && (c.is_ascii() || !ascii_only) => out.write_char(c),
            '\x07'..='\r' => write!(out, "\\{}", b"abtnvfr"[c as usize - 7] as char),
            '\0'..='\x7f' => write!(out, "\\x{:02x}", c as u32),
            '\u{80}'..='\u{ffff}' => write!(out, "\\u{:04x}", c as u32),
            _ => write!(out, "\\U{:08x}", c as u32),
        }?;
    }
    out.write_char(mark)
}
