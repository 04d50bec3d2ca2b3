//! Files whose only tags are those of another template language.

use prompt_core::base::diagnostic::quoted;
use prompt_core::base::names::{continues_name, starts_name};
use prompt_core::base::options::Syntax;

/// The refusal of a file in which no field is read, if its text has a tag of Handlebars, Mustache
/// or the like, or a `{name}` placeholder. An empty struct would send these to the model unfilled.
pub fn foreign_tag(path: &str, text: &str, syntax: Syntax) -> Option<String> {
    // Whoever wrote a raw block knows the language, and means the rest as text too.
    if text.contains("endraw") {
        return None;
    }
    let mut is_in_fence = false;
    let (number, (tag, what)) = text.lines().enumerate().find_map(|(number, line)| {
        is_in_fence ^= line.trim_start().starts_with("```");
        // Between braces, the other syntaxes have already read every such tag.
        let braced = double_braced(line).filter(|_| syntax == Syntax::Angle);
        let found = braced.map(|tag| (tag, "a tag of another template language"));
        Some((number, found.or(placeholder(line, is_in_fence).map(|tag| (tag, "a placeholder")))?))
    })?;
    Some(format!(
        "error: `{}` is {what}, which would be sent as text, and the file reads no field\n \
         --> {path}:{}\n  \
         = help: rewrite the file in Jinja, with `{{{{ name }}}}`, `{{% if name %}}`, \
         `{{% for item in list %}}` and `{{% include \"part\" %}}`; if it is meant as text, put it \
         in `{{% raw %}}…{{% endraw %}}`",
        quoted(tag),
        number + 1
    ))
}

/// As `{{#if x}}`, `{{> part}}` or `{{$input}}`.
fn double_braced(line: &str) -> Option<&str> {
    line.match_indices("{{").find_map(|(at, _)| {
        let tag = &line[at..at + line[at..].find("}}")? + 2];
        let content = tag.trim_start_matches(['{', '~', ' ']);
        content.starts_with(|c| "#>/^$&".contains(c) || starts_name(c)).then_some(tag)
    })
}

/// Code and URLs have `{name}` of their own. In a code block it counts only as a whole line.
fn placeholder(line: &str, is_in_fence: bool) -> Option<&str> {
    let mut is_in_code = false;
    line.match_indices(['{', '`']).find_map(|(at, mark)| {
        is_in_code ^= mark == "`";
        let rest = line[at..].strip_prefix('{').filter(|rest| rest.starts_with(starts_name))?;
        let after = rest.trim_start_matches(|c| continues_name(c) || c == '.').strip_prefix('}')?;
        let tag = &line[at..line.len() - after.len()];
        let is_code = is_in_fence || is_in_code || line[..at].ends_with(['/', '\\', '{']);
        (!is_code || line.trim() == tag).then_some(tag)
    })
}
