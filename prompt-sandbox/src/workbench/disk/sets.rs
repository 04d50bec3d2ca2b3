//! A user's prompt sets. A change writes the file and then commits it. Whatever is found on disk
//! and not in the history, from a hand edit or a kill between the two, is committed first.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::time::SystemTime;

use serde::Serialize;
use typed_prompt::__tooling::quoted;
use utoipa::ToSchema;

pub use super::git::Change;
use super::git::{self, Broken, History};
use super::sessions::Sessions;
use super::{Area, Damage, Home, files_in, modified, read, remove, unix_seconds};
use crate::error::{Code, Error, Result};
use crate::workbench::json::Members;
use crate::workbench::name::{SetName, stem};
use crate::workbench::set::{MAX_SET_BYTES, PromptSet};

const MAX_SETS: usize = 500;
const CHANGES_IN_A_PAGE: usize = 200;
/// How far back the list looks for deleted sets. Older ones can still be restored by name.
const COMMITS_SEARCHED: usize = 1000;

/// The caller's sets.
#[derive(Serialize, ToSchema)]
pub struct SetList {
    /// Newest first.
    promptsets: Vec<SetSummary>,
    damaged: Vec<Damage>,
    /// Sets that have only a history, the last deleted first.
    deleted: Vec<String>,
}

#[derive(Serialize, ToSchema)]
struct SetSummary {
    name: String,
    model: String,
    /// Unix seconds.
    updated_at: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    catalog_prompt: Option<String>,
}

/// A set as it is on disk, and the hash of its file.
pub struct Stored {
    pub set: PromptSet,
    pub tag: String,
}

/// What a change expects to replace.
pub enum Expected {
    Anything,
    Nothing,
    Something,
    OneOf(Vec<String>),
}

pub struct Sets {
    home: Home,
    area: Area,
    /// Sorted. Of two files for one set, the later counts: it has the lower case.
    files: Vec<String>,
}

impl Sets {
    pub fn open(home: &Home) -> Result<Self> {
        let area = home.enter("promptsets")?;
        Ok(Self { files: files_in(&area.folder)?, area, home: home.clone() })
    }

    pub fn list(&self) -> SetList {
        let (mut promptsets, mut damaged, mut seen) = (Vec::new(), Vec::new(), BTreeMap::new());
        for file in self.files.iter().rev().filter(|file| looks_like_a_set(file)) {
            let Some(name) = SetName::of_file(file) else {
                let fault = "no set can have this name; rename it to ASCII letters, digits, `-` \
                             and `_`, followed by `.json`";
                damaged.push(Damage::new(file, fault));
                continue;
            };
            let used = *seen.entry(name.key()).or_insert(file);
            if used != file {
                let fault = format!("only letter case tells it from {used}; rename one of them");
                damaged.push(Damage::new(file, fault));
                continue;
            }
            match self.bytes(file).and_then(|bytes| self.parse(file, &bytes)) {
                Ok(PromptSet { name, model, updated_at, catalog_prompt, .. }) => {
                    let updated_at = updated_at.unwrap_or_default();
                    promptsets.push(SetSummary { name, model, updated_at, catalog_prompt });
                }
                Err(damage) => damaged.push(damage),
            }
        }
        promptsets.sort_by_cached_key(|set| (Reverse(set.updated_at), set.name.clone()));
        let recent = self.history(|_| true).and_then(|all| all.recent_names(COMMITS_SEARCHED));
        let recent = recent.unwrap_or_else(|broken| {
            if let Broken::Repository(damage) = broken {
                damaged.push(damage);
            }
            Vec::new()
        });
        let deleted = recent.iter().filter(|name| !seen.contains_key(&name.key()));
        damaged.reverse();
        let deleted = deleted.map(|name| name.as_str().to_owned()).collect();
        SetList { promptsets, damaged, deleted }
    }

