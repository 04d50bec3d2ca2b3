//! The reports of `check` and `diff`. Each entry is written when it is found, so that memory does
//! not grow with their number.

mod finding;
pub mod github;

use clap::ValueEnum;
use serde::Serialize;

use crate::failure::Result;
use crate::output::{Output, visible_json};
pub use finding::{Finding, Severity, Subject, Verdict};

/// Raised only when a key is removed or changes its meaning.
const JSON_FORMAT: u32 = 1;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    /// Text with excerpts
    Human,
    /// One JSON object
    Json,
    /// GitHub Actions annotations
    Github,
}

/// An item of a report, in each format. Text ends with a newline.
pub trait Entry: Serialize {
    fn human(&self) -> String;
    fn github(&self) -> String;
}

pub struct Report {
    out: Output,
    format: Format,
    /// How many entries the open list has, if one is open.
    entries: Option<u64>,
}

impl Report {
    pub fn new(format: Format) -> Self {
        let out = if format == Format::Human { Output::styled() } else { Output::exact() };
        Self { out, format, entries: None }
    }

    /// Starts the list that JSON calls `key`.
    pub fn list(&mut self, key: &str) -> Result<()> {
        match (self.format, self.entries.replace(0)) {
            (Format::Json, None) => {
                self.out.write(format!("{{\"format\":{JSON_FORMAT},\n\"{key}\":["))
            }
            (Format::Json, Some(_)) => self.out.write(format!("\n],\n\"{key}\":[")),
            (Format::Human, Some(1..)) => self.out.write("\n"),
            _ => Ok(()),
        }
    }

    pub fn add(&mut self, entry: &impl Entry) -> Result<()> {
        let before = self.entries.unwrap_or(0);
        self.entries = Some(before + 1);
        self.out.write(match self.format {
            Format::Human => entry.human(),
            Format::Github => entry.github(),
            Format::Json => {
                let comma = if before == 0 { "" } else { "," };
                format!("{comma}\n{}", visible_json(serde_json::to_string(entry))?)
            }
        })
    }

    pub fn finish(mut self, summary: &(impl Serialize + std::fmt::Display)) -> Result<()> {
        self.out.write(match self.format {
            Format::Human | Format::Github => format!("{summary}\n"),
            Format::Json => {
                format!("\n],\n\"summary\":{}}}\n", visible_json(serde_json::to_string(summary))?)
            }
        })
    }
}
