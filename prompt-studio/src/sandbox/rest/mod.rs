//! The sandbox's routes. Their doc comments are those of the OpenAPI document.

// What `utoipa::path` generates for `params` trips this lint.
#![allow(unused_qualifications)]

mod runs;
mod sets;

use std::sync::Arc;

use axum::Router;
use axum::extract::{FromRequestParts, Path};
use axum::http::request::Parts;
use axum::routing::{get, post};
use utoipa::OpenApi;

use super::Sandbox;
use super::disk::Home;
use super::event::Event;
use super::set::PromptSet;
use crate::Privilege;
use crate::error::{Error, Result};
use crate::guard::SignedIn;
use crate::service::Service;

type Shared = (Arc<Service>, Sandbox);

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

/// A caller with a privilege, who knows no other user's folder.
#[derive(Clone)]
struct Scope<const EDITS: bool> {
    service: Arc<Service>,
    sandbox: Sandbox,
    user: String,
    home: Home,
}

type Viewer = Scope<false>;
type Editor = Scope<true>;

impl<const EDITS: bool> FromRequestParts<Shared> for Scope<EDITS> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, shared: &Shared) -> Result<Self> {
        let SignedIn(caller) = SignedIn::from_request_parts(parts, shared).await?;
        let privilege = if EDITS { Privilege::Edit } else { Privilege::View };
        if !caller.has(privilege) {
            return Err(Error::lacks(privilege));
        }
        let (service, sandbox) = shared.clone();
        Ok(Self { home: sandbox.home(&caller.id)?, user: caller.id, service, sandbox })
    }
}

impl<const EDITS: bool> Scope<EDITS> {
    /// Runs `work` on a blocking thread in its turn, and to its end even if the client hangs up.
    async fn compute<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let scope = self.clone();
        self.service.queue.compute(&self.user, move || work(&scope)).await
    }
}

/// The last parameter of that name: the application's prefix may have its own, which come first.
async fn path_parameter(parts: &mut Parts, wanted: &str) -> Result<String> {
    let all = Path::<Vec<(String, String)>>::from_request_parts(parts, &()).await;
    let found = all.ok().and_then(|Path(all)| all.into_iter().rfind(|(name, _)| name == wanted));
    let message = "the path is not UTF-8; take names and ids from the lists";
    found.map(|(_, value)| value).ok_or_else(|| Error::bad_request(message))
}

/// The `{id}` of the path.
struct Id(String);

impl<S: Sync> FromRequestParts<S> for Id {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        path_parameter(parts, "id").await.map(Self)
    }
}
