//! The tests of prompt-reply, in one binary.

mod describing;
mod limits;
mod properties;
mod reading;
mod streams;
mod types;
