//! genai 0.7.

use genai::chat::{
    self, Binary, BinarySource, CacheControl, ChatMessage, ChatRole, ContentPart, ToolResponse,
};
use typed_prompt::{HistoryError, Media, Message, Messages, Part, Role, ToolCall, ToolResult};

use crate::convert::{Client, Converted, ToolNames, decode, encode};

const GENAI: Client<ChatMessage> = Client { name: "genai 0.7", read, write };

/// Reads a history.
///
/// # Errors
/// If calls and results do not pair up, or a binary is not base64.
pub fn from_client(history: &[ChatMessage]) -> Result<Messages, HistoryError> {
    GENAI.read_all(history)
}

/// The messages of a request, with their cache marks. genai has no flag for a failed call.
///
/// # Errors
/// If calls and results do not pair up, or for media in a result or known only by a provider's id.
pub fn to_client(messages: &Messages) -> Result<Vec<ChatMessage>, HistoryError> {
    GENAI.write_all(messages, |message, written| {
        let Some(last) = written.last_mut() else { return };
        if message.is_cache_breakpoint() {
            let options = last.options.get_or_insert_default();
            options.cache_control.get_or_insert(CacheControl::Ephemeral);
        } else if let Some(options) = &mut last.options {
            options.cache_control = None;
        }
    })
}

fn read(message: &ChatMessage) -> Converted<Message> {
    let mut parts: Vec<Part> = Vec::new();
    for part in &message.content {
        parts.push(match part {
            ContentPart::Text(text) => text.as_str().into(),
            ContentPart::Binary(binary) => {
                let media = match &binary.source {
                    BinarySource::Url(url) => Media::from_url(&binary.content_type, url),
                    BinarySource::Base64(data) => decode(&binary.content_type, data)?,
                };
                binary.name.iter().fold(media, Media::with_name).into()
            }
            ContentPart::ToolCall(call) => {
                ToolCall::new(&call.call_id, &call.fn_name, call.fn_arguments.to_string()).into()
            }
            ContentPart::ToolResponse(result) => {
                ToolResult::new(&result.call_id, &result.content).into()
            }
            // These stay in the message's original, for genai alone.
            ContentPart::ThoughtSignature(_)
            | ContentPart::ReasoningContent(_)
            | ContentPart::Custom(_) => continue,
        });
    }
    let role = match message.role {
        ChatRole::System => Role::System,
        ChatRole::User | ChatRole::Tool => Role::User,
        ChatRole::Assistant => Role::Assistant,
    };
    let is_marked = message.options.as_ref().is_some_and(|set| set.cache_control.is_some());
    let read = Message::from_parts(role, parts);
    Ok(if is_marked { read.with_cache_breakpoint() } else { read })
}

fn write(message: &Message, names: &ToolNames) -> Converted<Vec<ChatMessage>> {
    let (mut results, mut rest) = (Vec::new(), Vec::new());
    for part in message.parts() {
        match part {
            Part::Text(text) => rest.push(ContentPart::Text(text.clone())),
            Part::Media(media) => {
                let source = match (media.bytes(), media.url()) {
                    (Some(bytes), _) => BinarySource::Base64(encode(bytes).into()),
                    (_, Some(url)) => BinarySource::Url(url.into()),
                    _ => return Err(format!("genai cannot take {part} by id").into()),
                };
                let name = media.name().map(str::to_owned);
                rest.push(ContentPart::Binary(Binary::new(media.media_type(), source, name)));
            }
            Part::ToolCall(call) => {
                let arguments = if call.arguments().is_empty() { "{}" } else { call.arguments() };
                rest.push(ContentPart::ToolCall(chat::ToolCall {
                    call_id: call.id().into(),
                    fn_name: call.name().into(),
                    fn_arguments: serde_json::from_str(arguments).map_err(|error| {
                        format!("the arguments of {part} are not JSON: {error}")
                    })?,
                    thought_signatures: None,
                }));
            }
            Part::ToolResult(result) => {
                if result.parts().iter().any(|part| matches!(part, Part::Media(_))) {
                    return Err(format!("genai cannot take media in {part}; put it after").into());
                }
                results.push(ContentPart::ToolResponse(ToolResponse {
                    call_id: result.call_id().into(),
                    fn_name: names.get(result.call_id()).cloned(),
                    content: result.content(),
                }));
            }
            _ => {}
        }
    }
    let role = match message.role() {
        Role::System => ChatRole::System,
        Role::Assistant => ChatRole::Assistant,
        _ => ChatRole::User,
    };
    let written = [(ChatRole::Tool, results), (role, rest)].into_iter();
    let written = written.filter(|(_, parts)| !parts.is_empty());
    Ok(written.map(|(role, parts)| ChatMessage::new(role, parts)).collect())
}
