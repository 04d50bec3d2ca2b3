//! The transport under `async-openai`: one request to one URL, and a response that is bounded and
//! safe to hand on. The library logs what it cannot parse, and its event parser panics on a BOM
//! and reads a long line again with every packet.

use std::error::Error;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use async_openai::error::OpenAIError;
use async_openai::middleware::HttpRequestFactory;
use futures_util::stream;
use reqwest::header::{self, HeaderMap};
use reqwest::{Body, Response};
use rustls_platform_verifier::BuilderVerifierExt;
use serde_json::Value;

use super::Fault;
use super::secrets::Secrets;

const MOST_ERROR_BYTES: usize = 64 << 10;
/// Some endpoints describe each of hundreds of models at length.
const MOST_LIST_BYTES: usize = 8 << 20;
const MOST_LINE_BYTES: usize = 8 << 20;
/// A chunk has some 250 bytes around each token.
const MOST_STREAM_BYTES: usize = 128 << 20;
/// The status says enough, so the words that follow it are not waited for long.
const ERROR_BODY_TIMEOUT: Duration = Duration::from_secs(2);

pub fn client(is_https: bool) -> Result<reqwest::Client, String> {
    let refuse = |cause: &dyn std::fmt::Display| {
        format!("cannot set up TLS for the model endpoint: {cause}; install CA certificates")
    };
    // Not installed as the process's default, which is the application's to choose.
    #[allow(deprecated, reason = "it lacks post-quantum key exchange, but is quick to build")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls = rustls::ClientConfig::builder_with_provider(provider);
    let tls = tls.with_safe_default_protocol_versions().map_err(|cause| refuse(&cause))?;
    // Plain HTTP must work on a machine without certificates.
    let tls = match is_https {
        true => tls.with_platform_verifier().map_err(|cause| refuse(&cause))?,
        false => tls.with_root_certificates(rustls::RootCertStore::empty()),
    };
    reqwest::Client::builder()
        .tls_backend_preconfigured(tls.with_no_client_auth())
        .no_proxy()
        .redirect(reqwest::redirect::Policy::none())
        .retry(reqwest::retry::never())
        .user_agent(concat!("typed-prompt/", env!("CARGO_PKG_VERSION")))
        .build()
        .map_err(|cause| refuse(&cause))
}

#[derive(Clone, Copy)]
pub enum Kind {
    List,
    Stream,
}

/// One request, and what the library's errors would not tell of it.
pub struct Exchange {
    kind: Kind,
    secrets: Arc<Secrets>,
    fault: Mutex<Option<Fault>>,
    reached_the_end: AtomicBool,
}

impl Exchange {
    pub fn new(kind: Kind, secrets: Arc<Secrets>) -> Self {
        Self { kind, secrets, fault: Mutex::default(), reached_the_end: AtomicBool::new(false) }
    }

    /// Why the library gave an error.
    pub fn fault(&self) -> Fault {
        let noted = self.fault.lock().unwrap_or_else(PoisonError::into_inner).take();
        noted.unwrap_or(Fault::Garbled(String::new()))
    }

    pub fn fault_in_stream(&self, error: OpenAIError) -> Fault {
        match error {
            OpenAIError::JSONDeserialize(_, data) => Fault::Garbled(self.secrets.quote_text(&data)),
            _ => self.fault(),
        }
    }

    pub fn reached_the_end(&self) -> bool {
        self.reached_the_end.load(Ordering::Acquire)
    }

    fn note(&self, fault: Fault) -> io::Error {
        *self.fault.lock().unwrap_or_else(PoisonError::into_inner) = Some(fault);
        io::ErrorKind::Other.into()
    }

    pub async fn send(
        self: Arc<Self>,
        http: reqwest::Client,
        request: HttpRequestFactory,
    ) -> Result<Response, OpenAIError> {
        let body = self.fetch(&http, request.build().await?).await;
        let body = body.map_err(|fault| OpenAIError::Boxed(self.note(fault).into()))?;
        Ok(axum::http::Response::new(body).into())
    }

    async fn fetch(
        self: &Arc<Self>,
        http: &reqwest::Client,
        request: reqwest::Request,
    ) -> Result<Body, Fault> {
        let mut response = http.execute(request).await.map_err(|error| self.unsent(error))?;
        if !response.status().is_success() {
            let (code, retry_after) = (response.status().as_u16(), retry_after(response.headers()));
            // A refusal of a key tends to quote a part of it.
            let said = if code == 401 { String::new() } else { self.said(response).await };
            return Err(Fault::Status { code, retry_after, said });
        }
        match self.kind {
            Kind::List => {
                let mut bytes = Vec::new();
                read_past(&mut response, MOST_LIST_BYTES, &mut bytes).await?;
                if bytes.len() > MOST_LIST_BYTES {
                    return Err(Fault::TooLong(format!("{} MiB", MOST_LIST_BYTES >> 20)));
                }
                match serde_json::from_slice::<Value>(&bytes) {
                    Ok(_) => Ok(bytes.into()),
                    Err(_) => Err(Fault::Garbled(self.secrets.quote_bytes(&bytes))),
                }
            }
            Kind::Stream if is_event_stream(response.headers()) => {
                let lines = Lines { response, buffer: Vec::new(), start: 0, searched: 0, total: 0 };
                let lines =
                    stream::try_unfold((lines, Arc::clone(self)), |(mut lines, this)| async {
                        let line =
                            this.next_line(&mut lines).await.map_err(|fault| this.note(fault))?;
                        Ok::<_, io::Error>(line.map(|line| (line, (lines, this))))
                    });
                Ok(Body::wrap_stream(lines))
            }
            Kind::Stream => Err(Fault::NotAStream(self.said(response).await)),
        }
    }

