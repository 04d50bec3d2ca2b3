//! Who is calling, as the application knows it.

/// Something that a [`Caller`] may do, always to their own overrides only.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Privilege {
    /// `settings.prompts.view`: read prompts and their history.
    View,
    /// `settings.prompts.edit`: validate, preview and change. It does not include `View`.
    Edit,
    /// `settings.prompts.admin`: both.
    Admin,
}

impl Privilege {
    /// The stable name, such as `settings.prompts.view`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::View => "settings.prompts.view",
            Self::Edit => "settings.prompts.edit",
            Self::Admin => "settings.prompts.admin",
        }
    }

    /// The privilege with this [name](Self::as_str), if there is one.
    pub fn from_name(name: &str) -> Option<Self> {
        [Self::View, Self::Edit, Self::Admin].into_iter().find(|known| known.as_str() == name)
    }
}

/// A signed-in user. The application's middleware inserts one into the extensions of a request;
/// without one, the API answers 401.
#[derive(Clone, Debug)]
pub struct Caller {
    pub(crate) id: String,
    privileges: Vec<Privilege>,
}

impl Caller {
    /// `id` is the one that the application passes to [`Store::prompter`](typed_prompt_store::Store::prompter):
    /// 1 to 255 bytes without control characters.
    pub fn new(id: impl Into<String>, privileges: impl IntoIterator<Item = Privilege>) -> Self {
        Self { id: id.into(), privileges: privileges.into_iter().collect() }
    }

    pub(crate) fn has(&self, wanted: Privilege) -> bool {
        self.privileges.iter().any(|&held| held == wanted || held == Privilege::Admin)
    }
}
