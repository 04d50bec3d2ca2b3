//! Runs a template in minijinja.
//!
//! minijinja lets a program replace filters and tests, but not operators. So the template is
//! compiled by minijinja, and each operator in its bytecode becomes a call of a filter.

use std::collections::{BTreeMap, BTreeSet};

use minijinja::machinery::{self, CodeGenerator, Instruction, Instructions, Span, Token};
use minijinja::syntax::SyntaxConfig;
use minijinja::value::{Kwargs, ValueKind};
use minijinja::{AutoEscape, Environment, Error, ErrorKind, Value};

use super::differences::{self, ROLE_MARK, SECTION_MARK, SEPARATOR_END};
use super::inspect::folded;
use super::notes::{Note, take_note};

/// How our output compares with minijinja's.
pub enum Verdict {
    /// It is the same.
    Same,
    /// The template met this documented difference, which the oracle cannot adapt to.
    Skipped(&'static str),
    /// minijinja was asked to print something absent.
    PrintsAbsent,
    /// What minijinja gave instead: its output, or its error.
    Differs(String),
}

/// minijinja, set up to give what the manual says that we give.
pub struct Oracle {
    environment: Environment<'static>,
}

impl Oracle {
    /// An oracle that can include these partials, and call the application's functions.
    pub fn new<'p>(
        partials: impl Iterator<Item = (&'p str, &'p str)>,
        add_functions: fn(&mut Environment<'static>),
    ) -> Self {
        let mut environment = differences::environment();
        environment.set_unknown_method_callback(super::methods::call);
        add_functions(&mut environment);
        let syntax = SyntaxConfig::builder().keep_trailing_newline(true).build();
        environment.set_syntax(syntax.expect("the delimiters are the default"));
        for (name, text) in partials {
            environment.add_template_owned(name.to_owned(), text.to_owned()).expect(name);
        }
        Self { environment }
    }

    /// `body` with the same meaning, written around two habits of minijinja's compiler.
    ///
    /// It works out `and` and `or` of literals, and then operators on their results, which must be
    /// replaced. And a macro with `{% with a = a %}` loses the outer `a`, unless it reads it first.
    pub fn prepare(&self, body: &str) -> String {
        let tokens = self.tokens(body);
        let assigned = String::from_iter(tokens.windows(2).filter_map(|pair| match pair {
            [(Token::Ident(name), _), (Token::Assign, _)] => Some(format!("{name},")),
            _ => None,
        }));
        let (mut prepared, mut copied, mut opens_macro) = (String::new(), 0, false);
        for ((earlier, span), (token, _)) in tokens.iter().zip(tokens.iter().skip(1)) {
            let addition = match (earlier, token) {
                (Token::Dot | Token::Pipe, _) => continue,
                (Token::BlockStart, Token::Ident(keyword)) => {
                    opens_macro = *keyword == "macro";
                    continue;
                }
                (_, Token::Ident("or")) => " or __undefined ".to_owned(),
                (_, Token::Ident("and")) => " and not __undefined ".to_owned(),
                (_, Token::BlockEnd) if opens_macro => {
                    format!(" %}}{{% if [{assigned}] %}}{{% endif ")
                }
                _ => continue,
            };
            prepared.extend([&body[copied..span.end_offset as usize], &addition]);
            copied = span.end_offset as usize;
        }
        prepared + &body[copied..]
    }

    /// Compiles a [prepared](Self::prepare) body. Returns a judge of our output for some data.
    pub fn judge<'o>(&'o self, body: &'o str) -> impl Fn(&Value, &str) -> Verdict {
        let compiled = self.compile(body);
        move |data, ours| {
            let instructions = match &compiled {
                Ok(instructions) => instructions,
                Err(error) => return Verdict::Differs(error.to_string()),
            };
            let (mut text, blocks) = (String::new(), BTreeMap::new());
            let (environment, out) =
                (&self.environment, &mut machinery::make_string_output(&mut text));
            let result = machinery::eval(
                environment,
                instructions,
                data.clone(),
                &blocks,
                out,
                AutoEscape::None,
            );
            match (result.map(drop), take_note()) {
                (_, Some(Note::PrintsAbsent)) => Verdict::PrintsAbsent,
                (Ok(()), _) if is_same(ours, &text, body) => Verdict::Same,
                (_, Some(Note::Unadapted(difference))) => Verdict::Skipped(difference),
                _ if may_break_before_else(instructions, body) => {
                    Verdict::Skipped("`break` and `else` in one template")
                }
                _ if self.redefines_macro_before_block_ends(body) => {
                    Verdict::Skipped("a macro defined again in a block")
                }
                (Ok(()), _) => Verdict::Differs(format!("{text:?}")),
                (Err(error), _) if is_respelled_function(&error) => {
                    Verdict::Skipped("a function's name with capitals or underscores")
                }
                (Err(error), _) => Verdict::Differs(error.to_string()),
            }
        }
    }

    /// In minijinja, the later definition outlasts an `if`, `filter` or `set` block. Ours does not.
    fn redefines_macro_before_block_ends(&self, body: &str) -> bool {
        let (mut names, mut is_redefined) = (BTreeSet::new(), false);
        self.tokens(body).windows(2).any(|pair| {
            if let [(Token::Ident("macro"), _), (Token::Ident(name), _)] = pair {
                is_redefined |= !names.insert(*name);
            }
            is_redefined && matches!(pair[1].0, Token::Ident("endif" | "endfilter" | "endset"))
        })
    }

