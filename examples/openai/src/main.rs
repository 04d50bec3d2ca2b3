//! Builds an async-openai request from a prompt, checks it and prints it. Nothing is sent.
//!
//! `cargo run --manifest-path examples/openai/Cargo.toml`

use async_openai::types::chat::{
    ChatCompletionRequestAssistantMessage as AssistantMessage,
    ChatCompletionRequestMessage as RequestMessage,
    ChatCompletionRequestSystemMessage as SystemMessage,
    ChatCompletionRequestUserMessage as UserMessage, CreateChatCompletionRequestArgs,
};
use serde_json::json;
use typed_prompt::{Message, Prompt, PromptData, Role};

#[derive(PromptData)]
struct Turn<'a> {
    role: Role,
    content: &'a str,
}

#[derive(Prompt)]
#[prompt(source = r#"
<<role "system">>You answer questions about <<.Product>>.<<cache>>
<<range .History>><<role .Role>><<.Content>><<end>>
<<role "user">><<.Question>>
"#)]
struct Support<'a> {
    product: &'a str,
    history: &'a [Turn<'a>],
    question: &'a str,
}

/// For the OpenAI models that take explicit cache breakpoints, which the plain shape leaves out.
fn with_breakpoint(message: &Message) -> serde_json::Result<RequestMessage> {
    let mut part = json!({"type": "text", "text": message.content()});
    if message.is_cache_breakpoint() {
        part["prompt_cache_breakpoint"] = json!({"mode": "explicit"});
    }
    serde_json::from_value(json!({"role": message.role(), "content": [part]}))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let history = [
        Turn { role: Role::User, content: "How do I add a dependency?" },
        Turn { role: Role::Assistant, content: "Run `cargo add`." },
    ];
    let messages =
        Support { product: "Cargo", history: &history, question: "And undo it?" }.messages();

    // Both sides have the same JSON, so serde converts.
    let converted: Vec<RequestMessage> = serde_json::from_value(serde_json::to_value(&messages)?)?;
    let request =
        CreateChatCompletionRequestArgs::default().model("my-model").messages(converted).build()?;

    let expected: [RequestMessage; 4] = [
        SystemMessage::from("You answer questions about Cargo.").into(),
        UserMessage::from("How do I add a dependency?").into(),
        AssistantMessage::from("Run `cargo add`.").into(),
        UserMessage::from("And undo it?").into(),
    ];
    assert_eq!(request.messages, expected);
    assert_eq!(serde_json::to_value(&request)?["messages"], serde_json::to_value(&messages)?);

    let marked = messages.iter().map(with_breakpoint).collect::<Result<Vec<_>, _>>()?;
    let marked = serde_json::to_value(marked)?;
    assert_eq!(marked[0]["content"][0]["prompt_cache_breakpoint"], json!({"mode": "explicit"}));
    assert_eq!(marked[3]["content"], json!([{"type": "text", "text": "And undo it?"}]));

    // With the `chat-completion` feature, `client.chat().create(request).await` sends it.
    println!("{}", serde_json::to_string_pretty(&request)?);
    Ok(())
}
