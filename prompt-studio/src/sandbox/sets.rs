//! The routes of prompt sets.

use std::collections::BTreeMap;

use axum::Json;
use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use prompt_sandbox::workbench::disk::sets::{Change, Expected, SetList, Sets, Stored};
use prompt_sandbox::workbench::json::Members;
use prompt_sandbox::workbench::messages::check_set;
use prompt_sandbox::workbench::name::SetName;
use prompt_sandbox::workbench::set::PromptSet;
use serde::{Deserialize, Serialize};
use utoipa::openapi::header::Header;
use utoipa::openapi::path::{Parameter, ParameterIn};
use utoipa::openapi::{self, RefOr, Required};
use utoipa::{IntoParams, IntoResponses, ToSchema};

use super::extract::{Editor, Id, Viewer};
use crate::error::{Error, Result};
use crate::guard::JsonBody;
use crate::rest::describe::{json, text};
use crate::rest::extract::{Parameters, if_match_tags, path_parameter};

/// The `{name}` of the path.
pub(super) struct Name(SetName);

impl<S: Sync> FromRequestParts<S> for Name {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        Ok(Self(SetName::new(&path_parameter(parts, "name").await?)?))
    }
}

impl IntoParams for Name {
    fn into_params(_: impl Fn() -> Option<ParameterIn>) -> Vec<Parameter> {
        text("name", ParameterIn::Path, Required::True, "ASCII letters, digits, `-` and `_`")
    }
}

/// `If-Match` and `If-None-Match`.
pub(super) struct Precondition(Expected);

impl<S: Sync> FromRequestParts<S> for Precondition {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        match (if_match_tags(parts)?, parts.headers.get(header::IF_NONE_MATCH)) {
            (None, None) => Ok(Expected::Anything),
            (Some(tags), None) if tags.is_empty() => Ok(Expected::Something),
            (Some(tags), None) => {
                Ok(Expected::OneOf(tags.into_iter().map(str::to_owned).collect()))
            }
            (None, Some(value)) if value == "*" => Ok(Expected::Nothing),
            _ => Err(Error::bad_request("`If-None-Match` must be `*`, and without `If-Match`")),
        }
        .map(Self)
    }
}

impl IntoParams for Precondition {
    fn into_params(_: impl Fn() -> Option<ParameterIn>) -> Vec<Parameter> {
        let headers = [
            ("If-Match", "The ETag that the change is based on; 412 if it is stale"),
            ("If-None-Match", "`*` to create only; 412 if the set exists"),
        ];
        let parameter = |(name, about)| text(name, ParameterIn::Header, Required::False, about);
        headers.into_iter().flat_map(parameter).collect()
    }
}

/// A set with its ETag.
pub(super) struct Tagged(Stored);

impl IntoResponse for Tagged {
    fn into_response(self) -> Response {
        ([(header::ETAG, format!("\"{}\"", self.0.tag))], Json(self.0.set)).into_response()
    }
}

impl IntoResponses for Tagged {
    fn responses() -> BTreeMap<String, RefOr<openapi::Response>> {
        let mut tag = Header::default();
        tag.description = Some("The hash of the set's file, in quotes".to_owned());
        let response = json("The set as it now stands", "PromptSet").header("ETag", tag);
        BTreeMap::from([("200".to_owned(), response.build().into())])
    }
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct HistoryQuery {
    /// Only changes before the one with this id.
    before: Option<String>,
}

/// At most 200 changes, newest first.
#[derive(Serialize, ToSchema)]
pub(super) struct SetHistory {
    history: Vec<Change>,
}

/// The version to restore.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Restore {
    id: String,
}

/// List the caller's prompt sets.
///
/// Needs `settings.prompts.view`.
#[utoipa::path(get, path = "/promptsets/",
    responses((status = 200, description = "The sets, and the files that are none", body = SetList)))]
pub(super) async fn list_sets(viewer: Viewer) -> Result<Json<SetList>> {
    viewer.compute(|viewer| Ok(Json(Sets::open(&viewer.home)?.list()))).await
}

/// Read a set.
///
/// Needs `settings.prompts.view`.
#[utoipa::path(get, path = "/promptsets/{name}", params(Name), responses(Tagged))]
pub(super) async fn get_set(viewer: Viewer, Name(name): Name) -> Result<Tagged> {
    viewer.compute(move |viewer| Sets::open(&viewer.home)?.get(&name)).await.map(Tagged)
}

/// Check, save and commit a set.
///
/// Stored keys that the body does not mention are kept, and null removes one. Needs
/// `settings.prompts.edit`.
#[utoipa::path(put, path = "/promptsets/{name}", params(Name, Precondition),
    request_body = PromptSet, responses(Tagged))]
pub(super) async fn save_set(
    editor: Editor,
    Name(name): Name,
    Precondition(expected): Precondition,
    JsonBody(change): JsonBody<Members>,
) -> Result<Tagged> {
    let save = move |editor: &Editor| {
        let check = |set: &_| check_set(set, &editor.service.overrides);
        Sets::open(&editor.home)?.save(&name, change, &expected, check)
    };
    editor.compute(save).await.map(Tagged)
}

/// Delete a set, and keep its history.
///
/// Needs `settings.prompts.edit`.
#[utoipa::path(delete, path = "/promptsets/{name}", params(Name, Precondition),
    responses((status = 204, description = "It is deleted")))]
pub(super) async fn delete_set(
    editor: Editor,
    Name(name): Name,
    Precondition(expected): Precondition,
) -> Result<StatusCode> {
    editor.compute(move |editor| Sets::open(&editor.home)?.delete(&name, &expected)).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// List the commits that changed a set.
///
/// Needs `settings.prompts.view`.
#[utoipa::path(get, path = "/promptsets/{name}/history", params(Name, HistoryQuery),
    responses((status = 200, description = "One page of changes", body = SetHistory)))]
pub(super) async fn get_set_history(
    viewer: Viewer,
    Name(name): Name,
    Parameters(HistoryQuery { before }): Parameters<HistoryQuery>,
) -> Result<Json<SetHistory>> {
    let list = move |viewer: &Viewer| Sets::open(&viewer.home)?.changes(&name, before.as_deref());
    Ok(Json(SetHistory { history: viewer.compute(list).await? }))
}

/// Read a set as of a commit.
///
/// Needs `settings.prompts.view`.
#[utoipa::path(get, path = "/promptsets/{name}/history/{id}",
    params(Name, ("id" = String, Path, description = "The id of a change")),
    responses((status = 200, description = "The set as it was", body = PromptSet)))]
pub(super) async fn get_set_version(
    viewer: Viewer,
    Name(name): Name,
    Id(id): Id,
) -> Result<Json<PromptSet>> {
    viewer.compute(move |viewer| Sets::open(&viewer.home)?.version(&name, &id)).await.map(Json)
}

/// Check an earlier version again, and save it as a new commit.
///
/// Needs `settings.prompts.edit`.
#[utoipa::path(post, path = "/promptsets/{name}/restore", params(Name, Precondition),
    request_body = Restore, responses(Tagged))]
pub(super) async fn restore_set(
    editor: Editor,
    Name(name): Name,
    Precondition(expected): Precondition,
    JsonBody(Restore { id }): JsonBody<Restore>,
) -> Result<Tagged> {
    let restore = move |editor: &Editor| {
        let check = |set: &_| check_set(set, &editor.service.overrides);
        Sets::open(&editor.home)?.restore(&name, &id, &expected, check)
    };
    editor.compute(restore).await.map(Tagged)
}
