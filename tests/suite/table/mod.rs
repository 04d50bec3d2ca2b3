//! One language, one check: every row runs through both the derive and `validate`.
//!
//! A block of rows starts with the settings of its prompt, so another syntax is another block.

#[macro_use]
pub mod fields;

use typed_prompt::{Prompt, ValidationError};

use crate::scratch::{CHECKOUT, Scratch, line_in};

/// Makes a test of each `name: body => text for the full data, text for the empty data;`.
macro_rules! accepted {
    ($settings:tt $($name:ident: $body:literal => $full:literal, $empty:literal;)+) => {$(
        #[test]
        fn $name() {
            use $crate::table::fields::{Status, Task, User};
            case!((source = $body), $settings);
            let full = Case {
                name: "Ada",
                note: " a<b> & \"é\"\n".into(),
                count: 3,
                ratio: 2.5,
                done: true,
                tags: vec!["x", "y", "z"],
                tasks: vec![
                    Task { id: 1, title: "Parse", status: Status::Done, owner: Some("Bo") },
                    Task { id: 2, title: "Test", status: Status::Running, owner: None },
                ],
                status: Status::Done,
                nick: Some("ace"),
                max_turns: Some(0),
                user: Some(User { name: "Eve", team: Some("red") }),
                env: [("b", 2), ("a", 1), ("C", 3)].into(),
                extra: serde_json::json!({ "s": "hi", "n": 7, "l": [1, "two", null] }),
                page: "web".into(),
            };
            let empty = Case {
                name: "",
                note: String::new(),
                count: 0,
                ratio: 0.0,
                done: false,
                tags: vec![],
                tasks: vec![],
                status: Status::Running,
                nick: None,
                max_turns: None,
                user: None,
                env: [].into(),
                extra: serde_json::Value::Null,
                page: "".into(),
            };
            $crate::table::assert_renders(&full, $body, $full);
            $crate::table::assert_renders(&empty, $body, $empty);
            let manifest = typed_prompt::catalog![Case].manifest();
            $crate::table::untyped::assert_renders(&manifest, $body, [$full, $empty]);
        }
    )+};
}

/// Makes a [`Refused`] of `body => kind, line, part of the help;` rows. `default` is a valid body.
macro_rules! refused {
    ($settings:tt $(name $on_name:tt)? default $default:literal
     $($body:literal => $kind:ident, $line:literal, $help:literal;)+) => {{
        case!((source = $default), $settings $(, $on_name)?);
        $crate::table::Refused {
            settings: stringify!($settings $(, $on_name)?),
            validate: |body| <Case as typed_prompt::Prompt>::validate(body).err(),
            manifest: || typed_prompt::catalog![Case].manifest(),
            rows: &[$(($body, stringify!($kind), $line, $help)),+],
        }
    }};
}

mod go_actions;
mod go_functions;
mod go_refused;
mod jinja;
mod jinja_refused;
mod pasted_fixes;
mod requests;
mod soundness;
mod untyped;

fn refused_blocks() -> impl Iterator<Item = &'static Refused> {
    [go_refused::BLOCKS, jinja_refused::BLOCKS, soundness::BLOCKS, requests::REFUSED]
        .into_iter()
        .flatten()
}

pub struct Refused {
    settings: &'static str,
    validate: fn(&str) -> Option<ValidationError>,
    manifest: fn() -> String,
    rows: &'static [(&'static str, &'static str, usize, &'static str)],
}

/// `body` is the compiled template of `prompt`.
#[track_caller]
pub fn assert_renders<P: Prompt>(prompt: &P, body: &str, expected: &str) {
    assert_eq!(prompt.render(), expected, "compiled: {body}");
    let template = P::validate(body).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(template.render(prompt).unwrap(), expected, "override: {body}");
    assert_eq!(template.messages(prompt).unwrap(), prompt.messages(), "messages: {body}");
}

#[test]
fn validate_refuses_each_row_for_its_one_mistake() {
    let mut wrong = String::new();
    for block in refused_blocks() {
        for row @ &(body, kind, line, help) in block.rows {
            let error = (block.validate)(body);
            let is_right = matches!(
                error.as_ref().map(ValidationError::diagnostics),
                Some([only]) if (only.kind().as_str(), only.line()) == (kind, line)
                    && only.help().is_some_and(|found| found.contains(help))
            );
            if !is_right {
                wrong += &format!("{row:?}\n    gave {error:?}\n");
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn the_derive_refuses_each_row_on_the_same_line_in_the_same_words() {
    let scratch = Scratch::package("refused");
    let fields = format!("{CHECKOUT}/tests/suite/table/fields.rs");
    let mut code =
        format!("#[macro_use] mod table {{ #[macro_use] #[path = {fields:?}] pub mod fields; }}\n");
    let mut rows = Vec::new();
    for block in refused_blocks() {
        for &(body, ..) in block.rows {
            let (number, file) = (rows.len(), format!("row{}.tmpl", rows.len()));
            scratch.write(&file, body);
            code +=
                &format!("mod row{number} {{ case!((path = {file:?}), {}); }}\n", block.settings);
            rows.push((file, body, (block.validate)(body)));
        }
    }
    scratch.write("src/lib.rs", code);
    scratch.write("src/table/.keep", "");

    let (mut errors, mut wrong) = (scratch.errors(), String::new());
    for (file, body, refusal) in rows {
        let own = Vec::from_iter(errors.extract_if(.., |error| line_in(error, &file).is_some()));
        let agree = match (&own[..], refusal.as_ref().map(ValidationError::diagnostics)) {
            ([error], Some([diagnostic])) => {
                line_in(error, &file).map(|line| line.max(1)) == Some(diagnostic.line())
                    && error.contains(diagnostic.message())
                    && diagnostic.help().is_some_and(|help| error.contains(help))
            }
            _ => false,
        };
        if !agree {
            wrong += &format!("{body:?}\n    derive: {own:?}\n    validate: {refusal:?}\n");
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
    assert!(errors.is_empty(), "errors that belong to no row: {errors:#?}");
}
