//! Finding text in text, at a charge for the work that it really takes.
//!
//! A library's search is thirty times slower on its worst text than on prose, and does not say
//! which it met. Charging for the worst would refuse ordinary templates, so this search counts its
//! false starts, and hands over to the library's at the worst rate only if they are many.

use super::budget::Budget;

/// How many bytes of a possible match one step compares.
const CHUNK: usize = 32;
/// At worst, the standard library's search takes a step for so many bytes.
const BYTES_PER_WORST_STEP: usize = 4;

/// The first position from `from` on where `starts` has the byte `first` and `ends` has `last`.
#[inline]
fn candidate(starts: &[u8], ends: &[u8], from: usize, [first, last]: [u8; 2]) -> Option<usize> {
    let is_candidate = |(start, end): (&u8, &u8)| (*start == first) & (*end == last);
    let (start_blocks, end_blocks) =
        (starts[from..].as_chunks::<16>().0, ends[from..].as_chunks::<16>().0);
    // A fold, unlike `any`, has no early exit, so the compiler tests a whole block at once.
    let is_clear = |(starts, ends): &(&[u8; 16], &[u8; 16])| {
        !starts.iter().zip(*ends).fold(false, |any, pair| any | is_candidate(pair))
    };
    let from = from + 16 * start_blocks.iter().zip(end_blocks).take_while(is_clear).count();
    starts[from..].iter().zip(&ends[from..]).position(is_candidate).map(|at| from + at)
}

/// Where `part` first starts in `text`. The caller has paid for reading both once.
pub(crate) fn find(text: &str, part: &str, budget: &Budget) -> Option<usize> {
    let (bytes, wanted) = (text.as_bytes(), part.as_bytes());
    let (Some(&first), Some(&last)) = (wanted.first(), wanted.last()) else { return Some(0) };
    let ends = bytes.get(wanted.len() - 1..)?;
    let (starts, mut from, mut wasted) = (&bytes[..ends.len()], 0, 0);
    loop {
        let at = candidate(starts, ends, from, [first, last])?;
        if wasted > 16 + at / BYTES_PER_WORST_STEP {
            let found = text[at..].find(part);
            let searched = found.map_or(text.len() - at, |found| found + part.len());
            budget.charge((searched + part.len()) / BYTES_PER_WORST_STEP);
            return found.map(|found| at + found);
        }
        let mut chunks = bytes[at..at + wanted.len()].chunks(CHUNK).zip(wanted.chunks(CHUNK));
        let Some(equal) = chunks.position(|(ours, theirs)| ours != theirs) else { return Some(at) };
        (from, wasted) = (at + 1, wasted + equal + 1);
        budget.charge(equal + 1).then_some(())?;
    }
}

/// As `str::splitn`, at a step for each piece. It ends early if the budget does.
pub(crate) fn split<'t>(
    text: &'t str,
    separator: &str,
    mut most: usize,
    budget: &Budget,
) -> impl Iterator<Item = &'t str> {
    let (mut remaining, mut is_first) = (Some(text), true);
    std::iter::from_fn(move || {
        let rest = remaining.take().filter(|_| budget.charge(1))?;
        most = most.checked_sub(1)?;
        let end = match separator {
            _ if most == 0 => None,
            // The empty text is found before each character, and at the end.
            "" if !std::mem::take(&mut is_first) => rest.chars().next().map(char::len_utf8),
            _ => find(rest, separator, budget),
        };
        remaining = end.map(|end| &rest[end + separator.len()..]);
        Some(&rest[..end.unwrap_or(rest.len())])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_as_std_does() {
        let spell = |number: u32| {
            String::from_iter(
                (0..number.ilog2()).map(|bit| ['a', 'é'][(number >> bit & 1) as usize]),
            )
        };
        let long = (1..64).map(|number| spell(number).repeat(40) + "éaéaa" + &"a".repeat(50));
        let parts = Vec::from_iter((1..40).map(spell).chain(["a".repeat(45) + "éa"]));
        for text in (1..128).map(spell).chain(long) {
            for (part, most) in parts.iter().flat_map(|part| [0, 1, 3, 999].map(|n| (part, n))) {
                let ours = Vec::from_iter(split(&text, part, most, &Budget::unlimited()));
                assert_eq!(ours, Vec::from_iter(text.splitn(most, part)), "{text} by {part}");
            }
        }
    }
}
