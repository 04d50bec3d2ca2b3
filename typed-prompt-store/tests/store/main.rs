//! One suite for both databases: SQLite always, and PostgreSQL if `TEST_POSTGRES_URL` is set.

mod concurrency;
mod databases;
mod forgetting;
mod history;
mod migrating;
mod opening;
mod postgres;
mod prompter;
mod publishing;
mod releases;
mod saving;
mod upgrades;
