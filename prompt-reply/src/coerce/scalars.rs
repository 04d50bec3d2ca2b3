//! Reads text, names, booleans, numbers and null.

use std::sync::LazyLock;

use super::numbers::{json_number, whole_number};
use super::sentences::{self, Finding};
use super::state::{Coercer, Target};
use crate::error::ReplyErrorKind;
use crate::fold::fold;
use crate::place::excerpt;
use crate::read::{Kind, Node};
use crate::repair::RepairKind;
use crate::schema::{Bounds, Constant, Id, Type};

/// Without quotes, these echo the format or are another language's "no value". They are not text.
const NOT_TEXT: [&str; 7] = ["string", "undefined", "nil", "nan", "NaN", "Infinity", "-Infinity"];

static BOOLEANS: LazyLock<[Constant; 2]> =
    LazyLock::new(|| [true, false].map(|value| Constant::new(value.into(), "")));

/// The text without an `Answer:` before it.
fn unlabelled(text: &str) -> &str {
    let is_label = |label: &str| fold(label.trim_matches('*')) == "answer";
    text.split_once(':').filter(|(label, _)| is_label(label)).map_or(text, |(_, rest)| rest).trim()
}

impl Coercer<'_> {
    pub(super) fn scalar(&mut self, node: Node, id: Id) {
        let (types, text) = (self.types, node.text());
        match (&types[id], node.kind()) {
            (Type::Choice(constants), _) => self.choice(node, id, constants),
            (Type::Null | Type::Any, Kind::Null) => self.write("null"),
            (Type::Null, _) => self.converted(node, "null"),
            (_, Kind::Null) => self.mismatch(node, id),
            (Type::Bool | Type::Any, Kind::Bool) => {
                self.write(if text.starts_with(['t', 'T']) { "true" } else { "false" });
            }
            (Type::Bool, _) => {
                match fold(unlabelled(text).trim_matches(['.', '*', '!', ' '])).as_str() {
                    "true" | "yes" => self.converted(node, "true"),
                    "false" | "no" => self.converted(node, "false"),
                    _ => self.name_in_sentence(node, id, &*BOOLEANS),
                }
            }
            (Type::Any, Kind::Number) => self.write(text),
            (Type::Integer { stated, width }, _) => self.number(node, id, &[stated, width]),
            (Type::Number(range), _) => self.number(node, id, &[range]),
            (_, Kind::Bare) if NOT_TEXT.contains(&text) => self.mismatch(node, id),
            (ty, kind) => {
                if matches!(kind, Kind::Number | Kind::Bool) {
                    self.repair(node, RepairKind::AsText);
                }
                if let Type::Text { length, .. } = ty
                    && *length != Bounds::NONE
                {
                    self.check_length(node, length, text.chars().count(), "characters");
                }
                self.write_string(text);
            }
        }
    }

    fn converted(&mut self, node: Node, json: &str) {
        self.repair(node, RepairKind::Converted);
        self.write(json);
    }

    fn number(&mut self, node: Node, id: Id, ranges: &[&Bounds]) {
        let is_integer = matches!(self.types[id], Type::Integer { .. });
        let (mut repair, text) = (RepairKind::Converted, node.text());
        let mut number = match node.kind() {
            Kind::Number if !(is_integer && text.ends_with(".000")) => Some(text.into()),
            _ => json_number(text, is_integer).map(std::borrow::Cow::from),
        };
        if number.is_none() && node.kind() == Kind::Prose {
            repair = RepairKind::FromSentence;
            number =
                sentences::number(text).and_then(|n| json_number(n, is_integer)).map(Into::into);
        }
        if is_integer {
            number = number.and_then(whole_number);
        }
        let Some(number) = number else { return self.mismatch(node, id) };
        let small = number.parse::<i32>().map(f64::from);
        let value = small.or_else(|_| number.parse()).unwrap_or(f64::NAN);
        // A `Value` would round such an integer.
        let is_too_long = || number.parse::<i64>().is_err() && number.parse::<u64>().is_err();
        if let Some(range) = ranges.iter().find(|range| !range.contains(value)) {
            let message = format!("expected {}, found {}", range.describe(), excerpt(&number));
            self.problem(node, ReplyErrorKind::Invalid, message);
        } else if is_integer && self.target == Target::Json && is_too_long() {
            self.unexpected(node, id, ReplyErrorKind::Invalid, ", which does not fit in 64 bits");
        } else if node.kind() != Kind::Number || number != text {
            self.repair(node, repair);
        }
        self.write(&number);
    }

    fn choice(&mut self, node: Node, id: Id, constants: &[Constant]) {
        let (kind, text) = (node.kind(), node.text());
        let is_exact = |constant: &&Constant| match kind {
            Kind::Null => constant.value.is_null(),
            Kind::Bool => {
                constant.value.is_boolean() && constant.spelling.eq_ignore_ascii_case(text)
            }
            Kind::Number => constant.value.is_number() && constant.spelling == text,
            _ => constant.value.is_string() && constant.spelling == text,
        };
        if let Some(constant) = constants.iter().find(is_exact) {
            return self.write_constant(constant);
        }
        let mut folded = fold(text);
        if kind == Kind::Number
            && constants.iter().any(|constant| constant.value.is_number())
            && let Some(whole) = whole_number(text.into())
        {
            folded = whole.into_owned();
        }
        // `null` says that there is no value, so it is not the name `Null`.
        let is_alike = |c: &&Constant| c.folded == folded && (kind, text) != (Kind::Null, "null");
        match Vec::from_iter(constants.iter().filter(is_alike))[..] {
            [] if matches!(kind, Kind::Null | Kind::Number) => self.mismatch(node, id),
            [] => self.name_in_sentence(node, id, constants),
            [constant] => {
                self.repair(node, RepairKind::NameSpelling);
                self.write_constant(constant);
            }
            _ => self.unexpected(node, id, ReplyErrorKind::Ambiguous, ", which fits more than one"),
        }
    }

    fn name_in_sentence(&mut self, node: Node, id: Id, constants: &[Constant]) {
        let why = match sentences::name(node.text(), constants) {
            Finding::One(constant) => {
                self.repair(node, RepairKind::FromSentence);
                return self.write_constant(constant);
            }
            Finding::None => return self.mismatch(node, id),
            Finding::Several => ", which names more than one",
            Finding::Doubtful => ", which does not plainly give one; write only the value",
        };
        self.unexpected(node, id, ReplyErrorKind::Ambiguous, why);
    }

    fn write_constant(&mut self, constant: &Constant) {
        if constant.value.is_string() {
            self.write_string(&constant.spelling);
        } else {
            self.write(&constant.spelling);
        }
    }
}
