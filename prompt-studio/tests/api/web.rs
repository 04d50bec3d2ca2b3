//! Serving the page, under any prefix.

use axum::Router;
use typed_prompt::Overrides;

use crate::app::{App, catalog};

#[tokio::test]
async fn the_page_and_its_files_need_no_sign_in() {
    let mut app = App::new().await;
    app.caller = None;
    let bare = app.raw("GET", "/studio?a=b", String::new()).await;
    assert_eq!((bare.status, bare.headers["location"].to_str().unwrap()), (307, "./studio/?a=b"));
    let page = app.raw("GET", "/studio/", String::new()).await;
    assert_eq!(page.headers["content-type"], "text/html; charset=utf-8");
    for rest in page.text.split("\"assets/").skip(1) {
        let path = format!("/studio/assets/{}", rest.split('"').next().unwrap());
        let file = app.raw("GET", &path, String::new()).await;
        assert_eq!(file.status, 200, "{path}");
        assert_ne!(file.headers["content-type"], "application/octet-stream", "{path}");
    }
    for path in ["/studio/assets/../Cargo.toml", "/studio/assets/%2e%2e/Cargo.toml", "/studio/x"] {
        app.raw("GET", path, String::new()).await.fails(404, "not_found");
    }
}

#[tokio::test]
async fn no_response_can_be_framed_sniffed_or_cached() {
    let app = App::new().await;
    for path in ["/studio/", "/studio/api/v1/prompts/plan", "/studio/api/v1/prompts/%3Cb%3E"] {
        let headers = app.raw("GET", path, String::new()).await.headers;
        let policy = headers["content-security-policy"].to_str().unwrap();
        assert!(policy.contains("default-src 'self'") && policy.contains("frame-ancestors 'none'"));
        assert_eq!(headers["x-content-type-options"], "nosniff");
        assert_eq!(headers["cache-control"], "no-store");
    }
}

#[tokio::test]
async fn it_mounts_at_the_root_and_under_parameters() {
    let mut app = App::new().await;
    let overrides = Overrides::builder(catalog()).build().unwrap();
    let studio = prompt_studio::router(overrides, app.store.clone());
    for (prefix, router) in [
        ("", studio.clone()),
        ("/a", Router::new().nest("/a/", studio.clone())),
        ("/teams/7/prompts", Router::new().nest_service("/teams/{team}/prompts", studio)),
    ] {
        app.router = router;
        assert_eq!(
            app.raw("GET", &format!("{prefix}/"), String::new()).await.status,
            200,
            "{prefix}"
        );
        let detail = app.raw("GET", &format!("{prefix}/api/v1/prompts/plan"), String::new()).await;
        assert_eq!(detail.ok()["type"], "plan");
    }
}
