//! Finding the highest [level](prompt_core::runtime::cut) at which a render is within the budget.
//!
//! A render costs far less than a count of its tokens. So the search runs three times, each from
//! the answer of the last and with a better measure: the size in bytes, an estimate that counts
//! only what changed, and the real count. The last usually needs two counts: one that fits, and
//! one step more that does not.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use prompt_core::runtime::Scratch;
use prompt_core::runtime::cut::{LEVELS, levels_of_order_at};

use super::count::Budget;
use super::fitted::{FitError, Fitted};
use crate::{Cut, Messages, RenderError};

/// Fewer than most texts have, so that the first answer is low and nothing is counted in vain.
const BYTES_PER_TOKEN: usize = 3;
/// A guess reaches at most this many times as far as what it is based on.
const MAX_REACH: f64 = 32.0;
/// After so many guesses, every other one halves what is left.
const TRUSTED_GUESSES: u32 = 6;
/// A cut can add a marker or a notice. Up to about this size, the uncut field is tried as well.
const NOTICE_BYTES: usize = 2_000;

type Output = Result<(String, Messages), RenderError>;

/// Renders within `budget`. `scratch` makes the state of each try, and `render` makes the try.
pub(crate) fn fit(
    budget: &Budget,
    scratch: &dyn Fn() -> Scratch,
    render: &dyn Fn(&Scratch) -> Output,
) -> Result<Fitted, FitError> {
    let mut search = Search { budget, scratch, render, sizes: Vec::new(), counted: None };
    let least = search.attempt(LEVELS.start);
    least.output.as_ref().map_err(Clone::clone)?;
    let by_size =
        search.narrow(least, budget.tokens.saturating_mul(BYTES_PER_TOKEN), &mut |_, one| one.size);
    let mut boundary = search.settle(by_size.best());
    while let Some(uncut) = boundary.over.clone().and_then(|over| search.uncut_that_fits(over)) {
        boundary = search.narrow(uncut, budget.tokens, &mut Search::count);
    }
    let Boundary { fits, over } = boundary;
    // A limit ended the search, so to cut here would hide that.
    if let Some(Err(error)) = over.as_ref().map(|over| &over.output) {
        return Err(error.clone().into());
    }
    let Some(fits) = fits else {
        let needed = over.map_or(0, |least| search.count(&least));
        return Err(FitError::OverBudget { needed, budget: budget.tokens });
    };
    let tokens = search.count(&fits);
    drop(search);
    let Attempt { output, cuts, .. } = Rc::unwrap_or_clone(fits);
    let (text, messages) = output?;
    Ok(Fitted { text, messages, tokens, cuts })
}

/// One render.
#[derive(Clone)]
struct Attempt {
    /// All the levels that give it.
    levels: Range<u64>,
    output: Output,
    cuts: Vec<Cut>,
    /// Its bytes, with the stated costs as bytes too. A render that failed is larger than any other.
    size: usize,
    tokens: Cell<Option<usize>>,
}

impl Attempt {
    fn messages(&self) -> Option<&Messages> {
        self.output.as_ref().ok().map(|output| &output.1)
    }

    /// Whether each field is whole or at its `min`.
    fn is_between_orders(&self) -> bool {
        self.levels.end >= levels_of_order_at(self.levels.start).end
    }
}

/// Two neighbours. The first is absent if nothing fits, and the second if everything does.
#[derive(Default)]
struct Boundary {
    fits: Option<Rc<Attempt>>,
    over: Option<Rc<Attempt>>,
}

impl Boundary {
    /// The levels between the two.
    fn untried(&self) -> Range<u64> {
        let start = self.fits.as_ref().map_or(LEVELS.start, |fits| fits.levels.end);
        start..self.over.as_ref().map_or(LEVELS.end, |over| over.levels.start)
    }

    fn best(self) -> Rc<Attempt> {
        self.fits.or(self.over).expect("a search measures its start")
    }
}

struct Search<'s> {
    budget: &'s Budget,
    scratch: &'s dyn Fn() -> Scratch,
    render: &'s dyn Fn(&Scratch) -> Output,
    /// The last level and the size of each attempt so far.
    sizes: Vec<(u64, usize)>,
    /// The attempt that was counted or estimated last, with the result.
    counted: Option<(Rc<Attempt>, usize)>,
}

