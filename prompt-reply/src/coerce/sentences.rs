//! Finds the name or number that a sentence gives as its answer.
//!
//! That a name occurs is not enough: "far from spam" and "spam filters pass it" both have it. It
//! must stand where an answer stands, with no denial or doubt near it. The words that show this
//! are English, so a sentence in another language is refused unless the name stands apart.

use std::ops::Range;

use crate::fold::fold;
use crate::limits::MAX_PROSE_BYTES;
use crate::schema::Constant;

/// Words after which an answer may stand.
const LEADS: &str = "is are be as it's that's answer choose chose pick select say";
/// Words that may follow an answer without changing it.
const FOLLOWS: &str = "because since as for given based due here";
/// After "NAME is", one of these tells an answer from a definition of the name.
const VERDICTS: &str = "answer correct right best choice category label class classification \
    option match verdict appropriate";
/// After "NAME:", fewer words may be the name's value, as in "Spam: negative".
const MIN_EXPLANATION: usize = 3;
/// Words that deny a sentence, or make it less than a statement.
const DOUBTS: &str = "not no non never neither nor none nothing cannot cant isnt dont without \
    except hardly unlikely wrong incorrect false untrue opposite doubt doubtful unsure unclear \
    unknown uncertain maybe perhaps possibly might may could if unless whether either or \
    rather instead than error sorry unable wait ruled excluded rejected nope \
    mistake mistaken wrongly falsely lie claim claims claimed suppose assume previous earlier";
/// Words that take back a part of what their sentence said.
const CONTRASTS: &str = "but however although though yet actually";
/// Words that may stand between a lead and its answer.
const FILLERS: &str = "a an clearly definitely certainly indeed therefore";
/// Quotes and emphasis, which do not part a word from its neighbours.
const DECORATIONS: &str = "*_`\"'“”‘’[] \t";

pub enum Finding<'a> {
    None,
    One(&'a Constant),
    Several,
    Doubtful,
}

struct Word<'a> {
    text: &'a str,
    folded: String,
    /// What stands between this word and the one before.
    gap: &'a str,
}

/// The words of a text. The last is empty, and holds the gap at the end.
fn words(text: &str) -> Vec<Word<'_>> {
    let chars = Vec::from_iter(text.char_indices());
    let is = |at: usize, test: fn(char) -> bool| chars.get(at).is_some_and(|&(_, c)| test(c));
    let (mut words, mut gap_start, mut start) = (Vec::new(), 0, None);
    for (at, &(offset, c)) in chars.iter().chain(&[(text.len(), ' ')]).enumerate() {
        let is_in_word = match c {
            '_' | '\'' | '’' | '.' | '/' => start.is_some() && is(at + 1, char::is_alphanumeric),
            ',' => is(at.wrapping_sub(1), char::is_numeric) && is(at + 1, char::is_numeric),
            '-' | '+' | '#' => start.is_some() || is(at + 1, char::is_alphanumeric),
            _ => c.is_alphanumeric() || ('\u{300}'..='\u{36F}').contains(&c),
        };
        if is_in_word {
            start.get_or_insert(offset);
        } else if let Some(start) = start.take() {
            let word = &text[start..offset];
            let folded = fold(word).replace('’', "'");
            words.push(Word { text: word, folded, gap: &text[gap_start..start] });
            gap_start = offset;
        }
    }
    words.push(Word { text: "", folded: String::new(), gap: &text[gap_start..] });
    words
}

impl Word<'_> {
    fn is_in(&self, list: &str) -> bool {
        list.split(' ').any(|word| word == self.folded)
    }

    fn is_doubt(&self) -> bool {
        self.is_in(DOUBTS) || self.folded.ends_with("n't")
    }

    fn punctuation(&self) -> &str {
        self.gap.trim_matches(|c| DECORATIONS.contains(c))
    }

    fn starts_sentence(&self) -> bool {
        self.text.is_empty() || self.gap.contains(['.', '!', '?', '\n'])
    }
}

fn stands_as_answer(words: &[Word], span: &Range<usize>) -> bool {
    let (first, next) = (&words[span.start], &words[span.end]);
    let mut before = words[..span.start].iter().rev().skip_while(|word| word.is_in(FILLERS));
    let is_led = match first.punctuation() {
        "" => before.next().map_or(span.start == 0, |word| word.is_in(LEADS)),
        "=" => true,
        "#" | "##" | "(" => span.start == 0,
        // Without the space it is `.5` or `!spam`.
        marks if marks.ends_with(['.', '!', '?', ',', ';']) => first.gap.contains(' '),
        marks => marks.ends_with([':', '\n']),
    };
    let rest = words[span.end..].iter().take_while(|word| !word.starts_sentence());
    let is_ended = match next.punctuation() {
        "" if next.folded == "is" => rest.take(8).any(|word| word.is_in(VERDICTS)),
        marks if marks.starts_with(':') => words.len() - span.end > MIN_EXPLANATION,
        "" => next.text.is_empty() || next.is_in(FOLLOWS),
        marks => marks.starts_with(|c| ".,:;!-–—()\r\n".contains(c)),
    };
    is_led && is_ended
}

