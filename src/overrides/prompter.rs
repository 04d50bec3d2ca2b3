//! One unchanging set of overrides.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, OnceLock};

use prompt_core::dynamic::Declaration;
use prompt_core::interpret::replacements::Replacements;
use prompt_core::interpret::validated::{Validated, check_budget};
use prompt_core::runtime::{Layout, Scratch};
use prompt_core::types::spec::Spec;
use tracing::Level;
use tracing::level_filters::LevelFilter;
use tracing::span::EnteredSpan;

use super::{Layer, Notice};
use crate::budget::fit;
use crate::{
    Budget, Catalog, Diagnostic, DiagnosticKind, DynamicPrompt, DynamicTemplate, FitError, Fitted,
    Limits, Messages, Overridable, Prompt, RenderError,
};

/// Renders prompts with the overrides of one moment. It never changes, takes no lock, and is cheap
/// to clone.
#[derive(Clone)]
pub struct Prompter(Arc<Snapshot>);

struct Snapshot {
    catalog: Catalog,
    limits: Limits,
    /// The winning override of each prompt that has one, by the prompt's id.
    winners: BTreeMap<u64, (Layer, DynamicTemplate)>,
    replacements: Arc<Replacements>,
    /// How each prompt of the catalog renders, sorted by its id.
    routes: Vec<(u64, Route)>,
    notices: Vec<Notice>,
}

struct Route {
    own: Option<Arc<Validated>>,
    has_nested_override: bool,
    /// Worked out for the first span.
    origin: OnceLock<Origin>,
}

/// Which text a [`Prompter`] uses for a prompt: a record to keep with a run.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    layer: Layer,
    hash: String,
}

impl Origin {
    /// Where the prompt's own body comes from.
    pub fn layer(&self) -> Layer {
        self.layer
    }

    /// 32 hexadecimal digits that follow from the body, its partials, and those of the prompts
    /// nested in it. They are the same in every process and release. They are no signature.
    pub fn hash(&self) -> &str {
        &self.hash
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.layer, self.hash)
    }
}

/// The prompts nested in `prompt` at any depth, each once, in a fixed order.
fn nested_in(prompt: &Declaration) -> Vec<&Declaration> {
    let (mut found, mut next) = (Vec::from_iter(prompt.nested.iter().map(|nested| &**nested)), 0);
    while let Some(&outer) = found.get(next) {
        for inner in &outer.nested {
            if found.iter().all(|known| known.id != inner.id) {
                found.push(inner);
            }
        }
        next += 1;
    }
    found
}

impl Prompter {
    /// Of two overrides for one prompt, the later wins.
    pub(super) fn new(
        catalog: Catalog,
        limits: Limits,
        overrides: impl Iterator<Item = (Layer, DynamicTemplate)>,
        notices: Vec<Notice>,
    ) -> Self {
        let mut winners = BTreeMap::new();
        for (layer, template) in overrides {
            winners.insert(template.prompt.0.id, (layer, template));
        }
        let own = |id: u64| winners.get(&id).map(|(_, template)| Arc::clone(&template.validated));
        let mut routes = Vec::from_iter(catalog.iter().map(|prompt| {
            let has_nested_override =
                nested_in(&prompt.0).iter().any(|nested| winners.contains_key(&nested.id));
            (
                prompt.0.id,
                Route { own: own(prompt.0.id), has_nested_override, origin: OnceLock::new() },
            )
        }));
        routes.sort_unstable_by_key(|route| route.0);
        let replacements =
            Arc::new(winners.keys().filter_map(|&id| Some((id, own(id)?))).collect());
        Self(Arc::new(Snapshot { catalog, limits, winners, replacements, routes, notices }))
    }

    /// This snapshot under one user's rows.
    #[doc(hidden)]
    #[must_use]
    pub fn __with_user(&self, templates: Vec<DynamicTemplate>, notices: Vec<Notice>) -> Self {
        if templates.is_empty() && notices.is_empty() {
            return self.clone();
        }
        let allowed = templates
            .into_iter()
            .filter(|template| template.prompt.overridable() >= Overridable::User);
        let overrides =
            self.0.winners.values().cloned().chain(allowed.map(|template| (Layer::User, template)));
        Self::new(
            self.0.catalog.clone(),
            self.0.limits,
            overrides,
            [self.0.notices.clone(), notices].concat(),
        )
    }

