use std::fs;

use typed_prompt::{Catalog, Layer, Overrides};

use crate::app::v1;
use crate::sandbox::Sandbox;

fn names(sandbox: &Sandbox) -> Vec<String> {
    let entries = fs::read_dir(sandbox.path("o")).unwrap();
    let mut names = Vec::from_iter(entries.map(|e| e.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

fn exported(catalog: Catalog) -> (Sandbox, Overrides) {
    let sandbox = Sandbox::new();
    sandbox.write("prompts.lock.json", catalog.manifest()).run("export o").exits(0);
    let overrides = Overrides::builder(catalog).dir(sandbox.path("o")).build().unwrap();
    assert_eq!(overrides.snapshot().notices(), []);
    sandbox.run("check o").exits(0).prints("0 errors, 0 warnings");
    (sandbox, overrides)
}

#[test]
fn the_library_accepts_the_folder_unchanged() {
    exported(agent_prompts::catalog());
    let (sandbox, overrides) = exported(v1::catalog());
    assert_eq!(names(&sandbox), ["chat.j2", "identity.tmpl", "plan.tmpl"]);
    assert_eq!(sandbox.read("o/identity.tmpl"), "You are <<.Name>>.\n");
    assert_eq!(overrides.snapshot().origin::<v1::Plan>().layer(), Layer::Folder);
    sandbox.run("export other").exits(0).prints("left out `safety`");
}

#[test]
fn nothing_is_overwritten_unasked() {
    let sandbox = Sandbox::new();
    sandbox.write("o/Identity.md", "Mine.").run("export o").stops(2, "--force");
    assert_eq!(names(&sandbox), ["Identity.md"]);
    assert_eq!(sandbox.read("o/Identity.md"), "Mine.");

    sandbox.run("export o --force").exits(0);
    assert_eq!(names(&sandbox), ["Identity.md", "chat.j2", "plan.tmpl"]);
    assert_eq!(sandbox.read("o/Identity.md"), "You are <<.Name>>.\n");
    sandbox.write("o/plan.md", "").run("export o --force").stops(2, "both override `plan`");
}

#[cfg(unix)]
#[test]
fn nothing_is_written_outside_the_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("outside", "Mine.").write("o/.keep", "");
    std::os::unix::fs::symlink("../outside", sandbox.path("o/plan.tmpl")).unwrap();
    std::os::unix::fs::symlink("../dangling", sandbox.path("o/chat.j2")).unwrap();
    fs::hard_link(sandbox.path("outside"), sandbox.path("o/identity.tmpl")).unwrap();
    sandbox.run("export o").exits(2);
    sandbox.run("export o --force").exits(0);
    assert_eq!(sandbox.read("outside"), "Mine.");
    assert!(!sandbox.path("dangling").exists());

    let climbing = sandbox.read("prompts.lock.json").replace("\"plan\":", "\"../plan\":");
    sandbox.write("prompts.lock.json", climbing).run("export o --force").stops(2, "../plan");
    assert!(!sandbox.path("plan.tmpl").exists());
}
