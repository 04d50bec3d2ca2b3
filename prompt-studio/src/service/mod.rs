//! All that the studio does. REST and GraphQL only translate.
//!
//! Every call is a method of a [`Viewer`] or an [`Editor`], which exist only for a caller with the
//! privilege and know no other user's id.

mod edit;
mod markers;
pub mod model;
mod queue;
mod view;

use std::sync::Arc;

pub use edit::{Base, Editor};
#[cfg(feature = "sandbox")]
pub use edit::{render, verdict};
pub use queue::Queue;
#[cfg(feature = "sandbox")]
pub use queue::blocking;
use typed_prompt::{Catalog, DynamicPrompt, Overrides};
use typed_prompt_store::Store;
pub use view::Viewer;

use crate::error::{Error, Result};
use crate::{Caller, Privilege};

pub struct Service {
    pub overrides: Overrides,
    pub store: Store,
    pub queue: Queue,
}

/// The service as one user meets it.
#[derive(Clone)]
struct Scope {
    service: Arc<Service>,
    user: String,
}

impl Service {
    pub fn new(overrides: Overrides, store: Store) -> Self {
        Self { overrides, store, queue: Queue::new() }
    }

    pub fn catalog(&self) -> &Catalog {
        self.overrides.catalog()
    }

    pub fn viewer(self: &Arc<Self>, caller: &Caller) -> Result<Viewer> {
        self.scope(caller, Privilege::View).map(Viewer)
    }

    pub fn editor(self: &Arc<Self>, caller: &Caller) -> Result<Editor> {
        self.scope(caller, Privilege::Edit).map(Editor)
    }

    fn scope(self: &Arc<Self>, caller: &Caller, privilege: Privilege) -> Result<Scope> {
        if !caller.has(privilege) {
            return Err(Error::lacks(privilege));
        }
        Ok(Scope { service: Arc::clone(self), user: caller.id.clone() })
    }

    fn prompt(&self, name: &str) -> Result<&DynamicPrompt> {
        self.catalog().get(name).map_err(|error| Error::unknown_type(&error))
    }
}
