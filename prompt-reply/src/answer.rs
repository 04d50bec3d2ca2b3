//! Finds the one answer in a reply.
//!
//! Every bracketed value outside the reasoning is read. One that looks nothing like the type is
//! prose. All others are answers, and they must be whole, fit the type and agree.

use std::ops::Range;

use crate::afterword::{has_words, objection};
use crate::coerce::{Coerced, Coercer, Target};
use crate::error::ReplyError;
use crate::error::ReplyErrorKind::{self, Ambiguous, CutShort, Limit, NoAnswer, Syntax};
use crate::limits::{MAX_DEPTH, max_work};
use crate::place::excerpt;
use crate::read::{Kind, Mark, Reader, Stop, Tokens, end_of_reasoning, next_mark, without_fence};
use crate::repair::{Repair, RepairKind};
use crate::schema::{Id, Type, Types};

const ENDS_EARLY: &str = "the reply ends before its answer is complete";
const CLOSED_EARLY: &str = "more entries follow the closing bracket; check the brackets";

struct Answer {
    span: Range<usize>,
    coerced: Coerced,
    is_object: bool,
}

struct Search<'a> {
    text: &'a str,
    types: &'a Types,
    target: Target,
    work_left: usize,
    reader: Reader,
    answers: Vec<Answer>,
    /// The first answer that is broken or does not fit. It refuses the reply.
    refusal: Option<Coerced>,
    /// The first value that looks nothing like the type. It is reported if there is no answer.
    stranger: Option<Coerced>,
    reasoning: Vec<Range<usize>>,
    /// Brackets that were opened in prose, and are still open.
    open_in_prose: usize,
}

/// The answer as JSON, or its problems.
pub fn find_answer(text: &str, types: &Types, target: Target) -> Coerced {
    let mut search = Search {
        text,
        types,
        target,
        work_left: max_work(text),
        reader: Reader::default(),
        answers: Vec::new(),
        refusal: None,
        stranger: None,
        reasoning: Vec::new(),
        open_in_prose: 0,
    };
    let mut found = search.scan().unwrap_or_else(|| search.conclude());
    let reasoning = search.reasoning.iter();
    found.repairs.extend(reasoning.map(|span| Repair::at(span.start, RepairKind::Reasoning)));
    found
}

fn refused(kind: ReplyErrorKind, offset: usize, message: impl Into<String>) -> Coerced {
    Coerced { problems: ReplyError::new(kind, offset, message).problems, ..Coerced::default() }
}

