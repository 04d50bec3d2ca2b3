//! The functions of the language.
//!
//! Each is one constant that holds its signature and its code. The check reads the signature; the
//! interpreter and generated code both call [`Function::call`]. The subject, the value that a pipe
//! carries, is always the first argument here, wherever a syntax writes it.

mod case;
mod collection;
mod escape;
mod format;
mod function;
#[cfg(feature = "jinja")]
mod jinja;
mod logic;
mod number;
mod signature;
mod text;

pub use collection::*;
pub use escape::*;
pub use format::*;
pub use function::Function;
use function::{Arguments, functions};
#[cfg(feature = "jinja")]
pub use jinja::*;
pub use logic::*;
pub use number::*;
pub(crate) use signature::{Keeps, Proof, Returns, Signature};
pub use text::*;
