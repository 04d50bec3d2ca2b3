//! Past changes.

use std::time::SystemTime;

use crate::content::Content;
use crate::database::{Record, number, text};
use crate::error::{Error, Result};
use crate::keys::Slot;
use crate::store::Store;

/// One change to a user's override of a prompt: a save, a rollback or a deletion.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Revision {
    number: u64,
    author: String,
    created_at: SystemTime,
    restored_from: Option<u64>,
    pub(crate) content: Option<Content>,
}

impl Revision {
    fn read(record: &Record<'_>) -> Result<Self> {
        let syntax: Option<String> = record.get("syntax")?;
        Ok(Self {
            number: record.number("revision")?,
            author: record.get("author")?,
            created_at: record.time("created_at")?,
            restored_from: record.optional_number("restored_from")?,
            content: syntax.map(|_| Content::read(record)).transpose()?,
        })
    }

    /// Counts from 1 for each user and prompt, and goes on counting after a deletion.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Who made the change.
    pub fn author(&self) -> &str {
        &self.author
    }

    /// When.
    pub fn created_at(&self) -> SystemTime {
        self.created_at
    }

    /// For a rollback, the revision that it restored.
    pub fn restored_from(&self) -> Option<u64> {
        self.restored_from
    }

    /// The template, or `None` for a deletion.
    pub fn body(&self) -> Option<&str> {
        self.content.as_ref().map(|content| &*content.body)
    }

    /// The syntax of the body, or `None` for a deletion.
    pub fn syntax(&self) -> Option<&str> {
        self.content.as_ref().map(|content| &*content.syntax)
    }
}

impl Store {
    /// Up to `limit` changes to the user's override of a prompt, newest first.
    ///
    /// For the next page, pass the last one's [number](Revision::number) as `before`.
    pub async fn history(
        &self,
        user: &str,
        prompt: &str,
        before: Option<u64>,
        limit: usize,
    ) -> Result<Vec<Revision>, Error> {
        let slot = Slot::new(user, prompt)?;
        let sql = "SELECT revision, author, created_at, restored_from, syntax, default_hash, body \
                   FROM prompt_store_revisions \
                   WHERE user_id = $1 AND prompt_key = $2 AND revision < $3 \
                   ORDER BY revision DESC LIMIT $4";
        let before = number(before.unwrap_or(u64::MAX));
        let params = [text(user), text(&slot.key), before, number(limit as u64)];
        self.database.fetch(sql, &params).await?.iter().map(Revision::read).collect()
    }
}