    #[inline]
    fn route<P: Prompt>(&self) -> Result<&Route, RenderError> {
        let found = self.0.routes.binary_search_by_key(&P::__SPEC.root.id, |route| route.0);
        found
            .map(|at| &self.0.routes[at].1)
            .map_err(|_| not_in_catalog(P::__SPEC.name, P::__SPEC.root.get().name))
    }

    #[inline]
    fn scratch(&self, route: &Route) -> Scratch {
        match route {
            Route { has_nested_override: true, .. } => {
                Scratch::limited(&self.0.limits).replacing(Arc::clone(&self.0.replacements))
            }
            Route { own: Some(_), .. } => Scratch::limited(&self.0.limits),
            Route { own: None, .. } => Scratch::unlimited(),
        }
    }

    /// Renders `prompt`, and each prompt nested in it, with its override or else its default.
    ///
    /// # Errors
    /// If the overrides together pass a limit, or the prompt is not in the catalog.
    pub fn render<P: Prompt>(&self, prompt: &P) -> Result<String, RenderError> {
        let mut out = P::__capacity().buffer();
        self.render_into(prompt, &mut out)?;
        P::__capacity().learn(out.len());
        Ok(out)
    }

    /// Appends what [`render`](Self::render) returns to `out`.
    ///
    /// # Errors
    /// As for `render`. `out` is then as it was.
    #[inline]
    pub fn render_into<P: Prompt>(&self, prompt: &P, out: &mut String) -> Result<(), RenderError> {
        let route = self.route::<P>()?;
        let _span = self.span::<P>(route);
        let (scratch, origin) = (self.scratch(route), out.len());
        if let Some(own) = &route.own {
            return own.render_into(prompt, out, &scratch);
        }
        crate::prompt::write(prompt, out, &scratch);
        check_budget(P::__SPEC.name, out.len() - origin, &self.0.limits, &scratch)
            .inspect_err(|_| out.truncate(origin))
    }

    /// Renders `prompt` as chat messages.
    ///
    /// # Errors
    /// As for [`render`](Self::render).
    pub fn messages<P: Prompt>(&self, prompt: &P) -> Result<Messages, RenderError> {
        let route = self.route::<P>()?;
        let _span = self.span::<P>(route);
        self.laid_out(prompt, route, &self.scratch(route), Layout::into_messages)
    }

    /// As [`Prompt::fit`], with the overrides.
    ///
    /// # Errors
    /// If it is too long even at its shortest; or as for [`render`](Self::render).
    pub fn fit<P: Prompt>(&self, prompt: &P, budget: &Budget) -> Result<Fitted, FitError> {
        let route = self.route::<P>()?;
        let _span = self.span::<P>(route);
        fit(budget, &|| self.scratch(route), &|scratch| {
            self.laid_out(prompt, route, scratch, Layout::into_text_and_messages)
        })
    }

    fn laid_out<P: Prompt, T>(
        &self,
        prompt: &P,
        route: &Route,
        scratch: &Scratch,
        finish: fn(Layout, String, &Scratch) -> T,
    ) -> Result<T, RenderError> {
        if let Some(own) = &route.own {
            return own.laid_out(prompt, scratch, finish);
        }
        let (layout, out) = crate::prompt::lay_out(prompt, scratch);
        check_budget(P::__SPEC.name, out.len(), &self.0.limits, scratch)?;
        let finished = finish(layout, out, scratch);
        check_budget(P::__SPEC.name, 0, &self.0.limits, scratch).map(|()| finished)
    }

    /// The span of a render. Without a subscriber that wants it, this is one comparison.
    #[inline]
    fn span<P: Prompt>(&self, route: &Route) -> Option<EnteredSpan> {
        (Level::INFO <= LevelFilter::current()).then(|| self.enter_span(P::__SPEC, route))
    }

    fn enter_span(&self, spec: &Spec<'_>, route: &Route) -> EnteredSpan {
        let origin = || route.origin.get_or_init(|| self.origin_of(spec));
        let name = spec.name;
        tracing::info_span!(target: "typed_prompt", "render", name, layer = %origin().layer, hash = origin().hash())
            .entered()
    }

