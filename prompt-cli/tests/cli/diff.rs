use serde_json::json;
use typed_prompt::catalog;

use crate::app::v2;
use crate::sandbox::Sandbox;

fn releases() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("new.json", v2::catalog().manifest());
    sandbox
}

#[test]
fn without_overrides_a_change_that_can_break_one_is_a_finding() {
    let sandbox = releases();
    let expected = "           identity: the default changed, first on line 2
can break  plan: the field `deadline` was removed (renamed to `due`?)
           plan: the field `due` is new (optional text)
           plan: the default changed, first on line 1

4 changes, of which 1 can break an override
add `--overrides DIR` or `--database URL` to see whether any does
";
    let old = sandbox.read("prompts.lock.json");
    assert_eq!(sandbox.pipe(&old, "diff - new.json").exits(1).out, expected);
    sandbox.run("diff new.json new.json").exits(0).prints("0 changes");

    let report = sandbox.run("diff prompts.lock.json new.json --format json").exits(1).json();
    let removed = json!({
        "prompt": "plan", "kind": "field_removed", "name": "deadline",
        "old": "optional text", "new": null, "can_break": true,
        "message": "the field `deadline` was removed (renamed to `due`?)",
    });
    let summary = json!({
        "changes": 4, "can_break": 1, "checked": null,
        "broken": 0, "already_broken": 0, "outdated": 0,
    });
    assert_eq!((&report["changes"][1], &report["summary"]), (&removed, &summary));
    let run = sandbox.run("diff prompts.lock.json new.json --format github");
    run.prints("::warning title=field_removed::plan: the field `deadline` was removed");
}

#[test]
fn files_are_checked_against_both_manifests() {
    let sandbox = releases();
    sandbox.write("a/plan.tmpl", "<<.Goal>>\n<<or .Deadline \"\">>").write("a/README.md", "Hello");
    sandbox.write("b/plan.tmpl", "<<.Gaol>>").write("b/identity.tmpl", "I am <<.Name>>.");
    sandbox.write("b/chat.j2", "{{ question }}").write("c/plan.tmpl", "<<.Goal>><<or .Due \"\">>");
    let diff = "diff prompts.lock.json new.json --format json --overrides b --overrides c";

    let run = sandbox.run(&format!("{diff} --overrides a")).exits(1);
    let mut found = run.column("findings", &["severity", "verdict", "file", "line"]);
    found.dedup();
    let expected = [
        "warning outdated b/identity.tmpl",
        "warning already_broken b/plan.tmpl 1",
        "error broken a/plan.tmpl 2",
    ];
    assert_eq!(found, expected);
    assert_eq!(sandbox.run(diff).exits(0).json()["summary"]["can_break"], 1);
    sandbox.run(&format!("{diff} --overrides missing")).stops(2, "cannot list the folder missing");
}

mod before {
    use typed_prompt::{Prompt, PromptData};

    #[derive(PromptData)]
    #[expect(dead_code)]
    pub enum Mood {
        Calm,
        Loud,
    }

    #[derive(Prompt)]
    #[prompt(source = "Hello", allow_unused)]
    pub struct Wide {
        pub task: crate::app::Task,
        pub count: u32,
        pub grown: Mood,
        pub shrunk: Mood,
        pub user_id: String,
    }

    #[derive(Prompt)]
    #[prompt(source = "<<.Text>>")]
    pub struct Strict {
        pub text: String,
    }

    #[derive(Prompt)]
    #[prompt(source = "Goodbye")]
    pub struct Gone;
}

mod after {
    use typed_prompt::{Prompt, PromptData};

    #[derive(PromptData)]
    #[expect(dead_code)]
    pub enum More {
        Shy,
        Calm,
        Loud,
    }

    #[derive(PromptData)]
    #[expect(dead_code)]
    pub enum Fewer {
        Calm,
    }

    #[derive(Prompt)]
    #[prompt(source = "Hello", allow_unused, syntax = "go", trim)]
    pub struct Wide {
        pub count: Option<u32>,
        pub grown: More,
        pub shrunk: Fewer,
        pub userid: String,
    }

    #[derive(Prompt)]
    #[prompt(source = "<<.Text>>", overrides = "none")]
    pub struct Strict {
        #[prompt(required)]
        pub text: String,
    }

    #[derive(Prompt)]
    #[prompt(source = "Welcome")]
    pub struct Fresh;
}

#[test]
fn each_kind_of_change_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("old", catalog![before::Wide, before::Strict, before::Gone].manifest());
    sandbox.write("new", catalog![after::Wide, after::Strict, after::Fresh].manifest());
    sandbox
        .write("o/gone.md", "Bye")
        .write("o/fresh.md", "<<.X>>")
        .write("o/strict.md", "<<.Text>>");
    let run = sandbox.run("diff old new --overrides o --format json").exits(1);
    let changes = [
        "fresh prompt_added false",
        "gone prompt_removed true",
        "strict option_changed overrides true",
        "strict field_required text true",
        "wide syntax_changed true",
        "wide option_changed trim false",
        "wide field_removed task true",
        "wide field_type_changed count true",
        "wide field_type_changed grown false",
        "wide field_type_changed shrunk true",
        "wide field_respelled userid false",
    ];
    assert_eq!(run.column("changes", &["prompt", "kind", "name", "can_break"]), changes);
    let broken = ["broken unauthorized_variable", "broken unknown_prompt", "broken forbidden"];
    assert_eq!(run.column("findings", &["verdict", "kind"]), broken);
}

