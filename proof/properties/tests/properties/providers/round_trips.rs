//! What is read comes back, and what is written is what the providers' SDKs describe.

use std::collections::HashMap;
use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use typed_prompt::Provider::{Anthropic, Gemini, OpenAi, Responses};
use typed_prompt::Role::{Assistant, System, User};
use typed_prompt::{Media, Message, Messages, Part, Provider, ToolCall, ToolResult};

use super::histories::{Exchange, PNG, PROVIDERS, SIGNATURE, exchanges, read, spell, write};
use crate::seeds;

/// What messages say, a line a part. A result names its call by arguments, since ids may be made up.
fn meaning(messages: &Messages, has_errors: bool) -> Vec<Value> {
    let (mut lines, mut calls) = (Vec::new(), HashMap::new());
    for message in messages {
        lines.extend(message.parts().iter().filter_map(|part| match part {
            Part::Text(text) => Some(json!([message.role(), text])),
            Part::Media(media) => Some(json!([media.media_type(), media.bytes()])),
            Part::ToolCall(call) => {
                calls.insert(call.id(), serde_json::from_str::<Value>(call.arguments()).unwrap());
                Some(json!([call.name(), calls[call.id()]]))
            }
            Part::ToolResult(result) => {
                let is_error = has_errors && result.is_error();
                Some(json!([calls[result.call_id()], result.content(), is_error]))
            }
            _ => None,
        }));
    }
    lines
}

fn expected_meaning(exchanges: &[Exchange], has_errors: bool) -> Vec<Value> {
    let mut lines = vec![json!(["system", "Rules."])];
    for one in exchanges {
        lines.push(json!(["user", one.question]));
        lines.extend(one.has_image.then(|| json!(["image/png", PNG])));
        for round in &one.rounds {
            lines.extend(round.iter().map(|call| json!([call.name, call.arguments])));
            lines.extend(
                round.iter().map(|c| json!([c.arguments, c.result, has_errors && c.is_error])),
            );
        }
        lines.push(json!(["assistant", one.answer]));
    }
    lines
}

#[test]
fn a_history_comes_back_unchanged_and_means_the_same_to_every_provider() {
    let flags_errors = |provider| matches!(provider, Anthropic | Gemini);
    for (seed, mut rng) in seeds(100) {
        let exchanges = exchanges(&mut rng);
        for from in PROVIDERS {
            let json = spell(from, &exchanges, &mut rng);
            let messages = read(from, &json).unwrap();
            assert_eq!(write(from, &messages).unwrap(), json, "seed {seed}");

            // Made anew from their parts, messages have nothing of the JSON to fall back on.
            let rebuild = |m: &Message| Message::from_parts(m.role(), m.parts().to_vec());
            for (to, messages) in PROVIDERS.map(|to| match to == from {
                true => (to, messages.iter().map(rebuild).collect()),
                false => (to, messages.clone()),
            }) {
                let written = write(to, &messages).unwrap();
                let has_errors = flags_errors(from) && flags_errors(to);
                assert_eq!(
                    meaning(&read(to, &written).unwrap(), has_errors),
                    expected_meaning(&exchanges, has_errors),
                    "seed {seed}, from {from} to {to}"
                );
                assert!(to == from || !written.to_string().contains(SIGNATURE), "seed {seed}");
            }
        }
    }
}

#[test]
fn leading_system_messages_become_one() {
    let lines = [(System, "a"), (System, "b"), (User, "c"), (System, "d")];
    let messages: Messages = lines.iter().map(|(role, text)| Message::new(*role, *text)).collect();
    let turn = |role, text| json!({"role": role, "content": text});
    assert_eq!(
        write(OpenAi, &messages).unwrap(),
        json!({"messages": [turn("system", "a\n\nb"), turn("user", "c"), turn("system", "d")]})
    );
    assert_eq!(
        write(Gemini, &messages.into_iter().take(3).collect()).unwrap()["systemInstruction"],
        json!({"parts": [{"text": "a"}, {"text": "b"}]})
    );
}

#[test]
fn anthropic_gets_no_id_twice() {
    let round = |id| {
        let (call, result) = (ToolCall::new(id, "f", "{}"), ToolResult::new(id, "r"));
        [Message::from_parts(Assistant, [call]), Message::from_parts(User, [result])]
    };
    let json =
        write(Anthropic, &["a_0", "a.0", "a_0"].into_iter().flat_map(round).collect()).unwrap();
    let blocks = json["messages"].as_array().unwrap().iter().map(|turn| &turn["content"][0]);
    let ids = Vec::from_iter(blocks.map(|block| block.get("id").unwrap_or(&block["tool_use_id"])));
    assert_eq!(ids, ["a_0", "a_0", "a_0_1", "a_0_1", "a_0_2", "a_0_2"]);
}

