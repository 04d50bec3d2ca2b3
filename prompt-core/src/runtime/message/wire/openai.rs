//! OpenAI's chat completions.

use serde_json::{Value, json};

use super::calls::Calls;
use super::error::{Read, Written};
use super::format::{Draft, Format, at, count_leading, list, system_texts};
use super::node::Node;
use super::values::{
    ANY_IMAGE, Location, content, data_url, inexpressible, locate, opaque_block, openai_file_data,
    sent, tool_result,
};
use crate::runtime::message::model::{Message, Role};
use crate::runtime::message::part::{Part, ToolCall};
use crate::runtime::message::provider::Provider::OpenAi;

// No cache mark: `prompt_cache_breakpoint` is for OpenAI's newer models only, and this shape must
// suit every server that speaks the protocol.
pub(super) const TURNS: Format = Format::new("openai", read_message, write_message);

/// Where compatible servers put the model's reasoning. It is a part, so that a budget counts it.
const REASONING_KEYS: [&str; 2] = ["reasoning_content", "reasoning"];

pub(super) fn read(json: &Node<'_>) -> Read<Vec<Message>> {
    TURNS.read_all(list(json, "messages")?)
}

/// Many chat templates refuse a second system message, and some servers keep only the last.
pub(super) fn write(messages: &[Message]) -> Read<Value> {
    let (leading, turns) = messages.split_at(count_leading(messages));
    let mut items = TURNS.write_all(leading, 0)?;
    items.retain(|item| matches!(item["role"].as_str(), Some("system" | "developer")));
    if items.len() > 1 {
        let mut texts = Vec::new();
        for (index, message) in leading.iter().enumerate() {
            texts.extend(system_texts(message).map_err(|error| at(index, error))?);
        }
        texts.retain(|text| !text.trim().is_empty());
        items.truncate(1);
        items[0]["content"] = texts.join("\n\n").into();
    }
    items.extend(TURNS.write_all(turns, leading.len())?);
    Ok(Value::from_iter([("messages", items)]))
}

fn read_message(item: &Node<'_>, draft: &mut Draft<'_>) -> Read<()> {
    item.object()?;
    let (role, content) = (item.get("role"), item.get("content"));
    draft.role = match role.text()? {
        "system" | "developer" => Role::System,
        "user" | "tool" => Role::User,
        "assistant" => Role::Assistant,
        _ => return Err(role.unknown("role", "system, developer, user, assistant or tool")),
    };
    if role.value == "tool" {
        let id = item.get("tool_call_id");
        return draft.push(&id, tool_result(id.text()?, content.content(read_part)?, false));
    }
    for key in REASONING_KEYS {
        let reasoning = item.get(key);
        if reasoning.value.as_str().is_some_and(|text| !text.is_empty()) {
            draft.push(&reasoning, reasoning.opaque(OpenAi, key))?;
        }
    }
    if draft.role != Role::Assistant || !content.value.is_null() {
        draft.extend(content.content(read_part)?)?;
    } else if let Some(refusal) = item.get("refusal").optional_text()? {
        draft.push(item, refusal.into())?;
    }
    if let Some(call) = item.get("function_call").present() {
        return Err(call.error("this form of call is deprecated; use `tool_calls`"));
    }
    for call in item.get("tool_calls").optional_items()? {
        let (tool, input) = match call.get("custom").present() {
            Some(custom) => (custom, "input"),
            None => (call.get("function"), "arguments"),
        };
        let (id, name) = (call.get("id").text()?, tool.get("name").text()?);
        draft.push(&call, ToolCall::new(id, name, tool.get(input).text()?).into())?;
    }
    Ok(())
}

fn read_part(part: &Node<'_>) -> Read<Part> {
    let kind = part.get("type");
    let body = part.get(kind.text()?);
    match kind.text()? {
        "text" | "refusal" => Ok(body.text()?.into()),
        "image_url" => Ok(body.get("url").address(ANY_IMAGE)?.into()),
        "input_audio" => {
            let media_type = match body.get("format").text()? {
                "mp3" => "audio/mpeg".into(),
                format => format!("audio/{format}"),
            };
            Ok(body.get("data").base64(&media_type)?.into())
        }
        "file" => body.openai_file(OpenAi),
        _ => Err(kind.unknown("part", "text, refusal, image_url, input_audio or file")),
    }
}

fn write_message(message: &Message, _: &Calls) -> Written<Vec<Value>> {
    let (mut items, mut calls, mut rest) = (Vec::new(), Vec::new(), Vec::new());
    let mut reasoning = Vec::new();
    let text_only = |part: &Part, place| match part {
        Part::Text(_) => write_part(part),
        _ => inexpressible(OpenAi, part, place),
    };
    for part in sent(message.parts(), OpenAi) {
        match part {
            Part::ToolResult(result) => {
                let place = "in a tool's result; put it after the result";
                let content = content(&sent(result.parts(), OpenAi), |p| text_only(p, place))?;
                items.push(
                    json!({"role": "tool", "tool_call_id": result.call_id(), "content": content}),
                );
            }
            Part::ToolCall(call) => {
                let function = json!({"name": call.name(), "arguments": call.arguments()});
                calls.push(json!({"id": call.id(), "type": "function", "function": function}));
            }
            Part::Opaque(block) => reasoning.push((block.kind(), opaque_block(block)?)),
            _ => rest.push(part),
        }
    }
    let content = match message.role {
        Role::System => system_texts(message)?.join("\n\n").into(),
        Role::User => content(&rest, write_part)?,
        // As one string, which is all that many servers take from the assistant.
        Role::Assistant => match rest.iter().find(|part| part.as_text().is_none()) {
            Some(part) => return inexpressible(OpenAi, part, "from the assistant"),
            None => message.content().into(),
        },
    };
    if !calls.is_empty() {
        let content = if rest.is_empty() { Value::Null } else { content };
        items.push(json!({"role": "assistant", "content": content, "tool_calls": calls}));
    } else if !rest.is_empty() || message.parts().is_empty() {
        items.push(json!({"role": message.role.as_str(), "content": content}));
    }
    if let Some(last) = items.last_mut() {
        reasoning.into_iter().for_each(|(key, text)| last[key] = text);
    }
    Ok(items)
}

fn write_part(part: &Part) -> Written<Value> {
    let Part::Media(media) = part else {
        return Ok(json!({"type": "text", "text": part.as_text()}));
    };
    let audio = |format, data| ("input_audio", json!({"data": data, "format": format}));
    let (kind, body) = match (locate(media, OpenAi)?, media.media_type()) {
        (Location::Url(url), _) if media.is_image() => ("image_url", json!({"url": url})),
        (Location::Base64(data), _) if media.is_image() => {
            ("image_url", json!({"url": data_url(media, &data)}))
        }
        (Location::Base64(data), "audio/wav" | "audio/x-wav") => audio("wav", data),
        (Location::Base64(data), "audio/mpeg" | "audio/mp3") => audio("mp3", data),
        (_, kind) if kind.starts_with("audio/") || kind.starts_with("video/") => {
            return inexpressible(OpenAi, part, "at all; of recordings it takes WAV and MP3 bytes");
        }
        (Location::Base64(data), _) => ("file", openai_file_data(media, &data)),
        (Location::FileId(id), _) if !media.is_image() => ("file", json!({"file_id": id})),
        _ => return inexpressible(OpenAi, part, "by address or id; send its bytes"),
    };
    Ok(json!({"type": kind, kind: body}))
}
