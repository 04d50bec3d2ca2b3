//! Searches through all the types that a shape leads to.

use super::wording::Words;
use crate::base::names::same_prompt_name;
use crate::types::shape::{Link, Shape};
use crate::types::spec::Spec;

/// A search that meets more named types than this gives the cautious answer.
const MOST_TYPES: usize = 1024;

/// Whether untrusted text is anywhere inside.
pub(crate) const fn holds_untrusted(shape: &Shape<'_>) -> bool {
    let mut search = Search::new(None);
    search.visit(shape) || search.drain() || search.overflowed
}

/// Whether a prompt is among its own fields, at any depth. Rendering one would recurse as deep as
/// its data.
pub const fn contains_itself(prompt: Link<'_>) -> bool {
    let mut search = Search::new(Some(prompt));
    search.visit_fields(prompt) || search.drain()
}

/// Fails the build if two of these prompts, or of those nested in them, have one name.
///
/// # Panics
/// With both types' names.
#[track_caller]
pub const fn require_distinct_names(mut prompts: &[&Spec<'_>]) {
    // No link is this one, so the search meets every type.
    let [first, ..] = prompts else { return };
    let mut search = Search::new(Some(Link::new(Link::ANONYMOUS, first.root.get())));
    while let [prompt, rest @ ..] = prompts {
        search.enqueue(prompt.root);
        prompts = rest;
    }
    search.drain();
    let mut links = search.queue.split_at(search.queued).0;
    while let [Some(link), rest @ ..] = links {
        links = rest;
        let Some(ours) = link.get().prompt else { continue };
        let mut others = rest;
        while let [Some(other), rest @ ..] = others {
            others = rest;
            if matches!(other.get().prompt, Some(theirs) if same_prompt_name(ours.name, theirs.name))
            {
                let mut message = Words::<1024>::new();
                let mut pieces: &[&str] = &[
                    "the prompts `",
                    link.get().name,
                    "` and `",
                    other.get().name,
                    "` are both named `",
                    ours.name,
                    "`\nhelp: give one of them another `#[prompt(name = \"…\")]`; case, `_` and `-` do not count",
                ];
                while let [piece, rest @ ..] = pieces {
                    message.push(piece);
                    pieces = rest;
                }
                panic!("{}", message.as_str());
            }
        }
    }
}

/// Named types wait in a queue, so neither a cycle nor a long chain deepens the stack.
struct Search<'s> {
    /// The prompt that is looked for; with none, untrusted text is.
    prompt: Option<Link<'s>>,
    queue: [Option<Link<'s>>; MOST_TYPES],
    queued: usize,
    overflowed: bool,
}

impl<'s> Search<'s> {
    const fn new(prompt: Option<Link<'s>>) -> Self {
        Self { prompt, queue: [None; MOST_TYPES], queued: 0, overflowed: false }
    }

    const fn drain(&mut self) -> bool {
        let mut next = 0;
        while next < self.queued {
            if let Some(link) = self.queue[next]
                && self.visit_fields(link)
            {
                return true;
            }
            next += 1;
        }
        false
    }

    const fn visit_fields(&mut self, link: Link<'s>) -> bool {
        let mut fields = link.get().fields;
        while let [field, rest @ ..] = fields {
            if self.visit(&field.shape) {
                return true;
            }
            fields = rest;
        }
        false
    }

    const fn visit(&mut self, shape: &Shape<'s>) -> bool {
        match *shape {
            Shape::Untrusted(inner) => self.prompt.is_none() || self.visit(inner),
            Shape::Optional(inner) | Shape::List(inner) | Shape::Map(inner) => self.visit(inner),
            Shape::Tuple(mut parts) => {
                while let [part, rest @ ..] = parts {
                    if self.visit(part) {
                        return true;
                    }
                    parts = rest;
                }
                false
            }
            Shape::Union(union) => {
                let mut variants = union.variants;
                while let [variant, rest @ ..] = variants {
                    self.enqueue(variant.fields);
                    variants = rest;
                }
                false
            }
            Shape::Struct(link) | Shape::Newtype(link) | Shape::Prompt(link) => {
                self.enqueue(link);
                matches!(self.prompt, Some(prompt) if prompt.is(link))
            }
            _ => false,
        }
    }

    const fn enqueue(&mut self, link: Link<'s>) {
        let mut at = 0;
        while at < self.queued {
            if matches!(self.queue[at], Some(seen) if seen.is(link)) {
                return;
            }
            at += 1;
        }
        if self.queued == MOST_TYPES {
            self.overflowed = true;
        } else {
            self.queue[self.queued] = Some(link);
            self.queued += 1;
        }
    }
}
