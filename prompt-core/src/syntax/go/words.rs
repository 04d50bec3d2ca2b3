//! The words that make `<<` a tag.
//!
//! These lists are frozen. In a stored template, `<<replay>>` is text, and must stay text. So a new
//! keyword or function is not added here, and counts only in a tag that has another reason to be
//! one, such as reading a field.

macro_rules! keywords {
    ($($word:literal)+) => {
        pub(crate) const KEYWORDS: &[&str] = &[$($word),+];

        pub(super) fn is_keyword(word: &str) -> bool {
            matches!(word, $($word)|+)
        }
    };
}

keywords! {
    "if" "else" "end" "range" "with" "define" "template" "block" "break" "continue"
    "raw" "endraw" "role" "cache" "section"
}

#[rustfmt::skip]
pub(super) fn is_opening_function(word: &str) -> bool {
    matches!(word,
        "and" | "or" | "not" | "eq" | "ne" | "lt" | "le" | "gt"
        | "ge" | "len" | "index" | "slice" | "print" | "printf" | "println" | "html"
        | "js" | "urlquery" | "add" | "sub" | "mul" | "div" | "mod" | "upper"
        | "lower" | "title" | "trim" | "trimSpace" | "default" | "empty" | "contains" | "hasPrefix"
        | "hasSuffix" | "join" | "split" | "replace" | "truncate" | "indent" | "first" | "last"
        | "json" | "prettyJson" | "xml" | "fence"
    )
}

/// Whether `word` is a keyword, or a function that can open a tag.
pub(crate) fn is_reserved(word: &str) -> bool {
    is_keyword(word) || is_opening_function(word)
}

/// Our keyword for one that people bring from other template languages.
pub fn borrowed_keyword(word: &str) -> Option<&'static str> {
    Some(match word {
        "endif" | "endfor" | "endrange" | "endwith" | "fi" => "end",
        "elif" | "elseif" | "elsif" => "else if",
        "for" | "each" | "foreach" => "range",
        "include" => "template",
        _ => return None,
    })
}
