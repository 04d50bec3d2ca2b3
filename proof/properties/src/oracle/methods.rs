//! The methods of text, lists, maps and options, which minijinja lacks.

use minijinja::value::ValueKind;
use minijinja::{Error, State, Value};

use super::differences::printed;
use super::inspect::{folded, is_absent, is_collection};
use super::notes::{Note, note};
use super::values::{Fenced, as_name};

pub fn call(
    state: &mut State<'_, '_>,
    subject: &Value,
    name: &str,
    arguments: &[Value],
) -> Result<Value, Error> {
    let all = [std::slice::from_ref(subject), arguments].concat();
    let (subject, first) = (subject.clone(), arguments.first().cloned().unwrap_or_default());
    let filter = match name {
        "upper" | "lower" | "title" | "capitalize" | "replace" | "split" | "lines" | "first"
        | "last" | "items" | "count" => name,
        "to_uppercase" => "upper",
        "to_lowercase" => "lower",
        "strip" | "trim" => "trim",
        "split_whitespace" => "split",
        "splitlines" => "lines",
        "chars" | "keys" => "list",
        "rev" => "reverse",
        "unwrap_or" => "default",
        "to_string" => "string",
        "unwrap" | "iter" | "as_str" | "as_ref" | "as_deref" | "clone" => return Ok(subject),
        "is_some" => return Ok((!is_absent(&subject)).into()),
        "is_none" => return Ok(is_absent(&subject).into()),
        "is_empty" => return Ok((!subject.is_true()).into()),
        "islower" | "isupper" => return state.perform_test(&name[2..], &all).map(Value::from),
        "contains" | "contains_key" => return state.apply_filter("(a)in(b)", &[first, subject]),
        "len" => match (subject.downcast_object_ref(), as_name(&subject).as_str()) {
            (Some(Fenced(text)), _) => return Ok(text.len().into()),
            (_, Some(text)) => return Ok(text.len().into()),
            _ => "length",
        },
        "lstrip" | "trim_start" | "rstrip" | "trim_end" if subject.is_undefined() => {
            return Ok(subject);
        }
        "lstrip" | "trim_start" | "rstrip" | "trim_end" => {
            let unwanted = (!first.is_undefined()).then(|| printed(&first));
            let strips =
                |c: char| unwanted.as_ref().map_or(c.is_whitespace(), |all| all.contains(c));
            return Ok(match name {
                "lstrip" | "trim_start" => printed(&subject).trim_start_matches(strips).into(),
                _ => printed(&subject).trim_end_matches(strips).into(),
            });
        }
        "startswith" | "starts_with" | "endswith" | "ends_with" => {
            let test = if name.starts_with('s') { "startingwith" } else { "endingwith" };
            let choices = if first.kind() == ValueKind::Seq {
                Vec::from_iter(first.try_iter()?)
            } else {
                vec![first]
            };
            let mut holds = false;
            for choice in choices {
                holds |= state.perform_test(test, &[subject.clone(), choice])?;
            }
            return Ok(holds.into());
        }
        "get" => {
            let value = state.apply_filter("a[b]", &all[..2])?;
            return Ok(all.get(2).filter(|_| is_absent(&value)).cloned().unwrap_or(value));
        }
        "values" if subject.kind() == ValueKind::Map => {
            return subject.try_iter()?.map(|key| subject.get_item(&key)).collect();
        }
        "values" => return Ok(Vec::<Value>::new().into()),
        "join" if is_collection(&subject) || subject.is_undefined() => {
            // The check's types decide which of the two is the list.
            if is_collection(&first) {
                note(Note::Unadapted("the method `join` of two collections"));
            }
            "join"
        }
        "join" => return state.apply_filter("join", &[first, subject]),
        // The application's functions are also filters, and are named as loosely as fields.
        _ => &folded(name),
    };
    state.apply_filter(filter, &all)
}
