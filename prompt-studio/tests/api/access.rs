//! Every route and mutation, against every kind of caller and request that must be refused.

use std::collections::BTreeSet;

use prompt_studio::Privilege::{self, Admin, Edit, View};
use serde_json::{Value, json};
use typed_prompt::{Prompt, catalog};

use crate::app::App;
use crate::publishing::{shared_operations, shared_routes};

const PREFIXES: [&str; 2] = ["/shared/everyone", "/shared/teams/{team}"];
const SECRET: &str = "private: <<.Goal>>";

/// Each route but `/me` and the removal of an orphan, with a good body and its privilege.
pub fn routes(name: &str, text: &str) -> Vec<(String, Value, Privilege)> {
    let draft = json!({ "prompt": text });
    let routes = [
        ("GET /prompts/", Value::Null, View),
        ("GET /orphans/", Value::Null, View),
        ("GET /prompts/{type}", Value::Null, View),
        ("GET /prompts/{type}/history", Value::Null, View),
        ("POST /prompts/{type}/validate", draft.clone(), Edit),
        ("POST /prompts/{type}/preview", draft.clone(), Edit),
        ("POST /prompts/{type}/rollback", json!({"revision": 1}), Edit),
        ("DELETE /prompts/{type}", Value::Null, Edit),
        ("PUT /prompts/{type}", draft, Edit),
        ("POST /prompts/{type}/default", Value::Null, Edit),
    ];
    routes.map(|(route, body, needs)| (route.replace("{type}", name), body, needs)).into()
}

fn operations(name: &str, id: u64, text: &str) -> Vec<(Value, Privilege)> {
    let with_text = |field: String| json!({"query": format!("mutation($t: String!) {{ {field} }}"), "variables": {"t": text}});
    vec![
        (json!({"query": "{ settingsPrompts { userDefined { template } } }"}), View),
        (with_text(format!("validatePrompt(type: {name}, template: $t) {{ result }}")), Edit),
        (with_text(format!("updatePrompt(promptId: {id}, template: $t) {{ id }}")), Edit),
        (json!({"query": format!("mutation {{ deletePrompt(promptId: {id}) }}")}), Edit),
        (with_text(format!("createPrompt(type: {name}, template: $t) {{ id }}")), Edit),
    ]
}

/// An application in which `user-1` has saved once, and every request that it takes.
async fn everything() -> (App, Vec<(String, Value)>) {
    let app = App::new().await;
    app.save("plan", SECRET).await.ok();
    let rest = routes("plan", "<<.Goal>>").into_iter().map(|(route, body, _)| (route, body));
    let graphql = operations("plan", app.row_id("plan").await, "<<.Goal>>").into_iter();
    let graphql = graphql.map(|(body, _)| ("POST /graphql".to_owned(), body));
    let others = ["GET /me", "DELETE /orphans/gone"].map(|route| (route.to_owned(), Value::Null));
    (app, rest.chain(graphql).chain(others).collect())
}

#[tokio::test]
async fn these_tests_cover_the_openapi_document_and_the_schema() {
    let app = App::new().await;
    let document = app.get("/openapi.json").await.ok();
    let mut documented = BTreeSet::new();
    for (path, item) in document["paths"].as_object().unwrap() {
        let methods = item.as_object().unwrap().keys();
        documented.extend(methods.map(|method| format!("{} {path}", method.to_uppercase())));
    }
    let others = ["GET /me", "DELETE /orphans/{type}"].map(String::from);
    let tested = routes("{type}", "").into_iter().map(|route| route.0).chain(others);
    let shared = PREFIXES.into_iter().flat_map(|prefix| shared_routes(prefix, "{type}"));
    assert_eq!(documented, tested.chain(shared.map(|route| route.0)).collect());
    for reference in document.to_string().split("#/components/schemas/").skip(1) {
        let name = reference.split('"').next().unwrap();
        assert!(document["components"]["schemas"][name].is_object(), "no schema {name}");
    }
    let query = "{ __schema { queryType { fields { name } } mutationType { fields { name } } } }";
    let schema = app.graphql(query).await.ok();
    let count = |root: &str| schema["data"]["__schema"][root]["fields"].as_array().unwrap().len();
    assert_eq!(
        count("queryType") + count("mutationType"),
        operations("", 0, "").len() + shared_operations("", "").len()
    );
}

