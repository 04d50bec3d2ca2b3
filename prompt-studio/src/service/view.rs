//! Reading one audience's overrides.

use std::sync::Arc;

use super::model::{Detail, Orphan, Publication, Revision, Summary, Time};
use super::standing::Standing;
use super::{Scope, Service, Target};
use crate::error::Result;
use crate::{Caller, Privilege};

/// A caller who may read.
pub struct Viewer(Scope);

impl Viewer {
    pub fn new(service: &Arc<Service>, caller: &Caller, target: Target) -> Result<Self> {
        service.scope(caller, target, Privilege::View).map(Self)
    }

    /// Every prompt of the catalog, in its order.
    pub async fn list(&self) -> Result<Vec<Summary>> {
        Ok(self.0.standings().await?.iter().map(Standing::summary).collect())
    }

    pub async fn orphans(&self) -> Result<Vec<Orphan>> {
        let Scope { service, audience, .. } = &self.0;
        let rows = service.store.list_for(audience).await?;
        let gone = rows.iter().filter(|row| service.catalog().get(row.prompt()).is_err());
        let orphans = gone.map(|row| Orphan {
            name: row.prompt().to_owned(),
            prompt: row.body().to_owned(),
            revision: row.revision(),
            updated_at: Time(row.updated_at()),
        });
        Ok(orphans.collect())
    }

    pub async fn get(&self, name: &str) -> Result<Detail> {
        let Scope { service, user, .. } = &self.0;
        let standing = self.0.standing(service.prompt(name)?).await?;
        let mut detail = self.0.detail(&standing).await?;
        if standing.row_to_merge().is_some() {
            detail.merge = service.queue.compute(user, move || Ok(standing.merge())).await?;
        }
        Ok(detail)
    }

    pub async fn history(
        &self,
        name: &str,
        before: Option<u64>,
        limit: usize,
    ) -> Result<Vec<Revision>> {
        let Scope { service, audience, .. } = &self.0;
        let found = service
            .store
            .history_for(audience, service.prompt(name)?.name(), before, limit)
            .await?;
        let revisions = found.iter().map(|found| Revision {
            revision: found.number(),
            author: found.author().to_owned(),
            created_at: Time(found.created_at()),
            prompt: found.body().map(str::to_owned),
            restored_from: found.restored_from(),
            publications: Vec::from_iter(found.publications().iter().map(|one| Publication {
                percent: one.percent(),
                author: one.author().to_owned(),
                published_at: Time(one.created_at()),
            })),
        });
        Ok(revisions.collect())
    }
}
