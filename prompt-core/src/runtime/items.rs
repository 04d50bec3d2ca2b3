//! What a loop runs over.

use super::scratch::Scratch;
use super::value::{List, Value};

/// The turns of a loop, by position.
#[derive(Clone, Copy)]
pub enum Items<'a> {
    /// The items of a list.
    List(&'a dyn List),
    /// The entries of a map.
    Entries(&'a [(&'a str, Value<'a>)]),
    /// The integers below a number.
    Below(usize),
}

impl<'a> Items<'a> {
    /// The turns of a loop over `value`. Absence and JSON scalars have none. `counts` tells a
    /// number to count up to from a number inside JSON.
    #[inline(always)]
    pub fn of(value: Value<'a>, counts: bool, scratch: &'a Scratch) -> Self {
        match value {
            Value::List(list) => Self::List(list),
            Value::Set(set) => Self::List(set.ordered(scratch)),
            Value::Map(map) => Self::Entries(map.entries(scratch)),
            _ if counts => Self::Below(value.size().unwrap_or(0)),
            _ => Self::Below(0),
        }
    }

    /// The number of turns.
    #[inline(always)]
    pub fn count(self) -> usize {
        match self {
            Self::List(list) => list.count(),
            Self::Entries(entries) => entries.len(),
            Self::Below(count) => count,
        }
    }

    /// A list of what `turn` returns for each turn, at `cost` steps apiece.
    pub fn collect(
        self,
        cost: usize,
        scratch: &'a Scratch,
        turn: impl FnMut(usize) -> Option<Value<'a>>,
    ) -> Value<'a> {
        scratch.list((0..self.count()).take_while(|_| scratch.budget.charge(cost)).filter_map(turn))
    }

    /// The index or key of a turn.
    #[inline(always)]
    pub fn key(self, turn: usize) -> Value<'a> {
        match self {
            Self::Entries(entries) => Value::Text(entries[turn].0),
            Self::List(_) | Self::Below(_) => Value::Int(turn as i64),
        }
    }

    /// The item of a turn.
    #[inline(always)]
    pub fn item(self, turn: usize, scratch: &'a Scratch) -> Value<'a> {
        match self {
            Self::List(list) => list.item(turn, scratch),
            Self::Entries(entries) => entries[turn].1,
            Self::Below(_) => Value::Int(turn as i64),
        }
    }
}
