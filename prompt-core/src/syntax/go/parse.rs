//! Parsing a file into blocks. A bad tag is reported and skipped, so later mistakes are found too.

use std::mem;

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;

use super::ast::{Arm, Definition, Expr, ExprKind, Name, Node, Pipeline, dot_before};
use super::lex::{Lexer, SPACE, Tag};
use super::pipeline::Tokens;
use super::tags::{Found, TagFinder};
use super::words::{KEYWORDS, borrowed_keyword, is_keyword, is_opening_function};
use crate::base::diagnostic::{DiagnosticKind, Problem, Problems};
use crate::base::names::nearest;
use crate::base::source::Span;
use crate::syntax::Source;

pub(crate) struct Parsed<'a> {
    pub file: Definition<'a>,
    pub definitions: Vec<Definition<'a>>,
    /// Whether any tag has `$name =`.
    pub assigns: bool,
    pub problems: Problems,
}

/// A block whose `end` is still to come.
struct Open<'a> {
    keyword: &'a str,
    tag: Span,
    /// Where its nodes start in [`Parser::nodes`].
    first_node: usize,
    /// The last arm's body is filled in when it ends.
    arms: BumpVec<'a, Arm<'a>>,
    in_else: bool,
    /// Set for `define` and `block`: the name, and [`Parser::defined_bytes`] at the start.
    definition: Option<(Name<'a>, usize)>,
}

struct Parser<'a> {
    source: Source<'a>,
    problems: Problems,
    arena: &'a Bump,
    lexer: Lexer<'a>,
    /// The nodes of all open blocks, outermost first.
    nodes: BumpVec<'a, Node<'a>>,
    open: BumpVec<'a, Open<'a>>,
    definitions: Vec<Definition<'a>>,
    defined_bytes: usize,
    assigns: bool,
    /// A tag could not be read and may have opened or closed a block, so unbalanced blocks are
    /// not reported.
    is_unsure_of_blocks: bool,
    /// Where the text that is not yet a node starts.
    position: usize,
    /// Whether that text can hold an opening delimiter, of any syntax.
    may_hold_opener: bool,
}

/// `label` is what messages call the file.
pub(crate) fn parse<'a>(source: Source<'a>, label: &'a str) -> Parsed<'a> {
    let (arena, syntax, file) = (source.arena, source.options.syntax, source.file);
    let lexer = Lexer { arena, text: source.text, file, syntax, finder: TagFinder::new(syntax) };
    let mut parser = Parser {
        source,
        problems: Problems::default(),
        arena,
        lexer,
        nodes: BumpVec::with_capacity_in(32, arena),
        open: BumpVec::with_capacity_in(4, arena),
        definitions: Vec::new(),
        defined_bytes: 0,
        assigns: false,
        is_unsure_of_blocks: false,
        position: 0,
        may_hold_opener: false,
    };
    parser.run();
    let name = Name { text: label, span: Span::new(file, 0, 0) };
    let (body, bytes) = (parser.take_nodes(0), source.text.len() - parser.defined_bytes);
    let Parser { definitions, assigns, problems, .. } = parser;
    Parsed { file: Definition { name, body, bytes }, definitions, assigns, problems }
}

impl<'a> Parser<'a> {
    fn run(&mut self) {
        let (text, mut buffer) = (self.lexer.text, Vec::new());
        let has_foreign_opener = self.lexer.finder.has_foreign_opener(text);
        loop {
            let Found { start, follows_opener } = self.lexer.finder.next_tag(text, self.position);
            self.may_hold_opener = has_foreign_opener || follows_opener;
            if start == text.len() {
                break;
            }
            if self.plain_tag(start).is_none() {
                let tag = self.lexer.tag(start, &mut buffer);
                let tokens = Tokens { source: self.source, rest: &buffer, tag: tag.span };
                self.tag(tag, tokens);
            }
            if self.problems.is_stopped {
                return;
            }
        }
        self.text(self.lexer.span(self.position, text.len()));
        while let Some(&Open { keyword, tag, .. }) = self.open.last() {
            if !self.is_unsure_of_blocks {
                self.problems.report(Problem::unclosed_block(tag, keyword, &self.tag_of("end")));
            }
            self.close(text.len());
        }
    }

    /// Takes one of the commonest tags without making tokens of it.
    #[inline]
    fn plain_tag(&mut self, start: usize) -> Option<()> {
        let (keyword, name, end) = self.lexer.plain_tag(start)?;
        let trims = self.source.options.trim_blocks && !keyword.is_empty();
        (!trims && (keyword != "end" || !self.open.is_empty())).then_some(())?;
        self.text(self.lexer.span(self.position, start));
        self.position = end;
        match keyword {
            "" => self.nodes.push(Node::Field(name)),
            "end" => self.close(start),
            _ => {
                let dot = self.arena.alloc(Expr { kind: ExprKind::Dot, span: dot_before(name) });
                let value = Expr { kind: ExprKind::Field(dot, name), span: dot.span.to(name.span) };
                let pipeline = Pipeline { variables: &[], declares: false, value };
                let tag = self.lexer.span(start, end);
                let arm = Arm { tag, sets_dot: keyword != "if", pipeline, body: &[] };
                self.begin(keyword, tag, Some(arm), None);
            }
        }
        Some(())
    }

