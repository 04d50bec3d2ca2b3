//! The script of the workflow in docs/drift.md, run as GitHub would on a pull request.

use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::app::{v1, v2};
use crate::sandbox::{Run, Sandbox};

fn shell(sandbox: &Sandbox, script: &str) -> Command {
    let programs = Path::new(env!("CARGO_BIN_EXE_typed-prompt")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let mut bash = Command::new("bash");
    bash.args(["-e", "-c", script]).current_dir(sandbox.path("repository")).env_clear();
    bash.env("PATH", path).env("RUNNER_TEMP", sandbox.path("")).env("GIT_CONFIG_NOSYSTEM", "1");
    bash.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    bash
}

fn commit(sandbox: &Sandbox, file: &str, content: &str) {
    sandbox.write(&format!("repository/{file}"), content);
    let script =
        "git init; git add .; git -c user.name=Test -c user.email=test@example.test commit -m Next";
    Run::of(&mut shell(sandbox, script), "").exits(0);
}

fn check(sandbox: &Sandbox, folder: &str) -> Run {
    let page = include_str!("../../../docs/drift.md");
    let yaml = page.split_once("```yaml\n").unwrap().1.split_once("```").unwrap().0;
    let workflow: Value = serde_saphyr::from_str(yaml).unwrap();
    let step = workflow["jobs"]["drift"]["steps"].as_array().unwrap().last().unwrap();
    Run::of(shell(sandbox, step["run"].as_str().unwrap()).env("CRATE", folder), "")
}

#[test]
fn drift_fails_the_check_wherever_the_crate_is() {
    for folder in [".", "crates/my app"] {
        let sandbox = Sandbox::new();
        let manifest = format!("{folder}/prompts.lock.json");
        let plan = format!("{folder}/overrides/plan.tmpl");
        commit(&sandbox, "README.md", "An application.");
        commit(&sandbox, &manifest, &v1::catalog().manifest());
        check(&sandbox, folder).exits(0).prints("::warning::The base branch has no");
        commit(&sandbox, "README.md", "An application with prompts.");
        assert!(!check(&sandbox, folder).exits(0).out.contains("::"));

        commit(&sandbox, &manifest, &v2::catalog().manifest());
        check(&sandbox, folder).exits(1).prints("the field `deadline` was removed");
        sandbox.write(&format!("repository/{plan}"), "<<.Goal>><<with .Deadline>>!<<end>>");
        let annotation = format!("::error file={},", plan.trim_start_matches("./"));
        check(&sandbox, folder).exits(1).prints(&annotation).prints("broken by this change");
        sandbox.write(&format!("repository/{plan}"), "<<.Gaol>>");
        check(&sandbox, folder).exits(1).prints("Gaol");
        sandbox.write(&format!("repository/{plan}"), "<<.Goal>>");
        check(&sandbox, folder).exits(0);
    }
}

#[test]
fn a_checkout_without_the_base_fails_the_check() {
    let sandbox = Sandbox::new();
    commit(&sandbox, "prompts.lock.json", &v1::catalog().manifest());
    check(&sandbox, ".").stops(128, "HEAD^1");
}
