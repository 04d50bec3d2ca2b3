//! Every way to spell a literal.

use std::fmt::Write;

use fastrand::Rng;

use super::types::Ty;
use crate::go::data::{self, KEYS, RUNES};
use crate::pick;

/// The types that [`literal`] can write.
pub const TYPES: &[Ty] = &[Ty::Text, Ty::Int, Ty::Float, Ty::Bool, Ty::Small, Ty::Rune];

pub fn literal(rng: &mut Rng, ty: Ty) -> String {
    match ty {
        Ty::Text => {
            let text = if rng.u8(..4) == 0 { pick(rng, KEYS).to_owned() } else { data::text(rng) };
            string(rng, &text)
        }
        Ty::Int => {
            let value = data::integer(rng);
            integer(rng, value)
        }
        Ty::Small => {
            let value = rng.i64(0..4);
            integer(rng, value)
        }
        Ty::Rune => {
            let code = pick(rng, RUNES);
            match char::from_u32(code as u32) {
                Some(c) if rng.bool() => character(rng, c),
                _ => integer(rng, code.into()),
            }
        }
        Ty::Float => float(rng),
        _ => rng.bool().to_string(),
    }
}

pub fn string(rng: &mut Rng, text: &str) -> String {
    if rng.u8(..5) == 0 && !text.contains(['`', '\0']) && !text.contains("\r\n") {
        return format!("`{text}`");
    }
    let mut out = String::from('"');
    for c in text.chars() {
        match rng.u8(..24) {
            0 => c.to_string().bytes().for_each(|byte| write!(out, "\\x{byte:02x}").unwrap()),
            1 => c.to_string().bytes().for_each(|byte| write!(out, "\\{byte:03o}").unwrap()),
            _ => out += &escaped(rng, c, '"'),
        }
    }
    out + "\""
}

fn character(rng: &mut Rng, c: char) -> String {
    match (u8::try_from(c), rng.u8(..4)) {
        (Ok(byte), 0) => format!("'\\x{byte:02X}'"),
        (Ok(byte), 1) => format!("'\\{byte:03o}'"),
        _ => format!("'{}'", escaped(rng, c, '\'')),
    }
}

fn escaped(rng: &mut Rng, c: char, quote: char) -> String {
    match (c, rng.u8(..16)) {
        (..='\u{ffff}', 0) => format!("\\u{:04x}", c as u32),
        (_, 1) | ('\0', _) => format!("\\U{:08X}", c as u32),
        ('\n', _) | ('\x07'..='\r', ..12) => format!("\\{}", &"abtnvfr"[c as usize - 7..][..1]),
        _ if c == quote || c == '\\' => format!("\\{c}"),
        _ => c.to_string(),
    }
}

fn integer(rng: &mut Rng, value: i64) -> String {
    let sign = if value < 0 { "-" } else { pick(rng, &["", "", "", "", "", "", "", "+"]) };
    let magnitude = value.unsigned_abs();
    let (prefix, mut digits) = match rng.u8(..16) {
        0 => ("0x", format!("{magnitude:x}")),
        1 => ("0X", format!("{magnitude:X}")),
        2 => (pick(rng, &["0", "0o", "0O"]), format!("{magnitude:o}")),
        3 => (pick(rng, &["0b", "0B"]), format!("{magnitude:b}")),
        _ => ("", magnitude.to_string()),
    };
    if !sign.is_empty() && prefix.eq_ignore_ascii_case("0x") && digits.contains(['e', 'E']) {
        // Go takes this for a float.
        return value.to_string();
    }
    let at = rng.usize(..digits.len());
    if rng.u8(..4) == 0 && (at > 0 || !prefix.is_empty()) {
        digits.insert(at, '_');
    }
    format!("{sign}{prefix}{digits}")
}

fn float(rng: &mut Rng) -> String {
    let value = data::float(rng);
    match rng.u8(..4) {
        _ if !value.is_finite() => pick(
            rng,
            &[".5", "(-.5)", "(+.25)", "2.", "1_0.2_5", "1.e2", "1E+0_2", "09.5", "1e-999"],
        )
        .into(),
        0 => format!("{value:e}"),
        1 => format!("{value:+E}"),
        _ => format!("{value:?}"),
    }
}
