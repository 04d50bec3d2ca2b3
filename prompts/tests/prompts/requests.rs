//! Messages as the bodies of OpenAI-style and Anthropic requests.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json, to_value};
use typed_prompt::Role::{Assistant, System, User};
use typed_prompt::{AnthropicMessages, Messages, Prompt, PromptData, Role};

#[derive(Deserialize, PromptData)]
struct Line {
    role: Role,
    content: String,
    #[serde(default)]
    cache: bool,
}

#[derive(Prompt)]
#[prompt(source = "<<range .Lines>><<role .Role>><<.Content>><<if .Cache>><<cache>><<end>><<end>>")]
struct Chat {
    lines: Vec<Line>,
}

#[derive(Prompt)]
#[prompt(source = "<<.Text>>")]
struct Plain<'a> {
    text: &'a str,
}

fn chat(lines: &[(Role, &str, bool)]) -> Messages {
    let line =
        |&(role, text, cache): &(Role, &str, bool)| Line { role, content: text.into(), cache };
    Chat { lines: lines.iter().map(line).collect() }.messages()
}

fn anthropic(messages: &Messages) -> Value {
    to_value(messages.anthropic()).unwrap()
}

#[test]
fn openai_gets_roles_and_text_only() {
    let messages = chat(&[(System, "a", true), (User, "\"é\"\n", false), (Assistant, "c", false)]);
    assert_eq!(
        to_value(&messages).unwrap(),
        json!([
            {"role": "system", "content": "a"},
            {"role": "user", "content": "\"é\"\n"},
            {"role": "assistant", "content": "c"},
        ])
    );
}

#[test]
fn stored_messages_replay_as_history() {
    let messages = chat(&[(System, "a", false), (User, " b ", false), (Assistant, "c", false)]);
    let stored = serde_json::to_vec(&messages).unwrap();
    // A reader cannot lend its strings.
    let lines = serde_json::from_reader(stored.as_slice()).unwrap();
    assert_eq!(Chat { lines }.messages(), messages);
}

#[test]
fn an_unknown_role_is_refused() {
    assert_eq!(
        serde_json::from_value::<Role>(json!("tool")).unwrap_err().to_string(),
        "unknown variant `tool`, expected one of `system`, `user`, `assistant`"
    );
}

#[test]
fn anthropic_gets_the_system_apart_and_breakpoints_on_blocks() {
    let messages = chat(&[
        (System, "a", true),
        (System, "b", false),
        (User, "c", true),
        (Assistant, "d ", false),
    ]);
    let mark = json!({"type": "ephemeral"});
    assert_eq!(
        anthropic(&messages),
        json!({
            "system": [
                {"type": "text", "text": "a", "cache_control": mark},
                {"type": "text", "text": "b"},
            ],
            "messages": [
                {"role": "user", "content": [{"type": "text", "text": "c", "cache_control": mark}]},
                {"role": "assistant", "content": "d "},
            ],
        })
    );
}

#[test]
fn a_later_system_message_keeps_its_place() {
    assert_eq!(
        anthropic(&chat(&[(User, "a", false), (System, "b", false)])),
        json!({"messages": [{"role": "user", "content": "a"}, {"role": "system", "content": "b"}]})
    );
}

#[test]
fn a_blank_message_is_left_out_and_does_not_end_the_system() {
    let mut messages = Plain { text: " \n" }.messages();
    assert_eq!(messages.len(), 1);
    assert_eq!(anthropic(&messages), json!({"messages": []}));

    messages.extend(chat(&[(System, "a", false)]));
    assert_eq!(
        anthropic(&messages),
        json!({"system": [{"type": "text", "text": "a"}], "messages": []})
    );
}

#[test]
fn a_fifth_breakpoint_is_an_error() {
    let mut messages = chat(&[(User, "a", true); 4]);
    assert_eq!(anthropic(&messages).to_string().matches("cache_control").count(), 4);

    messages = chat(&[(System, "b", true)]).into_iter().chain(messages).collect();
    let error = to_value(messages.anthropic()).unwrap_err().to_string();
    assert!(error.starts_with("5 messages are marked with `cache`"), "{error}");
}

#[test]
fn the_anthropic_view_flattens_into_a_request() {
    #[derive(Serialize)]
    struct Request<'a> {
        max_tokens: u32,
        #[serde(flatten)]
        prompt: AnthropicMessages<'a>,
    }
    let messages = chat(&[(System, "a", false), (User, "b", false)]);
    assert_eq!(
        serde_json::to_string(&Request { max_tokens: 9, prompt: messages.anthropic() }).unwrap(),
        r#"{"max_tokens":9,"system":[{"type":"text","text":"a"}],"messages":[{"role":"user","content":"b"}]}"#
    );
}