    /// Which text is used for `P`. One that is not in the catalog has only its default.
    pub fn origin<P: Prompt>(&self) -> Origin {
        self.origin_of(P::__SPEC)
    }

    fn origin_of(&self, spec: &Spec<'_>) -> Origin {
        let id = spec.root.id;
        let listed = self
            .0
            .catalog
            .iter()
            .find(|prompt| prompt.0.id == id)
            .map(|prompt| Arc::clone(&prompt.0));
        let winners = if listed.is_some() { &self.0.winners } else { &BTreeMap::new() };
        let prompt = listed.unwrap_or_else(|| prompt_core::dynamic::reflect(spec, &mut Vec::new()));
        let mut texts = Vec::new();
        for prompt in [&*prompt].into_iter().chain(nested_in(&prompt)) {
            texts.push(
                winners
                    .get(&prompt.id)
                    .map_or(prompt.body.as_str(), |(_, template)| template.source()),
            );
            texts.extend(prompt.partials.iter().map(|(_, text)| text.as_str()));
        }
        Origin {
            layer: winners.get(&id).map_or(Layer::Default, |winner| winner.0),
            hash: hash(&texts),
        }
    }

    /// The override that is used for an entry of the catalog, if there is one, and its layer.
    pub fn override_of(&self, prompt: &DynamicPrompt) -> Option<(Layer, &DynamicTemplate)> {
        self.0.winners.get(&prompt.0.id).map(|(layer, template)| (*layer, template))
    }

    /// What `template` would make of JSON `data` if it were in use here: nested prompts have their
    /// overrides.
    ///
    /// # Errors
    /// If the data does not fit the fields, or a limit is passed.
    #[cfg(feature = "json")]
    pub fn preview(
        &self,
        template: &DynamicTemplate,
        data: &serde_json::Value,
    ) -> Result<Messages, crate::DynamicError> {
        let scratch = template.validated.scratch().replacing(Arc::clone(&self.0.replacements));
        Ok(template.validated.messages(&template.prompt.0.read_data(data)?, &scratch)?)
    }

    /// As [`preview`](Self::preview), within a budget.
    ///
    /// # Errors
    /// As for `preview`; or if it is too long even at its shortest.
    #[cfg(feature = "json")]
    pub fn preview_fitted(
        &self,
        template: &DynamicTemplate,
        data: &serde_json::Value,
        budget: &Budget,
    ) -> Result<Fitted, crate::DynamicError> {
        let (validated, data) = (&template.validated, template.prompt.0.read_data(data)?);
        let scratch = || validated.scratch().replacing(Arc::clone(&self.0.replacements));
        let render =
            |scratch: &_| validated.laid_out(&data, scratch, Layout::into_text_and_messages);
        Ok(fit(budget, &scratch, &render)?)
    }

    /// All that was found and not simply used: bad edits, names of no prompt, outdated rows.
    pub fn notices(&self) -> &[Notice] {
        &self.0.notices
    }
}

/// 128-bit FNV-1a over the texts, each ended by a NUL, which no template has.
fn hash(texts: &[&str]) -> String {
    let bytes = texts.iter().flat_map(|text| text.bytes().chain([0]));
    let hash = bytes.fold(0x6c62_272e_07bb_0142_62b8_2175_6295_c58d, |hash: u128, byte| {
        (hash ^ u128::from(byte)).wrapping_mul((1 << 88) + 0x13b)
    });
    format!("{hash:032x}")
}

#[cold]
fn not_in_catalog(name: &str, type_name: &str) -> RenderError {
    let message = format!(
        "the prompt `{type_name}` is not in the catalog, so its overrides would never apply"
    );
    let help = format!("add `{type_name}` to `catalog![…]`, or call its own `render()`");
    RenderError::__new(Diagnostic::__whole(DiagnosticKind::UnknownType, name, message, help))
}

impl fmt::Debug for Prompter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let layers =
            self.0.winners.values().map(|(layer, template)| (template.prompt.name(), layer));
        f.debug_struct("Prompter")
            .field("overrides", &BTreeMap::from_iter(layers))
            .finish_non_exhaustive()
    }
}
