//! Past changes.

use std::time::SystemTime;

use crate::audience::{Audience, Ids};
use crate::content::Content;
use crate::database::{Record, number, text};
use crate::error::{Error, Result};
use crate::keys::Slot;
use crate::store::Store;

/// One change to an override of a prompt: a save, a rollback or a deletion.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Revision {
    number: u64,
    author: String,
    created_at: SystemTime,
    restored_from: Option<u64>,
    pub(crate) content: Option<Content>,
    publications: Vec<Publication>,
}

/// One time that a revision's share of users was set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Publication {
    percent: u8,
    author: String,
    created_at: SystemTime,
}

impl Publication {
    /// The share from then on; 0 if it was withdrawn.
    pub fn percent(&self) -> u8 {
        self.percent
    }

    /// Who set it.
    pub fn author(&self) -> &str {
        &self.author
    }

    /// When.
    pub fn created_at(&self) -> SystemTime {
        self.created_at
    }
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
            publications: Vec::new(),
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

    /// Each time that it was published or withdrawn, oldest first. A user's revision has none.
    pub fn publications(&self) -> &[Publication] {
        &self.publications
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
        self.history_of(Ids::user(user), prompt, before, limit).await
    }

    /// As [`history`](Self::history), for any audience's own override.
    pub async fn history_for(
        &self,
        audience: &Audience,
        prompt: &str,
        before: Option<u64>,
        limit: usize,
    ) -> Result<Vec<Revision>, Error> {
        self.history_of(audience.ids(), prompt, before, limit).await
    }

    pub(crate) async fn history_of(
        &self,
        audience: Ids<'_>,
        prompt: &str,
        before: Option<u64>,
        limit: usize,
    ) -> Result<Vec<Revision>> {
        let slot = Slot::new(audience.owner()?, prompt)?;
        let sql = "SELECT revision, author, created_at, restored_from, syntax, default_hash, body \
                   FROM prompt_store_revisions \
                   WHERE user_id = $1 AND prompt_key = $2 AND revision < $3 \
                   ORDER BY revision DESC LIMIT $4";
        let before = number(before.unwrap_or(u64::MAX));
        let params = [text(&slot.owner), text(&slot.key), before, number(limit as u64)];
        let records = self.database.fetch(sql, &params).await?;
        let mut revisions = records.iter().map(Revision::read).collect::<Result<Vec<_>>>()?;
        let Some(oldest) = revisions.last().filter(|_| audience.user.is_none()) else {
            return Ok(revisions);
        };
        let sql = "SELECT revision, percent, author, created_at FROM prompt_store_publications \
                   WHERE owner = $1 AND prompt_key = $2 AND revision < $3 AND revision >= $4 \
                   ORDER BY revision, version";
        let params = [params[0], params[1], before, number(oldest.number)];
        for record in self.database.fetch(sql, &params).await? {
            let wanted = record.number("revision")?;
            if let Ok(at) = revisions.binary_search_by(|revision| wanted.cmp(&revision.number)) {
                revisions[at].publications.push(Publication {
                    percent: record.percent()?.unwrap_or_default(),
                    author: record.get("author")?,
                    created_at: record.time("created_at")?,
                });
            }
        }
        Ok(revisions)
    }
}
