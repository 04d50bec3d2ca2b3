//! The functions that Go-style templates can name.

use std::ops::RangeInclusive;

use crate::base::names::fold;
use crate::runtime::functions::{self as f, Function};

/// The name, what it does, how many arguments it takes, and those as the help for a wrong count
/// shows them.
pub(super) type Builtin = (&'static str, Action, RangeInclusive<usize>, &'static str);

#[derive(Clone, Copy)]
pub(super) enum Action {
    /// The arguments are in the function's order.
    InOrder(&'static Function),
    /// The subject is written last, so that it can be piped in.
    SubjectLast(&'static Function),
    /// Several arguments are printed together first.
    Escape(&'static Function),
    /// `eq` and `ne`, which also take `nil`.
    Compare(&'static Function),
    And,
    Or,
    Default,
    Index,
    Printf,
}

const MANY: usize = usize::MAX;

#[rustfmt::skip]
pub(super) static BUILTINS: [Builtin; 44] = {
    use Action::{And, Compare, Default, Escape, InOrder, Index, Or, Printf, SubjectLast};
    [
        ("and",        And,                          1..=MANY, "A B …"),
        ("or",         Or,                           1..=MANY, "A B …"),
        ("not",        InOrder(&f::NOT),             1..=1,    "VALUE"),
        ("eq",         Compare(&f::EQUAL),           2..=MANY, "A B …"),
        ("ne",         Compare(&f::UNEQUAL),         2..=2,    "A B"),
        ("lt",         InOrder(&f::LESS),            2..=2,    "A B"),
        ("le",         InOrder(&f::AT_MOST),         2..=2,    "A B"),
        ("gt",         InOrder(&f::GREATER),         2..=2,    "A B"),
        ("ge",         InOrder(&f::AT_LEAST),        2..=2,    "A B"),
        ("len",        InOrder(&f::BYTE_LENGTH),     1..=1,    "VALUE"),
        ("index",      Index,                        1..=MANY, "LIST POSITION"),
        ("slice",      InOrder(&f::SLICE),           1..=3,    "LIST START END"),
        ("print",      InOrder(&f::PRINT),           0..=MANY, "VALUE …"),
        ("printf",     Printf,                       1..=MANY, "\"FORMAT\" VALUE …"),
        ("println",    InOrder(&f::PRINT_LINE),      0..=MANY, "VALUE …"),
        ("html",       Escape(&f::HTML),             1..=MANY, "TEXT"),
        ("js",         Escape(&f::JS),               1..=MANY, "TEXT"),
        ("urlquery",   Escape(&f::URL_QUERY),        1..=MANY, "TEXT"),
        ("add",        InOrder(&f::ADD),             2..=MANY, "A B …"),
        ("sub",        InOrder(&f::SUBTRACT),        2..=2,    "A B"),
        ("mul",        InOrder(&f::MULTIPLY),        2..=MANY, "A B …"),
        ("div",        InOrder(&f::DIVIDE),          2..=2,    "A B"),
        ("mod",        InOrder(&f::REMAINDER),       2..=2,    "A B"),
        ("upper",      InOrder(&f::UPPER),           1..=1,    "TEXT"),
        ("lower",      InOrder(&f::LOWER),           1..=1,    "TEXT"),
        ("title",      InOrder(&f::TITLE),           1..=1,    "TEXT"),
        ("trim",       InOrder(&f::TRIM),            1..=1,    "TEXT"),
        ("trimSpace",  InOrder(&f::TRIM),            1..=1,    "TEXT"),
        ("default",    Default,                      2..=2,    "FALLBACK VALUE"),
        ("empty",      InOrder(&f::NOT),             1..=1,    "VALUE"),
        ("contains",   SubjectLast(&f::CONTAINS),    2..=2,    "PART TEXT"),
        ("hasPrefix",  SubjectLast(&f::HAS_PREFIX),  2..=2,    "PREFIX TEXT"),
        ("hasSuffix",  SubjectLast(&f::HAS_SUFFIX),  2..=2,    "SUFFIX TEXT"),
        ("join",       SubjectLast(&f::JOIN),        2..=2,    "SEPARATOR LIST"),
        ("split",      SubjectLast(&f::SPLIT),       2..=2,    "SEPARATOR TEXT"),
        ("replace",    SubjectLast(&f::REPLACE),     3..=3,    "OLD NEW TEXT"),
        ("truncate",   SubjectLast(&f::TRUNCATE),    2..=2,    "LENGTH TEXT"),
        ("indent",     SubjectLast(&f::INDENT),      2..=2,    "SPACES TEXT"),
        ("first",      InOrder(&f::FIRST),           1..=1,    "LIST"),
        ("last",       InOrder(&f::LAST),            1..=1,    "LIST"),
        ("json",       InOrder(&f::TO_JSON),         1..=1,    "VALUE"),
        ("prettyJson", InOrder(&f::TO_PRETTY_JSON),  1..=1,    "VALUE"),
        ("xml",        InOrder(&f::XML),             1..=1,    "TEXT"),
        ("fence",      SubjectLast(&f::FENCE),       1..=2,    "[LANGUAGE] TEXT"),
    ]
};

pub(super) fn find(name: &str) -> Option<&'static Builtin> {
    let named = |name| BUILTINS.iter().find(|builtin| builtin.0 == name);
    // An application cannot supply Sprig's `toJson`, because Jinja's `tojson` has its name.
    named(name).or_else(|| fold(name).eq("tojson".chars()).then(|| named("json"))?)
}

/// Our function for one that people bring from other libraries.
pub(super) fn borrowed_function(word: &str) -> Option<&'static str> {
    Some(match word {
        "toPrettyJson" => "prettyJson",
        "length" | "count" | "size" => "len",
        "trunc" => "truncate",
        "splitList" => "split",
        "coalesce" => "or",
        "toString" => "print",
        _ => return None,
    })
}

/// Each function's name, and its arguments in words.
#[cfg(feature = "editor")]
pub(crate) fn function_usages() -> impl Iterator<Item = (&'static str, &'static str)> {
    let of_a_field = ["replay", "attach", "dropped", "unreachable"].map(|name| (name, "FIELD"));
    BUILTINS.iter().map(|builtin| (builtin.0, builtin.3)).chain(of_a_field)
}
