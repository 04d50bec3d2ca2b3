//! Messages in the request shape of Anthropic's Messages API.

use serde::ser::{Error, Serialize, SerializeStruct, Serializer};

use super::model::{Message, Messages, Role};

/// The API refuses a request with more `cache_control` blocks.
const MOST_BREAKPOINTS: usize = 4;

impl Messages {
    /// A view that serializes as the `system` and `messages` of a request to Anthropic's Messages
    /// API.
    pub fn anthropic(&self) -> AnthropicMessages<'_> {
        AnthropicMessages(self)
    }
}

/// Serializes as `{"system": [..], "messages": [..]}`, ready for `#[serde(flatten)]`. From
/// [`Messages::anthropic`].
///
/// - The system messages before the first turn become the text blocks of `system`, which is left
///   out if there are none.
/// - A later system message keeps its place and its role. Only some models accept that, but moving
///   it would change its meaning and the cached prefix.
/// - A cache breakpoint becomes a text block with `cache_control`.
/// - A blank message is left out, because the API refuses it. No other text is changed.
///
/// # Errors
/// Serializing fails if more than four messages are breakpoints, which is the API's limit.
#[derive(Clone, Copy, Debug)]
pub struct AnthropicMessages<'m>(&'m [Message]);

impl Serialize for AnthropicMessages<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let sent = || self.0.iter().filter(|message| !message.content().trim().is_empty());
        let breakpoints = sent().filter(|message| message.cache).count();
        if breakpoints > MOST_BREAKPOINTS {
            return Err(S::Error::custom(format_args!(
                "{breakpoints} messages are marked with `cache`, and Anthropic's API allows \
                 {MOST_BREAKPOINTS}; a mark covers all that comes before it, so remove some"
            )));
        }
        let system: Vec<_> =
            sent().take_while(|message| message.role == Role::System).map(TextBlock).collect();
        let turns: Vec<_> = sent().skip(system.len()).map(Turn).collect();

        let fields = 1 + usize::from(!system.is_empty());
        let mut request = serializer.serialize_struct("AnthropicMessages", fields)?;
        if !system.is_empty() {
            request.serialize_field("system", &system)?;
        }
        request.serialize_field("messages", &turns)?;
        request.end()
    }
}

struct Turn<'m>(&'m Message);

impl Serialize for Turn<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !self.0.cache {
            return self.0.serialize(serializer);
        }
        // Only a block can carry `cache_control`; to the API, a string is short for one block.
        let mut turn = serializer.serialize_struct("Message", 2)?;
        turn.serialize_field("role", &self.0.role)?;
        turn.serialize_field("content", [TextBlock(self.0)].as_slice())?;
        turn.end()
    }
}

struct TextBlock<'m>(&'m Message);

impl Serialize for TextBlock<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut block = serializer.serialize_struct("TextBlock", 2 + usize::from(self.0.cache))?;
        block.serialize_field("type", "text")?;
        block.serialize_field("text", self.0.content())?;
        if self.0.cache {
            block.serialize_field("cache_control", &Ephemeral)?;
        }
        block.end()
    }
}

struct Ephemeral;

impl Serialize for Ephemeral {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map([("type", "ephemeral")])
    }
}
