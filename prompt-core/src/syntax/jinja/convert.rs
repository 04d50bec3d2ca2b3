//! From minijinja's AST to ours.
//!
//! That AST is an unstable feature, and other crates' features can add variants to it, so only this
//! module reads it and every match has a wildcard. Its spans end reliably but often start at the
//! wrong token; starts come from the leftmost operand, and names from where their text is.

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;
use minijinja::machinery::Span as MjSpan;
use minijinja::machinery::ast::{self as mj, BinOpKind, CompareOpKind, UnaryOpKind};
use minijinja::value::ValueKind;

use super::ast::{
    Applied, Argument, Arm, Assignment, Block, Expr, ExprKind, For, Macro, Name, Stmt, Template,
};
use crate::base::diagnostic::{Problem, Problems};
use crate::base::names::leading_word;
use crate::base::source::Span;
use crate::syntax::Source;

struct Converter<'a, 'p> {
    arena: &'a Bump,
    source: Source<'a>,
    problems: &'p mut Problems,
    expression_depth: usize,
    /// The body of the `set` or `filter` block whose filters are being converted.
    block: Option<Expr<'a>>,
    blocks: Vec<&'a Block<'a>>,
}

pub(super) fn convert<'a>(
    source: Source<'a>,
    template: &mj::Stmt<'a>,
    problems: &mut Problems,
) -> Template<'a> {
    let mj::Stmt::Template(template) = template else { return Template::default() };
    let (arena, expression_depth, blocks) = (source.arena, source.depth.1, Vec::new());
    let mut converter =
        Converter { arena, source, problems, expression_depth, block: None, blocks };
    let body = converter.body(&template.children);
    Template { body, blocks: arena.alloc_slice_copy(&converter.blocks) }
}

