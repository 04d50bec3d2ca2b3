//! The OpenAPI document. It names no prompt, so it needs no sign-in.

use axum::routing::get;
use axum::{Json, Router};
use utoipa::OpenApi;
use utoipa::openapi::Required;
use utoipa::openapi::path::{Operation, ParameterIn, PathItem, PathsMap};
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};

use super::describe::{json, text};
use super::{EVERYONE, TEAM};
use crate::Privilege;
use crate::error::Error;
use crate::service::model::{Detail, Status, Time};

#[derive(OpenApi)]
#[openapi(
    info(title = "Prompt studio", version = "1", description = "Overrides of an application's \
        prompts: each caller's own, their team's, and those for everyone. The application decides how callers sign in."),
    // Relative to this document, so that it holds under any prefix.
    servers((url = ".")),
    security(("bearer" = []), ()),
    paths(
        super::me, super::list_prompts, super::get_prompt, super::save_prompt, super::reset_prompt,
        super::copy_default, super::validate_prompt, super::preview_prompt, super::get_history,
        super::roll_back, super::list_orphans, super::delete_orphan, super::publish,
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
    add_shared(&mut document.paths.paths);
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
        for operation in operations(path) {
            operation.tags = None;
            operation.responses.responses.insert("default".to_owned(), failure.clone().into());
        }
    }
    document
}

fn operations(path: &mut PathItem) -> impl Iterator<Item = &mut Operation> {
    [&mut path.get, &mut path.put, &mut path.post, &mut path.delete].into_iter().flatten()
}

/// Repeats the routes of the caller's own overrides under `/shared`, where alone one can publish.
fn add_shared(paths: &mut PathsMap<String, PathItem>) {
    let mut common = paths.clone();
    common.retain(|path, _| path != "/me");
    paths.retain(|path, _| !path.ends_with("/publish"));
    let team = text("team", ParameterIn::Path, Required::True, "The caller's own team");
    for (prefix, whose, privilege, parameters) in [
        (EVERYONE, "everyone", Privilege::Publish, None),
        (TEAM, "team", Privilege::PublishTeam, Some(team)),
    ] {
        for (path, mut item) in common.clone() {
            for operation in operations(&mut item) {
                operation.operation_id.iter_mut().for_each(|id| *id += &format!("_for_{whose}"));
                operation.summary =
                    operation.summary.take().map(|own| own.replace("caller's", "shared"));
                let needs =
                    format!("Needs `{}`. A save changes only the draft.", privilege.as_str());
                operation.description = Some(needs);
                operation
                    .parameters
                    .get_or_insert_default()
                    .extend(parameters.iter().flatten().cloned().map(Into::into));
            }
            paths.insert(format!("{prefix}{path}"), item);
        }
    }
}
