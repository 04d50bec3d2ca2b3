//! What the oracle notices while it renders, besides the output.

use std::cell::Cell;

use minijinja::Value;
use minijinja::value::ValueKind;

use super::inspect::{argument, is_among, is_collection, read_path};

/// Something that happened during a render, besides its output.
#[derive(Clone, Copy)]
pub enum Note {
    PrintsAbsent,
    Unadapted(&'static str),
}

thread_local! {
    static NOTE: Cell<Option<Note>> = const { Cell::new(None) };
}

/// The first note since the last call.
pub fn take_note() -> Option<Note> {
    NOTE.take()
}

pub fn note(new: Note) {
    NOTE.set(NOTE.get().or(Some(new)));
}

/// Notes the differences that depend on a value's type to the check, which the oracle cannot know.
pub fn note_unadapted(name: &str, subject: &Value, all: &[Value]) {
    let is_float = |value: &Value| value.is_number() && !value.is_integer();
    let is_spelled_otherwise = |value: &Value| is_float(value) || value.kind() == ValueKind::Bool;
    let has_exponent = |value: &Value| {
        f64::try_from(value.clone())
            .is_ok_and(|float| float != 0.0 && !(1e-4..1e16).contains(&float.abs()))
    };
    let is_inexact = |value: &Value| {
        value.is_integer()
            && i128::try_from(value.clone()).is_ok_and(|int| int.unsigned_abs() > 1 << 53)
    };
    let is_greatest = |value: &Value| {
        let greatest = [i64::MAX.into(), u64::MAX.into(), i128::MAX];
        name.contains(['=', '<', '>'])
            && value.is_integer()
            && i128::try_from(value.clone()).is_ok_and(|int| greatest.contains(&int))
    };
    let takes_json_as_text = is_among(name, "split lines truncate fence join startingwith");
    let mut values = all[1..].iter().chain([subject]);
    if name == "a**b" && all.iter().all(Value::is_integer) && all[1] < Value::from(0) {
        note(Note::Unadapted("an integer with a negative exponent"));
    } else if name == "format" && values.clone().any(|value| is_float(value) && has_exponent(value))
    {
        note(Note::Unadapted("`format` of a very large or small float"));
    } else if name == "format"
        && values.clone().any(is_inexact)
        && subject.to_string().contains('f')
    {
        note(Note::Unadapted("`%f` of an integer that no float holds"));
    } else if all.iter().any(is_float) && all.iter().any(is_greatest) {
        note(Note::Unadapted("the greatest integer of a type, against a float"));
    } else if is_among(name, "sort min max groupby unique") && has_odd_order(name, all) {
        note(Note::Unadapted("an order by structs, maps, or booleans among numbers"));
    } else if name == "join" && all.get(1).is_some_and(Value::is_none) {
        note(Note::Unadapted("JSON's `null` as text"));
    } else if takes_json_as_text && values.any(is_spelled_otherwise) {
        note(Note::Unadapted("a float or boolean as text"));
    }
}

fn has_odd_order(name: &str, all: &[Value]) -> bool {
    fn holds_map(value: &Value) -> bool {
        value.kind() == ValueKind::Map
            || (is_collection(value)
                && value.try_iter().into_iter().flatten().any(|item| holds_map(&item)))
    }
    let path = argument(all, if name == "groupby" { 1 } else { usize::MAX }, "attribute");
    let key = |item: Value| path.as_str().map_or(item.clone(), |path| read_path(&item, path));
    let keys = Vec::from_iter(all[0].try_iter().into_iter().flatten().map(key));
    let has = |kind| keys.iter().any(|key| key.kind() == kind);
    keys.iter().any(holds_map) || (has(ValueKind::Bool) && has(ValueKind::Number))
}
