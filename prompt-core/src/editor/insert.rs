//! The text that prints a field at the cursor, with the loops and guards that it lacks there.

use super::blocks::{Role, Skeleton, end, guard, print, statement};
use super::document::{Document, Edit};
use super::tokens::scan;
use super::view::{View, is_media, variants_left, written};
use crate::base::diagnostic::{Diagnostic, DiagnosticKind};
use crate::base::names::field_key;
use crate::base::options::Syntax;
use crate::compile::probe::{Meaning, PROBE};
use crate::types::{Kind, Replay, Rule, Step, StepId, Ty};

/// How many lists, maps and structs are entered to reach something that prints.
const MAX_DEPTH: usize = 16;
/// Each try of a variable checks the whole template.
const MAX_TRIES: usize = 4;

#[derive(Clone, PartialEq)]
enum Segment {
    /// With its folded name.
    Field(String),
    Item,
    Position(u32),
}

/// A path as the list of fields gives it, such as `tasks[].pair[0]`.
fn segments(path: &str) -> Vec<Segment> {
    let parts = path.split(['.', '[']).filter(|part| !part.is_empty());
    let segments = parts.map(|part| match part.strip_suffix(']') {
        Some(position) => position.parse().map_or(Segment::Item, Segment::Position),
        None => Segment::Field(field_key(part).collect()),
    });
    segments.collect()
}

impl Document<'_> {
    /// Inserts the field at `path`. `conditions` are the path and the variant of each enum around it.
    /// `None` if it cannot be read at `offset`.
    pub fn insertion(
        &self,
        offset: usize,
        path: &str,
        conditions: &[(&str, &str)],
    ) -> Option<Edit> {
        let (syntax, path) = (self.spec.options.syntax, segments(path));
        let conditions =
            Vec::from_iter(conditions.iter().map(|(path, name)| (segments(path).len(), *name)));
        let scan = scan(self.text, syntax);
        let before = scan.tags.partition_point(|tag| tag.range.start < offset);
        let after_tag = scan.tags[..before].last().map_or(offset, |tag| tag.range.end.max(offset));
        self.text.get(..offset)?;

        let mut skeleton = Skeleton::new(syntax);
        skeleton.add_all(self.text, &scan, &scan.tags[..before]);
        skeleton.add(
            &print(&format!("{}{PROBE}", if syntax == Syntax::Jinja { "" } else { "." }), syntax),
            Role::None,
        );
        if skeleton.is_in_a_definition() {
            skeleton.add_all(self.text, &scan, &scan.tags[before..]);
        }
        let snippets =
            self.view(&skeleton.finish(), |view| view.snippets(&path, &conditions, syntax));

        let errors = self.errors_after(&[]);
        let unknown = |errors: &[Diagnostic]| {
            errors
                .iter()
                .filter(|error| error.kind() == DiagnosticKind::UnauthorizedVariable)
                .count()
        };
        snippets.into_iter().find_map(|Snippet { opening, value, printed, closing, .. }| {
            // Inside a tag that lacks a value, the field is that value.
            let bare = Edit { range: offset..offset, text: value };
            if after_tag > offset
                && self.errors_after(std::slice::from_ref(&bare)).len() < errors.len()
            {
                return Some(bare);
            }
            let whole = Edit { range: after_tag..after_tag, text: opening + &printed + &closing };
            (unknown(&self.errors_after(std::slice::from_ref(&whole))) <= unknown(&errors))
                .then_some(whole)
        })
    }
}

/// The text so far, and the value that it has reached.
struct Snippet<'s> {
    opening: String,
    /// Empty for Jinja's prompt itself.
    value: String,
    printed: String,
    closing: String,
    ty: Ty<'s>,
    syntax: Syntax,
}

