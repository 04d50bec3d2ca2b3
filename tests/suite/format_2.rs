//! Enums with data, serde's view, flattened fields and functions, without their Rust types.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};
use typed_prompt::{
    Catalog, DynamicError, DynamicPrompt, Overrides, Prompt, PromptData, Syntax, Untrusted, catalog,
};

use crate::bad_input::on_small_stack;

/// Written by the release that brought format 2. It must open, whole, for good: never write it again.
const FORMAT_2: &str = include_str!("fixtures/manifest-format-2.json");

/// What the agent did.
#[derive(PromptData, Serialize)]
enum Step {
    /// Changed a file.
    Edit {
        path: String,
        lines: u32,
    },
    Shell(String),
    Move(i32, i32),
    Ask(Usage),
    Done,
}

#[derive(PromptData, Serialize)]
#[prompt(serde)]
#[serde(rename_all = "kebab-case")]
struct Usage {
    tokens_out: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    cached: Option<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
}

#[derive(PromptData, Serialize)]
#[prompt(serde)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Event {
    Said {
        text: String,
    },
    Used(Usage),
    Ended,
    #[serde(untagged)]
    Other(Id),
}

#[derive(PromptData, Serialize)]
#[prompt(serde)]
#[serde(tag = "t", content = "c")]
enum Outcome {
    Passed,
    Failed { code: i32 },
    Skipped(String),
}

#[derive(PromptData, Serialize)]
#[prompt(serde)]
#[serde(untagged)]
enum Id {
    Number(i64),
    Ratio(f64),
    Name(String),
    /// Its values are all those of `Name`.
    Alias(String),
}

#[derive(PromptData, Serialize, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Low,
    High,
}

#[derive(PromptData, Serialize)]
#[prompt(serde)]
struct Log {
    zone: String,
    #[serde(flatten)]
    labels: BTreeMap<String, u8>,
    #[serde(flatten)]
    outcome: Outcome,
    #[serde(flatten)]
    usage: Option<Usage>,
    events: Vec<Event>,
}

#[derive(PromptData)]
struct Shared {
    repo: String,
}

struct Helpers;

#[typed_prompt::functions]
impl Helpers {
    /// Puts a number before the text.
    fn numbered(text: &str, from: Option<u32>) -> String {
        format!("{}. {text}", from.unwrap_or(1))
    }

    fn size(text: Untrusted<&str>) -> usize {
        text.0.len()
    }
}

#[derive(Prompt)]
#[prompt(source = "<<.Goal>> <<.Repo>> <<.Tokens>> <<.Started>> <<json .>>")]
#[prompt(functions = Helpers, computed(tokens))]
struct Run {
    #[prompt(required = "always")]
    goal: String,
    #[prompt(flatten)]
    shared: Shared,
    #[prompt(with = day)]
    started: u32,
    steps: Vec<Step>,
    logs: Vec<Log>,
    lines: BTreeMap<i32, Id>,
    levels: BTreeMap<Level, bool>,
}

impl Run {
    fn tokens(&self) -> usize {
        self.goal.len()
    }
}

fn day(day: &u32) -> String {
    format!("day {day}")
}

fn run() -> (Run, Value) {
    let usage = |cached, notes: &[&str]| Usage {
        tokens_out: 1,
        cached,
        notes: notes.iter().map(|&note| note.into()).collect(),
    };
    let log = |outcome, usage, events| Log {
        zone: "z".into(),
        labels: [("a".into(), 1)].into(),
        outcome,
        usage,
        events,
    };
    let events = vec![
        Event::Said { text: "hi".into() },
        Event::Used(usage(Some(2), &["n"])),
        Event::Ended,
        Event::Other(Id::Number(7)),
    ];
    let run = Run {
        goal: "ship".into(),
        shared: Shared { repo: "r".into() },
        started: 3,
        steps: vec![
            Step::Edit { path: "a.rs".into(), lines: 2 },
            Step::Shell("ls".into()),
            Step::Move(1, -1),
            Step::Ask(usage(None, &[])),
            Step::Done,
        ],
        logs: vec![
            log(Outcome::Passed, None, events),
            log(Outcome::Failed { code: 2 }, Some(usage(None, &["n"])), Vec::new()),
            log(Outcome::Skipped("slow".into()), None, Vec::new()),
        ],
        lines: [(10, Id::Ratio(2.0)), (9, Id::Name("n".into())), (-1, Id::Alias("a".into()))]
            .into(),
        levels: [(Level::High, true), (Level::Low, false)].into(),
    };
    let data = json!({
        "goal": "ship", "repo": "r", "started": "day 3", "tokens": 4,
        "steps": run.steps, "logs": run.logs, "lines": run.lines, "levels": run.levels,
    });
    (run, data)
}

