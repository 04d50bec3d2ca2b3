//! Running minijinja's parser, and rewording its errors.

use minijinja::machinery;
use minijinja::syntax::SyntaxConfig;

use super::askama::from_askama;
use super::ast::Template;
use super::comments::{NOT_A_COMMENT, is_accidental_comment};
use super::convert::convert;
use super::lex::{Lexer, Refusal};
use super::outline::{Outline, outline};
use crate::base::diagnostic::{Problem, Problems, quoted};
use crate::base::names::{leading_word, nearest};
use crate::base::options::Syntax;
use crate::base::source::Span;
use crate::syntax::translate::{from_go, from_handlebars, without_odd_spaces};
use crate::syntax::{Source, go};

/// The parser stops at its first error. So that later mistakes are found too, a bad `{{ .. }}` is
/// made a comment and the file is parsed again, within these bounds.
const MAX_ATTEMPTS: usize = 8;
const MAX_REPARSED_BYTES: usize = 1 << 20;

const NO_LEADING_DOT: &str = "this template is Jinja, where a field has no leading dot";

pub(crate) const STATEMENTS: [&str; 24] = [
    "if",
    "elif",
    "else",
    "endif",
    "for",
    "endfor",
    "set",
    "endset",
    "with",
    "endwith",
    "filter",
    "endfilter",
    "macro",
    "endmacro",
    "include",
    "import",
    "from",
    "extends",
    "block",
    "endblock",
    "raw",
    "endraw",
    "break",
    "continue",
];

#[derive(Default)]
pub(crate) struct Parsed<'a> {
    pub template: Template<'a>,
    pub problems: Problems,
    pub warnings: Vec<Problem>,
}

