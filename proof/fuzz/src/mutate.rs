//! Mutates JSON as a tree. Most changes to its bytes would end in the JSON parser.

use fastrand::Rng;
use libfuzzer_sys::fuzzer_mutate;
use serde_json::{Value, json};

/// The body of a `fuzz_mutator!`. `dictionary` is the text of the target's dictionary.
pub fn mutate_json(
    data: &mut [u8],
    size: usize,
    most: usize,
    seed: u32,
    dictionary: &str,
) -> usize {
    let mut random = Rng::with_seed(seed.into());
    if random.u8(..4) > 0
        && let Ok(mut document) = serde_json::from_slice::<Value>(&data[..size])
    {
        let words = Vec::from_iter(dictionary.lines().filter(|line| line.starts_with('"')));
        let word = words[random.usize(..words.len())].trim_matches(['"', '\\']);
        let donor = pick(&mut document, &mut random).clone();
        change(pick(&mut document, &mut random), donor, word, &mut random);
        let written = document.to_string();
        if written.len() <= most {
            data[..written.len()].copy_from_slice(written.as_bytes());
            return written.len();
        }
    }
    fuzzer_mutate(data, size, most)
}

/// Some value of the document, most often a deep one.
fn pick<'v>(value: &'v mut Value, random: &mut Rng) -> &'v mut Value {
    let count = match value {
        Value::Array(items) => items.len(),
        Value::Object(entries) => entries.len(),
        _ => 0,
    };
    if count == 0 || random.u8(..8) == 0 {
        return value;
    }
    let at = random.usize(..count);
    let child = match value {
        Value::Object(entries) => entries.values_mut().nth(at),
        list => list.get_mut(at),
    };
    pick(child.expect("it is below the count"), random)
}

fn change(place: &mut Value, donor: Value, word: &str, random: &mut Rng) {
    match (random.u8(..8), &mut *place) {
        (0 | 1, Value::Object(entries)) => drop(entries.insert(word.to_owned(), donor)),
        (0 | 1, Value::Array(items)) => items.push(donor),
        (2, Value::Object(entries)) => entries.retain(|_, _| random.u8(..4) > 0),
        (2, Value::Array(items)) => items.retain(|_| random.u8(..4) > 0),
        (0..=2, Value::String(text)) => {
            let mut bytes = std::mem::take(text).into_bytes();
            let size = bytes.len();
            bytes.resize(size + 32, 0);
            let size = fuzzer_mutate(&mut bytes, size, size + 32);
            *text = String::from_utf8_lossy(&bytes[..size]).into_owned();
        }
        (0..=3, _) => {
            let mut small = [json!(random.u8(..4)), json!(random.bool()), json!(null), json!(0.5)];
            *place = small[random.usize(..small.len())].take();
        }
        (4, _) => *place = json!(word),
        (5, _) => *place = json!({ word: place.take() }),
        (6, _) => *place = json!([place.take()]),
        _ => *place = donor,
    }
}
