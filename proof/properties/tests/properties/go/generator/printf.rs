//! Calls of `printf`, with every verb, flag, width and precision.

use super::literals::string;
use super::types::Ty;
use super::{Expr, Generator};
use crate::{pick, text_of};

const VERBS: &[(Ty, &str)] = &[
    (Ty::Text, "vssqqxX"),
    (Ty::Text, "vssqqxX"),
    (Ty::Int, "vddboOxXU"),
    (Ty::Int, "vddboOxXU"),
    (Ty::Float, "veEfFgG"),
    (Ty::Float, "veEfFgG"),
    (Ty::Size, "vdboOxXU"),
    (Ty::Rune, "cqU"),
    (Ty::Bool, "vt"),
    (Ty::Status, "vsq"),
];

impl Generator<'_> {
    pub(super) fn printf(&mut self, depth: usize) -> Expr {
        let (mut format, mut values) = (String::new(), Vec::new());
        // Each directive that took one value, and the position of that value.
        let mut earlier = Vec::new();
        for _ in 0..self.rng.usize(1..4) {
            format += &text_of(self.rng, &["|", " ", "é", "%%", "\n", "[", "d", "%-3%"], 2);
            let (ty, verbs) = pick(self.rng, VERBS);
            let ty = if self.has(ty) { ty } else { continue };
            let verb = char::from(pick(self.rng, verbs.as_bytes()));
            let mut flags = text_of(self.rng, &["-", "+", "#", " ", "0"], 3);
            // Whether `%#U` shows a character depends on the Unicode version.
            if verb == 'v' || ty == Ty::Float || (verb == 'U' && ty != Ty::Rune) {
                flags.retain(|flag| flag != '#');
            }
            let (width, precision) = (self.width(&mut values), self.precision(&mut values));
            let value = self.operand(ty, depth, if verb == 'v' { '#' } else { '!' });
            values.push(value);
            let position =
                if self.one_in(8) { format!("[{}]", values.len()) } else { String::new() };
            format += &format!("%{flags}{width}{precision}{position}{verb}");
            earlier.push((flags, values.len(), verb));
        }
        if let Some((flags, position, verb)) = self.rng.choice(earlier).filter(|_| self.one_in(6)) {
            format += &format!("%{flags}[{position}]{verb}");
        }
        let last = values.pop();
        let mut head = format!("printf{}{}", self.gap(), string(self.rng, &format));
        for value in values {
            head = head + self.gap() + &value.term();
        }
        self.finish_call(head, last)
    }

    fn width(&mut self, values: &mut Vec<Expr>) -> String {
        match self.rng.u8(..10) {
            0 => self.star(values),
            1 => {
                values.push(Expr::word(self.rng.i8(-12..12).to_string()));
                "*".to_owned()
            }
            2..6 => self.rng.u8(1..25).to_string(),
            _ => String::new(),
        }
    }

    fn precision(&mut self, values: &mut Vec<Expr>) -> String {
        match self.rng.u8(..12) {
            0 => format!(".{}", self.star(values)),
            1 => pick(self.rng, &[".", ".0", ".03", ".17", ".40"]).to_owned(),
            2..6 => format!(".{}", self.rng.u8(..9)),
            _ => String::new(),
        }
    }

    fn star(&mut self, values: &mut Vec<Expr>) -> String {
        values.push(self.operand(Ty::Small, 0, '!'));
        if self.one_in(4) { format!("[{}]*", values.len()) } else { "*".to_owned() }
    }
}
