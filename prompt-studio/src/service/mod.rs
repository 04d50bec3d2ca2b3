//! All that the studio does. REST and GraphQL only translate.
//!
//! Every call is a method of a [`Viewer`] or an [`Editor`], which exist only for a caller with the
//! privilege and reach only the overrides that it is for.

mod edit;
mod markers;
pub mod model;
mod queue;
mod scope;
mod standing;
mod tokens;
mod view;

pub use edit::{Base, Draft, Editor};
pub use scope::{Scope, Service, Target};
pub use view::Viewer;
