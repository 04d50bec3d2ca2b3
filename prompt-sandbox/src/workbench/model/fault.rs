//! How a request to the model fails, and what to do about it.

use std::fmt;
use std::time::Duration;

use crate::error::{Code, Error};

/// Each text is the endpoint's or the system's own, short and without secrets. None has the URL.
#[derive(Debug)]
pub enum Fault {
    Unreachable(String),
    /// The TLS handshake failed.
    Untrusted(String),
    Status {
        code: u16,
        retry_after: Option<Duration>,
        said: String,
    },
    /// No reply began in this time.
    Silent(Duration),
    Stalled(Duration),
    Cut,
    /// An event stream with no chunk of a reply.
    Empty,
    NotAStream(String),
    Garbled(String),
    /// An error object in place of a chunk.
    Reported(String),
    /// The limit that the reply passed, in words.
    TooLong(String),
}

const CHECK_URL: &str = "an operator must check that its URL (`--llm-url`) is that of an \
                         OpenAI-compatible API, which usually ends in `/v1`";
const RAISE_TIMEOUT: &str = "try again, or have an operator raise the timeout (`--llm-timeout`)";

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let saying =
            |said: &str| if said.is_empty() { String::new() } else { format!(" “{said}”") };
        match self {
            Self::Unreachable(cause) => write!(
                f,
                "the model endpoint cannot be reached: {cause}; start it, or have an operator \
                 check its URL (`--llm-url`)"
            ),
            Self::Untrusted(cause) => write!(
                f,
                "TLS to the model endpoint failed: {cause}; an operator must add its certificate \
                 authority to the system's, or use an `http` URL (`--llm-url`) if it has no TLS"
            ),
            Self::Status { code, retry_after, said } => {
                let (what, fix) = meaning(*code);
                write!(f, "the model endpoint {what} (HTTP {code}{}); ", saying(said))?;
                match retry_after {
                    Some(wait) if matches!(code, 429 | 500..) => {
                        write!(f, "try again in {} s", wait.as_secs())
                    }
                    _ => f.write_str(fix),
                }
            }
            Self::Silent(time) => write!(
                f,
                "the model endpoint sent no reply in {} s; the model may still be loading, so \
                 {RAISE_TIMEOUT}",
                time.as_secs_f32()
            ),
            Self::Stalled(time) => write!(
                f,
                "the reply stalled for {} s and is incomplete; {RAISE_TIMEOUT}",
                time.as_secs_f32()
            ),
            Self::Cut => f.write_str(
                "the connection to the model endpoint ended before the reply was complete; try \
                 again, and check the endpoint's log if it repeats",
            ),
            Self::Empty => write!(
                f,
                "the model endpoint's stream ended without any reply; try again, and if it \
                 repeats, {CHECK_URL}"
            ),
            Self::NotAStream(said) => write!(
                f,
                "the model endpoint answered{} instead of an event stream; {CHECK_URL}",
                if said.is_empty() { " nothing".to_owned() } else { saying(said) }
            ),
            Self::Garbled(said) => write!(
                f,
                "the model endpoint sent something that is not in OpenAI's format{}; {CHECK_URL}",
                saying(said)
            ),
            Self::Reported(said) => write!(
                f,
                "the model endpoint reported an error{} during the reply; try again, or choose \
                 another model",
                saying(said)
            ),
            Self::TooLong(limit) => write!(
                f,
                "the reply was cut off at the limit of {limit}; ask for a shorter one, or choose \
                 another model"
            ),
        }
    }
}

fn meaning(code: u16) -> (&'static str, &'static str) {
    match code {
        300..=399 => (
            "redirects, and no redirect is followed",
            "an operator must give the final URL (`--llm-url`)",
        ),
        401 => (
            "refused the key",
            "an operator must set a valid one (`TYPED_PROMPT_LLM_KEY`) and start again",
        ),
        403 => ("forbids this request", "choose another model, or have an operator check the key"),
        404 => (
            "has no such model or path",
            "choose a model that it lists, or have an operator check its URL (`--llm-url`), which \
             usually ends in `/v1`",
        ),
        429 => ("is limiting requests", "wait and try again, or check the account's quota"),
        500.. => ("failed", "try again, and check the endpoint's log if it repeats"),
        _ => ("refused the request", "check the set's model, its tools and the prompts' length"),
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::new(Code::ModelFailed, fault.to_string())
    }
}
