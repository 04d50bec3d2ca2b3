//! Fields from a JSON Schema, and JSON data checked against them.

use serde_json::{Value, json};
use typed_prompt::{DynamicError, DynamicPrompt, FieldInfo, Syntax};

use crate::bad_input::on_small_stack;

/// In the forms that schemars 0.8 and 1 write.
fn schema() -> Value {
    json!({
        "title": "Plan", "type": "object", "required": ["goal", "count", "tasks", "extra"],
        "properties": {
            "goal": { "type": "string", "description": "What to do." },
            "count": { "type": "integer", "format": "uint32", "minimum": 0 },
            "rate": { "type": ["number", "null"] },
            "tasks": { "type": "array", "items": { "$ref": "#/$defs/Task" } },
            "lead": { "anyOf": [{ "$ref": "#/$defs/Task" }, { "type": "null" }] },
            "next": { "allOf": [{ "$ref": "#" }] },
            "env": { "type": "object", "additionalProperties": { "type": "boolean" } },
            "pair": { "type": "array", "prefixItems": [{ "type": "string" }, { "type": "integer" }] },
            "extra": true,
        },
        "$defs": {
            "Task": { "type": "object", "required": ["state"], "properties": { "state": { "$ref": "#/$defs/State%3CT%3E" } } },
            "State<T>": { "oneOf": [{ "type": "string", "enum": ["Open"] }, { "description": "Over.", "const": "Done" }] },
        },
    })
}

fn plan() -> DynamicPrompt {
    DynamicPrompt::from_json_schema("plan", schema().to_string(), Syntax::Angle).unwrap()
}

fn mistakes(data: &Value) -> Vec<String> {
    let Err(DynamicError::Data(error)) = plan().validate("-").unwrap().render(data) else {
        panic!("accepted: {data}")
    };
    error
        .mistakes()
        .iter()
        .map(|mistake| format!("{}: {}", mistake.path(), mistake.help()))
        .collect()
}

#[test]
fn a_schema_gives_the_types() {
    let listed = Vec::from_iter(
        plan().fields().into_iter().filter(|field| !field.path().starts_with("next.")),
    );
    assert_eq!(
        Vec::from_iter(listed.iter().map(|field| format!(
            "{}: {}",
            field.path(),
            field.type_name()
        ))),
        [
            "count: integer",
            "env: optional map of boolean",
            "extra: JSON",
            "goal: text",
            "lead: optional struct",
            "lead.state: one of Open, Done",
            "next: optional struct",
            "pair: optional (text; integer)",
            "rate: optional float",
            "tasks: list of struct",
            "tasks[].state: one of Open, Done",
        ]
    );
    let error = plan().validate("<<range .Tasks>><<.Stat>><<end>>").unwrap_err();
    assert_eq!(error.diagnostics()[0].message(), "`Task` has no field `Stat`");
}

#[test]
fn data_is_read_as_people_write_it() {
    let template = plan()
        .validate(
            "<<.Goal>> <<.Count>> <<or .Rate 0.5>> <<range .Tasks>><<.State>><<end>> <<.Extra>>",
        )
        .unwrap();
    for data in [
        json!({ "goal": "g", "count": 3, "tasks": [{ "state": "Done" }], "extra": null }),
        json!({ "GOAL": "g", "Count": 3.0, "rate": null, "Tasks": [{ "State": "done" }], "extra": null }),
    ] {
        assert_eq!(template.render(&data).unwrap(), "g 3 0.5 Done null");
    }
}

#[test]
fn each_mistake_in_data_has_its_path() {
    let data = json!({ "gaol": "g", "count": 1.5, "tasks": [{ "state": "Open" }, { "state": "Dnoe" }, 3], "env": { "a": "yes" }, "pair": [1] });
    assert_eq!(
        mistakes(&data),
        [
            "gaol: did you mean `goal`?",
            "extra: add it, as JSON",
            "count: write a whole number that fits 64 bits",
            "env.a: write `true` or `false`, without quotes",
            "pair: write a list of 2 items",
            "tasks[1].state: did you mean `Done`?",
            "tasks[2]: write an object with the keys state",
        ]
    );
    let twice = json!({ "Goal": "a", "goal": "b", "count": 1, "tasks": [], "extra": 1 });
    assert_eq!(mistakes(&twice), ["goal: remove one; case and underscores do not count"]);
}

