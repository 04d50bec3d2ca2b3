//! Text that was meant to be a tag: another syntax's delimiters, or a forgotten dot.

use foldhash::HashSet;
use memchr::{memchr_iter, memchr2_iter, memmem};

use super::prose::Lookalike;
use super::state::Builder;
use super::steps::ROOT_STEP;
use crate::base::diagnostic::{Problem, quoted};
use crate::base::names::{continues_name, leading_word, starts_name};
use crate::base::options::Syntax;
use crate::base::source::Span;
use crate::syntax::go;
use crate::syntax::translate::{IF_JINJA, from_go, from_handlebars, write};
use crate::types::{Rule, Step, StepId, spelled};

/// A closing delimiter further away than this is not looked for, which keeps the scan linear.
const MAX_TAG_BYTES: usize = 200;

impl<'a> Builder<'a, '_> {
    /// The template's own text at `span`, outside raw blocks.
    pub fn prose(&mut self, span: Span) {
        self.text(span);
        self.prose.spans.push(span);
    }

    /// Looks for what was meant to be a tag in some prose. `dot` is the type of the dot there.
    pub fn find_foreign_tags(&mut self, span: Span, dot: Option<StepId>) {
        let text = self.sources.text_of(span);
        for at in memchr2_iter(b'<', b'{', text.as_bytes()) {
            let (open, close) = match text.as_bytes()[at..] {
                [b'<', b'<', ..] => ("<<", ">>"),
                [b'{', b'{', ..] => ("{{", "}}"),
                [b'{', b'%', ..] => ("{%", "%}"),
                _ => continue,
            };
            let rest = &text[at + 2..text.floor_char_boundary(at + 2 + MAX_TAG_BYTES)];
            if rest.starts_with(['<', '{']) || !self.progress.spend(2, span) {
                continue;
            }
            if let Some(length) = memmem::find(rest.as_bytes(), close.as_bytes()) {
                let start = span.start as usize + at;
                let tag = Span::new(span.file, start, start + length + 4);
                self.progress.spend(length / 2, tag);
                self.inspect(open, &rest[..length], tag, dot.unwrap_or(ROOT_STEP));
            }
        }
    }

    fn inspect(&mut self, open: &str, inside: &'a str, span: Span, dot: StepId) {
        let content = inside.trim_matches(['-', '+']).trim();
        let word = leading_word(content);
        if content.contains('\n') || content.contains(open) {
            return;
        }
        if open == "{{" && inside.starts_with('#') {
            self.prose.handlebars.push(span);
        } else if open == "{%" {
            let mut words = content[word.len()..].split(|c| !continues_name(c));
            if ["if", "elif", "for", "set", "with"].contains(&word)
                && words.any(|word| self.is_field(word))
            {
                let (open, close) = self.options.syntax.delimiters();
                let [branch, looping, end] =
                    ["if .Field", "range .Field", "end"].map(|tag| format!("`{open}{tag}{close}`"));
                let fix = format!("write {branch} or {looping}, ending in {end}; {IF_JINJA}");
                self.report_foreign(span, &fix);
            }
        } else if (content.starts_with(['.', '$', '(']) || go::is_reserved(word))
            && let Some(first) = go::field_reads(content).next()
        {
            let fix = match self.options.syntax {
                Syntax::Jinja => {
                    from_go(content).map(|fix| format!("this template is Jinja: {fix}"))
                }
                syntax @ (Syntax::Angle | Syntax::Go) => {
                    write(&[syntax.delimiters().0, inside, syntax.delimiters().1].concat())
                }
            };
            let fix = fix.unwrap_or_else(|| "write it in Jinja, with no dot before a field".into());
            if go::field_reads(content).any(|name| self.is_field(name)) {
                self.report_foreign(span, &fix);
            } else {
                self.refuse_if_field(self.key_of(first), dot, span, &fix);
            }
        } else if word.starts_with(starts_name) {
            if open == "<<" && self.options.syntax == Syntax::Angle {
                self.refuse_if_call(content, dot, span);
            }
            let path = leading_path(content);
            let after = content[path.len()..].trim_start();
            if after.is_empty() || after.starts_with(['|', '[']) {
                let (key, via) = (self.key_of(word), self.progress.via);
                self.prose.lookalikes.push(Lookalike { key, path, dot, span, via });
            }
        }
    }

    pub(super) fn report_lookalikes(&mut self) {
        if self.prose.lookalikes.is_empty() {
            return;
        }
        let reads =
            self.steps.list.iter().filter(|step| matches!(step.rule, Rule::Field | Rule::Name));
        let read_keys: HashSet<&str> = reads.map(|step| step.key).collect();
        for Lookalike { key, path, dot, span, via } in std::mem::take(&mut self.prose.lookalikes) {
            let field = self.root_field(key);
            if field.map_or(!self.has_unknown_fields(dot) || read_keys.contains(key), |field| {
                self.usage.is_used(field)
            }) {
                continue;
            }
            if !self.progress.spend(8, span) {
                return;
            }
            let fix = self.fix_for_lookalike(path, self.sources.text_of(span));
            self.progress.via = via;
            match field {
                Some(_) => self.report_foreign(span, &fix),
                None => self.refuse_if_field(key, dot, span, &fix),
            }
        }
    }

    /// Warns of `{name}` and `${name}`, as in Python and the shell, for a field that no tag uses.
    pub(super) fn warn_of_placeholders(&mut self) {
        if (0..self.fields.len()).all(|field| self.usage.is_used(field)) {
            return;
        }
        for tag in std::mem::take(&mut self.prose.handlebars) {
            self.warn_of_handlebars(tag);
        }
        let mut warned = HashSet::default();
        for index in 0..self.prose.spans.len() {
            let span = self.prose.spans[index];
            let text = self.sources.text_of(span);
            for at in memchr_iter(b'{', text.as_bytes()) {
                let path = leading_path(&text[at + 1..]);
                let end = at + 1 + path.len();
                if text[end..].starts_with('}')
                    && let Some(field) = self.unused_field(leading_word(path))
                    && warned.insert(field)
                {
                    let start = at - usize::from(text[..at].ends_with('$'));
                    let base = span.start as usize;
                    let span = Span::new(span.file, base + start, base + end + 1);
                    self.warn_of_text(span, &self.fix_for(path));
                }
            }
        }
    }

    /// Only a `tag` that is its `path` and no more has a sure translation.
    fn fix_for_lookalike(&self, path: &str, tag: &str) -> String {
        let fix = match self.options.syntax {
            _ if !tag.contains(['|', '[']) => self.fix_for(path),
            Syntax::Jinja => "put it between `{{` and `}}`".to_owned(),
            Syntax::Angle | Syntax::Go => {
                "rewrite it in the Go style, with a dot before each field".to_owned()
            }
        };
        if tag.starts_with("{{") { format!("{fix}; {IF_JINJA}") } else { fix }
    }

    /// Warns of a Handlebars block over a field that no tag uses. It is no error, because stored
    /// templates may hold one as text.
    fn warn_of_handlebars(&mut self, tag: Span) {
        let text = self.sources.text_of(tag);
        let content = &text[2..text.len() - 2];
        let subject = leading_word(content.split(' ').nth(1).unwrap_or_default());
        if self.unused_field(subject).is_some()
            && let Some(fix) = from_handlebars(content, self.options.syntax)
        {
            self.warn_of_text(tag, &fix);
        }
    }

    fn unused_field(&self, name: &'a str) -> Option<usize> {
        self.root_field(self.key_of(name)).filter(|&field| !self.usage.is_used(field))
    }

    fn warn_of_text(&mut self, span: Span, fix: &str) {
        let shown = quoted(self.sources.text_of(span));
        let message = format!("`{shown}` is not a tag, and is sent as text");
        self.progress.warn(Problem::suspicious(span, message, self.foreign_help(fix)));
    }

    fn fix_for(&self, path: &str) -> String {
        let names = Vec::from_iter(path.split('.').map(|name| spelled(name, self.options.syntax)));
        format!("write `{}`", self.tag_for(&names.join(".")))
    }

    fn report_foreign(&mut self, span: Span, fix: &str) {
        let tag = quoted(self.sources.text_of(span));
        let message = format!("`{tag}` is not a tag in this template, and would be sent as text");
        self.error(span, message, self.foreign_help(fix));
    }

    fn has_unknown_fields(&self, dot: StepId) -> bool {
        dot != ROOT_STEP || self.flattened_fields().next().is_some()
    }

    /// A call that reads no field or variable is no tag, since the words that open one are frozen.
    fn refuse_if_call(&mut self, content: &'a str, dot: StepId, span: Span) {
        let word = leading_word(content);
        let takes_dot = matches!(content, "unreachable ." | "replay ." | "attach .");
        let fix = if takes_dot {
            format!(
                "name the value, as in `<<range $item := .List>>`, and write `<<{word} $item>>`"
            )
        } else if self.has_functions
            && matches!(content.as_bytes().get(word.len()), None | Some(b' '))
        {
            format!("write `<<print ({content})>>`")
        } else {
            return;
        };
        let help = self.arena.alloc_str(&self.foreign_help(&fix));
        let dot = if takes_dot { dot } else { ROOT_STEP };
        self.check_step(Step::new(Rule::ForeignCall, dot, 0, help, self.key_of(word)), span);
    }

    /// Only the types can tell whether `key` is a field of the dot.
    fn refuse_if_field(&mut self, key: &'a str, dot: StepId, span: Span, fix: &str) {
        if self.has_unknown_fields(dot) {
            let help = self.arena.alloc_str(&self.foreign_help(fix));
            self.check_step(Step::new(Rule::Foreign, dot, 0, help, key), span);
        }
    }

    fn foreign_help(&self, fix: &str) -> String {
        let raw = match self.options.syntax {
            Syntax::Angle => "`<<raw>>…<<endraw>>`",
            Syntax::Go => "`{{raw}}…{{endraw}}`",
            Syntax::Jinja => "`{% raw %}…{% endraw %}`",
        };
        format!("{fix}; to send it as it is, put it in {raw}")
    }
}

/// The names and dots at the start of `text`.
fn leading_path(text: &str) -> &str {
    &text[..text.find(|c| !continues_name(c) && c != '.').unwrap_or(text.len())]
}
