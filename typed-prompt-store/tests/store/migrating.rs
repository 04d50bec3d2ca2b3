//! From format 1 to the present one, on both databases.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

use typed_prompt::Prompt;
use typed_prompt_store::{Audience, ErrorKind, Store};

use crate::databases::{Database, on_each};
use crate::publishing::{publish, shared, text};
use crate::releases::*;

const OPENER_URL: &str = "PROMPT_STORE_TEST_OPENER_URL";
const READY: &str = "about to open";

/// The tables as the first release made them, with two rows, of which one was once deleted.
async fn make_format_1(database: &Database) {
    database
        .execute(match database.url.starts_with("sqlite:") {
            true => {
                concat!("PRAGMA journal_mode = WAL;", include_str!("../../migrations/1.sqlite.sql"))
            }
            false => include_str!("../../migrations/1.postgres.sql"),
        })
        .await;
    database.execute(include_str!("../fixtures/format-1-rows.sql")).await;
}

async fn everything(store: &Store) -> String {
    let rows = store.scan().next_page().await.unwrap().unwrap();
    let mut all = format!("{rows:?}");
    for row in &rows {
        all += &format!("{:?}", store.history(row.user(), row.prompt(), None, 9).await.unwrap());
    }
    assert_eq!((rows.len(), all.matches("Revision {").count()), (2, 4));
    all
}

#[tokio::test]
async fn a_tool_reads_format_1_as_it_is_and_follows_its_migration() {
    on_each(async |database| {
        make_format_1(database).await;
        let error = Store::open_existing(&database.url).await.unwrap_err();
        assert!(
            error.kind() == ErrorKind::NotAStore && error.to_string().contains("deploy"),
            "{error}"
        );
        let reader = Store::open_read_only(&database.url).await.unwrap();
        assert_eq!(reader.scan_shared().next_page().await.unwrap(), None);
        assert_eq!(text(&reader, Audience::user(USER).team("support")).await, "Mine: ship");
        assert_eq!(text(&reader, Audience::everyone()).await, PLAN.render());

        let before = everything(&reader).await;
        let (one, other) = tokio::join!(database.open(), database.open());
        publish(&one, shared(), "all", 100).await;
        assert_eq!(everything(&other).await, before);
        assert_eq!(text(&reader, Audience::everyone()).await, "all");
        assert_eq!(
            save(&Store::open_existing(&database.url).await.unwrap(), "next").await.revision(),
            4
        );
    })
    .await;
}

#[tokio::test]
async fn two_processes_killed_at_any_moment_of_it_lose_nothing() {
    if let Ok(url) = std::env::var(OPENER_URL) {
        println!("\n{READY}");
        Store::open(&url).await.unwrap();
        return std::thread::sleep(Duration::from_secs(60));
    }
    // A migration takes some milliseconds, so these fall before it, inside it and after it.
    for micros in (0..12).map(|step| step * step * 400) {
        on_each(async |database| {
            make_format_1(database).await;
            let before = everything(&Store::open_read_only(&database.url).await.unwrap()).await;
            std::thread::scope(|scope| {
                for _ in 0..2 {
                    scope.spawn(|| open_and_kill(&database.url, Duration::from_micros(micros)));
                }
            });
            let store = database.open().await;
            publish(&store, shared(), "all", 100).await;
            assert_eq!(everything(&store).await, before);
        })
        .await;
    }
}

fn open_and_kill(url: &str, after: Duration) {
    let test = "migrating::two_processes_killed_at_any_moment_of_it_lose_nothing";
    let mut opener = Command::new(std::env::current_exe().unwrap());
    let opener = opener.args(["--exact", test, "--nocapture"]).env(OPENER_URL, url);
    let mut opener = opener.stdout(Stdio::piped()).spawn().unwrap();
    assert!(
        BufReader::new(opener.stdout.as_mut().unwrap()).lines().any(|line| line.unwrap() == READY)
    );
    std::thread::sleep(after);
    assert!(opener.try_wait().unwrap().is_none(), "the opener failed");
    opener.kill().unwrap();
    opener.wait().unwrap();
}
