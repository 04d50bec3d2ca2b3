use crate::app::v1;
use crate::sandbox::Sandbox;

#[test]
fn list_shows_the_catalog() {
    let expected = "\
NAME      GROUP  SYNTAX  OVERRIDES  DESCRIPTION
chat      chat   jinja   user       Opens a chat.
identity  -      angle   user
plan      -      angle   user       Asks for the next step.
safety    -      angle   none       Sets the rules.
";
    assert_eq!(Sandbox::new().run("list").exits(0).out, expected);
}

#[test]
fn fields_shows_types_and_descriptions() {
    let expected = "\
FIELD          TYPE             DESCRIPTION
goal           text (required)  What the user asked for.
deadline       optional text
tasks          list of struct
tasks[].title  text             What to do.
tasks[].hours  integer
";
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run("fields Plan").exits(0).out, expected);
    let schema = v1::catalog().get("plan").unwrap().json_schema();
    assert_eq!(sandbox.run("fields plan --json-schema").exits(0).json(), schema);
    sandbox.run("fields plna").stops(2, "did you mean `plan`?");
}

#[test]
fn a_missing_manifest_says_where_one_comes_from() {
    let sandbox = Sandbox::new();
    std::fs::remove_file(sandbox.path("prompts.lock.json")).unwrap();
    sandbox.run("list").stops(2, "assert_manifest");
}

#[test]
fn each_shell_gets_completions() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        sandbox.run(&format!("completions {shell}")).exits(0).prints("json-schema");
    }
}

#[test]
fn fields_shows_variants_and_functions() {
    let sandbox = Sandbox::new();
    sandbox.write("prompts.lock.json", crate::diff::with_variants(|_| {}));
    let out = sandbox.run("fields run").exits(0).out;
    let lines =
        Vec::from_iter(out.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" ")));
    for expected in [
        "goal text (always required)",
        "steps[].path text (in Edit)",
        "logs[].events[].value.value float (in other > Ratio)",
        "numbered(text: text, from: optional integer) -> text Puts a number before the text.",
    ] {
        assert!(lines.iter().any(|line| line == expected), "{expected}: {out}");
    }
}

#[test]
fn the_demo_catalog_stands_in_for_a_manifest_everywhere() {
    let (sandbox, catalog) =
        (Sandbox::new(), agent_prompts::catalog().merge(&agent_prompts::typed::catalog()).unwrap());
    sandbox.write("demo.json", catalog.manifest());
    let name = catalog.iter().next().unwrap().name();
    let (render, fields) = (format!("render {name}"), format!("fields {name}"));
    for command in ["list", &render, &fields, "export out --force", "check out"] {
        let expected = sandbox.run(&format!("{command} --manifest demo.json")).exits(0).out;
        assert_eq!(sandbox.run(&format!("{command} --demo")).exits(0).out, expected);
        sandbox.run(&format!("{command} --demo --manifest demo.json")).stops(2, "cannot be used");
    }
    sandbox.run("render x.tmpl --demo --fields demo.json").stops(2, "cannot be used");
}
