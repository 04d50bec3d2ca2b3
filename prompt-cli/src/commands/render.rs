//! `render`: what the model would get.

use std::path::Path;

use typed_prompt::__tooling::{is_prompt_name, split_variant};
use typed_prompt::{Budget, DynamicError, DynamicPrompt, Messages, Tokenizer};

use crate::args::{Provider, Render};
use crate::failure::{Failure, Outcome, Result};
use crate::fields::{NAME_THE_PROMPT, Prompts};
use crate::output::{Output, visible_json};
use crate::terminal::{say, visible};
use crate::{data, input};

pub fn run(args: &Render) -> Result<Outcome> {
    let prompts = Prompts::load(&args.from)?;
    let (path, label) = (&args.template, visible(&input::label(&args.template)));
    let file = path.extension().and_then(|_| path.canonicalize().ok());
    let sources = if file.is_some() { prompts.sources(&args.from) } else { Vec::new() };
    let (prompt, template) = match sources.iter().find(|source| Some(source.file()) == file) {
        Some(source) => (&source.prompt, source.validate(&label, &prompts.read(path)?)),
        None => {
            let (prompt, body) = choose(&prompts, path)?;
            (prompt, prompt.validate_as(&label, body, prompts.limits()))
        }
    };
    let template = template.map_err(Failure::in_template)?;
    let (data, origin) = match &args.data {
        Some(path) => (data::read(path, args.data_format)?, input::label(path)),
        None => (prompt.sample_data(), "the sample data".to_owned()),
    };
    let explain = |error| match error {
        DynamicError::Data(error) => Failure::in_file(&origin, &error).into_finding(),
        DynamicError::OverBudget(error) => Failure::explained(error).into_finding(),
        other => Failure::in_template(other),
    };
    let budget = args.budget.map(|tokens| Budget::new(tokens, Tokenizer::o200k()));
    let fitted = budget.map(|budget| template.fit(&data, &budget)).transpose().map_err(explain)?;
    if let Some(fitted) = &fitted {
        fitted.cuts().iter().for_each(|cut| say(&visible(&cut.to_string())));
        say(&format!("tokens: {}", fitted.tokens()));
    }
    let text = if args.messages || args.provider.is_some() {
        let messages =
            fitted.map_or_else(|| template.messages(&data), |all| Ok(all.into_messages()));
        let messages = messages.map_err(explain)?;
        let json = to_json(&messages, args.provider)
            .map_err(|error| Failure::explained(error).into_finding())?;
        visible_json(Ok(json))? + "\n"
    } else {
        fitted
            .map_or_else(|| template.render(&data), |all| Ok(all.text().to_owned()))
            .map_err(explain)?
    };
    Output::exact().write(text)?;
    Ok(Outcome::Fine)
}

fn to_json(messages: &Messages, provider: Option<Provider>) -> serde_json::Result<String> {
    match provider {
        None => serde_json::to_string_pretty(messages),
        Some(Provider::Openai) => serde_json::to_string_pretty(&messages.openai()),
        Some(Provider::Responses) => serde_json::to_string_pretty(&messages.responses()),
        Some(Provider::Anthropic) => serde_json::to_string_pretty(&messages.anthropic()),
        Some(Provider::Gemini) => serde_json::to_string_pretty(&messages.gemini()),
    }
}

/// A name has no `.` or `/`, so what it means never depends on the files that happen to be here.
fn choose<'p>(prompts: &'p Prompts, target: &Path) -> Result<(&'p DynamicPrompt, Vec<u8>)> {
    let name = target.to_str().filter(|name| {
        let (prompt, variant) = split_variant(name);
        is_prompt_name(prompt) && variant.is_none_or(is_prompt_name)
    });
    if let (Prompts::ByName(catalog), Some(name)) = (prompts, name) {
        let prompt = catalog.get(name).map_err(|error| {
            let advice = format!("for the file of that name, write `./{name}`; ");
            Failure::unknown_prompt(&error, if target.is_file() { &advice } else { "" })
        })?;
        return Ok((prompt, prompt.default_body().into()));
    }
    prompts.require_name(target)?;
    let body = prompts.read(target)?;
    let prompt = prompts
        .for_file(target)
        .map_err(|error| Failure::unknown_prompt(&error, NAME_THE_PROMPT))?;
    Ok((prompt, body))
}
