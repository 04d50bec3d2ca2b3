//! The typing rules.

use super::checker::Checker;
use super::class::{self, Classes};
use super::enums::unreachable;
use super::fault::{Fault, Row, Typed};
use super::message::{is_meant_for, splice};
use super::reading::{as_list, loop_key, sliced};
use super::shape::{Link, ROLE, Shape};
use super::spec::Function;
use super::step::{Rule, Step, StepId, UNRESOLVED};
use super::ty::{Absence, Inner, Kind, Parts, Ty};
use crate::base::limits::Limits;
use crate::base::names::{is_among, same};

/// The most parts in the type of one list or tuple literal.
const MAX_TYPE_PARTS: usize = 1024;

/// How a check ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outcome {
    /// Every step has a type.
    Clean,
    /// Some rows are faulty.
    Faulty,
    /// It ran out of fuel, and left the remaining rows blank.
    TooCostly,
}

/// Types every step. `rows` start blank.
pub(crate) const fn infer<'s>(
    steps: &[Step<'s>],
    prompt: (Link<'s>, &'s [Function<'s>]),
    rows: &mut [Row<'s>],
    limits: &Limits,
) -> Outcome {
    infer_until(usize::MAX, steps, prompt, rows, limits)
}

/// Like [`infer`], but it leaves the rows blank that follow so many faults. A row's `resolved` may
/// start as a guess of where the step's field is.
pub(super) const fn infer_until<'s>(
    mut faults: usize,
    steps: &[Step<'s>],
    (root, functions): (Link<'s>, &'s [Function<'s>]),
    rows: &mut [Row<'s>],
    limits: &Limits,
) -> Outcome {
    let (mut checker, mut at, mut outcome) = (Checker::new(steps, rows, limits), 0, Outcome::Clean);
    checker.functions = functions;
    let mut remaining = steps;
    while let ([step, rest @ ..], 1..) = (remaining, faults) {
        // Half of all steps print plain text. A call is slow in const evaluation, and the rule
        // would take a dozen to accept that.
        if let Rule::Print = step.rule
            && let printed @ Ok(Ty { kind: Kind::Text | Kind::Int, absence: Absence::Never, .. }) =
                checker.rows[step.a as usize].outcome
        {
            checker.rows[at] = Row { outcome: printed, resolved: 0 };
        } else if checker.has_inputs(step) {
            let mut resolved = checker.rows[at].resolved;
            let typed = checker.apply(at as StepId, root, &mut resolved);
            checker.rows[at] = match typed {
                _ if checker.fuel == 0 => return Outcome::TooCostly,
                Ok(ty) => Row { outcome: Ok(ty), resolved },
                Err(fault) => {
                    (outcome, faults) = (Outcome::Faulty, faults - 1);
                    Row { outcome: Err(Some(fault)), resolved }
                }
            };
        }
        (remaining, at) = (rest, at + 1);
    }
    outcome
}

/// How many of the steps are faulty or depend on one that is, for trying out types.
pub fn count_faults<'s>(steps: &[Step<'s>], prompt: (Link<'s>, &'s [Function<'s>])) -> usize {
    let mut rows = vec![Row::BLANK; steps.len()];
    infer(steps, prompt, &mut rows, &Limits::new());
    rows.iter().filter(|row| row.outcome.is_err()).count()
}

impl<'s> Checker<'_, 's> {
    /// Whether every step that `step` depends on has a type.
    const fn has_inputs(&self, step: &Step<'s>) -> bool {
        let (reads_a, reads_b) = step.rule.inputs();
        // The step after a tuple's parts depends on all of them.
        let a = if matches!(step.rule, Rule::Tuple | Rule::Group | Rule::Dict) {
            step.a + step.b
        } else {
            step.a
        };
        (!reads_a || self.rows[a as usize].outcome.is_ok())
            && (!reads_b || self.rows[step.b as usize].outcome.is_ok())
    }

    const fn apply(&mut self, at: StepId, root: Link<'s>, resolved: &mut u32) -> Typed<'s> {
        let step = &self.steps[at as usize];
        let a = self.ty(step.a);
        let b = if step.rule.inputs().1 { self.ty(step.b) } else { Ty::NEVER };
        Ok(match step.rule {
            Rule::Root => Ty::new(Kind::Struct(root)),
            Rule::Never => Ty::NEVER,
            Rule::Nil => Ty::NEVER.or_absent(Absence::Optional),
            Rule::Bool => Ty::new(Kind::Bool),
            Rule::Int => Ty::new(Kind::Int),
            Rule::Float => Ty::new(Kind::Float),
            Rule::Text => Ty::TEXT,
            Rule::Literal => {
                Ty { filled: !step.name.is_empty(), ..Ty::new(Kind::Literal(step.name, at)) }
            }
            Rule::Texts => Ty::new(Kind::List(Inner::Shape(&Shape::Text))),
            Rule::Same => a,

            Rule::Present => a.present(),
            Rule::Filled => Ty { filled: true, ..a.present() },
            Rule::NonZero => Ty { filled: a.filled || a.is(class::NUMBER), ..a.present() },
            Rule::Is | Rule::IsNot => self.narrow_enum(step, a),
            Rule::Names => Ty::TEXT,
            Rule::Keyed => self.keyed(a, b),
            Rule::Provided | Rule::Structs
                if matches!(b.kind, Kind::Struct(_) | Kind::Union(_) | Kind::Never) =>
            {
                a
            }
            Rule::Provided => self.ty(self.steps[step.a as usize].a),
            Rule::Structs => b,
            // A JSON number can be true and still have no items.
            Rule::FilledLike => Ty { filled: b.filled && !b.may_be(class::JSON), ..a },
            Rule::MaybeUnset => a.or_absent(Absence::Unset),
            Rule::MaybeOmitted => a.or_absent(Absence::Omitted),
            // JSON's `null` takes a default too.
            Rule::IfAbsent if b.may_be_absent() || b.may_be(class::JSON) => a,
            Rule::IfAbsent => b,
            Rule::OrElse if a.is_impossible() => b,
            Rule::OrElse => a,
            Rule::AbsentLike if a.may_be(class::NUMBER) => a.or_absent(b.absence.passed_on()),
            Rule::AbsentLike => a.or_absent(b.absence),
            Rule::Declared => a.general(),

            Rule::Expect => return expect(a, step.b),
            Rule::Print if a.may_be(class::COMPOSITE) => {
                let is_joinable = a.is(class::LIST) && self.joinable(a).is_ok();
                return Err(Fault::Unprintable { is_joinable });
            }
            Rule::Print => return expect(a, class::SCALAR | class::FENCED | class::OMITTED),
            Rule::Role => return role(a),
            Rule::Replay | Rule::Attach => return splice(matches!(step.rule, Rule::Replay), a, b),
            Rule::Marks => self.marks(root, step.key, b),
            Rule::Cached => return self.cached(root, step.key, b),
            Rule::Unreachable => return unreachable(a),
            Rule::Serialize if self.holds_untrusted(a) => {
                return Err(if self.is_too_deep(a) { Fault::TooDeep } else { Fault::Fenced });
            }
            Rule::Serialize => a,
            Rule::Joinable => return self.joinable(a),
            Rule::Foreign
                if matches!(a.kind, Kind::Struct(_) | Kind::Union(_))
                    && matches!(self.field(a, step.key, resolved), Ok(field) if !field.is_impossible()) =>
            {
                return Err(Fault::Foreign);
            }
            Rule::ForeignCall
                if self.find_function(step.key).is_some()
                    || (same(step.key, "unreachable") && a.may_be(class::VARIANT))
                    || is_meant_for(step.key, a) =>
            {
                return Err(Fault::Foreign);
            }
            Rule::Foreign | Rule::ForeignCall => a,
            Rule::Whole => match self.field(a, step.key, resolved) {
                Ok(field) if field.is(step.b) => field,
                _ => return Err(Fault::NotWhole),
            },

            Rule::Field if let Kind::Map(Inner::AnyOf(parts)) = a.kind => {
                return self.dict_field(a, parts, step.name);
            }
            Rule::Field | Rule::Name => return self.field(a, step.key, resolved),
            Rule::NameIfAny => {
                *resolved = UNRESOLVED;
                match self.field(a, step.key, resolved) {
                    Ok(field) => field,
                    Err(_) => Ty::NEVER.or_absent(Absence::Unset),
                }
            }
            Rule::Position => return self.position(a, step.b as i32),
            Rule::Index => return self.index(a, b),
            Rule::Item => {
                *resolved = matches!(a.kind, Kind::Int) as u32;
                return self.loop_item(a);
            }
            Rule::Key => return loop_key(a),
            Rule::AsList => return as_list(a, step.b == 1),
            Rule::Unpack => return unpack(a, step.b as usize),
            Rule::Sliced => sliced(a),

            Rule::Join => self.join(a, b),
            Rule::Assign => return self.assign(a, b),
            Rule::Reset if self.wider(a, b).is_some() => self.join(a, b),
            Rule::Reset => return Err(Fault::Retyped),

            Rule::ListOf => return built(Kind::List(Inner::Step(step.a)), a.weight as usize),
            Rule::MapOf => return built(Kind::Map(Inner::Step(step.a)), a.weight as usize),
            Rule::Tuple | Rule::Dict | Rule::Group => return self.made_of_parts(step),
            Rule::ListAmong if a.may_be(class::LIST) || !b.may_be(class::LIST | class::JSON) => a,
            Rule::OtherAmong if a.may_be(class::LIST) || !b.may_be(class::LIST | class::JSON) => b,
            Rule::ListAmong => {
                *resolved = UNRESOLVED;
                b
            }
            Rule::OtherAmong => a,
            Rule::Rewritten => rewritten(a),
            Rule::Append if a.may_be(class::FENCED) || b.may_be(class::FENCED) => {
                Ty::new(Kind::Sealed)
            }
            Rule::Append => Ty::TEXT,

            Rule::Plus | Rule::Times => return self.operator(step.rule, a, b),
            Rule::Quotient if !b.filled && !b.is_impossible() => {
                arithmetic(a, b).or_absent(Absence::Division)
            }
            Rule::Arithmetic | Rule::Quotient => arithmetic(a, b),
            Rule::Order if a.may_be(class::BOOL) || b.may_be(class::BOOL) => {
                return Err(Fault::Unordered);
            }
            Rule::Equal | Rule::Order => return self.compare(a, b),
            Rule::Contains => {
                let item = match (a.kind, self.item(a)) {
                    (_, Some(item)) => item,
                    (Kind::Json | Kind::Never, _) => a,
                    _ if a.may_be(class::VARIANT) => return Err(Fault::SearchesVariant),
                    _ => Ty::TEXT,
                };
                return self.compare(item, b);
            }

            Rule::FunctionIfAny if self.find_function(step.key).is_none() => {
                *resolved = UNRESOLVED;
                Ty::NEVER
            }
            Rule::Function | Rule::FunctionIfAny => {
                let Some(found) = self.find_function(step.key) else {
                    return Err(Fault::NoFunction);
                };
                *resolved = found as u32;
                Ty::new(Kind::Call(&self.functions[found], 0))
            }
            Rule::Argument => return self.argument(b, step.key, a, resolved),
            Rule::Result => return self.result(a),
        })
    }

    const fn joinable(&mut self, list: Ty<'s>) -> Typed<'s> {
        match self.item(list) {
            Some(item) if item.may_be(class::FENCED) => Err(Fault::Fenced),
            Some(item) if !item.is(class::SCALAR) => Err(Fault::NotJoinable(item.kind)),
            Some(item) if item.may_be_absent() => Err(Fault::JoinsAbsent),
            None if list.may_be(class::LIST) => Err(Fault::NotJoinable(list.kind)),
            _ => Ok(list),
        }
    }

    const fn made_of_parts(&mut self, step: &Step<'s>) -> Typed<'s> {
        let parts = match step.rule {
            Rule::Group => Parts::Group { first: step.a },
            _ => Parts::Steps { first: step.a, count: step.b, general: false },
        };
        let (mut weight, mut at) = (0, 0);
        while at < parts.count() {
            weight += self.part(parts, at).weight as usize;
            at += 1;
        }
        let is_dict = matches!(step.rule, Rule::Dict);
        built(if is_dict { Kind::Map(Inner::AnyOf(parts)) } else { Kind::Tuple(parts) }, weight)
    }

    const fn assign(&mut self, variable: Ty<'s>, value: Ty<'s>) -> Typed<'s> {
        if let (Kind::Enum(variants), Kind::Literal(name, _)) = (variable.kind, value.kind)
            && !self.has_variant(variants, name)
        {
            Err(Fault::NoVariant(variants, name))
        } else if variable.is_impossible() {
            Ok(variable)
        } else if !self.fits(variable, value) {
            Err(Fault::Retyped)
        } else if !variable.absence.allows(value.absence) {
            Err(Fault::AssignedAbsent)
        } else {
            Ok(variable)
        }
    }

    const fn operator(&mut self, rule: Rule, a: Ty<'s>, b: Ty<'s>) -> Typed<'s> {
        let repeats = matches!(rule, Rule::Times);
        let classes = (a.classes() | b.classes()) & !class::VARIANT;
        if a.is_impossible() || b.is_impossible() || classes & !class::NUMBER == 0 {
            Ok(arithmetic(a, b))
        } else if repeats && (a.is(class::INT) || b.is(class::INT)) {
            Ok(sliced(if a.is(class::INT) { b } else { a }))
        } else if !repeats && (classes == class::TEXT || classes == class::LIST) {
            Ok(self.join(sliced(a), sliced(b)))
        } else {
            Err(Fault::BadOperands)
        }
    }
}

const fn expect(ty: Ty<'_>, wanted: Classes) -> Typed<'_> {
    if ty.may_be(class::FENCED & !wanted) {
        Err(Fault::Fenced)
    } else if !ty.is(wanted) {
        Err(Fault::WrongType)
    } else if matches!(ty.absence, Absence::Omitted) && wanted & class::OMITTED != 0 {
        Ok(ty)
    } else if ty.may_be_absent() && wanted & class::ABSENT == 0 {
        Err(Fault::Absent)
    } else {
        Ok(ty)
    }
}

const fn role(ty: Ty<'_>) -> Typed<'_> {
    let is_role = match ty.kind {
        Kind::Literal(name, _) => is_among(name, ROLE.variants),
        Kind::Enum(variants) => variants.is_role,
        _ => ty.is_impossible(),
    };
    if is_role { expect(ty, class::TEXT) } else { Err(Fault::NotARole) }
}

const fn unpack(of: Ty<'_>, names: usize) -> Typed<'_> {
    match of.kind {
        Kind::Tuple(parts) if parts.count() == names => expect(of, class::LIST),
        Kind::List(_) | Kind::Json | Kind::Never => expect(of, class::LIST | class::JSON),
        _ => Err(Fault::NotUnpackable),
    }
}

const fn built(kind: Kind<'_>, weight_of_parts: usize) -> Typed<'_> {
    if weight_of_parts >= MAX_TYPE_PARTS {
        return Err(Fault::TooComplex);
    }
    Ok(Ty { weight: weight_of_parts as u16 + 1, ..Ty::new(kind) })
}

const fn rewritten(text: Ty<'_>) -> Ty<'_> {
    Ty::new(match text.kind {
        Kind::Untrusted | Kind::Sealed => text.kind,
        _ if text.may_be(class::FENCED) => {
            Kind::Mixed(text.classes() & class::FENCED | class::TEXT)
        }
        _ => Kind::Text,
    })
}

const fn arithmetic<'s>(a: Ty<'s>, b: Ty<'s>) -> Ty<'s> {
    Ty::new(match (a.kind, b.kind) {
        (Kind::Never, _) | (_, Kind::Never) => Kind::Never,
        (Kind::Int, Kind::Int) => Kind::Int,
        (Kind::Float, _) | (_, Kind::Float) => Kind::Float,
        _ => Kind::Mixed(class::NUMBER),
    })
}
