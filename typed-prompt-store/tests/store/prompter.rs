//! What a user's prompter renders.

use typed_prompt::{Limits, Overrides, catalog};
use typed_prompt_store::ErrorKind;

use crate::databases::on_each;
use crate::releases::*;

#[tokio::test]
async fn a_row_beats_the_operator_for_its_user_only() {
    on_each(async |database| {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("plan.tmpl"), "Operator: <<.Goal>>").unwrap();
        let overrides = Overrides::builder(catalog![Plan<'_>]).dir(folder.path()).build().unwrap();
        let store = database.open().await;
        let render =
            async |user| store.prompter(&overrides, user).await.unwrap().render(&PLAN).unwrap();

        save(&store, "User: <<.Goal>>").await;
        assert_eq!(render(USER).await, "User: ship");
        assert_eq!(render("user-2").await, "Operator: ship");

        database.execute("UPDATE prompt_store_overrides SET body = ' '").await;
        assert_eq!(render(USER).await, "Operator: ship");
        store.delete(plan()).await.unwrap();
        assert_eq!(render(USER).await, "Operator: ship");
    })
    .await;
}

#[tokio::test]
async fn a_run_keeps_its_snapshot_and_the_next_sees_another_instance() {
    on_each(async |database| {
        let (here, there, overrides) = (database.open().await, database.open().await, first());
        save(&there, "One <<.Goal>>").await;
        let running = here.prompter(&overrides, USER).await.unwrap();
        save(&there, "Two <<.Goal>>").await;
        let next = here.prompter(&overrides, USER).await.unwrap();
        there.delete(plan()).await.unwrap();
        assert_eq!(running.render(&PLAN).unwrap(), "One ship");
        assert_eq!(next.render(&PLAN).unwrap(), "Two ship");
    })
    .await;
}

#[tokio::test]
async fn an_unusable_database_is_an_error_even_with_a_warm_cache() {
    on_each(async |database| {
        let (store, overrides) = (database.open().await, first());
        save(&store, EDITED).await;
        store.prompter(&overrides, USER).await.unwrap();

        database.execute("DROP TABLE prompt_store_overrides").await;
        assert_eq!(store.prompter(&overrides, USER).await.unwrap_err().kind(), ErrorKind::Database);
        store.close().await;
        assert_eq!(store.prompter(&overrides, USER).await.unwrap_err().kind(), ErrorKind::Database);
    })
    .await;
}

#[tokio::test]
async fn the_cache_keeps_releases_and_limits_apart() {
    on_each(async |database| {
        let catalog = catalog![Plan<'_>];
        let roomy = Overrides::builder(catalog.clone()).build().unwrap();
        let tight =
            Overrides::builder(catalog).limits(Limits::new().body_bytes(8)).build().unwrap();
        let renamed = release![FieldRenamed<'_>];
        for store in [database.open().await, database.open().await.with_cache_bytes(0)] {
            save(&store, EDITED).await;
            for (overrides, notices) in [(&roomy, 0), (&tight, 1), (&renamed, 1), (&roomy, 0)] {
                assert_eq!(store.prompter(overrides, USER).await.unwrap().notices().len(), notices);
            }
        }
    })
    .await;
}
