//! The borrowed view of data that templates compute with.

use super::message::{Media, Message};
use super::scratch::Scratch;
use crate::base::names::same_field;
use crate::types::shape::{Form, Tagging, Union};
use crate::types::spec::MAX_PARAMETERS;

/// A value in a running template.
///
/// It is `Copy` and borrows from the prompt or from the render's [`Scratch`]. In generated code the
/// variant is known after inlining, so the matches and the dynamic calls fold away.
#[derive(Clone, Copy)]
pub enum Value<'a> {
    /// `None`, or something that was not found.
    Absent,
    /// A boolean.
    Bool(bool),
    /// An integer that fits 64 signed bits.
    Int(i64),
    /// Any other integer. Two halves keep the value at three words.
    Wide {
        /// The sign.
        negative: bool,
        /// The upper half of the magnitude.
        high: u64,
        /// The lower half.
        low: u64,
    },
    /// A float.
    Float(f64),
    /// Text, or the name of a unit enum's variant.
    Text(&'a str),
    /// Text that prints only inside a fence.
    Untrusted(&'a str),
    /// A scalar that came from JSON and so prints as JSON.
    Json(JsonScalar),
    /// A sequence or tuple.
    List(&'a dyn List),
    /// A collection that must be put in order before its items are read.
    Set(&'a dyn Set),
    /// A map with text keys.
    Map(&'a dyn Map),
    /// A struct.
    Record(&'a dyn Record),
    /// An enum with data. It stands for its variant's name, except to field reads and JSON.
    Variant(&'a dyn Variant),
}

/// The JSON scalars that a template's own syntax would spell differently.
#[derive(Clone, Copy)]
pub enum JsonScalar {
    /// `null`.
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A number with a fraction or an exponent.
    Float(f64),
}

/// A sequence with random access.
pub trait List {
    /// The number of items.
    fn count(&self) -> usize;
    /// An item; absent past the end.
    fn item<'a>(&'a self, index: usize, scratch: &'a Scratch) -> Value<'a>;

    /// Makes an item in its place. A value that a dynamic call has returned is slow to copy at once:
    /// it is read in wider pieces than it was written in, which stalls the processor.
    #[inline]
    fn put_item<'a>(&'a self, index: usize, place: &mut Value<'a>, scratch: &'a Scratch) {
        *place = self.item(index, scratch);
    }
}

/// A collection without random access.
pub trait Set {
    /// The number of items.
    fn count(&self) -> usize;
    /// The items, in an order that is the same in every process.
    fn ordered<'a>(&'a self, scratch: &'a Scratch) -> &'a dyn List;
}

/// A map with text keys.
pub trait Map {
    /// The number of entries.
    fn count(&self) -> usize;
    /// The value of a key.
    fn lookup<'a>(&'a self, key: &str, scratch: &'a Scratch) -> Option<Value<'a>>;
    /// The entries, in an order that is the same in every process.
    fn entries<'a>(&'a self, scratch: &'a Scratch) -> &'a [(&'a str, Value<'a>)];
}

/// A struct, read by the indices of its shape's fields.
pub trait Record {
    /// The names of its own fields.
    fn names(&self) -> &[&str];

    /// A field, by the index that `Link::find` gives. Below the number of own fields, that is the
    /// own field at that position, whole even if it is flattened.
    fn field<'a>(&'a self, index: usize, scratch: &'a Scratch) -> Value<'a>;

    /// What is special about the own field at `index`.
    #[inline]
    fn placement(&self, _index: usize) -> Placement {
        Placement::PLAIN
    }

    /// Itself, if it is a message.
    fn __as_message(&self) -> Option<&Message> {
        None
    }

    /// Itself, if it is media.
    fn __as_media(&self) -> Option<&Media> {
        None
    }

    /// On a prompt, its own field at `index` as a token budget leaves it, if that has `shrink`.
    fn __shrunk<'a>(&'a self, _index: usize, _: &'a Scratch) -> Shrunk<'a> {
        Shrunk::NOTHING
    }

    /// On a prompt, runs the application's function at `index` of `Spec::functions`.
    fn call<'a>(&'a self, _index: usize, _arguments: &[Value<'a>], _: &'a Scratch) -> Value<'a> {
        Value::Absent
    }
}

/// A field that has `shrink`.
#[derive(Clone, Copy)]
pub struct Shrunk<'a> {
    /// What templates read.
    pub value: Value<'a>,
    /// How many items or characters a budget took from it.
    pub dropped: usize,
}

impl Shrunk<'_> {
    /// Stands for any other field.
    pub const NOTHING: Self = Self { value: Value::Absent, dropped: 0 };
}

/// What the runtime must know of a field when it has no shape to ask.
#[derive(Clone, Copy)]
pub struct Placement {
    /// Whether its entries stand in its place.
    pub is_flattened: bool,
    /// Whether JSON has it, with the value that it has now.
    pub is_in_json: bool,
    /// Whether reading it runs a function of the application.
    pub is_computed: bool,
    /// Whether it is a unit enum, which serde merges into an object as `"Name": null`.
    pub is_unit_enum: bool,
}

impl Placement {
    /// An ordinary field.
    pub const PLAIN: Self =
        Self { is_flattened: false, is_in_json: true, is_computed: false, is_unit_enum: false };
}

/// The current variant of an enum with data.
pub trait Variant {
    /// The name that templates see.
    fn name(&self) -> &str;

    /// Whether it has this name. Given a literal, a derived impl folds to a test of the
    /// discriminant, from which the compiler knows the variant in the reads that follow.
    fn is_named(&self, name: &str) -> bool {
        self.name() == name
    }

    /// What kind of data it has.
    fn form(&self) -> Form;

    /// Its data, whatever the tagging: no field, the one field `value`, or its named fields.
    fn data(&self) -> &dyn Record;

    /// The enum's tagging.
    #[inline]
    fn tagging(&self) -> Tagging<'_> {
        Tagging::External
    }

    /// Whether this variant is written without the enum's tagging.
    #[inline]
    fn is_untagged(&self) -> bool {
        false
    }

    /// All its data as one value; absent for a unit variant.
    #[inline]
    fn content<'a>(&'a self, scratch: &'a Scratch) -> Value<'a> {
        match self.form() {
            Form::Named => Value::Record(self.data()),
            Form::Unit | Form::Unnamed => self.data().field(0, scratch),
        }
    }

    /// Reads a field by its index in this variant's shape, or as [`Union::BY_NAME`] and
    /// [`Union::TAG`] say. A provided method is compiled for each enum, so the calls in it fold.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read<'a>(&'a self, index: u32, name: &str, scratch: &'a Scratch) -> Value<'a> {
        match (index, content_key(self)) {
            (Union::TAG, _) => Value::Text(self.name()),
            (Union::BY_NAME, _) => read_by_name(self, name, scratch),
            (_, Some(_)) => self.content(scratch),
            (1.., None) if self.form() == Form::Unnamed => {
                self.data().field(0, scratch).spread_field(index as usize - 1, scratch)
            }
            (_, None) => self.data().field(index as usize, scratch),
        }
    }
}

