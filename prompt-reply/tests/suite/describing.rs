//! `reply_format`, and the providers' settings.

use std::collections::BTreeMap;

use prompt_reply::{ReplySchema, format};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::types::{Adjacent, Everything, External, Label, Note};

#[test]
fn the_format_keeps_order_and_comments() {
    let expected = include_str!("everything.txt").trim_end();
    assert_eq!(format::<Everything>(), expected, "\n{}", format::<Everything>());
    assert_eq!(format::<Vec<u8>>(), "Answer in JSON:\n[int, ...]");
    let stored = ReplySchema::from_json(ReplySchema::of::<Everything>().json().clone()).unwrap();
    assert_eq!(stored.format(), expected);
}

#[derive(Deserialize, JsonSchema)]
#[allow(dead_code, reason = "only the schema is used")]
struct Rating {
    why: Option<String>,
    #[schemars(range(min = 1, max = 5))]
    stars: u8,
}

#[test]
fn each_provider_gets_its_subset_in_declared_order() {
    let schema = ReplySchema::of::<Rating>();
    let why = json!({"anyOf": [{"type": "string"}, {"type": "null"}]});
    let object = |why, stars, required: &[&str]| {
        let properties = json!({"why": why, "stars": stars});
        json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
    };
    let stars = json!({"type": "integer", "minimum": 1, "maximum": 5});

    let strict = object(why.clone(), stars.clone(), &["why", "stars"]);
    let mut named = json!({"name": "Rating", "strict": true, "schema": strict});
    let chat = json!({"response_format": {"type": "json_schema", "json_schema": named}});
    assert_eq!(json!(schema.openai().unwrap()), chat);
    named["type"] = json!("json_schema");
    assert_eq!(json!(schema.responses().unwrap()), json!({"text": {"format": named}}));

    let described = json!({"type": "integer", "description": "Must be at least 1, at most 5"});
    let loose = object(json!({"type": "string"}), described, &["stars"]);
    let format = json!({"type": "json_schema", "schema": loose});
    assert_eq!(json!(schema.anthropic().unwrap()), json!({"output_config": {"format": format}}));

    let mut ordered = object(why, stars, &["stars"]);
    ordered["propertyOrdering"] = json!(["why", "stars"]);
    let config = json!({"responseMimeType": "application/json", "responseJsonSchema": ordered});
    assert_eq!(json!(schema.gemini().unwrap()), json!({"generationConfig": config}));

    assert!(schema.openai().unwrap().to_string().contains(r#""properties":{"why":"#));
}

#[derive(Deserialize, JsonSchema)]
#[allow(dead_code, reason = "only the schema is used")]
struct Holder<T> {
    inner: T,
}

#[test]
fn what_a_provider_lacks_is_an_error_that_names_the_field() {
    let map = ReplySchema::of::<Holder<Vec<BTreeMap<String, Note>>>>();
    assert_eq!(map.openai().unwrap_err().path(), "inner[]");
    assert!(map.anthropic().unwrap_err().to_string().contains("cannot express a map"));
    assert!(map.gemini().is_ok());

    let recursive = ReplySchema::of::<Holder<Adjacent>>();
    assert!(recursive.openai().unwrap().to_string().contains(r##"{"$ref":"#/$defs/Adjacent"}"##));
    assert_eq!(recursive.anthropic().unwrap_err().path(), "inner.args[]");
    assert_eq!(recursive.gemini().unwrap_err().path(), "inner.args[]");

    assert_eq!(ReplySchema::of::<Holder<External>>().openai().unwrap_err().path(), "inner.Move");
    assert!(ReplySchema::of::<Label>().openai().is_err());
    assert!(ReplySchema::of::<Label>().anthropic().is_ok());
}
