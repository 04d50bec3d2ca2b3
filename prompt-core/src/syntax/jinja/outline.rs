//! A pass over the tokens before minijinja parses them.
//!
//! Its parser recurses without a bound that fits a small stack, so depth is limited here. It also
//! reports an unclosed block only at the end of the file, where the opening tag is more use.

use minijinja::machinery::Token;

use super::comments::accidental_comment;
use super::lex::{Lexer, Refusal};
use crate::base::diagnostic::{MAX_DIAGNOSTICS, Problem};
use crate::base::source::Span;
use crate::syntax::Source;

/// What the parser's frames weigh on the stack, measured in a debug build.
const BLOCK_WEIGHT: usize = 8;
const BRACKET_WEIGHT: usize = 8;
const ELIF_WEIGHT: usize = 1;
/// 64 levels and one more, which is about 1.5 MiB.
const MAX_WEIGHT: usize = 65 * 8;
/// Each operator can deepen the tree, which is then walked and dropped by recursion.
const MAX_OPERATORS: usize = 256;

pub(crate) const BLOCKS: [&str; 9] =
    ["if", "for", "with", "set", "filter", "macro", "block", "call", "autoescape"];

#[derive(Default)]
pub(super) struct Outline {
    /// Where each tag starts.
    pub tags: Vec<usize>,
    /// A block that is not closed, or a closing tag without its block.
    pub imbalance: Option<Problem>,
    /// The token at which the pass ended early.
    pub bad_token: Option<Refusal>,
    pub accidental_comments: Vec<Problem>,
}

struct Open<'s> {
    keyword: &'s str,
    span: Span,
    weight: usize,
}

/// One level of brackets in an expression.
#[derive(Default)]
struct Level {
    /// In the current item, up to the next comma.
    operators: usize,
    /// The depth of the deepest bracket in the current item.
    nested: usize,
    /// The depth of the deepest earlier item.
    deepest: usize,
}

impl Level {
    fn depth(&self) -> usize {
        self.deepest.max(self.operators + self.nested)
    }
}

#[derive(Default)]
struct Walk<'s> {
    outline: Outline,
    /// The weight of the stack on which a partial is parsed.
    base_weight: usize,
    open: Vec<Open<'s>>,
    levels: Vec<Level>,
    /// The keyword of the current block tag.
    keyword: Option<(&'s str, Span)>,
    expects_keyword: bool,
    assigns: bool,
}

/// # Errors
/// If the template is too deep to parse.
pub(super) fn outline(lexer: &Lexer<'_>, source: Source<'_>) -> Result<Outline, Problem> {
    let Source { text, file, nesting, depth: (blocks, expressions), .. } = source;
    let mut walk = Walk { base_weight: (blocks + expressions) * BLOCK_WEIGHT, ..Walk::default() };
    // Comments are no tokens, so they are found in the gaps between tokens.
    let (mut comments, mut end) = (Vec::new(), 0);
    for token in lexer.tokens() {
        let (token, span) = match token {
            Ok(token) => token,
            Err(refusal) => return Ok(Outline { bad_token: Some(refusal), ..walk.outline }),
        };
        let span = Span { file, start: span.start_offset, end: span.end_offset };
        if end < span.start && walk.levels.is_empty() && comments.len() < MAX_DIAGNOSTICS {
            comments.extend(accidental_comment(text, file, end as usize..span.start as usize));
        }
        end = span.end;
        walk.token(&token, span);
        walk.check_depth(span, nesting)?;
    }
    if let Some(open) = walk.open.last().filter(|_| walk.levels.is_empty()) {
        walk.outline.imbalance.get_or_insert(never_closed(open));
    }
    comments.extend(accidental_comment(text, file, end as usize..text.len()));
    Ok(Outline { accidental_comments: comments, ..walk.outline })
}

fn never_closed(open: &Open<'_>) -> Problem {
    Problem::unclosed_block(open.span, open.keyword, &format!("{{% end{} %}}", open.keyword))
}