    async fn next_line(&self, lines: &mut Lines) -> Result<Option<String>, Fault> {
        let Some(line) = lines.next().await? else {
            self.reached_the_end.store(true, Ordering::Release);
            return Ok(None);
        };
        let line = str::from_utf8(line).map_err(|_| Fault::Garbled(String::new()))?;
        let line = line.trim_start_matches('\u{feff}');
        Ok(Some(match line.strip_prefix("data:") {
            // A keep-alive, which the library would parse as a chunk. A comment ends as it does.
            Some(data) if data.trim().is_empty() => format!(":{data}"),
            Some(data)
                if data.trim() != "[DONE]" && serde_json::from_str::<Value>(data).is_err() =>
            {
                format!("data:{}", self.secrets.hide(data))
            }
            // Not events, but how some endpoints report a failure in mid-stream.
            None if line.starts_with("{\"error\"") || line.starts_with("error:") => {
                let error = line.strip_prefix("error:").unwrap_or(line);
                return Err(Fault::Reported(self.secrets.quote_bytes(error.as_bytes())));
            }
            _ => line.to_owned(),
        }))
    }

    async fn said(&self, mut response: Response) -> String {
        let mut bytes = Vec::new();
        let reading = read_past(&mut response, MOST_ERROR_BYTES, &mut bytes);
        match tokio::time::timeout(ERROR_BODY_TIMEOUT, reading).await {
            Ok(Ok(())) => self.secrets.quote_bytes(&bytes),
            // It may stop within a secret, which could then not be recognised.
            _ => String::new(),
        }
    }

    /// The innermost cause is the one that helps, and has no URL.
    fn unsent(&self, error: reqwest::Error) -> Fault {
        let error = error.without_url();
        let cause = innermost(&error);
        let words = self.secrets.quote_text(&cause.to_string());
        if cause.is::<rustls::Error>() {
            Fault::Untrusted(words)
        } else {
            Fault::Unreachable(words)
        }
    }
}

/// `source` passes over the error that an `io::Error` wraps.
fn innermost<'e>(error: &'e (dyn Error + 'static)) -> &'e (dyn Error + 'static) {
    match error.downcast_ref().and_then(io::Error::get_ref) {
        Some(wrapped) => innermost(wrapped),
        None => error.source().map_or(error, innermost),
    }
}

/// Reads to the end, or until there is more than `most`.
async fn read_past(response: &mut Response, most: usize, bytes: &mut Vec<u8>) -> Result<(), Fault> {
    while bytes.len() <= most
        && let Some(chunk) = response.chunk().await.map_err(|_| Fault::Cut)?
    {
        bytes.extend(chunk);
    }
    Ok(())
}

struct Lines {
    response: Response,
    buffer: Vec<u8>,
    /// Where the next line starts in the buffer.
    start: usize,
    /// Up to where that line is known not to end.
    searched: usize,
    total: usize,
}

impl Lines {
    /// The next line with its ending. One that never ends is no part of an event.
    async fn next(&mut self) -> Result<Option<&[u8]>, Fault> {
        loop {
            let unsearched = &self.buffer[self.searched..];
            if let Some(at) = unsearched.iter().position(|byte| matches!(byte, b'\n' | b'\r')) {
                self.searched += at + 1;
                let start = std::mem::replace(&mut self.start, self.searched);
                return Ok(Some(&self.buffer[start..self.searched]));
            }
            self.buffer.drain(..std::mem::take(&mut self.start));
            self.searched = self.buffer.len();
            if self.searched > MOST_LINE_BYTES {
                return Err(Fault::TooLong(format!("{} MiB for a line", MOST_LINE_BYTES >> 20)));
            }
            if self.total > MOST_STREAM_BYTES {
                return Err(Fault::TooLong(format!("{} MiB of events", MOST_STREAM_BYTES >> 20)));
            }
            let Some(chunk) = self.response.chunk().await.map_err(|_| Fault::Cut)? else {
                return Ok(None);
            };
            self.total += chunk.len();
            self.buffer.extend_from_slice(&chunk);
        }
    }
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
