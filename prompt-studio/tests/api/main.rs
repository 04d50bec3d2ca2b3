//! Drives the router as an application would mount it.

mod access;
mod app;
mod assist;
mod database;
mod graphql;
mod markdown;
mod postgres;
mod publishing;
mod rest;
#[cfg(feature = "sandbox")]
mod sandbox;
mod upgrades;
mod web;
