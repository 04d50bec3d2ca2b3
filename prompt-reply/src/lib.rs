//! Reads a language model's reply as a Rust type.
//!
//! The parser reads what models really write, guided by the type's schema, and lists each repair.
//! It never guesses where data could be lost or invented: then it gives an error, with feedback to
//! send back to the model.
//!
//! ```
//! # use prompt_reply as reply;
//! #[derive(Debug, serde::Deserialize, schemars::JsonSchema)]
//! struct Verdict {
//!     reasoning: String,
//!     safe: bool,
//! }
//!
//! let read = reply::parse::<Verdict>("Sure! {reasoning: 'it only reads', Safe: True}")?;
//! assert!(read.value().safe);
//! assert!(!read.repairs().is_empty());
//!
//! let error = reply::parse::<Verdict>(r#"{"reasoning": "it only reads"}"#).unwrap_err();
//! assert!(error.feedback().contains("`safe` is missing"));
//! # Ok::<(), reply::ReplyError>(())
//! ```
//!
//! The manual is `docs/replies.md` in the repository.

mod afterword;
mod answer;
mod coerce;
mod error;
mod exact;
mod fold;
mod format;
mod limits;
mod parse;
mod partial;
mod place;
mod provider;
mod read;
mod repair;
mod reply_schema;
mod schema;
mod stream;

pub use error::{Problem, ReplyError, ReplyErrorKind, SchemaError};
pub use limits::{MAX_DEPTH, MAX_REPLY_BYTES};
pub use parse::Reply;
pub use provider::OutputSetting;
pub use repair::{Repair, RepairKind};
pub use reply_schema::{ReplySchema, ReplyType, format, parse};
pub use schemars::{self, JsonSchema};
pub use stream::ReplyStream;
