//! `if`, `with` and `range`.

use super::sites::{Mistake, plain, site};
use super::statements::VARIABLES;
use super::types::{COLLECTIONS, OPTIONALS, Ty};
use super::{Generator, Root, Scope};
use crate::pick;

impl Generator<'_> {
    /// The statements of a block. `after` is the scope once it has ended.
    fn body(&mut self, depth: usize, after: &Scope) -> String {
        let body = self.prose() + &self.statements(depth, 0..4).concat();
        self.scope = after.clone();
        body
    }

    fn opening(&mut self, keyword: &str, pipeline: &str) -> String {
        let touches = plain(pipeline).starts_with(['(', '.']) && self.one_in(12);
        let gap = if touches { "" } else { self.gap() };
        self.tag(&format!("{keyword}{gap}{pipeline}"))
    }

    /// A condition, and the path and type of the optional value that it proves.
    pub(super) fn guard(&mut self) -> Option<(String, String, Ty)> {
        let optional @ Ty::Optional(&ty) = self.any_of(OPTIONALS).filter(|_| self.one_in(3))?
        else {
            return None;
        };
        let path = self.place(optional, |root| !root.is_assignable)?;
        let guard = match self.rng.u8(..4) {
            0 => format!("ne {path} nil"),
            1 => format!("and {} {path}", self.expr(Ty::Bool, 1).term()),
            _ => path.clone(),
        };
        Some((guard, plain(&path), ty))
    }

    pub(super) fn prove(&mut self, path: &str, ty: Ty) {
        self.scope.roots.push(Root { path: path.to_owned(), ty, is_assignable: false });
    }

    pub(super) fn branches(&mut self, keyword: &str, depth: usize) -> String {
        let (outer, mut text) = (self.scope.clone(), String::new());
        self.scope.is_guarded = true;
        for arm in 0..pick(self.rng, &[1, 1, 1, 2, 3]) {
            let keyword = if arm == 0 { keyword.to_owned() } else { format!("else {keyword}") };
            let (pipeline, later) = self.condition(keyword.ends_with("with"));
            text += &self.opening(&keyword, &pipeline);
            text += &self.body(depth, &later);
        }
        if self.rng.bool() {
            text += &self.tag("else");
            text += &self.body(depth, &outer);
        }
        self.scope = outer;
        // An arm that jumps proves the opposite of its condition.
        self.scope.is_guarded |= self.scope.in_loop;
        text + &self.tag("end")
    }

    /// Enters the scope of an arm. Returns its pipeline, and the scope of the later arms.
    fn condition(&mut self, sets_dot: bool) -> (String, Scope) {
        let mut later = self.scope.clone();
        if !sets_dot && let Some((guard, path, ty)) = self.guard() {
            if self.one_in(3) {
                later.roots.push(Root { path, ty, is_assignable: false });
                return (format!("not ({guard})"), later);
            }
            self.prove(&path, ty);
            return (guard, later);
        }
        let (pipeline, ty) = self.assignment().filter(|_| self.one_in(4)).unwrap_or_else(|| {
            let ty = if !sets_dot && self.rng.bool() { Ty::Bool } else { self.any_type() };
            let value = self.expr(ty, 2).text;
            if !self.one_in(4) {
                return (value, ty);
            }
            let (name, is_assignable) = self.new_variable(ty);
            later.bind(name, ty, is_assignable);
            self.scope.bind(name, present(ty), is_assignable);
            (self.binder(name, ":=") + &value, ty)
        });
        if sets_dot {
            self.scope.bind(".", present(ty), false);
        }
        (pipeline, later)
    }

    pub(super) fn range(&mut self, depth: usize) -> String {
        let outer = self.scope.clone();
        let over = self.any_of(COLLECTIONS).filter(|_| !self.one_in(6)).unwrap_or(Ty::Small);
        let mut value = self.expr(over, 1).term();
        let (key, item) = match over {
            Ty::List(&item) => (Some(Ty::Int), item),
            Ty::Map(&item) => (Some(Ty::Text), item),
            _ => (None, Ty::Int),
        };
        let types = Vec::from_iter(key.filter(|_| self.rng.bool()).into_iter().chain([item]));
        let mut targets = Vec::new();
        for &ty in &types {
            let target = self.assignable(|root| root.ty == ty && !targets.contains(&root.path));
            targets.extend(target.map(|root| root.path));
        }
        let comma = pick(self.rng, &[", ", ",", " , "]);
        let (mut otherwise, mut text, mut ends) = (outer.clone(), String::new(), 1);
        let variables = if targets.len() == types.len() {
            // Over nothing, Go would assign the collection itself.
            (text, ends) = (self.opening("if", &plain(&value)), 2);
            self.binder(&targets.join(comma), "=")
        } else if self.one_in(3) {
            String::new()
        } else {
            let names = self.rng.choose_multiple(VARIABLES.iter().copied(), types.len());
            for (name, &ty) in names.iter().zip(&types) {
                self.scope.bind(name, ty, true);
                otherwise.hide(name);
            }
            self.binder(&names.join(comma), ":=")
        };
        if self.one_in(3) {
            value = site(Mistake::Loop, &value, "\"text\"");
        }
        self.scope.bind(".", item, false);
        (self.scope.in_loop, self.scope.in_loop_else, otherwise.in_loop_else) = (true, false, true);
        // A loop proves that what it runs over is true.
        (self.scope.is_guarded, otherwise.is_guarded) = (true, true);
        text += &self.opening("range", &(variables + &value));
        text += &self.body(depth, &otherwise);
        if self.one_in(3) {
            text += &self.tag("else");
            text += &self.body(depth, &outer);
        }
        self.scope = outer;
        text + &String::from_iter((0..ends).map(|_| self.tag("end")))
    }
}

fn present(ty: Ty) -> Ty {
    if let Ty::Optional(&inner) = ty { inner } else { ty }
}
