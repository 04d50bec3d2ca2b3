//! Fitting documents to a budget, against one count of the result; and how much of a growing chat
//! stays in an unchanged prefix. As a test it fits fewer documents, and asserts on no time.

use std::hint::black_box;

use cpu_time::ThreadTime;
use fastrand::Rng;
use typed_prompt::{Budget, Fitted, Message, Messages, Prompt, Role, Tokenizer};

const TURNS: usize = 500;
const CHAT_TOKENS: usize = 8_000;

/// It changes at both ends when a document is dropped.
#[derive(Prompt)]
#[prompt(source = r#"<<role "system">>Answer from the documents.
<<role "user">>Here are <<len .Documents>>, and <<dropped .Documents>> more did not fit.
<<range $at, $text := .Documents>>
<document number="<<$at>>">
<<$text>>
</document>
<<end>>
Why does the export fail?"#)]
struct Answer<'a> {
    #[prompt(shrink(keep = "first"))]
    documents: &'a [String],
}

/// Runs of words from the manual, so that no two are alike.
fn passages(count: usize, words: std::ops::Range<usize>) -> Vec<String> {
    let all = Vec::from_iter(include_str!("../../docs/language.md").split_whitespace());
    let mut rng = Rng::with_seed(1);
    let mut passage = || {
        let runs = (0..rng.usize(words.clone()) / 5)
            .map(|_| all[rng.usize(..all.len() - 5)..][..5].join(" "));
        Vec::from_iter(runs).join(" ")
    };
    (0..count).map(|_| passage()).collect()
}

/// The median seconds of each, in turns.
fn times<const N: usize>(rounds: usize, works: [&dyn Fn(); N]) -> [f64; N] {
    let mut all = [(); N].map(|()| Vec::new());
    for at in (0..N).cycle().take(rounds * N) {
        let start = ThreadTime::now();
        works[at]();
        all[at].push(start.elapsed().as_secs_f64());
    }
    all.map(|mut times| *times.select_nth_unstable_by(rounds / 2, f64::total_cmp).1)
}

/// What teams write by hand. It gives how many documents stay.
fn drop_until_it_fits(mut documents: &[String], budget: &Budget, tokens: usize) -> usize {
    while budget.count(&Answer { documents }.messages()) > tokens {
        documents = &documents[..documents.len() - 1];
    }
    documents.len()
}

fn documents(is_timed: bool) {
    let (tokens, few, many, rounds) =
        if is_timed { (100_000, 10_000, 1_000_000, 21) } else { (2_000, 200, 2_000, 1) };
    let (all, budget) = (passages(many, 20..120), Budget::new(tokens, Tokenizer::o200k()));
    let template = Answer::validate(Answer::__SPEC.body).unwrap();
    let fit = |count| Answer { documents: &all[..count] }.fit(&budget).unwrap();
    let fitted = fit(few);
    let kept = fitted.cuts()[0].kept();
    assert!(drop_until_it_fits(&all[..kept + 3], &budget, tokens).abs_diff(kept) <= 1);

    let [count, compiled, overridden, largest, one_try] = times(
        rounds,
        [
            &|| _ = black_box(budget.count(fitted.messages())),
            &|| _ = black_box(fit(few)),
            &|| _ = black_box(template.fit(&Answer { documents: &all[..few] }, &budget)),
            &|| _ = black_box(fit(many)),
            &|| {
                _ = black_box(
                    budget.count(&Answer { documents: &all[..(few + kept) / 2] }.messages()),
                )
            },
        ],
    );
    let [near] = times(1, [&|| _ = drop_until_it_fits(&all[..kept + kept / 10], &budget, tokens)]);
    println!(
        "{kept} of {few} documents fit {tokens} tokens; one count takes {:.1} ms",
        count * 1e3
    );
    println!("in counts: compiled {:.2}, override {:.2}", compiled / count, overridden / count);
    println!("{many} documents take {:.2} times as long as {few}", largest / compiled);
    println!("dropping one at a time, in counts: {:.0} from a tenth too many", near / count);
    println!("  and from {few}, by its middle try: {:.0}", one_try * (few - kept) as f64 / count);
}

/// The share of tokens that are in messages with which the last request began too, over the turns
/// in which the history is cut.
fn unchanged_share(fit: impl Fn(&Messages, &Budget) -> Fitted) -> f64 {
    // Counting words keeps this quick, and the share does not depend on the tokenizer.
    let budget = Budget::new(CHAT_TOKENS, |text| text.split(' ').count()).per_message(4);
    let (mut history, mut last, mut unchanged, mut all) =
        (Messages::default(), Messages::default(), 0, 0);
    for [question, reply] in passages(2 * TURNS, 10..90).as_chunks().0 {
        history.push(Message::new(Role::User, question));
        let fitted = fit(&history, &budget);
        let same = fitted.messages().iter().zip(&last).take_while(|(new, old)| new == old).count();
        if !fitted.cuts().is_empty() {
            (unchanged, all) = (unchanged + budget.count(&last[..same]), all + fitted.tokens());
        }
        last = fitted.into_messages();
        history.push(Message::new(Role::Assistant, reply));
    }
    unchanged as f64 / all as f64
}

fn main() {
    documents(std::env::args().any(|argument| argument == "--bench"));
    macro_rules! share_with {
        ($step:literal) => {{
            #[derive(Prompt)]
            #[prompt(source = r#"<<role "system">>Be brief.<<replay .History>><<cache>>"#)]
            struct Chat<'a> {
                #[prompt(shrink(keep = "last", step = $step))]
                history: &'a Messages,
            }
            let share = unchanged_share(|history, budget| Chat { history }.fit(budget).unwrap());
            println!(
                "step = {:<2} {:>5.1}% of the tokens are in an unchanged prefix",
                $step,
                share * 100.0
            );
            share
        }};
    }
    let shares = [share_with!(1), share_with!(8), share_with!(32)];
    assert!(shares.is_sorted() && shares[2] >= 0.9);
}
