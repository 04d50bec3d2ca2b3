//! One suite for both databases: SQLite always, and PostgreSQL if `TEST_POSTGRES_URL` is set.

mod concurrency;
mod databases;
mod history;
mod opening;
mod postgres;
mod prompter;
mod releases;
mod saving;
mod upgrades;
