//! Drives the router as an application would mount it.

mod access;
mod app;
mod graphql;
mod rest;
mod upgrades;
mod web;
