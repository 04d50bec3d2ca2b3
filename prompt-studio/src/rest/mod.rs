//! The REST routes. Their doc comments are those of the OpenAPI document.

// What `utoipa::path` generates for `params` trips this lint.
#![allow(unused_qualifications)]

pub mod describe;
pub mod extract;
mod list;
pub mod openapi;

use std::sync::Arc;

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{delete, get, post};
use axum::{Extension, Json, Router};
use extract::{IfMatch, Name, Parameters, Shared};
use list::{ListQuery, Listing};
use prompt_sandbox::keys::UniqueKeys;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use utoipa::{IntoParams, ToSchema};

use crate::Privilege;
use crate::error::{Code, Error, Result};
use crate::guard::{JsonBody, SignedIn};
use crate::service::model::{Detail, Orphan, Preview, Revision, Validation};
use crate::service::{self, Editor, Service, Viewer};

const MAX_REVISIONS: usize = 100;
const EVERYONE: &str = "/shared/everyone";
const TEAM: &str = "/shared/teams/{team}";

pub fn routes(service: Arc<Service>, has_sandbox: bool) -> Router {
    let shared =
        |kind| prompts().route("/prompts/{type}/publish", post(publish)).layer(Extension(kind));
    prompts()
        .route("/me", get(move |caller| me(caller, has_sandbox)))
        .nest(EVERYONE, shared(Shared::Everyone))
        .nest(TEAM, shared(Shared::Team))
        .with_state(service)
}

/// What the caller's own overrides and the shared ones have in common.
fn prompts() -> Router<Arc<Service>> {
    Router::new()
        .route("/prompts", get(list_prompts))
        .route("/prompts/", get(list_prompts))
        .route("/prompts/{type}", get(get_prompt).put(save_prompt).delete(reset_prompt))
        .route("/prompts/{type}/default", post(copy_default))
        .route("/prompts/{type}/validate", post(validate_prompt))
        .route("/prompts/{type}/preview", post(preview_prompt))
        .route("/prompts/{type}/history", get(get_history))
        .route("/prompts/{type}/rollback", post(roll_back))
        .route("/orphans", get(list_orphans))
        .route("/orphans/", get(list_orphans))
        .route("/orphans/{type}", delete(delete_orphan))
}

impl IntoResponse for Detail {
    fn into_response(self) -> Response {
        let tag = format!("\"{}\"", self.summary.revision.unwrap_or(0));
        ([(header::ETAG, tag)], Json(self)).into_response()
    }
}

/// The caller.
#[derive(Serialize, ToSchema)]
struct Me {
    id: String,
    can_view: bool,
    can_edit: bool,
    team: Option<String>,
    /// For everyone.
    can_publish: bool,
    can_publish_team: bool,
    /// Whether the server has the sandbox's routes.
    sandbox: bool,
}

/// A template.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Draft {
    prompt: String,
    /// The `base` that it was edited from. Without this, a save counts as edited from the present
    /// one, and so declines any merge.
    edited_from: Option<String>,
    /// Whether it began as a merge with conflicts, so that leftover markers are refused.
    #[serde(default)]
    had_conflicts: bool,
}

impl From<Draft> for service::Draft {
    fn from(Draft { prompt, edited_from, had_conflicts }: Draft) -> Self {
        Self { body: prompt, edited_from, had_conflicts }
    }
}

/// A template and the data to render.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct PreviewRequest {
    prompt: String,
    /// The prompt's sample data if absent.
    #[schema(value_type = Option<Object>)]
    data: Option<Box<RawValue>>,
    /// The tokens to fit it to, by cutting the fields that have `shrink`.
    budget: Option<usize>,
}

fn read_data(json: &RawValue) -> Result<Value> {
    let data = serde_json::from_str(json.get()).and_then(|UniqueKeys| json.get().parse());
    data.map_err(|fault| {
        Error::new(Code::InvalidData, format!("the data was refused: {fault}; correct it there"))
    })
}

/// The revision to restore.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Rollback {
    revision: u64,
}

/// The revision to publish, and to how many.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Rollout {
    /// The draft's, or one that is published.
    revision: u64,
    /// 100 by default, which finishes a rollout; 0 undoes one.
    percent: Option<u64>,
    /// The percentage that the revision must have now, with 0 for none; 412 otherwise.
    from_percent: Option<u8>,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct HistoryQuery {
    /// Only revisions below this one.
    before: Option<u64>,
    /// How many, from 1 to 100; 50 by default.
    limit: Option<usize>,
}

/// Changes, newest first.
#[derive(Serialize, ToSchema)]
struct History {
    revisions: Vec<Revision>,
}

/// Overrides of prompts that the catalog no longer has.
#[derive(Serialize, ToSchema)]
struct Orphans {
    orphans: Vec<Orphan>,
}

/// Who is signed in, and what they may do.
#[utoipa::path(get, path = "/me", responses((status = 200, description = "The caller", body = Me)))]
async fn me(SignedIn(caller): SignedIn, sandbox: bool) -> Json<Me> {
    let (can_view, can_edit) = (caller.has(Privilege::View), caller.has(Privilege::Edit));
    let can_publish = caller.has(Privilege::Publish);
    let can_publish_team = caller.has(Privilege::PublishTeam) && caller.team.is_some();
    Json(Me {
        id: caller.id,
        can_view,
        can_edit,
        team: caller.team,
        can_publish,
        can_publish_team,
        sandbox,
    })
}

/// List the prompts.
///
/// Needs `settings.prompts.view`.
#[utoipa::path(get, path = "/prompts/", params(ListQuery),
    responses((status = 200, description = "The prompts that match", body = Listing)))]
