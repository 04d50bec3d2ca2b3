//! URLs, formats and read-only stores.

use std::fs;
use std::net::TcpListener;

use typed_prompt_store::{Change, ErrorKind, Status, Store};

use crate::databases::on_each;
use crate::releases::*;

#[tokio::test]
async fn a_newer_format_is_refused() {
    on_each(async |database| {
        let running = database.open().await;
        database.execute("UPDATE prompt_store_format SET version = 99").await;
        let errors = [
            Store::open(&database.url).await.unwrap_err(),
            Store::open_read_only(&database.url).await.unwrap_err(),
            running.save(&first(), plan(), EDITED).await.unwrap_err(),
        ];
        for error in errors {
            assert_eq!(error.kind(), ErrorKind::NewerFormat);
            let message = error.to_string();
            assert!(message.contains("format 99") && message.contains("upgrade"), "{message}");
        }
    })
    .await;
}

#[tokio::test]
async fn a_read_only_store_neither_migrates_nor_writes() {
    on_each(async |database| {
        database.execute("CREATE TABLE application (id BIGINT)").await;
        for _ in 0..2 {
            let error = Store::open_read_only(&database.url).await.unwrap_err();
            assert_eq!(error.kind(), ErrorKind::NotAStore);
        }
        let row = save(&database.open().await, EDITED).await;
        let store = Store::open_read_only(&database.url).await.unwrap();
        let errors = [
            store.save(&first(), plan(), "x").await.unwrap_err(),
            store.rollback(&first(), plan(), 1).await.unwrap_err(),
            store.delete(plan()).await.unwrap_err(),
        ];
        assert_eq!(errors.map(|error| error.kind()), [ErrorKind::ReadOnly; 3]);
        assert_eq!(store.list(USER).await.unwrap(), [row]);
    })
    .await;
}

#[tokio::test]
async fn a_read_only_open_creates_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let url = format!("sqlite:{}?mode=rwc", folder.path().join("typo.db").display());
    let error = Store::open_read_only(&url).await.unwrap_err();
    assert!(error.to_string().contains("typo.db"), "{error}");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[tokio::test]
async fn a_file_that_is_no_database_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let (path, notes) = (folder.path().join("notes.txt"), "Not a database.\n".repeat(100));
    fs::write(&path, &notes).unwrap();
    let error = Store::open(&format!("sqlite:{}", path.display())).await.unwrap_err();
    assert!(error.to_string().contains("not a database"), "{error}");
    assert_eq!(fs::read_to_string(path).unwrap(), notes);
}

#[tokio::test]
async fn format_1_opens() {
    const FIXTURE: &[u8] = include_bytes!("../fixtures/format-1.sqlite");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("copy.db");
    fs::write(&path, FIXTURE).unwrap();
    let url = format!("sqlite:{}", path.display());

    let frozen = Store::open_read_only(&format!("{url}?immutable=true")).await.unwrap();
    assert_eq!(frozen.count().await.unwrap(), 3);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    frozen.close().await;

    let reader = Store::open_read_only(&url).await.unwrap();
    assert_eq!(reader.count().await.unwrap(), 3);
    reader.close().await;
    assert!(fs::read(&path).unwrap() == FIXTURE, "a read-only open changed the file");

    let (store, next) = (Store::open(&url).await.unwrap(), release![Reworded<'_>]);
    for (user, status) in [(USER, Status::Outdated), ("user-2", Status::FollowsDefault)] {
        let row = store.get(user, "plan").await.unwrap().unwrap();
        assert_eq!(row.status(next.catalog(), next.limits()), status);
    }
    let history = store.history(USER, "plan", None, 9).await.unwrap();
    let bodies: Vec<_> = history.iter().map(|revision| revision.body()).collect();
    assert_eq!(bodies, [Some(EDITED), None, Some("Two <<.Goal>>"), Some(EDITED)]);
    let prompter = store.prompter(&first(), USER).await.unwrap();
    assert_eq!(prompter.render(&ShortGreeting {}).unwrap(), "Grüß dich.");
    let change = Change::new(USER, "short_greeting").based_on(1);
    assert_eq!(store.save(&first(), change, "Hi.").await.unwrap().row().revision(), 2);
}

#[tokio::test]
async fn each_store_in_memory_is_its_own() {
    let one = Store::open("sqlite::memory:").await.unwrap();
    let two = Store::open("sqlite::memory:").await.unwrap();
    save(&one, EDITED).await;
    assert_eq!((one.count().await.unwrap(), two.count().await.unwrap()), (1, 0));
}

#[tokio::test]
async fn errors_never_show_a_password() {
    // A server that hangs up on everyone.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || listener.incoming().for_each(drop));

    let cases = [
        (format!("postgres://app:s3cret@{address}/db"), ErrorKind::Database),
        (format!("postgresql://{address}/db?password=s3cret"), ErrorKind::Database),
        (format!("postgres://{address}/s3cret@{address}/db"), ErrorKind::InvalidUrl),
        (format!("postgres://app:s3cret@{address}x/db"), ErrorKind::InvalidUrl),
        (format!("postgres:app:s3cret@{address}/db"), ErrorKind::InvalidUrl),
        (format!("mysql://app:s3cret@{address}/db"), ErrorKind::InvalidUrl),
        (format!("sqlite://app:s3cret@{address}/db"), ErrorKind::InvalidUrl),
        ("user=app password=s3cret".to_owned(), ErrorKind::InvalidUrl),
        ("sqlite::memory:?key=s3cret".to_owned(), ErrorKind::InvalidUrl),
        ("sqlite:".to_owned(), ErrorKind::InvalidUrl),
    ];
    for (url, kind) in cases {
        let error = Store::open(&url).await.unwrap_err();
        assert_eq!(error.kind(), kind, "{url}");
        assert!(!format!("{error} {error:?}").contains("s3cret"), "{error}");
    }
}
