//! `reply_format`: a type as the JSON that it takes, with type names in place of the values.

use std::ops::Bound;

use crate::schema::{Bounds, Id, Object, OtherKeys, Type, Types};

/// An object or union without comments stays on one line up to this length.
const MAX_LINE_BYTES: usize = 100;

pub fn describe(types: &Types) -> String {
    let mut writer = Writer { types, named: Vec::new() };
    let doc = writer.type_comment(types.root);
    let root = writer.reference(types.root);
    let root = root.trim_start_matches('\n');
    let mut text = match &types[types.root] {
        Type::Text { .. } => format!("{doc}Answer in plain text."),
        Type::Choice(_) => format!("{doc}Answer with only one of:\n{root}"),
        _ if types.is_shared(types.root) => format!("Answer in JSON, as one {root}:"),
        _ => format!("Answer in JSON:\n{doc}{root}"),
    };
    let mut defined = 0;
    while let Some(&id) = writer.named.get(defined) {
        let (comment, name) = (writer.type_comment(id), types.unique_name(id));
        text += &format!("\n{comment}{name} ={}", after_space(&writer.definition(id)));
        defined += 1;
    }
    text
}

struct Writer<'a> {
    types: &'a Types,
    /// The shared types that were referred to by name, and so need a definition.
    named: Vec<Id>,
}

fn comment(doc: &str) -> String {
    let lines = doc.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.map(|line| format!("// {line}\n")).collect()
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("  {line}\n")).collect()
}

/// A union of several lines starts with a line break, and needs no space before it.
fn after_space(text: &str) -> String {
    match text.strip_prefix('\n') {
        Some(lines) => format!("\n{}", indented(lines).trim_end()),
        None => format!(" {text}"),
    }
}

fn fits_one_line(parts: &[String]) -> bool {
    parts.iter().map(String::len).sum::<usize>() <= MAX_LINE_BYTES
        && !parts.iter().any(|part| part.contains('\n'))
}

fn with_notes(name: String, notes: &[String]) -> String {
    let notes = Vec::from_iter(notes.iter().map(String::as_str).filter(|note| !note.is_empty()));
    if notes.is_empty() { name } else { format!("{name} ({})", notes.join(", ")) }
}

fn counted(length: &Bounds, unit: &str) -> String {
    if *length == Bounds::NONE { String::new() } else { format!("{} {unit}", length.describe()) }
}

impl Writer<'_> {
    fn type_comment(&self, id: Id) -> String {
        comment(&self.types.entries[id].doc)
    }

    fn reference(&mut self, id: Id) -> String {
        if !self.types.is_shared(id) {
            return self.definition(id);
        }
        if !self.named.contains(&id) {
            self.named.push(id);
        }
        self.types.unique_name(id)
    }

    fn definition(&mut self, id: Id) -> String {
        let types = self.types;
        match &types[id] {
            Type::Any => "any".to_owned(),
            Type::Null => "null".to_owned(),
            Type::Bool => "bool".to_owned(),
            Type::Integer { stated, width } => {
                // The limits of a Rust integer are not worth their tokens.
                let mut range = *stated;
                if range.high == width.high {
                    range.high = Bound::Unbounded;
                    if range.low == width.low || range.low == Bound::Included(0.0) {
                        range.low = Bound::Unbounded;
                    }
                }
                with_notes("int".to_owned(), &[range.describe()])
            }
            Type::Number(range) => with_notes("number".to_owned(), &[range.describe()]),
            Type::Text { length, format, pattern } => {
                let pattern = pattern.as_ref().map(|pattern| format!("matching {pattern}"));
                let kind = format.clone().or(pattern).unwrap_or_default();
                with_notes("string".to_owned(), &[kind, counted(length, "characters")])
            }
            Type::List { item, length } => {
                let doc =
                    if types.is_shared(*item) { String::new() } else { self.type_comment(*item) };
                let item = self.reference(*item);
                let list = if doc.is_empty() && !item.starts_with('\n') {
                    format!("[{item}, ...]")
                } else {
                    format!("[\n{}...]", indented(&format!("{doc}{},", item.trim_start())))
                };
                with_notes(list, &[counted(length, "items")])
            }
            Type::Tuple(items) => {
                format!(
                    "[{}]",
                    Vec::from_iter(items.iter().map(|&id| self.reference(id))).join(", ")
                )
            }
            Type::Object(object) => self.object(object),
            Type::Choice(_) | Type::Union(_) => self.union(id),
        }
    }

    fn object(&mut self, object: &Object) -> String {
        let types = self.types;
        let mut entries = Vec::from_iter(object.fields.iter().map(|field| {
            let has_own_doc = !field.doc.is_empty() || types.is_shared(field.ty);
            let doc = if has_own_doc { comment(&field.doc) } else { self.type_comment(field.ty) };
            let ty = after_space(&self.reference(field.ty));
            // Null says the same as leaving it out, in a way that is still JSON if it is copied.
            let takes_null = types.may_be(field.ty, |ty| matches!(ty, Type::Null));
            let note = if field.is_required || takes_null { "" } else { " (optional)" };
            format!("{doc}{}:{ty}{note}", field.quoted)
        }));
        if let OtherKeys::Kept { value, are_integers } = object.other_keys {
            let key = if are_integers { "<int>" } else { "<key>" };
            entries.push(format!("\"{key}\":{}, ...", after_space(&self.reference(value))));
        }
        if fits_one_line(&entries) {
            format!("{{{}}}", entries.join(", "))
        } else {
            format!("{{\n{}}}", indented(&entries.join(",\n")))
        }
    }

    fn union(&mut self, id: Id) -> String {
        let mut alternatives = Vec::new();
        self.alternatives(id, &mut alternatives);
        let (docs, texts): (Vec<_>, Vec<_>) = alternatives.into_iter().unzip();
        let is_plain = texts.len() <= 2 || !texts.iter().any(|text| text.contains('{'));
        if texts.is_empty() {
            "never".to_owned()
        } else if docs.iter().all(String::is_empty) && (is_plain || fits_one_line(&texts)) {
            texts.join(" | ")
        } else {
            docs.iter().zip(texts).map(|(doc, text)| format!("\n{doc}| {text}")).collect()
        }
    }

    /// Adds each alternative's comment and text.
    fn alternatives(&mut self, id: Id, list: &mut Vec<(String, String)>) {
        let types = self.types;
        if let Type::Choice(constants) = &types[id] {
            return list.extend(constants.iter().map(|c| (comment(&c.doc), c.value.to_string())));
        }
        for other in types[id].children() {
            match &types[other] {
                _ if types.is_shared(other) => list.push((String::new(), self.reference(other))),
                Type::Union(_) => self.alternatives(other, list),
                Type::Choice(constants) if constants.len() > 1 => self.alternatives(other, list),
                _ => list.push((self.type_comment(other), self.definition(other))),
            }
        }
    }
}
