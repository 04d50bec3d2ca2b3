//! The root fields, as calls to the service.

use std::sync::Arc;

use async_graphql::dynamic::ResolverContext;
use async_graphql::{ErrorExtensions, Value};
use serde_json::{Value as Json, json};
use typed_prompt::DynamicPrompt;

use super::arguments::{Arguments, enum_value};
use super::shared;
use crate::Caller;
use crate::error::Result;
use crate::service::model::{Summary, Validation};
use crate::service::{Draft, Editor, Service, Target, Viewer};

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
    Shared(shared::Root),
}

pub async fn root(root: Root, context: &ResolverContext<'_>) -> async_graphql::Result<Value> {
    match answer(root, context.data()?, &Arguments(&context.args)).await {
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
    arguments: &Arguments<'_>,
) -> Result<Json> {
    let prompt_name = || arguments.prompt(service.catalog());
    let template = || arguments.text("template").map(Draft::from);
    Ok(match root {
        Root::Settings => {
            let summaries = Viewer::new(service, caller, Target::Own)?.list().await?;
            let own = summaries.iter().filter(|summary| summary.id.is_some());
            json!({
                "default": Vec::from_iter(service.catalog().iter().zip(&summaries).map(default_prompt)),
                "userDefined": Vec::from_iter(own.map(user_prompt)),
            })
        }
        Root::Validate => {
            let editor = Editor::new(service, caller, Target::Own)?;
            validation(&editor.validate(prompt_name()?, template()?).await?)
        }
        Root::Create => {
            let (editor, absent) = (Editor::new(service, caller, Target::Own)?, Some(vec![0]));
            user_prompt(&editor.save(prompt_name()?, template()?, absent).await?.summary)
        }
        Root::Update => {
            let editor = Editor::new(service, caller, Target::Own)?;
            let (name, found) = editor.find(&arguments.text("promptId")?).await?;
            let base = Some(vec![arguments.optional_number("revision")?.unwrap_or(found)]);
            user_prompt(&editor.save(&name, template()?, base).await?.summary)
        }
        Root::Delete => {
            let editor = Editor::new(service, caller, Target::Own)?;
            let (name, found) = editor.find(&arguments.text("promptId")?).await?;
            editor.reset(&name, Some(vec![found])).await?;
            json!("success")
        }
        Root::Shared(root) => shared::answer(root, service, caller, arguments).await?,
    })
}

fn default_prompt((prompt, summary): (&DynamicPrompt, &Summary)) -> Json {
    let fields = prompt.fields();
    let top_level =
        fields.iter().map(|field| field.path()).filter(|path| !path.contains(['.', '[']));
    json!({
        "type": enum_value(prompt.name()),
        "group": prompt.group(),
        "template": prompt.default_body(),
        "layer": summary.layer,
        "variables": Vec::from_iter(top_level),
    })
}

fn user_prompt(summary: &Summary) -> Json {
    json!({
        "id": summary.id.map(|id| id.to_string()),
        "type": enum_value(&summary.name),
        "template": summary.prompt,
        "revision": summary.revision,
        "status": summary.status,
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
