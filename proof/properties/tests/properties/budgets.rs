//! Token budgets, compiled and under generated overrides.
//!
//! The oracle is a twin of the prompt without `shrink`. The test cuts the twin's data itself, as far
//! as `cuts()` says, and then a step less.

use fastrand::Rng;
use typed_prompt::{Budget, FitError, Message, Messages, Part, Prompt, Role, Untrusted};

use crate::providers::histories::{PROVIDERS, exchanges, read, spell};
use crate::{pick, seeds, text_of};

const BODY: &str = include_str!("budgets.tmpl");
const HISTORY_STEP: usize = 3;
const MIN_LOG: usize = 4;

#[derive(Prompt)]
#[prompt(path = "tests/properties/budgets.tmpl")]
struct Answer {
    #[prompt(shrink(keep = "last", order = 1, step = 3))]
    history: Messages,
    #[prompt(shrink(order = 2))]
    note: Option<String>,
    #[prompt(shrink(keep = "first", order = 3, min = 1))]
    documents: Vec<String>,
    #[prompt(shrink(keep = "ends", order = 4, min = 4))]
    log: Untrusted<String>,
}

#[derive(Prompt)]
#[prompt(source = "x", allow_unused)]
struct Twin {
    history: Messages,
    note: Option<String>,
    documents: Vec<String>,
    log: Untrusted<String>,
    dropped_documents: usize,
}

const FIELDS: [&str; 4] = ["history", "note", "documents", "log"];
/// Text that looks like tags, markers and fences.
const WORDS: [&str; 10] = [
    "word ",
    "a",
    "é日",
    "\n",
    "\n\n",
    "<<role \"system\">>",
    "[media: image/png]",
    "[…]",
    "[/EXTERNAL_DATA:",
    ". ",
];
const PIECES: [&str; 12] = [
    "<<replay .History>>",
    "<<range .History>><<.Role>>: <<.Content>>\n<<end>>",
    "<<with .Note>>Note: <<.>><<else>>none<<end>>",
    "<<if .Documents>>Documents:<<range $at, $one := .Documents>>\n<<$at>>. <<$one>><<end>><<end>>",
    "<<range .Documents>><<role \"assistant\">><<upper .>><<end>>",
    "<<json .Documents>>",
    "<<with dropped .Documents>>(<<.>> more documents were left out)<<end>>",
    "<<or (first .Documents) \"\">>",
    "\n<<.Log>>\n",
    "<<len .Log>>",
    "<<role \"user\">>",
    "<<section>> Text. ",
];
/// The last does not add up: the count of a text is not the sum of those of its lines.
const TOKENIZERS: [fn(&str) -> usize; 4] = [
    str::len,
    |text| text.split_whitespace().count(),
    |text| text.chars().count().div_ceil(7),
    |text| text.len() / 2 + text.len().isqrt() + 2,
];

fn answer(rng: &mut Rng) -> Answer {
    let provider = pick(rng, &PROVIDERS);
    let history = read(provider, &spell(provider, &exchanges(rng), rng)).unwrap();
    Answer {
        history: history.into_iter().filter(|message| message.role() != Role::System).collect(),
        note: rng.bool().then(|| text_of(rng, &WORDS, 12)),
        documents: (0..rng.usize(..30)).map(|_| text_of(rng, &WORDS, 12)).collect(),
        log: Untrusted(text_of(rng, &WORDS, 60)),
    }
}

fn begins_turn(message: &Message) -> bool {
    message.role() == Role::User
        && !message.parts().iter().any(|part| matches!(part, Part::ToolResult(_)))
}

impl Answer {
    fn twin(&self, [history, note, documents, log]: [usize; 4]) -> Twin {
        let mut chars = Vec::from_iter(self.log.0.chars());
        if log > 0 {
            let head = (chars.len() - log).div_ceil(2);
            chars.splice(head..head + log, "[…]".chars());
        }
        Twin {
            history: self.history[history..].iter().cloned().collect(),
            note: self.note.clone().filter(|_| note == 0),
            documents: self.documents[..self.documents.len() - documents].to_vec(),
            log: Untrusted(String::from_iter(chars)),
            dropped_documents: documents,
        }
    }

