//! Searches through all the types that a shape leads to.

use super::shape::{Link, Shape};
use super::spec::Spec;
use super::wording::Words;
use crate::base::names::same_prompt_name;

/// Const code cannot allocate, so a search starts with room for few named types, and starts again
/// with more if it needs to. This is the most room; a build that needs more fails.
const MAX_TYPES: usize = 8192;

/// What a type can hold, at any depth, that limits where it may be used.
#[derive(Clone, Copy)]
pub(crate) enum Sought {
    Untrusted,
    /// A `volatile` field.
    Volatile,
    /// A prompt whose default template has a `cache` tag.
    CacheMark,
}

/// Whether `sought` is anywhere inside, and the work that it took to tell. Past [`MAX_TYPES`] it
/// answers yes.
pub(crate) const fn holds(shape: &Shape<'_>, sought: Sought) -> (bool, usize) {
    let (found, work) = search(Goal::Inside(shape, sought));
    (!matches!(found, Found::Nothing), work)
}

/// Whether a prompt is among its own fields, at any depth. Rendering one would recurse as deep as
/// its data.
///
/// # Panics
/// If the prompt leads to too many types to tell.
#[track_caller]
pub const fn contains_itself(prompt: Link<'_>) -> bool {
    matches!(complete(search(Goal::Itself(prompt)).0), Found::Goal)
}

/// Fails the build if two of these prompts, or of those nested in them, have one name.
///
/// # Panics
/// With both types' names; or if the prompts lead to too many types to tell.
#[track_caller]
pub const fn require_distinct_names(prompts: &[&Spec<'_>]) {
    let Found::SameName(ours, theirs, name) = complete(search(Goal::SameName(prompts)).0) else {
        return;
    };
    let mut message = Words::<1024>::new();
    message.push_all(&["the prompts `", ours, "` and `", theirs, "` are both named `", name]);
    message.push("`\nhelp: give one of them another `#[prompt(name = \"…\")]`; ");
    message.push("case, `_` and `-` do not count");
    panic!("{}", message.as_str());
}

#[track_caller]
const fn complete(found: Found<'_>) -> Found<'_> {
    assert!(
        !matches!(found, Found::TooManyTypes),
        "more than 8,192 types can be reached from here, which is too many to check\n\
         help: mark the fields that templates do not need `#[prompt(skip)]`, or split the catalog"
    );
    found
}

#[derive(Clone, Copy)]
enum Goal<'g, 's> {
    Inside(&'g Shape<'s>, Sought),
    Itself(Link<'s>),
    SameName(&'g [&'g Spec<'s>]),
}

#[derive(Clone, Copy)]
enum Found<'s> {
    Nothing,
    Goal,
    /// The Rust names of two prompts, and the name that they share.
    SameName(&'s str, &'s str, &'s str),
    TooManyTypes,
}

const fn search<'s>(goal: Goal<'_, 's>) -> (Found<'s>, usize) {
    match search_among::<32>(goal) {
        (Found::TooManyTypes, _) => match search_among::<1024>(goal) {
            (Found::TooManyTypes, _) => search_among::<MAX_TYPES>(goal),
            done => done,
        },
        done => done,
    }
}

#[inline(never)]
const fn search_among<'s, const TYPES: usize>(goal: Goal<'_, 's>) -> (Found<'s>, usize) {
    let (queue, seen) = (&mut [None; TYPES], &mut [[Link::ANONYMOUS; 2]; TYPES]);
    let seen = seen.as_flattened_mut();
    let mut search = Search { goal, queue, queued: 0, seen, is_full: false, work: TYPES / 16 };
    (search.run(), search.work)
}

/// Named types wait in a queue, so neither a cycle nor a long chain deepens the stack.
struct Search<'g, 'q, 's> {
    goal: Goal<'g, 's>,
    queue: &'q mut [Option<Link<'s>>],
    queued: usize,
    /// The ids of the queued types, as a hash table that is at most half full.
    seen: &'q mut [u64],
    is_full: bool,
    work: usize,
}

