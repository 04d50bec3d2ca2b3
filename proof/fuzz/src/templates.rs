//! Checks a body against a derived prompt, and renders it if it passes.

use typed_prompt::{Catalog, Diagnostic, DiagnosticKind, DynamicPrompt};

use crate::fields::{FETCHED, Filled, VALUES};
use crate::promises::{LIMITS, Source, check_output};

/// A prompt with each set of data.
pub struct Subject<P> {
    prompt: DynamicPrompt,
    data: [P; VALUES.len()],
}

impl<P: Filled> Subject<P> {
    /// `name` is that of `P` in the catalog.
    pub fn new(catalog: &Catalog, name: &str) -> Self {
        Self { prompt: catalog.get(name).unwrap().clone(), data: VALUES.each_ref().map(P::new) }
    }

    /// Whether the body passes the check.
    pub fn accepts(&self, body: &[u8]) -> bool {
        let source = Source { prompt: &self.prompt, body };
        P::validate_with(body, LIMITS).map_err(|error| source.check_refusal(&error)).is_ok()
    }

    pub fn is_too_large(&self, body: &[u8]) -> bool {
        let is_limit = |found: &Diagnostic| found.kind() == DiagnosticKind::LimitExceeded;
        P::validate_with(body, LIMITS).is_err_and(|error| error.diagnostics().iter().any(is_limit))
    }

    /// As [`Subject::accepts`], and renders a body that passes.
    pub fn renders(&self, body: &[u8]) -> bool {
        let source = Source { prompt: &self.prompt, body };
        let template = match P::validate_with(body, LIMITS) {
            Ok(template) => template,
            Err(error) => {
                source.check_refusal(&error);
                return false;
            }
        };
        template.warnings().iter().for_each(|warning| source.check_diagnostic(warning));
        for data in &self.data {
            const BEFORE: &str = "earlier text \n";
            let mut out = BEFORE.to_owned();
            let result = template.render_into(data, &mut out);
            let text = out.strip_prefix(BEFORE).expect("a render only appends");
            if let Err(error) = result {
                assert_eq!(text, "", "a failed render leaves nothing");
                source.check_failure(&error);
                continue;
            }
            // The fuzzer can learn the marker from comparisons, and write it into the body.
            if !template.source().contains(|c| FETCHED.contains(c)) {
                check_fences(text);
            }
            match template.messages(data) {
                Ok(messages) => check_output(text, &messages),
                Err(error) => source.check_failure(&error),
            }
        }
        true
    }
}

/// Untrusted text stands between the two lines of a fence.
fn check_fences(text: &str) {
    const FENCE: &str = "EXTERNAL_DATA:";
    for (at, _) in text.match_indices(FETCHED) {
        let opens = text[..at].rsplit_once(FENCE).is_some_and(|(before, _)| before.ends_with('['));
        let closes = text[at..].split_once(FENCE).is_some_and(|(inside, _)| inside.ends_with("[/"));
        assert!(opens && closes, "{text}");
    }
}
