//! Who is calling, as the application knows it.

use crate::error::{Error, Result};

/// Something that a [`Caller`] may do. The first three are about their own overrides only.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Privilege {
    /// `settings.prompts.view`: read prompts and their history.
    View,
    /// `settings.prompts.edit`: validate, preview and change. It does not include `View`.
    Edit,
    /// `settings.prompts.admin`: both, but no publishing.
    Admin,
    /// `settings.prompts.publish`: read, draft and publish the overrides for everyone.
    Publish,
    /// `settings.prompts.publish_team`: the same for the caller's own [team](Caller::team).
    PublishTeam,
}

impl Privilege {
    /// The stable name, such as `settings.prompts.view`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::View => "settings.prompts.view",
            Self::Edit => "settings.prompts.edit",
            Self::Admin => "settings.prompts.admin",
            Self::Publish => "settings.prompts.publish",
            Self::PublishTeam => "settings.prompts.publish_team",
        }
    }

    /// The privilege with this [name](Self::as_str), if there is one.
    pub fn from_name(name: &str) -> Option<Self> {
        let all = [Self::View, Self::Edit, Self::Admin, Self::Publish, Self::PublishTeam];
        all.into_iter().find(|known| known.as_str() == name)
    }
}

/// A signed-in user. The application's middleware inserts one into the extensions of a request;
/// without one, the API answers 401.
#[derive(Clone, Debug)]
pub struct Caller {
    pub(crate) id: String,
    pub(crate) team: Option<String>,
    privileges: Vec<Privilege>,
}

impl Caller {
    /// `id` is the one that the application passes to [`Store::prompter`](typed_prompt_store::Store::prompter):
    /// 1 to 255 bytes without control characters.
    pub fn new(id: impl Into<String>, privileges: impl IntoIterator<Item = Privilege>) -> Self {
        Self { id: id.into(), team: None, privileges: privileges.into_iter().collect() }
    }

    /// Names the team that the application passes to
    /// [`Store::prompter_for`](typed_prompt_store::Store::prompter_for) for this user.
    #[must_use]
    pub fn team(self, team: impl Into<String>) -> Self {
        Self { team: Some(team.into()), ..self }
    }

    pub(crate) fn has(&self, wanted: Privilege) -> bool {
        let is_own = matches!(wanted, Privilege::View | Privilege::Edit);
        self.privileges.iter().any(|&held| held == wanted || (held == Privilege::Admin && is_own))
    }

    pub(crate) fn require(&self, wanted: Privilege) -> Result<()> {
        if self.has(wanted) { Ok(()) } else { Err(Error::lacks(wanted.as_str())) }
    }

    pub(crate) fn require_any(&self) -> Result<()> {
        if self.privileges.is_empty() { self.require(Privilege::View) } else { Ok(()) }
    }
}
