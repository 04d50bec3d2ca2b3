//! The statements that change one slot, inside its transaction.

use std::time::SystemTime;

use crate::change::Change;
use crate::content::{Content, PUBLISHED};
use crate::database::{Param, Transaction, number, text, time};
use crate::error::Result;
use crate::keys::{Slot, hash, lock};
use crate::row::{Row, SELECT_LIVE, SELECT_SLOT};
use crate::store::Store;

/// A locked slot whose row meets the change's condition.
pub(crate) struct Edit<'a> {
    pub transaction: Transaction<'a>,
    slot: Slot,
    author: &'a str,
    now: SystemTime,
    pub current: Option<Row>,
}

impl<'a> Edit<'a> {
    pub async fn begin(store: &'a Store, change: Change<'a>) -> Result<Self> {
        let slot = change.slot()?;
        let mut transaction = store.database.begin(lock(&slot.owner)).await?;
        let found = transaction.fetch(SELECT_SLOT, &[text(&slot.owner), text(&slot.key)]).await?;
        let current = found.first().map(Row::read).transpose()?;
        change.check_base(current.as_ref().map(Row::revision))?;
        Ok(Self { transaction, slot, author: change.author, now: SystemTime::now(), current })
    }

    /// Keeps a text that rows are edited from, once for all of them, and returns its `default_hash`.
    pub async fn add_default(&mut self, body: &str, is_published: bool) -> Result<String> {
        let hash = format!("{}{}", if is_published { PUBLISHED } else { "" }, hash(body));
        let sql = "INSERT INTO prompt_store_defaults (hash, body) VALUES ($1, $2) \
                   ON CONFLICT (hash) DO NOTHING";
        self.transaction.fetch(sql, &[text(&hash), text(body)]).await?;
        Ok(hash)
    }

    /// Numbers come from the history, which outlives the row, so none is given twice.
    pub async fn add_revision(
        &mut self,
        content: Option<&Content>,
        restored_from: Option<u64>,
    ) -> Result<u64> {
        let sql = "INSERT INTO prompt_store_revisions (user_id, prompt_key, revision, author, \
                       created_at, restored_from, syntax, default_hash, body) \
                   VALUES ($1, $2, 1 + (SELECT coalesce(max(revision), 0) \
                       FROM prompt_store_revisions WHERE user_id = $1 AND prompt_key = $2), \
                       $3, $4, $5, $6, $7, $8) \
                   RETURNING revision";
        let params = [
            text(&self.slot.owner),
            text(&self.slot.key),
            text(self.author),
            time(self.now),
            restored_from.map_or(Param::Integer(None), number),
            Param::Text(content.map(|content| &*content.syntax)),
            Param::Text(content.map(|content| &*content.default_hash)),
            Param::Text(content.map(|content| &*content.body)),
        ];
        self.transaction.fetch_one(sql, &params).await?.number("revision")
    }

    pub async fn set_row(&mut self, prompt: &str, revision: u64, content: &Content) -> Result<Row> {
        let sql = match self.current {
            Some(_) => {
                "UPDATE prompt_store_overrides SET prompt = $3, revision = $4, author = $5, \
                     updated_at = $6, syntax = $7, default_hash = $8, body = $9 \
                 WHERE user_id = $1 AND prompt_key = $2"
            }
            None => {
                "INSERT INTO prompt_store_overrides (user_id, prompt_key, prompt, revision, \
                     author, created_at, updated_at, syntax, default_hash, body) \
                 VALUES ($1, $2, $3, $4, $5, $6, $6, $7, $8, $9)"
            }
        };
        let params = [
            text(&self.slot.owner),
            text(&self.slot.key),
            text(prompt),
            number(revision),
            text(self.author),
            time(self.now),
            text(&content.syntax),
            text(&content.default_hash),
            text(&content.body),
        ];
        self.transaction.fetch(sql, &params).await?;
        Row::read(&self.transaction.fetch_one(SELECT_SLOT, &params[..2]).await?)
    }

    /// What is live for the slot, from the least percentage.
    pub async fn live(&mut self) -> Result<Vec<Row>> {
        let params = [text(&self.slot.owner), text(&self.slot.key)];
        self.transaction.fetch(SELECT_LIVE, &params).await?.iter().map(Row::read).collect()
    }

    /// Gives `row` to the first `percent` of the users, and takes it from all others.
    pub async fn set_share(&mut self, row: &Row, percent: u8) -> Result<()> {
        let version = self.next_version().await?;
        let Content { syntax, default_hash, body } = &row.content;
        let params = [
            text(&self.slot.owner),
            text(&self.slot.key),
            number(row.revision()),
            number(percent.into()),
            text(self.author),
            time(self.now),
            text(row.prompt()),
            text(syntax),
            text(default_hash),
            text(body),
        ];
        // A rollout that this one covers has no user left.
        let sql = "DELETE FROM prompt_store_published \
                   WHERE owner = $1 AND prompt_key = $2 AND (revision = $3 OR percent <= $4)";
        self.transaction.fetch(sql, &params[..4]).await?;
        if percent > 0 {
            let sql = "INSERT INTO prompt_store_published (owner, prompt_key, revision, percent, \
                           author, published_at, prompt, syntax, default_hash, body) \
                       VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)";
            self.transaction.fetch(sql, &params).await?;
        }
        let sql = "INSERT INTO prompt_store_publications (owner, prompt_key, revision, percent, \
                       author, created_at, version) \
                   VALUES ($1, $2, $3, $4, $5, $6, $7)";
        self.transaction.fetch(sql, &[&params[..6], &[number(version)]].concat()).await.map(drop)
    }

    pub async fn withdraw_all(&mut self) -> Result<()> {
        self.next_version().await?;
        let sql = "DELETE FROM prompt_store_published WHERE owner = $1 AND prompt_key = $2";
        self.transaction.fetch(sql, &[text(&self.slot.owner), text(&self.slot.key)]).await.map(drop)
    }

    /// It is at least the time, so that a restored backup does not repeat a version that a running
    /// process has seen.
    async fn next_version(&mut self) -> Result<u64> {
        let sql = "INSERT INTO prompt_store_versions AS v (owner, version) VALUES ($1, $2) \
                   ON CONFLICT (owner) DO UPDATE \
                   SET version = CASE WHEN v.version < $2 THEN $2 ELSE v.version + 1 END \
                   RETURNING version";
        let params = [text(&self.slot.owner), time(self.now)];
        self.transaction.fetch_one(sql, &params).await?.number("version")
    }
}
