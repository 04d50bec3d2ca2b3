//! What differs between two catalogs, and whether it can break an override.

use std::collections::{HashMap, HashSet};

use serde::Serialize;
use typed_prompt::__tooling::field_key;
use typed_prompt::{Catalog, DynamicPrompt, FieldInfo};

/// Its fields are the keys of `--format json`.
#[derive(Serialize)]
pub struct Change {
    pub prompt: String,
    pub kind: &'static str,
    /// The field's path, or the name of the option or partial.
    name: Option<String>,
    old: Option<String>,
    new: Option<String>,
    pub can_break: bool,
    pub message: String,
}

/// The changes, by prompt. Descriptions, groups and examples are left out: no template sees them.
pub fn between(old: &Catalog, new: &Catalog) -> Vec<Change> {
    let mut all = Vec::new();
    for before in old.iter() {
        let mut changes = Changes { prompt: before.name(), all: &mut all };
        match new.get(before.name()) {
            Ok(after) => {
                changes.options(before, after);
                changes.fields(&before.fields(), &after.fields());
                changes.texts(before, after);
            }
            Err(_) => {
                changes.add("prompt_removed", true, "the prompt was removed".into());
            }
        }
    }
    for added in new.iter().filter(|prompt| old.get(prompt.name()).is_err()) {
        let mut changes = Changes { prompt: added.name(), all: &mut all };
        changes.add("prompt_added", false, "the prompt is new".into());
    }
    all.sort_by(|a, b| a.prompt.cmp(&b.prompt));
    all
}

struct Changes<'a> {
    prompt: &'a str,
    all: &'a mut Vec<Change>,
}

impl Change {
    fn of(&mut self, name: &str) -> &mut Self {
        self.name = Some(name.to_owned());
        self
    }

    fn values(&mut self, old: Option<&str>, new: Option<&str>) {
        (self.old, self.new) = (old.map(str::to_owned), new.map(str::to_owned));
    }
}

impl Changes<'_> {
    fn add(&mut self, kind: &'static str, can_break: bool, message: String) -> &mut Change {
        let (prompt, name, old, new) = (self.prompt.to_owned(), None, None, None);
        self.all.push_mut(Change { prompt, kind, name, old, new, can_break, message })
    }

    fn options(&mut self, before: &DynamicPrompt, after: &DynamicPrompt) {
        let (old, new) = (before.syntax().as_str(), after.syntax().as_str());
        if old != new {
            let message = format!("the syntax was {old}, and is {new}");
            self.add("syntax_changed", true, message).values(Some(old), Some(new));
        }
        let flag = |is_set| if is_set { "true" } else { "false" };
        let (was, is) = (before.overridable(), after.overridable());
        let options = [
            ("overrides", was.as_str(), is.as_str(), is < was),
            ("trim", flag(before.trims()), flag(after.trims()), false),
            ("trim_blocks", flag(before.trims_blocks()), flag(after.trims_blocks()), false),
        ];
        for (name, old, new, can_break) in options.into_iter().filter(|(_, old, new, _)| old != new)
        {
            let message = format!("the option `{name}` was {old}, and is {new}");
            self.add("option_changed", can_break, message).of(name).values(Some(old), Some(new));
        }
    }

    fn fields(&mut self, old: &[FieldInfo], new: &[FieldInfo]) {
        let (old_by_key, new_by_key) = (by_key(old), by_key(new));
        let (removed, added) = (missing(old, &new_by_key), missing(new, &old_by_key));
        let renames = likely_renames(&removed, &added);
        for field in &removed {
            let (path, ty) = (field.path(), field.type_name());
            let guess = renames.get(path).map(|new| format!(" (renamed to `{new}`?)"));
            let message = format!("the field `{path}` was removed{}", guess.unwrap_or_default());
            self.add("field_removed", true, message).of(path).values(Some(ty), None);
        }
        for field in &added {
            let (path, ty) = (field.path(), field.type_name());
            let required = if field.is_required() { ", required" } else { "" };
            // `json` takes no struct that holds untrusted text.
            let taints_parent = path.contains('.') && ty.contains("untrusted text");
            let message = format!("the field `{path}` is new ({ty}{required})");
            self.add("field_added", field.is_required() || taints_parent, message)
                .of(path)
                .values(None, Some(ty));
        }
        for before in old {
            if let Some(after) = new_by_key.get(&key(before.path())) {
                self.field(before, after);
            }
        }
    }

    fn field(&mut self, before: &FieldInfo, after: &FieldInfo) {
        let (path, old, new) = (after.path(), before.type_name(), after.type_name());
        if old != new {
            let message = format!("the field `{path}` was {old}, and is {new}");
            self.add("field_type_changed", !keeps_variants(old, new), message)
                .of(path)
                .values(Some(old), Some(new));
        }
        match (before.is_required(), after.is_required()) {
            (false, true) => {
                self.add("field_required", true, format!("the field `{path}` is now required"))
                    .of(path);
            }
            (true, false) => {
                let message = format!("the field `{path}` is no longer required");
                self.add("field_not_required", false, message).of(path);
            }
            _ => {}
        }
        // Templates do not mind, but `json` prints the new spelling.
        if before.path().rsplit('.').next() != path.rsplit('.').next() {
            let message = format!("the field `{}` is now spelled `{path}`", before.path());
            self.add("field_respelled", false, message)
                .of(path)
                .values(Some(before.path()), Some(path));
        }
    }

    fn texts(&mut self, before: &DynamicPrompt, after: &DynamicPrompt) {
        if let Some(line) = first_difference(before.default_body(), after.default_body()) {
            self.add(
                "default_changed",
                false,
                format!("the default changed, first on line {line}"),
            );
        }
        let (old, new): (HashMap<_, _>, HashMap<_, _>) =
            (before.partials().collect(), after.partials().collect());
        for (name, text) in before.partials() {
            match new.get(name).map(|new| first_difference(text, new)) {
                None => {
                    self.add("partial_removed", true, format!("the partial `{name}` was removed"))
                        .of(name);
                }
                // An override may use it where its new text does not pass the check.
                Some(Some(line)) => {
                    let message = format!("the partial `{name}` changed, first on line {line}");
                    self.add("partial_changed", true, message).of(name);
                }
                Some(None) => {}
            }
        }
        for (name, _) in after.partials().filter(|(name, _)| !old.contains_key(name)) {
            self.add("partial_added", false, format!("the partial `{name}` is new")).of(name);
        }
    }
}

