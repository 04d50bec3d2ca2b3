//! The limits on a manifest, a JSON Schema and JSON data.

use serde_json::{Value, json};
use typed_prompt::{Catalog, DataError, DynamicPrompt, Syntax};

use super::{entry, holding, manifest, wrapped};
use crate::bad_input::{nest, on_small_stack};

/// Does all that can be done with a prompt, and gives its number of fields.
pub fn exercise(prompt: &DynamicPrompt) -> usize {
    let template = prompt.validate("-").unwrap();
    // A type that must hold itself has no value.
    let has_values = template.render(&prompt.sample_data()).is_ok();
    assert_eq!(template.dry_run().is_ok(), has_values);
    assert!(prompt.sample_data().is_object() && prompt.json_schema().is_object());
    prompt.fields().len()
}

#[track_caller]
fn stops_after(most: usize, message: &str, read: impl Fn(usize) -> Result<(), DataError>) {
    read(most).unwrap();
    let error = read(most + 1).unwrap_err().to_string();
    assert!(error.contains(message), "{error}");
}

fn read_manifest(text: String) -> Result<(), DataError> {
    let catalog = Catalog::from_manifest(text)?;
    assert!(exercise(catalog.iter().next().unwrap()) > 0);
    Ok(())
}

fn read_types(types: Value) -> Result<(), DataError> {
    read_manifest(manifest(json!({ "p": entry(Syntax::Angle, "-", types) })))
}

fn read_schema(schema: impl ToString) -> Result<(), DataError> {
    assert!(exercise(&DynamicPrompt::from_json_schema("s", schema.to_string(), Syntax::Go)?) > 0);
    Ok(())
}

fn padded(mut text: String, bytes: usize) -> String {
    text += &" ".repeat(bytes - text.len());
    text
}

fn object(a: Value) -> Value {
    json!({ "properties": { "a": a }, "required": ["a"] })
}

fn small_entry() -> Value {
    entry(Syntax::Angle, "-", json!([holding(json!("text"))]))
}

#[test]
fn manifest_size() {
    on_small_stack(|| {
        stops_after(64 << 20, "the manifest is larger than 64 MiB", |bytes| {
            read_manifest(padded(manifest(json!({ "p": small_entry() })), bytes))
        });
    });
}

#[test]
fn prompts_in_a_manifest() {
    on_small_stack(|| {
        stops_after(10_000, "at most 10000 prompts", |count| {
            let entry = small_entry().to_string();
            let prompts = Vec::from_iter((0..count).map(|n| format!("\"p{n}\": {entry}")));
            read_manifest(format!("{{\"format\": 1, \"prompts\": {{{}}}}}", prompts.join(",")))
        });
    });
}

#[test]
fn types_and_fields_in_a_manifest() {
    on_small_stack(|| {
        const TOO_MANY: &str = "at most 1000 items";
        for kind in ["struct", "newtype"] {
            stops_after(1000, TOO_MANY, |count| {
                let link = |at| holding(json!({ "optional": { kind: at % count } }));
                read_types((1..=count).map(link).collect())
            });
        }
        stops_after(1000, TOO_MANY, |count| {
            let fields = (0..count).map(|n| json!({ "name": format!("f{n}"), "type": "text" }));
            read_types(json!([{ "name": "T", "fields": Value::from_iter(fields) }]))
        });
        stops_after(1000, TOO_MANY, |count| {
            read_types(json!([holding(json!({ "tuple": vec!["text"; count] }))]))
        });
    });
}

