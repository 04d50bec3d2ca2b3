//! A default and its partials, as they are on disk or in the editor.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use prompt_core::base::source::decode;
use prompt_core::compile::NoPartial;
use prompt_core::editor::{Document, Files};
use typed_prompt::__tooling::{FileName, declaration, files, read_template_file, template};
use typed_prompt::{Diagnostic, DynamicPrompt, DynamicTemplate, Limits, ValidationError};

use crate::buffer::Buffers;
use crate::repository::canonical;

/// Where the default of a prompt, or of a variant, is written.
#[derive(Clone)]
pub struct Source {
    /// Whose default it is.
    pub prompt: DynamicPrompt,
    /// The folder of its package.
    pub(crate) package: PathBuf,
    /// From that folder.
    pub(crate) path: PathBuf,
}

impl Source {
    /// Its canonical path.
    pub fn file(&self) -> PathBuf {
        canonical(&self.package.join(&self.path))
    }

    /// The errors, or else the warnings, of the files on disk, where `label` names the default.
    ///
    /// # Errors
    /// If the default cannot be read.
    pub fn diagnostics(&self, label: &str) -> io::Result<Vec<Diagnostic>> {
        let (bytes, none) = (read_template_file(&self.file(), &Limits::new())?, Buffers::new());
        Ok(match decode(label, &bytes, &Limits::new()) {
            Err(diagnostic) => vec![*diagnostic],
            Ok(text) => self.with_document(&self.tree(&none), &text, |document| {
                let problems = Document { label, ..document }.problems();
                problems.into_iter().map(|problem| problem.diagnostic).collect()
            }),
        })
    }

    /// Checks `body` as the default, with the partials that are on disk.
    ///
    /// # Errors
    /// With every independent mistake in it.
    pub fn validate(&self, label: &str, body: &[u8]) -> Result<DynamicTemplate, ValidationError> {
        let text = decode(label, body, &Limits::new())
            .map_err(|cause| ValidationError::__new(vec![*cause]))?;
        let check = |document: Document<'_>| Document { label, ..document }.check();
        let validated = self.with_document(&self.tree(&Buffers::new()), &text, check)?;
        Ok(template(&self.prompt, validated))
    }

    /// The canonical paths of the default and its partials, as they are on disk.
    pub fn files(&self) -> Vec<PathBuf> {
        let partials = self.partials(&Buffers::new()).into_iter().map(|(_, file)| file);
        partials.chain([self.file()]).collect()
    }

    /// The name and file of each partial that the default uses now, or used when the manifest was
    /// written: a mistake in the default can keep the check from reaching one.
    pub(crate) fn partials(&self, open: &Buffers) -> Vec<(String, PathBuf)> {
        let tree = self.tree(open);
        self.with_document(&tree, &self.body(open), |document| drop(document.check()));
        let mut names = tree.asked.take();
        names.extend(self.prompt.partials().map(|(name, _)| name.to_owned()));
        names.into_iter().map(|name| (name.clone(), self.partial_file(&name))).collect()
    }

    pub(crate) fn partial_file(&self, name: &str) -> PathBuf {
        canonical(&self.package.join(self.folder()).join(name))
    }

    /// The manifest's copy stands in for a file that is gone.
    pub(crate) fn body(&self, open: &Buffers) -> String {
        read(&self.file(), "", open).unwrap_or_else(|_| self.prompt.default_body().to_owned())
    }

    pub(crate) fn tree<'t>(&'t self, open: &'t Buffers) -> Tree<'t> {
        Tree { source: self, open, asked: RefCell::default() }
    }

    pub(crate) fn with_document<T>(
        &self,
        tree: &Tree<'_>,
        text: &str,
        work: impl FnOnce(Document<'_>) -> T,
    ) -> T {
        // The build knows nothing of the limits that the application sets for overrides.
        declaration(&self.prompt).with_spec(|spec| {
            work(Document { files: Some(tree), ..Document::new(spec, Limits::new(), text) })
        })
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }
}

pub(crate) fn read(file: &Path, label: &str, open: &Buffers) -> Result<String, NoPartial> {
    if let Some(buffer) = open.get(file) {
        return Ok(buffer.text.clone());
    }
    let bytes = read_template_file(file, &Limits::new()).map_err(|cause| NoPartial::Missing {
        help: format!("tried {}: {cause}", file.display()),
    })?;
    decode(label, &bytes, &Limits::new()).map(String::from).map_err(NoPartial::Undecodable)
}

/// The files beside a default.
pub(crate) struct Tree<'t> {
    source: &'t Source,
    open: &'t Buffers,
    /// The names that a check has tried to load.
    asked: RefCell<BTreeSet<String>>,
}

impl Files for Tree<'_> {
    fn load(&self, name: &str) -> Result<String, NoPartial> {
        self.asked.borrow_mut().insert(name.to_owned());
        read(&self.source.partial_file(name), name, self.open)
    }

    fn folder(&self) -> String {
        self.source.folder().to_string_lossy().into_owned()
    }

    fn names(&self) -> Vec<String> {
        let (own, folder) = (self.source.file(), self.source.package.join(self.source.folder()));
        let entries = files(&folder).unwrap_or_default();
        let names = entries.iter().map(|entry| entry.path()).filter_map(|path| {
            let is_template =
                matches!(FileName::of(path.file_name()?.to_str()?), FileName::Template(_));
            let name = path.strip_prefix(&folder).ok()?.to_str()?.replace('\\', "/");
            (is_template && canonical(path) != own).then_some(name)
        });
        names.collect()
    }
}
