//! A budget, and what messages cost under it.

use std::fmt;
use std::sync::Arc;

use foldhash::HashMap;

use crate::{Message, Part};

/// Longer lines are compared word by word.
const MAX_LINE_BYTES: usize = 2_000;

/// How many tokens a request may have, and how they are counted. It is cheap to clone.
///
/// [`Prompt::fit`](crate::Prompt::fit) cuts the fields that have `shrink` until it is met.
#[derive(Clone)]
pub struct Budget {
    pub(super) tokens: usize,
    per_message: usize,
    per_media: usize,
    tokenizer: Arc<dyn Fn(&str) -> usize + Send + Sync>,
}

/// What is counted in some messages.
pub(super) struct Content<'m> {
    texts: Vec<&'m str>,
    /// The stated cost of the messages and their media.
    pub stated: usize,
}

impl Budget {
    /// At most `tokens`, as `tokenizer` counts those of a text. With the feature `tiktoken`,
    /// `Tokenizer::o200k()` is one.
    pub fn new(tokens: usize, tokenizer: impl Fn(&str) -> usize + Send + Sync + 'static) -> Self {
        Self { tokens, per_message: 0, per_media: 0, tokenizer: Arc::new(tokenizer) }
    }

    /// Adds what the model's chat format costs for each message. The default is 0.
    #[must_use]
    pub fn per_message(self, tokens: usize) -> Self {
        Self { per_message: tokens, ..self }
    }

    /// Adds what each image or file costs, also in a tool's result. The default is 0.
    #[must_use]
    pub fn per_media(self, tokens: usize) -> Self {
        Self { per_media: tokens, ..self }
    }

    /// The tokens of `messages`: their text, the name and arguments of each tool call, the text of
    /// each result and text file, and the JSON of each opaque block, plus the stated costs.
    pub fn count(&self, messages: &[Message]) -> usize {
        let Content { texts, stated } = self.content(messages);
        texts.into_iter().map(&*self.tokenizer).fold(stated, usize::saturating_add)
    }

    pub(super) fn content<'m>(&self, messages: &'m [Message]) -> Content<'m> {
        let stated = self.per_message.saturating_mul(messages.len());
        let mut content = Content { texts: Vec::with_capacity(messages.len()), stated };
        for message in messages {
            content.texts.push(message.content());
            let others = message.parts().iter().filter(|part| part.as_text().is_none());
            others.for_each(|part| self.add(part, &mut content));
        }
        content.texts.retain(|text| !text.is_empty());
        content
    }

    fn add<'m>(&self, part: &'m Part, content: &mut Content<'m>) {
        match part {
            Part::Media(media) => {
                content.stated = content.stated.saturating_add(self.per_media);
                let text = media.bytes().filter(|_| media.media_type().starts_with("text/"));
                content.texts.extend(text.and_then(|bytes| str::from_utf8(bytes).ok()));
            }
            Part::ToolCall(call) => content.texts.extend([call.name(), call.arguments()]),
            Part::ToolResult(result) => {
                result.parts().iter().for_each(|part| self.add(part, content))
            }
            Part::Opaque(opaque) => content.texts.push(opaque.json()),
            _ => content.texts.extend(part.as_text()),
        }
    }

    /// About the count of `new`, given that of `old`. It counts only the lines in which they differ,
    /// which is nearly exact, since tokens seldom span lines. `None` if that would save nothing.
    pub(super) fn estimate(
        &self,
        new: &[Message],
        (old, count): (&[Message], usize),
    ) -> Option<usize> {
        let (new, old) = (self.content(new), self.content(old));
        let [added, removed] = differences(&new.lines(), &old.lines());
        (added.len() + removed.len() < new.bytes()).then(|| {
            let [more, fewer] = [(added, &new), (removed, &old)]
                .map(|(lines, content)| (self.tokenizer)(&lines).saturating_add(content.stated));
            count.saturating_add(more).saturating_sub(fewer)
        })
    }
}

impl<'m> Content<'m> {
    pub fn bytes(&self) -> usize {
        self.texts.iter().map(|text| text.len()).sum()
    }

    /// Each with the blank lines after it, which tokenizers take together with its end.
    fn lines(&self) -> Vec<&'m str> {
        let mut lines = Vec::new();
        for mut rest in self.texts.iter().copied() {
            while !rest.is_empty() {
                let after = rest.find('\n').map_or("", |end| rest[end..].trim_start_matches('\n'));
                match &rest[..rest.len() - after.len()] {
                    line if line.len() <= MAX_LINE_BYTES => lines.push(line),
                    long => lines.extend(long.split_inclusive(' ')),
                }
                rest = after;
            }
        }
        lines
    }
}

/// The lines that only `new` has, and those that only `old` has, each as one text.
fn differences<'t>(mut new: &[&'t str], mut old: &[&'t str]) -> [String; 2] {
    while !new.is_empty() && new.first() == old.first() {
        (new, old) = (&new[1..], &old[1..]);
    }
    while new.last().is_some() && new.last() == old.last() {
        (new, old) = (&new[..new.len() - 1], &old[..old.len() - 1]);
    }
    let mut surplus = HashMap::<&str, isize>::default();
    let sides = [(new, 1), (old, -1)];
    for (lines, sign) in sides {
        lines.iter().for_each(|line| *surplus.entry(line).or_default() += sign);
    }
    sides.map(|(lines, sign)| {
        let mut is_surplus = |line: &&'t str| {
            let count = surplus.get_mut(line).filter(|count| count.signum() == sign);
            count.map(|count| *count -= sign).is_some()
        };
        lines.iter().copied().filter(|line| is_surplus(line)).collect()
    })
}

impl fmt::Debug for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Budget")
            .field("tokens", &self.tokens)
            .field("per_message", &self.per_message)
            .field("per_media", &self.per_media)
            .finish_non_exhaustive()
    }
}
