//! The state of lowering Jinja: frames, and the names that are not values.

use foldhash::{HashMap, HashSet};

use crate::base::source::{Name, Span};
use crate::compile::builder::{Binding, Builder, TermId, VariableId};
use crate::compile::ir::Slot;
use crate::syntax::jinja::ast::{Applied, Expr, ExprKind, Macro, Stmt};

/// What is known of every item of a list.
#[derive(Clone, Copy)]
pub(super) enum Guard<'a> {
    /// It got through `selectattr` or `rejectattr`.
    Selected(Selection<'a>),
    /// It is a key of this value, if that is a map.
    KeyOf(TermId),
}

/// The test of `select` and its like.
#[derive(Clone, Copy)]
pub(super) struct Selection<'a> {
    pub filter: Name<'a>,
    pub path: Option<Name<'a>>,
    pub test: Option<Applied<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct LoopState {
    pub list: Binding,
    pub position: Binding,
    /// What `loop.changed` last saw.
    pub last_seen: Slot,
}

/// What a name can mean besides a value.
#[derive(Clone, Copy)]
pub(super) enum Special<'a> {
    Macro { definition: &'a Macro<'a>, frame: usize },
    Loop(LoopState),
}

pub(super) struct Lowering<'a, 'b, 'p> {
    pub builder: &'b mut Builder<'a, 'p>,
    /// The first variable of each open frame.
    pub frames: Vec<VariableId>,
    /// By variable.
    specials: Vec<Option<Special<'a>>>,
    /// The macros and partials that are being inlined, by the span of their names.
    pub active: Vec<Span>,
    pub called: HashSet<Span>,
    /// What `selectattr` proved of every item of a list.
    pub item_guards: HashMap<TermId, &'a [Guard<'a>]>,
    /// Whether `break` has a loop to leave.
    pub in_loop: bool,
    /// The parsed partials, by file.
    pub partials: HashMap<u32, &'a [Stmt<'a>]>,
    /// How many unknown names have been compared with the variables.
    pub unknown_names: usize,
}

impl<'a, 'b, 'p> Lowering<'a, 'b, 'p> {
    pub fn new(builder: &'b mut Builder<'a, 'p>) -> Self {
        Self {
            builder,
            frames: vec![0],
            specials: Vec::new(),
            active: Vec::new(),
            called: HashSet::default(),
            item_guards: HashMap::default(),
            in_loop: false,
            partials: HashMap::default(),
            unknown_names: 0,
        }
    }

    pub fn in_frame<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.frames.push(self.builder.scope.count());
        let lowered = self.with_temporaries(lower);
        self.frames.pop();
        lowered
    }

    /// Frees the slots that `lower` takes, so that their number follows depth and not length.
    pub fn with_temporaries<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.builder.scope.mark();
        let lowered = lower(self);
        self.builder.scope.end(scope);
        lowered
    }

    pub fn mark(&mut self, variable: VariableId, special: Option<Special<'a>>) {
        self.specials.resize(self.specials.len().max(variable + 1), None);
        self.specials[variable] = special;
    }

    pub fn declare(&mut self, name: &'a str, binding: Binding) {
        let variable = self.builder.declare(name, binding);
        self.mark(variable, None);
    }

    pub fn declare_special(&mut self, name: &'a str, special: Special<'a>) {
        let variable = self.builder.declare(name, Binding::ROOT);
        self.mark(variable, Some(special));
    }

    /// What `expr` names, if it is a macro or a loop.
    pub fn special(&self, expr: &Expr<'a>) -> Option<Special<'a>> {
        let ExprKind::Name(name) = expr.kind else { return None };
        self.specials[self.builder.scope.find(name)?]
    }

    pub fn value_variable(&self, name: &str) -> Option<VariableId> {
        self.builder.scope.find(name).filter(|&variable| self.specials[variable].is_none())
    }

    pub fn own_variable(&self, name: &str) -> Option<VariableId> {
        self.value_variable(name)
            .filter(|variable| self.frames.last().is_some_and(|first| variable >= first))
    }
}