/// The key that holds the variant's data, if it is adjacently tagged.
#[inline]
fn content_key(variant: &(impl Variant + ?Sized)) -> Option<&str> {
    match variant.tagging() {
        Tagging::Adjacent { content, .. } if !variant.is_untagged() => Some(content),
        _ => None,
    }
}

#[inline(never)]
fn read_by_name<'a>(
    variant: &'a (impl Variant + ?Sized),
    name: &str,
    scratch: &'a Scratch,
) -> Value<'a> {
    if variant.tagging().key().is_some_and(|tag| same_field(tag, name)) {
        return Value::Text(variant.name());
    }
    let found = match content_key(variant) {
        Some(content) => same_field(content, name).then(|| variant.content(scratch)),
        None => find_field(variant.data(), name, scratch).or_else(|| match variant.form() {
            Form::Unnamed => find_field(variant.content(scratch).as_record()?, name, scratch),
            Form::Unit | Form::Named => None,
        }),
    };
    found.unwrap_or(Value::Absent)
}

/// The visible field of this name, as `Link::find` would find it.
fn find_field<'a>(record: &'a dyn Record, name: &str, scratch: &'a Scratch) -> Option<Value<'a>> {
    record.names().iter().enumerate().find_map(|(index, own_name)| {
        scratch.budget.charge(1);
        let is_named = same_field(own_name, name);
        if !record.placement(index).is_flattened {
            return is_named.then(|| record.field(index, scratch));
        }
        match record.field(index, scratch) {
            Value::Record(inner) => find_field(inner, name, scratch),
            Value::Absent => None,
            whole => is_named.then_some(whole),
        }
    })
}

/// A value prepared for arithmetic.
#[derive(Clone, Copy)]
pub(crate) enum Number {
    Int(i128),
    Float(f64),
}

impl Number {
    pub fn float(self) -> f64 {
        match self {
            Self::Int(int) => int as f64,
            Self::Float(float) => float,
        }
    }
}

impl<'a> Value<'a> {
    /// An integer of any size.
    #[inline]
    pub fn integer(negative: bool, magnitude: u128) -> Self {
        match u64::try_from(magnitude) {
            Ok(small) if negative && small <= 1 << 63 => Self::Int((small as i64).wrapping_neg()),
            Ok(small) if !negative && small < 1 << 63 => Self::Int(small as i64),
            _ => Self::Wide { negative, high: (magnitude >> 64) as u64, low: magnitude as u64 },
        }
    }

