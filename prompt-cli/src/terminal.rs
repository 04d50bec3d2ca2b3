//! Writing to standard error, and making others' text fit for a terminal.

use std::fmt::Write as _;
use std::io::Write;

use clap::builder::styling::{AnsiColor, Style};
use typed_prompt::__tooling;

pub const BOLD: Style = Style::new().bold();
pub const ERROR: Style = AnsiColor::Red.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();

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
pub fn is_unsafe(c: char) -> bool {
    __tooling::visible(c) != c
}

/// `text` as one harmless line.
pub fn visible(text: &str) -> String {
    text.chars().map(__tooling::visible).collect()
}

/// `text` with its lines and tabs, and otherwise harmless. A CR could overwrite a line.
pub fn visible_lines(text: &str) -> String {
    let shown = |c| if matches!(c, '\t' | '\n') { c } else { __tooling::visible(c) };
    text.chars().filter(|&c| c != '\r').map(shown).collect()
}

/// `1 error`, `2 errors`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
