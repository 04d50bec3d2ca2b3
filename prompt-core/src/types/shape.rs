//! Types as the checker sees them, and a prompt's declaration, which a nested prompt's type holds.
//!
//! Derived types describe themselves in constants. The lifetime lets shapes that are built at run
//! time go through the same rules; a checked program keeps no reference to any shape.

use std::marker::PhantomData;

use bumpalo::Bump;

use crate::base::options::{Options, Overridable, Syntax};
use crate::types::footprint::{FieldUse, Footprint};

/// The type of a value.
#[derive(Clone, Copy)]
pub enum Shape<'s> {
    /// Stands in for a type whose derive failed. It is checked as a type with no values, so it
    /// causes no further errors.
    Unknown,
    /// `bool`.
    Bool,
    /// Any integer.
    Int,
    /// Any float.
    Float,
    /// Any text.
    Text,
    /// JSON of unknown structure.
    Json,
    /// Text that prints only inside a fence, and the type that the text is made from.
    Untrusted(&'s Shape<'s>),
    /// One of a fixed set of names.
    Enum(&'s Variants<'s>),
    /// An enum whose variants have data, or are not plain names in JSON.
    Union(&'s Union<'s>),
    /// A value that may be absent.
    Optional(&'s Shape<'s>),
    /// A sequence or a set.
    List(&'s Shape<'s>),
    /// A map: its values, and the type that its keys are sorted as, unless it has its own order.
    /// Templates see every key as text.
    Map(&'s Shape<'s>, Option<&'s Shape<'s>>),
    /// A tuple.
    Tuple(&'s [Shape<'s>]),
    /// A struct with named fields.
    Struct(Link<'s>),
    /// A wrapper that templates see as its only field.
    Newtype(Link<'s>),
    /// Another prompt, which templates see as its rendered text.
    Prompt(Link<'s>),
}

/// The names of an enum's variants.
pub struct Variants<'s> {
    /// The Rust name.
    pub name: &'s str,
    /// The names that templates see.
    pub variants: &'s [&'s str],
    /// Whether this is `Role`, the one type whose values may start a message.
    pub is_role: bool,
}

/// The variants of `Role`.
pub const ROLE: Variants<'static> =
    Variants { name: "Role", variants: &["system", "user", "assistant"], is_role: true };

/// An enum with data. It prints and compares as the name of its variant.
pub struct Union<'s> {
    /// The enum's name, and the names of `variants`, in the same order.
    pub names: Variants<'s>,
    /// The doc comment.
    pub description: &'s str,
    /// How JSON tells the variants apart.
    pub tagging: Tagging<'s>,
    /// The variants; at least one.
    pub variants: &'s [Variant<'s>],
}

impl Union<'_> {
    /// In place of a field's index: read the current variant's field of that name, if it has one.
    pub const BY_NAME: u32 = u32::MAX;
    /// In place of a field's index: read the variant's name, as the [tag key](Tagging::key) does.
    pub const TAG: u32 = u32::MAX - 1;
}

/// One variant of a [`Union`].
#[derive(Clone, Copy)]
pub struct Variant<'s> {
    /// What kind of data it has.
    pub form: Form,
    /// Whether JSON holds its data alone, whatever the enum's [`Tagging`].
    pub untagged: bool,
    /// Its name, its doc comment and the fields that templates read of it:
    ///
    /// | Form | Fields | With [`Tagging::Adjacent`], unless `untagged` |
    /// |---|---|---|
    /// | `Unit` | none | none |
    /// | `Unnamed` | `value`, a [`Spread::Payload`]; a tuple if there are several | the content key, which holds that value |
    /// | `Named` | its own | the content key, which holds a struct of them |
    pub fields: Link<'s>,
}

/// The kind of data that a variant has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// `Done`.
    Unit,
    /// `Shell(String)` or `Move(i32, i32)`.
    Unnamed,
    /// `Edit { path: PathBuf }`.
    Named,
}

/// serde's four ways to write an enum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tagging<'s> {
    /// `"Done"`, or `{"Edit": data}`.
    External,
    /// `{tag: "Edit", ..data}`.
    Internal {
        /// The key that holds the variant's name.
        tag: &'s str,
    },
    /// `{tag: "Edit", content: data}`.
    Adjacent {
        /// The key that holds the variant's name.
        tag: &'s str,
        /// The key that holds its data.
        content: &'s str,
    },
    /// The data alone; `null` for a unit variant.
    Untagged,
}

impl<'s> Tagging<'s> {
    /// The key, not folded, by which templates read the variant's name. It hides a field of a
    /// payload that has the same name.
    pub const fn key(self) -> Option<&'s str> {
        match self {
            Self::Internal { tag } | Self::Adjacent { tag, .. } => Some(tag),
            Self::External | Self::Untagged => None,
        }
    }
}

/// A struct, newtype, prompt or variant.
pub struct Definition<'s> {
    /// The Rust name.
    pub name: &'s str,
    /// The doc comment.
    pub description: &'s str,
    /// Its own fields that are not skipped, in index order. Templates see them through
    /// [`Link::find`] and [`Link::visible_after`], which follow [`Field::spread`].
    pub fields: &'s [Field<'s>],
    /// Set for a prompt, so that a catalog finds the prompts nested in its own.
    pub prompt: Option<&'s Spec<'s>>,
}