    #[inline]
    pub(crate) fn from_i128(int: i128) -> Self {
        Self::integer(int < 0, int.unsigned_abs())
    }

    #[inline]
    pub(crate) fn from_count(count: usize) -> Self {
        Self::Int(i64::try_from(count).unwrap_or(i64::MAX))
    }

    /// Whether `if` takes its first branch.
    #[inline(always)]
    pub fn is_true(self) -> bool {
        match self {
            Self::Absent | Self::Json(JsonScalar::Null) => false,
            Self::Bool(flag) | Self::Json(JsonScalar::Bool(flag)) => flag,
            Self::Int(int) => int != 0,
            Self::Float(float) | Self::Json(JsonScalar::Float(float)) => float != 0.0,
            Self::Text(text) | Self::Untrusted(text) => !text.is_empty(),
            Self::List(list) => list.count() != 0,
            Self::Set(set) => set.count() != 0,
            Self::Map(map) => map.count() != 0,
            Self::Wide { .. } | Self::Record(_) | Self::Variant(_) => true,
        }
    }

    /// Reads `.name`: by `index` from a struct or a variant, by `name` from a map. Absence passes
    /// through.
    #[inline(always)]
    pub fn field(self, index: u32, name: &str, scratch: &'a Scratch) -> Self {
        match self {
            Self::Record(record) => record.field(index as usize, scratch),
            Self::Variant(variant) => variant.read(index, name, scratch),
            Self::Map(map) => Self::lookup(map, name, scratch),
            // A group from `groupby`, whose items have names. JSON's lists resolve to 0.
            Self::List(group) if index > 0 => group.item(index as usize - 1, scratch),
            _ => Self::Absent,
        }
    }

    /// Whether it equals a literal, in a form that generated code can inline.
    #[inline(always)]
    pub fn equals_text(self, text: &str) -> bool {
        match self {
            Self::Text(own) => own == text,
            Self::Variant(variant) => variant.is_named(text),
            _ => false,
        }
    }

    /// [`Value::field`], for a value that is only compared: a tag stands as its enum.
    #[inline(always)]
    pub fn compared_field(self, index: u32, name: &str, scratch: &'a Scratch) -> Self {
        if index == Union::TAG { self } else { self.field(index, name, scratch) }
    }

    /// A field of the struct that a spread field holds; absent if it holds none.
    #[inline(always)]
    pub fn spread_field(self, index: usize, scratch: &'a Scratch) -> Self {
        match self {
            Self::Record(record) => record.field(index, scratch),
            _ => Self::Absent,
        }
    }

    /// On a prompt, runs one of the application's functions. Each argument comes with the position
    /// of its parameter.
    #[inline]
    pub fn apply(self, function: u32, arguments: &[(u32, Self)], scratch: &'a Scratch) -> Self {
        let (mut placed, mut count) = ([Self::Absent; MAX_PARAMETERS], 0);
        for &(position, value) in arguments {
            (placed[position as usize], count) = (value, count.max(position as usize + 1));
        }
        let call =
            |prompt: &'a dyn Record| prompt.call(function as usize, &placed[..count], scratch);
        self.as_record().map_or(Self::Absent, call)
    }

    /// On a prompt, the result of `dropped` for the field at `index`.
    #[inline]
    pub fn dropped(self, index: u32, scratch: &'a Scratch) -> Self {
        let dropped = |prompt: &'a dyn Record| prompt.__shrunk(index as usize, scratch).dropped;
        Self::from_count(self.as_record().map_or(0, dropped))
    }

