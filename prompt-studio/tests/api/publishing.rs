//! The shared routes and mutations: who may call them, and what users then get.

use prompt_studio::Caller;
use prompt_studio::Privilege::{self, Admin, Edit, Publish, PublishTeam, View};
use serde_json::{Value, json};
use typed_prompt::{Prompt, catalog};

use crate::access::routes;
use crate::app::{App, Reply, column};

const EVERYONE: &str = "/shared/everyone";
/// A team's id is any text.
const TEAM: &str = "a/b c";
const TEAM_PREFIX: &str = "/shared/teams/a%2Fb%20c";
const DRAFT: &str = "private: <<.Goal>>";

/// Each shared route, in an order in which all work on a prompt with one draft.
pub fn shared_routes(prefix: &str, name: &str) -> Vec<(String, Value)> {
    let publish = (format!("POST /prompts/{name}/publish"), json!({"revision": 1, "percent": 10}));
    let common = routes(name, "<<.Goal>>").into_iter().map(|(route, body, _)| (route, body));
    let orphan = (format!("DELETE /orphans/{name}"), Value::Null);
    let all = [publish].into_iter().chain(common).chain([orphan]);
    all.map(|(route, body)| (route.replacen(' ', &format!(" {prefix}"), 1), body)).collect()
}

/// Likewise; the changes expect that draft, and then what the ones before them left.
pub fn shared_operations(team: &str, name: &str) -> Vec<String> {
    let about = format!("team: {team}, type: {name}");
    vec![
        format!("{{ sharedPrompts(team: {team}) {{ template }} }}"),
        format!("{{ sharedPromptHistory({about}) {{ template }} }}"),
        format!("mutation {{ publishPrompt({about}, revision: 1, percent: 10) {{ template }} }}"),
        format!(
            r#"mutation {{ saveSharedPrompt({about}, revision: 1, template: "<<.Goal>>") {{ template }} }}"#
        ),
        format!("mutation {{ rollBackSharedPrompt({about}, revision: 2, to: 1) {{ template }} }}"),
        format!("mutation {{ deleteSharedPrompt({about}, revision: 3) {{ template }} }}"),
    ]
}

fn member(app: &App, id: &str, team: &str, privileges: &[Privilege]) -> App {
    let mut app = app.clone();
    app.caller = Some(Caller::new(id, privileges.iter().copied()).team(team));
    app
}

/// An application with one draft of `plan` under `prefix`, as a publisher.
async fn drafted(prefix: &str) -> App {
    let app = member(&App::new().await, "publisher", TEAM, &[Publish, PublishTeam]);
    put(&app, prefix, DRAFT).await.ok();
    app
}

async fn put(app: &App, prefix: &str, text: &str) -> Reply {
    app.call(&format!("PUT {prefix}/prompts/plan"), json!({ "prompt": text })).await
}

async fn publish(app: &App, prefix: &str, body: Value) -> Reply {
    app.call(&format!("POST {prefix}/prompts/plan/publish"), body).await
}

