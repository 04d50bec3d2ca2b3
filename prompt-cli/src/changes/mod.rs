//! What differs between two catalogs, and whether it can break an override.

mod catalogs;
mod change;
mod fields;
mod reply;

pub use catalogs::between;
pub use change::Change;
