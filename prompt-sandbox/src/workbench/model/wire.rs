//! One HTTP request to the endpoint, which is never repeated or redirected, and its bounded response.

use std::error::Error;
use std::io;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use reqwest::header::{self, HeaderMap};
use reqwest::{RequestBuilder, Response};
use rustls_platform_verifier::BuilderVerifierExt;
use serde_json::Value;

use super::address::Address;
use super::fault::Fault;
use super::secrets::Secrets;

const MAX_ERROR_BYTES: usize = 64 << 10;
/// Some endpoints describe each of hundreds of models at length.
const MAX_LIST_BYTES: usize = 8 << 20;
/// The status says enough, so the words that follow it are not waited for long.
const ERROR_BODY_TIMEOUT: Duration = Duration::from_secs(2);

pub fn client(address: &Address) -> Result<reqwest::Client, String> {
    let refuse = |cause: &dyn std::fmt::Display| {
        format!("cannot set up TLS for the model endpoint: {cause}; install CA certificates")
    };
    // Not installed as the process's default, which is the application's to choose.
    #[allow(deprecated, reason = "it lacks post-quantum key exchange, but is quick to build")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls = rustls::ClientConfig::builder_with_provider(provider);
    let tls = tls.with_safe_default_protocol_versions().map_err(|cause| refuse(&cause))?;
    // Plain HTTP must work on a machine without certificates.
    let tls = match address.is_https() {
        true => tls.with_platform_verifier().map_err(|cause| refuse(&cause))?,
        false => tls.with_root_certificates(rustls::RootCertStore::empty()),
    };
    let builder = reqwest::Client::builder();
    let builder = if address.is_local() { builder.no_proxy() } else { builder };
    builder
        .tls_backend_preconfigured(tls.with_no_client_auth())
        .default_headers(address.headers.clone())
        .redirect(reqwest::redirect::Policy::none())
        .retry(reqwest::retry::never())
        .user_agent(concat!("typed-prompt/", env!("CARGO_PKG_VERSION")))
        .build()
        .map_err(|cause| refuse(&cause))
}

pub async fn json(request: RequestBuilder, secrets: &Secrets) -> Result<Value, Fault> {
    let bytes = read_past(send(request, secrets).await?, MAX_LIST_BYTES).await?;
    if bytes.len() > MAX_LIST_BYTES {
        return Err(Fault::TooLong(format!("{} MiB", MAX_LIST_BYTES >> 20)));
    }
    serde_json::from_slice(&bytes).map_err(|_| Fault::Garbled(secrets.quote_bytes(&bytes)))
}

pub async fn event_stream(request: RequestBuilder, secrets: &Secrets) -> Result<Response, Fault> {
    let response = send(request, secrets).await?;
    match is_event_stream(response.headers()) {
        true => Ok(response),
        false => Err(Fault::NotAStream(quote_body(response, secrets).await)),
    }
}

async fn send(request: RequestBuilder, secrets: &Secrets) -> Result<Response, Fault> {
    let response = request.send().await.map_err(|error| unsent(error, secrets))?;
    if response.status().is_success() {
        return Ok(response);
    }
    let (code, retry_after) = (response.status().as_u16(), retry_after(response.headers()));
    // A refusal of a key tends to quote a part of it.
    let said = if code == 401 { String::new() } else { quote_body(response, secrets).await };
    Err(Fault::Status { code, retry_after, said })
}

async fn quote_body(response: Response, secrets: &Secrets) -> String {
    match tokio::time::timeout(ERROR_BODY_TIMEOUT, read_past(response, MAX_ERROR_BYTES)).await {
        Ok(Ok(bytes)) => secrets.quote_bytes(&bytes),
        // It may stop within a secret, which could then not be recognised.
        _ => String::new(),
    }
}

/// The innermost cause is the one that helps, and has no URL.
fn unsent(error: reqwest::Error, secrets: &Secrets) -> Fault {
    let error = error.without_url();
    let cause = innermost(&error);
    let words = secrets.quote_text(&cause.to_string());
    if cause.is::<rustls::Error>() { Fault::Untrusted(words) } else { Fault::Unreachable(words) }
}

/// `source` passes over the error that an `io::Error` wraps.
fn innermost<'e>(error: &'e (dyn Error + 'static)) -> &'e (dyn Error + 'static) {
    match error.downcast_ref().and_then(io::Error::get_ref) {
        Some(wrapped) => innermost(wrapped),
        None => error.source().map_or(error, innermost),
    }
}

/// Reads to the end, or until there is more than `limit`.
async fn read_past(mut response: Response, limit: usize) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::new();
    while bytes.len() <= limit
        && let Some(chunk) = response.chunk().await.map_err(|_| Fault::Cut)?
    {
        bytes.extend(chunk);
    }
    Ok(bytes)
}

fn text(headers: &HeaderMap, name: header::HeaderName) -> Option<&str> {
    Some(headers.get(name)?.to_str().ok()?.trim())
}

fn is_event_stream(headers: &HeaderMap) -> bool {
    let essence = text(headers, header::CONTENT_TYPE).and_then(|value| value.split(';').next());
    essence.is_some_and(|essence| essence.trim().eq_ignore_ascii_case("text/event-stream"))
}

/// Seconds or a date, rounded up to seconds. A date counts from the endpoint's own clock.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let date = |name| httpdate::parse_http_date(text(headers, name)?).ok();
    let seconds = text(headers, header::RETRY_AFTER)?.parse().ok().or_else(|| {
        let now = date(header::DATE).unwrap_or_else(SystemTime::now);
        Some(date(header::RETRY_AFTER)?.duration_since(now).unwrap_or_default().as_secs_f64())
    });
    Duration::try_from_secs_f64(f64::ceil(seconds?)).ok()
}
