//! What the operator sets up: a folder, a model endpoint and tools.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::disk::{Home, check_account};
use super::model::Endpoint;
use super::slots::Slots;
use super::tools::{self, MAX_TOOLS_BYTES, Tool};
use crate::error::{Code, Error, Result};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(120);
const MAX_TIMEOUT: Duration = Duration::from_secs(24 * 60 * 60);

/// Where users keep prompt sets and try them against a model. It is cheap to clone.
#[derive(Clone)]
pub struct Sandbox(Arc<Setup>);

/// The inside of a [`Sandbox`], apart from it so that applications see none of these methods.
pub struct Setup {
    data_dir: PathBuf,
    endpoint: Option<Arc<Endpoint>>,
    pub tools: Vec<Tool>,
    pub(super) slots: Slots,
}

impl Sandbox {
    /// Each user's files go under `sandbox` in `data_dir`, which is created on first use.
    pub fn builder(data_dir: impl Into<PathBuf>) -> SandboxBuilder {
        let data_dir = data_dir.into();
        SandboxBuilder { data_dir, url: None, key: None, timeout: DEFAULT_TIMEOUT, tools: None }
    }
}

impl Setup {
    pub fn of(sandbox: &Sandbox) -> &Self {
        &sandbox.0
    }

    pub fn home(&self, user: &str) -> Result<Home> {
        Home::new(&self.data_dir, user)
    }

    pub fn has_endpoint(&self) -> bool {
        self.endpoint.is_some()
    }

    /// The ids that the endpoint lists, sorted.
    pub async fn models(&self) -> Result<Vec<String>> {
        Ok(self.endpoint()?.models().await?)
    }

    pub(super) fn endpoint(&self) -> Result<&Arc<Endpoint>> {
        let message = "no model is connected; start an OpenAI-compatible server, such as `ollama \
                       serve`, and give the studio its URL, as in `--llm-url \
                       http://127.0.0.1:11434/v1`";
        self.endpoint.as_ref().ok_or_else(|| Error::new(Code::NoModel, message))
    }
}

impl fmt::Debug for Sandbox {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sandbox").field("data_dir", &self.0.data_dir).finish_non_exhaustive()
    }
}

/// The settings of a [`Sandbox`]. Of the environment it reads only the proxy variables, such
/// as `HTTPS_PROXY`, and those only if the URL is not on this machine.
#[must_use]
pub struct SandboxBuilder {
    data_dir: PathBuf,
    url: Option<String>,
    key: Option<String>,
    timeout: Duration,
    tools: Option<PathBuf>,
}

impl SandboxBuilder {
    /// The base URL of an OpenAI-compatible API, such as `http://127.0.0.1:11434/v1`. Without one,
    /// everything but test runs and chats works.
    pub fn llm_url(self, url: impl Into<String>) -> Self {
        Self { url: Some(url.into()), ..self }
    }

    /// The key that is sent to that URL, as a bearer token. A blank one is none.
    pub fn llm_key(self, key: impl Into<String>) -> Self {
        Self { key: Some(key.into()), ..self }
    }

    /// How long a reply may take to begin, or stand still (default 120 s; at most a day).
    pub fn llm_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// A JSON list of the tools that sets may offer to the model. It is read once, by `build`.
    pub fn tools_file(self, path: impl Into<PathBuf>) -> Self {
        Self { tools: Some(path.into()), ..self }
    }

    /// It sends no request, so the endpoint need not be running.
    ///
    /// # Errors
    /// If the URL, the key, the timeout or the tools file is unusable.
    pub fn build(self) -> std::result::Result<Sandbox, SandboxError> {
        if self.timeout.is_zero() || self.timeout > MAX_TIMEOUT {
            let message = "the model endpoint's timeout is 0 or over a day; give one in between";
            return Err(SandboxError(message.to_owned()));
        }
        let endpoint = self.url.map(|url| Endpoint::new(&url, self.key.as_deref(), self.timeout));
        let tools = self.tools.map_or(Ok(Vec::new()), |path| {
            read_tools(&path).map_err(|fault| SandboxError(format!("{}: {fault}", path.display())))
        });
        // For its line in the log. All but changes to sets works, so it is no reason to refuse.
        let _ = check_account();
        Ok(Sandbox(Arc::new(Setup {
            data_dir: self.data_dir,
            endpoint: endpoint.transpose().map_err(SandboxError)?.map(Arc::new),
            tools: tools?,
            slots: Slots::default(),
        })))
    }
}

impl fmt::Debug for SandboxBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SandboxBuilder").field("data_dir", &self.data_dir).finish_non_exhaustive()
    }
}

fn read_tools(path: &Path) -> Result<Vec<Tool>, String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_TOOLS_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|cause| format!("it cannot be read: {cause}; check its path and permissions"))?;
    tools::read(&bytes)
}

/// A setting of the sandbox that is unusable, and the fix. It quotes neither the URL nor the key.
#[derive(Clone, Debug)]
pub struct SandboxError(String);

impl fmt::Display for SandboxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for SandboxError {}
