//! The editor service, for the page. Places count UTF-16 units here, as the DOM does.

use std::ops::Range;

use prompt_core::editor::{self, Document, Edit, Item, TokenKind};
use serde::Deserialize;
use serde_json::{Value, json};
use typed_prompt::Syntax;

/// Each fix is tried against the whole template.
const MAX_PROBLEMS_TO_FIX: usize = 5;

/// What the page asks about a place.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Question {
    Complete,
    Describe,
    Fix,
    Insert { path: String, conditions: Vec<Condition> },
}

#[derive(Deserialize)]
pub struct Condition {
    path: String,
    variant: String,
}

fn units(text: &str) -> usize {
    text.encode_utf16().count()
}

/// The start, end and kind of each token.
pub fn tokens(text: &str, syntax: Syntax) -> Vec<(usize, usize, &'static str)> {
    let (mut read, mut end) = (0, 0);
    let spans = editor::tokens(text, syntax).into_iter().map(|token| {
        let start = end + units(&text[read..token.range.start]);
        (read, end) = (token.range.end, start + units(&text[token.range]));
        let kind = match token.kind {
            TokenKind::Punctuation => "tag",
            TokenKind::Keyword => "tag keyword",
            TokenKind::Function => "tag function",
            TokenKind::Field | TokenKind::Variable => "tag field",
            TokenKind::String => "tag string",
            TokenKind::Number => "tag number",
            TokenKind::Comment => "comment",
        };
        (start, end, kind)
    });
    spans.collect()
}

/// The choices that answer `question` at `place`, each with the edits that it makes.
pub fn answer(document: Document<'_>, place: usize, question: &Question) -> Vec<Value> {
    let (text, mut passed) = (document.text, 0);
    let offset = text.find(|c: char| {
        passed += c.len_utf16();
        passed > place
    });
    let offset = offset.unwrap_or(text.len());
    let span = |range: &Range<usize>| [range.start, range.end].map(|at| units(&text[..at]));
    let edit =
        |[start, end]: [usize; 2], text: &str| json!({ "start": start, "end": end, "text": text });
    let named = |span, Item { label, detail, documentation, .. }| {
        let edits = [edit(span, &label)];
        json!({ "label": label, "detail": detail, "documentation": documentation, "edits": edits })
    };
    let titled = |title: &str, edits: &[Edit]| {
        let edits = Value::from_iter(edits.iter().map(|one| edit(span(&one.range), &one.text)));
        json!({ "label": title, "detail": "", "documentation": "", "edits": edits })
    };
    match question {
        Question::Complete => document.complete(offset).map_or(Vec::new(), |found| {
            let span = span(&found.range);
            found.items.into_iter().map(|item| named(span, item)).collect()
        }),
        Question::Describe => {
            Vec::from_iter(document.describe(offset).map(|(range, item)| named(span(&range), item)))
        }
        Question::Fix => {
            let start = text[..offset].rfind('\n').map_or(0, |at| at + 1);
            let end = text[offset..].find('\n').map_or(text.len(), |length| offset + length);
            let mut problems = document.problems();
            problems.retain(|one| {
                one.range.as_ref().is_some_and(|at| at.start <= end && start <= at.end)
            });
            problems.sort_by_key(|one| one.range.as_ref().map(|range| range.end < offset));
            let fixes =
                problems.iter().take(MAX_PROBLEMS_TO_FIX).flat_map(|one| document.fixes(one));
            fixes.map(|fix| titled(&fix.title, &fix.edits)).collect()
        }
        Question::Insert { path, conditions } => {
            let conditions =
                Vec::from_iter(conditions.iter().map(|one| (&*one.path, &*one.variant)));
            let found = document.insertion(offset, path, &conditions);
            Vec::from_iter(found.map(|found| titled(path, &[found])))
        }
    }
}
