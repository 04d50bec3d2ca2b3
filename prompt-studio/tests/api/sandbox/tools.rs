//! The tools file, what a set makes of it, and the model's calls.

use super::model::{Ending, chunk, finish};
use super::*;

const TOOLS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/api/sandbox/fixtures/tools.json");

async fn equipped(answers: impl IntoIterator<Item = Answer>) -> (Studio, Model) {
    let model = Model::start(answers);
    (Studio::with(|sandbox| sandbox.llm_url(&model.url).tools_file(TOOLS)).await, model)
}

#[tokio::test]
async fn only_enabled_tools_are_offered() {
    let (studio, model) = equipped([Answer::saying("Ok")]).await;
    let defined = studio.get("/sandbox").await.ok();
    assert_eq!(column(&defined["tools"], "enabled"), json!([true, true, false]));

    let events = studio.test(plain_set()).await.events();
    assert_eq!(events.0[0]["tools"], json!(["search", "clock"]));
    let request = &model.requests()[0];
    let parameters = json!({"type": "object", "properties": {}});
    let clock = json!({"name": "clock", "description": "Tells the time.", "parameters": parameters, "strict": true});
    assert_eq!(request.json["tools"][1], json!({"type": "function", "function": clock}));
    assert!(request.text.find("\"words\"").unwrap() < request.text.find("\"after\"").unwrap());
    assert!(!request.text.contains("notes\"") && !request.head.contains("authorization"));

    let (on, off) = (json!({"enabled": true}), json!({"enabled": false}));
    let tools =
        json!({"search": off, "clock": {"zone": "UTC"}, "shell": on, "gone": on, "old": off});
    let set = with(plain_set(), json!({ "tools": tools }));
    for events in [studio.test(set.clone()).await.events(), studio.chat(set, "Hi", None).await] {
        assert_eq!(events.0[0]["unknown_tools"], json!(["gone"]));
    }
    for request in &model.requests()[1..] {
        let functions = column(&request.json["tools"], "function");
        assert_eq!(column(&functions, "name"), json!(["clock", "shell"]));
    }
}

#[tokio::test]
async fn calls_are_put_together_and_shown_but_not_answered() {
    let piece = |piece: Value| chunk(json!({"content": null, "tool_calls": [piece]}), None);
    let start = |index: Value, id, name, arguments: Value| {
        piece(json!({"index": index, "id": id, "function": {"name": name, "arguments": arguments}}))
    };
    let more = |index, text| piece(json!({"index": index, "function": {"arguments": text}}));
    let interleaved = vec![
        start(json!(0), "a", "search", json!("")),
        more(0, "{\"words\":"),
        start(json!(1), "b", "clock", json!("{")),
        more(0, "\"é\"}"),
        more(1, "}"),
    ];
    let whole = |index: Value| {
        let search = start(index.clone(), "a", "search", json!({"words": "é"}));
        vec![search, start(index, "b", "clock", json!("{}"))]
    };
    let forms = [interleaved, whole(json!(0)), whole(Value::Null)];
    let answers =
        forms.map(|form| Answer::stream([form.concat(), finish("tool_calls")], Ending::Whole));
    let (studio, model) = equipped(answers).await;
    let set = with(plain_set(), json!({"tools": {"search": {"limit": 3}}}));
    for turn in 1..=3 {
        let events = studio.test(set.clone()).await.events();
        assert_eq!(events.outline(), "start tool_call tool_call done");
        assert_eq!(events.0[1]["options"], json!({"limit": 3, "index": "notes"}));
        let calls = json!([
            {"id": "a", "name": "search", "arguments": "{\"words\":\"é\"}"},
            {"id": "b", "name": "clock", "arguments": "{}"},
        ]);
        assert_eq!(events.0[1]["arguments"], calls[0]["arguments"]);
        assert_eq!(studio.session(events.session()).await["messages"][2]["tool_calls"], calls);
        assert_eq!(model.requests().len(), turn);
    }
}

#[test]
fn a_bad_tools_file_is_explained() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("tools.json");
    let build = || Sandbox::builder(folder.path()).tools_file(&path).build();
    assert!(build().unwrap_err().to_string().contains("tools.json: it cannot be read"));
    let many = Value::from_iter((0..129).map(|number| json!({"name": number.to_string()})));
    for (text, fault) in [
        ("", "EOF while parsing"),
        ("// mine\n[]", "expected value at line 1 column 1"),
        (r#"{"tools": []}"#, "write a list"),
        (r#"[{"description": "x"}]"#, "tool 1: `name` is missing"),
        (r#"[{"name": "a b"}]"#, "`name` is missing or unusable"),
        (r#"[{"name": "a"}, {"function": {"name": "a"}}]"#, "tool 2: `a` also names tool 1"),
        (r#"[{"name": "a", "input_schema": {}}]"#, "`input_schema` is unknown"),
        (r#"[{"name": "a", "enabled": "false"}]"#, "make it true or false"),
        (r#"[{"name": "a", "parameters": "{}"}]"#, "give a JSON Schema"),
        (r#"[{"type": "web_search"}]"#, "only functions"),
        (&many.to_string(), "at most 128"),
        (&" ".repeat(2 << 20), "over 1 MiB"),
    ] {
        std::fs::write(&path, text).unwrap();
        let message = build().unwrap_err().to_string();
        assert!(message.contains("tools.json: ") && message.contains(fault), "{message}");
    }
    let windows = format!("\u{feff}{}", include_str!("fixtures/tools.json").replace('\n', "\r\n"));
    std::fs::write(&path, Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes)))
        .unwrap();
    build().unwrap();
}
