//! Data that both engines read. A `None` is left out for minijinja, where it is then undefined.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde::Serialize;
use typed_prompt::{Prompt, PromptData};

use crate::{pick, text_of};

#[derive(Debug, PromptData, Serialize, Clone, Copy)]
pub enum Size {
    Small,
    Large,
}

#[derive(Debug, PromptData, Serialize)]
pub struct Maker {
    name: String,
}

#[derive(Debug, PromptData, Serialize)]
#[prompt(serde = false)]
pub struct Item {
    id: i64,
    label: String,
    size: Size,
    parts: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    maker: Option<Maker>,
}

fn text(rng: &mut Rng) -> String {
    text_of(rng, &["a", "B", "ab", " ", "\n", "é", "日", "-", "7", ",", "\"", "/", "1.5"], 5)
}

fn several<T>(rng: &mut Rng, make: impl Fn(&mut Rng) -> T) -> Vec<T> {
    (0..rng.usize(..5)).map(|_| make(rng)).collect()
}

fn item(rng: &mut Rng) -> Item {
    Item {
        id: rng.i64(-3..9),
        label: text(rng),
        size: pick(rng, &[Size::Small, Size::Large]),
        parts: several(rng, text),
        maker: rng.bool().then(|| Maker { name: text(rng) }),
    }
}

macro_rules! order {
    ($name:ident $(, $option:ident)?) => {
        #[derive(Debug, Prompt, Serialize)]
        #[prompt(serde = false)]
        #[prompt(source = "-", syntax = "jinja", allow_unused $(, $option)?)]
        pub struct $name {
            text: String,
            number: i64,
            ratio: f64,
            flag: bool,
            #[serde(skip_serializing_if = "Option::is_none")]
            note: Option<String>,
            words: Vec<String>,
            numbers: Vec<i64>,
            item: Item,
            items: Vec<Item>,
            labels: BTreeMap<String, String>,
            pair: (String, i64),
        }

        impl $name {
            pub fn random(rng: &mut Rng) -> Self {
                Self {
                    text: text(rng),
                    number: rng.i64(-20..20),
                    ratio: pick(rng, &[0.0, 2.0, 0.25, -1.5, 2.675, 1e-7, 1234567.5, 1e21]),
                    flag: rng.bool(),
                    note: rng.bool().then(|| text(rng)),
                    words: several(rng, text),
                    numbers: several(rng, |rng| rng.i64(-5..30)),
                    item: item(rng),
                    items: several(rng, item),
                    labels: several(rng, |rng| (pick(rng, &["a", "B", "c", "é"]).to_owned(), text(rng))).into_iter().collect(),
                    pair: (text(rng), rng.i64(0..9)),
                }
            }
        }
    };
}

order!(Order);
order!(TrimmedOrder, trim_blocks);
