//! Diffs, merges, Markdown and help in the editor for the page, as data that it turns into elements and text nodes.

mod assist;
mod diff;
mod markdown;

use std::sync::Arc;

use axum::extract::State;
use axum::routing::post;
use axum::{Json, Router};
use prompt_core::editor::Document;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use typed_prompt::__tooling::declaration;

use crate::Privilege;
use crate::error::Result;
use crate::guard::{JsonBody, SignedIn};
use crate::service::Service;

pub fn routes(service: Arc<Service>) -> Router {
    Router::new()
        .route("/page/diff", post(compare))
        .route("/page/merge", post(combine))
        .route("/page/markdown", post(format))
        .route("/page/tokens", post(colour))
        .route("/page/assist", post(help))
        .with_state(service)
}

#[derive(Deserialize)]
struct Pair {
    before: String,
    after: String,
}

#[derive(Deserialize)]
struct Versions {
    original: String,
    ours: String,
    theirs: String,
}

#[derive(Serialize)]
struct Merged {
    prompt: String,
    has_conflicts: bool,
}

#[derive(Deserialize)]
struct Text {
    text: String,
}

#[derive(Deserialize)]
struct Template {
    #[serde(rename = "type")]
    prompt: String,
    text: String,
}

#[derive(Deserialize)]
struct Query {
    #[serde(flatten)]
    template: Template,
    offset: usize,
    question: assist::Question,
}

async fn colour(
    State(service): State<Arc<Service>>,
    caller: SignedIn,
    JsonBody(Template { prompt, text }): JsonBody<Template>,
) -> Result<Json<Vec<(usize, usize, &'static str)>>> {
    caller.0.require_any()?;
    let syntax = service.prompt(&prompt)?.syntax();
    compute(&service, caller, move || assist::tokens(&text, syntax)).await
}

async fn help(
    State(service): State<Arc<Service>>,
    caller: SignedIn,
    JsonBody(Query { template, offset, question }): JsonBody<Query>,
) -> Result<Json<Vec<Value>>> {
    // It runs the check, which is only for those who may change some text.
    let may = |privilege| caller.0.require(privilege);
    may(Privilege::Publish).or(may(Privilege::PublishTeam)).or(may(Privilege::Edit))?;
    let (prompt, limits) = (service.prompt(&template.prompt)?.clone(), service.overrides.limits());
    let work = move || {
        declaration(&prompt).with_spec(|spec| {
            assist::answer(Document::new(spec, limits, &template.text), offset, &question)
        })
    };
    compute(&service, caller, work).await
}

async fn compare(
    State(service): State<Arc<Service>>,
    caller: SignedIn,
    JsonBody(Pair { before, after }): JsonBody<Pair>,
) -> Result<Json<Vec<diff::Run>>> {
    compute(&service, caller, move || diff::runs(&before, &after)).await
}

async fn combine(
    State(service): State<Arc<Service>>,
    caller: SignedIn,
    JsonBody(Versions { original, ours, theirs }): JsonBody<Versions>,
) -> Result<Json<Merged>> {
    let work = move || {
        let merge = typed_prompt_store::__three_way(&original, &ours, &theirs);
        Merged { prompt: merge.body().to_owned(), has_conflicts: merge.has_conflicts() }
    };
    compute(&service, caller, work).await
}

async fn format(
    State(service): State<Arc<Service>>,
    caller: SignedIn,
    JsonBody(Text { text }): JsonBody<Text>,
) -> Result<Json<Vec<markdown::Node>>> {
    compute(&service, caller, move || markdown::parse(&text)).await
}

/// Any privilege will do, since the work reads nothing that is stored.
async fn compute<T: Send + 'static>(
    service: &Arc<Service>,
    SignedIn(caller): SignedIn,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<Json<T>> {
    caller.require_any()?;
    service.queue.compute(&caller.id, move || Ok(Json(work()))).await
}
