//! The state of lowering Jinja: frames, and the names that are not values.

use foldhash::{HashMap, HashSet};

use crate::base::source::{Name, Span};
use crate::compile::builder::{Binding, Builder, TermId, VariableId};
use crate::compile::ir::Slot;
use crate::syntax::jinja::ast::{Applied, Block, Expr, ExprKind, Macro, Template};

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
    Macro {
        definition: &'a Macro<'a>,
        home: Home,
    },
    Loop(LoopState),
    Namespace(Namespace<'a>),
    /// An imported file, by its place in [`Lowering::modules`].
    Module(usize),
    /// It is a loop, a namespace or a file on some paths only, so no use of it can be checked.
    Unsettled,
}

/// Where a macro was defined, which decides the names that it sees.
#[derive(Clone, Copy)]
pub(super) enum Home {
    Frame(usize),
    Module(usize),
}

#[derive(Clone, Copy)]
pub(super) struct Namespace<'a> {
    /// The variable of its first attribute; the others follow.
    pub first: VariableId,
    pub names: &'a [&'a str],
    /// How many macros, blocks and files were being inlined when it was made.
    pub depth: usize,
}

/// A name that an imported file defines.
#[derive(Clone, Copy)]
pub(super) struct Export<'a> {
    pub name: &'a str,
    pub binding: Binding,
    pub special: Option<Special<'a>>,
}

pub(super) struct Lowering<'a, 'b, 'p> {
    pub builder: &'b mut Builder<'a, 'p>,
    /// The first variable of each open frame.
    pub frames: Vec<VariableId>,
    /// By variable.
    specials: Vec<Option<Special<'a>>>,
    /// The names that are [`Special::Unsettled`] once the statements that are being lowered end,
    /// each with the number of frames that were open when it was defined.
    pub unsettled: Vec<(&'a str, usize)>,
    pub called: HashSet<Span>,
    /// What `selectattr` proved of every item of a list.
    pub item_guards: HashMap<TermId, &'a [Guard<'a>]>,
    /// Whether `break` has a loop to leave.
    pub in_loop: bool,
    /// By file.
    pub parsed: HashMap<u32, Template<'a>>,
    /// The definitions of each block, from the template up through its layouts.
    pub blocks: HashMap<&'a str, Vec<&'a Block<'a>>>,
    /// The block that is being lowered, and the place of its definition among those.
    pub open_block: Option<(&'a str, usize)>,
    pub modules: Vec<&'a [Export<'a>]>,
    /// Whether output is dropped, as at the top of a file that is imported or extends a layout.
    pub is_muted: bool,
    pub has_namespace: bool,
    /// Whether a loop is lowered only to learn the types of a namespace.
    pub is_probing: bool,
    /// How many unknown names have been compared with the variables.
    pub unknown_names: usize,
}

impl<'a, 'p> AsMut<Builder<'a, 'p>> for Lowering<'a, '_, 'p> {
    fn as_mut(&mut self) -> &mut Builder<'a, 'p> {
        self.builder
    }
}

impl<'a, 'b, 'p> Lowering<'a, 'b, 'p> {
    pub fn new(builder: &'b mut Builder<'a, 'p>) -> Self {
        Self {
            builder,
            frames: vec![0],
            specials: Vec::new(),
            unsettled: Vec::new(),
            called: HashSet::default(),
            item_guards: HashMap::default(),
            in_loop: false,
            parsed: HashMap::default(),
            blocks: HashMap::default(),
            open_block: None,
            modules: Vec::new(),
            is_muted: false,
            has_namespace: false,
            is_probing: false,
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

    pub fn special_of(&self, variable: VariableId) -> Option<Special<'a>> {
        self.specials[variable]
    }

    /// What `expr` names, if that is not a value.
    pub fn special(&self, expr: &Expr<'a>) -> Option<Special<'a>> {
        match expr.kind {
            ExprKind::Name(name) => self.specials[self.builder.scope.find(name)?],
            ExprKind::Field(of @ Expr { kind: ExprKind::Name(_), .. }, name) => {
                let Special::Module(module) = self.special(of)? else { return None };
                self.find_export(module, name.text)?.special
            }
            _ => None,
        }
    }

    pub fn find_export(&self, module: usize, name: &str) -> Option<Export<'a>> {
        self.modules[module].iter().rfind(|export| export.name == name).copied()
    }

    pub fn value_variable(&self, name: &str) -> Option<VariableId> {
        self.builder.scope.find(name).filter(|&variable| self.specials[variable].is_none())
    }

    pub fn own_variable(&self, name: &str) -> Option<VariableId> {
        self.value_variable(name)
            .filter(|variable| self.frames.last().is_some_and(|first| variable >= first))
    }
}
