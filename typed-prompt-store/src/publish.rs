//! Giving a shared override to users, and reading what they have.

use std::collections::BTreeMap;

use typed_prompt::__tooling::prompt_key;
use typed_prompt::Overrides;

use crate::audience::{Audience, Ids};
use crate::change::Change;
use crate::database::text;
use crate::edit::Edit;
use crate::error::{Error, ErrorKind, Result};
use crate::keys::Slot;
use crate::row::{Row, SELECT_LIVE, select_published};
use crate::status::Status;
use crate::store::Store;
use crate::write::editable;

impl Store {
    /// Publishes a revision of a team's or everyone's override to `percent` of its users, and
    /// returns all that is then [published](Self::published). The other users keep what they had.
    ///
    /// The revision is the draft, or one that is published. Call this again to raise or lower its
    /// share: 100 finishes a rollout, and 0 undoes it. Raising it only adds users.
    ///
    /// ```
    /// # use typed_prompt_store::{Audience, Change, Error, Store};
    /// # async fn run(store: Store, overrides: typed_prompt::Overrides) -> Result<(), Error> {
    /// let everyone = Audience::everyone();
    /// let change = Change::of(&everyone, "plan", "user-1");
    /// let draft = store.save(&overrides, change, "Now: <<.Goal>>").await?;
    /// store.publish(&overrides, change, draft.row().revision(), 10).await?;
    /// # Ok(())
    /// # }
    /// ```
    ///
    /// # Errors
    /// [`ErrorKind::Conflict`] if the revision is neither, or to lower a finished rollout;
    /// [`ErrorKind::InvalidRollout`]. Unless it lowers the share, also as [`Store::rollback`], since
    /// the body is checked again.
    pub async fn publish(
        &self,
        overrides: &Overrides,
        change: Change<'_>,
        revision: u64,
        percent: u8,
    ) -> Result<Vec<Row>, Error> {
        let name = change.prompt;
        let refuse = |kind, fault: &str| {
            let message = format!("cannot publish revision {revision} of `{name}`: {fault}");
            Err(Error::new(kind, message))
        };
        if change.audience.user.is_some() {
            return refuse(
                ErrorKind::InvalidRollout,
                "a user's own override is used once it is saved",
            );
        } else if percent > 100 {
            return refuse(
                ErrorKind::InvalidRollout,
                &format!("{percent} is no percentage; use 0 to 100"),
            );
        }
        let mut edit = Edit::begin(self, change).await?;
        let live = edit.live().await?;
        let found = live.iter().chain(&edit.current).find(|row| row.revision() == revision);
        let Some(row) = found.cloned() else {
            let fault = "it is neither the present draft nor published; load the prompt again, or roll back to it";
            return refuse(ErrorKind::Conflict, fault);
        };
        let before = row.percent().unwrap_or(0);
        if let Some(expected) = change.expected_percent.filter(|&expected| expected != before) {
            let fault = format!("it is at {before}%, not {expected}%; load the prompt again");
            return refuse(ErrorKind::Conflict, &fault);
        } else if percent == before && live.iter().all(|other| other.percent() >= Some(percent)) {
            return edit.transaction.commit().await.map(|()| live);
        } else if before == 100 && percent < 100 {
            let fault = "its rollout is finished, so the others would have nothing to go back to; \
                         roll back to an earlier revision, or delete the override";
            return refuse(ErrorKind::Conflict, fault);
        } else if percent >= before {
            // A release may have come since the save. Lowering needs no check, so it always works.
            editable(overrides, change)?;
            match self.__status(overrides, &row).await? {
                Status::Invalid(error) => {
                    return Err(Error::invalid_body(name, "published", error));
                }
                Status::SyntaxChanged => {
                    let fault = "the prompt now has another syntax; rewrite it and save that";
                    return refuse(ErrorKind::SyntaxChanged, fault);
                }
                _ => {}
            }
        }
        edit.set_share(&row, percent).await?;
        let live = edit.live().await?;
        edit.transaction.commit().await?;
        let (team, author) = (change.audience.team, change.author);
        tracing::info!(
            team,
            prompt = name,
            revision,
            percent,
            author,
            "published a prompt override"
        );
        Ok(live)
    }

    /// What a team or everyone has published of one prompt, or of all: by prompt, and then from the
    /// least [percentage](Row::percent). A user gets the first that includes them.
    pub async fn published(
        &self,
        audience: &Audience,
        prompt: Option<&str>,
    ) -> Result<Vec<Row>, Error> {
        self.published_by(audience.ids(), prompt).await
    }

    async fn published_by(&self, audience: Ids<'_>, prompt: Option<&str>) -> Result<Vec<Row>> {
        let owner = audience.owner()?;
        if audience.user.is_some() || !self.database.can_publish().await? {
            return Ok(Vec::new());
        }
        let Some(prompt) = prompt else {
            let sql = select_published!("WHERE p.owner = $1 ORDER BY p.prompt_key, p.percent");
            return self.rows(sql, &[text(&owner)]).await;
        };
        let slot = Slot::new(owner, prompt)?;
        self.rows(SELECT_LIVE, &[text(&slot.owner), text(&slot.key)]).await
    }

    /// The published text that the audience would get without an override of its own: of one prompt,
    /// or of each that has one. A save counts as edited from it.
    pub async fn inherited(
        &self,
        overrides: &Overrides,
        audience: &Audience,
        prompt: Option<&str>,
    ) -> Result<Vec<Row>, Error> {
        self.inherited_by(overrides, audience.ids(), prompt).await
    }

    pub(crate) async fn inherited_by(
        &self,
        overrides: &Overrides,
        audience: Ids<'_>,
        prompt: Option<&str>,
    ) -> Result<Vec<Row>> {
        let groups = [
            audience.team.map(|team| Ids { user: None, team: Some(team) }),
            Some(Ids { user: None, team: None }),
        ];
        let mut found = BTreeMap::new();
        for group in groups.into_iter().flatten() {
            if group.layer() >= audience.layer() {
                continue;
            }
            for row in self.published_by(group, prompt).await? {
                let key = prompt_key(row.prompt());
                let gives_way = |above: &Row| above.layer() > row.layer() && above.is_copy();
                if found.get(&key).is_none_or(gives_way)
                    && audience.is_among(row.percent().unwrap_or(0), &key)
                    && self.__status(overrides, &row).await?.is_used()
                {
                    found.insert(key, row);
                }
            }
        }
        Ok(found.into_values().collect())
    }
}
