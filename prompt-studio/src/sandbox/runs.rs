//! The routes of models, runs and sessions.

use std::time::Duration;

use axum::Json;
use axum::body::Body;
use axum::http::{HeaderName, StatusCode, header};
use axum::response::{IntoResponse, Response};
use futures_util::stream;
use prompt_sandbox::workbench::creator::Creator;
use prompt_sandbox::workbench::disk::sessions::{SessionList, Sessions, retention};
use prompt_sandbox::workbench::disk::sets::refused;
use prompt_sandbox::workbench::event::Event;
use prompt_sandbox::workbench::json::Members;
use prompt_sandbox::workbench::messages::{Variant, for_test};
use prompt_sandbox::workbench::run::{Run, Running};
use prompt_sandbox::workbench::session::Session;
use prompt_sandbox::workbench::set::PromptSet;
use prompt_sandbox::workbench::setup::Setup;
use prompt_sandbox::workbench::tools::Tool;
use serde::{Deserialize, Serialize};
use tokio::time::timeout;
use utoipa::{IntoParams, ToSchema};

use super::extract::{Editor, Id, Viewer};
use crate::error::{Error, Result};
use crate::guard::JsonBody;
use crate::rest::extract::Parameters;

/// Proxies close a response that is silent for long: nginx and Apache after 60 s, and some after 30.
const HEARTBEAT: Duration = Duration::from_secs(10);

/// The server drops the body when the client hangs up, and that stops the run.
fn ndjson(running: Running) -> Response {
    let lines = stream::unfold(running.events, async |mut events| {
        let text = match timeout(HEARTBEAT, events.recv()).await {
            Ok(event) => serde_json::to_string(&event?).map(|json| json + "\n"),
            // Every JSON parser skips a space before a value, so a client sees no new kind of line.
            Err(_) => Ok(" ".to_owned()),
        };
        Some((text, events))
    });
    let headers = [
        (header::CONTENT_TYPE, "application/x-ndjson"),
        // Or nginx would hold the lines back.
        (HeaderName::from_static("x-accel-buffering"), "no"),
    ];
    (headers, Body::from_stream(lines)).into_response()
}

/// What the operator has set up.
#[derive(Serialize, ToSchema)]
pub(super) struct SandboxStatus {
    /// Whether there is a model endpoint. It may still be down.
    connected: bool,
    tools: Vec<Tool>,
    /// Which sessions are kept, as a sentence.
    retention: String,
}

/// The ids that the endpoint lists, sorted.
#[derive(Serialize, ToSchema)]
pub(super) struct Models {
    models: Vec<String>,
}

/// A set, which need not be saved.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct TestRequest {
    #[schema(value_type = PromptSet)]
    set: Members,
    variant: Option<Variant>,
}

/// A message about a set, which need not be saved.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ChatRequest {
    #[schema(value_type = PromptSet)]
    set: Members,
    message: String,
    /// The chat to continue.
    session: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct SessionQuery {
    /// Only those of this set.
    set: Option<String>,
    /// `true` for test runs instead of chats.
    hidden: Option<bool>,
}

/// Read the sandbox's settings.
///
/// Needs `settings.prompts.view`.
#[utoipa::path(get, path = "/sandbox",
    responses((status = 200, description = "The settings", body = SandboxStatus)))]
pub(super) async fn get_sandbox(viewer: Viewer) -> Json<SandboxStatus> {
    let setup = Setup::of(&viewer.sandbox);
    let (connected, tools) = (setup.has_endpoint(), setup.tools.clone());
    Json(SandboxStatus { connected, tools, retention: retention() })
}

/// List the endpoint's models.
///
/// Needs `settings.prompts.view`.
#[utoipa::path(get, path = "/sandbox/models",
    responses((status = 200, description = "The models", body = Models)))]
pub(super) async fn list_models(viewer: Viewer) -> Result<Json<Models>> {
    Ok(Json(Models { models: Setup::of(&viewer.sandbox).models().await? }))
}

