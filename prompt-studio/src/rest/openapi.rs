//! The OpenAPI document. It names no prompt, so it needs no sign-in.

use std::collections::BTreeMap;

use axum::routing::get;
use axum::{Json, Router};
use utoipa::openapi::header::Header;
use utoipa::openapi::path::{Parameter, ParameterBuilder, ParameterIn};
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{Content, Object, Ref, RefOr, Required, Response, ResponseBuilder, Type};
use utoipa::{IntoParams, IntoResponses, OpenApi};

use super::extract::{IfMatch, Name};
use crate::error::Failure;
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
        super::roll_back,
    ),
    components(schemas(Detail, Failure, Status, Time)),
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

pub fn json(description: &str, schema: &str) -> ResponseBuilder {
    let content = Content::new(Some(Ref::from_schema_name(schema)));
    ResponseBuilder::new().description(description).content("application/json", content)
}

pub fn text(
    name: &str,
    place: ParameterIn,
    required: Required,
    description: &str,
) -> Vec<Parameter> {
    let parameter = ParameterBuilder::new().name(name).parameter_in(place).required(required);
    let schema = Object::with_type(Type::String);
    vec![parameter.description(Some(description)).schema(Some(schema)).build()]
}

/// A prompt with its ETag.
pub struct Tagged;

impl IntoResponses for Tagged {
    fn responses() -> BTreeMap<String, RefOr<Response>> {
        let mut tag = Header::default();
        tag.description = Some("The override's revision in quotes, or `\"0\"` for none".to_owned());
        let response = json("The prompt as it now stands", "Detail").header("ETag", tag);
        BTreeMap::from([("200".to_owned(), response.build().into())])
    }
}

impl IntoParams for Name {
    fn into_params(_: impl Fn() -> Option<ParameterIn>) -> Vec<Parameter> {
        text("type", ParameterIn::Path, Required::True, "The prompt's catalog name")
    }
}

impl IntoParams for IfMatch {
    fn into_params(_: impl Fn() -> Option<ParameterIn>) -> Vec<Parameter> {
        let description = "The ETag that the change is based on; 412 if it is stale";
        text("If-Match", ParameterIn::Header, Required::False, description)
    }
}
