//! The trait that `#[derive(Prompt)]` implements.

use crate::__private::{self, Capacity, Layout, Record, Scratch, Spec, Structure};
use crate::{Limits, Messages, PromptData, Template, ValidationError};

/// A struct with a template that was checked against it. Derive it; do not implement it by hand.
///
/// | On | `#[prompt(..)]` | Meaning |
/// |---|---|---|
/// | prompt | `path = ".."` or `source = ".."` | the file, from the crate's Cargo.toml; or inline text |
/// | prompt | `name = ".."`, `group = ".."` | its name (default: the type in snake_case) and heading |
/// | prompt | `syntax = "angle"`, `"go"`, `"jinja"` | default `angle`; `jinja` for `.j2`, `.jinja`, `.jinja2` |
/// | prompt | `trim_blocks` | a line that holds only a block tag leaves nothing behind |
/// | prompt | `trim` | trims the output |
/// | prompt | `overrides = "none"`, `"operator"`, `"user"` | the highest layer that may replace it |
/// | prompt, field | `allow_unused` | a field that the template never uses is no error |
/// | field | `required` | refuses a template in which the value never reaches the output |
/// | field | `skip` | hides it from every template |
/// | field | `display`, `json` | reads a foreign type through `Display` or `Serialize` |
/// | field | `example = ..` | the value shown in previews |
/// | field, variant | `rename = ".."` | the name that templates see |
/// | enum | `rename_all = ".."` | the same for every variant, with serde's conventions |
/// | any type | `crate = path` | for a renamed or re-exported dependency |
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a prompt",
    note = "add `#[derive(Prompt)]` and `#[prompt(path = \"…\")]` to the struct"
)]
pub trait Prompt: PromptData + Record + Sized {
    /// This type with every lifetime `'static`. It names the prompt whatever the data borrows.
    type Static: Prompt<Static = Self::Static>;

    #[doc(hidden)]
    const __SPEC: &'static Spec<'static>;

    #[doc(hidden)]
    const __STRUCTURE: Structure;

    #[doc(hidden)]
    fn __capacity() -> &'static Capacity;

    #[doc(hidden)]
    fn __write<'a>(&'a self, out: &mut String, layout: &mut Layout, scratch: &'a Scratch);

    /// Renders the compiled template.
    #[must_use]
    fn render(&self) -> String {
        let mut out = Self::__capacity().buffer();
        self.render_into(&mut out);
        Self::__capacity().learn(out.len());
        out
    }

    /// Appends what [`render`](Self::render) returns to `out`.
    #[inline]
    fn render_into(&self, out: &mut String) {
        __private::write(self, out, &Scratch::unlimited());
    }

    /// Renders the compiled template as chat messages. Without `role` tags, that is one user
    /// message.
    #[must_use]
    fn messages(&self) -> Messages {
        let (mut out, scratch) = (Self::__capacity().buffer(), Scratch::unlimited());
        let mut layout = Layout::for_messages(Self::__STRUCTURE, Self::__SPEC.options.trim);
        self.__write(&mut out, &mut layout, &scratch);
        Self::__capacity().learn(out.len());
        layout.into_messages(out, &scratch)
    }

    /// Checks a replacement for the template, in the same syntax and with the default limits.
    ///
    /// # Errors
    /// With every independent mistake in `body`.
    fn validate(body: impl AsRef<str>) -> Result<Template<Self::Static>, ValidationError> {
        Self::validate_with(body.as_ref(), Limits::new())
    }

    /// As [`validate`](Self::validate), with your own limits. `body` can be text, or the bytes of a
    /// file in UTF-8 or in UTF-16 with a byte order mark.
    ///
    /// # Errors
    /// With every independent mistake in `body`, or with its encoding.
    fn validate_with(
        body: impl AsRef<[u8]>,
        limits: Limits,
    ) -> Result<Template<Self::Static>, ValidationError> {
        Template::new(body.as_ref(), limits)
    }
}
