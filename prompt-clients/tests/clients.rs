//! Histories through each client's own types, and back.
#![cfg(all(feature = "async-openai-0_43", feature = "genai-0_7", feature = "rig-0_44"))]

use genai::chat::{ChatMessage, ChatRole, ContentPart};
use prompt_clients::{async_openai_0_43, genai_0_7, rig_0_44};
use rig_core::completion::message::{self as rig, AssistantContent, Origin};
use serde_json::{json, to_value};
use typed_prompt::Role::{Assistant, System, User};
use typed_prompt::{Media, Message, Messages, Part, ToolCall, ToolResult};

fn history() -> Messages {
    let photo = Media::from_bytes("image/png", [1, 2, 255]);
    let call = |id| ToolCall::new(id, "weather", r#"{"city":"Oslo"}"#);
    Messages::from(vec![
        Message::new(System, "Be brief."),
        Message::from_parts(User, [Part::from("Where?"), photo.into()]),
        Message::from_parts(Assistant, [call("a"), call("b")]),
        Message::from_parts(User, [ToolResult::new("a", "rain"), ToolResult::new("b", "sun")]),
        Message::new(Assistant, "Both."),
    ])
}

#[test]
fn async_openai_gets_one_message_for_each_result() {
    let theirs = async_openai_0_43::to_client(&history()).unwrap();
    let result = json!({"role": "tool", "tool_call_id": "b", "content": "sun"});
    assert_eq!(to_value(&theirs[4]).unwrap(), result);

    let ours = async_openai_0_43::from_client(&theirs).unwrap();
    assert!(ours.iter().map(Message::parts).eq(history().iter().map(Message::parts)));
    assert_eq!(async_openai_0_43::to_client(&ours).unwrap(), theirs);
}

#[test]
fn genai_gets_results_by_name_and_cache_marks() {
    let mut ours = history();
    ours.push(Message::new(User, "Thanks.").with_cache_breakpoint());
    let theirs = genai_0_7::to_client(&ours).unwrap();
    assert_eq!(theirs[3].role, ChatRole::Tool);
    assert_eq!(theirs[3].content.tool_responses()[1].fn_name.as_deref(), Some("weather"));

    let again = genai_0_7::from_client(&theirs).unwrap();
    assert_eq!(again[..5], ours[..5]);
    assert!(again[5].is_cache_breakpoint());
}

#[test]
fn genai_gets_its_signatures_back() {
    let parts = vec![ContentPart::ThoughtSignature("c2ln".into()), ContentPart::Text("Hi".into())];
    let theirs = [ChatMessage::assistant(parts)];
    let ours = genai_0_7::from_client(&theirs).unwrap();
    assert_eq!(to_value(&ours).unwrap(), json!([{"role": "assistant", "content": "Hi"}]));
    assert_eq!(to_value(genai_0_7::to_client(&ours).unwrap()).unwrap(), to_value(theirs).unwrap());
}

#[test]
fn rig_keeps_errors_and_screenshots() {
    let screenshot = Media::from_url("image/png", "https://example.com/a.png");
    let mut ours = history();
    ours.push(Message::from_parts(Assistant, [ToolCall::new("c", "click", "{}")]));
    ours.push(Message::from_parts(User, [ToolResult::error("c", "no").with_media(screenshot)]));
    let theirs = rig_0_44::to_client(&ours).unwrap();
    assert_eq!(theirs[0], rig::Message::system("Be brief."));
    assert_eq!(rig_0_44::from_client(&theirs).unwrap(), ours);
}

#[test]
fn rig_gets_its_reasoning_and_origin_back() {
    let reasoning = AssistantContent::reasoning("hm").with_native(json!({"signature": "c2ln"}));
    let turn = rig::AssistantMessage::new(vec![reasoning, AssistantContent::text("Hi")]);
    let theirs = [turn.with_origin(Origin::new("messages", "anthropic", "model")).into()];
    let ours = rig_0_44::from_client(&theirs).unwrap();
    assert_eq!(ours[0].parts(), [Part::from("Hi")]);
    assert_eq!(rig_0_44::to_client(&ours).unwrap(), theirs);
}

#[test]
fn a_result_without_a_call_is_refused_both_ways() {
    let ours: Messages = history().into_iter().skip(3).collect();
    assert_eq!(async_openai_0_43::to_client(&ours).unwrap_err().path(), "messages[0]");
    assert_eq!(genai_0_7::to_client(&ours).unwrap_err().path(), "messages[0]");
    assert_eq!(rig_0_44::to_client(&ours).unwrap_err().path(), "messages[0]");

    let theirs = rig_0_44::to_client(&history()).unwrap();
    assert_eq!(rig_0_44::from_client(&theirs[3..]).unwrap_err().path(), "messages[0]");
}

#[test]
fn media_that_a_client_has_no_form_for_is_refused() {
    let zip = Media::from_bytes("application/zip", [0]);
    let ours = Messages::from(vec![Message::from_parts(User, [zip])]);
    let error = rig_0_44::to_client(&ours).unwrap_err();
    assert_eq!(error.to_string(), "messages[0]: rig has no media type `application/zip`");
}
