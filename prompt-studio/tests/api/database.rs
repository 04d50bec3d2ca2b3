//! The studio while its database takes no writes.

use futures_util::future::{join, join_all};
use prompt_studio::Privilege::Admin;
use serde_json::{Value, json};
use sqlx::{Connection, Executor, PgConnection, SqliteConnection};
use typed_prompt::Overrides;
use typed_prompt_store::Store;

use crate::app::{App, catalog};
use crate::postgres::empty_schema;

/// The lock is released only after the checks are answered. Were they behind the changes, those
/// would have to time out first, and fail.
async fn stall<C: Connection>(url: &str, lock: &'static str)
where
    for<'c> &'c mut C: Executor<'c>,
{
    let overrides = Overrides::builder(catalog()).build().unwrap();
    let app = App::on(overrides, Store::open(url).await.unwrap());
    let users = Vec::from_iter((0..48).map(|number| app.user(&format!("user-{number}"), &[Admin])));
    let draft = json!({"prompt": "Do <<.Goal>>"});
    for user in &users {
        user.call("PUT /prompts/plan", draft.clone()).await.ok();
    }
    let mut other = C::connect(url).await.unwrap();
    other.execute(lock).await.unwrap();

    let changes = [
        ("PUT /prompts/plan", draft.clone()),
        ("POST /prompts/plan/rollback", json!({"revision": 1})),
        ("DELETE /prompts/plan", Value::Null),
    ];
    let changes = users.iter().zip(changes.into_iter().cycle());
    let changes = join_all(changes.map(|(user, (route, body))| user.call(route, body)));
    let checks = async {
        for _ in 0..10 {
            app.call("POST /prompts/plan/validate", draft.clone()).await.ok();
            app.call("POST /prompts/plan/preview", draft.clone()).await.ok();
            assert_eq!(app.get("/prompts/plan").await.ok()["revision"], 1);
        }
        other.execute("COMMIT").await.unwrap();
    };
    for reply in join(changes, checks).await.0 {
        reply.ok();
    }
}

#[tokio::test]
async fn changes_that_wait_for_a_lock_hold_up_no_check_or_read() {
    let folder = tempfile::tempdir().unwrap();
    let file = format!("sqlite:{}", folder.path().join("prompts.db").display());
    stall::<SqliteConnection>(&file, "BEGIN IMMEDIATE").await;
    if let Some(url) = empty_schema().await {
        stall::<PgConnection>(&url, "BEGIN; LOCK prompt_store_revisions IN EXCLUSIVE MODE").await;
    }
}
