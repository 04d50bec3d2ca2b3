//! Reads one object or list. It has no recursion, and can stop at the end of the text and go on
//! when there is more, so whole replies and streams share it. It never closes what is left open.

use super::quoted::{Quoted, closing_quote, read_triple};
use super::tokens::{Kind, Stop, Token, Tokens};
use crate::limits::MAX_DEPTH;
use crate::repair::{Repair, RepairKind};

const UNCLEAR_TEXT: &str = "it is unclear where this value ends; put text in double quotes";
const EXPECTED_KEY: &str = "expected a key in double quotes, and a `:` after it";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Expect {
    #[default]
    Value,
    /// A key or an item, or the closing bracket.
    Entry,
    Colon,
    /// A comma or the closing bracket.
    Separator,
}

#[derive(Debug, Default)]
pub struct Reader {
    pub tokens: Tokens,
    pub repairs: Vec<Repair>,
    /// All before this offset is read.
    pub at: usize,
    expect: Expect,
    /// The token and the closing bracket of each open list or object.
    open: Vec<(usize, char)>,
    string: Option<Quoted>,
    /// The offset of the comma, if one was the last thing read.
    comma: Option<usize>,
    is_on_new_line: bool,
}

impl Reader {
    /// Prepares to read the value whose bracket is at `offset`, and keeps the buffers.
    pub fn start(&mut self, offset: usize) {
        self.tokens.list.clear();
        self.tokens.texts.clear();
        self.repairs.clear();
        self.open.clear();
        // Enough for a short reply, where growing step by step would be much of the work.
        self.tokens.list.reserve(24);
        self.tokens.texts.reserve(512);
        self.repairs.reserve(16);
        (self.at, self.expect, self.string, self.comma) = (offset, Expect::Value, None, None);
    }

    /// The text so far of a string value that has not ended.
    pub fn unfinished_text(&self) -> Option<&str> {
        let string = self.string.as_ref().filter(|string| !string.is_key)?;
        Some(&self.tokens.texts[string.start..])
    }

    /// Reads up to the value's closing bracket.
    pub fn read(&mut self, text: &str) -> Result<(), Stop> {
        while self.tokens.list.is_empty() || !self.open.is_empty() {
            if let Some(string) = &mut self.string {
                string.read(text, &mut self.at, &mut self.tokens.texts, &mut self.repairs)?;
                let (offset, start, is_key) = (string.offset, string.start, string.is_key);
                self.string = None;
                self.push(Kind::Quoted, offset, start, is_key);
            }
            let c = self.skip_blanks(text)?;
            let closer = self.open.last().map(|&(_, closer)| closer);
            match self.expect {
                Expect::Entry | Expect::Separator if Some(c) == closer => self.close(),
                Expect::Entry => self.value(text, c, closer == Some('}'))?,
                Expect::Value => self.value(text, c, false)?,
                Expect::Colon if c == ':' => (self.at, self.expect) = (self.at + 1, Expect::Value),
                Expect::Colon => return self.broken(EXPECTED_KEY),
                Expect::Separator if c == ',' => {
                    self.comma = Some(self.at);
                    (self.at, self.expect) = (self.at + 1, Expect::Entry);
                }
                Expect::Separator if self.may_lack_comma(c) => {
                    self.repair(RepairKind::MissingComma);
                    self.expect = Expect::Entry;
                }
                Expect::Separator if closer == Some('}') => {
                    return self.broken("expected `,` or `}`");
                }
                Expect::Separator => return self.broken("expected `,` or `]`"),
            }
        }
        Ok(())
    }

    /// In an object, the key and colon that must follow confirm the reading. In a list, two lines
    /// of bare text may be one item, and so may two strings on one line.
    fn may_lack_comma(&self, next: char) -> bool {
        let last = self.tokens.list.last().map(|token| token.kind);
        match self.open.last() {
            _ if matches!(next, '}' | ']' | ')' | '`') => false,
            Some((_, '}')) => self.is_on_new_line || next == '"',
            _ if last == Some(Kind::Close) => matches!(next, '{' | '['),
            _ => self.is_on_new_line && last != Some(Kind::Bare) && !next.is_alphabetic(),
        }
    }

    /// Skips white space and comments, and gives the next character.
    fn skip_blanks(&mut self, text: &str) -> Result<char, Stop> {
        loop {
            match text.as_bytes().get(self.at) {
                Some(b' ') => self.at += 1,
                Some(&byte) if byte.is_ascii_graphic() && byte != b'/' && byte != b'#' => {
                    return Ok(byte.into());
                }
                _ => break,
            }
        }
        self.skip_other_blanks(text)
    }

    #[inline(never)]
    fn skip_other_blanks(&mut self, text: &str) -> Result<char, Stop> {
        loop {
            let rest = &text[self.at..];
            let c = rest.chars().next().ok_or(Stop::Incomplete)?;
            if c.is_whitespace() {
                self.is_on_new_line |= c == '\n';
                self.at += c.len_utf8();
                continue;
            }
            let length = match rest.as_bytes() {
                [b'/' | b'#'] => None,
                [b'/', b'/', ..] | [b'#', b' ', ..] => rest.find('\n'),
                [b'/', b'*', ..] => rest[2..].find("*/").map(|end| end + 4),
                _ => return Ok(c),
            };
            let length = length.ok_or(Stop::Incomplete)?;
            if is_omission(&rest[..length]) {
                return self.broken("this comment stands for entries left out; write them all");
            }
            self.repair(RepairKind::Comment);
            self.at += length;
        }
    }

