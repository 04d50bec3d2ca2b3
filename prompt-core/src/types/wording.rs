//! Putting words together in const code, which has no `String` and no `format!`.

use super::class::{self, Classes};
use super::shape::Shape;
use super::spec::Function;
#[cfg(feature = "run-time")]
use super::ty::Kind;
use crate::base::options::Syntax;

/// Text of at most `N` bytes. A piece that does not fit is left out whole.
pub(super) struct Words<const N: usize> {
    bytes: [u8; N],
    len: usize,
}

impl<const N: usize> Words<N> {
    pub const fn new() -> Self {
        Self { bytes: [0; N], len: 0 }
    }

    pub const fn as_bytes(&self) -> &[u8] {
        self.bytes.split_at(self.len).0
    }

    /// In const evaluation this is slow: it looks at each byte.
    pub const fn as_str(&self) -> &str {
        match str::from_utf8(self.as_bytes()) {
            Ok(text) => text,
            Err(_) => "",
        }
    }

    pub const fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub const fn push(&mut self, piece: &str) {
        self.push_bytes(piece.as_bytes());
    }

    pub const fn push_all(&mut self, mut pieces: &[&str]) {
        while let [piece, rest @ ..] = pieces {
            self.push(piece);
            pieces = rest;
        }
    }

    /// The caller must add whole characters in the end.
    pub const fn push_bytes(&mut self, piece: &[u8]) {
        if piece.len() <= N - self.len {
            let free = self.bytes.split_at_mut(self.len).1;
            free.split_at_mut(piece.len()).0.copy_from_slice(piece);
            self.len += piece.len();
        }
    }

    /// Likewise.
    pub const fn push_byte(&mut self, byte: u8) {
        if self.len < N {
            self.bytes[self.len] = byte;
            self.len += 1;
        }
    }

    /// A name or literal from a template, which can be any length and hold any character.
    pub const fn push_short(&mut self, text: &str) {
        const MAX_BYTES: usize = 80;
        let end = text.floor_char_boundary(MAX_BYTES);
        let mut bytes = text.as_bytes().split_at(end).0;
        while let [byte, rest @ ..] = bytes {
            self.push_byte(if byte.is_ascii_control() { b' ' } else { *byte });
            bytes = rest;
        }
        if end < text.len() {
            self.push("…");
        }
    }

    pub const fn push_number(&mut self, number: usize) {
        if number >= 10 {
            self.push_number(number / 10);
        }
        self.push_byte(b'0' + (number % 10) as u8);
    }

    /// A field's name as templates in `syntax` usually write it: `docker_image` or `DockerImage`.
    pub const fn push_field(&mut self, name: &str, syntax: Syntax) {
        match syntax {
            Syntax::Jinja => return self.push(name),
            Syntax::Angle | Syntax::Go => {}
        }
        let (mut bytes, mut starts_word) = (name.as_bytes(), true);
        while let [byte, rest @ ..] = bytes {
            if *byte != b'_' {
                self.push_byte(if starts_word { byte.to_ascii_uppercase() } else { *byte });
            }
            (bytes, starts_word) = (rest, *byte == b'_');
        }
    }

    #[cfg(feature = "run-time")]
    pub const fn push_type(&mut self, kind: Kind<'_>) {
        let (before, name) = match kind {
            Kind::Struct(link) => ("the struct `", link.get().name),
            Kind::Enum(variants) => ("the enum `", variants.name),
            Kind::Union(union) => ("the enum `", union.names.name),
            Kind::Tuple(parts) => {
                self.push("a tuple of ");
                return self.push_number(parts.count());
            }
            Kind::Never => return self.push("nothing"),
            Kind::Mixed(class::LIST) => return self.push("one of several unlike lists"),
            Kind::Mixed(class::MAP) => return self.push("one of several unlike maps"),
            Kind::Mixed(class::STRUCT) => return self.push("one of several unlike structs"),
            _ => return self.push_classes(kind.classes()),
        };
        self.push_all(&[before, name, "`"]);
    }

    /// How a template calls a function: `wrap(text, width)` or `wrap text width`.
    pub const fn push_usage(&mut self, function: &Function<'_>, syntax: Syntax) {
        let [open, first, between, close] = match syntax {
            Syntax::Jinja => ["(", "", ", ", ")"],
            Syntax::Angle | Syntax::Go => ["", " ", " ", ""],
        };
        self.push_short(function.name);
        self.push(open);
        let mut at = 0;
        while at < function.parameters.len() {
            self.push(if at == 0 { first } else { between });
            self.push_short(function.parameters[at].name);
            at += 1;
        }
        self.push(close);
    }

    pub const fn push_parameter_type(&mut self, shape: &Shape<'_>) {
        match shape {
            Shape::Optional(inner) => self.push_parameter_type(inner),
            Shape::List(item) => {
                self.push("a list in which each item is ");
                self.push_parameter_type(item);
            }
            Shape::Bool => self.push_classes(class::BOOL),
            Shape::Int => self.push_classes(class::INT),
            Shape::Float => self.push_classes(class::NUMBER),
            Shape::Json => self.push_classes(class::JSON),
            _ => self.push_classes(class::TEXT),
        }
    }

    /// `text`, `text or a list`, `text, a list or a map`.
    pub const fn push_classes(&mut self, mut classes: Classes) {
        const NAMES: [(Classes, &str); 11] = [
            (class::TEXT, "text"),
            (class::NUMBER, "a number"),
            (class::INT, "an integer"),
            (class::FLOAT, "a float"),
            (class::BOOL, "a boolean"),
            (class::LIST, "a list"),
            (class::MAP, "a map"),
            (class::STRUCT, "a struct"),
            (class::JSON, "JSON"),
            (class::UNTRUSTED, "untrusted text"),
            (class::SEALED, "text with untrusted parts"),
        ];
        let (mut at, mut first) = (0, true);
        while at < NAMES.len() {
            let (class, name) = NAMES[at];
            if classes & class == class {
                classes &= !class;
                if !first {
                    self.push(if classes == 0 { " or " } else { ", " });
                }
                self.push(name);
                first = false;
            }
            at += 1;
        }
    }
}

/// A field's name as templates in `syntax` usually write it.
pub(crate) fn spelled(name: &str, syntax: Syntax) -> String {
    let mut words = Words::<256>::new();
    words.push_field(name, syntax);
    words.as_str().to_owned()
}