#[test]
fn depth_in_a_manifest() {
    on_small_stack(|| {
        for kind in ["list", "map", "optional", "tuple"] {
            let wrap = |ty| json!({ kind: if kind == "tuple" { json!([ty]) } else { ty } });
            stops_after(16, "nested at most 16 deep", |depth| {
                read_types(json!([holding(wrapped(json!({ "struct": 0 }), depth, wrap))]))
            });
            stops_after(17, "nested at most 16 deep", |depth| {
                read_types(json!([holding(wrapped(json!("text"), depth, wrap))]))
            });
        }
        // The outermost prompt is read first, or last.
        for name in [|at: usize| format!("p{}", 99 - at), |at| format!("p{}", 10 + at)] {
            stops_after(16, "more than 16 deep", |depth| {
                let level = |at: usize| {
                    let ty =
                        if at == 0 { json!("text") } else { json!({ "prompt": name(at - 1) }) };
                    (name(at), entry(Syntax::Angle, "<<.A>>", json!([holding(ty)])))
                };
                read_manifest(manifest((0..=depth).map(level).collect()))
            });
        }
    });
}

#[test]
fn schema_size() {
    on_small_stack(|| {
        stops_after(4 << 20, "the schema is larger than 4 MiB", |bytes| {
            read_schema(padded(object(json!(true)).to_string(), bytes))
        });
    });
}

#[test]
fn types_and_fields_in_a_schema() {
    on_small_stack(|| {
        let with = |count: usize, property: Value| json!({ "properties": Value::from_iter((0..count).map(|n| (format!("f{n}"), property.clone()))) });
        stops_after(1000, "more than 1000 fields", |count| read_schema(with(count, json!(true))));

        const TOO_MANY: &str = "more than 1000 objects and references";
        stops_after(1000, TOO_MANY, |count| read_schema(with(count - 1, object(json!(true)))));
        stops_after(1000, TOO_MANY, |count| {
            let to = |at: usize| json!({ "$ref": format!("#/$defs/{at}") });
            let mut schema = object(to(0));
            let link = |at| json!({ "type": "array", "items": to(at % (count - 1)) });
            schema["$defs"] = (1..count).map(link).collect();
            read_schema(schema)
        });
    });
}

#[test]
fn depth_in_a_schema() {
    on_small_stack(|| {
        for (kind, key) in [("array", "items"), ("object", "additionalProperties")] {
            let wrap = |inner| json!({ "type": kind, key: inner });
            stops_after(64, "the schema is nested more than 64 deep", |depth| {
                read_schema(object(wrapped(json!({ "type": "string" }), depth - 1, wrap)))
            });
        }
        // Each object takes two levels of JSON.
        stops_after(63, "less than 128 deep", |depth| {
            read_schema(wrapped(json!({ "type": "string" }), depth, object))
        });
    });
}

#[test]
fn a_longer_tuple_in_a_schema_is_a_list_of_json() {
    let type_name = |parts: usize| {
        let tuple =
            json!({ "type": "array", "prefixItems": vec![json!({ "type": "integer" }); parts] });
        let prompt = DynamicPrompt::from_json_schema("s", object(tuple).to_string(), Syntax::Go);
        prompt.unwrap().fields()[0].type_name().to_owned()
    };
    assert_eq!(type_name(64), format!("({})", ["integer"; 64].join("; ")));
    assert_eq!(type_name(65), "list of JSON");
}

