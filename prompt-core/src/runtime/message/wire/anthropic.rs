//! Anthropic's Messages API.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};
use serde_json::{Value, json};

use super::calls::Calls;
use super::error::{HistoryError, Read, Written};
use super::format::{Draft, Format, count_leading, list, system_texts};
use super::node::Node;
use super::values::{
    ANY_FILE, ANY_IMAGE, Location, arguments, content, inexpressible, locate, opaque_block, sent,
    tool_result, with,
};
use crate::runtime::message::media::Media;
use crate::runtime::message::model::{Message, Role};
use crate::runtime::message::part::{Part, ToolCall};
use crate::runtime::message::provider::Provider::Anthropic;

/// The API refuses a request with more `cache_control` blocks.
const MAX_BREAKPOINTS: usize = 4;

const TURNS: Format = Format { mark: mark_turn, ..Format::new("anthropic", read_turn, write_turn) };
/// Each block of `system` is one message.
const SYSTEM: Format =
    Format { mark: mark_blocks, ..Format::new("anthropic system", read_system, write_system) };

/// The opaque blocks besides the uses of server tools and their results.
const OPAQUE: [&str; 11] = [
    "thinking",
    "redacted_thinking",
    "search_result",
    "container_upload",
    "compaction",
    "fallback",
    "tool_reference",
    "tool_addition",
    "tool_removal",
    "mcp_tool_listing",
    "browser_state",
];

pub(super) fn read(json: &Node<'_>) -> Read<Vec<Message>> {
    let system = json.get("system");
    let blocks = if system.value.is_string() { vec![system] } else { system.optional_items()? };
    let mut messages = SYSTEM.read_all(blocks)?;
    messages.extend(TURNS.read_all(list(json, "messages")?)?);
    Ok(messages)
}

pub(super) fn write(messages: &[Message]) -> Read<Value> {
    let (leading, turns) = messages.split_at(count_leading(messages));
    let (mut system, mut turns) =
        (SYSTEM.write_all(leading, 0)?, TURNS.write_all(turns, leading.len())?);
    make_ids_unique(&mut turns);
    let blocks = turns.iter().filter_map(|turn| turn["content"].as_array()).flatten();
    let breakpoints: usize = system.iter().chain(blocks).map(count_marks).sum();
    if breakpoints > MAX_BREAKPOINTS {
        let message = format!(
            "{breakpoints} messages are marked with `cache`, and Anthropic's API allows \
             {MAX_BREAKPOINTS}; a mark covers all that comes before it, so remove some"
        );
        return Err(HistoryError::__new("", message));
    }
    let system = match system[..] {
        [] | [Value::String(_)] => system.pop(),
        _ => Some(system.into_iter().map(into_block).collect()),
    };
    Ok(with(Value::from_iter([("messages", turns)]), "system", system))
}

/// The API refuses an id that any earlier call had, and some servers start again in each turn.
fn make_ids_unique(turns: &mut [Value]) {
    let (mut taken, mut open) =
        (HashSet::default(), HashMap::<String, VecDeque<String>>::default());
    for block in turns.iter_mut().filter_map(|turn| turn["content"].as_array_mut()).flatten() {
        if let (Some("tool_use"), Some(id)) = (block["type"].as_str(), block["id"].as_str()) {
            let mut unique = id.to_owned();
            while !taken.insert(unique.clone()) {
                unique += &format!("_{}", taken.len());
            }
            open.entry(id.to_owned()).or_default().push_back(unique.clone());
            block["id"] = unique.into();
        } else if let Some(id) =
            block["tool_use_id"].as_str().and_then(|id| open.get_mut(id)?.pop_front())
        {
            block["tool_use_id"] = id.into();
        }
    }
}

/// To the API, a string is short for one text block.
fn into_block(content: Value) -> Value {
    if content.is_string() { json!({"type": "text", "text": content}) } else { content }
}

fn count_marks(block: &Value) -> usize {
    let inner = block["content"].as_array().into_iter().flatten().chain([block]);
    inner.filter(|block| !block["cache_control"].is_null()).count()
}

fn unmark(item: &mut Value) {
    if let Some(keys) = item.as_object_mut() {
        keys.retain(|key, mark| key != "cache_control" || mark.is_null());
    }
    item.get_mut("content").and_then(Value::as_array_mut).into_iter().flatten().for_each(unmark);
}

fn mark_blocks(blocks: &mut [Value], is_marked: bool) {
    if !is_marked {
        return blocks.iter_mut().for_each(unmark);
    }
    let is_thinking =
        |block: &Value| block["type"].as_str().is_some_and(|t| t.ends_with("thinking"));
    if blocks.iter().all(|block| count_marks(block) == 0)
        && let Some(last) = blocks.iter_mut().rfind(|block| !is_thinking(block))
    {
        *last = with(into_block(last.take()), "cache_control", Some(json!({"type": "ephemeral"})));
    }
}

fn mark_turn(turns: &mut [Value], is_marked: bool) {
    if !is_marked {
        return turns.iter_mut().for_each(unmark);
    }
    let blocks = turns.iter().filter_map(|turn| turn["content"].as_array()).flatten();
    if blocks.map(count_marks).sum::<usize>() == 0
        && let Some(content) = turns.last_mut().map(|turn| &mut turn["content"])
    {
        let mut blocks = match content.take() {
            Value::Array(blocks) => blocks,
            text => vec![text],
        };
        mark_blocks(&mut blocks, true);
        *content = blocks.into();
    }
}

