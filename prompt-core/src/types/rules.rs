//! The typing rules.

use super::class::{self, Classes};
use super::relate::{compare, fits, holds_untrusted, is_too_deep, join, wider};
use super::ty::{Absence, Inner, Kind, Parts, Ty};
use super::{Rule, Step};
use crate::base::names::{is_among, same};
use crate::runtime::message::Role;
use crate::types::shape::{Link, Shape, Variants};

/// The most parts in the type of one list or tuple literal.
const HEAVIEST: usize = 1024;

/// What the check found for one step.
#[derive(Clone, Copy)]
pub(crate) struct Row<'s> {
    pub(super) ty: Ty<'s>,
    /// What running the step needs to know: the index of a struct's field, or 1 if a loop counts
    /// up to a number.
    pub resolved: u32,
    pub(super) fault: Option<Fault<'s>>,
}

impl Row<'_> {
    pub const BLANK: Self = Self { ty: Ty::UNKNOWN, resolved: 0, fault: None };

    pub const fn is_faulty(&self) -> bool {
        self.fault.is_some()
    }
}

/// Why a step is refused. Its type is then unknown, so later steps do not echo it.
#[derive(Clone, Copy)]
pub(super) enum Fault<'s> {
    NoField,
    Foreign,
    Absent,
    Unprintable,
    WrongType,
    Fenced,
    NotARole,
    NotJoinable(Ty<'s>),
    NotIterable,
    NoKey,
    NotIndexable,
    BadIndex,
    PastTuple,
    NotUnpackable,
    Unlike(Ty<'s>, Ty<'s>),
    Unordered,
    BadOperands,
    NoVariant(&'s Variants<'s>, &'s str),
    Retyped,
    AssignedAbsent,
    TooComplex,
    TooDeep,
}

/// Types every step. Returns whether all of them passed.
pub(crate) const fn infer<'s>(steps: &[Step<'s>], root: Link<'s>, rows: &mut [Row<'s>]) -> bool {
    let (mut at, mut clean) = (0, true);
    while at < steps.len() {
        let mut resolved = 0;
        match apply(&steps[at], root, rows, &mut resolved) {
            Ok(ty) => rows[at] = Row { ty, resolved, fault: None },
            Err(fault) => (rows[at].fault, clean) = (Some(fault), false),
        }
        at += 1;
    }
    clean
}

type Outcome<'s> = Result<Ty<'s>, Fault<'s>>;

const fn apply<'s>(
    step: &Step<'s>,
    root: Link<'s>,
    rows: &[Row<'s>],
    resolved: &mut u32,
) -> Outcome<'s> {
    let a = rows[step.a as usize].ty;
    Ok(match step.rule {
        Rule::Root => Ty::new(Kind::Struct(root)),
        Rule::Unknown => Ty::UNKNOWN,
        Rule::Never => Ty::new(Kind::Never),
        Rule::Nil => Ty::new(Kind::Never).or_absent(Absence::Optional),
        Rule::Bool => Ty::new(Kind::Bool),
        Rule::Int => Ty::new(Kind::Int),
        Rule::Float => Ty::new(Kind::Float),
        Rule::Text => Ty::new(Kind::Text),
        Rule::Literal => Ty { filled: !step.name.is_empty(), ..Ty::new(Kind::Literal(step.name)) },
        Rule::Texts => Ty::new(Kind::List(Inner::Shape(&Shape::Text))),
        Rule::Same => a,
        Rule::Present => a.present(),
        Rule::Filled => Ty { filled: true, ..a.present() },
        Rule::MaybeUnset => a.or_absent(Absence::Unset),
        Rule::MaybeOmitted => a.or_absent(Absence::Omitted),
        Rule::Declared => a.general(),
        Rule::Expect => return expect(a, step.b),
        Rule::Print if a.may_be(class::COMPOSITE) => return Err(Fault::Unprintable),
        Rule::Print => return expect(a, class::SCALAR | class::FENCED | class::OMITTED),
        Rule::Role => return role(a),
        Rule::Serialize if holds_untrusted(a, rows) => {
            return Err(if is_too_deep(a, rows) { Fault::TooDeep } else { Fault::Fenced });
        }
        Rule::Serialize => a,
        Rule::Joinable => return joinable(a, rows),
        Rule::Foreign if find_field(a, step.key).is_some() => return Err(Fault::Foreign),
        Rule::Foreign => a,
        Rule::Field => return field(a, step.key, rows, resolved),
        Rule::Position => return position(a, step.b as i32, rows),
        Rule::Item => {
            *resolved = matches!(a.kind, Kind::Int) as u32;
            return item(a, rows);
        }
        Rule::Key => return key(a),
        Rule::AsList if step.b == 1 && a.may_be(class::TEXT) && a.is(class::TEXT) => {
            Ty { kind: Kind::List(Inner::Shape(&Shape::Text)), ..a.present() }
        }
        Rule::AsList => return as_list(a),
        Rule::Unpack => return unpack(a, step.b as usize),
        Rule::ListOf => return built(Kind::List(Inner::Step(step.a)), a.weight as usize),
        Rule::Tuple => {
            return tuple(Parts::Steps { first: step.a, count: step.b, general: false }, rows);
        }
        Rule::Group => return tuple(Parts::Group { first: step.a }, rows),
        Rule::Rewritten if a.may_be(class::FENCED) => Ty::new(a.kind),
        Rule::Rewritten => Ty::new(Kind::Text),
        Rule::Sliced => sliced(a),
        _ => return apply_to_pair(step.rule, a, rows[step.b as usize].ty, rows),
    })
}

