//! Uses a prompt that was read from a manifest or a JSON Schema.
//!
//! Both readers ignore keys that they do not know, so an input can bring a body to check under
//! `"x-body"`, and data to render under `"x-data"`.

use serde_json::Value;
use typed_prompt::{DynamicError, DynamicPrompt, Syntax};

use crate::promises::{LIMITS, Source, check_data_error, check_is_limit, check_output};

/// How many of a prompt's fields get a body of their own.
const FIELDS_TRIED: usize = 4;

pub fn exercise(prompt: &DynamicPrompt, input: &[u8]) {
    let document: Value = serde_json::from_slice(input).unwrap_or_default();
    let sample = prompt.sample_data();
    assert_eq!(sample, prompt.sample_data());

    let given = [prompt.default_body(), document["x-body"].as_str().unwrap_or("-")];
    let fields = prompt.fields();
    let made = fields.iter().take(FIELDS_TRIED).map(|field| as_json(field.path(), prompt.syntax()));
    for body in given.map(str::to_owned).into_iter().chain(made) {
        render(prompt, &body, [&sample, &document["x-data"]]);
    }
    check_schema(prompt, &sample);
}

/// A body that prints the field at `path`, or the list that it is in.
fn as_json(path: &str, syntax: Syntax) -> String {
    let path = path.split('[').next().unwrap_or(path);
    match syntax {
        Syntax::Jinja => format!("{{{{ {path}|tojson }}}}"),
        Syntax::Go => format!("{{{{json .{path}}}}}"),
        _ => format!("<<json .{path}>>"),
    }
}

fn render(prompt: &DynamicPrompt, body: &str, data: [&Value; 2]) {
    let source = Source { prompt, body: body.as_bytes() };
    let template = match prompt.validate_with(body, LIMITS) {
        Ok(template) => template,
        Err(error) => return source.check_refusal(&error),
    };
    template.warnings().iter().for_each(|warning| source.check_diagnostic(warning));
    if let Err(error) = template.dry_run() {
        assert_eq!(error.diagnostics()[0].kind().as_str(), "rendering_failed", "{error}");
    }
    for data in data {
        match template.render(data).and_then(|text| Ok((text, template.messages(data)?))) {
            Ok((text, messages)) => check_output(&text, &messages),
            Err(DynamicError::Data(error)) => check_data_error(&error),
            Err(DynamicError::Render(error)) if error.to_string().contains("application can run") => {}
            // The place can be in a nested prompt, so it is not looked for in this body.
            Err(DynamicError::Render(error)) => check_is_limit(&error),
            Err(other) => panic!("{other}"),
        }
    }
}

/// The prompt's own schema can be read, and takes the data that the prompt takes.
fn check_schema(prompt: &DynamicPrompt, sample: &Value) {
    let schema = prompt.json_schema().to_string();
    let copy = match DynamicPrompt::from_json_schema("copy", &schema, prompt.syntax()) {
        Ok(copy) => copy,
        Err(error) => {
            // A written schema spells out more than was read, so it can pass a limit.
            let message = error.mistakes()[0].message();
            let limits = ["more than", "larger than", "recursion limit"];
            return assert!(limits.iter().any(|limit| message.contains(limit)), "{error}{schema}");
        }
    };
    if let Ok(template) = prompt.validate_with("-", LIMITS)
        && template.render(sample).is_ok()
    {
        assert_eq!(copy.validate("-").unwrap().render(sample), Ok("-".to_owned()), "{schema}");
    }
}
