//! What lowering sees at an editor's cursor.
//!
//! The editor writes [`PROBE`] where the name at the cursor is. Lowering then reads it like any
//! field, and so has the variables, guards and narrowing of that very place.

use crate::types::StepId;

/// A name that no field has. It is the same when folded.
pub(crate) const PROBE: &str = "typedpromptcursor";

/// One reading of the probe. A macro or a partial has one for each use.
#[derive(Default)]
pub(crate) struct Sighting<'a> {
    /// The value that it is a field of, unless that has no type.
    pub of: Option<StepId>,
    /// Those of that value's fields that a guard has narrowed, by their folded names.
    pub guarded: Vec<(&'a str, StepId)>,
    /// The variables, innermost first; or the names in a loop, a namespace or an imported file.
    pub names: Vec<(&'a str, Meaning)>,
    /// The Go style's `$`.
    pub dollar: Option<StepId>,
}

#[derive(Clone, Copy)]
pub(crate) enum Meaning {
    /// Without a step if it has no type.
    Value(Option<StepId>),
    Macro,
    /// `loop`, a namespace or an imported file.
    Names,
}
