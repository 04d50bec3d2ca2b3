//! Finding partials, parsing files, and inlining.

use super::scope::ScopeMark;
use super::state::Builder;
use crate::base::diagnostic::{Problem, quoted};
use crate::base::options::Syntax;
use crate::base::source::{Name, Span};
use crate::compile::partials::NoPartial;
use crate::syntax::Source;

/// The work of looking for a file that is not there.
const MISSING_FILE_WORK: usize = 32;

/// What to restore after an inlined partial, `define` or macro.
pub(crate) struct Inlining {
    via: Option<Span>,
    scope: ScopeMark,
}

impl<'a> Builder<'a, '_> {
    /// A file, ready for its parser.
    pub fn source(&self, file: u32) -> Source<'a> {
        Source {
            arena: self.arena,
            text: self.sources.files[file as usize].text,
            file,
            options: self.options,
            has_functions: self.has_functions,
            nesting: self.progress.limits.nesting,
            depth: (self.progress.block_depth, self.progress.expression_depth),
        }
    }

    /// Whether there is a file to include where it may be missing. A file of that name further up
    /// may be another prompt's, so it does not count.
    pub fn has_partial(&mut self, name: &str, span: Span) -> bool {
        !matches!(self.find_partial(name, span, false), Err(NoPartial::Missing { .. }))
    }

    fn find_partial(&mut self, name: &str, span: Span, from_above: bool) -> Result<u32, NoPartial> {
        let mut first_failure = None;
        for path in self.sources.paths_for(name, span, from_above) {
            match self.sources.load(&path, self.arena) {
                Err(missing @ NoPartial::Missing { .. }) => {
                    self.progress.spend(MISSING_FILE_WORK, span);
                    first_failure.get_or_insert(missing);
                }
                found => return found,
            }
        }
        Err(first_failure.unwrap_or(NoPartial::Missing { help: String::new() }))
    }

    /// The file that `name` means, or else a reported problem. `near` gives the help that names a
    /// similar definition.
    pub fn load_partial(
        &mut self,
        name: &str,
        span: Span,
        near: impl FnOnce() -> Option<String>,
    ) -> Option<u32> {
        let shown = || quoted(name);
        if name.is_empty() || name.starts_with('/') || name.contains(['\\', ':', '\0']) {
            let help = "write a path from the template's folder, with `/` between its parts";
            self.error(span, format!("`{}` cannot name a partial", shown()), help);
            return None;
        }
        let problem = match self.find_partial(name, span, true) {
            Ok(file) => return Some(file),
            Err(NoPartial::Missing { help }) => {
                let help = near().unwrap_or(help);
                Problem::syntax(span, format!("there is no template named `{}`", shown()), help)
            }
            Err(NoPartial::Undecodable(cause)) => {
                let (reason, line) = (cause.message(), cause.line());
                let message = format!("cannot use `{}`: {reason} (line {line})", shown());
                let problem = Problem::syntax(span, message, cause.help().unwrap_or_default());
                Problem { kind: cause.kind(), ..problem }
            }
        };
        self.report(problem);
        None
    }

    /// Starts inlining the `bytes` of `name` for the tag at `span`, unless that is already being
    /// inlined or passes a limit.
    pub fn begin_inlining(&mut self, name: Name<'_>, bytes: usize, span: Span) -> Option<Inlining> {
        if self.inlined.contains(&name.span) {
            let what = match self.options.syntax {
                Syntax::Jinja => "macros and templates",
                Syntax::Angle | Syntax::Go => "templates",
            };
            let message =
                format!("`{}` uses itself; recursive {what} are not supported", quoted(name.text));
            let help = "write out the levels that you need, or flatten the data in Rust";
            self.error(span, message, help);
            return None;
        }
        (self.progress.expand(bytes, span) && self.progress.enter_block(span)).then(|| {
            self.inlined.push(name.span);
            let inlining = Inlining { via: self.progress.via, scope: self.scope.mark() };
            self.progress.via.get_or_insert(span);
            inlining
        })
    }

    pub fn end_inlining(&mut self, inlining: Inlining) {
        self.inlined.pop();
        self.scope.end(inlining.scope);
        self.progress.via = inlining.via;
        self.progress.leave_block();
    }
}
