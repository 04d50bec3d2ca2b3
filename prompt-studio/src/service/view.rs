//! Reading: how each prompt stands for one user.

use std::collections::HashMap;
use std::sync::Arc;

use typed_prompt::{DynamicPrompt, Layer, Notice, NoticeKind, Overridable, Prompter};
use typed_prompt_store::Row;

use super::model::{
    Condition, Detail, Diagnostic, Field, Function, Merge, Orphan, Partial, Revision, Status,
    Summary, Time,
};
use super::{Scope, Service};
use crate::error::Result;
use crate::{Caller, Privilege};

/// A caller who may read.
pub struct Viewer(Scope);

impl Viewer {
    pub fn new(service: &Arc<Service>, caller: &Caller) -> Result<Self> {
        service.scope(caller, Privilege::View).map(Self)
    }

    /// Every prompt of the catalog, in its order.
    pub async fn list(&self) -> Result<Vec<Summary>> {
        let Scope { service, user } = &self.0;
        let rows = service.store.list(user).await?;
        let rows: HashMap<_, _> = (rows.iter())
            .filter_map(|row| Some((service.catalog().get(row.prompt()).ok()?.name(), row)))
            .collect();
        let (own, operators) = (self.0.prompter().await?, service.overrides.snapshot());
        let summaries = service.catalog().iter().map(|prompt| {
            let row = rows.get(prompt.name()).copied();
            summary(prompt, row, breakage(&own, prompt).is_some(), &operators)
        });
        Ok(summaries.collect())
    }

    pub async fn orphans(&self) -> Result<Vec<Orphan>> {
        let Scope { service, user } = &self.0;
        let rows = service.store.list(user).await?;
        let gone = rows.iter().filter(|row| service.catalog().get(row.prompt()).is_err());
        let orphans = gone.map(|row| Orphan {
            name: row.prompt().to_owned(),
            prompt: row.body().to_owned(),
            revision: row.revision(),
            updated_at: Time(row.updated_at()),
        });
        Ok(orphans.collect())
    }

    pub async fn get(&self, name: &str) -> Result<Detail> {
        let Scope { service, user } = &self.0;
        let prompt = service.prompt(name)?;
        let Some(row) = service.store.get(user, prompt.name()).await? else {
            return Ok(self.0.detail(prompt, None, None));
        };
        let errors =
            breakage(&self.0.prompter().await?, prompt).map(|notice| match notice.diagnostics() {
                [] => {
                    let message = format!("the override was written in `{}` syntax", row.syntax());
                    let help = format!("rewrite it in `{}`, or reset it", prompt.syntax().as_str());
                    vec![Diagnostic::syntax(1, 0, &message, &help)]
                }
                found => Diagnostic::errors(found),
            });
        let mut detail = self.0.detail(prompt, Some(&row), errors);
        if row.original_default() != prompt.default_body() && !is_locked(prompt) {
            let catalog = service.catalog().clone();
            detail.merge = service.queue.compute(user, move || Ok(merge(&row, &catalog))).await?;
        }
        Ok(detail)
    }

    pub async fn history(
        &self,
        name: &str,
        before: Option<u64>,
        limit: usize,
    ) -> Result<Vec<Revision>> {
        let Scope { service, user } = &self.0;
        let found =
            service.store.history(user, service.prompt(name)?.name(), before, limit).await?;
        let revisions = found.iter().map(|found| Revision {
            revision: found.number(),
            author: found.author().to_owned(),
            created_at: Time(found.created_at()),
            prompt: found.body().map(str::to_owned),
            restored_from: found.restored_from(),
        });
        Ok(revisions.collect())
    }
}

impl Scope {
    /// Its verdicts are cached, unlike those of `Row::status`, so reading runs no template twice.
    pub(super) async fn prompter(&self) -> Result<Prompter> {
        Ok(self.service.store.prompter(&self.service.overrides, &self.user).await?)
    }

    /// Without the merge, which is for the queue to compute. `errors` say why the row is broken.
    pub(super) fn detail(
        &self,
        prompt: &DynamicPrompt,
        row: Option<&Row>,
        errors: Option<Vec<Diagnostic>>,
    ) -> Detail {
        let fields = prompt.fields().into_iter().map(|field| Field {
            path: field.path().to_owned(),
            type_name: field.type_name().to_owned(),
            description: field.description().to_owned(),
            required: field.is_required(),
            always_required: field.is_always_required(),
            volatile: field.is_volatile(),
            shrink_order: field.shrink_order(),
            conditions: Vec::from_iter(field.conditions().map(|(path, variant)| Condition {
                path: path.to_owned(),
                variant: variant.to_owned(),
            })),
        });
        let functions = prompt.functions().into_iter().map(|function| Function {
            name: function.name().to_owned(),
            signature: function.signature(),
            description: function.description().to_owned(),
        });
        let partials = (prompt.partials())
            .map(|(name, body)| Partial { name: name.to_owned(), body: body.to_owned() });
        Detail {
            summary: summary(prompt, row, errors.is_some(), &self.service.overrides.snapshot()),
            default: prompt.default_body().to_owned(),
            fields: fields.collect(),
            functions: functions.collect(),
            partials: partials.collect(),
            sample_data: prompt.sample_data(),
            diagnostics: errors.unwrap_or_default(),
            merge: None,
        }
    }
}

pub(super) fn is_locked(prompt: &DynamicPrompt) -> bool {
    prompt.overridable() != Overridable::User
}

pub(super) fn merge(row: &Row, catalog: &typed_prompt::Catalog) -> Option<Merge> {
    let merge = row.merge(catalog)?;
    Some(Merge {
        prompt: merge.body().to_owned(),
        has_conflicts: merge.has_conflicts(),
        edited_from: row.original_default().to_owned(),
    })
}

fn breakage<'p>(prompter: &'p Prompter, prompt: &DynamicPrompt) -> Option<&'p Notice> {
    prompter.notices().iter().find(|notice| {
        notice.layer() == Layer::User
            && notice.kind() == NoticeKind::Invalid
            && notice.prompt() == Some(prompt.name())
    })
}

fn summary(
    prompt: &DynamicPrompt,
    row: Option<&Row>,
    is_broken: bool,
    operators: &Prompter,
) -> Summary {
    let default = prompt.default_body();
    let (next_layer, next_text) = (operators.override_of(prompt))
        .map_or((Layer::Default, default), |(layer, template)| (layer, template.source()));
    // An unedited copy follows the default, so its stored text may be a release behind.
    let text = row.map_or(next_text, |row| match row.body() == row.original_default() {
        true => default,
        false => row.body(),
    });
    let (status, layer) = match row {
        _ if is_locked(prompt) => (Status::Locked, next_layer),
        None => (Status::Default, next_layer),
        Some(_) if is_broken => (Status::Broken, next_layer),
        Some(row) if row.original_default() != default && text != default => {
            (Status::Outdated, Layer::User)
        }
        Some(_) => (Status::Custom, Layer::User),
    };
    Summary {
        name: prompt.name().to_owned(),
        group: prompt.group().map(str::to_owned),
        description: prompt.description().to_owned(),
        syntax: prompt.syntax().as_str(),
        status,
        layer: layer.as_str(),
        prompt: text.to_owned(),
        revision: row.map(Row::revision),
        created_at: row.map(|row| Time(row.created_at())),
        updated_at: row.map(|row| Time(row.updated_at())),
        id: row.map(Row::id),
    }
}
