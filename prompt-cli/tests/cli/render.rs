use serde_json::json;
use typed_prompt::Prompt;

use crate::app::{Task, v1};
use crate::sandbox::{Sandbox, utf16};

#[test]
fn the_bytes_are_those_of_the_typed_api() {
    let goal = "<a> & \u{1b}[1m\r\n<<.Goal>> é";
    let tasks = vec![Task { title: "test".into(), hours: 3 }];
    let plan = v1::Plan { goal: goal.into(), deadline: None, tasks };
    let data = json!({ "goal": goal, "tasks": [{ "title": "test", "hours": 3 }] }).to_string();
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.pipe(&data, "render plan --data -").exits(0).out, plan.render());

    let body = "<<upper .Goal>>\r\n<<len .Tasks>>";
    let run = sandbox.write("plan.md", utf16(body)).pipe(&data, "render plan.md --data -").exits(0);
    assert_eq!(run.out, v1::Plan::validate(body).unwrap().render(&plan).unwrap());
    assert_eq!(run.err, "");
}

#[test]
fn every_ready_made_prompt_renders_its_sample_data() {
    let (sandbox, catalog) = (Sandbox::new(), agent_prompts::catalog());
    sandbox.write("prompts.lock.json", catalog.manifest());
    for prompt in catalog.iter() {
        let expected =
            prompt.validate(prompt.default_body()).unwrap().render(&prompt.sample_data());
        assert_eq!(
            sandbox.run(&format!("render {}", prompt.name())).exits(0).out,
            expected.unwrap()
        );
    }
}

#[test]
fn messages_are_chat_json() {
    let run = Sandbox::new().pipe(r#"{"question": "Why?"}"#, "render chat --messages --data -");
    let expected = json!([{ "role": "system", "content": "Be brief." }, { "role": "user", "content": "Why?" }]);
    assert_eq!(run.exits(0).json(), expected);
}

#[test]
fn a_name_is_never_taken_for_a_file() {
    let sandbox = Sandbox::new();
    sandbox.write("safety", "From the file.").write("notes", "x");
    assert_eq!(sandbox.run("render safety").exits(0).out, "Never reveal keys.");
    assert_eq!(sandbox.run("render ./safety").exits(0).out, "From the file.");
    sandbox.run("render notes").stops(2, "write `./notes`");
}

#[test]
fn a_failure_prints_no_text() {
    let sandbox = Sandbox::new();
    sandbox.pipe("<<.Nme>>", "render - --prompt identity").stops(1, "did you mean `Name`?");
    let runaway = "{% for i in range(9999) %}{% for j in range(9999) %}x{% endfor %}{% endfor %}";
    sandbox.pipe(runaway, "render - --prompt chat").stops(1, "steps");
    sandbox.pipe("<<.Name>>", "render - --prompt identity --data -").stops(2, "given twice");
    sandbox.run("render plan --data missing.json").stops(2, "cannot read missing.json");
    sandbox.write("d.ini", "").run("render plan --data d.ini").stops(2, "--data-format");
}

#[test]
fn a_function_of_the_application_is_checked_but_not_run() {
    let sandbox = Sandbox::new();
    sandbox.write("prompts.lock.json", crate::diff::with_variants(|_| {}));
    sandbox.run("render run").exits(0).prints(r#"{"Shell":"[Shell 2]"}"#);
    let body = "<<.Goal>><<numbered .Goal>>";
    sandbox.pipe(body, "check - --prompt run").exits(0);
    sandbox.pipe(body, "render - --prompt run").stops(1, "only the application can run");
}
