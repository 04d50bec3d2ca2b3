//! Statements: printing, variables, jumps and templates.

use std::mem;
use std::ops::Range;

use super::literals::string;
use super::sites::{Mistake, plain, site};
use super::types::{COLLECTIONS, OPTIONALS, SCALARS, STRUCTS, Ty};
use super::{Generator, Root, Scope};
use crate::pick;

/// Few, so that they shadow each other.
pub const VARIABLES: &[&str] = &["$a", "$b", "$x", "$item", "$_", "$é", "$A", "$n1"];

/// Never assigned, because that ends a guard on every variable of the name.
const CONSTANTS: &[&str] = &["$c", "$fixed"];

impl Generator<'_> {
    /// Statements whose variables stay in scope.
    pub(super) fn statements(&mut self, depth: usize, count: Range<usize>) -> Vec<String> {
        Vec::from_iter((0..self.rng.usize(count)).map(|_| self.statement(depth)))
    }

    fn statement(&mut self, depth: usize) -> String {
        let statement = match self.rng.u8(..if depth == 0 { 13 } else { 24 }) {
            0 => Some(self.comment()),
            1..3 => Some(self.declaration()),
            3..6 => self.assignment().and_then(|(content, _)| self.try_tag(&content)),
            6..8 if self.scope.in_loop => Some(self.jump()),
            13..16 => Some(self.branches("if", depth - 1)),
            16..18 => Some(self.branches("with", depth - 1)),
            18..22 => Some(self.range(depth - 1)),
            22..24 => Some(self.template(depth - 1)),
            _ => None,
        };
        statement.unwrap_or_else(|| self.print())
    }

    pub(super) fn print(&mut self) -> String {
        loop {
            let ty = self.any_of(SCALARS).unwrap();
            let depth = self.rng.usize(..4);
            let mut value = self.expr(ty, depth).text;
            let (mistake, types) = pick(
                self.rng,
                &[(Mistake::Unguarded, &OPTIONALS[..2]), (Mistake::Unprintable, COLLECTIONS)],
            );
            let wrong = self.any_of(types).and_then(|ty| self.place(ty, |_| true));
            if let Some(wrong) = wrong.filter(|_| !self.scope.is_guarded && self.one_in(4)) {
                value = site(mistake, &value, &wrong);
            }
            if let Some(tag) = self.try_tag(&value) {
                return tag;
            }
        }
    }

    /// Any type that can be written here.
    pub(super) fn any_type(&mut self) -> Ty {
        let types = pick(self.rng, &[SCALARS, SCALARS, COLLECTIONS, STRUCTS, OPTIONALS]);
        self.any_of(types).unwrap_or(Ty::Text)
    }

    /// `$name :=` or `$name =`, with its spaces.
    pub(super) fn binder(&mut self, name: &str, operator: &str) -> String {
        let before = if operator == ":=" && self.one_in(8) { "" } else { " " };
        format!("{name}{before}{operator}{}", if self.one_in(8) { self.padding() } else { " " })
    }

    /// A name for a new variable, and whether it may be assigned.
    pub(super) fn new_variable(&mut self, ty: Ty) -> (&'static str, bool) {
        // A guard may have proved an optional value, and then the variable could not take another.
        let is_assignable = !matches!(ty, Ty::Optional(_)) && !self.one_in(4);
        (pick(self.rng, if is_assignable { VARIABLES } else { CONSTANTS }), is_assignable)
    }

    fn declaration(&mut self) -> String {
        let ty = self.any_type();
        let (name, is_assignable) = self.new_variable(ty);
        let content = self.binder(name, ":=") + &self.expr(ty, 2).text;
        self.scope.bind(name, ty, is_assignable);
        self.tag(&content)
    }

    /// An assignable variable that `allows` accepts.
    pub(super) fn assignable(&mut self, allows: impl Fn(&Root) -> bool) -> Option<Root> {
        let variables = self.scope.roots().filter(|root| root.is_assignable && allows(root));
        self.rng.choice(Vec::from_iter(variables)).cloned()
    }

    /// The content of a tag that assigns, and the type of the value.
    pub(super) fn assignment(&mut self) -> Option<(String, Ty)> {
        let Root { path, ty, .. } = self.assignable(|_| true)?;
        let mut value = self.expr(ty, 2).text;
        if ty == Ty::Text && self.scope.in_loop {
            // Or it could double in each turn.
            value += " | truncate 30";
        }
        if self.one_in(3) {
            value = site(Mistake::Assignment, &value, if ty == Ty::Bool { "7" } else { "true" });
        }
        Some((self.binder(&path, "=") + &value, ty))
    }

    fn jump(&mut self) -> String {
        let word = if self.scope.in_loop_else || self.rng.bool() { "continue" } else { "break" };
        let jump = self.tag(word);
        if self.one_in(8) {
            return jump;
        }
        let condition = match self.guard() {
            Some((guard, path, ty)) => {
                self.prove(&path, ty);
                format!("not ({guard})")
            }
            None => self.expr(Ty::Bool, 2).text,
        };
        self.scope.is_guarded = true;
        self.tag(&format!("if {condition}")) + &jump + &self.tag("end")
    }

    fn template(&mut self, depth: usize) -> String {
        let known = self.templates.iter().filter(|known| known.1.is_none_or(|ty| self.has(ty)));
        let known = self.rng.choice(Vec::from_iter(known)).cloned();
        if let Some((name, ty)) = known.filter(|_| self.rng.bool()) {
            return self.invocation("template", &name, ty);
        }
        self.names += 1;
        let name = format!("{}{}", pick(self.rng, &["row", "a b", "é/", "\"", ""]), self.names);
        let ty = (!self.one_in(6)).then(|| self.any_type());
        let inner = Scope { is_guarded: self.scope.is_guarded, ..Scope::of(ty) };
        let outer = mem::replace(&mut self.scope, inner);
        let known = (self.templates.len(), self.defines.len());
        let body = self.statements(depth, 0..4).concat() + &self.tag("end");
        self.scope = outer;
        let statement = if ty.is_some() && self.one_in(3) {
            self.invocation("block", &name, ty) + &body
        } else {
            let content = format!("define{}{}", self.gap(), string(self.rng, &name));
            let define = self.tag(&content) + &body;
            self.defines.push(define);
            if self.one_in(10) {
                // What is never used has no type for its dot, so a mistake there may go unseen.
                self.templates.truncate(known.0);
                self.defines[known.1..].iter_mut().for_each(|define| *define = plain(define));
                return String::new();
            }
            self.invocation("template", &name, ty)
        };
        self.templates.push((name, ty));
        statement
    }

    fn invocation(&mut self, keyword: &str, name: &str, ty: Option<Ty>) -> String {
        let mut name = string(self.rng, name);
        if keyword == "template" {
            name = site(Mistake::Template, &name, "\"nowhere\"");
        }
        let value = ty.map(|ty| self.gap().to_owned() + &self.expr(ty, 1).text);
        let content = format!("{keyword}{}{name}{}", self.gap(), value.unwrap_or_default());
        self.tag(&content)
    }
}