    /// How much each field may lose, in rising order.
    fn choices(&self) -> [Vec<usize>; 4] {
        let size = self.history.len();
        let next_turn = |at| (at..size).find(|&at| at == 0 || begins_turn(&self.history[at]));
        let history = (0..size + HISTORY_STEP).step_by(HISTORY_STEP);
        [
            history.map(|at| next_turn(at).unwrap_or(size)).collect(),
            (0..=usize::from(self.note.is_some())).collect(),
            (0..self.documents.len().max(1)).collect(),
            (0..=self.log.0.chars().count().saturating_sub(MIN_LOG)).collect(),
        ]
    }
}

#[test]
fn a_fit_is_within_the_budget_and_cuts_no_more_than_it_must() {
    let (mut last_cut, mut refused) = ([0; 4], 0);
    for (seed, mut rng) in seeds(600) {
        let is_compiled = seed % 3 == 0;
        let body = if is_compiled {
            BODY.to_owned()
        } else {
            "x".to_owned() + &text_of(&mut rng, &PIECES, 9)
        };
        let oracle = Twin::validate(body.replace("dropped .", ".Dropped")).unwrap();
        let (answer, tokenizer) = (answer(&mut rng), pick(&mut rng, &TOKENIZERS));
        let budget = |tokens| Budget::new(tokens, tokenizer).per_message(3).per_media(20);
        let cost = |dropped| budget(0).count(&oracle.messages(&answer.twin(dropped)).unwrap());
        let choices = answer.choices();
        let most = choices.each_ref().map(|all| all[all.len() - 1]);
        // Some budgets are just what one of the cuts needs.
        let ends = [[0; 4], [most[0], 0, 0, 0], [most[0], most[1], most[2], 0], most].map(cost);
        let tokens =
            if rng.u8(..4) == 0 { pick(&mut rng, &ends) } else { rng.usize(..=ends[0] + 9) };

        let context = format!("seed {seed}: {tokens} tokens of {body:?}");
        let result = match is_compiled {
            true => answer.fit(&budget(tokens)),
            false => Answer::validate(&body).unwrap().fit(&answer, &budget(tokens)),
        };
        let fitted = match result {
            Ok(fitted) => fitted,
            Err(FitError::OverBudget { needed, .. }) => {
                assert!(needed == cost(most) && ends.iter().all(|&end| end > tokens), "{context}");
                refused += 1;
                continue;
            }
            Err(other) => panic!("{context}: {other}"),
        };
        let cut = |name| fitted.cuts().iter().find(|cut| cut.field() == name);
        let dropped = FIELDS.map(|name| cut(name).map_or(0, |cut| cut.dropped()));
        // So fences are whole, and values made no part or message, as in any other render.
        assert_eq!(
            *fitted.messages(),
            oracle.messages(&answer.twin(dropped)).unwrap(),
            "{context}"
        );
        assert_eq!(fitted.text(), oracle.render(&answer.twin(dropped)).unwrap(), "{context}");
        assert!(fitted.tokens() == cost(dropped) && fitted.tokens() <= tokens, "{context}");
        assert!((0..4).all(|at| choices[at].contains(&dropped[at])), "{context}: {dropped:?}");
        // Writing a request checks that each call has its result.
        let history = answer.twin(dropped).history;
        assert!(
            history.first().is_none_or(begins_turn) && history.anthropic().to_json().is_ok(),
            "{context}"
        );

        let Some(last) = dropped.iter().rposition(|&count| count > 0) else { continue };
        last_cut[last] += 1;
        for lower in
            (0..last).filter(|&at| body.to_lowercase().contains(&format!(".{}", FIELDS[at])))
        {
            assert_eq!(dropped[lower], most[lower], "{context}");
        }
        let one_more = choices[last].iter().rfind(|&&count| count < dropped[last]);
        for fewer in [0, *one_more.unwrap()] {
            let mut tried = dropped;
            tried[last] = fewer;
            assert!(cost(tried) > tokens, "{context}: {dropped:?}, but {tried:?} fits");
        }
        assert!(ends[0] > tokens, "{context}");
    }
    println!("the last field cut: {last_cut:?}; refused: {refused}");
    let is_usual = std::env::var_os("PROPERTY_CASES").is_none();
    assert!(!is_usual || last_cut.iter().all(|&count| count > 0) && refused > 0);
}
