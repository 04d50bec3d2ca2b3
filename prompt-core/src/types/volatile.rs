//! The rules that keep a `volatile` field out of what a provider caches.

use super::checker::Checker;
use super::fault::{Fault, Typed};
use super::reach::Sought;
use super::shape::{Link, Shape};
use super::ty::{Kind, Ty};

impl<'s> Checker<'_, 's> {
    /// The type of [`Rule::Marks`](super::Rule::Marks): filled if a cache mark is there or later.
    pub const fn marks(&mut self, prompt: Link<'s>, key: &str, later: Ty<'s>) -> Ty<'s> {
        let filled = later.filled || self.field_holds(prompt, key, Sought::CacheMark);
        Ty { filled, ..Ty::new(Kind::Bool) }
    }

    pub const fn cached(&mut self, prompt: Link<'s>, key: &str, marks: Ty<'s>) -> Typed<'s> {
        if !marks.filled {
            Ok(marks)
        } else if matches!(prompt.find(key), Some(found) if found.field.is_volatile) {
            Err(Fault::Volatile)
        } else if self.field_holds(prompt, key, Sought::Volatile) {
            Err(Fault::HoldsVolatile)
        } else {
            Ok(marks)
        }
    }

    /// An empty `key` stands for the whole prompt.
    const fn field_holds(&mut self, prompt: Link<'s>, key: &str, sought: Sought) -> bool {
        self.spend(prompt.get().fields.len() / 8);
        match prompt.find(key) {
            Some(found) => self.holds(&found.field.shape, sought),
            None => key.is_empty() && self.holds(&Shape::Struct(prompt), sought),
        }
    }
}
