//! The providers' own structured-output settings.

mod json;
mod settings;
mod subset;

pub use json::OutputSetting;
pub use settings::{anthropic, gemini, openai, responses};
