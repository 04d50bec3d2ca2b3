//! Whom a text is for.

use sha2::{Digest, Sha256};
use typed_prompt::__tooling::split_variant;
use typed_prompt::Layer;

use crate::error::Result;
use crate::keys::check_id;

/// Owners share a column with user ids, which have no control characters and so sort after these.
pub(crate) const EVERYONE: &str = "\u{1}everyone";
const TEAM: &str = "\u{1}team:";

/// A user, a whole team, or everyone.
///
/// A run gets the overrides of its audience, and those that are published for the groups around it.
/// A change is to the override of the audience itself.
///
/// ```
/// # use typed_prompt_store::Audience;
/// let member = Audience::user("user-1").team("support");
/// let team = Audience::everyone().team("support");
/// let all = Audience::everyone();
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Audience {
    user: Option<String>,
    team: Option<String>,
}

impl Audience {
    /// One user.
    pub fn user(id: impl Into<String>) -> Self {
        Self { user: Some(id.into()), team: None }
    }

    /// All users. With no user to place in a rollout, a run gets only what is published to all.
    pub fn everyone() -> Self {
        Self { user: None, team: None }
    }

    /// The user as a member of this team; or everyone who is in it.
    pub fn team(self, team: impl Into<String>) -> Self {
        Self { team: Some(team.into()), ..self }
    }

    /// The layer of its own overrides: `User`, `Team` or `Everyone`.
    pub fn layer(&self) -> Layer {
        self.ids().layer()
    }

    pub(crate) fn ids(&self) -> Ids<'_> {
        Ids { user: self.user.as_deref(), team: self.team.as_deref() }
    }
}

/// An [`Audience`], borrowed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ids<'a> {
    pub user: Option<&'a str>,
    pub team: Option<&'a str>,
}

impl<'a> Ids<'a> {
    pub fn user(id: &'a str) -> Self {
        Self { user: Some(id), team: None }
    }

    /// The reverse of [`owner`](Self::owner).
    pub fn of_owner(owner: &'a str) -> Self {
        let team = owner.strip_prefix(TEAM);
        Self { user: (team.is_none() && owner != EVERYONE).then_some(owner), team }
    }

    pub fn layer(self) -> Layer {
        match (self.user, self.team) {
            (Some(_), _) => Layer::User,
            (None, Some(_)) => Layer::Team,
            (None, None) => Layer::Everyone,
        }
    }

    /// What its own rows are stored under.
    pub fn owner(self) -> Result<String> {
        self.user.map(|id| check_id("user id", id)).transpose()?;
        self.team.map(|id| check_id("team id", id)).transpose()?;
        Ok(self.user.map(str::to_owned).or(self.team_owner()).unwrap_or(EVERYONE.to_owned()))
    }

    pub fn team_owner(self) -> Option<String> {
        self.team.map(|team| format!("{TEAM}{team}"))
    }

    /// Whether a rollout to `percent` of the users includes this audience.
    ///
    /// The rule is part of the stored format: another would move users in and out of rollouts. It
    /// leaves the variant out, so that a prompt and its variants reach the same users.
    pub fn is_among(self, percent: u8, prompt_key: &str) -> bool {
        percent == 100
            || self.user.is_some_and(|user| {
                let prompt = split_variant(prompt_key).0;
                let hash = Sha256::new().chain_update(prompt).chain_update([0]).chain_update(user);
                let start =
                    hash.finalize().iter().take(8).fold(0, |all, &byte| all << 8 | u64::from(byte));
                start % 100 < u64::from(percent)
            })
    }
}

#[cfg(test)]
mod tests {
    use super::Ids;

    #[test]
    fn a_rollout_reaches_its_share_and_keeps_its_users_when_raised() {
        let users = Vec::from_iter((0..100_000).map(|number| format!("user-{number}")));
        let reached = |percent, prompt| {
            Vec::from_iter(users.iter().map(|id| Ids::user(id).is_among(percent, prompt)))
        };
        let (first, raised, other) =
            (reached(30, "plan"), reached(31, "plan"), reached(30, "chat"));
        // Worked out with another program, so every process and release must agree with it.
        assert_eq!(first.iter().filter(|&&is_in| is_in).count(), 30_013);
        assert!(first.iter().zip(&raised).all(|(before, after)| before <= after));
        let in_both = first.iter().zip(&other).filter(|(one, other)| **one && **other).count();
        assert!((8_000..10_000).contains(&in_both), "{in_both} users are first for both prompts");
    }
}
