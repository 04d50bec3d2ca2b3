//! The stored layers on top of the operator's.

use std::borrow::Borrow;
use std::collections::HashMap;
use std::sync::Arc;

use typed_prompt::__tooling::Override;
use typed_prompt::{
    DynamicPrompt, Layer, Limits, Notice, NoticeKind, Overrides, Prompter, ValidationError,
};

use crate::audience::{Audience, Ids};
use crate::cache::Key;
use crate::content::Content;
use crate::error::{Error, Result};
use crate::keys::hash;
use crate::layers::Entry;
use crate::row::Row;
use crate::status::{Status, Verdict};
use crate::store::{Store, blocking};

impl Store {
    /// [`prompter_for`](Self::prompter_for) a user who is in no team.
    ///
    /// # Errors
    /// As for `prompter_for`.
    pub async fn prompter(&self, overrides: &Overrides, user: &str) -> Result<Prompter, Error> {
        self.prompter_of(overrides, Ids::user(user)).await
    }

    /// A snapshot of `overrides` under what is published for everyone, then for the team, and then
    /// the user's own rows, all read in one query.
    ///
    /// It sees every change that any process finished before the call, and none after. Rows that
    /// are outdated or not used are in [`Prompter::notices`].
    ///
    /// # Errors
    /// [`ErrorKind::Database`](crate::ErrorKind::Database) if the rows cannot be read. It never
    /// falls back to the defaults.
    pub async fn prompter_for(
        &self,
        overrides: &Overrides,
        audience: impl Borrow<Audience>,
    ) -> Result<Prompter, Error> {
        self.prompter_of(overrides, audience.borrow().ids()).await
    }

    async fn prompter_of(&self, overrides: &Overrides, audience: Ids<'_>) -> Result<Prompter> {
        let layers = self.layers.read(&self.database, audience).await?;
        let (mut winners, mut notices) = (HashMap::<_, (&Entry, Override)>::new(), Vec::new());
        for (layer, rows) in &layers {
            let (layer, mut settled) = (*layer, "");
            for entry in &rows.entries {
                let (name, key) = (&entry.prompt, &*entry.key);
                if key == settled || !audience.is_among(entry.percent, key) {
                    continue;
                }
                let prompt = match overrides.catalog().get(name) {
                    Ok(prompt) => prompt,
                    Err(error) => {
                        tracing::debug!(
                            user = audience.user,
                            prompt = name,
                            "a stored override names no prompt"
                        );
                        notices.push(unknown_prompt(layer, name, &error));
                        continue;
                    }
                };
                let Verdict { status, template } = self
                    .verdict(prompt, overrides.limits(), (layer, audience), &entry.content)
                    .await?;
                let below =
                    winners.get(key).map(|(entry, winner)| (*entry, winner.template.source()));
                if below.is_some() && is_copy(&status, &entry.content, prompt) {
                    settled = key;
                    continue;
                }
                // A team has one text for all its members, so only a finished rollout outdates it.
                let (status, published) = match below {
                    Some((below, _))
                        if layer == Layer::Team && below.percent < 100 && status.is_used() =>
                    {
                        (Status::Current, true)
                    }
                    _ => against(status, &entry.content, prompt, below),
                };
                notices.extend(notice(prompt, layer, status, published));
                if let Some(template) = template {
                    winners.insert(
                        key,
                        (entry, Override { layer, revision: Some(entry.revision), template }),
                    );
                    settled = key;
                }
            }
        }
        let winners = winners.into_values().map(|(_, winner)| winner).collect();
        Ok(overrides.snapshot().__with_stored(winners, notices))
    }

    /// As [`Row::status`] under `overrides`, but off the async threads and through the cache.
    #[doc(hidden)]
    pub async fn __status(&self, overrides: &Overrides, row: &Row) -> Result<Status, Error> {
        let Ok(prompt) = overrides.catalog().get(row.prompt()) else {
            return Ok(Status::UnknownPrompt);
        };
        let whose = (
            row.layer(),
            Ids { user: Some(row.user()).filter(|id| !id.is_empty()), team: row.team() },
        );
        Ok(self
            .verdict(prompt, overrides.limits(), whose, &Arc::new(row.content.clone()))
            .await?
            .status)
    }

