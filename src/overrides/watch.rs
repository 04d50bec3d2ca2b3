//! Reloading when a folder changes.
//!
//! Editors save by renaming, and Kubernetes swaps a `..data` link, so no file keeps its identity.
//! Folders are watched instead, any event leads to a full reload, and the watches are then set
//! again, since the folders themselves may have been replaced.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, PoisonError, Weak};
use std::time::{Duration, Instant};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use super::shared::{Shared, Watching};
use super::sources::Source;
use super::{Layer, Notice, NoticeKind};

/// A save is several events. Waiting for quiet keeps a half-written file from being read.
const QUIET: Duration = Duration::from_millis(100);
const MAX_WAIT: Duration = Duration::from_secs(2);

pub(super) fn start(shared: &Arc<Shared>) {
    let folders =
        Vec::from_iter(shared.sources.iter().filter_map(Source::folder).map(Path::to_owned));
    if folders.is_empty() {
        return;
    }
    // One waiting signal stands for any number of events.
    let (sender, signals) = mpsc::sync_channel(1);
    shared.watching.get_or_init(|| Watching(sender.clone()));
    let mut watch = Watch { shared: Arc::downgrade(shared), folders, sender, watcher: None };
    // This also picks up a change made between the first reading and the first watch.
    watch.renew(shared);
    let first_folder = watch.folders[0].clone();
    let thread = std::thread::Builder::new().name("typed-prompt-watch".to_owned());
    if let Err(cause) = thread.spawn(move || watch.run(&signals)) {
        publish(shared, vec![unwatched(&first_folder, &cause)]);
    }
}

struct Watch {
    shared: Weak<Shared>,
    folders: Vec<PathBuf>,
    sender: SyncSender<()>,
    watcher: Option<RecommendedWatcher>,
}

impl Watch {
    fn run(mut self, signals: &Receiver<()>) {
        while signals.recv().is_ok() {
            let deadline = Instant::now() + MAX_WAIT;
            while Instant::now() < deadline
                && signals.recv_timeout(QUIET) != Err(RecvTimeoutError::Timeout)
            {}
            let Some(shared) = self.shared.upgrade() else { return };
            self.renew(&shared);
        }
    }

    /// Sets the watches before reading, so that no change falls between the two.
    fn renew(&mut self, shared: &Shared) {
        let relevant = BTreeSet::from_iter(self.folders.iter().flat_map(|folder| places(folder)));
        let (sender, wanted) = (self.sender.clone(), relevant.clone());
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            if event.is_err() || event.is_ok_and(|event| is_change(&event, &wanted)) {
                let _ = sender.try_send(());
            }
        });
        let mut faults = Vec::new();
        match watcher {
            Ok(mut watcher) => {
                for place in &relevant {
                    // Its parent sees it come, go and be replaced, which is worth having but not needed.
                    if let Some(above) = place.ancestors().skip(1).find(|above| above.is_dir()) {
                        let _ = watcher.watch(above, RecursiveMode::NonRecursive);
                    }
                    if place.is_dir()
                        && let Err(cause) = watcher.watch(place, RecursiveMode::NonRecursive)
                    {
                        faults.push(unwatched(place, &cause));
                    }
                }
                self.watcher = Some(watcher);
            }
            Err(cause) => {
                faults.extend(self.folders.iter().map(|folder| unwatched(folder, &cause)))
            }
        }
        publish(shared, faults);
    }
}

/// The paths whose change can change what a folder holds: itself, the links on the way to it, and
/// where its links lead.
fn places(folder: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|file| file.path());
    let targets =
        files.filter(|file| file.is_symlink()).filter_map(|link| link.canonicalize().ok());
    let links_above = folder.ancestors().filter(|above| above.is_symlink() && *above != folder);
    let own = [folder.to_owned()].into_iter().chain(folder.canonicalize());
    own.chain(targets).chain(links_above.map(Path::to_owned)).collect()
}

fn is_change(event: &Event, places: &BTreeSet<PathBuf>) -> bool {
    let concerns_us = |path: &PathBuf| {
        places.iter().any(|place| place.starts_with(path) || path.parent() == Some(place))
    };
    // A reload opens the files itself, and must not cause the next.
    event.need_rescan() || (!event.kind.is_access() && event.paths.iter().any(concerns_us))
}

fn unwatched(folder: &Path, cause: &dyn std::error::Error) -> Notice {
    let message = format!("cannot watch the folder: {cause}; changes apply only after `reload()`");
    Notice::new(NoticeKind::Unwatched, Layer::Folder, &folder.display().to_string(), message)
}

fn publish(shared: &Shared, faults: Vec<Notice>) {
    let mut loaded = shared.loaded.lock().unwrap_or_else(PoisonError::into_inner);
    faults
        .iter()
        .filter(|fault| !loaded.unwatched.contains(fault))
        .for_each(|fault| tracing::warn!("{fault}"));
    loaded.unwatched = faults;
    drop(loaded);
    shared.reload();
}
