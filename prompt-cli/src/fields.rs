//! Choosing the prompt that a template file is checked against.

use std::path::Path;

use prompt_lsp::{Source, sources};
use typed_prompt::__tooling::{FileName, most_encoded_bytes};
use typed_prompt::{Catalog, DynamicPrompt, Limits, Syntax, ValidationError};

use crate::args::FieldsFrom;
use crate::failure::{Failure, Result};
use crate::input;

pub enum Prompts {
    /// Each file's name says which.
    ByName(Catalog),
    /// The same for every file.
    One(DynamicPrompt, Limits),
    /// A schema's fields, in the syntax of each file's extension.
    ByExtension { angle: DynamicPrompt, jinja: DynamicPrompt },
}

impl Prompts {
    pub fn load(from: &FieldsFrom) -> Result<Self> {
        if let Some(schema) = &from.fields {
            return Self::from_schema(schema, from.syntax);
        }
        let catalog = from.catalog.load()?;
        let Some(name) = &from.prompt else { return Ok(Self::ByName(catalog)) };
        let prompt = catalog.get(name).map_err(|error| Failure::unknown_prompt(&error, ""))?;
        Ok(Self::One(prompt.clone(), catalog.limits()))
    }

    fn from_schema(path: &Path, syntax: Option<Syntax>) -> Result<Self> {
        let (schema, name) = (input::read(path, input::MAX_JSON_BYTES)?, stem(path));
        let name = if input::is_stdin(path) { "schema" } else { &name };
        let prompt = |syntax| {
            DynamicPrompt::from_json_schema(name, &schema, syntax)
                .map_err(|error| Failure::in_file(&input::label(path), &error))
        };
        Ok(match syntax {
            Some(syntax) => Self::One(prompt(syntax)?, Limits::new()),
            None => {
                Self::ByExtension { angle: prompt(Syntax::Angle)?, jinja: prompt(Syntax::Jinja)? }
            }
        })
    }

    /// The application's, if a manifest gives them.
    pub fn limits(&self) -> Limits {
        match self {
            Self::ByName(catalog) => catalog.limits(),
            Self::One(_, limits) => *limits,
            Self::ByExtension { .. } => Limits::new(),
        }
    }

    /// The defaults that are files, if the prompts are a manifest's and none is chosen.
    pub fn sources(&self, from: &FieldsFrom) -> Vec<Source> {
        match self {
            Self::ByName(catalog) if !from.catalog.demo => sources(&from.catalog.manifest, catalog),
            _ => Vec::new(),
        }
    }

    /// Reads a template that an argument names.
    pub fn read(&self, path: &Path) -> Result<Vec<u8>> {
        input::read(path, most_encoded_bytes(&self.limits()))
    }

    /// Fails if `path` is standard input and only a file's name could choose its prompt.
    pub fn require_name(&self, path: &Path) -> Result<()> {
        if matches!(self, Self::ByName(_)) && input::is_stdin(path) {
            return Err(Failure::usage(
                "standard input has no file name to choose a prompt by",
                "add `--prompt NAME`, or `--fields SCHEMA`",
            ));
        }
        Ok(())
    }

    pub fn for_file(&self, path: &Path) -> std::result::Result<&DynamicPrompt, ValidationError> {
        match self {
            Self::ByName(catalog) => catalog.get(&stem(path)),
            Self::One(prompt, _) => Ok(prompt),
            Self::ByExtension { angle, jinja } => match Syntax::of_file(&input::file_name(path)) {
                Syntax::Jinja => Ok(jinja),
                _ => Ok(angle),
            },
        }
    }
}

/// How to get past a file whose name is no prompt's. The nearest name follows it.
pub const NAME_THE_PROMPT: &str = "name the file after its prompt, or add `--prompt NAME`; ";

pub fn stem(path: &Path) -> String {
    let name = input::file_name(path);
    match FileName::of(&name) {
        FileName::Template(stem) | FileName::Other(stem) => stem,
        // Asked for by name, a backup or a hidden file is a template like any other.
        FileName::Ignored => name.split('.').find(|part| !part.is_empty()).unwrap_or("").to_owned(),
    }
}
