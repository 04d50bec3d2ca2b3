//! What generated code and the other crates of this project use. None of it is stable.

use std::marker::PhantomData;
pub use std::option::Option::{self, None, Some};
pub use std::string::String;
use std::sync::OnceLock;

pub use prompt_core::base::options::{Options, Syntax};
#[cfg(feature = "json")]
pub use prompt_core::runtime::data::serialized_with;
pub use prompt_core::runtime::data::{
    Adapter, Argument, AsItself, AsJson, AsText, Call, Functions, InList, InOption, InPointer,
    MapKey, OwnedKey, Returned, argument, computed, result_shape,
};
pub use prompt_core::runtime::functions;
pub use prompt_core::runtime::{
    Items, JsonScalar, Layout, Out, Placement, Record, Scratch, ShrinkableField, Shrunk, Splice,
    Structure, Style, Value, Variant,
};
pub use prompt_core::types::footprint::{FieldUse, Footprint};
pub use prompt_core::types::shape::{
    Definition, Example, Field, Form, InJson, Keep, Link, Required, Shape, Shrink, Spread, Tagging,
    Union, Variant as VariantShape, Variants,
};
pub use prompt_core::types::spec::{Code, Function, Overridable, Parameter, PromptVariant, Spec};
pub use prompt_core::types::visible::{check_flattened, split_index};
pub use prompt_core::types::{
    Rule, Step, UNRESOLVED, Verdict, contains_itself, example_fits, report, require_distinct_names,
};

use prompt_core::interpret::replacements::Replacement;
use prompt_core::interpret::validate::validate;
use prompt_core::interpret::validated::Validated;
use prompt_core::types::shrink::Shrinkable;

use crate::Limits;
pub use crate::capacity::Capacity;
#[cfg(feature = "reply")]
pub use crate::reply;
pub use crate::{Prompt, PromptData};

/// `ShapeOf::<A, T>::SHAPE` is the shape of `T` read through `A`. If `A` cannot read `T`, the name
/// falls back to [`UnknownShape`], so the template is still checked and the field has one error.
pub struct ShapeOf<A, T: ?Sized>(PhantomData<A>, PhantomData<T>);

impl<A: Adapter<T>, T: ?Sized> ShapeOf<A, T> {
    pub const SHAPE: Shape<'static> = A::SHAPE;
}

pub trait UnknownShape {
    const SHAPE: Shape<'static> = Shape::Unknown;
}

impl<A, T: ?Sized> UnknownShape for ShapeOf<A, T> {}

/// The id of a [`Link`]: never [`Link::ANONYMOUS`].
pub const fn type_id(module: &str, line: u32, digest: u64) -> u64 {
    let (mut id, mut bytes) = (digest ^ line as u64, module.as_bytes());
    while let [byte, rest @ ..] = bytes {
        (id, bytes) = (id.wrapping_mul(0x0100_0000_01b3) ^ *byte as u64, rest);
    }
    id | 1 << 63
}

/// Fails the build.
#[track_caller]
pub const fn fail(message: &str) -> ! {
    panic!("{}", message)
}

/// The field at `index` of a prompt, which has `shrink`.
///
/// # Panics
/// With `refusal`, which fails the build, if its type cannot shrink.
#[track_caller]
pub const fn shrinkable(
    prompt: &'static str,
    link: Link<'static>,
    index: usize,
    refusal: &str,
) -> ShrinkableField<'static> {
    let fields = link.get().fields;
    let Some(how) = Shrinkable::of(fields, index) else { fail(refusal) };
    ShrinkableField { prompt, name: fields[index].name, how }
}

/// The `reply` of a [`Spec`].
#[cfg(feature = "reply")]
pub fn describe_reply<T: reply::ReplyType>() -> (String, &'static str) {
    let schema = reply::ReplySchema::of::<T>();
    (schema.json().to_string(), schema.format())
}

/// A prompt as a field of another: its text.
pub fn nested<'a, P: Prompt>(prompt: &'a P, scratch: &'a Scratch) -> Value<'a> {
    scratch.once_nested(prompt, |prompt, scratch| {
        let variant = match scratch.replacement(P::__SPEC.root.id) {
            Some(Replacement::Override(template)) => return template.nested(prompt, scratch),
            Some(Replacement::Variant(at)) => Some(*at),
            None => None,
        };
        let mut text = P::__capacity().buffer();
        let begin = |structure, trim| Layout::for_nested(structure, trim, scratch);
        let layout = crate::prompt::run(prompt, variant, &mut text, scratch, begin);
        P::__capacity().learn(text.len());
        layout.into_nested(&mut text, scratch)
    })
}

/// A compiled prompt whose template is too long to be worth turning into code.
#[derive(Default)]
pub struct Interpreted(OnceLock<Validated>);

impl Interpreted {
    pub const fn new() -> Self {
        Self(OnceLock::new())
    }

    pub fn write<P: Prompt>(
        &self,
        prompt: &P,
        variant: Option<usize>,
        out: &mut String,
        layout: &mut Layout,
        scratch: &Scratch,
    ) {
        let validated = self.0.get_or_init(|| {
            let mut spec = *P::__SPEC;
            if let Some(variant) = variant.map(|at| spec.variants[at]) {
                (spec.body, spec.partials) = (variant.body, variant.partials);
            }
            validate(&spec, spec.name, spec.body.as_bytes(), Limits::new())
                .expect("the build ran the same check")
        });
        // Only the budget of an enclosing override can run out, and that override reports it.
        let _ = validated.run(prompt, out, layout, scratch);
    }
}
