//! The GraphQL operations and their limits.

use serde_json::json;
use typed_prompt::{Catalog, Prompt, catalog};

use crate::app::{App, column};

#[tokio::test]
async fn create_update_and_delete_share_rows_with_rest() {
    let app = App::new().await;
    let create = r#"mutation { createPrompt(type: quick_chat, template: "{{ question }}") {
        id type template createdAt updatedAt } }"#;
    let created = &app.graphql(create).await.ok()["data"]["createPrompt"];
    assert_eq!(created["createdAt"], app.get("/prompts/quick-chat").await.ok()["created_at"]);
    app.graphql(create).await.field_fails("conflict");

    let id = &created["id"];
    let update = |text: &str| {
        format!("mutation {{ updatePrompt(promptId: {id}, template: {text:?}) {{ id }} }}")
    };
    let refused = app.graphql(&update("{{ a }}\n{{ b }}")).await.field_fails("invalid_body");
    assert_eq!(column(&refused["diagnostics"], "line"), json!([1, 2]));
    assert_eq!(
        &app.graphql(&update("{{ question }}?")).await.ok()["data"]["updatePrompt"]["id"],
        id
    );

    let query =
        "{ settingsPrompts { default { type group variables } userDefined { type template } } }";
    let settings = &app.graphql(query).await.ok()["data"]["settingsPrompts"];
    let plan = json!({"type": "plan", "group": "work", "variables": ["goal", "tasks"]});
    assert_eq!(settings["default"][0], plan);
    assert_eq!(
        settings["userDefined"],
        json!([{"type": "quick_chat", "template": "{{ question }}?"}])
    );

    let delete = format!("mutation {{ deletePrompt(promptId: {id}) }}");
    assert_eq!(app.graphql(&delete).await.ok()["data"]["deletePrompt"], "success");
    app.graphql(&delete).await.field_fails("not_found");
}

#[tokio::test]
async fn an_update_that_names_a_revision_replaces_only_that_one() {
    let app = App::new().await;
    app.save("plan", "<<.Goal>>").await.ok();
    let id = app.row_id("plan").await;
    let update = async |revision: &str| {
        let arguments =
            format!(r#"promptId: {id}, template: "Do <<.Goal>>", revision: {revision}"#);
        app.graphql(&format!("mutation {{ updatePrompt({arguments}) {{ revision }} }}")).await
    };
    assert_eq!(update("1").await.ok()["data"]["updatePrompt"]["revision"], 2);
    update("1").await.field_fails("conflict");
    update("-1").await.field_fails("bad_request");
    assert_eq!(update("null").await.ok()["data"]["updatePrompt"]["revision"], 3);
}

#[tokio::test]
async fn validation_gives_the_first_error_and_the_diagnostics_of_rest() {
    let app = App::new().await;
    let validate = async |text: &str| {
        let query = "mutation($type: PromptType!, $text: String!) {
            validatePrompt(type: $type, template: $text) { result errorType message line details
                diagnostics { kind severity line column length partial message help } } }";
        let request = json!({"query": query, "variables": {"type": "plan", "text": text}});
        let answer = app.call("POST /graphql", request).await.ok()["data"]["validatePrompt"].take();
        let rest = app.call("POST /prompts/plan/validate", json!({ "prompt": text })).await.ok();
        assert_eq!(answer["diagnostics"], rest["diagnostics"]);
        answer
    };
    let bad = validate("<<.Goal>>\n<<.Taks>>").await;
    assert_eq!([&bad["result"], &bad["errorType"]], ["error", "unauthorized_variable"]);
    assert_eq!([&bad["line"], &bad["details"]], [&json!(2), &bad["diagnostics"][0]["help"]]);
    assert_eq!(validate(" ").await["errorType"], "empty_template");
    let good = validate("<<.Goal>>").await;
    assert_eq!([&good["result"], &good["errorType"]], [&json!("success"), &json!(null)]);
}

