//! A Go-style template as it was written. It lives in an arena, so dropping it never recurses.

pub(crate) use crate::base::source::Name;
use crate::base::source::Span;

#[derive(Clone, Copy)]
pub(crate) enum Node<'a> {
    Text {
        span: Span,
        /// Whether it can hold an opening delimiter, and so what was meant to be a tag.
        may_hold_opener: bool,
    },
    /// Text in a `raw` block.
    Raw(Span),
    /// A tag that is just `.Name`.
    Field(Name<'a>),
    Action(&'a Pipeline<'a>),
    /// `if` or `with`, and each `else if` or `else with`.
    Branch {
        arms: &'a [Arm<'a>],
        otherwise: &'a [Node<'a>],
    },
    Range {
        arm: &'a Arm<'a>,
        otherwise: &'a [Node<'a>],
    },
    Template {
        name: Name<'a>,
        argument: Option<&'a Expr<'a>>,
    },
    Break,
    Continue,
    Role(&'a Expr<'a>),
    Cache,
    Section(Option<&'a Expr<'a>>),
}

#[derive(Clone, Copy)]
pub(crate) struct Arm<'a> {
    pub tag: Span,
    pub sets_dot: bool,
    pub pipeline: Pipeline<'a>,
    pub body: &'a [Node<'a>],
}

#[derive(Clone, Copy)]
pub(crate) struct Pipeline<'a> {
    pub variables: &'a [Name<'a>],
    /// `:=` rather than `=`.
    pub declares: bool,
    pub value: Expr<'a>,
}

#[derive(Clone, Copy)]
pub(crate) struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub(crate) enum ExprKind<'a> {
    /// Its error is already reported.
    Invalid,
    Dot,
    Variable(&'a str),
    Literal(Literal<'a>),
    Field(&'a Expr<'a>, Name<'a>),
    /// A piped value is the last argument.
    Call(Name<'a>, &'a [Expr<'a>]),
}

#[derive(Clone, Copy)]
pub(crate) enum Literal<'a> {
    Nil,
    Bool(bool),
    Int(i128),
    Float(f64),
    Text(&'a str),
}

/// A `define`, a `block` or a whole file.
#[derive(Clone, Copy)]
pub(crate) struct Definition<'a> {
    pub name: Name<'a>,
    pub body: &'a [Node<'a>],
    /// Its size in the source, without the definitions inside it.
    pub bytes: usize,
}

/// The dot of `.Name`.
pub(crate) fn dot_before(Name { span, .. }: Name<'_>) -> Span {
    Span { start: span.start - 1, end: span.start, ..span }
}
