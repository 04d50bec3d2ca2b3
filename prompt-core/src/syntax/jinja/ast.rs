//! A Jinja template as it was written, with exact spans. It lives in an arena.

pub(crate) use crate::base::source::Name;
use crate::base::source::Span;

pub(crate) type Body<'a> = &'a [Stmt<'a>];

/// One file.
#[derive(Clone, Copy, Default)]
pub(crate) struct Template<'a> {
    pub body: Body<'a>,
    /// Every `block` in it, at any depth.
    pub blocks: &'a [&'a Block<'a>],
}

#[derive(Clone, Copy)]
pub(crate) enum Stmt<'a> {
    Text(Span),
    Raw(Span),
    /// Also a `filter` block, as a filter on an [`ExprKind::Block`].
    Print(&'a Expr<'a>),
    If {
        arms: &'a [Arm<'a>],
        otherwise: Body<'a>,
    },
    For(&'a For<'a>),
    With {
        span: Span,
        assignments: &'a [Assignment<'a>],
        body: Body<'a>,
    },
    /// Also a `set` block.
    Set(&'a Assignment<'a>),
    Macro(&'a Macro<'a>),
    Include {
        name: Name<'a>,
        ignore_missing: bool,
    },
    Break(Span),
    Continue(Span),
    Extends(Name<'a>),
    Block(&'a Block<'a>),
    Import {
        file: Name<'a>,
        alias: Name<'a>,
    },
    /// `from`: each name in the file, with its name here.
    ImportNames {
        file: Name<'a>,
        names: &'a [(Name<'a>, Name<'a>)],
    },
}

impl<'a> Stmt<'a> {
    /// Adds the names and attributes that it sets, out of any lists that unpack.
    pub fn add_targets(&self, all: &mut Vec<ExprKind<'a>>) {
        fn add<'a>(target: &Expr<'a>, all: &mut Vec<ExprKind<'a>>) {
            match target.kind {
                ExprKind::List(parts) => parts.iter().for_each(|part| add(part, all)),
                one => all.push(one),
            }
        }
        match *self {
            Self::Set(one) => add(&one.target, all),
            Self::With { assignments, .. } => {
                assignments.iter().for_each(|one| add(&one.target, all))
            }
            _ => {}
        }
    }

    /// The statements inside it that run where it stands.
    pub fn bodies(&self) -> Vec<Body<'a>> {
        match *self {
            Self::If { arms, otherwise } => {
                arms.iter().map(|arm| arm.body).chain([otherwise]).collect()
            }
            Self::For(looping) => vec![looping.body, looping.otherwise],
            Self::With { body, .. } => vec![body],
            Self::Print(value) | Self::Set(Assignment { value, .. }) => {
                Vec::from_iter(value.block())
            }
            _ => Vec::new(),
        }
    }
}

pub(crate) struct Block<'a> {
    pub name: Name<'a>,
    pub is_required: bool,
    pub body: Body<'a>,
    pub bytes: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Arm<'a> {
    pub condition: Expr<'a>,
    pub body: Body<'a>,
}

pub(crate) struct For<'a> {
    pub target: Expr<'a>,
    pub over: Expr<'a>,
    pub filter: Option<Expr<'a>>,
    pub body: Body<'a>,
    pub otherwise: Body<'a>,
}

#[derive(Clone, Copy)]
pub(crate) struct Assignment<'a> {
    /// A name, a field of a namespace, or a list of targets.
    pub target: Expr<'a>,
    pub value: Expr<'a>,
}

pub(crate) struct Macro<'a> {
    pub name: Name<'a>,
    /// The names, and the defaults of the last ones.
    pub parameters: &'a [&'a str],
    pub defaults: &'a [Expr<'a>],
    pub body: Body<'a>,
    pub bytes: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub span: Span,
}

impl<'a> Expr<'a> {
    /// The body of a `set` or `filter` block, under its filters.
    pub fn block(mut self: &Self) -> Option<Body<'a>> {
        while let ExprKind::Filter(subject, _) = self.kind {
            self = subject;
        }
        if let ExprKind::Block(body) = self.kind { Some(body) } else { None }
    }

    /// A list literal as a tuple, each of whose positions is known to exist.
    pub fn as_tuple(&self) -> Self {
        match self.kind {
            ExprKind::List(items) => Self { kind: ExprKind::Tuple(items), ..*self },
            _ => *self,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum ExprKind<'a> {
    /// Its error is already reported.
    Invalid,
    None,
    Bool(bool),
    Int(i128),
    Float(f64),
    Text(&'a str),
    Name(&'a str),
    Field(&'a Expr<'a>, Name<'a>),
    Subscript(&'a [Expr<'a>; 2]),
    /// The subject, then start, stop and step, each `None` if it is left out.
    Slice(&'a [Expr<'a>; 4]),
    Not(&'a Expr<'a>),
    Negate(&'a Expr<'a>),
    /// An operator as it is written, and its operands.
    Binary(&'static str, &'a [Expr<'a>; 2]),
    /// `and`, `or` or `~`, with two or more operands.
    Chain(&'static str, &'a [Expr<'a>]),
    /// `a < b <= c`.
    Comparisons(&'a Expr<'a>, &'a [(&'static str, Expr<'a>)]),
    Conditional {
        condition: &'a Expr<'a>,
        then: &'a Expr<'a>,
        otherwise: Option<&'a Expr<'a>>,
    },
    Filter(&'a Expr<'a>, Applied<'a>),
    Test(&'a Expr<'a>, Applied<'a>),
    Call(&'a Expr<'a>, &'a [Argument<'a>]),
    List(&'a [Expr<'a>]),
    Tuple(&'a [Expr<'a>]),
    /// Keys with their values.
    Dict(&'a [(Expr<'a>, Expr<'a>)]),
    /// The body of a `set` or `filter` block.
    Block(Body<'a>),
}

/// A filter, test or function with its arguments.
#[derive(Clone, Copy)]
pub(crate) struct Applied<'a> {
    pub name: Name<'a>,
    pub arguments: &'a [Argument<'a>],
}

#[derive(Clone, Copy)]
pub(crate) struct Argument<'a> {
    pub name: Option<Name<'a>>,
    pub value: Expr<'a>,
}