    /// It needs no history, so a broken one keeps nobody from their text.
    pub fn get(&self, name: &SetName) -> Result<Stored> {
        let file = self.file_of(name).ok_or_else(|| missing(name))?;
        let bytes = self.bytes(file)?;
        Ok(Stored { set: self.parse(file, &bytes)?, tag: git::id_of(&bytes)?.to_string() })
    }

    /// Merges `change` over the stored set, and saves the result if `check` passes it.
    pub fn save(
        &self,
        name: &SetName,
        mut change: Members,
        expected: &Expected,
        check: impl FnOnce(&PromptSet) -> Result<()>,
    ) -> Result<Stored> {
        let (history, old) = self.begin(name, expected)?;
        if let Some(file) = self.file_of(name).filter(|file| stem(file) != Some(name.as_str())) {
            let message = format!(
                "only letter case tells `{}` from the set in {file}; choose another name",
                name.as_str()
            );
            return Err(Error::new(Code::Conflict, message));
        }
        change.0.retain(|(key, _)| key != "name" && key != "updated_at");
        // A damaged file has nothing to keep, and is in the history by now.
        let base = old.as_ref().and_then(|old| PromptSet::from_file("", old).ok());
        let set = base.unwrap_or_default().with(change).map_err(refused)?;
        check(&set)?;
        let verb = if old.is_some() { "Update" } else { "Create" };
        // A deleted set keeps its sessions for a restore, but must not pass them on with its name.
        if old.is_none() && !history.changes(name, None, 1)?.is_empty() {
            let former = format!("{} (deleted)", name.as_str());
            Sessions::open(&self.home)?.reassign(name.as_str(), &former)?;
        }
        self.write(&history, name, set, &format!("{verb} {}", name.as_str()))
    }

    pub fn restore(
        &self,
        name: &SetName,
        id: &str,
        expected: &Expected,
        check: impl FnOnce(&PromptSet) -> Result<()>,
    ) -> Result<Stored> {
        let (history, _) = self.begin(name, expected)?;
        let set = version(&history, name, id)?;
        check(&set)?;
        self.write(&history, name, set, &format!("Restore {} from {id:.7}", name.as_str()))
    }

    pub fn delete(&self, name: &SetName, expected: &Expected) -> Result<()> {
        let (history, _) = self.begin(name, expected)?;
        let file = self.file_of(name).ok_or_else(|| missing(name))?;
        remove(&self.area.folder.join(file))?;
        history.commit(file, None, &format!("Delete {}", name.as_str()))?;
        Ok(history.align_index()?)
    }

    pub fn changes(&self, name: &SetName, before: Option<&str>) -> Result<Vec<Change>> {
        let history = self.history(|file| name.owns(file))?;
        let before = before.map(|id| history.find(id).ok_or_else(|| no_version(name, id)));
        Ok(history.changes(name, before.transpose()?, CHANGES_IN_A_PAGE)?)
    }

    pub fn version(&self, name: &SetName, id: &str) -> Result<PromptSet> {
        version(&History::open(&self.area)?, name, id)
    }

    fn file_of(&self, name: &SetName) -> Option<&str> {
        self.files.iter().map(String::as_str).rfind(|file| name.owns(file))
    }

    fn bytes(&self, file: &str) -> Result<Vec<u8>, Damage> {
        read(&self.area.folder, file, MAX_SET_BYTES)
    }

    fn parse(&self, file: &str, bytes: &[u8]) -> Result<PromptSet, Damage> {
        parse(file, bytes, || modified(&self.area.folder.join(file)).map_or(0, unix_seconds))
    }

    /// The history, once it has caught up with these files.
    fn history(&self, is_wanted: impl Fn(&str) -> bool) -> Result<History, Broken> {
        let history = History::open(&self.area)?;
        let committed = history.files()?;
        let files = BTreeSet::from_iter(self.files.iter().chain(committed.keys()));
        for file in files.into_iter().filter(|file| is_wanted(file)) {
            if self.files.binary_search(file).is_err() {
                history.commit(file, None, &format!("Record that {file} is gone from the disk"))?;
            } else if SetName::of_file(file).is_some()
                && let Ok(bytes) = self.bytes(file)
                && committed.get(file) != Some(&git::id_of(&bytes)?)
            {
                history.commit(file, Some(&bytes), &format!("Record {file} as found on disk"))?;
            }
        }
        history.align_index()?;
        Ok(history)
    }

