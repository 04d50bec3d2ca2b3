//! Holds each value of a render against the type that the check gave it, for the soundness test.

use std::cell::{Cell, OnceCell, RefCell};

use super::machine;
use super::validate::{Embedded, input};
use crate::base::limits::Limits;
use crate::base::names::fold;

use crate::compile::ir::{Audited, Expr};
use crate::compile::{Arena, lower};
use crate::runtime::{Layout, Record, Scratch, Value};
use crate::types::class::{self, Classes};
use crate::types::shape::{Link, Spread, Union};
use crate::types::spec::Spec;
use crate::types::visible::Visible;
use crate::types::{Checker, Inner, Kind, Outcome, Row, Ty, infer};

/// What is nested deeper in a value than this is audited only when the template reads it.
const MAX_DEPTH: usize = 4;
/// The same goes for the items of a list after these, as a `range` can have any length.
const MAX_ITEMS: usize = 32;

/// Runs a normalized body that passes the check, with each of `data`.
///
/// # Errors
/// With the first value that does not fit its type.
pub fn audit(spec: &Spec<'_>, body: &str, data: &[&dyn Record]) -> Result<(), String> {
    let (arena, limits) = (Arena::default(), Limits::new());
    let input = input(spec, spec.name, body, limits);
    let analysis = lower(&arena, &input, &mut Embedded(spec.partials), true);
    let mut rows = vec![Row::BLANK; analysis.steps.len()];
    let outcome = infer(&analysis.steps, (spec.root, spec.functions), &mut rows, &limits);
    if outcome != Outcome::Clean || !analysis.problems.is_empty() {
        return Err("the body does not pass the check in an audit".to_owned());
    }
    let resolved = Vec::from_iter(rows.iter().map(|row| row.resolved));
    let (rows, first_misfit) = (RefCell::new(rows), OnceCell::new());
    for (at, &data) in data.iter().enumerate() {
        let (scratch, is_excused) = (Scratch::limited(&limits), Cell::new(false));
        let auditor = |audited: &Audited, value: Value<'_>| {
            // Past a limit, functions return what they have.
            if scratch.budget.exceeded(0).is_some() || is_excused.get() {
                return;
            }
            let rows = &mut *rows.borrow_mut();
            let checker = Checker::new(&analysis.steps, rows, &limits);
            let ty = checker.ty(audited.step);
            // The one documented exception: the check cannot know the sign of an exponent.
            if let (Expr::Call(function, _), Kind::Int, Value::Float(_)) =
                (&audited.value, ty.kind, value)
                && function.constant == "POWER"
            {
                return is_excused.set(true);
            }
            if let Err(why) = (Audit { checker, scratch: &Scratch::unlimited() }).fit(ty, value, 0)
            {
                first_misfit.get_or_init(|| {
                    format!("with data {at}, `{}` {why}", analysis.quote(audited.span))
                });
            }
        };
        let (program, out) = (&analysis.program, &mut String::new());
        let layout = &mut Layout::new(program.structure, false, 0);
        // Passing a limit is no misfit.
        let _ = machine::run(program, &resolved, data, out, layout, &scratch, Some(&auditor));
    }
    first_misfit.into_inner().map_or(Ok(()), Err)
}

struct Audit<'c, 's, 'v> {
    checker: Checker<'c, 's>,
    scratch: &'v Scratch,
}

/// Why a value does not fit, as the end of a sentence about it.
type Fit = Result<(), String>;

fn require(holds: bool, otherwise: &str) -> Fit {
    if holds { Ok(()) } else { Err(otherwise.to_owned()) }
}