#[test]
fn partials_are_compared() {
    let sandbox = Sandbox::new();
    for (name, partials) in [
        ("old", json!({ "kept": ["a", "b"], "gone": ["c"] })),
        ("new", json!({ "kept": ["a", "B"], "fresh": ["d"] })),
    ] {
        let mut manifest: serde_json::Value =
            serde_json::from_str(&sandbox.read("prompts.lock.json")).unwrap();
        manifest["prompts"]["identity"]["partials"] = partials;
        sandbox.write(name, manifest.to_string());
    }
    let run = sandbox.run("diff old new --format json").exits(1);
    let expected = ["partial_removed gone", "partial_changed kept", "partial_added fresh"];
    assert_eq!(run.column("changes", &["kind", "name"]), expected);
}

/// The manifest of a prompt with enums and functions, after `edit` has changed that prompt.
pub fn with_variants(edit: impl FnOnce(&mut serde_json::Value)) -> String {
    let manifest = include_str!("../../../tests/suite/fixtures/manifest-format-2.json");
    let mut manifest: serde_json::Value = manifest.parse().unwrap();
    edit(&mut manifest["prompts"]["run"]);
    manifest.to_string()
}

#[test]
fn variants_and_functions_are_compared() {
    let sandbox = Sandbox::new();
    sandbox.write("old", with_variants(|_| {}));
    let new = with_variants(|run| {
        let steps = &mut run["enums"][0]["variants"];
        steps[0]["fields"][0]["name"] = json!("file");
        steps[2]["name"] = json!("Jump");
        run["types"][0]["fields"][0]["required"] = json!(true);
        run["functions"][0]["parameters"][1]["type"] = json!("integer");
        run["functions"][1]["name"] = json!("length");
    });
    let expected = "\
can break  run: the field `steps[].path` of `Edit` was removed (renamed to `steps[].file`?)
           run: the field `steps[].file` of `Edit` is new (text)
           run: the field `goal` is no longer always required
can break  run: the field `steps` lost the variant `Move` (renamed to `Jump`?)
can break  run: the field `steps` has the new variant `Jump`
can break  run: the function `numbered` was `numbered(text: text, from: optional integer) -> text`, \
and is `numbered(text: text, from: integer) -> text`
can break  run: the function `size` was removed
           run: the function `length(text: untrusted text) -> integer` is new

8 changes";
    sandbox.write("new", new).run("diff old new").exits(1).prints(expected);
    let run = sandbox.run("diff new old --format json").exits(1);
    let changes = run.column("changes", &["kind", "name", "variant", "can_break"]);
    let expected = [
        "field_removed steps[].file Edit true",
        "field_added steps[].path Edit false",
        "field_required goal true",
        "variant_removed steps Jump true",
        "variant_added steps Move true",
    ];
    assert_eq!(changes[..5], expected);
}

#[test]
fn the_overrides_that_a_variant_or_a_function_breaks_are_named() {
    let sandbox = Sandbox::new();
    let covered = ["Edit", "Shell", "Move", "Ask", "Done"]
        .map(|name| format!("<<if eq . {name:?}>>a<<else>>"));
    let exhaustive = format!("{}<<unreachable $step>>{}", covered.concat(), "<<end>>".repeat(5));
    for (folder, body) in [
        ("covers", format!("<<range $step := .Steps>>{exhaustive}<<end>>")),
        ("reads", "<<range .Steps>><<if eq . \"Edit\">><<.Path>><<end>><<end>>".to_owned()),
        ("calls", "<<numbered .Repo>>".to_owned()),
    ] {
        sandbox.write(&format!("{folder}/run.tmpl"), format!("<<.Goal>>{body}"));
    }
    sandbox.write("old", with_variants(|_| {}));
    let broken_by = |edit: fn(&mut serde_json::Value)| {
        sandbox.write("new", with_variants(edit));
        let folders = "--overrides covers --overrides reads --overrides calls";
        let run = sandbox.run(&format!("diff old new {folders} --format json")).exits(1);
        run.column("findings", &["verdict", "file"])
    };
    let added = broken_by(|run| {
        run["enums"][0]["variants"].as_array_mut().unwrap().push(json!({ "name": "Wait" }));
    });
    assert_eq!(added, ["broken covers/run.tmpl"]);
    let renamed =
        broken_by(|run| run["enums"][0]["variants"][0]["fields"][0]["name"] = json!("file"));
    assert_eq!(renamed, ["broken reads/run.tmpl"]);
    let changed = broken_by(|run| run["functions"][0]["parameters"][0]["type"] = json!("integer"));
    assert_eq!(changed, ["broken calls/run.tmpl"]);
}