impl Search<'_> {
    fn root_may_be(&self, test: impl Fn(&Type) -> bool) -> bool {
        self.types.may_be(self.types.root, test)
    }

    /// Reads all values and reasoning blocks. It returns what refuses the reply at once.
    fn scan(&mut self) -> Option<Coerced> {
        let text = self.text;
        // Text may hold anything, so only a block at its very start is not part of it.
        let is_text = self.root_may_be(Type::is_text);
        let has_values = !is_text || self.root_may_be(|ty| ty.is_list() || ty.is_object());
        let mut from = 0;
        if text.trim_start().starts_with('"') && serde_json::from_str::<String>(text).is_ok() {
            return None;
        }
        while let Some((at, mark)) = next_mark(text, from) {
            from = at + mark.len();
            match mark {
                Mark::ReasoningStart(tag) if !is_text || self.is_at_start(at) => {
                    let Ok(end) = end_of_reasoning(text, from, tag) else {
                        return Some(refused(CutShort, at, "the reply ends inside its reasoning"));
                    };
                    self.reasoning.push(at..end);
                    from = end;
                }
                Mark::ReasoningEnd(_) if !is_text && self.reasoning.is_empty() => {
                    self.reasoning.push(0..from);
                    self.answers.clear();
                    (self.refusal, self.stranger, self.open_in_prose) = (None, None, 0);
                }
                Mark::Open if has_values => match self.value(at) {
                    Ok(end) => from = end,
                    Err(refusal) => return Some(refusal),
                },
                Mark::Close if self.open_in_prose > 0 => self.open_in_prose -= 1,
                Mark::Close => self.stray_bracket(at),
                _ => {}
            }
        }
        None
    }

    fn is_at_start(&self, offset: usize) -> bool {
        let start = self.reasoning.last().map_or(0, |span| span.end);
        self.text[start..offset].trim_end().trim_end_matches('\u{FEFF}').is_empty()
    }

    /// Reads the value at an opening bracket, and gives the offset to go on from.
    fn value(&mut self, start: usize) -> Result<usize, Coerced> {
        self.reader.start(start);
        let stop = self.reader.read(self.text).err();
        let end = self.reader.at;
        // A bracket that proves to be prose may have been read far ahead.
        let read = if matches!(stop, Some(Stop::Incomplete)) { self.text.len() } else { end };
        self.work_left = self.work_left.saturating_sub(read - start);
        match stop {
            Some(Stop::TooDeep) => {
                let message = format!("lists and objects nest over {MAX_DEPTH} deep");
                return Err(refused(Limit, end, message));
            }
            _ if self.work_left == 0 => {
                return Err(refused(Limit, start, "the reply has too many stray brackets"));
            }
            None if self.is_bracket_in_prose(start..end) => {}
            None => self.consider(start..end),
            Some(_) if !self.is_broken_answer(start) => {
                self.open_in_prose += 1;
                return Ok(start + 1);
            }
            Some(Stop::Broken { .. }) if self.refusal.is_some() => {}
            Some(Stop::Broken { offset, reason }) => {
                let message = format!("{reason} (near `{}`)", excerpt(&self.text[offset..]));
                self.refusal = Some(refused(Syntax, offset, message));
            }
            Some(Stop::Incomplete) => return Err(refused(CutShort, read, ENDS_EARLY)),
        }
        Ok(end)
    }

    /// Whether a value is a citation, a link or a blank in a sentence: `[1]`, `[docs](…)`, `{}`.
    fn is_bracket_in_prose(&self, span: Range<usize>) -> bool {
        let list = self.reader.tokens.node(0);
        let is_slight = matches!(&self.text[span.clone()], "[ ]" | "[]" | "{}")
            || list
                .only_item()
                .is_some_and(|item| matches!(item.kind(), Kind::Bare | Kind::Number));
        let before = self.text[..span.start].trim_end_matches([' ', '\t', '`', '*']);
        let after = self.text[span.end..].trim_start_matches([' ', '\t', '`', '*', '.']);
        let is_led = self.is_at_start(before.len())
            || ["\n", ":", ">", " is", " are", "json"].iter().any(|lead| before.ends_with(lead));
        is_slight && !(is_led && (after.is_empty() || after.starts_with(['\n', '\r', '<'])))
    }

    /// Whether what could not be read was meant as data, unlike the bracket in "see [note".
    fn is_broken_answer(&self, start: usize) -> bool {
        let inside = self.text[start + 1..].trim_start();
        let tokens = &self.reader.tokens;
        let starts_as_data = |c: char| "\"'“‘{[/#".contains(c);
        inside.is_empty()
            || inside.starts_with(starts_as_data)
            || (tokens.node(0).kind() == Kind::List
                && self.root_may_be(|ty| !matches!(ty, Type::Object(_) | Type::Null)))
            || self.has_known_key(self.types.root, true)
    }

    /// Whether the value just read has a key, at any depth, that the type or its items have.
    fn has_known_key(&self, id: Id, with_items: bool) -> bool {
        let tokens = &self.reader.tokens;
        let keys = || (0..tokens.list.len()).map(|at| tokens.node(at)).filter(|node| node.is_key());
        self.types.may_be(id, |ty| match ty {
            Type::Object(object) => {
                keys().any(|key| object.map_value().is_some() || object.find(key.text()).is_some())
            }
            Type::List { item, .. } => with_items && self.has_known_key(*item, false),
            Type::Any => keys().next().is_some(),
            _ => false,
        })
    }

    fn consider(&mut self, span: Range<usize>) {
        if self.refusal.is_some() {
            return;
        }
        let (root, node) = (self.types.root, self.reader.tokens.node(0));
        let is_object = node.kind() == Kind::Object;
        let mut coerced =
            Coercer::new(self.types, self.target, &mut self.work_left).run(node, root);
        let after = self.text[span.end..].trim_start().strip_prefix(',').map(str::trim_start);
        if coerced.problems.is_empty() && after.is_some_and(|after| after.starts_with('"')) {
            self.refusal = Some(refused(Syntax, span.end, CLOSED_EARLY));
        } else if coerced.problems.is_empty() {
            coerced.repairs.append(&mut self.reader.repairs);
            self.answers.push(Answer { span, coerced, is_object });
        } else if (!is_object && self.root_may_be(Type::is_list)) || self.has_known_key(root, true)
        {
            self.refusal = Some(coerced);
        } else {
            self.stranger.get_or_insert(coerced);
        }
    }

    /// A closing bracket too many is harmless right after the answer. After more text, it shows
    /// that the answer was closed too early.
    fn stray_bracket(&mut self, at: usize) {
        let Some(last) = self.answers.last().filter(|_| self.refusal.is_none()) else { return };
        let before = self.text[..at].trim_end();
        if before.len() > last.span.end && !before.ends_with(['}', ']']) {
            self.refusal = Some(refused(Syntax, last.span.end, CLOSED_EARLY));
        }
    }

    fn conclude(&mut self) -> Coerced {
        if let Some(refusal) = self.refusal.take() {
            return refusal;
        }
        let spans = Vec::from_iter(self.answers.iter().map(|answer| answer.span.clone()));
        let mut answers = std::mem::take(&mut self.answers);
        let are_items = !self.root_may_be(Type::is_object)
            && self.root_may_be(|ty| matches!(ty, Type::List { .. }))
            && answers.iter().all(|answer| answer.is_object && is_wrapped(answer));
        if answers.is_empty() {
            let is_text = self.root_may_be(Type::is_text);
            return self.stranger.take().filter(|_| !is_text).unwrap_or_else(|| self.prose());
        }
        if are_items
            && let Some(pair) =
                answers.windows(2).find(|pair| pair[0].coerced.json == pair[1].coerced.json)
        {
            let message = "this may be one item said twice, or two items; write one list";
            return refused(Ambiguous, pair[1].span.start, message);
        }
        if let Some(refusal) = self.refusal_by_afterword(&answers, are_items) {
            return refusal;
        }
        let mut found = answers.remove(0).coerced;
        for Answer { span, mut coerced, .. } in answers {
            if are_items {
                // Joins `[a]` and `[b]`.
                found.json.pop();
                found.json.push(b',');
                found.json.extend(&coerced.json[1..]);
                found.repairs.append(&mut coerced.repairs);
            } else if coerced.has_same_value(&found) {
                found.repairs.push(Repair::at(span.start, RepairKind::Repeated));
            } else {
                let message = "the reply has two different answers; give only the final one";
                return refused(Ambiguous, span.start, message);
            }
        }
        if are_items
            && let Type::List { length, .. } = &self.types[self.types.leaves(self.types.root)[0]]
            && !length.contains(spans.len() as f64)
        {
            return refused(
                ReplyErrorKind::Invalid,
                0,
                format!("expected {} items", length.describe()),
            );
        }
        let skipped = self.outside(spans).into_iter();
        found
            .repairs
            .extend(skipped.map(|span| Repair::at(span.start, RepairKind::SurroundingText)));
        found
    }

    fn refusal_by_afterword(&self, answers: &[Answer], are_items: bool) -> Option<Coerced> {
        let is_key = |key: &str| {
            self.root_may_be(|ty| matches!(ty, Type::Object(object) if object.find(key).is_some()))
        };
        answers.iter().enumerate().find_map(|(index, Answer { span, coerced, .. })| {
            let next = answers.get(index + 1).map(|next| next.span.start);
            let after = &self.text[span.end..next.unwrap_or(self.text.len())];
            if are_items && next.is_some() && has_words(after) {
                let message =
                    "the next object may be another item, or a correction; write one list";
                return Some(refused(Ambiguous, span.end, message));
            }
            let texts = [&self.text[..span.start], &self.text[span.clone()], after];
            let (kind, message) = objection(texts, &coerced.json, is_key)?;
            Some(refused(kind, span.end, message))
        })
    }

    /// The stretches of text outside these spans and the reasoning, trimmed.
    fn outside(&self, mut spans: Vec<Range<usize>>) -> Vec<Range<usize>> {
        spans.extend(self.reasoning.iter().cloned());
        spans.push(self.text.len()..self.text.len());
        spans.sort_by_key(|span| span.start);
        let mut from = 0;
        let stretches = spans.into_iter().filter_map(|span| {
            let stretch = &self.text[std::mem::replace(&mut from, span.end)..span.start];
            let stretch = stretch.trim_start_matches('\u{FEFF}').trim_start();
            let start = span.start - stretch.len();
            (!stretch.is_empty()).then(|| start..start + stretch.trim_end().len())
        });
        stretches.collect()
    }

    /// Reads a reply that has no brackets as one scalar.
    fn prose(&mut self) -> Coerced {
        let stretches = self.outside(Vec::new());
        let Some(offset) = stretches.first().map(|span| span.start) else {
            return refused(NoAnswer, self.text.len(), "the reply has no answer");
        };
        let whole = Vec::from_iter(stretches.into_iter().map(|span| &self.text[span])).join("\n");
        let (inside, is_text) = (without_fence(&whole), self.root_may_be(Type::is_text));
        let tokens = match (serde_json::from_str::<String>(inside), Kind::of_bare(inside)) {
            (Ok(text), _) => Tokens::scalar(Kind::Quoted, offset, &text),
            (Err(error), _) if error.is_eof() && inside.starts_with('"') => {
                return refused(CutShort, self.text.len(), ENDS_EARLY);
            }
            (_, Kind::Null) if is_text && inside != "null" => {
                Tokens::scalar(Kind::Prose, offset, &whole)
            }
            (_, Kind::Bare) => {
                Tokens::scalar(Kind::Prose, offset, if is_text { &whole } else { inside })
            }
            (_, kind) => Tokens::scalar(kind, offset, inside),
        };
        let coercer = Coercer::new(self.types, self.target, &mut self.work_left);
        let mut found = coercer.run(tokens.node(0), self.types.root);
        if inside.len() < whole.len() && tokens.texts != whole {
            found.repairs.push(Repair::at(offset, RepairKind::SurroundingText));
        }
        let is_respelt = tokens.node(0).kind() != Kind::Quoted && found.json != inside.as_bytes();
        if found.repairs.is_empty() && is_respelt && !is_text {
            let is_name = tokens.node(0).kind() == Kind::Prose;
            let kind = if is_name { RepairKind::Unquoted } else { RepairKind::PythonLiteral };
            found.repairs.push(Repair::at(offset, kind));
        }
        found
    }
}

/// Whether the answer is one item, which was put into a list.
fn is_wrapped(answer: &Answer) -> bool {
    answer.coerced.repairs.first().is_some_and(|repair| repair.kind == RepairKind::Wrapped)
}