#[test]
fn what_is_too_large_or_too_deep_is_refused() {
    on_small_stack(|| {
        let link = |next| json!({ "goal": "", "count": 0, "tasks": [], "extra": 0, "next": next });
        assert!(mistakes(&(0..130).fold(Value::Null, |next, _| link(next)))[0].contains("flatten"));

        let object = |property: Value| json!({ "type": "object", "properties": { "a": property } });
        let many = |property: Value| json!({ "properties": Value::from_iter((0..1001).map(|n| (format!("f{n}"), property.clone()))) });
        for (schema, cause) in [
            (" ".repeat(5 << 20), "larger than 4 MiB"),
            ("{\"a\":".repeat(100_000), "128 deep"),
            (
                object(
                    (0..100)
                        .fold(json!(true), |items, _| json!({ "type": "array", "items": items })),
                )
                .to_string(),
                "64 deep",
            ),
            (many(json!(true)).to_string(), "1000 fields"),
            (many(object(json!(true))).to_string(), "1000 objects"),
            (object(json!({ "$ref": "other.json" })).to_string(), "other files are not read"),
            (object(json!({ "type": "str" })).to_string(), "\"string\""),
            (json!({ "properties": { "ab": true, "a_b": true } }).to_string(), "one name"),
            (json!({ "type": "array" }).to_string(), "an object"),
        ] {
            let error =
                DynamicPrompt::from_json_schema("s", schema, Syntax::Go).unwrap_err().to_string();
            assert!(error.contains(cause), "{cause}: {error}");
        }

        let endless = json!({ "properties": { "a": { "$ref": "#/properties/a" }, "b": { "$ref": "#" } }, "required": ["a", "b"] });
        let prompt = DynamicPrompt::from_json_schema("s", endless.to_string(), Syntax::Go).unwrap();
        assert!(prompt.validate("{{.A}}").is_err());
        assert!(prompt.validate("-").unwrap().render(&prompt.sample_data()).is_err());
    });
}

#[test]
fn a_prompt_of_any_name_writes_a_schema_that_reads_back() {
    for name in ["schemas/plan.json", "a~1b", "50%41 é#"] {
        let prompt = DynamicPrompt::from_json_schema(name, schema().to_string(), Syntax::Go);
        let written = prompt.unwrap().json_schema().to_string();
        let copy = DynamicPrompt::from_json_schema("copy", written, Syntax::Go).unwrap();
        copy.validate("{{range .Tasks}}{{eq .State \"Done\"}}{{end}}").unwrap();
    }
}

#[test]
fn control_characters_in_a_schema_reach_no_message() {
    let schema = json!({ "properties": { "ab\u{1b}": { "enum": ["x\u{1b}[2J"] } } });
    let prompt =
        DynamicPrompt::from_json_schema("s\u{1b}", schema.to_string(), Syntax::Go).unwrap();
    let render = |data| prompt.validate("-").unwrap().render(&data).unwrap_err().to_string();
    for shown in [
        prompt.validate("{{.Ab}}").unwrap_err().to_string(),
        prompt.validate("").unwrap_err().to_string(),
        render(json!({ "ab": 1 })),
        render(json!({ "ab\u{1b}": 1 })),
    ] {
        assert!(shown.contains('\u{FFFD}') && !shown.contains('\u{1b}'), "{shown:?}");
    }
}

#[test]
fn a_type_that_is_used_many_times_over_does_not_multiply_its_text() {
    let (long, again) = ("a".repeat(500_000), json!({ "$ref": "#/$defs/0" }));
    for leaf in [
        json!({ "properties": { "a": { "type": "string", "examples": [long] } } }),
        json!({ "properties": { "a": { "type": "string", "description": long } } }),
        json!({ "properties": { &long: { "type": "string" } } }),
        json!({ "enum": [long] }),
    ] {
        let wide = |to: usize| {
            let parts = vec![json!({ "$ref": format!("#/$defs/{to}") }); 64];
            json!({ "type": "array", "prefixItems": parts })
        };
        let schema =
            json!({ "properties": { "a": again }, "$defs": [wide(1), wide(2), wide(3), leaf] });
        let prompt = DynamicPrompt::from_json_schema("s", schema.to_string(), Syntax::Go).unwrap();
        let size = |field: &FieldInfo| {
            field.path().len() + field.type_name().len() + field.description().len()
        };
        assert!(prompt.fields().iter().map(size).sum::<usize>() < 10 << 20);
        assert!(text_in(&prompt.sample_data()) < 20 << 20);
    }
}

fn text_in(value: &Value) -> usize {
    match value {
        Value::Array(items) => items.iter().map(text_in).sum(),
        Value::Object(entries) => {
            entries.iter().map(|(key, value)| key.len() + text_in(value)).sum()
        }
        scalar => scalar.as_str().map_or(0, str::len),
    }
}

#[test]
fn a_sample_is_valid_wherever_a_value_exists() {
    let never = json!({ "enum": [] });
    let mut schema = json!({ "required": ["count", "none"], "properties": {
        "count": { "type": "integer", "examples": ["many"] },
        "none": { "type": "array", "items": never },
        "maybe": { "properties": { "a": never }, "required": ["a"] },
    } });
    let read =
        |schema: &Value| DynamicPrompt::from_json_schema("s", schema.to_string(), Syntax::Go);
    let prompt = read(&schema).unwrap();
    assert_eq!(prompt.sample_data(), json!({ "count": 1, "none": [], "maybe": null }));
    let runaway = prompt.validate("{{if .Count}}{{indent 99999999 \"a\"}}{{end}}").unwrap();
    assert!(runaway.dry_run().unwrap_err().to_string().contains("larger than"));

    schema["required"] = json!(["maybe"]);
    let error = read(&schema).unwrap().validate("-").unwrap().dry_run().unwrap_err();
    assert_eq!(error.diagnostics()[0].message(), "the dry run has no sample for the field `maybe`");
}
