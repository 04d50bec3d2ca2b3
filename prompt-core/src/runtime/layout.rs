//! Messages and sections, laid out in the output buffer as it is written.

use std::fmt::{Display, Write};
use std::mem;
use std::ops::Range;

use super::buffer::Output;
use super::message::{self, Media, Message, Messages, Role};
use super::scratch::Scratch;
use super::seldom::Seldom;

const BLANK_LINE: &str = "\n\n";

/// Which structural tags a template has anywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Structure {
    /// None: the output is left as it is.
    Plain,
    /// `section`, but no `role`.
    Sections,
    /// `role`, `replay` or `attach`.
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
    /// Set if the caller wants messages.
    wanted: Seldom<Wanted>,
    /// Whether the open message was opened by the end of a `replay`.
    follows_replay: bool,
}

#[derive(Default)]
struct Wanted {
    closed: Vec<Message>,
    /// The media of the open message, each with the place of its marker.
    attached: Vec<(Range<usize>, Media)>,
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
            wanted: Seldom::default(),
            follows_replay: false,
        }
    }

    /// Starts a render into an empty buffer that will end in [`Layout::into_messages`].
    pub fn for_messages(structure: Structure, trim: bool) -> Self {
        Self { wanted: Wanted::default().into(), ..Self::new(structure, trim, 0) }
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
        self.open_message(out, scratch);
    }

    /// Starts a template that has `replay` or `attach` tags. If they all turned out to call the
    /// application's functions, it has the structure `instead`.
    pub fn begin_splicing(&mut self, instead: Option<Structure>, scratch: &Scratch) {
        match instead {
            Some(structure) => self.structure = structure,
            None => scratch.nesting.keeps_messages.set(true),
        }
    }

    /// Ends the open message, adds `messages` as they are, and opens a user message.
    pub(super) fn replay<'m>(
        &mut self,
        out: &mut String,
        messages: impl IntoIterator<Item = &'m Message>,
        scratch: &Scratch,
    ) {
        self.close_message(out, scratch);
        for message in messages {
            let (start, parts) = (out.len(), message.parts());
            if !parts.is_empty() {
                self.open(out, self.origin, BLANK_LINE, scratch);
                self.write(out, message, scratch);
            }
            // What the markers stand for counts as output too.
            let unwritten = message.size().saturating_sub(out.len() - start);
            if !(scratch.budget.charge(1 + parts.len()) && scratch.budget.reserve(unwritten)) {
                break;
            }
            self.collect(message.content().len(), scratch, || message.clone());
        }
        (self.role, self.follows_replay) = (Role::User, true);
        self.open_message(out, scratch);
    }

    /// Adds `media` to the open message.
    pub(super) fn attach(&mut self, out: &mut String, media: &Media, scratch: &Scratch) {
        let start = out.len();
        self.write(out, message::Part::Media(media.clone()), scratch);
        // Each marker may become two parts.
        let size = media.size() + 4 * size_of::<message::Part>();
        if scratch.budget.reserve(size)
            && let Some(wanted) = self.wanted.get_mut()
        {
            wanted.attached.push((start..out.len(), media.clone()));
        }
    }

    pub(super) fn write(&self, out: &mut String, text: impl Display, scratch: &Scratch) {
        // A refusal is recorded in the budget.
        let _ =
            write!(Output { text: out, origin: self.origin, budget: &scratch.budget }, "{text}");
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
        Messages(self.finish_and_collect(&mut out, scratch, mem::take).unwrap_or_default())
    }

    /// Ends a render as both.
    pub fn into_text_and_messages(
        mut self,
        mut out: String,
        scratch: &Scratch,
    ) -> (String, Messages) {
        let messages = self.finish_and_collect(&mut out, scratch, |text| text.clone());
        (out, Messages(messages.unwrap_or_default()))
    }

    /// Ends a render, and gives its messages if they are wanted. Without roles there is one, whose
    /// text `content` gets from the output.
    pub(super) fn finish_and_collect(
        &mut self,
        out: &mut String,
        scratch: &Scratch,
        content: impl FnOnce(&mut String) -> String,
    ) -> Option<Vec<Message>> {
        let cache = self.cache;
        self.finish(out, scratch);
        self.wanted.take().map(|wanted| match self.structure {
            Structure::Roles => wanted.closed,
            _ => vec![Message::new(Role::User, content(out)).marked(cache)],
        })
    }

    fn open_message(&mut self, out: &mut String, scratch: &Scratch) {
        self.message = self.open(out, self.origin, BLANK_LINE, scratch);
        self.section = Part { separator_start: out.len(), start: out.len() };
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
        self.trim(out, self.section, values, scratch);
    }

    fn trim(
        &mut self,
        out: &mut String,
        part: Part,
        kept: Option<Range<usize>>,
        scratch: &Scratch,
    ) {
        let moved = trim_part(out, part, kept, scratch);
        let Some(wanted) = self.wanted.get_mut() else { return };
        let markers = wanted.attached.iter_mut().rev().map(|(marker, _)| marker);
        for marker in markers.take_while(|marker| marker.start >= part.start) {
            *marker = marker.start - moved..marker.end - moved;
        }
    }

    fn close_message(&mut self, out: &mut String, scratch: &Scratch) {
        if self.structure != Structure::Plain {
            self.close_section(out, scratch);
        }
        if self.trim || out.len() == self.message.start {
            self.trim(out, self.message, None, scratch);
        }
        let (cache, follows_replay) =
            (mem::take(&mut self.cache), mem::take(&mut self.follows_replay));
        let (role, start) = (self.role, self.message.start);
        let Some(wanted) = self.wanted.get_mut() else { return };
        if self.structure == Structure::Roles && out.len() > start {
            let attached = mem::take(&mut wanted.attached);
            let copies = if attached.is_empty() { 1 } else { 2 };
            self.collect(copies * (out.len() - start), scratch, || {
                message_of(role, out, start, attached).marked(cache)
            });
        } else if let Some(last) = wanted.closed.last_mut() {
            // A `cache` straight after a `replay` marks the end of what was replayed.
            last.cache |= cache && follows_replay;
        }
    }

    /// Adds a closed message that allocates `bytes`, if messages are wanted and the budget lasts.
    fn collect(&mut self, bytes: usize, scratch: &Scratch, message: impl FnOnce() -> Message) {
        if let Some(Wanted { closed: messages, .. }) = self.wanted.get_mut()
            && (messages.len() < messages.capacity() || scratch.budget.grow_vec(messages))
            && scratch.budget.claim(bytes)
            && scratch.budget.charge(1)
        {
            messages.push(message());
        }
    }
}

