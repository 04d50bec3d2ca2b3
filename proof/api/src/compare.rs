//! Which differences from the release are allowed.

use std::collections::BTreeSet;

/// An API, with one item on each line.
pub type Lines = BTreeSet<String>;

const BROKEN: &str = "a program written against the last release may no longer compile\n\
    help: put back what is gone or changed; `--update` cannot accept this";
const UNRECORDED: &str = "the additions to the public API differ from those on record\n\
    help: if users need them, run `cargo run --manifest-path proof/api/Cargo.toml -- --update`";

pub struct Verdict {
    pub breaks: Vec<String>,
    /// All that the release did not have.
    pub added: Lines,
    /// How `added` differs from the record.
    unrecorded: Vec<String>,
}

impl Verdict {
    pub fn of(released: &Lines, recorded: &Lines, present: &Lines) -> Self {
        let added = present - released;
        let gone = released.difference(present).map(|line| format!("gone or changed: {line}"));
        let new = added.difference(recorded).map(|line| format!("new: {line}"));
        let withdrawn = recorded.difference(&added).map(|line| format!("withdrawn: {line}"));
        let (breaks, unrecorded) = (gone.collect(), new.chain(withdrawn).collect());
        Self { breaks, added, unrecorded }
    }

    pub fn lines(&self) -> impl Iterator<Item = &String> {
        self.breaks.iter().chain(&self.unrecorded)
    }
}

pub fn conclude(verdicts: &[Verdict], updates: bool) -> Result<(), &'static str> {
    if verdicts.iter().any(|verdict| !verdict.breaks.is_empty()) {
        Err(BROKEN)
    } else if !updates && verdicts.iter().any(|verdict| !verdict.unrecorded.is_empty()) {
        Err(UNRECORDED)
    } else {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RELEASED: &str = include_str!("../released/typed-prompt.txt");

    /// The outcomes without and with `--update`.
    fn check(present: &str, recorded: &str) -> [Result<(), &'static str>; 2] {
        let lines = |text: &str| text.lines().map(str::to_owned).collect();
        let verdicts = [Verdict::of(&lines(RELEASED), &lines(recorded), &lines(present))];
        [false, true].map(|updates| conclude(&verdicts, updates))
    }

    #[test]
    fn no_update_accepts_a_removal_or_a_change() {
        assert_eq!(check(RELEASED, ""), [Ok(()); 2]);
        let (first, rest) = RELEASED.split_once('\n').unwrap();
        assert_eq!(check(rest, ""), [Err(BROKEN); 2]);
        assert_eq!(check(rest, first), [Err(BROKEN); 2]);
        let changed = RELEASED.replace("Catalog::get(&self,", "Catalog::get(&mut self,");
        assert_eq!(check(&changed, ""), [Err(BROKEN); 2]);
    }

    #[test]
    fn an_addition_must_be_recorded_and_may_be_withdrawn() {
        for line in ["pub fn typed_prompt::Role::name(self)", "pub typed_prompt::Layer::Team"] {
            let present = format!("{RELEASED}{line}");
            assert_eq!(check(&present, ""), [Err(UNRECORDED), Ok(())]);
            assert_eq!(check(&present, line), [Ok(()); 2]);
            assert_eq!(check(RELEASED, line), [Err(UNRECORDED), Ok(())]);
        }
    }
}
