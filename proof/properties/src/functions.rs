//! The application's functions that the test's prompts offer, and the same for minijinja.

use minijinja::value::{Rest, ValueOrKwargs};
use minijinja::{Environment, Value};
use typed_prompt::Untrusted;

use crate::oracle::values::{Fenced, as_json};
use crate::oracle::{argument, is_absent, note_unadapted, printed};
use crate::sample::Sample;
use crate::unions::Step;

/// The names of the functions.
pub const NAMES: [&str; 8] =
    ["pad", "initial", "total", "dump", "plan", "heading", "bytes", "glue"];

pub(crate) struct Helpers;

#[typed_prompt::functions]
impl Helpers {
    fn pad(text: &str, width: u8, filler: Option<&str>) -> String {
        format!("{text}{}", filler.unwrap_or(".").repeat(width.min(3).into()))
    }

    fn initial(text: &str) -> Option<String> {
        text.chars().next().map(String::from)
    }

    fn total(numbers: &[i8]) -> i64 {
        numbers.iter().copied().map(i64::from).sum()
    }

    /// Shows all the text in its argument, so that untrusted text would come out.
    fn dump(value: &serde_json::Value) -> String {
        let mut characters =
            Vec::from_iter(value.to_string().chars().filter(|c| c.is_alphabetic()));
        characters.sort_unstable();
        String::from_iter(characters)
    }

    fn plan(text: &str) -> Step {
        if text.is_empty() { Step::Done } else { Step::Shell(text.to_owned()) }
    }

    fn heading(page: Untrusted<&str>) -> Option<&str> {
        page.0.lines().next()
    }

    fn bytes(page: Untrusted<&str>) -> usize {
        page.0.len()
    }

    fn glue(pages: Vec<Untrusted<String>>) -> String {
        pages.into_iter().map(|page| page.0).collect()
    }
}

/// Adds each as a function, a filter and a test.
pub(crate) fn add_to(environment: &mut Environment<'static>) {
    for name in NAMES {
        let function = move |all: Rest<ValueOrKwargs>| call(name, &all.into_values());
        environment.add_function(name, function);
        environment.add_filter(name, function);
        environment.add_test(name, move |all: Rest<ValueOrKwargs>| function(all).is_true());
    }
}

fn call(name: &str, all: &[Value]) -> Value {
    let text = |value: &Value| match value.downcast_object_ref() {
        Some(Fenced(text)) => text.clone(),
        None => {
            note_unadapted("join", value, std::slice::from_ref(value));
            printed(value)
        }
    };
    let clamped = |value: Value, low, high| i128::try_from(value).unwrap_or(0).clamp(low, high);
    let fenced = |text: &str| Value::from_object(Fenced(text.to_owned()));
    let first = argument(all, 0, "text");
    let items = first.try_iter().into_iter().flatten();
    match name {
        "pad" => {
            let width = clamped(argument(all, 1, "width"), 0, 255) as u8;
            let filler = Some(argument(all, 2, "filler")).filter(|filler| !is_absent(filler));
            Helpers::pad(&text(&first), width, filler.as_ref().map(text).as_deref()).into()
        }
        "initial" => Helpers::initial(&text(&first)).for_oracle(),
        "total" => {
            Helpers::total(&Vec::from_iter(items.map(|item| clamped(item, -128, 127) as i8))).into()
        }
        "dump" => {
            // Through text, so that an integer past 64 bits becomes a float.
            let json = serde_json::to_string(&as_json(&first)).expect("keys are text");
            Helpers::dump(&serde_json::from_str(&json).expect("it is JSON")).into()
        }
        "plan" => Helpers::plan(&text(&first)).for_oracle(),
        "heading" => Helpers::heading(Untrusted(&text(&first))).map_or(Value::UNDEFINED, fenced),
        "bytes" => Helpers::bytes(Untrusted(&text(&first))).into(),
        _ => fenced(&Helpers::glue(items.map(|item| Untrusted(text(&item))).collect())),
    }
}