    async fn verdict(
        &self,
        prompt: &DynamicPrompt,
        limits: Limits,
        (layer, Ids { user, team }): (Layer, Ids<'_>),
        content: &Arc<Content>,
    ) -> Result<Verdict> {
        if !layer.__may_replace(prompt.overridable()) {
            return Ok(Verdict { status: Status::Forbidden, template: None });
        }
        let key = Key::new(prompt, limits, Arc::clone(content));
        if let Some(verdict) = self.cache.get(&key) {
            return Ok(verdict);
        }
        let (cache, owned) = (self.cache.clone(), prompt.clone());
        let judge = move || {
            let verdict = Verdict::of(&owned, &key.content, limits);
            cache.insert(key, verdict.clone());
            verdict
        };
        let verdict = blocking(judge).await?;
        // Only on a miss, so that a broken row does not warn on every run.
        if !verdict.status.is_used() {
            let (prompt, status) = (prompt.name(), verdict.status.as_str());
            tracing::warn!(user, team, %layer, prompt, status, "skipped a stored override");
        }
        Ok(verdict)
    }
}

/// Whether a row in use is an unedited copy of a default, which gives way to a published text.
fn is_copy(status: &Status, content: &Content, prompt: &DynamicPrompt) -> bool {
    *status == Status::FollowsDefault
        || (*status == Status::Current
            && content.body == prompt.default_body()
            && content.is_copy())
}

/// Corrects a status for the published text `below` the row, and says whether one played a part.
fn against(
    status: Status,
    content: &Content,
    prompt: &DynamicPrompt,
    below: Option<(&Entry, &str)>,
) -> (Status, bool) {
    let is_edit = matches!(status, Status::Current | Status::Outdated)
        && content.body != prompt.default_body();
    if !is_edit || (below.is_none() && !content.is_edited_from_published()) {
        return (status, false);
    }
    let is_current = match below {
        Some((entry, text)) if entry.content.body == text => {
            content.original_hash() == entry.hash.get_or_init(|| hash(text)) || content.body == text
        }
        _ => content.original_hash() == hash(prompt.default_body()),
    };
    (if is_current { Status::Current } else { Status::Outdated }, true)
}

fn whose(layer: Layer) -> &'static str {
    match layer {
        Layer::Everyone => "the override for everyone",
        Layer::Team => "the team's override",
        _ => "the stored override",
    }
}

fn unknown_prompt(layer: Layer, name: &str, error: &ValidationError) -> Notice {
    let message = format!(
        "{} of `{name}` is not used: there is no such prompt; save its text under the prompt's \
         new name, or delete it",
        whose(layer)
    );
    Notice::__for_row(NoticeKind::UnknownPrompt, layer, name, message, error.diagnostics().to_vec())
}

fn notice(
    prompt: &DynamicPrompt,
    layer: Layer,
    status: Status,
    by_publishing: bool,
) -> Option<Notice> {
    let mut diagnostics = Vec::new();
    let syntax_changed;
    let (kind, fault) = match status {
        Status::Current | Status::FollowsDefault | Status::UnknownPrompt => return None,
        Status::Outdated if by_publishing => (
            NoticeKind::Outdated,
            "is in use, but what is published has changed since it was edited; merge it and save it again",
        ),
        Status::Outdated => {
            (NoticeKind::Outdated, "was edited from an earlier default; merge it and save it again")
        }
        Status::Invalid(error) => {
            diagnostics = error.diagnostics().to_vec();
            (NoticeKind::Invalid, "is not used: it no longer passes the check; fix or delete it")
        }
        Status::SyntaxChanged => {
            let syntax = prompt.syntax().as_str();
            syntax_changed =
                format!("is not used: the prompt's syntax is now `{syntax}`; rewrite or delete it");
            (NoticeKind::Invalid, &*syntax_changed)
        }
        Status::Forbidden if layer == Layer::Everyone => (
            NoticeKind::Forbidden,
            "is not used: the prompt can no longer be overridden; delete it",
        ),
        Status::Forbidden => {
            (NoticeKind::Forbidden, "is not used: users may no longer override it; delete it")
        }
    };
    let message = format!("{} of `{}` {fault}", whose(layer), prompt.name());
    Some(Notice::__for_row(kind, layer, prompt.name(), message, diagnostics))
}
