//! `#[prompt(display)]` and `#[prompt(json)]`: reading types that are not `PromptData`.
//!
//! The derive mirrors a field's type as an adapter: `Option<Vec<Url>>` with `display` is read
//! through `InOption<InList<AsText>>`.

use std::fmt::{Display, Write};
use std::marker::PhantomData;
use std::ops::Deref;

use super::PromptData;
use crate::runtime::{List, Scratch, Value};
use crate::types::shape::Shape;

/// A way to read a `T`.
#[diagnostic::on_unimplemented(
    message = "`#[prompt(json)]` needs the `json` feature of typed-prompt",
    label = "cannot be serialized without it",
    note = "add `features = [\"json\"]` to the dependency"
)]
pub trait Adapter<T: ?Sized> {
    /// What templates see.
    const SHAPE: Shape<'static>;

    /// Reads the value.
    fn read<'a>(data: &'a T, scratch: &'a Scratch) -> Value<'a>;
}

/// Reads a type through its own [`PromptData`].
pub struct AsItself;

impl<T: PromptData + ?Sized> Adapter<T> for AsItself {
    const SHAPE: Shape<'static> = T::SHAPE;

    #[inline(always)]
    fn read<'a>(data: &'a T, scratch: &'a Scratch) -> Value<'a> {
        data.prompt_value(scratch)
    }
}

/// Reads a type through `Display`.
pub struct AsText;

impl<T: Display + ?Sized> Adapter<T> for AsText {
    const SHAPE: Shape<'static> = Shape::Text;

    fn read<'a>(data: &'a T, scratch: &'a Scratch) -> Value<'a> {
        Value::Text(scratch.once(data, |data, scratch| scratch.build(|out| write!(out, "{data}"))))
    }
}

/// Reads a type through `Serialize`.
pub struct AsJson;

/// Reads what is inside an `Option`.
pub struct InOption<A>(PhantomData<A>);

impl<T, A: Adapter<T>> Adapter<Option<T>> for InOption<A> {
    const SHAPE: Shape<'static> = Shape::Optional(&A::SHAPE);

    fn read<'a>(data: &'a Option<T>, scratch: &'a Scratch) -> Value<'a> {
        data.as_ref().map_or(Value::Absent, |inner| A::read(inner, scratch))
    }
}

/// Reads what a reference, `Vec` or other pointer points to.
pub struct InPointer<A>(PhantomData<A>);

impl<P: Deref, A: Adapter<P::Target>> Adapter<P> for InPointer<A> {
    const SHAPE: Shape<'static> = A::SHAPE;

    fn read<'a>(data: &'a P, scratch: &'a Scratch) -> Value<'a> {
        A::read(data, scratch)
    }
}

/// Reads the items of a slice or an array.
pub struct InList<A>(PhantomData<A>);

impl<T, A: Adapter<T>> Adapter<[T]> for InList<A> {
    const SHAPE: Shape<'static> = Shape::List(&A::SHAPE);

    fn read<'a>(items: &'a [T], scratch: &'a Scratch) -> Value<'a> {
        Value::List(scratch.keep(Adapted { items, read: A::read }))
    }
}

impl<T, A: Adapter<T>, const N: usize> Adapter<[T; N]> for InList<A> {
    const SHAPE: Shape<'static> = Shape::List(&A::SHAPE);

    fn read<'a>(items: &'a [T; N], scratch: &'a Scratch) -> Value<'a> {
        <Self as Adapter<[T]>>::read(items, scratch)
    }
}

struct Adapted<'d, T> {
    items: &'d [T],
    read: for<'a> fn(&'a T, &'a Scratch) -> Value<'a>,
}

impl<T> Clone for Adapted<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Adapted<'_, T> {}

impl<T> List for Adapted<'_, T> {
    fn count(&self) -> usize {
        self.items.len()
    }

    fn item<'a>(&'a self, index: usize, scratch: &'a Scratch) -> Value<'a> {
        self.items.get(index).map_or(Value::Absent, |item| (self.read)(item, scratch))
    }
}
