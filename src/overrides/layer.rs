//! The places that overrides come from, and which beats which.

use std::cmp::Ordering;
use std::fmt;

use crate::Overridable;

/// Where a prompt's body comes from. A greater layer beats a lesser one: `Default`, `Embedded`,
/// `Custom`, `Folder`, `Environment`, `Everyone`, `Team`, `User`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layer {
    /// The compiled template.
    Default,
    /// A pack compiled into the program.
    Embedded,
    /// A file in a folder.
    Folder,
    /// An environment variable.
    Environment,
    /// A user's stored row.
    User,
    /// The application's own source.
    Custom,
    /// What is published for all users.
    Everyone,
    /// What is published for the user's team.
    Team,
}

impl Layer {
    /// The stable name, such as `folder`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Default => "default",
            Self::Embedded => "embedded",
            Self::Folder => "folder",
            Self::Environment => "environment",
            Self::User => "user",
            Self::Custom => "custom",
            Self::Everyone => "everyone",
            Self::Team => "team",
        }
    }

    /// Whether this layer may replace a prompt with this `overrides` attribute.
    #[doc(hidden)]
    pub fn __may_replace(self, prompt: Overridable) -> bool {
        prompt >= if self >= Self::Team { Overridable::User } else { Overridable::Operator }
    }

    /// Not the order of the declaration, in which the first five must keep their numbers.
    fn rank(self) -> u8 {
        match self {
            Self::Default => 0,
            Self::Embedded => 1,
            Self::Custom => 2,
            Self::Folder => 3,
            Self::Environment => 4,
            Self::Everyone => 5,
            Self::Team => 6,
            Self::User => 7,
        }
    }
}

impl Ord for Layer {
    fn cmp(&self, other: &Self) -> Ordering {
        self.rank().cmp(&other.rank())
    }
}

impl PartialOrd for Layer {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Layer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