/// Whether the sentence is a question, or has a doubt before the span or close after it. A later
/// clause may give reasons, as in "spam, because it does not name me".
fn is_in_doubt(words: &[Word], span: &Range<usize>) -> bool {
    let mut start = (0..=span.start).rfind(|&at| words[at].starts_sentence()).unwrap_or(0);
    // "It is not:" reaches over the line break.
    if start > 0 && words[start].gap.contains(':') {
        start = (0..start).rfind(|&at| words[at].starts_sentence()).unwrap_or(0);
    }
    let after = &words[span.end..];
    let rest = after.iter().take_while(|word| !word.starts_sentence()).count();
    let is_in_clause = |word: &&Word| word.punctuation().is_empty() && !word.is_in("because since");
    let close = after.iter().take_while(is_in_clause).count().max(2);
    after[rest].gap.contains('?')
        || after.iter().take(rest + 1).any(|word| word.is_in(CONTRASTS))
        || words[start..span.start].iter().any(Word::is_doubt)
        || after.iter().take(close).chain(after[..rest].last()).any(Word::is_doubt)
}

/// How many words from the start spell the name.
fn words_in_name(words: &[Word], mut name: &str) -> Option<usize> {
    for (index, word) in words.iter().enumerate().take_while(|(at, w)| *at == 0 || w.gap == " ") {
        name = name.strip_prefix(&word.folded).filter(|_| !word.text.is_empty())?;
        if name.is_empty() {
            return Some(index + 1);
        }
    }
    None
}

pub fn name<'a>(text: &str, constants: &'a [Constant]) -> Finding<'a> {
    const MAX_MENTIONS: usize = 16;
    if text.len() > MAX_PROSE_BYTES {
        return Finding::None;
    }
    let words = words(text);
    let (mut mentions, mut at) = (Vec::new(), 0);
    while at < words.len() {
        let named = constants.iter().filter(|constant| !constant.value.is_null());
        let found =
            named.filter_map(|c| Some((c, at..at + words_in_name(&words[at..], &c.folded)?)));
        let found = Vec::from_iter(found);
        // The longest wins, so that "partial refund" is not also "refund".
        at = found.iter().map(|(_, span)| span.end).max().unwrap_or(at + 1);
        mentions.extend(found.into_iter().filter(|(_, span)| span.end == at));
    }
    // Beside `TWO`, the "one" in "one of them" is just a word.
    let is_capitals = |text: &str| text.to_lowercase() != text && text.to_uppercase() == text;
    if mentions
        .iter()
        .any(|(c, span)| is_capitals(&c.spelling) && words[span.start].text == c.spelling)
    {
        mentions.retain(|(constant, span)| {
            let (word, next) = (words[span.start].text, &words[span.end]);
            let is_plain = word.to_lowercase() == word && is_capitals(&constant.spelling);
            let is_inside = next.gap == " " && !next.text.is_empty();
            !(is_plain && is_inside && !stands_as_answer(&words, span))
        });
    }
    let Some(&(first, _)) = mentions.first() else { return Finding::None };
    if mentions.iter().any(|(constant, _)| constant.value != first.value) {
        Finding::Several
    } else if mentions.len() <= MAX_MENTIONS
        && mentions.iter().any(|(_, span)| stands_as_answer(&words, span))
        && !mentions.iter().any(|(_, span)| is_in_doubt(&words, span))
    {
        Finding::One(first)
    } else {
        Finding::Doubtful
    }
}

/// The only number in the text, if the text ends with it. A word after it may be its unit.
pub fn number(text: &str) -> Option<&str> {
    let words = words(Some(text).filter(|text| text.len() <= MAX_PROSE_BYTES)?);
    let at = words.iter().position(|word| word.text.contains(char::is_numeric))?;
    let span = at..at + 1;
    // Accountants write a negative number in parentheses.
    (at + 2 == words.len()
        && !words[at].gap.contains('(')
        && stands_as_answer(&words, &span)
        && !is_in_doubt(&words, &span))
    .then_some(words[at].text)
}
