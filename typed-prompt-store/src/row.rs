//! A user's current override of one prompt.

use std::time::SystemTime;

use crate::database::Record;
use crate::error::Result;

/// The statement that [`Row::read`] reads, followed by the given clauses.
macro_rules! select_rows {
    ($clauses:literal) => {
        concat!(
            "SELECT o.id, o.user_id, o.prompt, o.revision, o.author, o.created_at, o.updated_at, \
                    o.prompt_key, o.syntax, o.default_hash, o.body, d.body AS original_default \
             FROM prompt_store_overrides o \
             JOIN prompt_store_defaults d ON d.hash = o.default_hash ",
            $clauses
        )
    };
}
pub(crate) use select_rows;

pub(crate) const SELECT_SLOT: &str = select_rows!("WHERE o.user_id = $1 AND o.prompt_key = $2");

/// A user's current override of one prompt, as stored. [`Row::status`] says whether it is used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    id: u64,
    user: String,
    prompt: String,
    revision: u64,
    author: String,
    created_at: SystemTime,
    updated_at: SystemTime,
    syntax: String,
    pub(crate) default_hash: String,
    body: String,
    original_default: String,
}

impl Row {
    pub(crate) fn read(record: &Record<'_>) -> Result<Self> {
        Ok(Self {
            id: record.number("id")?,
            user: record.get("user_id")?,
            prompt: record.get("prompt")?,
            revision: record.number("revision")?,
            author: record.get("author")?,
            created_at: record.time("created_at")?,
            updated_at: record.time("updated_at")?,
            syntax: record.get("syntax")?,
            default_hash: record.get("default_hash")?,
            body: record.get("body")?,
            original_default: record.get("original_default")?,
        })
    }

    /// Stays the same through updates, and is never given to another row.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// Whose override it is.
    pub fn user(&self) -> &str {
        &self.user
    }

    /// The prompt's name, as the catalog spelled it at the last save.
    pub fn prompt(&self) -> &str {
        &self.prompt
    }

    /// The number of the last change, for [`Change::based_on`](crate::Change::based_on).
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Who made the last change.
    pub fn author(&self) -> &str {
        &self.author
    }

    /// When the row was created.
    pub fn created_at(&self) -> SystemTime {
        self.created_at
    }

    /// When it last changed.
    pub fn updated_at(&self) -> SystemTime {
        self.updated_at
    }

    /// The syntax of the body, such as `angle`. Text, because a newer release may have saved it.
    pub fn syntax(&self) -> &str {
        &self.syntax
    }

    /// The template, without a BOM and with LF line ends.
    pub fn body(&self) -> &str {
        &self.body
    }

    /// The default that the body was edited from.
    pub fn original_default(&self) -> &str {
        &self.original_default
    }
}
