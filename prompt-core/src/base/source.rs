//! From the bytes of a file to the text of a template.

use std::borrow::Cow;

use crate::base::diagnostic::{Diagnostic, DiagnosticKind, Locator, Problem};
use crate::base::limits::{Limits, size_in_words};

/// A range of bytes in one of a template's files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Span {
    /// 0 for the body; partials follow.
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// Offsets fit because no file is larger than the largest body limit.
    pub fn new(file: u32, start: usize, end: usize) -> Self {
        Self { file, start: start as u32, end: end as u32 }
    }

    /// The smallest span that covers both, or `self` if they are in different files.
    pub fn to(self, other: Self) -> Self {
        if self.file != other.file {
            return self;
        }
        Self { start: self.start.min(other.start), end: self.end.max(other.end), ..self }
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A name as a template wrote it.
#[derive(Clone, Copy)]
pub(crate) struct Name<'a> {
    pub text: &'a str,
    pub span: Span,
}

/// The body or a partial.
#[derive(Clone, Copy)]
pub struct File<'a> {
    /// What templates call it: its path from the body's folder. Empty for the body.
    pub name: &'a str,
    /// What diagnostics call it.
    pub label: &'a str,
    /// The normalized text.
    pub text: &'a str,
}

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
    let text = match to_unicode(bytes) {
        Ok(Cow::Borrowed(text)) => normalize(text),
        Ok(Cow::Owned(text)) => Cow::Owned(normalize(&text).into_owned()),
        Err(Undecodable { good, message }) => {
            let good = normalize(&good);
            let span = (!good.is_empty()).then(|| Span::new(0, good.len(), good.len()));
            let problem = Problem::syntax(Span::default(), message, "save the file as UTF-8");
            return Err(locate(&good, Problem { span, ..problem }));
        }
    };
    if text.len() > limits.body_bytes {
        return Err(locate("", too_large(limits)));
    }
    if let Some(at) = memchr::memchr(0, text.as_bytes()) {
        let problem = Problem::syntax(
            Span::new(0, at, at + 1),
            "the template has a NUL character",
            "remove it; if the file is UTF-16 without a byte order mark, save it as UTF-8",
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

/// Bytes that are not text in an encoding that we read.
pub struct Undecodable {
    /// The text before the fault.
    good: String,
    pub(crate) message: String,
}

/// UTF-8 as it is, or UTF-16 after its byte order mark.
///
/// # Errors
/// For any other encoding.
pub fn to_unicode(bytes: &[u8]) -> Result<Cow<'_, str>, Undecodable> {
    match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => Err(Undecodable {
            good: String::new(),
            message: "the template is encoded as UTF-32".to_owned(),
        }),
        [0xFF, 0xFE, rest @ ..] => from_utf16(rest, u16::from_le_bytes).map(Cow::Owned),
        [0xFE, 0xFF, rest @ ..] => from_utf16(rest, u16::from_be_bytes).map(Cow::Owned),
        _ => str::from_utf8(bytes).map(Cow::Borrowed).map_err(|error| {
            let (good, bad) = bytes.split_at(error.valid_up_to());
            let guess = if bytes.contains(&0) { "UTF-16 without a BOM" } else { "Windows-1252" };
            Undecodable {
                good: String::from_utf8_lossy(good).into_owned(),
                message: format!(
                    "the template is not valid UTF-8: byte {:#04X} suggests another encoding, \
                     such as {guess}",
                    bad[0]
                ),
            }
        }),
    }
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Undecodable> {
    let (pairs, odd) = bytes.as_chunks::<2>();
    let mut good = String::with_capacity(pairs.len());
    let mut decoded = char::decode_utf16(pairs.iter().copied().map(unit));
    if decoded.all(|c| c.map(|c| good.push(c)).is_ok()) && odd.is_empty() {
        return Ok(good);
    }
    Err(Undecodable { good, message: "the template starts as UTF-16 but is damaged".to_owned() })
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
