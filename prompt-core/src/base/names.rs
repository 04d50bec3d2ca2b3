//! Matching names, and guessing which one a misspelling means.

/// The words of the first release, in any syntax, that a call could be mistaken for. The list is
/// frozen: an application's function wins over a built-in that came later.
pub const BUILT_IN_NAMES: &str = "abs add and attr batch block bool break cache capitalize chain \
    contains continue count d default define dictsort div e else empty end endraw eq escape false \
    fence first float format ge groupby gt hasPrefix hasSuffix html if in indent index int is items \
    join js json last le len length lines list loop lower lt map max min mod mul ne nil none not or \
    prettyJson print printf println range raw reject rejectattr replace reverse role round safe \
    section select selectattr slice sort split string sub sum template title tojson trim trimSpace \
    true truncate unique upper urlencode urlquery with xml zip dict namespace super unreachable";

/// The form in which template names and field names are compared: lower case, no underscores.
pub fn fold(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|&c| c != '_').flat_map(char::to_lowercase)
}

/// The key of a field whose name may have punctuation that a template cannot write: `top-label` is
/// read as `top_label`.
pub fn field_key(name: &str) -> impl Iterator<Item = char> {
    name.split(|c: char| c.is_ascii() && !continues_name(c)).flat_map(fold)
}

/// Whether two names have the same [`field_key`].
pub(crate) fn same_field(left: &str, right: &str) -> bool {
    fn ascii_key(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(u8::is_ascii_alphanumeric).map(|byte| byte.to_ascii_lowercase())
    }
    match left.is_ascii() && right.is_ascii() {
        true => ascii_key(left).eq(ascii_key(right)),
        false => field_key(left).eq(field_key(right)),
    }
}

/// [`same_field`] for const code, with a `key` that is already folded. It folds only ASCII.
pub(crate) const fn has_key(name: &str, key: &str) -> bool {
    let (mut name, mut key) = (name.as_bytes(), key.as_bytes());
    while let [byte, rest @ ..] = name {
        match key {
            _ if byte.is_ascii() && !byte.is_ascii_alphanumeric() => {}
            [wanted, key_rest @ ..] if byte.to_ascii_lowercase() == *wanted => key = key_rest,
            _ => return false,
        }
        name = rest;
    }
    key.is_empty()
}

/// Whether `c` can start a name.
pub fn starts_name(c: char) -> bool {
    c == '_' || c.is_alphabetic()
}

/// Whether `c` can be part of a name. Thai and many other scripts need combining marks.
pub fn continues_name(c: char) -> bool {
    c.is_alphanumeric() || unicode_ident::is_xid_continue(c)
}

/// The run of name characters at the start of `text`.
pub fn leading_word(text: &str) -> &str {
    const IN_ASCII_NAME: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0u8);
        while byte < 128 {
            table[byte as usize] = byte == b'_' || byte.is_ascii_alphanumeric();
            byte += 1;
        }
        table
    };
    match text.bytes().position(|byte| !IN_ASCII_NAME[usize::from(byte)]) {
        Some(end) if text.as_bytes()[end].is_ascii() => &text[..end],
        _ => &text[..text.find(|c| !continues_name(c)).unwrap_or(text.len())],
    }
}

/// `==` for const code.
pub(crate) const fn same(left: &str, right: &str) -> bool {
    same_bytes(left.as_bytes(), right.as_bytes())
}

pub(crate) const fn same_bytes(mut left: &[u8], mut right: &[u8]) -> bool {
    if left.len() != right.len() {
        return false;
    }
    while let ([a, left_rest @ ..], [b, right_rest @ ..]) = (left, right) {
        if *a != *b {
            return false;
        }
        (left, right) = (left_rest, right_rest);
    }
    true
}

/// Whether two spellings name one prompt. File systems and environment variables differ in the
/// case and the separators that they keep, so neither counts.
pub const fn same_prompt_name(left: &str, right: &str) -> bool {
    same_without([b'_', b'-'], left, right)
}

/// Whether two names are the same, apart from these `signs` and the case of ASCII letters.
pub(crate) const fn same_without(signs: [u8; 2], left: &str, right: &str) -> bool {
    let (mut left, mut right) = (left.as_bytes(), right.as_bytes());
    loop {
        match (left, right) {
            ([sign, rest @ ..], _) if *sign == signs[0] || *sign == signs[1] => left = rest,
            (_, [sign, rest @ ..]) if *sign == signs[0] || *sign == signs[1] => right = rest,
            ([a, left_rest @ ..], [b, right_rest @ ..]) if a.eq_ignore_ascii_case(b) => {
                (left, right) = (left_rest, right_rest);
            }
            _ => return left.is_empty() && right.is_empty(),
        }
    }
}

/// A key that two names share exactly if they are the [same](same_prompt_name). Stores hold it.
pub fn prompt_key(name: &str) -> String {
    let counts = |c: &char| !same_prompt_name(c.encode_utf8(&mut [0; 4]), "");
    name.chars().filter(counts).map(|c| c.to_ascii_lowercase()).collect()
}

/// Whether `name` can name a prompt, and so a file and an environment variable.
pub fn is_prompt_name(name: &str) -> bool {
    name.starts_with(starts_name) && name.chars().all(|c| continues_name(c) || c == '-')
}

/// Stands between the names of a prompt and of its variant, as in `plan@claude`.
pub const VARIANT_SIGN: char = '@';

