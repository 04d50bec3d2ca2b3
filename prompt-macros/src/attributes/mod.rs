//! Reading attributes: our own, serde's and doc comments.

mod doc;
mod entries;
mod example;
mod keys;
mod serde;
mod settings;

pub use doc::description;
pub use example::example;
pub use keys::Place;
pub use serde::{SerdeAttribute, SerdeAttributes};
pub use settings::Settings;
