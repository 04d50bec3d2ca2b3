//! Enums with data and flattened fields, as values: their names, their JSON and their indices.

use std::collections::HashSet;

use typed_prompt::__private::{Link, Scratch, Shape, Union, Value};
use typed_prompt::{Prompt, PromptData, Untrusted};

use crate::data::renders;

#[derive(PromptData, PartialEq, Eq, Hash)]
struct Call {
    tool: &'static str,
    value: u8,
}

#[derive(PromptData, PartialEq, Eq, Hash)]
enum Step {
    Edit { path: &'static str, lines: u8 },
    Shell(&'static str),
    Move(i8, i8),
    Tool(Box<Call>),
    Plan(Vec<Step>),
    Done,
}

const EDIT: Step = Step::Edit { path: "a.rs", lines: 2 };

#[test]
fn json_is_serdes_default_form() {
    let steps = vec![EDIT, Step::Move(1, -1), Step::Plan(vec![Step::Shell("ls"), Step::Done])];
    renders!(Vec<Step> = steps, "<<json .V>>" => r#"[{"Edit":{"path":"a.rs","lines":2}},{"Move":[1,-1]},{"Plan":[{"Shell":"ls"},"Done"]}]"#);

    let fenced = |step| {
        #[derive(Prompt)]
        #[prompt(source = "<<.V>>")]
        struct Fenced {
            v: Untrusted<Step>,
        }
        Fenced { v: Untrusted(step) }.render().lines().nth(1).unwrap().to_owned()
    };
    assert_eq!(fenced(Step::Shell("ls")), r#"{"Shell":"ls"}"#);
}

#[test]
fn compiled_comparisons_with_literals_agree_with_overrides() {
    renders!([Step; 2] = [EDIT, Step::Done], "<<range .V>><<eq . \"Shell\" \"Edit\">> <<ne \"Edit\" .>>;<<end>>" => "true false;false true;");
    renders!(serde_json::Value = serde_json::json!([1, "1", ["1"]]), "<<range .V>><<with .>><<eq . \"1\">> <<ne . \"1\">>;<<end>><<end>>" => "false true;true false;false true;");
}

#[test]
fn a_result_is_an_enum() {
    renders!([Result<u8, &'static str>; 2] = [Ok(1), Err("no")], "<<range .V>><<if eq . \"Ok\">><<add .Value 1>><<else>><<upper .Value>><<end>><<end>> <<json .V>>" => r#"2NO [{"Ok":1},{"Err":"no"}]"#);
}

#[test]
fn generic_enums() {
    #[derive(PromptData)]
    enum Outcome<'a, T, E> {
        Passed(&'a T),
        Failed {
            #[prompt(display)]
            cause: E,
            #[prompt(skip)]
            _code: std::cell::Cell<u8>,
        },
    }
    renders!([Outcome<'static, u8, char>; 2] = [Outcome::Passed(&1), Outcome::Failed { cause: 'x', _code: 0.into() }], "<<json .V>>" => r#"[{"Passed":1},{"Failed":{"cause":"x"}}]"#);
}

#[test]
fn a_set_of_variants_is_sorted_by_name_and_then_by_data() {
    renders!(HashSet<Step> = [Step::Shell("b"), Step::Shell("a"), EDIT, Step::Done].into(), "<<join \" \" .V>> <<with last .V>><<json .>><<end>>" => r#"Done Edit Shell Shell {"Shell":"b"}"#);
}

#[derive(PromptData)]
enum Name {
    Edit,
    #[prompt(rename = "12")]
    Twelve,
}

#[derive(PromptData)]
enum WithData {
    Edit(u8),
    #[prompt(rename = "12")]
    Twelve {
        size: u8,
    },
}

/// Renders each expression for a unit enum and for an enum with data, which must agree.
macro_rules! reads_as_its_name {
    ($syntax:literal, $open:literal $close:literal: $($expression:literal)+) => {{
        #[derive(Prompt)]
        #[prompt(source = "-", syntax = $syntax, allow_unused)]
        struct Names { a: Name, all: [Name; 2], map: std::collections::BTreeMap<&'static str, u8> }
        #[derive(Prompt)]
        #[prompt(source = "-", syntax = $syntax, allow_unused)]
        struct Data { a: WithData, all: [WithData; 2], map: std::collections::BTreeMap<&'static str, u8> }

        let pairs = [(Name::Edit, WithData::Edit(1)), (Name::Twelve, WithData::Twelve { size: 1 })];
        for (name, variant) in pairs {
            let names = Names { a: name, all: [Name::Edit, Name::Twelve], map: [("Edit", 7)].into() };
            let all = [WithData::Edit(2), WithData::Twelve { size: 2 }];
            let data = Data { a: variant, all, map: names.map.clone() };
            for body in [$(concat!($open, $expression, $close)),+] {
                let expected = Names::validate(body).unwrap().render(&names).unwrap();
                assert_eq!(Data::validate(body).unwrap().render(&data).unwrap(), expected, "{body}");
            }
        }
    }};
}

#[test]
fn every_go_function_takes_a_variant_as_its_name() {
    reads_as_its_name!("angle", "<<" ">>":
        ".A" "not .A" "eq .A \"Edit\"" "eq .A (or (index .All 0) .A)" "ne \"Edit\" .A" "lt .A \"Edit\"" "len .A"
        "slice .A 1 2" "print 1 .A .A 2" "println .A" "printf \"%s %q %5v %x\" .A .A .A .A" "html .A"
        "js .A" "urlquery .A" "upper .A" "lower .A" "title .A" "trim .A" "default \"x\" .A" "empty .A"
        "contains \"d\" .A" "contains .A \"Edits\"" "contains .A .All" "contains .A .Map" "hasPrefix \"E\" .A"
        "hasSuffix .A \"12\"" "join .A .All" "json (split \"d\" .A)" "replace \"d\" .A .A" "truncate 2 .A"
        "indent 1 .A" "xml .A" "fence .A .A" "or (index .Map .A) 0" "section .A>>a<<section .A>>b<<1 | print"
    );
}

#[test]
fn every_jinja_function_takes_a_variant_as_its_name() {
    reads_as_its_name!("jinja", "{{ " " }}":
        "a ~ a" "a + a" "a * 2" "2 * a" "a[::-1]" "a in all" "'d' in a" "a in map"
        "map[a]|default(0)" "a == all[0]|default(a)" "a > '12'" "[a] == ['Edit']" "a|bool" "a|capitalize" "a|length" "a|escape"
        "a|float" "a|int" "a|int(0, 16)" "a|indent(2, true)" "a|lines|tojson" "a|replace('d', a)" "a|reverse"
        "a|string|tojson" "a|split('d')|tojson" "a|title" "a|truncate(2)" "a|urlencode" "a|trim('t')"
        "'%s %4s'|format(a, a)" "all|join(a)"
        "all|sort|join" "all|max|default('')" "(all + [a])|unique|join" "all|select('eq', a)|join"
        "a is string" "a is mapping" "a is iterable" "a is sequence" "a is number" "a is lower" "a is upper"
        "a is startingwith('E')" "a is none"
    );
}

#[derive(PromptData)]
struct Origin {
    host: &'static str,
    #[prompt(flatten)]
    call: Option<Call>,
}

#[derive(PromptData)]
struct Event {
    id: u8,
    #[prompt(flatten)]
    origin: Box<Origin>,
    last: bool,
}

fn event(call: Option<Call>) -> Event {
    Event { id: 1, origin: Origin { host: "h", call }.into(), last: true }
}

#[test]
fn a_flattened_field_is_written_in_place() {
    renders!([Event; 2] = [event(Some(Call { tool: "t", value: 2 })), event(None)], "<<json .V>>" => r#"[{"id":1,"host":"h","tool":"t","value":2,"last":true},{"id":1,"host":"h","last":true}]"#);
}

/// Each visible field's name and value. The index of each must agree with a search for its key.
fn fields(link: Link<'_>, value: Value<'_>, scratch: &Scratch) -> String {
    let show = |value| match value {
        Value::Text(text) => text.to_owned(),
        Value::Int(int) => int.to_string(),
        Value::Bool(flag) => flag.to_string(),
        Value::Absent => "-".to_owned(),
        _ => "{}".to_owned(),
    };
    let shown = link.visible().map(|visible| {
        let (name, index) = (visible.field.name, visible.index);
        assert_eq!(link.find(visible.field.key).unwrap().index, index);
        let read = show(value.field(index, name, scratch));
        if let Value::Variant(_) = value {
            assert_eq!(show(value.field(Union::BY_NAME, &name.to_uppercase(), scratch)), read);
            assert_eq!(show(value.field(Union::BY_NAME, "origin", scratch)), "-");
        }
        format!("{name}{}={read}", if visible.in_option { "?" } else { "" })
    });
    Vec::from_iter(shown).join(" ")
}

fn variant_fields<T: PromptData>(data: &T, position: usize) -> String {
    let (Shape::Union(union), scratch) = (T::SHAPE, Scratch::unlimited()) else { panic!() };
    let value = data.prompt_value(&scratch);
    assert_eq!(
        value.field(Union::TAG, "", &scratch).as_text(),
        Some(union.names.variants[position])
    );
    fields(union.variants[position].fields, value, &scratch)
}

#[test]
fn shapes_and_values_agree_on_the_index_of_each_field() {
    #[derive(PromptData)]
    enum Wrapped {
        Unnamed(Event),
        Named {
            #[prompt(flatten)]
            event: Event,
        },
    }
    #[derive(PromptData, serde::Serialize)]
    #[prompt(serde)]
    #[serde(tag = "type", content = "data")]
    enum Adjacent {
        One(u8),
        Two { a: u8 },
    }
    let call = || Some(Call { tool: "t", value: 2 });
    assert_eq!(variant_fields(&EDIT, 0), "path=a.rs lines=2");
    assert_eq!(variant_fields(&Step::Shell("ls"), 1), "value=ls");
    assert_eq!(variant_fields(&Step::Tool(call().unwrap().into()), 3), "value={} tool=t");
    assert_eq!(variant_fields(&Step::Done, 5), "");
    assert_eq!(
        variant_fields(&Wrapped::Unnamed(event(None)), 0),
        "value={} id=1 host=h tool?=- last=true"
    );
    assert_eq!(
        variant_fields(&Wrapped::Named { event: event(call()) }, 1),
        "id=1 host=h tool?=t value?=2 last=true"
    );
    assert_eq!(variant_fields(&Adjacent::One(1), 0), "data=1");
    assert_eq!(variant_fields(&Adjacent::Two { a: 1 }, 1), "data={}");
}