impl Search<'_> {
    fn attempt(&mut self, level: u64) -> Rc<Attempt> {
        let scratch = (self.scratch)().cutting_to(level);
        let output = (self.render)(&scratch);
        let (levels, cuts) = scratch.into_cuts();
        let size = output.as_ref().map_or(usize::MAX, |(_, messages)| {
            let content = self.budget.content(messages);
            content.stated.saturating_mul(BYTES_PER_TOKEN).saturating_add(content.bytes())
        });
        self.sizes.extend(output.is_ok().then_some((levels.end - 1, size)));
        Rc::new(Attempt { levels, output, cuts, size, tokens: Cell::new(None) })
    }

    fn count(&mut self, attempt: &Rc<Attempt>) -> usize {
        let Some(messages) = attempt.messages() else { return usize::MAX };
        // Several levels give one history, since it is cut only between turns.
        let same = self.counted.as_ref().filter(|(last, _)| last.messages() == Some(messages));
        let known = attempt.tokens.get().or_else(|| same?.0.tokens.get());
        let tokens = known.unwrap_or_else(|| self.budget.count(messages));
        attempt.tokens.set(Some(tokens));
        self.counted = Some((Rc::clone(attempt), tokens));
        tokens
    }

    fn estimate(&mut self, attempt: &Rc<Attempt>) -> usize {
        let last = self.counted.as_ref().filter(|_| attempt.tokens.get().is_none());
        let estimate = last.and_then(|(last, tokens)| {
            self.budget.estimate(attempt.messages()?, (last.messages()?, *tokens))
        });
        let Some(tokens) = estimate else { return self.count(attempt) };
        self.counted = Some((Rc::clone(attempt), tokens));
        tokens
    }

    /// The boundary by real counts. Estimates drift, so they are tried again from a real count.
    fn settle(&mut self, mut start: Rc<Attempt>) -> Boundary {
        for _ in 0..2 {
            self.count(&start);
            start = self.narrow(start, self.budget.tokens, &mut Self::estimate).best();
        }
        self.narrow(start, self.budget.tokens, &mut Self::count)
    }

    /// The highest attempt a little above `over` that fits because it needs no marker or notice.
    fn uncut_that_fits(&mut self, over: Rc<Attempt>) -> Option<Rc<Attempt>> {
        let (limit, mut near) = (over.size.checked_add(NOTICE_BYTES)?, Vec::new());
        self.narrow(over, limit, &mut |_, attempt| {
            if attempt.size <= limit && attempt.is_between_orders() {
                near.push(Rc::clone(attempt));
            }
            attempt.size
        });
        near.into_iter().rev().find(|attempt| self.count(attempt) <= self.budget.tokens)
    }

    /// Finds neighbours on the two sides of `limit`. Going up, it passes the end of no order untried.
    fn narrow(
        &mut self,
        mut attempt: Rc<Attempt>,
        limit: usize,
        measure: &mut dyn FnMut(&mut Self, &Rc<Attempt>) -> usize,
    ) -> Boundary {
        let (mut boundary, mut guesses, mut streak, mut did_fit) =
            (Boundary::default(), 0, 0, None);
        loop {
            let measured = measure(self, &attempt);
            let fits = measured <= limit && attempt.output.is_ok();
            streak = if did_fit.replace(fits) == Some(fits) { streak + 1 } else { 0 };
            *(if fits { &mut boundary.fits } else { &mut boundary.over }) =
                Some(Rc::clone(&attempt));
            let untried = boundary.untried();
            if untried.is_empty() {
                return boundary;
            }
            let edge = if fits { untried.start } else { untried.end - 1 };
            let distance = self.distance(
                &attempt,
                edge,
                measured.abs_diff(limit) as f64 / measured as f64,
                streak,
            );
            let order = levels_of_order_at(edge);
            let (low, high) = (untried.start.max(order.start), untried.end.min(order.end) - 1);
            let guess =
                if fits { edge.saturating_add(distance) } else { edge.saturating_sub(distance) };
            guesses += 1;
            let is_enclosed = boundary.fits.is_some() && boundary.over.is_some();
            let is_doubtful =
                !untried.contains(&guess) || guesses > TRUSTED_GUESSES && guesses % 2 == 0;
            let is_in_one_order = (low, high + 1) == (untried.start, untried.end);
            attempt = self.attempt(match is_enclosed && is_doubtful && is_in_one_order {
                true => low.midpoint(high),
                false => guess.clamp(low, high),
            });
        }
    }

    /// How far from `edge` the size of `from` has changed by `share`, if it goes on as it has in this
    /// order. A `streak` of guesses that fell short adds steps that double, which crosses any stretch
    /// where nothing changes.
    fn distance(&self, from: &Attempt, edge: u64, share: f64, streak: u32) -> u64 {
        let order = levels_of_order_at(edge);
        let known = self.sizes.iter().filter(|(level, _)| order.contains(level));
        let Some(&(level, size)) = known.max_by_key(|(level, _)| level.abs_diff(edge)) else {
            return 0;
        };
        let reach =
            (share * from.size as f64 / size.abs_diff(from.size).max(1) as f64).min(MAX_REACH);
        let steps = if from.is_between_orders() {
            0.0
        } else {
            f64::from(streak.saturating_sub(1)).exp2() - 1.0
        };
        (reach * level.abs_diff(edge) as f64 + steps * (from.levels.end - from.levels.start) as f64)
            as u64
    }
}
