//! The time of `Store::prompter` for a user with 40 overrides, among 1,000 and 100,000 users: alone,
//! and with all 40 also published for everyone and for each team of 100 users.
//!
//! `cargo bench -p typed-prompt-store`; under `.ci/postgres` it measures PostgreSQL too.

use std::error::Error;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

use sqlx::{AssertSqlSafe, Connection, PgConnection, SqliteConnection};
use tracing::{Event, Metadata, span, subscriber::Interest};
use typed_prompt::{Overrides, Prompt, catalog};
use typed_prompt_store::{Audience, Change, Store};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const SIZES: [usize; 2] = [1_000, 100_000];
/// So many users, spread evenly, have all 40 prompts. The others have three.
const FULL_USERS: usize = 1_000;
const TEAM_SIZE: usize = 100;
const ROUNDS: usize = 5;
const PADDING: &str = "Think step by step. ";

macro_rules! prompts {
    ($($name:ident)+) => {
        $(
            #[derive(Prompt)]
            #[prompt(source = "Goal: <<.Goal>>")]
            struct $name {
                goal: &'static str,
            }
        )+
        fn overrides() -> Result<Overrides> {
            Ok(Overrides::builder(catalog![$($name),+]).build()?)
        }
    };
}

prompts! {
    P00 P01 P02 P03 P04 P05 P06 P07 P08 P09 P10 P11 P12 P13 P14 P15 P16 P17 P18 P19
    P20 P21 P22 P23 P24 P25 P26 P27 P28 P29 P30 P31 P32 P33 P34 P35 P36 P37 P38 P39
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    tracing::subscriber::set_global_default(QueryCounter)?;
    let folder = tempfile::tempdir()?;
    let files = SIZES.map(|users| format!("sqlite:{}/{users}.db", folder.path().display()));
    compare("SQLite", &files).await?;

    let Ok(url) = std::env::var("TEST_POSTGRES_URL") else { return Ok(()) };
    let schemas = SIZES.map(|users| format!("bench_{}_{users}", std::process::id()));
    for schema in &schemas {
        execute(&url, format!("CREATE SCHEMA {schema}")).await?;
    }
    let joint = if url.contains('?') { '&' } else { '?' };
    let urls =
        schemas.each_ref().map(|schema| format!("{url}{joint}options[search_path]={schema}"));
    let result = compare("PostgreSQL", &urls).await;
    execute(&url, format!("DROP SCHEMA {} CASCADE", schemas.join(", "))).await?;
    result
}

async fn compare(name: &str, urls: &[String; 2]) -> Result<()> {
    let overrides = overrides()?;
    let stores =
        [fill(&urls[0], SIZES[0], &overrides).await?, fill(&urls[1], SIZES[1], &overrides).await?];

    let alone = measure(&stores, &overrides).await?;
    for (url, (store, users)) in urls.iter().zip(stores.iter().zip(SIZES)) {
        publish(url, store, users / TEAM_SIZE, &overrides).await?;
    }
    let layered = measure(&stores, &overrides).await?;

    COUNTING.store(true, SeqCst);
    stores[1].prompter_for(&overrides, member(100)).await?;
    // SQLite's thread may log a query after it has answered.
    tokio::time::sleep(Duration::from_millis(100)).await;
    COUNTING.store(false, SeqCst);

    println!("{name}: statements for each prompter, with any COMMIT: {}", QUERIES.swap(0, SeqCst));
    for (what, [small, large]) in [("own rows", alone), ("three layers", layered)] {
        let ratio = large.div_duration_f64(small);
        println!("  {what:12}  median {small:.2?} and {large:.2?} for {SIZES:?} users: {ratio:.2}");
    }
    let ratios = [0, 1].map(|size| layered[size].div_duration_f64(alone[size]));
    println!("  three layers over own rows: {ratios:.2?}");
    for store in stores {
        store.close().await;
    }
    Ok(())
}

fn member(number: usize) -> Audience {
    Audience::user(format!("user-{number}")).team(number.div_ceil(TEAM_SIZE).to_string())
}

