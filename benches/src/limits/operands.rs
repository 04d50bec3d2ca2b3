//! The data that makes functions slowest.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde_json::{Value, json};
use typed_prompt::{Prompt, PromptData, Untrusted};

#[derive(Prompt)]
#[prompt(source = "<<.Id>>")]
pub struct Inner {
    id: u64,
}

#[derive(PromptData)]
pub struct Row {
    a: u64,
    #[prompt(display)]
    shown: u64,
    #[prompt(json)]
    json: (u64, f32),
    inner: Inner,
}

/// The same numbers on every run.
fn random() -> impl Iterator<Item = u64> {
    let next = |n: &u64| Some(n.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1));
    std::iter::successors(Some(1), next).map(|n| n ^ n >> 32)
}

/// Characters picked at random, so that branches cannot be predicted.
fn mixed(characters: &str, count: usize) -> String {
    let characters = Vec::from_iter(characters.chars());
    random().take(count).map(|n| characters[n as usize % characters.len()]).collect()
}

/// Declares the operands once for each syntax. `n` is the size of the large ones.
macro_rules! operands {
    (|$n:ident| $($field:ident: $type:ty = $value:expr,)+) => {
        operands!(Angle "angle" |$n| $($field: $type = $value,)+);
        operands!(Jinja "jinja" |$n| $($field: $type = $value,)+);
    };
    ($name:ident $syntax:literal |$n:ident| $($field:ident: $type:ty = $value:expr,)+) => {
        #[derive(Prompt)]
        #[prompt(syntax = $syntax, source = "-", allow_unused)]
        pub struct $name {
            $($field: $type,)+
        }

        impl $name {
            pub fn new($n: usize) -> Self {
                Self { $($field: $value,)+ }
            }
        }
    };
}

operands! { |n|
    one: String = "a".into(),
    letters: String = "a".repeat(n),
    binary: String = mixed("ab", n),
    near: String = mixed("ab", 20) + "ca",
    periodic: String = "a".repeat(n / 4) + "ba",
    spaces: String = mixed(" \t\u{a0}\u{2003}", n),
    words: String = mixed("aB ", n),
    lines: String = mixed("a\n\n", n),
    markup: String = mixed("a<>&\"'/\\`\u{1}", n),
    ticks: String = mixed("a``", n),
    greek: String = mixed("ΐΣ'ǆİa ", n),
    caseless: String = mixed("אあ𐀀\u{2bff}", n),
    astral: String = mixed("\u{1f9ff}\u{1e94b}\u{ffee}\u{abff}", n),
    mostly_ascii: String = "ΐ".to_owned() + &mixed("aB", n),
    zeros: String = "0".repeat(n),
    // Halfway between two floats, which takes every digit to settle.
    halfway: String = format!("{:.770e}", f64::from_bits(1)).replacen("4.94065645841246544", "2.47032822920623272", 1),
    nearly_halfway: String = "2.470328229206232720882843e-324".into(),
    huge: f64 = 1.234_567_890_123_456_7e308,
    tiny: f64 = 4.234_567_890_123_456e-308,
    third: f64 = 1.0 / 3.0,
    single: f32 = 1.234_567_8e-37,
    wide: i128 = i128::MAX / 3,
    half_wide: i128 = i128::MAX >> 60,
    unsigned: u128 = u128::MAX,
    page: Untrusted<String> = Untrusted(mixed("0123456789abcdef", n)),
    note: Untrusted<String> = Untrusted("a".into()),
    ints: Vec<u64> = random().take(n).collect(),
    floats: Vec<f64> = random().take(n).map(|bits| f64::from_bits(bits >> 2)).collect(),
    singles: Vec<f32> = random().take(n).map(|bits| f32::from_bits(bits as u32 >> 2)).collect(),
    texts: Vec<String> = random().take(n).map(|n| format!("A{n}")).collect(),
    foreign: Vec<String> = random().take(n).map(|n| format!("Σ{}", n % 999)).collect(),
    numbers: Vec<Value> = random().take(n).map(|n| if n % 2 == 0 { json!(n) } else { json!(n as f64) }).collect(),
    pairs: Vec<(u8, (u8, u64))> = random().take(n).map(|n| (0, (0, n))).collect(),
    set: HashSet<u64> = random().take(n).collect(),
    tree: BTreeMap<String, Option<u8>> = (0..n).map(|key| (format!("{key:030}"), None)).collect(),
    key: String = format!("{:030}", n - 1),
    table: HashMap<String, u64> = random().take(n).map(|n| (n.to_string(), n)).collect(),
    objects: Value = (0..n).map(|_| json!({ "": [], "a": {} })).collect(),
    rows: Vec<Row> = random().take(8 * n).map(|a| Row { a, shown: a, json: (a, 0.1), inner: Inner { id: a } }).collect(),
}