impl<'s, 'v> Audit<'_, 's, 'v> {
    fn fit(&mut self, ty: Ty<'s>, value: Value<'v>, depth: usize) -> Fit {
        if matches!(value, Value::Absent) {
            return require(ty.may_be_absent(), "is absent");
        }
        require(!ty.filled || value.is_true(), "is empty or zero")?;
        require(ty.may_be(possible_classes(value)), "is of another kind than its type")?;
        let is_variant = matches!(value, Value::Variant(_));
        require(!is_variant || ty.may_be(class::VARIANT), "has data that its type hides")?;
        let (items, scratch) = (value.list(self.scratch), self.scratch);
        let parts = match (ty.kind, value.or_name()) {
            _ if depth == MAX_DEPTH => return Ok(()),
            (Kind::Literal(literal, _), Value::Text(text)) => {
                return require(text == literal, "is not its literal");
            }
            (Kind::Enum(names) | Kind::Union(Union { names, .. }), Value::Text(text)) => {
                let at = names.variants.iter().position(|name| *name == text);
                let at = at.ok_or("is no name of its enum")?;
                require(ty.may_be_variant(at), "is a variant that was ruled out")?;
                let Kind::Union(union) = ty.kind else { return Ok(()) };
                require(is_variant, "is only the name of a variant")?;
                let read = |visible: Visible<'s>| {
                    let field = value.field(visible.index, visible.field.name, scratch);
                    (self.checker.visible_ty(visible), field)
                };
                Vec::from_iter(union.variants[at].fields.visible().map(read))
            }
            (Kind::Map(Inner::AnyOf(parts)), Value::Map(map)) => {
                let (entries, any) = (map.entries(scratch), self.item_of(ty));
                let keys = self.checker.entries(parts).iter().map(|step| step.name);
                require(keys.eq(entries.iter().map(|entry| entry.0)), "is a dict with other keys")?;
                let both = |at| [self.checker.part(parts, at), any].map(|ty| (ty, entries[at].1));
                Vec::from_iter((0..parts.count()).flat_map(both))
            }
            (Kind::Struct(link), Value::Record(record)) => self.fields(link, record)?,
            (Kind::Map(_) | Kind::Json, Value::Map(map)) => {
                let ty = self.item_of(ty);
                Vec::from_iter(map.entries(scratch).iter().map(|&(_, value)| (ty, value)))
            }
            (Kind::Tuple(parts), _) if let Some(items) = items => {
                require(items.count() == parts.count(), "is a tuple of another length")?;
                let any = self.item_of(ty);
                let both = |at| {
                    [self.checker.part(parts, at), any].map(|ty| (ty, items.item(at, scratch)))
                };
                Vec::from_iter((0..parts.count()).flat_map(both))
            }
            (Kind::List(_) | Kind::Json, _) if let Some(items) = items => {
                let ty = self.item_of(ty);
                Vec::from_iter(
                    (0..items.count().min(MAX_ITEMS)).map(|at| (ty, items.item(at, scratch))),
                )
            }
            _ => return Ok(()),
        };
        let fit = parts.into_iter().try_for_each(|(ty, part)| self.fit(ty, part, depth + 1));
        fit.map_err(|why| format!("has a part that {why}"))
    }

    fn item_of(&mut self, ty: Ty<'s>) -> Ty<'s> {
        self.checker.loop_item(ty).unwrap_or(Ty::NEVER)
    }

    fn fields(
        &mut self,
        link: Link<'s>,
        record: &'v dyn Record,
    ) -> Result<Vec<(Ty<'s>, Value<'v>)>, String> {
        let fields = link.get().fields;
        if fields.iter().all(|field| matches!(field.spread, Spread::No)) {
            let keys = record.names().iter().map(|name| String::from_iter(fold(name)));
            require(
                keys.eq(fields.iter().map(|field| field.key)),
                "is a struct with other fields",
            )?;
        }
        let present = link.visible().filter_map(|visible| {
            let value = record.field(visible.index as usize, self.scratch);
            let is_left_out = visible.in_option && matches!(value, Value::Absent);
            (!is_left_out).then(|| (self.checker.ty_of(&visible.field.shape), value))
        });
        Ok(present.collect())
    }
}

/// The broad types that a present value can have. Scalars and lists also pass as JSON.
fn possible_classes(value: Value<'_>) -> Classes {
    match value {
        Value::Absent => 0,
        Value::Bool(_) => class::BOOL | class::JSON,
        Value::Int(_) | Value::Wide { .. } => class::INT | class::JSON,
        Value::Float(_) => class::FLOAT | class::JSON,
        Value::Text(_) | Value::Variant(_) => class::TEXT | class::SEALED | class::JSON,
        Value::Untrusted(_) => class::UNTRUSTED,
        Value::Json(_) => class::JSON,
        Value::List(_) | Value::Set(_) => class::LIST | class::JSON,
        Value::Map(_) => class::MAP | class::JSON,
        Value::Record(_) => class::STRUCT,
    }
}
