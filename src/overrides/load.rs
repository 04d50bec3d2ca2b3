//! Checking what the sources hold, and keeping the last good override where one has gone bad.

use std::collections::BTreeMap;

use super::sources::{EXTENSIONS, Entry, FileName, Source};
use super::{Layer, Notice, NoticeKind, Prompter};
use crate::{Catalog, DiagnosticKind, DynamicPrompt, DynamicTemplate, Limits, Overridable};

/// The result of reading every source once.
#[derive(Default)]
pub(super) struct Loaded {
    /// By the source's position, and so by layer, and then by the prompt's name.
    good: BTreeMap<(usize, String), (Layer, DynamicTemplate)>,
    pub notices: Vec<Notice>,
    /// Why folders are not watched. Reading again does not change that.
    pub unwatched: Vec<Notice>,
}

impl Loaded {
    /// Reads the sources, with `self` as the last good state.
    pub fn again(&self, sources: &[Source], catalog: &Catalog, limits: Limits) -> Self {
        let mut next = Self { unwatched: self.unwatched.clone(), ..Self::default() };
        for (position, source) in sources.iter().enumerate() {
            let layer = source.layer();
            match source.entries() {
                Ok(entries) => {
                    for (prompt, entries) in by_prompt(&entries, catalog, layer, &mut next.notices)
                    {
                        let key = (position, prompt.name().to_owned());
                        let template =
                            check(prompt, &entries, layer, limits).unwrap_or_else(|mut notice| {
                                let last_good =
                                    self.good.get(&key).map(|(_, template)| template.clone());
                                notice.message += if last_good.is_some() {
                                    "; the last good override stays in use"
                                } else {
                                    ""
                                };
                                next.notices
                                    .push(Notice { prompt: Some(key.1.clone()), ..*notice });
                                last_good
                            });
                        next.good.extend(template.map(|template| (key, (layer, template))));
                    }
                }
                Err(cause) => {
                    let folder = source
                        .folder()
                        .map(|folder| folder.display().to_string())
                        .unwrap_or_default();
                    let message =
                        format!("cannot list the folder: {cause}; check its path and permissions");
                    next.notices.push(Notice::new(NoticeKind::Unreadable, layer, &folder, message));
                    let last_good = self.good.iter().filter(|(key, _)| key.0 == position);
                    next.good.extend(last_good.map(|(key, value)| (key.clone(), value.clone())));
                }
            }
        }
        next
    }

    pub fn prompter(&self, catalog: &Catalog, limits: Limits) -> Prompter {
        let notices = [&self.notices[..], &self.unwatched[..]].concat();
        Prompter::new(catalog.clone(), limits, self.good.values().cloned(), notices)
    }

    /// Logs what is new since `before`, so that a reload which changes nothing says nothing.
    pub fn trace_changes(&self, before: &Self) {
        for (key @ (_, prompt), (layer, template)) in &self.good {
            if before.good.get(key).is_none_or(|(_, old)| old.source() != template.source()) {
                tracing::info!(prompt, layer = layer.as_str(), "prompt override loaded");
                template.warnings().iter().for_each(|warning| tracing::warn!(prompt, "{warning}"));
            }
        }
        for ((_, prompt), (layer, _)) in
            before.good.iter().filter(|(key, _)| !self.good.contains_key(key))
        {
            tracing::info!(prompt, layer = layer.as_str(), "prompt override removed");
        }
        for notice in self.notices.iter().filter(|notice| !before.notices.contains(notice)) {
            tracing::warn!(kind = notice.kind.as_str(), layer = notice.layer.as_str(), "{notice}");
        }
    }
}

/// The entries of each prompt. Those that name none are noted.
fn by_prompt<'e, 'c>(
    entries: &'e [Entry],
    catalog: &'c Catalog,
    layer: Layer,
    notices: &mut Vec<Notice>,
) -> Vec<(&'c DynamicPrompt, Vec<&'e Entry>)> {
    let mut found = BTreeMap::new();
    for entry in entries {
        let message = match &entry.name {
            FileName::Ignored => continue,
            FileName::Template(name) if let Some(prompt) = catalog.find(name) => {
                found.entry(prompt.name()).or_insert((prompt, Vec::new())).1.push(entry);
                continue;
            }
            FileName::Other(stem) if catalog.find(stem).is_some() => {
                format!(
                    "this is not used, because of its extension; end it in .{}",
                    EXTENSIONS.join(", .")
                )
            }
            FileName::Template(name) | FileName::Other(name) => {
                format!("this names no prompt, and is not used; {}", catalog.suggest(name))
            }
        };
        notices.push(Notice::new(NoticeKind::UnknownPrompt, layer, &entry.location, message));
    }
    found.into_values().collect()
}

/// The override that one source has for a prompt; `None` if it is blank.
fn check(
    prompt: &DynamicPrompt,
    entries: &[&Entry],
    layer: Layer,
    limits: Limits,
) -> Result<Option<DynamicTemplate>, Box<Notice>> {
    let (name, entry) = (prompt.name(), entries[0]);
    let fault = |kind, message| Box::new(Notice::new(kind, layer, &entry.location, message));
    if entries.len() > 1 {
        let others =
            Vec::from_iter(entries[1..].iter().map(|other| other.location.as_str())).join(" and ");
        return Err(fault(
            NoticeKind::Conflict,
            format!("this overrides `{name}`, and so does {others}; keep one"),
        ));
    }
    let body = entry.read(&limits).map_err(|cause| {
        fault(
            NoticeKind::Unreadable,
            format!(
                "cannot read the override of `{name}`: {cause}; check the file and its permissions"
            ),
        )
    })?;
    match prompt.validate_as(&entry.location, body, limits) {
        Err(error) if error.diagnostics()[0].kind() == DiagnosticKind::EmptyTemplate => Ok(None),
        _ if prompt.overridable() < Overridable::Operator => Err(fault(
            NoticeKind::Forbidden,
            format!("`{name}` cannot be overridden (`overrides = \"none\"`); remove this"),
        )),
        Ok(template) => Ok(Some(template)),
        Err(error) => {
            let notice = fault(
                NoticeKind::Invalid,
                format!("the override of `{name}` does not pass the check"),
            );
            Err(Box::new(Notice { diagnostics: error.diagnostics().to_vec(), ..*notice }))
        }
    }
}
