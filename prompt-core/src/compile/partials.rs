//! Where partials come from.

use crate::base::diagnostic::Diagnostic;

/// Where partials come from: files for the derive, the default's own for an override.
pub trait Partials {
    /// The normalized text of the partial `name`, a `/`-separated path from the template's folder.
    ///
    /// # Errors
    /// If there is none, or it cannot be read.
    fn load(&mut self, name: &str) -> Result<String, NoPartial>;

    /// The template's folder, which diagnostics put before a partial's name.
    fn folder(&self) -> String {
        String::new()
    }

    /// How many folders above the template's can be the root that its partials are named from.
    fn folders_above(&self) -> usize {
        folders_in(&self.folder())
    }
}

/// How many folders a path goes down at its end.
pub(crate) fn folders_in(path: &str) -> usize {
    let parts = path.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
    parts.rev().take_while(|part| *part != "..").count()
}

/// Why a partial could not be loaded.
pub enum NoPartial {
    /// It does not exist.
    Missing {
        /// Where it was looked for, and what to do.
        help: String,
    },
    /// It cannot be decoded.
    Undecodable(Box<Diagnostic>),
}
