//! Per-user overrides on SQLite: a refused save, a good one, a conflict and a rollback.
//!
//! `cargo run -p typed-prompt-store --example per_user [sqlite:prompts.db]`

use typed_prompt::{Overrides, Prompt, catalog};
use typed_prompt_store::{Change, Store};

/// Asks for the next step.
#[derive(Prompt)]
#[prompt(source = "Plan the next step towards: <<.Goal>>")]
struct Plan<'a> {
    /// What the user asked for.
    #[prompt(required)]
    goal: &'a str,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let url = std::env::args().nth(1).unwrap_or_else(|| "sqlite::memory:".to_owned());
    let store = Store::open(&url).await?;
    let overrides = Overrides::builder(catalog![Plan<'_>]).build()?;
    let change = Change::new("user-1", "plan");

    if let Err(error) = store.save(&overrides, change, "List three steps to <<.Gaol>>").await {
        println!("{error}\n");
    }
    let first = store.save(&overrides, change, "List three steps to <<.Goal>>").await?;
    let first = first.row().revision();

    // Two editors opened the same revision. The second to save is told, and overwrites nothing.
    store.save(&overrides, change.based_on(first), "List five steps to <<.Goal>>").await?;
    if let Err(error) = store.save(&overrides, change.based_on(first), "Do: <<.Goal>>").await {
        println!("{error}\n");
    }

    store.rollback(&overrides, change.author("support"), first).await?;
    for revision in store.history("user-1", "plan", None, 3).await? {
        let body = revision.body().unwrap_or("(deleted)");
        println!("revision {} by {}: {body}", revision.number(), revision.author());
    }
    println!();

    // Take one prompter at the start of each run, and keep it until the run ends.
    for user in ["user-1", "user-2"] {
        let prompter = store.prompter(&overrides, user).await?;
        println!("{user}: {}", prompter.render(&Plan { goal: "ship the release" })?);
    }
    store.close().await;
    Ok(())
}
