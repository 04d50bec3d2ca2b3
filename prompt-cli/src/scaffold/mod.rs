//! The Rust structs that an existing template needs.
//!
//! It runs the check backwards: the typing steps say what the template asks of each name, and the
//! simplest type that allows it is chosen. The real check then judges the result.

mod demands;
mod foreign;
mod places;
mod rust;
mod search;
mod signatures;

use bumpalo::Bump;

pub use foreign::foreign_tag;
use prompt_core::base::diagnostic::{Diagnostic, ValidationError};
use prompt_core::base::limits::Limits;
use prompt_core::base::options::{Options, Syntax};
use prompt_core::base::source::{File, decode};
use prompt_core::compile::{Arena, Input, Partials, analyze};
use prompt_core::interpret::validate::validate;
use prompt_core::types::spec::Spec;

/// What [`scaffold`] made.
pub struct Scaffold {
    /// The source of a module, which needs no crate but `typed-prompt`.
    pub rust: String,
    /// Whether the template reads no field and calls no function.
    pub is_static: bool,
    /// What the build will still refuse, because no types satisfy the template or the guess was
    /// wrong. Usually empty.
    pub remaining: Vec<Diagnostic>,
}

/// Writes the structs for the template `body`. `path` goes into `#[prompt(path = ..)]` as it is,
/// and `type_name` is made a PascalCase identifier. `partials` reads the files beside the template.
///
/// # Errors
/// If the template has mistakes that no types would mend.
pub fn scaffold(
    type_name: &str,
    path: &str,
    body: &[u8],
    syntax: Syntax,
    partials: &mut dyn Partials,
) -> Result<Scaffold, ValidationError> {
    let limits = Limits::new();
    let text = decode(path, body, &limits).map_err(|cause| ValidationError::__new(vec![*cause]))?;
    let options = Options { syntax, trim_blocks: false, trim: false };
    let (arena, shapes) = (Arena::default(), Bump::new());
    let input = Input {
        body: File { name: "", label: path, text: &text },
        options,
        limits,
        fields: &[],
        has_functions: true,
    };
    let analysis = analyze(&arena, &input, partials);
    let errors = analysis.syntax_errors();
    if !errors.is_empty() {
        return Err(ValidationError::__new(errors));
    }

    let places = search::best_types(&analysis.steps);
    let (root, functions) = places.declaration(&shapes);
    let embedded = Vec::from_iter(analysis.files[1..].iter().map(|file| (file.name, file.text)));
    let spec = Spec {
        name: path,
        options,
        body: &text,
        partials: &embedded,
        root,
        functions,
        ..Spec::BLANK
    };
    let remaining = validate(&spec, path, text.as_bytes(), limits).err();
    Ok(Scaffold {
        rust: rust::module(&places, type_name, path, syntax),
        is_static: root.get().fields.is_empty() && functions.is_empty(),
        remaining: remaining.map_or_else(Vec::new, |error| error.diagnostics().to_vec()),
    })
}
