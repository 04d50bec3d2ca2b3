//! Crates that a test writes and builds.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

pub struct Crate(PathBuf);

impl Crate {
    /// A package with no sources yet, which depends on the checkout, serde_json and `dependencies`.
    pub fn new(name: &str, dependencies: &str) -> Self {
        let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("scratch").join(name);
        if root.exists() {
            fs::remove_dir_all(&root).unwrap();
        }
        fs::create_dir_all(root.join("src")).unwrap();
        let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap();
        // The checkout's versions are the ones that are already downloaded.
        fs::copy(checkout.join("Cargo.lock"), root.join("Cargo.lock")).unwrap();
        let manifest = format!(
            "[package]\nname = {name:?}\nedition = \"2024\"\n\n[dependencies]\n\
             typed-prompt.path = {checkout:?}\nserde_json = \"1\"\n{dependencies}\n\n\
             [profile.dev]\ndebug = false\n\n[workspace]\nresolver = \"3\"\n"
        );
        let package = Self(root);
        package.write("Cargo.toml", &manifest);
        package
    }

    pub fn write(&self, path: &str, text: &str) {
        fs::write(self.0.join(path), text).unwrap();
    }

    /// The dependencies are built once, in the folder that the suite's scratch crates use too.
    pub fn cargo(&self, arguments: &[&str]) -> Output {
        let mut command = Command::new(env!("CARGO"));
        command.args(arguments).args(["--offline", "--quiet"]).current_dir(&self.0);
        command.env("CARGO_TARGET_DIR", self.0.with_file_name("target"));
        command.env("CARGO_INCREMENTAL", "0").output().unwrap()
    }

    /// The text of each error of a `cargo check`.
    pub fn errors(&self) -> Vec<String> {
        let Output { stdout, stderr, status } = self.cargo(&["check", "--message-format=json"]);
        let events = serde_json::Deserializer::from_slice(&stdout).into_iter::<serde_json::Value>();
        let messages = events.map(|event| event.unwrap()["message"].take());
        let errors = messages.filter(|message| message["level"] == "error");
        let errors = Vec::from_iter(errors.map(|error| error["message"].as_str().unwrap().into()));
        assert_eq!(status.success(), errors.is_empty(), "{}", String::from_utf8_lossy(&stderr));
        errors
    }
}
