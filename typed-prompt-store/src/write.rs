//! Save, rollback and delete. Each is one transaction that adds one revision.

use std::time::SystemTime;

use typed_prompt::{Diagnostic, DynamicPrompt, DynamicTemplate, Overridable, Overrides};

use crate::change::Change;
use crate::content::Content;
use crate::database::{Param, Transaction, number, text, time};
use crate::error::{Error, ErrorKind, Result};
use crate::keys::{Slot, hash};
use crate::row::{Row, SELECT_SLOT};
use crate::status::check;
use crate::store::{Store, blocking};

/// The result of a save or a rollback, which is committed.
#[derive(Clone, Debug)]
pub struct Saved {
    row: Row,
    warnings: Vec<Diagnostic>,
}

impl Saved {
    /// The row as this change left it.
    pub fn row(&self) -> &Row {
        &self.row
    }

    /// What the check found short of an error, such as a field that the body drops.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

/// The revision that a rollback brings back.
struct Restored {
    revision: u64,
    /// `None` to count the body as edited from the present default.
    default_hash: Option<String>,
}

impl Store {
    /// Checks a body, renders it on sample data, and creates or updates the row.
    ///
    /// # Errors
    /// [`ErrorKind::UnknownPrompt`], [`ErrorKind::Forbidden`], [`ErrorKind::InvalidBody`],
    /// [`ErrorKind::Conflict`], [`ErrorKind::ReadOnly`].
    pub async fn save(
        &self,
        overrides: &Overrides,
        change: Change<'_>,
        body: impl AsRef<[u8]>,
    ) -> Result<Saved, Error> {
        let prompt = editable(overrides, change.prompt)?;
        let template = checked(overrides, prompt, body.as_ref().to_vec()).await?;
        self.put(change, prompt, &template, None).await
    }

    /// Saves the body of an earlier revision as a new one, after checking it again.
    ///
    /// An edited body comes back with the default that it was edited from, so it may be outdated.
    ///
    /// # Errors
    /// As [`Store::save`], and [`ErrorKind::NoSuchRevision`] and [`ErrorKind::SyntaxChanged`].
    pub async fn rollback(
        &self,
        overrides: &Overrides,
        change: Change<'_>,
        revision: u64,
    ) -> Result<Saved, Error> {
        let prompt = editable(overrides, change.prompt)?;
        let name = prompt.name();
        let refuse = |kind, fault: &str| {
            let message = format!("cannot restore revision {revision} of `{name}`: {fault}");
            Err(Error::new(kind, message))
        };
        let found = self.history(change.user, name, revision.checked_add(1), 1).await?.pop();
        let Some(found) = found.filter(|found| found.number() == revision) else {
            return refuse(ErrorKind::NoSuchRevision, "there is none; pick one from the history");
        };
        let Some(Content { syntax, default_hash, body }) = found.content else {
            let fault = "it is a deletion; delete the override, or pick another revision";
            return refuse(ErrorKind::NoSuchRevision, fault);
        };
        let present = prompt.syntax().as_str();
        if syntax != present {
            let fault =
                format!("its syntax is `{syntax}`; rewrite it in `{present}` and save that");
            return refuse(ErrorKind::SyntaxChanged, &fault);
        }
        // As an unedited copy it would follow the present default, and not be the text asked for.
        let default_hash = (hash(&body) != default_hash).then_some(default_hash);
        let template = checked(overrides, prompt, body.into_bytes()).await?;
        self.put(change, prompt, &template, Some(Restored { revision, default_hash })).await
    }

    /// Removes the row and keeps its history. Returns whether there was a row.
    ///
    /// It takes no catalog, so that rows of prompts that are gone or locked can be removed too.
    ///
    /// # Errors
    /// [`ErrorKind::Conflict`], [`ErrorKind::ReadOnly`].
    pub async fn delete(&self, change: Change<'_>) -> Result<bool, Error> {
        let mut edit = Edit::begin(self, change).await?;
        let Some(row) = edit.current.take() else {
            return edit.transaction.commit().await.map(|()| false);
        };
        let revision = edit.add_revision(None, None).await?;
        let sql = "DELETE FROM prompt_store_overrides WHERE id = $1";
        edit.transaction.fetch(sql, &[number(row.id())]).await?;
        edit.transaction.commit().await?;
        let Change { user, author, .. } = change;
        tracing::info!(user, prompt = row.prompt(), revision, author, "deleted a prompt override");
        Ok(true)
    }

