//! A serde `Serializer` that builds values, by serde_json's conventions.
//!
//! serde_json's own cannot be used: it does not tell a struct, whose fields keep their order, from
//! a map, whose entries are sorted so that every process renders the same text.

use serde::ser::{self, Error as _, Serialize};
use serde_json::Error;

use super::json::number_value;
use super::scalars::widen;
use crate::runtime::{Buffer, JsonScalar, Object, Scratch, Value};

/// `Serialize` recurses on the thread's stack.
const MAX_DEPTH: usize = 128;

/// serde_json passes a raw value, or a number of any precision, as a struct with a name like this
/// and the JSON text as its only field.
const RAW_JSON: &str = "$serde_json::private::";

const NULL: Value<'static> = Value::Json(JsonScalar::Null);

type Built<'a> = Result<Value<'a>, Error>;

/// Builds one value.
#[derive(Clone, Copy)]
pub struct ValueSerializer<'a> {
    scratch: &'a Scratch,
    /// How many containers are around the value.
    depth: usize,
}

impl<'a> ValueSerializer<'a> {
    pub(super) fn new(scratch: &'a Scratch) -> Self {
        Self { scratch, depth: 0 }
    }

    fn value(self, data: &(impl Serialize + ?Sized)) -> Built<'a> {
        match self.scratch.budget.charge(1) {
            true => data.serialize(self),
            false => Err(Error::custom("over the limit")),
        }
    }

    /// The serializer for what is inside a container.
    fn inside(self) -> Result<Self, Error> {
        match self.depth < MAX_DEPTH {
            true => Ok(Self { depth: self.depth + 1, ..self }),
            false => Err(Error::custom(format_args!("nested more than {MAX_DEPTH} deep"))),
        }
    }

    fn open(self, variant: Option<&'static str>) -> Result<Container<'a>, Error> {
        let inside = if variant.is_some() { self.inside()? } else { self }.inside()?;
        let (entries, key) = (Buffer::new(&self.scratch.budget), "");
        Ok(Container { inside, variant, entries, key, unsorted_from: 0, kind: Kind::Other })
    }

    fn object(self, entries: impl IntoIterator<Item = (&'a str, Value<'a>)>) -> Value<'a> {
        let (scratch, entries) = (self.scratch, &*self.scratch.collect(entries));
        let by_key = scratch.collect(0..entries.len());
        if scratch.budget.sort(by_key.len()) {
            by_key.sort_unstable_by_key(|&at| (entries[at].0, at));
        }
        Value::Map(scratch.keep(Object { entries, by_key }))
    }
}

macro_rules! methods {
    ($result:ty: $($method:ident($($argument:tt: $type:ty),*) => |$this:pat_param| $value:expr;)+) => {$(
        fn $method(self $(, $argument: $type)*) -> Result<$result, Error> {
            let $this = self;
            Ok($value)
        }
    )+};
}

impl<'a> ser::Serializer for ValueSerializer<'a> {
    type Ok = Value<'a>;
    type Error = Error;
    type SerializeSeq = Container<'a>;
    type SerializeTuple = Container<'a>;
    type SerializeTupleStruct = Container<'a>;
    type SerializeTupleVariant = Container<'a>;
    type SerializeMap = Container<'a>;
    type SerializeStruct = Container<'a>;
    type SerializeStructVariant = Container<'a>;

    methods! { Value<'a>:
        serialize_bool(flag: bool) => |_| Value::Json(JsonScalar::Bool(flag));
        serialize_i8(int: i8) => |_| Value::Int(int.into());
        serialize_i16(int: i16) => |_| Value::Int(int.into());
        serialize_i32(int: i32) => |_| Value::Int(int.into());
        serialize_i64(int: i64) => |_| Value::Int(int);
        serialize_i128(int: i128) => |_| Value::from_i128(int);
        serialize_u8(int: u8) => |_| Value::Int(int.into());
        serialize_u16(int: u16) => |_| Value::Int(int.into());
        serialize_u32(int: u32) => |_| Value::Int(int.into());
        serialize_u64(int: u64) => |_| Value::integer(false, int.into());
        serialize_u128(int: u128) => |_| Value::integer(false, int);
        serialize_f32(float: f32) => |_| float_value(widen(float));
        serialize_f64(float: f64) => |_| float_value(float);
        serialize_char(c: char) => |to| Value::Text(to.scratch.copy(c.encode_utf8(&mut [0; 4])));
        serialize_str(text: &str) => |to| Value::Text(to.scratch.copy(text));
        serialize_bytes(bytes: &[u8]) => |to| to.collect_seq(bytes)?;
        serialize_none() => |_| NULL;
        serialize_unit() => |_| NULL;
        serialize_unit_struct(_: &'static str) => |_| NULL;
        serialize_unit_variant(_: &'static str, _: u32, name: &'static str) => |_| Value::Text(name);
    }

    fn serialize_some<T: Serialize + ?Sized>(self, data: &T) -> Built<'a> {
        data.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        data: &T,
    ) -> Built<'a> {
        data.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        data: &T,
    ) -> Built<'a> {
        Ok(self.object([(name, self.inside()?.value(data)?)]))
    }

    methods! { Container<'a>:
        serialize_seq(_: Option<usize>) => |to| to.open(None)?;
        serialize_tuple(_: usize) => |to| to.open(None)?;
        serialize_tuple_struct(_: &'static str, _: usize) => |to| to.open(None)?;
        serialize_tuple_variant(_: &'static str, _: u32, name: &'static str, _: usize)
            => |to| to.open(Some(name))?;
        serialize_struct_variant(_: &'static str, _: u32, name: &'static str, _: usize)
            => |to| to.open(Some(name))?;
    }

    fn serialize_map(self, length: Option<usize>) -> Result<Container<'a>, Error> {
        let kind = if length.is_none() { Kind::MapOrFlattened } else { Kind::Other };
        Ok(Container { kind, ..self.open(None)? })
    }

    fn serialize_struct(self, name: &'static str, _: usize) -> Result<Container<'a>, Error> {
        let kind = if name.starts_with(RAW_JSON) { Kind::RawJson } else { Kind::Other };
        Ok(Container { kind, ..self.open(None)? })
    }
}

