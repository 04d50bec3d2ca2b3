//! Compares prompts: their options, functions and texts.

use std::collections::HashMap;

use typed_prompt::__tooling::field_key;
use typed_prompt::{Catalog, DynamicPrompt, FunctionInfo};

use super::change::{Change, Changes};

/// The changes, by prompt. Descriptions, groups and examples are left out: no template sees them.
pub fn between(old: &Catalog, new: &Catalog) -> Vec<Change> {
    let mut all = Vec::new();
    for before in old.iter() {
        let mut changes = Changes { prompt: before.name(), all: &mut all };
        match new.get(before.name()) {
            // All else about a variant is its prompt's, and is reported there.
            Ok(after) if after.variant().is_some() => changes.texts(before, after),
            Ok(after) => {
                changes.options(before, after);
                changes.fields(&before.fields(), &after.fields());
                changes.functions(&before.functions(), &after.functions());
                changes.texts(before, after);
                changes.reply(before.reply_schema(), after.reply_schema());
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
    if old.limits() != new.limits() {
        let mut changes = Changes { prompt: "*", all: &mut all };
        changes.add("limits_changed", true, "the limits of overrides changed".into());
    }
    all.sort_by(|a, b| a.prompt.cmp(&b.prompt));
    all
}

impl Changes<'_> {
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

    fn functions(&mut self, old: &[FunctionInfo], new: &[FunctionInfo]) {
        let key = |function: &FunctionInfo| String::from_iter(field_key(function.name()));
        let mut added: HashMap<_, _> = new.iter().map(|after| (key(after), after)).collect();
        for before in old {
            let (name, was) = (before.name(), before.signature());
            let Some(after) = added.remove(&key(before)) else {
                let message = format!("the function `{name}` was removed");
                self.add("function_removed", true, message).of(name).values(Some(&was), None);
                continue;
            };
            let is = after.signature();
            if was != is {
                let message = format!("the function `{name}` was `{was}`, and is `{is}`");
                let can_break =
                    before.result() != after.result() || before.parameters().ne(after.parameters());
                self.add("function_changed", can_break, message)
                    .of(name)
                    .values(Some(&was), Some(&is));
            }
            if before.result() == after.result() {
                self.fields(before.result_fields(), after.result_fields());
            }
        }
        for after in new.iter().filter(|after| added.contains_key(&key(after))) {
            let is = after.signature();
            let message = format!("the function `{is}` is new");
            self.add("function_added", false, message).of(after.name()).values(None, Some(&is));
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

fn first_difference(old: &str, new: &str) -> Option<usize> {
    let pairs = old.split_inclusive('\n').zip(new.split_inclusive('\n'));
    (old != new).then(|| pairs.take_while(|(old, new)| old == new).count() + 1)
}
