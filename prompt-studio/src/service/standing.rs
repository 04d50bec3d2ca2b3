//! How one prompt stands for an audience: what is stored for it, and what lies below that.

use std::collections::HashMap;

use typed_prompt::__tooling::split_variant;
use typed_prompt::{DynamicPrompt, Layer};
use typed_prompt_store::{Row, Status as Verdict};

use super::Scope;
use super::model::{
    Condition, Detail, Diagnostic, Fallback, Field, Function, Merge, Partial, Publication,
    Published, Status, Summary, Time,
};
use crate::error::Result;

#[derive(Clone)]
pub(super) struct Standing {
    pub prompt: DynamicPrompt,
    /// The audience's own override, or its draft.
    pub row: Option<(Row, Verdict)>,
    published: Vec<(Row, Verdict)>,
    /// What a wider audience has published for it.
    inherited: Option<Row>,
    /// The operator's override, or else the default.
    operators: (Layer, String),
    /// That of the audience's own overrides.
    layer: Layer,
}

impl Scope {
    fn blank(&self, prompt: &DynamicPrompt) -> Standing {
        let snapshot = self.service.overrides.snapshot();
        let (layer, text) = (snapshot.override_of(prompt))
            .map_or((Layer::Default, prompt.default_body()), |(layer, found)| {
                (layer, found.source())
            });
        Standing {
            prompt: prompt.clone(),
            row: None,
            published: Vec::new(),
            inherited: None,
            operators: (layer, text.to_owned()),
            layer: self.audience.layer(),
        }
    }

    /// It reads the rows of this prompt only, so its cost does not grow with the catalog.
    pub(super) async fn standing(&self, prompt: &DynamicPrompt) -> Result<Standing> {
        let row = self.service.store.get_for(&self.audience, prompt.name()).await?;
        self.standing_with(prompt, row).await
    }

    pub(super) async fn standing_with(
        &self,
        prompt: &DynamicPrompt,
        row: Option<Row>,
    ) -> Result<Standing> {
        let mut one = [self.blank(prompt)];
        self.fill(&mut one, Vec::from_iter(row), Some(prompt.name())).await?;
        let [standing] = one;
        Ok(standing)
    }

    /// Of every prompt, in the catalog's order.
    pub(super) async fn standings(&self) -> Result<Vec<Standing>> {
        let mut all =
            Vec::from_iter(self.service.catalog().iter().map(|prompt| self.blank(prompt)));
        self.fill(&mut all, self.service.store.list_for(&self.audience).await?, None).await?;
        Ok(all)
    }

    async fn fill(
        &self,
        standings: &mut [Standing],
        own: Vec<Row>,
        only: Option<&str>,
    ) -> Result<()> {
        let (store, overrides) = (&self.service.store, &self.service.overrides);
        let published = store.published(&self.audience, only).await?;
        let inherited = store.inherited(overrides, &self.audience, only).await?;
        let mut by_name = HashMap::new();
        by_name.extend(standings.iter_mut().map(|one| (one.prompt.name().to_owned(), one)));
        for row in own.into_iter().chain(published).chain(inherited) {
            let name = overrides.catalog().get(row.prompt()).map_or("", DynamicPrompt::name);
            let Some(standing) = by_name.get_mut(name) else { continue };
            if row.layer() != standing.layer {
                standing.inherited = Some(row);
                continue;
            }
            let verdict = store.__status(overrides, &row).await?;
            match row.percent() {
                Some(_) => standing.published.push((row, verdict)),
                None => standing.row = Some((row, verdict)),
            }
        }
        Ok(())
    }

    /// Without the merge, which is for a blocking thread to compute.
    pub(super) async fn detail(&self, standing: &Standing) -> Result<Detail> {
        let prompt = &standing.prompt;
        let mut hidden_by = None;
        if let (plain, Some(_)) = split_variant(prompt.name()) {
            let plain = self.standing(self.service.prompt(plain)?).await?.layer_in_use();
            hidden_by = (plain > standing.layer_in_use()).then(|| plain.as_str());
        }
        let mut variants_below = Vec::new();
        for variant in prompt.variants() {
            if self.standing(&variant).await?.layer_in_use() < standing.layer {
                variants_below.push(variant.name().to_owned());
            }
        }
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
        let (layer, text) = standing.fallback();
        Ok(Detail {
            summary: standing.summary(),
            default: prompt.default_body().to_owned(),
            base: standing.base().to_owned(),
            fallback: Fallback { layer: layer.as_str(), prompt: text.to_owned() },
            hidden_by,
            variants_below,
            fields: fields.collect(),
            functions: functions.collect(),
            partials: partials.collect(),
            sample_data: prompt.sample_data(),
            diagnostics: standing.errors(),
            merge: None,
        })
    }
}