impl<'a> Converter<'a, '_> {
    fn span(&self, span: MjSpan) -> Span {
        Span { file: self.source.file, start: span.start_offset, end: span.end_offset }
    }

    /// `text` is a slice of the source.
    fn name(&self, text: &'a str) -> Name<'a> {
        let Source { text: whole, file, .. } = self.source;
        let start = text.as_ptr().addr().saturating_sub(whole.as_ptr().addr()).min(whole.len());
        Name { text, span: Span::new(file, start, (start + text.len()).min(whole.len())) }
    }

    /// Puts what `convert` makes of each item in the arena.
    fn each<T, U>(&mut self, items: &[T], convert: impl Fn(&mut Self, &T) -> U) -> &'a [U] {
        let mut converted = BumpVec::with_capacity_in(items.len(), self.arena);
        for item in items {
            converted.push(convert(self, item));
        }
        converted.into_bump_slice()
    }

    fn unsupported(&mut self, span: Span, what: &str, help: &str) -> ExprKind<'a> {
        self.problems.report(Problem::syntax(span, format!("{what} not supported"), help));
        ExprKind::Invalid
    }

    fn body(&mut self, statements: &[mj::Stmt<'a>]) -> &'a [Stmt<'a>] {
        let mut converted = BumpVec::with_capacity_in(statements.len(), self.arena);
        for statement in statements {
            converted.extend(match statement {
                mj::Stmt::IfCond(branch) => Some(self.branch(branch)),
                mj::Stmt::ForLoop(looping) => Some(self.looping(looping)),
                _ => self.statement(statement),
            });
        }
        converted.into_bump_slice()
    }

    fn statement(&mut self, statement: &mj::Stmt<'a>) -> Option<Stmt<'a>> {
        Some(match statement {
            mj::Stmt::EmitRaw(text) => self.prose(self.name(text.raw).span),
            mj::Stmt::EmitExpr(print) => Stmt::Print(self.boxed(&print.expr)),
            mj::Stmt::WithBlock(with) => {
                let assignments =
                    self.each(&with.assignments, |this, (to, value)| this.assignment(to, value));
                Stmt::With {
                    span: self.keyword(with.span()),
                    assignments,
                    body: self.body(&with.body),
                }
            }
            mj::Stmt::Set(set) => {
                Stmt::Set(self.arena.alloc(self.assignment(&set.target, &set.expr)))
            }
            mj::Stmt::SetBlock(set) => {
                let value = self.block(&set.body, set.filter.as_ref(), set.span());
                Stmt::Set(self.arena.alloc(Assignment { target: self.target(&set.target), value }))
            }
            mj::Stmt::FilterBlock(block) => {
                let value = self.block(&block.body, Some(&block.filter), block.span());
                Stmt::Print(self.arena.alloc(value))
            }
            mj::Stmt::Macro(definition) => self.definition(definition),
            mj::Stmt::Block(block) => self.named_block(block),
            mj::Stmt::Break(tag) => Stmt::Break(self.span(tag.span())),
            mj::Stmt::Continue(tag) => Stmt::Continue(self.span(tag.span())),
            _ => return self.rare_statement(statement),
        })
    }

    fn assignment(&mut self, target: &mj::Expr<'a>, value: &mj::Expr<'a>) -> Assignment<'a> {
        Assignment { target: self.target(target), value: self.expr(value) }
    }

    fn named_block(&mut self, block: &mj::Spanned<mj::Block<'a>>) -> Stmt<'a> {
        let block = self.arena.alloc(Block {
            name: self.name(block.name),
            is_required: block.required,
            body: self.body(&block.body),
            bytes: self.span(block.span()).range().len(),
        });
        self.blocks.push(block);
        Stmt::Block(block)
    }

    fn rare_statement(&mut self, statement: &mj::Stmt<'a>) -> Option<Stmt<'a>> {
        Some(match statement {
            mj::Stmt::Include(tag) => Stmt::Include {
                name: self.file_name(&tag.name)?,
                ignore_missing: tag.ignore_missing,
            },
            mj::Stmt::Extends(tag) => Stmt::Extends(self.file_name(&tag.name)?),
            mj::Stmt::Import(tag) => {
                Stmt::Import { file: self.file_name(&tag.expr)?, alias: self.variable(&tag.name) }
            }
            mj::Stmt::FromImport(tag) => {
                let names = self.each(&tag.names, |this, (name, alias)| {
                    (this.variable(name), this.variable(alias.as_ref().unwrap_or(name)))
                });
                Stmt::ImportNames { file: self.file_name(&tag.expr)?, names }
            }
            mj::Stmt::CallBlock(tag) => {
                let help = "capture the text with a `set` block, and pass it to the macro";
                self.refuse(tag.span(), help)?
            }
            mj::Stmt::AutoEscape(tag) => {
                let help = "values are never escaped; use `|escape` or `|xml` where you need it";
                self.refuse(tag.span(), help)?
            }
            mj::Stmt::Do(tag) => {
                self.refuse(tag.span(), "expressions have no effects; use `set`")?
            }
            _ => self.refuse(MjSpan::default(), "remove it")?,
        })
    }

    fn variable(&self, expr: &mj::Expr<'a>) -> Name<'a> {
        self.name(if let mj::Expr::Var(name) = expr { name.id } else { "" })
    }

    fn file_name(&mut self, name: &mj::Expr<'a>) -> Option<Name<'a>> {
        let Expr { kind, span } = self.expr(name);
        if let ExprKind::Text(text) = kind {
            return Some(Name { text, span });
        }
        let help = "write the file's name in quotes, and choose with `if`";
        self.unsupported(span, "a computed file name is", help);
        None
    }

    fn refuse(&mut self, statement: MjSpan, help: &str) -> Option<Stmt<'a>> {
        let keyword = self.keyword(statement);
        self.unsupported(keyword, &format!("`{}` is", &self.source.text[keyword.range()]), help);
        None
    }

    /// The first word of a statement.
    fn keyword(&self, statement: MjSpan) -> Span {
        let rest = self.source.text.get(statement.start_offset as usize..).unwrap_or("");
        self.name(leading_word(rest)).span
    }

    /// The parser does not tell the text of a raw block from other text.
    fn prose(&self, span: Span) -> Stmt<'a> {
        let marks = [' ', '\t', '\n', '-', '+'];
        let tag = self.source.text[..span.start as usize].trim_end().strip_suffix("%}");
        let before_keyword = tag.and_then(|tag| tag.trim_end_matches(marks).strip_suffix("raw"));
        let is_raw =
            before_keyword.is_some_and(|before| before.trim_end_matches(marks).ends_with("{%"));
        if is_raw { Stmt::Raw(span) } else { Stmt::Text(span) }
    }

    fn branch(&mut self, mut branch: &mj::Spanned<mj::IfCond<'a>>) -> Stmt<'a> {
        let mut arms = BumpVec::new_in(self.arena);
        loop {
            let condition = self.expr(&branch.expr);
            arms.push(Arm { condition, body: self.body(&branch.true_body) });
            let [mj::Stmt::IfCond(next)] = &branch.false_body[..] else { break };
            branch = next;
        }
        Stmt::If { arms: arms.into_bump_slice(), otherwise: self.body(&branch.false_body) }
    }

    fn looping(&mut self, looping: &mj::Spanned<mj::ForLoop<'a>>) -> Stmt<'a> {
        if looping.recursive {
            let help = "write out the levels that you need, or flatten the data in Rust";
            self.unsupported(self.keyword(looping.span()), "a `recursive` loop is", help);
        }
        let (target, over) = (self.target(&looping.target), self.expr(&looping.iter));
        let filter = looping.filter_expr.as_ref().map(|filter| self.expr(filter));
        let (body, otherwise) = (self.body(&looping.body), self.body(&looping.else_body));
        Stmt::For(self.arena.alloc(For { target, over, filter, body, otherwise }))
    }

    fn definition(&mut self, definition: &mj::Spanned<mj::Macro<'a>>) -> Stmt<'a> {
        Stmt::Macro(self.arena.alloc(Macro {
            name: self.name(definition.name),
            parameters: self.each(&definition.args, |this, name| this.variable(name).text),
            defaults: self.each(&definition.defaults, Self::expr),
            body: self.body(&definition.body),
            bytes: self.span(definition.span()).range().len(),
        }))
    }

    /// The body of a `set` or `filter` block, under its filters.
    fn block(
        &mut self,
        body: &[mj::Stmt<'a>],
        filters: Option<&mj::Expr<'a>>,
        tag: MjSpan,
    ) -> Expr<'a> {
        let block = Expr { kind: ExprKind::Block(self.body(body)), span: self.keyword(tag) };
        self.block = Some(block);
        filters.map_or(block, |filters| self.expr(filters))
    }

    fn target(&mut self, target: &mj::Expr<'a>) -> Expr<'a> {
        let span = self.span(target.span());
        let kind = match target {
            mj::Expr::Var(name) => ExprKind::Name(name.id),
            mj::Expr::List(targets) => ExprKind::List(self.each(&targets.items, Self::target)),
            _ => self.expr(target).kind,
        };
        Expr { kind, span }
    }

    fn boxed(&mut self, expr: &mj::Expr<'a>) -> &'a Expr<'a> {
        self.arena.alloc(self.expr(expr))
    }

    fn arguments(&mut self, arguments: &[mj::CallArg<'a>], span: Span) -> &'a [Argument<'a>] {
        self.each(arguments, |this, argument| match argument {
            mj::CallArg::Pos(value) => Argument { name: None, value: this.expr(value) },
            mj::CallArg::Kwarg(name, value) => {
                Argument { name: Some(this.name(name)), value: this.expr(value) }
            }
            _ => {
                let kind = this.unsupported(span, "spreading arguments is", "write each argument");
                Argument { name: None, value: Expr { kind, span } }
            }
        })
    }

    fn applied(&mut self, name: &'a str, arguments: &[mj::CallArg<'a>], span: Span) -> Applied<'a> {
        Applied { name: self.name(name), arguments: self.arguments(arguments, span) }
    }

    /// Where an expression starts, given its leftmost operand, which may be in parentheses.
    fn start_with(&self, left: &Expr<'a>) -> u32 {
        let (mut before, mut after) = (
            &self.source.text[..left.span.start as usize],
            &self.source.text[left.span.end as usize..],
        );
        while let (Some(outside), Some(rest)) =
            (before.trim_end().strip_suffix('('), after.trim_start().strip_prefix(')'))
        {
            (before, after) = (outside, rest);
        }
        before.len() as u32
    }

    fn expr(&mut self, expr: &mj::Expr<'a>) -> Expr<'a> {
        let span = self.span(expr.span());
        match expr {
            mj::Expr::Var(name) => Expr { kind: ExprKind::Name(name.id), span },
            mj::Expr::Const(constant) => Expr { kind: self.literal(&constant.value), span },
            _ if self.problems.is_stopped || self.expression_depth >= self.source.nesting => {
                self.problems.stop(Problem::too_deep(span, "expressions", self.source.nesting));
                Expr { kind: ExprKind::Invalid, span }
            }
            _ => {
                self.expression_depth += 1;
                let compound = self.compound(expr, span);
                self.expression_depth -= 1;
                compound
            }
        }
    }

    fn compound(&mut self, expr: &mj::Expr<'a>, mut span: Span) -> Expr<'a> {
        let kind = match expr {
            mj::Expr::UnaryOp(unary) => self.unary(unary, &mut span),
            mj::Expr::BinOp(binary) => self.binary(binary),
            mj::Expr::Filter(filter) => {
                let block = self.block.unwrap_or(Expr { kind: ExprKind::Invalid, span });
                let subject = filter.expr.as_ref().map_or(block, |subject| self.expr(subject));
                ExprKind::Filter(
                    self.arena.alloc(subject),
                    self.applied(filter.name, &filter.args, span),
                )
            }
            _ => self.other(expr, span),
        };
        let left = match kind {
            ExprKind::Field(left, _)
            | ExprKind::Filter(left, _)
            | ExprKind::Test(left, _)
            | ExprKind::Call(left, _) => Some(left),
            ExprKind::Comparisons(left, _) | ExprKind::Conditional { then: left, .. } => Some(left),
            ExprKind::Subscript([left, _])
            | ExprKind::Binary(_, [left, _])
            | ExprKind::Slice([left, ..]) => Some(left),
            ExprKind::Chain(_, operands) | ExprKind::Tuple(operands) => operands.first(),
            _ => None,
        };
        if let Some(left) = left {
            let start = self.start_with(left);
            span.start =
                if matches!(kind, ExprKind::Tuple(_)) { span.start.min(start) } else { start };
        }
        Expr { kind, span }
    }

    fn unary(&mut self, unary: &mj::UnaryOp<'a>, span: &mut Span) -> ExprKind<'a> {
        let operand = self.boxed(&unary.expr);
        // `is not` and `not in` become a `not` that stands nowhere in the source.
        let is_written = span.start < operand.span.start
            && self.source.text[span.start as usize..].starts_with(['n', '-']);
        if !is_written {
            span.start = operand.span.start;
        }
        match (&unary.op, operand.kind) {
            (UnaryOpKind::Not, _) => ExprKind::Not(operand),
            (_, ExprKind::Int(int)) => ExprKind::Int(-int),
            (_, ExprKind::Float(float)) => ExprKind::Float(-float),
            _ => ExprKind::Negate(operand),
        }
    }

    fn binary(&mut self, mut binary: &mj::BinOp<'a>) -> ExprKind<'a> {
        let written = operator(binary.op);
        if !["and", "or", "~"].contains(&written) {
            let operands = [self.expr(&binary.left), self.expr(&binary.right)];
            return ExprKind::Binary(written, self.arena.alloc(operands));
        }
        // A chain is one level deep, however long.
        let mut operands = vec![self.expr(&binary.right)];
        while let mj::Expr::BinOp(left) = &binary.left
            && operator(left.op) == written
        {
            binary = left;
            operands.push(self.expr(&binary.right));
        }
        operands.push(self.expr(&binary.left));
        ExprKind::Chain(written, self.arena.alloc_slice_fill_iter(operands.into_iter().rev()))
    }

    fn other(&mut self, expr: &mj::Expr<'a>, span: Span) -> ExprKind<'a> {
        match expr {
            mj::Expr::GetAttr(get) => ExprKind::Field(self.boxed(&get.expr), self.name(get.name)),
            mj::Expr::GetItem(get) => ExprKind::Subscript(
                self.arena.alloc([self.expr(&get.expr), self.expr(&get.subscript_expr)]),
            ),
            mj::Expr::Slice(slice) => {
                let omitted = Expr { kind: ExprKind::None, span };
                let subject = self.expr(&slice.expr);
                let [start, stop, step] = [&slice.start, &slice.stop, &slice.step]
                    .map(|bound| bound.as_ref().map_or(omitted, |bound| self.expr(bound)));
                ExprKind::Slice(self.arena.alloc([subject, start, stop, step]))
            }
            mj::Expr::Compare(chain) => {
                let links =
                    self.each(&chain.ops, |this, to| (comparison(to.op), this.expr(&to.expr)));
                ExprKind::Comparisons(self.boxed(&chain.expr), links)
            }
            mj::Expr::IfExpr(choice) => ExprKind::Conditional {
                condition: self.boxed(&choice.test_expr),
                then: self.boxed(&choice.true_expr),
                otherwise: choice.false_expr.as_ref().map(|otherwise| self.boxed(otherwise)),
            },
            mj::Expr::Test(test) => {
                ExprKind::Test(self.boxed(&test.expr), self.applied(test.name, &test.args, span))
            }
            mj::Expr::Call(call) => {
                ExprKind::Call(self.boxed(&call.expr), self.arguments(&call.args, span))
            }
            mj::Expr::List(list) => ExprKind::List(self.each(&list.items, Self::expr)),
            mj::Expr::Tuple(tuple) => ExprKind::Tuple(self.each(&tuple.items, Self::expr)),
            mj::Expr::Map(map) => {
                let entries = Vec::from_iter(map.keys.iter().zip(&map.values));
                ExprKind::Dict(
                    self.each(&entries, |this, (key, value)| (this.expr(key), this.expr(value))),
                )
            }
            _ => {
                let what = format!("a {} is", expr.description());
                self.unsupported(span, &what, "pass it in a field")
            }
        }
    }

    fn literal(&self, value: &minijinja::Value) -> ExprKind<'a> {
        match value.kind() {
            ValueKind::String => ExprKind::Text(self.arena.alloc_str(value.as_str().unwrap_or(""))),
            ValueKind::Bool => ExprKind::Bool(value.is_true()),
            // The lowering refuses what does not fit.
            ValueKind::Number if value.is_integer() => {
                ExprKind::Int(i128::try_from(value.clone()).unwrap_or(i128::MAX))
            }
            ValueKind::Number => {
                ExprKind::Float(f64::try_from(value.clone()).unwrap_or(f64::INFINITY))
            }
            _ => ExprKind::None,
        }
    }
}

fn comparison(operator: CompareOpKind) -> &'static str {
    match operator {
        CompareOpKind::Eq => "==",
        CompareOpKind::Ne => "!=",
        CompareOpKind::Lt => "<",
        CompareOpKind::Lte => "<=",
        CompareOpKind::Gt => ">",
        CompareOpKind::Gte => ">=",
        CompareOpKind::In => "in",
        CompareOpKind::NotIn => "not in",
        #[allow(unreachable_patterns, reason = "a later minijinja may add operators")]
        _ => "?",
    }
}

fn operator(operator: BinOpKind) -> &'static str {
    match operator {
        BinOpKind::ScAnd => "and",
        BinOpKind::ScOr => "or",
        BinOpKind::Concat => "~",
        BinOpKind::Eq => "==",
        BinOpKind::Ne => "!=",
        BinOpKind::Lt => "<",
        BinOpKind::Lte => "<=",
        BinOpKind::Gt => ">",
        BinOpKind::Gte => ">=",
        BinOpKind::In => "in",
        BinOpKind::Add => "+",
        BinOpKind::Sub => "-",
        BinOpKind::Mul => "*",
        BinOpKind::Div => "/",
        BinOpKind::FloorDiv => "//",
        BinOpKind::Rem => "%",
        BinOpKind::Pow => "**",
        #[allow(unreachable_patterns, reason = "a later minijinja may add operators")]
        _ => "?",
    }
}
