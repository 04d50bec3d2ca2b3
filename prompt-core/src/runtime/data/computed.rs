//! What the application's own code returns: computed fields, `with` and functions.

use crate::runtime::data::prompt_data::PromptData;
use crate::runtime::data::untrusted::Untrusted;
use crate::runtime::{Scratch, Value};
use crate::types::shape::Shape;

/// A type that a computed field, a `with` or a function may return.
#[diagnostic::on_unimplemented(
    message = "templates cannot read a `{Self}`, which this function returns",
    label = "not prompt data",
    note = "return text, a number, a list, a map, or a type with `#[derive(PromptData)]`",
    note = "templates must be able to read the error of a `Result` too: return `.ok()`, or \
            `.map_err(|error| error.to_string())`"
)]
pub trait Returned: Sized {
    /// What templates see.
    const SHAPE: Shape<'static>;

    /// What they see if it is fenced.
    const FENCED_SHAPE: Shape<'static>;

    /// Keeps the value until the render ends, and charges for what it holds.
    fn into_value<'a>(self, scratch: &'a Scratch) -> Value<'a>
    where
        Self: 'a;
}

#[diagnostic::do_not_recommend]
impl<T: PromptData> Returned for T {
    const SHAPE: Shape<'static> = T::SHAPE;
    const FENCED_SHAPE: Shape<'static> = <Untrusted<T> as PromptData>::SHAPE;

    #[inline]
    fn into_value<'a>(self, scratch: &'a Scratch) -> Value<'a>
    where
        Self: 'a,
    {
        let value = scratch.own(self).prompt_value(scratch);
        // A type without a destructor holds no memory of its own.
        if std::mem::needs_drop::<T>() && scratch.budget.is_limited() {
            charge_size(value, scratch);
        }
        value
    }
}

/// The function behind a computed field or a `with`. A derive cannot name the type that it
/// returns, so this holds what depends on that type.
pub struct Computed<'a, S: ?Sized, F> {
    /// What templates see.
    pub shape: Shape<'static>,
    function: F,
    read: fn(F, &'a S, &'a Scratch) -> Value<'a>,
}

/// Both the shape and the value of a field start here, so an unreadable result is one error.
#[inline]
pub const fn computed<'a, S: ?Sized, R: Returned + 'a, F: FnOnce(&'a S) -> R + Copy>(
    function: F,
) -> Computed<'a, S, F> {
    let read = |function: F, source, scratch: &'a Scratch| {
        scratch.once(source, move |source, scratch| function(source).into_value(scratch))
    };
    Computed { shape: R::SHAPE, function, read }
}

impl<'a, S: ?Sized, F> Computed<'a, S, F> {
    /// The value for `source`. The function runs once a render.
    #[inline]
    pub fn read(self, source: &'a S, scratch: &'a Scratch) -> Value<'a> {
        (self.read)(self.function, source, scratch)
    }
}

/// Counts the memory that a value holds, and the work of making it.
fn charge_size<'a>(value: Value<'a>, scratch: &'a Scratch) {
    let (budget, mut pending) = (&scratch.budget, Vec::new());
    let mut next = Some(value);
    while let Some(value) = next
        && budget.charge(1)
        && budget.reserve(size_of::<Value<'_>>())
    {
        match value {
            Value::Text(text) | Value::Untrusted(text) => {
                budget.read(text.len());
                budget.reserve(text.len());
            }
            Value::List(_) | Value::Set(_) => pending.extend(value.each(scratch)),
            Value::Map(map) => {
                let entries = map.entries(scratch).iter();
                pending.extend(entries.flat_map(|&(key, value)| [Value::Text(key), value]));
            }
            Value::Record(record) => {
                let stored =
                    (0..record.names().len()).filter(|&at| !record.placement(at).is_computed);
                pending.extend(stored.map(|at| record.field(at, scratch)));
            }
            Value::Variant(variant) => pending.push(Value::Record(variant.data())),
            _ => {}
        }
        next = pending.pop();
    }
}
