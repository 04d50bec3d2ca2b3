//! Text in quotes. The hard part is to tell the closing quote from one that belongs to the text.

use super::tokens::Stop;
use crate::repair::{Repair, RepairKind};

const UNCLEAR_QUOTE: &str = "it is unclear where this string ends; write a quote inside it as \\\"";
const UNCLEAR_BACKSLASH: &str =
    "it is unclear which backslashes in this string are escapes; write a backslash as \\\\";
const BAD_CHARACTER: &str = "this escape is no character in JSON; write the character itself";

/// The quote that closes text opened by `c`.
pub fn closing_quote(c: char) -> Option<char> {
    match c {
        '"' | '\'' | '`' | '”' => Some(c),
        '“' => Some('”'),
        '‘' => Some('’'),
        _ => None,
    }
}

/// A string that is being read. It keeps its state, so that a stream never reads it twice.
#[derive(Debug, Default)]
pub struct Quoted {
    pub offset: usize,
    pub is_key: bool,
    /// Where its decoded text starts in the output.
    pub start: usize,
    opener: char,
    closer: char,
    /// Inside a quotation within the text, as after `"he said "`.
    in_quotation: bool,
    /// There was a quote with no partner, as in `"5" tall"`.
    has_lone_quote: bool,
    has_control: bool,
    has_escape: bool,
    has_stray_backslash: bool,
}

impl Quoted {
    pub fn new(offset: usize, opener: char, closer: char, is_key: bool, start: usize) -> Self {
        Self { offset, opener, closer, is_key, start, ..Self::default() }
    }

    /// Decodes into `out` up to the closing quote. `at` moves past all that is decided.
    pub fn read(
        &mut self,
        text: &str,
        at: &mut usize,
        out: &mut String,
        repairs: &mut Vec<Repair>,
    ) -> Result<(), Stop> {
        // Every curly quote starts with this byte.
        let quote = if self.closer.is_ascii() { self.closer as u8 } else { 0xE2 };
        loop {
            let rest = &text[*at..];
            let length = memchr::memchr2(quote, b'\\', rest.as_bytes()).unwrap_or(rest.len());
            let plain = &rest[..length];
            // Without an early exit, the compiler checks many bytes at once.
            if !self.has_control && plain.bytes().fold(false, |found, byte| found | (byte < b' ')) {
                self.has_control = true;
                let first = plain.bytes().take_while(|&byte| byte >= b' ').count();
                repairs.push(Repair::at(*at + first, RepairKind::RawControl));
            }
            out.push_str(plain);
            *at += length;
            let c = rest[length..].chars().next().ok_or(Stop::Incomplete)?;
            let after = &rest[length + c.len_utf8()..];
            if c == '\\' && self.closer != '`' {
                *at += 1 + self.escape(after, *at, out, repairs)?;
                continue;
            }
            if c == self.closer {
                if self.is_key || self.is_end(out[self.start..].chars().next_back(), after, *at)? {
                    *at += c.len_utf8();
                    return Ok(());
                }
                repairs.push(Repair::at(*at, RepairKind::StrayQuote));
            } else if c == self.opener {
                self.in_quotation = true;
            }
            out.push(c);
            *at += c.len_utf8();
        }
    }

    /// A quote ends the string unless it plainly belongs to the text. Where it may be that a
    /// closing quote was lost, so that the next key or item would be swallowed, it is an error.
    fn is_end(&mut self, before: Option<char>, after: &str, offset: usize) -> Result<bool, Stop> {
        if !self.in_quotation && matches!(after.as_bytes().first(), Some(b',' | b'}' | b']')) {
            return Ok(true);
        }
        let unclear = Err(Stop::Broken { offset, reason: UNCLEAR_QUOTE });
        let rest = after.trim_start_matches([' ', '\t']);
        let next = rest.chars().next().ok_or(Stop::Incomplete)?;
        let touches_word = next.is_alphanumeric() && rest.len() == after.len();
        if self.in_quotation {
            if next == ':' || (touches_word && before.is_some_and(|c| !c.is_alphanumeric())) {
                return unclear;
            }
            self.in_quotation = touches_word;
            return Ok(false);
        }
        if matches!(next, ',' | '}' | ']' | ')' | '\n' | '\r') {
            return Ok(true);
        }
        if matches!(rest, "/" | "#") {
            return Err(Stop::Incomplete);
        }
        if ["//", "/*", "# "].iter().any(|comment| rest.starts_with(comment)) {
            return Ok(true);
        }
        let may_open = before.is_none_or(|c| c.is_whitespace() || "([{=:,<".contains(c));
        if may_open && rest.len() == after.len() {
            self.in_quotation = true;
            return if self.has_lone_quote { unclear } else { Ok(false) };
        }
        self.has_lone_quote |= next.is_alphanumeric();
        Ok(!next.is_alphanumeric())
    }

