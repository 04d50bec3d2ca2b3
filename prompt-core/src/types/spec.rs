//! All that a prompt declares, apart from its data.

use crate::base::options::Options;
use crate::types::shape::Link;

/// Who may replace a prompt's template. Each level includes the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Overridable {
    /// Nobody.
    None,
    /// Whoever runs the application.
    Operator,
    /// Its users too.
    User,
}

impl Overridable {
    /// The name that `#[prompt(overrides = "..")]` takes.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Operator => "operator",
            Self::User => "user",
        }
    }
}

/// A prompt's declaration.
#[derive(Clone, Copy)]
pub struct Spec<'s> {
    /// The catalog name.
    pub name: &'s str,
    /// The catalog heading.
    pub group: Option<&'s str>,
    /// How bodies are read.
    pub options: Options,
    /// Who may replace the body.
    pub overrides: Overridable,
    /// The default body, normalized.
    pub body: &'s str,
    /// The name and normalized text of each partial that the default body uses.
    pub partials: &'s [(&'s str, &'s str)],
    /// The fields.
    pub root: Link<'s>,
    /// For each field, whether the default body uses it.
    pub used: &'s [bool],
}
