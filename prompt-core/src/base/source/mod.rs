//! Template text: decoding it, and pointing into it.

mod decode;
mod span;

#[cfg(feature = "json")]
pub(crate) use decode::normalize;
pub use decode::{decode, most_encoded_bytes, to_unicode};
pub use span::File;
pub(crate) use span::{Name, Span};