#[test]
fn cache_marks_that_were_read_can_be_cleared() {
    let text = json!({"type": "text", "text": "a", "citations": []});
    let mut marked = text.clone();
    marked["cache_control"] = json!({"type": "ephemeral", "ttl": "1h"});
    let request =
        |block| json!({"system": [block], "messages": [{"role": "user", "content": [block]}]});
    let mut messages = read(Anthropic, &request(&marked)).unwrap();
    messages.clear_cache_breakpoints();
    assert_eq!(write(Anthropic, &messages).unwrap(), request(&text));
}

#[test]
fn what_is_sent_is_a_part_that_a_budget_counts() {
    let count = |messages: &Messages| typed_prompt::Budget::new(0, str::len).count(messages);
    let json =
        json!({"messages": [{"role": "assistant", "content": "a", "reasoning_content": "why"}]});
    let messages = read(OpenAi, &json).unwrap();
    let rebuilt =
        Messages::from(vec![Message::from_parts(Assistant, messages[0].parts().to_vec())]);
    assert_eq!((write(OpenAi, &rebuilt).unwrap(), count(&messages)), (json, r#"a"why""#.len()));

    let json = json!({"input": [
        {"type": "custom_tool_call", "call_id": "a", "name": "patch", "input": "+x"},
        {"type": "custom_tool_call_output", "call_id": "a", "output": "done"},
    ]});
    let messages = read(Responses, &json).unwrap();
    assert_eq!(
        (write(Responses, &messages).unwrap(), count(&messages)),
        (json, "patch+xdone".len())
    );

    let notes = Message::from_parts(User, [Media::from_bytes("text/plain", "notes")]);
    assert_eq!(count(&vec![notes].into()), "notes".len());
}

#[test]
fn gemini_gets_results_without_ids_in_the_order_of_their_calls() {
    let call = |n| json!({"functionCall": {"name": "f", "args": {"n": n}}});
    let json = json!([{"role": "model", "parts": [call(1), call(2)]}]);
    let mut messages = read(Gemini, &json).unwrap();
    let calls: Vec<ToolCall> = messages[0].tool_calls().cloned().collect();
    for call in calls.iter().rev() {
        messages.push(Message::from_parts(User, [ToolResult::new(call.id(), call.arguments())]));
    }
    let result = |text| json!({"functionResponse": {"name": "f", "response": {"output": text}}});
    assert_eq!(
        write(Gemini, &messages).unwrap()["contents"][1]["parts"],
        json!([result(r#"{"n":1}"#), result(r#"{"n":2}"#)])
    );
}

/// Each kind of media in each place, as far as `provider` takes it.
fn requests_with_media(provider: Provider) -> Vec<Value> {
    let mut requests = Vec::new();
    for kind in ["image/png", "application/pdf", "text/plain", "audio/wav"] {
        for media in [
            Media::from_bytes(kind, "data").with_name("name"),
            Media::from_url(kind, "https://example.com/a"),
            Media::from_file_id(kind, provider, "gs://a"),
        ] {
            let call = Message::from_parts(Assistant, [ToolCall::new("a:0", "f", "")]);
            let result = ToolResult::error("a:0", "no").with_media(media.clone());
            for messages in [
                vec![Message::from_parts(User, [media.clone()]).with_cache_breakpoint()],
                vec![call, Message::from_parts(User, [result]).with_cache_breakpoint()],
            ] {
                requests.extend(write(provider, &messages.into()));
            }
        }
    }
    requests
}

#[test]
fn media_that_is_written_can_be_read() {
    for (provider, count) in [(OpenAi, 7), (Responses, 18), (Anthropic, 18), (Gemini, 24)] {
        let requests = requests_with_media(provider);
        assert_eq!(requests.len(), count, "{provider}");
        for request in requests {
            assert_eq!(write(provider, &read(provider, &request).unwrap()).unwrap(), request);
        }
    }
}

#[test]
#[ignore = "needs the providers' Python SDKs; run .ci/sdks"]
fn requests_have_the_types_of_the_official_sdks() {
    let mut requests = Vec::new();
    for to in PROVIDERS {
        let mut written = requests_with_media(to);
        for (_, mut rng) in seeds(10) {
            for from in PROVIDERS {
                let json = spell(from, &exchanges(&mut rng), &mut rng);
                written.push(write(to, &read(from, &json).unwrap()).unwrap());
            }
        }
        requests.extend(written.into_iter().map(|request| json!([to.to_string(), request])));
    }
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/sdks/check.py");
    let mut python = Command::new("python3").arg(script).stdin(Stdio::piped()).spawn().unwrap();
    python.stdin.take().unwrap().write_all(json!(requests).to_string().as_bytes()).unwrap();
    assert!(python.wait().unwrap().success());
}
