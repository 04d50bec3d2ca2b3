//! The routes of prompt sets.

use std::collections::BTreeMap;

use axum::Json;
use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::openapi::header::Header;
use utoipa::openapi::path::{Parameter, ParameterIn};
use utoipa::openapi::{self, RefOr, Required};
use utoipa::{IntoParams, IntoResponses, ToSchema};

use super::{Editor, Id, Viewer, path_parameter};
use crate::error::{Error, Result};
use crate::guard::JsonBody;
use crate::rest::extract::{Parameters, if_match_tags};
use crate::rest::openapi::{json, text};
use crate::sandbox::disk::sets::{Change, Expected, SetList, Sets, Stored};
use crate::sandbox::json::Members;
use crate::sandbox::messages::check_set;
use crate::sandbox::name::SetName;
use crate::sandbox::set::PromptSet;

impl<S: Sync> FromRequestParts<S> for SetName {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        Self::new(&path_parameter(parts, "name").await?)
    }
}

impl IntoParams for SetName {
    fn into_params(_: impl Fn() -> Option<ParameterIn>) -> Vec<Parameter> {
        text("name", ParameterIn::Path, Required::True, "ASCII letters, digits, `-` and `_`")
    }
}

impl<S: Sync> FromRequestParts<S> for Expected {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        match (if_match_tags(parts)?, parts.headers.get(header::IF_NONE_MATCH)) {
            (None, None) => Ok(Self::Anything),
            (Some(tags), None) if tags.is_empty() => Ok(Self::Something),
            (Some(tags), None) => Ok(Self::OneOf(tags.into_iter().map(str::to_owned).collect())),
            (None, Some(value)) if value == "*" => Ok(Self::Nothing),
            _ => Err(Error::bad_request("`If-None-Match` must be `*`, and without `If-Match`")),
        }
    }
}

impl IntoParams for Expected {
    fn into_params(_: impl Fn() -> Option<ParameterIn>) -> Vec<Parameter> {
        let headers = [
            ("If-Match", "The ETag that the change is based on; 412 if it is stale"),
            ("If-None-Match", "`*` to create only; 412 if the set exists"),
        ];
        let parameter = |(name, about)| text(name, ParameterIn::Header, Required::False, about);
        headers.into_iter().flat_map(parameter).collect()
    }
}

impl IntoResponse for Stored {
    fn into_response(self) -> Response {
        ([(header::ETAG, format!("\"{}\"", self.tag))], Json(self.set)).into_response()
    }
}

impl IntoResponses for Stored {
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
#[utoipa::path(get, path = "/promptsets/{name}", params(SetName), responses(Stored))]
pub(super) async fn get_set(viewer: Viewer, name: SetName) -> Result<Stored> {
    viewer.compute(move |viewer| Sets::open(&viewer.home)?.get(&name)).await
}

/// Check, save and commit a set.
///
/// Stored keys that the body does not mention are kept, and null removes one. Needs
/// `settings.prompts.edit`.
#[utoipa::path(put, path = "/promptsets/{name}", params(SetName, Expected),
    request_body = PromptSet, responses(Stored))]
pub(super) async fn save_set(
    editor: Editor,
    name: SetName,
    expected: Expected,
    JsonBody(change): JsonBody<Members>,
) -> Result<Stored> {
    let save = move |editor: &Editor| {
        let check = |set: &_| check_set(set, &editor.service.overrides);
        Sets::open(&editor.home)?.save(&name, change, &expected, check)
    };
    editor.compute(save).await
}

/// Delete a set, and keep its history.
///
/// Needs `settings.prompts.edit`.
#[utoipa::path(delete, path = "/promptsets/{name}", params(SetName, Expected),
    responses((status = 204, description = "It is deleted")))]
pub(super) async fn delete_set(
    editor: Editor,
    name: SetName,
    expected: Expected,
) -> Result<StatusCode> {
    editor.compute(move |editor| Sets::open(&editor.home)?.delete(&name, &expected)).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// List the commits that changed a set.
///
/// Needs `settings.prompts.view`.
#[utoipa::path(get, path = "/promptsets/{name}/history", params(SetName, HistoryQuery),
    responses((status = 200, description = "One page of changes", body = SetHistory)))]
pub(super) async fn get_set_history(
    viewer: Viewer,
    name: SetName,
    Parameters(HistoryQuery { before }): Parameters<HistoryQuery>,
) -> Result<Json<SetHistory>> {
    let list = move |viewer: &Viewer| Sets::open(&viewer.home)?.changes(&name, before.as_deref());
    Ok(Json(SetHistory { history: viewer.compute(list).await? }))
}

/// Read a set as of a commit.
///
/// Needs `settings.prompts.view`.
#[utoipa::path(get, path = "/promptsets/{name}/history/{id}",
    params(SetName, ("id" = String, Path, description = "The id of a change")),
    responses((status = 200, description = "The set as it was", body = PromptSet)))]
pub(super) async fn get_set_version(
    viewer: Viewer,
    name: SetName,
    Id(id): Id,
) -> Result<Json<PromptSet>> {
    viewer.compute(move |viewer| Sets::open(&viewer.home)?.version(&name, &id)).await.map(Json)
}

/// Check an earlier version again, and save it as a new commit.
///
/// Needs `settings.prompts.edit`.
#[utoipa::path(post, path = "/promptsets/{name}/restore", params(SetName, Expected),
    request_body = Restore, responses(Stored))]
pub(super) async fn restore_set(
    editor: Editor,
    name: SetName,
    expected: Expected,
    JsonBody(Restore { id }): JsonBody<Restore>,
) -> Result<Stored> {
    let restore = move |editor: &Editor| {
        let check = |set: &_| check_set(set, &editor.service.overrides);
        Sets::open(&editor.home)?.restore(&name, &id, &expected, check)
    };
    editor.compute(restore).await
}
