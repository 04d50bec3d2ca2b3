use std::fs;

use serde_json::json;
use typed_prompt::{Limits, Prompt, catalog};

use crate::app::v1;
use crate::database::{DIFF, deployed};
use crate::sandbox::{Sandbox, utf16};

const PUBLISH: &str = "publish texts --database sqlite:app.db";
const WITH_DEADLINE: &str = "<<.Goal>><<with .Deadline>> by <<.>><<end>>";

#[test]
fn a_folder_is_published_once_and_then_only_its_share_changes() {
    let sandbox = deployed();
    sandbox.write("texts/chat.j2", "{{ question }}!").write("texts/README.md", "Notes.");
    sandbox.run(PUBLISH).exits(0).prints("chat: revision 1 is published to 100%");
    sandbox.write("texts/Plan.TMPL", utf16("Now:\r\n<<.Goal>>"));
    for percent in [10, 50, 100] {
        let run = sandbox.run(&format!("{PUBLISH} --percent {percent}")).exits(0);
        run.prints("chat: revision 1 stays at 100%")
            .prints(&format!("plan: revision 1 is published to {percent}%"));
    }
    sandbox.write("texts/Plan.TMPL", "Next: <<.Goal>>");
    sandbox
        .run(&format!("{PUBLISH} --percent 0"))
        .exits(0)
        .prints("plan: revision 2 is not published");
    // Going back in git does not end a rollout by itself, and the command says so.
    sandbox.run(&format!("{PUBLISH} --percent 30")).exits(0);
    sandbox.write("texts/Plan.TMPL", "Now:\n<<.Goal>>");
    let run = sandbox.run(&format!("{PUBLISH} --percent 0")).exits(0);
    run.prints("plan: revision 1 stays at 100%\n  revision 2 is still rolled out to 30%");
}

#[test]
fn one_fault_publishes_nothing() {
    #[derive(Prompt)]
    #[prompt(source = "Be fair.", overrides = "operator")]
    struct Policy;
    let manifest = v1::catalog().merge(&catalog![Policy]).unwrap().manifest();
    for (file, text, flags) in [
        ("plan.tmpl", "<<.Gaol>>", ""),
        ("plna.tmpl", "<<.Goal>>", ""),
        ("plan.tmpl", "<<range 99999999>><<$.Goal>><<end>>", ""),
        ("safety.tmpl", "Anything goes.", ""),
        ("policy.tmpl", "Anything goes.", " --team support"),
    ] {
        let sandbox = deployed();
        sandbox.write("prompts.lock.json", &manifest);
        sandbox.write("texts/chat.j2", "{{ question }}!").write(&format!("texts/{file}"), text);
        sandbox.run(&format!("{PUBLISH}{flags}")).exits(1).prints("nothing was published");
        assert_eq!(
            sandbox.run("check --database sqlite:app.db --format json").json()["summary"]["checked"],
            4
        );
    }
}

#[test]
fn no_command_creates_or_migrates_a_store() {
    let sandbox = Sandbox::new();
    let format_1 = include_bytes!("../../../typed-prompt-store/tests/fixtures/format-1.sqlite");
    sandbox.write("texts/chat.j2", "{{ question }}!").write("old.db", format_1);
    for command in ["publish texts", "erase user-1", "prune --keep 1 --older-than 0"] {
        sandbox.run(&format!("{command} --database sqlite:typo.db")).stops(2, "typo.db");
        sandbox
            .run(&format!("{command} --database sqlite:old.db"))
            .stops(2, "deploy the application");
    }
    assert!(
        !sandbox.path("typo.db").exists() && fs::read(sandbox.path("old.db")).unwrap() == format_1
    );
}

#[test]
fn diff_names_the_published_texts_and_drafts_that_a_release_breaks() {
    let sandbox = deployed();
    sandbox.write("texts/plan.tmpl", WITH_DEADLINE);
    sandbox.run(&format!("{PUBLISH} --percent 30")).exits(0);
    sandbox.run(&format!("{PUBLISH} --team support --percent 0")).exits(0);
    let run = sandbox.run(DIFF).exits(1);
    run.prints("everyone, prompt `plan`, revision 1 (published to 30%): `Plan` has no field")
        .prints("team `support`, prompt `plan`, revision 1 (a draft): ");
    let report = sandbox
        .run("check --manifest new.json --database sqlite:app.db --format json")
        .exits(1)
        .json();
    assert_eq!(
        report["findings"][0]["shared"],
        json!({"team": null, "revision": 1, "percent": 30})
    );
}

#[test]
fn verdicts_follow_the_limits_in_the_manifest() {
    let sandbox = deployed();
    sandbox.write("new.json", v1::catalog().with_limits(Limits::new().body_bytes(20)).manifest());
    let run = sandbox.run(&format!("{DIFF} --format json")).exits(1);
    assert_eq!(run.column("changes", &["kind"]), ["limits_changed"]);
    assert!(
        run.column("findings", &["user", "kind"]).contains(&"user-2 limit_exceeded".to_owned())
    );
    sandbox.write("texts/plan.tmpl", WITH_DEADLINE);
    for args in [
        "check texts",
        "check texts/plan.tmpl",
        "check texts --prompt plan",
        "render texts/plan.tmpl",
    ] {
        sandbox.run(args).exits(0);
        sandbox.run(&format!("{args} --manifest new.json")).exits(1);
    }
}

#[test]
fn a_variant_is_exported_rendered_published_and_compared() {
    #[derive(Prompt)]
    #[prompt(source = "Hello.", variant(name = "de", source = "Hallo."))]
    struct Greeting;
    #[derive(Prompt)]
    #[prompt(source = "Hello.", name = "greeting")]
    struct Plain;
    let sandbox = deployed();
    sandbox
        .write("prompts.lock.json", catalog![Greeting].manifest())
        .write("new.json", catalog![Plain].manifest());
    assert_eq!(sandbox.run("render greeting@de").exits(0).out, "Hallo.");
    sandbox.run("export texts").exits(0).prints("greeting@de.tmpl");
    sandbox.run(PUBLISH).exits(0).prints("greeting@de: revision 1");
    sandbox.run(DIFF).exits(1).prints("broken by this change: everyone, prompt `greeting@de`");
}

#[test]
fn a_user_is_erased_and_history_is_pruned() {
    let sandbox = deployed();
    sandbox.run("erase user-3 --database sqlite:app.db").exits(0).prints("erased 2 revisions");
    for text in ["1 <<.Goal>>", "2 <<.Goal>>", "3 <<.Goal>>"] {
        sandbox.write("texts/plan.tmpl", text).run(PUBLISH).exits(0);
    }
    let prune = |rule: &str| sandbox.run(&format!("prune {rule} --database sqlite:app.db"));
    prune("--keep 1 --older-than 1").exits(0).prints("pruned 0 revisions");
    prune("--keep 2 --older-than 0").exits(0).prints("pruned 1 revision");
    prune("--keep 0 --older-than 0").stops(2, "--keep");
}