impl<'s> View<'_, 's> {
    /// One from each name that is on the way to `path`, the nearest first.
    fn snippets(
        &mut self,
        path: &[Segment],
        conditions: &[(usize, &str)],
        syntax: Syntax,
    ) -> Vec<Snippet<'static>> {
        let sighting = self.sightings.first();
        let own = match (syntax, sighting) {
            (Syntax::Jinja, _) => vec![("", Some(0))],
            (_, Some(sighting)) => vec![(".", sighting.of), ("$", sighting.dollar)],
            (_, None) => vec![("$", Some(0))],
        };
        let variables = sighting.iter().flat_map(|one| &one.names).filter_map(
            |&(name, meaning)| match meaning {
                Meaning::Value(step) => Some((name, step)),
                Meaning::Macro | Meaning::Names => None,
            },
        );
        let starts = own.into_iter().chain(variables).filter_map(|(name, step)| {
            let reached = path_of(self.checker.steps, step?, 0)
                .filter(|reached| path.starts_with(reached))?;
            Some((reached.len(), name, self.ty(step)?))
        });
        let mut starts = Vec::from_iter(starts);
        starts.sort_by_key(|start| std::cmp::Reverse(start.0));
        let snippets = starts.into_iter().take(MAX_TRIES).filter_map(|(reached, name, ty)| {
            let (opening, printed, closing) = Default::default();
            let mut snippet =
                Snippet { opening, value: name.to_owned(), printed, closing, ty, syntax };
            for (depth, segment) in path.iter().enumerate().skip(reached) {
                if let Some((_, variant)) = conditions.iter().find(|condition| condition.0 == depth)
                {
                    snippet.narrow(variant)?;
                }
                snippet.enter(segment, self)?;
            }
            snippet.print(self)?;
            let Snippet { opening, value, printed, closing, syntax, .. } = snippet;
            Some(Snippet { opening, value, printed, closing, ty: Ty::NEVER, syntax })
        });
        snippets.collect()
    }
}

impl<'s> Snippet<'s> {
    fn open(&mut self, tag: String, keyword: &str) {
        self.opening += &tag;
        self.closing.insert_str(0, &end(keyword, self.syntax));
    }

    fn require_presence(&mut self) {
        if self.ty.may_be_absent() {
            self.open(guard(&self.value, self.syntax), "if");
            self.ty = self.ty.present();
        }
    }

    fn narrow(&mut self, variant: &str) -> Option<()> {
        let at = self.ty.kind.variants()?.variants.iter().position(|name| *name == variant)?;
        self.ty.may_be_variant(at).then_some(())?;
        if variants_left(self.ty).count() > 1 {
            self.require_presence();
            let test = match self.syntax {
                Syntax::Angle | Syntax::Go => format!("if eq {} {variant:?}", self.value),
                Syntax::Jinja => format!("if {} == {variant:?}", self.value),
            };
            self.open(statement(&test, self.syntax), "if");
            self.ty.ruled_out = !1u64.checked_shl(at as u32).unwrap_or(0);
        }
        Some(())
    }

    fn enter(&mut self, segment: &Segment, view: &mut View<'_, 's>) -> Option<()> {
        let (value, is_jinja) = (&self.value, self.syntax == Syntax::Jinja);
        (self.value, self.ty) = match segment {
            Segment::Field(key) => {
                let member = view
                    .members(self.ty)
                    .into_iter()
                    .find(|member| field_key(member.name).eq(key.chars()))?;
                let (name, dot) = (
                    written(member.name, self.syntax),
                    if matches!(&**value, "" | ".") { "" } else { "." },
                );
                (format!("{value}{dot}{name}"), view.field(self.ty, &name)?)
            }
            Segment::Position(at) => {
                let part = if is_jinja {
                    format!("{value}[{at}]")
                } else {
                    format!("(index {value} {at})")
                };
                (part, view.checker.position(self.ty, *at as i32).ok()?)
            }
            Segment::Item => {
                let head = match self.ty.kind {
                    _ if !is_jinja => format!("range {value}"),
                    Kind::Map(_) => format!("for key, item in {value}|items"),
                    _ => format!("for item in {value}"),
                };
                self.open(statement(&head, self.syntax), "for");
                (
                    if is_jinja { "item" } else { "." }.to_owned(),
                    view.checker.loop_item(self.ty).ok()?,
                )
            }
        };
        Some(())
    }

