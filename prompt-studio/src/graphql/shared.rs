//! The root fields for the overrides of a team and of everyone.

use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::arguments::{Arguments, enum_value};
use crate::Caller;
use crate::error::Result;
use crate::service::model::{Publication, Published, Revision, Summary};
use crate::service::{Editor, Service, Target, Viewer};

const PAGE_OF_HISTORY: usize = 50;

#[derive(Clone, Copy)]
pub enum Root {
    List,
    History,
    Save,
    Publish,
    RollBack,
    Delete,
}

pub async fn answer(
    root: Root,
    service: &Arc<Service>,
    caller: &Caller,
    arguments: &Arguments<'_>,
) -> Result<Json> {
    let team = arguments.has("team").then(|| arguments.text("team")).transpose()?;
    let target = team.map_or(Target::Everyone, Target::Team);
    let (viewer, editor) =
        (Viewer::new(service, caller, target.clone())?, Editor::new(service, caller, target)?);
    let name = || arguments.prompt(service.catalog());
    let base = arguments.optional_number("revision")?.map(|revision| vec![revision]);
    let changed = match root {
        Root::List => return Ok(viewer.list().await?.iter().map(shared_prompt).collect()),
        Root::History => {
            let before = arguments.optional_number("before")?;
            return Ok(viewer
                .history(name()?, before, PAGE_OF_HISTORY)
                .await?
                .iter()
                .map(revision)
                .collect());
        }
        Root::Save => editor.save(name()?, arguments.text("template")?.into(), base).await?,
        Root::Publish => {
            let (revision, percent) = (arguments.number("revision")?, arguments.number("percent")?);
            editor.publish(name()?, revision, percent, None, None).await?
        }
        Root::RollBack => editor.rollback(name()?, arguments.number("to")?, base).await?,
        Root::Delete => editor.reset(name()?, base).await?,
    };
    Ok(shared_prompt(&changed.summary))
}

fn shared_prompt(summary: &Summary) -> Json {
    let published = |one: &Published| {
        json!({
            "revision": one.revision,
            "template": one.prompt,
            "status": one.status,
            "publication": publication(&one.publication),
        })
    };
    json!({
        "type": enum_value(&summary.name),
        "status": summary.status,
        "template": summary.prompt,
        "revision": summary.revision,
        "published": Vec::from_iter(summary.published.iter().flatten().map(published)),
    })
}

fn publication(one: &Publication) -> Json {
    json!({ "percent": one.percent, "author": one.author, "publishedAt": one.published_at })
}

fn revision(one: &Revision) -> Json {
    json!({
        "revision": one.revision,
        "author": one.author,
        "createdAt": one.created_at,
        "template": one.prompt,
        "restoredFrom": one.restored_from,
        "publications": Vec::from_iter(one.publications.iter().map(publication)),
    })
}
