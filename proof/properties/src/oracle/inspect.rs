//! Looking into minijinja's values and arguments.

use minijinja::Value;
use minijinja::value::ValueKind;

pub fn is_among(name: &str, names: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

pub fn is_absent(value: &Value) -> bool {
    value.is_undefined() || value.is_none()
}

pub fn is_collection(value: &Value) -> bool {
    matches!(value.kind(), ValueKind::Seq | ValueKind::Iterable | ValueKind::Map)
}

/// Whether a comparison is decided by two values of different kinds, which are then in no order.
pub fn are_unlike(left: &Value, right: &Value) -> bool {
    match (left.kind(), right.kind()) {
        (ValueKind::Seq, ValueKind::Seq) => {
            let mut pairs =
                left.try_iter().into_iter().flatten().zip(right.try_iter().into_iter().flatten());
            pairs.find(|(a, b)| a != b || are_unlike(a, b)).is_some_and(|(a, b)| are_unlike(&a, &b))
        }
        // NaN has no order here, while minijinja puts it past one of the infinities.
        (ValueKind::Number, ValueKind::Number) => {
            [left, right].into_iter().any(|n| f64::try_from(n.clone()).is_ok_and(f64::is_nan))
        }
        (ours, theirs) => ours != theirs && !(is_absent(left) && is_absent(right)),
    }
}

/// A field of something absent is absent.
pub fn read_path(item: &Value, path: &str) -> Value {
    path.split('.').fold(item.clone(), |value, step| {
        value.get_item(&step.parse::<u32>().map_or(step.into(), Value::from)).unwrap_or_default()
    })
}

pub fn empty_list() -> Value {
    Value::from(Vec::<Value>::new())
}

/// A name as it is matched: whatever its case and underscores.
pub fn folded(name: &str) -> String {
    name.to_lowercase().replace('_', "")
}

/// The argument at a position, counting the subject, or else by its name.
pub fn argument(all: &[Value], at: usize, name: &str) -> Value {
    let named = all.last().filter(|last| last.is_kwargs()).and_then(|last| {
        let key = last.try_iter().ok()?.find(|key| folded(&key.to_string()) == folded(name))?;
        last.get_item(&key).ok()
    });
    all.get(at).filter(|value| !value.is_kwargs()).cloned().or(named).unwrap_or_default()
}
