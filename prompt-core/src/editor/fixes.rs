//! Edits that mend a problem. Each is tried against the check before it is offered.

use std::ops::Range;

use super::blocks::{Role, end, guard, role};
use super::document::{Document, Edit, Problem};
use super::tokens::scan;
use crate::base::diagnostic::Diagnostic;
use crate::base::options::Syntax;

/// A way to mend a problem.
pub struct Fix {
    /// What it does, in a few words.
    pub title: String,
    /// In order, and without overlaps.
    pub edits: Vec<Edit>,
}

impl Document<'_> {
    /// The fixes for one of its [problems](Self::problems).
    pub fn fixes(&self, Problem { range, diagnostic }: &Problem) -> Vec<Fix> {
        let Some(range) = range.clone() else { return Vec::new() };
        let mut fixes = Vec::from_iter(self.respelling(range.clone(), diagnostic));
        if diagnostic.message().contains("` may be absent") {
            fixes.extend(self.guarding(range));
        }
        let count = |edits: &[Edit]| {
            let errors = self.errors_after(edits);
            (
                errors.iter().filter(|error| error.message() == diagnostic.message()).count(),
                errors.len(),
            )
        };
        let before = if fixes.is_empty() { (0, 0) } else { count(&[]) };
        // A name that is found at last can show a further mistake, but a guard must add none.
        fixes.retain(|fix| {
            let after = count(&fix.edits);
            after.0 < before.0 && (fix.edits.len() == 1 || after.1 < before.1)
        });
        fixes
    }

    fn respelling(&self, mut range: Range<usize>, diagnostic: &Diagnostic) -> Option<Fix> {
        let help = diagnostic.help()?;
        let from_root = || Some(&help[help.find("write `$.")? + "write `".len()..]);
        let rest = help.split_once("did you mean `").map(|(_, rest)| rest).or_else(from_root)?;
        let (name, written) = (rest.split_once('`')?.0, &self.text[range.clone()]);
        // The place of a misspelled variant is its whole comparison.
        if let Some(close) = written.rfind(['"', '\'']) {
            let wrong = diagnostic.message().split('`').skip(1).step_by(2);
            let found =
                wrong.filter_map(|wrong| Some((written[..close].rfind(wrong)?, wrong.len())));
            let (at, length) = found.max()?;
            range = range.start + at..range.start + at + length;
        } else if name.starts_with(['$', '.']) && !written.starts_with(['$', '.']) {
            range.start -= usize::from(self.text[..range.start].ends_with('.'));
        }
        let text = name.trim_matches('"').to_owned();
        Some(Fix { title: format!("Change to `{text}`"), edits: vec![Edit { range, text }] })
    }

    /// Puts the tag that has `value`, or the whole block that it opens, inside a guard.
    fn guarding(&self, value: Range<usize>) -> Option<Fix> {
        let syntax = self.spec.options.syntax;
        let scan = scan(self.text, syntax);
        let mut tags = scan.tags.iter().skip_while(|tag| tag.range.end <= value.start).peekable();
        let (start, mut depth) = (tags.peek()?.range.start, 0);
        let last = tags.find(|tag| {
            match role(self.text, scan.tokens_of(tag), syntax) {
                Role::Opens(_) => depth += 1,
                Role::Closes(_) => depth -= 1,
                Role::Divides | Role::None => {}
            }
            depth <= 0
        })?;
        let value = &self.text[value];
        let operand = if value.contains([' ', '|']) && !value.starts_with('(') {
            format!("({value})")
        } else {
            value.to_owned()
        };
        let (mut opening, mut closing) = (guard(&operand, syntax), end("if", syntax));
        // The guard now stands next to the white space that the tags trimmed.
        let (guarded, is_jinja) = (&self.text[start..last.range.end], syntax == Syntax::Jinja);
        if guarded.get(2..).is_some_and(|rest| rest.starts_with(if is_jinja { "-" } else { "- " }))
        {
            opening.insert_str(2, if is_jinja { "-" } else { "- " });
        }
        if guarded.get(..guarded.len().saturating_sub(2)).is_some_and(|rest| rest.ends_with('-')) {
            closing.insert_str(closing.len() - 2, if is_jinja { "-" } else { " -" });
        }
        let insert = |at, text| Edit { range: at..at, text };
        let edits = vec![insert(start, opening), insert(last.range.end, closing)];
        Some(Fix { title: format!("Use it only if `{value}` is present"), edits })
    }
}
