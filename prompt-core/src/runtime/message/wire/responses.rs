//! OpenAI's Responses API.

use serde_json::{Value, json};

use super::calls::Calls;
use super::error::{Read, Written};
use super::format::{Draft, Format, list};
use super::node::Node;
use super::values::{
    ANY_IMAGE, Location, content, data_url, inexpressible, locate, opaque_block, openai_file_data,
    sent, tool_result, with,
};
use crate::runtime::message::media::Media;
use crate::runtime::message::model::{Message, Role};
use crate::runtime::message::part::{Part, ToolCall};
use crate::runtime::message::provider::Provider::Responses;

const ITEMS: Format =
    Format { splits_turns: true, ..Format::new("responses", read_item, write_message) };

/// The format of a system message that was read from `instructions`, and so goes back there.
const INSTRUCTIONS: &str = "responses instructions";

/// The opaque items besides the calls of built-in tools and their outputs.
const FROM_MODEL: [&str; 7] = [
    "reasoning",
    "compaction",
    "item_reference",
    "mcp_list_tools",
    "mcp_approval_request",
    "program",
    "program_output",
];
const FROM_CLIENT: [&str; 7] = [
    "mcp_approval_response",
    "tool_search_output",
    "additional_tools",
    "compaction_trigger",
    "configuration_update",
    "current_time_reminder",
    "reasoning_deadline",
];

pub(super) fn read(json: &Node<'_>) -> Read<Vec<Message>> {
    let instructions = json.get("instructions").optional_text()?.map(|text| {
        Message::new(Role::System, text).__with_original(INSTRUCTIONS, vec![text.into()])
    });
    let input = match json.value["input"].as_str() {
        Some(text) => vec![Message::new(Role::User, text)],
        None => ITEMS.read_all(list(json, "input")?)?,
    };
    Ok(instructions.into_iter().chain(input).collect())
}

pub(super) fn write(messages: &[Message]) -> Read<Value> {
    let instructions = messages.first().and_then(|first| first.__original(INSTRUCTIONS)?.first());
    let first = usize::from(instructions.is_some());
    let input = ITEMS.write_all(&messages[first..], first)?;
    Ok(with(Value::from_iter([("input", input)]), "instructions", instructions.cloned()))
}

fn read_item(item: &Node<'_>, draft: &mut Draft<'_>) -> Read<()> {
    item.object()?;
    let (kind, role, id) = (item.get("type"), item.get("role"), item.get("call_id"));
    let (role, part) = match kind.optional_text()?.unwrap_or("message") {
        "message" => {
            draft.role = match role.text()? {
                "system" | "developer" => Role::System,
                "user" => Role::User,
                "assistant" => Role::Assistant,
                _ => return Err(role.unknown("role", "system, developer, user or assistant")),
            };
            return draft.extend(item.get("content").content(read_part)?);
        }
        "function_call" | "custom_tool_call" => {
            let (name, arguments) =
                (item.get("name").text()?, item.get_any(&["arguments", "input"]).text()?);
            (Role::Assistant, ToolCall::new(id.text()?, name, arguments).into())
        }
        "function_call_output" | "custom_tool_call_output" => {
            (Role::User, tool_result(id.text()?, item.get("output").content(read_part)?, false))
        }
        name if name.ends_with("_call") || FROM_MODEL.contains(&name) => {
            (Role::Assistant, item.opaque(Responses, name))
        }
        name if name.ends_with("_call_output") || FROM_CLIENT.contains(&name) => {
            (Role::User, item.opaque(Responses, name))
        }
        _ => return Err(kind.unknown("item", "message, reasoning, or a call or its output")),
    };
    draft.role = role;
    draft.push(&id, part)
}

fn read_part(part: &Node<'_>) -> Read<Part> {
    let kind = part.get("type");
    match kind.text()? {
        "input_text" | "output_text" => Ok(part.get("text").text()?.into()),
        "refusal" => Ok(part.get("refusal").text()?.into()),
        "input_image" => Ok(Part::Media(match part.get("file_id").optional_text()? {
            Some(id) => Media::from_file_id(ANY_IMAGE, Responses, id),
            None => part.get("image_url").address(ANY_IMAGE)?,
        })),
        "input_file" => part.openai_file(Responses),
        _ => {
            Err(kind.unknown("part", "input_text, output_text, refusal, input_image or input_file"))
        }
    }
}

fn write_message(message: &Message, _: &Calls) -> Written<Vec<Value>> {
    let is_content = |part: &Part| matches!(part, Part::Text(_) | Part::Media(_));
    let parts = sent(message.parts(), Responses);
    let item = |run: &[&Part]| match run[0] {
        Part::ToolCall(call) => Ok(json!({
            "type": "function_call",
            "call_id": call.id(),
            "name": call.name(),
            "arguments": call.arguments(),
        })),
        Part::ToolResult(result) => {
            let output = content(&sent(result.parts(), Responses), write_part)?;
            Ok(
                json!({"type": "function_call_output", "call_id": result.call_id(), "output": output}),
            )
        }
        Part::Opaque(opaque) => opaque_block(opaque),
        // The assistant's blocks need the id of a stored message; a string does not.
        _ if message.role == Role::Assistant => {
            let refuse = |part| inexpressible(Responses, part, "from the assistant");
            let texts = run.iter().map(|part| part.as_text().map_or_else(|| refuse(part), Ok));
            Ok(json!({"role": "assistant", "content": texts.collect::<Written<String>>()?}))
        }
        _ => Ok(json!({"role": message.role.as_str(), "content": content(run, write_part)?})),
    };
    parts.chunk_by(|one, next| is_content(one) && is_content(next)).map(item).collect()
}

fn write_part(part: &Part) -> Written<Value> {
    let Part::Media(media) = part else {
        return Ok(json!({"type": "input_text", "text": part.as_text()}));
    };
    if ["audio/", "video/"].iter().any(|kind| media.media_type().starts_with(kind)) {
        return inexpressible(Responses, part, "at all; it takes images and documents");
    }
    let fields = match (locate(media, Responses)?, media.is_image()) {
        (Location::FileId(id), _) => json!({"file_id": id}),
        (Location::Url(url), true) => json!({"image_url": url}),
        (Location::Url(url), false) => json!({"file_url": url}),
        (Location::Base64(data), true) => json!({"image_url": data_url(media, &data)}),
        (Location::Base64(data), false) => openai_file_data(media, &data),
    };
    let kind = if media.is_image() { "input_image" } else { "input_file" };
    Ok(with(with(fields, "type", Some(kind)), "detail", media.is_image().then_some("auto")))
}
