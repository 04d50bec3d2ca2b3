//! What the fuzz targets share. They see typed-prompt as its users do. `fuzz/run` runs them.

pub mod dynamic;
pub mod fields;
pub mod grammar;
pub mod mutate;
pub mod promises;
pub mod templates;
