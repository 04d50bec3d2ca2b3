//! The lines that two texts share, and those that they do not.

use std::collections::HashSet;

use diffy::{DiffOptions, Line};
use serde::Serialize;

/// The search's time grows with the square of its lines. Past this many in either text the diff is
/// still right, but not the shortest.
const MAX_SEARCHED_LINES: usize = 5_000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Same,
    Removed,
    Added,
}

/// Consecutive lines of one kind.
#[derive(Serialize)]
pub struct Run {
    kind: Kind,
    lines: Vec<String>,
}

pub fn runs(before: &str, after: &str) -> Vec<Run> {
    // An empty text has no lines, and a last line feed counts only if the other text lacks one.
    let ends_alike = [before, after].iter().all(|text| text.is_empty() || text.ends_with('\n'));
    let [old, new] = [before, after].map(|text| match ends_alike || text.is_empty() {
        true => Vec::from_iter(text.split_terminator('\n')),
        false => Vec::from_iter(text.split('\n')),
    });
    let mut runs = Vec::<Run>::new();
    let mut add = |kind, lines: &[&str]| {
        let lines = lines.iter().map(|&line| line.to_owned());
        match runs.last_mut() {
            Some(last) if last.kind == kind => last.lines.extend(lines),
            _ if lines.len() == 0 => {}
            _ => runs.push(Run { kind, lines: lines.collect() }),
        }
    };
    let (mut from, mut to) = (0, 0);
    for (x, y) in matches(&old, &new).into_iter().chain([(old.len(), new.len())]) {
        add(Kind::Removed, &old[from..x]);
        add(Kind::Added, &new[to..y]);
        add(Kind::Same, old.get(x..=x).unwrap_or_default());
        (from, to) = (x + 1, y + 1);
    }
    runs
}

/// The positions of the shared lines in both texts, in order.
fn matches(old: &[&str], new: &[&str]) -> Vec<(usize, usize)> {
    // A line that the other text lacks cannot match, so a rewrite costs the search nothing.
    let [xs, ys] = [(old, new), (new, old)].map(|(own, other)| {
        let other = HashSet::<_>::from_iter(other);
        Vec::from_iter((0..own.len()).filter(|&at| other.contains(&own[at])))
    });
    let is_match = |&(x, y): &(usize, usize)| old[x] == new[y];
    let mut found = Vec::from_iter(xs.iter().copied().zip(ys.iter().copied()).take_while(is_match));
    let (xs, ys) = (&xs[found.len()..], &ys[found.len()..]);
    let from_end = xs.iter().copied().rev().zip(ys.iter().copied().rev());
    let tail = Vec::from_iter(from_end.take_while(is_match));
    let (xs, ys) = (&xs[..xs.len() - tail.len()], &ys[..ys.len() - tail.len()]);

    if xs.len().max(ys.len()) <= MAX_SEARCHED_LINES {
        let [left, right] = [(old, xs), (new, ys)]
            .map(|(lines, kept)| String::from_iter(kept.iter().flat_map(|&at| [lines[at], "\n"])));
        let patch =
            DiffOptions::new().set_context_len(MAX_SEARCHED_LINES).create_patch(&left, &right);
        let (mut xs, mut ys) = (xs.iter().copied(), ys.iter().copied());
        for line in patch.hunks().iter().flat_map(|hunk| hunk.lines()) {
            match line {
                Line::Context(_) => found.extend(xs.next().zip(ys.next())),
                Line::Delete(_) => _ = xs.next(),
                Line::Insert(_) => _ = ys.next(),
            }
        }
    }
    found.extend(tail.into_iter().rev());
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Checks that the diff holds both texts, and returns how many lines it found in common.
    fn shared(old: &[String], new: &[String]) -> usize {
        let runs = runs(&old.join("\n"), &new.join("\n"));
        let without =
            |kind| runs.iter().filter(move |run| run.kind != kind).flat_map(|run| &run.lines);
        assert!(without(Kind::Added).eq(old) && without(Kind::Removed).eq(new));
        runs.iter().filter(|run| run.kind == Kind::Same).map(|run| run.lines.len()).sum()
    }

    fn random(rng: &mut fastrand::Rng, length: usize, kinds: u8) -> Vec<String> {
        (0..length).map(|_| format!("line {}", rng.u8(..kinds))).collect()
    }

    #[test]
    fn the_diff_is_as_short_as_the_textbook_table_says_it_can_be() {
        let rng = &mut fastrand::Rng::with_seed(1);
        for round in 0..2000 {
            let (old, new) = (random(rng, 1 + round % 14, 5), random(rng, 1 + round / 14 % 14, 5));
            let table = old.iter().fold(vec![0; new.len() + 1], |row, line| {
                new.iter().enumerate().fold(vec![0], |mut next, (at, other)| {
                    next.push(if line == other { row[at] + 1 } else { row[at + 1].max(next[at]) });
                    next
                })
            });
            assert_eq!(shared(&old, &new), table[new.len()], "{old:?} {new:?}");
        }
    }

    #[test]
    fn large_texts_get_a_right_diff_and_a_short_one_if_their_edits_are_scattered() {
        let lines = |mark: &str| {
            let line = |at| format!("line {at}{}", if at % 10 == 0 { mark } else { "" });
            Vec::from_iter((0..100_000).map(line))
        };
        assert_eq!(shared(&lines(""), &lines("!")), 90_000);
        assert!(shared(&lines(""), &Vec::from_iter(lines("").into_iter().rev())) <= 1);
        let rng = &mut fastrand::Rng::with_seed(1);
        shared(&random(rng, 100_000, 2), &random(rng, 100_000, 2));
    }

    #[test]
    fn a_last_line_feed_shows_only_if_it_differs() {
        let kinds = |before, after| Vec::from_iter(runs(before, after).iter().map(|run| run.kind));
        assert_eq!(kinds("a\n", "a\n"), [Kind::Same]);
        assert_eq!(kinds("a", "a\n"), [Kind::Same, Kind::Added]);
        assert_eq!(kinds("", "a\n"), [Kind::Added]);
        assert_eq!(kinds("", ""), []);
    }
}