async fn list_prompts(
    viewer: Viewer,
    Parameters(query): Parameters<ListQuery>,
) -> Result<Json<Listing>> {
    query.apply(viewer.list().await?).map(Json)
}

/// Read a prompt.
///
/// Needs `settings.prompts.view`.
#[utoipa::path(get, path = "/prompts/{type}", params(Name), responses(describe::Tagged))]
async fn get_prompt(viewer: Viewer, Name(name): Name) -> Result<Detail> {
    viewer.get(&name).await
}

/// Check and save the caller's override.
///
/// Needs `settings.prompts.edit`.
#[utoipa::path(put, path = "/prompts/{type}", params(Name, IfMatch), request_body = Draft,
    responses(describe::Tagged))]
async fn save_prompt(
    editor: Editor,
    Name(name): Name,
    IfMatch(base): IfMatch,
    JsonBody(draft): JsonBody<Draft>,
) -> Result<Detail> {
    editor.save(&name, draft.into(), base).await
}

/// Remove the caller's override, and keep its history.
///
/// Needs `settings.prompts.edit`.
#[utoipa::path(
    delete,
    path = "/prompts/{type}",
    params(Name, IfMatch),
    responses(describe::Tagged)
)]
async fn reset_prompt(editor: Editor, Name(name): Name, IfMatch(base): IfMatch) -> Result<Detail> {
    editor.reset(&name, base).await
}

/// Save a copy of the compiled default as the caller's override.
///
/// Needs `settings.prompts.edit`.
#[utoipa::path(
    post,
    path = "/prompts/{type}/default",
    params(Name, IfMatch),
    responses(describe::Tagged)
)]
async fn copy_default(editor: Editor, Name(name): Name, IfMatch(base): IfMatch) -> Result<Detail> {
    editor.copy_default(&name, base).await
}

/// Check a template without saving it.
///
/// Needs `settings.prompts.edit`.
#[utoipa::path(post, path = "/prompts/{type}/validate", params(Name), request_body = Draft,
    responses((status = 200, description = "The verdict, good or bad", body = Validation)))]
async fn validate_prompt(
    editor: Editor,
    Name(name): Name,
    JsonBody(draft): JsonBody<Draft>,
) -> Result<Json<Validation>> {
    editor.validate(&name, draft.into()).await.map(Json)
}

/// Render a template without saving it.
///
/// Needs `settings.prompts.edit`.
#[utoipa::path(post, path = "/prompts/{type}/preview", params(Name), request_body = PreviewRequest,
    responses((status = 200, description = "The messages", body = Preview)))]
async fn preview_prompt(
    editor: Editor,
    Name(name): Name,
    JsonBody(request): JsonBody<PreviewRequest>,
) -> Result<Json<Preview>> {
    let data = request.data.as_deref().map(read_data).transpose()?;
    editor.preview(&name, request.prompt, data, request.budget).await.map(Json)
}

/// List the changes to the caller's override.
///
/// Needs `settings.prompts.view`.
#[utoipa::path(get, path = "/prompts/{type}/history", params(Name, HistoryQuery),
    responses((status = 200, description = "One page of changes", body = History)))]
async fn get_history(
    viewer: Viewer,
    Name(name): Name,
    Parameters(query): Parameters<HistoryQuery>,
) -> Result<Json<History>> {
    let limit = query.limit.unwrap_or(50);
    if !(1..=MAX_REVISIONS).contains(&limit) {
        let fix = format!("use 1 to {MAX_REVISIONS}, and `before` for the next page");
        return Err(Error::bad_request(format!("`limit` is {limit}; {fix}")));
    }
    Ok(Json(History { revisions: viewer.history(&name, query.before, limit).await? }))
}

/// Check an earlier revision again, and save it as a new one.
///
/// Needs `settings.prompts.edit`.
#[utoipa::path(post, path = "/prompts/{type}/rollback", params(Name, IfMatch),
    request_body = Rollback, responses(describe::Tagged))]
async fn roll_back(
    editor: Editor,
    Name(name): Name,
    IfMatch(base): IfMatch,
    JsonBody(rollback): JsonBody<Rollback>,
) -> Result<Detail> {
    editor.rollback(&name, rollback.revision, base).await
}

/// Publish a revision to a share of the users; the others keep what they had.
#[utoipa::path(post, path = "/prompts/{type}/publish", params(Name, IfMatch),
    request_body = Rollout, responses(describe::Tagged))]
async fn publish(
    editor: Editor,
    Name(name): Name,
    IfMatch(base): IfMatch,
    JsonBody(Rollout { revision, percent, from_percent }): JsonBody<Rollout>,
) -> Result<Detail> {
    editor.publish(&name, revision, percent.unwrap_or(100), from_percent, base).await
}

/// List the caller's overrides of prompts that have left the catalog.
///
/// Needs `settings.prompts.view`.
#[utoipa::path(get, path = "/orphans/",
    responses((status = 200, description = "The overrides", body = Orphans)))]
async fn list_orphans(viewer: Viewer) -> Result<Json<Orphans>> {
    Ok(Json(Orphans { orphans: viewer.orphans().await? }))
}

/// Remove an override of a prompt that has left the catalog.
///
/// Needs `settings.prompts.edit`.
#[utoipa::path(delete, path = "/orphans/{type}", params(Name, IfMatch),
    responses((status = 204, description = "It is removed")))]
async fn delete_orphan(
    editor: Editor,
    Name(name): Name,
    IfMatch(base): IfMatch,
) -> Result<StatusCode> {
    editor.delete_orphan(&name, base).await.map(|()| StatusCode::NO_CONTENT)
}
