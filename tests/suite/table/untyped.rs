//! Every row again, with a manifest and JSON in place of the Rust types: through `DynamicPrompt`,
//! and through the command itself if `TYPED_PROMPT_CLI` holds its path.

use std::process::{Command, Output};

use serde_json::{Value, json};
use typed_prompt::Catalog;

use super::refused_blocks;
use crate::scratch::Scratch;

/// The full and the empty data of `accepted!`.
fn data() -> [Value; 2] {
    [
        json!({
            "name": "Ada", "note": " a<b> & \"é\"\n", "count": 3, "ratio": 2.5, "done": true, "tags": ["x", "y", "z"],
            "tasks": [
                { "id": 1, "title": "Parse", "status": "Done", "owner": "Bo" },
                { "id": 2, "title": "Test", "status": "Running" },
            ],
            "status": "Done", "nick": "ace", "max_turns": 0, "user": { "name": "Eve", "team": "red" },
            "env": { "b": 2, "a": 1, "C": 3 }, "extra": { "s": "hi", "n": 7, "l": [1, "two", null] }, "page": "web",
        }),
        json!({
            "name": "", "note": "", "count": 0, "ratio": 0, "done": false, "tags": [], "tasks": [], "status": "Running",
            "env": {}, "extra": null, "page": "",
        }),
    ]
}

/// Runs the command in a folder with the manifest, `case.tmpl` and `data.json`.
fn command(manifest: &str, body: &str, data: &Value, arguments: &[&str]) -> Option<Output> {
    let program = std::env::var_os("TYPED_PROMPT_CLI")?;
    let scratch = Scratch::empty(&std::thread::current().name()?.replace(':', "-"));
    scratch.write("prompts.lock.json", manifest);
    scratch.write("case.tmpl", body);
    scratch.write("data.json", data.to_string());
    Some(Command::new(program).args(arguments).current_dir(&scratch.root).output().unwrap())
}

const RENDER: [&str; 4] = ["render", "case.tmpl", "--data", "data.json"];

#[track_caller]
pub fn assert_renders(manifest: &str, body: &str, expected: [&str; 2]) {
    let template =
        Catalog::from_manifest(manifest).unwrap().get("case").unwrap().validate(body).unwrap();
    for (data, expected) in data().iter().zip(expected) {
        assert_eq!(template.render(data).unwrap(), expected, "from the manifest: {body}");
        if let Some(output) = command(manifest, body, data, &RENDER) {
            assert_eq!(
                (output.status.code(), &output.stdout[..]),
                (Some(0), expected.as_bytes()),
                "{output:?}"
            );
        }
    }
    if let Some(output) = command(manifest, body, &Value::Null, &["check", "case.tmpl"]) {
        assert!(output.status.success(), "{output:?}");
    }
}

#[test]
fn each_refused_row_is_refused_in_the_same_words() {
    for block in refused_blocks() {
        let manifest = (block.manifest)();
        let catalog = Catalog::from_manifest(&manifest).unwrap();
        for &(body, ..) in block.rows {
            let typed = (block.validate)(body).unwrap();
            assert_eq!(catalog.get("case").unwrap().validate(body).unwrap_err(), typed);

            let expected = typed.to_string().replace(" case:", " case.tmpl:");
            for arguments in [&RENDER[..], &["check", "case.tmpl"]] {
                if let Some(Output { status, stdout, stderr }) =
                    command(&manifest, body, &data()[0], arguments)
                {
                    let said = String::from_utf8([stdout, stderr].concat()).unwrap();
                    assert!(
                        status.code() == Some(1) && said.contains(&expected),
                        "{arguments:?} {body:?}\n{said}"
                    );
                }
            }
        }
    }
}