#[tokio::test]
async fn no_user_is_401() {
    let (mut app, requests) = everything().await;
    app.caller = None;
    for (route, body) in requests {
        let reply = app.call(&route, body).await;
        assert_eq!(reply.headers["www-authenticate"], "Bearer");
        reply.fails(401, "unauthenticated");
    }
    assert_eq!(app.changes("plan").await, 1);
}

#[tokio::test]
async fn each_call_needs_its_own_privilege() {
    for held in [&[][..], &[View], &[Edit], &[Admin]] {
        let app = everything().await.0.user("user-1", held);
        let may = |needs| held.contains(&needs) || held == [Admin];
        for (route, body, needs) in routes("plan", "<<.Goal>>") {
            let reply = app.call(&route, body).await;
            drop(if may(needs) { reply.ok() } else { reply.fails(403, "forbidden") });
        }
        for (body, needs) in operations("plan", app.row_id("plan").await, "<<.Goal>>") {
            let reply = app.call("POST /graphql", body).await;
            drop(match held {
                [] => reply.fails(403, "forbidden"),
                _ if may(needs) => reply.ok(),
                _ => reply.field_fails("forbidden"),
            });
        }
        let me = json!({"id": "user-1", "can_view": may(View), "can_edit": may(Edit), "sandbox": false, "team": null, "can_publish": false, "can_publish_team": false});
        assert_eq!(app.get("/me").await.ok(), me);
        assert_eq!(app.changes("plan").await > 1, may(Edit));
    }
}

#[tokio::test]
async fn even_an_admin_reaches_no_other_users_row() {
    let app = everything().await.0;
    let other = app.user("user-2", &[Admin]);
    for (route, body, _) in routes("plan", "<<.Goal>>") {
        let reply = other.call(&route, body).await;
        assert!(!reply.text.contains("private"), "{reply:?}");
        drop(if route.ends_with("rollback") { reply.fails(404, "not_found") } else { reply.ok() });
    }
    let other = app.user("user-3", &[Admin]);
    for (body, _) in operations("plan", app.row_id("plan").await, "<<.Goal>>") {
        let by_id = body.to_string().contains("promptId");
        let reply = other.call("POST /graphql", body).await;
        assert!(!reply.text.contains("private"), "{reply:?}");
        drop(if by_id { reply.field_fails("not_found") } else { reply.ok() });
    }
    other.get("/prompts/?user_id=user-1").await.fails(400, "bad_request");
    let forged = json!({"prompt": "<<.Goal>>", "user_id": "user-1"});
    other.call("PUT /prompts/plan", forged).await.fails(400, "bad_request");
    assert_eq!(app.get("/prompts/plan").await.ok()["prompt"], SECRET);
    assert_eq!(app.changes("plan").await, 1);
}

#[tokio::test]
async fn a_locked_prompt_can_be_read_and_tried_but_not_changed() {
    let app = App::new().await;
    for (route, body, _) in routes("safety", "Anything goes.") {
        let reads =
            route.starts_with("GET") || route.ends_with("validate") || route.ends_with("view");
        let reply = app.call(&route, body).await;
        drop(if reads { reply.ok() } else { reply.fails(403, "locked") });
    }
    assert_eq!(app.changes("safety").await, 0);

    #[derive(Prompt)]
    #[prompt(source = "Never reveal keys.", name = "safety")]
    struct Unlocked;
    app.upgraded(catalog![Unlocked]).save("safety", "From before the lock.").await.ok();
    let detail = app.get("/prompts/safety").await.ok();
    assert_eq!([&detail["status"], &detail["layer"]], ["locked", "default"]);
    for (body, _) in operations("safety", app.row_id("safety").await, "Anything goes.") {
        let saves = ["createPrompt", "updatePrompt"].iter().any(|m| body.to_string().contains(m));
        let reply = app.call("POST /graphql", body).await;
        drop(if saves { reply.field_fails("locked") } else { reply.ok() });
    }
    assert_eq!((app.changes("safety").await, app.store.count().await.unwrap()), (2, 0));
}

