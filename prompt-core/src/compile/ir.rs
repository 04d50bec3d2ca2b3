//! A template with its names resolved and its partials inlined: what both back ends run.

use std::ops::Range;

use crate::base::source::Span;
use crate::runtime::functions::Function;
pub use crate::runtime::{Access, Piece, PrintedField};
use crate::runtime::{Splice, Structure, Style};
use crate::types::StepId;

/// The place of a variable. Variables whose scopes do not overlap share one.
pub type Slot = usize;

/// The slot that holds the prompt itself. It is never assigned.
pub const ROOT_SLOT: Slot = 0;

/// A whole template.
pub struct Program {
    /// The nodes.
    pub body: Block,
    /// What each [`Piece`] is a part of: the body, and then partials and odd names.
    pub text: String,
    /// Where each partial starts in the text.
    pub(crate) partial_starts: Vec<u32>,
    /// What each [`Node::Fields`] is a part of.
    pub fields: Vec<PrintedField>,
    /// How many slots it needs.
    pub slots: usize,
    /// How many nodes and expressions it has.
    pub operations: usize,
    /// How deep its blocks and expressions nest together.
    pub(crate) depth: usize,
    /// Which structural tags it has.
    pub structure: Structure,
    /// Set if it has `replay` or `attach` tags.
    pub splicing: Option<Splicing>,
    /// How it spells values.
    pub style: Style,
}

/// What a program with `replay` or `attach` tags must know when it starts. A function of the
/// application wins over either, and only the check can tell whether there is one.
pub struct Splicing {
    /// The [`SpliceTag::function`] of each tag, without repeats.
    pub functions: Vec<StepId>,
    /// Its structure if all of those are resolved.
    pub instead: Structure,
}

/// Nodes that run in order. Text and tags mostly alternate, so text is no node of its own, which
/// halves the interpreter's dispatches.
#[derive(Default)]
pub struct Block {
    /// Each node, after the template's text that comes before it.
    pub nodes: Vec<(Piece, Node)>,
    /// The text after the last node.
    pub tail: Piece,
    /// The steps that one run is charged, not counting nested blocks.
    pub(crate) cost: usize,
}

/// A statement.
// A plain tag is quicker to match than one packed into a niche.
#[repr(u8)]
pub enum Node {
    /// Nothing: it stands between two pieces of text.
    Gap,
    /// Prints a value.
    Print(Print),
    /// Prints fields of one variable, with text between them. Most of a usual template is such
    /// runs, which the interpreter goes through without any dispatch. The text before the run
    /// belongs to its first field, so the node's own piece is empty.
    Fields(Slot, Range<usize>),
    /// Assigns a variable.
    Set(Slot, Expr),
    /// Runs the block of the first true condition, or else the last block.
    If(Vec<(Expr, Block)>, Block),
    /// A loop.
    For(Box<Loop>),
    /// Leaves the innermost loop.
    Break,
    /// Goes on with the innermost loop's next turn.
    Continue,
    /// Starts a message.
    Role(Expr),
    /// Marks the message as a cache breakpoint.
    Cache,
    /// Starts a section; the separator is absent for the default.
    Section(Expr),
    /// `replay` or `attach`.
    Splice(Box<SpliceTag>),
}

/// See [`Node::Splice`].
pub struct SpliceTag {
    /// Which of the two it is.
    pub splice: Splice,
    /// The argument.
    pub value: Expr,
    /// The step that resolves to the application's function of that name, if there is one. The tag
    /// then prints its result.
    pub function: StepId,
    pub(crate) span: Span,
}

/// See [`Node::Print`].
pub struct Print {
    /// The value.
    pub value: Expr,
    /// Whether it goes into an [`Expr::Capture`], and so is no part of any message.
    pub captured: bool,
    pub(crate) span: Span,
}

/// What a loop runs over, and where it puts each turn.
pub struct Turns {
    /// The list, map or count.
    pub over: Expr,
    /// The step that resolves to 1 if `over` is a count.
    pub step: StepId,
    /// Receives the index or key.
    pub key: Option<Slot>,
    /// Receives the item.
    pub item: Slot,
}

/// See [`Node::For`].
pub struct Loop {
    /// The turns.
    pub turns: Turns,
    /// Runs once a turn.
    pub body: Block,
    /// Runs if there are no turns.
    pub otherwise: Block,
    pub(crate) span: Span,
}

/// An expression.
#[repr(u8)]
pub enum Expr {
    /// No value.
    Absent,
    /// A boolean.
    Bool(bool),
    /// An integer: whether it is negative, and its magnitude.
    Int(bool, u64),
    /// A float.
    Float(f64),
    /// Text.
    Text(Box<str>),
    /// A variable.
    Slot(Slot),
    /// A field of a variable.
    SlotField(Slot, Access),
    /// A field of anything else.
    Field(Box<Expr>, Access),
    /// A function.
    Call(&'static Function, Vec<Expr>),
    /// A function of the application.
    Apply(Box<Application>),
    /// How much a token budget took from one of the prompt's own fields.
    Dropped(Access),
    /// Whether the step resolved to something.
    IsResolved(StepId),
    /// The first false operand, or else the last.
    All(Vec<Expr>),
    /// The first true operand, or else the last.
    Any(Vec<Expr>),
    /// Assigns a variable, and is its value.
    Store(Slot, Box<Expr>),
    /// If the first is true, the second; otherwise the third.
    Choose(Box<[Expr; 3]>),
    /// A list or a tuple.
    List(Vec<Expr>),
    /// A list made from another.
    Collect(Box<Collect>),
    /// What a block prints, as text.
    Capture(Block),
    /// A value that is held against its type. Only an audit makes these.
    Audited(Box<Audited>),
}

impl Expr {
    /// The field, if this reads one straight from the variable in `slot`.
    pub(crate) fn field_of(&self, slot: Slot) -> Option<Access> {
        match self {
            Self::SlotField(of, access) if *of == slot => Some(*access),
            Self::Audited(audited) => audited.value.field_of(slot),
            _ => None,
        }
    }
}

/// See [`Expr::Audited`].
#[cfg_attr(not(feature = "audit"), allow(dead_code))]
pub struct Audited {
    pub(crate) value: Expr,
    pub(crate) step: StepId,
    pub(crate) span: Span,
}

/// See [`Expr::Apply`].
pub struct Application {
    /// The step that resolves to the function's index.
    pub function: StepId,
    /// Each argument, with the step that resolves to its parameter's position.
    pub arguments: Vec<(StepId, Expr)>,
}

/// See [`Expr::Collect`].
pub struct Collect {
    /// The turns.
    pub turns: Turns,
    /// Whether a turn gives an item.
    pub filter: Expr,
    /// The item.
    pub value: Expr,
    /// The steps that one turn is charged.
    pub cost: usize,
}
