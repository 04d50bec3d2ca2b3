//! What each REST route does for a caller who may use it.

use prompt_studio::Privilege;
use serde_json::{Value, json};
use typed_prompt::{Limits, Overrides};

use crate::app::{App, catalog, column};

#[tokio::test]
async fn save_roll_back_and_reset() {
    let app = App::new().await;
    let fresh = app.get("/prompts/plan").await.ok();
    assert_eq!([&fresh["status"], &fresh["prompt"]], [&json!("default"), &fresh["default"]]);
    assert_eq!(column(&fresh["fields"], "path"), json!(["goal", "tasks"]));

    let refused = app.save("plan", "<<.Gaol>>\né <<.Taks>>").await.fails(422, "invalid_body");
    assert_eq!(column(&refused["diagnostics"], "line"), json!([1, 2]));
    let saved = app.save("plan", "One <<.Goal>>").await.ok();
    assert_eq!([&saved["status"], &saved["layer"]], ["custom", "user"]);
    assert_eq!(column(&saved["diagnostics"], "severity"), json!(["warning"]));
    let copy = app.call("POST /prompts/plan/default", Value::Null).await.ok();
    assert_eq!(copy["prompt"], fresh["default"]);
    let restored = app.call("POST /prompts/plan/rollback", json!({"revision": 1})).await.ok();
    assert_eq!(restored["prompt"], "One <<.Goal>>");
    assert_eq!(app.call("DELETE /prompts/plan", Value::Null).await.ok(), fresh);

    let history = &app.get("/prompts/plan/history").await.ok()["revisions"];
    assert_eq!(column(history, "restored_from"), json!([null, 1, null, null]));
    assert!(history[0]["prompt"].is_null());
    let page = app.get("/prompts/plan/history?before=4&limit=2").await.ok();
    assert_eq!(column(&page["revisions"], "revision"), json!([3, 2]));
    for revision in [0, 4, u64::MAX] {
        let body = json!({ "revision": revision });
        app.call("POST /prompts/plan/rollback", body).await.fails(404, "not_found");
    }
}

#[tokio::test]
async fn a_stale_etag_stops_every_change() {
    let app = App::new().await;
    assert_eq!(app.get("/prompts/plan").await.headers["etag"], "\"0\"");
    let first = app.header("if-match", "\"0\"").save("plan", "<<.Goal>>").await;
    assert_eq!(first.headers["etag"], "\"1\"");
    let changes = [
        ("PUT /prompts/plan", json!({"prompt": "<<.Goal>>!"})),
        ("POST /prompts/plan/default", Value::Null),
        ("POST /prompts/plan/rollback", json!({"revision": 1})),
        ("DELETE /prompts/plan", Value::Null),
    ];
    for ((route, body), current) in changes.into_iter().zip(1..) {
        for stale in ["\"0\"", "\"9\"", "\"8\", \"9\"", "\"other\""] {
            app.header("if-match", stale).call(route, body.clone()).await.fails(412, "conflict");
        }
        app.header("if-match", current).call(route, body.clone()).await.fails(400, "bad_request");
        app.header("if-match", format!("\"9\", W/\"{current}\"")).call(route, body).await.ok();
    }
    assert_eq!(app.header("if-match", "*").save("plan", "<<.Goal>>").await.ok()["revision"], 6);

    let racer = app.header("if-match", "\"6\"");
    let (a, b) = tokio::join!(racer.save("plan", "a<<.Goal>>"), racer.save("plan", "b<<.Goal>>"));
    assert_eq!((a.status.min(b.status), a.status.max(b.status)), (200, 412));
}

#[tokio::test]
async fn the_list_filters_sorts_pages_and_groups() {
    let app = App::new().await;
    let saved = app.save("quick_chat", "Needle {{ question }}").await.ok();
    let at = saved["updated_at"].as_str().unwrap();
    for (query, names) in [
        ("", json!(["plan", "quick-chat", "safety"])),
        ("type=CHAT", json!(["quick-chat"])),
        ("prompt=needle", json!(["quick-chat"])),
        ("group=work&sort=-type", json!(["quick-chat", "plan"])),
        ("group=", json!(["safety"])),
        ("status=locked", json!(["safety"])),
        ("created_after=2001-01-01T00:00:00Z", json!(["quick-chat"])),
        (&format!("updated_after={at}"), json!([])),
        ("sort=-updated_at&page_size=2", json!(["quick-chat", "plan"])),
        ("page=2&page_size=2", json!(["safety"])),
        (&format!("page={}", usize::MAX), json!([])),
    ] {
        let listing = app.get(&format!("/prompts/?{query}")).await.ok();
        assert_eq!(column(&listing["prompts"], "type"), names, "{query}");
    }
    let grouped = app.get("/prompts?group_by=group&page_size=1").await.ok();
    assert_eq!(grouped["total"], 3);
    assert_eq!(column(&grouped["groups"], "types"), json!([["safety"], ["plan", "quick-chat"]]));
    for query in ["sort=size", "group_by=size", "page=0", "status=new", "created_after=today"] {
        app.get(&format!("/prompts/?{query}")).await.fails(400, "bad_request");
    }
}

