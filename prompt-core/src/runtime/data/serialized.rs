//! `#[prompt(json)]`: any `Serialize` type as JSON.
//!
//! serde_json reports each piece that it would write to a `Formatter`. This one builds values from
//! the pieces instead, which keeps serde_json's conventions and lets it stop at a depth.

use std::fmt::Write as _;
use std::io;

use serde::Serialize;
use serde_json::ser::{CharEscape, Formatter, Serializer};

use super::json::number_value;
use super::scalars::widen;
use super::{Adapter, AsJson};
use crate::runtime::{JsonScalar, Map, Scratch, Style, Value};
use crate::types::shape::Shape;

/// `Serialize` recurses on the thread's stack.
const MAX_DEPTH: usize = 128;

impl<T: Serialize + ?Sized> Adapter<T> for AsJson {
    const SHAPE: Shape<'static> = Shape::Json;

    /// A render cannot fail, so a value that does not serialize says so in its place.
    fn read<'a>(data: &'a T, scratch: &'a Scratch) -> Value<'a> {
        let mut tree = Tree { scratch, values: Vec::new(), open: Vec::new(), string: None };
        match data.serialize(&mut Serializer::with_formatter(io::sink(), &mut tree)) {
            Ok(()) => tree.values.pop().unwrap_or(Value::Json(JsonScalar::Null)),
            Err(error) => Value::Text(scratch.build(|out| write!(out, "[not JSON: {error}]"))),
        }
    }
}

struct Tree<'a> {
    scratch: &'a Scratch,
    /// Finished values; an open object's keys and values alternate.
    values: Vec<Value<'a>>,
    /// Where in `values` each open container starts.
    open: Vec<usize>,
    string: Option<String>,
}

impl<'a> Tree<'a> {
    fn add(&mut self, value: Value<'a>) -> io::Result<()> {
        match &mut self.string {
            // Numbers and booleans as map keys are written inside a string.
            Some(key) => key.push_str(value.text_in(Style::Go, self.scratch)),
            None => self.values.push(value),
        }
        if self.scratch.budget.charge(1) { Ok(()) } else { Err(io::Error::other("over the limit")) }
    }

    fn begin(&mut self) -> io::Result<()> {
        self.open.push(self.values.len());
        if self.open.len() > MAX_DEPTH {
            return Err(io::Error::other(format!("nested more than {MAX_DEPTH} deep")));
        }
        Ok(())
    }

    fn end(&mut self) -> Vec<Value<'a>> {
        self.values.split_off(self.open.pop().unwrap_or(0))
    }

    fn add_text(&mut self, json: &str) -> io::Result<()> {
        let parsed: serde_json::Value = serde_json::from_str(json)?;
        Ok(parsed.serialize(&mut Serializer::with_formatter(io::sink(), self))?)
    }
}

macro_rules! events {
    ($($name:ident($($argument:ident: $type:ty)?) => |$tree:ident| $body:expr;)+) => {$(
        fn $name<W: ?Sized + io::Write>(&mut self, _: &mut W $(, $argument: $type)?) -> io::Result<()> {
            let $tree = &mut **self;
            $body
        }
    )+};
}

impl Formatter for &mut Tree<'_> {
    events! {
        write_null() => |tree| tree.add(Value::Json(JsonScalar::Null));
        write_bool(flag: bool) => |tree| tree.add(Value::Json(JsonScalar::Bool(flag)));
        write_i8(int: i8) => |tree| tree.add(Value::Int(int.into()));
        write_i16(int: i16) => |tree| tree.add(Value::Int(int.into()));
        write_i32(int: i32) => |tree| tree.add(Value::Int(int.into()));
        write_i64(int: i64) => |tree| tree.add(Value::Int(int));
        write_i128(int: i128) => |tree| tree.add(Value::from_i128(int));
        write_u8(int: u8) => |tree| tree.add(Value::Int(int.into()));
        write_u16(int: u16) => |tree| tree.add(Value::Int(int.into()));
        write_u32(int: u32) => |tree| tree.add(Value::Int(int.into()));
        write_u64(int: u64) => |tree| tree.add(Value::integer(false, int.into()));
        write_u128(int: u128) => |tree| tree.add(Value::integer(false, int));
        write_f32(float: f32) => |tree| tree.add(Value::Json(JsonScalar::Float(widen(float))));
        write_f64(float: f64) => |tree| tree.add(Value::Json(JsonScalar::Float(float)));
        write_number_str(number: &str) => |tree| tree.add(number_value(&number.parse()?));
        write_raw_fragment(json: &str) => |tree| tree.add_text(json);
        begin_string() => |tree| {
            tree.string = Some(String::new());
            Ok(())
        };
        write_string_fragment(fragment: &str) => |tree| {
            tree.string.get_or_insert_default().push_str(fragment);
            Ok(())
        };
        write_char_escape(escape: CharEscape) => |tree| {
            tree.string.get_or_insert_default().push(unescape(escape));
            Ok(())
        };
        end_string() => |tree| {
            let text = tree.scratch.copy(&tree.string.take().unwrap_or_default());
            tree.add(Value::Text(text))
        };
        begin_array() => |tree| tree.begin();
        end_array() => |tree| {
            let items = tree.end();
            tree.add(tree.scratch.list(items))
        };
        begin_object() => |tree| tree.begin();
        end_object() => |tree| {
            let (scratch, flat) = (tree.scratch, tree.end());
            let pairs = flat.as_chunks::<2>().0.iter();
            let entries = scratch.collect(pairs.map(|&[key, value]| (key.text(scratch), value)));
            entries.sort_by_key(|entry| entry.0);
            tree.add(Value::Map(scratch.keep(SortedEntries(entries))))
        };
    }
}

fn unescape(escape: CharEscape) -> char {
    match escape {
        CharEscape::Quote => '"',
        CharEscape::ReverseSolidus => '\\',
        CharEscape::Solidus => '/',
        CharEscape::Backspace => '\u{8}',
        CharEscape::FormFeed => '\u{c}',
        CharEscape::LineFeed => '\n',
        CharEscape::CarriageReturn => '\r',
        CharEscape::Tab => '\t',
        CharEscape::AsciiControl(byte) => byte.into(),
    }
}

#[derive(Clone, Copy)]
struct SortedEntries<'a>(&'a [(&'a str, Value<'a>)]);

impl Map for SortedEntries<'_> {
    fn count(&self) -> usize {
        self.0.len()
    }

    fn lookup<'a>(&'a self, key: &str, _: &'a Scratch) -> Option<Value<'a>> {
        let found = self.0.binary_search_by_key(&key, |entry| entry.0);
        found.ok().map(|at| self.0[at].1)
    }

    fn entries<'a>(&'a self, _: &'a Scratch) -> &'a [(&'a str, Value<'a>)] {
        self.0
    }
}
