//! The rules of an override folder, a pack and the environment: which entries go together, and
//! whether they are used. The library and the command each put the outcome in their own words.

use std::collections::BTreeMap;
use std::io;

use prompt_core::base::diagnostic::visible;
use prompt_core::base::names::prompt_key;

use super::sources::{Entry, FileName};
use crate::{
    Catalog, DiagnosticKind, DynamicPrompt, DynamicTemplate, Limits, Overridable, ValidationError,
};

/// The entries of one source that have one name and one placement.
pub struct Claim {
    pub name: String,
    pub placement: Placement,
    /// Sorted, and never empty.
    pub entries: Vec<Entry>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Placement {
    /// It has no template's extension.
    OtherFile,
    /// The only one that can be used.
    Template,
    /// It has a template's extension, but is in a subfolder.
    Subfolder,
}

/// What becomes of a [`Claim`].
pub enum Ruling<'c> {
    /// These three are passed over, with a note about each entry.
    NoSuchPrompt(ValidationError),
    WrongExtension,
    InSubfolder,
    /// The template, or `None` if it is blank and so leaves the next layer in use.
    Overrides(&'c DynamicPrompt, Result<Option<DynamicTemplate>, Refusal>),
}

/// Why an override of a known prompt cannot be used.
pub enum Refusal {
    /// There is more than one entry.
    Conflict,
    Unreadable(io::Error),
    Forbidden,
    Invalid(ValidationError),
}

/// Groups a source's entries, sorted by name. `is_read_elsewhere` tells the entries of a subfolder
/// that is a source in its own right.
pub fn claims(mut entries: Vec<Entry>, is_read_elsewhere: impl Fn(&Entry) -> bool) -> Vec<Claim> {
    entries.sort_by(|a, b| a.location.cmp(&b.location));
    let mut claims = BTreeMap::new();
    for entry in entries {
        let (name, placement) = match (&entry.name, entry.is_in_subfolder) {
            (FileName::Template(name), false) => (name, Placement::Template),
            (FileName::Other(name), false) => (name, Placement::OtherFile),
            (FileName::Template(name), true) if !is_read_elsewhere(&entry) => {
                (name, Placement::Subfolder)
            }
            _ => continue,
        };
        let new = || Claim { name: name.clone(), placement, entries: Vec::new() };
        claims.entry((prompt_key(name), placement)).or_insert_with(new).entries.push(entry);
    }
    claims.into_values().collect()
}

impl Claim {
    pub fn judge<'c>(&self, catalog: &'c Catalog) -> Ruling<'c> {
        match (self.placement, catalog.get(&self.name)) {
            (Placement::Subfolder, _) => Ruling::InSubfolder,
            (_, Err(error)) => Ruling::NoSuchPrompt(error),
            (Placement::OtherFile, Ok(_)) => Ruling::WrongExtension,
            (Placement::Template, Ok(prompt)) => {
                Ruling::Overrides(prompt, self.check(prompt, catalog.limits()))
            }
        }
    }

    fn check(
        &self,
        prompt: &DynamicPrompt,
        limits: Limits,
    ) -> Result<Option<DynamicTemplate>, Refusal> {
        let [entry] = &self.entries[..] else { return Err(Refusal::Conflict) };
        let body = entry.read(&limits).map_err(Refusal::Unreadable)?;
        let label = String::from_iter(entry.location.chars().map(visible));
        match prompt.validate_as(&label, body, limits) {
            Err(error) if error.diagnostics()[0].kind() == DiagnosticKind::EmptyTemplate => {
                Ok(None)
            }
            _ if prompt.overridable() < Overridable::Operator => Err(Refusal::Forbidden),
            checked => checked.map(Some).map_err(Refusal::Invalid),
        }
    }

    /// What to say of a [`Refusal::Conflict`], at the first entry.
    pub fn conflict(&self, prompt: &DynamicPrompt) -> String {
        let others = Vec::from_iter(self.entries[1..].iter().map(|other| &*other.location));
        format!("this overrides `{}`, and so does {}", prompt.name(), others.join(" and "))
    }
}