impl<'s> Search<'_, '_, 's> {
    const fn run(&mut self) -> Found<'s> {
        let mut is_found = match self.goal {
            Goal::Inside(shape, _) => self.visit(shape),
            Goal::Itself(prompt) => self.visit_fields(prompt),
            Goal::SameName(mut prompts) => {
                while let [prompt, rest @ ..] = prompts {
                    self.enter(prompt.root);
                    prompts = rest;
                }
                false
            }
        };
        let mut next = 0;
        while !is_found && !self.is_full && next < self.queued {
            if let Some(link) = self.queue[next] {
                is_found = self.visit_fields(link);
            }
            next += 1;
        }
        match self.goal {
            _ if is_found => Found::Goal,
            _ if self.is_full => Found::TooManyTypes,
            Goal::SameName(_) => self.same_name(),
            Goal::Inside(..) | Goal::Itself(_) => Found::Nothing,
        }
    }

    const fn same_name(&self) -> Found<'s> {
        let mut links = self.queue.split_at(self.queued).0;
        while let [Some(link), rest @ ..] = links {
            links = rest;
            let Some(ours) = link.get().prompt else { continue };
            let mut others = rest;
            while let [Some(other), rest @ ..] = others {
                others = rest;
                if let Some(theirs) = other.get().prompt
                    && same_prompt_name(ours.name, theirs.name)
                {
                    return Found::SameName(link.get().name, other.get().name, ours.name);
                }
            }
        }
        Found::Nothing
    }

    const fn visit_fields(&mut self, link: Link<'s>) -> bool {
        if let (Goal::Inside(_, Sought::CacheMark), Some(prompt)) = (self.goal, link.get().prompt)
            && prompt.has_cache_mark()
        {
            return true;
        }
        let mut fields = link.get().fields;
        while let [field, rest @ ..] = fields {
            if field.is_volatile && matches!(self.goal, Goal::Inside(_, Sought::Volatile))
                || self.visit(&field.shape)
            {
                return true;
            }
            fields = rest;
        }
        false
    }

    const fn visit(&mut self, shape: &Shape<'s>) -> bool {
        self.work += 1;
        let (mut is_found, mut at) = (false, 0);
        match *shape {
            Shape::Untrusted(_) if matches!(self.goal, Goal::Inside(_, Sought::Untrusted)) => {
                is_found = true
            }
            Shape::Untrusted(inner) | Shape::Optional(inner) => is_found = self.visit(inner),
            Shape::List(inner) | Shape::Map(inner, _) => is_found = self.visit(inner),
            Shape::Tuple(parts) => {
                while !is_found && at < parts.len() {
                    (is_found, at) = (self.visit(&parts[at]), at + 1);
                }
            }
            Shape::Union(union) => {
                while !is_found && at < union.variants.len() {
                    (is_found, at) = (self.enter(union.variants[at].fields), at + 1);
                }
            }
            Shape::Struct(link) | Shape::Newtype(link) | Shape::Prompt(link) => {
                is_found = self.enter(link);
            }
            Shape::Unknown | Shape::Bool | Shape::Int | Shape::Float => {}
            Shape::Text | Shape::Json | Shape::Enum(_) => {}
        }
        is_found
    }

    const fn enter(&mut self, link: Link<'s>) -> bool {
        // A cycle always passes through a named type.
        if link.id == Link::ANONYMOUS {
            return self.visit_fields(link);
        }
        let mut place = link.id as usize % self.seen.len();
        while self.seen[place] != Link::ANONYMOUS && self.seen[place] != link.id {
            place = (place + 1) % self.seen.len();
        }
        if self.seen[place] == Link::ANONYMOUS {
            self.is_full |= self.queued == self.queue.len();
            if !self.is_full {
                (self.seen[place], self.queue[self.queued]) = (link.id, Some(link));
                self.queued += 1;
            }
        }
        matches!(self.goal, Goal::Itself(prompt) if prompt.is(link))
    }
}
