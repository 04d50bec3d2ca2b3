//! Whether a stored override is still valid.

use typed_prompt::{Catalog, DynamicPrompt, DynamicTemplate, Limits, ValidationError};

use crate::content::Content;
use crate::keys::hash;
use crate::row::Row;

/// How a row stands against a catalog. A row that is not used is kept, and the next layer applies.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// Used. The default has not changed since the row was edited from it.
    Current,
    /// An unedited copy of an earlier default. The present default is used in place of its body.
    FollowsDefault,
    /// Used, but the default has changed since. See [`Row::merge`].
    Outdated,
    /// Not used: it fails the check or the dry run.
    Invalid(ValidationError),
    /// Not used: the prompt now has another syntax, in which the row's tags could pass for text.
    SyntaxChanged,
    /// Not used: its layer may no longer override the prompt.
    Forbidden,
    /// Not used: the catalog has no prompt of that name.
    UnknownPrompt,
}

impl Status {
    /// The stable name, such as `follows_default`.
    pub fn as_str(&self) -> &'static str {
        match self {
            Self::Current => "current",
            Self::FollowsDefault => "follows_default",
            Self::Outdated => "outdated",
            Self::Invalid(_) => "invalid",
            Self::SyntaxChanged => "syntax_changed",
            Self::Forbidden => "forbidden",
            Self::UnknownPrompt => "unknown_prompt",
        }
    }

    /// Whether the user's prompter takes the prompt from this row.
    pub fn is_used(&self) -> bool {
        matches!(self, Self::Current | Self::FollowsDefault | Self::Outdated)
    }
}

impl Row {
    /// What [`Store::prompter`](crate::Store::prompter) would make of this row in a release with
    /// this catalog and these limits. It checks and dry-runs the body, on the calling thread.
    ///
    /// It reads no database, so it does not see that a published text has outdated the row.
    pub fn status(&self, catalog: &Catalog, limits: Limits) -> Status {
        let Ok(prompt) = catalog.get(self.prompt()) else { return Status::UnknownPrompt };
        if !self.layer().__may_replace(prompt.overridable()) {
            return Status::Forbidden;
        }
        Verdict::of(prompt, &self.content, limits).status
    }
}

#[derive(Clone)]
pub(crate) struct Verdict {
    pub status: Status,
    /// Present exactly if the status is used.
    pub template: Option<DynamicTemplate>,
}

impl Verdict {
    pub fn of(prompt: &DynamicPrompt, content: &Content, limits: Limits) -> Self {
        let skipped = |status| Self { status, template: None };
        let default = prompt.default_body();
        let same_syntax = content.syntax == prompt.syntax().as_str();
        let (status, body) = if same_syntax && content.default_hash == hash(default) {
            (Status::Current, &*content.body)
        } else if content.is_copy() {
            (Status::FollowsDefault, default)
        } else if !same_syntax {
            return skipped(Status::SyntaxChanged);
        } else if content.body == default {
            // The release made the same edit, so there is nothing to merge.
            (Status::Current, default)
        } else if content.is_edited_from_published() {
            // Whether that text is still published is for the caller to see.
            (Status::Current, &*content.body)
        } else {
            (Status::Outdated, &*content.body)
        };
        match check(prompt, body.as_bytes(), limits) {
            Ok(template) => Self { status, template: Some(template) },
            Err(error) => skipped(Status::Invalid(error)),
        }
    }
}

/// The one gate, for saving and for loading.
pub(crate) fn check(
    prompt: &DynamicPrompt,
    body: &[u8],
    limits: Limits,
) -> Result<DynamicTemplate, ValidationError> {
    let template = prompt.validate_with(body, limits)?;
    template.dry_run()?;
    Ok(template)
}
