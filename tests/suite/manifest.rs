//! The manifest: what it holds, that it reads back whole, and what is refused.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde_json::{Value, json};
use typed_prompt::{
    Catalog, Overridable, Overrides, Prompt, PromptData, Role, Syntax, Untrusted, catalog,
};

use crate::scratch::Scratch;

/// Written by the first release. It must open, whole, for good: never write it again.
const FORMAT_1: &str = include_str!("fixtures/manifest-format-1.json");

#[derive(PromptData)]
#[prompt(rename_all = "snake_case")]
enum Stage {
    InReview,
}

#[derive(PromptData)]
struct Id(u64);

#[derive(PromptData)]
struct Labelled<T> {
    label: T,
}

/// A piece of work.
#[derive(PromptData)]
struct Work {
    id: Id,
    stage: Stage,
    parts: Vec<Work>,
}

#[derive(Prompt)]
#[prompt(source = "Page: {{ text }}", syntax = "jinja", trim, overrides = "none")]
struct Quote {
    text: Untrusted<String>,
}

/// Has a field of every type.
#[derive(Prompt)]
#[prompt(
    source = "<<role .Speaker>><<.Goal>>\n<<template \"tests/suite/fixtures/work.tmpl\" .Work>>\n<<.Quote>>"
)]
#[prompt(group = "Examples", trim_blocks, allow_unused)]
struct Everything {
    /// What to do.
    #[prompt(required, example = "ship")]
    goal: String,
    speaker: Role,
    work: Work,
    quote: Quote,
    #[prompt(example = [true, 0.5])]
    pair: Option<(bool, f64)>,
    extra: BTreeMap<String, Value>,
    first: Labelled<u8>,
    second: Labelled<u8>,
}

fn everything() -> (Everything, Value) {
    let work = |id, parts| Work { id: Id(id), stage: Stage::InReview, parts };
    let typed = Everything {
        goal: "ship".into(),
        speaker: Role::System,
        work: work(1, vec![work(2, vec![])]),
        quote: Quote { text: Untrusted("hi".into()) },
        pair: None,
        extra: BTreeMap::new(),
        first: Labelled { label: 1 },
        second: Labelled { label: 2 },
    };
    let json = json!({
        "goal": "ship", "speaker": "system", "quote": { "text": "hi" }, "extra": {}, "first": { "label": 1 }, "second": { "label": 2 },
        "work": { "id": 1, "stage": "in_review", "parts": [{ "id": 2, "stage": "in_review", "parts": [] }] },
    });
    (typed, json)
}

#[test]
fn format_1_opens_whole() {
    for limits in [typed_prompt::Limits::new(), typed_prompt::Limits::new().steps(5)] {
        catalog![Everything]
            .with_limits(limits)
            .assert_manifest("tests/suite/fixtures/manifest-format-1.json");
    }
    let saved_on_windows = format!("\u{feff}{}", FORMAT_1.replace('\n', "\r\n"));
    for manifest in [FORMAT_1, &saved_on_windows] {
        let catalog = Catalog::from_manifest(manifest).unwrap();
        assert_eq!(catalog.manifest(), catalog![Everything].manifest());

        let (prompt, (typed, json)) = (catalog.get("everything").unwrap(), everything());
        assert_eq!(
            (prompt.group(), prompt.description()),
            (Some("Examples"), "Has a field of every type.")
        );
        let quote = catalog.get("quote").unwrap();
        assert_eq!(
            (quote.syntax(), quote.overridable(), quote.trims()),
            (Syntax::Jinja, Overridable::None, true)
        );
        assert_eq!(
            prompt.validate(prompt.default_body()).unwrap().messages(&json).unwrap(),
            typed.messages()
        );
        for body in ["<<.Goal>><<upper .Quote>>", "<<len .Goal>>", "<<.Goal>><<.Work.Stag>>"] {
            assert_eq!(prompt.validate(body).unwrap_err(), Everything::validate(body).unwrap_err());
        }
        assert_eq!(
            prompt.validate("<<.Goal>>").unwrap().warnings(),
            Everything::validate("<<.Goal>>").unwrap().warnings()
        );
    }
}

