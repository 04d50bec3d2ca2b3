//! How a template is read.

/// How a template is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Syntax {
    /// Go's text/template between `<<` and `>>`.
    Angle,
    /// Go's text/template between `{{` and `}}`.
    Go,
    /// Jinja.
    Jinja,
}

impl Syntax {
    /// The name that `#[prompt(syntax = "..")]` takes.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Angle => "angle",
            Self::Go => "go",
            Self::Jinja => "jinja",
        }
    }

    /// The syntax of a file whose prompt names none.
    #[doc(hidden)]
    pub fn of_file(path: &str) -> Self {
        let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
        let is_jinja =
            ["j2", "jinja", "jinja2"].iter().any(|known| known.eq_ignore_ascii_case(extension));
        if is_jinja { Self::Jinja } else { Self::Angle }
    }

    /// What opens and closes a tag that prints.
    pub(crate) const fn delimiters(self) -> (&'static str, &'static str) {
        match self {
            Self::Angle => ("<<", ">>"),
            Self::Go | Self::Jinja => ("{{", "}}"),
        }
    }
}

/// The options that decide how a body is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    /// The syntax of the body and its partials.
    pub syntax: Syntax,
    /// Drop the indentation before a block tag and the newline after it.
    pub trim_blocks: bool,
    /// Trim the output.
    pub trim: bool,
}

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
