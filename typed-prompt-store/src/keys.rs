//! The values that rows are found by. They are part of the stored format.

use sha2::{Digest, Sha256};
use typed_prompt::__tooling::prompt_key;

use crate::error::{Error, ErrorKind, Result};

/// Two ids fit well within a PostgreSQL index entry.
const MAX_ID_BYTES: usize = 255;

/// Refuses what the two databases would treat differently, or a terminal would obey.
pub(crate) fn check_id(what: &str, id: &str) -> Result<()> {
    let fault = if id.is_empty() {
        "is empty".to_owned()
    } else if id.len() > MAX_ID_BYTES {
        format!("is {} bytes long", id.len())
    } else if let Some((at, c)) = id.char_indices().find(|(_, c)| c.is_control()) {
        format!("has the control character U+{:04X} at byte {at}", u32::from(c))
    } else {
        return Ok(());
    };
    let fix = format!("use 1 to {MAX_ID_BYTES} bytes of text without control characters");
    Err(Error::new(ErrorKind::InvalidId, format!("the {what} {fault}; {fix}")))
}

/// One owner's place for one prompt, which holds at most one row.
pub(crate) struct Slot {
    pub owner: String,
    /// The name as a catalog compares it, so that a release may respell it and keep its rows.
    pub key: String,
}

impl Slot {
    pub fn new(owner: String, prompt: &str) -> Result<Self> {
        check_id("prompt name", prompt)?;
        Ok(Self { owner, key: prompt_key(prompt) })
    }
}

/// The number that writers of an owner's rows lock. Owners that share one merely take turns.
pub(crate) fn lock(owner: &str) -> i64 {
    Sha256::digest(owner).iter().take(8).fold(0, |lock, &byte| lock << 8 | i64::from(byte))
}

/// SHA-256, in hexadecimal.
pub(crate) fn hash(body: &str) -> String {
    format!("{:x}", Sha256::digest(body))
}