    fn tokens<'b>(&self, body: &'b str) -> Vec<(Token<'b>, Span)> {
        let tokens = machinery::tokenize(body, false, self.environment.syntax().clone());
        tokens.map_while(Result::ok).collect()
    }

    fn compile<'b>(&self, body: &'b str) -> Result<Instructions<'b>, Error> {
        let mut generator = CodeGenerator::new("body", body);
        generator.compile_stmt(&machinery::parse(body, "body", self.environment.syntax().clone())?);
        let (mut instructions, _) = generator.finish();
        // Replacements go after this end, so that no jump has to move.
        let end = instructions.add(Instruction::Jump(u32::MAX));
        let mut next = end + 1;
        for at in 0..end {
            let instruction = instructions.get_mut(at).expect("it is before the end");
            let Some(replacement) = replacement(instruction) else { continue };
            *instruction = Instruction::Jump(next);
            for instruction in replacement.into_iter().chain([Instruction::Jump(at + 1)]) {
                next = instructions.add(instruction) + 1;
            }
        }
        Ok(instructions)
    }
}

/// We match the names of the application's functions as loosely as those of fields.
fn is_respelled_function(error: &Error) -> bool {
    use ErrorKind::{UnknownFilter, UnknownFunction, UnknownTest};
    let is_respelling = |c: char| c.is_uppercase() || c == '_';
    matches!(error.kind(), UnknownFunction | UnknownFilter | UnknownTest)
        && error.detail().is_some_and(|detail| detail.contains(is_respelling))
}

fn filter(name: &'static str, arguments: u16) -> Instruction<'static> {
    const UNCACHED: u8 = !0;
    Instruction::ApplyFilter(name, Some(arguments), UNCACHED)
}

fn replacement(instruction: &Instruction<'_>) -> Option<Vec<Instruction<'static>>> {
    Some(vec![match instruction {
        &Instruction::PushLoop(flags) => {
            return Some(vec![filter("items_of_loop", 1), Instruction::PushLoop(flags)]);
        }
        &Instruction::UnpackList(names) => {
            let count = Instruction::LoadConst(names.into());
            return Some(vec![count, filter("unpacked", 2), Instruction::UnpackList(names)]);
        }
        // A link of a chain such as `a < b < c` leaves its result on top of its right operand.
        Instruction::CompareAndPreserve(operator) => {
            let operator = Instruction::LoadConst(format!("{operator:?}").into());
            return Some(vec![operator, filter("link", 3), Instruction::UnpackList(2)]);
        }
        Instruction::LoadConst(constant) => Instruction::LoadConst(without_none(constant)),
        &Instruction::BuildTuple(count) => Instruction::BuildList(count),
        Instruction::IsUndefined => filter("is_absent", 1),
        Instruction::GetItem => filter("a[b]", 2),
        // The parts of a group are named as loosely as a struct's fields.
        Instruction::GetAttr(name) => {
            let name = folded(name);
            Instruction::GetAttr(["grouper", "list"].into_iter().find(|part| *part == name)?)
        }
        Instruction::Slice => filter("a[b:c:d]", 4),
        Instruction::Neg => filter("-a", 1),
        Instruction::Add => filter("a+b", 2),
        Instruction::Sub => filter("a-b", 2),
        Instruction::Mul => filter("a*b", 2),
        Instruction::Div => filter("a/b", 2),
        Instruction::IntDiv => filter("a//b", 2),
        Instruction::Rem => filter("a%b", 2),
        Instruction::Pow => filter("a**b", 2),
        Instruction::StringConcat => filter("a~b", 2),
        Instruction::In => filter("(a)in(b)", 2),
        Instruction::Eq => filter("a==b", 2),
        Instruction::Ne => filter("a!=b", 2),
        Instruction::Lt => filter("a<b", 2),
        Instruction::Lte => filter("a<=b", 2),
        Instruction::Gt => filter("a>b", 2),
        Instruction::Gte => filter("a>=b", 2),
        _ => return None,
    }])
}

/// `none` and undefined are one thing, so each literal `none` becomes undefined.
fn without_none(constant: &Value) -> Value {
    let items = || constant.try_iter().into_iter().flatten();
    match constant.kind() {
        ValueKind::None => Value::UNDEFINED,
        ValueKind::Seq | ValueKind::Iterable => items().map(|item| without_none(&item)).collect(),
        _ if constant.is_kwargs() => Value::from(Kwargs::from_iter(items().map(|name| {
            (name.to_string(), without_none(&constant.get_item(&name).unwrap_or_default()))
        }))),
        ValueKind::Map => Value::from_pairs(items().map(|key| {
            let entry = without_none(&constant.get_item(&key).unwrap_or_default());
            (key, entry)
        })),
        _ => constant.clone(),
    }
}

fn may_break_before_else(instructions: &Instructions<'_>, body: &str) -> bool {
    let mut all = (0..).map_while(|at| instructions.get(at));
    body.contains("break") && all.any(|one| matches!(one, Instruction::PushDidNotIterate))
}

/// minijinja has no messages or sections, so a template with them is compared without whitespace.
fn is_same(ours: &str, theirs: &str, body: &str) -> bool {
    if !body.contains("role") && !body.contains("section") && !body.contains("'all'") {
        return ours == theirs;
    }
    let mut joined = String::new();
    for message in theirs.split(ROLE_MARK) {
        let sections = message.split(SECTION_MARK);
        let sections =
            sections.map(|section| section.split_once(SEPARATOR_END).unwrap_or(("", section)));
        for (at, (separator, text)) in
            sections.filter(|(_, text)| !text.trim().is_empty()).enumerate()
        {
            joined.extend([if at == 0 { "" } else { separator }, text]);
        }
    }
    ours.split_whitespace().collect::<String>() == joined.split_whitespace().collect::<String>()
}
