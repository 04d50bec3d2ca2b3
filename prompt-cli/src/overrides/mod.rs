//! Existing overrides, and whether a release would use each.

pub mod database;
pub mod folder;

use crate::report::Finding;

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    /// The application renders it.
    Used,
    /// The application passes over it without harm: it is blank, or a file of no prompt.
    PassedOver,
    /// It stops the application's start-up, or is a stored row that is skipped.
    Refused,
}

pub struct Judgement {
    pub state: State,
    /// Why it is not used, or else warnings.
    pub findings: Vec<Finding>,
}
