//! The Go program in `properties/go`, as one process that answers case after case.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde::Deserialize;
use serde_json::json;

use super::Style;
use super::data::Job;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Rendered,
    /// It rendered, but not as UTF-8.
    Bytes,
    ParseError,
    RunError,
}

#[derive(Deserialize)]
pub struct Answer {
    pub outcome: Outcome,
    /// The output, or the error.
    pub text: String,
    /// What Go's parser found in the template.
    pub constructs: Vec<String>,
}

pub struct Go {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Go {
    pub fn start() -> Self {
        let mut process = Command::new("go")
            .args(["run", "."])
            .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/go"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("`go` is not on the PATH; `.ci/go` installs it and runs this test");
        Self { answers: BufReader::new(process.stdout.take().unwrap()), process }
    }

    pub fn render(&mut self, style: Style, body: &str, job: &Job) -> Answer {
        let (open, close) = style.delimiters();
        let request = json!({ "body": body, "open": open, "close": close, "data": job });
        let (requests, mut line) = (self.process.stdin.as_mut().unwrap(), String::new());
        requests.write_all(format!("{request}\n").as_bytes()).expect("the Go program has ended");
        self.answers.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap_or_else(|_| panic!("Go gave no answer to {request}"))
    }
}

impl Drop for Go {
    /// Waiting closes its input, which ends it.
    fn drop(&mut self) {
        let _ = self.process.wait();
    }
}