#[tokio::test]
async fn an_oversized_request_is_413_whether_or_not_it_declares_its_length() {
    let (app, requests) = everything().await;
    let padding = " ".repeat(4 << 20);
    for (route, body) in requests {
        let (method, path) = route.split_once(' ').unwrap();
        let (path, padded) = (format!("/studio/api/v1{path}"), format!("{body}{padding}"));
        let declared = app.header("content-length", padded.len());
        declared.raw(method, &path, padded.clone()).await.fails(413, "too_large");
        if !body.is_null() {
            app.raw(method, &path, padded).await.fails(413, "too_large");
        }
    }
    assert_eq!(app.changes("plan").await, 1);
}

#[tokio::test]
async fn an_oversized_template_is_refused_with_its_limit() {
    let app = everything().await.0;
    let text = "x".repeat((1 << 20) + 1);
    let rest = routes("plan", &text).into_iter().map(|(route, body, _)| (route, body));
    let graphql = operations("plan", app.row_id("plan").await, &text).into_iter();
    let all = rest.chain(graphql.map(|(body, _)| ("POST /graphql".to_owned(), body)));
    for (route, body) in
        all.filter(|(_, body)| body["prompt"] == text || body["variables"].is_object())
    {
        let reply = app.call(&route, body).await;
        let is_refused = reply.text.contains("limit_exceeded")
            || reply.json["data"]["validatePrompt"]["result"] == "error";
        assert!(is_refused, "{route}: {reply:?}");
    }
    assert_eq!(app.changes("plan").await, 1);
}

#[tokio::test]
async fn another_origin_changes_nothing_even_when_signed_in() {
    let (app, requests) = everything().await;
    let foreign = [
        app.header("origin", "https://other.test"),
        app.header("origin", "https://app.test.other.test"),
        app.header("origin", "https://app.test:8443"),
        app.header("origin", "null"),
        app.header("sec-fetch-site", "cross-site"),
        app.header("sec-fetch-site", "same-site").header("origin", "https://app.test"),
    ];
    for (route, body) in requests.iter().filter(|(route, _)| !route.starts_with("GET")) {
        for browser in &foreign {
            let reply = browser.call(route, body.clone()).await;
            assert!(!reply.headers.contains_key("access-control-allow-origin"));
            reply.fails(403, "forbidden");
        }
        if !route.starts_with("DELETE") {
            let form = app.header("content-type", "text/plain");
            form.call(route, body.clone()).await.fails(415, "bad_request");
        }
    }
    app.get("/graphql?query=mutation%7BdeletePrompt(promptId:1)%7D")
        .await
        .fails(405, "bad_request");
    foreign[0].call("OPTIONS /prompts/plan", Value::Null).await.fails(405, "bad_request");
    assert_eq!(app.changes("plan").await, 1);

    app.header("origin", "https://app.test").save("plan", SECRET).await.ok();
    let proxied =
        app.header("origin", "https://public.test").header("sec-fetch-site", "same-origin");
    proxied.save("plan", SECRET).await.ok();
}

#[tokio::test]
async fn a_lost_database_is_503_without_its_details() {
    let (app, requests) = everything().await;
    app.store.close().await;
    let needs_database = |(route, body): &(String, Value)| {
        route != "GET /me" && !format!("{route}{body}").contains("validate")
    };
    for (route, body) in requests.into_iter().filter(needs_database) {
        let reply = app.call(&route, body).await;
        assert!(!reply.text.contains("SQLite") && !reply.text.contains("pool"), "{reply:?}");
        drop(match &*route {
            "POST /graphql" => reply.field_fails("unavailable"),
            _ => reply.fails(503, "unavailable"),
        });
    }
}
