//! `replay` and `attach`: what puts whole messages and media into a render.

use super::layout::{Layout, Structure};
use super::message::Message;
use super::scratch::Scratch;
use super::value::Value;

/// A tag that puts something other than text into the output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Splice {
    /// `replay`.
    Replay,
    /// `attach`.
    Attach,
}

impl Splice {
    pub(crate) fn named(word: &str) -> Option<Self> {
        [Self::Replay, Self::Attach].into_iter().find(|splice| splice.word() == word)
    }

    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Replay => "replay",
            Self::Attach => "attach",
        }
    }
}

impl Layout {
    /// Runs a `replay` or an `attach` tag. Only a real message or medium gets in, whatever `value`
    /// is: text that is no nested prompt's is just printed.
    pub fn splice<'a>(
        &mut self,
        out: &mut String,
        splice: Splice,
        value: Value<'a>,
        scratch: &'a Scratch,
    ) {
        match (splice, value) {
            (Splice::Attach, Value::Record(record)) => {
                if let Some(media) = record.__as_media() {
                    self.attach(out, media, scratch);
                }
            }
            (Splice::Attach, _) => {}
            (Splice::Replay, Value::Text(text)) => match scratch.messages_of(text) {
                Some(messages) => self.replay(out, messages.iter(), scratch),
                None if text.is_empty() => self.replay(out, [], scratch),
                None => self.write(out, text, scratch),
            },
            (Splice::Replay, list) => {
                let messages = list.each(scratch).filter_map(|item| match item {
                    Value::Record(record) => record.__as_message(),
                    _ => None,
                });
                self.replay(out, messages, scratch);
            }
        }
    }

    /// Starts the render of a nested prompt into an empty buffer.
    #[inline]
    pub fn for_nested(structure: Structure, trim: bool, scratch: &Scratch) -> Self {
        match scratch.nesting.keeps_messages.get() {
            true => Self::for_messages(structure, trim),
            false => Self::new(structure, trim, 0),
        }
    }

    /// Ends the render of a nested prompt. Its value is its text, by which `replay` finds its
    /// messages.
    pub fn into_nested<'a>(mut self, out: &mut String, scratch: &'a Scratch) -> Value<'a> {
        let messages: Option<Vec<Message>> = self.finish_and_collect(out, scratch, |text| {
            if scratch.budget.claim(text.len()) { text.clone() } else { String::new() }
        });
        let text = scratch.copy(out);
        if let Some(messages) = messages.filter(|_| !text.is_empty()) {
            scratch.keep_messages(text, messages);
        }
        Value::Text(text)
    }
}

impl Scratch {
    /// As [`Scratch::once`], for the text of a nested prompt. A text that was made before any
    /// template asked for messages has none, so it is not the one that such a template gets.
    #[inline]
    pub fn once_nested<'a, T>(
        &'a self,
        prompt: &'a T,
        render: impl FnOnce(&'a T, &'a Self) -> Value<'a>,
    ) -> Value<'a> {
        if !self.nesting.keeps_messages.get() {
            return self.once(prompt, render);
        }
        // The charge also keeps the linker from folding the two conversions into one.
        self.once(prompt, move |prompt, scratch| {
            scratch.budget.charge(1);
            render(prompt, scratch)
        })
    }
}
