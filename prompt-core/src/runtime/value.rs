//! The borrowed view of data that templates compute with.

use super::printer::PrintFields;
use super::scratch::Scratch;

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
    /// Text, or the name of an enum's variant.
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
    /// The entries, sorted by key.
    fn entries<'a>(&'a self, scratch: &'a Scratch) -> &'a [(&'a str, Value<'a>)];
}

/// A struct, read by the indices of its shape's fields.
pub trait Record: PrintFields {
    /// The names of the fields.
    fn names(&self) -> &[&str];
    /// A field; absent past the end.
    fn field<'a>(&'a self, index: usize, scratch: &'a Scratch) -> Value<'a>;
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
            Self::Wide { .. } | Self::Record(_) => true,
        }
    }

    /// Reads `.name`: by `index` from a struct, by `name` from a map. Absence passes through.
    #[inline(always)]
    pub fn field(self, index: u32, name: &str, scratch: &'a Scratch) -> Self {
        match self {
            Self::Record(record) => record.field(index as usize, scratch),
            Self::Map(map) => Self::lookup(map, name, scratch),
            // A group from `groupby`, whose items have names. JSON's lists resolve to 0.
            Self::List(group) if index > 0 => group.item(index as usize - 1, scratch),
            _ => Self::Absent,
        }
    }

    pub(crate) fn lookup(map: &'a dyn Map, key: &str, scratch: &'a Scratch) -> Self {
        scratch.budget.read(key.len());
        map.lookup(key, scratch).filter(|found| !found.is_absent()).unwrap_or(Self::Absent)
    }

    #[inline]
    pub(crate) fn is_absent(self) -> bool {
        matches!(self, Self::Absent | Self::Json(JsonScalar::Null))
    }

    /// The value without the mark of having come from JSON.
    #[inline]
    pub(crate) fn plain(self) -> Self {
        match self {
            Self::Json(JsonScalar::Null) => Self::Absent,
            Self::Json(JsonScalar::Bool(flag)) => Self::Bool(flag),
            Self::Json(JsonScalar::Float(float)) => Self::Float(float),
            _ => self,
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

    /// The text, if this is text.
    #[inline]
    pub fn as_text(self) -> Option<&'a str> {
        if let Self::Text(text) = self { Some(text) } else { None }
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

    /// An integer, clamped to 64 bits.
    #[inline]
    pub(crate) fn int(self) -> Option<i64> {
        match self {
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
