//! The fields that templates see of a definition: its own, and those of its spread fields.
//!
//! Each has one index, which `Record::field` takes. Of a definition with `count` own fields, those
//! have the indices below `count`, and the field `inner` of the own field `own` has the index
//! `own + count * (inner + 1)`. So a record can split an index without knowing any other type.

use crate::base::names::{same, same_without};
use crate::types::shape::{Definition, Field, Link, Shape, Spread, Union};
use crate::types::wording::Words;

/// Fields that are spread through more structs than this are not visible. It also ends a cycle.
pub const MAX_SPREAD_DEPTH: usize = 8;

/// Only a newtype that wraps itself has more wrappers than this.
pub(super) const MAX_WRAPPERS: usize = 64;

/// A field as templates see it.
#[derive(Clone, Copy)]
pub struct Visible<'s> {
    /// The field, which may belong to a spread struct.
    pub field: &'s Field<'s>,
    /// What `Record::field` takes to read it.
    pub index: u32,
    /// The position of the own field that it is, or is spread from.
    pub own: usize,
    /// Whether it is spread from an `Option`, and so may be absent whatever its shape.
    pub in_option: bool,
}

/// The own field that `index` leads to, and the index within that field's value if it goes on.
#[inline(always)]
pub const fn split_index(index: usize, count: usize) -> (usize, Option<usize>) {
    if index < count || count == 0 {
        (index, None)
    } else {
        (index % count, Some(index / count - 1))
    }
}

impl<'s> Definition<'s> {
    /// One that is no prompt, and has no doc comment.
    pub const fn new(name: &'s str, fields: &'s [Field<'s>]) -> Self {
        Self { name, description: "", fields, prompt: None }
    }
}

impl<'s> Field<'s> {
    /// The struct whose fields this field spreads, and whether it is inside an `Option`.
    pub const fn spread_struct(&self) -> Option<(Link<'s>, bool)> {
        if matches!(self.spread, Spread::No) {
            return None;
        }
        match self.shape.unwrapped() {
            (Shape::Struct(link), in_option) => Some((link, in_option)),
            _ => None,
        }
    }
}

impl Shape<'_> {
    /// What is inside all its options and newtypes, and whether there is an option among them.
    pub const fn unwrapped(mut self) -> (Self, bool) {
        let (mut in_option, mut wrappers) = (false, 0);
        while wrappers < MAX_WRAPPERS {
            match self {
                Self::Optional(inner) => (self, in_option) = (*inner, true),
                Self::Newtype(link) => self = link.get().fields[0].shape,
                _ => break,
            }
            wrappers += 1;
        }
        (self, in_option)
    }

    /// Whether it is a unit enum, inside any options and newtypes.
    pub const fn is_unit_enum(self) -> bool {
        matches!(self.unwrapped().0, Self::Enum(_))
    }
}

/// Fails the build unless the own field at `own` can be flattened. `by_serde` also allows the maps,
/// enums and JSON that serde flattens.
///
/// # Panics
/// With the reason and the fix.
#[track_caller]
pub const fn check_flattened(owner: Link<'_>, own: usize, by_serde: bool) {
    let field = &owner.get().fields[own];
    match field.shape.unwrapped().0 {
        Shape::Struct(_) | Shape::Unknown => {}
        Shape::Map(..) | Shape::Json | Shape::Enum(_) | Shape::Union(_) if by_serde => {}
        _ => fail(&[
            "`",
            field.name,
            "` has no fields that could be flattened\n\
             help: remove `flatten`; it takes a struct that derives `PromptData`",
        ]),
    }
    let mut next = owner.visible_after(None);
    while let Some(visible) = next {
        if let Some(first) = owner.find(visible.field.key)
            && first.index != visible.index
            && (visible.own == own || first.own == own && !is_flattened(owner, visible.own))
        {
            fail(&[
                "flattening `",
                field.name,
                "` gives `",
                owner.get().name,
                "` two fields that templates would read as `",
                visible.field.name,
                "`\nhelp: remove `flatten`, or mark one of them `#[prompt(rename = \"other_",
                visible.field.key,
                "\")]` or `#[prompt(skip)]`",
            ]);
        }
        next = owner.visible_after(Some(visible.index));
    }
}

