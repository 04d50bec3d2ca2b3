//! Calling the application's functions: their arguments, and the fence around their results.

use std::borrow::Cow;

use crate::runtime::data::untrusted::{Untrusted, fenced};
use crate::runtime::{Number, Scratch, Value};
use crate::types::shape::Shape;
use crate::types::spec::{Code, Function, Parameter};

/// What a call costs besides its arguments and its result.
const STEPS_PER_CALL: usize = 4;

/// Converts the arguments, runs one function and keeps its result.
pub type Call = for<'a> fn(&[Value<'a>], &'a Scratch) -> Value<'a>;

/// Runs the function at an index.
pub type Dispatch = for<'a> fn(usize, &[Value<'a>], &'a Scratch) -> Value<'a>;

/// A type whose `impl` block has `#[typed_prompt::functions]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no functions for templates",
    label = "named by `functions`",
    note = "put `#[typed_prompt::functions]` on the `impl {Self}` block that defines them"
)]
pub trait Functions {
    /// The signatures.
    const FUNCTIONS: &'static [Function<'static>];
    /// The code, in the same order.
    const CALLS: &'static [Call];
    /// For a catalog, which knows its prompts only as data.
    const CODE: Code<'static> = &(Self::__call as Dispatch);

    /// Runs the function at `index`, unless the budget is gone.
    #[inline]
    fn __call<'a>(index: usize, arguments: &[Value<'a>], scratch: &'a Scratch) -> Value<'a> {
        if !scratch.budget.charge(STEPS_PER_CALL) {
            return Value::Absent;
        }
        let result = Self::CALLS[index](arguments, scratch);
        match Self::FUNCTIONS[index].result {
            Shape::Untrusted(_) | Shape::Optional(Shape::Untrusted(_)) => fenced(result, scratch),
            _ => result,
        }
    }
}

/// The shape of a result: `fenced` if it could carry the text of an untrusted argument, and else
/// `plain`. A boolean or a number cannot, like the length of untrusted text, and as fenced text it
/// would always be true.
pub const fn result_shape<'s>(
    mut parameters: &[Parameter<'_>],
    plain: Shape<'s>,
    fenced: Shape<'s>,
) -> Shape<'s> {
    let present = if let Shape::Optional(inner) = plain { *inner } else { plain };
    if matches!(present, Shape::Bool | Shape::Int | Shape::Float) {
        return plain;
    }
    while let [parameter, rest @ ..] = parameters {
        let mut innermost = &parameter.shape;
        while let Shape::Optional(inner) | Shape::List(inner) = innermost {
            innermost = inner;
        }
        if matches!(innermost, Shape::Untrusted(_)) {
            return fenced;
        }
        parameters = rest;
    }
    plain
}

/// A type that a template can pass to a function.
#[diagnostic::on_unimplemented(
    message = "a template cannot pass a `{Self}` to a function",
    label = "not a parameter type",
    note = "a parameter is `&str`, `String`, a number, `bool`, `Untrusted<&str>` or \
            `&serde_json::Value`, or an `Option`, a slice or a `Vec` of those",
    note = "to compute with a type of your own, give it a method `fn name(&self)` and mark the \
            type `#[prompt(computed(name))]`"
)]
pub trait Argument<'a>: Sized {
    /// What the check asks of the argument.
    const SHAPE: Shape<'static>;

    /// Converts a value that the check allowed, and charges for reading it.
    fn from_value(value: Value<'a>, scratch: &'a Scratch) -> Self;
}

/// The argument at `position`; one that was left out is absent.
#[inline]
pub fn argument<'a>(arguments: &[Value<'a>], position: usize) -> Value<'a> {
    arguments.get(position).copied().unwrap_or(Value::Absent)
}

fn clamped<T: TryFrom<u128> + TryFrom<i128>>(integer: Value<'_>, min: T, max: T) -> T {
    match integer.whole().magnitude().unwrap_or_default() {
        (false, magnitude) => T::try_from(magnitude).unwrap_or(max),
        (true, magnitude) => T::try_from(0i128.saturating_sub_unsigned(magnitude)).unwrap_or(min),
    }
}

macro_rules! arguments {
    ($a:lifetime: $($($type:ty),+ => $shape:expr, |$value:ident, $scratch:pat_param| $body:expr;)+) => {$($(
        #[diagnostic::do_not_recommend]
        impl<$a> Argument<$a> for $type {
            const SHAPE: Shape<'static> = $shape;

            #[inline]
            fn from_value($value: Value<$a>, $scratch: &$a Scratch) -> Self {
                $body
            }
        }
    )+)+};
}

arguments! { 'a:
    bool => Shape::Bool, |value, _| value.is_true();
    &'a str => Shape::Text, |value, scratch| value.text(scratch);
    String, Cow<'a, str> => Shape::Text, |value, scratch| value.text(scratch).into();
    f32, f64 => Shape::Float, |value, _| value.number().map_or(0.0, Number::float) as Self;
    i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize => Shape::Int, |value, _| {
        clamped(value, Self::MIN, Self::MAX)
    };
    Untrusted<&'a str> => Shape::Untrusted(&Shape::Text), |value, scratch| Untrusted(match value {
        Value::Untrusted(text) => Value::Text(text).text(scratch),
        _ => value.text(scratch),
    });
    Untrusted<String> => Shape::Untrusted(&Shape::Text), |value, scratch| {
        Untrusted(Untrusted::<&str>::from_value(value, scratch).0.to_owned())
    };
}

#[cfg(feature = "json")]
arguments! { 'a:
    serde_json::Value => Shape::Json, |value, scratch| {
        let text = crate::runtime::to_json(value, crate::runtime::JsonStyle::Compact, scratch);
        // Parsed, a value takes several times the room of its text.
        scratch.budget.charge(text.len());
        serde_json::from_str(text).unwrap_or_else(|error| format!("[not JSON: {error}]").into())
    };
    &'a serde_json::Value => Shape::Json, |value, scratch| {
        scratch.own(serde_json::Value::from_value(value, scratch))
    };
}

#[diagnostic::do_not_recommend]
impl<'a, T: Argument<'a>> Argument<'a> for Option<T> {
    const SHAPE: Shape<'static> = Shape::Optional(&T::SHAPE);

    #[inline]
    fn from_value(value: Value<'a>, scratch: &'a Scratch) -> Self {
        (!value.is_absent()).then(|| T::from_value(value, scratch))
    }
}

#[diagnostic::do_not_recommend]
impl<'a, T: Argument<'a>> Argument<'a> for Vec<T> {
    const SHAPE: Shape<'static> = Shape::List(&T::SHAPE);

    fn from_value(value: Value<'a>, scratch: &'a Scratch) -> Self {
        // A list can hold one long text many times, so the copies count as memory.
        let copied = |item: &Value<'a>| match item {
            Value::Text(text) | Value::Untrusted(text) if std::mem::needs_drop::<T>() => text.len(),
            _ => 0,
        };
        let fits = |item: &Value<'a>| scratch.budget.reserve(size_of::<T>() + copied(item));
        value.each(scratch).take_while(fits).map(|item| T::from_value(item, scratch)).collect()
    }
}

#[diagnostic::do_not_recommend]
impl<'a, T: Argument<'a>> Argument<'a> for &'a [T] {
    const SHAPE: Shape<'static> = Shape::List(&T::SHAPE);

    fn from_value(value: Value<'a>, scratch: &'a Scratch) -> Self {
        scratch.own(Vec::from_value(value, scratch))
    }
}
