//! Compares fields, and the variants of enums.

use std::collections::{HashMap, HashSet};

use typed_prompt::__tooling::field_key;
use typed_prompt::FieldInfo;

use super::change::{Change, Changes};

/// A path as templates match it, and the variants that lead there.
type Key<'f> = (String, Vec<&'f str>);

fn key_at<'f>(path: &str, variants: impl Iterator<Item = (&'f str, &'f str)>) -> Key<'f> {
    (field_key(path).collect(), variants.map(|(_, variant)| variant).collect())
}

fn key(field: &FieldInfo) -> Key<'_> {
    key_at(field.path(), field.conditions())
}

fn by_key(fields: &[FieldInfo]) -> HashMap<Key<'_>, &FieldInfo> {
    fields.iter().map(|field| (key(field), field)).collect()
}

fn variant_of(field: &FieldInfo) -> Option<&str> {
    field.conditions().last().map(|(_, variant)| variant)
}

fn in_words(field: &FieldInfo) -> String {
    let variant = variant_of(field).map(|variant| format!(" of `{variant}`"));
    format!("the field `{}`{}", field.path(), variant.unwrap_or_default())
}

fn renamed_to(guess: Option<&str>) -> String {
    guess.map(|new| format!(" (renamed to `{new}`?)")).unwrap_or_default()
}

impl Changes<'_> {
    /// Adds a change to `field`, whose message goes on with `rest`.
    fn add_for(
        &mut self,
        field: &FieldInfo,
        kind: &'static str,
        can_break: bool,
        rest: &str,
    ) -> &mut Change {
        let message = format!("{} {rest}", in_words(field));
        self.add(kind, can_break, message).of(field.path()).variant(variant_of(field))
    }

    pub fn fields(&mut self, old: &[FieldInfo], new: &[FieldInfo]) {
        let (old_by_key, new_by_key) = (by_key(old), by_key(new));
        let (removed, added) = (missing(old, &new_by_key), missing(new, &old_by_key));
        let renames = likely_renames(&removed, &added);
        for field in &removed {
            let rest = format!("was removed{}", renamed_to(renames.get(&key(field)).copied()));
            self.add_for(field, "field_removed", true, &rest).values(Some(field.type_name()), None);
        }
        for field in &added {
            let ty = field.type_name();
            let required = if field.is_required() { ", required" } else { "" };
            // `json` takes no struct that holds untrusted text.
            let taints_parent = field.path().contains('.') && ty.contains("untrusted text");
            let can_break = field.is_required() || taints_parent;
            self.add_for(field, "field_added", can_break, &format!("is new ({ty}{required})"))
                .values(None, Some(ty));
        }
        for before in old {
            if let Some(after) = new_by_key.get(&key(before)) {
                self.field_type(before, after);
                self.field_settings(before, after);
            }
        }
    }

    fn field_type(&mut self, before: &FieldInfo, after: &FieldInfo) {
        let (old, new) = (before.type_name(), after.type_name());
        let (removed, added) = (lost_variants(before, after), lost_variants(after, before));
        let are_enums = are_enums(before, after);
        if are_enums && (before.__has_data() || after.__has_data()) {
            self.variants(after, &removed, &added);
        } else if old != new {
            let (can_break, rest) =
                (!are_enums || !removed.is_empty(), format!("was {old}, and is {new}"));
            self.add_for(after, "field_type_changed", can_break, &rest)
                .values(Some(old), Some(new));
        }
    }

    /// A new variant breaks a template that covers them all, or reads a field that all the others have.
    fn variants(&mut self, field: &FieldInfo, removed: &[&str], added: &[&str]) {
        let guess =
            renamed_to(added.first().copied().filter(|_| (removed.len(), added.len()) == (1, 1)));
        for &name in removed {
            let rest = format!("lost the variant `{name}`{guess}");
            self.add_for(field, "variant_removed", true, &rest).variant(Some(name));
        }
        for &name in added {
            let rest = format!("has the new variant `{name}`");
            self.add_for(field, "variant_added", true, &rest).variant(Some(name));
        }
    }

    fn field_settings(&mut self, before: &FieldInfo, after: &FieldInfo) {
        let demand = |field: &FieldInfo| (field.is_required(), field.is_always_required());
        let words = if after.is_always_required() { "always required" } else { "required" };
        if demand(after) > demand(before) {
            self.add_for(after, "field_required", true, &format!("is now {words}"));
        } else if demand(after) < demand(before) {
            let always = if after.is_required() { "always " } else { "" };
            self.add_for(
                after,
                "field_not_required",
                false,
                &format!("is no longer {always}required"),
            );
        }
        if after.is_volatile() && !before.is_volatile() {
            self.add_for(after, "field_volatile", true, "is now volatile");
        } else if before.is_volatile() && !after.is_volatile() {
            self.add_for(after, "field_not_volatile", false, "is no longer volatile");
        }
        // Templates do not mind, but `json` prints the new spelling.
        let (old, new) = (before.path(), after.path());
        if old.rsplit('.').next() != new.rsplit('.').next() {
            self.add_for(before, "field_respelled", false, &format!("is now spelled `{new}`"))
                .of(new)
                .values(Some(old), Some(new));
        }
    }
}

