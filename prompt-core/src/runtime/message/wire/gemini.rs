//! Google's `generateContent`. It takes each key in camelCase or snake_case, so both are read.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use serde_json::{Value, json};

use super::calls::Calls;
use super::error::{Read, Written};
use super::format::{Draft, Format, count_leading, list, system_texts};
use super::node::{Node, quoted};
use super::values::{
    ANY_FILE, Location, arguments, inexpressible, locate, opaque_block, sent, tool_result, with,
};
use crate::runtime::message::media::Media;
use crate::runtime::message::model::{Message, Role};
use crate::runtime::message::part::{Part, ToolCall, ToolResult};
use crate::runtime::message::provider::Provider::Gemini;

const TURNS: Format = Format::new("gemini", read_turn, write_turn);
const SYSTEM: Format = Format::new("gemini system", read_system, write_system);

/// Starts the id that a call is given if Gemini gave it none. Gemini is never sent such an id.
const MADE_UP: &str = "gemini_call_";

const OPAQUE: [&[&str]; 6] = [
    &["executableCode", "executable_code"],
    &["codeExecutionResult", "code_execution_result"],
    &["toolCall", "tool_call"],
    &["toolResponse", "tool_response"],
    &["audioTranscription", "audio_transcription"],
    &["thoughtSignature", "thought_signature"],
];

pub(super) fn read(json: &Node<'_>) -> Read<Vec<Message>> {
    let system = json.get_any(&["systemInstruction", "system_instruction"]).present();
    let mut messages = SYSTEM.read_all(Vec::from_iter(system))?;
    messages.extend(TURNS.read_all(list(json, "contents")?)?);
    Ok(messages)
}

pub(super) fn write(messages: &[Message]) -> Read<Value> {
    let (leading, turns) = messages.split_at(count_leading(messages));
    let system = SYSTEM.write_all(leading, 0)?.into_iter().reduce(|first, next| {
        let parts = [&first, &next].into_iter().filter_map(|content| content["parts"].as_array());
        json!({"parts": parts.flatten().collect::<Vec<_>>()})
    });
    let contents = TURNS.write_all(turns, leading.len())?;
    Ok(with(Value::from_iter([("contents", contents)]), "systemInstruction", system))
}

fn read_system(content: &Node<'_>, draft: &mut Draft<'_>) -> Read<()> {
    content.object()?;
    let parts = content.get("parts").items()?;
    parts.iter().try_for_each(|part| draft.push(part, part.get("text").text()?.into()))
}

fn read_turn(content: &Node<'_>, draft: &mut Draft<'_>) -> Read<()> {
    content.object()?;
    let role = content.get("role");
    draft.role = match role.optional_text()? {
        None | Some("user" | "function" | "tool") => Role::User,
        Some("model") => Role::Assistant,
        Some(_) => return Err(role.unknown("role", "user or model")),
    };
    for part in content.get("parts").optional_items()? {
        let read = read_part(&part, draft.calls)?;
        draft.push(&part, read)?;
    }
    Ok(())
}

fn read_part(part: &Node<'_>, calls: &Calls) -> Read<Part> {
    part.object()?;
    if part.get("thought").flag()? {
        return Ok(part.opaque(Gemini, "thought"));
    }
    if let Some(call) = part.get_any(&["functionCall", "function_call"]).present() {
        // The path tells equal calls of one history apart.
        let made_up = || {
            let hash = FixedState::default().hash_one((&part.path, part.value));
            format!("{MADE_UP}{hash:016x}")
        };
        let id = call.get("id").optional_text()?.map_or_else(made_up, str::to_owned);
        let args = call.get("args").present().map(|args| args.object()).transpose()?;
        let args = args.map_or_else(|| "{}".into(), Value::to_string);
        return Ok(ToolCall::new(id, call.get("name").text()?, args).into());
    }
    if let Some(result) = part.get_any(&["functionResponse", "function_response"]).present() {
        return read_result(&result, calls);
    }
    if let Some(text) = part.get("text").optional_text()? {
        return Ok(text.into());
    }
    if let Some(media) = read_media(part) {
        return media;
    }
    let expected = "text, inlineData, fileData, functionCall or functionResponse";
    let keys = OPAQUE.iter().find(|keys| part.get_any(keys).present().is_some());
    let keys = keys.ok_or_else(|| part.error(format_args!("unknown part; expected {expected}")))?;
    Ok(part.opaque(Gemini, keys[0]))
}

