//! Existing overrides, and what a release makes of each.

pub mod database;
pub mod folder;

use crate::report::Finding;

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    /// The application renders it.
    Used,
    /// The application passes over it without harm: it is blank, or a file of no prompt.
    Idle,
    /// It stops the application's start-up, or is a user's row that is skipped.
    Refused,
}

pub struct Judgement {
    pub state: State,
    /// Why it is not used, or else warnings.
    pub findings: Vec<Finding>,
}

impl Judgement {
    fn refused(finding: Finding) -> Self {
        Self { state: State::Refused, findings: vec![finding] }
    }
}
