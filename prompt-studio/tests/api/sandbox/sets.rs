//! Saving, deleting and restoring sets.

use tokio::task::JoinSet;

use super::*;

#[tokio::test]
async fn each_change_is_a_commit_and_can_be_restored() {
    let studio = Studio::new().await;
    let first = studio.put("brief", plain_set()).await.ok();
    assert!(first["updated_at"].as_i64().unwrap() > 1_700_000_000);
    assert_eq!(serde_json::from_str::<Value>(&studio.read("brief.json")).unwrap(), first);
    studio.put("other", catalog_set("<<.Goal>>")).await.ok();
    let second = studio.put("brief", json!({"system_prompt": "Be long.", "name": "x"})).await.ok();
    assert_eq!((&second["name"], &second["model"]), (&json!("brief"), &json!("small")));
    assert_eq!(studio.call("DELETE /promptsets/brief", Value::Null).await.status, 204);
    studio.call("DELETE /promptsets/brief", Value::Null).await.fails(404, "not_found");

    let list = studio.get("/promptsets/").await.ok();
    assert_eq!(column(&list["promptsets"], "catalog_prompt"), json!(["plan"]));
    assert_eq!(list["deleted"], json!(["brief"]));
    assert_eq!(studio.history("brief", "deleted").await, json!([true, false, false]));
    let ids = studio.history("brief", "id").await;
    let id = |at: usize| ids[at].as_str().unwrap();
    assert_eq!(studio.get(&format!("/promptsets/brief/history/{}", id(1))).await.ok(), second);
    let older = studio.get(&format!("/promptsets/brief/history?before={}", id(1))).await.ok();
    assert_eq!(column(&older["history"], "id"), json!([id(2)]));

    let restore =
        async |id: &str| studio.call("POST /promptsets/brief/restore", json!({ "id": id })).await;
    for wrong in [id(0), "HEAD", &id(1)[..7], &"0".repeat(40)] {
        restore(wrong).await.fails(404, "not_found");
    }
    assert_eq!(restore(id(2)).await.ok()["system_prompt"], "Be brief.");
    assert_eq!(studio.get("/promptsets/").await.ok()["deleted"], json!([]));
    let log = "Delete brief\nUpdate brief\nCreate other\nCreate brief\n";
    assert_eq!(studio.git("log --format=%s"), format!("Restore brief from {:.7}\n{log}", id(2)));
    studio.assert_sound();
}

#[tokio::test]
async fn a_stale_change_is_refused() {
    let studio = Studio::new().await;
    let (create, exists) = (studio.header("if-none-match", "*"), studio.header("if-match", "*"));
    exists.put("brief", plain_set()).await.fails(412, "conflict");
    let first = create.put("brief", plain_set()).await;
    create.put("brief", plain_set()).await.says(412, "conflict", "exists already");
    assert_eq!(studio.get("/promptsets/brief").await.tag(), first.tag());

    let based = studio.header("if-match", format!("W/{}", first.tag()));
    let second = based.put("brief", json!({"model": "large"})).await;
    based.put("brief", json!({"model": "lost"})).await.says(412, "conflict", "has changed");
    based.call("DELETE /promptsets/brief", Value::Null).await.fails(412, "conflict");
    let restore = json!({"id": studio.history("brief", "id").await[1]});
    based.call("POST /promptsets/brief/restore", restore).await.fails(412, "conflict");

    studio.write("brief.json", studio.read("brief.json").replace("large", "by hand"));
    studio.header("if-match", second.tag()).put("brief", json!({})).await.fails(412, "conflict");
}