/// Whether both are enums inside the same options, lists and maps.
fn are_enums(old: &FieldInfo, new: &FieldInfo) -> bool {
    let [old, new] = [old, new].map(|field| {
        let around = field.type_name().split_once("one of ").map(|(around, _)| around);
        around.filter(|_| !field.variants().is_empty())
    });
    old.is_some() && old == new
}

/// The variants of `field` that `other` lacks.
fn lost_variants<'f>(field: &'f FieldInfo, other: &FieldInfo) -> Vec<&'f str> {
    let kept = HashSet::<&String>::from_iter(other.variants());
    field.variants().iter().filter(|name| !kept.contains(name)).map(String::as_str).collect()
}

/// The fields that `others` lacks, without those inside them, or inside a variant that it lacks.
fn missing<'f>(
    fields: &'f [FieldInfo],
    others: &HashMap<Key<'f>, &FieldInfo>,
) -> Vec<&'f FieldInfo> {
    let lacks_variant = |field: &'f FieldInfo| {
        field.conditions().enumerate().any(|(outer, (path, variant))| {
            let owner =
                others.get(&key_at(path.trim_end_matches("[]"), field.conditions().take(outer)));
            owner.is_some_and(|owner| !owner.variants().iter().any(|name| name == variant))
        })
    };
    let mut found: Vec<&FieldInfo> = Vec::new();
    for field in
        fields.iter().filter(|field| !others.contains_key(&key(field)) && !lacks_variant(field))
    {
        // Each field is listed directly before those inside it.
        let is_inside = found.last().is_some_and(|outer| {
            let rest = field.path().strip_prefix(outer.path());
            rest.is_some_and(|rest| rest.starts_with(['.', '[']))
                && key(field).1.starts_with(&key(outer).1)
        });
        if !is_inside {
            found.push(field);
        }
    }
    found
}

/// The new path of an old field, where one struct or variant lost exactly one field of a type and
/// gained exactly one.
fn likely_renames<'f>(
    removed: &[&'f FieldInfo],
    added: &[&'f FieldInfo],
) -> HashMap<Key<'f>, &'f str> {
    let mut slots: HashMap<_, [Vec<&FieldInfo>; 2]> = HashMap::new();
    for (side, fields) in [removed, added].into_iter().enumerate() {
        for field in fields {
            let parent = field.path().rsplit_once('.').map_or("", |(parent, _)| parent);
            let slot = (key_at(parent, field.conditions()), field.type_name());
            slots.entry(slot).or_default()[side].push(field);
        }
    }
    let pairs = slots.into_values().filter(|[old, new]| old.len() == 1 && new.len() == 1);
    pairs.map(|[old, new]| (key(old[0]), new[0].path())).collect()
}
