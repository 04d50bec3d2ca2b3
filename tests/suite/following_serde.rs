//! `#[prompt(serde)]`, what happens without it, and the order of keys behind `#[prompt(json)]`.
//!
//! proof/properties compares the JSON of generated types with serde_json's.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::{Value, json};
use typed_prompt::{Prompt, PromptData};

use crate::data::renders;
use crate::scratch::Scratch;

#[test]
fn templates_read_serdes_names_and_not_its_secrets() {
    #[derive(Prompt, Serialize)]
    #[prompt(serde, source = "<<.TopLabel>> <<.Kind>> <<.Own>> <<len .Tags>> <<json .>>")]
    #[serde(rename_all = "kebab-case")]
    struct Settings {
        top_label: u8,
        #[serde(rename(serialize = "@kind", deserialize = "sort"))]
        sort: u8,
        #[serde(rename = "theirs")]
        #[prompt(rename = "own")]
        both: u8,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        tags: Vec<u8>,
        #[serde(skip)]
        _api_key: std::cell::Cell<u8>,
    }
    let settings = Settings { top_label: 1, sort: 2, both: 3, tags: vec![], _api_key: 4.into() };
    assert_eq!(settings.render(), r#"1 2 3 0 {"top-label":1,"@kind":2,"own":3}"#);
    for hidden in ["<<.ApiKey>>", "<<.Sort>>", "<<.Theirs>>"] {
        let error = Settings::validate(hidden).unwrap_err();
        assert_eq!(error.diagnostics()[0].kind().as_str(), "unauthorized_variable");
    }
}

#[test]
fn rename_all_on_a_struct_is_serdes() {
    macro_rules! cases {
        ($($case:literal)+) => {$({
            #[derive(PromptData, Serialize)]
            #[prompt(rename_all = $case)]
            #[serde(rename_all = $case)]
            struct Names { max_turns: u8, r#type: u8, _a_1b: u8 }
            const NAMES: Names = Names { max_turns: 1, r#type: 2, _a_1b: 3 };
            renders!(Names = NAMES, "<<.V.MaxTurns>><<json .V>>" => &format!("1{}", serde_json::to_string(&NAMES).unwrap()));
        })+};
    }
    cases!("lowercase" "UPPERCASE" "PascalCase" "camelCase" "snake_case" "SCREAMING_SNAKE_CASE" "kebab-case" "SCREAMING-KEBAB-CASE");
}

#[test]
fn data_that_serde_cannot_write_is_kept() {
    #[derive(PromptData, Serialize)]
    #[prompt(serde)]
    #[serde(tag = "type")]
    enum Event {
        Said(&'static str),
        #[serde(skip)]
        Internal(#[expect(dead_code)] u8),
    }
    renders!([Event; 2] = [Event::Said("hi"), Event::Internal(1)], "<<json .V>>" => r#"[{"type":"Said","value":"hi"},{"type":"Internal"}]"#);
}

#[test]
fn behind_json_a_struct_keeps_its_order_and_a_map_is_sorted() {
    #[derive(Serialize)]
    struct Reply {
        reasoning: u8,
        #[serde(flatten)]
        extra: HashMap<String, u8>,
        answer: HashMap<u8, Value>,
    }
    let reply = || Reply {
        reasoning: 1,
        extra: ('w'..='z').map(String::from).zip(1..).collect(),
        answer: [(2, json!({ "b": 1, "a": f64::NAN })), (1, json!(0.5))].into(),
    };
    renders!(#[prompt(json)] Reply = reply(), "<<.V>> <<or .V.reasoning 0>><<or .V.y 0>>" => r#"{"reasoning":1,"w":1,"x":2,"y":3,"z":4,"answer":{"1":0.5,"2":{"a":null,"b":1}}} 13"#);
    renders!(#[prompt(json)] HashMap<(u8, u8), u8> = [((1, 2), 3)].into(), "<<.V>>" => "[not JSON: key must be a string]");
}

#[test]
fn json_objects_are_equal_in_any_order() {
    #[derive(Serialize)]
    struct Point {
        y: u8,
        x: u8,
    }
    #[derive(Prompt)]
    #[prompt(source = "<<eq .Declared .Sorted>>")]
    struct Both {
        #[prompt(json)]
        declared: HashMap<char, Point>,
        sorted: Value,
    }
    let declared = [('p', Point { y: 1, x: 2 })].into();
    assert_eq!(Both { declared, sorted: json!({ "p": { "x": 2, "y": 1 } }) }.render(), "true");
}

/// A program from before `#[prompt(serde)]`.
const IGNORING_SERDE: &str = r#"
#![deny(warnings)]
use serde::Serialize;
use typed_prompt::{Prompt, PromptData};

#[derive(PromptData, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Status { InProgress }

#[derive(PromptData, Serialize)]
#[serde(deny_unknown_fields, rename_all = "snake_case")]
struct Agreeing { #[serde(default)] a: u8, #[serde(skip)] #[prompt(skip)] _b: u8 }

#[derive(PromptData, Serialize)]
#[serde(rename_all = "camelCase")]
struct Task {
    #[serde(rename = "name")] title: &'static str,
    #[serde(skip)] api_key: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")] due_day: Option<u8>,
    #[serde(flatten)] agreeing: Agreeing,
    status: Status,
}

#[derive(Prompt, Serialize)]
#[prompt(source = "<<.Task.Title>> <<json .Task>>")]
struct Plan { #[serde(flatten)] task: Task }

fn main() {
    let agreeing = Agreeing { a: 1, _b: 2 };
    let task = Task { title: "t", api_key: "k", due_day: None, agreeing, status: Status::InProgress };
    print!("{}", Plan { task }.render());
}
"#;

#[test]
fn without_the_attribute_a_strict_crate_builds_with_warnings_and_renders_as_before() {
    const BEFORE: &str =
        r#"t {"title":"t","api_key":"k","due_day":null,"agreeing":{"a":1},"status":"InProgress"}"#;
    let scratch = Scratch::package_with_serde("ignoring-serde");
    let warned_keys = |program: &str| {
        scratch.write("src/main.rs", program);
        let output = scratch.command(&["run", "--offline", "--quiet"]).output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert_eq!(String::from_utf8_lossy(&output.stdout), BEFORE, "{stderr}");
        let warnings = stderr.split("templates ignore serde's `").skip(1);
        Vec::from_iter(warnings.map(|rest| rest.split('`').next().unwrap().to_owned()))
    };
    assert_eq!(warned_keys(IGNORING_SERDE), ["tag", "rename_all", "flatten"]);
    let silenced = IGNORING_SERDE.replace("Serialize)]", "Serialize)] #[prompt(serde = false)]");
    assert_eq!(warned_keys(&silenced), [""; 0]);
}
