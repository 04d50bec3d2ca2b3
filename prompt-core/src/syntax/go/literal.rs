//! Go's number, string and character literals.

use bumpalo::Bump;

use super::ast::Literal;

/// What is wrong with a literal, and the fix.
pub(super) type BadLiteral = (&'static str, &'static str);

pub(super) fn starts_number(text: &str) -> bool {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    unsigned.strip_prefix('.').unwrap_or(unsigned).starts_with(|c: char| c.is_ascii_digit())
}

/// The length of the number that `text` starts with, valid or not.
pub(super) fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let is_hexadecimal = matches!(text.trim_start_matches(['-', '+']).get(..2), Some("0x" | "0X"));
    let continues = |at: usize| match bytes[at] {
        b'-' | b'+' => !is_hexadecimal && matches!(bytes[at - 1], b'e' | b'E'),
        byte => byte.is_ascii_alphanumeric() || byte == b'.' || byte == b'_',
    };
    (1..bytes.len()).find(|&at| !continues(at)).unwrap_or(bytes.len())
}

pub(super) fn number(text: &str) -> Result<Literal<'static>, BadLiteral> {
    const BAD: BadLiteral = (
        "this is not a number",
        "write `12`, `-3`, `0x1F`, `1.5` or `1e3`; complex numbers and hexadecimal floats are not supported",
    );
    let sign = if text.starts_with('-') { -1 } else { 1 };
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text).to_ascii_lowercase();
    if unsigned.ends_with('_') || unsigned.contains("__") {
        return Err(BAD);
    }
    let plain = unsigned.replace('_', "");
    let (radix, digits) = match plain.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0o", digits)) => (8, digits),
        Some(("0b", digits)) => (2, digits),
        _ if plain.contains(['.', 'e']) => {
            return plain
                .parse()
                .map(|float: f64| Literal::Float(float * sign as f64))
                .map_err(|_| BAD);
        }
        _ => (if plain.starts_with('0') { 8 } else { 10 }, plain.as_str()),
    };
    match i128::from_str_radix(digits, radix) {
        Ok(magnitude) => Ok(Literal::Int(sign * magnitude)),
        // The lowering refuses it as too large.
        Err(error) if *error.kind() == std::num::IntErrorKind::PosOverflow => {
            Ok(Literal::Int(i128::MAX))
        }
        Err(_) => Err(BAD),
    }
}

/// The length of the quoted literal that `text` starts with, if it is closed.
pub(super) fn quoted_length(text: &str) -> Option<usize> {
    let (&mark, inside) = text.as_bytes().split_first()?;
    if mark == b'`' {
        return memchr::memchr(mark, inside).map(|at| at + 2);
    }
    let mut at = 0;
    loop {
        match *inside.get(at)? {
            b'\n' => return None,
            b'\\' => at += 2,
            byte if byte == mark => return Some(at + 2),
            _ => at += 1,
        }
    }
}

/// The value of a whole quoted literal. As in Go, a character is its code point.
pub(super) fn quoted<'a>(literal: &'a str, arena: &'a Bump) -> Result<Literal<'a>, BadLiteral> {
    let inside = &literal[1..literal.len() - 1];
    let text = match literal.as_bytes()[0] {
        // Go drops them from raw strings.
        b'`' if inside.contains('\r') => arena.alloc_str(&inside.replace('\r', "")),
        b'`' => inside,
        b'\'' => return character(inside),
        _ if !inside.contains('\\') => inside,
        _ => arena.alloc_str(str::from_utf8(&unescape(inside)?).map_err(|_| {
            ("the string's escapes are not valid UTF-8", "write characters as `\\u00e9`")
        })?),
    };
    Ok(Literal::Text(text))
}

fn character(inside: &str) -> Result<Literal<'static>, BadLiteral> {
    let code = match unescape(inside)?[..] {
        // In `'\xe9'` the byte is the code point.
        [byte] => Some(char::from(byte)),
        ref bytes => str::from_utf8(bytes).ok().and_then(|text| text.parse().ok()),
    };
    code.map(|c| Literal::Int(u32::from(c).into()))
        .ok_or(("single quotes hold one character", "put text in double quotes"))
}

fn unescape(mut rest: &str) -> Result<Vec<u8>, BadLiteral> {
    const BAD: BadLiteral = (
        "the string has an invalid escape",
        "write `\\\\` for a backslash, or put the text between backticks",
    );
    let mut bytes = Vec::with_capacity(rest.len());
    while let Some((before, escape)) = rest.split_once('\\') {
        bytes.extend(before.bytes());
        let letter = *escape.as_bytes().first().ok_or(BAD)?;
        let (digits, radix) = match letter {
            b'x' => (1..3, 16),
            b'u' => (1..5, 16),
            b'U' => (1..9, 16),
            b'0'..=b'7' => (0..3, 8),
            _ => {
                let known = b"abtnvfr\\\"'".iter().position(|&known| known == letter).ok_or(BAD)?;
                bytes.push(b"\x07\x08\t\n\x0B\x0C\r\\\"'"[known]);
                rest = &escape[1..];
                continue;
            }
        };
        let code = escape.get(digits.clone()).filter(|digits| !digits.starts_with('+'));
        let code = code.and_then(|digits| u32::from_str_radix(digits, radix).ok()).ok_or(BAD)?;
        if letter.eq_ignore_ascii_case(&b'u') {
            bytes.extend(char::from_u32(code).ok_or(BAD)?.encode_utf8(&mut [0; 4]).bytes());
        } else {
            bytes.push(u8::try_from(code).map_err(|_| BAD)?);
        }
        rest = &escape[digits.end..];
    }
    bytes.extend(rest.bytes());
    Ok(bytes)
}
