//! Rules that the store, the sandbox and the command share with the library, so that each is
//! stated once. None of it is stable.

use std::borrow::Cow;

pub use prompt_core::base::diagnostic::{quoted, visible};
pub use prompt_core::base::names::{fold as field_key, is_prompt_name, prompt_key, split_variant};
use prompt_core::base::source::decode;
pub use prompt_core::base::source::most_encoded_bytes;
use prompt_core::dynamic::Declaration;
use prompt_core::interpret::validated::Validated;
use prompt_core::runtime::Structure;

pub use crate::overrides::claim::{Claim, Placement, Refusal, Ruling, claims};
pub use crate::overrides::snapshot::Override;
pub use crate::overrides::sources::{EXTENSIONS, Entry, FileName, files, read_template_file};
use crate::{DynamicPrompt, DynamicTemplate, Limits};

/// No larger file can hold a template within the default limits.
pub const MAX_TEMPLATE_FILE_BYTES: usize = most_encoded_bytes(&Limits::new());

/// Decodes a file as a template is decoded. The error calls it `noun`, and comes with its fix.
pub fn decode_file<'b>(noun: &str, bytes: &'b [u8]) -> Result<Cow<'b, str>, (String, String)> {
    // The caller has limited the size, and UTF-16 can grow by half.
    decode("", bytes, &Limits::new().body_bytes(bytes.len() * 2)).map_err(|cause| {
        let message = cause.message().replace("template", noun);
        (format!("line {}: {message}", cause.line()), cause.help().unwrap_or_default().to_owned())
    })
}

/// Whether a template has a role tag. Its output cannot tell: without one, it is one user message.
pub fn has_roles(template: &DynamicTemplate) -> bool {
    template.validated.structure() == Structure::Roles
}

/// What the editor service works on.
pub fn declaration(prompt: &DynamicPrompt) -> &Declaration {
    &prompt.0
}

/// A body that the editor service has checked against `prompt`.
pub fn template(prompt: &DynamicPrompt, validated: Validated) -> DynamicTemplate {
    DynamicTemplate { prompt: prompt.clone(), validated: validated.into() }
}
