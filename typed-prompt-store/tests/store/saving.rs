//! Create, update, delete and list, and what a save refuses.

use typed_prompt::{DiagnosticKind, Limits, Overrides, catalog};
use typed_prompt_store::{Change, ErrorKind};

use crate::databases::on_each;
use crate::releases::*;

#[tokio::test]
async fn a_row_is_created_updated_and_deleted() {
    on_each(async |database| {
        let store = database.open().await;
        let created = save(&store, "One <<.Goal>>").await;
        assert_eq!((created.user(), created.prompt(), created.syntax()), (USER, "plan", "angle"));
        assert_eq!((created.revision(), created.original_default()), (1, DEFAULT));
        assert_eq!(created.created_at(), created.updated_at());

        let updated = save(&store, "Two <<.Goal>>").await;
        assert_eq!((updated.id(), updated.created_at()), (created.id(), created.created_at()));
        assert_eq!((updated.revision(), updated.body()), (2, "Two <<.Goal>>"));
        assert_eq!(store.get(USER, "plan").await.unwrap().as_ref(), Some(&updated));
        assert_eq!(store.list(USER).await.unwrap(), [updated]);

        assert!(store.delete(plan()).await.unwrap());
        assert!(!store.delete(plan()).await.unwrap());
        assert_eq!(store.count().await.unwrap(), 0);
        assert_ne!(save(&store, "Three <<.Goal>>").await.id(), created.id());
    })
    .await;
}

#[tokio::test]
async fn users_see_only_their_own_rows() {
    on_each(async |database| {
        let store = database.open().await;
        let row = save(&store, EDITED).await;
        assert_eq!(store.get_by_id(USER, row.id()).await.unwrap().as_ref(), Some(&row));
        assert_eq!(store.get_by_id(USER, u64::MAX).await.unwrap(), None);
        for other in ["user-2", "USER-1", "user-1 ", "user-%", "' OR ''='"] {
            assert_eq!(store.get_by_id(other, row.id()).await.unwrap(), None);
            assert_eq!(store.list(other).await.unwrap(), []);
            assert_eq!(store.history(other, "plan", None, 9).await.unwrap(), []);
            assert!(!store.delete(Change::new(other, "plan")).await.unwrap());
        }
    })
    .await;
}

#[tokio::test]
async fn any_spelling_of_a_name_is_one_row() {
    on_each(async |database| {
        let store = database.open().await;
        for name in ["SHORT-GREETING", "shortGreeting"] {
            let saved = store.save(&first(), Change::new(USER, name), "Hi.").await.unwrap();
            assert_eq!(saved.row().prompt(), "short_greeting");
        }
        let change = Change::new(USER, "short_greeting").based_on(2);
        let saved = store.save(&release![Respelled], change, "Hey.").await.unwrap();
        assert_eq!(saved.row().prompt(), "ShortGreeting");
        assert_eq!(store.count().await.unwrap(), 1);
    })
    .await;
}

#[tokio::test]
async fn a_bad_body_is_refused_and_leaves_nothing() {
    on_each(async |database| {
        let store = database.open().await;
        let huge = "x".repeat((1 << 20) + 1);
        let cases: [(&[u8], _, _); 5] = [
            (b" \n", DiagnosticKind::EmptyTemplate, "plan"),
            (b"<<.Gaol>>", DiagnosticKind::UnauthorizedVariable, "Gaol"),
            (b"a\0b", DiagnosticKind::SyntaxError, "NUL character"),
            (b"caf\xE9", DiagnosticKind::SyntaxError, "not valid UTF-8"),
            (huge.as_bytes(), DiagnosticKind::LimitExceeded, "1 MiB"),
        ];
        for (body, kind, words) in cases {
            let error = store.save(&first(), plan(), body).await.unwrap_err();
            assert_eq!(error.kind(), ErrorKind::InvalidBody);
            assert_eq!(error.validation().unwrap().diagnostics()[0].kind(), kind);
            assert!(error.to_string().contains(words), "{error}");
        }
        assert_eq!(store.history(USER, "plan", None, 9).await.unwrap(), []);
    })
    .await;
}

