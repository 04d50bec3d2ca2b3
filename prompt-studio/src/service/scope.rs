//! What every call works on.

use std::sync::Arc;

use typed_prompt::{Catalog, DynamicPrompt, Overrides};
use typed_prompt_store::Store;

use super::queue::Queue;
use crate::error::{Error, Problem, Result};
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
    pub user: String,
}

impl Service {
    pub fn new(overrides: Overrides, store: Store) -> Self {
        Self { overrides, store, queue: Queue::for_computing(), changes: Queue::for_changes() }
    }

    pub fn catalog(&self) -> &Catalog {
        self.overrides.catalog()
    }

    pub fn scope(self: &Arc<Self>, caller: &Caller, privilege: Privilege) -> Result<Scope> {
        if !caller.has(privilege) {
            return Err(Error::lacks(privilege));
        }
        Ok(Scope { service: Arc::clone(self), user: caller.id.clone() })
    }

    pub(super) fn prompt(&self, name: &str) -> Result<&DynamicPrompt> {
        self.catalog().get(name).map_err(|error| Problem::unknown_type(&error).into())
    }
}
