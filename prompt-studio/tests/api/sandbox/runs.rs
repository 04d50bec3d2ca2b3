//! Test runs that work, their sessions, and their limits.

use axum::body::BodyDataStream;
use futures_util::StreamExt;
use prompt_studio::Privilege::Admin;

use super::model::{Ending, chunk, finish, text};
use super::*;

/// Each message that a run of `request` sends, as `role: content`.
async fn sent(studio: &Studio, request: Value) -> Vec<String> {
    let events = studio.call("POST /sandbox/test", request).await.events();
    let line = |one: &Value| {
        format!("{}: {}", one["role"].as_str().unwrap(), one["content"].as_str().unwrap())
    };
    events.0[0]["messages"].as_array().unwrap().iter().map(line).collect()
}

/// A run that has shown its first text, and its session's id.
async fn begin(app: &App) -> (BodyDataStream, String) {
    let body = json!({"set": plain_set()}).to_string();
    let response = app.open("POST", "/studio/api/v1/sandbox/test", body).await;
    let mut lines = response.into_body().into_data_stream();
    let mut next = async || -> Value {
        serde_json::from_slice(&lines.next().await.unwrap().unwrap()).unwrap()
    };
    let id = next().await["session"].as_str().unwrap().to_owned();
    assert_eq!(next().await["type"], "delta");
    (lines, id)
}

