//! What the fuzz targets share. They see typed-prompt as its users do. `proof/fuzz/run` runs them.

pub mod cost;
pub mod dynamic;
pub mod grammar;
pub mod mutate;
pub mod promises;
pub mod templates;
