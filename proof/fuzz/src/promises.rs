//! What must hold of every diagnostic and every render.

use typed_prompt::{
    DataError, Diagnostic, DiagnosticKind, DynamicPrompt, Limits, Messages, RenderError,
    ValidationError,
};

pub const BODY_BYTES: usize = 128 << 10;
pub const OUTPUT_BYTES: usize = 64 << 10;

/// Small, so that a template that runs away costs little of the fuzzer's time.
pub const LIMITS: Limits =
    Limits::new().body_bytes(BODY_BYTES).output_bytes(OUTPUT_BYTES).steps(10_000);

/// A body and the prompt whose partials it can use.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub prompt: &'a DynamicPrompt,
    pub body: &'a [u8],
}

impl Source<'_> {
    pub fn check_refusal(self, error: &ValidationError) {
        assert!((1..=100).contains(&error.diagnostics().len()), "{error}");
        for diagnostic in error.diagnostics() {
            let kind = diagnostic.kind();
            assert_ne!(kind, DiagnosticKind::UnusedVariable, "{diagnostic}");
            assert_ne!(kind, DiagnosticKind::RenderingFailed, "{diagnostic}");
            self.check_diagnostic(diagnostic);
        }
    }

    pub fn check_failure(self, error: &RenderError) {
        check_is_limit(error);
        self.check_diagnostic(error.diagnostic());
    }

    /// It says what, where and how to fix it, and is safe to show in a terminal.
    pub fn check_diagnostic(self, diagnostic: &Diagnostic) {
        let shown = diagnostic.to_string();
        assert!(!diagnostic.message().is_empty() && diagnostic.help().is_some(), "{shown}");
        assert!(shown.contains(diagnostic.message()), "{shown}");
        assert!(!shown.contains(|c: char| c.is_control() && c != '\n'), "{shown:?}");

        let text = match diagnostic.partial() {
            None => decoded(self.body),
            Some(label) => {
                let is_it = |name: &str| label.ends_with(name);
                let partials = self.prompt.partials().filter(|(name, _)| is_it(name));
                partials.max_by_key(|(name, _)| name.len()).expect(label).1.to_owned()
            }
        };
        let line = text.split('\n').nth(diagnostic.line() - 1).expect(&shown);
        // The caret can stand just after the line, where something is missing.
        let end = diagnostic.column() - 1 + diagnostic.length();
        assert!(end <= line.chars().count() + 1, "{shown}");
    }
}

fn decoded(body: &[u8]) -> String {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&Vec::from_iter(bytes.as_chunks().0.iter().copied().map(unit)))
    };
    match body {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ => String::from_utf8_lossy(body).into_owned(),
    }
}

/// A checked template fails only on one of [`LIMITS`].
pub fn check_is_limit(error: &RenderError) {
    let message = error.diagnostic().message();
    assert_eq!(error.kind(), DiagnosticKind::RenderingFailed, "{error}");
    assert!(message.ends_with("than 64 KiB") || message.ends_with("than 10000 steps"), "{error}");
}

/// The text is within the limit, and is the messages joined.
pub fn check_output(text: &str, messages: &Messages) {
    assert!(text.len() <= OUTPUT_BYTES, "{} bytes", text.len());
    assert_eq!(text, Vec::from_iter(messages.iter().map(|one| one.content())).join("\n\n"));

    serde_json::to_string(messages).expect("the OpenAI shape takes any messages");
    let breakpoints = messages.iter().filter(|one| one.is_cache_breakpoint()).count();
    assert!(serde_json::to_string(&messages.anthropic()).is_ok() || breakpoints > 4);
}

pub fn check_data_error(error: &DataError) {
    let shown = error.to_string();
    assert!((1..=100).contains(&error.mistakes().len()), "{shown}");
    assert!(!shown.contains(|c: char| c.is_control() && c != '\n'), "{shown:?}");
    for mistake in error.mistakes() {
        assert!(!mistake.message().is_empty() && !mistake.help().is_empty(), "{shown}");
    }
}