    fn text(&mut self, span: Span) {
        if span.start < span.end {
            self.nodes.push(Node::Text { span, may_hold_opener: self.may_hold_opener });
        }
    }

    fn tag_of(&self, content: &str) -> String {
        let (open, close) = self.lexer.syntax.delimiters();
        format!("{open}{content}{close}")
    }

    /// Returns the text before `tag` and moves past it, applying the whitespace rules.
    fn pass(&mut self, tag: &Tag, is_block: bool) -> Span {
        let (text, trims_block) = (self.lexer.text, is_block && self.source.options.trim_blocks);
        let mut before = &text[self.position..tag.span.start as usize];
        if tag.trims_before {
            before = before.trim_end_matches(SPACE);
        } else if trims_block {
            let unindented = before.trim_end_matches([' ', '\t']);
            let upto = &text[..self.position + unindented.len()];
            if upto.is_empty() || upto.ends_with('\n') {
                before = unindented;
            }
        }
        let mut after = &text[tag.span.end as usize..];
        if tag.trims_after {
            after = after.trim_start_matches(SPACE);
        } else if trims_block {
            after = after.strip_prefix('\n').unwrap_or(after);
        }
        let start = mem::replace(&mut self.position, text.len() - after.len());
        self.lexer.span(start, start + before.len())
    }

    fn tag(&mut self, mut tag: Tag, mut tokens: Tokens<'a, '_>) {
        let keyword = tokens.peek_word().filter(|word| is_keyword(word));
        let was_lexed = self.accept(tag.problem.take().map_or(Ok(()), Err)).is_some();
        if keyword.is_some() {
            tokens.skip();
        }
        let mut tokens = was_lexed.then_some(tokens);
        let action =
            (keyword.is_none() && !tag.is_comment).then(|| self.pipeline(&mut tokens, 1, tag.span));
        let before = self.pass(&tag, action.is_none_or(|action| !action.variables.is_empty()));
        self.text(before);
        if let Some(action) = action {
            self.is_unsure_of_blocks |=
                !was_lexed || (!self.source.has_functions && is_misspelled_keyword(&action.value));
            self.nodes.push(Node::Action(self.arena.alloc(action)));
        } else if let Some(keyword) = keyword {
            self.keyword(keyword, tag.span, &mut tokens);
            self.read(&mut tokens, Tokens::end);
        }
    }

    fn accept<T>(&mut self, result: Result<T, Problem>) -> Option<T> {
        result
            .map_err(|problem| match problem.kind {
                DiagnosticKind::LimitExceeded => self.problems.stop(problem),
                _ => self.problems.report(problem),
            })
            .ok()
    }