fn float_value(float: f64) -> Value<'static> {
    if float.is_finite() { Value::Json(JsonScalar::Float(float)) } else { NULL }
}

/// A list or an object that is being built.
pub struct Container<'a> {
    inside: ValueSerializer<'a>,
    /// The variant whose data this is.
    variant: Option<&'static str>,
    /// A list's items have empty keys.
    entries: Buffer<'a, (&'a str, Value<'a>)>,
    /// The key whose value comes next.
    key: &'a str,
    /// The entries from here on came from a map, and are still to be sorted.
    unsorted_from: usize,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// serde passes a struct with a `flatten` field as a map of unknown length.
    MapOrFlattened,
    RawJson,
    Other,
}

impl<'a> Container<'a> {
    fn push(&mut self, key: &'a str, data: &(impl Serialize + ?Sized)) -> Result<(), Error> {
        self.entries.push((key, self.inside.value(data)?));
        Ok(())
    }

    /// Adds an entry that keeps its place.
    fn push_field(&mut self, key: &'a str, data: &(impl Serialize + ?Sized)) -> Result<(), Error> {
        self.sort_map_entries();
        self.unsorted_from = self.entries.len() + 1;
        self.push(key, data)
    }

    fn sort_map_entries(&mut self) {
        // An entry that the budget refused is missing.
        let unsorted = self.entries.get_mut(self.unsorted_from..).unwrap_or_default();
        unsorted.sort_by_key(|entry| entry.0);
    }

    fn list(self) -> Built<'a> {
        Ok(self.in_variant(self.inside.scratch.list(self.entries.iter().map(|entry| entry.1))))
    }

    fn object(mut self) -> Built<'a> {
        if let (Kind::RawJson, [(_, Value::Text(json))]) = (self.kind, &self.entries[..]) {
            return match serde_json::from_str(json)? {
                serde_json::Value::Number(number) => Ok(number_value(&number)),
                parsed => self.inside.value(&parsed),
            };
        }
        self.sort_map_entries();
        Ok(self.in_variant(self.inside.object(self.entries.iter().copied())))
    }

    fn in_variant(&self, data: Value<'a>) -> Value<'a> {
        self.variant.map_or(data, |name| self.inside.object([(name, data)]))
    }
}

macro_rules! containers {
    ($($name:ident::$method:ident($($key:ident)?) => |$this:ident, $data:ident| $add:expr, $end:ident;)+) => {$(
        impl<'a> ser::$name for Container<'a> {
            type Ok = Value<'a>;
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? $data: &T) -> Result<(), Error> {
                let $this = self;
                $add
            }

            fn end(self) -> Built<'a> {
                self.$end()
            }
        }
    )+};
}

containers! {
    SerializeSeq::serialize_element() => |list, data| list.push("", data), list;
    SerializeTuple::serialize_element() => |list, data| list.push("", data), list;
    SerializeTupleStruct::serialize_field() => |list, data| list.push("", data), list;
    SerializeTupleVariant::serialize_field() => |list, data| list.push("", data), list;
    SerializeStruct::serialize_field(key) => |object, data| object.push_field(key, data), object;
    SerializeStructVariant::serialize_field(key) => |object, data| object.push_field(key, data), object;
}

impl<'a> ser::SerializeMap for Container<'a> {
    type Ok = Value<'a>;
    type Error = Error;

    fn serialize_key<K: Serialize + ?Sized>(&mut self, key: &K) -> Result<(), Error> {
        self.key = match self.inside.value(key)? {
            Value::List(_) | Value::Map(_) | Value::Json(JsonScalar::Null) => {
                return Err(Error::custom("key must be a string"));
            }
            scalar => scalar.text(self.inside.scratch),
        };
        Ok(())
    }

    fn serialize_value<V: Serialize + ?Sized>(&mut self, data: &V) -> Result<(), Error> {
        self.push(self.key, data)
    }

    fn serialize_entry<K, V>(&mut self, key: &K, data: &V) -> Result<(), Error>
    where
        K: Serialize + ?Sized,
        V: Serialize + ?Sized,
    {
        self.serialize_key(key)?;
        // A field's name comes as a bare `str`, behind a wide pointer. No map has unsized keys.
        let is_field = self.kind == Kind::MapOrFlattened && size_of::<&K>() == size_of::<&str>();
        if is_field { self.push_field(self.key, data) } else { self.serialize_value(data) }
    }

    fn end(self) -> Built<'a> {
        self.object()
    }
}
