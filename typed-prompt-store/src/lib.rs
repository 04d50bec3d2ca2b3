//! Overrides for [`typed_prompt`] in SQLite or PostgreSQL, with their history: each user's own, and
//! those that are [published](Store::publish) for a team or for everyone.
//!
//! ```
//! use typed_prompt_store::{Change, Store};
//! use typed_prompt::{Overrides, Prompt, catalog};
//!
//! #[derive(Prompt)]
//! #[prompt(source = "Goal: <<.Goal>>")]
//! struct Plan<'a> {
//!     goal: &'a str,
//! }
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let overrides = Overrides::builder(catalog![Plan<'_>]).build()?;
//! let store = Store::open("sqlite::memory:").await?;
//!
//! store.save(&overrides, Change::new("user-1", "plan"), "Now: <<upper .Goal>>").await?;
//!
//! let prompter = store.prompter(&overrides, "user-1").await?;
//! assert_eq!(prompter.render(&Plan { goal: "ship" })?, "Now: SHIP");
//! # Ok(())
//! # }
//! ```
//!
//! # Trust model
//!
//! - **Bodies** may be hostile. Each is checked and dry-run before it is saved, and again before a
//!   process first uses it.
//! - **User and team ids** come from your sign-in. The store keeps them apart, but does not know who
//!   is calling, or who may publish.
//!
//! Every `async` function needs a Tokio runtime with time and I/O enabled. The feature `tls` adds
//! TLS to PostgreSQL. The manual is `docs/store.md` in the repository.

mod audience;
mod cache;
mod change;
mod content;
mod database;
mod edit;
mod error;
mod forget;
mod history;
mod keys;
mod layers;
mod merge;
mod prompter;
mod publish;
mod row;
mod scan;
mod status;
mod store;
mod write;

pub use audience::Audience;
pub use change::Change;
pub use error::{Error, ErrorKind};
pub use history::{Publication, Revision};
pub use merge::Merge;
#[doc(hidden)]
pub use merge::three_way as __three_way;
pub use row::Row;
pub use scan::Scan;
pub use status::Status;
pub use store::Store;
pub use write::Saved;

// Runs the example in the manual.
#[cfg(doctest)]
#[doc = include_str!("../../docs/publishing.md")]
struct PublishingPage;

#[cfg(doctest)]
#[doc = include_str!("../../docs/guide.md")]
struct Guide;