/// A path as templates match it.
fn key(path: &str) -> String {
    field_key(path).collect()
}

fn by_key(fields: &[FieldInfo]) -> HashMap<String, &FieldInfo> {
    fields.iter().map(|field| (key(field.path()), field)).collect()
}

/// The fields that `others` lacks, without those inside them.
fn missing<'f>(
    fields: &'f [FieldInfo],
    others: &HashMap<String, &FieldInfo>,
) -> Vec<&'f FieldInfo> {
    let mut found: Vec<&FieldInfo> = Vec::new();
    for field in fields.iter().filter(|field| !others.contains_key(&key(field.path()))) {
        // Each field is listed directly before those inside it.
        let rest = found.last().and_then(|outer| field.path().strip_prefix(outer.path()));
        if !rest.is_some_and(|rest| rest.starts_with(['.', '['])) {
            found.push(field);
        }
    }
    found
}

/// Old path to new, where one struct lost exactly one field of a type and gained exactly one.
fn likely_renames<'f>(
    removed: &[&'f FieldInfo],
    added: &[&'f FieldInfo],
) -> HashMap<&'f str, &'f str> {
    let mut slots: HashMap<_, [Vec<&str>; 2]> = HashMap::new();
    for (side, fields) in [removed, added].into_iter().enumerate() {
        for field in fields {
            let parent = field.path().rsplit_once('.').map(|(parent, _)| key(parent));
            slots.entry((parent, field.type_name())).or_default()[side].push(field.path());
        }
    }
    let pairs = slots.into_values().filter(|[old, new]| old.len() == 1 && new.len() == 1);
    pairs.map(|[old, new]| (old[0], new[0])).collect()
}

/// Whether two types in words differ only in that an enum gained or reordered variants.
fn keeps_variants(old: &str, new: &str) -> bool {
    match (old.split_once("one of "), new.split_once("one of ")) {
        // In a tuple, other types follow the variants.
        (Some((outer, old)), Some((new_outer, new)))
            if outer == new_outer && !outer.contains('(') =>
        {
            let kept = HashSet::<&str>::from_iter(new.split(", "));
            old.split(", ").all(|variant| kept.contains(variant))
        }
        _ => false,
    }
}

fn first_difference(old: &str, new: &str) -> Option<usize> {
    let pairs = old.split_inclusive('\n').zip(new.split_inclusive('\n'));
    (old != new).then(|| pairs.take_while(|(old, new)| old == new).count() + 1)
}
