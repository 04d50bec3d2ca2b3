//! The functions that Go-style templates can name.

use crate::base::names::fold;
use crate::runtime::functions::{self as f, Function};

pub(super) struct Builtin {
    pub name: &'static str,
    pub action: Action,
    pub min_arguments: usize,
    pub max_arguments: usize,
    /// The arguments, as the help for a wrong count shows them.
    pub usage: &'static str,
}

#[derive(Clone, Copy)]
pub(super) enum Action {
    /// The arguments are in the function's order.
    InOrder(&'static Function),
    /// The subject is written last, so that it can be piped in.
    SubjectLast(&'static Function),
    /// Several arguments are printed together first.
    Escape(&'static Function),
    And,
    Or,
    Default,
    Equal,
    Unequal,
    Index,
    Printf,
}

const MANY: usize = usize::MAX;

const fn builtin(
    name: &'static str,
    action: Action,
    min_arguments: usize,
    max_arguments: usize,
    usage: &'static str,
) -> Builtin {
    Builtin { name, action, min_arguments, max_arguments, usage }
}

#[rustfmt::skip]
pub(super) static BUILTINS: [Builtin; 44] = {
    use Action::{And, Default, Equal, Escape, InOrder, Index, Or, Printf, SubjectLast, Unequal};
    [
        builtin("and",        And,                          1, MANY, "A B …"),
        builtin("or",         Or,                           1, MANY, "A B …"),
        builtin("not",        InOrder(&f::NOT),             1, 1,    "VALUE"),
        builtin("eq",         Equal,                        2, MANY, "A B …"),
        builtin("ne",         Unequal,                      2, 2,    "A B"),
        builtin("lt",         InOrder(&f::LESS),            2, 2,    "A B"),
        builtin("le",         InOrder(&f::AT_MOST),         2, 2,    "A B"),
        builtin("gt",         InOrder(&f::GREATER),         2, 2,    "A B"),
        builtin("ge",         InOrder(&f::AT_LEAST),        2, 2,    "A B"),
        builtin("len",        InOrder(&f::BYTE_LENGTH),     1, 1,    "VALUE"),
        builtin("index",      Index,                        1, MANY, "LIST POSITION"),
        builtin("slice",      InOrder(&f::SLICE),           1, 3,    "LIST START END"),
        builtin("print",      InOrder(&f::PRINT),           0, MANY, "VALUE …"),
        builtin("printf",     Printf,                       1, MANY, "\"FORMAT\" VALUE …"),
        builtin("println",    InOrder(&f::PRINT_LINE),      0, MANY, "VALUE …"),
        builtin("html",       Escape(&f::HTML),             1, MANY, "TEXT"),
        builtin("js",         Escape(&f::JS),               1, MANY, "TEXT"),
        builtin("urlquery",   Escape(&f::URL_QUERY),        1, MANY, "TEXT"),
        builtin("add",        InOrder(&f::ADD),             2, MANY, "A B …"),
        builtin("sub",        InOrder(&f::SUBTRACT),        2, 2,    "A B"),
        builtin("mul",        InOrder(&f::MULTIPLY),        2, MANY, "A B …"),
        builtin("div",        InOrder(&f::DIVIDE),          2, 2,    "A B"),
        builtin("mod",        InOrder(&f::REMAINDER),       2, 2,    "A B"),
        builtin("upper",      InOrder(&f::UPPER),           1, 1,    "TEXT"),
        builtin("lower",      InOrder(&f::LOWER),           1, 1,    "TEXT"),
        builtin("title",      InOrder(&f::TITLE),           1, 1,    "TEXT"),
        builtin("trim",       InOrder(&f::TRIM),            1, 1,    "TEXT"),
        builtin("trimSpace",  InOrder(&f::TRIM),            1, 1,    "TEXT"),
        builtin("default",    Default,                      2, 2,    "FALLBACK VALUE"),
        builtin("empty",      InOrder(&f::NOT),             1, 1,    "VALUE"),
        builtin("contains",   SubjectLast(&f::CONTAINS),    2, 2,    "PART TEXT"),
        builtin("hasPrefix",  SubjectLast(&f::HAS_PREFIX),  2, 2,    "PREFIX TEXT"),
        builtin("hasSuffix",  SubjectLast(&f::HAS_SUFFIX),  2, 2,    "SUFFIX TEXT"),
        builtin("join",       SubjectLast(&f::JOIN),        2, 2,    "SEPARATOR LIST"),
        builtin("split",      SubjectLast(&f::SPLIT),       2, 2,    "SEPARATOR TEXT"),
        builtin("replace",    SubjectLast(&f::REPLACE),     3, 3,    "OLD NEW TEXT"),
        builtin("truncate",   SubjectLast(&f::TRUNCATE),    2, 2,    "LENGTH TEXT"),
        builtin("indent",     SubjectLast(&f::INDENT),      2, 2,    "SPACES TEXT"),
        builtin("first",      InOrder(&f::FIRST),           1, 1,    "LIST"),
        builtin("last",       InOrder(&f::LAST),            1, 1,    "LIST"),
        builtin("json",       InOrder(&f::TO_JSON),         1, 1,    "VALUE"),
        builtin("prettyJson", InOrder(&f::TO_PRETTY_JSON),  1, 1,    "VALUE"),
        builtin("xml",        InOrder(&f::XML),             1, 1,    "TEXT"),
        builtin("fence",      SubjectLast(&f::FENCE),       1, 2,    "[LANGUAGE] TEXT"),
    ]
};

pub(super) fn find(name: &str) -> Option<&'static Builtin> {
    let named = |name| BUILTINS.iter().find(|builtin| builtin.name == name);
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