#[tokio::test]
async fn unknown_keys_keep_their_order_and_exact_values() {
    let studio = Studio::new().await;
    let kept = [
        r#""zebra": 123456789012345678901234567890"#,
        r#""price": 1.10"#,
        r#""huge": 1e999"#,
        r#""nothing": null"#,
        r#""nested": {"b": 9007199254740993, "a": "\u00e9"}"#,
    ];
    let tools = r#"{"t": {"z": 18446744073709551617, "enabled": true}}"#;
    let members = kept.join(",");
    studio.write("old.json", format!(r#"{{{members}, "user_prompt": "", "tools": {tools}}}"#));
    let reply = studio.put("old", json!({"system_prompt": "New", "test_script": "Hi"})).await;
    assert!(reply.text.contains("1e999"), "{reply:?}");
    let file = studio.read("old.json");
    assert!(file.contains(&kept.join(",\n  ")) && file.contains("18446744073709551617"), "{file}");

    studio.put("old", json!({"huge": null, "test_script": null, "added": [1]})).await.ok();
    let file = studio.read("old.json");
    assert!(!file.contains("huge") && !file.contains("test_script"), "{file}");
    assert!(file.contains(kept[0]) && file.contains(r#""added": [1]"#), "{file}");
}

#[tokio::test]
async fn a_refused_set_changes_nothing() {
    let studio = Studio::new().await;
    let saved = studio.put("plan", catalog_set("Do <<.Goal>>")).await.ok();
    let error = studio.put("plan", json!({"system_prompt": "\n<<.Gaol>>"})).await;
    assert_eq!(error.fails(422, "invalid_body")["diagnostics"][0]["line"], 2);
    studio.put("plan", json!({"catalog_prompt": "plna"})).await.fails(404, "unknown_type");
    for (change, fault) in [
        (json!({"model": 4}), "`model` has another kind of value"),
        (json!({"tools": ["search"]}), "`tools` has another kind of value"),
        (json!({"tools": {"search": true}}), "`search` is no tool's setting"),
        (json!({"testScript": "Hi"}), "write `test_script`"),
        (json!([]), "expected an object"),
    ] {
        studio.put("plan", change).await.says(400, "bad_request", fault);
    }
    let large = json!({"test_data": "x".repeat(2 << 20)});
    studio.put("plan", large).await.says(413, "too_large", "over 2 MiB");
    assert_eq!(studio.get("/promptsets/plan").await.ok(), saved);
    assert_eq!(studio.history("plan", "message").await, json!(["Create plan"]));

    // Half-typed data is no reason to lose an edit, but a template from elsewhere is checked.
    studio.put("plan", json!({"test_data": "{\"goal\": "})).await.ok();
    studio.write("plan.json", catalog_set("<<.Gone>>").to_string());
    let restore = json!({"id": studio.history("plan", "id").await[0]});
    studio.call("POST /promptsets/plan/restore", restore).await.fails(422, "invalid_body");
}

#[tokio::test]
async fn the_number_of_sets_is_limited() {
    let studio = Studio::new().await;
    (1..500).for_each(|number| studio.write(&format!("{number}.json"), plain_set().to_string()));
    studio.put("last", plain_set()).await.ok();
    studio.put("more", plain_set()).await.says(413, "too_large", "500 sets");
    studio.put("last", json!({"model": "large"})).await.ok();
}

#[tokio::test(flavor = "multi_thread")]
async fn saves_at_once_are_all_committed_and_one_wins_a_race() {
    let studio = Studio::new().await;
    // A second studio shares nothing with the first but the folder.
    let apps = [studio.app.clone(), Studio::app(Sandbox::builder(studio.data.path())).await];
    let mut saves = JoinSet::new();
    for number in 0..24 {
        let (app, name) = (apps[number % 2].clone(), format!("set-{}", number % 3));
        saves
            .spawn(async move { app.put(&name, json!({ format!("key-{number}"): 1 })).await.ok() });
    }
    saves.join_all().await;
    for name in ["set-0", "set-1", "set-2"] {
        assert_eq!(studio.read(&format!("{name}.json")).matches("key-").count(), 8);
    }
    assert_eq!(studio.git("rev-list --count HEAD"), "24\n");

    let (base, mut racers) = (studio.get("/promptsets/set-0").await, JoinSet::new());
    for number in 0..8 {
        let app = apps[number % 2].header("if-match", base.tag());
        racers.spawn(async move { app.put("set-0", json!({ "racer": number })).await.status });
    }
    let mut statuses = racers.join_all().await;
    statuses.sort();
    assert_eq!(statuses, [200, 412, 412, 412, 412, 412, 412, 412]);
    studio.assert_sound();
}

#[tokio::test]
async fn a_tag_that_a_proxy_extended_still_names_its_version() {
    let studio = Studio::new().await;
    for (number, suffix) in ["-gzip", "-zstd", "--gzip", ";gzip"].into_iter().enumerate() {
        let tag = studio.put("brief", plain_set()).await.tag().trim_matches('"').to_owned();
        let based = studio.header("if-match", format!("\"{tag}{suffix}\""));
        based.put("brief", json!({"model": "large"})).await.ok();
        based.put("brief", json!({"model": "late"})).await.fails(412, "conflict");

        let based = studio.header("if-match", format!("\"{number}{suffix}\""));
        based.save("plan", "Do <<.Goal>>").await.ok();
        based.save("plan", "Late <<.Goal>>").await.fails(412, "conflict");
    }
}

#[tokio::test]
async fn sessions_return_with_a_restored_set_and_not_with_a_new_one() {
    let (studio, _model) = Studio::answering([Answer::saying("Ok")]).await;
    let counts = async |set: &str| {
        let count = async |hidden| {
            let list = studio.get(&format!("/sandbox/sessions?set={set}&hidden={hidden}")).await;
            list.ok()["sessions"].as_array().unwrap().len()
        };
        [count(false).await, count(true).await]
    };
    let chat = studio.chat(plain_set(), "Before the first save", None).await;
    studio.put("brief", plain_set()).await.ok();
    studio.test(plain_set()).await.events();
    studio.chat(with(plain_set(), json!({"name": "other"})), "Hi", None).await;
    let created = json!({"id": studio.history("brief", "id").await[0]});
    studio.call("DELETE /promptsets/brief", Value::Null).await;
    studio.call("POST /promptsets/brief/restore", created).await.ok();
    studio.put("brief", json!({"model": "large"})).await.ok();
    assert_eq!(counts("brief").await, [1, 1]);

    let file = studio.path(&format!("sessions/chats/{}.json", chat.session()));
    let time = || file.metadata().unwrap().modified().unwrap();
    let before =
        (time(), with(studio.session(chat.session()).await, json!({"set": "Brief (deleted)"})));
    studio.call("DELETE /promptsets/brief", Value::Null).await;
    studio.put("Brief", plain_set()).await.ok();
    assert_eq!([counts("Brief").await, counts("other").await], [[0, 0], [1, 0]]);
    assert_eq!(counts("brief%20(deleted)").await, [1, 1]);
    assert_eq!((time(), studio.session(chat.session()).await), before);
}
