//! Whose template a file is.

use std::path::Path;

use prompt_core::editor::Document;
use typed_prompt::__tooling::{FileName, declaration};
use typed_prompt::{DynamicPrompt, Limits};

use crate::buffer::Buffers;
use crate::repository::{MANIFEST, canonical, distance, root_of};
use crate::source::Source;
use crate::workspace::Project;

const WRITE_ONE: &str = "call `catalog![..].assert_manifest(\"prompts.lock.json\")` in a test, and \
                         run `UPDATE_PROMPT_MANIFEST=1 cargo test`";

pub enum Owner {
    Default(Source),
    /// With the name that the default has for it.
    Partial(Source, String),
    Override(DynamicPrompt, Limits),
}

impl Owner {
    /// At least one; several prompts can share a default or a partial. The error says why there is
    /// none.
    pub fn of(file: &Path, projects: &[Project], open: &Buffers) -> Result<Vec<Self>, String> {
        let (root, target) = (root_of(file), canonical(file));
        let mut projects =
            Vec::from_iter(projects.iter().filter(|one| root_of(&one.manifest) == root));
        projects.sort_by_key(|project| distance(&project.manifest, file));
        for project in &projects {
            let owners = project.sources.iter().filter_map(|source| {
                if source.file() == target {
                    return Some(Self::Default(source.clone()));
                }
                let (name, _) =
                    source.partials(open).into_iter().find(|found| found.1 == target)?;
                Some(Self::Partial(source.clone(), name))
            });
            let owners = Vec::from_iter(owners);
            if !owners.is_empty() {
                return Ok(owners);
            }
        }
        let stem = match FileName::of(&file.file_name().unwrap_or_default().to_string_lossy()) {
            FileName::Template(stem) | FileName::Other(stem) => stem,
            FileName::Ignored => String::new(),
        };
        let mut first_reason = None;
        for Project { manifest, catalog, .. } in projects {
            let manifest = manifest.display();
            let reason = match catalog
                .as_ref()
                .map(|catalog| (catalog.get(&stem), catalog.limits()))
            {
                Ok((Ok(prompt), limits)) => {
                    return Ok(vec![Self::Override(prompt.clone(), limits)]);
                }
                Ok((Err(error), _)) => format!(
                    "no prompt in {manifest} uses this file or has its name\nhelp: if the prompt is \
                     new, run `UPDATE_PROMPT_MANIFEST=1 cargo test`; {}",
                    error.diagnostics()[0].help().unwrap_or_default()
                ),
                Err(cause) => format!("{manifest} cannot be read: {cause}"),
            };
            first_reason.get_or_insert(reason);
        }
        Err(first_reason.unwrap_or_else(|| format!("there is no {MANIFEST}\nhelp: {WRITE_ONE}")))
    }

    pub fn prompt(&self) -> &DynamicPrompt {
        match self {
            Self::Default(source) | Self::Partial(source, _) => &source.prompt,
            Self::Override(prompt, _) => prompt,
        }
    }

    pub fn with_document<T>(
        &self,
        text: &str,
        open: &Buffers,
        work: impl FnOnce(Document<'_>) -> T,
    ) -> T {
        match self {
            Self::Default(source) => source.with_document(&source.tree(open), text, work),
            Self::Partial(source, name) => {
                let body = source.body(open);
                source.with_document(&source.tree(open), text, |document| {
                    work(Document { partial_of: Some((name, &body)), ..document })
                })
            }
            Self::Override(prompt, limits) => {
                declaration(prompt).with_spec(|spec| work(Document::new(spec, *limits, text)))
            }
        }
    }
}
