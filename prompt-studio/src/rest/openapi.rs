//! The OpenAPI document. It names no prompt, so it needs no sign-in.

use axum::routing::get;
use axum::{Json, Router};
use utoipa::OpenApi;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};

use super::describe::json;
use crate::error::Error;
use crate::service::model::{Detail, Status, Time};

#[derive(OpenApi)]
#[openapi(
    info(title = "Prompt studio", version = "1", description = "Each caller's own overrides of an \
        application's prompts. The application decides how callers sign in."),
    // Relative to this document, so that it holds under any prefix.
    servers((url = ".")),
    security(("bearer" = []), ()),
    paths(
        super::me, super::list_prompts, super::get_prompt, super::save_prompt, super::reset_prompt,
        super::copy_default, super::validate_prompt, super::preview_prompt, super::get_history,
        super::roll_back, super::list_orphans, super::delete_orphan,
    ),
    components(schemas(Detail, Error, Status, Time)),
)]
struct Api;

/// Makes the part of the document that describes further routes.
pub type Part = fn() -> utoipa::openapi::OpenApi;

pub fn routes(more: Option<Part>) -> Router {
    Router::new().route("/api/v1/openapi.json", get(async move || Json(document(more))))
}

fn document(more: Option<Part>) -> utoipa::openapi::OpenApi {
    let mut document = Api::openapi();
    if let Some(more) = more {
        document.merge(more());
    }
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    document.components.get_or_insert_default().add_security_scheme("bearer", bearer);
    let meaning = "400 `bad_request`, 401 `unauthenticated`, 403 `forbidden` or `locked`, \
                   404 `unknown_type` or `not_found`, 412 `conflict`, 413 `too_large`, \
                   415 `bad_request`, 422 `invalid_body`, `invalid_data` or `damaged`, \
                   429 `busy`, 502 `model_failed`, 503 `unavailable` or `no_model`";
    let failure = json(meaning, "Failure").build();
    for path in document.paths.paths.values_mut() {
        let operations = [&mut path.get, &mut path.put, &mut path.post, &mut path.delete];
        for operation in operations.into_iter().flatten() {
            operation.tags = None;
            operation.responses.responses.insert("default".to_owned(), failure.clone().into());
        }
    }
    document
}
