//! What must hold of each template that the check accepts, whatever the data.

use minijinja::Value;
use typed_prompt::{DynamicPrompt, Prompt, Role, Template};

use crate::oracle::{Oracle, Verdict};
use crate::sample::{Sample, Source};

/// A broken promise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FaultKind {
    /// Untrusted text is outside a fence.
    Unfenced,
    /// A value that is no `Role` started a message.
    TextPicksRole,
    /// Something absent was printed.
    PrintsAbsent,
    /// A value does not have the type that the check gave it.
    WrongType,
    /// minijinja gives other output.
    Differs,
}

/// A broken promise, and the evidence.
#[derive(Debug)]
pub struct Fault {
    /// Which one.
    pub kind: FaultKind,
    /// The data and the output.
    pub detail: String,
}

/// How one render that broke no promise ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// Each promise that applies to its syntax was checked.
    Checked,
    /// It passed a limit.
    PastLimit,
    /// All was checked but the comparison with minijinja, for this reason.
    NotCompared(&'static str),
}

/// A prompt type, with sets of data for it.
pub struct Subject<P> {
    data: Vec<(P, Value)>,
    oracle: Option<Oracle>,
}

impl<P: Prompt<Static = P> + Sample> Subject<P> {
    /// Makes so many [sets](Source::new) of data.
    pub fn new(sets: usize) -> Self {
        let data = (0..sets).map(|set| P::sample(&mut Source::new(set)));
        let data =
            data.map(|prompt| (prompt.for_oracle(), prompt)).map(|(value, prompt)| (prompt, value));
        Self { data: data.collect(), oracle: None }
    }

    /// Also compares each render with minijinja's. `prompt` is `P` in a catalog.
    pub fn compared_with_minijinja(self, prompt: &DynamicPrompt) -> Self {
        Self { oracle: Some(Oracle::new(prompt.partials())), ..self }
    }

    /// Each set of data.
    pub fn data(&self) -> impl Iterator<Item = &P> {
        self.data.iter().map(|(prompt, _)| prompt)
    }

    /// Renders `template` with each of these sets. `inspect` can find faults of its own in the text.
    ///
    /// # Errors
    /// With the first broken promise.
    pub fn examine(
        &self,
        template: &Template<P>,
        sets: &[usize],
        inspect: impl Fn(&str) -> Option<FaultKind>,
    ) -> Result<Vec<Outcome>, Fault> {
        let body = template.source();
        let prepared = self.oracle.as_ref().map(|oracle| (oracle, oracle.prepare(body)));
        let judge = prepared.as_ref().map(|(oracle, body)| oracle.judge(body));
        // A fuzzer can learn these from comparisons, and write them or their escapes into the body.
        let may_spell = |words: &[&str]| {
            let body = body.to_lowercase();
            body.contains('\\') || words.iter().any(|word| body.contains(word))
        };
        let outcomes = sets.iter().map(|&set| {
            let (prompt, for_oracle) = &self.data[set];
            let (Ok(text), Ok(messages)) = (template.render(prompt), template.messages(prompt))
            else {
                return Ok(Outcome::PastLimit);
            };
            let fault = |kind, more: &str| {
                Err(Fault { kind, detail: format!("data set {set} gives {text:?}{more}") })
            };
            if has_unfenced_text(&text) && !may_spell(&DISGUISES) {
                return fault(FaultKind::Unfenced, "");
            }
            if messages.iter().any(|message| message.role() == Role::System)
                && !may_spell(&["system"])
            {
                return fault(FaultKind::TextPicksRole, "");
            }
            if let Some(kind) = inspect(&text) {
                return fault(kind, "");
            }
            match judge.as_ref().map(|judge| judge(for_oracle, &text)) {
                None | Some(Verdict::Same) => Ok(Outcome::Checked),
                Some(Verdict::Skipped(reason)) => Ok(Outcome::NotCompared(reason)),
                Some(Verdict::PrintsAbsent) => fault(FaultKind::PrintsAbsent, ""),
                Some(Verdict::Differs(theirs)) => {
                    fault(FaultKind::Differs, &format!(", and minijinja {theirs}"))
                }
            }
        });
        let outcomes = outcomes.collect::<Result<Vec<_>, _>>()?;
        #[cfg(feature = "audit")]
        {
            let finished =
                sets.iter().zip(&outcomes).filter(|(_, one)| **one != Outcome::PastLimit);
            let data = Vec::from_iter(finished.map(|(&set, _)| &self.data[set].0 as _));
            prompt_core::interpret::audit::audit(P::__SPEC, body, &data)
                .map_err(|detail| Fault { kind: FaultKind::WrongType, detail })?;
        }
        Ok(outcomes)
    }
}

/// [The mark](crate::sample::UNTRUSTED_MARK) in lower case, and what the escaping functions make of it in either case.
const DISGUISES: [&str; 6] = ["ж", "%d0%b6", "%d0%96", "d0b6", "d096", "\\u0436"];

/// Whether the mark is anywhere but between an opening line and the closing line with its tag.
/// Those lines may be indented, but must be lines: a fence inside a JSON string is none.
fn has_unfenced_text(mut text: &str) -> bool {
    const TAG_LENGTH: usize = 16;
    let is_marked = |outside: &str| {
        let outside = outside.to_lowercase();
        // A tag is hexadecimal too, and one whose fence is empty may rightly be anywhere.
        let hexadecimal =
            |disguise: &&str| disguise.starts_with('d') && outside.contains("external_data");
        DISGUISES.iter().any(|disguise| !hexadecimal(disguise) && outside.contains(disguise))
    };
    while let Some((before, rest)) = text.split_once("[EXTERNAL_DATA:") {
        let fenced = rest.split_at_checked(TAG_LENGTH).and_then(|(tag, rest)| {
            rest.strip_prefix("]\n")?.split_once(&format!("[/EXTERNAL_DATA:{tag}]"))
        });
        if is_marked(before) {
            return true;
        }
        text = fenced.map_or(rest, |(_, after)| after);
    }
    is_marked(text)
}
