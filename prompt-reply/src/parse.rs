//! From a whole reply to a value: the fast path, or else the lenient one, and then serde.

use serde::de::DeserializeOwned;

use crate::answer::find_answer;
use crate::coerce::{Coerced, Target};
use crate::error::{ReplyError, ReplyErrorKind};
use crate::exact::is_exact;
use crate::limits::MAX_REPLY_BYTES;
use crate::place::locate;
use crate::repair::{Repair, RepairKind};
use crate::schema::Types;

/// A reply that was read: its value, and what had to be repaired.
#[derive(Clone, Debug, PartialEq)]
pub struct Reply<T> {
    value: T,
    repairs: Vec<Repair>,
}

impl<T> Reply<T> {
    /// The value.
    pub fn value(&self) -> &T {
        &self.value
    }

    /// The value, owned.
    pub fn into_value(self) -> T {
        self.value
    }

    /// Each repair, in the order of the reply. Plain JSON of the type has none.
    pub fn repairs(&self) -> &[Repair] {
        &self.repairs
    }
}

pub fn too_long() -> ReplyError {
    let message = format!("the reply is longer than {} MiB", MAX_REPLY_BYTES >> 20);
    located("", ReplyError::new(ReplyErrorKind::Limit, 0, message))
}

pub fn located(text: &str, mut error: ReplyError) -> ReplyError {
    error.problems.sort_by_key(|problem| problem.place.offset);
    locate(text, error.problems.iter_mut().map(|problem| &mut problem.place));
    error
}

pub fn parse_as<T: DeserializeOwned>(
    text: &str,
    types: &Types,
    target: Target,
) -> Result<Reply<T>, ReplyError> {
    if text.len() > MAX_REPLY_BYTES {
        return Err(too_long());
    }
    let plain = match serde_json::from_str(text) {
        Ok(value) if is_exact(text, types) => return Ok(Reply { value, repairs: Vec::new() }),
        plain => plain.ok(),
    };
    let found = find_answer(text, types, target);
    if let Some(value) = plain.filter(|_| target == Target::Rust && schema_may_know_less(&found)) {
        return Ok(Reply { value, repairs: Vec::new() });
    }
    let Coerced { json, mut repairs, problems, .. } = found;
    if !problems.is_empty() {
        return Err(located(text, ReplyError { problems }));
    }
    let json = String::from_utf8(json).expect("it was written from whole strings");
    let value = serde_json::from_str(&json)
        .map_err(|cause| located(text, refused_by_type::<T>(&json, &cause)))?;
    repairs.sort_by_key(|repair| repair.place.offset);
    locate(text, repairs.iter_mut().map(|repair| &mut repair.place));
    Ok(Reply { value, repairs })
}

/// Whether the problems may only be that the schema knows less than the type, as it does of
/// `#[serde(alias)]` and `#[serde(other)]`. If the type took the text as it is, the type is right,
/// unless it passed over a key that was meant.
fn schema_may_know_less(found: &Coerced) -> bool {
    let is_about_form = |kind| matches!(kind, ReplyErrorKind::Missing | ReplyErrorKind::Mismatch);
    !found.problems.is_empty()
        && !found.serde_may_drop_keys
        && found.problems.iter().all(|problem| is_about_form(problem.kind))
        && found.repairs.iter().all(|repair| repair.kind == RepairKind::UnknownKey)
}

/// Deserializes again to learn the path, which is too slow to track every time.
fn refused_by_type<T: DeserializeOwned>(json: &str, cause: &serde_json::Error) -> ReplyError {
    // The position is one in the repaired JSON, which nobody sees.
    let position = format!(" at line {} column {}", cause.line(), cause.column());
    let message = cause.to_string();
    let message = message.strip_suffix(&position).unwrap_or(&message);
    let mut error = ReplyError::new(ReplyErrorKind::Invalid, 0, message);
    let mut deserializer = serde_json::Deserializer::from_str(json);
    if let Err(tracked) = serde_path_to_error::deserialize::<_, T>(&mut deserializer)
        && tracked.path().iter().next().is_some()
    {
        error.problems[0].place.path = tracked.path().to_string();
    }
    error
}
