//! Messages and sections, laid out in the output buffer as it is written.

use std::fmt::Write;
use std::ops::Range;

use super::buffer::Output;
use super::message::{Message, Messages, Role};
use super::scratch::Scratch;

const BLANK_LINE: &str = "\n\n";

/// Which structural tags a template has anywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Structure {
    /// None: the output is left as it is.
    Plain,
    /// `section`, but no `role`.
    Sections,
    /// `role`.
    Roles,
}

/// Tracks the open message and section of one render.
///
/// Only tags call it, so no value can start a message. A separator is written as soon as a part
/// opens, and taken back if the part turns out blank.
pub struct Layout {
    structure: Structure,
    trim: bool,
    origin: usize,
    role: Role,
    cache: bool,
    message: Part,
    section: Part,
    /// From the first value's start to the last value's end in the open section.
    values: Option<Range<usize>>,
    /// The closed messages, if the caller wants them.
    messages: Option<Vec<Message>>,
}

#[derive(Clone, Copy)]
struct Part {
    separator_start: usize,
    start: usize,
}

impl Layout {
    /// Starts a render at byte `origin` of the buffer.
    #[inline]
    pub fn new(structure: Structure, trim: bool, origin: usize) -> Self {
        let part = Part { separator_start: origin, start: origin };
        let (role, cache) = (Role::User, false);
        Self {
            structure,
            trim,
            origin,
            role,
            cache,
            message: part,
            section: part,
            values: None,
            messages: None,
        }
    }

    /// Starts a render into an empty buffer that will end in [`Layout::into_messages`].
    pub fn for_messages(structure: Structure, trim: bool) -> Self {
        Self { messages: Some(Vec::new()), ..Self::new(structure, trim, 0) }
    }

    /// Records that a value was printed from `start` to `end`, so its whitespace is kept.
    #[inline]
    pub fn value_printed(&mut self, start: usize, end: usize) {
        if start < end {
            self.values = Some(self.values.as_ref().map_or(start, |all| all.start)..end);
        }
    }

    /// Runs a `role` tag.
    pub fn role(&mut self, out: &mut String, name: Option<&str>, scratch: &Scratch) {
        self.close_message(out, scratch);
        if let Some(name) = name {
            self.role = Role::named(name).unwrap_or(Role::User);
        }
        self.message = self.open(out, self.origin, BLANK_LINE, scratch);
        self.section = Part { separator_start: out.len(), start: out.len() };
    }

    /// Runs a `cache` tag.
    pub fn cache(&mut self) {
        self.cache = true;
    }

    /// Runs a `section` tag. An absent separator is a blank line.
    pub fn section(&mut self, out: &mut String, separator: Option<&str>, scratch: &Scratch) {
        self.close_section(out, scratch);
        self.section = self.open(out, self.message.start, separator.unwrap_or(BLANK_LINE), scratch);
    }

    /// Ends a render as text.
    #[inline]
    pub fn finish(&mut self, out: &mut String, scratch: &Scratch) {
        if self.structure != Structure::Plain || self.trim {
            self.close_message(out, scratch);
        }
    }

    /// Ends a render as messages.
    pub fn into_messages(mut self, mut out: String, scratch: &Scratch) -> Messages {
        let cache = self.cache;
        self.finish(&mut out, scratch);
        Messages(match self.structure {
            Structure::Roles => self.messages.unwrap_or_default(),
            _ => vec![Message::new(Role::User, out).marked(cache)],
        })
    }

    fn open(
        &self,
        out: &mut String,
        parent_start: usize,
        separator: &str,
        scratch: &Scratch,
    ) -> Part {
        let separator_start = out.len();
        if separator_start > parent_start {
            // A refusal is recorded in the budget.
            let _ = Output { text: out, origin: self.origin, budget: &scratch.budget }
                .write_str(separator);
        }
        Part { separator_start, start: out.len() }
    }

    fn close_section(&mut self, out: &mut String, scratch: &Scratch) {
        let values = self.values.take();
        trim_part(out, self.section, values, scratch);
    }

    fn close_message(&mut self, out: &mut String, scratch: &Scratch) {
        if self.structure != Structure::Plain {
            self.close_section(out, scratch);
        }
        if self.trim || out.len() == self.message.start {
            trim_part(out, self.message, None, scratch);
        }
        let cache = std::mem::take(&mut self.cache);
        if let Some(messages) = &mut self.messages
            && self.structure == Structure::Roles
            && out.len() > self.message.start
            && (messages.len() < messages.capacity() || scratch.budget.grow_vec(messages))
            && scratch.budget.claim(out.len() - self.message.start)
        {
            scratch.budget.charge(1);
            let content = out[self.message.start..].to_owned();
            messages.push(Message::new(self.role, content).marked(cache));
        }
    }
}

/// Drops the whitespace at the edges of the last part, sparing `kept`; or all of it, with its
/// separator, if it is blank. What is dropped still counts, or a loop could write it for ever.
fn trim_part(out: &mut String, part: Part, kept: Option<Range<usize>>, scratch: &Scratch) {
    let before = out.len();
    let mut start = before - out[part.start..].trim_start().len();
    scratch.budget.scan(start - part.start);
    if start == before {
        out.truncate(part.separator_start);
    } else {
        let mut end = out.trim_end().len();
        scratch.budget.scan(before - end);
        if let Some(kept) = kept {
            (start, end) = (start.min(kept.start), end.max(kept.end));
        }
        out.truncate(end);
        out.drain(part.start..start);
    }
    scratch.budget.reserve(before - out.len());
}
