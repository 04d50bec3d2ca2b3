//! How a command ends, and the exit status of each ending.

use std::fmt::Display;
use std::process::ExitCode;

use typed_prompt::{DataError, ValidationError};

use crate::terminal::{self, visible};

pub type Result<T> = std::result::Result<T, Failure>;

/// The ending of a command that did its work.
#[derive(Clone, Copy)]
pub enum Outcome {
    Fine,
    Findings,
}

impl From<Outcome> for ExitCode {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Fine => Self::SUCCESS,
            Outcome::Findings => Self::FAILURE,
        }
    }
}

/// Why a command stopped.
pub struct Failure {
    /// Whole messages, each starting with `error:`.
    text: String,
    status: u8,
}

impl Failure {
    /// Wrong use, or I/O.
    pub fn usage(message: impl Display, help: impl Display) -> Self {
        let (message, help) = (message.to_string(), help.to_string());
        let text = format!("error: {}\n   = help: {}", visible(&message), visible(&help));
        Self { text, status: 2 }
    }

    /// Wrong use or I/O, in a message that holds its own fix.
    pub fn explained(message: impl Display) -> Self {
        Self { text: format!("error: {}", visible(&message.to_string())), status: 2 }
    }

    /// The mistakes in a manifest, a schema or data.
    pub fn in_file(label: &str, error: &DataError) -> Self {
        let texts = error.mistakes().iter().map(|mistake| {
            let separator = if mistake.path().is_empty() { "" } else { ": " };
            let message = format!("{label}: {}{separator}{}", mistake.path(), mistake.message());
            Self::usage(message, mistake.help()).text
        });
        Self { text: Vec::from_iter(texts).join("\n\n"), status: 2 }
    }

    /// A name that is no prompt's.
    pub fn unknown_prompt(error: &ValidationError, advice: &str) -> Self {
        let first = &error.diagnostics()[0];
        Self::usage(first.message(), format!("{advice}{}", first.help().unwrap_or_default()))
    }

    /// Diagnostics of a template, which display with their excerpts.
    pub fn in_template(diagnostics: impl Display) -> Self {
        Self { text: diagnostics.to_string(), status: 1 }
    }

    /// The same, as a fault of the input that the command was asked to judge.
    pub fn into_finding(self) -> Self {
        Self { status: 1, ..self }
    }

    /// Both messages, with the first's status.
    pub fn and(self, next: Self) -> Self {
        Self { text: format!("{}\n\n{}", self.text, next.text), ..self }
    }

    /// The same, as a fault of the model's endpoint.
    pub fn of_the_model(self) -> Self {
        Self { status: 3, ..self }
    }

    /// Ctrl-C, with the status that shells give it.
    pub fn interrupted() -> Self {
        Self { text: "stopped".to_owned(), status: 130 }
    }

    pub fn report(self) -> ExitCode {
        terminal::say(&self.text);
        ExitCode::from(self.status)
    }
}
