//! A stored override.

use std::time::SystemTime;

use typed_prompt::{DynamicPrompt, Layer};

use crate::audience::Ids;
use crate::content::Content;
use crate::database::Record;
use crate::error::Result;

/// The statement that [`Row::read`] reads, followed by the given clauses.
macro_rules! select_rows {
    ($clauses:literal) => {
        concat!(
            "SELECT o.id, o.user_id, o.prompt, o.revision, o.author, o.created_at, o.updated_at, \
                    o.prompt_key, o.syntax, o.default_hash, o.body, d.body AS original_default, \
                    CAST(NULL AS BIGINT) AS percent \
             FROM prompt_store_overrides o \
             JOIN prompt_store_defaults d ON d.hash = o.default_hash ",
            $clauses
        )
    };
}
pub(crate) use select_rows;

/// As [`select_rows`], for what is live.
macro_rules! select_published {
    ($clauses:literal) => {
        concat!(
            "SELECT o.id, o.user_id, p.prompt, p.revision, p.author, o.created_at, \
                    p.published_at AS updated_at, p.prompt_key, p.syntax, p.default_hash, p.body, \
                    d.body AS original_default, p.percent \
             FROM prompt_store_published p \
             JOIN prompt_store_overrides o ON o.user_id = p.owner AND o.prompt_key = p.prompt_key \
             JOIN prompt_store_defaults d ON d.hash = p.default_hash ",
            $clauses
        )
    };
}
pub(crate) use select_published;

pub(crate) const SELECT_SLOT: &str = select_rows!("WHERE o.user_id = $1 AND o.prompt_key = $2");
pub(crate) const SELECT_LIVE: &str =
    select_published!("WHERE p.owner = $1 AND p.prompt_key = $2 ORDER BY p.percent");

/// A stored override: a user's own, or a shared one's draft or published text. [`Row::status`] says
/// whether it can be used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    id: u64,
    owner: String,
    prompt: String,
    revision: u64,
    author: String,
    created_at: SystemTime,
    updated_at: SystemTime,
    pub(crate) content: Content,
    original_default: String,
    percent: Option<u8>,
}

impl Row {
    pub(crate) fn read(record: &Record<'_>) -> Result<Self> {
        Ok(Self {
            id: record.number("id")?,
            owner: record.get("user_id")?,
            prompt: record.get("prompt")?,
            revision: record.number("revision")?,
            author: record.get("author")?,
            created_at: record.time("created_at")?,
            updated_at: record.time("updated_at")?,
            content: Content::read(record)?,
            percent: record.percent()?,
            original_default: record.get("original_default")?,
        })
    }

    /// Stays the same through updates, and is never given to another row.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// Whose override it is; empty for a shared one.
    pub fn user(&self) -> &str {
        Ids::of_owner(&self.owner).user.unwrap_or_default()
    }

    /// The team, for an override of the layer `Team`.
    pub fn team(&self) -> Option<&str> {
        Ids::of_owner(&self.owner).team
    }

    /// `User`, `Team` or `Everyone`.
    pub fn layer(&self) -> Layer {
        Ids::of_owner(&self.owner).layer()
    }

    /// For a published text, the percentage of users that it is published to. Its
    /// [author](Self::author) and [time](Self::updated_at) are then those of that publication.
    pub fn percent(&self) -> Option<u8> {
        self.percent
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
        &self.content.syntax
    }

    /// The template, without a BOM and with LF line ends.
    pub fn body(&self) -> &str {
        &self.content.body
    }

    /// The default, or the published text, that the body was edited from.
    pub fn original_default(&self) -> &str {
        &self.original_default
    }

    /// Whether [that](Self::original_default) was a published text.
    #[doc(hidden)]
    pub fn __is_edited_from_published(&self) -> bool {
        self.content.is_edited_from_published()
    }

    /// The template that a run gets from this row: the body, or the present default if the body is
    /// an unedited copy of an earlier one.
    #[doc(hidden)]
    pub fn __text<'a>(&'a self, prompt: &'a DynamicPrompt) -> &'a str {
        if self.is_copy() { prompt.default_body() } else { self.body() }
    }

    pub(crate) fn is_copy(&self) -> bool {
        self.body() == self.original_default && !self.content.is_edited_from_published()
    }
}