impl Standing {
    /// What a save counts as edited from.
    pub fn base(&self) -> &str {
        self.inherited.as_ref().map_or(self.prompt.default_body(), |row| row.__text(&self.prompt))
    }

    fn fallback(&self) -> (Layer, &str) {
        match &self.inherited {
            Some(row) => (row.layer(), self.base()),
            None => (self.operators.0, &self.operators.1),
        }
    }

    /// For a team or everyone, that of the users who are in no rollout.
    fn layer_in_use(&self) -> Layer {
        let own = match self.layer {
            Layer::User => self.row.as_ref(),
            _ => self.published.last().filter(|(row, _)| row.percent() == Some(100)),
        };
        if own.is_some_and(|(row, verdict)| verdict.is_used() && !self.gives_way(row)) {
            self.layer
        } else {
            self.fallback().0
        }
    }

    /// An unedited copy of a default follows what is published below it.
    fn gives_way(&self, row: &Row) -> bool {
        self.inherited.is_some()
            && row.body() == row.original_default()
            && !row.__is_edited_from_published()
    }

    fn text<'a>(&'a self, row: &'a Row) -> &'a str {
        if self.gives_way(row) { self.base() } else { row.__text(&self.prompt) }
    }

    fn is_behind(&self, row: &Row) -> bool {
        // An unedited copy follows the default, so it is never behind.
        let text = row.__text(&self.prompt);
        row.original_default() != self.base()
            && ![self.base(), self.prompt.default_body()].contains(&text)
    }

    fn status(&self, stored: Option<&(Row, Verdict)>) -> Status {
        match stored {
            _ if !self.layer.__may_replace(self.prompt.overridable()) => Status::Locked,
            None => Status::Default,
            Some((_, verdict)) if !verdict.is_used() => Status::Broken,
            Some((row, _)) if self.is_behind(row) => Status::Outdated,
            Some(_) => Status::Custom,
        }
    }

    fn errors(&self) -> Vec<Diagnostic> {
        match &self.row {
            Some((_, Verdict::Invalid(error))) => Diagnostic::errors(error.diagnostics()),
            Some((row, Verdict::SyntaxChanged)) => {
                let message = format!("the override was written in `{}` syntax", row.syntax());
                let help =
                    format!("rewrite it in `{}`, or reset it", self.prompt.syntax().as_str());
                vec![Diagnostic::syntax(1, 0, &message, &help)]
            }
            _ => Vec::new(),
        }
    }

    /// The row, if there may be a merge for it.
    pub fn row_to_merge(&self) -> Option<&Row> {
        let (row, verdict) = self.row.as_ref()?;
        (*verdict != Verdict::Forbidden && self.is_behind(row)).then_some(row)
    }

    pub fn merge(&self) -> Option<Merge> {
        let row = self.row_to_merge()?;
        let merge = row.merge_with(&self.prompt, self.inherited.as_ref())?;
        Some(Merge {
            prompt: merge.body().to_owned(),
            has_conflicts: merge.has_conflicts(),
            edited_from: row.original_default().to_owned(),
            was_published: row.__is_edited_from_published(),
        })
    }

    pub fn summary(&self) -> Summary {
        let (prompt, row) = (&self.prompt, self.row.as_ref().map(|(row, _)| row));
        let published = self.published.iter().map(|stored @ (row, _)| Published {
            revision: row.revision(),
            prompt: self.text(row).to_owned(),
            status: self.status(Some(stored)),
            publication: Publication {
                percent: row.percent().unwrap_or_default(),
                author: row.author().to_owned(),
                published_at: Time(row.updated_at()),
            },
        });
        Summary {
            name: prompt.name().to_owned(),
            group: prompt.group().map(str::to_owned),
            description: prompt.description().to_owned(),
            syntax: prompt.syntax().as_str(),
            status: self.status(self.row.as_ref()),
            layer: self.layer_in_use().as_str(),
            prompt: row.map_or(self.fallback().1, |row| self.text(row)).to_owned(),
            revision: row.map(Row::revision),
            created_at: row.map(|row| Time(row.created_at())),
            updated_at: row.map(|row| Time(row.updated_at())),
            published: (self.layer != Layer::User).then(|| published.collect()),
            id: row.map(Row::id),
        }
    }
}
