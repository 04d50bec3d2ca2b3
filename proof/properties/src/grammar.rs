//! Writes arbitrary templates from a grammar that knows which types are plausible, but none of the
//! check's rules. Now and then it puts a value of any other sort in a place, or repeats an earlier one.
//!
//! A line of a grammar is a sort, then `=` for alternatives that end the recursion or `>` for those
//! that go on, then the alternatives, separated by ` ¦ `. `Text?` is the sort of text that may be
//! absent. The sorts in the line `Values` are expressions. They also take the alternatives of
//! `Every` and `Every?`, in which `@Same` is the sort being written.
//!
//! | In an alternative | Writes |
//! |---|---|
//! | `@Text` | something of that sort |
//! | `@Text1` | the same, and the same again at each `@Text1` of this alternative |
//! | `@+Text`, `@+Text1` | a variable's name, which has that sort from the next tag to the alternative's end |
//! | `@.Text` | nothing; the dot has that sort to the alternative's end |
//! | `@*Text` | nothing; it picks the subject of the guards in this alternative |
//! | `@It`, `@Use` | that subject; something of the sort `TextUse` |
//! | `@Id` | a number that is unique to this use of the alternative |

use std::collections::HashMap;
use std::sync::LazyLock;

use fastrand::Rng;

/// The chance that a value is of another sort than its place suggests. Each template takes one of
/// these, as long templates pass the check only with few slips.
const SLIPS: [f32; 4] = [0.0, 0.0, 0.03, 0.1];
/// The chance that a value is a variable or an earlier value, if there is one of its sort.
const REUSE: f32 = 0.35;

/// Jinja.
pub static JINJA: LazyLock<Grammar> =
    LazyLock::new(|| Grammar::new(include_str!("../grammars/jinja"), "", "%}"));
/// The Go style, with angle delimiters.
pub static ANGLE: LazyLock<Grammar> =
    LazyLock::new(|| Grammar::new(include_str!("../grammars/angle"), "$", ">>"));

#[derive(Default)]
struct Alternatives {
    leaves: Vec<&'static str>,
    branches: Vec<&'static str>,
}

/// The rules of one syntax.
pub struct Grammar {
    sorts: HashMap<&'static str, Alternatives>,
    variable_prefix: &'static str,
    tag_end: &'static str,
}

/// Generated text.
pub struct Generated {
    /// All of it.
    pub text: String,
    /// What each use of a rule wrote.
    parts: Vec<String>,
}

impl Grammar {
    fn new(text: &'static str, variable_prefix: &'static str, tag_end: &'static str) -> Self {
        let mut sorts: HashMap<_, Alternatives> = HashMap::new();
        for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            let (sort, rest) = line.split_once(' ').expect(line);
            let known = sorts.entry(sort).or_default();
            match rest.split_once(' ') {
                Some(("=", leaves)) => known.leaves.extend(leaves.split(" ¦ ")),
                Some((">", branches)) => known.branches.extend(branches.split(" ¦ ")),
                _ => panic!("expected `=` or `>` in: {line}"),
            }
        }
        Self { sorts, variable_prefix, tag_end }
    }

    /// Writes something of `sort`. A whole template is a `Template`, and any expression an `Any`.
    pub fn generate(&self, sort: &str, rng: &mut Rng) -> Generated {
        let (depth, slip) = (rng.usize(2..6), SLIPS[rng.usize(..SLIPS.len())]);
        let mut writer =
            Writer { grammar: self, rng, slip, scope: Vec::new(), parts: Vec::new(), ids: 0 };
        // The Go style's `.Title` is written as a field of the value `.`.
        let tidy = |text: &str| text.replace("..", ".");
        let text = tidy(&writer.write(sort, depth, None));
        Generated { text, parts: writer.parts.iter().map(|part| tidy(&part.text)).collect() }
    }

    /// The fields and literals that values end in.
    pub fn atoms(&self) -> impl Iterator<Item = &'static str> {
        let leaves = self.sorts["Values"].leaves.iter().flat_map(|sort| &self.sorts[sort].leaves);
        leaves.copied().filter(|leaf| !leaf.contains('@'))
    }
}

impl Generated {
    /// The shortest text that still `fails`, found by putting shorter parts in the place of longer.
    pub fn shrink(mut self, fails: impl Fn(&str) -> bool) -> String {
        self.parts.push(String::new());
        loop {
            self.parts.sort_by(|a, b| (b.len(), b).cmp(&(a.len(), a)));
            self.parts.dedup();
            let present = self.parts.iter().filter(|old| self.text.contains(*old));
            let mut changes = present.flat_map(|old| {
                let shorter = self.parts.iter().rev().take_while(|new| new.len() < old.len());
                shorter.flat_map(move |new| [usize::MAX, 1].map(|times| (old, new, times)))
            });
            let found =
                changes.find(|&(old, new, times)| fails(&self.text.replacen(old, new, times)));
            drop(changes);
            let Some((old, new, times)) = found else { return self.text };
            self.text = self.text.replacen(old, new, times);
            let changed =
                Vec::from_iter(self.parts.iter().map(|part| part.replacen(old, new, times)));
            self.parts.extend(changed);
            self.parts.retain(|part| self.text.contains(part));
        }
    }
}

