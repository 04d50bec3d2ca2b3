//! One user's files. All of it blocks, so it runs off the async threads.
//!
//! ```text
//! sandbox/USER/promptsets/NAME.json       a git repository
//!              sessions/{tests,chats}/ID.json
//!              AREA.lock, AREA.tmp        beside each of the two areas
//! ```

mod git;
pub mod sessions;
pub mod sets;

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

pub(super) use git::check_account;
use serde::Serialize;
use utoipa::ToSchema;

use super::name::user_folder;
use crate::error::{Code, Error, Result};

const MAX_WAIT: Duration = Duration::from_secs(20);

/// A file that cannot be used.
#[derive(Debug, Serialize, ToSchema)]
pub struct Damage {
    file: String,
    /// What is wrong, and how to fix it.
    message: String,
}

impl Damage {
    fn new(file: &str, fault: impl std::fmt::Display) -> Self {
        Self { file: file.to_owned(), message: format!("{file}: {fault}") }
    }
}

impl From<Damage> for Error {
    fn from(damage: Damage) -> Self {
        Self::new(Code::Damaged, damage.message)
    }
}

/// Where a user's files are, or will be.
#[derive(Clone)]
pub struct Home(PathBuf);

impl Home {
    pub fn new(data_dir: &Path, user: &str) -> Result<Self> {
        Ok(Self(data_dir.join("sandbox").join(user_folder(user)?)))
    }

    pub fn exists(&self) -> bool {
        self.0.exists()
    }

    /// Waits until no other thread or process has the area, and creates it if it is missing.
    fn enter(&self, area: &str) -> Result<Area> {
        self.0.parent().map_or(Ok(()), fs::create_dir_all).map_err(failed)?;
        make_folder(&self.0)?;
        let folder = self.0.join(area);
        let path = folder.with_extension("lock");
        if path.is_symlink() {
            return Err(Damage::new(&format!("{area}.lock"), "it is a link; remove it").into());
        }
        // The system's lock belongs to this handle, so it ends with the process, however that ends.
        let lock = File::options().create(true).truncate(false).write(true).open(path);
        let (lock, start) = (lock.map_err(failed)?, Instant::now());
        while let Err(refusal) = lock.try_lock() {
            if let TryLockError::Error(cause) = refusal {
                return Err(failed(cause));
            }
            if start.elapsed() > MAX_WAIT {
                let message = "another process is using your sandbox's files; try again";
                return Err(Error::new(Code::Busy, message));
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        make_folder(&folder)?;
        Ok(Area { folder, _lock: lock })
    }
}

/// A folder that only the holder changes.
struct Area {
    folder: PathBuf,
    _lock: File,
}

impl Area {
    /// A free path on the same file system, outside the folder. A kill may have left something there.
    fn scratch(&self) -> io::Result<PathBuf> {
        let path = self.folder.with_extension("tmp");
        match path.symlink_metadata() {
            Ok(found) if found.is_dir() => fs::remove_dir_all(&path)?,
            Ok(_) => fs::remove_file(&path)?,
            Err(_) => {}
        }
        Ok(path)
    }

    /// After a kill or a power cut, the file is the old one or the new one.
    fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        let replace = || {
            let scratch = self.scratch()?;
            let mut file = File::create_new(&scratch)?;
            file.write_all(bytes)?;
            file.sync_all()?;
            drop(file);
            fs::rename(scratch, path)?;
            sync_parent(path)
        };
        replace().map_err(failed)
    }

    /// Keeps the file's time, by which sessions are pruned.
    fn rewrite(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        let time = modified(path).unwrap_or_else(SystemTime::now);
        self.write(path, bytes)?;
        File::options()
            .write(true)
            .open(path)
            .and_then(|file| file.set_modified(time))
            .map_err(failed)
    }
}

fn remove(path: &Path) -> Result<()> {
    fs::remove_file(path).and_then(|()| sync_parent(path)).map_err(failed)
}

fn sync_parent(path: &Path) -> io::Result<()> {
    match path.parent() {
        // Windows cannot open a folder as a file.
        Some(parent) if cfg!(unix) => File::open(parent)?.sync_all(),
        _ => Ok(()),
    }
}

/// A link is refused, since it could lead to another user's files.
fn make_folder(path: &Path) -> Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    match builder.create(path) {
        Ok(()) => sync_parent(path).map_err(failed),
        Err(cause) if cause.kind() != ErrorKind::AlreadyExists => Err(failed(cause)),
        Err(_) if path.symlink_metadata().map_err(failed)?.is_dir() => Ok(()),
        Err(_) => {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            Err(Damage::new(&name, "it is a link or a file; put a real folder there").into())
        }
    }
}

/// The names in a folder, sorted.
fn files_in(folder: &Path) -> Result<Vec<String>> {
    let names = fs::read_dir(folder).map_err(failed)?;
    let names = names.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
    let mut names = names.collect::<io::Result<Vec<_>>>().map_err(failed)?;
    names.sort();
    Ok(names)
}

/// Follows no link, and opens no pipe, which could wait for ever.
fn read(folder: &Path, file: &str, most: usize) -> Result<Vec<u8>, Damage> {
    let path = folder.join(file);
    let unreadable =
        |cause| Damage::new(file, format!("it cannot be read: {cause}; check its permissions"));
    if !path.symlink_metadata().map_err(unreadable)?.is_file() {
        return Err(Damage::new(file, "it is a link or a folder; put a real file in its place"));
    }
    let mut bytes = Vec::new();
    let opened = File::open(&path).map_err(unreadable)?;
    opened.take(most as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() > most {
        let fault = format!("it is over {} MiB; shorten it, or move it away", most >> 20);
        return Err(Damage::new(file, fault));
    }
    Ok(bytes)
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.symlink_metadata().and_then(|found| found.modified()).ok()
}

pub fn unix_seconds(time: SystemTime) -> i64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs() as i64)
}

/// The cause names no path, so the caller may read it.
fn failed(cause: io::Error) -> Error {
    tracing::error!(%cause, "the sandbox cannot use its files");
    let fix = "an operator must check the data directory's space and permissions";
    Error::new(Code::Unavailable, format!("the sandbox cannot use its files: {cause}; {fix}"))
}
