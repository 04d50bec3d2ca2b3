//! Seeded histories, spelled as each provider spells them, without the library's help.

use fastrand::Rng;
use serde_json::{Value, json};
use typed_prompt::{HistoryError, Messages, Provider};

use crate::{pick, text_of};

pub const PROVIDERS: [Provider; 4] =
    [Provider::OpenAi, Provider::Responses, Provider::Anthropic, Provider::Gemini];

pub fn read(provider: Provider, json: &Value) -> Result<Messages, HistoryError> {
    match provider {
        Provider::OpenAi => Messages::from_openai(json),
        Provider::Responses => Messages::from_responses(json),
        Provider::Anthropic => Messages::from_anthropic(json),
        _ => Messages::from_gemini(json),
    }
}

/// Through serde, as a request would be.
pub fn write(provider: Provider, messages: &Messages) -> serde_json::Result<Value> {
    match provider {
        Provider::OpenAi => serde_json::to_value(messages.openai()),
        Provider::Responses => serde_json::to_value(messages.responses()),
        Provider::Anthropic => serde_json::to_value(messages.anthropic()),
        _ => serde_json::to_value(messages.gemini()),
    }
}

pub struct Call {
    pub id: String,
    pub name: &'static str,
    pub arguments: Value,
    pub result: String,
    pub is_error: bool,
}

/// A question, rounds of parallel calls, and an answer.
pub struct Exchange {
    pub question: String,
    /// Whether the question comes with the bytes of [`PNG`].
    pub has_image: bool,
    pub rounds: Vec<Vec<Call>>,
    pub answer: String,
}

pub const PNG: [u8; 4] = [137, 80, 255, 254];
const PNG_BASE64: &str = "iVD//g==";
/// In every signed or encrypted block.
pub const SIGNATURE: &str = "c2lnbmF0dXJl";

fn text(rng: &mut Rng) -> String {
    "t".to_owned() + &text_of(rng, &["a", " ", "\n", "\"", "é", "日", "\\", "{}", "\0"], 4)
}

pub fn exchanges(rng: &mut Rng) -> Vec<Exchange> {
    let mut ids = 0..;
    let mut call = |rng: &mut Rng| Call {
        id: format!("call_{}", ids.next().unwrap()),
        name: pick(rng, &["search", "read"]),
        arguments: json!({"query": text(rng), "type": [rng.i8(..), null]}),
        result: text(rng),
        is_error: rng.u8(..4) == 0,
    };
    let mut round = |rng: &mut Rng| (0..rng.u8(1..4)).map(|_| call(rng)).collect();
    let mut exchange = |rng: &mut Rng| Exchange {
        question: text(rng),
        has_image: rng.bool(),
        rounds: (0..rng.u8(..3)).map(|_| round(rng)).collect(),
        answer: text(rng),
    };
    (0..rng.u8(1..4)).map(|_| exchange(rng)).collect()
}

/// A request with the system text `Rules.`, in one of the spellings that `provider` takes.
pub fn spell(provider: Provider, exchanges: &[Exchange], rng: &mut Rng) -> Value {
    let spell = match provider {
        Provider::OpenAi => openai,
        Provider::Responses => responses,
        Provider::Anthropic => anthropic,
        _ => gemini,
    };
    let mut items: Vec<Value> = exchanges.iter().flat_map(|one| spell(one, rng)).collect();
    let system = json!({"role": pick(rng, &["system", "developer"]), "content": "Rules."});
    let mark = json!({"type": "ephemeral", "ttl": "1h"});
    match (provider, rng.bool()) {
        (Provider::Anthropic, true) => json!({"system": "Rules.", "messages": items}),
        (Provider::Anthropic, false) => {
            let system = json!({"type": "text", "text": "Rules.", "cache_control": mark});
            json!({"system": [system], "messages": items})
        }
        (Provider::Gemini, _) => {
            json!({"systemInstruction": {"parts": [{"text": "Rules."}]}, "contents": items})
        }
        (Provider::Responses, true) => json!({"instructions": "Rules.", "input": items}),
        _ => {
            items.insert(0, system);
            json!({if provider == Provider::OpenAi { "messages" } else { "input" }: items})
        }
    }
}

/// Text, with the image if there is one: as a string where that is allowed, or as blocks.
fn content(text: &str, kind: &str, image: Option<Value>, rng: &mut Rng) -> Value {
    if image.is_none() && rng.bool() {
        return text.into();
    }
    [json!({"type": kind, "text": text})].into_iter().chain(image).collect()
}