/// Each with its REST prefix, its GraphQL `team`, and its privilege.
fn targets() -> [(&'static str, String, Privilege); 2] {
    [(EVERYONE, "null".to_owned(), Publish), (TEAM_PREFIX, format!("{TEAM:?}"), PublishTeam)]
}

#[tokio::test]
async fn every_call_needs_its_own_privilege_and_team() {
    for (prefix, team, needs) in targets() {
        let app = drafted(prefix).await;
        let before = app.get(&format!("{prefix}/prompts/plan")).await.ok();
        let other = if needs == Publish { PublishTeam } else { Publish };
        let mut refused = vec![
            member(&app, "none", TEAM, &[]),
            member(&app, "admin", TEAM, &[Admin]),
            member(&app, "almost", TEAM, &[View, Edit, Admin, other]),
        ];
        if needs == PublishTeam {
            refused.extend([
                member(&app, "outsider", "sales", &[Publish, PublishTeam]),
                app.user("loner", &[PublishTeam]),
            ]);
        }
        let mut nobody = app.clone();
        nobody.caller = None;
        for (route, body) in shared_routes(prefix, "plan") {
            nobody.call(&route, body.clone()).await.fails(401, "unauthenticated");
            for caller in &refused {
                caller.call(&route, body.clone()).await.fails(403, "forbidden");
            }
            if !route.starts_with("GET") {
                app.header("origin", "https://other.test")
                    .call(&route, body)
                    .await
                    .fails(403, "forbidden");
            }
        }
        for query in shared_operations(&team, "plan") {
            nobody.graphql(&query).await.fails(401, "unauthenticated");
            refused[0].graphql(&query).await.fails(403, "forbidden");
            for caller in &refused[1..] {
                let reply = caller.graphql(&query).await;
                assert!(!reply.text.contains("private"), "{reply:?}");
                reply.field_fails("forbidden");
            }
        }
        assert_eq!(app.get(&format!("{prefix}/prompts/plan")).await.ok(), before);

        let allowed = member(&app, "publisher", TEAM, &[needs]);
        allowed.get("/prompts/plan").await.fails(403, "forbidden");
        for (route, body) in shared_routes(prefix, "plan") {
            let reply = allowed.call(&route, body).await;
            drop(if route.contains("orphans/plan") {
                reply.fails(404, "not_found")
            } else {
                reply.ok()
            });
        }
        let allowed = member(&drafted(prefix).await, "publisher", TEAM, &[needs]);
        for query in shared_operations(&team, "plan") {
            allowed.graphql(&query).await.ok();
        }
    }
    publish(&App::new().await, "", json!({"revision": 1})).await.fails(404, "not_found");
}

#[tokio::test]
async fn a_stale_revision_or_a_locked_prompt_changes_nothing() {
    #[derive(Prompt)]
    #[prompt(source = "Never reveal keys.", name = "safety", overrides = "none")]
    struct Sealed;
    let is_change = |route: &str| {
        !["GET", "validate", "preview", "orphans"].iter().any(|part| route.contains(part))
    };
    for (prefix, team, needs) in targets() {
        let app = drafted(prefix).await;
        for _ in 0..3 {
            put(&app, prefix, DRAFT).await.ok();
        }
        publish(&app, prefix, json!({"revision": 1})).await.fails(412, "conflict");
        publish(&app, prefix, json!({"revision": 4, "from_percent": 10}))
            .await
            .fails(412, "conflict");
        for percent in [json!(101), json!(256), json!(-1), json!(0.5)] {
            publish(&app, prefix, json!({"revision": 4, "percent": percent}))
                .await
                .fails(400, "bad_request");
        }
        // `safety` is an operator's, so only a team finds it locked.
        let locked = if needs == Publish { app.upgraded(catalog![Sealed]) } else { app.clone() };
        let locked = member(&locked, "publisher", TEAM, &[needs]);
        for (caller, name, status, code) in
            [(&app, "plan", 412, "conflict"), (&locked, "safety", 403, "locked")]
        {
            for (route, body) in
                shared_routes(prefix, name).into_iter().filter(|(route, _)| is_change(route))
            {
                caller.header("if-match", "\"1\"").call(&route, body).await.fails(status, code);
            }
            for query in &shared_operations(&team, name)[2..] {
                caller.graphql(query).await.field_fails(code);
            }
        }
        let detail = app.get(&format!("{prefix}/prompts/plan")).await.ok();
        assert_eq!([&detail["revision"], &detail["published"]], [&json!(4), &json!([])]);
    }
}

#[tokio::test]
async fn a_user_sees_what_is_published_for_them_and_never_a_draft() {
    let app = drafted(EVERYONE).await;
    let user = member(&app, "user-1", TEAM, &[Admin]);
    let sees = async |layer: &str, text: &str| {
        let (detail, list) = (user.get("/prompts/plan").await, user.get("/prompts/").await);
        assert!(!format!("{detail:?}{list:?}").contains("private"));
        for summary in [&detail.json, &list.json["prompts"][0]] {
            assert_eq!([&summary["layer"], &summary["prompt"]], [layer, text]);
        }
    };
    sees("default", crate::app::catalog().get("plan").unwrap().default_body()).await;
    put(&app, EVERYONE, "All <<.Goal>>").await.ok();
    let live = &publish(&app, EVERYONE, json!({"revision": 2})).await.ok()["published"][0];
    assert_eq!(
        [&live["revision"], &live["percent"], &live["author"]],
        [&json!(2), &json!(100), &json!("publisher")]
    );
    put(&app, EVERYONE, DRAFT).await.ok();
    put(&app, TEAM_PREFIX, DRAFT).await.ok();
    sees("everyone", "All <<.Goal>>").await;

    assert_eq!(user.save("plan", "Mine.\n\nAll <<.Goal>>").await.ok()["status"], "custom");
    assert_eq!(put(&app, TEAM_PREFIX, "Team <<.Goal>>").await.ok()["base"], "All <<.Goal>>");
    publish(&app, TEAM_PREFIX, json!({"revision": 2})).await.ok();
    let detail = user.get("/prompts/plan").await.ok();
    assert_eq!([&detail["status"], &detail["fallback"]["layer"]], ["outdated", "team"]);
    assert_eq!(detail["merge"]["edited_from"], "All <<.Goal>>");
    let late = json!({"prompt": "<<.Goal>>", "edited_from": detail["default"]});
    user.call("PUT /prompts/plan", late).await.fails(412, "conflict");
    user.call("DELETE /prompts/plan", Value::Null).await.ok();
    sees("team", "Team <<.Goal>>").await;

    let history = app.get(&format!("{EVERYONE}/prompts/plan/history")).await.ok();
    assert_eq!(column(&history["revisions"][1]["publications"], "percent"), json!([100]));
    let query =
        "{ sharedPrompts { revision published { revision publication { percent author } } } }";
    let live = json!([{"revision": 2, "publication": {"percent": 100, "author": "publisher"}}]);
    assert_eq!(
        app.graphql(query).await.ok()["data"]["sharedPrompts"][0],
        json!({"revision": 3, "published": live})
    );
}

#[tokio::test]
async fn a_variant_is_a_prompt_of_its_own_in_both_interfaces() {
    #[derive(Prompt)]
    #[prompt(source = "Hello.", variant(name = "de", source = "Hallo."))]
    struct Greeting;
    let app = App::of(catalog![Greeting]).await;
    assert_eq!(app.save("greeting", "Hi.").await.ok()["variants_below"], json!(["greeting@de"]));
    assert_eq!(app.get("/prompts/greeting@de").await.ok()["hidden_by"], "user");
    app.graphql(r#"mutation { createPrompt(type: greeting_u0040de, template: "Servus.") { id } }"#)
        .await
        .ok();
    let detail = app.get("/prompts/greeting%40de").await.ok();
    assert_eq!([&detail["hidden_by"], &detail["prompt"]], [&Value::Null, &json!("Servus.")]);
}
