//! One user's rows on top of the operator's layers.

use typed_prompt::{DynamicPrompt, Notice, NoticeKind, Overrides, Prompter, ValidationError};

use crate::cache::Key;
use crate::content::Content;
use crate::database::text;
use crate::error::Error;
use crate::keys::check_id;
use crate::status::{Status, Verdict};
use crate::store::{Store, blocking};

impl Store {
    /// A snapshot of `overrides` with the user's rows on top, read in one query.
    ///
    /// It sees every save that any process finished before the call, and none after. Rows that are
    /// outdated or not used are in [`Prompter::notices`].
    ///
    /// # Errors
    /// [`ErrorKind::Database`](crate::ErrorKind::Database) if the rows cannot be read. It never
    /// falls back to the defaults.
    pub async fn prompter(&self, overrides: &Overrides, user: &str) -> Result<Prompter, Error> {
        check_id("user id", user)?;
        let sql = "SELECT prompt, syntax, default_hash, body FROM prompt_store_overrides \
                   WHERE user_id = $1 ORDER BY prompt_key";
        let limits = overrides.limits();
        let (mut templates, mut notices) = (Vec::new(), Vec::new());
        for record in self.database.fetch(sql, &[text(user)]).await? {
            let name: String = record.get("prompt")?;
            let prompt = match overrides.catalog().get(&name) {
                Ok(prompt) => prompt,
                Err(error) => {
                    tracing::debug!(user, prompt = name, "a stored override names no prompt");
                    notices.push(unknown_prompt(&name, &error));
                    continue;
                }
            };
            let key = Key::new(prompt, limits, Content::read(&record)?);
            let verdict = match self.cache.get(&key) {
                Some(verdict) => verdict,
                None => {
                    let (cache, owned) = (self.cache.clone(), prompt.clone());
                    let judge = move || {
                        let verdict = Verdict::of(&owned, &key.content, limits);
                        cache.insert(key, verdict.clone());
                        verdict
                    };
                    let verdict = blocking(judge).await?;
                    // Only on a miss, so that a broken row does not warn on every run.
                    if !verdict.status.is_used() {
                        let status = verdict.status.as_str();
                        tracing::warn!(user, prompt = name, status, "skipped a stored override");
                    }
                    verdict
                }
            };
            templates.extend(verdict.template);
            notices.extend(notice(prompt, verdict.status));
        }
        Ok(overrides.snapshot().__with_user(templates, notices))
    }
}

fn unknown_prompt(name: &str, error: &ValidationError) -> Notice {
    let message = format!(
        "the stored override of `{name}` is not used: there is no such prompt; save its text \
         under the prompt's new name, or delete it"
    );
    Notice::__for_row(NoticeKind::UnknownPrompt, name, message, error.diagnostics().to_vec())
}

fn notice(prompt: &DynamicPrompt, status: Status) -> Option<Notice> {
    let mut diagnostics = Vec::new();
    let syntax_changed;
    let (kind, fault) = match status {
        Status::Current | Status::FollowsDefault | Status::UnknownPrompt => return None,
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
        Status::Forbidden => {
            (NoticeKind::Forbidden, "is not used: users may no longer override it; delete it")
        }
    };
    let message = format!("the stored override of `{}` {fault}", prompt.name());
    Some(Notice::__for_row(kind, prompt.name(), message, diagnostics))
}