/// Run a set against the model.
///
/// Hang up to stop it. Needs `settings.prompts.edit`.
#[utoipa::path(post, path = "/sandbox/test", request_body = TestRequest,
    responses((status = 200, description = "One event on each line", body = Event,
        content_type = "application/x-ndjson")))]
pub(super) async fn run_test(
    editor: Editor,
    JsonBody(request): JsonBody<TestRequest>,
) -> Result<Response> {
    let set = PromptSet::from_members(request.set).map_err(refused)?;
    let run = Run::new(&editor.sandbox, &editor.user, &set, Some(editor.home.clone()))?;
    let run = run.parsing(&set, &editor.service.overrides).comparing(request.variant);
    let Editor { service, audience, .. } = &editor;
    let prompter = match set.catalog_prompt {
        Some(_) => service.store.prompter_for(&service.overrides, audience).await?,
        None => service.overrides.snapshot(),
    };
    let variant = request.variant.unwrap_or_default();
    let render = move |editor: &Editor| {
        Ok((for_test(&set, variant, &editor.service.overrides, &prompter)?, set))
    };
    let (messages, set) = editor.compute(render).await?;
    Ok(ndjson(run.test(&set, messages).await?))
}

/// Ask the prompt creator about a set.
///
/// Hang up to stop it. Needs `settings.prompts.edit`.
#[utoipa::path(post, path = "/sandbox/chat", request_body = ChatRequest,
    responses((status = 200, description = "One event on each line", body = Event,
        content_type = "application/x-ndjson")))]
pub(super) async fn chat(
    editor: Editor,
    JsonBody(request): JsonBody<ChatRequest>,
) -> Result<Response> {
    let set = PromptSet::from_members(request.set).map_err(refused)?;
    let run = Run::new(&editor.sandbox, &editor.user, &set, Some(editor.home.clone()))?;
    let creator = Creator::new(&set, &editor.service.overrides)?;
    let load = move |editor: &Editor| {
        request.session.map(|id| Sessions::open(&editor.home)?.get(&id)).transpose()
    };
    let earlier = editor.compute(load).await?;
    if earlier.as_ref().is_some_and(|session| session.summary.hidden) {
        return Err(Error::bad_request("`session` is a test run; give a chat's id, or none"));
    }
    Ok(ndjson(run.chat(creator, earlier, request.message).await?))
}

/// List the caller's chats or test runs.
///
/// Needs `settings.prompts.view`.
#[utoipa::path(get, path = "/sandbox/sessions", params(SessionQuery),
    responses((status = 200, description = "The sessions", body = SessionList)))]
pub(super) async fn list_sessions(
    viewer: Viewer,
    Parameters(SessionQuery { set, hidden }): Parameters<SessionQuery>,
) -> Result<Json<SessionList>> {
    let hidden = hidden.unwrap_or_default();
    let list = move |viewer: &Viewer| Sessions::open(&viewer.home)?.list(hidden, set.as_deref());
    viewer.compute(list).await.map(Json)
}

/// Read a chat or a test run.
///
/// Needs `settings.prompts.view`.
#[utoipa::path(get, path = "/sandbox/sessions/{id}",
    params(("id" = String, Path, description = "The session's id")),
    responses((status = 200, description = "The session", body = Session)))]
pub(super) async fn get_session(viewer: Viewer, Id(id): Id) -> Result<Json<Session>> {
    viewer.compute(move |viewer| Sessions::open(&viewer.home)?.get(&id)).await.map(Json)
}

/// Delete a chat or a test run.
///
/// Needs `settings.prompts.edit`.
#[utoipa::path(delete, path = "/sandbox/sessions/{id}",
    params(("id" = String, Path, description = "The session's id")),
    responses((status = 204, description = "It is deleted")))]
pub(super) async fn delete_session(editor: Editor, Id(id): Id) -> Result<StatusCode> {
    editor.compute(move |editor| Sessions::open(&editor.home)?.delete(&id)).await?;
    Ok(StatusCode::NO_CONTENT)
}
