//! All that a prompt declares, apart from its data.

use crate::base::options::Options;
use crate::types::footprint::{FieldUse, Footprint};
use crate::types::shape::{Link, Shape};

/// Who may replace a prompt's template. Each level includes the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Overridable {
    /// Nobody.
    None,
    /// Whoever runs the application.
    Operator,
    /// Its users too.
    User,
}

impl Overridable {
    /// The name that `#[prompt(overrides = "..")]` takes.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Operator => "operator",
            Self::User => "user",
        }
    }
}

/// A prompt's declaration.
#[derive(Clone, Copy)]
pub struct Spec<'s> {
    /// The catalog name.
    pub name: &'s str,
    /// The catalog heading.
    pub group: Option<&'s str>,
    /// How bodies are read.
    pub options: Options,
    /// Who may replace the body.
    pub overrides: Overridable,
    /// The default body, normalized.
    pub body: &'s str,
    /// The name and normalized text of each partial that the default body uses.
    pub partials: &'s [(&'s str, &'s str)],
    /// The fields.
    pub root: Link<'s>,
    /// What the default body sends, for warning of an override that sends less.
    pub footprint: Footprint<&'s [FieldUse]>,
    /// The application's functions, in the order of the indices that `Record::call` takes.
    pub functions: &'s [Function<'s>],
    /// What runs them: a `runtime::data::Dispatch`, a type that this floor cannot name.
    pub code: Option<Code<'s>>,
    /// Gives the JSON Schema of its reply as text, and the value of its field `reply_format`.
    pub reply: Option<fn() -> (String, &'static str)>,
}

/// The code of an application's functions, with its type erased.
pub type Code<'s> = &'s (dyn std::any::Any + Sync);

/// A template can give arguments to only this many parameters of a [`Function`].
pub const MAX_PARAMETERS: usize = 16;

/// A function of the application, from `#[typed_prompt::functions]`.
#[derive(Clone, Copy)]
pub struct Function<'s> {
    /// The Rust name.
    pub name: &'s str,
    /// The name [folded](crate::base::names::fold) for matching.
    pub key: &'s str,
    /// The doc comment.
    pub description: &'s str,
    /// The parameters, in Rust's order.
    pub parameters: &'s [Parameter<'s>],
    /// Any shape. It is already untrusted if a parameter is, unless it is a boolean or a number.
    pub result: Shape<'s>,
}

/// One parameter of a [`Function`].
#[derive(Clone, Copy)]
pub struct Parameter<'s> {
    /// The Rust name.
    pub name: &'s str,
    /// `Text`, `Int`, `Float`, `Bool`, `Json` or `Untrusted(Text)`; or `Optional` and `List` of those.
    ///
    /// At run time `Text` takes an enum too, `Float` an integer, `Untrusted` plain text, `List` a set
    /// or a tuple, and `Json` any value. An argument that is left out at the end is absent.
    pub shape: Shape<'s>,
}
