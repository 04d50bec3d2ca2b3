//! What the soundness test and the fuzz targets share: a generator of arbitrary templates, data for
//! them, and what must hold of any template that the check accepts. See docs/proof.md.

pub mod fields;
pub mod grammar;
pub mod oracle;
pub mod sample;
pub mod soundness;
