//! One unchanging set of overrides.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use prompt_core::base::diagnostic::quoted;
use prompt_core::base::names::did_you_mean;
use prompt_core::interpret::replacements::Replacement;
use prompt_core::interpret::validated::check_budget;
use prompt_core::runtime::{Layout, Scratch};
use prompt_core::types::spec::Spec;
use tracing::Level;
use tracing::level_filters::LevelFilter;
use tracing::span::EnteredSpan;

use super::snapshot::{Override, Route, Snapshot, variant_index};
use super::{Layer, Notice, NoticeKind, Origin};
use crate::budget::fit;
use crate::{
    Budget, Diagnostic, DiagnosticKind, DynamicPrompt, DynamicTemplate, FitError, Fitted, Messages,
    Prompt, RenderError,
};

/// Renders prompts with the overrides of one moment. It never changes, takes no lock, and is cheap
/// to clone.
#[derive(Clone)]
pub struct Prompter(pub(super) Arc<Snapshot>);

impl Prompter {
    /// This snapshot under a store's rows, of which each entry of the catalog has at most one.
    #[doc(hidden)]
    #[must_use]
    pub fn __with_stored(&self, stored: Vec<Override>, notices: Vec<Notice>) -> Self {
        if stored.is_empty() && notices.is_empty() {
            return self.clone();
        }
        let Snapshot { catalog, winners, variant, .. } = &*self.0;
        let (overrides, notices) =
            (winners.values().cloned().chain(stored), [self.0.notices.clone(), notices]);
        Self(Arc::new(Snapshot::new(catalog.clone(), overrides, variant.clone(), notices.concat())))
    }

    /// The same overrides, for this variant of each prompt that has it, nested ones too.
    ///
    /// The highest layer still wins, so an override of `plan` beats the compiled `plan@claude`.
    /// Within a layer, the variant beats the plain text. If no prompt has the variant,
    /// [`notices`](Self::notices) says so.
    ///
    /// ```
    /// use typed_prompt::{Overrides, Prompt, catalog};
    ///
    /// #[derive(Prompt)]
    /// #[prompt(source = "Be brief.", variant(name = "de", source = "Fasse dich kurz."))]
    /// struct Style;
    ///
    /// let prompter = Overrides::builder(catalog![Style]).build()?.snapshot().with_variant("de");
    /// assert_eq!(prompter.render(&Style)?, "Fasse dich kurz.");
    /// assert_eq!(prompter.origin::<Style>().variant(), Some("de"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn with_variant(&self, variant: impl AsRef<str>) -> Self {
        let (Snapshot { catalog, winners, notices, .. }, variant) = (&*self.0, variant.as_ref());
        let mut notices = notices.clone();
        notices.retain(|notice| notice.kind != NoticeKind::UnknownVariant);
        if catalog.iter().all(|prompt| variant_index(&prompt.0, variant).is_none()) {
            let help = did_you_mean(variant, catalog.iter().filter_map(DynamicPrompt::variant));
            let help = help.as_deref().unwrap_or("declare it with `#[prompt(variant(..))]`");
            let message =
                format!("no prompt has this variant, so all use their plain text; {help}");
            notices.push(Notice::new(
                NoticeKind::UnknownVariant,
                Layer::Default,
                &quoted(variant),
                message,
            ));
        }
        let overrides = winners.values().cloned();
        Self(Arc::new(Snapshot::new(catalog.clone(), overrides, Some(variant.to_owned()), notices)))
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
        let scratch = match route.is_limited {
            true => Scratch::limited(&self.0.catalog.limits()),
            false => Scratch::unlimited(),
        };
        match route.has_nested_replacement {
            true => scratch.replacing(Arc::clone(&self.0.replacements)),
            false => scratch,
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
        let variant = match &route.own {
            Some(Replacement::Override(own)) => return own.render_into(prompt, out, &scratch),
            Some(Replacement::Variant(at)) => Some(*at),
            None => None,
        };
        crate::prompt::write(prompt, variant, out, &scratch);
        check_budget(P::__SPEC.name, out.len() - origin, &self.0.catalog.limits(), &scratch)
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
        let variant = match &route.own {
            Some(Replacement::Override(own)) => return own.laid_out(prompt, scratch, finish),
            Some(Replacement::Variant(at)) => Some(*at),
            None => None,
        };
        let (layout, out) = crate::prompt::lay_out(prompt, variant, scratch);
        check_budget(P::__SPEC.name, out.len(), &self.0.catalog.limits(), scratch)?;
        let finished = finish(layout, out, scratch);
        check_budget(P::__SPEC.name, 0, &self.0.catalog.limits(), scratch).map(|()| finished)
    }

    /// The span of a render. Without a subscriber that wants it, this is one comparison.
    #[inline]
    fn span<P: Prompt>(&self, route: &Route) -> Option<EnteredSpan> {
        (Level::INFO <= LevelFilter::current()).then(|| self.enter_span(P::__SPEC, route))
    }

    fn enter_span(&self, spec: &Spec<'_>, route: &Route) -> EnteredSpan {
        let origin = || route.origin.get_or_init(|| self.0.origin(spec));
        let span = tracing::info_span!(
            target: "typed_prompt",
            "render",
            name = spec.name,
            layer = %origin().layer(),
            hash = origin().hash(),
            variant = origin().variant(),
            revision = origin().revision(),
        );
        span.entered()
    }

    /// Which text is used for `P`. One that is not in the catalog has only its default.
    pub fn origin<P: Prompt>(&self) -> Origin {
        self.0.origin(P::__SPEC)
    }

    /// The highest override of an entry of the catalog, if there is one, and its layer.
    pub fn override_of(&self, prompt: &DynamicPrompt) -> Option<(Layer, &DynamicTemplate)> {
        self.0.winners.get(&prompt.0.id).map(|winner| (winner.layer, &winner.template))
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
        let scratch = template.validated.scratch().replacing(self.replacements_in(template));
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
        let replacements = self.replacements_in(template);
        let scratch = || validated.scratch().replacing(Arc::clone(&replacements));
        let render =
            |scratch: &_| validated.laid_out(&data, scratch, Layout::into_text_and_messages);
        Ok(fit(budget, &scratch, &render)?)
    }

    /// Only a run for its variant uses a variant's template.
    #[cfg(feature = "json")]
    fn replacements_in(
        &self,
        template: &DynamicTemplate,
    ) -> Arc<prompt_core::interpret::replacements::Replacements> {
        let for_variant = template.prompt.variant().map(|variant| self.with_variant(variant));
        Arc::clone(&for_variant.as_ref().unwrap_or(self).0.replacements)
    }

    /// All that was found and not simply used: bad edits, names of no prompt, outdated rows.
    pub fn notices(&self) -> &[Notice] {
        &self.0.notices
    }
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
            self.0.winners.values().map(|winner| (winner.template.prompt.name(), winner.layer));
        f.debug_struct("Prompter")
            .field("overrides", &BTreeMap::from_iter(layers))
            .finish_non_exhaustive()
    }
}