    fn value(&mut self, text: &str, c: char, is_key: bool) -> Result<(), Stop> {
        let (offset, start, rest) = (self.at, self.tokens.texts.len(), &text[self.at..]);
        if let Some(closer) = closing_quote(c) {
            let run = rest.bytes().take(3).take_while(|&next| char::from(next) == c).count();
            if run == 3 {
                let length = read_triple(rest, &mut self.tokens.texts)?;
                self.repair(RepairKind::OtherQuotes);
                self.at += length;
                self.push(Kind::Quoted, offset, start, is_key);
            } else if run == rest.len() {
                return Err(Stop::Incomplete);
            } else {
                if c != '"' {
                    self.repair(RepairKind::OtherQuotes);
                }
                self.at += c.len_utf8();
                self.string = Some(Quoted::new(offset, c, closer, is_key, start));
            }
            return Ok(());
        }
        let starts_tuple = |next: char| next.is_ascii_digit() || "-'\"([{)".contains(next);
        let (kind, closer) = match c {
            _ if is_key => return self.bare_key(rest),
            '{' => (Kind::Object, '}'),
            '[' => (Kind::List, ']'),
            '(' if rest[1..].starts_with(starts_tuple) => (Kind::List, ')'),
            _ => return self.bare_value(rest),
        };
        if self.open.len() == MAX_DEPTH {
            return Err(Stop::TooDeep);
        }
        if c == '(' {
            self.repair(RepairKind::PythonLiteral);
        }
        self.open.push((self.tokens.list.len(), closer));
        self.push(kind, offset, start, false);
        (self.at, self.expect) = (offset + 1, Expect::Entry);
        Ok(())
    }

    fn bare_key(&mut self, rest: &str) -> Result<(), Stop> {
        let ends_key =
            |byte| matches!(byte, b':' | b',' | b'{' | b'}' | b'[' | b']' | b'"' | b'\n');
        let end = rest.bytes().position(ends_key);
        let end = end.ok_or(Stop::Incomplete)?;
        if end == 0 || !rest[end..].starts_with(':') {
            return self.broken(EXPECTED_KEY);
        }
        self.repair(RepairKind::Unquoted);
        self.push_bare(Kind::Bare, rest[..end].trim_end(), true);
        Ok(())
    }

    fn bare_value(&mut self, rest: &str) -> Result<(), Stop> {
        let (bytes, in_tuple) = (rest.as_bytes(), matches!(self.open.last(), Some((_, ')'))));
        let ends_at = |at: usize| match bytes[at] {
            b',' | b'}' | b']' | b'\n' | b'{' | b'[' | b'"' => true,
            b')' => in_tuple,
            b' ' | b'\t' => matches!(bytes[at + 1..], [b'/', b'/' | b'*', ..] | [b'#', b' ', ..]),
            _ => false,
        };
        let end = (0..bytes.len()).find(|&at| ends_at(at)).ok_or(Stop::Incomplete)?;
        let word = rest[..end].trim_end();
        let kind = Kind::of_bare(word);
        if word.is_empty() {
            return self.broken("expected a value");
        } else if kind == Kind::Bare {
            if is_omission(word) {
                return self.broken("this stands for something left out; write it in full");
            }
            let is_cut = b"{[\"".contains(&bytes[end])
                || rest[end..].starts_with(" #")
                || word.matches('(').count() != word.matches(')').count();
            if is_cut || word.contains(": ") || word.ends_with(':') {
                return self.broken(UNCLEAR_TEXT);
            }
            self.repair(RepairKind::Unquoted);
        } else if bytes[0].is_ascii_uppercase() {
            self.repair(RepairKind::PythonLiteral);
        }
        self.push_bare(kind, word, false);
        Ok(())
    }

    fn push_bare(&mut self, kind: Kind, word: &str, is_key: bool) {
        let start = self.tokens.texts.len();
        self.tokens.texts.push_str(word);
        self.push(kind, self.at, start, is_key);
        self.at += word.len();
    }

    fn push(&mut self, kind: Kind, offset: usize, start: usize, is_key: bool) {
        let (text, next) = (start..self.tokens.texts.len(), self.tokens.list.len() + 1);
        self.tokens.list.push(Token { kind, is_key, offset, text, next });
        self.expect = if is_key { Expect::Colon } else { Expect::Separator };
        (self.comma, self.is_on_new_line) = (None, false);
    }

    fn close(&mut self) {
        self.repairs.extend(self.comma.map(|at| Repair::at(at, RepairKind::TrailingComma)));
        self.push(Kind::Close, self.at, self.tokens.texts.len(), false);
        self.at += 1;
        if let Some((opening, _)) = self.open.pop() {
            self.tokens.list[opening].next = self.tokens.list.len();
        }
    }

    fn repair(&mut self, kind: RepairKind) {
        self.repairs.push(Repair::at(self.at, kind));
    }

    fn broken<T>(&self, reason: &'static str) -> Result<T, Stop> {
        Err(Stop::Broken { offset: self.at, reason })
    }
}

/// Whether a comment or bare text says, like `// ... and 20 more`, that the answer is not all there.
fn is_omission(text: &str) -> bool {
    let text = text.trim_start_matches(['/', '*', '#', ' ']);
    ["...", "…", "etc.", "and so on"].iter().any(|start| text.starts_with(start)) || text == "etc"
}
