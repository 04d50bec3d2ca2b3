//! Every route against every kind of caller, and names and ids that must stay in their folder.

use std::collections::BTreeSet;
use std::fs;

use axum::Router;
use prompt_studio::Privilege::{self, Admin, Edit, View};

use super::*;

/// Each route as the document has it, with a path and a body that work, and its privilege.
async fn routes(studio: &Studio) -> Vec<(&'static str, String, Value, Privilege)> {
    studio.put("brief", plain_set()).await.ok();
    let commit = studio.history("brief", "id").await[0].clone();
    let events = studio.test(plain_set()).await.events();
    let routes = [
        ("GET /promptsets/", Value::Null, View),
        ("GET /promptsets/{name}", Value::Null, View),
        ("GET /promptsets/{name}/history", Value::Null, View),
        ("GET /promptsets/{name}/history/{id}", Value::Null, View),
        ("DELETE /promptsets/{name}", Value::Null, Edit),
        ("POST /promptsets/{name}/restore", json!({ "id": commit }), Edit),
        ("PUT /promptsets/{name}", plain_set(), Edit),
        ("GET /sandbox", Value::Null, View),
        ("GET /sandbox/models", Value::Null, View),
        ("POST /sandbox/test", json!({"set": plain_set()}), Edit),
        ("POST /sandbox/chat", json!({"set": plain_set(), "message": "Hi"}), Edit),
        ("GET /sandbox/sessions", Value::Null, View),
        ("GET /sandbox/sessions/{id}", Value::Null, View),
        ("DELETE /sandbox/sessions/{id}", Value::Null, Edit),
    ];
    let filled = routes.map(|(route, body, needs)| {
        let id =
            if route.contains("history") { commit.as_str().unwrap() } else { events.session() };
        (route, route.replace("{name}", "brief").replace("{id}", id), body, needs)
    });
    filled.into()
}

#[tokio::test]
async fn the_document_has_these_routes_only_where_they_exist() {
    let ((studio, _model), bare) =
        (Studio::answering([Answer::saying("Hi")]).await, App::new().await);
    let documented = async |app: &App| {
        let document = app.get("/openapi.json").await.ok();
        for reference in document.to_string().split("#/components/schemas/").skip(1) {
            let name = reference.split('"').next().unwrap();
            assert!(document["components"]["schemas"][name].is_object(), "no schema {name}");
        }
        let routes = document["paths"].as_object().unwrap().iter().flat_map(|(path, item)| {
            let methods = item.as_object().unwrap().keys();
            methods.map(move |method| format!("{} {path}", method.to_uppercase()))
        });
        BTreeSet::from_iter(routes)
    };
    let tested = routes(&studio).await.into_iter().map(|route| route.0.to_owned());
    assert_eq!(&documented(&studio).await - &documented(&bare).await, tested.collect());
    assert_eq!(studio.get("/me").await.ok()["sandbox"], true);
    bare.get("/promptsets/").await.fails(404, "not_found");
}

#[tokio::test]
async fn each_route_needs_a_caller_its_privilege_and_the_same_origin() {
    let (studio, model) = Studio::answering([Answer::saying("Hi")]).await;
    let mut nobody = studio.app.clone();
    nobody.caller = None;
    let elsewhere = studio.header("sec-fetch-site", "cross-site");
    for (_, route, body, needs) in routes(&studio).await {
        let sent = model.requests().len();
        nobody.call(&route, body.clone()).await.fails(401, "unauthenticated");
        let other = if needs == View { Edit } else { View };
        studio.user("user-1", &[other]).call(&route, body.clone()).await.fails(403, "forbidden");
        if needs == Edit {
            elsewhere.call(&route, body.clone()).await.fails(403, "forbidden");
        }
        assert_eq!(model.requests().len(), sent, "{route}");
        let reply = studio.user("user-1", &[needs]).call(&route, body).await;
        // This model has no list.
        assert!(matches!(reply.status, 200 | 204) || route.ends_with("models"), "{reply:?}");
    }
}

#[tokio::test]
async fn an_admin_reaches_nothing_of_another_user() {
    let (studio, _model) = Studio::answering([Answer::saying("Hi")]).await;
    let other = studio.user("user-2", &[Admin]);
    for (shape, route, body, _) in routes(&studio).await {
        if shape.contains('{') && !shape.starts_with("PUT") && !shape.ends_with("history") {
            other.call(&route, body).await.fails(404, "not_found");
        }
    }
    assert_eq!(other.history("brief", "id").await, json!([]));
    assert_eq!(other.get("/sandbox/sessions?hidden=true").await.ok()["sessions"], json!([]));
}

