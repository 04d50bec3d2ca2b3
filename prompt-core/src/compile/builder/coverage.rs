//! How surely each `required` field is printed: on every path, and whole.
//!
//! Whether a way of printing keeps a value whole depends on its type, which is not known here:
//! `json` keeps all of a list, but escapes text. So the answer is worked out for each kind of type
//! at once, in a lane of its own, and the check picks the lane.

use std::cmp::Ordering;
use std::ops::{BitAnd, BitOr};

use super::terms::{Form, ROOT, TermId, Terms};
use crate::runtime::functions::{Keeps, Proof};
use crate::types::class::{self, Classes};
use crate::types::footprint::FieldUse;
use crate::types::shape::{Field, Required};

/// Each `required` field has one bit in a lane.
pub(super) const MAX_TRACKED: usize = u64::BITS as usize;

#[derive(Clone, Copy)]
enum Lane {
    /// The field is shown whole if it is text. Likewise for the next three.
    Text,
    Number,
    List,
    Other,
    /// Something of the field is shown.
    Partly,
    /// The value is the field itself.
    Itself,
}

use Lane::{Itself, List, Number, Other, Partly, Text};

const TYPE_LANES: [(Lane, Classes); 4] = [
    (Text, class::TEXT | class::FENCED),
    (Number, class::NUMBER | class::BOOL),
    (List, class::LIST),
    (Other, class::MAP | class::STRUCT | class::JSON),
];
const WHOLE: &[Lane] = &[Text, Number, List, Other, Partly];

/// The fields that a value, or the output so far, is sure to show.
#[derive(Clone, Copy, Default)]
pub(super) struct Shown([u64; 6]);

impl Shown {
    pub const ALL: Self = Self([u64::MAX; 6]);

    fn new(fields: u64, lanes: &[Lane]) -> Self {
        let mut shown = Self::default();
        lanes.iter().for_each(|&lane| shown.0[lane as usize] = fields);
        shown
    }

    fn only(self, lanes: &[Lane]) -> Self {
        self & Self::new(u64::MAX, lanes)
    }

    /// What a text shows that holds the value among other things.
    pub fn as_text(self) -> Self {
        self.only(WHOLE)
    }

    /// What a part of the value shows.
    pub fn part(self) -> Self {
        self.only(&[Partly])
    }

    /// What an item of the value shows. It counts as the whole list, since a loop credits it only
    /// if every turn prints it.
    pub fn item(self) -> Self {
        self.part() | Self::new(self.0[Itself as usize], &[List])
    }
}

impl BitAnd for Shown {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|lane| self.0[lane] & other.0[lane]))
    }
}

impl BitOr for Shown {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|lane| self.0[lane] | other.0[lane]))
    }
}

#[derive(Default)]
pub(super) struct Coverage {
    /// The field of each bit, those that must always be printed first. Usually there are none.
    tracked: Vec<usize>,
    by_term: Vec<Shown>,
    /// What every path to this place has printed, to the output or to the open capture.
    pub path: Shown,
    /// What every turn of the innermost loop that has ended early has printed.
    pub turn: Shown,
    /// What any path prints to the output.
    anywhere: Shown,
}

impl Coverage {
    pub fn new(fields: &[Field<'_>]) -> Self {
        let with = |level| (0..fields.len()).filter(move |&at| fields[at].required == level);
        let tracked = with(Required::Always).chain(with(Required::Somewhere)).take(MAX_TRACKED);
        let mut coverage = Self { tracked: tracked.collect(), ..Self::default() };
        coverage.set(ROOT, |_| Shown::new(u64::MAX, WHOLE));
        coverage
    }

    pub fn of(&self, term: TermId) -> Shown {
        self.by_term.get(term).copied().unwrap_or_default()
    }

    #[inline]
    pub fn set(&mut self, term: TermId, shown: impl FnOnce(&Self) -> Shown) {
        if !self.tracked.is_empty() {
            let shown = shown(self);
            self.by_term.resize(self.by_term.len().max(term + 1), Shown::default());
            self.by_term[term] = shown;
        }
    }

    fn bit(&self, field: usize) -> u64 {
        self.tracked.iter().position(|&known| known == field).map_or(0, |at| 1 << at)
    }

    /// `term` is one of the prompt's own fields.
    #[inline]
    pub fn read(&mut self, field: usize, term: TermId) {
        self.set(term, |this| Shown([this.bit(field); 6]));
    }

    /// `term` is the result of a function.
    #[inline]
    pub fn call(&mut self, term: TermId, keeps: Keeps, arguments: &[TermId]) {
        self.set(term, |this| {
            let all = arguments.iter().fold(Shown::default(), |all, &next| all | this.of(next));
            let subject = arguments.first().map_or(all, |&subject| this.of(subject));
            match keeps {
                Keeps::Nothing => Shown::default(),
                Keeps::Part => all.part(),
                Keeps::All => all.as_text(),
                Keeps::AllButNumbers => all.only(&[Text, List, Other, Partly]),
                Keeps::Subject => subject.as_text(),
                Keeps::Structure => subject.only(&[Number, List, Other, Partly]),
                Keeps::Items => subject.only(&[List, Partly]),
                Keeps::List => subject.only(&[List, Partly, Itself]),
            }
        });
    }

    #[inline]
    pub fn print(&mut self, term: TermId, is_captured: bool) {
        if !self.tracked.is_empty() {
            self.path = self.path | self.of(term);
            if !is_captured {
                self.anywhere = self.anywhere | self.of(term);
            }
        }
    }

    /// The fields that are absent or empty when `condition` has this truth. Nothing of them is
    /// left to print, so they count as shown.
    pub fn excused(&self, terms: &Terms<'_>, mut condition: TermId, mut truth: bool) -> Shown {
        const MAX_CALLS: usize = 8;
        let itself = |term| self.of(term).0[Itself as usize];
        for _ in 0..if self.tracked.is_empty() { 0 } else { MAX_CALLS } {
            if itself(condition) != 0 && !truth {
                return Shown::new(itself(condition), &[Text, List, Other, Partly]);
            }
            let Form::Call(function, operands @ &[subject, ..]) = terms.get(condition).form else {
                break;
            };
            (condition, truth) = match (function.signature.proof, operands) {
                (Proof::Absence, _) if truth => return Shown::new(itself(subject), WHOLE),
                (Proof::Negation, _) => (subject, !truth),
                (Proof::Truth, _) if !truth => (subject, false),
                // It is no greater than `0` or `""`.
                (Proof::Comparison(accepts), &[_, least])
                    if terms.constant_truth(least) == Some(false)
                        && accepts(Ordering::Greater) != truth =>
                {
                    (subject, false)
                }
                _ => break,
            };
        }
        Shown::default()
    }

    /// How a field is printed, once the whole template is lowered.
    pub fn field_use(&self, field: usize, is_used: bool) -> FieldUse {
        let bit @ 1.. = self.bit(field) else { return FieldUse { is_used, ..FieldUse::default() } };
        let has = |shown: Shown, lane: Lane| shown.0[lane as usize] & bit != 0;
        let whole_in = |shown| TYPE_LANES.iter().filter(move |lane| has(shown, lane.0));
        FieldUse {
            is_used,
            always_shows: has(self.path, Partly),
            sometimes_whole: whole_in(self.anywhere).next().is_some(),
            always_whole: whole_in(self.path).map(|lane| lane.1).sum(),
        }
    }
}
