//! All that the studio does. REST and GraphQL only translate.
//!
//! Every call is a method of a [`Viewer`] or an [`Editor`], which exist only for a caller with the
//! privilege and know no other user's id.

mod edit;
mod markers;
pub mod model;
mod queue;
mod scope;
mod tokens;
mod view;

pub use edit::{Base, Draft, Editor};
pub use scope::{Scope, Service};
pub use view::Viewer;
