//! Checking and rendering a template that is not saved.

use serde::Serialize;
use serde_json::Value;
use typed_prompt::{DynamicError, DynamicPrompt, DynamicTemplate, Limits, Messages, Prompter};
use utoipa::ToSchema;

use crate::diagnostic::Diagnostic;
use crate::error::Result;

/// More than anyone reads in a browser, and little enough to hold many at once.
const PREVIEW_BYTES: usize = 1 << 20;

/// Whether a template passes the check of a save.
#[derive(Debug, Serialize, ToSchema)]
pub struct Validation {
    pub valid: bool,
    /// Its errors or, if it is valid, its warnings.
    pub diagnostics: Vec<Diagnostic>,
}

/// Checks and renders a template that is not saved, within the limit of a preview.
pub fn render(
    prompt: &DynamicPrompt,
    body: &str,
    data: &Value,
    limits: Limits,
    prompter: &Prompter,
) -> Result<(DynamicTemplate, Messages)> {
    within_limits(prompt, body, limits, |template| prompter.preview(template, data))
}

/// As [`render`], for any way to render.
pub fn within_limits<T>(
    prompt: &DynamicPrompt,
    body: &str,
    limits: Limits,
    render: impl Fn(&DynamicTemplate) -> std::result::Result<T, DynamicError>,
) -> Result<(DynamicTemplate, T)> {
    let template = prompt.validate_with(body, limits.output_bytes(PREVIEW_BYTES))?;
    let rendered = render(&template)?;
    // Limits cannot be read back, and an application's own may be the lower one.
    if limits != Limits::new() {
        render(&prompt.validate_with(body, limits)?)?;
    }
    Ok((template, rendered))
}

/// The store's own gate, with `errors` that were found beforehand.
pub fn verdict(
    prompt: &DynamicPrompt,
    body: &str,
    limits: Limits,
    mut errors: Vec<Diagnostic>,
) -> Validation {
    let checked = prompt.validate_with(body, limits);
    match checked.and_then(|template| template.dry_run().map(|()| template)) {
        Ok(template) if errors.is_empty() => {
            return Validation {
                valid: true,
                diagnostics: Diagnostic::warnings(template.warnings()),
            };
        }
        Ok(_) => {}
        Err(error) => errors.extend(Diagnostic::errors(error.diagnostics())),
    }
    Validation { valid: false, diagnostics: errors }
}
