//! Replacing prompts without a release.

#[allow(missing_docs, reason = "only the hidden `__tooling` exports it")]
pub(crate) mod claim;
mod load;
mod notice;
mod prompter;
mod shared;
#[allow(missing_docs, reason = "only the hidden `__tooling` exports it")]
pub(crate) mod sources;
#[cfg(feature = "watch")]
mod watch;

use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use load::Loaded;
pub use notice::{Layer, Notice, NoticeKind, OverridesError};
pub use prompter::{Origin, Prompter};
use shared::Shared;
use sources::Source;

use crate::{Catalog, Limits};

/// An operator's replacements for the prompts of a [`Catalog`]. It is cheap to clone.
///
/// The environment beats a folder, which beats an embedded pack, which beats the compiled default,
/// whatever the order of the builder's calls. Of two sources of one kind, the later wins.
///
/// ```
/// use typed_prompt::{Overrides, Prompt, catalog};
///
/// #[derive(Prompt)]
/// #[prompt(source = "You are helpful.")]
/// struct Identity;
///
/// let overrides = Overrides::builder(catalog![Identity])
///     .dir("/etc/app/prompts") // identity.tmpl, identity.md, …
///     .env("APP_PROMPT") // APP_PROMPT_IDENTITY
///     .build()?;
/// assert_eq!(overrides.snapshot().render(&Identity)?, "You are helpful.");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Overrides(Arc<Shared>);

/// Collects the sources of [`Overrides`].
#[derive(Debug)]
#[must_use]
pub struct OverridesBuilder {
    catalog: Catalog,
    limits: Limits,
    sources: Vec<Source>,
    #[cfg(feature = "watch")]
    watch: bool,
}

impl OverridesBuilder {
    /// Adds a pack of files compiled into the program, such as variants for one model or language.
    /// They are named as in [`dir`](Self::dir).
    #[cfg(feature = "embed")]
    pub fn embedded(mut self, pack: &include_dir::Dir<'static>) -> Self {
        self.sources.push(Source::Embedded(pack.clone()));
        self
    }

    /// Adds a folder, which need not exist. A file's stem is its prompt's name, in any letter case,
    /// and it ends in `.tmpl`, `.md`, `.txt`, `.j2`, `.jinja` or `.jinja2`. A template in a
    /// subfolder is not used, and gets a [`Notice`].
    pub fn dir(mut self, folder: impl Into<PathBuf>) -> Self {
        let folder = folder.into();
        // A reload must find the same folder after the working directory has changed.
        self.sources.push(Source::Folder(std::path::absolute(&folder).unwrap_or(folder)));
        self
    }

    /// Adds the environment variables `PREFIX_NAME`, each holding a body.
    pub fn env(mut self, prefix: impl Into<String>) -> Self {
        self.sources.push(Source::Environment(format!("{}_", prefix.into().trim_end_matches('_'))));
        self
    }

    /// Sets the limits of every override, users' too.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Whether a change in a folder reloads by itself. It does unless this turns it off.
    #[cfg(feature = "watch")]
    pub fn watch(mut self, watch: bool) -> Self {
        self.watch = watch;
        self
    }

    /// Reads and checks every override, even one that a higher layer hides.
    ///
    /// # Errors
    /// With all overrides that are invalid, unreadable or forbidden, or that share a prompt.
    pub fn build(mut self) -> Result<Overrides, OverridesError> {
        self.sources.sort_by_key(Source::layer);
        let loaded = Loaded::default().again(&self.sources, &self.catalog, self.limits);
        if let Some(error) = OverridesError::of(&loaded.notices) {
            return Err(error);
        }
        loaded.trace_changes(&Loaded::default());
        let shared = Arc::new(Shared {
            current: RwLock::new(loaded.prompter(&self.catalog, self.limits)),
            loaded: Mutex::new(loaded),
            catalog: self.catalog,
            limits: self.limits,
            sources: self.sources,
            #[cfg(feature = "watch")]
            watching: std::sync::OnceLock::new(),
        });
        #[cfg(feature = "watch")]
        if self.watch {
            watch::start(&shared);
        }
        Ok(Overrides(shared))
    }
}

impl Overrides {
    /// Starts with no sources.
    pub fn builder(catalog: Catalog) -> OverridesBuilder {
        OverridesBuilder {
            catalog,
            limits: Limits::new(),
            sources: Vec::new(),
            #[cfg(feature = "watch")]
            watch: true,
        }
    }

    /// The overrides as they are now. Take one for each run: no later reload changes it.
    pub fn snapshot(&self) -> Prompter {
        self.0.current.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Reads every source again, and returns the new snapshot. Where an override has gone bad, the
    /// last good one stays, and [`Prompter::notices`] says why.
    pub fn reload(&self) -> Prompter {
        self.0.reload()
    }

    /// The prompts.
    pub fn catalog(&self) -> &Catalog {
        &self.0.catalog
    }

    /// The limits of every override.
    pub fn limits(&self) -> Limits {
        self.0.limits
    }
}

impl fmt::Debug for Overrides {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Overrides").field("sources", &self.0.sources).finish_non_exhaustive()
    }
}