#[tokio::test]
async fn every_id_has_a_folder_of_its_own_on_any_file_system() {
    let (studio, long) = (Studio::new().await, "é".repeat(127));
    let ids =
        ["a", "A", "a.", "a ", ".", "..", "../a", "a/b", "a\\b", "/a", "nul", "CON", "c:", &long];
    for id in ids {
        studio.user(id, &[Admin]).put("mine", json!({ "system_prompt": id })).await.ok();
    }
    for id in ids {
        let set = studio.user(id, &[Admin]).get("/promptsets/mine").await.ok();
        assert_eq!(set["system_prompt"], id);
    }
    let names = |folder: PathBuf| {
        let entries = fs::read_dir(folder).unwrap();
        BTreeSet::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()))
    };
    assert_eq!(Vec::from_iter(names(studio.data.path().into())), ["sandbox"]);
    let folders = names(studio.data.path().join("sandbox"));
    assert_eq!(folders.len(), ids.len());
    let is_safe = |c| matches!(c, 'a'..='z' | '0'..='9' | '+');
    assert!(folders.iter().all(|name| name.chars().all(is_safe) && name != "nul"), "{folders:?}");
    // A stored format: the first half of the SHA-256 of `A`.
    assert!(folders.contains("a") && folders.contains("a+559aead08264d5795d3909718cdd05ab"));
    for id in ["", "a\0b", &"a".repeat(256)] {
        studio.user(id, &[Admin]).get("/promptsets/").await.fails(400, "bad_request");
    }
}

#[tokio::test]
async fn names_that_are_not_plain_are_refused() {
    let studio = Studio::new().await;
    let long = "a".repeat(101);
    for name in ["..", "..%2Fa", "a%5Cb", ".git", "a.json", "a%20b", "%C3%A9", "a%00", "%FF", &long]
    {
        studio.put(name, plain_set()).await.fails(400, "bad_request");
    }
    for name in ["nul", "Con", "COM1", "lpt9"] {
        studio.put(name, plain_set()).await.says(400, "bad_request", "Windows reserves");
    }
    studio.get("/sandbox/sessions/..%2F..%2Fpromptsets%2Fa").await.fails(404, "not_found");
    studio.put("Console-2_b", plain_set()).await.ok();
    studio.put("console-2_B", plain_set()).await.says(412, "conflict", "Console-2_b.json");
    assert_eq!(studio.get("/promptsets/CONSOLE-2_B").await.ok()["name"], "Console-2_b");
}

#[tokio::test]
async fn a_prefix_may_have_parameters_of_the_same_names() {
    let studio = Studio::new().await;
    let mut nested = studio.app.clone();
    nested.router = Router::new().nest_service("/teams/{name}/{id}", studio.router.clone());
    let path = "/teams/red/7/studio/api/v1/promptsets/brief";
    assert_eq!(nested.raw("PUT", path, plain_set().to_string()).await.ok()["name"], "brief");
}

#[cfg(unix)]
#[tokio::test]
async fn links_are_never_followed() {
    use std::os::unix::fs::symlink;

    let (studio, outside) = (Studio::new().await, TempDir::new().unwrap());
    let target = outside.path().join("target.json");
    fs::write(&target, r#"{"system_prompt": "private"}"#).unwrap();
    symlink(&target, studio.path("promptsets/link.json")).unwrap();
    symlink(&target, studio.path("promptsets.tmp")).unwrap();
    studio.get("/promptsets/link").await.says(422, "damaged", "link.json: it is a link");
    studio.put("link", plain_set()).await.fails(422, "damaged");
    studio.put("brief", plain_set()).await.ok();
    assert_eq!(studio.git("ls-tree --name-only HEAD"), "brief.json\n");

    for (user, link) in [("a", "a"), ("b", "b/promptsets"), ("c", "c/promptsets/.git")] {
        let link = studio.data.path().join("sandbox").join(link);
        fs::create_dir_all(link.parent().unwrap()).unwrap();
        symlink(outside.path(), link).unwrap();
        studio.user(user, &[Admin]).put("target", plain_set()).await.fails(422, "damaged");
    }
    assert_eq!(fs::read_dir(outside.path()).unwrap().count(), 1);
    assert!(fs::read_to_string(target).unwrap().contains("private"));
}
