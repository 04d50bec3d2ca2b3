//! Diffs, merges and Markdown for the page, as data that it turns into elements and text nodes.

mod diff;
mod markdown;
mod merge;

use std::sync::Arc;

use axum::extract::State;
use axum::routing::post;
use axum::{Json, Router};
use serde::Deserialize;

use crate::Privilege;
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
) -> Result<Json<merge::Merged>> {
    compute(&service, caller, move || merge::three_way(&original, &ours, &theirs)).await
}

async fn format(
    State(service): State<Arc<Service>>,
    caller: SignedIn,
    JsonBody(Text { text }): JsonBody<Text>,
) -> Result<Json<Vec<markdown::Node>>> {
    compute(&service, caller, move || markdown::parse(&text)).await
}

/// Either privilege will do, since the work reads nothing but the request.
async fn compute<T: Send + 'static>(
    service: &Arc<Service>,
    SignedIn(caller): SignedIn,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<Json<T>> {
    let privilege = if caller.has(Privilege::Edit) { Privilege::Edit } else { Privilege::View };
    let scope = service.scope(&caller, privilege)?;
    service.queue.compute(&scope.user, move || Ok(Json(work()))).await
}