const fn is_flattened(owner: Link<'_>, own: usize) -> bool {
    matches!(owner.get().fields[own].spread, Spread::Flatten)
}

#[track_caller]
const fn fail(pieces: &[&str]) -> ! {
    let mut message = Words::<1024>::new();
    message.push_all(pieces);
    panic!("{}", message.as_str())
}

impl<'s> Link<'s> {
    /// The visible field with this folded name.
    pub const fn find(self, key: &str) -> Option<Visible<'s>> {
        // The usual case comes first, and in patterns: a call is slow in const evaluation, and a
        // build passes here once for each pair of a name and a field.
        let (mut fields, mut own, wanted) = (self.get().fields, 0, key.as_bytes());
        while let [field @ Field { spread: Spread::No, .. }, rest @ ..] = fields {
            let (mut left, mut right) = (wanted, field.key.as_bytes());
            while let ([left_rest @ .., a], [right_rest @ .., b]) = (left, right)
                && *a == *b
            {
                (left, right) = (left_rest, right_rest);
            }
            if let ([], []) = (left, right) {
                return Some(Visible { field, index: own as u32, own, in_option: false });
            }
            (fields, own) = (rest, own + 1);
        }
        self.search(Some(key), None, MAX_SPREAD_DEPTH)
    }

    /// The visible field after the one with the index `previous`, in declared order; with `None`,
    /// the first.
    pub const fn visible_after(self, previous: Option<u32>) -> Option<Visible<'s>> {
        self.search(None, previous, MAX_SPREAD_DEPTH)
    }

    /// The visible fields, in declared order.
    pub fn visible(self) -> impl Iterator<Item = Visible<'s>> {
        std::iter::successors(self.visible_after(None), move |last| {
            self.visible_after(Some(last.index))
        })
    }

    /// The first visible field after `previous` that has `key`, or any key if that is `None`.
    const fn search(
        self,
        key: Option<&str>,
        previous: Option<u32>,
        depth_left: usize,
    ) -> Option<Visible<'s>> {
        let fields = self.get().fields;
        let (mut own, mut inner_previous) = match previous {
            Some(index) => match split_index(index as usize, fields.len()) {
                (own, Some(inner)) => (own, Some(inner as u32)),
                (own, None) => (own, None),
            },
            None => (0, None),
        };

        let mut is_resuming = previous.is_some();
        while own < fields.len() {
            let field = &fields[own];
            let spread = field.spread_struct();
            let is_named = spread.is_none() || matches!(field.spread, Spread::Payload);
            let is_wanted = match key {
                // Only a subscript can write a sign that the field's own key lacks: `a['top-label']`.
                Some(key) if key.len() > field.key.len() => {
                    key.len() <= field.name.len() && same_without([b'_'; 2], field.name, key)
                }
                Some(key) => same(key, field.key),
                None => true,
            };
            if is_wanted && is_named && !is_resuming {
                return Some(Visible { field, index: own as u32, own, in_option: false });
            }
            while let Some((link, in_option)) = spread
                && depth_left > 0
                && let Some(inner) = link.search(key, inner_previous, depth_left - 1)
            {
                let index = own as u64 + fields.len() as u64 * (inner.index as u64 + 1);
                let is_hidden = is_named && same(inner.field.key, field.key);
                if index < Union::TAG as u64 && !is_hidden {
                    let in_option = in_option || inner.in_option;
                    return Some(Visible { index: index as u32, own, in_option, ..inner });
                }
                inner_previous = Some(inner.index);
            }
            (own, inner_previous, is_resuming) = (own + 1, None, false);
        }
        None
    }
}