#[test]
fn fields_are_listed_with_their_paths() {
    let fields = catalog![Everything].get("everything").unwrap().fields();
    let listed = Vec::from_iter(
        fields.iter().map(|field| format!("{}: {}", field.path(), field.type_name())),
    );
    assert_eq!(
        listed[2..8],
        [
            "work: struct",
            "work.id: integer",
            "work.stage: one of in_review",
            "work.parts: list of struct",
            "quote: the prompt quote, with untrusted text",
            "pair: optional (boolean; float)",
        ]
    );
    assert_eq!((fields[0].description(), fields[0].is_required()), ("What to do.", true));
}

#[test]
fn samples_fit_their_prompt_and_its_schema() {
    let catalog = catalog![Everything];
    let prompt = catalog.get("everything").unwrap();
    let body = "<<.Goal>> <<with .Pair>><<json .>><<end>> <<range .Work.Parts>><<.ID>><<end>>";
    let from_schema = typed_prompt::DynamicPrompt::from_json_schema(
        "s",
        prompt.json_schema().to_string(),
        Syntax::Angle,
    );
    for prompt in [prompt, &from_schema.unwrap()] {
        let template = prompt.validate(body).unwrap();
        assert_eq!(template.render(&prompt.sample_data()).unwrap(), "ship [true,0.5] 12");
        template.dry_run().unwrap();
        for runaway in [
            "<<if .Pair>><<indent 99999999 .Goal>><<end>>",
            "<<.Goal>><<if not .Pair>><<indent 99999999 \"\">><<end>>",
        ] {
            let error = prompt.validate(runaway).unwrap().dry_run().unwrap_err();
            assert_eq!(error.diagnostics()[0].kind().as_str(), "rendering_failed");
        }
    }
}

