//! Reading and writing a list of messages, given how a provider spells one.

use serde_json::Value;

use super::calls::Calls;
use super::error::{HistoryError, Read, Written};
use super::node::Node;
use crate::runtime::message::model::{Message, Role};
use crate::runtime::message::part::Part;

/// How messages are spelled in one place of a provider's request. One message can take any number
/// of items there.
pub(super) struct Format {
    /// Tells the originals of this format from those of others.
    pub name: &'static str,
    /// Reads one item.
    pub read: fn(&Node<'_>, &mut Draft<'_>) -> Read<()>,
    /// Writes the parts of one message.
    pub write: fn(&Message, &Calls) -> Written<Vec<Value>>,
    /// Makes sure that the items of a message have a cache mark, or that they have none.
    pub mark: fn(&mut [Value], bool),
    /// Whether one assistant turn is several items, of which at most one has text.
    pub splits_turns: bool,
}

/// The item that is being read.
pub(super) struct Draft<'c> {
    pub role: Role,
    pub cache: bool,
    pub calls: &'c mut Calls,
    parts: Vec<Part>,
}

impl Draft<'_> {
    /// Adds a part that was read from `node`. The role must be set first.
    pub fn push(&mut self, node: &Node<'_>, part: Part) -> Read<()> {
        self.calls.note_part(self.role, &part).map_err(|message| node.error(message))?;
        self.parts.push(part);
        Ok(())
    }

    pub fn extend(&mut self, parts: Vec<(Node<'_>, Part)>) -> Read<()> {
        parts.into_iter().try_for_each(|(node, part)| self.push(&node, part))
    }
}

/// The items of one message, as far as they are read.
struct Group<'j> {
    role: Role,
    cache: bool,
    parts: Vec<Part>,
    items: Vec<&'j Value>,
}

impl Format {
    pub const fn new(
        name: &'static str,
        read: fn(&Node<'_>, &mut Draft<'_>) -> Read<()>,
        write: fn(&Message, &Calls) -> Written<Vec<Value>>,
    ) -> Self {
        Self { name, read, write, mark: |_, _| {}, splits_turns: false }
    }

    pub fn read_all(&self, items: Vec<Node<'_>>) -> Read<Vec<Message>> {
        let (mut calls, mut groups) = (Calls::default(), Vec::<Group<'_>>::new());
        for item in items {
            let mut draft =
                Draft { role: Role::System, cache: false, calls: &mut calls, parts: Vec::new() };
            (self.read)(&item, &mut draft)?;
            let Draft { role, cache, parts, .. } = draft;
            calls.end_message(role, &parts).map_err(|message| item.error(message))?;
            match groups.last_mut() {
                Some(last) if last.role == role && self.continues(role, &last.parts, &parts) => {
                    last.cache |= cache;
                    last.parts.extend(parts);
                    last.items.push(item.value);
                }
                _ => groups.push(Group { role, cache, parts, items: vec![item.value] }),
            }
        }
        let mut calls = Calls::default();
        Ok(groups.into_iter().map(|group| self.finish(group, &mut calls)).collect())
    }

    fn continues(&self, role: Role, before: &[Part], next: &[Part]) -> bool {
        let has_text = |parts: &[Part]| parts.iter().any(|part| part.as_text().is_some());
        results_continue(before, next)
            || self.splits_turns && role == Role::Assistant && !(has_text(next) && has_text(before))
    }

    /// Nothing is lost, whatever keys a provider adds: if writing the message would not give its
    /// items again, it keeps them.
    fn finish(&self, group: Group<'_>, calls: &mut Calls) -> Message {
        let message = Message::from_parts(group.role, group.parts).marked(group.cache);
        let written = calls.note_message(&message).and_then(|()| self.write_one(&message, calls));
        if written.is_ok_and(|written| written.iter().eq(group.items.iter().copied())) {
            return message;
        }
        message.__with_original(self.name, group.items.into_iter().cloned().collect())
    }

    pub fn write_one(&self, message: &Message, calls: &Calls) -> Written<Vec<Value>> {
        let mut items = match message.__original(self.name) {
            Some(items) => items.to_vec(),
            None => (self.write)(message, calls)?,
        };
        (self.mark)(&mut items, message.cache);
        Ok(items)
    }

    /// The items of `messages`, of which the first has the index `first`.
    pub fn write_all(&self, messages: &[Message], first: usize) -> Read<Vec<Value>> {
        let (mut calls, mut items, mut index) = (Calls::default(), Vec::new(), first);
        let is_new = |message: &Message| message.__original(self.name).is_none();
        let joins = |before: &Message, next: &Message| {
            is_new(before) && is_new(next) && results_continue(before.parts(), next.parts())
        };
        for run in messages.chunk_by(joins) {
            let start = index;
            for message in run {
                calls.note_message(message).map_err(|error| at(index, error))?;
                index += 1;
            }
            let written = match run {
                [message] => self.write_one(message, &calls),
                _ => {
                    let parts = run.iter().flat_map(Message::parts).cloned();
                    let cache = run.iter().any(|message| message.cache);
                    self.write_one(&Message::from_parts(Role::User, parts).marked(cache), &calls)
                }
            };
            items.extend(written.map_err(|error| at(start, error))?);
        }
        Ok(items)
    }
}

/// The results of parallel calls are one message, however they were given.
fn results_continue(before: &[Part], next: &[Part]) -> bool {
    matches!((before.last(), next.first()), (Some(Part::ToolResult(_)), Some(Part::ToolResult(_))))
}

pub(super) fn at(index: usize, message: String) -> HistoryError {
    HistoryError::__new(format!("messages[{index}]"), message)
}

/// The list of messages in `json`, which is that list or a request that has it under `key`.
pub(super) fn list<'j>(json: &Node<'j>, key: &str) -> Read<Vec<Node<'j>>> {
    match json.value {
        Value::Object(_) => json.get(key).items(),
        Value::Array(_) => json.items(),
        _ => Err(json.expected(&format!("an array of messages, or a request with `{key}`"))),
    }
}

/// How many messages come before the first turn. A blank message is no turn.
pub(super) fn count_leading(messages: &[Message]) -> usize {
    let is_blank = |part: &Part| part.as_text().is_some_and(|text| text.trim().is_empty());
    let is_system = |message: &Message| message.role == Role::System;
    let leading = messages.iter().take_while(|m| is_system(m) || m.parts().iter().all(is_blank));
    leading.enumerate().filter(|(_, m)| is_system(m)).last().map_or(0, |(index, _)| index + 1)
}

/// The texts of a message that can have nothing else.
pub(super) fn system_texts(message: &Message) -> Written<Vec<&str>> {
    let parts = message.parts().iter().filter(|part| !matches!(part, Part::Opaque(_)));
    let refusal = |part| format!("a system message cannot have {part}; put it in a user message");
    parts.map(|part| part.as_text().ok_or_else(|| refusal(part))).collect()
}