/// One field of a [`Definition`].
#[derive(Clone, Copy)]
pub struct Field<'s> {
    /// The name, after any `rename`.
    pub name: &'s str,
    /// The name [folded](crate::base::names::fold) for matching.
    pub key: &'s str,
    /// The doc comment.
    pub description: &'s str,
    /// Whether the value must reach the output.
    pub required: Required,
    /// Whether the fields of its value read as fields of its owner.
    pub spread: Spread,
    /// Whether it is written when its owner is written as JSON.
    pub in_json: InJson,
    /// Whether it changes from request to request, and so must stay out of what is cached.
    pub is_volatile: bool,
    /// How it gives way to a token budget.
    pub shrink: Option<Shrink>,
    /// The value shown in previews.
    pub example: Option<Example<'s>>,
    /// The type.
    pub shape: Shape<'s>,
}

impl<'s> Field<'s> {
    /// A field with no doc comment and no attributes.
    pub const fn new(name: &'s str, key: &'s str, shape: Shape<'s>) -> Self {
        Self {
            name,
            key,
            description: "",
            required: Required::No,
            spread: Spread::No,
            in_json: InJson::Always,
            is_volatile: false,
            shrink: None,
            example: None,
            shape,
        }
    }
}

/// The settings of `shrink(..)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shrink {
    /// Which part stays; the field's type decides if this does not.
    pub keep: Option<Keep>,
    /// Fields of a lower order are cut first.
    pub order: u16,
    /// The fewest items or characters that stay.
    pub min: usize,
    /// They are dropped in multiples of this. It is at least 1.
    pub step: usize,
}

/// The part of a field that stays when it is cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    /// The start.
    First,
    /// The end.
    Last,
    /// Both, in equal parts.
    Ends,
    /// Of a history, the last rounds of calls, after the user's message that began their turn.
    Task,
}

impl Keep {
    /// Each, with its word in attributes and manifests.
    pub const NAMED: [(&'static str, Self); 4] =
        [("first", Self::First), ("last", Self::Last), ("ends", Self::Ends), ("task", Self::Task)];
}

/// How surely a field's value must reach the output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Required {
    /// It need not.
    No,
    /// `required`: in some form, on some path.
    Somewhere,
    /// `required = "always"`: whole and unchanged, on every path.
    Always,
}

/// Whether the fields of a field's value read as fields of its owner.
///
/// Only a struct spreads, also inside `Option` and newtypes. A field of any other type is visible
/// by its own name, whatever this says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spread {
    /// An ordinary field.
    No,
    /// `flatten`: only its fields are visible, in its place. JSON has its entries in its place,
    /// also those of a map, an enum or JSON.
    Flatten,
    /// A variant's unnamed data: it is visible, and so are its fields, except one of its own name.
    Payload,
}

/// Whether a field is written when its owner is written as JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InJson {
    /// An ordinary field.
    Always,
    /// serde's `skip_serializing_if` decides. Templates can read the field either way.
    Sometimes,
    /// A computed field of a type that follows serde, which does not know it.
    Never,
}

/// The literal of an `example = ..` attribute.
#[derive(Clone, Copy)]
pub enum Example<'s> {
    /// `true` or `false`.
    Bool(bool),
    /// An integer.
    Int(i128),
    /// A float.
    Float(f64),
    /// A string or a character.
    Text(&'s str),
    /// `[a, b]`.
    List(&'s [Example<'s>]),
}

/// A reference to a [`Definition`] that const evaluation does not follow.
///
/// The compiler validates every plain reference in a constant, so a recursive type's shape would
/// depend on itself (E0391). It leaves raw pointers alone.
#[derive(Clone, Copy)]
pub struct Link<'s> {
    /// Tells definitions apart, since const code cannot compare addresses. [`Link::ANONYMOUS`] for
    /// instances of a generic type, which are never part of a cycle by themselves.
    pub id: u64,
    target: *const Definition<'s>,
    borrow: PhantomData<&'s Definition<'s>>,
}

impl<'s> Link<'s> {
    /// The id of a definition that is compared by its structure only.
    pub const ANONYMOUS: u64 = 0;

    /// Links to `target`.
    pub const fn new(id: u64, target: &'s Definition<'s>) -> Self {
        Self { id, target, borrow: PhantomData }
    }

    /// The definition.
    #[expect(unsafe_code)]
    pub const fn get(self) -> &'s Definition<'s> {
        // SAFETY: `target` is private. It was made from a `&'s Definition<'s>`, whose borrow
        // `self.borrow` keeps alive, or by `link_together`, which keeps the same promise.
        unsafe { &*self.target }
    }

