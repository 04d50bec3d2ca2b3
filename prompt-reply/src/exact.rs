//! The fast path: whether valid JSON is just what the schema describes.
//!
//! That serde accepts a text is not enough. It drops a key in another case, keeps the last of two
//! values in a map, and knows no bounds. This check finds those without building anything. It may
//! say no too often, since the lenient path then decides.

use crate::limits::{MAX_DEPTH, max_work};
use crate::schema::{ANY, ANY_OBJECT, Bounds, Id, Object, OtherKeys, Type, Types};

/// `json` must be valid JSON.
pub fn is_exact(json: &str, types: &Types) -> bool {
    Check { json, at: 0, types, work_left: max_work(json) }.value(types.root, 0).is_some()
}

struct Check<'a> {
    json: &'a str,
    at: usize,
    types: &'a Types,
    work_left: usize,
}

fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

impl<'a> Check<'a> {
    /// The next byte that matters. The syntax is known to be valid, so separators do not.
    fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.json.as_bytes().get(self.at)? {
                b' ' | b'\n' | b'\r' | b'\t' | b',' | b':' => self.at += 1,
                byte => return Some(byte),
            }
        }
    }

    fn take(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == Some(byte);
        self.at += usize::from(is_next);
        is_next
    }

    /// Skips a string, and gives its text if that has no escape.
    fn string(&mut self) -> Option<&'a str> {
        let (bytes, start) = (self.json.as_bytes(), self.at + 1);
        let mut end = start;
        let mut is_plain = true;
        loop {
            end += memchr::memchr2(b'"', b'\\', bytes.get(end..)?)?;
            if bytes[end] == b'"' {
                self.at = end + 1;
                return self.json.get(start..end).filter(|_| is_plain);
            }
            (end, is_plain) = (end + 2, false);
        }
    }

    /// Skips the string, if it is next and is written without escapes.
    fn take_string(&mut self, quoted: &str) -> bool {
        let is_next = self.json.as_bytes()[self.at..].starts_with(quoted.as_bytes());
        self.at += if is_next { quoted.len() } else { 0 };
        is_next
    }

    /// Skips a number or a literal.
    fn word(&mut self) -> &'a str {
        let rest = &self.json[self.at..];
        let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
        let length = rest.bytes().take_while(is_in_word).count();
        self.at += length;
        &rest[..length]
    }

    fn value(&mut self, id: Id, depth: usize) -> Option<()> {
        let types = self.types;
        match (&types[id], self.peek()?) {
            (Type::Union(_), _) => {
                let start = self.at;
                for &leaf in types.leaves(id) {
                    if self.value(leaf, depth).is_some() {
                        return Some(());
                    }
                    self.work_left = self.work_left.saturating_sub(1 + self.at - start);
                    require(self.work_left > 0)?;
                    self.at = start;
                }
                None
            }
            (_, b'{' | b'[') if depth == MAX_DEPTH => None,
            (Type::Object(object), b'{') => self.object(object, depth + 1),
            (Type::Any, b'{') => self.object(&ANY_OBJECT, depth + 1),
            (Type::List { item, length }, b'[') => {
                require(length.contains(self.list(|_| Some(*item), depth + 1)? as f64))
            }
            (Type::Tuple(items), b'[') => {
                require(self.list(|at| items.get(at).copied(), depth + 1)? == items.len())
            }
            (Type::Any, b'[') => self.list(|_| Some(ANY), depth + 1).map(drop),
            (Type::Text { length, .. }, b'"') if *length != Bounds::NONE => {
                require(length.contains(self.string()?.chars().count() as f64))
            }
            (Type::Text { .. } | Type::Any, b'"') => {
                self.string();
                Some(())
            }
            (Type::Choice(constants), first) => {
                let text = if first == b'"' { self.string()? } else { self.word() };
                let mut alike = constants.iter().filter(|constant| constant.spelling == text);
                require(alike.any(|constant| constant.value.is_string() == (first == b'"')))
            }
            (Type::Integer { stated, width }, b'0'..=b'9' | b'-') => {
                let word = Some(self.word()).filter(|word| *word != "-0")?;
                let number = word.parse::<i64>().ok()? as f64;
                require(stated.contains(number) && width.contains(number))
            }
            (Type::Number(range), b'0'..=b'9' | b'-') => {
                let word = self.word();
                require(*range == Bounds::NONE || range.contains(word.parse().ok()?))
            }
            (Type::Bool, b't' | b'f') | (Type::Null, b'n') | (Type::Any, _) => {
                require(!self.word().is_empty())
            }
            _ => None,
        }
    }

    /// Gives the number of items.
    fn list(&mut self, item_type: impl Fn(usize) -> Option<Id>, depth: usize) -> Option<usize> {
        self.at += 1;
        let mut count = 0;
        while !self.take(b']') {
            self.value(item_type(count)?, depth)?;
            count += 1;
        }
        Some(count)
    }

    fn object(&mut self, object: &Object, depth: usize) -> Option<()> {
        self.at += 1;
        let fields = &object.fields;
        let (mut seen, mut next, mut other_keys) = (0u128, 0, Vec::new());
        require(fields.len() <= u128::BITS as usize)?;
        while !self.take(b'}') {
            // Keys mostly come in the declared order.
            let mut order = (next..fields.len()).chain(0..next);
            let id = if let Some(at) = order.find(|&at| self.take_string(&fields[at].quoted)) {
                require(seen & 1 << at == 0)?;
                (seen, next) = (seen | 1 << at, at + 1);
                fields[at].ty
            } else {
                let OtherKeys::Kept { value, are_integers } = object.other_keys else {
                    return None;
                };
                let key = self.string()?;
                require(object.find(key).is_none())?;
                require(!are_integers || key.parse::<i64>().is_ok())?;
                other_keys.push(key);
                value
            };
            self.value(id, depth)?;
        }
        other_keys.sort_unstable();
        require(other_keys.windows(2).all(|pair| pair[0] != pair[1]))?;
        require((0..fields.len()).all(|at| seen & 1 << at != 0 || !fields[at].is_required))
    }
}