#[test]
fn a_damaged_manifest_is_refused_with_its_cause() {
    let changed = |pointer: &str, value: Value| {
        let mut manifest: Value = FORMAT_1.parse().unwrap();
        *manifest.pointer_mut(pointer).unwrap() = value;
        manifest.to_string()
    };
    let first_type = "/prompts/quote/types/0/fields/0/type";
    for (manifest, cause) in [
        (changed("/format", json!(3)), "format version 3"),
        ("{}".to_owned(), "not a manifest"),
        (FORMAT_1[..200].to_owned(), "cannot be read"),
        (FORMAT_1.replacen('\n', "\n<<<<<<< HEAD\n", 1), "at line 2 column 1"),
        (format!("```json\n{FORMAT_1}```"), "expected value at line 1 column 1"),
        (" \n".to_owned(), "EOF while parsing"),
        (r#"{"format": NaN}"#.to_owned(), "expected value at line 1 column 12"),
        ("{“format”: 1}".to_owned(), "key must be a string at line 1 column 2"),
        ("[".repeat(100_000), "128 deep"),
        (" ".repeat((64 << 20) + 1), "larger than 64 MiB"),
        (
            changed(first_type, json!({ "struct": 9 })),
            "prompts.quote.types[0].fields[0].type.struct",
        ),
        (changed(first_type, json!({ "prompt": "everything" })), "nested in themselves"),
        (changed(first_type, json!({ "prompt": "nobody" })), "`nobody`"),
        (
            changed(first_type, (0..20).fold(json!("text"), |inner, _| json!({ "list": inner }))),
            "16 deep",
        ),
        (changed("/prompts/quote/types", json!([])), "a list of types"),
        (changed("/prompts/quote/default", json!(["{{ txet }}"])), "no field `txet`"),
        (FORMAT_1.replace("\"everything\": {", "\"../escape\": {"), "`../escape`"),
    ] {
        let error = Catalog::from_manifest(&manifest).unwrap_err().to_string();
        assert!(error.contains(cause), "{cause}: {error}");
    }
}

#[test]
fn two_prompts_cannot_share_a_name_even_if_one_holds_the_other() {
    let mut manifest: Value =
        FORMAT_1.replace("\"quote\": {", "\"every_thing\": {").parse().unwrap();
    let field = manifest.pointer_mut("/prompts/everything/types/0/fields/3/type").unwrap();
    *field = json!({ "prompt": "every_thing" });
    // The outer prompt is read last, or first.
    for name in ["everything", "Everything"] {
        let text = manifest.to_string().replace("\"everything\":", &format!("\"{name}\":"));
        let sorted = text.parse::<Value>().unwrap().to_string();
        let error = Catalog::from_manifest(sorted).unwrap_err().to_string();
        assert!(error.contains("is not the name of one prompt"), "{error}");
    }
}

#[test]
fn a_definition_that_is_both_a_struct_and_a_newtype_has_both_schemas() {
    let fields = json!([{ "name": "a", "type": { "struct": 1 } }, { "name": "b", "type": { "newtype": 1 } }]);
    let types = json!([{ "name": "P", "fields": fields }, { "name": "T", "fields": [{ "name": "c", "type": "text" }] }]);
    let entry = json!({ "syntax": "go", "options": { "overrides": "user" }, "default": ["-"], "partials": {}, "types": types });
    let catalog =
        Catalog::from_manifest(json!({ "format": 1, "prompts": { "p": entry } }).to_string());
    let schema = catalog.unwrap().get("p").unwrap().json_schema().to_string();
    let copy = typed_prompt::DynamicPrompt::from_json_schema("s", schema, Syntax::Go).unwrap();
    let data = json!({ "a": { "c": "x" }, "b": "y" });
    assert_eq!(copy.validate("{{.A.C}}{{.B}}").unwrap().render(&data).unwrap(), "xy");
}

#[test]
fn the_test_helper_shows_what_changed_and_rewrites_on_request() {
    let file = std::env::var("STALE_MANIFEST")
        .map_or_else(|_| Scratch::empty("manifest").root.join("prompts.lock.json"), Into::into);
    let check = || catch_unwind(AssertUnwindSafe(|| catalog![Everything].assert_manifest(&file)));
    if std::env::var_os("STALE_MANIFEST").is_some() {
        return check().unwrap();
    }
    let failure = || *check().unwrap_err().downcast::<String>().unwrap();
    assert!(failure().contains("does not exist"));

    std::fs::write(&file, catalog![Everything].manifest().replace("\"speaker\"", "\"author\""))
        .unwrap();
    let message = failure();
    let changed = Vec::from_iter(
        message
            .lines()
            .filter(|line| line.starts_with(['-', '+']))
            .map(|line| line.replace(' ', "")),
    );
    assert_eq!(changed, ["-\"name\":\"author\",", "+\"name\":\"speaker\","], "{message}");

    let mut again = std::process::Command::new(std::env::current_exe().unwrap());
    again.args(["--exact", std::thread::current().name().unwrap()]);
    crate::scratch::succeed(again.env("STALE_MANIFEST", &file).env("UPDATE_PROMPT_MANIFEST", "1"));
    assert_eq!(std::fs::read_to_string(&file).unwrap(), catalog![Everything].manifest());
    check().unwrap();
}

#[test]
fn a_prompt_inside_untrusted_is_a_nested_prompt() {
    #[derive(Prompt)]
    #[prompt(source = "Mail from <<.Sender>>")]
    struct Mail {
        sender: String,
    }
    #[derive(Prompt)]
    #[prompt(source = "<<.Mail>><<.Older>>")]
    struct Inbox {
        mail: Untrusted<Mail>,
        older: Untrusted<Vec<Option<Mail>>>,
    }
    let mail = |sender: &str| Mail { sender: sender.into() };
    let typed = Inbox { mail: Untrusted(mail("a")), older: Untrusted(vec![Some(mail("b")), None]) };
    let data = json!({ "mail": { "sender": "a" }, "older": [{ "sender": "b" }, null] });
    let folder = Scratch::empty("untrusted-prompt");
    folder.write("mail.tmpl", "By <<.Sender>>");
    let load = |catalog| Overrides::builder(catalog).dir(&folder.root).build().unwrap().snapshot();

    let prompter = load(catalog![Inbox]);
    let messages = prompter.messages(&typed).unwrap();
    assert!(messages[0].content().contains("\nBy a\n") && messages[0].content().contains("By b"));
    let plain = Overrides::builder(catalog![Inbox]).build().unwrap().snapshot();
    assert_ne!(prompter.origin::<Inbox>().hash(), plain.origin::<Inbox>().hash());

    let catalog = Catalog::from_manifest(catalog![Inbox].manifest()).unwrap();
    let inbox = catalog.get("inbox").unwrap();
    let template = inbox.validate(inbox.default_body()).unwrap();
    assert_eq!(load(catalog.clone()).preview(&template, &data).unwrap(), messages);
    assert!(template.render(&inbox.sample_data()).unwrap().contains("Mail from [sender]"));
    assert!(template.render(&json!({ "mail": "as it is", "older": [] })).is_ok());
    assert!(inbox.validate("<<upper .Mail>>").is_err());
}
