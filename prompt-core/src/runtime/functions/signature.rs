//! What the check knows of a function.

use std::cmp::Ordering;

use crate::types::Rule;
use crate::types::class::Classes;

#[derive(Clone, Copy)]
pub(crate) struct Signature {
    /// What each argument may be. The last entry also stands for any further ones.
    pub takes: &'static [Classes],
    /// A rule between the subject and each other argument.
    pub relation: Option<Rule>,
    pub returns: Returns,
    /// An absent subject gives an absent result instead of an error.
    pub passes_absence: bool,
    pub keeps: Keeps,
    pub proof: Proof,
}

#[derive(Clone, Copy)]
pub(crate) enum Returns {
    /// A rule that takes no step.
    Always(Rule),
    /// A rule of the subject.
    OfSubject(Rule),
    /// A rule folded over all the arguments.
    OfAll(Rule),
    /// The subject's item at a position.
    ItemAt(i32),
    /// The subject's item at the second argument. A negative position counts from the end only if
    /// the function says so.
    Item { from_end: bool },
    /// It is made of the arguments' types, so the front end supplies it.
    Supplied,
}

/// How much of its arguments a result shows, which decides whether a `required` field is printed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keeps {
    /// It only tests or measures them.
    Nothing,
    /// It may cut or change them.
    Part,
    /// Every argument, unchanged.
    All,
    /// The same, except that it calculates with numbers.
    AllButNumbers,
    /// The subject, unchanged.
    Subject,
    /// All of the subject, unless that is text, which it escapes.
    Structure,
    /// Every item of the subject, if that is a list.
    Items,
    /// It is the subject, if that is a list.
    List,
}

/// What the truth of a result says about the arguments.
#[derive(Clone, Copy)]
pub(crate) enum Proof {
    Nothing,
    /// The subject is false.
    Negation,
    /// The subject is true.
    Truth,
    /// The subject is present.
    Presence,
    /// The subject is absent.
    Absence,
    /// The subject holds the other argument.
    Membership,
    /// The two arguments are in an order that this accepts.
    Comparison(fn(Ordering) -> bool),
}

impl Proof {
    /// True for `==`, false for `!=`.
    pub fn equality(self) -> Option<bool> {
        let Self::Comparison(accepts) = self else { return None };
        (accepts(Ordering::Less) == accepts(Ordering::Greater)).then(|| accepts(Ordering::Equal))
    }
}

impl Signature {
    pub const fn new(takes: &'static [Classes], returns: Returns) -> Self {
        let (relation, proof) = (None, Proof::Nothing);
        Self { takes, relation, returns, passes_absence: false, keeps: Keeps::Part, proof }
    }

    /// Returns what the front end says.
    pub const fn supplied(takes: &'static [Classes]) -> Self {
        Self::new(takes, Returns::Supplied)
    }

    /// Returns text.
    pub const fn text(takes: &'static [Classes]) -> Self {
        Self::new(takes, Returns::Always(Rule::Text))
    }

    /// Returns a boolean.
    pub const fn test(takes: &'static [Classes]) -> Self {
        Self::new(takes, Returns::Always(Rule::Bool)).keeping(Keeps::Nothing)
    }

    pub const fn passing_absence(self) -> Self {
        Self { passes_absence: true, ..self }
    }

    pub const fn keeping(self, keeps: Keeps) -> Self {
        Self { keeps, ..self }
    }

    pub const fn relating(self, rule: Rule) -> Self {
        Self { relation: Some(rule), ..self }
    }

    pub const fn proving(self, proof: Proof) -> Self {
        Self { proof, ..self }
    }
}