impl<'s> Walk<'s> {
    fn token(&mut self, token: &Token<'s>, span: Span) {
        let expects_keyword = std::mem::take(&mut self.expects_keyword);
        match token {
            Token::VariableStart | Token::BlockStart => {
                self.outline.tags.push(span.start as usize);
                self.levels.push(Level::default());
                self.expects_keyword = matches!(token, Token::BlockStart);
            }
            Token::VariableEnd | Token::BlockEnd => {
                self.levels.clear();
                if let Some((keyword, span)) = self.keyword.take() {
                    self.block_tag(keyword, span);
                }
            }
            Token::Ident(keyword) if expects_keyword => {
                (self.keyword, self.assigns) = (Some((*keyword, span)), false)
            }
            Token::ParenOpen | Token::BracketOpen | Token::BraceOpen => {
                self.in_level(|level| level.operators += 1);
                self.levels.push(Level::default());
            }
            Token::ParenClose | Token::BracketClose | Token::BraceClose
                if self.levels.len() > 1 =>
            {
                let depth = self.levels.pop().map_or(0, |level| level.depth());
                self.in_level(|level| level.nested = level.nested.max(depth));
            }
            Token::Comma => {
                self.in_level(|level| *level = Level { deepest: level.depth(), ..Level::default() })
            }
            Token::Assign => self.assigns |= self.levels.len() == 1,
            Token::Ident("and" | "or" | "not" | "in" | "is" | "if") => {
                self.in_level(|level| level.operators += 1)
            }
            Token::TemplateData(_) | Token::Ident(_) | Token::Str(_) | Token::String(_) => {}
            Token::Int(_) | Token::Int128(_) | Token::Float(_) => {}
            _ => self.in_level(|level| level.operators += 1),
        }
    }

    fn in_level(&mut self, change: impl FnMut(&mut Level)) {
        self.levels.last_mut().into_iter().for_each(change);
    }

    fn block_tag(&mut self, keyword: &'s str, span: Span) {
        if BLOCKS.contains(&keyword) && !(keyword == "set" && self.assigns) {
            let weight = self.weight() + BLOCK_WEIGHT;
            self.open.push(Open { keyword, span, weight });
        } else if keyword == "elif" {
            self.open.last_mut().into_iter().for_each(|open| open.weight += ELIF_WEIGHT);
        } else if let Some(closed) =
            keyword.strip_prefix("end").filter(|closed| BLOCKS.contains(closed))
        {
            let problem = match self.open.pop() {
                Some(open) if open.keyword == closed => return,
                Some(open) if self.open.iter().any(|outer| outer.keyword == closed) => {
                    never_closed(&open)
                }
                Some(open) => {
                    let message = format!("this `{keyword}` cannot close the `{}`", open.keyword);
                    Problem::syntax(span, message, format!("write `{{% end{} %}}`", open.keyword))
                }
                None => Problem::stray(span, keyword, "remove it, or open a block before it"),
            };
            self.outline.imbalance.get_or_insert(problem);
        }
    }

    fn weight(&self) -> usize {
        self.open.last().map_or(self.base_weight, |open| open.weight)
    }

    fn check_depth(&self, span: Span, nesting: usize) -> Result<(), Problem> {
        let brackets = self.levels.len().saturating_sub(1);
        let operators = self.levels.iter().map(|level| level.operators).sum::<usize>()
            + self.levels.last().map_or(0, |level| level.nested);
        if self.open.len() > nesting {
            Err(Problem::too_deep(self.open[self.open.len() - 1].span, "blocks", nesting))
        } else if brackets > nesting {
            Err(Problem::too_deep(span, "brackets", nesting))
        } else if self.weight() + brackets * BRACKET_WEIGHT > MAX_WEIGHT {
            let message = "blocks, brackets and `elif`s are nested more than 65 deep together, counting eight `elif`s as one";
            Err(Problem::limit(span, message, "flatten the template, or keep a part in a variable"))
        } else if operators > MAX_OPERATORS {
            let message = format!("the expression chains more than {MAX_OPERATORS} operators");
            Err(Problem::limit(span, message, "split it with `set`"))
        } else {
            Ok(())
        }
    }
}
