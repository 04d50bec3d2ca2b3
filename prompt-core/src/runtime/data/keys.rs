//! The keys of maps, which templates see as text, and the order of their entries.

use std::borrow::{Borrow, Cow};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::prompt_data::PromptData;
use crate::runtime::{Scratch, Value};
use crate::types::shape::Shape;

/// A map key that templates can write as text.
#[diagnostic::on_unimplemented(
    message = "templates cannot read a map whose keys are `{Self}`",
    label = "not a map key",
    note = "a key is text, an integer, or a unit enum or newtype that derives `PromptData`",
    note = "otherwise use a `Vec` of pairs"
)]
pub trait MapKey: PromptData + Borrow<Self::Lookup> {
    /// The borrowed form of the key.
    type Lookup: ?Sized;

    /// Calls `find` with the key that `text` spells, if it spells one.
    ///
    /// A unit enum keeps this default, and is searched for by `find_variant` instead. Code that made
    /// its variants would hide from the `dead_code` lint those that the application never makes.
    fn with_lookup<R>(_text: &str, _find: impl FnOnce(&Self::Lookup) -> Option<R>) -> Option<R> {
        None
    }
}

/// A key that can be made from its text, so that a newtype of it can be too.
pub trait OwnedKey: Sized {
    /// The key that `text` spells.
    fn parse(text: &str) -> Option<Self>;
}

impl<K: MapKey<Lookup: ToOwned<Owned = K>>> OwnedKey for K {
    fn parse(text: &str) -> Option<Self> {
        K::with_lookup(text, |key| Some(key.to_owned()))
    }
}

macro_rules! borrowed_keys {
    ($($lookup:ty: $($type:ty),+;)+) => {$($(
        #[diagnostic::do_not_recommend]
        impl MapKey for $type {
            type Lookup = $lookup;

            fn with_lookup<R>(text: &str, find: impl FnOnce(&$lookup) -> Option<R>) -> Option<R> {
                find(text.as_ref())
            }
        }
    )+)+};
}

borrowed_keys! {
    str: String, &str, Box<str>, Rc<str>, Arc<str>, Cow<'_, str>;
    Path: PathBuf, &Path;
}

macro_rules! parsed_keys {
    ($($(#[$condition:meta])* $type:ty),+) => {$(
        $(#[$condition])*
        #[diagnostic::do_not_recommend]
        impl MapKey for $type {
            type Lookup = Self;

            fn with_lookup<R>(text: &str, find: impl FnOnce(&Self) -> Option<R>) -> Option<R> {
                // `+7` and `07` parse too, but no loop over the map would show such a key.
                find(&text.parse().ok().filter(|key: &Self| key.to_string() == text)?)
            }
        }
    )+};
}

parsed_keys! {
    char, i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize,
    NonZero<u8>, NonZero<u16>, NonZero<u32>, NonZero<u64>, NonZero<usize>,
    IpAddr, Ipv4Addr, Ipv6Addr,
    #[cfg(feature = "uuid")] uuid::Uuid,
    #[cfg(feature = "url")] url::Url
}

/// The value of a key that is a unit enum. Such a map has at most one entry for each variant.
pub(super) fn find_variant<'a, K: PromptData + 'a, V>(
    mut entries: impl ExactSizeIterator<Item = (&'a K, V)>,
    name: &str,
    scratch: &'a Scratch,
) -> Option<V> {
    scratch.budget.charge(entries.len() / 2);
    entries.find(|(key, _)| key.prompt_value(scratch).equals_text(name)).map(|entry| entry.1)
}

/// The entries in the map's own order.
pub(super) fn listed_entries<'a, K: PromptData + 'a, V: PromptData + 'a>(
    entries: impl IntoIterator<Item = (&'a K, &'a V)>,
    scratch: &'a Scratch,
) -> &'a mut [(&'a str, Value<'a>)] {
    scratch.collect(
        entries.into_iter().map(|(key, value)| {
            (key.prompt_value(scratch).text(scratch), value.prompt_value(scratch))
        }),
    )
}

/// The entries in the natural order of their keys.
pub(super) fn sorted_entries<'a, K: PromptData + 'a, V: PromptData + 'a>(
    entries: impl IntoIterator<Item = (&'a K, &'a V)>,
    scratch: &'a Scratch,
) -> &'a [(&'a str, Value<'a>)] {
    let entries = listed_entries(entries, scratch);
    sort_by_key(entries, K::SHAPE, scratch);
    entries
}

/// Integers by value, variants as they are declared, and any other key by its text.
fn sort_by_key(entries: &mut [(&str, Value<'_>)], key: Shape<'_>, scratch: &Scratch) {
    let key = key.unwrapped().0;
    let is_text = !matches!(key, Shape::Int | Shape::Enum(_));
    if is_text && entries.is_sorted_by_key(|entry| entry.0) || !scratch.budget.sort(entries.len()) {
        return;
    }
    match key {
        // The integers beyond `i128` all have 39 digits, so their text orders them.
        Shape::Int => {
            entries.sort_by_cached_key(|entry| (entry.0.parse().unwrap_or(i128::MAX), entry.0))
        }
        Shape::Enum(names) => {
            entries.sort_by_cached_key(|entry| {
                names.variants.iter().position(|name| *name == entry.0)
            });
        }
        _ => entries.sort_unstable_by_key(|entry| entry.0),
    }
}
