//! Rows that a later release, or an operator, changes the ground under.

use serde_json::{Value, json};
use typed_prompt::{Overrides, Prompt, catalog};

use crate::app::{App, column};

#[derive(Prompt)]
#[prompt(name = "note", source = "Hello.\n\nTopic: <<.Topic>>\n")]
struct First {
    topic: String,
}

#[derive(Prompt)]
#[prompt(name = "note", source = "Welcome.\n\nTopic: <<.Topic>>\n")]
struct Reworded {
    topic: String,
}

#[derive(Prompt)]
#[prompt(name = "note", source = "Hello.\n\nTopic: <<.Subject>>\n")]
struct Renamed {
    subject: String,
}

#[derive(Prompt)]
#[prompt(name = "note", source = "{{ topic }}", syntax = "jinja")]
struct InJinja {
    topic: String,
}

#[tokio::test]
async fn only_the_markers_of_the_offered_merge_are_refused() {
    let old = App::of(catalog![First]).await;
    old.save("note", "Hi.\n\nTopic: <<.Topic>>\n").await.ok();
    let app = old.upgraded(catalog![Reworded]);
    let detail = app.get("/prompts/note").await.ok();
    assert_eq!(detail["status"], "outdated");
    assert_eq!(detail["merge"]["has_conflicts"], true);

    let merged = detail["merge"]["prompt"].as_str().unwrap();
    let refused = app.save("note", merged).await.fails(422, "invalid_body");
    assert_eq!(column(&refused["diagnostics"], "line"), json!([1, 5]));
    let verdict = app.call("POST /prompts/note/validate", json!({ "prompt": merged })).await.ok();
    assert_eq!(verdict["diagnostics"], refused["diagnostics"]);

    let about_git = "<<<<<<< HEAD\n<<.Topic>>\n=======\n>>>>>>> main\n";
    assert_eq!(app.save("note", about_git).await.ok()["status"], "custom");
    // No merge is on offer any more, so the same lines are the user's own.
    app.save("note", merged).await.ok();
    let back = app.call("POST /prompts/note/rollback", json!({"revision": 1})).await.ok();
    assert_eq!([&back["status"], &back["merge"]], [&detail["status"], &detail["merge"]]);
}

#[tokio::test]
async fn a_broken_row_is_shown_with_its_reason() {
    let old = App::of(catalog![First]).await;
    old.save("note", "<<.Topic>>").await.ok();
    for (catalog, kind) in
        [(catalog![Renamed], "unauthorized_variable"), (catalog![InJinja], "syntax_error")]
    {
        let app = old.upgraded(catalog);
        let detail = app.get("/prompts/note").await.ok();
        let shown = [&detail["status"], &detail["layer"], &detail["prompt"]];
        assert_eq!(shown, ["broken", "default", "<<.Topic>>"]);
        assert_eq!(detail["diagnostics"][0]["kind"], kind);
        assert_eq!(app.get("/prompts/?status=broken").await.ok()["total"], 1);
        app.call("POST /prompts/note/rollback", json!({"revision": 1}))
            .await
            .fails(422, "invalid_body");
    }
}

#[tokio::test]
async fn an_unedited_copy_shows_the_present_default() {
    let old = App::of(catalog![First]).await;
    old.call("POST /prompts/note/default", Value::Null).await.ok();
    let detail = old.upgraded(catalog![Reworded]).get("/prompts/note").await.ok();
    assert_eq!([&detail["status"], &detail["prompt"]], [&json!("custom"), &detail["default"]]);
}

#[tokio::test]
async fn a_reset_returns_to_the_operators_text() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("note.tmpl"), "Ours: <<.Topic>>").unwrap();
    let overrides = Overrides::builder(catalog![First]).dir(folder.path());
    let app = App::with(overrides.build().unwrap()).await;
    assert_eq!(app.save("note", "<<.Topic>>").await.ok()["layer"], "user");
    let detail = app.call("DELETE /prompts/note", Value::Null).await.ok();
    let shown = [&detail["status"], &detail["layer"], &detail["prompt"]];
    assert_eq!(shown, ["default", "folder", "Ours: <<.Topic>>"]);
}
