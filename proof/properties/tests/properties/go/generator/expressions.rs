//! Expressions of a wanted type.

use super::literals::{self, literal};
use super::rules::{PRINTF, operand_types, rules};
use super::sites::{Mistake, plain, site};
use super::types::Ty;
use super::{Expr, Generator, Style};
use crate::pick;

impl Generator<'_> {
    /// Whether a value of this type can be written here.
    pub(super) fn has(&self, ty: Ty) -> bool {
        literals::TYPES.contains(&ty) || self.scope.roots().any(|root| root.ty.reaches(ty))
    }

    /// One of the types that can be written here.
    pub(super) fn any_of(&mut self, types: &[Ty]) -> Option<Ty> {
        self.rng.choice(Vec::from_iter(types.iter().copied().filter(|&ty| self.has(ty))))
    }

    pub(super) fn expr(&mut self, ty: Ty, depth: usize) -> Expr {
        let rule = self.rng.choice(rules(ty)).filter(|_| depth > 0 && !self.one_in(4));
        let expr = match rule {
            Some(&PRINTF) => self.printf(depth - 1),
            Some(rule) => self.expand(rule, ty, depth - 1).unwrap_or_else(|| self.leaf(ty)),
            None => self.leaf(ty),
        };
        if !self.one_in(25) {
            return expr;
        }
        Expr::word(format!("({}{}{})", self.padding(), expr.text, self.padding()))
    }

    fn leaf(&mut self, ty: Ty) -> Expr {
        let wants_literal = literals::TYPES.contains(&ty) && self.one_in(3);
        let place = if wants_literal { None } else { self.place(ty, |_| true) };
        Expr::word(place.unwrap_or_else(|| literal(self.rng, ty)))
    }

    /// A variable, the dot or a chain of fields, from a root that `allows` accepts.
    pub(super) fn place(&mut self, ty: Ty, allows: fn(&super::Root) -> bool) -> Option<String> {
        let roots = self.scope.roots().filter(|root| allows(root) && root.ty.reaches(ty));
        let root = self.rng.choice(Vec::from_iter(roots))?;
        let mut reached = root.ty;
        let mut path = match root.path.as_str() {
            "." if reached != ty => String::new(),
            "." | "$" => root.path.clone(),
            name if !name.contains('.') => site(Mistake::Variable, name, &format!("{name}z")),
            path => path.to_owned(),
        };
        while reached != ty {
            let fields = reached.fields().iter().filter(|field| field.1.reaches(ty));
            let &(name, next) = self.rng.choice(Vec::from_iter(fields))?;
            path = path + "." + &site(Mistake::Field, name, &format!("{name}z"));
            reached = next;
        }
        Some(path)
    }

    /// An operand, as a rule marks it.
    pub(super) fn operand(&mut self, ty: Ty, depth: usize, mark: char) -> Expr {
        let expr = self.expr(ty, depth);
        let mistake = if mark == '!' { Mistake::Operand } else { Mistake::Comparison };
        if mark == '#' || !expr.is_term || !self.one_in(3) {
            return expr;
        }
        let wrong = if ty == Ty::Bool { "7" } else { "true" };
        Expr::word(site(mistake, &expr.text, wrong))
    }

    /// `None` if an operand's type cannot be written here.
    fn expand(&mut self, rule: &str, own: Ty, depth: usize) -> Option<Expr> {
        let name = &rule[..rule.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(rule.len())];
        // A tag that starts with no known function may be text in the angle syntax.
        let mut text = match self.style {
            Style::Braces if !name.is_empty() => site(Mistake::Function, name, &format!("{name}z")),
            _ => name.to_owned(),
        };
        let (mut rest, mut first) = (rule[name.len()..].chars(), None::<String>);
        while let Some(c) = rest.next() {
            match c {
                ' ' => text += self.gap(),
                '#' | '!' | '?' => {
                    let operand = match rest.next()? {
                        '=' => Expr::word(first.clone()?),
                        '_' => self.operand(own, depth, c),
                        letter => {
                            let ty = self.any_of(operand_types(letter))?;
                            self.operand(ty, depth, c)
                        }
                    };
                    if rest.as_str().is_empty() {
                        if name.is_empty() {
                            return Some(operand);
                        }
                        return Some(self.finish_call(text.trim_end().to_owned(), Some(operand)));
                    }
                    let term = operand.term();
                    first.get_or_insert_with(|| plain(&term));
                    // A field of the dot is `.Name`, not `..Name`.
                    if term != "." || !rest.as_str().starts_with('.') {
                        text += &term;
                    }
                }
                '.' if rest.as_str().starts_with(char::is_uppercase) => {
                    let length = rest.as_str().find(|c: char| !c.is_alphabetic());
                    let (field, after) =
                        rest.as_str().split_at(length.unwrap_or(rest.as_str().len()));
                    text = text + "." + &site(Mistake::Field, field, &format!("{field}z"));
                    rest = after.chars();
                }
                _ => text.push(c),
            }
        }
        Some(Expr { text, is_term: rule.starts_with('(') || rule == name })
    }

    /// Gives a call its last argument, in place or through a pipe.
    pub(super) fn finish_call(&mut self, head: String, last: Option<Expr>) -> Expr {
        let text = match last {
            Some(last) if self.one_in(3) => {
                format!(
                    "{}{}{head}",
                    last.text,
                    pick(self.rng, &[" | ", " | ", "|", "\n| ", " |\n"])
                )
            }
            Some(last) => head + self.gap() + &last.term(),
            None => head,
        };
        Expr { text, is_term: false }
    }
}
