//! Templates made of several files: `include`, `extends` with its blocks, and `import`.

use std::mem;

use super::lowering::{Export, Home, Lowering, Special};
use crate::base::diagnostic::{Problem, quoted};
use crate::base::names::did_you_mean;
use crate::base::source::{Name, Span};
use crate::compile::builder::Operand;
use crate::syntax::jinja::ast::{Stmt, Template};
use crate::syntax::jinja::parse;

impl<'a> Lowering<'a, '_, '_> {
    fn parse_file(&mut self, file: u32) -> Template<'a> {
        if let Some(template) = self.parsed.get(&file) {
            return *template;
        }
        let parsed = parse(self.builder.source(file));
        self.builder.progress.absorb(parsed.problems);
        // An override cannot change its partials.
        if file == 0 {
            parsed.warnings.into_iter().for_each(|warning| self.builder.progress.warn(warning));
        }
        self.parsed.insert(file, parsed.template);
        parsed.template
    }

    /// Lowers the partial `name` in a frame of its own.
    fn in_partial(&mut self, name: Name<'a>, lower: impl FnOnce(&mut Self, u32)) {
        let Some(file) = self.builder.load_partial(name.text, name.span, || None) else { return };
        // Parsed here, a file's own mistakes do not name the tag that first uses it.
        self.parse_file(file);
        let identity = Name { span: Span::new(file, 0, 0), ..name };
        let bytes = self.builder.source(file).text.len();
        self.inline(identity, bytes, name.span, |this| lower(this, file));
    }

    pub(super) fn include(&mut self, name: Name<'a>, ignore_missing: bool) {
        if !ignore_missing || self.builder.has_partial(name.text, name.span) {
            let outer = (mem::take(&mut self.blocks), self.open_block.take());
            self.in_partial(name, Self::template);
            (self.blocks, self.open_block) = outer;
        }
    }

    /// Lowers a file, and then the layout that it extends.
    pub(super) fn template(&mut self, file: u32) {
        let Template { body, blocks } = self.parse_file(file);
        for &block in blocks {
            self.blocks.entry(block.name.text).or_default().push(block);
        }
        let extends = body.iter().enumerate().find_map(|(at, statement)| match statement {
            Stmt::Extends(layout) => Some((at, *layout)),
            _ => None,
        });
        let Some((at, layout)) = extends else { return self.body(body) };
        self.statements(&body[..at]);
        self.muted(&body[at + 1..]);
        self.in_partial(layout, Self::template);
        self.check_uncalled(body);
        self.review_child(&body[at + 1..]);
    }

    /// Runs statements for the names that they set, and drops what they would print.
    fn muted(&mut self, statements: &[Stmt<'a>]) {
        let was_muted = mem::replace(&mut self.is_muted, true);
        self.statements(statements);
        self.is_muted = was_muted;
    }

    /// Finds what a template that extends a layout would lose in silence.
    fn review_child(&mut self, statements: &[Stmt<'a>]) {
        // A layout that could not be read has no blocks to compare with.
        let has_layout = !self.builder.progress.has_problems();
        for statement in statements {
            let span = match *statement {
                Stmt::Block(block) if has_layout && self.is_last_definition(block.name) => {
                    return self.report_stray_block(block.name);
                }
                Stmt::Text(span) | Stmt::Raw(span) => {
                    let text = self.builder.sources.text_of(span);
                    Span { start: span.end - text.trim_start().len() as u32, ..span }
                }
                Stmt::Print(value) => value.span,
                _ => continue,
            };
            if span.start < span.end {
                let message = "this is outside every block of a template that extends a layout, \
                               so it is not sent";
                let help = "move it into a block, or a comment";
                self.builder.progress.warn(Problem::suspicious(span, message, help));
            }
        }
    }

    fn is_last_definition(&self, name: Name<'a>) -> bool {
        self.blocks
            .get(name.text)
            .and_then(|all| all.last())
            .is_some_and(|last| last.name.span == name.span)
    }

    fn report_stray_block(&mut self, name: Name<'a>) {
        let definitions = self.blocks.values().filter_map(|all| all.last());
        let others =
            definitions.map(|block| block.name).filter(|other| other.span.file != name.span.file);
        let mut known = Vec::from_iter(others.map(|other| other.text));
        known.sort_unstable();
        let help = help_among(name.text, &known, "its blocks are", "add the block to the layout");
        let message = format!("the layout has no block `{}`", quoted(name.text));
        self.builder.error(name.span, message, help);
    }

    /// Lowers a block as the file that is `level` layouts up from the first to define it has it.
    pub(super) fn block(&mut self, name: Name<'a>, level: usize) {
        let shown = || quoted(name.text);
        let Some(&block) = self.blocks.get(name.text).and_then(|all| all.get(level)) else {
            let message = format!("no layout has a block `{}` for `super()` to print", shown());
            return self.builder.error(name.span, message, "remove the call");
        };
        if block.is_required {
            let message = format!("the block `{}` is required, but nothing fills it", shown());
            let tags = format!("{{% block {} %}}…{{% endblock %}}", shown());
            let help = format!("add `{tags}` to the template that extends this");
            return self.builder.error(name.span, message, help);
        }
        let outer = self.open_block.replace((name.text, level));
        self.inline(block.name, block.bytes, name.span, |this| this.body(block.body));
        self.open_block = outer;
    }

    pub(super) fn super_block(&mut self, span: Span) {
        match self.open_block {
            Some((text, level)) => self.block(Name { text, span }, level + 1),
            None => {
                let help = "use it inside a `block` of a template that extends a layout";
                self.builder.error(span, "this `super()` is in no block", help);
            }
        }
    }

    /// Runs a file for its macros and variables, which see none of the importer's.
    fn load_module(&mut self, name: Name<'a>) -> Option<usize> {
        let mut loaded = None;
        self.in_partial(name, |this, file| {
            this.builder.scope.hide_from(0);
            let (first, body) = (this.builder.scope.count(), this.parse_file(file).body);
            this.muted(body);
            loaded = Some((this.exports(first), this.builder.scope.mark()));
        });
        let (exports, scope) = loaded?;
        self.builder.scope.keep_slots(scope);
        self.modules.push(self.builder.arena.alloc_slice_copy(&exports));
        Some(self.modules.len() - 1)
    }

    /// The variables from `first` on, as those of the next module.
    fn exports(&self, first: usize) -> Vec<Export<'a>> {
        let all = (first..self.builder.scope.count()).filter_map(|variable| {
            let special = match self.special_of(variable) {
                Some(Special::Macro { definition, home: Home::Frame(_) }) => {
                    Some(Special::Macro { definition, home: Home::Module(self.modules.len()) })
                }
                // Its attributes are variables, which end with the file.
                Some(Special::Namespace(_)) => return None,
                other => other,
            };
            let (name, binding) =
                (self.builder.scope.name(variable), self.builder.scope.binding(variable));
            (!name.starts_with('.')).then_some(Export { name, binding, special })
        });
        all.collect()
    }

    pub(super) fn import(&mut self, file: Name<'a>, alias: Name<'a>) {
        if let Some(module) = self.load_module(file) {
            self.declare_special(alias.text, Special::Module(module));
        }
    }

    pub(super) fn import_names(&mut self, file: Name<'a>, names: &[(Name<'a>, Name<'a>)]) {
        let Some(module) = self.load_module(file) else { return };
        for &(name, alias) in names {
            if let Some(Export { special: Some(special), .. }) = self.find_export(module, name.text)
            {
                self.declare_special(alias.text, special);
            } else {
                // A copy, so that setting it leaves the module's own alone.
                let value = self.read_export(module, name);
                let copy = self.builder.hold(value);
                self.declare(alias.text, copy);
            }
        }
    }

    pub(super) fn read_export(&mut self, module: usize, name: Name<'a>) -> Operand {
        self.builder.progress.spend(self.modules[module].len() / 4, name.span);
        let shown = quoted(name.text);
        let (message, help) = match self.find_export(module, name.text) {
            Some(Export { binding, special: None, .. }) => {
                return self.builder.read(binding, name.span);
            }
            Some(_) => (format!("`{shown}` is not a value"), format!("call it: `{shown}(…)`")),
            None => {
                let known =
                    Vec::from_iter(self.modules[module].iter().map(|export| export.name).take(64));
                let help = help_among(name.text, &known, "it has", "define it there, as a macro");
                (format!("the imported file has no `{shown}`"), help)
            }
        };
        self.builder.reject(name.span, message, help)
    }
}

/// The help for a name that is not among the `known`: a near one, or else all after `before_list`.
fn help_among(name: &str, known: &[&str], before_list: &str, if_none: &str) -> String {
    let list = || format!("{before_list}: {}", known.join(" "));
    let otherwise = || if known.is_empty() { if_none.to_owned() } else { list() };
    did_you_mean(name, known.iter().copied()).unwrap_or_else(otherwise)
}
