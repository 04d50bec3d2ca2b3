//! The template language behind `typed-prompt`.
//!
//! Depend on `typed-prompt` instead. Only what that crate re-exports is stable; the rest is public
//! so that the derives and the code they generate can reach it.
//!
//! A front end parses a template and lowers it to a [`Program`](ir::Program) and a list of typing
//! [`Step`](typing::Step)s, without knowing any type. The [`typing`] rules then run over the steps
//! and the prompt's [`Shape`](shape::Shape): in const evaluation for the derive, in [`validate`]
//! for an override. Generated code and the interpreter share [`runtime`] and [`functions`].

pub mod analysis;
pub mod data;
pub mod diagnostic;
pub mod dynamic;
pub mod functions;
mod go;
mod interpret;
pub mod ir;
#[cfg(feature = "jinja")]
mod jinja;
pub mod limits;
mod lower;
pub mod message;
pub mod names;
pub mod runtime;
#[cfg(feature = "scaffold")]
pub mod scaffold;
pub mod shape;
pub mod source;
pub mod spec;
pub mod typing;
pub mod validate;
