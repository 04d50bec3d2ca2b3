//! Rendering JSON data.

use std::fmt;
use std::sync::Arc;

use prompt_core::base::diagnostic::quoted;
use prompt_core::dynamic::{Declaration, Fields};
use prompt_core::runtime::Layout;
use serde_json::Value;

use super::prompt::{DynamicPrompt, DynamicTemplate};
use crate::budget::fit;
use crate::{
    Budget, DataError, Diagnostic, DiagnosticKind, FitError, Fitted, Messages, RenderError, Syntax,
    ValidationError,
};

impl DynamicPrompt {
    /// A prompt with the fields of a JSON Schema, given as text or as the bytes of a file. It has no
    /// default body. A property that is not `required`, and has no `default`, is optional.
    ///
    /// # Errors
    /// If the schema does not describe an object, or is larger than 4 MiB or nested more than 64
    /// deep.
    pub fn from_json_schema(
        name: &str,
        schema: impl AsRef<[u8]>,
        syntax: Syntax,
    ) -> Result<Self, DataError> {
        Declaration::from_json_schema(name, schema.as_ref(), syntax)
            .map(|declaration| Self(Arc::new(declaration)))
    }

    /// The JSON Schema of its reply, if it has `reply = Type`.
    pub fn reply_schema(&self) -> Option<&Value> {
        self.0.reply.as_ref()
    }

    /// A JSON Schema (draft 2020-12) for the data that its templates render.
    pub fn json_schema(&self) -> Value {
        self.0.json_schema()
    }

    /// Data for previews: each field's `example`, or else a placeholder. It is the same each time.
    pub fn sample_data(&self) -> Value {
        self.0.sample()
    }
}

impl DynamicTemplate {
    /// Renders `data`, an object with the prompt's fields. Its keys match as names in templates do.
    /// A nested prompt is an object with its own fields.
    ///
    /// # Errors
    /// If the data does not fit the fields, or a limit is passed; or if the prompt comes from a
    /// manifest and the render calls a function of the application.
    pub fn render(&self, data: &Value) -> Result<String, DynamicError> {
        let (data, mut out) = (self.prompt.0.read_data(data)?, String::new());
        self.validated.render_into(&data, &mut out, &self.validated.scratch())?;
        self.require_real_results(&data).map(|()| out)
    }

    /// Renders `data` as chat messages.
    ///
    /// # Errors
    /// As for [`render`](Self::render).
    pub fn messages(&self, data: &Value) -> Result<Messages, DynamicError> {
        let data = self.prompt.0.read_data(data)?;
        let messages = self.validated.messages(&data, &self.validated.scratch())?;
        self.require_real_results(&data).map(|()| messages)
    }

    /// Renders `data` within `budget`, as [`Prompt::fit`](crate::Prompt::fit) does.
    ///
    /// # Errors
    /// As for [`render`](Self::render); or if it is too long even at its shortest.
    pub fn fit(&self, data: &Value, budget: &Budget) -> Result<Fitted, DynamicError> {
        let data = self.prompt.0.read_data(data)?;
        let fitted = fit(budget, &|| self.validated.scratch(), &|scratch| {
            self.validated.laid_out(&data, scratch, Layout::into_text_and_messages)
        });
        self.require_real_results(&data).and(fitted.map_err(Into::into))
    }

    /// Renders sample data, full, empty and with every variant of each enum with data, to catch a
    /// body that runs away whatever the data.
    ///
    /// # Errors
    /// A `rendering_failed` if a limit is passed, or if a field's type has no value to try.
    pub fn dry_run(&self) -> Result<(), ValidationError> {
        self.render_samples().map_err(|diagnostic| ValidationError::__new(vec![*diagnostic]))
    }

    fn render_samples(&self) -> Result<(), Box<Diagnostic>> {
        let samples = self.prompt.0.samples();
        let data = samples.iter().map(|sample| self.prompt.0.read_data(sample));
        let data = data.collect::<Result<Vec<_>, _>>().map_err(|error| {
            self.failure(
                format!("the dry run has no sample for the field `{}`", error.mistakes()[0].path()),
                "its type has no value, or only huge ones; make the field optional",
            )
        })?;
        // The further samples share one budget, so a dry run costs at most three renders.
        for group in [&data[..1], &data[1..2], &data[2..]] {
            let (scratch, mut out) = (self.validated.scratch(), String::new());
            for data in group {
                let rendered = self.validated.render_into(data, &mut out, &scratch);
                rendered.map_err(|error| error.diagnostic().clone())?;
            }
        }
        Ok(())
    }

    /// Only a preview may show a placeholder for the result of a function.
    fn require_real_results(&self, data: &Fields<'_>) -> Result<(), DynamicError> {
        let Some(name) = data.function_not_run() else { return Ok(()) };
        let diagnostic = self.failure(
            format!("the template calls `{}`, which only the application can run", quoted(name)),
            "render it in the application; a preview in the studio shows a placeholder instead",
        );
        Err(RenderError::__new(diagnostic).into())
    }

    fn failure(&self, message: String, help: &str) -> Diagnostic {
        let kind = DiagnosticKind::RenderingFailed;
        Diagnostic::__whole(kind, self.prompt.name(), message, help.to_owned())
    }
}

/// Why a [`DynamicTemplate`] did not render.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DynamicError {
    /// The data does not fit the prompt's fields.
    Data(DataError),
    /// A limit was passed, or a function of the application cannot run here.
    Render(RenderError),
    /// The least that can be sent is more than the budget: a [`FitError::OverBudget`].
    OverBudget(FitError),
}

impl From<DataError> for DynamicError {
    fn from(error: DataError) -> Self {
        Self::Data(error)
    }
}

impl From<RenderError> for DynamicError {
    fn from(error: RenderError) -> Self {
        Self::Render(error)
    }
}

impl From<FitError> for DynamicError {
    fn from(error: FitError) -> Self {
        match error {
            FitError::Render(error) => Self::Render(error),
            FitError::OverBudget { .. } => Self::OverBudget(error),
        }
    }
}

impl fmt::Display for DynamicError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Data(error) => error.fmt(f),
            Self::Render(error) => error.fmt(f),
            Self::OverBudget(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for DynamicError {}
