//! Bounds the requests to the model that are under way.

use std::sync::{Arc, Mutex, PoisonError};

use crate::error::{Code, Error, Result};

const MAX_RUNS: usize = 64;
const MAX_RUNS_OF_A_USER: usize = 4;

/// The user of each run.
#[derive(Clone, Default)]
pub struct Slots(Arc<Mutex<Vec<String>>>);

pub struct Slot {
    slots: Slots,
    user: String,
}

impl Slots {
    pub fn take(&self, user: &str) -> Result<Slot> {
        let mut runs = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let message = if runs.iter().filter(|other| *other == user).count() >= MAX_RUNS_OF_A_USER {
            format!("you have {MAX_RUNS_OF_A_USER} runs under way; stop one, or wait for it")
        } else if runs.len() >= MAX_RUNS {
            format!("the server has {MAX_RUNS} runs under way; try again in a moment")
        } else {
            runs.push(user.to_owned());
            return Ok(Slot { slots: self.clone(), user: user.to_owned() });
        };
        Err(Error::new(Code::Busy, message))
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        let mut runs = self.slots.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(at) = runs.iter().position(|user| *user == self.user) {
            runs.swap_remove(at);
        }
    }
}
