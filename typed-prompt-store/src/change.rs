//! What a change is aimed at, and on what condition.

use crate::audience::{Audience, Ids};
use crate::error::{Error, ErrorKind, Result};
use crate::keys::{Slot, check_id};

/// Whose override of which prompt to save, publish, delete or roll back; by whom; and on what condition.
///
/// ```
/// # use typed_prompt_store::Change;
/// let change = Change::new("user-1", "plan").author("support").based_on(3);
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Change<'a> {
    pub(crate) audience: Ids<'a>,
    pub(crate) prompt: &'a str,
    pub(crate) author: &'a str,
    pub(crate) keep_original_default: bool,
    base: Base,
    pub(crate) expected_percent: Option<u8>,
}

#[derive(Clone, Copy, Debug)]
enum Base {
    Any,
    Absent,
    Revision(u64),
}

impl<'a> Change<'a> {
    /// A change by the user themselves, which replaces whatever is there.
    pub fn new(user: &'a str, prompt: &'a str) -> Self {
        Self::by(Ids::user(user), prompt, user)
    }

    /// A change to the override of a user, of a team or of everyone. For a member of a team, prefer
    /// this to [`new`](Self::new): the body then counts as edited from what the team has published.
    pub fn of(audience: &'a Audience, prompt: &'a str, author: &'a str) -> Self {
        Self::by(audience.ids(), prompt, author)
    }

    fn by(audience: Ids<'a>, prompt: &'a str, author: &'a str) -> Self {
        Self {
            audience,
            prompt,
            author,
            keep_original_default: false,
            base: Base::Any,
            expected_percent: None,
        }
    }

    /// Makes [`publish`](crate::Store::publish) fail with [`ErrorKind::Conflict`] unless the revision
    /// is now published to this percentage; 0 if it is not published.
    pub fn if_percent(self, percent: u8) -> Self {
        Self { expected_percent: Some(percent), ..self }
    }

    /// Names who makes the change, for the history.
    pub fn author(self, author: &'a str) -> Self {
        Self { author, ..self }
    }

    /// Fails with [`ErrorKind::Conflict`] unless the row is at this revision. Replaces
    /// [`if_absent`](Self::if_absent).
    pub fn based_on(self, revision: u64) -> Self {
        Self { base: Base::Revision(revision), ..self }
    }

    /// Fails with [`ErrorKind::Conflict`] if there is a row. Replaces
    /// [`based_on`](Self::based_on).
    pub fn if_absent(self) -> Self {
        Self { base: Base::Absent, ..self }
    }

    /// Makes a save leave an [outdated](crate::Status::Outdated) row outdated, with its merge still
    /// on offer. Otherwise a save counts as edited from the present default.
    pub fn keep_original_default(self) -> Self {
        Self { keep_original_default: true, ..self }
    }

    pub(crate) fn slot(&self) -> Result<Slot> {
        let slot = Slot::new(self.audience.owner()?, self.prompt)?;
        check_id("author", self.author)?;
        Ok(slot)
    }

    /// Tests the condition against the revision of the row, if there is a row.
    pub(crate) fn check_base(&self, current: Option<u64>) -> Result<()> {
        let fault = match (self.base, current) {
            (Base::Absent, Some(current)) => format!("already exists, at revision {current}"),
            (Base::Revision(base), Some(current)) if base != current => {
                format!("is at revision {current}, not {base}")
            }
            (Base::Revision(base), None) => format!("does not exist, so is not at revision {base}"),
            _ => return Ok(()),
        };
        let message = format!(
            "the override of `{}` {fault}; load it again and repeat the change",
            self.prompt
        );
        Err(Error::new(ErrorKind::Conflict, message))
    }
}
