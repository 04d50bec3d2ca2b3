//! Comparing keys and names as people do.

use unicode_normalization::UnicodeNormalization;

/// The text in lower case, without accents and without the separators between its words.
///
/// Other punctuation stays, so `C++` is not `C`. So does a separator at either end or between
/// digits, so `A-` is not `A`, and `1-2` is not `12`.
pub fn fold(text: &str) -> String {
    let text = text.trim();
    if text.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return text.to_ascii_lowercase();
    }
    let is_accent = |c: &char| ('\u{300}'..='\u{36F}').contains(c);
    let mut chars = text.nfd().filter(|c| !is_accent(c)).flat_map(char::to_lowercase).peekable();
    let mut folded = String::with_capacity(text.len());
    while let Some(c) = chars.next() {
        let is_separator = matches!(c, '_' | '-' | ' ')
            && (folded.chars().next_back().zip(chars.peek()))
                .is_some_and(|(before, after)| !(before.is_numeric() && after.is_numeric()));
        if !is_separator {
            folded.push(c);
        }
    }
    folded
}

/// Whether one letter added, dropped, changed or swapped with the next turns one into the other.
/// Short words are too often one letter apart by chance.
pub fn is_misspelling(a: &str, b: &str) -> bool {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let start = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let ends = a[start..].iter().rev().zip(b[start..].iter().rev());
    let end = ends.take_while(|(a, b)| a == b).count();
    a.len().max(b.len()) > 3
        && match (&a[start..a.len() - end], &b[start..b.len() - end]) {
            ([] | [_], [] | [_]) => true,
            ([first, second], other) => other == [*second, *first],
            _ => false,
        }
}
