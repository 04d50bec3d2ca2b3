//! Mutates a template with pieces from the soundness test's grammars. Most changes to its bytes
//! would end in the parser, and never reach the typing rules or the functions.

use fastrand::Rng;
use libfuzzer_sys::fuzzer_mutate;
use properties::grammar::Grammar;

/// Numbers that the grammars leave out, because most templates with them only pass a limit.
const EXTREMES: [&str; 5] =
    ["1000", "1e308", "9223372036854775807", "-9223372036854775807", "18446744073709551615"];

/// The body of a `fuzz_mutator!`.
pub fn mutate_template(
    grammar: &Grammar,
    data: &mut [u8],
    size: usize,
    most: usize,
    seed: u32,
) -> usize {
    let random = &mut Rng::with_seed(seed.into());
    if random.u8(..3) > 0
        && let Ok(body) = str::from_utf8(&data[..size])
        && let Some(changed) = change(grammar, body, most, random).filter(|new| new.len() <= most)
    {
        data[..changed.len()].copy_from_slice(changed.as_bytes());
        return changed.len();
    }
    fuzzer_mutate(data, size, most)
}

fn change(grammar: &Grammar, body: &str, most: usize, random: &mut Rng) -> Option<String> {
    let (sort, places) = match random.u8(..16) {
        0 => return repeat_a_part(body, most, random),
        1..4 => ("Template", vec![(0, body)]),
        4..7 => {
            let opening = ["<<", "{{", "{%"].iter().flat_map(|open| body.match_indices(open));
            ("Body", Vec::from_iter(opening.map(|(at, _)| (at, "")).chain([(body.len(), "")])))
        }
        _ => ("Any", atoms_in(grammar, body)),
    };
    let (at, old) = random.choice(places)?;
    let new = match old.parse::<f64>() {
        Ok(_) if random.bool() => random.choice(EXTREMES)?.to_owned(),
        _ => grammar.generate(sort, random).text,
    };
    Some([&body[..at], &new, &body[at + old.len()..]].concat())
}

/// Where a field or a literal stands in `body` as a whole word.
fn atoms_in<'b>(grammar: &Grammar, body: &'b str) -> Vec<(usize, &'b str)> {
    let is_whole = |&(at, word): &(usize, &str)| {
        !body[..at].ends_with(char::is_alphanumeric)
            && !body[at + word.len()..].starts_with(char::is_alphanumeric)
    };
    grammar.atoms().flat_map(|atom| body.match_indices(atom)).filter(is_whole).collect()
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