fn read_media(part: &Node<'_>) -> Option<Read<Part>> {
    let data = part.get_any(&["inlineData", "inline_data", "fileData", "file_data"]).present()?;
    let read = || {
        let media_type = data.get_any(&["mimeType", "mime_type"]);
        let media = match data.get_any(&["fileUri", "file_uri"]).optional_text()? {
            None => data.get("data").base64(media_type.text()?)?,
            Some(uri) => {
                let media_type = media_type.optional_text()?.unwrap_or(ANY_FILE);
                let own = ["gs://", "https://generativelanguage.googleapis.com/"];
                match own.iter().any(|start| uri.starts_with(start)) {
                    true => Media::from_file_id(media_type, Gemini, uri),
                    false => Media::from_url(media_type, uri),
                }
            }
        };
        data.get_any(&["displayName", "display_name"]).naming(media)
    };
    Some(read())
}

fn read_result(result: &Node<'_>, calls: &Calls) -> Read<Part> {
    let name = result.get("name").text()?;
    let id = result.get("id").optional_text()?;
    // Without ids, the results of one tool answer its calls in order.
    let unnamed = || {
        calls
            .first_open(|called| called == name)
            .filter(|open| id.is_none() || open.starts_with(MADE_UP))
    };
    let Some(id) = id.filter(|id| calls.get(id).is_some()).or_else(unnamed).or(id) else {
        return Err(result.error(format_args!("the result of {} has no call", quoted(name))));
    };
    // `output` and `error` are the keys that Gemini documents; any other object is all output.
    let response = result.get("response").object()?;
    let is_error = !response["error"].is_null();
    let has_one_key = response.as_object().is_some_and(|keys| keys.len() == 1);
    let text = response[if is_error { "error" } else { "output" }].as_str().filter(|_| has_one_key);
    let text = text.map_or_else(|| response.to_string(), str::to_owned);
    let mut parts = vec![(result.clone(), Part::Text(text))];
    for part in result.get("parts").optional_items()? {
        let media = read_media(&part).unwrap_or_else(|| Err(part.expected("media")))?;
        parts.push((part, media));
    }
    Ok(tool_result(id, parts, is_error))
}

fn write_system(message: &Message, _: &Calls) -> Written<Vec<Value>> {
    let texts = system_texts(message)?.into_iter().filter(|text| !text.trim().is_empty());
    let parts: Vec<Value> = texts.map(|text| json!({"text": text})).collect();
    Ok(Vec::from_iter((!parts.is_empty()).then(|| json!({"parts": parts}))))
}

fn write_turn(message: &Message, calls: &Calls) -> Written<Vec<Value>> {
    let role = match message.role {
        Role::System => {
            return Err("Gemini takes no system message after the first turn; move it up".into());
        }
        Role::User => "user",
        Role::Assistant => "model",
    };
    let mut parts = sent(message.parts(), Gemini);
    // Without ids, only their order pairs results with calls.
    parts.sort_by_key(|part| match part {
        Part::ToolResult(result) if result.call_id().starts_with(MADE_UP) => {
            calls.get(result.call_id()).map_or(0, |call| call.position)
        }
        Part::ToolResult(_) => 0,
        _ => usize::MAX,
    });
    let parts: Vec<Value> = parts.iter().map(|p| write_part(p, calls)).collect::<Written<_>>()?;
    Ok(Vec::from_iter((!parts.is_empty()).then(|| json!({"role": role, "parts": parts}))))
}

fn own_id(id: &str) -> Option<&str> {
    (!id.starts_with(MADE_UP)).then_some(id)
}

fn write_part(part: &Part, calls: &Calls) -> Written<Value> {
    Ok(match part {
        Part::Text(text) => json!({"text": text}),
        Part::Media(media) => {
            let media_type = Some(media.media_type()).filter(|known| !known.ends_with('*'));
            match locate(media, Gemini)? {
                Location::Base64(_) if media_type.is_none() => {
                    return inexpressible(Gemini, part, "without its exact type");
                }
                Location::Base64(data) => {
                    json!({"inlineData": {"mimeType": media_type, "data": data}})
                }
                Location::Url(uri) | Location::FileId(uri) => {
                    json!({"fileData": with(json!({"fileUri": uri}), "mimeType", media_type)})
                }
            }
        }
        Part::ToolCall(call) => {
            let fields = json!({"name": call.name(), "args": arguments(call)?});
            json!({"functionCall": with(fields, "id", own_id(call.id()))})
        }
        Part::ToolResult(result) => json!({"functionResponse": write_result(result, calls)?}),
        Part::Opaque(opaque) => opaque_block(opaque)?,
    })
}

fn write_result(result: &ToolResult, calls: &Calls) -> Written<Value> {
    let name = calls.get(result.call_id()).map(|call| &call.name);
    let key = if result.is_error() { "error" } else { "output" };
    let media = result.parts().iter().filter(|part| matches!(part, Part::Media(_)));
    let media: Vec<Value> = media.map(|part| write_part(part, calls)).collect::<Written<_>>()?;
    let fields = json!({"name": name, "response": {key: result.content()}});
    let fields = with(fields, "id", own_id(result.call_id()));
    Ok(with(fields, "parts", (!media.is_empty()).then_some(media)))
}
