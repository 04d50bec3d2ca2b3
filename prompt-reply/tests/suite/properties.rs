//! What holds for every value, over seeded random ones.

use fastrand::Rng;
use prompt_reply::{ReplySchema, ReplyStream, parse};
use serde_json::{Value, json};

use crate::types::{Adjacent, Everything, External, Internal, Label, Note, Untagged};

fn text(rng: &mut Rng) -> String {
    let parts =
        ["a", " ", "\"", "\\", "\n", "é", "😀", "{", "]", ",", ":", "//", "```", "</think>", "'"];
    (0..rng.usize(..8)).map(|_| parts[rng.usize(..parts.len())]).collect()
}

fn adjacent(rng: &mut Rng, depth: u8) -> Adjacent {
    match rng.u8(..=depth) {
        0 => Adjacent::Number(f64::from(rng.i16(..)) / 8.0),
        count => Adjacent::Sum((1..count).map(|_| adjacent(rng, depth - 1)).collect()),
    }
}

fn everything(rng: &mut Rng) -> Everything {
    let external = |rng: &mut Rng| match rng.u8(..4) {
        0 => External::Stop,
        1 => External::Say(text(rng)),
        2 => External::Move(rng.i32(..), rng.i32(..)),
        _ => External::Edit { path: text(rng) },
    };
    Everything {
        label: if rng.bool() { Label::Spam } else { Label::PartialRefund },
        external: (0..rng.u8(..3)).map(|_| external(rng)).collect(),
        adjacent: adjacent(rng, 3),
        untagged: match rng.u8(..4) {
            0 => Untagged::Range { from: rng.i64(..), to: rng.i64(..) },
            1 => Untagged::Point { from: rng.i64(..) },
            2 => Untagged::Count(rng.i64(..)),
            _ => Untagged::Word(text(rng)),
        },
        scores: (0..rng.u8(..3)).map(|_| (rng.u32(..), text(rng))).collect(),
        internal: match rng.u8(..3) {
            0 => Internal::Stop,
            1 => Internal::Write(Note {
                text: text(rng),
                count: rng.bool().then_some(7),
                done: true,
            }),
            _ => Internal::Edit { path: text(rng) },
        },
        next: (rng.u8(..4) == 0).then(|| Box::new(everything(rng))),
    }
}

fn for_each_case(count: u64, check: impl Fn(&mut Rng, Everything, String)) {
    for seed in 0..count {
        let mut rng = Rng::with_seed(seed);
        let value = everything(&mut rng);
        let write = if rng.bool() { serde_json::to_string } else { serde_json::to_string_pretty };
        let json = write(&value).unwrap();
        check(&mut rng, value, json);
    }
}

#[test]
fn valid_json_gives_what_serde_json_gives_with_no_repair() {
    for_each_case(500, |_, value, json| {
        let (typed, any) = (parse::<Everything>(&json).unwrap(), parse::<Value>(&json).unwrap());
        assert_eq!((typed.value(), typed.repairs()), (&value, &[][..]));
        assert_eq!((any.value(), any.repairs()), (&json!(value), &[][..]));
        // The fence sends the same JSON down the lenient path.
        let fenced =
            ReplySchema::of::<Everything>().parse(&format!("```json\n{json}\n```")).unwrap();
        assert_eq!((fenced.value(), fenced.repairs().len()), (&json!(value), 2), "{json}");
    });
}

#[test]
fn any_split_gives_the_same_result_and_the_same_partial_value() {
    for_each_case(500, |rng, value, json| {
        let mut reply = Vec::from_iter(format!("<think>{{}}</think> So: {json}.").chars());
        let is_damaged = rng.bool();
        if is_damaged {
            reply.remove(rng.usize(..reply.len()));
        }
        let (mut stream, mut rest) = (ReplyStream::<Everything>::new(), &reply[..]);
        while !rest.is_empty() {
            let chunk = rest.split_off(..rng.usize(..=rest.len().min(9))).unwrap();
            stream.push(&String::from_iter(chunk));
        }
        let reply = String::from_iter(reply);
        if !is_damaged {
            assert_eq!(stream.partial(), Some(&json!(value)), "{reply}");
        }
        assert_eq!(stream.finish(), parse(&reply), "{reply}");
    });
}

#[test]
fn no_proper_prefix_is_complete() {
    for_each_case(40, |_, value, json| {
        let words = serde_json::to_string(&Vec::from_iter(value.scores.values())).unwrap();
        for (end, _) in json.char_indices() {
            assert!(parse::<Everything>(&json[..end]).is_err(), "{}", &json[..end]);
        }
        let list = format!("Here they are:\n```json\n{words}");
        for (end, _) in list.char_indices() {
            assert!(parse::<Vec<String>>(&list[..end]).is_err(), "{}", &list[..end]);
        }
    });
    // A string's own brackets and tags must not pass as the answer.
    let tricky = r#"[["</think> [[1]] ", "[]"], []]"#;
    for end in 0..tricky.len() {
        assert!(parse::<Vec<Vec<String>>>(&tricky[..end]).is_err(), "{}", &tricky[..end]);
    }
}
