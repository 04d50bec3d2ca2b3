//! The rules for calls of the application's functions.

use super::checker::Checker;
use super::class;
use super::fault::{Fault, Typed};
use super::shape::Shape;
use super::spec::MAX_PARAMETERS;
use super::ty::{Kind, Ty};
use crate::base::names::{has_key, same};

impl<'s> Checker<'_, 's> {
    pub const fn find_function(&mut self, key: &str) -> Option<usize> {
        self.spend(self.functions.len() / 8);
        let mut at = 0;
        while at < self.functions.len() {
            if same(self.functions[at].key, key) {
                return Some(at);
            }
            at += 1;
        }
        None
    }

    /// Adds an argument to a call, by the name `keyword` or else in the next place. Sets `resolved`
    /// to that place.
    pub const fn argument(
        &mut self,
        call: Ty<'s>,
        keyword: &str,
        value: Ty<'s>,
        resolved: &mut u32,
    ) -> Typed<'s> {
        let Kind::Call(function, given) = call.kind else { return Ok(call) };
        let parameters = function.parameters;
        let mut at = if keyword.is_empty() { given.trailing_ones() as usize } else { 0 };
        while !keyword.is_empty() && at < parameters.len() && !has_key(parameters[at].name, keyword)
        {
            at += 1;
        }
        if at >= parameters.len() || at >= MAX_PARAMETERS || given & (1 << at) != 0 {
            return Err(Fault::ExtraArgument(function));
        }
        *resolved = at as u32;
        let shape = &parameters[at].shape;
        if self.can_pass(value, shape) {
            Ok(Ty::new(Kind::Call(function, given | (1 << at))))
        } else if self.can_pass(value.present(), shape) {
            Err(Fault::Absent)
        } else if value.may_be(class::FENCED) {
            Err(Fault::UntrustedArgument(function, at))
        } else {
            Err(Fault::BadArgument(function, at))
        }
    }

    const fn can_pass(&mut self, value: Ty<'s>, parameter: &Shape<'s>) -> bool {
        match parameter {
            Shape::Optional(inner) => self.can_pass(value.present(), inner),
            _ if value.may_be_absent() => false,
            Shape::Bool => value.is(class::BOOL),
            Shape::Int => value.is(class::INT),
            Shape::Float => value.is(class::NUMBER),
            Shape::Text => value.is(class::TEXTUAL),
            Shape::Untrusted(_) => value.is(class::TEXTUAL | class::UNTRUSTED),
            Shape::Json => !self.holds_untrusted(value),
            Shape::List(wanted) => match self.item(value) {
                Some(item) => self.can_pass(item, wanted),
                None => value.is_impossible(),
            },
            Shape::Unknown => true,
            // No Rust function has such a parameter.
            Shape::Enum(_) | Shape::Union(_) | Shape::Map(..) | Shape::Tuple(_) => false,
            Shape::Struct(_) | Shape::Newtype(_) | Shape::Prompt(_) => false,
        }
    }

    /// Ends a call. Only an optional parameter can go without an argument.
    pub const fn result(&mut self, call: Ty<'s>) -> Typed<'s> {
        let Kind::Call(function, given) = call.kind else { return Ok(call) };
        let mut at = 0;
        while at < function.parameters.len() && self.spend(1) {
            let is_given = at < MAX_PARAMETERS && given & (1 << at) != 0;
            if !is_given && !matches!(function.parameters[at].shape, Shape::Optional(_)) {
                return Err(Fault::MissingArgument(function, at));
            }
            at += 1;
        }
        Ok(self.ty_of(&function.result))
    }
}
