//! Sets of broad types, in which functions state what they take.

pub type Classes = u32;

pub const TEXT: Classes = 1;
pub const INT: Classes = 1 << 1;
pub const FLOAT: Classes = 1 << 2;
pub const BOOL: Classes = 1 << 3;
pub const LIST: Classes = 1 << 4;
pub const MAP: Classes = 1 << 5;
pub const STRUCT: Classes = 1 << 6;
pub const JSON: Classes = 1 << 7;
pub const UNTRUSTED: Classes = 1 << 8;
/// Rendered text with a fence inside, which cutting or replacing could break.
pub const SEALED: Classes = 1 << 9;
/// Not a type: a parameter that has it takes a value that may be absent.
pub const ABSENT: Classes = 1 << 10;
/// Not a type: a parameter that has it takes an inline `if` without `else`, as nothing.
pub const OMITTED: Classes = 1 << 11;

pub const NUMBER: Classes = INT | FLOAT;
pub const TEXTUAL: Classes = TEXT | JSON;
pub const SCALAR: Classes = TEXTUAL | NUMBER | BOOL;
pub const FENCED: Classes = UNTRUSTED | SEALED;
pub const COMPOSITE: Classes = LIST | MAP | STRUCT;
pub const ANY: Classes = SCALAR | COMPOSITE | FENCED | ABSENT;
