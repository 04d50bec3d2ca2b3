//! The template language behind `typed-prompt`.
//!
//! Depend on `typed-prompt` instead. Only what that crate re-exports is stable; the rest is public
//! so that the derives and the code they generate can reach it.
//!
//! A front end parses a template and lowers it to a [`Program`](ir::Program) and a list of typing
//! [`Step`](typing::Step)s, without knowing any type. The [`typing`] rules then run over the steps
//! and the prompt's [`Shape`](shape::Shape): in const evaluation for the derive, in [`validate`]
//! for an override. Generated code and the interpreter share [`runtime`] and [`functions`].

// The derives' own copy of this crate is on the critical path of a cold build, so it leaves out
// what they never call.
#![cfg_attr(not(feature = "run-time"), allow(dead_code, unused_imports))]

pub mod analysis;
#[cfg(feature = "run-time")]
pub mod data;
pub mod diagnostic;
#[cfg(feature = "run-time")]
pub mod dynamic;
pub mod functions;
mod go;
#[cfg(feature = "run-time")]
mod interpret;
pub mod ir;
#[cfg(feature = "jinja")]
mod jinja;
pub mod limits;
mod lower;
#[cfg(feature = "run-time")]
pub mod message;
pub mod names;
pub mod runtime;
#[cfg(feature = "scaffold")]
pub mod scaffold;
pub mod shape;
pub mod source;
pub mod spec;
pub mod typing;
#[cfg(feature = "run-time")]
pub mod validate;
