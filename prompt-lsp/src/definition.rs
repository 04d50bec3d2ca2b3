//! Going to a partial, a macro, or the Rust that declares a name.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use prompt_core::base::names::{continues_name, fold, leading_word};
use prompt_core::editor::{Item, ItemKind, definition};
use serde_json::{Value, json};
use url::Url;

use crate::answers::File;
use crate::buffer::{Buffer, Position};
use crate::owner::Owner;
use crate::repository::{distance, root_of, walk};
use crate::source::read;

impl File<'_> {
    /// `path` is that of this file.
    pub fn definition(&self, path: &Path, position: Position) -> Option<Value> {
        let (_, item, owner) = self.name_at(position)?;
        let source = match owner {
            Owner::Default(source) | Owner::Partial(source, _) => Some(source),
            Owner::Override(..) => None,
        };
        let (file, buffer, range) = match item.kind {
            ItemKind::Partial => (source?.partial_file(&item.label), Buffer::new(""), 0..0),
            ItemKind::Macro => {
                let others = source.into_iter().flat_map(|source| {
                    let partials = source.partials(self.open).into_iter().map(|(_, file)| file);
                    partials.chain([source.file()])
                });
                [path.to_owned()].into_iter().chain(others).find_map(|file| {
                    let buffer = Buffer::new(&read(&file, "", self.open).ok()?);
                    let range = definition(&buffer.text, owner.prompt().syntax(), &item.label)?;
                    Some((file, buffer, range))
                })?
            }
            ItemKind::Field | ItemKind::Variant => in_rust(path, &item)?,
            ItemKind::Variable | ItemKind::Function | ItemKind::Keyword => return None,
        };
        Some(
            json!({ "uri": Url::from_file_path(file).ok()?.as_str(), "range": buffer.span(&range) }),
        )
    }
}

/// A manifest has no line numbers, since every edit of the Rust would then change it. So this
/// searches the source for the type by its name, from the nearest file.
fn in_rust(template: &Path, item: &Item) -> Option<(PathBuf, Buffer, Range<usize>)> {
    let owner = Some(leading_word(&item.owner)).filter(|name| !name.is_empty())?;
    let is_rust = |file: &PathBuf| file.extension().is_some_and(|extension| extension == "rs");
    let mut files = Vec::from_iter(walk(root_of(template)?).filter(is_rust));
    files.sort_by_key(|file| distance(file, template));
    files.into_iter().find_map(|file| {
        let text = fs::read_to_string(&file).ok().filter(|text| text.contains(owner))?;
        let buffer = Buffer::new(&text);
        let range = member(&buffer.text, owner, item.label.trim_start_matches('.'))?;
        Some((file, buffer, range))
    })
}

/// The first word like `name` in the declaration of `owner`. For a renamed field, that is its
/// attribute.
fn member(rust: &str, owner: &str, name: &str) -> Option<Range<usize>> {
    let offset = |part: &str| part.as_ptr().addr() - rust.as_ptr().addr();
    let code = rust.lines().map(|line| line.split("//").next().unwrap_or_default());
    let pieces = code.flat_map(|line| line.split_inclusive(|c| !continues_name(c)));
    // How many braces are open, once the declaration has begun.
    let (mut depth, mut before) = (None, "");
    for piece in pieces {
        let word = leading_word(piece);
        if depth.is_none() && word == owner && matches!(before, "struct" | "enum") {
            depth = Some(0);
        } else if depth > Some(0) && !word.is_empty() && fold(word).eq(fold(name)) {
            return Some(offset(word)..offset(word) + word.len());
        }
        depth = match (depth, piece.chars().last()) {
            (Some(open), Some('{')) => Some(open + 1),
            (Some(0), Some(';')) | (Some(1), Some('}')) => None,
            (Some(open), Some('}')) => Some(open - 1),
            _ => depth,
        };
        before = if word.is_empty() { before } else { word };
    }
    None
}