    /// Reads on in a tag. After its first error, `tokens` is `None` and nothing more is read.
    fn read<'t, T>(
        &mut self,
        tokens: &mut Option<Tokens<'a, 't>>,
        read: impl FnOnce(&mut Tokens<'a, 't>) -> Result<T, Problem>,
    ) -> Option<T> {
        let value = self.accept(read(tokens.as_mut()?));
        tokens.take_if(|_| value.is_none());
        value
    }

    fn pipeline(
        &mut self,
        tokens: &mut Option<Tokens<'a, '_>>,
        max_variables: usize,
        span: Span,
    ) -> Pipeline<'a> {
        let invalid = Pipeline {
            variables: &[],
            declares: false,
            value: Expr { kind: ExprKind::Invalid, span },
        };
        let pipeline =
            self.read(tokens, |tokens| tokens.pipeline(max_variables)).unwrap_or(invalid);
        self.assigns |= !pipeline.variables.is_empty() && !pipeline.declares;
        pipeline
    }

    fn arm(&mut self, keyword: &str, tag: Span, tokens: &mut Option<Tokens<'a, '_>>) -> Arm<'a> {
        let pipeline = self.pipeline(tokens, if keyword == "range" { 2 } else { 1 }, tag);
        Arm { tag, sets_dot: keyword != "if", pipeline, body: &[] }
    }

    fn keyword(&mut self, keyword: &'a str, tag: Span, tokens: &mut Option<Tokens<'a, '_>>) {
        match keyword {
            "if" | "with" | "range" => {
                let arm = self.arm(keyword, tag, tokens);
                self.begin(keyword, tag, Some(arm), None);
            }
            "else" => self.otherwise(tag, tokens),
            "end" if !self.open.is_empty() => self.close(tag.start as usize),
            "end" | "endraw" => self.stray(keyword, tag, "remove it, or open a block before it"),
            "define" | "block" | "template" => self.template(keyword, tag, tokens),
            "break" | "continue" => self.jump(keyword, tag),
            "raw" => self.raw(tag),
            "cache" => self.nodes.push(Node::Cache),
            "role" => {
                let role = self.read(tokens, Tokens::value);
                self.nodes.extend(role.map(|role| Node::Role(self.arena.alloc(role))));
            }
            _ => {
                let separator = self.read(tokens, Tokens::optional_value);
                self.nodes.extend(separator.map(Node::Section));
            }
        }
    }

    fn stray(&mut self, keyword: &str, tag: Span, help: &str) {
        if !self.is_unsure_of_blocks {
            self.problems.report(Problem::stray(tag, keyword, help));
        }
    }

    fn begin(&mut self, keyword: &'a str, tag: Span, arm: Option<Arm<'a>>, name: Option<Name<'a>>) {
        let limit = self.source.nesting;
        if self.open.len() >= limit {
            self.problems.stop(Problem::too_deep(tag, "blocks", limit));
        }
        let definition = name.map(|name| (name, self.defined_bytes));
        let (arms, first_node) = (BumpVec::from_iter_in(arm, self.arena), self.nodes.len());
        self.open.push(Open { keyword, tag, first_node, arms, in_else: false, definition });
    }

    fn take_nodes(&mut self, first: usize) -> &'a [Node<'a>] {
        let nodes = self.arena.alloc_slice_copy(&self.nodes[first..]);
        self.nodes.truncate(first);
        nodes
    }

    fn otherwise(&mut self, tag: Span, tokens: &mut Option<Tokens<'a, '_>>) {
        let chained = tokens
            .as_ref()
            .and_then(Tokens::peek_word)
            .filter(|word| ["if", "with"].contains(word));
        let next_arm = chained.map(|keyword| {
            tokens.iter_mut().for_each(Tokens::skip);
            self.arm(keyword, tag, tokens)
        });

        let Some(mut open) = self.open.pop_if(|open| open.definition.is_none() && !open.in_else)
        else {
            let help = "an `if`, `with` or `range` takes one plain `else`, as its last branch";
            return self.stray("else", tag, help);
        };
        let body = self.take_nodes(open.first_node);
        open.arms.last_mut().into_iter().for_each(|arm| arm.body = body);
        if next_arm.is_some() && open.keyword == "range" {
            let help = format!("write `{}`, and a block of its own inside", self.tag_of("else"));
            self.problems.report(Problem::syntax(tag, "`range` takes only a plain `else`", help));
        }
        open.in_else = next_arm.is_none();
        open.arms.extend(next_arm);
        self.open.push(open);
    }

    fn close(&mut self, end: usize) {
        let Some(mut open) = self.open.pop() else { return };
        let mut body = self.take_nodes(open.first_node);
        if let Some((name, defined_before)) = open.definition {
            let bytes = end - open.tag.end as usize - (self.defined_bytes - defined_before);
            self.defined_bytes += bytes;
            return self.definitions.push(Definition { name, body, bytes });
        }
        if let Some(arm) = open.arms.last_mut().filter(|_| !open.in_else) {
            arm.body = mem::take(&mut body);
        }
        let arms = open.arms.into_bump_slice();
        self.nodes.push(match open.keyword {
            "range" => Node::Range { arm: &arms[0], otherwise: body },
            _ => Node::Branch { arms, otherwise: body },
        });
    }

    fn template(&mut self, keyword: &'a str, tag: Span, tokens: &mut Option<Tokens<'a, '_>>) {
        let name = self.read(tokens, Tokens::template_name);
        if keyword != "define" {
            let argument = self.read(tokens, Tokens::optional_value);
            self.nodes.extend(
                name.zip(argument).map(|(name, argument)| Node::Template { name, argument }),
            );
        } else if !self.open.is_empty() && !self.is_unsure_of_blocks {
            let help = "move it to the top level";
            self.problems.report(Problem::syntax(tag, "`define` cannot be inside a block", help));
        }
        if keyword != "template" {
            self.begin(keyword, tag, None, Some(name.unwrap_or(Name { text: "", span: tag })));
        }
    }

    fn jump(&mut self, keyword: &str, tag: Span) {
        let mut blocks = self.open.iter().rev().take_while(|open| open.definition.is_none());
        if blocks.any(|open| open.keyword == "range" && !open.in_else) {
            self.nodes.push(if keyword == "break" { Node::Break } else { Node::Continue });
        } else {
            self.stray(keyword, tag, "use it inside a `range`, before its `else`");
        }
    }

    fn raw(&mut self, tag: Span) {
        if let Some(end) = self.lexer.end_of_raw(self.position) {
            let text = self.pass(&end, true);
            return self.nodes.push(Node::Raw(text));
        }
        self.problems.report(Problem::unclosed_block(tag, "raw", &self.tag_of("endraw")));
        (self.position, self.is_unsure_of_blocks) = (self.lexer.text.len(), true);
    }
}

fn is_misspelled_keyword(action: &Expr<'_>) -> bool {
    let ExprKind::Call(Name { text, .. }, _) = action.kind else { return false };
    !is_opening_function(text)
        && (borrowed_keyword(text).is_some() || nearest(text, KEYWORDS.iter().copied()).is_some())
}
