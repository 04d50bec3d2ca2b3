//! The text of a stored override, with what it was written against.

use crate::database::Record;
use crate::error::Result;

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
}