#[tokio::test]
async fn a_reply_streams_as_it_is_and_is_kept_as_a_hidden_session() {
    let reply = "**Été** <script>1</script>\n{\"type\":\"edit\"}\n---SYSTEM PROMPT--\na\n\
                 ---USER PROMPT---\nb\n---END---";
    let (studio, model) = Studio::answering([Answer::saying(reply)]).await;
    let events = studio.test(plain_set()).await.events();
    assert_eq!((&*events.text(), &*events.outline()), (reply, "start done"));
    let (done, usage) = (events.done(), json!({"prompt_tokens": 11, "completion_tokens": 7}));
    assert_eq!((&done["usage"], &done["finish_reason"]), (&usage, &json!("stop")));
    assert!(done["first_token_ms"].as_u64().unwrap() <= done["elapsed_ms"].as_u64().unwrap());

    let [request] = &model.requests()[..] else { panic!("not one request") };
    assert!(request.head.starts_with("POST /v1/chat/completions HTTP/1.1\r\n"));
    assert!(request.head.contains(&format!("authorization: Bearer {KEY}\r\n")));
    let messages =
        json!([{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Q: Why?"}]);
    let options = json!({"include_usage": true});
    let body =
        json!({"model": "small", "messages": messages, "stream": true, "stream_options": options});
    assert_eq!(request.json, body);

    let session = studio.session(events.session()).await;
    assert_eq!(column(&session["messages"], "content"), json!(["Be brief.", "Q: Why?", reply]));
    assert_eq!((&session["outcome"], &session["usage"]), (&json!("done"), &usage));
    let titles = async |query: &str| {
        column(&studio.get(&format!("/sandbox/sessions{query}")).await.ok()["sessions"], "title")
    };
    assert_eq!(titles("").await, json!([]));
    assert_eq!(titles("?hidden=true&set=brief").await, json!(["Why?"]));
    assert_eq!(titles("?hidden=true&set=other").await, json!([]));
    studio.call(&format!("DELETE /sandbox/sessions/{}", events.session()), Value::Null).await;
    assert_eq!(titles("?hidden=true").await, json!([]));
}

#[tokio::test]
async fn streams_are_read_in_every_form_that_endpoints_send() {
    let whole = text("é🙂") + &text("!") + &finish("stop");
    let stop = chunk(json!({"content": "é🙂!"}), Some("stop"));
    let forms = [
        Answer::stream(whole.bytes().map(|byte| [byte]), Ending::Whole),
        Answer::stream([whole.replace('\n', "\r\n")], Ending::Whole),
        Answer::stream([whole.replace("data: ", "data:")], Ending::Whole),
        Answer::stream([whole.replace(",\"created\"", ",\ndata: \"created\"")], Ending::Whole),
        Answer::stream([format!("\u{feff}{whole}")], Ending::Whole),
        Answer::stream([": ping\n\ndata:\n\ndata: {\"choices\":[]}\n\n", &whole], Ending::Whole),
        Answer::stream([&*whole], Ending::Stall),
        Answer::stream([&*text("é🙂!"), "data: [DONE]\n\n"], Ending::Whole),
        Answer::stream([&*stop], Ending::Whole),
        Answer::stream([&*stop], Ending::Broken),
    ];
    let (studio, _model) = Studio::answering(forms.clone()).await;
    for number in 0..forms.len() {
        let events = studio.test(plain_set()).await.events();
        assert_eq!(events.text(), "é🙂!", "{number}: {events:?}");
        assert_eq!(events.done()["usage"].is_null(), number >= 7, "{number}");
    }
}

#[tokio::test]
async fn reasoning_is_apart_from_the_reply() {
    let thoughts = ["reasoning", "reasoning_content"].map(|key| chunk(json!({ key: "Hm" }), None));
    let answer = Answer::stream([thoughts.concat(), text("Yes"), finish("length")], Ending::Whole);
    let (studio, _model) = Studio::answering([answer]).await;
    let events = studio.test(plain_set()).await.events();
    assert_eq!((&*events.outline(), &*events.text()), ("start reasoning reasoning done", "Yes"));
    for ending in [events.done(), &studio.session(events.session()).await] {
        assert_eq!(
            [&ending["finish_reason"], &ending["cut_off"]],
            [&json!("length"), &json!(true)]
        );
    }
}

#[tokio::test]
async fn the_script_replaces_the_placeholder_or_follows_the_wrapper() {
    let (studio, _model) = Studio::answering([Answer::saying("Ok")]).await;
    for (wrapper, script, expected) in [
        (
            "{{USER_MESSAGE}}, {{USER_MESSAGE}}",
            "$1 {{USER_MESSAGE}}",
            "$1 {{USER_MESSAGE}}, $1 {{USER_MESSAGE}}",
        ),
        ("Translate:\n", "Hi", "Translate:\n\nHi"),
        ("", "Hi", "Hi"),
        ("Translate", "", "Translate"),
    ] {
        let set = json!({"model": "small", "user_prompt": wrapper, "test_script": script});
        assert_eq!(sent(&studio, json!({ "set": set })).await, [format!("user: {expected}")]);
    }
}

#[tokio::test]
async fn a_catalog_set_is_rendered_and_can_run_beside_the_default() {
    let (studio, _model) = Studio::answering([Answer::saying("Ok")]).await;
    let run = async |set: Value| sent(&studio, json!({ "set": set })).await;
    assert_eq!(run(catalog_set("Do <<.Goal>>")).await, ["user: Do ship"]);
    assert_eq!(run(json!({"model": "small", "system_prompt": "Hi"})).await, ["user: Hi"]);
    assert_eq!(run(catalog_set("<<role \"user\">>Do <<.Goal>>")).await, ["user: Do ship"]);

    let data = r#"{"goal": "{{USER_MESSAGE}}", "tasks": [4]}"#;
    let set = with(catalog_set("Do <<.Goal>>"), json!({"test_data": data, "test_script": "Go"}));
    assert_eq!(run(set.clone()).await, ["system: Do {{USER_MESSAGE}}", "user: Go"]);
    let default = sent(&studio, json!({"set": set, "variant": "default"})).await;
    assert_eq!(default, ["system: Goal: {{USER_MESSAGE}} 4", "user: Go"]);

    let chat = json!({"catalog_prompt": "quick-chat", "test_data": r#"{"question": "Why?"}"#});
    let chat = with(catalog_set("{{ role('user') }}{{ question }}"), chat);
    assert_eq!(run(chat.clone()).await, ["user: Why?"]);
    let default = sent(&studio, json!({"set": chat, "variant": "default"})).await;
    assert_eq!(default, ["system: Be brief.", "user: Why?"]);
}

#[tokio::test]
async fn the_endpoint_gets_one_system_message() {
    let (studio, model) = Studio::answering([Answer::saying("Ok")]).await;
    let body = "{{ role('system') }}a{{ role('system') }}b{{ role('user') }}{{ question }}";
    let chat = json!({"catalog_prompt": "quick-chat", "test_data": r#"{"question": "Why?"}"#});
    studio.test(with(catalog_set(body), chat)).await.events();
    assert_eq!(column(&model.requests()[0].json["messages"], "content"), json!(["a\n\nb", "Why?"]));
}

#[tokio::test]
async fn a_set_that_cannot_run_sends_and_stores_nothing() {
    let (studio, model) = Studio::answering([Answer::saying("Ok")]).await;
    studio.test(catalog_set("<<.Gaol>>")).await.says(422, "invalid_body", "Gaol");
    let data = |text| with(catalog_set("<<.Goal>>"), json!({ "test_data": text }));
    studio.test(data("{\n\"goal\": ")).await.says(422, "invalid_data", "line 2");
    let twice = data(r#"{"goal": "a", "tasks": [], "goal": "b"}"#);
    studio.test(twice).await.says(422, "invalid_data", "duplicate key `goal`");
    let error = studio.test(data(r#"{"goal": 1, "tasks": []}"#)).await.fails(422, "invalid_data");
    assert_eq!(column(&error["mistakes"], "path"), json!(["goal"]));
    studio.test(json!({"user_prompt": "Hi"})).await.says(400, "bad_request", "no usable model");
    studio.test(json!({"model": "small"})).await.says(400, "bad_request", "nothing to send");
    let default = json!({"set": plain_set(), "variant": "default"});
    studio.call("POST /sandbox/test", default).await.says(400, "bad_request", "no default");
    let swollen = json!({"user_prompt": "{{USER_MESSAGE}}".repeat(50_000), "test_script": "x".repeat(1 << 20)});
    studio.test(with(plain_set(), swollen)).await.says(413, "too_large", "4 MiB");
    let elsewhere = json!({"set": plain_set(), "url": model.url});
    studio.call("POST /sandbox/test", elsewhere).await.fails(400, "bad_request");
    assert!(model.requests().is_empty());
    assert_eq!(studio.get("/sandbox/sessions?hidden=true").await.ok()["sessions"], json!([]));
}

#[tokio::test]
async fn without_an_endpoint_the_error_says_how_to_start_one() {
    let studio = Studio::new().await;
    assert_eq!(studio.get("/sandbox").await.ok()["connected"], false);
    studio.get("/sandbox/models").await.says(503, "no_model", "ollama serve");
    studio.test(plain_set()).await.says(503, "no_model", "--llm-url");
}

#[tokio::test]
async fn models_come_from_the_endpoint() {
    let list = |data: Value| Answer::plain(200, "", json!({"object": "list", "data": data}));
    let answers = [list(json!([{"id": "b"}, {"id": "a", "created": 1.5}])), list(Value::Null)];
    let (studio, model) = Studio::answering(answers).await;
    assert_eq!(studio.get("/sandbox/models").await.ok(), json!({"models": ["a", "b"]}));
    assert_eq!(studio.get("/sandbox/models").await.ok(), json!({"models": []}));
    assert!(model.requests()[0].head.starts_with("GET /v1/models HTTP/1.1\r\n"));
}

#[tokio::test]
async fn hanging_up_stops_the_model_and_frees_the_place() {
    let (studio, model) = Studio::answering([Answer::stream([text("Once")], Ending::Stall)]).await;
    let mut runs = Vec::new();
    for _ in 0..4 {
        runs.push(begin(&studio).await);
    }
    studio.test(plain_set()).await.says(429, "busy", "4 runs");
    let _of_another = begin(&studio.user("user-2", &[Admin])).await;

    let (lines, id) = runs.pop().unwrap();
    drop(lines);
    eventually(async || model.hang_ups() == 1).await;
    eventually(async || studio.session(&id).await["messages"][2]["content"] == "Once").await;
    assert_eq!(studio.session(&id).await["outcome"], "stopped");
    let request = json!({"set": plain_set()}).to_string();
    let start = async || studio.open("POST", "/studio/api/v1/sandbox/test", request.clone()).await;
    eventually(async || start().await.status() == 200).await;
}

#[tokio::test]
async fn the_oldest_test_runs_are_pruned_and_chats_are_counted_apart() {
    let (studio, _model) = Studio::answering([Answer::saying("Ok")]).await;
    for (folder, most) in [("tests", 200), ("chats", 100)] {
        for number in 0..most {
            let path = studio.path(&format!("sessions/{folder}/{:024x}.json", most * 10 + number));
            std::fs::write(path, include_str!("fixtures/chat-1.json")).unwrap();
        }
        let retention = studio.get("/sandbox").await.ok()["retention"].to_string();
        assert!(retention.contains(&most.to_string()));
    }
    let has = async |number: u32| {
        studio.get(&format!("/sandbox/sessions/{number:024x}")).await.status == 200
    };
    studio.session(studio.test(plain_set()).await.events().session()).await;
    assert_eq!([has(2000).await, has(2001).await, has(1000).await], [false, true, true]);
    // Going on with a chat makes it the newest.
    studio.chat(plain_set(), "More", Some(&format!("{:024x}", 1000))).await.done();
    studio.chat(plain_set(), "New", None).await.done();
    assert_eq!([has(1000).await, has(1001).await, has(1002).await], [true, false, true]);
}