/// The name of a prompt, and that of the variant if `name` has one.
pub fn split_variant(name: &str) -> (&str, Option<&str>) {
    name.split_once(VARIANT_SIGN).map_or((name, None), |(prompt, variant)| (prompt, Some(variant)))
}

/// `contains` for const code.
pub(crate) const fn is_among(name: &str, names: &[&str]) -> bool {
    position_among(name, names) < names.len()
}

/// Where `name` first is, or else the number of `names`.
pub(crate) const fn position_among(name: &str, names: &[&str]) -> usize {
    let mut at = 0;
    while at < names.len() && !same(name, names[at]) {
        at += 1;
    }
    at
}

/// The candidate that `wanted` most likely misspells.
pub fn nearest<'c>(wanted: &str, candidates: impl IntoIterator<Item = &'c str>) -> Option<&'c str> {
    let scored = candidates.into_iter().filter_map(|name| Some((likeness(wanted, name)?, name)));
    scored.min_by_key(|&(score, _)| score).map(|(_, name)| name)
}

/// The help that names the [`nearest`] candidate.
pub fn did_you_mean<'c>(wanted: &str, known: impl IntoIterator<Item = &'c str>) -> Option<String> {
    nearest(wanted, known).map(|near| format!("did you mean `{near}`?"))
}

/// Longer names get no suggestions, which bounds the work in const evaluation.
const MAX_SUGGESTED: usize = 64;

/// How far `candidate` is from `wanted` (less is closer), if it is close enough to suggest: a few
/// edits away, or one name begins or ends with the other.
pub(crate) const fn likeness(wanted: &str, candidate: &str) -> Option<usize> {
    let (a, b) = (wanted.as_bytes(), candidate.as_bytes());
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    if long.len() > MAX_SUGGESTED || short.is_empty() {
        return None;
    }
    let allowed = if a.len() < 6 { 1 } else { a.len() / 3 };
    let extra = long.len() - short.len();
    if extra <= allowed
        && let Some(edits) = edit_distance(a, b, allowed)
        && edits < long.len()
    {
        return Some(edits);
    }
    let is_affix = short.len() >= 3 && (is_at(0, short, long) || is_at(extra, short, long));
    if is_affix { Some(MAX_SUGGESTED + extra) } else { None }
}

const fn is_at(mut at: usize, mut part: &[u8], whole: &[u8]) -> bool {
    while let [byte, rest @ ..] = part {
        if !byte.eq_ignore_ascii_case(&whole[at]) {
            return false;
        }
        (part, at) = (rest, at + 1);
    }
    true
}

/// Insertions, deletions, substitutions and swaps of neighbours, ignoring ASCII case, if there are
/// at most `allowed`. The inner loop has no calls, which are slow in const evaluation.
const fn edit_distance(a: &[u8], b: &[u8], allowed: usize) -> Option<usize> {
    // Both names and both indices count from 1. Row 0 and column 0 are those of an empty name.
    let (mut lower, mut above, mut j) = ([0; MAX_SUGGESTED + 1], [0; MAX_SUGGESTED + 1], 1);
    let (width, mut two_above, mut row) = (b.len(), above, above);
    while j <= width {
        (lower[j], above[j]) = (b[j - 1].to_ascii_lowercase(), j);
        j += 1;
    }
    let (mut i, mut previous) = (1, 0);
    while i <= a.len() {
        let (byte, mut least, mut j) = (a[i - 1].to_ascii_lowercase(), i, 1);
        row[0] = i;
        while j <= width {
            let mut cost = above[j - 1];
            if byte != lower[j] {
                cost = if above[j] < cost { above[j] } else { cost };
                cost = if row[j - 1] < cost { row[j - 1] } else { cost };
                let is_swap = previous == lower[j] && byte == lower[j - 1] && i > 1 && j > 1;
                cost = 1 + if is_swap && two_above[j - 2] < cost { two_above[j - 2] } else { cost };
            }
            (row[j], least, j) = (cost, if cost < least { cost } else { least }, j + 1);
        }
        if least > allowed {
            return None;
        }
        (two_above, above, previous, i) = (above, row, byte, i + 1);
    }
    if above[width] <= allowed { Some(above[width]) } else { None }
}

#[cfg(test)]
mod tests {
    use super::{edit_distance, nearest};

    #[test]
    fn suggests_only_what_is_close() {
        let names = ["goal", "title", "user_name", "id"];
        assert_eq!(nearest("Gaol", names), Some("goal"));
        assert_eq!(nearest("titl", names), Some("title"));
        assert_eq!(nearest("name", names), Some("user_name"));
        assert_eq!(nearest("secret", names), None);
        assert_eq!(nearest("x", ["y"]), None);
    }

    #[test]
    fn counts_each_kind_of_edit_once() {
        for (a, b, edits) in [
            ("Title", "title", 0),
            ("title", "tilte", 1),
            ("title", "itlet", 2),
            ("summary", "sumary", 1),
            ("kitten", "sitting", 3),
            ("abcdef", "badcfe", 3),
            ("ca", "abc", 3),
        ] {
            for (a, b) in [(a.as_bytes(), b.as_bytes()), (b.as_bytes(), a.as_bytes())] {
                assert_eq!(edit_distance(a, b, edits), Some(edits));
                assert!(edits == 0 || edit_distance(a, b, edits - 1).is_none());
            }
        }
    }
}
