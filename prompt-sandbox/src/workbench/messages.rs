//! From a set to the messages of a test run.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use typed_prompt::__tooling::has_roles;
use typed_prompt::{DynamicPrompt, Limits, Overrides, Prompter, Role};
use utoipa::ToSchema;

use super::chat::ChatMessage;
use super::json;
use super::set::{MAX_SET_BYTES, PromptSet};
use crate::check::{self, verdict};
use crate::error::{Code, Error, Result};
use crate::keys::UniqueKeys;

pub const PLACEHOLDER: &str = "{{USER_MESSAGE}}";
/// Of all that one request sends to the model.
pub const MAX_MESSAGE_BYTES: usize = 4 << 20;

/// `set` runs the set's own template, and `default` the catalog prompt's default on the same data.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Variant {
    #[default]
    Set,
    Default,
}

pub fn catalog_prompt<'o>(
    set: &PromptSet,
    overrides: &'o Overrides,
) -> Result<Option<&'o DynamicPrompt>> {
    let found = set.catalog_prompt.as_ref().map(|name| overrides.catalog().get(name));
    found.transpose().map_err(|error| Error::unknown_type(&error))
}

/// The check that an override meets when it is saved.
pub fn check(prompt: &DynamicPrompt, body: &str, limits: Limits) -> Result<()> {
    let found = verdict(prompt, body, limits, Vec::new());
    if found.valid { Ok(()) } else { Err(Error::invalid_body(found.diagnostics)) }
}

/// A plain set has no template, so it always passes.
pub fn check_set(set: &PromptSet, overrides: &Overrides) -> Result<()> {
    let prompt = catalog_prompt(set, overrides)?;
    prompt.map_or(Ok(()), |prompt| check(prompt, &set.system_prompt, overrides.limits()))
}

/// `prompter` has the overrides of any nested prompts.
pub fn for_test(
    set: &PromptSet,
    variant: Variant,
    overrides: &Overrides,
    prompter: &Prompter,
) -> Result<Vec<ChatMessage>> {
    let mut messages = match (catalog_prompt(set, overrides)?, variant) {
        (Some(prompt), Variant::Set) => {
            render(prompt, &set.system_prompt, set, overrides.limits(), prompter)?
        }
        (Some(prompt), Variant::Default) => {
            render(prompt, prompt.default_body(), set, overrides.limits(), prompter)?
        }
        (None, Variant::Set) => vec![ChatMessage::new("system", &set.system_prompt)],
        (None, Variant::Default) => {
            let message = "the set has no `catalog_prompt`, so no default; leave out `variant`";
            return Err(Error::bad_request(message));
        }
    };
    let script = set.test_script.as_deref().unwrap_or_default();
    messages.push(ChatMessage::new("user", user_message(&set.user_prompt, script)?));
    messages.retain(|message| !message.content.trim().is_empty());
    if messages.is_empty() {
        return Err(Error::bad_request(
            "there is nothing to send; write a prompt or a test script",
        ));
    }
    // Gemini, Anthropic and many chat templates refuse a request without a user message.
    if messages.iter().all(|message| message.role != "user")
        && let Some(last) = messages.iter_mut().rfind(|message| message.role == "system")
    {
        last.role = "user".to_owned();
    }
    within_limit(messages.iter().map(|message| message.content.len()).sum())?;
    Ok(messages)
}

fn user_message(wrapper: &str, script: &str) -> Result<String> {
    let places = wrapper.matches(PLACEHOLDER).count();
    within_limit(places.saturating_mul(script.len()))?;
    Ok(match places {
        0 if wrapper.trim().is_empty() => script.to_owned(),
        0 if script.trim().is_empty() => wrapper.to_owned(),
        0 => format!("{}\n\n{script}", wrapper.trim_end_matches(['\r', '\n'])),
        _ => wrapper.replace(PLACEHOLDER, script),
    })
}

fn within_limit(bytes: usize) -> Result<()> {
    if bytes <= MAX_MESSAGE_BYTES {
        return Ok(());
    }
    let most = MAX_MESSAGE_BYTES >> 20;
    let message = format!("the messages are over {most} MiB; shorten the prompts or the script");
    Err(Error::new(Code::TooLarge, message))
}

fn render(
    prompt: &DynamicPrompt,
    body: &str,
    set: &PromptSet,
    limits: Limits,
    prompter: &Prompter,
) -> Result<Vec<ChatMessage>> {
    check(prompt, body, limits)?;
    let data: Value = match set.test_data.as_deref().filter(|text| !text.trim().is_empty()) {
        None => prompt.sample_data(),
        Some(text) => {
            let fix = "write a JSON object with the prompt's fields, or nothing for sample data";
            let refuse = |fault| {
                Error::new(Code::InvalidData, format!("the test data is not JSON: {fault}"))
            };
            let once = "write each key once";
            json::read::<UniqueKeys>(text.as_bytes(), MAX_SET_BYTES, once).map_err(refuse)?;
            json::read(text.as_bytes(), MAX_SET_BYTES, fix).map_err(refuse)?
        }
    };
    let (template, rendered) = check::render(prompt, body, &data, limits, prompter)?;
    let is_one_user_message = rendered.len() == 1 && rendered[0].role() == Role::User;
    let has_roles = !is_one_user_message || has_roles(&template);
    let messages = rendered.into_iter().map(|message| {
        let role = if has_roles { message.role().as_str() } else { "system" };
        ChatMessage::new(role, message.to_string())
    });
    Ok(messages.collect())
}
