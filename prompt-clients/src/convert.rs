//! What holds for every client that has a message type of its own.

use std::collections::HashMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use typed_prompt::{HistoryError, Media, Message, Messages};

/// The conversion of one message says what is wrong, and its caller knows where.
pub type Converted<T> = Result<T, Box<dyn std::error::Error>>;

/// The tool of each call so far, by the call's id. Clients repeat the name in the result.
pub type ToolNames = HashMap<String, String>;

/// How a client spells one message.
pub struct Client<M> {
    pub name: &'static str,
    pub read: fn(&M) -> Converted<Message>,
    pub write: fn(&Message, &ToolNames) -> Converted<Vec<M>>,
}

impl<M: Serialize + DeserializeOwned> Client<M> {
    pub fn read_all(&self, history: &[M]) -> Result<Messages, HistoryError> {
        let mut names = ToolNames::new();
        let mut read = |theirs: &M| -> Converted<Message> {
            let message = (self.read)(theirs)?;
            note_calls(&message, &mut names);
            // As with a provider, a message keeps its JSON if its parts do not say it all.
            let original = vec![serde_json::to_value(theirs)?];
            let written = (self.write)(&message, &names).and_then(|items| to_json(&items));
            Ok(match written.is_ok_and(|written| written == original) {
                true => message,
                false => message.__with_original(self.name, original),
            })
        };
        let messages = history.iter().enumerate().map(|(index, m)| read(m).map_err(at(index)));
        let messages: Messages = messages.collect::<Result<_, _>>()?;
        messages.__check_calls().map(|()| messages)
    }

    /// Gives each message that it wrote, or has kept whole, to `finish`.
    pub fn write_all(
        &self,
        messages: &Messages,
        finish: impl Fn(&Message, &mut [M]),
    ) -> Result<Vec<M>, HistoryError> {
        messages.__check_calls()?;
        let (mut names, mut all) = (ToolNames::new(), Vec::new());
        for (index, message) in messages.iter().enumerate() {
            note_calls(message, &mut names);
            let written = match message.__original(self.name) {
                Some(items) => items.iter().map(|item| Ok(M::deserialize(item)?)).collect(),
                None => (self.write)(message, &names),
            };
            let mut written = written.map_err(at(index))?;
            finish(message, &mut written);
            all.extend(written);
        }
        Ok(all)
    }
}

fn to_json(items: &[impl Serialize]) -> Converted<Vec<Value>> {
    items.iter().map(|item| Ok(serde_json::to_value(item)?)).collect()
}

fn note_calls(message: &Message, names: &mut ToolNames) {
    names.extend(message.tool_calls().map(|call| (call.id().into(), call.name().into())));
}

fn at(index: usize) -> impl Fn(Box<dyn std::error::Error>) -> HistoryError {
    move |error| HistoryError::__new(format!("messages[{index}]"), error)
}

pub fn decode(media_type: &str, base64: &str) -> Converted<Media> {
    let bytes = STANDARD.decode(base64).map_err(|e| format!("the data is not base64: {e}"))?;
    Ok(Media::from_bytes(media_type, bytes))
}

pub fn encode(bytes: &[u8]) -> String {
    STANDARD.encode(bytes)
}