fn from_manifest(manifest: &str) -> DynamicPrompt {
    Catalog::from_manifest(manifest).unwrap().get("run").unwrap().clone()
}

/// The prompt from its Rust type, from its manifest, and from its schema.
fn copies() -> [DynamicPrompt; 3] {
    let typed = catalog![Run].get("run").unwrap().clone();
    let schema =
        DynamicPrompt::from_json_schema("run", typed.json_schema().to_string(), Syntax::Angle);
    [typed, from_manifest(&catalog![Run].manifest()), schema.unwrap()]
}

#[test]
fn format_2_opens_whole() {
    let current = catalog![Run];
    assert_eq!(Catalog::from_manifest(FORMAT_2).unwrap().manifest(), current.manifest());
    current.assert_manifest("tests/suite/fixtures/manifest-format-2.json");

    let (prompt, (typed, data)) = (from_manifest(FORMAT_2), run());
    let original = current.get("run").unwrap();
    assert_eq!((prompt.fields(), prompt.functions()), (original.fields(), original.functions()));
    assert_eq!(
        prompt.validate(prompt.default_body()).unwrap().render(&data).unwrap(),
        typed.render()
    );
    for body in
        ["<<upper .Goal>>", "<<.Goal>><<.Shared>>", "<<.Goal>><<range .Steps>><<.Paht>><<end>>"]
    {
        assert_eq!(prompt.validate(body).unwrap_err(), Run::validate(body).unwrap_err());
    }
}

#[test]
fn json_data_gives_the_bytes_of_the_rust_value() {
    let (typed, data) = run();
    let body = "<<.Goal>><<prettyJson .>><<range .Steps>><<.>><<end>>\
        <<range .Logs>><<or .TokensOut 0>><<with .Notes>><<len .>><<end>><<end>>\
        <<range $key, $id := .Lines>><<$key>><<end>><<range $key, $on := .Levels>><<$key>><<end>>";
    let expected = Run::validate(body).unwrap().render(&typed).unwrap();
    assert!(expected.ends_with("EditShellMoveAskDone0110-1910LowHigh"), "{expected}");
    for prompt in copies() {
        assert_eq!(prompt.validate(body).unwrap().render(&data).unwrap(), expected);
    }
}

#[test]
fn a_sample_shows_every_variant_of_a_list() {
    let body = "<<.Goal>><<range .Steps>> <<.>><<end>><<range .Lines>> <<.>><<end>>";
    for prompt in copies() {
        let template = prompt.validate(body).unwrap();
        let text = template.render(&prompt.sample_data()).unwrap();
        assert_eq!(text, "[goal] Edit Shell Move Ask Done Number Ratio Name Alias");
        template.dry_run().unwrap();
    }
}

#[test]
fn a_dry_run_reaches_every_variant_at_every_place() {
    #[derive(PromptData)]
    #[expect(dead_code)]
    enum Tree {
        Pair(Box<Tree>, Box<Tree>),
        Leaf(Outcome),
        Empty,
    }
    #[derive(Prompt)]
    #[prompt(source = "-", allow_unused)]
    struct Both {
        first: Tree,
        second: Tree,
    }
    let catalog = catalog![Both];
    for field in ["First", "Second"] {
        for name in ["Pair", "Passed", "Failed", "Skipped", "Empty", "Nothing"] {
            let start = if matches!(name, "Pair" | "Empty") {
                name.to_owned()
            } else {
                format!("Leaf{name}")
            };
            let bare = format!(
                "(json .{field} | replace `\"t\"` `` | replace `\"` `` | replace `{{` `` | replace `:` ``)"
            );
            let body = format!("<<if hasPrefix `{start}` {bare}>><<indent 99999999 `a`>><<end>>");
            let result = catalog.get("both").unwrap().validate(body).unwrap().dry_run();
            assert_eq!(result.is_ok(), name == "Nothing", "{field} {name}");
        }
    }
}

#[test]
fn fields_name_their_variants_and_functions_their_types() {
    let prompt = from_manifest(FORMAT_2);
    let listed = Vec::from_iter(prompt.fields().iter().map(|field| {
        let conditions =
            field.conditions().map(|(path, variant)| format!(" if {path} is {variant}"));
        format!("{}: {}{}", field.path(), field.type_name(), String::from_iter(conditions))
    }));
    for expected in [
        "repo: text",
        "steps: list of one of Edit, Shell, Move, Ask, Done",
        "steps[].path: text if steps[] is Edit",
        "steps[].value: (integer; integer) if steps[] is Move",
        "steps[].tokens-out: integer if steps[] is Ask",
        "logs[].tokens-out: optional integer",
        "logs[].outcome.c.code: integer if logs[].outcome is Failed",
        "logs[].events[].type: variant name",
        "logs[].events[].value.value: float if logs[].events[] is other if logs[].events[].value is Ratio",
    ] {
        assert!(listed.iter().any(|line| line == expected), "{expected}: {listed:#?}");
    }
    assert!(prompt.fields()[0].is_always_required());
    let signatures = Vec::from_iter(prompt.functions().iter().map(|function| function.signature()));
    let expected = [
        "numbered(text: text, from: optional integer) -> text",
        "size(text: untrusted text) -> integer",
    ];
    assert_eq!(signatures, expected);
}

