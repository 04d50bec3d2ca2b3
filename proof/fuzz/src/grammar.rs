//! Mutates a template with pieces made from a grammar. Most changes to its bytes would end in the
//! parser, and never reach the typing rules or the functions.
//!
//! A line of a grammar is a capital letter, and alternatives that are separated by ` ¦ `. In these,
//! `@` and a letter stands for one of that letter's alternatives. `T` is a tag, `E` an expression
//! and `A` an atom.

use std::collections::HashMap;

use fastrand::Rng;
use libfuzzer_sys::fuzzer_mutate;

pub struct Grammar(HashMap<char, Vec<&'static str>>);

impl Grammar {
    pub fn new(text: &'static str) -> Self {
        let mut rules: HashMap<char, Vec<&str>> = HashMap::new();
        for (name, alternatives) in text.lines().filter_map(|line| line.split_once(' ')) {
            rules.entry(name.parse().unwrap()).or_default().extend(alternatives.split(" ¦ "));
        }
        Self(rules)
    }

    /// The body of a `fuzz_mutator!`.
    pub fn mutate(&self, data: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
        let random = &mut Rng::with_seed(seed.into());
        if random.u8(..3) > 0
            && let Ok(body) = str::from_utf8(&data[..size])
            && let Some(changed) = self.change(body, most, random).filter(|new| new.len() <= most)
        {
            data[..changed.len()].copy_from_slice(changed.as_bytes());
            return changed.len();
        }
        fuzzer_mutate(data, size, most)
    }

    fn change(&self, body: &str, most: usize, random: &mut Rng) -> Option<String> {
        if random.u8(..32) == 0 {
            return repeat_a_part(body, most, random);
        }
        let (rule, places) = match random.u8(..6) {
            0 => ('T', vec![(0, body)]),
            1 => {
                let opening = ["<<", "{{", "{%"].iter().flat_map(|open| body.match_indices(open));
                ('T', Vec::from_iter(opening.map(|(at, _)| (at, "")).chain([(body.len(), "")])))
            }
            2 => ('F', self.places('F', body)),
            3 => ('A', self.places('A', body)),
            _ => ('E', self.places('A', body)),
        };
        let (at, old) = random.choice(places)?;
        let mut changed = body[..at].to_owned();
        self.write(rule, random.usize(1..5), random, &mut changed);
        Some(changed + &body[at + old.len()..])
    }

    /// Where an alternative of `rule` stands in `body` as a whole word.
    fn places<'b>(&self, rule: char, body: &'b str) -> Vec<(usize, &'b str)> {
        let found = self.0[&rule].iter().flat_map(|word| body.match_indices(word));
        let is_whole = |&(at, word): &(usize, &str)| {
            !body[..at].ends_with(char::is_alphanumeric)
                && !body[at + word.len()..].starts_with(char::is_alphanumeric)
        };
        found.filter(is_whole).collect()
    }

    fn write(&self, rule: char, depth: usize, random: &mut Rng, out: &mut String) {
        let alternative = match rule {
            'E' if depth == 0 || random.u8(..4) == 0 => "@A",
            'T' if depth == 0 => "a",
            _ => random.choice(&self.0[&rule]).expect("a line has an alternative"),
        };
        let mut pieces = alternative.split('@');
        out.extend(pieces.next());
        for piece in pieces {
            let (rule, rest) = piece.split_at(1);
            self.write(rule.parse().unwrap(), depth.saturating_sub(1), random, out);
            out.push_str(rest);
        }
    }
}

/// Fills up to `most` bytes with copies of a few words, to find what recurses or is not linear.
fn repeat_a_part(body: &str, most: usize, random: &mut Rng) -> Option<String> {
    let edges =
        Vec::from_iter(body.match_indices([' ', '|', ',', '.', '{', '<']).map(|(at, _)| at));
    let first = random.choice(0..edges.len())?;
    let (start, end) = (edges[first], *edges.get(first + random.usize(1..12))?);
    let copies = random.usize(..=most.saturating_sub(body.len()) / (end - start));
    Some([&body[..start], &body[start..end].repeat(copies), &body[start..]].concat())
}
