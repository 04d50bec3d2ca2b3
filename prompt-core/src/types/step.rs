//! What a template asks of its data: a flat list of steps, each a rule applied to earlier steps.

use std::hash::{Hash, Hasher};

use crate::base::names::same;

/// The position of a step in its list.
pub type StepId = u32;

/// One application of a rule.
#[derive(Clone, Copy)]
pub struct Step<'t> {
    /// The rule.
    pub rule: Rule,
    /// An earlier step; 0 if the rule takes none.
    pub a: StepId,
    /// An earlier step, unless the rule says that it is a number.
    pub b: u32,
    /// A name or text, as the template wrote it.
    pub name: &'t str,
    /// The name of a field, folded for matching.
    pub key: &'t str,
}

impl<'t> Step<'t> {
    pub(crate) const fn new(rule: Rule, a: StepId, b: u32, name: &'t str, key: &'t str) -> Self {
        Self { rule, a, b, name, key }
    }
}

// Most steps have no name, and interning them is a large part of a check.
impl PartialEq for Step<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        (self.rule, self.a, self.b) == (other.rule, other.a, other.b)
            && same(self.name, other.name)
            && same(self.key, other.key)
    }
}

impl Eq for Step<'_> {}

impl Hash for Step<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u128(
            ((self.rule as u128) << 64) | u128::from(self.a) << 32 | u128::from(self.b),
        );
        if !self.name.is_empty() {
            state.write(self.name.as_bytes());
        }
    }
}

