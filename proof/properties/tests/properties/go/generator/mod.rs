//! Well-typed Go-style templates over [`Job`](super::data::Job).

mod blocks;
mod expressions;
mod literals;
mod printf;
mod rules;
mod sites;
mod statements;
mod tags;
mod types;

use fastrand::Rng;

pub use sites::{Mistake, Mutant};
use types::Ty;

use super::Style;

pub struct Generated {
    pub style: Style,
    pub body: String,
    marked: String,
}

impl Generated {
    pub fn random(rng: &mut Rng) -> Self {
        let style = if rng.bool() { Style::Angle } else { Style::Braces };
        Self::in_style(rng, style)
    }

    pub fn in_style(rng: &mut Rng, style: Style) -> Self {
        let scope = Scope::of(Some(Ty::Job));
        let mut generator =
            Generator { rng, style, scope, templates: Vec::new(), names: 0, defines: Vec::new() };
        let mut parts = generator.statements(3, 3..7);
        parts.push(generator.print());
        for define in generator.defines {
            parts.insert(rng.usize(..=parts.len()), define);
        }
        let marked = parts.concat();
        Self { style, body: sites::plain(&marked), marked }
    }

    /// The template with one name or type changed, if it has any.
    pub fn mutant(&self, rng: &mut Rng) -> Option<Mutant> {
        sites::mutate(&self.marked, rng)
    }
}

struct Generator<'r> {
    rng: &'r mut Rng,
    style: Style,
    scope: Scope,
    /// The finished templates, and the type of value that each takes.
    templates: Vec<(String, Option<Ty>)>,
    /// How many templates have been named.
    names: usize,
    /// The `define` blocks, which go anywhere at the top level.
    defines: Vec<String>,
}

struct Expr {
    text: String,
    /// Whether it can be an argument without parentheses.
    is_term: bool,
}

impl Expr {
    fn word(text: String) -> Self {
        Self { text, is_term: true }
    }

    fn term(self) -> String {
        if self.is_term { self.text } else { format!("({})", self.text) }
    }
}

/// The dot, `$`, a variable, or an optional value that a guard has proved.
#[derive(Clone)]
struct Root {
    path: String,
    ty: Ty,
    is_assignable: bool,
}

#[derive(Clone, Default)]
struct Scope {
    roots: Vec<Root>,
    /// Whether any condition is in force, which may have proved an optional value.
    is_guarded: bool,
    in_loop: bool,
    /// In the `else` of a loop, where Go's `break` ends that loop and not the one around it.
    in_loop_else: bool,
}

impl Scope {
    /// The scope at the start of a template.
    fn of(value: Option<Ty>) -> Self {
        let mut scope = Self::default();
        for (name, ty) in [".", "$"].into_iter().zip(value.into_iter().cycle()) {
            scope.bind(name, ty, false);
        }
        scope
    }

    fn roots(&self) -> impl Iterator<Item = &Root> {
        self.roots.iter()
    }

    /// Forgets a name, and what was proved of its fields.
    fn hide(&mut self, name: &str) {
        let prefix = if name == "." { name.to_owned() } else { format!("{name}.") };
        self.roots.retain(|root| root.path != name && !root.path.starts_with(&prefix));
    }

    fn bind(&mut self, name: &str, ty: Ty, is_assignable: bool) {
        self.hide(name);
        self.roots.push(Root { path: name.to_owned(), ty, is_assignable });
    }
}

impl Generator<'_> {
    fn one_in(&mut self, chances: u8) -> bool {
        self.rng.u8(..chances) == 0
    }
}
