//! The text of a stored override, with what it was written against.

use crate::database::Record;
use crate::error::Result;
use crate::keys::hash;

/// Begins the `default_hash` of a row that was edited from a published text.
pub(crate) const PUBLISHED: &str = "published:";

/// All of a row that its status depends on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Content {
    pub syntax: String,
    pub default_hash: String,
    pub body: String,
}

impl Content {
    pub fn read(record: &Record<'_>) -> Result<Self> {
        Ok(Self {
            syntax: record.get("syntax")?,
            default_hash: record.get("default_hash")?,
            body: record.get("body")?,
        })
    }

    /// Whether the body is the compiled default of some release, unedited.
    pub fn is_copy(&self) -> bool {
        self.default_hash == hash(&self.body)
    }

    pub fn is_edited_from_published(&self) -> bool {
        self.default_hash.starts_with(PUBLISHED)
    }

    /// The hash of the text that it was edited from.
    pub fn original_hash(&self) -> &str {
        self.default_hash.trim_start_matches(PUBLISHED)
    }
}
