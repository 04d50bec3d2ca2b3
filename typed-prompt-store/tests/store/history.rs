//! Revisions, conflicts and rollback.

use typed_prompt_store::{ErrorKind, Revision, Status};

use crate::databases::on_each;
use crate::releases::*;

#[tokio::test]
async fn every_change_is_a_revision() {
    on_each(async |database| {
        let store = database.open().await;
        let row = save(&store, "One.").await;
        store.save(&first(), plan().author("support"), "Two.").await.unwrap();
        store.delete(plan()).await.unwrap();
        let restored = store.rollback(&first(), plan(), 1).await.unwrap();
        assert_eq!((restored.row().revision(), restored.row().body()), (4, "One."));

        let all = store.history(USER, "plan", None, usize::MAX).await.unwrap();
        let seen: Vec<_> =
            all.iter().map(|r| (r.number(), r.author(), r.body(), r.restored_from())).collect();
        let expected = [
            (4, USER, Some("One."), Some(1)),
            (3, USER, None, None),
            (2, "support", Some("Two."), None),
            (1, USER, Some("One."), None),
        ];
        assert_eq!(seen, expected);
        assert_eq!((all[3].created_at(), all[3].syntax()), (row.created_at(), Some("angle")));

        let page = store.history(USER, "plan", Some(4), 2).await.unwrap();
        assert_eq!(page.iter().map(Revision::number).collect::<Vec<_>>(), [3, 2]);
    })
    .await;
}

#[tokio::test]
async fn a_stale_base_is_a_conflict() {
    on_each(async |database| {
        let (store, overrides) = (database.open().await, first());
        store.save(&overrides, plan().if_absent(), "One.").await.unwrap();
        store.save(&overrides, plan().based_on(1), "Two.").await.unwrap();
        for stale in [plan().if_absent(), plan().based_on(1), plan().based_on(u64::MAX)] {
            let errors = [
                store.save(&overrides, stale, "Lost.").await.unwrap_err(),
                store.rollback(&overrides, stale, 1).await.unwrap_err(),
                store.delete(stale).await.unwrap_err(),
            ];
            for error in errors {
                assert_eq!(error.kind(), ErrorKind::Conflict);
                assert!(error.to_string().contains("revision 2"), "{error}");
            }
        }
        assert_eq!(store.get(USER, "plan").await.unwrap().unwrap().body(), "Two.");
    })
    .await;
}

#[tokio::test]
async fn a_base_from_before_a_deletion_never_matches() {
    on_each(async |database| {
        let store = database.open().await;
        let stale = plan().based_on(save(&store, "One.").await.revision());
        store.delete(stale).await.unwrap();
        assert_eq!(store.save(&first(), stale, "x").await.unwrap_err().kind(), ErrorKind::Conflict);
        assert_eq!(save(&store, "One.").await.revision(), 3);
        assert_eq!(store.save(&first(), stale, "x").await.unwrap_err().kind(), ErrorKind::Conflict);
    })
    .await;
}

#[tokio::test]
async fn a_rollback_is_checked_again() {
    on_each(async |database| {
        let store = database.open().await;
        save(&store, EDITED).await;
        store.delete(plan()).await.unwrap();
        let cases = [
            (release![FieldRenamed<'_>], 1, ErrorKind::InvalidBody),
            (release![GoSyntax<'_>], 1, ErrorKind::SyntaxChanged),
            (release![Locked<'_>], 1, ErrorKind::Forbidden),
            (first(), 0, ErrorKind::NoSuchRevision),
            (first(), 2, ErrorKind::NoSuchRevision),
            (first(), 3, ErrorKind::NoSuchRevision),
            (first(), u64::MAX, ErrorKind::NoSuchRevision),
        ];
        for (overrides, revision, kind) in cases {
            assert_eq!(
                store.rollback(&overrides, plan(), revision).await.unwrap_err().kind(),
                kind
            );
        }
        assert_eq!(store.count().await.unwrap(), 0);
    })
    .await;
}

#[tokio::test]
async fn a_rollback_across_an_upgrade_gives_the_text_asked_for() {
    on_each(async |database| {
        let (store, next) = (database.open().await, release![Reworded<'_>]);
        save(&store, EDITED).await;
        save(&store, DEFAULT).await;
        for (revision, body, status) in
            [(1, EDITED, Status::Outdated), (2, DEFAULT, Status::Current)]
        {
            let saved = store.rollback(&next, plan(), revision).await.unwrap();
            assert_eq!(saved.row().body(), body);
            assert_eq!(saved.row().status(next.catalog(), next.limits()), status);
        }
    })
    .await;
}