#[tokio::test]
async fn validate_and_preview_save_nothing() {
    let app = App::new().await;
    let verdict = app.call("POST /prompts/plan/validate", json!({"prompt": "No goal."})).await.ok();
    assert_eq!(verdict["valid"], false);
    assert_eq!(column(&verdict["diagnostics"], "kind"), json!(["missing_variable"]));

    let chat = &app.get("/prompts/quick-chat").await.ok()["prompt"];
    let request = json!({"prompt": chat, "data": {"question": "<b>Why?</b>"}});
    let messages = json!([
        {"role": "system", "content": "Be brief.", "cache": true},
        {"role": "user", "content": "<b>Why?</b>", "cache": false},
    ]);
    assert_eq!(
        app.call("POST /prompts/quick-chat/preview", request).await.ok()["messages"],
        messages
    );

    let preview = async |data: Value| {
        let request = json!({"prompt": "<<.Goal>><<.Goal>>", "data": data});
        app.call("POST /prompts/plan/preview", request).await
    };
    assert_eq!(preview(Value::Null).await.ok()["messages"][0]["content"], "shipship");
    let misfit = preview(json!({"goal": "g", "tasks": ["x"]})).await.fails(422, "invalid_data");
    assert!(misfit["mistakes"][0]["path"].as_str().unwrap().contains("tasks[0]"), "{misfit}");
    let long = preview(json!({"goal": "g".repeat(600_000), "tasks": []})).await;
    assert_eq!(long.fails(422, "invalid_body")["diagnostics"][0]["kind"], "rendering_failed");
    assert_eq!(app.store.count().await.unwrap(), 0);
}

#[tokio::test]
async fn a_preview_keeps_to_the_applications_lower_limit() {
    let overrides = Overrides::builder(catalog()).limits(Limits::new().output_bytes(100));
    let app = App::with(overrides.build().unwrap()).await;
    let request = json!({"prompt": "<<.Goal>>", "data": {"goal": "g".repeat(200), "tasks": []}});
    app.call("POST /prompts/plan/preview", request).await.fails(422, "invalid_body");
}

#[tokio::test]
async fn malformed_requests_get_the_one_form_of_error() {
    let app = App::new().await;
    let unknown = app.get("/prompts/plam").await.fails(404, "unknown_type");
    assert!(unknown["message"].as_str().unwrap().contains("`plan`"), "{unknown}");
    app.get("/prompts/%FF").await.fails(400, "bad_request");
    app.get("/prompts/plan/history?limit=0").await.fails(400, "bad_request");
    app.get("/nothing").await.fails(404, "not_found");
    let deep = format!("{{\"prompt\": \"x\", \"data\": {}", "[".repeat(100_000));
    for body in ["{", "[]", "{\"prompt\": 1}", &deep] {
        let path = "/studio/api/v1/prompts/plan/preview";
        app.raw("POST", path, body.to_owned()).await.fails(400, "bad_request");
    }
    app.save("plan", "<<.Goal>>\0").await.fails(422, "invalid_body");
    app.user("", &[Privilege::Admin]).get("/prompts/").await.fails(400, "bad_request");
}

/// With one async thread, a preview that ran on it would finish before anything else did.
#[test]
fn heavy_previews_stall_nobody_else() {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let test = async {
        let overrides = Overrides::builder(catalog()).limits(Limits::new().steps(5_000_000_000));
        let app = App::with(overrides.build().unwrap()).await;
        let loops = format!("<<.Goal>>{}{}", "<<range $.Tasks>>".repeat(5), "<<end>>".repeat(5));
        let request = json!({"prompt": loops, "data": {"goal": "g", "tasks": vec![0; 1000]}});
        let heavy = Vec::from_iter((0..8).map(|_| {
            let (app, request) = (app.clone(), request.clone());
            tokio::spawn(async move { app.call("POST /prompts/plan/preview", request).await })
        }));
        let other = app.user("user-2", &[Privilege::Admin]);
        for _ in 0..10 {
            app.get("/prompts/").await.ok();
            other.call("POST /prompts/plan/preview", json!({"prompt": "<<.Goal>>"})).await.ok();
            other.save("plan", "<<.Goal>>").await.ok();
        }
        heavy.iter().filter(|preview| preview.is_finished()).count()
    };
    let finished = runtime.block_on(test);
    runtime.shutdown_background();
    assert_eq!(finished, 0);
}

#[tokio::test]
async fn a_preview_refuses_data_with_a_repeated_key() {
    let body = r#"{"prompt": "<<.Goal>>", "data": {"goal": "a", "tasks": [], "goal": "b"}}"#;
    let path = "/studio/api/v1/prompts/plan/preview";
    let error =
        App::new().await.raw("POST", path, body.to_owned()).await.fails(422, "invalid_data");
    assert!(error["message"].as_str().unwrap().contains("duplicate key `goal`"), "{error}");
}
