//! Rows saved under one release and read under the next.

use typed_prompt::{NoticeKind, Overrides, Prompt, Prompter};
use typed_prompt_store::{Status, Store};

use crate::databases::on_each;
use crate::releases::*;

/// The prompter, the status of the user's `plan`, and the kinds of the notices.
async fn load(store: &Store, release: &Overrides) -> (Prompter, Status, Vec<NoticeKind>) {
    let prompter = store.prompter(release, USER).await.unwrap();
    let row = store.get(USER, "plan").await.unwrap().expect("the row is kept");
    let notices = prompter.notices().iter().map(|notice| notice.kind()).collect();
    (prompter, row.status(release.catalog(), release.limits()), notices)
}

#[tokio::test]
async fn an_unedited_copy_follows_the_default() {
    on_each(async |database| {
        let store = database.open().await;
        let row = save(&store, &DEFAULT.replace('\n', "\r\n")).await;
        assert_eq!(load(&store, &first()).await.1, Status::Current);

        let next = release![FieldRenamed<'_>];
        let (prompter, status, notices) = load(&store, &next).await;
        assert_eq!((status, notices), (Status::FollowsDefault, vec![]));
        let prompt = FieldRenamed { aim: "ship" };
        assert_eq!(prompter.render(&prompt).unwrap(), prompt.render());
        assert_eq!(row.merge(next.catalog()), None);

        let (prompter, status, _) = load(&store, &release![GoSyntax<'_>]).await;
        assert_eq!(status, Status::FollowsDefault);
        assert_eq!(prompter.render(&GoSyntax { goal: "ship" }).unwrap(), "Go: ship");
    })
    .await;
}

#[tokio::test]
async fn an_edited_row_is_outdated_until_it_is_saved_again() {
    on_each(async |database| {
        let (store, next) = (database.open().await, release![Reworded<'_>]);
        let row = save(&store, EDITED).await;
        assert_eq!(row.merge(first().catalog()), None);

        let merge = row.merge(next.catalog()).unwrap();
        assert!(!merge.has_conflicts());
        assert_eq!(merge.body(), "You plan well.\n\nGoal: <<.Goal>>\n\nBe thorough.\n");

        let (prompter, status, notices) = load(&store, &next).await;
        assert_eq!((status, notices), (Status::Outdated, vec![NoticeKind::Outdated]));
        let text = prompter.render(&Reworded { goal: "ship" }).unwrap();
        assert_eq!(text, "You plan well.\n\nGoal: ship\n\nBe brief.\n");

        store.save(&next, plan().keep_original_default(), EDITED).await.unwrap();
        assert_eq!(load(&store, &next).await.1, Status::Outdated);

        store.save(&next, plan(), merge.body()).await.unwrap();
        let (_, status, notices) = load(&store, &next).await;
        assert_eq!((status, notices), (Status::Current, vec![]));
    })
    .await;
}

#[tokio::test]
async fn a_merge_marks_conflicts_and_ignores_the_last_newline() {
    on_each(async |database| {
        let (store, next) = (database.open().await, release![Reworded<'_>]);
        let merge = async |body: &str| save(&store, body).await.merge(next.catalog()).unwrap();

        let conflict = merge(&DEFAULT.replace("brief", "kind")).await;
        assert!(conflict.has_conflicts());
        let marked = "<<<<<<< ours\nBe kind.\n=======\nBe thorough.\n>>>>>>> theirs\n";
        assert_eq!(conflict.body(), format!("You plan.\n\nGoal: <<.Goal>>\n\n{marked}"));

        let clean = merge(EDITED.trim_end()).await;
        assert_eq!(clean.body(), "You plan well.\n\nGoal: <<.Goal>>\n\nBe thorough.");

        let long = merge(&format!("{}{DEFAULT}", "x\n".repeat(400_000))).await;
        assert!(long.has_conflicts() && long.body().starts_with("<<<<<<< ours\nx\n"));
    })
    .await;
}

#[tokio::test]
async fn a_row_that_a_release_breaks_is_skipped_noted_and_kept() {
    on_each(async |database| {
        let (store, next) = (database.open().await, release![FieldRenamed<'_>]);
        let row = save(&store, EDITED).await;

        let (prompter, status, notices) = load(&store, &next).await;
        let Status::Invalid(error) = status else { panic!("{status:?}") };
        assert_eq!((error.diagnostics()[0].line(), notices), (3, vec![NoticeKind::Invalid]));
        assert_eq!(prompter.notices()[0].diagnostics(), error.diagnostics());
        let prompt = FieldRenamed { aim: "ship" };
        assert_eq!(prompter.render(&prompt).unwrap(), prompt.render());
        assert_eq!(row.merge(next.catalog()).unwrap().body(), EDITED.replace(".Goal", ".Aim"));

        assert_eq!(load(&store, &first()).await.1, Status::Current);
        assert_eq!(store.list(USER).await.unwrap(), [row]);
    })
    .await;
}

#[tokio::test]
async fn so_is_a_row_whose_prompt_changed_syntax_or_is_locked_or_gone() {
    on_each(async |database| {
        let store = database.open().await;
        save(&store, "<<role \"system\">>Mine.").await;

        let (prompter, status, notices) = load(&store, &release![GoSyntax<'_>]).await;
        assert_eq!((status, notices), (Status::SyntaxChanged, vec![NoticeKind::Invalid]));
        assert_eq!(prompter.render(&GoSyntax { goal: "ship" }).unwrap(), "Go: ship");

        let (prompter, status, notices) = load(&store, &release![Locked<'_>]).await;
        assert_eq!((status, notices), (Status::Forbidden, vec![NoticeKind::Forbidden]));
        assert_eq!(prompter.render(&Locked { goal: "ship" }).unwrap(), "Locked: ship");

        let (prompter, status, notices) = load(&store, &release![Renamed]).await;
        assert_eq!((status, notices), (Status::UnknownPrompt, vec![NoticeKind::UnknownPrompt]));
        assert!(prompter.notices()[0].to_string().contains("`plans`"));
        assert!(store.delete(plan()).await.unwrap());
    })
    .await;
}
