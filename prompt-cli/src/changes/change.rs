//! One difference, and the list that collects a prompt's.

use serde::Serialize;

/// Its fields are the keys of `--format json`.
#[derive(Serialize)]
pub struct Change {
    pub prompt: String,
    pub kind: &'static str,
    /// The field's path, or the name of the option, partial or function.
    name: Option<String>,
    /// The variant that was added or removed, or that has the field.
    #[serde(skip_serializing_if = "Option::is_none")]
    variant: Option<String>,
    old: Option<String>,
    new: Option<String>,
    pub can_break: bool,
    pub message: String,
}

impl Change {
    pub(super) fn of(&mut self, name: &str) -> &mut Self {
        self.name = Some(name.to_owned());
        self
    }

    pub(super) fn variant(&mut self, variant: Option<&str>) -> &mut Self {
        self.variant = variant.map(str::to_owned);
        self
    }

    pub(super) fn values(&mut self, old: Option<&str>, new: Option<&str>) {
        (self.old, self.new) = (old.map(str::to_owned), new.map(str::to_owned));
    }
}

pub(super) struct Changes<'a> {
    pub prompt: &'a str,
    pub all: &'a mut Vec<Change>,
}

impl Changes<'_> {
    pub fn add(&mut self, kind: &'static str, can_break: bool, message: String) -> &mut Change {
        let (prompt, [name, variant, old, new]) = (self.prompt.to_owned(), Default::default());
        self.all.push_mut(Change { prompt, kind, name, variant, old, new, can_break, message })
    }
}
