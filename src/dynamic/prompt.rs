//! A prompt without its Rust type, and a body that passed its check.

use std::fmt;
use std::sync::Arc;

use prompt_core::dynamic::Declaration;
use prompt_core::interpret::validated::Validated;

use crate::{Diagnostic, FieldInfo, FunctionInfo, Limits, Overridable, Syntax, ValidationError};

/// A prompt without its Rust type: an entry of a [`Catalog`](crate::Catalog), or the fields of a
/// JSON Schema. Bodies meet the same check as with [`Prompt::validate`](crate::Prompt::validate).
/// It is cheap to clone.
#[derive(Clone)]
pub struct DynamicPrompt(pub(crate) Arc<Declaration>);

impl DynamicPrompt {
    /// The catalog name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// If this entry is a variant of a prompt, that variant: `claude` for `plan@claude`.
    pub fn variant(&self) -> Option<&str> {
        self.0.variant_name()
    }

    /// The entries of its variants.
    pub fn variants(&self) -> Vec<Self> {
        self.0.variants.iter().cloned().map(Self).collect()
    }

    /// The catalog heading.
    pub fn group(&self) -> Option<&str> {
        self.0.group.as_deref()
    }

    /// The doc comment.
    pub fn description(&self) -> &str {
        self.0.description()
    }

    /// The syntax of its default and of its overrides.
    pub fn syntax(&self) -> Syntax {
        self.0.options.syntax
    }

    /// Whether it has the `trim_blocks` attribute.
    pub fn trims_blocks(&self) -> bool {
        self.0.options.trim_blocks
    }

    /// Whether it has the `trim` attribute.
    pub fn trims(&self) -> bool {
        self.0.options.trim
    }

    /// Who may replace it.
    pub fn overridable(&self) -> Overridable {
        self.0.overrides
    }

    /// The compiled template's text; empty for a prompt from a JSON Schema.
    pub fn default_body(&self) -> &str {
        &self.0.body
    }

    /// The name and text of each partial that bodies may use.
    pub fn partials(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.partials.iter().map(|(name, text)| (name.as_str(), text.as_str()))
    }

    /// The fields in the order of their declaration, each followed by those inside it.
    pub fn fields(&self) -> Vec<FieldInfo> {
        self.0.fields()
    }

    /// The application's functions that bodies may call.
    pub fn functions(&self) -> Vec<FunctionInfo> {
        self.0.functions()
    }

    /// Checks a body with the default limits.
    ///
    /// # Errors
    /// With every independent mistake in it.
    pub fn validate(&self, body: impl AsRef<str>) -> Result<DynamicTemplate, ValidationError> {
        self.validate_with(body.as_ref(), Limits::new())
    }

    /// Checks text, or the bytes of a file, with your own limits.
    ///
    /// # Errors
    /// With every independent mistake in it, or with its encoding.
    pub fn validate_with(
        &self,
        body: impl AsRef<[u8]>,
        limits: Limits,
    ) -> Result<DynamicTemplate, ValidationError> {
        self.validate_as(self.name(), body, limits)
    }

    /// As [`validate_with`](Self::validate_with), with diagnostics that call the body `label`, such
    /// as the path of its file.
    ///
    /// # Errors
    /// As for `validate_with`.
    pub fn validate_as(
        &self,
        label: &str,
        body: impl AsRef<[u8]>,
        limits: Limits,
    ) -> Result<DynamicTemplate, ValidationError> {
        let validated = Arc::new(self.0.validate(label, body.as_ref(), limits)?);
        Ok(DynamicTemplate { prompt: self.clone(), validated })
    }

    /// Templates of prompts with one identity can stand in for each other.
    #[doc(hidden)]
    pub fn __identity(&self) -> u64 {
        self.0.id
    }
}

impl fmt::Debug for DynamicPrompt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DynamicPrompt").field("name", &self.name()).finish_non_exhaustive()
    }
}

/// A body that passed the check of a [`DynamicPrompt`]. It is cheap to clone.
#[derive(Clone)]
pub struct DynamicTemplate {
    pub(crate) prompt: DynamicPrompt,
    pub(crate) validated: Arc<Validated>,
}

impl DynamicTemplate {
    /// The body, without a byte order mark and with LF line ends.
    pub fn source(&self) -> &str {
        self.validated.source()
    }

    /// What is allowed but may not be meant, such as dropping a field that the default uses.
    pub fn warnings(&self) -> &[Diagnostic] {
        self.validated.warnings()
    }

    /// The bytes that it holds on the heap, apart from its prompt.
    #[doc(hidden)]
    pub fn __heap_bytes(&self) -> usize {
        size_of::<Validated>() + self.validated.heap_bytes()
    }
}

impl fmt::Debug for DynamicTemplate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DynamicTemplate")
            .field("prompt", &self.prompt.name())
            .finish_non_exhaustive()
    }
}
