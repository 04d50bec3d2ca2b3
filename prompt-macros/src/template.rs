//! A prompt's own settings, and its template's text.

use std::fmt::Display;
use std::path::Path;

use proc_macro2::{Ident, Span, TokenStream};
use prompt_core::base::limits::{Limits, MAX_VARIANTS};
use prompt_core::base::names::same_prompt_name;
use prompt_core::base::options::{Options, Syntax};
use prompt_core::base::source::decode;
use prompt_core::compile::NoPartial;
use prompt_core::types::spec::Overridable;
use syn::ext::IdentExt;
use syn::{DeriveInput, LitStr};

use crate::attributes::{Place, Settings};
use crate::case::prompt_name;
use crate::errors::Errors;
use crate::files::Files;

const FUNCTIONS_HELP: &str =
    "name the type whose `impl` has `#[typed_prompt::functions]`: `functions = Helpers`";

pub struct Declaration {
    pub name: String,
    pub group: Option<String>,
    pub options: Options,
    pub overrides: Overridable,
    pub allow_unused: bool,
    /// The type that has the application's functions.
    pub functions: Option<syn::Path>,
    pub crate_path: TokenStream,
    /// The default, and then the variants.
    pub templates: Vec<Template>,
}

pub struct Template {
    /// The variant's name; empty for the default.
    pub name: String,
    /// `None` if it could not be read, or its syntax is in doubt.
    pub body: Option<Body>,
    pub files: Files,
}

#[derive(Clone)]
pub struct Body {
    pub label: String,
    /// Whether the label is the path of a file in the package.
    pub is_in_package: bool,
    pub text: String,
    /// The literal that names or holds it.
    pub span: Span,
}

/// `errors` holds only the mistakes of `settings` so far. One of those may be why there is no
/// template.
pub fn declaration(input: &DeriveInput, settings: &Settings, errors: &mut Errors) -> Declaration {
    if !settings.has("path") && !settings.has("source") && errors.count() == 0 {
        let help = "add `#[prompt(path = \"prompts/name.tmpl\")]`, \
            or `#[prompt(source = \"Your text\")]` for a short one";
        errors.at(&input.ident, format!("`{}` has no template", input.ident), help);
    }
    let (path, source) = literals(settings, errors);

    let syntaxes =
        [Syntax::Angle, Syntax::Go, Syntax::Jinja].map(|syntax| (syntax.as_str(), syntax));
    let syntax = match settings.has("syntax") {
        true => settings.choice("syntax", &syntaxes, errors),
        false => Some(path.as_ref().map_or(Syntax::Angle, |path| Syntax::of_file(&path.value()))),
    };
    let layers = [
        ("none", Overridable::None),
        ("operator", Overridable::Operator),
        ("user", Overridable::User),
    ];

    let mut templates = vec![read(path, source, &input.ident, errors)];
    for (key, list) in settings.each("variant") {
        let variant = variant(key, list, &templates, input, errors);
        templates.extend(variant);
    }
    if syntax.is_none() {
        templates.iter_mut().for_each(|template| template.body = None);
    }
    Declaration {
        name: name(settings, "prompt", errors)
            .unwrap_or_else(|| prompt_name(&input.ident.unraw().to_string())),
        group: settings.string("group", errors).map(|group| group.value()),
        options: Options {
            syntax: syntax.unwrap_or(Syntax::Angle),
            trim_blocks: settings.has("trim_blocks"),
            trim: settings.has("trim"),
        },
        overrides: settings.choice("overrides", &layers, errors).unwrap_or(Overridable::User),
        allow_unused: settings.has("allow_unused"),
        functions: settings.path("functions", FUNCTIONS_HELP, errors),
        crate_path: settings.crate_path(errors),
        templates,
    }
}