    async fn put(
        &self,
        change: Change<'_>,
        prompt: &DynamicPrompt,
        template: &DynamicTemplate,
        restored: Option<Restored>,
    ) -> Result<Saved> {
        let (body, syntax) = (template.source(), prompt.syntax().as_str());
        let restored_from = restored.as_ref().map(|restored| restored.revision);
        let mut edit = Edit::begin(self, change).await?;
        let earlier_default = match (restored, &edit.current) {
            (Some(restored), _) => restored.default_hash,
            (None, Some(row)) if change.keep_original_default => {
                // Neither an unedited copy nor a text in another syntax has anything to merge.
                let original = row.original_default();
                let mergeable = row.body() != original && body != original;
                (mergeable && row.syntax() == syntax).then(|| row.default_hash.clone())
            }
            (None, _) => None,
        };
        let default_hash = match earlier_default {
            Some(hash) if body != prompt.default_body() => hash,
            _ => edit.add_default(prompt.default_body()).await?,
        };
        let content = Content { syntax: syntax.to_owned(), default_hash, body: body.to_owned() };
        let revision = edit.add_revision(Some(&content), restored_from).await?;
        let row = edit.set_row(prompt.name(), revision, &content).await?;
        edit.transaction.commit().await?;
        let (user, author, prompt) = (change.user, change.author, prompt.name());
        tracing::info!(user, prompt, revision, author, restored_from, "saved a prompt override");
        Ok(Saved { row, warnings: template.warnings().to_vec() })
    }
}

fn editable<'o>(overrides: &'o Overrides, name: &str) -> Result<&'o DynamicPrompt> {
    let prompt = overrides.catalog().get(name).map_err(Error::unknown_prompt)?;
    if prompt.overridable() != Overridable::User {
        let message = format!(
            "users may not override `{}`; the application can allow it with \
             `#[prompt(overrides = \"user\")]`",
            prompt.name()
        );
        return Err(Error::new(ErrorKind::Forbidden, message));
    }
    Ok(prompt)
}

async fn checked(
    overrides: &Overrides,
    prompt: &DynamicPrompt,
    body: Vec<u8>,
) -> Result<DynamicTemplate> {
    let (owned, limits) = (prompt.clone(), overrides.limits());
    let result = blocking(move || check(&owned, &body, limits)).await?;
    result.map_err(|error| Error::invalid_body(prompt.name(), error))
}

/// A locked slot whose row meets the change's condition.
struct Edit<'a> {
    transaction: Transaction<'a>,
    slot: Slot<'a>,
    author: &'a str,
    now: SystemTime,
    current: Option<Row>,
}

impl<'a> Edit<'a> {
    async fn begin(store: &'a Store, change: Change<'a>) -> Result<Self> {
        let slot = change.slot()?;
        let mut transaction = store.database.begin(slot.lock()).await?;
        let found = transaction.fetch(SELECT_SLOT, &[text(slot.user), text(&slot.key)]).await?;
        let current = found.first().map(Row::read).transpose()?;
        change.check_base(current.as_ref().map(Row::revision))?;
        Ok(Self { transaction, slot, author: change.author, now: SystemTime::now(), current })
    }

    /// Keeps a default, once for all rows, and returns its hash.
    async fn add_default(&mut self, body: &str) -> Result<String> {
        let hash = hash(body);
        let sql = "INSERT INTO prompt_store_defaults (hash, body) VALUES ($1, $2) \
                   ON CONFLICT (hash) DO NOTHING";
        self.transaction.fetch(sql, &[text(&hash), text(body)]).await?;
        Ok(hash)
    }

    /// Numbers come from the history, which outlives the row, so none is given twice.
    async fn add_revision(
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
            text(self.slot.user),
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

    async fn set_row(&mut self, prompt: &str, revision: u64, content: &Content) -> Result<Row> {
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
            text(self.slot.user),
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
}
