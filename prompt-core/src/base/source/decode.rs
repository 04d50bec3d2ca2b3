//! From the bytes of a file to the text of a template.

use std::borrow::Cow;
use std::str::Utf8Error;

use super::span::{File, Span};
use crate::base::diagnostic::{Diagnostic, DiagnosticKind, Locator, Problem};
use crate::base::limits::{Limits, size_in_words};

/// No more bytes than this can decode to a body within the limit: UTF-16 with CRLF shrinks to a
/// quarter.
pub const fn most_encoded_bytes(limits: &Limits) -> usize {
    limits.body_bytes * 4 + 4
}

/// Decodes a template as editors save it: UTF-8 or UTF-16, with a BOM or CRLF.
///
/// # Errors
/// If the bytes are in another encoding, or too many.
pub fn decode<'b>(
    label: &str,
    bytes: &'b [u8],
    limits: &Limits,
) -> Result<Cow<'b, str>, Box<Diagnostic>> {
    let locate = |text: &str, problem: Problem| {
        Box::new(Locator::new(&[File { name: "", label, text }]).diagnostic(problem))
    };
    if bytes.len() > most_encoded_bytes(limits) {
        return Err(locate("", too_large(limits)));
    }
    let text = match valid_text(bytes) {
        Ok(Cow::Borrowed(text)) => normalize(text),
        Ok(Cow::Owned(text)) => Cow::Owned(normalize(&text).into_owned()),
        Err(valid) => {
            let valid = normalize(&valid);
            let span = (!valid.is_empty()).then(|| Span::new(0, valid.len(), valid.len()));
            let message = "the template is not valid UTF-8, or UTF-16 with a byte order mark";
            let problem = Problem::syntax(Span::default(), message, "save the file as UTF-8");
            return Err(locate(&valid, Problem { span, ..problem }));
        }
    };
    if text.len() > limits.body_bytes {
        return Err(locate("", too_large(limits)));
    }
    if let Some(at) = memchr::memchr(0, text.as_bytes()) {
        let problem = Problem::syntax(
            Span::new(0, at, at + 1),
            "the template has a NUL character",
            "remove it, or save the file as UTF-8",
        );
        return Err(locate(&text, problem));
    }
    Ok(text)
}

fn too_large(limits: &Limits) -> Problem {
    Problem::whole(
        DiagnosticKind::LimitExceeded,
        format!("the template is larger than {}", size_in_words(limits.body_bytes)),
        "shorten it, or pass long text in a field",
    )
}

/// The text of UTF-16 after its byte order mark, or else of UTF-8; `None` if it is neither.
pub fn to_unicode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    valid_text(bytes).ok()
}

/// The error is the text before the fault.
fn valid_text(bytes: &[u8]) -> Result<Cow<'_, str>, Cow<'_, str>> {
    let (unit, rest): (fn([u8; 2]) -> u16, _) = match bytes {
        [0xFF, 0xFE, rest @ ..] => (u16::from_le_bytes, rest),
        [0xFE, 0xFF, rest @ ..] => (u16::from_be_bytes, rest),
        _ => {
            let before = |error: Utf8Error| String::from_utf8_lossy(&bytes[..error.valid_up_to()]);
            return str::from_utf8(bytes).map(Cow::Borrowed).map_err(before);
        }
    };
    let units = rest.as_chunks().0.iter().copied().map(unit);
    let text = String::from_iter(char::decode_utf16(units).map_while(Result::ok));
    if 2 * text.encode_utf16().count() == rest.len() { Ok(text.into()) } else { Err(text.into()) }
}

/// Drops byte order marks and the carriage returns before a newline. Doing it twice changes
/// nothing, so a stored default is a valid override with the same output.
pub(crate) fn normalize(text: &str) -> Cow<'_, str> {
    let text = text.trim_start_matches('\u{feff}');
    if memchr::memchr(b'\r', text.as_bytes()).is_none() {
        return Cow::Borrowed(text);
    }
    let mut clean = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        match line.strip_suffix('\n') {
            Some(line) => clean.extend([line.trim_end_matches('\r'), "\n"]),
            None => clean.push_str(line),
        }
    }
    Cow::Owned(clean)
}
