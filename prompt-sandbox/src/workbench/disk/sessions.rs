//! A user's chats, and their test runs, which are hidden sessions. One file each.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Area, Damage, Home, files_in, make_folder, modified, read, remove, unix_seconds};
use crate::error::{Code, Error, Result};
use crate::workbench::json;
use crate::workbench::session::{FORMAT, Session, SessionSummary};

const MAX_TESTS: usize = 200;
const MAX_CHATS: usize = 100;
/// More than the limits on messages and replies can come to, even if every byte is escaped.
const MAX_BYTES: usize = 64 << 20;

pub fn retention() -> String {
    format!(
        "Your newest {MAX_TESTS} test runs and {MAX_CHATS} chats are kept; each new one past \
         that removes the oldest."
    )
}

/// The caller's sessions.
#[derive(Serialize, ToSchema)]
pub struct SessionList {
    /// Newest first.
    sessions: Vec<SessionSummary>,
    damaged: Vec<Damage>,
}

/// Ids sort by time, and differ between the threads and processes of a machine.
pub fn new_id() -> String {
    static LAST: AtomicU64 = AtomicU64::new(0);
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos() as u64;
    LAST.fetch_max(now, Ordering::Relaxed);
    format!("{:016x}{:08x}", LAST.fetch_add(1, Ordering::Relaxed), std::process::id())
}

pub struct Sessions(Area);

impl Sessions {
    pub fn open(home: &Home) -> Result<Self> {
        let sessions = Self(home.enter("sessions")?);
        [true, false].into_iter().try_for_each(|hidden| make_folder(&sessions.folder(hidden)))?;
        Ok(sessions)
    }

    pub fn list(&self, hidden: bool, set: Option<&str>) -> Result<SessionList> {
        let (folder, mut sessions, mut damaged) = (self.folder(hidden), Vec::new(), Vec::new());
        for id in newest_first(&folder)? {
            match load(&folder, &id) {
                Ok(session) => sessions.push(session.summary),
                Err(damage) => damaged.push(damage),
            }
        }
        sessions.retain(|session| set.is_none_or(|set| set.eq_ignore_ascii_case(&session.set)));
        sessions.sort_by_key(|session| Reverse(session.updated_at));
        Ok(SessionList { sessions, damaged })
    }

    pub fn get(&self, id: &str) -> Result<Session> {
        Ok(load(&self.find(id)?, id)?)
    }

    pub fn delete(&self, id: &str) -> Result<()> {
        remove(&self.find(id)?.join(file(id)))
    }

    /// Stores `session` with its messages after those stored so far, which another run may have
    /// added to.
    pub fn append(&self, mut session: Session) -> Result<()> {
        let (folder, id) = (self.folder(session.summary.hidden), session.summary.id.clone());
        if self.find(&id).is_ok() {
            session.follow(load(&folder, &id)?);
        }
        session.summary.updated_at = unix_seconds(SystemTime::now());
        let bytes = serde_json::to_vec(&session).map_err(|cause| Error::unavailable(&cause))?;
        self.0.write(&folder.join(file(&id)), &bytes)?;
        let most = if session.summary.hidden { MAX_TESTS } else { MAX_CHATS };
        let mut oldest = newest_first(&folder)?.into_iter().filter(|old| *old != id).skip(most - 1);
        oldest.try_for_each(|old| remove(&folder.join(file(&old))))
    }

    /// Files all sessions of the set `from` under `to`.
    pub(super) fn reassign(&self, from: &str, to: &str) -> Result<()> {
        for folder in [true, false].map(|hidden| self.folder(hidden)) {
            for id in newest_first(&folder)? {
                let Ok(mut session) = load(&folder, &id) else { continue };
                if session.summary.set.eq_ignore_ascii_case(from) {
                    to.clone_into(&mut session.summary.set);
                    let bytes = serde_json::to_vec(&session);
                    let bytes = bytes.map_err(|cause| Error::unavailable(&cause))?;
                    self.0.rewrite(&folder.join(file(&id)), &bytes)?;
                }
            }
        }
        Ok(())
    }

    fn folder(&self, hidden: bool) -> PathBuf {
        self.0.folder.join(if hidden { "tests" } else { "chats" })
    }

    fn find(&self, id: &str) -> Result<PathBuf> {
        let mut folders = [false, true].into_iter().map(|hidden| self.folder(hidden));
        let found = folders.find(|folder| is_id(id) && modified(&folder.join(file(id))).is_some());
        let message = "you have no such session; it may have been deleted or pruned, so start anew";
        found.ok_or_else(|| Error::new(Code::NotFound, message))
    }
}

fn is_id(id: &str) -> bool {
    id.len() == 24 && id.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

fn file(id: &str) -> String {
    format!("{id}.json")
}

fn newest_first(folder: &Path) -> Result<Vec<String>> {
    let files = files_in(folder)?;
    let ids = files.iter().filter_map(|file| file.strip_suffix(".json")).filter(|id| is_id(id));
    let mut ids = Vec::from_iter(ids.map(str::to_owned));
    ids.sort_by_cached_key(|id| Reverse((modified(&folder.join(file(id))), id.clone())));
    Ok(ids)
}

fn load(folder: &Path, id: &str) -> Result<Session, Damage> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    let file = file(id);
    let bytes = read(folder, &file, MAX_BYTES)?;
    let parsed = json::read::<Session>(&bytes, MAX_BYTES, "delete this session");
    let format = match &parsed {
        Ok(session) => session.format,
        Err(_) => serde_json::from_slice(&bytes).map_or(FORMAT, |found: Versioned| found.format),
    };
    if format > FORMAT {
        let fault = format!("it has format {format}, from a later release; upgrade to read it");
        return Err(Damage::new(&file, fault));
    }
    let mut session = parsed.map_err(|fault| Damage::new(&file, fault))?;
    session.summary.id = id.to_owned();
    Ok(session)
}