fn openai(one: &Exchange, rng: &mut Rng) -> Vec<Value> {
    let image = json!({"url": format!("data:image/png;base64,{PNG_BASE64}"), "detail": "low"});
    let image = one.has_image.then(|| json!({"type": "image_url", "image_url": image}));
    let question = content(&one.question, "text", image, rng);
    let mut items = vec![json!({"role": "user", "content": question})];
    for round in &one.rounds {
        let calls = Value::from_iter(round.iter().map(|call| {
            let function = json!({"name": call.name, "arguments": format!("{:#}", call.arguments)});
            json!({"id": call.id, "type": "function", "function": function})
        }));
        items.push(match rng.bool() {
            true => json!({"role": "assistant", "content": null, "tool_calls": calls}),
            false => json!({"role": "assistant", "tool_calls": calls, "refusal": null}),
        });
        items.extend(round.iter().map(|call| {
            let result = content(&call.result, "text", None, rng);
            json!({"role": "tool", "tool_call_id": call.id, "content": result})
        }));
    }
    items.push(json!({"role": "assistant", "content": content(&one.answer, "text", None, rng)}));
    items
}

fn responses(one: &Exchange, rng: &mut Rng) -> Vec<Value> {
    let url = format!("data:image/png;base64,{PNG_BASE64}");
    let detail = pick(rng, &["auto", "high"]);
    let image = json!({"type": "input_image", "image_url": url, "detail": detail});
    let question = content(&one.question, "input_text", one.has_image.then_some(image), rng);
    let mut items = vec![json!({"role": "user", "content": question})];
    for round in &one.rounds {
        items.push(
            json!({"type": "reasoning", "id": "rs", "summary": [], "encrypted_content": SIGNATURE}),
        );
        items.extend(round.iter().map(|Call { id, name, arguments, .. }| {
            let text = arguments.to_string();
            json!({"type": "function_call", "id": "fc", "call_id": id, "name": name, "arguments": text})
        }));
        items.extend(round.iter().map(|call| {
            let output = content(&call.result, "input_text", None, rng);
            json!({"type": "function_call_output", "call_id": call.id, "output": output})
        }));
    }
    let text = json!([{"type": "output_text", "text": one.answer, "annotations": []}]);
    items.push(match rng.bool() {
        true => json!({"role": "assistant", "content": one.answer}),
        false => json!({
            "type": "message", "id": "m", "status": "completed", "role": "assistant", "content": text,
        }),
    });
    items
}

fn anthropic(one: &Exchange, rng: &mut Rng) -> Vec<Value> {
    let source = json!({"type": "base64", "media_type": "image/png", "data": PNG_BASE64});
    let image = one.has_image.then(|| json!({"type": "image", "source": source}));
    let question = content(&one.question, "text", image, rng);
    let mut items = vec![json!({"role": "user", "content": question})];
    for round in &one.rounds {
        let thinking = match rng.bool() {
            true => json!({"type": "thinking", "thinking": text(rng), "signature": SIGNATURE}),
            false => json!({"type": "redacted_thinking", "data": SIGNATURE}),
        };
        let calls = round.iter().map(|Call { id, name, arguments, .. }| {
            json!({"type": "tool_use", "id": id, "name": name, "input": arguments})
        });
        let blocks = Value::from_iter([thinking].into_iter().chain(calls));
        items.push(json!({"role": "assistant", "content": blocks}));
        let results = round.iter().map(|call| {
            let text = content(&call.result, "text", None, rng);
            let mut block = json!({"type": "tool_result", "tool_use_id": call.id, "content": text});
            if call.is_error || rng.bool() {
                block["is_error"] = call.is_error.into();
            }
            block
        });
        items.push(json!({"role": "user", "content": Value::from_iter(results)}));
    }
    items.push(json!({"role": "assistant", "content": content(&one.answer, "text", None, rng)}));
    items
}

fn gemini(one: &Exchange, rng: &mut Rng) -> Vec<Value> {
    let image = match rng.bool() {
        true => json!({"inlineData": {"mimeType": "image/png", "data": PNG_BASE64}}),
        false => json!({"inline_data": {"mime_type": "image/png", "data": "iVD__g=="}}),
    };
    let question =
        [json!({"text": one.question})].into_iter().chain(one.has_image.then_some(image));
    let mut items = vec![json!({"role": "user", "parts": Value::from_iter(question)})];
    for round in &one.rounds {
        let has_ids = rng.bool();
        let identified = |mut fields: Value, call: &Call| {
            if has_ids {
                fields["id"] = call.id.as_str().into();
            }
            fields
        };
        let mut parts = vec![json!({"text": text(rng), "thought": true})];
        parts.extend(round.iter().map(|call| {
            let fields = json!({"name": call.name, "args": call.arguments});
            json!({"functionCall": identified(fields, call)})
        }));
        parts[1]["thoughtSignature"] = SIGNATURE.into();
        let results = round.iter().map(|call| {
            let response = json!({if call.is_error { "error" } else { "output" }: call.result});
            let fields = json!({"name": call.name, "response": response});
            json!({"functionResponse": identified(fields, call)})
        });
        items.push(json!({"role": "model", "parts": parts}));
        items.push(json!({"role": "user", "parts": Value::from_iter(results)}));
    }
    items.push(json!({"role": "model", "parts": [{"text": one.answer}]}));
    items
}
