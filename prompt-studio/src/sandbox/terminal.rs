//! What `typed-prompt test` calls. It is hidden, and may change in any release.

use std::path::Path;

use serde_json::Value;
use typed_prompt::{Overrides, Prompter};

use super::Sandbox;
use super::disk::sets::Sets;
use super::messages::{self, Variant};
use super::name::SetName;
use super::run::{Run, Running};
pub use super::set::{MOST_SET_BYTES, PromptSet};
pub use crate::error::{Code, Error, Mistake};

/// A user's stored set. Unlike the server, this creates no folder for a user who has none.
pub fn load(sandbox: &Sandbox, user: &str, name: &str) -> Result<PromptSet, Error> {
    let (home, name) = (sandbox.home(user)?, SetName::new(name)?);
    if !home.exists() {
        return Err(Error::new(Code::NotFound, "the user has no sets"));
    }
    Ok(Sets::open(&home)?.get(&name)?.set)
}

/// A set in a file of any name.
pub fn read(path: &Path, bytes: &[u8]) -> Result<PromptSet, String> {
    PromptSet::from_file(&path.file_stem().unwrap_or_default().to_string_lossy(), bytes)
}

/// A test run under way.
pub struct Test(Running);

impl Test {
    /// The run is stored among the user's hidden sessions if `is_kept`.
    pub async fn start(
        sandbox: &Sandbox,
        (user, is_kept): (&str, bool),
        set: &PromptSet,
        (overrides, prompter): (&Overrides, &Prompter),
    ) -> Result<Self, Error> {
        let messages = messages::for_test(set, Variant::Set, overrides, prompter)?;
        let home = is_kept.then(|| sandbox.home(user)).transpose()?;
        Run::new(sandbox, user, set, home)?.test(set, messages).await.map(Self)
    }

    /// The next event, as the REST API has it.
    pub async fn next(&mut self) -> Option<Value> {
        serde_json::to_value(self.0.events.recv().await?).ok()
    }

    /// Returns when the run is stored.
    pub async fn stop(self) {
        drop(self.0.events);
        let _ = self.0.task.await;
    }
}
