//! Cutting the fields that have `shrink`, for one try at meeting a token budget.

use std::fmt::Write;

use super::cut::Cut;
use super::message::{Message, Role};
use super::scratch::Scratch;
use super::value::{List, Shrunk, Value};
use crate::types::shape::{Keep, Shrink};
use crate::types::shrink::{Shrinkable, Unit};

/// Stands where text was cut out.
const MARKER: &str = "[…]";

/// A field that can shrink, with the names that a [`Cut`] gives it.
#[derive(Clone, Copy)]
pub struct ShrinkableField<'s> {
    /// The prompt's name.
    pub prompt: &'s str,
    /// The field's name.
    pub name: &'s str,
    /// How it shrinks.
    pub how: Shrinkable,
}

impl Scratch {
    /// The field of `owner` that `read` gives, cut to this render's level. `read` must capture
    /// nothing, as for [`Scratch::once`].
    #[inline]
    pub fn shrunk<'a, T>(
        &'a self,
        owner: &'a T,
        read: impl FnOnce(&'a T, &'a Self) -> (Value<'a>, &'a ShrinkableField<'a>),
    ) -> Shrunk<'a> {
        if self.cutting().is_none() {
            return Shrunk { value: read(owner, self).0, dropped: 0 };
        }
        self.once(owner, move |owner, scratch| {
            let (value, field) = read(owner, scratch);
            shrink(value, field, scratch)
        })
    }
}

fn shrink<'a>(whole: Value<'a>, field: &ShrinkableField<'_>, scratch: &'a Scratch) -> Shrunk<'a> {
    let Shrinkable { rule, keep, unit, is_optional, position } = field.how;
    let (list, uncut) = (whole.list(scratch), Shrunk { value: whole, dropped: 0 });
    let Some(cutting) = scratch.cutting() else { return uncut };
    let size = match (unit, whole) {
        (_, Value::Absent) => 0,
        (Unit::Whole, _) => 1,
        (_, Value::Text(text) | Value::Untrusted(text)) => text.chars().count(),
        _ => list.map_or(0, List::count),
    };
    let Shrink { order, min, step, .. } = rule;
    let spare = size.saturating_sub(min);
    let steps = spare.div_ceil(step);
    let missing = steps - cutting.steps_kept(order, position, steps);
    if missing == 0 {
        return uncut;
    }
    let mut ends = Ends::of(keep, size - spare.min(missing.saturating_mul(step)));
    if let (Unit::Messages, Some(history)) = (unit, list) {
        ends = ends.of_history(keep, min, history, scratch);
    }
    let (kept, dropped) = (ends.head + ends.tail, size.saturating_sub(ends.head + ends.tail));
    if dropped == 0 {
        return uncut;
    }
    cutting.record(Cut::new(field.prompt, field.name, unit, (order, position), (kept, dropped)));
    let value = match (whole, list) {
        _ if kept == 0 && is_optional => Value::Absent,
        (Value::Text(text), _) => Value::Text(ends.of_text(text, scratch)),
        (Value::Untrusted(text), _) => Value::Untrusted(ends.of_text(text, scratch)),
        (_, Some(whole)) => Value::List(scratch.keep(CutList(whole, ends))),
        (_, None) => whole,
    };
    Shrunk { value, dropped }
}

/// How many items or characters stay at each end.
#[derive(Clone, Copy)]
struct Ends {
    /// How many come before the head.
    skipped: usize,
    head: usize,
    tail: usize,
}

impl Ends {
    fn of(keep: Keep, kept: usize) -> Self {
        let head = match keep {
            Keep::First => kept,
            Keep::Last | Keep::Task => 0,
            Keep::Ends => kept.div_ceil(2),
        };
        Self { skipped: 0, head, tail: kept - head }
    }

    /// Moves both cuts to where no call is parted from its result: inwards, but so that `min` stay.
    fn of_history<'a>(
        self,
        keep: Keep,
        min: usize,
        history: &'a dyn List,
        scratch: &'a Scratch,
    ) -> Self {
        let (size, least) = (history.count(), Self::of(keep, min));
        let message = |at: usize| match history.item(at, scratch) {
            Value::Record(item) => item.__as_message(),
            _ => None,
        };
        let begins_turn = |at: usize| at == 0 || message(at).is_none_or(Message::begins_turn);
        let has_role = |at: usize, role| message(at).is_some_and(|found| found.role() == role);
        let begins_round = |at: usize| {
            has_role(at, Role::Assistant) && has_role(at - 1, Role::User) && !begins_turn(at - 1)
        };
        let is_cut = |at: usize| begins_turn(at) || keep == Keep::Task && begins_round(at);
        let nearest = |wanted: usize, least: usize, is_cut: &dyn Fn(usize) -> bool| {
            let fewer = (least..=wanted).rev().find(|&kept| is_cut(kept));
            fewer.or_else(|| (wanted..size).find(|&kept| is_cut(kept))).unwrap_or(size)
        };
        let tail = nearest(self.tail, least.tail, &|kept| is_cut(size - kept));
        match (0..=size - tail).rfind(|&at| begins_turn(at)) {
            Some(task) if task < size - tail => Self { skipped: task, head: 1, tail },
            _ => Self { skipped: 0, head: nearest(self.head, least.head, &is_cut), tail },
        }
    }

    /// Text of which nothing stays has no marker either, so that a template sees it as empty.
    fn of_text<'a>(self, text: &str, scratch: &'a Scratch) -> &'a str {
        if self.head + self.tail == 0 {
            return "";
        }
        let head: usize = text.chars().take(self.head).map(char::len_utf8).sum();
        let tail: usize = text.chars().rev().take(self.tail).map(char::len_utf8).sum();
        scratch.build(|out| write!(out, "{}{MARKER}{}", &text[..head], &text[text.len() - tail..]))
    }
}

/// What stays of a list.
#[derive(Clone, Copy)]
struct CutList<'a>(&'a dyn List, Ends);

impl List for CutList<'_> {
    fn count(&self) -> usize {
        self.1.head + self.1.tail
    }

    fn item<'a>(&'a self, index: usize, scratch: &'a Scratch) -> Value<'a> {
        let Self(whole, Ends { skipped, head, .. }) = *self;
        let before = if index < head { skipped } else { whole.count() - self.count() };
        whole.item(index.saturating_add(before), scratch)
    }
}