#[tokio::test]
async fn every_catalog_name_is_an_enum_value() {
    #[derive(Prompt)]
    #[prompt(source = "a", name = "null")]
    struct Keyword;
    #[derive(Prompt)]
    #[prompt(source = "b", name = "cafe")]
    struct Accented;

    // A manifest may have letters that the derive refuses.
    let manifest = catalog![Keyword, Accented].manifest().replace("cafe", "café");
    let app = App::of(Catalog::from_manifest(manifest).unwrap()).await;
    let found = app.graphql(r#"{ __type(name: "PromptType") { enumValues { name } } }"#).await.ok();
    let names = ["caf_u00E9", "_null"];
    assert_eq!(column(&found["data"]["__type"]["enumValues"], "name"), json!(names));
    for name in names {
        let create =
            format!(r#"mutation {{ createPrompt(type: {name}, template: "x") {{ type }} }}"#);
        assert_eq!(app.graphql(&create).await.ok()["data"]["createPrompt"]["type"], name);
    }
    let empty = App::of(catalog![]).await.graphql("{ settingsPrompts { default { type } } }").await;
    assert_eq!(empty.ok()["data"]["settingsPrompts"]["default"], json!([]));
}

#[tokio::test]
async fn runaway_queries_are_refused_before_they_run() {
    let app = App::new().await;
    let nested =
        |open: &str, close: &str, times| open.repeat(times) + "name" + &close.repeat(times);
    let doubling = String::from_iter(
        (0..18).map(|n| format!("fragment F{n} on Query {{ ...F{0} ...F{0} }} ", n + 1)),
    ) + "fragment F18 on Query { __typename }";
    let aliases = String::from_iter((0..10).map(|n| format!("t{n}: template ")));
    for (query, fault) in [
        (format!("{{ __typename }}{}", " ".repeat(64 << 10)), "64 KiB"),
        (format!("{{ a(b: {}) }}", nested("[", "]", 20_000)), "open brackets"),
        (
            format!("{{ a(b: {}) }}", nested("[\"]\" #]\n\"\"\"\\\"\"\"]\"\"\"", "]", 99)),
            "open brackets",
        ),
        (
            format!("{{ __schema {{ types {{ {} }} }} }}", nested("ofType {", "}", 19)),
            "levels deep",
        ),
        ("{ ...A } fragment A on Query { ...A }".to_owned(), "levels deep"),
        (format!("{{ ...F0 }} {doubling}"), "costs over"),
        (format!("{{ __typename }} {doubling}"), "costs over"),
        (format!("{{ settingsPrompts {{ default {{ {aliases} }} }} }}"), "costs over"),
        (format!("query($v: String) {{ a(b: [{}]) }}", "$v ".repeat(99)), "names variables"),
        ("{ a(b: \"\"\"".to_owned(), "never ends"),
    ] {
        let reply = app.graphql(&query).await;
        assert!(reply.json["data"].is_null() && reply.text.contains(fault), "{fault}: {reply:?}");
    }
    app.call("POST /graphql", json!([{"query": "{ __typename }"}])).await.fails(400, "bad_request");
}

#[tokio::test]
async fn the_limits_admit_introspection_and_brackets_in_templates() {
    let app = App::new().await;
    let reference = "kind name ofType {".repeat(9) + "kind name" + &"}".repeat(9);
    let introspection = format!(
        "{{ __schema {{ types {{ ...Full }} }} }}
        fragment Full on __Type {{ name fields {{ name args {{ ...Input }} type {{ ...Ref }} }} }}
        fragment Input on __InputValue {{ name type {{ ...Ref }} }}
        fragment Ref on __Type {{ {reference} }}"
    );
    assert!(app.graphql(&introspection).await.ok().to_string().contains("UserPrompt"));
    let text = "{[($".repeat(99) + "<<.Goal>>";
    let create =
        format!("mutation {{ createPrompt(type: plan, template: {text:?}) {{ template }} }}");
    assert_eq!(app.graphql(&create).await.ok()["data"]["createPrompt"]["template"], text);
}
