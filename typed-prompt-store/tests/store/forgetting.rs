//! Erasing a user, and pruning history.

use std::time::Duration;

use typed_prompt_store::{Audience, Change, Revision};

use crate::databases::on_each;
use crate::publishing::{EVERYONE, publish, shared, text};
use crate::releases::*;

#[tokio::test]
async fn an_erased_user_leaves_only_what_they_wrote_for_others() {
    on_each(async |database| {
        let store = database.open().await;
        save(&store, "first").await;
        save(&store, "second").await;
        store.save(&first(), Change::new("user-2", "plan").author(USER), "theirs").await.unwrap();
        publish(&store, Change::of(&EVERYONE, "plan", USER), "all", 100).await;

        assert_eq!(store.erase_user(USER).await.unwrap(), 2);
        assert_eq!(store.history(USER, "plan", None, 9).await.unwrap(), []);
        assert_eq!(text(&store, Audience::user(USER)).await, "all");
        assert_eq!(text(&store, Audience::user("user-2")).await, "theirs");
        let left = format!(
            "{:?}",
            (
                store.list("user-2").await.unwrap(),
                store.history("user-2", "plan", None, 9).await.unwrap(),
                store.published(&EVERYONE, None).await.unwrap(),
                store.history_for(&EVERYONE, "plan", None, 9).await.unwrap(),
            )
        );
        assert!(!left.contains(USER) && left.matches("(erased)").count() == 5, "{left}");
    })
    .await;
}

#[tokio::test]
async fn pruning_keeps_the_recent_the_newest_and_the_published() {
    on_each(async |database| {
        let store = database.open().await;
        for (body, percent) in [("old", 100), ("live", 100), ("undone", 0), ("draft", 0)] {
            publish(&store, shared(), body, percent).await;
            save(&store, body).await;
        }
        store.delete(plan()).await.unwrap();
        let numbers = |all: Vec<Revision>| Vec::from_iter(all.iter().map(Revision::number));
        assert_eq!(store.prune_history(1, Duration::from_hours(1)).await.unwrap(), 0);
        assert_eq!(store.prune_history(4, Duration::ZERO).await.unwrap(), 1);
        assert_eq!(store.prune_history(0, Duration::ZERO).await.unwrap(), 5);
        assert_eq!(numbers(store.history_for(&EVERYONE, "plan", None, 9).await.unwrap()), [4, 2]);
        assert_eq!(text(&store, Audience::user(USER)).await, "live");
        assert_eq!(save(&store, "again").await.revision(), 6);
    })
    .await;
}
