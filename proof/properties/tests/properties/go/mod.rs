//! The Go style, against Go's own text/template and through the derive. `.ci/go` runs the tests
//! that need Go or build a crate; docs/proof.md has the methods and figures.

mod damage;
mod data;
mod derive;
mod differential;
mod documented;
mod generator;
mod oracle;

use typed_prompt::{Prompt, ValidationError};

use data::{Angle, Braces, Job};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Angle,
    Braces,
}

impl Style {
    fn delimiters(self) -> (&'static str, &'static str) {
        match self {
            Self::Angle => ("<<", ">>"),
            Self::Braces => ("{{", "}}"),
        }
    }

    fn refusal(self, body: &str) -> Option<ValidationError> {
        match self {
            Self::Angle => Angle::validate(body).err(),
            Self::Braces => Braces::validate(body).err(),
        }
    }

    /// What `body` renders as an override.
    fn render(self, body: &str, job: &Job) -> Result<String, ValidationError> {
        let output = match self {
            Self::Angle => Angle::validate(body)?.render(&Angle::from(job)),
            Self::Braces => Braces::validate(body)?.render(&Braces::from(job)),
        };
        Ok(output.unwrap_or_else(|error| panic!("{error}\n{body:?}")))
    }
}

/// The text around the first difference.
fn parting(ours: &str, other: &str, theirs: &str) -> String {
    let same = ours.chars().zip(theirs.chars()).take_while(|(a, b)| a == b).count();
    let near = |text: &str| String::from_iter(text.chars().skip(same.saturating_sub(20)).take(60));
    format!("ours: {:?}\n {other}: {:?}", near(ours), near(theirs))
}

/// Fails with the shortest of `failures`, if there are any.
#[track_caller]
fn assert_none(mut failures: Vec<String>) {
    failures.sort_by_key(String::len);
    let shortest = failures[..failures.len().min(12)].join("\n\n");
    assert!(failures.is_empty(), "{} failed; the shortest:\n\n{shortest}", failures.len());
}
