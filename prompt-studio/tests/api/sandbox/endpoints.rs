//! Where compatible servers differ from OpenAI.

use super::model::{Ending, chunk, finish, text};
use super::*;

fn whole(pieces: impl IntoIterator<Item = String>) -> Answer {
    Answer::stream(pieces, Ending::Whole)
}

#[tokio::test]
async fn only_a_known_good_ending_makes_a_reply_complete() {
    let edit = text("---SYSTEM PROMPT--\nNew\n---USER PROMPT---\n\n---END---");
    for (reasons, reported, outline) in [
        (&["eos"][..], "stop", "start edit done"),
        (&["eos_token"], "stop", "start edit done"),
        (&["STOP"], "stop", "start edit done"),
        (&["function_call"], "tool_calls", "start edit done"),
        (&["model_length"], "length", "start done"),
        (&["content_filter: RECITATION"], "content_filter", "start done"),
        (&["abort"], "abort", "start done"),
        (&["Never seen"], "Never seen", "start done"),
        (&["length", "stop"], "length", "start done"),
    ] {
        let endings = reasons.iter().map(|reason| chunk(json!({}), Some(reason)));
        let answer = whole([edit.clone()].into_iter().chain(endings));
        let (studio, _model) = Studio::answering([answer]).await;
        let events = studio.chat(plain_set(), "Improve it", None).await;
        assert_eq!(events.done()["finish_reason"], reported);
        assert_eq!(events.outline(), outline, "{reasons:?}");
    }
}

#[tokio::test]
async fn openrouters_cause_is_quoted_without_the_key() {
    let cause = json!({"error": {"message": format!("No images for {KEY}")}});
    for (raw, said) in [
        (json!(cause.to_string().replace('/', "\\/")), "“No images for [hidden]”"),
        (cause, "“No images for [hidden]”"),
        (json!("Limited upstream"), "“Limited upstream”"),
        (json!(""), "“Provider returned error”"),
    ] {
        let body =
            json!({"error": {"message": "Provider returned error", "metadata": {"raw": raw}}});
        let answers = [Answer::plain(400, "", &body), whole([format!("data: {body}\n\n")])];
        let (studio, _model) = Studio::answering(answers).await;
        for _ in 0..2 {
            let events = studio.test(plain_set()).await.events();
            assert!(events.error().contains(said), "{events:?}");
        }
    }
}

#[tokio::test]
async fn mistrals_content_is_a_list_of_parts() {
    let parts = |parts: Value| chunk(json!({ "content": parts }), None);
    let say = |text| json!({"type": "text", "text": text});
    let thinking = json!({"type": "thinking", "thinking": [say("H"), say("m")]});
    let answers = [
        whole([parts(json!([thinking, say("Y")])), parts(json!([])), text("es"), finish("stop")]),
        whole([parts(json!([{"type": "image_url", "image_url": "x"}])), finish("stop")]),
    ];
    let (studio, _model) = Studio::answering(answers).await;
    let events = studio.test(plain_set()).await.events();
    assert_eq!((&*events.outline(), &*events.text()), ("start reasoning done", "Yes"));
    assert_eq!(events.all("reasoning")[0]["text"], "Hm");
    assert!(studio.test(plain_set()).await.events().error().contains("image_url"));
}

#[tokio::test]
async fn geminis_calls_without_an_id_stay_apart() {
    let (first, second) = (r#"{"words":"a"}"#, r#"{"words":{}}"#);
    for (index, sent, expected) in [
        (Value::Null, &[first, second, second][..], json!([first, second, second])),
        (json!(0), &[first, second], json!([first, second])),
        // One call, with its name in every piece.
        (Value::Null, &["", r#"{"words":"#, "{}", "}", ""], json!([second])),
        (json!(0), &[first, ""], json!([first])),
    ] {
        let pieces = sent.iter().map(|arguments| {
            let function = json!({"name": "search", "arguments": arguments});
            chunk(json!({"tool_calls": [{"index": index, "id": "", "function": function}]}), None)
        });
        let (studio, _model) = Studio::answering([whole(pieces.chain([finish("stop")]))]).await;
        let calls = json!(studio.test(plain_set()).await.events().all("tool_call"));
        assert_eq!(column(&calls, "arguments"), expected);
        assert!(calls.as_array().unwrap().iter().all(|call| call["name"] == "search"), "{calls}");
    }
}

#[tokio::test]
async fn togethers_models_are_a_bare_list() {
    let list = Answer::plain(200, "", json!([{"id": "b", "type": "chat"}, {"id": "a"}]));
    let (studio, _model) = Studio::answering([list]).await;
    assert_eq!(studio.get("/sandbox/models").await.ok(), json!({"models": ["a", "b"]}));
}