const fn apply_to_pair<'s>(rule: Rule, a: Ty<'s>, b: Ty<'s>, rows: &[Row<'s>]) -> Outcome<'s> {
    let b_is_struct = matches!(b.kind, Kind::Struct(_) | Kind::Unknown);
    Ok(match rule {
        Rule::PresentIf if b_is_struct => a.present(),
        Rule::FilledIf if b_is_struct => Ty { filled: true, ..a.present() },
        // A JSON number can be true and still have no items.
        Rule::FilledLike => Ty { filled: b.filled && !b.may_be(class::JSON), ..a },
        Rule::Structs if !b_is_struct => b,
        // JSON's `null` takes a default too.
        Rule::IfAbsent if !b.may_be_absent() && !b.may_be(class::JSON) => b,
        Rule::AbsentLike => a.or_absent(b.absence),
        Rule::Index => return index(a, b, rows),
        Rule::Join => join(a, b, rows),
        Rule::Assign => return assign(a, b, rows),
        Rule::Append if a.may_be(class::FENCED) || b.may_be(class::FENCED) => Ty::new(Kind::Sealed),
        Rule::Append => Ty::new(Kind::Text),
        Rule::Reset if wider(a, b, rows).is_some() => join(a, b, rows),
        Rule::Reset => return Err(Fault::Retyped),
        Rule::Plus | Rule::Times => return operator(rule, a, b, rows),
        Rule::Arithmetic => arithmetic(a, b),
        Rule::Quotient if b.filled => arithmetic(a, b),
        Rule::Quotient => arithmetic(a, b).or_absent(Absence::Division),
        Rule::Order if a.may_be(class::BOOL) || b.may_be(class::BOOL) => {
            return Err(Fault::Unordered);
        }
        Rule::Equal | Rule::Order => return compared(a, b, rows),
        Rule::Contains => match (a.kind, a.item(rows)) {
            (_, Some(item)) => return compared(item, b, rows),
            (Kind::Json | Kind::Unknown, _) => a,
            _ => return compared(Ty::new(Kind::Text), b, rows),
        },
        _ => a,
    })
}