#[tokio::test]
async fn a_body_that_fails_the_dry_run_is_refused() {
    on_each(async |database| {
        let limits = Limits::new().output_bytes(200);
        let overrides = Overrides::builder(catalog![Plan<'_>]).limits(limits).build().unwrap();
        let body = "<<.Goal>> and ".repeat(100);
        let error = database.open().await.save(&overrides, plan(), body).await.unwrap_err();
        let diagnostics = error.validation().unwrap().diagnostics();
        assert_eq!(diagnostics[0].kind(), DiagnosticKind::RenderingFailed);
    })
    .await;
}

#[tokio::test]
async fn locked_and_unknown_prompts_are_refused() {
    on_each(async |database| {
        let store = database.open().await;
        for name in ["policy", "safety"] {
            let error = store.save(&first(), Change::new(USER, name), "x").await.unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Forbidden);
        }
        let error = store.save(&first(), Change::new(USER, "plam"), "x").await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::UnknownPrompt);
        assert!(error.to_string().contains("`plan`"), "{error}");
    })
    .await;
}

#[tokio::test]
async fn text_is_stored_as_given_apart_from_its_encoding() {
    on_each(async |database| {
        let store = database.open().await;
        let hostile = "'); DROP TABLE prompt_store_overrides; -- $1 \\x00 🦀 \u{FFFF} <<.Goal>>";
        assert_eq!(save(&store, hostile).await.body(), hostile);

        let windows = format!("\u{FEFF}{}", EDITED.replace('\n', "\r\n"));
        let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for body in [windows.as_bytes(), &utf16] {
            assert_eq!(store.save(&first(), plan(), body).await.unwrap().row().body(), EDITED);
        }
    })
    .await;
}

#[tokio::test]
async fn a_save_returns_its_warnings() {
    on_each(async |database| {
        let saved = database.open().await.save(&first(), plan(), "No goal.").await.unwrap();
        assert_eq!(saved.warnings()[0].kind(), DiagnosticKind::UnusedVariable);
    })
    .await;
}

#[tokio::test]
async fn odd_ids_get_one_answer() {
    on_each(async |database| {
        let (store, overrides) = (database.open().await, first());
        for id in ["", "a\0b", "a\nb", &"é".repeat(128)] {
            let errors = [
                store.save(&overrides, Change::new(id, "plan"), EDITED).await.unwrap_err(),
                store.save(&overrides, plan().author(id), EDITED).await.unwrap_err(),
                store.rollback(&overrides, Change::new(id, "plan"), 1).await.unwrap_err(),
                store.delete(Change::new(id, "plan")).await.unwrap_err(),
                store.get(id, "plan").await.unwrap_err(),
                store.get(USER, id).await.unwrap_err(),
                store.get_by_id(id, 1).await.unwrap_err(),
                store.list(id).await.unwrap_err(),
                store.history(id, "plan", None, 1).await.unwrap_err(),
                store.prompter(&overrides, id).await.unwrap_err(),
            ];
            for error in errors {
                assert_eq!(error.kind(), ErrorKind::InvalidId, "{error}");
            }
        }
        let longest = "x".repeat(255);
        let saved = store.save(&overrides, Change::new(&longest, "plan"), EDITED).await.unwrap();
        assert_eq!(saved.row().user(), longest);
    })
    .await;
}

#[tokio::test]
async fn a_scan_returns_every_row_once_and_in_order() {
    on_each(async |database| {
        let (store, overrides) = (database.open().await, first());
        let mut expected = Vec::new();
        for n in 0..45 {
            let user = format!("{}{n}", ["a", "B", "é"][n % 3]);
            for prompt in ["plan", "short_greeting"].into_iter().take(if n == 1 { 1 } else { 2 }) {
                store.save(&overrides, Change::new(&user, prompt), "Text.").await.unwrap();
                expected.push((user.clone(), prompt.to_owned()));
            }
        }
        expected.sort();
        assert_eq!(store.count().await.unwrap(), 89);

        let (mut scan, mut seen) = (store.scan(), Vec::new());
        while let Some(page) = scan.next_page().await.unwrap() {
            assert!(page.len() < expected.len());
            // A page that counted rows from the start would now skip one.
            store.delete(Change::new(page[0].user(), page[0].prompt())).await.unwrap();
            seen.extend(page.iter().map(|row| (row.user().to_owned(), row.prompt().to_owned())));
        }
        assert_eq!(seen, expected);
    })
    .await;
}
