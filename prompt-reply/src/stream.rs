//! Reads a reply as it arrives.

use std::marker::PhantomData;

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::coerce::Target;
use crate::error::ReplyError;
use crate::limits::MAX_REPLY_BYTES;
use crate::parse::{Reply, too_long};
use crate::partial::Partial;
use crate::read::{Mark, Reader, Stop, end_of_reasoning, next_mark};
use crate::reply_schema::{ReplySchema, ReplyType};
use crate::schema::{Type, Types};

/// The reader starts a comment, bare text or triple-quoted text afresh each time. Past this length
/// it waits until that has grown by a quarter, which keeps the whole linear.
const MAX_EAGER_BYTES: usize = 256;

/// Takes a reply in chunks, and gives the partial value so far. All chunks together take time
/// linear in the reply's length.
///
/// ```
/// # use prompt_reply::ReplyStream;
/// let mut stream = ReplyStream::<Vec<String>>::new();
/// stream.push(r#"Here: ["one", "tw"#);
/// assert_eq!(stream.partial(), Some(&serde_json::json!(["one", "tw"])));
/// stream.push(r#"o"]"#);
/// assert_eq!(stream.finish()?.into_value(), ["one", "two"]);
/// # Ok::<(), prompt_reply::ReplyError>(())
/// ```
#[derive(Debug)]
pub struct ReplyStream<T> {
    schema: ReplySchema,
    target: Target,
    text: String,
    is_too_long: bool,
    preview: Preview,
    value: PhantomData<fn() -> T>,
}

#[derive(Debug, Default)]
struct Preview {
    state: State,
    /// Where to go on outside a value.
    at: usize,
    /// The length of text at which to read on inside one.
    resume_at: usize,
    /// The answer was read, so later brackets are prose.
    is_settled: bool,
    reader: Reader,
    partial: Partial,
}

#[derive(Clone, Copy, Debug, Default)]
enum State {
    #[default]
    Prose,
    Reasoning(&'static str),
    Value,
    /// The reply is plain text.
    Text,
}

impl<T: ReplyType> ReplyStream<T> {
    /// A stream for a reply of type `T`.
    pub fn new() -> Self {
        Self::start(ReplySchema::of::<T>(), Target::Rust)
    }
}

impl<T: ReplyType> Default for ReplyStream<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl ReplyStream<Value> {
    /// A stream for a reply that fits a schema.
    pub fn with_schema(schema: &ReplySchema) -> Self {
        Self::start(schema, Target::Json)
    }
}

impl<T: DeserializeOwned> ReplyStream<T> {
    fn start(schema: &ReplySchema, target: Target) -> Self {
        let (text, preview) = Default::default();
        Self {
            schema: schema.clone(),
            target,
            text,
            is_too_long: false,
            preview,
            value: PhantomData,
        }
    }

    /// Adds the next chunk, and gives the [partial value](Self::partial).
    pub fn push(&mut self, chunk: &str) -> Option<&Value> {
        self.is_too_long |= self.text.len() + chunk.len() > MAX_REPLY_BYTES;
        if let (false, Ok(types)) = (self.is_too_long, self.schema.types()) {
            self.text.push_str(chunk);
            while self.preview.step(&self.text, types).is_some() {}
        }
        self.partial()
    }

    /// The answer so far, for display; `None` until it begins. Text grows as it arrives, and a
    /// number or name appears once it is whole. Only [`finish`](Self::finish) checks it.
    pub fn partial(&self) -> Option<&Value> {
        self.preview.partial.value.as_ref()
    }

    /// All that was pushed.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Ends the reply. The result is that of parsing the whole text, however it was split.
    pub fn finish(self) -> Result<Reply<T>, ReplyError> {
        if self.is_too_long {
            Err(too_long())
        } else {
            self.schema.parse_as(&self.text, self.target)
        }
    }
}

impl Preview {
    /// `None` when it needs more text.
    fn step(&mut self, text: &str, types: &Types) -> Option<()> {
        match self.state {
            State::Prose => return self.prose(text, types),
            State::Reasoning(tag) => {
                let end = end_of_reasoning(text, self.at, tag);
                self.at = end.unwrap_or_else(|at| at);
                self.state = end.ok().map(|_| State::Prose)?;
            }
            State::Text => {
                if let Value::String(shown) = self.partial.value.get_or_insert(Value::from("")) {
                    shown.push_str(&text[self.at..]);
                }
                self.at = text.len();
                return None;
            }
            State::Value if text.len() < self.resume_at => return None,
            State::Value => {
                let outcome = self.reader.read(text);
                self.partial.update(&self.reader, types);
                if let Err(Stop::Incomplete) = outcome {
                    let pending = text.len() - self.reader.at;
                    self.resume_at =
                        text.len() + if pending > MAX_EAGER_BYTES { pending / 4 } else { 0 };
                    return None;
                }
                // Fewer tokens are a bracket in prose, such as `[1]` or `{name}`.
                self.is_settled = self.reader.tokens.list.len() > 3;
                (self.state, self.at) = (State::Prose, self.reader.at);
            }
        }
        Some(())
    }

    fn prose(&mut self, text: &str, types: &Types) -> Option<()> {
        let may_be = |test: fn(&Type) -> bool| types.may_be(types.root, test);
        if may_be(Type::is_text) && !may_be(|ty| ty.is_object() || ty.is_list()) {
            self.at = text.len() - text[self.at..].trim_start().len();
            match next_mark(text, self.at) {
                _ if self.at == text.len() => return None,
                Some((at, Mark::Undecided | Mark::ReasoningStart(_))) if at == self.at => {}
                _ => {
                    self.state = State::Text;
                    return Some(());
                }
            }
        }
        let (at, mark) = next_mark(text, self.at).unwrap_or((text.len(), Mark::Undecided));
        self.at = at;
        match mark {
            Mark::Undecided => return None,
            Mark::ReasoningStart(tag) => self.state = State::Reasoning(tag),
            Mark::ReasoningEnd(_) => (self.partial, self.is_settled) = (Partial::default(), false),
            Mark::Open if !self.is_settled => {
                if may_be(if text[at..].starts_with('{') { Type::is_object } else { Type::is_list })
                {
                    self.reader.start(at);
                    (self.state, self.partial) = (State::Value, Partial::default());
                }
            }
            Mark::Open | Mark::Close => {}
        }
        self.at += mark.len();
        Some(())
    }
}
