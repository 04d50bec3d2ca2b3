//! The parts of a request, refused in the studio's own form of error.

use std::sync::Arc;

use axum::extract::{FromRequestParts, Path, Query};
use axum::http::header;
use axum::http::request::Parts;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
use crate::guard::SignedIn;
use crate::service::{Base, Editor, Service, Target, Viewer};

/// Marks the routes under `/shared`.
#[derive(Clone, Copy)]
pub enum Shared {
    Everyone,
    Team,
}

async fn target(parts: &mut Parts) -> Result<Target> {
    Ok(match parts.extensions.get() {
        None => Target::Own,
        Some(Shared::Everyone) => Target::Everyone,
        Some(Shared::Team) => Target::Team(path_parameter(parts, "team").await?),
    })
}

/// The last parameter of that name: the application's prefix may have its own, which come first.
pub async fn path_parameter(parts: &mut Parts, wanted: &str) -> Result<String> {
    let all = Path::<Vec<(String, String)>>::from_request_parts(parts, &()).await;
    let found = all.ok().and_then(|Path(all)| all.into_iter().rfind(|(name, _)| name == wanted));
    let message = "the path is not UTF-8; take names and ids from the lists";
    found.map(|(_, value)| value).ok_or_else(|| Error::bad_request(message))
}

impl FromRequestParts<Arc<Service>> for Viewer {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, service: &Arc<Service>) -> Result<Self> {
        let SignedIn(caller) = SignedIn::from_request_parts(parts, service).await?;
        Viewer::new(service, &caller, target(parts).await?)
    }
}

impl FromRequestParts<Arc<Service>> for Editor {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, service: &Arc<Service>) -> Result<Self> {
        let SignedIn(caller) = SignedIn::from_request_parts(parts, service).await?;
        Editor::new(service, &caller, target(parts).await?)
    }
}

/// The `{type}` of the path.
pub struct Name(pub String);

impl<S: Send + Sync> FromRequestParts<S> for Name {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        path_parameter(parts, "type").await.map(Self)
    }
}

/// The query string.
pub struct Parameters<T>(pub T);

impl<S: Sync, T: DeserializeOwned> FromRequestParts<S> for Parameters<T> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        let query = Query::try_from_uri(&parts.uri);
        query.map(|Query(query)| Self(query)).map_err(|error| Error::bad_request(error.body_text()))
    }
}

/// The revisions in `If-Match`.
pub struct IfMatch(pub Base);

impl<S: Sync> FromRequestParts<S> for IfMatch {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        let tags = if_match_tags(parts)?.filter(|tags| !tags.is_empty());
        Ok(Self(tags.map(|tags| tags.iter().filter_map(|tag| tag.parse().ok()).collect())))
    }
}

/// The tags in `If-Match`, without their quotes: `None` if it is absent, and no tags for `*`.
pub fn if_match_tags(parts: &Parts) -> Result<Option<Vec<&str>>> {
    let values = parts.headers.get_all(header::IF_MATCH).iter();
    let tags = values.flat_map(|value| value.to_str().unwrap_or_default().split(','));
    let tags = Vec::from_iter(tags.map(str::trim));
    if matches!(tags[..], [] | ["*"]) {
        return Ok((!tags.is_empty()).then(Vec::new));
    }
    let bare = tags.into_iter().map(|tag| {
        // Ours are letters and digits. A proxy that compresses a response weakens its tag, as nginx
        // does, or adds to its end, as in the `"3-gzip"` of Apache and Caddy.
        let tag = tag.strip_prefix("W/").unwrap_or(tag).strip_prefix('"')?.strip_suffix('"')?;
        tag.split(|c: char| !c.is_ascii_alphanumeric()).next()
    });
    let message = "`If-Match` is not an ETag; send one with its quotes, like `\"3\"`";
    bare.collect::<Option<_>>().map(Some).ok_or_else(|| Error::bad_request(message))
}
