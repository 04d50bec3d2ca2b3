//! Writing to standard output.

use std::fmt::Write as _;
use std::io::{self, Write};

use anstream::AutoStream;

use crate::failure::{Failure, Result};
use crate::terminal::is_unsafe;

/// Standard output.
pub struct Output {
    /// `None` once the reader has gone. The command still runs to its end, so that its exit status
    /// is the verdict on all of its input.
    stream: Option<Box<dyn Write>>,
}

impl Output {
    /// Passes every byte through.
    pub fn exact() -> Self {
        Self { stream: Some(Box::new(io::stdout().lock())) }
    }

    /// Keeps colour only where it is wanted.
    pub fn styled() -> Self {
        Self { stream: Some(Box::new(AutoStream::auto(io::stdout().lock()))) }
    }

    pub fn write(&mut self, text: impl AsRef<[u8]>) -> Result<()> {
        let Some(stream) = &mut self.stream else { return Ok(()) };
        match stream.write_all(text.as_ref()).and_then(|()| stream.flush()) {
            Ok(()) => Ok(()),
            Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => {
                self.stream = None;
                Ok(())
            }
            Err(cause) => Err(Failure::usage(
                format!("cannot write to standard output: {cause}"),
                "check the file or program that it goes to",
            )),
        }
    }
}

/// The same JSON value, with escapes for the unsafe characters that serde_json leaves bare.
pub fn visible_json(json: serde_json::Result<String>) -> Result<String> {
    let json = json.map_err(|cause| Failure::explained(format!("cannot write JSON: {cause}")))?;
    let mut escaped = String::with_capacity(json.len());
    for c in json.chars() {
        if c >= '\u{7F}' && is_unsafe(c) {
            let _ = write!(escaped, "\\u{:04x}", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    Ok(escaped)
}
