//! `test`, against a scripted model.

use std::fs;

use serde_json::{Value, json};

use crate::model::{Answer, Ending, Model, chunk, finish, text};
use crate::sandbox::{Run, Sandbox, utf16};

const HOME: &str = ".prompt-studio/sandbox/local";

fn set() -> String {
    let set = json!({
        "system_prompt": "Be brief.", "user_prompt": "Q: {{USER_MESSAGE}}", "model": "small",
        "test_script": "Why?",
    });
    format!("{set:#}")
}

fn run(sandbox: &Sandbox, model: &Model, args: &str) -> Run {
    sandbox.run(&format!("test {args} --llm-url {}", model.url))
}

fn stored_runs(sandbox: &Sandbox) -> Vec<Value> {
    let files = fs::read_dir(sandbox.path(&format!("{HOME}/sessions/tests"))).unwrap();
    let read = |path| serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    files.map(|file| read(file.unwrap().path())).collect()
}

#[test]
fn a_named_set_runs_and_is_stored() {
    let (sandbox, model) = (Sandbox::new(), Model::start([Answer::saying("Because.")]));
    run(&sandbox, &model, "brief").stops(2, "`local` has no set `brief` in .prompt-studio");
    assert!(!sandbox.path(".prompt-studio").exists());

    fs::remove_file(sandbox.path("prompts.lock.json")).unwrap();
    sandbox.write(&format!("{HOME}/promptsets/brief.json"), set());
    let done = run(&sandbox, &model, "brief").exits(0);
    assert_eq!(done.out, "Because.\n");
    assert!(done.err.ends_with(" s: 11 prompt tokens, 7 reply tokens\n"), "{}", done.err);
    assert_eq!(model.requests()[0].json["messages"][1]["content"], "Q: Why?");
    assert_eq!(stored_runs(&sandbox)[0]["messages"][2]["content"], "Because.");
    run(&sandbox, &model, "brief --user other").stops(2, "`other` has no set");
}

#[test]
fn a_file_runs_in_any_encoding_and_leaves_nothing_behind() {
    let (sandbox, model) = (Sandbox::new(), Model::start([Answer::saying("Ok")]));
    sandbox.write("my+set.JSON", utf16(&set().replace('\n', "\r\n")));
    run(&sandbox, &model, "my+set.JSON --model large --script https://page.test").exits(0);
    sandbox.pipe(&set(), &format!("test - --llm-url={}", model.url)).exits(0);
    let request = &model.requests()[0].json;
    assert_eq!(request["model"], "large");
    assert_eq!(request["messages"][1]["content"], "Q: https://page.test");
    assert!(!sandbox.path(".prompt-studio").exists());
}

#[test]
fn a_catalog_set_is_checked_and_rendered() {
    let (sandbox, model) = (Sandbox::new(), Model::start([Answer::saying("Ok")]));
    let attempt = |prompt: &str, template: &str, data: &str| {
        let set = json!({
            "catalog_prompt": prompt, "system_prompt": template, "test_data": data, "model": "small",
        });
        run(sandbox.write("set.json", set.to_string()), &model, "set.json")
    };
    attempt("identity", "Be <<.Nme>>", "").stops(1, "--> system_prompt of set.json:1:7");
    attempt("identity", "Be <<.Name>>", r#"{"name": 1}"#).stops(1, "set.json: test_data: name: ");
    attempt("identity", "Be <<.Name>>", "{").stops(1, "the test data is not JSON");
    attempt("identty", "Be <<.Name>>", "").stops(1, "did you mean `identity`?");
    assert!(model.requests().is_empty());
    attempt("identity", "Be <<.Name>>", r#"{"name": "kind"}"#).exits(0);
    assert_eq!(
        model.requests()[0].json["messages"],
        json!([{"role": "user", "content": "Be kind"}])
    );
}

#[test]
fn nothing_from_the_model_commands_the_terminal() {
    let wild = "\x1b]0;title\x07\u{9b}2J\u{202e}";
    let call = json!({"id": "1", "function": {"name": wild, "arguments": format!("{{\n{wild}}}")}});
    let pieces = [
        text(&format!("a\tb\r\nc\rd{wild}\x1b")),
        text("[31m"),
        chunk(json!({"tool_calls": [call]}), None),
        finish("length"),
    ];
    let model = Model::start([Answer::stream(pieces, Ending::Whole), Answer::error(500, "", wild)]);
    let sandbox = Sandbox::new();
    sandbox.write("set.json", set());
    let (done, tame) = (run(&sandbox, &model, "set.json").exits(0), "�]0;title��2J�");
    assert_eq!(done.out, format!("a\tb\ncd{tame}�[31m\ntool call (not run): {tame} {{ {tame}}}\n"));
    assert!(done.err.contains("limit on tokens"));
    let failed = run(&sandbox, &model, "set.json").stops(3, "HTTP 500");
    assert!(!failed.err.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']));
}

#[test]
fn each_kind_of_failure_has_its_exit_status() {
    let cut = Answer::stream([text("Once")], Ending::Broken);
    let model = Model::start([Answer::error(401, "", "No"), cut, Answer::silence()]);
    let sandbox = Sandbox::new();
    sandbox.write("set.json", set()).write("cut.json", &set()[..20]).write("tools.json", "[{}]");
    run(&sandbox, &model, "set.json").stops(3, "TYPED_PROMPT_LLM_KEY");
    assert!(
        run(&sandbox, &model, "set.json").exits(3).prints("Once\n").err.contains("ended before")
    );
    run(&sandbox, &model, "set.json --llm-timeout 1").stops(3, "no reply in 1 s");

    run(&sandbox, &model, "cut.json").stops(1, "cut.json: ");
    run(&sandbox, &model, "gone.json").stops(2, "cannot read gone.json");
    run(&sandbox, &model, "set.json --model=").stops(2, "give one with `--model`");
    run(&sandbox, &model, "set.json --tools tools.json").stops(2, "tools.json: tool 1");
    sandbox.run("serve --port 0 --tools tools.json").stops(2, "tools.json: tool 1");
    sandbox.run("test set.json").stops(2, "--llm-url");
    for args in ["test http://me:Zq7@model.test", "test set.json --llm-url ftp://me:Zq7@model.test"]
    {
        assert!(!sandbox.run(args).stops(2, "URL").err.contains("Zq7"));
    }
}

#[cfg(unix)]
#[test]
fn the_reply_streams_and_ctrl_c_keeps_what_came() {
    use std::io::Read;

    let (sandbox, model) =
        (Sandbox::new(), Model::start([Answer::stream([text("Once")], Ending::Stall)]));
    sandbox.write(&format!("{HOME}/promptsets/brief.json"), set());
    let mut child =
        sandbox.command(&format!("test brief --llm-url {}", model.url)).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0; 4]).unwrap();
    let signal = format!("kill -INT {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &signal]).status().unwrap().success());
    assert_eq!(child.wait().unwrap().code(), Some(130));
    let stored = &stored_runs(&sandbox)[0];
    assert_eq!(
        (&stored["outcome"], &stored["messages"][2]["content"]),
        (&json!("stopped"), &json!("Once"))
    );
}

#[test]
fn an_unknown_ending_is_a_warning() {
    let answers =
        ["abort", "eos"].map(|end| Answer::stream([text("Once"), finish(end)], Ending::Whole));
    let (sandbox, model) = (Sandbox::new(), Model::start(answers));
    let said = || run(sandbox.write("set.json", set()), &model, "set.json").exits(0).err;
    assert!(said().starts_with("warning: the endpoint cut the reply off: “abort”\n"));
    assert!(said().starts_with("done in"));
}
