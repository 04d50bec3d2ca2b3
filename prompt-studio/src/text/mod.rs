//! Diffs, merges and Markdown for the page, as data that it turns into elements and text nodes.

mod diff;
mod markdown;

use std::sync::Arc;

use axum::extract::State;
use axum::routing::post;
use axum::{Json, Router};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::guard::{JsonBody, SignedIn};
use crate::service::Service;

pub fn routes(service: Arc<Service>) -> Router {
    Router::new()
        .route("/page/diff", post(compare))
        .route("/page/merge", post(combine))
        .route("/page/markdown", post(format))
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

/// Any privilege will do, since the work reads nothing but the request.
async fn compute<T: Send + 'static>(
    service: &Arc<Service>,
    SignedIn(caller): SignedIn,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<Json<T>> {
    caller.require_any()?;
    service.queue.compute(&caller.id, move || Ok(Json(work()))).await
}
