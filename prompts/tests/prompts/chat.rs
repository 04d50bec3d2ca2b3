use agent_prompts::chat::ChatWithHistory;
use agent_prompts::retrieval::{Document, RetrievalAnswer};
use serde_json::json;
use typed_prompt::{Budget, Media, Messages, Part, Prompt, Role};

fn history() -> Messages {
    let function = json!({"name": "invoice", "arguments": r#"{"month":"May"}"#});
    let call = json!({"id": "call_1", "type": "function", "function": function});
    Messages::from_openai(&json!([
        {"role": "user", "content": "My name is Ada. What is my invoice for May?"},
        {"role": "assistant", "content": null, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "call_1", "content": "42 euros"},
    ]))
    .unwrap()
}

#[test]
fn after_tool_results_the_history_ends_the_request() {
    let history = &history();
    let chat = ChatWithHistory { instructions: None, history, message: None, attachments: &[] };
    let messages = chat.messages();
    assert_eq!(messages.len(), 4);
    assert_eq!(messages[1..3], history[..2]);
    assert_eq!(messages[3], history[2].clone().with_cache_breakpoint());
    assert!(messages[0].role() == Role::System && messages[0].is_cache_breakpoint());
}

#[test]
fn an_answer_gives_up_its_history_before_its_documents() {
    let long = "Refunds take five days. ".repeat(8);
    let documents = [("Invoices", "One is sent each month."), ("Refunds", &long)]
        .map(|(title, text)| Document { title: title.into(), text: text.into() });
    let (history, today) = (&history(), Some("2026-03-14"));
    let answer = RetrievalAnswer { history, documents: &documents, question: "When?", today };
    crate::snapshot::check("retrieval_answer", &answer);

    let fit = |tokens| answer.fit(&Budget::new(tokens, str::len)).unwrap();
    let without_history = fit(fit(usize::MAX).tokens() - 1);
    assert_eq!((without_history.messages().len(), without_history.cuts().len()), (2, 1));
    let least = fit(without_history.tokens() - 1);
    assert!(least.text().contains("did not fit: 1.") && !least.text().contains("Refunds"));
}

#[test]
fn a_new_message_has_its_attachments() {
    let scan = Media::from_bytes("application/pdf", "%PDF");
    let chat = ChatWithHistory {
        instructions: Some("Be brief."),
        history: &history(),
        message: Some("Is this it?"),
        attachments: std::slice::from_ref(&scan),
    };
    let messages = chat.messages();
    crate::snapshot::check("chat_with_history", &chat);
    assert_eq!(messages[4].parts(), [Part::Media(scan.clone()), "Is this it?".into()]);
}

#[test]
#[ignore = "needs curl and a server; see docs/requests.md"]
fn a_live_server_reads_the_history() {
    let setting = |name| std::env::var(name).unwrap_or_else(|_| panic!("set {name}"));
    let ask = |history: &Messages| {
        let message = Some("What is my name?");
        let chat = ChatWithHistory { instructions: None, history, message, attachments: &[] };
        let mut request = chat.messages().openai().to_json().unwrap();
        request["model"] = setting("TYPED_PROMPT_LIVE_MODEL").into();
        request["max_tokens"] = 16.into();
        let output = std::process::Command::new("curl")
            .args(["--silent", "--show-error", "--fail-with-body", "--json", &request.to_string()])
            .args(["--url", &(setting("TYPED_PROMPT_LIVE_URL") + "/chat/completions")])
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        let answer: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        let reply = Messages::from_openai(&json!([answer["choices"][0]["message"]])).unwrap();
        assert!(reply[0].role() == Role::Assistant && !reply[0].parts().is_empty(), "{answer}");
        println!("{answer}");
        answer["usage"]["prompt_tokens"].as_u64().unwrap()
    };
    // The count shows that the server gave the history to the model.
    assert!(ask(&history()) > ask(&Messages::default()));
}
