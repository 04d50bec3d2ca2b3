//! Types as the checker sees them.
//!
//! Derived types describe themselves in constants. The lifetime lets shapes that are built at run
//! time go through the same rules; a checked program keeps no reference to any shape.

use std::marker::PhantomData;

use bumpalo::Bump;

use crate::types::spec::Spec;

/// The type of a value.
#[derive(Clone, Copy)]
pub enum Shape<'s> {
    /// Stands in for a type whose derive failed. Every use of it passes, so no error echoes.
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
    /// A value that may be absent.
    Optional(&'s Shape<'s>),
    /// A sequence or a set.
    List(&'s Shape<'s>),
    /// A map with text keys.
    Map(&'s Shape<'s>),
    /// A tuple.
    Tuple(&'s [Shape<'s>]),
    /// A struct with named fields.
    Struct(Link<'s>),
    /// A wrapper that templates see as its only field.
    Newtype(Link<'s>),
    /// Another prompt, which templates see as its rendered text.
    Prompt(Link<'s>),
}

/// The names of a unit enum.
pub struct Variants<'s> {
    /// The Rust name.
    pub name: &'s str,
    /// The names that templates see.
    pub variants: &'s [&'s str],
    /// Whether this is `Role`, the one type whose values may start a message.
    pub is_role: bool,
}

/// A struct, newtype or prompt.
pub struct Definition<'s> {
    /// The Rust name.
    pub name: &'s str,
    /// The doc comment.
    pub description: &'s str,
    /// The fields that templates can see, in index order.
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
    pub required: bool,
    /// The value shown in previews.
    pub example: Option<Example<'s>>,
    /// The type.
    pub shape: Shape<'s>,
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
