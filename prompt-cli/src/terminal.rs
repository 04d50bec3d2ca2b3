//! Writing to standard output and error, and making others' text fit for them.

use std::fmt::Write as _;
use std::io::{self, Write};

use anstream::AutoStream;
use clap::builder::styling::{AnsiColor, Style};

use crate::failure::{Failure, Result};

pub const BOLD: Style = Style::new().bold();
pub const ERROR: Style = AnsiColor::Red.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();

/// Standard output.
pub struct Output {
    /// `None` once the reader has gone. The command still runs to its end, so that its exit status
    /// is the verdict on all of its input.
    stream: Option<Box<dyn Write>>,
}

impl Output {
    /// Passes every byte through.
    pub fn exact() -> Self {
        Self { stream: Some(Box::new(io::stdout().lock())) }
    }

    /// Keeps colour only where it is wanted.
    pub fn styled() -> Self {
        Self { stream: Some(Box::new(AutoStream::auto(io::stdout().lock()))) }
    }

    pub fn write(&mut self, text: impl AsRef<[u8]>) -> Result<()> {
        let Some(stream) = &mut self.stream else { return Ok(()) };
        match stream.write_all(text.as_ref()).and_then(|()| stream.flush()) {
            Ok(()) => Ok(()),
            Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => {
                self.stream = None;
                Ok(())
            }
            Err(cause) => Err(Failure::usage(
                format!("cannot write to standard output: {cause}"),
                "check the file or program that it goes to",
            )),
        }
    }
}

/// Writes messages to standard error. If that fails, there is nowhere left to say so.
pub fn say(text: &str) {
    let mut styled = String::new();
    for line in text.split('\n').map(visible) {
        let level = [("error", ERROR), ("warning", WARNING)]
            .into_iter()
            .find_map(|(word, style)| Some((word, style, line.strip_prefix(word)?)));
        let _ = match level {
            Some((word, style, rest)) => writeln!(styled, "{style}{word}{style:#}{rest}"),
            None => writeln!(styled, "{line}"),
        };
    }
    let _ = anstream::stderr().write_all(styled.as_bytes());
}

/// Whether `c` can command a terminal, start a line or reorder one.
fn is_unsafe(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// `text` as one harmless line.
pub fn visible(text: &str) -> String {
    let shown = |c| match c {
        '\t' | '\n' => ' ',
        _ if is_unsafe(c) => '\u{FFFD}',
        _ => c,
    };
    text.chars().map(shown).collect()
}

/// `text` with its lines and tabs, and otherwise harmless. A CR could overwrite a line.
pub fn visible_lines(text: &str) -> String {
    let shown = |c| if is_unsafe(c) && !matches!(c, '\t' | '\n') { '\u{FFFD}' } else { c };
    text.chars().filter(|&c| c != '\r').map(shown).collect()
}

/// The same JSON value, with escapes for the unsafe characters that serde_json leaves bare.
pub fn visible_json(json: serde_json::Result<String>) -> Result<String> {
    let json = json.map_err(|cause| Failure::explained(format!("cannot write JSON: {cause}")))?;
    let mut escaped = String::with_capacity(json.len());
    for c in json.chars() {
        if c >= '\u{7F}' && is_unsafe(c) {
            let _ = write!(escaped, "\\u{:04x}", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    Ok(escaped)
}

/// `1 error`, `2 errors`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
