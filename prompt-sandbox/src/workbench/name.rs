//! From the names of sets and the ids of users to names that every file system keeps apart.

use sha2::{Digest, Sha256};
use typed_prompt::__tooling::quoted;

use crate::error::{Error, Result};

const MAX_NAME_BYTES: usize = 100;

/// A set's name. Two that differ only in letter case would be one file on Windows and macOS, so
/// they are one set everywhere.
#[derive(Clone, Debug)]
pub struct SetName(String);

impl SetName {
    pub fn new(name: &str) -> Result<Self> {
        let fault = if is_device(name) {
            "Windows reserves it; choose another".to_owned()
        } else if !is_plain(name) {
            format!("use 1 to {MAX_NAME_BYTES} ASCII letters, digits, `-` and `_`")
        } else {
            return Ok(Self(name.to_owned()));
        };
        Err(Error::bad_request(format!("`{}` cannot name a set: {fault}", quoted(name))))
    }

    /// The set that a file holds, if its name is that of a set's file.
    pub fn of_file(file: &str) -> Option<Self> {
        Self::new(stem(file)?).ok()
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The same for all spellings of one name.
    pub fn key(&self) -> String {
        self.0.to_ascii_lowercase()
    }

    pub fn new_file(&self) -> String {
        format!("{}.json", self.0)
    }

    pub fn owns(&self, file: &str) -> bool {
        stem(file).is_some_and(|stem| stem.eq_ignore_ascii_case(&self.0))
    }
}

/// The name without `.json`, in any letter case.
pub fn stem(file: &str) -> Option<&str> {
    let (stem, extension) = file.rsplit_once('.')?;
    extension.eq_ignore_ascii_case("json").then_some(stem)
}

fn is_plain(name: &str) -> bool {
    (1..=MAX_NAME_BYTES).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_'))
}

/// Windows opens a device for these, whatever the extension.
fn is_device(name: &str) -> bool {
    matches!(
        name.to_ascii_lowercase().as_bytes(),
        b"con"
            | b"prn"
            | b"aux"
            | b"nul"
            | [b'c', b'o', b'm', b'0'..=b'9']
            | [b'l', b'p', b't', b'0'..=b'9']
    )
}

/// The folder of a user: their id if that is safe, or else a part of it, `+` and its hash. This is
/// a stored format.
pub fn user_folder(id: &str) -> Result<String> {
    if !(1..=255).contains(&id.len()) || id.contains(char::is_control) {
        let message = "the user's id is unusable; use 1 to 255 bytes without control characters";
        return Err(Error::bad_request(message));
    }
    if is_plain(id) && !is_device(id) && !id.contains(char::is_uppercase) {
        return Ok(id.to_owned());
    }
    let part = String::from_iter(id.chars().filter(char::is_ascii_alphanumeric).take(24));
    let hash = String::from_iter(Sha256::digest(id)[..16].iter().map(|byte| format!("{byte:02x}")));
    Ok(format!("{}+{hash}", part.to_ascii_lowercase()))
}
