//! Checking what the sources hold, and keeping the last good override where one has gone bad.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::claim::{Claim, Refusal, Ruling, claims};
use super::snapshot::{Override, Snapshot};
use super::sources::{EXTENSIONS, Entry, Source};
use super::{Layer, Notice, NoticeKind, Prompter};
use crate::{Catalog, DynamicPrompt, DynamicTemplate};

const IN_SUBFOLDER: &str = "this is not used, because it is in a subfolder; move it up, or add that \
                            subfolder as a source of its own";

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
    pub fn again(&self, sources: &[Source], catalog: &Catalog) -> Self {
        let mut next = Self { unwatched: self.unwatched.clone(), ..Self::default() };
        let listings = Vec::from_iter(sources.iter().map(|source| source.entries(catalog)));
        let direct = listings.iter().flatten().flatten().filter(|entry| !entry.is_in_subfolder);
        let direct = BTreeSet::from_iter(direct.map(|entry| entry.location.clone()));
        for (position, (source, listing)) in sources.iter().zip(listings).enumerate() {
            let (layer, first_notice) = (source.layer(), next.notices.len());
            match listing {
                Ok(entries) => {
                    for claim in claims(entries, |entry| direct.contains(&entry.location)) {
                        next.add(&claim, claim.judge(catalog), (position, layer), self);
                    }
                    next.notices[first_notice..]
                        .sort_by(|a, b| (&a.prompt, &a.location).cmp(&(&b.prompt, &b.location)));
                }
                Err(cause) => {
                    next.notices.push(source.unreadable(&cause));
                    let last_good = self.good.iter().filter(|(key, _)| key.0 == position);
                    next.good.extend(last_good.map(|(key, value)| (key.clone(), value.clone())));
                }
            }
        }
        next
    }

    fn add(&mut self, claim: &Claim, ruling: Ruling<'_>, source: (usize, Layer), before: &Self) {
        let (position, layer) = source;
        let message = match ruling {
            Ruling::NoSuchPrompt(error) => {
                let help = error.diagnostics()[0].help().unwrap_or_default();
                format!("this names no prompt, and is not used; {help}")
            }
            Ruling::WrongExtension => {
                let extensions = EXTENSIONS.join(", .");
                format!("this is not used, because of its extension; end it in .{extensions}")
            }
            Ruling::InSubfolder => IN_SUBFOLDER.to_owned(),
            Ruling::Overrides(prompt, checked) => {
                let key = (position, prompt.name().to_owned());
                let template = checked.unwrap_or_else(|refusal| {
                    let last_good = before.good.get(&key).map(|(_, template)| template.clone());
                    let mut notice = refused(claim, prompt, layer, refusal);
                    if last_good.is_some() {
                        notice.message += "; the last good override stays in use";
                    }
                    self.notices.push(notice);
                    last_good
                });
                return self.good.extend(template.map(|template| (key, (layer, template))));
            }
        };
        self.notices.extend(claim.entries.iter().map(|Entry { location, .. }| {
            Notice::new(NoticeKind::UnknownPrompt, layer, location, message.clone())
        }));
    }

    pub fn prompter(&self, catalog: &Catalog) -> Prompter {
        let notices = [&self.notices[..], &self.unwatched[..]].concat();
        let overrides = self.good.values().cloned();
        let overrides =
            overrides.map(|(layer, template)| Override { layer, revision: None, template });
        Prompter(Arc::new(Snapshot::new(catalog.clone(), overrides, None, notices)))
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

fn refused(claim: &Claim, prompt: &DynamicPrompt, layer: Layer, refusal: Refusal) -> Notice {
    let (name, mut diagnostics) = (prompt.name(), Vec::new());
    let (kind, message) = match refusal {
        Refusal::Conflict => (NoticeKind::Conflict, claim.conflict(prompt) + "; keep one"),
        Refusal::Unreadable(cause) => {
            let fix = "check the file and its permissions";
            (
                NoticeKind::Unreadable,
                format!("cannot read the override of `{name}`: {cause}; {fix}"),
            )
        }
        Refusal::Forbidden => (
            NoticeKind::Forbidden,
            format!("`{name}` cannot be overridden (`overrides = \"none\"`); remove this"),
        ),
        Refusal::Invalid(error) => {
            diagnostics = error.diagnostics().to_vec();
            (NoticeKind::Invalid, format!("the override of `{name}` does not pass the check"))
        }
    };
    let notice = Notice::new(kind, layer, &claim.entries[0].location, message);
    Notice { prompt: Some(name.to_owned()), diagnostics, ..notice }
}
