//! `scaffold`: the Rust structs for a template that exists.

use std::path::{MAIN_SEPARATOR, Path};

use prompt_core::base::names::starts_name;
use prompt_core::base::source::decode;
use prompt_core::compile::{NoPartial, Partials};
use typed_prompt::{Limits, Syntax};

use crate::args::Scaffold;
use crate::failure::{Failure, Outcome, Result};
use crate::output::Output;
use crate::scaffold::{foreign_tag, scaffold};
use crate::terminal;
use crate::{fields, input};

pub fn run(args: &Scaffold) -> Result<Outcome> {
    let Some(path) = args.file.to_str().filter(|_| !input::is_stdin(&args.file)) else {
        return Err(Failure::usage(
            "the struct names its template by a path, in UTF-8",
            "save the template as a file in the crate, and pass that",
        ));
    };
    // The attribute must work on every system that builds the crate.
    let path = path.replace(MAIN_SEPARATOR, "/");
    let body = input::read(&args.file, input::MAX_TEMPLATE_FILE_BYTES)?;
    let text = decode(&path, &body, &Limits::new()).map_err(Failure::in_template)?;
    let syntax = args.syntax.unwrap_or_else(|| match Syntax::of_file(&path) {
        Syntax::Jinja => Syntax::Jinja,
        _ => detect(&text),
    });
    let name = args.name.clone().unwrap_or_else(|| fields::stem(&args.file));
    let guessed = match args.syntax {
        None => format!("\n\nnote: read as {}; `--syntax` chooses another", syntax.as_str()),
        Some(_) => String::new(),
    };

    let mut partials = Beside(args.file.parent().unwrap_or(Path::new("")));
    let made = scaffold(&name, &path, &body, syntax, &mut partials)
        .map_err(|error| Failure::in_template(format!("{error}{guessed}")))?;
    if made.is_static
        && let Some(refusal) = foreign_tag(&path, &text, syntax)
    {
        return Err(Failure::in_template(format!("{refusal}{guessed}")));
    }
    Output::exact().write(made.rust)?;
    if made.remaining.is_empty() {
        return Ok(Outcome::Fine);
    }
    let remaining = Vec::from_iter(made.remaining.iter().map(ToString::to_string)).join("\n\n");
    terminal::say(&format!(
        "{remaining}\n\nwarning: the build will refuse this; adjust the types or the template{guessed}"
    ));
    Ok(Outcome::Findings)
}

/// The syntax with the most tags. Trying each parser would not do: a template with one mistake
/// would pass as plain text in another syntax.
fn detect(text: &str) -> Syntax {
    let angle = tags(text, "<<", ">>").filter(|tag| is_go_style(tag)).count();
    let go = tags(text, "{{", "}}").filter(|tag| is_go_style(tag)).count();
    let jinja = tags(text, "{{", "}}").filter(|tag| is_jinja_style(tag)).count()
        + tags(text, "{%", "%}").count();
    match angle.max(go).max(jinja) {
        most if most == angle => Syntax::Angle,
        most if most == go => Syntax::Go,
        _ => Syntax::Jinja,
    }
}

/// What follows each `open`, up to its `close` or the end of the line.
fn tags<'t>(text: &'t str, open: &'t str, close: &'t str) -> impl Iterator<Item = &'t str> {
    text.split(open).skip(1).map(move |rest| {
        let tag = rest.split_once(close).map_or_else(|| rest.lines().next(), |(tag, _)| Some(tag));
        tag.unwrap_or_default().trim_matches(['-', '+']).trim()
    })
}

fn is_go_style(tag: &str) -> bool {
    let reads_field =
        |word: &str| word.strip_prefix('.').is_some_and(|name| name.starts_with(starts_name));
    tag.lines().next().unwrap_or_default().split([' ', '(']).any(reads_field)
        || ["role \"", "template \"", "/*"].iter().any(|start| tag.starts_with(start))
}

fn is_jinja_style(tag: &str) -> bool {
    let first = tag.split(' ').next().unwrap_or_default();
    let is_go_keyword = ["end", "else", "if", "range", "with", "define", "block"].contains(&first);
    !is_go_style(tag) && !is_go_keyword && !tag.contains('$') && tag.starts_with(starts_name)
}

/// The files in a template's folder.
struct Beside<'p>(&'p Path);

impl Partials for Beside<'_> {
    fn load(&mut self, name: &str) -> std::result::Result<String, NoPartial> {
        let path = self.0.join(name);
        let bytes = input::read_found_template(&path).map_err(|cause| NoPartial::Missing {
            help: format!("tried {}: {cause}", path.display()),
        })?;
        decode(name, &bytes, &Limits::new()).map(String::from).map_err(NoPartial::Undecodable)
    }

    fn folder(&self) -> String {
        self.0.to_string_lossy().into_owned()
    }
}
