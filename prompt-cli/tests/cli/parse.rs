//! Typed replies, from the derive through a manifest to `parse`, `check`, `render`, `diff` and `test`.

use std::collections::BTreeMap;

use agent_prompts::typed::{Judgement, ToolChoice};
use serde_json::json;
use typed_prompt::{Catalog, Prompt, catalog};

use crate::model::{Answer, Model};
use crate::sandbox::Sandbox;

#[derive(Prompt)]
#[prompt(name = "pick", source = "<<.Query>>\n<<.ReplyFormat>>", reply = ToolChoice)]
struct Pick<'a> {
    query: &'a str,
}

#[derive(Prompt)]
#[prompt(name = "pick", source = "<<.Query>>\n<<.ReplyFormat>>", reply = Judgement)]
struct NextPick {
    query: String,
}

#[derive(Prompt)]
#[prompt(reply = BTreeMap<String, Vec<u8>>, native_reply, syntax = "jinja", source = "Count.")]
struct Count;

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("prompts.lock.json", catalog![Pick<'_>, Count].manifest());
    sandbox
}

#[test]
fn a_schema_reads_a_reply_or_refuses_it() {
    let sandbox = Sandbox::new();
    sandbox.write("s.json", "\u{FEFF}{\"items\": {\"type\": \"integer\"}}\r\n");
    let read = sandbox.pipe("[1, '2']", "parse --schema s.json").exits(0);
    assert_eq!(read.json(), json!([1, 2]));
    assert!(read.err.contains("repair: line 1, column 5, at `[1]`: converted"), "{}", read.err);
    sandbox.pipe("[1, 2.5]", "parse --schema s.json").stops(1, "expected a whole number");
    sandbox.write("s.json", r#"{"type": "list"}"#);
    sandbox.pipe("[]", "parse --schema s.json").stops(2, "s.json: there is no type \"list\"");
    sandbox.pipe("[]", "parse --prompt plan").stops(2, "`plan` has no reply type");
}

#[test]
fn a_manifest_has_the_reply_and_its_format() {
    let sandbox = sandbox();
    let read = sandbox.pipe("Sure: {Tools: [a]}", "parse --prompt pick").exits(0);
    assert_eq!(read.json(), json!({"tools": ["a"]}));
    let rendered = sandbox.pipe(r#"{"query": "q"}"#, "render pick --data -").exits(0);
    assert_eq!(rendered.out, Pick { query: "q" }.render());
    assert!(rendered.out.contains("\"tools\": [string, ...]"));
    let manifest = sandbox.read("prompts.lock.json");
    assert_eq!(Catalog::from_manifest(&manifest).unwrap().manifest(), manifest);
}

#[test]
fn an_override_must_keep_the_format_unless_the_reply_is_native() {
    assert!(Pick::validate("<<.Query>>").unwrap_err().to_string().contains("ReplyFormat"));
    let sandbox = sandbox();
    sandbox.write("pick.tmpl", "<<.Query>>").run("check pick.tmpl").exits(1).prints("ReplyFormat");

    let with_format = Count::validate("{{ reply_format }}").unwrap().render(&Count).unwrap();
    assert_eq!(with_format, Count::reply_schema().format());
    assert!(Count::validate("Count them.").is_ok());
    assert_eq!(Count::parse_reply("{a: 1}").unwrap().value()["a"], [1]);
}

#[test]
fn diff_reports_a_change_in_the_reply() {
    let sandbox = sandbox();
    sandbox.write("next.json", catalog![NextPick, Count].manifest());
    let run = sandbox.run("diff prompts.lock.json next.json --format json").exits(0);
    assert_eq!(run.column("changes", &["prompt", "kind"]), ["pick reply_changed"]);
    run.prints("`properties.tools` was removed");
}

#[test]
fn a_test_run_shows_the_value_or_why_there_is_none() {
    let sandbox = sandbox();
    let set = json!({"catalog_prompt": "pick", "system_prompt": "<<.ReplyFormat>>", "model": "m"});
    for (reply, shown) in [("{tools: []}", "\"tools\": []"), ("{}", "`tools` is missing")] {
        let model = Model::start([Answer::saying(reply)]);
        let run = sandbox.pipe(&set.to_string(), &format!("test - --llm-url={}", model.url));
        assert!(run.err.contains(shown), "{}", run.err);
        run.exits(0);
    }
}
