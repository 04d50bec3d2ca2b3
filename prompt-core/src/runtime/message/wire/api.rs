//! What users call to read a history and to write a request.

use serde::ser::{Error, Serialize, Serializer};
use serde_json::Value;

use super::calls::Calls;
use super::error::HistoryError;
use super::format::at;
use super::node::Node;
use super::own_form::Ordered;
use super::{anthropic, gemini, openai, responses};
use crate::runtime::message::model::{Message, Messages};

macro_rules! providers {
    ($($(#[$doc:meta])* $view:ident: $api:literal, $from:ident, $module:ident;)*) => {$(
        impl Messages {
            #[doc = concat!("Reads a history in the shape of ", $api, ": a whole request, or just")]
            #[doc = concat!("its array of messages. [`Self::", stringify!($module), "`] writes it")]
            /// again with nothing lost.
            ///
            /// # Errors
            /// With the path of the first mistake, such as an unknown part or a result that has no
            /// call. Only the calls of the last turn may be without results.
            pub fn $from(json: &Value) -> Result<Self, HistoryError> {
                $module::read(&Node::root(json)).map(Self)
            }

            #[doc = concat!("A view that serializes as the messages of a request to ", $api, ".")]
            pub fn $module(&self) -> $view<'_> {
                $view(self)
            }
        }

        $(#[$doc])*
        ///
        #[doc = concat!("From [`Messages::", stringify!($module), "`], ready for")]
        /// `#[serde(flatten)]`. Other providers' opaque blocks are left out.
        ///
        /// # Errors
        /// Serializing fails, naming the message, if calls and results do not pair up or if the API
        /// has no way to express a part.
        #[derive(Clone, Copy, Debug)]
        pub struct $view<'m>(&'m [Message]);

        impl $view<'_> {
            /// The object, to add your other keys to.
            ///
            /// # Errors
            /// Where serializing would fail.
            pub fn to_json(&self) -> Result<Value, HistoryError> {
                $module::write(self.0)
            }
        }

        impl Serialize for $view<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                Ordered(&self.to_json().map_err(S::Error::custom)?).serialize(serializer)
            }
        }
    )*};
}

providers! {
    /// Serializes as `{"messages": [..]}`. The system messages before the first turn are joined
    /// with a blank line, because many compatible servers take only one.
    OpenAiMessages: "OpenAI's chat completions", from_openai, openai;

    /// Serializes as `{"input": [..]}`, with `instructions` if the messages were read with them.
    ResponsesMessages: "OpenAI's Responses API", from_responses, responses;

    /// Serializes as `{"system": [..], "messages": [..]}`.
    ///
    /// - The system messages before the first turn become the text blocks of `system`, which is
    ///   left out if there are none.
    /// - A later system message keeps its place and its role. Only some models accept that, but
    ///   moving it would change its meaning and the cached prefix.
    /// - A cache breakpoint puts `cache_control` on the message's last block. More than four are
    ///   an error, as they are to the API.
    /// - Blank text is left out, because the API refuses it. No other text is changed.
    AnthropicMessages: "Anthropic's Messages API", from_anthropic, anthropic;

    /// Serializes as `{"systemInstruction": {..}, "contents": [..]}`. A system message after the
    /// first turn is an error.
    GeminiMessages: "Gemini's `generateContent`", from_gemini, gemini;
}

impl Messages {
    /// Checks that calls and results pair up.
    #[doc(hidden)]
    pub fn __check_calls(&self) -> Result<(), HistoryError> {
        let mut calls = Calls::default();
        let note = |(index, message)| calls.note_message(message).map_err(|error| at(index, error));
        self.iter().enumerate().try_for_each(note)
    }
}
