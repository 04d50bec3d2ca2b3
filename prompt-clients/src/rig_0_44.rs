//! rig-core 0.44.

use rig_core::completion::message::{
    self as rig, AssistantContent, AssistantMessage, CallId, DocumentSourceKind, MediaType,
    MimeType, ToolFunction, ToolName, ToolResultContent, UserContent,
};
use typed_prompt::{HistoryError, Media, Message, Messages, Part, Role, ToolCall, ToolResult};

use crate::convert::{Client, Converted, ToolNames, decode, encode};

const RIG: Client<rig::Message> = Client { name: "rig 0.44", read, write };

/// Reads a history.
///
/// # Errors
/// If calls and results do not pair up, or for media that has neither bytes nor an address. rig
/// does not say whose a file id is.
pub fn from_client(history: &[rig::Message]) -> Result<Messages, HistoryError> {
    RIG.read_all(history)
}

/// The messages of a request. rig's messages have no cache marks and no file names.
///
/// # Errors
/// If calls and results do not pair up, or for media of a type that rig does not have.
pub fn to_client(messages: &Messages) -> Result<Vec<rig::Message>, HistoryError> {
    RIG.write_all(messages, |_, _| {})
}

fn read(message: &rig::Message) -> Converted<Message> {
    let (role, parts): (_, Converted<Vec<Part>>) = match message {
        rig::Message::System { content } => return Ok(Message::new(Role::System, content)),
        rig::Message::User { content } => (Role::User, content.iter().map(read_user).collect()),
        rig::Message::Assistant(turn) => {
            (Role::Assistant, turn.content.iter().filter_map(read_assistant).collect())
        }
    };
    Ok(Message::from_parts(role, parts?))
}

fn read_user(content: &UserContent) -> Converted<Part> {
    Ok(match content {
        UserContent::Text(text) => text.text().into(),
        UserContent::Image(image) => read_media(&image.data, &image.media_type, "image/*")?.into(),
        UserContent::Audio(audio) => read_media(&audio.data, &audio.media_type, "audio/*")?.into(),
        UserContent::Video(video) => read_media(&video.data, &video.media_type, "video/*")?.into(),
        UserContent::Document(file) => read_media(&file.data, &file.media_type, "*/*")?.into(),
        UserContent::ToolResult(result) => {
            let (mut texts, mut images) = (Vec::new(), Vec::new());
            for content in &result.content {
                match content {
                    ToolResultContent::Text(text) => texts.push(text.text.clone()),
                    ToolResultContent::Json { value } => texts.push(value.to_string()),
                    ToolResultContent::Image(image) => {
                        images.push(read_media(&image.data, &image.media_type, "image/*")?);
                    }
                }
            }
            let new = if result.is_error { ToolResult::error } else { ToolResult::new };
            let read = new(result.call.wire(), texts.join("\n"));
            images.into_iter().fold(read, ToolResult::with_media).into()
        }
    })
}

/// Reasoning and providers' own items stay in the message's original, for rig alone.
fn read_assistant(content: &AssistantContent) -> Option<Converted<Part>> {
    Some(match content {
        AssistantContent::Text(text) => Ok(text.text().into()),
        AssistantContent::Image(image) => {
            read_media(&image.data, &image.media_type, "image/*").map(Part::Media)
        }
        AssistantContent::ToolCall(rig::ToolCall { id, function, .. }) => {
            let invalid = function.invalid_arguments.clone();
            let arguments = invalid.unwrap_or_else(|| function.arguments_value().to_string());
            Ok(ToolCall::new(id.wire(), function.name.as_str(), arguments).into())
        }
        _ => return None,
    })
}

fn read_media(
    data: &DocumentSourceKind,
    media_type: &Option<impl MimeType>,
    unknown_type: &str,
) -> Converted<Media> {
    let known = media_type.as_ref().map(MimeType::to_mime_type);
    let media_type = known.unwrap_or(unknown_type);
    Ok(match data {
        DocumentSourceKind::Url(url) => Media::from_url(media_type, url),
        DocumentSourceKind::Base64(data) => decode(media_type, data)?,
        DocumentSourceKind::Raw(bytes) => Media::from_bytes(media_type, &bytes[..]),
        DocumentSourceKind::String(text) => {
            Media::from_bytes(known.unwrap_or("text/plain"), &**text)
        }
        _ => return Err("the media has neither bytes nor an address; give it one of them".into()),
    })
}

