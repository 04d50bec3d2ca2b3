//! Checking, previewing and changing one audience's overrides.

use std::sync::Arc;

use prompt_sandbox::check::{verdict, within_limits};
use serde_json::Value;
use typed_prompt::DynamicPrompt;
use typed_prompt_store::{Change, ErrorKind, Row, Saved};

use super::model::{Detail, Diagnostic, Message, Preview, Validation};
use super::queue::blocking;
use super::standing::Standing;
use super::tokens::{self, Tokens};
use super::{Scope, Service, Target, markers};
use crate::error::{Code, Error, Problem, Result};
use crate::{Caller, Privilege};

/// A caller who may edit.
pub struct Editor(Scope);

/// The revisions that a change expects to replace, with 0 for no override; `None` for any.
pub type Base = Option<Vec<u64>>;

/// A template, and where it comes from.
#[derive(Default)]
pub struct Draft {
    pub body: String,
    /// The base that it was edited from; `None` for the present one.
    pub edited_from: Option<String>,
    /// Whether it began as a merge with conflicts.
    pub had_conflicts: bool,
}

impl From<String> for Draft {
    fn from(body: String) -> Self {
        Self { body, ..Self::default() }
    }
}

impl Editor {
    pub fn new(service: &Arc<Service>, caller: &Caller, target: Target) -> Result<Self> {
        service.scope(caller, target, Privilege::Edit).map(Self)
    }

    pub async fn validate(&self, name: &str, draft: Draft) -> Result<Validation> {
        let Scope { service, user, .. } = &self.0;
        let (prompt, limits) = (service.prompt(name)?.clone(), service.overrides.limits());
        let errors = self.leftover_markers(&prompt, &draft).await?;
        let work = move || Ok(verdict(&prompt, &draft.body, limits, errors));
        service.queue.compute(user, work).await
    }

    pub async fn preview(
        &self,
        name: &str,
        body: String,
        data: Option<Value>,
        budget: Option<usize>,
    ) -> Result<Preview> {
        let Scope { service, user, .. } = &self.0;
        let (prompt, limits) = (service.prompt(name)?.clone(), service.overrides.limits());
        let prompter = self.0.prompter().await?;
        let preview = move || {
            let data = data.unwrap_or_else(|| prompt.sample_data());
            let (template, (messages, cuts)) = within_limits(&prompt, &body, limits, |template| {
                let Some(tokens) = budget else {
                    return Ok((prompter.preview(template, &data)?, Vec::new()));
                };
                let fitted = prompter.preview_fitted(template, &data, &tokens::budget(tokens))?;
                Ok((fitted.messages().clone(), fitted.cuts().to_vec()))
            })?;
            let tokens = Tokens::of(&messages, &cuts);
            let messages = messages.into_iter().map(|message| Message {
                role: message.role().as_str(),
                cache: message.is_cache_breakpoint(),
                content: message.to_string(),
            });
            let diagnostics = Diagnostic::warnings(template.warnings());
            Ok(Preview { messages: messages.collect(), tokens, diagnostics })
        };
        service.queue.compute(user, preview).await
    }

    pub async fn save(&self, name: &str, draft: Draft, base: Base) -> Result<Detail> {
        let prompt = self.editable(name)?;
        let errors = self.leftover_markers(prompt, &draft).await?;
        let Draft { body, edited_from, .. } = draft;
        if !errors.is_empty() {
            let (prompt, limits) = (prompt.clone(), self.0.service.overrides.limits());
            let work = move || Ok(verdict(&prompt, &body, limits, errors));
            let refusal = self.0.service.queue.compute(&self.0.user, work).await?;
            return Err(Problem::invalid_body(refusal.diagnostics).into());
        }
        let (scope, prompt) = (self.0.clone(), prompt.clone());
        let work = async move {
            let (service, mut change) = (&scope.service, scope.change(prompt.name(), base).await?);
            if let Some(earlier) = edited_from {
                let standing = scope.standing(&prompt).await?;
                if earlier != standing.base() {
                    let row = standing
                        .row
                        .filter(|(row, _)| stays_outdated(row, &prompt, &earlier, &body));
                    row.ok_or_else(|| base_changed(&prompt))?;
                    change = change.keep_original_default();
                }
            }
            let saved = service.store.save(&service.overrides, change, body).await?;
            scope.saved(&prompt, saved).await
        };
        self.0.service.changes.run(&self.0.user, work).await
    }

    pub async fn copy_default(&self, name: &str, base: Base) -> Result<Detail> {
        self.save(name, self.editable(name)?.default_body().to_owned().into(), base).await
    }

    pub async fn rollback(&self, name: &str, revision: u64, base: Base) -> Result<Detail> {
        let (scope, prompt) = (self.0.clone(), self.editable(name)?.clone());
        let work = async move {
            let (service, change) = (&scope.service, scope.change(prompt.name(), base).await?);
            let saved = service.store.rollback(&service.overrides, change, revision).await?;
            scope.saved(&prompt, saved).await
        };
        self.0.service.changes.run(&self.0.user, work).await
    }

    /// `from` is the percentage that the caller expects the revision to have.
    pub async fn publish(
        &self,
        name: &str,
        revision: u64,
        percent: u64,
        from: Option<u8>,
        base: Base,
    ) -> Result<Detail> {
        let (scope, prompt) = (self.0.clone(), self.0.service.prompt(name)?.clone());
        let message = format!("`percent` is {percent}; use 0 to 100");
        let percent = u8::try_from(percent).ok().filter(|&percent| percent <= 100);
        let percent = percent.ok_or_else(|| Error::bad_request(message))?;
        let work = async move {
            let (service, change) = (&scope.service, scope.change(prompt.name(), base).await?);
            let change = from.into_iter().fold(change, Change::if_percent);
            match service.store.publish(&service.overrides, change, revision, percent).await {
                // A locked prompt has no draft to publish, and the lock is the better reason.
                Err(error) if error.kind() == ErrorKind::Conflict && scope.is_locked(&prompt) => {
                    Err(Error::locked(prompt.name(), scope.audience.layer()))
                }
                Err(error) => Err(error.into()),
                Ok(_) => scope.changed(scope.standing(&prompt).await?).await,
            }
        };
        self.0.service.changes.run(&self.0.user, work).await
    }