    fn as_record(self) -> Option<&'a dyn Record> {
        if let Self::Record(record) = self { Some(record) } else { None }
    }

    /// The value of a key; absent also if it is JSON's `null`.
    pub(crate) fn lookup(map: &'a dyn Map, key: &str, scratch: &'a Scratch) -> Self {
        Self::entry(map, key, scratch).filter(|found| !found.is_absent()).unwrap_or(Self::Absent)
    }

    pub(crate) fn entry(map: &'a dyn Map, key: &str, scratch: &'a Scratch) -> Option<Self> {
        // A tree compares the key several times on each of its levels.
        let levels = map.count().max(1).ilog2() as usize / 5;
        scratch.budget.charge(levels + levels * key.len() / 128 + key.len() / 32);
        map.lookup(key, scratch)
    }

    #[inline]
    pub(crate) fn is_absent(self) -> bool {
        matches!(self, Self::Absent | Self::Json(JsonScalar::Null))
    }

    /// The value, or a variant's name in place of the variant.
    #[inline(always)]
    pub(crate) fn or_name(self) -> Self {
        if let Self::Variant(variant) = self { Self::Text(variant.name()) } else { self }
    }

    /// The value as it compares: without the mark of having come from JSON, and a variant as its name.
    #[inline]
    pub(crate) fn plain(self) -> Self {
        match self {
            Self::Json(JsonScalar::Null) => Self::Absent,
            Self::Json(JsonScalar::Bool(flag)) => Self::Bool(flag),
            Self::Json(JsonScalar::Float(float)) => Self::Float(float),
            _ => self.or_name(),
        }
    }

    /// The items, if this is a list or a set.
    #[inline(always)]
    pub(crate) fn list(self, scratch: &'a Scratch) -> Option<&'a dyn List> {
        match self {
            Self::List(list) => Some(list),
            Self::Set(set) => Some(set.ordered(scratch)),
            _ => None,
        }
    }

    /// Each item, at one step apiece; nothing if this is not a list or a set.
    pub(crate) fn each(self, scratch: &'a Scratch) -> impl Iterator<Item = Self> {
        let items = move |list: &'a dyn List| {
            (0..list.count())
                .map_while(move |at| scratch.budget.charge(1).then(|| list.item(at, scratch)))
        };
        self.list(scratch).into_iter().flat_map(items)
    }

    /// The text, if this is text or a variant.
    #[inline]
    pub fn as_text(self) -> Option<&'a str> {
        if let Self::Text(text) = self.or_name() { Some(text) } else { None }
    }

    /// The sign and magnitude of an integer.
    pub(crate) fn magnitude(self) -> Option<(bool, u128)> {
        match self {
            Self::Int(int) => Some((int < 0, int.unsigned_abs().into())),
            Self::Wide { negative, high, low } => {
                Some((negative, u128::from(high) << 64 | u128::from(low)))
            }
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn number(self) -> Option<Number> {
        match self.plain() {
            Self::Int(int) => Some(Number::Int(int.into())),
            Self::Float(float) => Some(Number::Float(float)),
            other => other.magnitude().map(|(negative, magnitude)| {
                Number::Int(match negative {
                    true => 0i128.saturating_sub_unsigned(magnitude),
                    false => 0i128.saturating_add_unsigned(magnitude),
                })
            }),
        }
    }

    /// The value where the check has promised an integer. `2 ** n` passes as one and is a float if
    /// `n` is negative, so a float is cut to its whole part.
    #[inline]
    pub(crate) fn whole(self) -> Self {
        if let Self::Float(float) = self { Self::from_i128(float as i128) } else { self }
    }

    /// An integer, clamped to 64 bits.
    #[inline]
    pub(crate) fn int(self) -> Option<i64> {
        match self.whole() {
            Self::Int(int) => Some(int),
            Self::Wide { negative, .. } => Some(if negative { i64::MIN } else { i64::MAX }),
            _ => None,
        }
    }

    /// An integer as a size or position: 0 if it is negative.
    #[inline]
    pub(crate) fn size(self) -> Option<usize> {
        self.int().map(|int| usize::try_from(int.max(0)).unwrap_or(usize::MAX))
    }
}

impl List for &[Value<'_>] {
    fn count(&self) -> usize {
        self.len()
    }

    fn item<'a>(&'a self, index: usize, _: &'a Scratch) -> Value<'a> {
        self.get(index).copied().unwrap_or(Value::Absent)
    }
}

/// A map that a render has made.
#[derive(Clone, Copy)]
pub(crate) struct Object<'a> {
    pub entries: &'a [(&'a str, Value<'a>)],
    /// The positions of the entries in the order of their keys; empty if they are in that order.
    pub by_key: &'a [usize],
}

impl Map for Object<'_> {
    fn count(&self) -> usize {
        self.entries.len()
    }

    fn lookup<'a>(&'a self, key: &str, _: &'a Scratch) -> Option<Value<'a>> {
        let at = match self.by_key {
            [] => self.entries.binary_search_by_key(&key, |entry| entry.0).ok()?,
            by_key => by_key[by_key.binary_search_by_key(&key, |&at| self.entries[at].0).ok()?],
        };
        Some(self.entries[at].1)
    }

    fn entries<'a>(&'a self, _: &'a Scratch) -> &'a [(&'a str, Value<'a>)] {
        self.entries
    }
}

impl Scratch {
    pub(crate) fn as_list<'a>(&'a self, items: &'a [Value<'a>]) -> &'a dyn List {
        self.keep(items)
    }

    /// Makes a list.
    pub fn list<'a>(&'a self, items: impl IntoIterator<Item = Value<'a>>) -> Value<'a> {
        Value::List(self.as_list(self.collect(items)))
    }

    /// Takes what was written to `out` since `start` back, as a value.
    pub fn capture(&self, out: &mut String, start: usize) -> Value<'_> {
        let text = self.copy(&out[start..]);
        out.truncate(start);
        Value::Text(text)
    }
}