fn write(message: &Message, names: &ToolNames) -> Converted<Vec<rig::Message>> {
    let parts = message.parts().iter().filter(|part| !matches!(part, Part::Opaque(_)));
    if parts.clone().next().is_none() {
        return Ok(Vec::new());
    }
    Ok(vec![match message.role() {
        Role::System => {
            let texts = parts.map(|part| part.as_text().ok_or_else(|| refusal(part)));
            rig::Message::system(texts.collect::<Converted<Vec<_>>>()?.join("\n\n"))
        }
        Role::Assistant => {
            AssistantMessage::new(parts.map(write_assistant).collect::<Converted<_>>()?).into()
        }
        _ => {
            let content = parts.map(|part| write_user(part, names)).collect::<Converted<_>>()?;
            rig::Message::User { content }
        }
    }])
}

fn refusal(part: &Part) -> Box<dyn std::error::Error> {
    format!("rig cannot take {part} here").into()
}

fn write_assistant(part: &Part) -> Converted<AssistantContent> {
    if let Part::ToolCall(call) = part {
        let function = ToolFunction::parse(ToolName::new(call.name())?, call.arguments());
        return Ok(AssistantContent::ToolCall(rig::ToolCall::from_wire(call.id(), function)));
    }
    match write_content(part)? {
        UserContent::Text(text) => Ok(AssistantContent::Text(text)),
        UserContent::Image(image) => Ok(AssistantContent::Image(image)),
        _ => Err(refusal(part)),
    }
}

fn write_user(part: &Part, names: &ToolNames) -> Converted<UserContent> {
    let Part::ToolResult(result) = part else { return write_content(part) };
    let parts = result.parts().iter().filter(|part| !matches!(part, Part::Opaque(_)));
    let content = parts.map(|part| match write_content(part)? {
        UserContent::Text(text) => Ok(ToolResultContent::Text(text)),
        UserContent::Image(image) => Ok(ToolResultContent::Image(image)),
        _ => Err(refusal(part)),
    });
    Ok(UserContent::ToolResult(rig::ToolResult {
        call: CallId::from_wire(result.call_id()),
        name: ToolName::new(names.get(result.call_id()).cloned().unwrap_or_default())?,
        content: content.collect::<Converted<_>>()?,
        is_error: result.is_error(),
    }))
}

fn write_content(part: &Part) -> Converted<UserContent> {
    let Part::Media(media) = part else {
        return part.as_text().map(UserContent::text).ok_or_else(|| refusal(part));
    };
    let is_text = media.media_type().starts_with("text/");
    let data = match (media.bytes(), media.url(), media.file_id()) {
        (Some(bytes), ..) if is_text => DocumentSourceKind::string(str::from_utf8(bytes)?),
        (Some(bytes), ..) => DocumentSourceKind::Base64(encode(bytes)),
        (_, Some(url), _) => DocumentSourceKind::url(url),
        (.., id) => DocumentSourceKind::file_id(id.unwrap_or_default()),
    };
    let name = media.media_type();
    if MediaType::from_mime_type(name).is_none() && !name.ends_with('*') {
        return Err(format!("rig has no media type `{name}`").into());
    }
    Ok(match name.split('/').next() {
        Some("image") => {
            let media_type = MimeType::from_mime_type(name);
            UserContent::Image(rig::Image { data, media_type, detail: None, native: None })
        }
        Some("audio") => {
            UserContent::Audio(rig::Audio { data, media_type: MimeType::from_mime_type(name) })
        }
        Some("video") => {
            let media_type = MimeType::from_mime_type(name);
            UserContent::Video(rig::Video { data, media_type, additional_params: None })
        }
        _ => {
            let media_type = MimeType::from_mime_type(name);
            UserContent::Document(rig::Document { data, media_type, additional_params: None })
        }
    })
}
