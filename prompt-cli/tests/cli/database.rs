use std::fs;

use typed_prompt::{Catalog, Overrides, catalog};
use typed_prompt_store::{Change, Store};

use crate::app::{Chat, v1, v2};
use crate::sandbox::Sandbox;

pub const DIFF: &str = "diff prompts.lock.json new.json --database sqlite:app.db";

/// Saves each (user, prompt, body) as the release with this catalog would.
fn save(url: &str, catalog: Catalog, rows: &[(&str, &str, &str)]) {
    let overrides = Overrides::builder(catalog).build().unwrap();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    runtime.block_on(async {
        let store = Store::open(url).await.unwrap();
        for &(user, prompt, body) in rows {
            store.save(&overrides, Change::new(user, prompt), body).await.unwrap();
        }
        store.close().await;
    });
}

fn save_with_first_release(url: &str) {
    let catalog = v1::catalog();
    let rows = [
        ("user-1", "plan", "Do: <<.Goal>>"),
        ("user-2", "plan", "Do: <<.Goal>>\n<<with .Deadline>>By <<.>><<end>>"),
        // It names the old field too, but an unedited copy follows the new default.
        ("user-3", "plan", catalog.get("plan").unwrap().default_body()),
        ("user-3", "chat", "{{ question }}?"),
    ];
    save(url, catalog.clone(), &rows);
}

/// The first release in production, and the manifest of the second.
pub fn deployed() -> Sandbox {
    let sandbox = Sandbox::new();
    save_with_first_release(&format!("sqlite:{}", sandbox.path("app.db").display()));
    sandbox.write("new.json", v2::catalog().manifest());
    sandbox
}

#[test]
fn a_renamed_field_names_the_one_row_that_breaks() {
    let sandbox = deployed();
    // `.ci/postgres` sets this, to a throw-away cluster.
    let postgres = std::env::var("TEST_POSTGRES_URL").ok();
    postgres.iter().for_each(|url| save_with_first_release(url));
    for url in postgres.as_deref().into_iter().chain(["sqlite:app.db"]) {
        let args = format!("diff prompts.lock.json new.json --database {url} --format json");
        let run = sandbox.run(&args).exits(1);
        let found = run.column("findings", &["verdict", "user", "prompt", "line"]);
        assert_eq!(found, ["outdated user-1 plan", "broken user-2 plan 2"]);
    }

    sandbox
        .run(DIFF)
        .exits(1)
        .prints("error: broken by this change: user `user-2`, prompt `plan`: `Plan` has no field")
        .prints("--> plan:2:9")
        .prints("checked 4 overrides: 1 broken by this change, 0 already broken, 1 outdated");
    sandbox.run(&format!("{DIFF} --format github")).prints("`Deadline` (line 2, column 9)%0A");
    let again = sandbox.run("diff new.json new.json --database sqlite:app.db");
    again.exits(0).prints("0 broken by this change, 1 already broken");
}

#[test]
fn check_gives_each_row_the_verdict_of_the_store() {
    let sandbox = deployed();
    let check = "check --database sqlite:app.db --format json";
    let run = sandbox.run(check).exits(0);
    assert_eq!((&run.json()["summary"]["checked"], &*run.err), (&4.into(), ""));

    sandbox.write("prompts.lock.json", catalog![v2::Plan].manifest());
    let expected = [
        "warning outdated user-1",
        "error unauthorized_variable user-2",
        "error unknown_prompt user-3",
    ];
    assert_eq!(
        sandbox.run(check).exits(1).column("findings", &["severity", "kind", "user"]),
        expected
    );

    let manifest = catalog![v1::Plan, Chat].manifest();
    let mut closed: serde_json::Value = manifest.parse().unwrap();
    closed["prompts"]["chat"]["options"]["overrides"] = "operator".into();
    let run = sandbox.write("prompts.lock.json", closed.to_string()).run(check).exits(1);
    assert_eq!(run.column("findings", &["kind", "prompt"]), ["forbidden chat"]);
}

#[test]
fn the_database_is_never_written() {
    let sandbox = deployed();
    let bytes = || fs::read(sandbox.path("app.db")).unwrap();
    let before = bytes();
    sandbox.run(DIFF).exits(1);
    sandbox.run("check --database sqlite:app.db?mode=rwc --manifest new.json").exits(1);
    assert!(bytes() == before, "the file changed");
    let logged = fs::metadata(sandbox.path("app.db-wal")).map_or(0, |log| log.len());
    assert_eq!(logged, 0);

    sandbox.run("check --database sqlite:missing.db").stops(2, "missing.db");
    assert!(!sandbox.path("missing.db").exists());
    sandbox.write("other.db", "").run("check --database sqlite:other.db").stops(2, "other.db");
    assert_eq!(sandbox.read("other.db"), "");
}

#[test]
fn a_password_is_never_printed() {
    // A server of the test's own, which hangs up on every client.
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let host = listener.local_addr().unwrap();
    std::thread::spawn(move || listener.incoming().for_each(drop));

    let sandbox = Sandbox::new();
    for args in [
        format!("check --database postgres://app:s3cret@{host}/app"),
        format!("check --database=postgres://app@{host}/app?password=s3cret"),
        format!("check --database postgres://app:s3cret/x@{host}/app"),
        format!("check --database mysql://app:s3cret@{host}/app"),
        format!("check postgres://app:s3cret@{host}/app"),
        format!("check --databse=postgres://app:s3cret@{host}/app"),
        format!("list --database=postgres://app:s3cret@{host}/app"),
        format!("list --database postgres://app:s3cret@{host}/app"),
        format!("diff a b postgres://app:s3cret@{host}/app"),
    ] {
        let run = sandbox.run(&args).stops(2, "error");
        assert!(!run.err.contains("s3cret"), "{}", run.err);
    }
}