    /// An override from before its prompt was locked can be removed too.
    pub async fn reset(&self, name: &str, base: Base) -> Result<Detail> {
        let Scope { service, user, audience } = &self.0;
        let prompt = service.prompt(name)?;
        if self.0.is_locked(prompt)
            && service.store.get_for(audience, prompt.name()).await?.is_none()
        {
            return Err(Error::locked(prompt.name(), audience.layer()));
        }
        let (scope, prompt) = (self.0.clone(), prompt.clone());
        let work = async move {
            scope.service.store.delete(scope.change(prompt.name(), base).await?).await?;
            scope.changed(scope.standing_with(&prompt, None).await?).await
        };
        service.changes.run(user, work).await
    }

    /// Removes an override of a prompt that has left the catalog.
    pub async fn delete_orphan(&self, name: &str, base: Base) -> Result<()> {
        let Scope { service, user, .. } = &self.0;
        let (scope, orphan) = (self.0.clone(), name.to_owned());
        let work = async move {
            Ok(scope.service.store.delete(scope.change(&orphan, base).await?).await?)
        };
        if service.prompt(name).is_err() && service.changes.run(user, work).await? {
            return Ok(());
        }
        let message = "you have no such orphan; take a `type` from `GET /orphans/`";
        Err(Error::new(Code::NotFound, message))
    }

    /// The prompt of the caller's row with this id, and that row's revision.
    pub async fn find(&self, id: &str) -> Result<(String, u64)> {
        let row = match id.parse() {
            Ok(id) => self.0.service.store.get_by_id(&self.0.user, id).await?,
            Err(_) => None,
        };
        let message = "you have no override with that id; take one from `settingsPrompts`";
        let row = row.ok_or_else(|| Error::new(Code::NotFound, message))?;
        Ok((row.prompt().to_owned(), row.revision()))
    }

    fn editable(&self, name: &str) -> Result<&DynamicPrompt> {
        let prompt = self.0.service.prompt(name)?;
        if self.0.is_locked(prompt) {
            Err(Error::locked(prompt.name(), self.0.audience.layer()))
        } else {
            Ok(prompt)
        }
    }

    /// Markers count only after a merge with conflicts, or while one is on offer.
    async fn leftover_markers(
        &self,
        prompt: &DynamicPrompt,
        draft: &Draft,
    ) -> Result<Vec<Diagnostic>> {
        let Scope { service, user, .. } = &self.0;
        if !markers::any_in(&draft.body) {
            return Ok(Vec::new());
        }
        let standing = self.0.standing(prompt).await?;
        let (body, had_conflicts) = (draft.body.clone(), draft.had_conflicts);
        let work = move || {
            if !had_conflicts && !standing.merge().is_some_and(|merge| merge.has_conflicts) {
                return Ok(Vec::new());
            }
            let ours = standing.row.as_ref().map_or("", |(row, _)| row.body());
            Ok(markers::left_over(&body, [ours, standing.base()]))
        };
        service.queue.compute(user, work).await
    }
}

/// Whether the store would go on offering a merge of `body` from the `earlier` default. It knows
/// that default only through the row, and has nothing to merge for an unedited copy.
fn stays_outdated(row: &Row, prompt: &DynamicPrompt, earlier: &str, body: &str) -> bool {
    row.original_default() == earlier
        && row.syntax() == prompt.syntax().as_str()
        && ![row.body(), body].contains(&earlier)
}

fn base_changed(prompt: &DynamicPrompt) -> Error {
    let message = format!(
        "the default or published text of `{}` has changed since this text was edited from it; \
         merge the new one, or decline it by leaving out `edited_from`",
        prompt.name()
    );
    Error::new(Code::Conflict, message)
}

impl Scope {
    async fn change<'a>(&'a self, name: &'a str, base: Base) -> Result<Change<'a>> {
        let change = Change::of(&self.audience, name, &self.user);
        let expected = match base.as_deref() {
            None => return Ok(change),
            Some(&[only]) => only,
            Some(several) => {
                let row = self.service.store.get_for(&self.audience, name).await?;
                let current = row.map_or(0, |row| row.revision());
                if !several.contains(&current) {
                    let message =
                        format!("`{name}` has changed; load it again and repeat the change");
                    return Err(Error::new(Code::Conflict, message));
                }
                current
            }
        };
        Ok(if expected == 0 { change.if_absent() } else { change.based_on(expected) })
    }

    /// From the row as the change left it: a second read could hand out a later writer's ETag.
    async fn saved(&self, prompt: &DynamicPrompt, saved: Saved) -> Result<Detail> {
        let diagnostics = Diagnostic::warnings(saved.warnings());
        let standing = self.standing_with(prompt, Some(saved.row().clone())).await?;
        Ok(Detail { diagnostics, ..self.changed(standing).await? })
    }

    async fn changed(&self, standing: Standing) -> Result<Detail> {
        let mut detail = self.detail(&standing).await?;
        if standing.row_to_merge().is_some() {
            // Within this job's turn: a full queue must not fail a change that is committed.
            detail.merge = blocking(move || Ok(standing.merge())).await?;
        }
        Ok(detail)
    }
}