fn read_system(block: &Node<'_>, draft: &mut Draft<'_>) -> Read<()> {
    draft.cache = count_marks(block.value) > 0;
    let text = if block.value.is_string() { block.text()? } else { block.get("text").text()? };
    draft.push(block, text.into())
}

fn read_turn(turn: &Node<'_>, draft: &mut Draft<'_>) -> Read<()> {
    turn.object()?;
    let role = turn.get("role");
    let unknown = || role.unknown("role", "user, assistant or system");
    draft.role = Role::named(role.text()?).ok_or_else(unknown)?;
    let blocks = turn.get("content").content(read_block)?;
    draft.cache = blocks.iter().any(|(block, _)| count_marks(block.value) > 0);
    draft.extend(blocks)
}

fn read_block(block: &Node<'_>) -> Read<Part> {
    match block.get("type").text()? {
        "tool_use" => {
            let (id, name) = (block.get("id").text()?, block.get("name").text()?);
            Ok(ToolCall::new(id, name, block.get("input").object()?.to_string()).into())
        }
        "tool_result" => {
            let parts = block.get("content").present().map(|all| all.content(read_content));
            let (id, is_error) = (block.get("tool_use_id").text()?, block.get("is_error").flag()?);
            Ok(tool_result(id, parts.transpose()?.unwrap_or_default(), is_error))
        }
        _ => read_content(block),
    }
}

/// A block that can also be inside a result.
fn read_content(block: &Node<'_>) -> Read<Part> {
    let (kind, source) = (block.get("type"), block.get("source"));
    let any_type = match kind.text()? {
        "text" => return Ok(block.get("text").text()?.into()),
        "image" => ANY_IMAGE,
        "document" => ANY_FILE,
        name if OPAQUE.contains(&name)
            || name.ends_with("_tool_use")
            || name.ends_with("_tool_result") =>
        {
            return Ok(block.opaque(Anthropic, name));
        }
        _ => return Err(kind.unknown("block", "text, image, document, thinking or a tool's")),
    };
    let media = match source.get("type").text()? {
        "base64" => source.get("data").base64(source.get("media_type").text()?)?,
        "text" => Media::from_bytes("text/plain", source.get("data").text()?),
        "url" => source.get("url").address(any_type)?,
        "file" => Media::from_file_id(any_type, Anthropic, source.get("file_id").text()?),
        "content" => return Ok(block.opaque(Anthropic, "document")),
        _ => {
            return Err(source.get("type").unknown("source", "base64, text, url, file or content"));
        }
    };
    block.get("title").naming(media)
}

fn write_system(message: &Message, _: &Calls) -> Written<Vec<Value>> {
    let texts = system_texts(message)?.into_iter().filter(|text| !text.trim().is_empty());
    Ok(texts.map(|text| into_block(text.into())).collect())
}

fn write_turn(message: &Message, _: &Calls) -> Written<Vec<Value>> {
    let parts = unblank(message.parts());
    if parts.is_empty() {
        return Ok(Vec::new());
    }
    let content = content(&parts, |part| match (part, message.role) {
        (Part::Media(_), Role::Assistant | Role::System) => {
            inexpressible(Anthropic, part, "outside a user message")
        }
        _ => write_block(part),
    })?;
    Ok(vec![json!({"role": message.role.as_str(), "content": content})])
}

/// The API refuses a blank text block.
fn unblank(parts: &[Part]) -> Vec<&Part> {
    let mut parts = sent(parts, Anthropic);
    parts.retain(|part| part.as_text().is_none_or(|text| !text.trim().is_empty()));
    parts
}

/// The API takes only letters, digits, `_` and `-` in an id, and other servers make others.
fn call_id(id: &str) -> String {
    id.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_")
}

fn write_block(part: &Part) -> Written<Value> {
    Ok(match part {
        Part::Text(text) => into_block(text.as_str().into()),
        Part::Media(media) => write_media(part, media)?,
        Part::ToolCall(call) => {
            let (id, input) = (call_id(call.id()), arguments(call)?);
            json!({"type": "tool_use", "id": id, "name": call.name(), "input": input})
        }
        Part::ToolResult(result) => {
            let content = content(&unblank(result.parts()), write_block)?;
            let id = call_id(result.call_id());
            let block = json!({"type": "tool_result", "tool_use_id": id, "content": content});
            with(block, "is_error", result.is_error().then_some(true))
        }
        Part::Opaque(opaque) => opaque_block(opaque)?,
    })
}

fn write_media(part: &Part, media: &Media) -> Written<Value> {
    let media_type = media.media_type();
    let is_binary = matches!(
        media_type,
        "image/jpeg" | "image/png" | "image/gif" | "image/webp" | "application/pdf"
    );
    let text = media.bytes().filter(|_| media_type.starts_with("text/")).map(str::from_utf8);
    let source = match (locate(media, Anthropic)?, text) {
        (_, Some(Ok(text))) => json!({"type": "text", "media_type": "text/plain", "data": text}),
        (Location::FileId(id), _) => json!({"type": "file", "file_id": id}),
        (Location::Base64(data), _) if is_binary => {
            json!({"type": "base64", "media_type": media_type, "data": data})
        }
        (Location::Url(url), _) if is_binary || matches!(media_type, ANY_IMAGE | ANY_FILE) => {
            json!({"type": "url", "url": url})
        }
        _ => {
            let place = "at all; it takes JPEG, PNG, GIF, WebP, PDF and the bytes of UTF-8 text";
            return inexpressible(Anthropic, part, place);
        }
    };
    Ok(match media.is_image() {
        true => json!({"type": "image", "source": source}),
        false => with(json!({"type": "document", "source": source}), "title", media.name()),
    })
}
