//! The partial value of a stream.

use prompt_reply::ReplyStream;
use serde_json::json;

use crate::types::Note;

#[test]
fn text_grows_and_numbers_wait_until_they_are_whole() {
    let mut stream = ReplyStream::<Note>::new();
    for (chunk, expected) in [
        ("<thi", None),
        ("nk>{text: 'draft'}</think> Here [1]: ", None),
        ("{\"Te", Some(json!({}))),
        ("xt\": \"caf\\u00", Some(json!({"text": "caf"}))),
        ("e9\", mood: {a: 'b'}, count: '1", Some(json!({"text": "café"}))),
        ("2'} and {more}", Some(json!({"text": "café", "count": 12}))),
    ] {
        assert_eq!(stream.push(chunk), expected.as_ref(), "{chunk}");
    }
    assert_eq!(stream.finish().unwrap().value().count, Some(12));
}

#[test]
fn plain_text_shows_without_its_reasoning() {
    let mut stream = ReplyStream::<String>::new();
    "<think>hm</think>\n<b>Hello"
        .split_inclusive(|_| true)
        .for_each(|chunk| _ = stream.push(chunk));
    assert_eq!(stream.partial(), Some(&json!("<b>Hello")));
}
