//! Several tasks and processes on one database.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use tokio::task::JoinSet;
use typed_prompt_store::{Audience, ErrorKind, Store};

use crate::databases::on_each;
use crate::publishing::{EVERYONE, shared, text};
use crate::releases::*;

#[tokio::test(flavor = "multi_thread")]
async fn first_opens_do_not_race() {
    for _ in 0..5 {
        on_each(async |database| {
            let mut tasks = JoinSet::new();
            for url in vec![database.url.clone(); 8] {
                tasks.spawn(async move { save(&Store::open(&url).await.unwrap(), EDITED).await });
            }
            let mut revisions: Vec<_> =
                tasks.join_all().await.iter().map(|r| r.revision()).collect();
            revisions.sort();
            assert_eq!(revisions, [1, 2, 3, 4, 5, 6, 7, 8]);
        })
        .await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn of_saves_with_one_base_exactly_one_wins() {
    on_each(async |database| {
        let stores = [database.open().await, database.open().await];
        for change in [plan().if_absent(), plan().based_on(1)] {
            let mut tasks = JoinSet::new();
            for task in 0..16 {
                let store = stores[task % 2].clone();
                tasks.spawn(async move { store.save(&first(), change, EDITED).await });
            }
            let results = tasks.join_all().await;
            let errors: Vec<_> =
                results.iter().filter_map(|r| Some(r.as_ref().err()?.kind())).collect();
            assert_eq!(errors, [ErrorKind::Conflict; 15]);
        }
    })
    .await;
}

/// Web frameworks need futures that are `Send`.
#[tokio::test(flavor = "multi_thread")]
async fn every_call_can_be_spawned() {
    on_each(async |database| {
        let (url, overrides) = (database.url.clone(), first());
        let calls = async move {
            let store = Store::open(&url).await?;
            let saved = store.save(&overrides, plan(), EDITED).await?;
            store.rollback(&overrides, plan(), 1).await?;
            store.prompter(&overrides, USER).await?;
            store.get(USER, "plan").await?;
            store.get_by_id(USER, saved.row().id()).await?;
            store.list(USER).await?;
            store.history(USER, "plan", None, 1).await?;
            store.scan().next_page().await?;
            store.delete(plan()).await?;
            store.save(&overrides, shared(), EDITED).await?;
            store.publish(&overrides, shared(), 1, 10).await?;
            store.prompter_for(&overrides, Audience::user(USER).team("support")).await?;
            store.erase_user(USER).await?;
            store.prune_history(1, std::time::Duration::ZERO).await?;
            store.close().await;
            Store::open_read_only(&url).await?.count().await
        };
        assert_eq!(tokio::spawn(calls).await.unwrap().unwrap(), 0);
    })
    .await;
}

/// A server drops a request's future when its client hangs up.
#[tokio::test]
async fn a_dropped_save_holds_no_lock_and_leaves_no_half() {
    on_each(async |database| {
        let (store, overrides) = (database.open().await, first());
        for polls in 1..60 {
            let mut saving = Box::pin(store.save(&overrides, plan(), format!("Poll {polls}.")));
            let mut left = polls;
            std::future::poll_fn(|context| {
                left -= 1;
                match saving.as_mut().poll(context).is_ready() || left == 0 {
                    true => std::task::Poll::Ready(()),
                    false => std::task::Poll::Pending,
                }
            })
            .await;
        }
        // From another instance, which any lock that was left behind would block.
        let row = save(&database.open().await, EDITED).await;
        let history = store.history(USER, "plan", Some(row.revision()), 99).await.unwrap();
        assert_eq!(history.len() as u64, row.revision() - 1);
    })
    .await;
}

const WRITER_URL: &str = "PROMPT_STORE_TEST_WRITER_URL";
const PUBLISHED: &str = "published:";

/// Saves and publishes until it is killed, and prints each revision that the store acknowledged.
async fn write_for_ever(url: &str) -> ! {
    let (store, overrides) = (Store::open(url).await.unwrap(), first());
    let mut count = 0;
    loop {
        count += 1;
        let mark = format!("{}-{count}", std::process::id());
        let body = format!("{mark} {}", "padding ".repeat(2_000));
        let saved = store.save(&overrides, plan(), body).await.unwrap();
        // The other writer's draft may come first, and then this one is refused.
        let draft = store.save(&overrides, shared(), &mark).await.unwrap().row().revision();
        let mut line = format!("\nsaved {} {mark}\n", saved.row().revision());
        match store.publish(&overrides, shared(), draft, 100).await {
            Ok(_) => line += &format!("saved {draft} {PUBLISHED}{mark}\n"),
            Err(error) => assert_eq!(error.kind(), ErrorKind::Conflict),
        }
        std::io::stdout().write_all(line.as_bytes()).unwrap();
    }
}

/// Runs a writer in a new process, kills it once it has made `saves`, and returns all it printed.
fn run_and_kill(url: &str, saves: usize) -> Vec<(u64, String)> {
    let mut writer = Command::new(std::env::current_exe().unwrap())
        .args(["--exact", "concurrency::killed_processes_lose_no_acknowledged_revision"])
        .arg("--nocapture")
        .env(WRITER_URL, url)
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let lines = BufReader::new(writer.stdout.take().unwrap()).lines();
    let mut printed = lines.map_while(Result::ok).filter_map(|line| {
        let (revision, mark) = line.strip_prefix("saved ")?.split_once(' ')?;
        Some((revision.parse().ok()?, mark.to_owned()))
    });
    let mut acknowledged: Vec<_> = printed.by_ref().take(saves).collect();
    // So that kills land in different parts of a save.
    std::thread::sleep(std::time::Duration::from_micros(saves as u64 * 137));
    writer.kill().unwrap();
    writer.wait().unwrap();
    assert_eq!(acknowledged.len(), saves, "the writer failed");
    acknowledged.extend(printed);
    acknowledged
}

#[tokio::test]
async fn killed_processes_lose_no_acknowledged_revision() {
    if let Ok(url) = std::env::var(WRITER_URL) {
        write_for_ever(&url).await;
    }
    on_each(async |database| {
        let (mut acknowledged, mut published) = (HashMap::new(), HashMap::new());
        for round in 0..4 {
            let printed = std::thread::scope(|scope| {
                let writers = [20 + round, 30 + round]
                    .map(|saves| scope.spawn(move || run_and_kill(&database.url, saves)));
                writers.map(|writer| writer.join().unwrap())
            });
            for (revision, mark) in printed.into_iter().flatten() {
                let seen =
                    if mark.starts_with(PUBLISHED) { &mut published } else { &mut acknowledged };
                assert_eq!(seen.insert(revision, mark), None, "{revision} was given twice");
            }
        }

        let store = database.open().await;
        // A refused save takes the lock, so it waits out a commit that was on its way at the kill.
        store.save(&first(), plan().if_absent(), "x").await.unwrap_err();
        let row = store.get(USER, "plan").await.unwrap().unwrap();
        let history = store.history(USER, "plan", None, usize::MAX).await.unwrap();
        assert_eq!(history[0].body(), Some(row.body()));
        assert!(history.iter().map(|revision| revision.number()).eq((1..=row.revision()).rev()));
        for (revision, mark) in acknowledged {
            let body = history[history.len() - revision as usize].body().unwrap();
            assert_eq!(body.split(' ').next(), Some(&*mark));
        }

        store.save(&first(), shared().if_absent(), "x").await.unwrap_err();
        let mut history = store.history_for(&EVERYONE, "plan", None, usize::MAX).await.unwrap();
        history.retain(|revision| !revision.publications().is_empty());
        assert_eq!(history[0].body(), Some(&*text(&store, Audience::everyone()).await));
        assert!(!published.is_empty());
        for (number, mark) in published {
            let found = history.iter().find(|revision| revision.number() == number).unwrap();
            assert_eq!(found.body(), mark.strip_prefix(PUBLISHED));
        }
    })
    .await;
}
