//! The sandbox's routes. Their doc comments are those of the OpenAPI document.

// What `utoipa::path` generates for `params` trips this lint.
#![allow(unused_qualifications)]

mod extract;
mod runs;
mod sets;

use std::sync::Arc;

use axum::Router;
use axum::routing::{get, post};
use prompt_sandbox::workbench::Sandbox;
use prompt_sandbox::workbench::event::Event;
use prompt_sandbox::workbench::set::PromptSet;
use utoipa::OpenApi;

use crate::service::Service;

pub fn routes(service: Arc<Service>, sandbox: Sandbox) -> Router {
    Router::new()
        .route("/promptsets", get(sets::list_sets))
        .route("/promptsets/", get(sets::list_sets))
        .route(
            "/promptsets/{name}",
            get(sets::get_set).put(sets::save_set).delete(sets::delete_set),
        )
        .route("/promptsets/{name}/history", get(sets::get_set_history))
        .route("/promptsets/{name}/history/{id}", get(sets::get_set_version))
        .route("/promptsets/{name}/restore", post(sets::restore_set))
        .route("/sandbox", get(runs::get_sandbox))
        .route("/sandbox/models", get(runs::list_models))
        .route("/sandbox/test", post(runs::run_test))
        .route("/sandbox/chat", post(runs::chat))
        .route("/sandbox/sessions", get(runs::list_sessions))
        .route("/sandbox/sessions/{id}", get(runs::get_session).delete(runs::delete_session))
        .with_state((service, sandbox))
}

#[derive(OpenApi)]
#[openapi(
    paths(
        sets::list_sets,
        sets::get_set,
        sets::save_set,
        sets::delete_set,
        sets::get_set_history,
        sets::get_set_version,
        sets::restore_set,
        runs::get_sandbox,
        runs::list_models,
        runs::run_test,
        runs::chat,
        runs::list_sessions,
        runs::get_session,
        runs::delete_session,
    ),
    components(schemas(Event, PromptSet))
)]
struct Api;

pub fn document() -> utoipa::openapi::OpenApi {
    Api::openapi()
}
