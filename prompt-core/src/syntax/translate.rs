//! Tags of other template languages, written in ours.

use crate::base::diagnostic::visible;
use crate::base::names::{continues_name, leading_word, starts_name};
use crate::base::options::Syntax;

/// A longer tag is not written out in a help. Cut short, it could not be pasted.
pub(crate) const MAX_FIX_BYTES: usize = 240;

/// For a tag that reads as Jinja, in a template of another syntax.
pub(crate) const IF_JINJA: &str = "a Jinja template needs `#[prompt(syntax = \"jinja\")]`";

/// The help that says to write `tag`, whole.
pub(crate) fn write(tag: &str) -> Option<String> {
    let shown = || String::from_iter(tag.chars().map(visible));
    (tag.len() <= MAX_FIX_BYTES).then(|| format!("write `{}`", shown()))
}

/// A space that looks like an ordinary one, as word processors and web pages leave them.
fn is_odd_space(c: char) -> bool {
    c.is_whitespace() && !c.is_ascii()
}

/// The help for a whole `tag` that has an [odd space](is_odd_space) outside its strings.
pub(crate) fn without_odd_spaces(tag: &str) -> Option<String> {
    const CAUSE: &str = "the tag has a no-break space, or another that only looks ordinary";
    let fixed = outside_strings(tag, |code| code.replace(is_odd_space, " "));
    let fix = || write(&fixed).unwrap_or_else(|| "type it again".to_owned());
    (fixed != tag).then(|| format!("{CAUSE}; {}", fix()))
}

/// `text` with each stretch between its strings rewritten.
pub(crate) fn outside_strings(mut text: &str, rewrite: impl Fn(&str) -> String) -> String {
    let mut rewritten = String::new();
    while let Some(start) = text.find(['"', '\'', '`']) {
        let (quote, mut is_escaped) = (text.as_bytes()[start], false);
        let length = text[start + 1..].bytes().position(|byte| {
            let ends = byte == quote && !is_escaped;
            is_escaped = byte == b'\\' && !is_escaped;
            ends
        });
        let end = length.map_or(text.len(), |length| start + length + 2);
        rewritten.extend([&rewrite(&text[..start]), &text[start..end]]);
        text = &text[end..];
    }
    rewritten + &rewrite(text)
}

/// Whether `text` is names with dots between them.
pub(crate) fn is_path(text: &str) -> bool {
    text.split('.').all(|name| name.starts_with(starts_name) && name.chars().all(continues_name))
}

/// The help for the `content` of a Handlebars block or partial tag.
pub(crate) fn from_handlebars(content: &str, syntax: Syntax) -> Option<String> {
    let content = content.trim_matches('~').trim();
    let (mark, rest) = content.split_at_checked(1)?;
    let word = leading_word(rest);
    let path = rest[word.len()..].trim();
    let (jinja, go) = match (mark, word) {
        ("#", "if") if is_path(path) => (format!("if {path}"), format!("if .{path}")),
        ("#", "unless") if is_path(path) => (format!("if not {path}"), format!("if not .{path}")),
        ("#", "each") if is_path(path) => (format!("for item in {path}"), format!("range .{path}")),
        ("#", "with") if is_path(path) => (format!("with item = {path}"), format!("with .{path}")),
        ("#", "if" | "unless" | "each" | "with") => {
            return Some("this is Handlebars; write the block in this template's syntax".into());
        }
        ("/", "if" | "unless") => ("endif".into(), "end".into()),
        ("/", "each") => ("endfor".into(), "end".into()),
        ("/", "with") => ("endwith".into(), "end".into()),
        (">", _) => {
            let name = rest.split_whitespace().next()?.trim_matches(['"', '\'']);
            (format!("include {name:?}"), format!("template {name:?} ."))
        }
        _ => return None,
    };
    let (open, close) = syntax.delimiters();
    let (tag, this) = match syntax {
        Syntax::Jinja => (format!("{{% {jinja} %}}"), "item"),
        Syntax::Angle | Syntax::Go => (format!("{open}{go}{close}"), "."),
    };
    let has_this = mark == "#" && ["each", "with"].contains(&word);
    let inside = if has_this { format!(", with `{this}` for `this`") } else { String::new() };
    Some(format!("this is Handlebars; {}{inside}", write(&tag)?))
}

/// The help for the `content` of a Go-style tag in a Jinja template, if it is a simple one.
pub(crate) fn from_go(content: &str) -> Option<String> {
    let (before, path) = content.split_once('.')?;
    let tag = match before.trim_end_matches('$').trim_end() {
        _ if !is_path(path) => return None,
        "" => format!("{{{{ {path} }}}}"),
        "if" => format!("{{% if {path} %}}"),
        "if not" => format!("{{% if not {path} %}}"),
        "else if" => format!("{{% elif {path} %}}"),
        "range" => format!("{{% for item in {path} %}}"),
        _ => return None,
    };
    write(&tag)
}
