//! Compares a prompt's messages with a file in `tests/snapshots`.
//!
//! `UPDATE_SNAPSHOTS=1 cargo test -p agent-prompts` rewrites the files.

use std::path::{Path, PathBuf};
use std::{env, fs};

use typed_prompt::Prompt;

fn in_package(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn is_updating() -> bool {
    env::var_os("UPDATE_SNAPSHOTS").is_some()
}

/// Checks `prompt` against its snapshot, and its default template against itself as an override.
///
/// `case` is the prompt's name, with `.variant` after it if the prompt has several snapshots.
#[track_caller]
pub fn check<P: Prompt>(case: &str, prompt: &P) {
    let messages = prompt.messages();

    let name = case.split_once('.').map_or(case, |(name, _)| name);
    let read = |extension| fs::read_to_string(in_package(&format!("templates/{name}.{extension}")));
    let body = read("tmpl").or_else(|_| read("j2")).expect("a template of the prompt's name");
    let template = P::validate(body).unwrap_or_else(|error| panic!("{error}"));
    assert!(template.warnings().is_empty(), "{:?}", template.warnings());
    assert_eq!(template.render(prompt).unwrap(), prompt.render());
    assert_eq!(template.messages(prompt).unwrap(), messages);

    let mut actual = String::new();
    for message in &messages {
        let mark = if message.is_cache_breakpoint() { ", cache" } else { "" };
        actual += &format!("======== {}{mark}\n{message}\n", message.role());
    }
    let path = in_package(&format!("tests/snapshots/{case}.txt"));
    if is_updating() {
        fs::write(&path, &actual).unwrap();
    }
    // Git may check the files out with CRLF.
    let expected = fs::read_to_string(&path).unwrap_or_default().replace("\r\n", "\n");
    assert!(actual == expected, "`{case}` changed; UPDATE_SNAPSHOTS=1 accepts this:\n{actual}");
}

#[test]
fn every_template_has_a_snapshot() {
    for entry in fs::read_dir(in_package("templates")).unwrap() {
        let template = entry.unwrap().path();
        let snapshot = in_package("tests/snapshots").join(template.file_name().unwrap());
        // During an update, another test may not have written the file yet.
        let is_covered = is_updating() || snapshot.with_extension("txt").exists();
        assert!(template.is_dir() || is_covered, "{template:?} has no snapshot");
    }
}
