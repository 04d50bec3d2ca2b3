//! Writing the impls.
//!
//! All generated code sits in an anonymous const and reaches the library as `__tp`. It names
//! nothing from the prelude, and has no `unsafe`.

mod check;
mod data;
mod describe;
mod enumeration;
mod functions;
mod prompt;
mod read;
mod record;
mod render;
mod reply;
mod shrink;
mod tokens;
mod types;

pub use data::data;
pub use functions::functions;
pub use prompt::prompt;
