//! The places where one changed name or type makes a template wrong.
//!
//! While a template is built, each is marked in its text by characters that occur nowhere else.

use std::ops::RangeInclusive;

use fastrand::Rng;

/// Where a tag starts.
pub const TAG: char = '\u{f0000}';
const SITE: char = '\u{f0001}';
const PART: char = '\u{f0002}';

/// The wrong names, and then the wrong types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mistake {
    Field,
    Variable,
    Function,
    Template,
    Operand,
    Comparison,
    Loop,
    Assignment,
    Unguarded,
    Unprintable,
}

impl Mistake {
    #[rustfmt::skip]
    pub const ALL: [Self; 10] = [
        Self::Field, Self::Variable, Self::Function, Self::Template, Self::Operand, Self::Comparison, Self::Loop,
        Self::Assignment, Self::Unguarded, Self::Unprintable,
    ];

    /// The kind of diagnostic that it must get.
    pub fn kind(self) -> &'static str {
        match self {
            Self::Field => "unauthorized_variable",
            Self::Variable | Self::Function | Self::Template => "syntax_error",
            _ => "variable_type_mismatch",
        }
    }
}

/// A template with one mistake.
#[derive(Debug)]
pub struct Mutant {
    pub body: String,
    pub mistake: Mistake,
    /// One line; for a comparison, which is wrong as a whole, those from its tag's start.
    pub lines: RangeInclusive<usize>,
    /// Where a wrong name starts on its line.
    pub column: Option<usize>,
}

/// `right`, marked as a place where `wrong` would be a mistake. The sites within are dropped.
pub fn site(mistake: Mistake, right: &str, wrong: &str) -> String {
    format!("{SITE}{}{PART}{}{PART}{}{SITE}", mistake as usize, plain(right), plain(wrong))
}

/// Text and sites, in turn: the right text, and perhaps a mistake with its wrong text.
fn parts(marked: &str) -> impl Iterator<Item = (&str, Option<(Mistake, &str)>)> {
    marked.split(SITE).map(|part| match Vec::from_iter(part.split(PART))[..] {
        [number, right, wrong] => {
            (right, Some((Mistake::ALL[number.parse::<usize>().unwrap()], wrong)))
        }
        _ => (part, None),
    })
}

/// The right text.
pub fn plain(marked: &str) -> String {
    String::from_iter(parts(marked).map(|part| part.0)).replace(TAG, "")
}

/// Drops the site at the very start, if there is one.
pub fn without_leading_site(marked: &str) -> String {
    match Vec::from_iter(marked.splitn(3, SITE))[..] {
        ["", first, rest] => plain(first) + rest,
        _ => marked.to_owned(),
    }
}

/// Makes one mistake. Each kind that has a site is equally likely.
pub fn mutate(marked: &str, rng: &mut Rng) -> Option<Mutant> {
    let parts = Vec::from_iter(parts(marked));
    let sites = |mistake| {
        let is_site = |at: &usize| parts[*at].1.is_some_and(|site| site.0 == mistake);
        Vec::from_iter((0..parts.len()).filter(is_site))
    };
    let kinds = Mistake::ALL.into_iter().map(sites).filter(|sites| !sites.is_empty());
    let at = rng.choice(Vec::from_iter(kinds)).and_then(|sites| rng.choice(sites))?;
    let (mistake, wrong) = parts[at].1?;
    let [before, after] = [&parts[..at], &parts[at + 1..]]
        .map(|parts| String::from_iter(parts.iter().map(|part| part.0)));
    let line = |text: &str| text.matches('\n').count() + 1;
    let start = if mistake == Mistake::Comparison { before.rfind(TAG)? } else { before.len() };
    let lines = line(&before[..start])..=line(&before);
    let indentation = before.rsplit('\n').next()?.chars().filter(|&c| c != TAG).count();
    let column = (mistake <= Mistake::Template).then_some(indentation + 1);
    let body = [&before, wrong, &after].concat().replace(TAG, "");
    Some(Mutant { body, mistake, lines, column })
}
