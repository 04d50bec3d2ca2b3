//! Respelling Rust names.

/// A convention for `rename_all`. The names and results are serde's.
#[derive(Clone, Copy)]
pub struct Case(pub fn(&str) -> String);

pub const CASES: [(&str, Case); 8] = [
    ("lowercase", Case(str::to_lowercase)),
    ("UPPERCASE", Case(str::to_uppercase)),
    ("PascalCase", Case(str::to_owned)),
    ("camelCase", Case(lower_first)),
    ("snake_case", Case(|name| separated(name, '_').to_lowercase())),
    ("SCREAMING_SNAKE_CASE", Case(|name| separated(name, '_').to_uppercase())),
    ("kebab-case", Case(|name| separated(name, '-').to_lowercase())),
    ("SCREAMING-KEBAB-CASE", Case(|name| separated(name, '-').to_uppercase())),
];

fn lower_first(name: &str) -> String {
    let mut chars = name.chars();
    chars.next().into_iter().flat_map(char::to_lowercase).chain(chars).collect()
}

fn separated(name: &str, separator: char) -> String {
    let mark = |(at, c): (usize, char)| {
        (at > 0 && c.is_uppercase()).then_some(separator).into_iter().chain([c])
    };
    name.chars().enumerate().flat_map(mark).collect()
}

/// A prompt's default name. An acronym is one word: `HTTPPlan` is `http_plan`.
pub fn prompt_name(type_name: &str) -> String {
    let chars = Vec::from_iter(type_name.chars());
    let mut name = String::new();
    for (at, &c) in chars.iter().enumerate() {
        let starts_word = at > 0
            && c.is_uppercase()
            && chars[at - 1] != '_'
            && (!chars[at - 1].is_uppercase()
                || chars.get(at + 1).is_some_and(|next| next.is_lowercase()));
        name.extend(starts_word.then_some('_').into_iter().chain(c.to_lowercase()));
    }
    name
}
