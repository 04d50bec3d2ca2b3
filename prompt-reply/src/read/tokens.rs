//! What the reader produces: a flat list of tokens, which can be walked as a tree.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Object,
    List,
    /// The end of an object or list.
    Close,
    Quoted,
    /// Text without quotes that is no number or literal.
    Bare,
    /// A whole reply without brackets.
    Prose,
    Number,
    Bool,
    Null,
}

impl Kind {
    /// The kind of a value that has no quotes.
    pub fn of_bare(text: &str) -> Self {
        let is_number = || text.parse::<serde_json::Number>().is_ok();
        match text {
            "true" | "false" | "True" | "False" | "TRUE" | "FALSE" => Self::Bool,
            "null" | "None" | "Null" | "NULL" => Self::Null,
            _ if text.starts_with(|c: char| c == '-' || c.is_ascii_digit()) && is_number() => {
                Self::Number
            }
            _ => Self::Bare,
        }
    }
}

/// Why the reader stopped before the end of the value.
#[derive(Clone, Copy, Debug)]
pub enum Stop {
    /// The text ended. With more of it, the reader can go on.
    Incomplete,
    Broken {
        offset: usize,
        reason: &'static str,
    },
    TooDeep,
}

#[derive(Debug)]
pub struct Token {
    pub kind: Kind,
    pub is_key: bool,
    /// Where it starts in the reply.
    pub offset: usize,
    /// Its decoded text, in [`Tokens::texts`].
    pub text: Range<usize>,
    /// The index of the first token after this value.
    pub next: usize,
}

#[derive(Debug, Default)]
pub struct Tokens {
    pub list: Vec<Token>,
    pub texts: String,
}

impl Tokens {
    /// One value that is not a list or object.
    pub fn scalar(kind: Kind, offset: usize, text: &str) -> Self {
        let token = Token { kind, is_key: false, offset, text: 0..text.len(), next: 1 };
        Self { list: vec![token], texts: text.to_owned() }
    }

    pub fn node(&self, index: usize) -> Node<'_> {
        Node { tokens: self, index }
    }
}

/// A key or a value.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    tokens: &'a Tokens,
    index: usize,
}

impl<'a> Node<'a> {
    fn token(self) -> &'a Token {
        &self.tokens.list[self.index]
    }

    pub fn kind(self) -> Kind {
        self.token().kind
    }

    pub fn is_key(self) -> bool {
        self.token().is_key
    }

    pub fn is_container(self) -> bool {
        matches!(self.kind(), Kind::Object | Kind::List)
    }

    pub fn offset(self) -> usize {
        self.token().offset
    }

    pub fn text(self) -> &'a str {
        &self.tokens.texts[self.token().text.clone()]
    }

    /// The items of a closed list.
    pub fn items(self) -> impl Iterator<Item = Self> {
        let (mut index, close) = (self.index + 1, self.token().next - 1);
        std::iter::from_fn(move || {
            let item = (index < close).then(|| self.tokens.node(index))?;
            index = item.token().next;
            Some(item)
        })
    }

    /// The keys and values of a closed object.
    pub fn entries(self) -> impl Iterator<Item = (Self, Self)> {
        let mut items = self.items();
        std::iter::from_fn(move || items.next().zip(items.next()))
    }

    pub fn only_item(self) -> Option<Self> {
        let mut items = self.items();
        items.next().filter(|_| self.kind() == Kind::List && items.next().is_none())
    }

    pub fn only_entry(self) -> Option<(Self, Self)> {
        let mut entries = self.entries();
        entries.next().filter(|_| self.kind() == Kind::Object && entries.next().is_none())
    }
}
