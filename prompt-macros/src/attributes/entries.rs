//! The comma-separated entries of an attribute.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// The tokens of each entry. Splitting, unlike parsing, lets one bad entry spoil no other.
pub fn entries(list: TokenStream) -> Vec<Vec<TokenTree>> {
    let tokens = Vec::from_iter(list);
    // A comma in the angle brackets of `reply = Type<A, B>` is part of the type.
    let (mut in_reply, mut depth) = (false, 0);
    let ends_entry = |token: &TokenTree| {
        in_reply |= matches!(token, TokenTree::Ident(key) if key == "reply");
        if in_reply {
            depth += i32::from(is_punct(token, '<')) - i32::from(is_punct(token, '>'));
        }
        let is_end = is_punct(token, ',') && depth <= 0;
        in_reply &= !is_end;
        is_end
    };
    let split = tokens.split(ends_entry).flat_map(|entry| match entry {
        [] => Vec::new(),
        // What `macro_rules!` passes as `$setting:meta`.
        [TokenTree::Group(group)] if group.delimiter() == Delimiter::None => {
            entries(group.stream())
        }
        _ => vec![entry.to_vec()],
    });
    split.collect()
}

/// What follows a key.
pub enum Rest {
    Nothing,
    /// `= value`.
    Value(TokenStream),
    /// `(list)`.
    List(TokenStream),
    Other,
}

impl Rest {
    pub fn of(tokens: &[TokenTree]) -> Self {
        match tokens {
            [] => Self::Nothing,
            [equals, value @ ..] if is_punct(equals, '=') && !value.is_empty() => {
                Self::Value(value.iter().cloned().collect())
            }
            [TokenTree::Group(group)] if group.delimiter() == Delimiter::Parenthesis => {
                Self::List(group.stream())
            }
            _ => Self::Other,
        }
    }
}

fn is_punct(token: &TokenTree, c: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == c)
}