#[derive(Clone)]
struct Part {
    sort: String,
    text: String,
}

struct Writer<'g> {
    grammar: &'g Grammar,
    rng: &'g mut Rng,
    slip: f32,
    /// The variables, and the values written so far that can still be read.
    scope: Vec<Part>,
    parts: Vec<Part>,
    ids: usize,
}

impl Writer<'_> {
    fn write(&mut self, sort: &str, depth: usize, subject: Option<&Part>) -> String {
        let sorts = &self.grammar.sorts;
        let values = &sorts["Values"].leaves;
        let plain = sort.trim_end_matches('?');
        let is_value = values.contains(&plain);
        if is_value && self.rng.f32() < self.slip {
            let other = self.rng.choice(values).expect("there are values");
            let other = if self.rng.bool() { format!("{other}?") } else { (*other).to_owned() };
            return self.write(&other, depth, subject);
        }
        let known = Vec::from_iter(self.scope.iter().filter(|part| part.sort == sort));
        if self.rng.f32() < REUSE
            && let Some(earlier) = self.rng.choice(known)
        {
            return earlier.text.clone();
        }

        let goes_on = depth > 0 && self.rng.f32() < if sort == "Body" { 0.85 } else { 0.55 };
        let is_optional = plain != sort;
        let is_shared = is_value && (goes_on || is_optional) && self.rng.u8(..3) == 0;
        let own = sorts.get(sort).filter(|_| !is_shared);
        let rules = own.unwrap_or_else(|| {
            assert!(is_value, "the grammar has no sort `{sort}`");
            &sorts[if is_optional { "Every?" } else { "Every" }]
        });
        let takes_branch = rules.leaves.is_empty() || (goes_on && !rules.branches.is_empty());
        let choices = if takes_branch { &rules.branches } else { &rules.leaves };
        let alternative = self.rng.choice(choices).expect("a sort has an alternative");

        // A sort with no leaves only stands for others, so it is no level of its own.
        let depth = depth.saturating_sub(usize::from(!rules.leaves.is_empty()));
        let outer = self.scope.len();
        let text = self.fill(alternative, plain, depth, subject.cloned());
        let part = Part { sort: sort.to_owned(), text: text.clone() };
        if is_value {
            self.scope.push(part.clone());
        } else if text.contains(self.grammar.tag_end) {
            self.scope.truncate(outer);
        }
        self.parts.push(part);
        text
    }

    fn fill(&mut self, rule: &str, same: &str, depth: usize, mut subject: Option<Part>) -> String {
        let (mut repeated, mut declared) = (HashMap::new(), Vec::new());
        let mut pieces = rule.split('@');
        let mut out = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let name = piece.trim_start_matches(['+', '.', '*']);
            let after = name.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '?');
            let (sign, key) =
                (&piece[..piece.len() - name.len()], &piece[..piece.len() - after.len()]);
            let numbered = &key[sign.len()..];
            let sort =
                numbered.trim_end_matches(|c: char| c.is_ascii_digit()).replace("Same", same);
            let it = || subject.as_ref().expect("`@*` comes before `@It` and `@Use`");
            let text = match (sign, sort.as_str()) {
                _ if repeated.contains_key(key) => String::clone(&repeated[key]),
                ("+", _) => {
                    let text = self.variable_name(&sort, numbered);
                    declared.push(Part { sort, text: text.clone() });
                    text
                }
                (".", _) => {
                    self.scope.retain(|part| !part.text.starts_with('.'));
                    self.scope.push(Part { sort, text: ".".to_owned() });
                    String::new()
                }
                ("*", _) => {
                    let text = self.write(&sort, depth / 2, None);
                    subject = Some(Part { sort: sort.replace('?', ""), text });
                    String::new()
                }
                (_, "It") => it().text.clone(),
                (_, "Use") => self.write(&format!("{}Use", it().sort), depth, subject.as_ref()),
                (_, "Id") => {
                    self.ids += 1;
                    self.ids.to_string()
                }
                _ => self.write(&sort, depth, subject.as_ref()),
            };
            out.extend([text.as_str(), &after.replace("\\n", "\n")]);
            if sign == "+" || key == "Id" || key.ends_with(|c: char| c.is_ascii_digit()) {
                repeated.insert(key, text);
            }
            if after.contains(self.grammar.tag_end) {
                // Twice, so that a variable is likelier to be read than any one earlier value.
                self.scope.extend(declared.drain(..).flat_map(|part| [part.clone(), part]));
            }
        }
        out
    }

    /// Names are few, so that templates often set one again or hide it, at times with another type.
    fn variable_name(&mut self, sort: &str, numbered: &str) -> String {
        let stem = if self.rng.u8(..6) == 0 { "" } else { sort.trim_end_matches('?') };
        let number = numbered.trim_start_matches(|c: char| !c.is_ascii_digit());
        format!("{}v{stem}{number}", self.grammar.variable_prefix)
    }
}
