//! The editor service's answers about one open file, in the protocol's shapes.

use std::collections::HashSet;
use std::ops::Range;

use prompt_core::editor::{Completions, Document, Item, ItemKind, Problem, TokenKind, tokens};
use serde_json::{Value, json};

use crate::buffer::{Buffer, Buffers, Position, Span};
use crate::owner::Owner;

pub const NAME: &str = "typed-prompt";
pub const PREVIEW: &str = "typed-prompt.preview";
/// The protocol's names for the kinds of token, by their numbers in an answer.
pub const TOKEN_TYPES: [&str; 8] =
    ["operator", "keyword", "function", "property", "variable", "string", "number", "comment"];
/// Each fix is tried against the whole template, and some clients ask on every move of the cursor.
const MAX_PROBLEMS_TO_FIX: usize = 5;

/// An open file that has at least one owner.
pub struct File<'f> {
    pub uri: &'f str,
    pub buffer: &'f Buffer,
    pub owners: &'f [Owner],
    pub open: &'f Buffers,
}

impl File<'_> {
    pub fn with_document<T>(&self, owner: &Owner, work: impl FnOnce(Document<'_>) -> T) -> T {
        owner.with_document(&self.buffer.text, self.open, work)
    }

    pub fn is_override_without_tags(&self) -> bool {
        matches!(&self.owners[0], Owner::Override(prompt, _) if tokens(&self.buffer.text, prompt.syntax()).is_empty())
    }

    pub fn diagnostics(&self) -> Vec<Value> {
        let (mut all, mut seen) = (Vec::new(), HashSet::new());
        for owner in self.owners {
            for problem in self.with_document(owner, |document| document.problems()) {
                if seen.insert((problem.range.clone(), problem.diagnostic.message().to_owned())) {
                    all.push(self.diagnostic(&problem));
                }
            }
        }
        all
    }

    fn diagnostic(&self, Problem { range, diagnostic }: &Problem) -> Value {
        let (mut message, mut range) = (diagnostic.message().to_owned(), range.clone());
        if let (None, Some(partial)) = (&range, diagnostic.partial()) {
            message = format!("in {partial}:{}: {message}", diagnostic.line());
            let name = partial.rsplit(['/', '\\']).next().unwrap_or(partial);
            range = self.buffer.text.find(name).map(|start| start..start + name.len());
        }
        message.extend(diagnostic.help().map(|help| format!("\nhelp: {help}")));
        json!({
            "range": self.buffer.span(&range.unwrap_or_default()),
            "severity": if diagnostic.kind().__is_warning() { 2 } else { 1 },
            "code": diagnostic.kind().as_str(),
            "source": NAME,
            "message": message,
        })
    }

    /// Only what fits for every owner.
    pub fn completion(&self, position: Position) -> Option<Value> {
        let offset = self.buffer.offset(position);
        let mut each = (self.owners.iter())
            .filter_map(|owner| self.with_document(owner, |document| document.complete(offset)));
        let Completions { range, mut items } = each.next()?;
        for other in each {
            let labels = HashSet::<_>::from_iter(other.items.iter().map(|item| &item.label));
            items.retain(|item| labels.contains(&item.label));
        }
        let range = self.buffer.span(&range);
        let items = items.iter().enumerate().map(|(at, item)| {
            let kind = match item.kind {
                ItemKind::Function | ItemKind::Macro => 3,
                ItemKind::Field => 5,
                ItemKind::Variable => 6,
                ItemKind::Keyword => 14,
                ItemKind::Partial => 17,
                ItemKind::Variant => 20,
            };
            json!({
                "label": item.label,
                "kind": kind,
                "detail": item.detail,
                "documentation": item.documentation,
                "sortText": format!("{at:05}"),
                "textEdit": { "range": range, "newText": item.label },
            })
        });
        Some(items.collect())
    }

    pub fn name_at(&self, position: Position) -> Option<(Range<usize>, Item, &Owner)> {
        let offset = self.buffer.offset(position);
        self.owners.iter().find_map(|owner| {
            let (range, item) = self.with_document(owner, |document| document.describe(offset))?;
            Some((range, item, owner))
        })
    }

    pub fn hover(&self, position: Position) -> Option<Value> {
        let (range, Item { label, detail, documentation, .. }, _) = self.name_at(position)?;
        let value = format!("`{label}`: `{detail}`\n\n{documentation}");
        let contents = json!({ "kind": "markdown", "value": value.trim_end() });
        (!detail.is_empty())
            .then(|| json!({ "range": self.buffer.span(&range), "contents": contents }))
    }

    /// The fixes for the problems on the lines of `span`, and then the preview.
    pub fn actions(&self, Span { start, end }: Span) -> Value {
        let is_near = |problem: &&Problem| {
            let span = problem.range.as_ref().map(|range| self.buffer.span(range));
            span.is_some_and(|span| span.start.line <= end.line && start.line <= span.end.line)
        };
        let (mut actions, mut seen) = (Vec::new(), HashSet::new());
        for owner in self.owners {
            self.with_document(owner, |document| {
                let problems = document.problems();
                let mut near = Vec::from_iter(problems.iter().filter(is_near));
                let cursor = self.buffer.offset(start);
                near.sort_by_key(|one| one.range.as_ref().map(|range| range.end < cursor));
                for problem in near.into_iter().take(MAX_PROBLEMS_TO_FIX) {
                    for fix in document.fixes(problem) {
                        let edits = fix.edits.iter().map(|edit| {
                            json!({ "range": self.buffer.span(&edit.range), "newText": edit.text })
                        });
                        let action = json!({
                            "title": fix.title,
                            "kind": "quickfix",
                            "diagnostics": [self.diagnostic(problem)],
                            "edit": { "changes": { self.uri: Value::from_iter(edits) } },
                        });
                        actions.extend(seen.insert(action["edit"].to_string()).then_some(action));
                    }
                }
            });
        }
        let title = "Preview the messages";
        let command = json!({ "title": title, "command": PREVIEW, "arguments": [self.uri] });
        actions.push(json!({ "title": title, "kind": "source", "command": command }));
        actions.into()
    }

    /// Five numbers for each token, which place it from the one before. No token spans lines.
    pub fn semantic_tokens(&self) -> Value {
        let text = &self.buffer.text;
        let (mut data, mut last_offset, mut last_line) = (Vec::new(), 0, 0);
        for token in tokens(text, self.owners[0].prompt().syntax()) {
            let kind = match token.kind {
                TokenKind::Punctuation => 0,
                TokenKind::Keyword => 1,
                TokenKind::Function => 2,
                TokenKind::Field => 3,
                TokenKind::Variable => 4,
                TokenKind::String => 5,
                TokenKind::Number => 6,
                TokenKind::Comment => 7,
            };
            let mut start = token.range.start;
            for part in text[token.range].split('\n') {
                if !part.is_empty() {
                    // Counting on from the last token keeps one long line from taking quadratic time.
                    let gap = &text[last_offset..start];
                    let (lines, columns) = if data.is_empty() || gap.contains('\n') {
                        let Position { line, character } = self.buffer.position(start);
                        (line - std::mem::replace(&mut last_line, line), character)
                    } else {
                        (0, gap.encode_utf16().count())
                    };
                    data.extend([lines, columns, part.encode_utf16().count(), kind, 0]);
                    last_offset = start;
                }
                start += part.len() + 1;
            }
        }
        json!({ "data": data })
    }
}
