//! Text, numbers, `Option` and pointers.

use std::borrow::Cow;
use std::num::NonZero;
use std::rc::Rc;
use std::sync::Arc;

use super::prompt_data::{PromptData, prompt_data};
use crate::runtime::message::Role;
use crate::runtime::{Budget, Decimal, Scratch, Value};
use crate::types::shape::{ROLE, Shape};

const STEPS_TO_WIDEN: usize = 3;

prompt_data! {
    bool => Shape::Bool, |flag, _| Value::Bool(*flag);
    str, String => Shape::Text, |text, _| Value::Text(text);
    char => Shape::Text, |c, scratch| Value::Text(char_text(*c, scratch));
    i8, i16, i32, u8, u16, u32 => Shape::Int, |int, _| Value::Int(i64::from(*int));
    i64 => Shape::Int, |int, _| Value::Int(*int);
    isize => Shape::Int, |int, _| Value::Int(*int as i64);
    i128 => Shape::Int, |int, _| Value::from_i128(*int);
    u128 => Shape::Int, |int, _| Value::integer(false, *int);
    u64 => Shape::Int, |int, _| Value::integer(false, u128::from(*int));
    usize => Shape::Int, |int, _| Value::integer(false, *int as u128);
    NonZero<i8>, NonZero<i16>, NonZero<i32>, NonZero<i64>, NonZero<i128>, NonZero<isize>
        => Shape::Int, |int, _| Value::from_i128(int.get() as _);
    NonZero<u8>, NonZero<u16>, NonZero<u32>, NonZero<u64>, NonZero<u128>, NonZero<usize>
        => Shape::Int, |int, _| Value::integer(false, int.get() as _);
    f32 => Shape::Float, |float, scratch| {
        scratch.budget.charge(STEPS_TO_WIDEN);
        Value::Float(widen(*float))
    };
    f64 => Shape::Float, |float, _| Value::Float(*float);
    Role => Shape::Enum(&ROLE), |role, _| Value::Text(role.as_str());
}

/// ASCII comes from a table, so that the usual `char` field allocates nothing.
fn char_text(c: char, scratch: &Scratch) -> &str {
    static ASCII: [u8; 128] = {
        let (mut table, mut byte) = ([0; 128], 0);
        while byte < 128 {
            table[byte as usize] = byte;
            byte += 1;
        }
        table
    };
    let known = ASCII.get(c as usize..=c as usize).and_then(|byte| str::from_utf8(byte).ok());
    known.unwrap_or_else(|| scratch.copy(c.encode_utf8(&mut [0; 4])))
}

/// The `f64` with the same shortest decimal form, so that `0.1f32` prints as, and equals, `0.1`.
pub(super) fn widen(float: f32) -> f64 {
    let budget = &Budget::unlimited();
    match float.is_finite() {
        true => Decimal::shortest_single(float, budget).to_float(budget).copysign(float.into()),
        false => float.into(),
    }
}

impl<T: PromptData> PromptData for Option<T> {
    const SHAPE: Shape<'static> = Shape::Optional(&T::SHAPE);

    #[inline]
    fn prompt_value<'a>(&'a self, scratch: &'a Scratch) -> Value<'a> {
        match self {
            Some(inner) => inner.prompt_value(scratch),
            None => Value::Absent,
        }
    }
}

macro_rules! pointers {
    ($($type:ty $(: $bound:path)?),+) => {$(
        impl<T: PromptData + ?Sized $(+ $bound)?> PromptData for $type {
            const SHAPE: Shape<'static> = T::SHAPE;

            #[inline]
            fn prompt_value<'a>(&'a self, scratch: &'a Scratch) -> Value<'a> {
                T::prompt_value(self, scratch)
            }
        }
    )+};
}

pointers!(&T, &mut T, Box<T>, Rc<T>, Arc<T>, Cow<'_, T>: ToOwned);
