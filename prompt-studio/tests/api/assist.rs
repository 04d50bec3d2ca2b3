//! The page's routes to the editor service.

use prompt_studio::Privilege::{Edit, Publish, View};
use serde_json::json;

use crate::app::App;

#[tokio::test]
async fn places_count_utf_16_units() {
    let app = App::new().await;
    let tokens =
        app.call("POST /page/tokens", json!({"type": "plan", "text": "😀<<.Goal>>"})).await;
    assert_eq!(tokens.ok(), json!([[2, 4, "tag"], [4, 9, "tag field"], [9, 11, "tag"]]));
    for offset in [0, 1, 7, usize::MAX] {
        let query =
            json!({"type": "plan", "text": "😀<<.Gaol>>", "offset": offset, "question": "fix"});
        let fixes = app.call("POST /page/assist", query).await.ok();
        assert_eq!(fixes[0]["edits"], json!([{"start": 5, "end": 9, "text": "Goal"}]));
    }
}

#[tokio::test]
async fn help_is_for_those_who_may_change_a_text() {
    let mut app = App::new().await;
    let query = |name| json!({"type": name, "text": "<<.", "offset": 3, "question": "complete"});
    for privilege in [Edit, Publish] {
        let names = app.user("other", &[privilege]).call("POST /page/assist", query("plan")).await;
        assert_eq!(names.ok()[0]["label"], "Goal");
    }
    app.user("other", &[View])
        .call("POST /page/assist", query("plan"))
        .await
        .fails(403, "forbidden");
    for route in ["POST /page/assist", "POST /page/tokens"] {
        app.user("other", &[]).call(route, query("plan")).await.fails(403, "forbidden");
        assert_eq!(app.call(route, query("gone")).await.json["error"]["code"], "unknown_type");
    }
    app.caller = None;
    app.call("POST /page/assist", query("plan")).await.fails(401, "unauthenticated");
}