    /// The history and the set's file, if a change may replace that. A file that cannot be read
    /// cannot be committed either, so it is never replaced.
    fn begin(&self, name: &SetName, expected: &Expected) -> Result<(History, Option<Vec<u8>>)> {
        let old = self.file_of(name).map(|file| self.bytes(file)).transpose()?;
        let history = self.history(|file| name.owns(file))?;
        let tag = old.as_deref().map(git::id_of).transpose()?.map(|id| id.to_string());
        let fault = match (expected, tag) {
            (Expected::Nothing, Some(_)) => "exists already; choose another name",
            (Expected::Something | Expected::OneOf(_), None) => {
                "does not exist any more; save it as a new set"
            }
            (Expected::OneOf(tags), Some(tag)) if !tags.contains(&tag) => {
                "has changed; load it again and repeat the change"
            }
            _ => return Ok((history, old)),
        };
        Err(Error::new(Code::Conflict, format!("the set `{}` {fault}", name.as_str())))
    }

    fn write(
        &self,
        history: &History,
        name: &SetName,
        mut set: PromptSet,
        message: &str,
    ) -> Result<Stored> {
        let count = self.files.iter().filter_map(|file| SetName::of_file(file)).count();
        let file = match self.file_of(name) {
            Some(file) => file.to_owned(),
            None if count < MAX_SETS => name.new_file(),
            None => {
                let message = format!("you have {MAX_SETS} sets, which is the limit; delete one");
                return Err(Error::new(Code::TooLarge, message));
            }
        };
        set.name = stem(&file).unwrap_or_default().to_owned();
        set.updated_at = Some(unix_seconds(SystemTime::now()));
        let bytes = set.to_file();
        if bytes.len() > MAX_SET_BYTES {
            let most = MAX_SET_BYTES >> 20;
            let message = format!("the set is over {most} MiB; shorten its prompts or its data");
            return Err(Error::new(Code::TooLarge, message));
        }
        self.area.write(&self.area.folder.join(&file), &bytes)?;
        history.commit(&file, Some(&bytes), message)?;
        history.align_index()?;
        Ok(Stored { set, tag: git::id_of(&bytes)?.to_string() })
    }
}

/// Hidden files and editors' backups are passed over. Notepad adds `.txt` unasked.
fn looks_like_a_set(file: &str) -> bool {
    !file.starts_with('.') && stem(file.strip_suffix(".txt").unwrap_or(file)).is_some()
}

fn parse(file: &str, bytes: &[u8], time: impl FnOnce() -> i64) -> Result<PromptSet, Damage> {
    let set = PromptSet::from_file(stem(file).unwrap_or_default(), bytes);
    let mut set = set.map_err(|fault| Damage::new(file, fault))?;
    set.updated_at.get_or_insert_with(time);
    Ok(set)
}

fn version(history: &History, name: &SetName, id: &str) -> Result<PromptSet> {
    let commit = history.find(id).ok_or_else(|| no_version(name, id))?;
    let (file, bytes, at) = history.version(name, commit)?.ok_or_else(|| no_version(name, id))?;
    Ok(parse(&file, &bytes, || at)?)
}

pub fn refused(fault: String) -> Error {
    Error::bad_request(format!("the set was refused: {fault}"))
}

fn missing(name: &SetName) -> Error {
    let message = format!("there is no set `{}`; take a name from the list", name.as_str());
    Error::new(Code::NotFound, message)
}

fn no_version(name: &SetName, id: &str) -> Error {
    let (name, id) = (name.as_str(), quoted(id));
    let fix = "take the `id` of a change in its history that is not a deletion";
    Error::new(Code::NotFound, format!("the set `{name}` has no version `{id}`; {fix}"))
}