const fn expect(ty: Ty<'_>, wanted: Classes) -> Outcome<'_> {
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

const fn role(ty: Ty<'_>) -> Outcome<'_> {
    let is_role = match ty.kind {
        Kind::Unknown => true,
        Kind::Literal(name) => is_among(name, Role::NAMES),
        Kind::Enum(variants) => variants.is_role,
        _ => false,
    };
    if is_role { expect(ty, class::TEXT) } else { Err(Fault::NotARole) }
}

const fn joinable<'s>(list: Ty<'s>, rows: &[Row<'s>]) -> Outcome<'s> {
    match list.item(rows) {
        Some(item) if item.may_be(class::FENCED) => Err(Fault::Fenced),
        Some(item) if !item.is(class::SCALAR) || item.may_be_absent() => {
            Err(Fault::NotJoinable(item))
        }
        None if list.may_be(class::LIST) => Err(Fault::NotJoinable(list)),
        _ => Ok(list),
    }
}

pub(super) const fn find_field(ty: Ty<'_>, key: &str) -> Option<usize> {
    let Kind::Struct(link) = ty.kind else { return None };
    let (fields, mut at) = (link.get().fields, 0);
    while at < fields.len() {
        if same(fields[at].key, key) {
            return Some(at);
        }
        at += 1;
    }
    None
}

const fn field<'s>(of: Ty<'s>, key: &str, rows: &[Row<'s>], resolved: &mut u32) -> Outcome<'s> {
    let ty = match (of.kind, find_field(of, key)) {
        (Kind::Struct(link), Some(at)) => {
            *resolved = at as u32;
            Ty::of(&link.get().fields[at].shape)
        }
        (Kind::Tuple(parts @ Parts::Group { .. }), _) if is_among(key, &["grouper", "list"]) => {
            let at = same(key, "list") as usize;
            *resolved = at as u32 + 1;
            parts.ty(at, rows)
        }
        (Kind::Map(value), _) => value.ty(rows).or_absent(Absence::Key),
        (Kind::Json, _) => Ty::new(Kind::Json).or_absent(Absence::Key),
        (Kind::Unknown | Kind::Never, _) => Ty::UNKNOWN,
        _ => return Err(Fault::NoField),
    };
    Ok(ty.or_absent(of.absence))
}

const fn position<'s>(of: Ty<'s>, at: i32, rows: &[Row<'s>]) -> Outcome<'s> {
    let proven = of.filled && (at == 0 || at == -1);
    let ty = match of.kind {
        Kind::Tuple(parts) => {
            let at = if at < 0 { parts.count() as i64 + at as i64 } else { at as i64 };
            if at < 0 || at >= parts.count() as i64 {
                return Err(Fault::PastTuple);
            }
            parts.ty(at as usize, rows)
        }
        Kind::List(item) if proven => item.ty(rows),
        Kind::Text | Kind::Literal(_) | Kind::Enum(_) if proven => Ty::new(Kind::Text),
        _ => return index(of, Ty::new(Kind::Int), rows),
    };
    Ok(ty.or_absent(of.absence))
}

const fn index<'s>(of: Ty<'s>, key: Ty<'s>, rows: &[Row<'s>]) -> Outcome<'s> {
    let (ty, keys, absence) = match (of.kind, of.item(rows)) {
        (_, Some(item)) => (item, class::INT, Absence::Index),
        (Kind::Text | Kind::Literal(_) | Kind::Enum(_), _) => {
            (Ty::new(Kind::Text), class::INT, Absence::Index)
        }
        (Kind::Map(value), _) => (value.ty(rows), class::TEXT, Absence::Key),
        (Kind::Json, _) => (Ty::new(Kind::Json), class::INT | class::TEXT, Absence::Key),
        (Kind::Unknown | Kind::Never, _) => return Ok(Ty::UNKNOWN),
        _ => return Err(Fault::NotIndexable),
    };
    if key.is(keys | class::JSON) { Ok(ty.or_absent(absence)) } else { Err(Fault::BadIndex) }
}

const fn item<'s>(of: Ty<'s>, rows: &[Row<'s>]) -> Outcome<'s> {
    match (of.kind, of.item(rows)) {
        (_, Some(item)) => Ok(item),
        (Kind::Map(value), _) => Ok(value.ty(rows)),
        (Kind::Int | Kind::Json | Kind::Unknown | Kind::Never, _) => Ok(Ty::new(of.kind)),
        _ => Err(Fault::NotIterable),
    }
}

const fn key(of: Ty<'_>) -> Outcome<'_> {
    match of.kind {
        Kind::List(_) | Kind::Tuple(_) => Ok(Ty::new(Kind::Int)),
        Kind::Map(_) => Ok(Ty::new(Kind::Text)),
        Kind::Json => Ok(Ty::new(Kind::Json)),
        Kind::Int => Err(Fault::NoKey),
        // `Item` reports what cannot be looped over.
        _ => Ok(Ty::UNKNOWN),
    }
}

const fn as_list(of: Ty<'_>) -> Outcome<'_> {
    let item = match of.kind {
        Kind::List(item) => item,
        Kind::Tuple(parts) => Inner::AnyOf(parts),
        Kind::Map(_) => Inner::Shape(&Shape::Text),
        Kind::Json => return Ok(Ty::new(Kind::List(Inner::Shape(&Shape::Json)))),
        Kind::Unknown | Kind::Never => return Ok(Ty::UNKNOWN),
        _ => return Err(Fault::NotIterable),
    };
    Ok(Ty { kind: Kind::List(item), ..of.present() })
}

const fn unpack(of: Ty<'_>, names: usize) -> Outcome<'_> {
    match of.kind {
        Kind::Tuple(parts) if parts.count() == names => expect(of, class::LIST),
        Kind::List(_) | Kind::Json | Kind::Unknown => expect(of, class::LIST | class::JSON),
        _ => Err(Fault::NotUnpackable),
    }
}

const fn tuple<'s>(parts: Parts<'s>, rows: &[Row<'s>]) -> Outcome<'s> {
    let (mut weight, mut at) = (0, 0);
    while at < parts.count() {
        weight += parts.ty(at, rows).weight as usize;
        at += 1;
    }
    built(Kind::Tuple(parts), weight)
}

const fn built(kind: Kind<'_>, weight_of_parts: usize) -> Outcome<'_> {
    if weight_of_parts >= HEAVIEST {
        return Err(Fault::TooComplex);
    }
    Ok(Ty { weight: weight_of_parts as u16 + 1, ..Ty::new(kind) })
}

const fn sliced(of: Ty<'_>) -> Ty<'_> {
    let kind = match of.kind {
        Kind::Tuple(parts) => Kind::List(Inner::AnyOf(parts)),
        Kind::Literal(_) | Kind::Enum(_) => Kind::Text,
        kind => kind,
    };
    Ty { kind, filled: false, ..of.present() }
}

const fn assign<'s>(variable: Ty<'s>, value: Ty<'s>, rows: &[Row<'s>]) -> Outcome<'s> {
    if let (Kind::Enum(variants), Kind::Literal(name)) = (variable.kind, value.kind)
        && !is_among(name, variants.variants)
    {
        Err(Fault::NoVariant(variants, name))
    } else if !fits(variable, value, rows) {
        Err(Fault::Retyped)
    } else if value.may_be_absent() && !variable.may_be_absent() && !variable.is_unknown() {
        Err(Fault::AssignedAbsent)
    } else {
        Ok(variable)
    }
}

const fn arithmetic<'s>(a: Ty<'s>, b: Ty<'s>) -> Ty<'s> {
    Ty::new(match (a.kind, b.kind) {
        (Kind::Unknown, _) | (_, Kind::Unknown) => Kind::Unknown,
        (Kind::Int, Kind::Int) => Kind::Int,
        (Kind::Float, _) | (_, Kind::Float) => Kind::Float,
        _ => Kind::Mixed(class::NUMBER),
    })
}

const fn operator<'s>(rule: Rule, a: Ty<'s>, b: Ty<'s>, rows: &[Row<'s>]) -> Outcome<'s> {
    let repeats = matches!(rule, Rule::Times);
    if a.is_unknown() || b.is_unknown() || (a.is(class::NUMBER) && b.is(class::NUMBER)) {
        Ok(arithmetic(a, b))
    } else if repeats && (a.is(class::INT) || b.is(class::INT)) {
        Ok(sliced(if a.is(class::INT) { b } else { a }))
    } else if !repeats
        && ((a.is(class::TEXT) && b.is(class::TEXT)) || (a.is(class::LIST) && b.is(class::LIST)))
    {
        Ok(join(sliced(a), sliced(b), rows))
    } else {
        Err(Fault::BadOperands)
    }
}

const fn compared<'s>(a: Ty<'s>, b: Ty<'s>, rows: &[Row<'s>]) -> Outcome<'s> {
    match compare(0, a, b, rows) {
        Ok(()) => Ok(Ty::new(Kind::Bool)),
        Err(fault) => Err(fault),
    }
}
