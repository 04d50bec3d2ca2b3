//! Defaults and partials as they are on disk: in `check`, and in an editor.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crate::project::{PROMPTS, workspace};
use crate::sandbox::{Sandbox, utf16};

const CHECK: &str = "check --manifest app/prompts.lock.json";

#[test]
fn check_reads_defaults_and_partials_from_disk() {
    let (sandbox, task) = (workspace(), format!("{PROMPTS}/task.tmpl"));
    for paths in [String::new(), format!(" {PROMPTS}")] {
        let run = sandbox.run(&format!("{CHECK}{paths}")).exits(0);
        run.prints("checked 2 templates: 0 errors, 0 warnings");
    }
    sandbox.write(&task, utf16("\r\n<<.Titel>>"));
    for paths in [String::new(), format!(" {task}"), format!(" {PROMPTS}/plan.tmpl {task}")] {
        let run = sandbox.run(&format!("{CHECK}{paths}")).exits(1);
        run.prints("task.tmpl:2:").prints("did you mean").prints(": 1 error,");
    }
    let render = format!("render {PROMPTS}/plan.tmpl --manifest app/prompts.lock.json");
    sandbox.run(&render).stops(1, "no field `Titel`");
    // An override has the partials that were compiled in.
    sandbox.write("live/plan.tmpl", sandbox.read(&format!("{PROMPTS}/plan.tmpl")));
    sandbox.run(&format!("{CHECK} live")).exits(0);

    sandbox.write(&format!("{PROMPTS}/review.j2"), "Nothing.");
    sandbox.run(CHECK).prints("`tasks` is no longer used").prints("`allow_unused`");
    fs::remove_file(sandbox.path(&format!("{PROMPTS}/review.j2"))).unwrap();
    sandbox.run(CHECK).exits(1).prints("cannot read the file");
    Sandbox::new().run("check").stops(2, "no default's file was found");
}

#[test]
fn the_server_explains_itself_to_what_is_no_editor() {
    Sandbox::new().pipe("hello\n", "lsp").stops(2, "let an editor start this command");
}

#[test]
#[ignore = "needs Neovim; .ci/editors installs it"]
fn neovim_marks_fixes_and_completes() {
    let (sandbox, here) = (workspace(), Path::new(env!("CARGO_MANIFEST_DIR")));
    let program = Path::new(env!("CARGO_BIN_EXE_typed-prompt")).parent().unwrap().to_owned();
    let path = env::var_os("PATH").unwrap();
    let status = Command::new("nvim")
        .args(["--headless", "--clean", "-n", "-l"])
        .args([here.join("../editors/neovim/test.lua"), PROMPTS.into()])
        .env("PATH", env::join_paths([program].into_iter().chain(env::split_paths(&path))).unwrap())
        .env("XDG_STATE_HOME", sandbox.path(".state"))
        .current_dir(sandbox.path(""))
        .status();
    assert!(status.unwrap().success());
}
