//! The trait that `#[derive(Prompt)]` implements, and the checked replacement for its template.
//! Each names the other in its signatures, so they share a file.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use prompt_core::interpret::validate::validate;
use prompt_core::interpret::validated::Validated;
use prompt_core::runtime::{Layout, Record, Scratch, Structure};
use prompt_core::types::spec::Spec;

use crate::budget::fit;
use crate::capacity::Capacity;
use crate::{
    Budget, Diagnostic, FitError, Fitted, Limits, Messages, PromptData, RenderError,
    ValidationError,
};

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
/// | prompt | `variant(name = "..", path = "..")` | another template, for [`with_variant`](crate::Prompter::with_variant); or with `source`, or with neither to start as the same text |
/// | prompt | `functions = Type` | the [functions](macro@crate::functions) that its templates can call |
/// | prompt | `reply = Type` | adds `parse_reply` and the required field `reply_format`; needs the feature `reply` |
/// | prompt | `native_reply` | `reply_format` is not required, as the provider is given the schema |
/// | prompt, field | `allow_unused` | a field that the template never uses is no error |
/// | field | `required` | refuses a template in which the value never reaches the output |
/// | field | `required = "always"` | refuses one that does not print it whole on every path |
/// | field | `volatile` | refuses a template in which it affects a message up to the last `cache` |
/// | field | `shrink(keep = "first", order = 1, min = 0, step = 1)` | lets [`fit`](Self::fit) cut it |
/// | field | `skip` | hides it from every template |
/// | field | `display`, `json` | reads a foreign type through `Display` or `Serialize` |
/// | field | `with = function` | reads what the function returns for it |
/// | field | `flatten` | reads its fields as those of its owner |
/// | field | `example = ..` | the value shown in previews |
/// | field, variant | `rename = ".."` | the name that templates see |
/// | any type | `rename_all = ".."` | the same for every field or variant, with serde's conventions |
/// | any type | `serde`, `serde = false` | follows serde's attributes, or ignores them without a warning |
/// | struct | `computed(method, ..)` | reads methods that take `&self` as fields |
/// | any type | `crate = path` | for a renamed or re-exported dependency |
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a prompt",
    note = "add `#[derive(Prompt)]` and `#[prompt(path = \"prompts/name.tmpl\")]` to the struct"
)]
pub trait Prompt: PromptData + Record + Sized {
    /// This type with every lifetime `'static`. It names the prompt whatever the data borrows.
    type Static: Prompt<Static = Self::Static>;

    #[doc(hidden)]
    const __SPEC: &'static Spec<'static>;

    #[doc(hidden)]
    const __STRUCTURE: Structure;

    #[doc(hidden)]
    const __VARIANT_STRUCTURES: &'static [Structure] = &[];

    #[doc(hidden)]
    fn __capacity() -> &'static Capacity;

    #[doc(hidden)]
    fn __write<'a>(&'a self, out: &mut String, layout: &mut Layout, scratch: &'a Scratch);

