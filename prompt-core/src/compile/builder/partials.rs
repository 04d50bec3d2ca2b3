//! Finding partials, and keeping what inlining adds within the limits.

use super::Builder;
use super::scope::ScopeMark;
use crate::base::diagnostic::{Diagnostic, Problem, quoted};
use crate::base::limits::size_in_words;
use crate::base::source::{File, Span};

/// Where partials come from: files for the derive, the default's own for an override.
pub trait Partials {
    /// The normalized text of the partial `name`, a `/`-separated path from the template's folder.
    ///
    /// # Errors
    /// If there is none, or it cannot be read.
    fn load(&mut self, name: &str) -> Result<String, NoPartial>;

    /// The template's folder, which diagnostics put before a partial's name.
    fn folder(&self) -> String {
        String::new()
    }
}

/// Why a partial could not be loaded.
pub enum NoPartial {
    /// It does not exist.
    Missing {
        /// Where it was looked for, and what to do.
        help: String,
    },
    /// It cannot be decoded.
    Undecodable(Box<Diagnostic>),
}

/// What to restore after an inlined partial, `define` or macro.
pub(crate) struct Inlining {
    via: Option<Span>,
    scope: ScopeMark,
}

impl<'a> Builder<'a, '_> {
    /// The file that `name` means: from the template's folder, or else from the folder of the
    /// partial that names it. `near` is a definition with a similar name.
    pub fn load_partial(&mut self, name: &str, span: Span, near: Option<&str>) -> Option<u32> {
        let shown = quoted(name);
        if name.is_empty() || name.starts_with('/') || name.contains(['\\', ':', '\0']) {
            let help = "write a path from the template's folder, with `/` between its parts";
            self.report(Problem::syntax(span, format!("`{shown}` cannot name a partial"), help));
            return None;
        }

        let mut first_help = near.map(|near| format!("did you mean `{near}`?"));
        for path in self.paths_for(name, span) {
            match path.map(|path| self.load_file(&path)) {
                Some(Ok(file)) => return Some(file),
                Some(Err(NoPartial::Missing { help })) => first_help = first_help.or(Some(help)),
                Some(Err(NoPartial::Undecodable(cause))) => {
                    let message = format!(
                        "cannot use `{shown}`: {} (line {})",
                        cause.message(),
                        cause.line()
                    );
                    let problem = Problem::syntax(span, message, cause.help().unwrap_or_default());
                    self.report(Problem { kind: cause.kind(), ..problem });
                    return None;
                }
                None => {}
            }
        }
        let message = format!("there is no template named `{shown}`");
        self.report(Problem::syntax(span, message, first_help.unwrap_or_default()));
        None
    }

    /// Whether [`Builder::load_partial`] would find something under `name`.
    #[cfg(feature = "jinja")]
    pub fn has_partial(&mut self, name: &str, span: Span) -> bool {
        let mut paths = self.paths_for(name, span).into_iter().flatten();
        paths.any(|path| !matches!(self.load_file(&path), Err(NoPartial::Missing { .. })))
    }

    fn paths_for(&self, name: &str, span: Span) -> [Option<String>; 2] {
        let beside = self.files[span.file as usize].name.rsplit_once('/');
        [
            Some(without_dots(name)),
            beside.map(|(folder, _)| without_dots(&format!("{folder}/{name}"))),
        ]
    }

    fn load_file(&mut self, name: &str) -> Result<u32, NoPartial> {
        if let Some(known) = self.files.iter().skip(1).position(|file| file.name == name) {
            return Ok(known as u32 + 1);
        }
        let text = self.arena.alloc_str(&self.partials.load(name)?);
        let label =
            self.arena.alloc_str(&without_dots(&format!("{}/{name}", self.partials.folder())));
        let start = self.pooled(text).start;
        self.partial_starts.push(start);
        self.files.push(File { name: self.arena.alloc_str(name), label, text });
        Ok(self.files.len() as u32 - 1)
    }

    /// Counts source that is lowered, and tells whether the body is still within its limit.
    pub fn expand(&mut self, bytes: usize, span: Span) -> bool {
        self.expanded_bytes += bytes;
        if self.expanded_bytes > self.limits.body_bytes {
            let limit = size_in_words(self.limits.body_bytes);
            let message = format!(
                "the template is larger than {limit} with its partials and macros expanded"
            );
            self.stop(Problem::limit(span, message, "use them fewer times, or use a loop"));
        }
        !self.is_stopped()
    }

    /// Starts inlining `bytes` of source for the tag at `span`, unless that passes a limit.
    pub fn begin_inlining(&mut self, bytes: usize, span: Span) -> Option<Inlining> {
        (self.expand(bytes, span) && self.enter_block(span)).then(|| {
            let inlining = Inlining { via: self.via, scope: self.mark_scope() };
            self.via.get_or_insert(span);
            inlining
        })
    }

    pub fn end_inlining(&mut self, inlining: Inlining) {
        self.end_scope(inlining.scope);
        self.via = inlining.via;
        self.leave_block();
    }
}

/// One spelling for each file, so that it is embedded once and recursion is seen.
fn without_dots(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match (part, parts.last()) {
            ("" | ".", _) => {}
            ("..", Some(&last)) if last != ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
