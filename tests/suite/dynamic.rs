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
            (
                json!({ "properties": { "a": true }, "x-prompt-flattened": { "b": { "properties": { "A": true } } } })
                    .to_string(),
                "one name",
            ),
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

fn of_schema(schema: &Value) -> DynamicPrompt {
    DynamicPrompt::from_json_schema("s", schema.to_string(), Syntax::Jinja).unwrap()
}

#[track_caller]
fn render(schema: &Value, body: &str, data: Value) -> String {
    of_schema(schema)
        .validate(body)
        .unwrap()
        .render(&data)
        .unwrap_or_else(|error| error.to_string())
}

#[test]
fn a_name_with_a_hyphen_is_read_with_an_underscore() {
    let object = |names: &[&str]| {
        let properties =
            Value::from_iter(names.iter().map(|&name| (name, json!({ "type": "integer" }))));
        json!({ "required": names, "properties": properties })
    };
    let alone = object(&["top-label"]);
    for key in ["top-label", "top_label"] {
        assert_eq!(render(&alone, "{{ top_label }}", json!({ key: 1 })), "1");
    }
    let both = object(&["top-label", "top_label"]);
    let inside = json!({ "required": ["a", "b"], "properties": { "a": alone, "b": both } });
    let data = json!({ "a": { "top-label": 1 }, "b": { "top-label": 2, "top_label": 3 } });
    let body = "{{ a.top_label }}{{ a['top-label'] }}{{ b['top-label'] }}{{ b.top_label }}";
    assert_eq!(render(&inside, body, data), "1123");
    assert!(of_schema(&object(&["top-label", "top.label"])).validate("{{ top_label }}").is_err());
}

#[test]
fn a_default_stands_in_for_a_missing_key() {
    let schema = json!({
        "properties": {
            "tone": { "type": "string", "default": "calm" },
            "limit": { "type": ["integer", "null"], "default": 3 },
            "style": { "$ref": "#/$defs/Style" },
            "wrong": { "type": "integer", "default": "three" },
            "next": { "$ref": "#", "default": {} },
        },
        "$defs": { "Style": { "default": {}, "properties": { "width": { "type": "integer", "default": 80 } } } },
    });
    let body =
        "{{ tone }} {{ limit or '-' }} {{ style.width }} {{ wrong or '-' }} {{ next is none }}";
    assert_eq!(render(&schema, body, json!({})).to_lowercase(), "calm 3 80 - true");
    let given = json!({ "tone": "loud", "limit": null, "style": { "width": 1 }, "wrong": 2 });
    assert_eq!(render(&schema, body, given).to_lowercase(), "loud - 1 2 true");
    // What was written when the field was optional still works.
    let guarded = "{% if tone is defined and tone is not none %}{{ tone|default('x') }}{% endif %}";
    assert_eq!(render(&schema, guarded, json!({ "tone": null })), "calm");
    let go = DynamicPrompt::from_json_schema("s", schema.to_string(), Syntax::Go).unwrap();
    go.validate("{{if ne .Tone nil}}{{or .Tone `x`}}{{end}}").unwrap();
    assert!(of_schema(&schema).validate("{{ wrong }}").is_err());
}

#[test]
fn a_null_among_the_names_of_a_choice_makes_it_optional() {
    let choices = json!([{ "enum": ["a", null] }, { "enum": ["b"] }]);
    let schema = json!({ "required": ["x"], "properties": { "x": { "anyOf": choices } } });
    assert_eq!(of_schema(&schema).fields()[0].type_name(), "optional one of a, b");
    assert_eq!(render(&schema, "{{ x or '-' }}", json!({ "x": null })), "-");
}

#[test]
fn extra_keys_are_refused_only_if_the_schema_says_so() {
    let text = json!({ "type": "string" });
    let mut schema = json!({ "required": ["goal"], "properties": { "goal": text, "note": text } });
    let extra = json!({ "goal": "g", "GOAL": 1, "goals": 2, "notes": 3 });
    assert_eq!(render(&schema, "{{ goal }}", extra.clone()), "g");
    assert!(render(&schema, "{{ goal }}", json!({ "gaol": "g" })).contains("did you mean `goal`?"));
    schema["additionalProperties"] = json!(false);
    let refusal = render(&schema, "{{ goal }}", extra);
    assert!(refusal.contains("GOAL: this is the same field as `goal`"), "{refusal}");
    assert!(refusal.contains("did you mean `note`?"), "{refusal}");
}

#[test]
fn a_one_of_is_an_enum_only_when_it_is_marked() {
    let pet = |kind: &str, field: &str| {
        let properties = json!({ "kind": { "const": kind }, "v": { "const": "1" }, field: { "type": "integer" } });
        json!({ "title": kind.to_uppercase(), "properties": properties, "required": ["kind", field] })
    };
    let choices = json!([{ "$ref": "#/$defs/Cat" }, pet("dog", "tricks"), { "type": "null" }]);
    let mut schema = json!({
        "required": ["pet"], "properties": { "pet": { "oneOf": choices } }, "$defs": { "Cat": pet("cat", "lives") },
    });
    assert_eq!(of_schema(&schema).fields()[0].type_name(), "optional JSON");
    schema["properties"]["pet"]["x-prompt"] = json!("enum");
    assert_eq!(of_schema(&schema).fields()[0].type_name(), "optional one of cat, dog");
    let data = json!({ "pet": { "lives": 9, "kind": "cat", "v": "1" } });
    let text = render(&schema, "{% if pet %}{{ pet }} {{ pet|tojson }}{% endif %}", data);
    assert_eq!(text, r#"cat {"kind": "cat", "lives": 9, "v": "1"}"#);

    schema["properties"]["pet"]["oneOf"] = json!([{ "type": "string" }]);
    let error = DynamicPrompt::from_json_schema("s", schema.to_string(), Syntax::Go).unwrap_err();
    assert!(error.to_string().contains("pet[0]: this choice has no name"), "{error}");
}
