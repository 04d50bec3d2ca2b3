//! Crates that tests write and build, for what only a real build can show.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

pub const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");

pub struct Scratch {
    pub root: PathBuf,
}

impl Scratch {
    pub fn empty(name: &str) -> Self {
        let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("scratch").join(name);
        if root.exists() {
            fs::remove_dir_all(&root).unwrap();
        }
        fs::create_dir_all(&root).unwrap();
        Self { root }
    }

    /// A folder for a crate.
    pub fn folder(name: &str) -> Self {
        let scratch = Self::empty(name);
        // The checkout's versions are the ones that are already downloaded.
        scratch.write("Cargo.lock", fs::read(Path::new(CHECKOUT).join("Cargo.lock")).unwrap());
        scratch
    }

    /// A package that depends on the checkout.
    pub fn package(name: &str) -> Self {
        let scratch = Self::folder(name);
        let dependencies = format!("typed-prompt.path = {CHECKOUT:?}\nserde_json = \"1\"");
        scratch.write("Cargo.toml", manifest(name, &dependencies) + WORKSPACE);
        scratch
    }

    /// A package that depends on the checkout and on serde's derives.
    pub fn package_with_serde(name: &str) -> Self {
        let scratch = Self::folder(name);
        let serde = r#"serde = { version = "1", features = ["derive"] }"#;
        let dependencies = format!("typed-prompt.path = {CHECKOUT:?}\n{serde}");
        scratch.write("Cargo.toml", manifest(name, &dependencies) + WORKSPACE);
        scratch
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// All scratch crates share one target folder, so the dependencies are built once.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO"));
        command
            .args(arguments)
            .current_dir(&self.root)
            .env("CARGO_TARGET_DIR", self.root.with_file_name("target"))
            .env("CARGO_INCREMENTAL", "0")
            .env("CARGO_TERM_COLOR", "never");
        command
    }

    /// What the program prints.
    #[track_caller]
    pub fn run(&self) -> String {
        succeed(&mut self.command(&["run", "--offline", "--quiet"]))
    }

    /// The text of each error of a `cargo check`.
    #[track_caller]
    pub fn errors(&self) -> Vec<String> {
        let mut check = self.command(&["check", "--offline", "--quiet", "--message-format=json"]);
        let Output { status, stdout, stderr } = check.output().unwrap();
        let (stdout, stderr) = (String::from_utf8_lossy(&stdout), String::from_utf8_lossy(&stderr));
        let events = stdout.lines().map(|line| line.parse::<serde_json::Value>().unwrap());
        let errors: Vec<_> = events
            .filter(|event| event["message"]["level"] == "error")
            .map(|event| event["message"]["message"].as_str().unwrap().to_owned())
            .collect();
        let crashed = stderr.contains("signal:") || stdout.contains("derive panicked");
        assert!(!crashed && status.success() == errors.is_empty(), "{stderr}\n{errors:#?}");
        errors
    }
}

/// Ends a manifest, so that Cargo does not take the checkout above it for its workspace.
pub const WORKSPACE: &str = "\n[profile.dev]\ndebug = false\n\n[workspace]\nresolver = \"3\"\n";

pub fn manifest(name: &str, dependencies: &str) -> String {
    format!("[package]\nname = {name:?}\nedition = \"2024\"\n\n[dependencies]\n{dependencies}\n")
}

#[track_caller]
pub fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The line of `file` that a compiler error shows: 0 if it names the file as a whole.
pub fn line_in(error: &str, file: &str) -> Option<usize> {
    let (_, after) = error.split_once(&format!("--> {file}"))?;
    Some(after.split(':').nth(1).and_then(|line| line.parse().ok()).unwrap_or(0))
}
