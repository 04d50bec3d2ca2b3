//! The limits at their edges, and hostile text. Work that grew with the square of a text's length
//! would make these tests take minutes.

use prompt_reply::{MAX_DEPTH, MAX_REPLY_BYTES, ReplyErrorKind, ReplySchema, ReplyStream, parse};
use serde_json::{Value, json};

use crate::types::Note;

#[test]
fn size_and_depth() {
    let longest = "a".repeat(MAX_REPLY_BYTES - 2);
    assert_eq!(parse::<String>(&format!("\"{longest}\"")).unwrap().into_value(), longest);
    let mut stream = ReplyStream::<String>::new();
    stream.push(&longest);
    stream.push("abc");
    assert_eq!(stream.finish(), parse(&(longest + "abc")));

    let nested = |depth| format!("{}1{}", "{a:".repeat(depth), "}".repeat(depth));
    assert!(parse::<Value>(&nested(MAX_DEPTH)).is_ok());
    assert_eq!(parse::<Value>(&nested(MAX_DEPTH + 1)).unwrap_err().kind(), ReplyErrorKind::Limit);
}

#[test]
fn hostile_text_is_refused() {
    for unit in
        ["{", "[", "\"", "```\n", "{\"a\":\"", "{a ", "[/*", "{}", "<think>", " ]", "{a:```"]
    {
        let text = unit.repeat(100_000 / unit.len());
        assert!(parse::<Note>(&text).is_err(), "{unit}");
        let mut stream = ReplyStream::<Note>::new();
        (0..100_000 / unit.len()).for_each(|_| _ = stream.push(unit));
        assert!(stream.finish().is_err(), "{unit}");
    }
}

#[test]
fn nested_unions_cannot_take_exponential_time() {
    let list = json!({"items": {"$ref": "#"}});
    let schema = ReplySchema::from_json(json!({"anyOf": [list, list]})).unwrap();
    let reply = format!("{}1{}", "[".repeat(100), "]".repeat(100));
    assert_eq!(schema.parse(&reply).unwrap_err().kind(), ReplyErrorKind::Limit);
}

#[test]
fn a_schema_that_cannot_be_read_says_where() {
    let error = |field| ReplySchema::from_json(json!({"properties": {"a": field}})).unwrap_err();
    assert!(
        error(json!({"type": "text"})).to_string().starts_with("`a`: there is no type \"text\"")
    );
    assert_eq!(error(json!({"items": {"$ref": "other.json"}})).path(), "a[]");
    let unions = vec![json!({"anyOf": [{"minimum": 1}, {"maximum": 2}]}); 40];
    assert!(error(json!({"allOf": unions})).to_string().contains("parts"));
}
