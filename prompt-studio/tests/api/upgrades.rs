//! Rows that a later release, or an operator, changes the ground under.

use prompt_studio::Privilege::{Admin, View};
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
    assert_eq!(column(&refused["diagnostics"], "line"), json!([1, 3, 5]));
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
async fn a_separator_is_left_over_unless_it_underlined_that_line_before() {
    let app = App::of(catalog![First]).await;
    app.save("note", "Rules\n=======\n<<<<<<< ours\n<<.Topic>>").await.ok();
    for (text, had_conflicts, lines) in [
        ("Rules\n=======\nHi.\n=======\nWelcome.", true, json!([4])),
        ("Hi.\n=======\nWelcome.", true, json!([2])),
        ("Rules\n=======\nIn Git:\n<<<<<<< ours", true, json!([])),
        ("Hi.\n=======\nWelcome.", false, json!([])),
    ] {
        let draft =
            json!({"prompt": format!("{text}\n<<.Topic>>"), "had_conflicts": had_conflicts});
        let verdict = app.call("POST /prompts/note/validate", draft).await.ok();
        assert_eq!(column(&verdict["diagnostics"], "line"), lines, "{text}");
    }
}

#[tokio::test]
async fn a_save_that_names_an_earlier_default_never_declines_the_new_one() {
    let old = App::of(catalog![First]).await;
    let app = old.upgraded(catalog![Reworded]);
    let default_of = async |app: &App| app.get("/prompts/note").await.ok()["default"].take();
    let (earlier, present) = (default_of(&old).await, default_of(&app).await);
    let save = async |text: &Value, edited_from: &Value| {
        app.call("PUT /prompts/note", json!({"prompt": text, "edited_from": edited_from})).await
    };
    let mine = json!("Hello.\n\nAbout: <<.Topic>>\n");
    save(&mine, &earlier).await.fails(412, "conflict");
    old.call("POST /prompts/note/default", Value::Null).await.ok();
    save(&mine, &earlier).await.fails(412, "conflict");

    old.save("note", "Hi. <<.Topic>>").await.ok();
    save(&earlier, &earlier).await.fails(412, "conflict");
    let kept = save(&mine, &earlier).await.ok();
    let merged = "Welcome.\n\nAbout: <<.Topic>>\n";
    let offer = json!({"prompt": merged, "has_conflicts": false, "edited_from": earlier, "was_published": false});
    assert_eq!([&kept["status"], &kept["merge"]], [&json!("outdated"), &offer]);
    assert_eq!(save(&mine, &present).await.ok()["status"], "custom");
}

#[tokio::test]
async fn unsaved_text_merges_as_saved_text_does() {
    let old = App::of(catalog![First]).await;
    let app = old.upgraded(catalog![Reworded]);
    let long = "Again.\n".repeat(5000) + "Hello.\n\nTopic: <<.Topic>>\n";
    for text in ["Hi.\n\nTopic: <<.Topic>>\n", "Hello.\n\nAbout: <<.Topic>>", "<<.Topic>>", &long] {
        old.save("note", text).await.ok();
        let detail = app.get("/prompts/note").await.ok();
        let offer = &detail["merge"];
        let versions =
            json!({"original": offer["edited_from"], "ours": text, "theirs": detail["default"]});
        let expected = json!({"prompt": offer["prompt"], "has_conflicts": offer["has_conflicts"]});
        assert_eq!(app.call("POST /page/merge", versions).await.ok(), expected);
    }
}

#[tokio::test]
async fn only_its_owner_reads_and_removes_an_override_of_a_removed_prompt() {
    let old = App::of(catalog![First]).await;
    old.save("note", "<<.Topic>>").await.ok();
    let texts = async |app: &App| column(&app.get("/orphans/").await.ok()["orphans"], "prompt");
    let remove = async |app: &App| app.call("DELETE /orphans/note", Value::Null).await;
    let app = old.upgraded(catalog![]);
    for has_none in [&old, &app.user("user-2", &[Admin])] {
        assert_eq!(texts(has_none).await, json!([]));
        remove(has_none).await.fails(404, "not_found");
    }
    remove(&app.user("user-1", &[View])).await.fails(403, "forbidden");
    remove(&app.header("if-match", "\"7\"")).await.fails(412, "conflict");
    assert_eq!(texts(&app).await, json!(["<<.Topic>>"]));
    assert_eq!(remove(&app).await.status, 204);
    assert_eq!(texts(&app).await, json!([]));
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
