//! A replacement template that passed the check.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use prompt_core::interpret::validate::validate;
use prompt_core::interpret::validated::Validated;

use crate::__private::Capacity;
use crate::{Diagnostic, Limits, Messages, Prompt, RenderError, ValidationError};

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
    pub(crate) fn new(body: &[u8], limits: Limits) -> Result<Self, ValidationError> {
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