    fn print(&mut self, view: &mut View<'_, 's>) -> Option<()> {
        let is_history = |ty: Ty<'_>| matches!(ty.replay, Replay::History);
        for _ in 0..MAX_DEPTH {
            // JSON would take untrusted text out of its fence, so that text is printed by itself.
            let inner = match self.ty.kind {
                Kind::List(_) | Kind::Map(_) if !is_history(self.ty) => Segment::Item,
                Kind::Struct(_) | Kind::Tuple(_) if view.holds_untrusted(self.ty, 0) => {
                    untrusted_part(self.ty, view)?
                }
                _ => break,
            };
            self.enter(&inner, view)?;
        }
        self.require_presence();
        let function = match self.ty.kind {
            _ if is_history(self.ty) => "replay",
            _ if is_media(self.ty) => "attach",
            Kind::Struct(_) | Kind::Tuple(_) => "json",
            _ => "",
        };
        let value = &self.value;
        let code = match (function, self.syntax) {
            ("", _) => value.clone(),
            ("json", Syntax::Jinja) => format!("{value}|tojson"),
            (_, Syntax::Jinja) => format!("{function}({value})"),
            // These words before a bare dot are text.
            ("replay" | "attach", Syntax::Angle) if value == "." => {
                format!("$item := .>><<{function} $item")
            }
            (_, Syntax::Angle | Syntax::Go) => format!("{function} {value}"),
        };
        self.printed = print(&code, self.syntax);
        Some(())
    }
}

fn untrusted_part<'s>(of: Ty<'s>, view: &mut View<'_, 's>) -> Option<Segment> {
    if let Kind::Tuple(parts) = of.kind {
        let mut positions = 0..parts.count();
        let at = positions.find(|&at| {
            let part = view.checker.part(parts, at);
            view.holds_untrusted(part, 0)
        });
        return at.map(|at| Segment::Position(at as u32));
    }
    let mut keys =
        view.members(of).into_iter().map(|member| String::from_iter(field_key(member.name)));
    keys.find(|key| view.field(of, key).is_some_and(|ty| view.holds_untrusted(ty, 0)))
        .map(Segment::Field)
}

/// The path in the prompt's data of the value that `step` types, if it has one.
fn path_of(steps: &[Step<'_>], step: StepId, depth: usize) -> Option<Vec<Segment>> {
    let Step { rule, a, b, key, .. } = *source(steps, step, depth)?;
    let segment = match rule {
        Rule::Root => return Some(Vec::new()),
        Rule::Field | Rule::Name | Rule::NameIfAny => Segment::Field(field_key(key).collect()),
        Rule::Item => Segment::Item,
        Rule::Position => Segment::Position(b),
        _ => return None,
    };
    let mut path = path_of(steps, a, depth + 1)?;
    path.push(segment);
    Some(path)
}

/// The step that reads the value, behind any guards and any lists and tuples that it was put into.
fn source<'c, 't>(steps: &'c [Step<'t>], mut at: StepId, depth: usize) -> Option<&'c Step<'t>> {
    use Rule::*;
    (depth < 4 * MAX_DEPTH).then_some(())?;
    loop {
        let step = steps.get(at as usize)?;
        at = match step.rule {
            Same | Present | Filled | NonZero | Is | IsNot | Keyed | Provided | FilledLike
            | AbsentLike | Declared | Expect | AsList | Unpack | Sliced => step.a,
            Item | Position => match (step.rule, source(steps, step.a, depth + 1)?) {
                (Item, Step { rule: ListOf, a, .. }) => *a,
                (Position, Step { rule: Tuple, a, b, .. }) if step.b < *b => a + step.b,
                _ => return Some(step),
            },
            _ => return Some(step),
        };
    }
}
