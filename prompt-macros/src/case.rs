//! Respelling Rust names.

/// A convention for `rename_all`. The names and results are serde's.
#[derive(Clone, Copy)]
pub struct Case {
    letters: Letters,
    separator: Option<char>,
    /// serde changes the case of ASCII letters only; our own `rename_all` changes any.
    pub is_ascii: bool,
}

#[derive(Clone, Copy)]
enum Letters {
    Lower,
    Upper,
    Pascal,
    Camel,
}

pub const CASES: [(&str, Case); 8] = {
    const fn case(letters: Letters, separator: Option<char>) -> Case {
        Case { letters, separator, is_ascii: false }
    }
    [
        ("lowercase", case(Letters::Lower, None)),
        ("UPPERCASE", case(Letters::Upper, None)),
        ("PascalCase", case(Letters::Pascal, None)),
        ("camelCase", case(Letters::Camel, None)),
        ("snake_case", case(Letters::Lower, Some('_'))),
        ("SCREAMING_SNAKE_CASE", case(Letters::Upper, Some('_'))),
        ("kebab-case", case(Letters::Lower, Some('-'))),
        ("SCREAMING-KEBAB-CASE", case(Letters::Upper, Some('-'))),
    ]
};

impl Case {
    /// Respells a name that is in PascalCase.
    pub fn of_variant(self, name: &str) -> String {
        let separate = |(at, c): (usize, char)| {
            self.separator.filter(|_| at > 0 && c.is_uppercase()).into_iter().chain([c])
        };
        self.with_letters(&String::from_iter(name.chars().enumerate().flat_map(separate)))
    }

    /// Respells a name that is in snake_case.
    pub fn of_field(self, name: &str) -> String {
        let separated = if self.separator == Some('-') { &name.replace('_', "-") } else { name };
        match self.letters {
            Letters::Lower => separated.to_owned(),
            Letters::Upper => self.upper(separated),
            Letters::Pascal | Letters::Camel => {
                let words = name.split('_').map(split_first);
                self.with_letters(&String::from_iter(
                    words.map(|(first, rest)| self.upper(first) + rest),
                ))
            }
        }
    }

    fn with_letters(self, pascal: &str) -> String {
        match self.letters {
            Letters::Lower => self.lower(pascal),
            Letters::Upper => self.upper(pascal),
            Letters::Pascal => pascal.to_owned(),
            Letters::Camel => self.lower(split_first(pascal).0) + split_first(pascal).1,
        }
    }

    fn lower(self, text: &str) -> String {
        if self.is_ascii { text.to_ascii_lowercase() } else { text.to_lowercase() }
    }

    fn upper(self, text: &str) -> String {
        if self.is_ascii { text.to_ascii_uppercase() } else { text.to_uppercase() }
    }
}

fn split_first(word: &str) -> (&str, &str) {
    word.split_at(word.ceil_char_boundary(1))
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
