//! What cannot be read or written gets an error with its path.

use serde_json::{Value, json};
use typed_prompt::Provider::{Anthropic, Gemini, OpenAi, Responses};
use typed_prompt::Role::{Assistant, System, User};
use typed_prompt::{Media, Message, ToolCall, ToolResult};

use super::histories::{PROVIDERS, exchanges, read, spell, write};
use crate::{pick, seeds};

#[test]
fn a_malformed_history_names_the_place() {
    let user = |content| json!({"messages": [{"role": "user", "content": content}]});
    let call = json!({"type": "function_call", "call_id": "a", "name": "f", "arguments": "{}"});
    let output = json!({"type": "function_call_output", "call_id": "a", "output": ""});
    let parts = |part| json!({"contents": [{"parts": [{"text": "a"}, part]}]});
    #[rustfmt::skip]
    let cases = [
        (OpenAi, json!("hi"), "", "expected an array of messages"),
        (OpenAi, json!({}), "messages", "expected an array, found nothing"),
        (OpenAi, json!([{"role": "bot", "content": ""}]), "[0].role", "unknown role `bot`"),
        (OpenAi, json!([{"role": "tool", "tool_call_id": "a", "content": ""}]), "[0].tool_call_id", "`a` has no call"),
        (OpenAi, user(json!([{"type": "hologram"}])), "messages[0].content[0].type", "unknown part"),
        (OpenAi, user(json!([{"type": "file", "file": {"file_data": "!"}}])), "messages[0].content[0].file.file_data", "not base64"),
        (Responses, json!([output]), "[0].call_id", "`a` has no call"),
        (Responses, json!([call, call]), "[1].call_id", "two calls have the id `a`"),
        (Responses, json!([call, output, output]), "[2].call_id", "already has a result"),
        (Responses, json!([call, {"role": "user", "content": "b"}]), "[1]", "`a` has no result"),
        (Responses, json!({"input": [{"type": "hologram"}]}), "input[0].type", "unknown item"),
        (Anthropic, user(json!([{"type": "tool_result", "tool_use_id": "a"}])), "messages[0].content[0]", "`a` has no call"),
        (Anthropic, user(json!([{"type": "tool_use", "id": "a", "name": "f", "input": {}}])), "messages[0].content[0]", "only the assistant"),
        (Anthropic, user(json!([{"type": "hologram"}])), "messages[0].content[0].type", "unknown block"),
        (Anthropic, json!({"system": [7], "messages": []}), "system[0].text", "expected a string"),
        (Gemini, parts(json!({"hologram": {}})), "contents[0].parts[1]", "unknown part"),
        (Gemini, parts(json!({"functionResponse": {"name": "f", "response": {}}})), "contents[0].parts[1].functionResponse", "`f` has no call"),
    ];
    for (provider, json, path, words) in cases {
        let error = read(provider, &json).unwrap_err();
        assert!(error.path() == path && error.message().contains(words), "{json}: {error}");
    }
}

#[test]
fn what_a_provider_cannot_express_names_the_message() {
    let call = |arguments| Message::from_parts(Assistant, [ToolCall::new("a", "f", arguments)]);
    let user = || Message::new(User, "a");
    let shot = ToolResult::new("a", "").with_media(Media::from_bytes("image/png", [0]));
    let upload = Media::from_file_id("image/png", OpenAi, "file-1");
    let cases = [
        (OpenAi, [call("{}"), Message::from_parts(User, [shot])], "in a tool's result"),
        (Responses, [call("{}"), user()], "`a` has no result"),
        (Anthropic, [user(), call("{\"cut")], "not a JSON object"),
        (Anthropic, [user(), Message::from_parts(User, [upload])], "cannot read the file `file-1`"),
        (Gemini, [user(), Message::new(System, "b")], "no system message after the first turn"),
    ];
    for (provider, messages, words) in cases {
        let error = write(provider, &messages.into_iter().collect()).unwrap_err().to_string();
        assert!(error.starts_with("messages[1]: ") && error.contains(words), "{error}");
    }
}

/// Replaces one value somewhere in `json`.
fn damage(json: &mut Value, rng: &mut fastrand::Rng) {
    let children: Vec<&mut Value> = match json {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(entries) => entries.values_mut().collect(),
        _ => Vec::new(),
    };
    if children.is_empty() || rng.u8(..8) == 0 {
        *json = pick(rng, &["null", "7", "\"\"", "\"user\"", "[]", "{}", "[7]"]).parse().unwrap();
    } else {
        damage(rng.choice(children).unwrap(), rng);
    }
}

#[test]
fn a_damaged_history_is_refused_or_keeps_its_turns() {
    for (seed, mut rng) in seeds(300) {
        for (provider, key) in
            PROVIDERS.into_iter().zip(["messages", "input", "messages", "contents"])
        {
            let mut json = spell(provider, &exchanges(&mut rng), &mut rng);
            damage(rng.choice(json[key].as_array_mut().unwrap()).unwrap(), &mut rng);
            match read(provider, &json) {
                Ok(messages) => {
                    assert_eq!(write(provider, &messages).unwrap(), json, "seed {seed}")
                }
                Err(error) => assert!(error.path().starts_with(key), "seed {seed}: {error}"),
            }
        }
    }
}