/// The message whose text is `out` from `start` on, with media in place of their markers.
/// Whitespace stays only between text and text.
fn message_of(
    role: Role,
    out: &str,
    mut start: usize,
    attached: Vec<(Range<usize>, Media)>,
) -> Message {
    if attached.is_empty() {
        return Message::new(role, &out[start..]);
    }
    let mut pieces = Vec::new();
    for (marker, media) in attached {
        pieces.push((&out[start..marker.start], Some(media)));
        start = marker.end;
    }
    pieces.push((&out[start..], None));
    let has_text = |piece: &(&str, _)| !piece.0.trim().is_empty();
    let (first, last) = (pieces.iter().position(has_text), pieces.iter().rposition(has_text));
    let parts = pieces.into_iter().enumerate().flat_map(|(index, (mut text, media))| {
        if Some(index) == first || text.trim().is_empty() {
            text = text.trim_start();
        }
        let text = if Some(index) == last { text.trim_end() } else { text };
        [text.into()].into_iter().chain(media.map(message::Part::Media))
    });
    Message::from_parts(role, parts)
}

/// Drops the whitespace at the edges of the last part, sparing `kept`; or all of it, with its
/// separator, if it is blank. What is dropped still counts, or a loop could write it for ever.
/// Returns how far the rest moved back.
fn trim_part(out: &mut String, part: Part, kept: Option<Range<usize>>, scratch: &Scratch) -> usize {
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
    start - part.start
}
