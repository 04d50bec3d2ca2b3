//! Sets of broad types, in which functions state what they take.

/// A set of the bits below.
pub type Classes = u32;

/// Text, or an enum.
pub const TEXT: Classes = 1;
/// An integer.
pub const INT: Classes = 1 << 1;
/// A float.
pub const FLOAT: Classes = 1 << 2;
/// A boolean.
pub const BOOL: Classes = 1 << 3;
/// A list, a set or a tuple.
pub const LIST: Classes = 1 << 4;
/// A map.
pub const MAP: Classes = 1 << 5;
/// A struct.
pub const STRUCT: Classes = 1 << 6;
/// JSON of unknown structure.
pub const JSON: Classes = 1 << 7;
/// Text that prints only inside a fence.
pub const UNTRUSTED: Classes = 1 << 8;
/// Rendered text with a fence inside, which cutting or replacing could break.
pub const SEALED: Classes = 1 << 9;
/// Not a type: a parameter that has it takes a value that may be absent.
pub const ABSENT: Classes = 1 << 10;
/// Not a type: a parameter that has it takes an inline `if` without `else`, as nothing.
pub const OMITTED: Classes = 1 << 11;

/// Marks text that is an enum with data, which has more in it than its name. Whatever takes text
/// takes it too.
pub const VARIANT: Classes = 1 << 12;

/// An integer or a float.
pub const NUMBER: Classes = INT | FLOAT;
/// What passes as text.
pub const TEXTUAL: Classes = TEXT | JSON;
/// What prints as it is.
pub const SCALAR: Classes = TEXTUAL | NUMBER | BOOL;
/// What prints with a fence.
pub const FENCED: Classes = UNTRUSTED | SEALED;
/// What cannot be printed.
pub const COMPOSITE: Classes = LIST | MAP | STRUCT;
/// Every value, and absence.
pub const ANY: Classes = SCALAR | COMPOSITE | FENCED | ABSENT;
