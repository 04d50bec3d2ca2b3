//! The data that Go-style templates read; `go/data.go` mirrors it. The crates that
//! [`derive`](super::derive) builds include this file too, without serde.

use std::collections::{BTreeMap, HashMap};

use fastrand::Rng;
use serde_json::{Value, json};
use typed_prompt::PromptData;

use crate::random::{pick, text_of};

/// Pieces of text: what escapes and trimming treat specially, and odd Unicode.
#[rustfmt::skip]
pub const PIECES: &[&str] = &[
    "a", "a", "b", "B", "ab", "key", "7", " ", " ", "\n", "\t", "\r", ",", "-", "_", "~", "/", "+", "=", "%d", "&",
    "<", ">", "\"", "'", "`", "```", "\\", "{{.Name}}", "<<.Name>>", "\0", "\x07", "\x0b", "\x1b", "\x7f", "é", "ß", "Ж", "日", "’",
    "e\u{301}", "\u{85}", "\u{a0}", "\u{ad}", "\u{200d}", "\u{2028}", "\u{202e}", "\u{3000}", "\u{e000}", "\u{feff}",
    "\u{fffd}", "😀", "\u{e0001}", "\u{10ffff}",
];

pub const KEYS: &[&str] = &["a", "b", "B", "key", "é", "日", "_", "", "a b", "\u{ffff}", "😀"];

/// Integers for `%c`: no character, or one that every recent Unicode version treats alike.
pub const RUNES: &[i32] =
    &[0, 7, 10, 39, 65, 92, 127, 0xa0, 0xe9, 0x301, 0x65e5, 0xd800, 0x1f600, 0x110000, -1];

#[derive(Debug, Clone, Copy, PromptData)]
#[cfg_attr(test, derive(serde::Serialize))]
pub enum Status {
    Open,
    Done,
}

#[derive(Debug, PromptData)]
#[cfg_attr(test, derive(serde::Serialize))]
pub struct Person {
    name: String,
    age: isize,
    email: Option<String>,
}

#[derive(Debug, PromptData)]
#[cfg_attr(test, derive(serde::Serialize))]
pub struct Task {
    id: i64,
    title: String,
    status: Status,
    tags: Vec<String>,
    author: Person,
    owner: Option<Box<Person>>,
}

#[derive(Debug, PromptData)]
pub struct Float(pub f64);

/// As a string, because JSON has no NaN or infinity.
#[cfg(test)]
impl serde::Serialize for Float {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{:e}", self.0))
    }
}

pub fn text(rng: &mut Rng) -> String {
    text_of(rng, PIECES, 5)
}

pub fn integer(rng: &mut Rng) -> i64 {
    match rng.u8(..10) {
        0 => pick(rng, &[i64::MIN, i64::MAX, 1 << 53, (1 << 53) + 1, -(1 << 31), 255, 1000]),
        1 => rng.i64(..) >> rng.u8(..64),
        _ => rng.i64(-3..12),
    }
}

pub fn float(rng: &mut Rng) -> f64 {
    let edges = [0.0, -0.0, 0.5, 2.5, 2.675, 1e-4, 9.9999e-5, 999999.5, 1e6, 1e21, 5e-324];
    match rng.u8(..10) {
        0 => pick(rng, &[f64::NAN, f64::INFINITY, f64::NEG_INFINITY, f64::MAX]),
        1 => f64::from_bits(rng.u64(..)),
        2..5 => pick(rng, &edges),
        5..7 => f64::from(rng.i32(-99..99)) / 8.0,
        _ => format!("{}e{}", rng.i32(..) >> rng.u8(..32), rng.i8(-12..6)).parse().unwrap(),
    }
}

fn several<T, C: FromIterator<T>>(rng: &mut Rng, make: impl Fn(&mut Rng) -> T) -> C {
    (0..rng.usize(..5)).map(|_| make(rng)).collect()
}

fn keyed<T, C: FromIterator<(String, T)>>(rng: &mut Rng, make: impl Fn(&mut Rng) -> T) -> C {
    several(rng, |rng| (pick(rng, KEYS).to_owned(), make(rng)))
}

fn person(rng: &mut Rng) -> Person {
    Person { name: text(rng), age: rng.isize(0..4), email: rng.bool().then(|| text(rng)) }
}

fn task(rng: &mut Rng) -> Task {
    Task {
        id: integer(rng),
        title: text(rng),
        status: pick(rng, &[Status::Open, Status::Done]),
        tags: several(rng, text),
        author: person(rng),
        owner: rng.bool().then(|| Box::new(person(rng))),
    }
}

fn extra(rng: &mut Rng) -> Value {
    let list: Vec<_> = several(rng, text);
    let mut all = json!({ "s": text(rng), "n": integer(rng), "l": list, "o": { "b": rng.bool() } });
    all.as_object_mut().unwrap().retain(|_, _| rng.u8(..4) > 0);
    all
}

/// Declares `Job`, and `prompt!`, which declares a prompt with the same fields.
macro_rules! job {
    ($rng:ident; $($field:ident: $type:ty = $value:expr,)+) => {
        #[derive(Debug)]
        #[cfg_attr(test, derive(serde::Serialize))]
        pub struct Job { $(pub $field: $type),+ }

        impl Job {
            pub fn random($rng: &mut Rng) -> Self {
                Self { $($field: $value),+ }
            }
        }

        macro_rules! prompt {
            ($name:ident $settings:tt) => {
                #[derive(typed_prompt::Prompt)]
                #[prompt $settings]
                #[prompt(allow_unused)]
                pub struct $name<'a> { $($field: &'a $type),+ }

                impl<'a> From<&'a Job> for $name<'a> {
                    fn from(job: &'a Job) -> Self {
                        Self { $($field: &job.$field),+ }
                    }
                }
            };
        }
    };
}

job! { rng;
    name: String = text(rng),
    note: String = text(rng),
    code: String = (0..rng.usize(4..9)).map(|_| rng.alphanumeric()).collect(),
    status: Status = pick(rng, &[Status::Open, Status::Done]),
    count: i64 = integer(rng),
    été: i32 = integer(rng) as i32,
    rune: i32 = pick(rng, RUNES),
    small: u8 = rng.u8(..4),
    size: u64 = integer(rng) as u64,
    ratio: Float = Float(float(rng)),
    weight: f32 = Some(float(rng) as f32).filter(|weight| weight.is_finite()).unwrap_or(0.1),
    done: bool = rng.bool(),
    nick: Option<String> = rng.bool().then(|| text(rng)),
    limit: Option<i64> = rng.bool().then(|| rng.i64(-1..3)),
    extra: Value = extra(rng),
    lead: Option<Person> = rng.bool().then(|| person(rng)),
    main: Task = task(rng),
    tasks: Vec<Task> = several(rng, task),
    tags: Vec<String> = several(rng, text),
    numbers: Vec<i64> = several(rng, integer),
    triple: [i64; 3] = [(); 3].map(|()| integer(rng)),
    ratios: Vec<Float> = several(rng, |rng| Float(float(rng))),
    grid: Vec<Vec<i64>> = several(rng, |rng| several(rng, integer)),
    labels: HashMap<String, String> = keyed(rng, text),
    stock: BTreeMap<String, i64> = keyed(rng, integer),
    teams: BTreeMap<String, Vec<String>> = keyed(rng, |rng| several(rng, text)),
    pair: (String, i64) = (text(rng), integer(rng)),
}

#[cfg(test)]
prompt!(Angle(source = "-", syntax = "angle"));
#[cfg(test)]
prompt!(Braces(source = "-", syntax = "go"));
