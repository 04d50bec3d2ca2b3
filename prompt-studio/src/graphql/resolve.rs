//! The root fields, as calls to the service.

use std::sync::Arc;

use async_graphql::dynamic::ResolverContext;
use async_graphql::{ErrorExtensions, Value};
use serde_json::{Value as Json, json};
use typed_prompt::DynamicPrompt;

use crate::Caller;
use crate::error::{Code, Error, Result};
use crate::service::model::{Summary, Validation};
use crate::service::{Draft, Editor, Service, Viewer};

/// What a request's resolvers share.
pub struct Call {
    pub service: Arc<Service>,
    pub caller: Caller,
}

#[derive(Clone, Copy)]
pub enum Root {
    Settings,
    Validate,
    Create,
    Update,
    Delete,
}

pub async fn root(root: Root, context: &ResolverContext<'_>) -> async_graphql::Result<Value> {
    let argument = |name: &str| match context.args.get(name).map(|found| found.as_value()) {
        Some(Value::String(text)) => Ok(text.clone()),
        Some(Value::Enum(name)) => Ok(name.to_string()),
        // An `ID` may be written as a number.
        Some(Value::Number(id)) if name == "promptId" => Ok(id.to_string()),
        _ => {
            Err(Error::bad_request(format!("`{name}` is missing or is not text; give it a value")))
        }
    };
    let revision = || {
        let given = context.args.get("revision").filter(|found| !found.is_null());
        let message = "`revision` is below 0; take it from `settingsPrompts`";
        given.map(|found| found.u64().map_err(|_| Error::bad_request(message))).transpose()
    };
    match answer(root, context.data()?, argument, revision).await {
        Ok(answer) => Ok(Value::from_json(answer)?),
        Err(error) => {
            let code = async_graphql::to_value(error.problem.code)?;
            let diagnostics = async_graphql::to_value(&error.problem.diagnostics)?;
            Err(async_graphql::Error::new(error.problem.message).extend_with(|_, extensions| {
                extensions.set("code", code);
                extensions.set("diagnostics", diagnostics);
            }))
        }
    }
}

async fn answer(
    root: Root,
    Call { service, caller }: &Call,
    argument: impl Fn(&str) -> Result<String>,
    revision: impl Fn() -> Result<Option<u64>>,
) -> Result<Json> {
    let prompt_name = || {
        let value = argument("type")?;
        let mut names = service.catalog().iter().map(DynamicPrompt::name);
        let found = names.find(|name| enum_value(name) == value);
        found.ok_or_else(|| Error::new(Code::UnknownType, "`type` is no `PromptType`; pick one"))
    };
    let template = || argument("template").map(Draft::from);
    Ok(match root {
        Root::Settings => {
            let summaries = Viewer::new(service, caller)?.list().await?;
            let own = summaries.iter().filter(|summary| summary.id.is_some());
            json!({
                "default": Vec::from_iter(service.catalog().iter().map(default_prompt)),
                "userDefined": Vec::from_iter(own.map(user_prompt)),
            })
        }
        Root::Validate => {
            let editor = Editor::new(service, caller)?;
            validation(&editor.validate(prompt_name()?, template()?).await?)
        }
        Root::Create => {
            let (editor, absent) = (Editor::new(service, caller)?, Some(vec![0]));
            user_prompt(&editor.save(prompt_name()?, template()?, absent).await?.summary)
        }
        Root::Update => {
            let editor = Editor::new(service, caller)?;
            let (name, found) = editor.find(&argument("promptId")?).await?;
            let base = Some(vec![revision()?.unwrap_or(found)]);
            user_prompt(&editor.save(&name, template()?, base).await?.summary)
        }
        Root::Delete => {
            let editor = Editor::new(service, caller)?;
            let (name, found) = editor.find(&argument("promptId")?).await?;
            editor.reset(&name, Some(vec![found])).await?;
            json!("success")
        }
    })
}

fn default_prompt(prompt: &DynamicPrompt) -> Json {
    let fields = prompt.fields();
    let top_level =
        fields.iter().map(|field| field.path()).filter(|path| !path.contains(['.', '[']));
    json!({
        "type": enum_value(prompt.name()),
        "group": prompt.group(),
        "template": prompt.default_body(),
        "variables": Vec::from_iter(top_level),
    })
}

fn user_prompt(summary: &Summary) -> Json {
    json!({
        "id": summary.id.map(|id| id.to_string()),
        "type": enum_value(&summary.name),
        "template": summary.prompt,
        "revision": summary.revision,
        "createdAt": summary.created_at,
        "updatedAt": summary.updated_at,
    })
}

fn validation(verdict: &Validation) -> Json {
    let first = verdict.diagnostics.first().filter(|_| !verdict.valid);
    json!({
        "result": if verdict.valid { "success" } else { "error" },
        "errorType": first.map(|first| first.kind),
        "message": first.map(|first| &first.message),
        "line": first.map(|first| first.line),
        "details": first.map(|first| &first.help),
        "diagnostics": verdict.diagnostics,
    })
}

/// A catalog name as a legal enum value. Catalogs ignore `_` and `-`, so names stay distinct.
pub fn enum_value(name: &str) -> String {
    let spelled = |c: char| match c {
        '-' => "_".to_owned(),
        _ if c.is_ascii() => c.to_string(),
        _ => format!("_u{:04X}", u32::from(c)),
    };
    let name = String::from_iter(name.chars().map(spelled));
    let is_reserved = name.starts_with("__") || matches!(&*name, "true" | "false" | "null");
    if is_reserved { format!("_{}", name.trim_start_matches('_')) } else { name }
}