    #[doc(hidden)]
    fn __write_variant<'a>(&'a self, _: usize, _: &mut String, _: &mut Layout, _: &'a Scratch) {}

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
        write(self, None, out, &Scratch::unlimited());
    }

    /// Renders the compiled template as chat messages. Without `role` tags, that is one user
    /// message.
    #[must_use]
    fn messages(&self) -> Messages {
        let scratch = Scratch::unlimited();
        let (layout, out) = lay_out(self, None, &scratch);
        layout.into_messages(out, &scratch)
    }

    /// Renders the compiled template within `budget`, cutting the fields that have `shrink` no more
    /// than it must. It renders several times, so computed fields run more than once.
    ///
    /// # Errors
    /// If it is too long even with each of those fields at its `min`.
    fn fit(&self, budget: &Budget) -> Result<Fitted, FitError> {
        fit(budget, &Scratch::unlimited, &|scratch| {
            let (layout, out) = lay_out(self, None, scratch);
            Ok(layout.into_text_and_messages(out, scratch))
        })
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

/// Runs the compiled default, or the variant at this index, in the layout that `begin` makes.
#[inline]
pub(crate) fn run<P: Prompt>(
    prompt: &P,
    variant: Option<usize>,
    out: &mut String,
    scratch: &Scratch,
    begin: impl FnOnce(Structure, bool) -> Layout,
) -> Layout {
    // The first test is of a constant, so a prompt without variants has no branch here.
    let variant = variant.filter(|_| !P::__VARIANT_STRUCTURES.is_empty());
    let structure = variant.map_or(P::__STRUCTURE, |at| P::__VARIANT_STRUCTURES[at]);
    let mut layout = begin(structure, P::__SPEC.options.trim);
    match variant {
        None => prompt.__write(out, &mut layout, scratch),
        Some(at) => prompt.__write_variant(at, out, &mut layout, scratch),
    }
    layout
}

/// Appends a compiled prompt's output.
#[inline]
pub(crate) fn write<P: Prompt>(
    prompt: &P,
    variant: Option<usize>,
    out: &mut String,
    scratch: &Scratch,
) {
    let origin = out.len();
    run(prompt, variant, out, scratch, |structure, trim| Layout::new(structure, trim, origin))
        .finish(out, scratch);
}

/// A compiled prompt's output, and its messages with the last one still open.
#[inline]
pub(crate) fn lay_out<P: Prompt>(
    prompt: &P,
    variant: Option<usize>,
    scratch: &Scratch,
) -> (Layout, String) {
    let mut out = P::__capacity().buffer();
    let layout = run(prompt, variant, &mut out, scratch, Layout::for_messages);
    P::__capacity().learn(out.len());
    (layout, out)
}

/// A checked replacement for the template of the prompt `P`, from [`Prompt::validate`].
///
/// It is `Send + Sync` and cheap to clone. It renders a `P` of any lifetime, without copying it.
pub struct Template<P> {
    shared: Arc<Shared>,
    prompt: PhantomData<fn(P) -> P>,
}

struct Shared {
    validated: Validated,
    capacity: Capacity,
}

impl<P: Prompt> Template<P> {
    fn new(body: &[u8], limits: Limits) -> Result<Self, ValidationError> {
        let validated = validate(P::__SPEC, P::__SPEC.name, body, limits)?;
        let capacity = Capacity::new(validated.source().len());
        Ok(Self { shared: Arc::new(Shared { validated, capacity }), prompt: PhantomData })
    }

    /// Renders `prompt` with this template.
    ///
    /// # Errors
    /// Only if the output or the work passes the [`Limits`].
    pub fn render(&self, prompt: &impl Prompt<Static = P>) -> Result<String, RenderError> {
        let mut out = self.shared.capacity.buffer();
        self.render_into(prompt, &mut out)?;
        self.shared.capacity.learn(out.len());
        Ok(out)
    }

    /// Appends what [`render`](Self::render) returns to `out`.
    ///
    /// # Errors
    /// As for `render`. `out` is then as it was.
    pub fn render_into(
        &self,
        prompt: &impl Prompt<Static = P>,
        out: &mut String,
    ) -> Result<(), RenderError> {
        let validated = &self.shared.validated;
        validated.render_into(prompt, out, &validated.scratch())
    }

    /// Renders `prompt` with this template as chat messages.
    ///
    /// # Errors
    /// As for [`render`](Self::render).
    pub fn messages(&self, prompt: &impl Prompt<Static = P>) -> Result<Messages, RenderError> {
        let validated = &self.shared.validated;
        validated.messages(prompt, &validated.scratch())
    }

    /// As [`Prompt::fit`], with this template.
    ///
    /// # Errors
    /// If it is too long even at its shortest, or passes the [`Limits`] before it fills the budget.
    pub fn fit(
        &self,
        prompt: &impl Prompt<Static = P>,
        budget: &Budget,
    ) -> Result<Fitted, FitError> {
        let validated = &self.shared.validated;
        fit(budget, &|| validated.scratch(), &|scratch| {
            validated.laid_out(prompt, scratch, Layout::into_text_and_messages)
        })
    }

    /// What is allowed but may not be meant, such as dropping a field that the default uses.
    pub fn warnings(&self) -> &[Diagnostic] {
        self.shared.validated.warnings()
    }

    /// The body, without a byte order mark and with LF line ends.
    pub fn source(&self) -> &str {
        self.shared.validated.source()
    }
}

impl<P> Clone for Template<P> {
    fn clone(&self) -> Self {
        Self { shared: Arc::clone(&self.shared), prompt: PhantomData }
    }
}

impl<P: Prompt> fmt::Debug for Template<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Template").field("prompt", &P::__SPEC.name).finish_non_exhaustive()
    }
}