    /// Decodes what follows a backslash, and gives the number of bytes used.
    fn escape(
        &mut self,
        after: &str,
        offset: usize,
        out: &mut String,
        repairs: &mut Vec<Repair>,
    ) -> Result<usize, Stop> {
        let letter = after.chars().next().ok_or(Stop::Incomplete)?;
        let decoded = match letter {
            '"' | '/' => Some((letter, 1)),
            '\'' => {
                if self.closer == '"' {
                    repairs.push(Repair::at(offset, RepairKind::PythonLiteral));
                }
                Some((letter, 1))
            }
            '\\' => Some(('\\', 1)),
            'n' => Some(('\n', 1)),
            't' => Some(('\t', 1)),
            'r' => Some(('\r', 1)),
            'b' => Some(('\u{8}', 1)),
            'f' => Some(('\u{C}', 1)),
            'u' => unicode_escape(after, offset)?,
            // These are characters in Python, and may be a path.
            'x' | 'U' if hex(after, if letter == 'x' { 2 } else { 8 })?.is_some() => {
                return Err(Stop::Broken { offset, reason: BAD_CHARACTER });
            }
            _ => None,
        };
        self.has_escape |= decoded.is_some() && !matches!(letter, '"' | '\'');
        self.has_stray_backslash |= decoded.is_none();
        // In `C:\Users\new`, one backslash is no escape, so the other may not be one either.
        if self.has_escape && self.has_stray_backslash {
            return Err(Stop::Broken { offset, reason: UNCLEAR_BACKSLASH });
        }
        if decoded.is_none() {
            repairs.push(Repair::at(offset, RepairKind::StrayBackslash));
        }
        let (c, length) = decoded.unwrap_or(('\\', 0));
        out.push(c);
        Ok(length)
    }
}

/// The number after the escape's letter, if it has all its digits.
fn hex(escape: &str, digits: usize) -> Result<Option<u32>, Stop> {
    let found = escape.bytes().skip(1).take(digits).take_while(u8::is_ascii_hexdigit).count();
    if found < digits {
        return if 1 + found == escape.len() { Err(Stop::Incomplete) } else { Ok(None) };
    }
    Ok(u32::from_str_radix(&escape[1..=digits], 16).ok())
}

/// Decodes `uXXXX`, or a surrogate pair.
fn unicode_escape(escape: &str, offset: usize) -> Result<Option<(char, usize)>, Stop> {
    let Some(first) = hex(escape, 4)? else { return Ok(None) };
    if let Some(c) = char::from_u32(first) {
        return Ok(Some((c, 5)));
    }
    let second = match &escape[5..] {
        "" | "\\" => return Err(Stop::Incomplete),
        rest if rest.starts_with("\\u") => hex(&rest[1..], 4)?,
        _ => None,
    };
    match char::decode_utf16([first as u16, second.unwrap_or(0) as u16]).next() {
        Some(Ok(c)) => Ok(Some((c, 11))),
        _ => Err(Stop::Broken { offset, reason: BAD_CHARACTER }),
    }
}

/// Reads text in `"""`, `'''` or a code fence, as it is written but for its common indentation.
/// `rest` starts with the opening three. Gives the number of bytes used.
pub fn read_triple(rest: &str, out: &mut String) -> Result<usize, Stop> {
    let (triple, inside) = rest.split_at(3);
    let is_fence = triple == "```";
    let mut from = 0;
    let end = loop {
        let first = from + inside[from..].find(triple).ok_or(Stop::Incomplete)?;
        // Of four quotes in a row, the first belongs to the text.
        let after = inside[first..].trim_start_matches(&triple[..1]);
        from = inside.len() - after.len();
        let next = after.trim_start().chars().next().ok_or(Stop::Incomplete)?;
        if !is_fence || matches!(next, ',' | '}' | ']' | '"') {
            break from - 3;
        }
    };
    let Some((first_line, body)) = inside[..end].split_once('\n') else {
        out.push_str(&inside[..end]);
        return Ok(end + 6);
    };
    let is_language =
        is_fence && first_line.trim().chars().all(|c| c.is_alphanumeric() || c == '+');
    if !is_language && !first_line.trim().is_empty() {
        out.push_str(&inside[..end]);
        return Ok(end + 6);
    }
    let lines = || body.trim_end().lines().skip_while(|line| line.trim().is_empty());
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let common = lines().filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or(0);
    let dedented = lines().map(|line| if line.trim().is_empty() { "" } else { &line[common..] });
    out.push_str(&Vec::from_iter(dedented).join("\n"));
    Ok(end + 6)
}