/// How a step's type follows from those of `a` and `b`, and what is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    /// The prompt itself.
    Root,
    /// No value at all: the item of an empty list, or an argument that is left out.
    Never,
    /// `nil` or `none`.
    Nil,
    /// A boolean.
    Bool,
    /// An integer.
    Int,
    /// A float.
    Float,
    /// Text.
    Text,
    /// The text `name`.
    Literal,
    /// A list of text.
    Texts,
    /// `a` again; the parts of a tuple must be consecutive steps.
    Same,
    /// `a`, which a guard proved present.
    Present,
    /// `a`, which a guard proved true: present, and neither empty nor zero.
    Filled,
    /// `a`, which a guard proved unlike zero. That says nothing of text or JSON.
    NonZero,
    /// The enum `a`, which a guard proved to be one of the names `b`. With a `key`, the guard was
    /// on that field, and counts only if it is the enum's tag.
    Is,
    /// As [`Rule::Is`], but none of the names.
    IsNot,
    /// The literal `b` after the names `a`. One literal stands for itself.
    Names,
    /// The value `a`, read from `b` by a key that a guard found there.
    Keyed,
    /// What a guard made of a step in `a`, if `b` is a struct; or else that step as it was.
    Provided,
    /// `a`, which is empty only if `b` is.
    FilledLike,
    /// A struct if both `a` and `b` are.
    Structs,
    /// `a`, in a name that may not have been set.
    MaybeUnset,
    /// `a`, or nothing, from an inline `if` without `else`.
    MaybeOmitted,
    /// `a` if `b` may be absent, and otherwise `b`.
    IfAbsent,
    /// `a`, or `b` if no value has the type `a`.
    OrElse,
    /// `a`, absent when `b` is.
    AbsentLike,
    /// `a`, without what was known of its particular value.
    Declared,
    /// `a`, which `name` takes only if it is among the classes in the number `b`.
    Expect,
    /// `a` is printed.
    Print,
    /// `a` starts a message.
    Role,
    /// `a` is replayed, unless `b` is a call.
    Replay,
    /// `a` is attached, unless `b` is a call.
    Attach,
    /// The prompt's field `key` is replayed, and `b` tells of the cache marks after that.
    Marks,
    /// The prompt's field `key` affects what is before the cache marks that `b` tells of: there are
    /// some if `b` is filled.
    Cached,
    /// Every variant of the enum `a` is ruled out.
    Unreachable,
    /// `a` is written as JSON.
    Serialize,
    /// The items of `a` are joined into text.
    Joinable,
    /// A tag of another syntax reads `key`; refused if `a` has that field. `name` is the fix.
    Foreign,
    /// Text that reads as a call of `key`; refused if the application has that function, or if it
    /// is `unreachable` and `a` is an enum with data. `name` is the fix.
    ForeignCall,
    /// The field or key `name` of `a`. `b` is the value of `$`, for a hint.
    Field,
    /// A bare name in Jinja: the field `name` of the prompt `a`. `b` is a literal with the fix for
    /// a misspelled variable, or else `a`.
    Name,
    /// As [`Rule::Name`], but absent if there is no such field.
    NameIfAny,
    /// The `required = "always"` field `name` of the prompt `a`, which the template is sure to
    /// print whole only if it is among the classes in the number `b`.
    Whole,
    /// The item of `a` at the number `b`, which counts from the end if negative as an `i32`.
    Position,
    /// The item of `a` at the index or key `b`.
    Index,
    /// The item in a loop over `a`.
    Item,
    /// The index or key in a loop over `a`.
    Key,
    /// `a` as a list: the keys of a map, and the characters of text if the number `b` is 1.
    AsList,
    /// `a`, unpacked into as many names as the number `b`.
    Unpack,
    /// Either `a` or `b`.
    Join,
    /// `b` is assigned to the variable `name`, of type `a`.
    Assign,
    /// The name `name`, which has held `a`, is set to `b`. Either may be absent or empty.
    Reset,
    /// A list of `a`.
    ListOf,
    /// A tuple of the number `b` of steps from `a` on.
    Tuple,
    /// A dict literal: as [`Rule::Tuple`], with each key as the `name` of its step.
    Dict,
    /// A map of `a`.
    MapOf,
    /// `a` if it is a list, and else `b`; only in the first case is the step resolved.
    ListAmong,
    /// The one of `a` and `b` that [`Rule::ListAmong`] is not.
    OtherAmong,
    /// A group of `groupby`: the two steps from `a` on.
    Group,
    /// The text `a`, trimmed or cut, as fenced as it was.
    Rewritten,
    /// A part of the text or list `a`.
    Sliced,
    /// The text `a` with `b` printed after it.
    Append,
    /// A sum, difference or product of `a` and `b`.
    Arithmetic,
    /// `a + b`, for numbers, texts or lists.
    Plus,
    /// `a * b`, for numbers, or to repeat a text or a list.
    Times,
    /// `a` divided by `b`.
    Quotient,
    /// `a` and `b` are tested for equality.
    Equal,
    /// `a` and `b` are ordered.
    Order,
    /// `b` is looked for in `a`.
    Contains,
    /// Starts a call of the application's function `name`. `a` is a literal with the help for
    /// when there is none.
    Function,
    /// As [`Rule::Function`], but nothing if the application has no such function.
    FunctionIfAny,
    /// Adds `a` to the call `b` of the function `name`, as the parameter `key` or else the next.
    Argument,
    /// The result of the call `a`.
    Result,
}

/// What a step resolves to when it finds nothing.
pub const UNRESOLVED: u32 = u32::MAX;

impl Rule {
    /// Whether the type follows from the step `a`, and from the step `b`.
    pub const fn inputs(self) -> (bool, bool) {
        use Rule::*;
        match self {
            Root | Never | Nil | Bool | Int | Float | Text | Literal | Texts => (false, false),
            Same | Present | Filled | NonZero | MaybeUnset | MaybeOmitted | Declared | Expect
            | Print | Role | Serialize | Joinable | Foreign | Field | Name | Whole | Position
            | Unreachable | ForeignCall | NameIfAny | Function | FunctionIfAny | Result | Item
            | Key | AsList | Unpack | ListOf | Tuple | Group | Dict | MapOf | Rewritten
            | Sliced => (true, false),
            ListAmong | OtherAmong | Is | IsNot | Names | Keyed | Argument | Provided
            | FilledLike | Structs | IfAbsent | OrElse | AbsentLike | Index | Join | Assign
            | Reset | Append | Arithmetic | Plus | Times | Quotient | Equal | Order | Contains
            | Replay | Attach | Marks | Cached => (true, true),
        }
    }
}
