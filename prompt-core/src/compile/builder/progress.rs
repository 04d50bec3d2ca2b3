//! The problems found so far, and how much of each limit is used.

use crate::base::diagnostic::{MAX_DIAGNOSTICS, Problem, Problems};
use crate::base::limits::{Limits, size_in_words};
use crate::base::source::Span;

#[derive(Default)]
pub(crate) struct Progress {
    pub limits: Limits,
    pub(super) problems: Problems,
    pub(super) warnings: Vec<Problem>,
    /// The tag in the body through which the current partial or macro was reached.
    pub(super) via: Option<Span>,
    pub(super) block_depth: usize,
    pub(super) expression_depth: usize,
    /// The most that the two depths have added up to.
    pub(super) deepest: usize,
    pub expanded_bytes: usize,
    work_left: usize,
}

impl Progress {
    pub fn new(limits: Limits) -> Self {
        Self { limits, work_left: limits.checking_work() + 1, ..Self::default() }
    }

    pub fn report(&mut self, problem: Problem) {
        self.problems.report(Problem { via: self.via, ..problem });
    }

    pub fn warn(&mut self, warning: Problem) {
        if self.warnings.len() < MAX_DIAGNOSTICS {
            self.warnings.push(warning);
        }
    }

    /// Reports what a parser found.
    pub fn absorb(&mut self, found: Problems) {
        found.list.into_iter().for_each(|problem| self.report(problem));
        self.problems.is_stopped |= found.is_stopped;
    }

    pub fn has_problems(&self) -> bool {
        !self.problems.list.is_empty()
    }

    /// Whether the rest of the template is skipped.
    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.problems.is_stopped
    }

    #[cold]
    fn stop(&mut self, problem: impl FnOnce() -> Problem) {
        if !self.is_stopped() {
            self.problems.stop(Problem { via: self.via, ..problem() });
        }
    }

    /// Counts work, and tells whether to go on. Every operand and every step is counted, so no
    /// construct can cost more than the limit, however much it expands to.
    #[inline]
    pub fn spend(&mut self, work: usize, span: Span) -> bool {
        self.work_left = self.work_left.saturating_sub(work);
        if self.work_left == 0 {
            let help = "use fewer variables, conditions and calls, or write a loop";
            self.stop(|| Problem::limit(span, "the template is too complex to check", help));
        }
        !self.is_stopped()
    }

    /// Counts source that is lowered, and tells whether the body is still within its limit.
    pub fn expand(&mut self, bytes: usize, span: Span) -> bool {
        self.expanded_bytes += bytes;
        if self.expanded_bytes > self.limits.body_bytes {
            let limit = size_in_words(self.limits.body_bytes);
            let message = format!(
                "the template is larger than {limit} with its partials and macros expanded"
            );
            self.stop(|| Problem::limit(span, message, "use them fewer times, or use a loop"));
        }
        !self.is_stopped()
    }

    /// Goes one expression deeper, unless that passes the limit. Pair it with
    /// [`Progress::leave_expression`] if it succeeds.
    pub fn enter_expression(&mut self, span: Span) -> bool {
        self.expression_depth +=
            usize::from(self.has_room(self.expression_depth, "expressions", span));
        !self.is_stopped()
    }

    pub fn leave_expression(&mut self) {
        self.expression_depth -= 1;
    }

    /// As [`Progress::enter_expression`], for blocks.
    pub fn enter_block(&mut self, span: Span) -> bool {
        self.block_depth += usize::from(self.has_room(self.block_depth, "blocks", span));
        !self.is_stopped()
    }

    pub fn leave_block(&mut self) {
        self.block_depth -= 1;
    }

    fn has_room(&mut self, depth: usize, what: &str, span: Span) -> bool {
        let limit = self.limits.nesting;
        if depth >= limit {
            self.stop(|| Problem::too_deep(span, what, limit));
        }
        self.deepest = self.deepest.max(self.block_depth + self.expression_depth + 1);
        !self.is_stopped()
    }
}
