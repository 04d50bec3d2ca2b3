//! What the clones of one `Overrides` and the watching thread share.

use std::sync::{Mutex, PoisonError, RwLock};

use super::Prompter;
use super::load::Loaded;
use super::sources::Source;
use crate::Catalog;

pub(super) struct Shared {
    pub catalog: Catalog,
    /// From the lowest layer to the highest.
    pub sources: Vec<Source>,
    /// Held for the whole of a reload, so that reloads publish in the order in which they read.
    pub loaded: Mutex<Loaded>,
    /// Held only to copy or replace a pointer.
    pub current: RwLock<Prompter>,
    /// Dropping it ends the watching thread.
    #[cfg(feature = "watch")]
    pub watching: std::sync::OnceLock<Watching>,
}

impl Shared {
    pub fn reload(&self) -> Prompter {
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        let next = loaded.again(&self.sources, &self.catalog);
        next.trace_changes(&loaded);
        let prompter = next.prompter(&self.catalog);
        *loaded = next;
        *self.current.write().unwrap_or_else(PoisonError::into_inner) = prompter.clone();
        prompter
    }
}

/// Wakes the thread when it is dropped, so that the thread sees that the overrides are gone.
#[cfg(feature = "watch")]
pub(super) struct Watching(pub std::sync::mpsc::SyncSender<()>);

#[cfg(feature = "watch")]
impl Drop for Watching {
    fn drop(&mut self) {
        let _ = self.0.try_send(());
    }
}