pub(crate) fn parse(mut source: Source<'_>) -> Parsed<'_> {
    let trims = source.options.trim_blocks;
    let config = SyntaxConfig::builder()
        .keep_trailing_newline(true)
        .trim_blocks(trims)
        .lstrip_blocks(trims)
        .build();
    // Only custom delimiters can make building fail.
    let config = config.unwrap_or_default();
    let mut parsed = Parsed::default();
    for _ in 0..MAX_ATTEMPTS.min(1 + MAX_REPARSED_BYTES / source.text.len().max(1)) {
        let (text, lexer) = (source.text, Lexer::new(source.text, &config));
        let mut outline = match outline(&lexer, source) {
            Ok(outline) => outline,
            Err(problem) => {
                parsed.problems.stop(problem);
                break;
            }
        };
        // The parser is asked where it can be, because it may find an earlier mistake.
        let refusal = match outline.bad_token.take().filter(|_| !lexer.parser_is_safe()) {
            Some(refusal) => refusal,
            None => match machinery::parse(text, "", config.clone()) {
                Ok(template) => {
                    let template = convert(source, &template, &mut parsed.problems);
                    return Parsed { template, warnings: outline.accidental_comments, ..parsed };
                }
                Err(error) => Refusal::new(&error, 0),
            },
        };
        let (problem, bad_tag) = explain(&refusal, text, source.file, outline);
        parsed.problems.report(problem);
        let Some(tag) = bad_tag else { break };
        let blanked =
            [&text[..tag.start], "{#", &" ".repeat(tag.len() - 4), "#}", &text[tag.end..]].concat();
        source.text = source.arena.alloc_str(&blanked);
    }
    parsed
}

/// The problem, and the tag to blank if parsing can go on without it.
fn explain(
    Refusal { detail, range }: &Refusal,
    text: &str,
    file: u32,
    outline: Outline,
) -> (Problem, Option<std::ops::Range<usize>>) {
    let at = text.floor_char_boundary(range.start);
    let span = Span::new(file, at, text.ceil_char_boundary(range.end.min(text.len())));
    let tag_start = outline.tags.iter().rev().copied().find(|&start| start <= at);

    for (construct, open, fix) in [("comment", "{#", "#}"), ("raw block", "raw", "{% endraw %}")] {
        if detail.strip_prefix("unexpected end of ") == Some(construct) {
            let start = unclosed_start(text, open, tag_start.unwrap_or(0));
            let span = Span::new(file, start, start + open.len());
            let help = match is_accidental_comment(text, start) {
                true => NOT_A_COMMENT.to_owned(),
                false => format!("end it with `{fix}`"),
            };
            return (Problem::syntax(span, format!("the {construct} is never closed"), help), None);
        }
    }
    if detail.contains("recursion") {
        return (Problem::limit(span, "the template is nested too deeply", "flatten it"), None);
    }
    if detail.starts_with("Too many arguments") {
        let message = "a call has more than 2000 arguments";
        return (Problem::limit(span, message, "pass a list instead"), None);
    }
    let Some(start) = tag_start else {
        return (Problem::syntax(span, quoted(detail), "see the Jinja syntax"), None);
    };

    let is_print = text[start..].starts_with("{{");
    let (close, inside) = (if is_print { "}}" } else { "%}" }, &text[start + 2..]);
    let next_tag = ["{{", "{%"].iter().filter_map(|open| inside.find(open)).min();
    let is_quoted = |at: usize| inside[..at].contains(['"', '\'']) && !inside[..at].contains('\n');
    let Some(length) = inside
        .find(close)
        .filter(|&length| next_tag.is_none_or(|next| length < next || is_quoted(next)))
    else {
        let line = Span::new(file, start, start + 2 + inside.find('\n').unwrap_or(inside.len()));
        return (Problem::unclosed_tag(line, close), None);
    };
    let content = inside[..length].trim_matches(['-', '+']).trim();
    let ends_block =
        !is_print && content.strip_prefix("end").is_some_and(|rest| STATEMENTS.contains(&rest));
    if let Some(imbalance) =
        outline.imbalance.filter(|_| ends_block || detail.contains("end of input"))
    {
        return (imbalance, None);
    }
    let end = start + length + 4;
    // A tag that closes with the wrong delimiter swallows text up to a later one.
    let span = if at < end { span } else { Span::new(file, start, end) };
    let message = detail.replace("end of variable block", "`}}`").replace("end of block", "`%}`");
    let tag = &text[start..end];
    let help = without_odd_spaces(tag)
        .or_else(|| from_handlebars(content, Syntax::Jinja).filter(|_| is_print))
        .or_else(|| Some(format!("{NO_LEADING_DOT}: {}", from_go(content)?)))
        .or_else(|| from_askama(tag, content, &text[end..]))
        .unwrap_or_else(|| help(content, is_print));
    (Problem::syntax(span, quoted(&message), help), is_print.then_some(start..end))
}

/// The first opener from `from` on that nothing closes.
fn unclosed_start(text: &str, open: &str, from: usize) -> usize {
    let closer = if open == "raw" { "endraw" } else { "#}" };
    let from = text.rfind(closer).map_or(from, |closed| from.max(closed + closer.len()));
    let is_opener =
        |&at: &usize| open != "raw" || text[..at].trim_end_matches([' ', '-', '+']).ends_with("{%");
    text[from..].match_indices(open).map(|(at, _)| from + at).find(is_opener).unwrap_or(from)
}

fn help(content: &str, is_print: bool) -> String {
    let word = leading_word(content);
    let fixed = match word {
        _ if is_print && STATEMENTS.contains(&word) => "a statement goes between `{%` and `%}`",
        _ if go::field_reads(content).next().is_some() => NO_LEADING_DOT,
        _ if is_print && content.starts_with('!') => "a comment goes between `{#` and `#}`",
        _ if content.contains(['“', '”', '‘', '’']) => "use straight quotes: `'text'`",
        _ if content.contains(" ? ") => "write `a if condition else b`",
        _ if is_print => {
            "write an expression, as in `{{ goal|upper }}`; to send braces as text, put them in `{% raw %}…{% endraw %}`"
        }
        "end" => "name the block: `endif`, `endfor`",
        "else" if content != word => "for a further condition, write `elif`",
        "else" | "elif" => "it belongs in an `if`, before that block's `else`",
        "if" => "write `{% if condition %}`; compare with `==`",
        "for" => "write `{% for item in list %}`",
        "set" | "with" => "write `name = value` after the keyword",
        "macro" => "write `{% macro name(argument, other='default') %}`",
        "block" => "write `{% block name %}`, once for each name and outside macros",
        "import" | "from" => {
            "write `{% import 'file' as name %}` or `{% from 'file' import name %}`"
        }
        "break" | "continue" => "use it inside a `for`",
        _ => {
            return match nearest(word, STATEMENTS).filter(|near| *near != word) {
                Some(near) => format!("did you mean `{near}`?"),
                None => "the statements are `if`, `for`, `set`, `with`, `filter`, `macro`, `include`, `import`, `from`, `extends`, `block` and `raw`".to_owned(),
            };
        }
    };
    fixed.to_owned()
}
