//! The rows of a store, which is never created or migrated here.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tokio::runtime::{Builder, Runtime};
use typed_prompt::{Catalog, Layer, NoticeKind};
use typed_prompt_store::{Error, Row, Status, Store};

use super::{Judgement, State};
use crate::failure::{Failure, Result};
use crate::report::{Finding, Subject};

/// Fewer rows than this are checked before anyone could read a progress bar.
const MIN_ROWS_FOR_PROGRESS: u64 = 500;

pub struct Database {
    pub store: Store,
    runtime: Runtime,
}

impl Database {
    pub fn open(url: &str) -> Result<Self> {
        Self::new(Store::open_read_only(url))
    }

    pub fn open_to_change(url: &str) -> Result<Self> {
        Self::new(Store::open_existing(url))
    }

    fn new(open: impl Future<Output = std::result::Result<Store, Error>>) -> Result<Self> {
        let runtime = Builder::new_current_thread().enable_all().build().map_err(|cause| {
            Failure::usage(
                format!("cannot start the database client: {cause}"),
                "check the limits on open files and threads",
            )
        })?;
        let store = runtime.block_on(open).map_err(Failure::explained)?;
        Ok(Self { store, runtime })
    }

    pub fn wait<T>(&self, call: impl Future<Output = std::result::Result<T, Error>>) -> Result<T> {
        self.runtime.block_on(call).map_err(Failure::explained)
    }

    /// Passes each row, the shared ones first, to `judge`, and what that finds to `report`, with the progress bar out of
    /// its way. Returns the number of rows.
    pub fn scan<T>(
        &self,
        judge: impl Fn(&Row) -> Option<T>,
        mut report: impl FnMut(T) -> Result<()>,
    ) -> Result<u64> {
        self.runtime.block_on(async {
            let progress = progress(self.store.count().await.map_err(Failure::explained)?);
            let mut rows = 0;
            for mut scan in [self.store.scan_shared(), self.store.scan()] {
                while let Some(page) = scan.next_page().await.map_err(Failure::explained)? {
                    let found = Vec::from_iter(page.iter().filter_map(&judge));
                    if !found.is_empty() {
                        progress.suspend(|| found.into_iter().try_for_each(&mut report))?;
                    }
                    rows += page.len() as u64;
                    progress
                        .inc(page.iter().filter(|row| row.layer() == Layer::User).count() as u64);
                }
            }
            Ok(rows)
        })
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        self.runtime.block_on(self.store.close());
    }
}

/// It draws on standard error, and only if that is a terminal.
fn progress(rows: u64) -> ProgressBar {
    if rows < MIN_ROWS_FOR_PROGRESS {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} rows, {eta} left")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(rows).with_style(style).with_finish(ProgressFinish::AndClear)
}

/// The store's own verdict on a row. A used row has a finding exactly if it is outdated.
pub fn judge(row: &Row, catalog: &Catalog) -> Judgement {
    let subject = Subject::row(row);
    let status = row.status(catalog, catalog.limits());
    let state = if status.is_used() { State::Used } else { State::Refused };
    let one = |kind, message: &str, help: &str| vec![Finding::new(&subject, kind, message, help)];
    let findings = match (&status, catalog.get(row.prompt())) {
        (_, Err(error)) => {
            let advice = "save its text under the prompt's new name, or delete it; ";
            vec![Finding::unknown_prompt(&subject, &error.diagnostics()[0], advice)]
        }
        (Status::Invalid(error), _) => Finding::all(&subject, error.diagnostics()),
        (Status::Outdated, _) => {
            let outdated = Finding::new(
                &subject,
                NoticeKind::Outdated.as_str(),
                "it was edited from an earlier default",
                "it stays in use; merge the new default into it, and save it again",
            );
            vec![outdated.into_warning()]
        }
        (Status::SyntaxChanged, Ok(prompt)) => {
            let (old, new) = (row.syntax(), prompt.syntax().as_str());
            let message = format!("it is in the syntax `{old}`, and the prompt's is now `{new}`");
            one(status.as_str(), &message, "rewrite it, or delete it")
        }
        (Status::Forbidden, _) if row.layer() == Layer::Everyone => one(
            status.as_str(),
            "this prompt cannot be overridden",
            "delete it, or give the prompt `overrides = \"operator\"`",
        ),
        (Status::Forbidden, _) => one(
            status.as_str(),
            "users may not override this prompt",
            "delete it, or give the prompt `overrides = \"user\"`",
        ),
        _ if status.is_used() => Vec::new(),
        _ => one(status.as_str(), "it is not used", "save it again, or delete it"),
    };
    Judgement { state, findings }
}
