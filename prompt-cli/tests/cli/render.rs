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
fn a_provider_gets_its_own_shape_of_a_history() {
    let sandbox = Sandbox::new();
    sandbox.write("prompts.lock.json", agent_prompts::catalog().manifest());
    let call = json!({"id": "a", "type": "function", "function": {"name": "f", "arguments": "{}"}});
    let result = json!({"role": "tool", "tool_call_id": "a", "content": "7"});
    let asked = json!({"role": "assistant", "tool_calls": [call]});
    let render = |history: serde_json::Value, provider: &str| {
        let data = json!({"history": history, "message": "So?", "attachments": []}).to_string();
        sandbox.pipe(&data, &format!("render chat_with_history --data - --provider {provider}"))
    };
    for (provider, pointer) in [
        ("openai", "/messages/2/content"),
        ("responses", "/input/2/output"),
        ("anthropic", "/messages/1/content/0/content"),
        ("gemini", "/contents/1/parts/0/functionResponse/response/output"),
    ] {
        let request = render(json!([asked, result]), provider).exits(0).json();
        assert_eq!(request.pointer(pointer), Some(&json!("7")), "{request}");
    }
    assert!(render(json!([result]), "openai").exits(1).err.contains("history[0].tool_call_id"));
    assert!(render(json!([asked]), "gemini").exits(1).err.contains("`a` has no result"));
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

#[test]
fn a_budget_cuts_and_says_what() {
    let sandbox = Sandbox::new();
    sandbox.write("prompts.lock.json", agent_prompts::catalog().manifest());
    let documents = ["alpha", "beta", "gamma"]
        .map(|word| serde_json::json!({"title": word, "text": format!("{word} ").repeat(200)}));
    let data = serde_json::json!({"history": [], "documents": documents, "question": "Why?"});
    sandbox.write("data.json", data.to_string());
    let run = sandbox.run("render retrieval_answer --data data.json --budget 700");
    let run = run.exits(0);
    assert!(run.out.contains("beta beta") && !run.out.contains("gamma"), "{}", run.out);
    assert!(run.err.contains("retrieval_answer.documents: dropped 1 of 3 items"), "{}", run.err);
    sandbox.run("render retrieval_answer --data data.json --budget 9").stops(1, "needs at least");
}