    /// Links to `count` definitions that may refer to each other. `define` gets all the links and
    /// the index of the one to define.
    ///
    /// # Safety
    /// `define` may copy the links, but must not call [`Link::get`] on them.
    #[expect(unsafe_code)]
    pub(crate) unsafe fn link_together(
        arena: &'s Bump,
        count: usize,
        mut define: impl FnMut(&[Self], usize) -> Definition<'s>,
    ) -> Vec<Self> {
        let blank = |_| Definition { name: "", description: "", fields: &[], prompt: None };
        let first = arena.alloc_slice_fill_with(count, blank).as_mut_ptr();
        let link = |at: usize| Self {
            id: at as u64 + 1,
            target: first.wrapping_add(at),
            borrow: PhantomData,
        };
        let links = Vec::from_iter((0..count).map(link));
        for at in 0..count {
            let definition = define(&links, at);
            // SAFETY: the place is within the slice, which lives for `'s`. All pointers to it come
            // from `first`, and no reference is made from any until the last write is done.
            unsafe { first.wrapping_add(at).write(definition) };
        }
        links
    }

    pub(crate) const fn is(self, other: Self) -> bool {
        self.id != Self::ANONYMOUS && self.id == other.id
    }
}

#[expect(unsafe_code)]
// SAFETY: a `Link` is a shared reference to a `Definition`, which has no interior mutability.
unsafe impl Sync for Link<'_> {}

#[expect(unsafe_code)]
// SAFETY: as for `Sync`.
unsafe impl Send for Link<'_> {}

/// A prompt's declaration.
#[derive(Clone, Copy)]
pub struct Spec<'s> {
    /// The catalog name.
    pub name: &'s str,
    /// The catalog heading.
    pub group: Option<&'s str>,
    /// How bodies are read.
    pub options: Options,
    /// Who may replace the body.
    pub overrides: Overridable,
    /// The default body, normalized.
    pub body: &'s str,
    /// The package that has the default's file, and its path from that package's folder.
    pub file: Option<(&'s str, &'s str)>,
    /// The name and normalized text of each partial that the default body uses.
    pub partials: &'s [(&'s str, &'s str)],
    /// The fields.
    pub root: Link<'s>,
    /// What the default body sends, for warning of an override that sends less.
    pub footprint: Footprint<&'s [FieldUse]>,
    /// The application's functions, in the order of the indices that `Record::call` takes.
    pub functions: &'s [Function<'s>],
    /// What runs them: a `runtime::data::Dispatch`, a type that this floor cannot name.
    pub code: Option<Code<'s>>,
    /// Gives the JSON Schema of its reply as text, and the value of its field `reply_format`.
    pub reply: Option<fn() -> (String, &'static str)>,
    /// Its other compiled templates.
    pub variants: &'s [PromptVariant<'s>],
}

/// Another compiled template of a prompt, such as one for a certain model. Its fields are as those
/// of the same names in [`Spec`].
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct PromptVariant<'s> {
    /// Without the prompt's name.
    pub name: &'s str,
    pub body: &'s str,
    pub file: Option<(&'s str, &'s str)>,
    pub partials: &'s [(&'s str, &'s str)],
    pub footprint: Footprint<&'s [FieldUse]>,
}

impl Spec<'_> {
    /// A prompt with no name, no body and no fields.
    pub const BLANK: Self = Self {
        name: "",
        group: None,
        options: Options { syntax: Syntax::Angle, trim_blocks: false, trim: false },
        overrides: Overridable::None,
        body: "",
        file: None,
        partials: &[],
        root: Link::new(
            Link::ANONYMOUS,
            &Definition { name: "", description: "", fields: &[], prompt: None },
        ),
        footprint: Footprint::NONE,
        functions: &[],
        code: None,
        reply: None,
        variants: &[],
    };

    /// Whether any of its compiled templates has a `cache` tag.
    pub(super) const fn has_cache_mark(&self) -> bool {
        let (mut marks, mut variants) = (self.footprint.cache_marks, self.variants);
        while let [variant, rest @ ..] = variants {
            (marks, variants) = (marks + variant.footprint.cache_marks, rest);
        }
        marks > 0
    }
}

/// The code of an application's functions, with its type erased.
pub type Code<'s> = &'s (dyn std::any::Any + Sync);

/// A template can give arguments to only this many parameters of a [`Function`].
pub const MAX_PARAMETERS: usize = 16;

/// A function of the application, from `#[typed_prompt::functions]`.
#[derive(Clone, Copy)]
pub struct Function<'s> {
    /// The Rust name.
    pub name: &'s str,
    /// The name [folded](crate::base::names::fold) for matching.
    pub key: &'s str,
    /// The doc comment.
    pub description: &'s str,
    /// The parameters, in Rust's order.
    pub parameters: &'s [Parameter<'s>],
    /// Any shape. It is already untrusted if a parameter is, unless it is a boolean or a number.
    pub result: Shape<'s>,
}

/// One parameter of a [`Function`].
#[derive(Clone, Copy)]
pub struct Parameter<'s> {
    /// The Rust name.
    pub name: &'s str,
    /// `Text`, `Int`, `Float`, `Bool`, `Json` or `Untrusted(Text)`; or `Optional` and `List` of those.
    ///
    /// At run time `Text` takes an enum too, `Float` an integer, `Untrusted` plain text, `List` a set
    /// or a tuple, and `Json` any value. An argument that is left out at the end is absent.
    pub shape: Shape<'s>,
}
