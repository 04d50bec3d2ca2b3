//! JSON that is read without recursion: scalars, names and the keys of maps.

use serde_json::Value as Json;

use crate::base::names::{did_you_mean, fold};
use crate::dynamic::declaration::Declaration;
use crate::dynamic::mistakes::{DataMistake, Path, in_words};
use crate::dynamic::model::{Keys, Type};
use crate::dynamic::words::one_of;
use crate::runtime::Value;

/// With `is_strict`, `3.0` is no integer and a name must be exact, so that such data goes to the
/// variant that serde wrote it from.
pub(super) fn scalar<'j>(ty: &'j Type, json: &'j Json, is_strict: bool) -> Option<Value<'j>> {
    /// Up to here a float holds every integer.
    const MAX_EXACT: f64 = (1u64 << 53) as f64;
    Some(match (ty, json) {
        (Type::Bool, Json::Bool(flag)) => Value::Bool(*flag),
        (Type::Text, Json::String(text)) => Value::Text(text),
        // Text stands for the fence's whole content, whatever that is made from.
        (Type::Untrusted(_), Json::String(text)) => Value::Untrusted(text),
        (Type::Float, Json::Number(number)) => Value::Float(number.as_f64()?),
        (Type::Int, Json::Number(number)) => {
            let is_whole = |float: &f64| float.fract() == 0.0 && float.abs() <= MAX_EXACT;
            let whole = || number.as_f64().filter(|float| !is_strict && is_whole(float));
            Value::from_i128(number.as_i128().or_else(|| Some(whole()? as i128))?)
        }
        (Type::Enum { variants, .. }, Json::String(name)) => {
            Value::Text(&variants[find_name(variants, name, is_strict)?])
        }
        _ => return None,
    })
}

/// The position of `name`; or else, ignoring case and underscores, of the only name that fits.
pub(super) fn find_name(names: &[String], name: &str, is_strict: bool) -> Option<usize> {
    let mut alike = (0..names.len()).filter(|&at| !is_strict && fold(&names[at]).eq(fold(name)));
    let only_alike = || alike.next().filter(|_| alike.next().is_none());
    names.iter().position(|known| known == name).or_else(only_alike)
}

/// The help for text that is none of `names`.
pub(super) fn suggest_name(names: &[String], given: Option<&str>) -> String {
    let near = given.and_then(|given| did_you_mean(given, names.iter().map(String::as_str)));
    near.unwrap_or_else(|| format!("write {}", one_of(names)))
}

/// Where a key sorts among those of its map, or `None` if the map cannot have it.
pub(super) fn rank<'k>(keys: &Keys, key: &'k str) -> Option<(i128, &'k str)> {
    Some(match keys {
        Keys::Text => (0, key),
        Keys::Ordered => (0, ""),
        Keys::Enum(names) => (find_name(names, key, true)? as i128, ""),
        Keys::Int => match (key.parse::<i128>(), key.parse::<u128>()) {
            (Ok(int), _) if int.to_string() == key => (int, ""),
            // All that are larger have 39 digits, so they sort as text.
            (Err(_), Ok(int)) if int.to_string() == key => (i128::MAX, key),
            _ => return None,
        },
    })
}

pub(super) fn bad_key(keys: &Keys, key: &str, path: &Path<'_>) -> DataMistake {
    let help = match keys {
        Keys::Enum(names) => suggest_name(names, Some(key)),
        _ => "write a whole number, with no leading zero or plus sign".to_owned(),
    };
    path.key(key).mistake("this map has no such key", help)
}

/// How `Messages` or `Media` is written.
pub(super) fn form_of(ty: &Type) -> &'static str {
    match ty {
        Type::Messages => "write a list of messages, as in a request to OpenAI's chat completions",
        _ => "write an object with `media_type`, and either `url` or base64 `data`",
    }
}

pub(super) fn mismatch(
    prompt: &Declaration,
    ty: &Type,
    json: &Json,
    path: &Path<'_>,
) -> DataMistake {
    let help = match (ty, json) {
        (_, Json::Null) => "give it a value; only an optional field can be null".to_owned(),
        (Type::Text, Json::Number(_) | Json::Bool(_)) => "put it in quotes".to_owned(),
        (Type::Int | Type::Float, Json::String(_)) => {
            "write digits without quotes, spaces or separators, and `.` for the point".to_owned()
        }
        (Type::Bool, _) => "write `true` or `false`, without quotes".to_owned(),
        (Type::Int, Json::Number(_)) => "write a whole number that fits 64 bits".to_owned(),
        (Type::Tuple(parts), _) => format!("write a list of {} items", parts.len()),
        (Type::Messages | Type::Media, _) => form_of(ty).to_owned(),
        (Type::List(_), _) => "write a list, even for one item".to_owned(),
        (Type::Map(Keys::Ordered, _), _) => "write an object, or a list of [key, value]".to_owned(),
        (Type::Enum { variants, .. }, _) => suggest_name(variants, json.as_str()),
        _ => "give a value of that type".to_owned(),
    };
    path.mistake(format!("expected {}, found {}", prompt.in_words(ty), in_words(json)), help)
}
