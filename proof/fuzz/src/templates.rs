//! Checks a body against a derived prompt, and renders it if it passes.

use properties::sample::Sample;
use properties::soundness::Subject;
use typed_prompt::{Catalog, Diagnostic, DiagnosticKind, DynamicPrompt, Prompt};

use crate::cost::Yardstick;
use crate::promises::{LIMITS, Source, check_output};

/// The empty set of data, the full one and a mixed one.
const DATA_SETS: [usize; 3] = [0, 1, 2];

/// A prompt with its data.
pub struct Target<P> {
    prompt: DynamicPrompt,
    subject: Subject<P>,
    yardstick: Yardstick,
}

impl<P: Prompt<Static = P> + Sample> Target<P> {
    /// `name` is that of `P` in the catalog.
    pub fn new(catalog: &Catalog, name: &str) -> Self {
        let (prompt, subject) = (catalog.get(name).unwrap().clone(), Subject::new(DATA_SETS.len()));
        let yardstick = Yardstick::measure(prompt.syntax(), subject.data().next().unwrap());
        Self { prompt, subject, yardstick }
    }

    pub fn compared_with_minijinja(self) -> Self {
        Self { subject: self.subject.compared_with_minijinja(&self.prompt), ..self }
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

    /// As [`Target::accepts`], and renders a body that passes.
    pub fn renders(&self, body: &[u8]) -> bool {
        let source = Source { prompt: &self.prompt, body };
        let template = match self.yardstick.check(body, || P::validate_with(body, LIMITS)) {
            Ok(template) => template,
            Err(error) => {
                source.check_refusal(&error);
                return false;
            }
        };
        template.warnings().iter().for_each(|warning| source.check_diagnostic(warning));
        for data in self.subject.data() {
            self.yardstick.render(&template, data);
            const BEFORE: &str = "earlier text \n";
            let mut out = BEFORE.to_owned();
            let result = template.render_into(data, &mut out);
            let text = out.strip_prefix(BEFORE).expect("a render only appends");
            if let Err(error) = result {
                assert_eq!(text, "", "a failed render leaves nothing");
                source.check_failure(&error);
                continue;
            }
            match template.messages(data) {
                Ok(messages) => check_output(text, &messages),
                Err(error) => source.check_failure(&error),
            }
        }
        if let Err(fault) = self.subject.examine(&template, &DATA_SETS, |_| None) {
            panic!("{:?}: {}", fault.kind, fault.detail);
        }
        true
    }
}
