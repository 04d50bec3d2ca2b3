//! A model's reply, read whole and in chunks. Its first byte picks the schema; or else its first
//! line is one.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use prompt_reply::{ReplySchema, ReplyStream};
use serde_json::{Value, json};

static SCHEMAS: LazyLock<Vec<ReplySchema>> = LazyLock::new(|| {
    let variant = |tag: &str| {
        let properties =
            json!({"type": {"const": tag}, "next": {"$ref": "#"}, "n": {"type": "integer"}});
        json!({"properties": properties, "required": ["type"]})
    };
    let fields = json!({
        "name": {"type": "string", "maxLength": 40},
        "safe": {"type": ["boolean", "null"]},
        "tags": {"items": {"enum": ["spam", "ham", "NOT_SURE"]}},
        "pair": {"prefixItems": [{"type": "number"}, {"type": "integer", "format": "uint8"}]},
    });
    let schemas = [
        json!(true),
        json!({"properties": fields, "required": ["name"]}),
        json!({"items": {"properties": fields}}),
        json!({"oneOf": [variant("edit"), variant("shell"), {"const": "done"}]}),
        json!({"anyOf": [{"items": {"$ref": "#"}}, {"type": ["integer", "string"]}]}),
        json!({"additionalProperties": {"type": "number"}}),
        json!({"enum": ["spam", "ham", "NOT_SURE", 2, true]}),
        json!({"type": "integer"}),
        json!({"type": "string"}),
    ];
    schemas.map(|schema| ReplySchema::from_json(schema).unwrap()).into()
});

fn own_schema(text: &str) -> Option<(ReplySchema, &str)> {
    let (schema, reply) = text.split_once('\n')?;
    let schema = ReplySchema::from_json(serde_json::from_str(schema).ok()?).ok()?;
    assert!(!schema.format().is_empty());
    for setting in [schema.openai(), schema.anthropic(), schema.gemini()].into_iter().flatten() {
        assert!(setting.to_string().starts_with('{'));
    }
    Some((schema, reply))
}

fuzz_target!(|text: &str| {
    let chosen = match text.as_bytes().first() {
        Some(digit @ b'0'..=b'8') => Some((SCHEMAS[usize::from(digit - b'0')].clone(), &text[1..])),
        _ => own_schema(text),
    };
    let Some((schema, reply)) = chosen else { return };
    let whole = schema.parse(reply);

    let mut stream = ReplyStream::with_schema(&schema);
    for chunk in reply.split_inclusive(|c| (c as usize + reply.len()).is_multiple_of(3)) {
        stream.push(chunk);
    }
    assert_eq!(stream.finish(), whole);

    match whole {
        Err(error) => assert!(!error.feedback().is_empty() && error.problems()[0].line() > 0),
        Ok(read) => {
            // What was read fits the schema, so it reads again.
            let again = schema.parse(&read.value().to_string()).unwrap();
            if text.starts_with(|c: char| c.is_ascii_digit()) {
                assert_eq!(again.repairs(), []);
            }
            if let (Ok(plain), []) = (serde_json::from_str::<Value>(reply), read.repairs()) {
                // Where text is expected, any reply is text, even one that is also JSON.
                assert!(read.value() == &plain || read.value() == reply.trim());
            }
        }
    }
});
