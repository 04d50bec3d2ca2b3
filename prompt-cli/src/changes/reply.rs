//! Compares the schemas of replies.

use std::collections::BTreeSet;

use serde_json::Value;

use super::change::Changes;

impl Changes<'_> {
    /// No override breaks by this alone, as the field `reply_format` has its own changes. But what
    /// the model is asked for changes, and an override may describe the old reply in its own words.
    pub fn reply(&mut self, old: Option<&Value>, new: Option<&Value>) {
        let (kind, message) = match (old, new) {
            _ if old == new => return,
            (Some(old), Some(new)) => {
                let mut places = Vec::new();
                differences(old, new, "", &mut places);
                ("reply_changed", format!("the reply's schema changed: {}", listed(places)))
            }
            (None, _) => ("reply_added", "the reply now has a schema".to_owned()),
            (_, None) => ("reply_removed", "the reply no longer has a schema".to_owned()),
        };
        let [old, new] = [old, new].map(|schema| schema.map(Value::to_string));
        self.add(kind, false, message).values(old.as_deref(), new.as_deref());
    }
}

fn differences(old: &Value, new: &Value, path: &str, places: &mut Vec<String>) {
    let (Value::Object(old), Value::Object(new)) = (old, new) else {
        return places.extend((old != new).then(|| format!("`{path}` differs")));
    };
    for key in BTreeSet::from_iter(old.keys().chain(new.keys())) {
        let path = if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
        match (old.get(key), new.get(key)) {
            (Some(old), Some(new)) => differences(old, new, &path, places),
            (None, _) => places.push(format!("`{path}` is new")),
            (_, None) => places.push(format!("`{path}` was removed")),
        }
    }
}

fn listed(mut places: Vec<String>) -> String {
    const MAX_LISTED: usize = 8;
    if places.len() > MAX_LISTED {
        let more = format!("and {} more", places.len() - MAX_LISTED);
        places.splice(MAX_LISTED.., [more]);
    }
    places.join(", ")
}
