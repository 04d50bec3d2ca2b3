//! What every call works on.

use std::sync::Arc;

use typed_prompt::{Catalog, DynamicPrompt, Overrides, Prompter};
use typed_prompt_store::{Audience, Store};

use super::queue::Queue;
use crate::error::{Code, Error, Problem, Result};
use crate::{Caller, Privilege};

pub struct Service {
    pub overrides: Overrides,
    pub store: Store,
    /// For jobs that never wait for the database, so that a stalled one holds none of them up.
    pub queue: Queue,
    /// For jobs that write to it.
    pub(super) changes: Queue,
}

/// The service as one user meets it.
#[derive(Clone)]
pub struct Scope {
    pub service: Arc<Service>,
    /// The caller.
    pub user: String,
    /// Whose overrides they work on.
    pub audience: Audience,
}

/// Whose overrides a request is about.
#[derive(Clone)]
pub enum Target {
    Own,
    Team(String),
    Everyone,
}

impl Service {
    pub fn new(overrides: Overrides, store: Store) -> Self {
        Self { overrides, store, queue: Queue::for_computing(), changes: Queue::for_changes() }
    }

    pub fn catalog(&self) -> &Catalog {
        self.overrides.catalog()
    }

    /// `for_own` is the privilege that the call needs if it is about the caller's own overrides.
    pub fn scope(
        self: &Arc<Self>,
        caller: &Caller,
        target: Target,
        for_own: Privilege,
    ) -> Result<Scope> {
        let (privilege, audience, team) = match &target {
            Target::Own => (for_own, Audience::user(&caller.id), caller.team.as_ref()),
            Target::Team(team) => (Privilege::PublishTeam, Audience::everyone(), Some(team)),
            Target::Everyone => (Privilege::Publish, Audience::everyone(), None),
        };
        caller.require(privilege)?;
        if team.is_some() && team != caller.team.as_ref() {
            let message = "you are not in that team; `GET /me` names yours, if you have one";
            return Err(Error::new(Code::Forbidden, message));
        }
        let audience = team.into_iter().fold(audience, Audience::team);
        Ok(Scope { service: Arc::clone(self), user: caller.id.clone(), audience })
    }

    pub fn prompt(&self, name: &str) -> Result<&DynamicPrompt> {
        self.catalog().get(name).map_err(|error| Problem::unknown_type(&error).into())
    }
}

impl Scope {
    pub(super) fn is_locked(&self, prompt: &DynamicPrompt) -> bool {
        !self.audience.layer().__may_replace(prompt.overridable())
    }

    pub async fn prompter(&self) -> Result<Prompter> {
        Ok(self.service.store.prompter_for(&self.service.overrides, &self.audience).await?)
    }
}
