//! `Messages` and `Media` as the check sees them, and the rules of `replay` and `attach`.

use super::fault::{Fault, Typed};
use super::shape::{Definition, Field, Link, ROLE, Shape};
use super::ty::{Kind, Replay, Ty};
use crate::base::names::same;

/// No other link has an id near this: derived ones have the top bit, and the rest count from 1.
const FIRST_ID: u64 = 1 << 62;

/// One message of `Messages`.
const MESSAGE: Link<'static> = Link::new(
    FIRST_ID,
    &Definition::new(
        "Message",
        &[
            Field::new("role", "role", Shape::Enum(&ROLE)),
            Field::new("content", "content", Shape::Text),
        ],
    ),
);

/// `Messages`, as a [`Shape::Newtype`]: a list that, unlike any made from it, can be replayed.
pub const MESSAGES: Link<'static> = Link::new(
    FIRST_ID + 1,
    &Definition::new(
        "Messages",
        &[Field::new("messages", "messages", Shape::List(&Shape::Struct(MESSAGE)))],
    ),
);

/// `Media`, as a [`Shape::Struct`] that no other struct can stand in for.
pub const MEDIA: Link<'static> = Link::new(
    FIRST_ID + 2,
    &Definition::new(
        "Media",
        &[
            Field::new("media_type", "mediatype", Shape::Text),
            Field::new("name", "name", Shape::Optional(&Shape::Text)),
        ],
    ),
);

pub(super) const fn is_media(ty: Ty<'_>) -> bool {
    matches!(ty.kind, Kind::Struct(link) if link.is(MEDIA))
}

/// Whether `word` is the tag that takes such a value.
pub(super) const fn is_meant_for(word: &str, value: Ty<'_>) -> bool {
    if is_media(value) {
        same(word, "attach")
    } else {
        !matches!(value.replay, Replay::No) && same(word, "replay")
    }
}

/// `callee` is a call if the application has a function of the tag's name, which then wins.
pub(super) const fn splice<'s>(is_replay: bool, value: Ty<'s>, callee: Ty<'s>) -> Typed<'s> {
    let fits = if is_replay { !matches!(value.replay, Replay::No) } else { is_media(value) };
    if matches!(callee.kind, Kind::Call(..)) || value.is_impossible() {
        Ok(value)
    } else if !fits {
        Err(if is_replay { Fault::NotReplayable } else { Fault::NotMedia })
    } else if value.may_be_absent() {
        Err(Fault::Absent)
    } else {
        Ok(value)
    }
}