#[test]
fn a_mistake_in_a_variant_has_its_path_and_fix() {
    let template = from_manifest(FORMAT_2).validate("<<.Goal>>").unwrap();
    for (pointer, value, expected) in [
        ("/steps/0", json!("Dnoe"), "steps[0]: did you mean `Done`?"),
        ("/steps/0", json!("Shell"), "steps[0]: this variant has data: write {\"Shell\": data}"),
        ("/steps/0", json!({ "Shel": "ls" }), "steps[0]: did you mean `Shell`?"),
        ("/steps/0", json!({ "Done": 1 }), "steps[0].Done: write null"),
        (
            "/steps/0/Edit",
            json!({ "paht": "", "lines": 1 }),
            "steps[0].Edit.paht: did you mean `path`?",
        ),
        (
            "/logs/0/events/0",
            json!({ "type": "sayd" }),
            "logs[0].events[0].type: did you mean `said`?",
        ),
        ("/logs/0/events/0", json!({ "type": "said" }), "logs[0].events[0].text: add it, as text"),
        (
            "/logs/0/events/0",
            json!({}),
            "logs[0].events[0]: name the variant, as in {\"type\": \"said\"}",
        ),
        ("/logs/1/c/code", json!(true), "logs[1].c.code: give a value of that type"),
        ("/logs/1/tokens-out", json!(null), "logs[1].tokens-out: give it a value"),
        ("/lines", json!({ "1": true }), "lines.1: write the data of one variant"),
        ("/lines", json!({ "01": 1 }), "lines.01: write a whole number"),
        ("/levels", json!({ "Hihg": true }), "levels.Hihg: did you mean `High`?"),
    ] {
        let mut data = run().1;
        *data.pointer_mut(pointer).unwrap() = value;
        let Err(DynamicError::Data(error)) = template.render(&data) else { panic!("{expected}") };
        let [only] = error.mistakes() else { panic!("{error}") };
        assert!(
            format!("{}: {}", only.path(), only.help()).starts_with(expected),
            "{expected}: {error}"
        );
    }
}

