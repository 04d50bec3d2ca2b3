//! How far one render cuts the fields that have `shrink`, and what it took.
//!
//! One number, the *level*, says how much every such field keeps: at 0 each is at its `min`, and
//! as the level rises they come back a step at a time, the highest `order` first. Each order has
//! its own stretch of levels, over which the steps of each of its fields are spread evenly, so that
//! they grow in proportion. A field needs nothing but the level to know its cut, and so it does not
//! matter how many nested prompts there are, or which of them a template reads.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::ops::Range;

use crate::types::shrink::Unit;

/// How many levels each order has: far more than a field can have steps.
const LEVELS_PER_ORDER: u64 = 1 << 47;
/// All levels. At the last, nothing is cut.
pub const LEVELS: Range<u64> = 0..LEVELS_PER_ORDER << u16::BITS;

/// The levels of the order that `level` belongs to.
pub fn levels_of_order_at(level: u64) -> Range<u64> {
    let start = level - level % LEVELS_PER_ORDER;
    start..start + LEVELS_PER_ORDER
}

pub(super) struct Cutting {
    level: u64,
    /// The levels that cut all the fields read so far just as this one does.
    alike: Cell<(u64, u64)>,
    cuts: RefCell<Vec<Cut>>,
}

impl Cutting {
    pub fn new(level: u64) -> Self {
        Self { level, alike: Cell::new((LEVELS.start, LEVELS.end)), cuts: RefCell::default() }
    }

    /// How many of its `steps` a field keeps. Its `position` settles ties between fields.
    pub fn steps_kept(&self, order: u16, position: usize, steps: usize) -> usize {
        let start = u64::from(u16::MAX - order) * LEVELS_PER_ORDER + position.min(1023) as u64;
        let (span, count) = (u128::from(LEVELS_PER_ORDER), steps as u128);
        // A step comes back in the middle of its share of the order's levels.
        let level_of = |step: usize| start + ((2 * step as u128 - 1) * span / (2 * count)) as u64;
        let kept = self.level.checked_sub(start).map_or(0, |above| {
            count.min((2 * count * (u128::from(above) + 1) + span - 1) / (2 * span)) as usize
        });
        let (lowest, end) = self.alike.get();
        self.alike.set((
            if kept > 0 { lowest.max(level_of(kept)) } else { lowest },
            if kept < steps { end.min(level_of(kept + 1)) } else { end },
        ));
        kept
    }

    pub fn record(&self, cut: Cut) {
        let mut cuts = self.cuts.borrow_mut();
        match cuts.iter_mut().find(|known| (&known.prompt, known.place) == (&cut.prompt, cut.place))
        {
            Some(known) => {
                (known.kept, known.dropped) = (known.kept + cut.kept, known.dropped + cut.dropped)
            }
            None => cuts.push(cut),
        }
    }

    pub fn finish(&self) -> (Range<u64>, Vec<Cut>) {
        let ((lowest, end), mut cuts) = (self.alike.get(), self.cuts.take());
        cuts.sort_by_key(|cut| cut.place);
        (lowest..end, cuts)
    }
}

/// What a budget took from one field. If several nested prompts of one type were cut, it has their
/// sums.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cut {
    prompt: String,
    field: String,
    unit: Unit,
    /// The field's order and position.
    place: (u16, usize),
    kept: usize,
    dropped: usize,
}

impl Cut {
    pub(super) fn new(
        prompt: &str,
        field: &str,
        unit: Unit,
        place: (u16, usize),
        (kept, dropped): (usize, usize),
    ) -> Self {
        Self { prompt: prompt.to_owned(), field: field.to_owned(), unit, place, kept, dropped }
    }

    /// The name of the prompt that has the field.
    pub fn prompt(&self) -> &str {
        &self.prompt
    }

    /// The field's name.
    pub fn field(&self) -> &str {
        &self.field
    }

    /// How many items, messages or characters stay.
    pub fn kept(&self) -> usize {
        self.kept
    }

    /// How many were dropped; 1 for an option that is dropped whole.
    pub fn dropped(&self) -> usize {
        self.dropped
    }
}

/// As in `answer.documents: dropped 7 of 10 items`.
impl fmt::Display for Cut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { prompt, field, kept, dropped, .. } = self;
        write!(f, "{prompt}.{field}: dropped")?;
        let unit = match self.unit {
            Unit::Characters => "character",
            Unit::Items => "item",
            Unit::Messages => "message",
            Unit::Whole => return Ok(()),
        };
        let size = kept + dropped;
        write!(f, " {dropped} of {size} {unit}{}", if size == 1 { "" } else { "s" })
    }
}
