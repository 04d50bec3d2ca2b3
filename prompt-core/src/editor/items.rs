//! A name that fits at a place.

use std::borrow::Cow;

/// What an [`Item`] names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum ItemKind {
    Field,
    Variable,
    Variant,
    Function,
    /// Also a `define` or a `block`.
    Macro,
    Partial,
    Keyword,
}

/// A name, with what an editor shows of it.
#[derive(Clone, Debug)]
pub struct Item {
    /// The text to insert.
    pub label: Cow<'static, str>,
    /// What it names.
    pub kind: ItemKind,
    /// A value's type at that place, or a function's arguments.
    pub detail: Cow<'static, str>,
    /// Its doc comment.
    pub documentation: String,
    /// For a field or a variant, the name of the Rust type that declares it.
    pub owner: String,
}

impl Item {
    pub(super) fn new(
        kind: ItemKind,
        label: impl Into<Cow<'static, str>>,
        detail: impl Into<Cow<'static, str>>,
    ) -> Self {
        Self {
            label: label.into(),
            kind,
            detail: detail.into(),
            documentation: String::new(),
            owner: String::new(),
        }
    }
}