#[test]
fn depth_of_the_json_itself() {
    on_small_stack(|| {
        stops_after(127, "less than 128 deep", |depth| {
            let example = nest("[", "", "]", depth - 4);
            read_schema(format!(r#"{{"properties": {{"a": {{"examples": [{example}]}}}}}}"#))
        });
        stops_after(127, "less than 128 deep", |depth| {
            let mut ty = holding(json!("json"));
            ty["fields"][0]["example"] = nest("[", "", "]", depth - 7).parse().unwrap();
            read_types(json!([ty]))
        });
    });
}

#[test]
fn depth_of_data() {
    on_small_stack(|| {
        let again = json!({ "$ref": "#/properties/a" });
        let in_object: fn(Value) -> Value = |inner| json!({ "a": inner });
        for (a, wrap) in [
            (json!({ "type": "array", "items": again }), (|inner| json!([inner])) as fn(_) -> _),
            (json!({ "type": "object", "additionalProperties": again }), in_object),
            (json!({ "type": ["object", "null"], "additionalProperties": again }), in_object),
            (json!({ "properties": { "a": again } }), in_object),
        ] {
            let innermost = if a["type"] == "array" { json!([]) } else { json!({}) };
            for (syntax, body) in
                [(Syntax::Go, "{{json .}}"), (Syntax::Jinja, "[{{ a|tojson if a }}]")]
            {
                let schema = object(a.clone()).to_string();
                let prompt = DynamicPrompt::from_json_schema("s", schema, syntax).unwrap();
                let template = prompt.validate(body).unwrap();
                let render = |depth: usize| {
                    template.render(&in_object(wrapped(innermost.clone(), depth - 1, wrap)))
                };
                let text = render(128).unwrap();
                assert_eq!(text.matches(['[', '{']).count(), 1 + 128);
                let error = render(129).unwrap_err().to_string();
                assert!(error.contains("the data is nested more than 128 deep"), "{error}");
            }
        }
    });
}

#[test]
fn the_number_of_mistakes_in_data() {
    let schema = object(json!({ "type": "array", "items": { "type": "string" } }));
    let prompt = DynamicPrompt::from_json_schema("s", schema.to_string(), Syntax::Go).unwrap();
    let count = |items: usize| {
        let error = prompt.validate("-").unwrap().render(&json!({ "a": vec![1; items] }));
        error.unwrap_err().to_string().matches("error: ").count()
    };
    assert_eq!([99, 100, 101].map(count), [99, 100, 100]);
}

#[test]
fn the_list_of_fields_stops_early() {
    on_small_stack(|| {
        let listed = |types: Value| {
            let catalog =
                Catalog::from_manifest(manifest(json!({ "p": entry(Syntax::Angle, "-", types) })));
            exercise(catalog.unwrap().get("p").unwrap())
        };
        let chain = |levels: usize| {
            listed((1..=levels).map(|at| holding(json!({ "struct": at % levels }))).collect())
        };
        assert_eq!([64, 65, 66].map(chain), [64, 65, 65]);

        let with = |types: Vec<Value>| {
            let fields = types
                .iter()
                .enumerate()
                .map(|(n, ty)| json!({ "name": format!("f{n}"), "type": ty }));
            json!({ "name": "T", "fields": Value::from_iter(fields) })
        };
        // Each of the 99 structs is a field that has 100 more.
        let wide = |more: usize| {
            let outer = [vec![json!({ "struct": 1 }); 99], vec![json!("text"); more]].concat();
            listed(json!([with(outer), with(vec![json!("text"); 100])]))
        };
        assert_eq!([0, 1, 2].map(wide), [9_999, 10_000, 10_000]);
    });
}

#[test]
fn the_defaults_of_a_manifest_share_one_budget() {
    // Each entry is 2 KB that expand to 1 MB.
    let (mut entry, name) = (small_entry(), |n| format!("p{n}"));
    entry["default"] = json!(["<<template \"a\">>".repeat(32)]);
    entry["partials"] = json!({ "a": ["<<template \"b\">>".repeat(32)], "b": ["x".repeat(960)] });
    stops_after(16, "expand the defaults by more than 16 MiB", |count| {
        read_manifest(manifest((0..count).map(|n| (name(n), entry.clone())).collect()))
    });
}

#[test]
fn a_sample_is_as_deep_as_data_may_be() {
    on_small_stack(|| {
        let dry_run = |levels: usize| {
            let link =
                |at| holding(if at == levels { json!("text") } else { json!({ "struct": at }) });
            let entry = entry(Syntax::Angle, "-", (1..=levels).map(link).collect());
            let catalog = Catalog::from_manifest(manifest(json!({ "p": entry }))).unwrap();
            catalog.get("p").unwrap().validate("-").unwrap().dry_run()
        };
        dry_run(128).unwrap();
        assert!(dry_run(129).unwrap_err().to_string().contains("no sample for the field `a`"));
    });
}
