//! Drives the router as an application would mount it.

mod access;
mod app;
mod graphql;
mod markdown;
mod rest;
#[cfg(feature = "sandbox")]
mod sandbox;
mod upgrades;
mod web;
