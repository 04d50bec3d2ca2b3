//! Replacing prompts without a release.

#[allow(missing_docs, reason = "only the hidden `__tooling` exports it")]
pub(crate) mod claim;
mod layer;
mod load;
mod notice;
mod origin;
mod prompter;
mod shared;
#[allow(missing_docs, reason = "only the hidden `__tooling` exports it")]
pub(crate) mod snapshot;
#[allow(missing_docs, reason = "only the hidden `__tooling` exports it")]
pub(crate) mod sources;
#[cfg(feature = "watch")]
mod watch;

use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError, RwLock};

pub use layer::Layer;
use load::Loaded;
pub use notice::{Notice, NoticeKind, OverridesError};
pub use origin::Origin;
pub use prompter::Prompter;
use shared::Shared;
use sources::{Custom, Source};

use crate::{Catalog, Limits};

/// An operator's replacements for the prompts of a [`Catalog`]. It is cheap to clone.
///
/// From the highest, its layers are the environment, a folder, a custom source, an embedded pack
/// and the compiled default, whatever the order of the builder's calls. Of two sources of one kind,
/// the later wins.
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
    sources: Vec<Source>,
    #[cfg(feature = "watch")]
    watch: bool,
}

impl OverridesBuilder {
    /// Adds a pack of files compiled into the program, such as a brand's own wording.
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

    /// Adds the application's own source, such as its configuration service. `read` gives each
    /// prompt's name and body, and notices call the source `label`.
    ///
    /// [`build`](Self::build) and each reload call `read`, so it must not call
    /// [`Overrides::reload`] itself. If it fails in a reload, the last good overrides stay.
    ///
    /// ```
    /// use std::collections::HashMap;
    /// use typed_prompt::{Overrides, Prompt, catalog};
    ///
    /// #[derive(Prompt)]
    /// #[prompt(source = "You are helpful.")]
    /// struct Identity;
    ///
    /// fn fetch() -> std::io::Result<HashMap<String, String>> {
    ///     Ok([("identity".into(), "You are brief.".into())].into())
    /// }
    ///
    /// let overrides = Overrides::builder(catalog![Identity]).custom("settings", fetch).build()?;
    /// assert_eq!(overrides.snapshot().render(&Identity)?, "You are brief.");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn custom<All, Name, Body, Error>(
        mut self,
        label: impl Into<String>,
        read: impl Fn() -> Result<All, Error> + Send + Sync + 'static,
    ) -> Self
    where
        All: IntoIterator<Item = (Name, Body)>,
        Name: Into<String>,
        Body: Into<Vec<u8>>,
        Error: fmt::Display,
    {
        self.sources.push(Source::Custom(Custom::new(label.into(), move || {
            let all = read().map_err(|cause| cause.to_string())?;
            Ok(all.into_iter().map(|(name, body)| (name.into(), body.into())).collect())
        })));
        self
    }

    /// Adds the environment variables `PREFIX_NAME`, each holding a body. That of a variant is
    /// `PREFIX_NAME__VARIANT`.
    pub fn env(mut self, prefix: impl Into<String>) -> Self {
        self.sources.push(Source::Environment(format!("{}_", prefix.into().trim_end_matches('_'))));
        self
    }

    /// Sets the limits of every override, users' too, as [`Catalog::with_limits`] does.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.catalog = self.catalog.with_limits(limits);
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
        let loaded = Loaded::default().again(&self.sources, &self.catalog);
        if let Some(error) = OverridesError::of(&loaded.notices) {
            return Err(error);
        }
        loaded.trace_changes(&Loaded::default());
        let shared = Arc::new(Shared {
            current: RwLock::new(loaded.prompter(&self.catalog)),
            loaded: Mutex::new(loaded),
            catalog: self.catalog,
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
        self.0.catalog.limits()
    }
}

impl fmt::Debug for Overrides {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Overrides").field("sources", &self.0.sources).finish_non_exhaustive()
    }
}
