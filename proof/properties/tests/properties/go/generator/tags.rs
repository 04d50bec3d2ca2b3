//! Delimiters, trim markers, the space inside tags and the text between them.

use super::sites::{TAG, plain, without_leading_site};
use super::{Generator, Style};
use crate::{pick, text_of};

/// No two of these make an opening delimiter, a CRLF or a leading byte order mark.
#[rustfmt::skip]
const PROSE: &[&str] = &[
    "a", "Word", " ", " ", "  ", "\n", "\n", "\n\n", "\t", "\r ", "\x0b", "\x0c", "\u{a0}", "\u{85}", "\u{2028}", "\u{3000}", "-", "- ",
    "{ ", "}", "}}", "< ", ">", ">>", "\"", "`", "\\", "%d", "$x", ".Name", "/*", "*/", "é", "日", "😀", "e\u{301}", "a\u{feff}",
];

impl Generator<'_> {
    /// The space between two words of a tag.
    pub(super) fn gap(&mut self) -> &'static str {
        if self.one_in(12) { pick(self.rng, &["  ", "\t", "\n", "\n  ", "\r "]) } else { " " }
    }

    /// Space that may be left out.
    pub(super) fn padding(&mut self) -> &'static str {
        if self.one_in(4) { self.gap() } else { "" }
    }

    pub(super) fn prose(&mut self) -> String {
        let foreign = match self.style {
            Style::Angle => "{{ other }}",
            Style::Braces => "<<SYS>>",
        };
        if self.one_in(40) { foreign.to_owned() } else { text_of(self.rng, PROSE, 3) }
    }

    pub(super) fn comment(&mut self) -> String {
        let (open, close) = self.style.delimiters();
        let text =
            text_of(self.rng, &["note", " ", "\n", "* ", "/ ", "\"", open, close, ".Nope"], 4);
        let (before, after) =
            (pick(self.rng, &["", "- ", "-\t"]), pick(self.rng, &["", " -", "\n-"]));
        format!("{open}{before}/*{text}*/{after}{close}{}", self.prose())
    }

    /// A tag that starts with a keyword or a declaration, and the text after it.
    pub(super) fn tag(&mut self, content: &str) -> String {
        self.try_tag(content).unwrap_or_else(|| {
            let (open, close) = self.style.delimiters();
            let (first, rest) = content.split_once(char::is_whitespace).unwrap_or((content, ""));
            format!("{TAG}{open}{first} {}{close}", rest.trim_start())
        })
    }

    /// A tag and the text after it; `None` if the angle syntax might read it as text.
    pub(super) fn try_tag(&mut self, content: &str) -> Option<String> {
        let (open, close) = self.style.delimiters();
        let before = if self.one_in(5) { format!("-{}", self.gap()) } else { String::new() };
        let after = if self.one_in(5) { format!("{}-", self.gap()) } else { String::new() };
        let (before, after) = (before + self.padding(), self.padding().to_owned() + &after);
        let right = plain(content);
        let content = match self.style {
            Style::Braces => content.to_owned(),
            Style::Angle if before.contains(['\n', '\r']) => return None,
            Style::Angle if starts_a_tag(&right) => without_leading_site(content),
            Style::Angle if is_a_whole_tag(&right) && !after.contains('\n') => right,
            Style::Angle => return None,
        };
        Some(format!("{TAG}{open}{before}{content}{after}{close}{}", self.prose()))
    }
}

/// The first rule of "Tags and text" in docs/language.md.
fn starts_a_tag(content: &str) -> bool {
    let (first, rest) = content.split_once([' ', '\t']).unwrap_or((content, ""));
    let rest = rest.trim_start_matches([' ', '\t']);
    let has_argument = !rest.is_empty() && !rest.starts_with(['|', '\n', '\r']);
    content.strip_prefix('.').is_some_and(|name| name.starts_with(char::is_alphabetic))
        || (content.starts_with('$') && content[first.len()..].starts_with(" :="))
        || (is_reserved(first) && has_argument)
}

/// The second rule.
fn is_a_whole_tag(content: &str) -> bool {
    let pipes = content.starts_with(|c: char| c.is_ascii_digit() || "\"`(".contains(c))
        && content.rsplit_once("| ").is_some_and(|(_, function)| is_reserved(function));
    !["\n", "<<", ">>"].iter().any(|end| content.contains(end))
        && (content == "." || content.starts_with('$') || is_reserved(content) || pipes)
}

fn is_reserved(word: &str) -> bool {
    !["", "true", "false"].contains(&word) && word.chars().all(|c| c.is_ascii_alphabetic())
}
