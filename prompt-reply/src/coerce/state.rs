//! What a coercion keeps as it goes: its output, its place, its repairs and its problems.

use std::fmt::Write as _;

use crate::error::{Problem, ReplyError, ReplyErrorKind};
use crate::limits::MAX_PROBLEMS;
use crate::place::{Place, excerpt};
use crate::read::{Kind, Node};
use crate::repair::{Repair, RepairKind};
use crate::schema::{Id, Types};

/// Paths can be long, so only this many repairs get one.
const MAX_REPAIRS_WITH_PATHS: usize = 1000;

/// What the JSON will be deserialized into.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    /// A Rust type. It may take more than its schema says, such as an alias of a field.
    Rust,
    /// A `serde_json::Value`, for which the schema is the only check.
    Json,
}

#[derive(Clone, Copy)]
pub enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

/// JSON that fits the type if there is no problem.
#[derive(Default)]
pub struct Coerced {
    pub json: Vec<u8>,
    pub repairs: Vec<Repair>,
    pub problems: Vec<Problem>,
    /// If serde accepts the same JSON, it may be by ignoring keys that were meant.
    pub serde_may_drop_keys: bool,
}

pub struct Coercer<'a> {
    pub(super) types: &'a Types,
    pub(super) target: Target,
    pub(super) out: Coerced,
    pub(super) path: Vec<Step<'a>>,
    pub(super) serde_may_drop_keys: bool,
    work_left: &'a mut usize,
}

impl<'a> Coercer<'a> {
    pub fn new(types: &'a Types, target: Target, work_left: &'a mut usize) -> Self {
        Self {
            types,
            target,
            out: Coerced::default(),
            path: Vec::new(),
            serde_may_drop_keys: false,
            work_left,
        }
    }

    pub fn run(mut self, node: Node<'a>, id: Id) -> Coerced {
        self.out.json.reserve(512);
        self.value(node, id);
        if *self.work_left == 0 {
            let message = "the answer fits too many alternatives to try; make it less nested";
            self.out.problems = ReplyError::new(ReplyErrorKind::Limit, 0, message).problems;
        }
        Coerced { serde_may_drop_keys: self.serde_may_drop_keys, ..self.out }
    }

    /// Whether to go on, after this much more work.
    pub(super) fn spend(&mut self, work: usize) -> bool {
        *self.work_left = self.work_left.saturating_sub(work);
        *self.work_left > 0 && self.out.problems.len() < MAX_PROBLEMS
    }

    /// Does some work aside, and gives its result without keeping it.
    pub(super) fn attempt(&mut self, work: impl FnOnce(&mut Self)) -> Coerced {
        let kept = std::mem::take(&mut self.out);
        work(self);
        std::mem::replace(&mut self.out, kept)
    }

    pub(super) fn keep(&mut self, attempt: Coerced) {
        self.out.json.extend(attempt.json);
        for mut repair in attempt.repairs {
            if self.out.repairs.len() >= MAX_REPAIRS_WITH_PATHS {
                repair.place.path = String::new();
            }
            self.out.repairs.push(repair);
        }
        self.out.problems.extend(attempt.problems);
        self.out.problems.truncate(MAX_PROBLEMS);
    }

    pub(super) fn within(&mut self, step: Step<'a>, work: impl FnOnce(&mut Self)) {
        self.path.push(step);
        work(self);
        self.path.pop();
    }

    pub(super) fn write(&mut self, json: &str) {
        self.out.json.extend_from_slice(json.as_bytes());
    }

    pub(super) fn write_string(&mut self, text: &str) {
        let needs_escape = |byte| (byte < b' ') | (byte == b'"') | (byte == b'\\');
        // Without an early exit, the compiler checks many bytes at once.
        if text.bytes().fold(false, |found, byte| found | needs_escape(byte)) {
            serde_json::to_writer(&mut self.out.json, text).expect("a `Vec` takes any text");
        } else {
            ["\"", text, "\""].into_iter().for_each(|part| self.write(part));
        }
    }

    /// Writes a comma, unless this is the first entry.
    pub(super) fn separate(&mut self) {
        if !matches!(self.out.json.last(), Some(b'{' | b'[')) {
            self.write(",");
        }
    }

    pub(super) fn repair(&mut self, node: Node, kind: RepairKind) {
        let has_path = self.out.repairs.len() < MAX_REPAIRS_WITH_PATHS;
        let place = if has_path { self.place(node) } else { Place::at(node.offset()) };
        self.out.repairs.push(Repair { kind, place });
    }

    pub(super) fn problem(&mut self, node: Node, kind: ReplyErrorKind, message: String) {
        if self.out.problems.len() < MAX_PROBLEMS {
            self.out.problems.push(Problem { kind, place: self.place(node), message });
        }
    }

    pub(super) fn mismatch(&mut self, node: Node, id: Id) {
        let is_unrelated = node.kind() == Kind::Object && self.is_unrelated(node, id);
        let why = if is_unrelated { ", which has none of the format's keys" } else { "" };
        self.unexpected(node, id, ReplyErrorKind::Mismatch, why);
    }

    pub(super) fn unexpected(&mut self, node: Node, id: Id, kind: ReplyErrorKind, why: &str) {
        let found = match node.kind() {
            Kind::Object => {
                let entries = node.entries().take(4).map(|(key, value)| match value.kind() {
                    Kind::Quoted => {
                        format!("{:?}: {:?}", excerpt(key.text()), excerpt(value.text()))
                    }
                    _ => format!("{:?}: …", excerpt(key.text())),
                });
                format!("{{{}}}", Vec::from_iter(entries).join(", "))
            }
            Kind::List => "a list".to_owned(),
            Kind::Number | Kind::Bool | Kind::Null => excerpt(node.text()),
            _ => format!("{:?}", excerpt(node.text())),
        };
        let kind = if node.kind() == Kind::Prose && why.is_empty() {
            ReplyErrorKind::NoAnswer
        } else {
            kind
        };
        self.problem(
            node,
            kind,
            format!("expected {}, found {found}{why}", self.types.describe(id)),
        );
    }

    fn place(&self, node: Node) -> Place {
        const MAX_STEPS: usize = 16;
        let skipped = self.path.len().saturating_sub(MAX_STEPS);
        let mut path = String::from(if skipped > 0 { "…" } else { "" });
        for step in &self.path[skipped..] {
            match step {
                Step::Index(index) => drop(write!(path, "[{index}]")),
                Step::Key(key) => {
                    path.extend([if path.is_empty() { "" } else { "." }, &excerpt(key)])
                }
            }
        }
        Place { path, ..Place::at(node.offset()) }
    }
}

impl Coerced {
    /// Whether both give the same value, whatever the order of their keys.
    pub fn has_same_value(&self, other: &Self) -> bool {
        let value = |json| serde_json::from_slice::<serde_json::Value>(json).ok();
        self.json == other.json
            || (self.json.len() == other.json.len()
                && self.json.contains(&b'{')
                && value(&self.json).is_some_and(|own| Some(own) == value(&other.json)))
    }
}