#[test]
fn an_ordered_map_keeps_the_order_of_its_pairs() {
    let prompt = from_manifest(&FORMAT_2.replace("integer_map", "ordered_map"));
    let template = prompt.validate("<<.Goal>> <<json .Lines>>").unwrap();
    let mut data = run().1;
    data["lines"] = json!([["b", 1], ["c", 2], ["a", 3]]);
    assert_eq!(template.render(&data).unwrap(), r#"ship {"b":1,"c":2,"a":3}"#);
    data["lines"] = json!([["b", 1], ["b", 2]]);
    assert!(template.render(&data).unwrap_err().to_string().contains("given twice"));
}

#[test]
fn types_that_no_build_would_give_are_refused() {
    let flattened =
        json!({ "name": "a", "flatten": true, "type": { "optional": { "struct": 0 } } });
    for (pointer, value, cause) in [
        ("/types/0/fields/0", flattened, "no struct into itself"),
        ("/types/0/fields/0/type", json!({ "data_enum": 99 }), "the index of an enum"),
        ("/enums/0/variants", json!([]), "has no variants"),
        ("/enums/0/variants/0/name", json!("Done"), "two variants named `Done`"),
        ("/enums/0/variants/0/form", json!("unnamed"), "do not fit the variant's form"),
        ("/functions/0/parameters/0/type", json!({ "struct": 0 }), "a template can pass"),
    ] {
        let mut manifest: Value = FORMAT_2.parse().unwrap();
        *manifest["prompts"]["run"].pointer_mut(pointer).unwrap() = value;
        let error = Catalog::from_manifest(manifest.to_string()).unwrap_err().to_string();
        assert!(error.contains(cause), "{cause}: {error}");
    }
}

#[test]
fn a_variant_with_an_empty_name_comes_back_from_its_schema() {
    let manifest = FORMAT_2.replace("\"Ratio\"", "\"\"");
    assert_ne!(manifest, FORMAT_2);
    let catalog = Catalog::from_manifest(manifest).unwrap();
    let schema = catalog.get("run").unwrap().json_schema().to_string();
    let copy = DynamicPrompt::from_json_schema("run", schema, Syntax::Angle).unwrap();
    assert!(copy.validate("<<range .Lines>><<if eq . \"\">>a<<end>><<end>>").is_ok());
    assert!(copy.validate("<<range .Lines>><<if eq . \"Ratio\">>a<<end>><<end>>").is_err());
}

#[test]
fn deep_and_ambiguous_variants_stop_at_a_limit() {
    on_small_stack(|| {
        let again = json!({ "$ref": "#/properties/a" });
        let object = |name: &str, properties| json!({ "title": name, "properties": properties, "required": ["a"] });
        let render = |choices: Value, depth: usize, innermost: Value, wrap: fn(Value) -> Value| {
            let schema = object("S", json!({ "a": { "x-prompt": "enum", "oneOf": choices } }));
            let prompt =
                DynamicPrompt::from_json_schema("s", schema.to_string(), Syntax::Go).unwrap();
            let template = prompt.validate("{{json .A}}").unwrap();
            template.dry_run().unwrap();
            let data = json!({ "a": (0..depth).fold(innermost, |inner, _| wrap(inner)) });
            template.render(&data).map_err(|error| error.to_string())
        };
        let end = json!({ "properties": { "t": { "const": "End" } } });
        let tagged = json!([object("More", json!({ "t": { "const": "More" }, "a": again })), end]);
        let deep = |depth| {
            render(tagged.clone(), depth, json!({ "t": "End" }), |a| json!({ "t": "More", "a": a }))
        };
        assert_eq!(deep(127).unwrap().matches("More").count(), 127);
        assert!(deep(128).unwrap_err().contains("more than 128 deep"));

        let twin = |name| object(name, json!({ "a": again }));
        let untagged = json!([twin("Left"), twin("Right"), { "title": "End", "type": "integer" }]);
        let nested =
            |depth, innermost| render(untagged.clone(), depth, innermost, |a| json!({ "a": a }));
        assert!(nested(63, json!(1)).is_ok());
        assert!(nested(63, json!("1")).unwrap_err().contains("too many variants"));
    });
}

#[test]
fn variants_narrow_without_their_rust_types() {
    let body = "<<.Goal>><<range $step := .Steps>> <<if eq . \"Edit\">><<.Path>><<else if eq . \"Shell\">><<.Value>>\
        <<else if eq . \"Move\">><<index .Value 1>><<else if eq . \"Ask\">><<.TokensOut>>\
        <<else if eq . \"Done\">>done<<else>><<unreachable $step>><<end>><<end>>\
        <<range .Logs>><<range .Events>> <<.Type>><<or .Text ``>><<or .Cached 0>><<end>><<end>>";
    let (typed, data) = run();
    let expected = "ship a.rs ls -1 1 done saidhi0 used2 ended0 other0";
    assert_eq!(Run::validate(body).unwrap().render(&typed).unwrap(), expected);
    for prompt in copies() {
        assert_eq!(prompt.validate(body).unwrap().render(&data).unwrap(), expected);
        let error = prompt.validate(body.replace("\"Done\"", "\"Edit\"")).unwrap_err();
        assert!(error.to_string().contains("Done"), "{error}");
    }
}

#[test]
fn only_a_catalog_of_rust_types_runs_functions() {
    let (body, data) = ("<<.Goal>> <<numbered .Repo 2>> <<size .Goal>>", run().1);
    let [typed, opened, _] = copies();
    assert_eq!(typed.validate(body).unwrap().render(&data).unwrap(), "ship 2. r 4");
    for wrong in ["<<.Goal>><<numbered 1>>", "<<.Goal>><<upper (size .Goal)>>"] {
        assert_eq!(opened.validate(wrong).unwrap_err(), Run::validate(wrong).unwrap_err());
    }

    let template = opened.validate(body).unwrap();
    template.dry_run().unwrap();
    for error in [template.render(&data).unwrap_err(), template.messages(&data).unwrap_err()] {
        assert!(error.to_string().contains("`numbered`, which only the application can run"));
    }
    let prompter = Overrides::builder(catalog![Run]).build().unwrap().snapshot();
    let preview = prompter.preview(&template, &data).unwrap();
    assert_eq!(
        preview[0].content(),
        "ship [numbered(…) is not run here] [size(…) is not run here]"
    );
    let not_reached = opened.validate("<<.Goal>><<if not .Repo>><<size .Goal>><<end>>").unwrap();
    assert_eq!(not_reached.render(&data).unwrap(), "ship");
}

#[test]
fn two_flattened_maps_have_a_sample() {
    let map = |name, values| json!({ "name": name, "flatten": true, "type": { "map": values } });
    let fields = [map("a", "integer"), map("b", "text")];
    let entry = json!({ "default": ["-"], "types": [{ "name": "Run", "fields": fields }] });
    let prompt = from_manifest(&json!({ "format": 2, "prompts": { "run": entry } }).to_string());
    prompt.validate("-").unwrap().dry_run().unwrap();
}