/// The median for each size. They take turns, so that noise falls on both alike.
async fn measure(stores: &[Store; 2], overrides: &Overrides) -> Result<[Duration; 2]> {
    let mut times: [Vec<Duration>; 2] = Default::default();
    for call in 0..ROUNDS * FULL_USERS {
        for ((store, users), times) in stores.iter().zip(SIZES).zip(&mut times) {
            let audience = member((call * 617 % FULL_USERS + 1) * (users / FULL_USERS));
            let start = Instant::now();
            let prompter = store.prompter_for(overrides, audience).await?;
            times.push(start.elapsed());
            assert!(prompter.render(&P39 { goal: "ship" })?.starts_with("p39: ship"));
        }
    }
    Ok(times.map(|mut times| {
        times.sort();
        times[times.len() / 2]
    }))
}

/// Publishes every prompt for everyone and for one team, and copies that team's rows to the others.
async fn publish(url: &str, store: &Store, teams: usize, overrides: &Overrides) -> Result<()> {
    for audience in [Audience::everyone(), Audience::everyone().team("x")] {
        for prompt in overrides.catalog().iter() {
            let change = Change::of(&audience, prompt.name(), "publisher");
            let body = format!("{audience:?} {}: <<.Goal>>\n{}", prompt.name(), PADDING.repeat(50));
            store.save(overrides, change, body).await?;
            store.publish(overrides, change, 1, 100).await?;
        }
    }
    let live =
        "prompt_key, percent, prompt, revision, author, published_at, syntax, default_hash, body";
    for (table, columns) in [("prompt_store_published", live), ("prompt_store_versions", "version")]
    {
        let sql = format!(
            "WITH RECURSIVE teams (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM teams WHERE n < {teams}) \
             INSERT INTO {table} (owner, {columns}) \
             SELECT rtrim(owner, 'x') || n, {columns} FROM {table} CROSS JOIN teams WHERE owner LIKE '%:x'"
        );
        execute(url, sql).await?;
    }
    execute(url, "ANALYZE".to_owned()).await
}

/// Saves one user's rows and copies them to the others in SQL, as a save each would take minutes.
async fn fill(url: &str, users: usize, overrides: &Overrides) -> Result<Store> {
    let store = Store::open(url).await?;
    for prompt in overrides.catalog().iter() {
        let body = format!("{}: <<.Goal>>\n{}", prompt.name(), PADDING.repeat(50));
        store.save(overrides, Change::new("model", prompt.name()), body).await?;
    }
    let columns = "prompt_key, prompt, revision, author, created_at, updated_at, syntax, \
                   default_hash, body";
    let step = users / FULL_USERS;
    // Prompt by prompt, so that a user's rows lie apart as they do after years of edits.
    for number in 0..40 {
        let step = if number < 3 { 1 } else { step };
        let sql = format!(
            "WITH RECURSIVE users (n) AS \
                 (SELECT {step} UNION ALL SELECT n + {step} FROM users WHERE n < {users}) \
             INSERT INTO prompt_store_overrides (user_id, {columns}) \
             SELECT 'user-' || n, {columns} FROM prompt_store_overrides CROSS JOIN users \
             WHERE user_id = 'model' AND prompt_key = 'p{number:02}'"
        );
        execute(url, sql).await?;
    }
    if !url.starts_with("sqlite:") {
        // What autovacuum would have done by itself in time.
        execute(url, "VACUUM ANALYZE prompt_store_overrides".to_owned()).await?;
    }
    Ok(store)
}

async fn execute(url: &str, sql: String) -> Result<()> {
    let sql = sqlx::raw_sql(AssertSqlSafe(sql));
    if url.starts_with("sqlite:") {
        sql.execute(&mut SqliteConnection::connect(url).await?).await?;
    } else {
        sql.execute(&mut PgConnection::connect(url).await?).await?;
    }
    Ok(())
}

static COUNTING: AtomicBool = AtomicBool::new(false);
static QUERIES: AtomicUsize = AtomicUsize::new(0);

/// Counts the event that sqlx emits for each statement.
struct QueryCounter;

impl tracing::Subscriber for QueryCounter {
    fn register_callsite(&self, _: &'static Metadata<'static>) -> Interest {
        Interest::sometimes()
    }
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        COUNTING.load(SeqCst) && metadata.target() == "sqlx::query"
    }
    fn event(&self, _: &Event<'_>) {
        QUERIES.fetch_add(1, SeqCst);
    }
    fn new_span(&self, _: &span::Attributes<'_>) -> span::Id {
        span::Id::from_u64(1)
    }
    fn record(&self, _: &span::Id, _: &span::Record<'_>) {}
    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}
    fn enter(&self, _: &span::Id) {}
    fn exit(&self, _: &span::Id) {}
}
