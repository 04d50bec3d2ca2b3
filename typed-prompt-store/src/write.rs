//! Save, rollback and delete. Each is one transaction that adds one revision.

use typed_prompt::{Diagnostic, DynamicPrompt, DynamicTemplate, Layer, Overrides};

use crate::audience::Ids;
use crate::change::Change;
use crate::content::Content;
use crate::database::number;
use crate::edit::Edit;
use crate::error::{Error, ErrorKind, Result};
use crate::keys::hash;
use crate::row::Row;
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
    /// The share that it was last published to.
    percent: u8,
}

impl Store {
    /// Checks a body, renders it on sample data, and creates or updates the row. For a team or
    /// everyone that is a draft, which no run uses until it is [published](Self::publish).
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
        let prompt = editable(overrides, change)?;
        let template = checked(overrides, prompt, body.as_ref().to_vec()).await?;
        self.put(overrides, change, prompt, &template, None).await
    }

    /// Saves the body of an earlier revision as a new one, after checking it again.
    ///
    /// An edited body comes back with the default that it was edited from, so it may be outdated.
    /// A shared one is published at once to the share that it last had; if that was none, it comes
    /// back as the draft only.
    ///
    /// # Errors
    /// As [`Store::save`], and [`ErrorKind::NoSuchRevision`] and [`ErrorKind::SyntaxChanged`].
    pub async fn rollback(
        &self,
        overrides: &Overrides,
        change: Change<'_>,
        revision: u64,
    ) -> Result<Saved, Error> {
        let prompt = editable(overrides, change)?;
        let name = prompt.name();
        let refuse = |kind, fault: &str| {
            let message = format!("cannot restore revision {revision} of `{name}`: {fault}");
            Err(Error::new(kind, message))
        };
        let found = self.history_of(change.audience, name, revision.checked_add(1), 1).await?.pop();
        let Some(found) = found.filter(|found| found.number() == revision) else {
            return refuse(ErrorKind::NoSuchRevision, "there is none; pick one from the history");
        };
        let percent = found.publications().last().map_or(0, |last| last.percent());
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
        self.put(
            overrides,
            change,
            prompt,
            &template,
            Some(Restored { revision, default_hash, percent }),
        )
        .await
    }

    /// Removes the row, with all that is published of it, and keeps its history.
    /// Returns whether there was a row.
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
        if change.audience.user.is_none() {
            edit.withdraw_all().await?;
        }
        let sql = "DELETE FROM prompt_store_overrides WHERE id = $1";
        edit.transaction.fetch(sql, &[number(row.id())]).await?;
        edit.transaction.commit().await?;
        let Change { audience: Ids { user, team }, author, .. } = change;
        tracing::info!(
            user,
            team,
            prompt = row.prompt(),
            revision,
            author,
            "deleted a prompt override"
        );
        Ok(true)
    }

    async fn put(
        &self,
        overrides: &Overrides,
        change: Change<'_>,
        prompt: &DynamicPrompt,
        template: &DynamicTemplate,
        restored: Option<Restored>,
    ) -> Result<Saved> {
        let (body, syntax) = (template.source(), prompt.syntax().as_str());
        let restored_from = restored.as_ref().map(|restored| restored.revision);
        let percent = restored.as_ref().map_or(0, |restored| restored.percent);
        let inherited = self.inherited_by(overrides, change.audience, Some(prompt.name())).await?;
        // Over a published text even the default's words are an edit, and so do not give way to it.
        let published = inherited.first().map(|row| row.__text(prompt));
        let original = published.unwrap_or(prompt.default_body());
        let mut edit = Edit::begin(self, change).await?;
        let earlier_default = match (restored, &edit.current) {
            (Some(restored), _) => restored.default_hash,
            (None, Some(row)) if change.keep_original_default => {
                // Neither an unedited copy nor a text in another syntax has anything to merge.
                let mergeable = !row.is_copy() && hash(body) != row.content.default_hash;
                (mergeable && row.syntax() == syntax).then(|| row.content.default_hash.clone())
            }
            (None, _) => None,
        };
        let default_hash = match earlier_default {
            Some(hash) if body != original => hash,
            _ => edit.add_default(original, published.is_some()).await?,
        };
        let content = Content { syntax: syntax.to_owned(), default_hash, body: body.to_owned() };
        let revision = edit.add_revision(Some(&content), restored_from).await?;
        let row = edit.set_row(prompt.name(), revision, &content).await?;
        if percent > 0 {
            edit.set_share(&row, percent).await?;
        }
        edit.transaction.commit().await?;
        let (Ids { user, team }, author, prompt) = (change.audience, change.author, prompt.name());
        tracing::info!(
            user,
            team,
            prompt,
            revision,
            author,
            restored_from,
            "saved a prompt override"
        );
        Ok(Saved { row, warnings: template.warnings().to_vec() })
    }
}

pub(crate) fn editable<'o>(
    overrides: &'o Overrides,
    change: Change<'_>,
) -> Result<&'o DynamicPrompt> {
    let prompt = overrides.catalog().get(change.prompt).map_err(Error::unknown_prompt)?;
    let (who, attribute) = match change.audience.layer() {
        layer if layer.__may_replace(prompt.overridable()) => return Ok(prompt),
        Layer::Everyone => ("publishers", "operator"),
        Layer::Team => ("teams", "user"),
        _ => ("users", "user"),
    };
    let message = format!(
        "{who} may not override `{}`; the application can allow it with \
         `#[prompt(overrides = \"{attribute}\")]`",
        prompt.name()
    );
    Err(Error::new(ErrorKind::Forbidden, message))
}

async fn checked(
    overrides: &Overrides,
    prompt: &DynamicPrompt,
    body: Vec<u8>,
) -> Result<DynamicTemplate> {
    let (owned, limits) = (prompt.clone(), overrides.limits());
    let result = blocking(move || check(&owned, &body, limits)).await?;
    result.map_err(|error| Error::invalid_body(prompt.name(), "saved", error))
}
