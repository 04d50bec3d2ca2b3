//! The bounds on a reply, on a schema, and on the work of matching the two.

/// The longest reply that is read, in bytes.
pub const MAX_REPLY_BYTES: usize = 8 << 20;
/// How deep a reply's lists and objects may nest. It is also serde_json's limit.
pub const MAX_DEPTH: usize = 127;

/// How deep a schema's types may nest, not counting recursion.
pub const MAX_SCHEMA_DEPTH: usize = 128;
/// The types, fields, constants and alternatives of a schema, once `allOf` is multiplied out.
pub const MAX_SCHEMA_PARTS: usize = 200_000;
/// More problems than these would not help a model to mend its reply.
pub const MAX_PROBLEMS: usize = 20;
/// The longest text that is searched for a name or a number.
pub const MAX_PROSE_BYTES: usize = 16 << 10;

/// The work allowed for a text, in values and bytes visited. Nested unions can take exponential
/// time to try, and this keeps the whole linear.
pub fn max_work(text: &str) -> usize {
    100_000 + 32 * text.len()
}