/// The `path` and the `source`.
fn literals(settings: &Settings, errors: &mut Errors) -> (Option<LitStr>, Option<LitStr>) {
    let help = "a prompt has one template: keep the file or the inline text";
    settings.exclude("path", "source", help, errors);
    (settings.string("path", errors), settings.string("source", errors))
}

fn read(
    path: Option<LitStr>,
    source: Option<LitStr>,
    owner: &dyn Display,
    errors: &mut Errors,
) -> Template {
    let mut files = Files::beside(path.as_ref().map(LitStr::value).as_deref().map(Path::new));
    let body = match (&path, &source) {
        (Some(path), None) => read_file(path, &mut files, errors),
        (None, Some(source)) => read_inline(source, owner, errors),
        _ => None,
    };
    Template { name: String::new(), body, files }
}

/// One `variant(..)`, which follows the `earlier` templates.
fn variant(
    key: &Ident,
    list: &TokenStream,
    earlier: &[Template],
    input: &DeriveInput,
    errors: &mut Errors,
) -> Option<Template> {
    let before = errors.count();
    let settings = Settings::from_list(list.clone(), Place::PromptVariant, errors);
    // An empty list may stand for one whose mistake is reported.
    if !settings.has("name") && errors.count() == if list.is_empty() { 0 } else { before } {
        let help = "write `variant(name = \"claude\", path = \"plan.claude.tmpl\")`";
        errors.at(key, "this variant has no name", help);
    }
    let name = name(&settings, "variant", errors)?;
    if earlier.iter().any(|other| same_prompt_name(&other.name, &name)) {
        let help = "rename or remove one; case, `_` and `-` do not count";
        errors.at(list, format!("there are two variants named `{name}`"), help);
    } else if earlier.len() == MAX_VARIANTS + 1 {
        let message = format!("a prompt can have at most {MAX_VARIANTS} variants");
        errors.at(list, message, "put what differs into a field");
    }
    if !settings.has("path") && !settings.has("source") {
        return Some(Template {
            name,
            // The file is the default's.
            body: earlier[0].body.clone().map(|body| Body { is_in_package: false, ..body }),
            files: earlier[0].files.clone(),
        });
    }
    let (path, source) = literals(&settings, errors);
    let template = read(path, source, &format!("{}@{name}", input.ident), errors);
    Some(Template { name, ..template })
}

fn name(settings: &Settings, of: &str, errors: &mut Errors) -> Option<String> {
    let literal = settings.string("name", errors)?;
    let name = literal.value();
    let is_portable = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    if !name.starts_with(|c: char| c.is_ascii_alphabetic()) || !name.chars().all(is_portable) {
        let help = "it also names files and environment variables: start with a letter, and \
            use ASCII letters, digits, `_` and `-`";
        errors.at(literal, format!("`{name}` cannot be the name of a {of}"), help);
    }
    Some(name)
}

fn read_file(path: &LitStr, files: &mut Files, errors: &mut Errors) -> Option<Body> {
    let (label, span) = (path.value(), path.span());
    match files.read(Path::new(&label), &label) {
        Ok(text) => {
            return Some(Body {
                is_in_package: Path::new(&label).is_relative(),
                label,
                text,
                span,
            });
        }
        Err(NoPartial::Missing { help }) => {
            let message = format!("cannot read the template `{label}`");
            errors.at(
                path,
                message,
                format!("{help}\nnote: the path starts from the folder of the crate's Cargo.toml"),
            );
        }
        Err(NoPartial::Undecodable(cause)) => errors.finished(span, cause.for_compiler()),
    }
    None
}

fn read_inline(source: &LitStr, owner: &dyn Display, errors: &mut Errors) -> Option<Body> {
    let (label, span) = (format!("<source of {owner}>"), source.span());
    match decode(&label, source.value().as_bytes(), &Limits::new()) {
        Ok(text) => {
            return Some(Body { text: text.into_owned(), is_in_package: false, label, span });
        }
        Err(cause) => errors.finished(span, cause.for_compiler()),
    }
    None
}
