//! What every request must pass, and what every response carries.

use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;
use serde::de::DeserializeOwned;

use crate::Caller;
use crate::error::{Code, Error, Result};

/// Room for a template of the default 1 MiB after JSON escaping, and for its preview data.
pub const REQUEST_BYTES: usize = 4 << 20;

const POLICY: &str = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; \
                      base-uri 'none'; form-action 'none'";

/// The caller that the application named.
pub struct SignedIn(pub Caller);

impl<S: Sync> FromRequestParts<S> for SignedIn {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        let message = "nobody is signed in; sign in and repeat the request";
        let caller = parts.extensions.get().cloned();
        caller.map(Self).ok_or_else(|| Error::new(Code::Unauthenticated, message))
    }
}

/// Refuses what the headers alone condemn, before any of the body is read.
pub async fn admit(_: SignedIn, request: Request, next: Next) -> Result<Response> {
    let headers = request.headers();
    if !request.method().is_safe() {
        if !is_same_origin(&request) {
            let message = "the request comes from another origin; send it from the studio's own \
                           page, or from outside a browser";
            return Err(Error::new(Code::Forbidden, message));
        }
        // A form always names its type, so this stops one even on a route that reads no body.
        if request.method() == Method::POST && headers.contains_key(header::CONTENT_TYPE) {
            require_json(headers)?;
        }
    }
    let length = text(headers, header::CONTENT_LENGTH).and_then(|text| text.parse::<u64>().ok());
    if length.is_some_and(|length| length > REQUEST_BYTES as u64) {
        return Err(too_large());
    }
    Ok(next.run(request).await)
}

/// Scripts can set neither header. A request with neither is not from a browser, so it carries no
/// cookie that its sender did not choose.
fn is_same_origin(request: &Request) -> bool {
    let headers = request.headers();
    // Preferred, because it stays true behind a proxy that rewrites `Host`.
    if let Some(site) = headers.get("sec-fetch-site") {
        return site == "same-origin" || site == "none";
    }
    if !headers.contains_key(header::ORIGIN) {
        return true;
    }
    let origin = text(headers, header::ORIGIN).and_then(|origin| origin.split_once("://"));
    let host = text(headers, header::HOST).or_else(|| Some(request.uri().authority()?.as_str()));
    origin.zip(host).is_some_and(|((_, origin), host)| origin.eq_ignore_ascii_case(host))
}

fn text(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

fn require_json(headers: &HeaderMap) -> Result<()> {
    let essence = text(headers, header::CONTENT_TYPE).and_then(|value| value.split(';').next());
    if essence.is_some_and(|essence| essence.trim().eq_ignore_ascii_case("application/json")) {
        return Ok(());
    }
    let message = "the request is not marked as JSON; send `Content-Type: application/json`";
    Err(Error::bad_request(message).with_status(StatusCode::UNSUPPORTED_MEDIA_TYPE))
}

fn too_large() -> Error {
    let most = REQUEST_BYTES >> 20;
    let message = format!("the request is over {most} MiB; shorten the template or the data");
    Error::new(Code::TooLarge, message)
}

/// A JSON request body, refused in the studio's own form of error.
pub struct JsonBody<T>(pub T);

impl<S: Send + Sync, T: DeserializeOwned> FromRequest<S> for JsonBody<T> {
    type Rejection = Error;

    async fn from_request(request: Request, state: &S) -> Result<Self> {
        require_json(request.headers())?;
        let bytes = Bytes::from_request(request, state).await.map_err(|refusal| {
            match refusal.status() {
                StatusCode::PAYLOAD_TOO_LARGE => too_large(),
                _ => Error::bad_request("the request broke off; send it again"),
            }
        })?;
        serde_json::from_slice(&bytes).map(Self).map_err(|error| {
            Error::bad_request(format!(
                "the request is not the JSON that this route takes: {error}"
            ))
        })
    }
}

pub async fn no_route() -> Error {
    Error::new(Code::NotFound, "there is no such route; `api/v1/openapi.json` lists them")
}

pub async fn wrong_method(method: Method) -> Error {
    let message = format!("this route does not take {method}; use one in the `Allow` header");
    Error::bad_request(message).with_status(StatusCode::METHOD_NOT_ALLOWED)
}

pub async fn harden(mut response: Response) -> Response {
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // `no-referrer` would make browsers send `Origin: null` to the studio itself.
        (header::REFERRER_POLICY, "same-origin"),
        // An ETag here is one user's revision, and says nothing of the default or of other users.
        (header::CACHE_CONTROL, "no-store"),
    ];
    for (name, value) in headers {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
