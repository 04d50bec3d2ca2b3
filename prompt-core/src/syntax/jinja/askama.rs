//! The Rust that askama allows in a tag, written as Jinja.

use crate::base::names::{continues_name, leading_word};
use crate::syntax::translate::{is_path, outside_strings, write};

const OPERATORS: &str = "Jinja has `and`, `or` and `not`";
const NO_MATCH: &str =
    "each further `when` becomes an `elif`, `when _` an `else`, and `endmatch` an `endif`";

/// The help for a whole `tag`, whose `content` is without delimiters. `after` is the text after it.
pub(super) fn from_askama(tag: &str, content: &str, after: &str) -> Option<String> {
    let word = leading_word(content);
    let rest = content[word.len()..].trim_start();
    // The tag with another content, and its own trim markers.
    let with = |other: &str| tag.replacen(content, other, 1);
    let branch = [("if let ", "if"), ("else if let ", "elif"), ("elif let ", "elif")]
        .into_iter()
        .find_map(|(start, keyword)| Some((keyword, content.strip_prefix(start)?)));
    if tag.starts_with("{%") {
        if let Some((keyword, binding)) = branch {
            let translated = binding.split_once('=').and_then(|(pattern, value)| {
                let (test, set) = test_for(pattern, value)?;
                write(&(with(&format!("{keyword} {test}")) + &set))
            });
            return translated.or_else(|| Some("write `{% if value is defined %}`".to_owned()));
        } else if word == "match" || word == "when" {
            let first = first_pattern(after).filter(|_| word == "match");
            let translated = first.and_then(|pattern| test_for(pattern, rest));
            let fix =
                translated.and_then(|(test, set)| write(&(with(&format!("if {test}")) + &set)));
            let fix = fix.unwrap_or_else(|| "compare with `==` in an `if`".to_owned());
            return Some(format!("for the `match` and its first `when`, {fix}; {NO_MATCH}"));
        } else if word == "let" {
            return write(&with(&format!("set {}", with_words(rest.trim_start_matches("mut ")))));
        } else if let ("else", Some(condition)) = (word, rest.strip_prefix("if ")) {
            return write(&with(&format!("elif {}", with_words(condition))));
        }
    }
    let worded = with_words(content);
    (worded != content).then(|| match write(&with(&worded)) {
        Some(fix) => format!("{OPERATORS}: {fix}"),
        None => OPERATORS.to_owned(),
    })
}

/// `code` with `&&`, `||` and `!` as words.
fn with_words(code: &str) -> String {
    outside_strings(code, |code| {
        // After a name it calls a Rust macro, and before a space or `-` it starts a comment.
        let negates = |at: usize| {
            !code[..at].ends_with(continues_name) && !code[at + 1..].starts_with(['=', ' ', '-'])
        };
        let mut code = String::from_iter(code.char_indices().map(|(at, c)| match c {
            '!' if negates(at) => "not ",
            _ => &code[at..at + c.len_utf8()],
        }));
        for (operator, word) in [("&&", " and "), ("||", " or ")] {
            code = code.replace(&format!(" {operator}"), operator);
            code = code.replace(&format!("{operator} "), operator).replace(operator, word);
        }
        code
    })
}

/// The pattern of the `when` that `text` starts with.
fn first_pattern(text: &str) -> Option<&str> {
    let (inside, _) = text.trim_start().strip_prefix("{%")?.split_once("%}")?;
    inside.trim_matches(['-', '+']).trim().strip_prefix("when ")
}

/// The condition under which `value` matches `pattern`, and a tag that binds the pattern's name.
fn test_for(pattern: &str, value: &str) -> Option<(String, String)> {
    let (pattern, value) = (pattern.trim(), value.trim().trim_start_matches(['&', '*']));
    let path = pattern.split(['(', '{', ' ']).next()?;
    let test = match path.rsplit("::").next()? {
        "Some" => {
            let name = pattern.split_once('(')?.1.strip_suffix(')')?.trim_start_matches("ref ");
            let set = match name {
                _ if name == "_" || name == value => String::new(),
                _ if is_path(name) => format!("{{% set {name} = {value} %}}"),
                _ => return None,
            };
            return Some((format!("{value} is defined"), set));
        }
        "None" => format!("{value} is none"),
        variant if variant.starts_with(char::is_uppercase) => format!("{value} == '{variant}'"),
        _ if pattern != "_" && !pattern.contains(['|', '.']) => format!("{value} == {pattern}"),
        _ => return None,
    };
    Some((test, String::new()))
}
