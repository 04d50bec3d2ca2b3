//! A field of every type, and data for them. Names are short so that mutations find them.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde_json::{Value, json};
use typed_prompt::{Prompt, PromptData, Role, Untrusted};

/// Stands only in untrusted data.
pub const FETCHED: &str = "\u{E000}\u{E001}\u{E002}\u{E003}";

#[derive(Clone, Copy, PromptData)]
pub enum State {
    Open,
    Done,
}

#[derive(Clone, PromptData)]
pub struct Id(u64);

#[derive(Clone, PromptData)]
pub struct Task {
    id: Id,
    title: String,
    state: State,
    owner: Option<String>,
    cost: f64,
    parts: Vec<Task>,
    next: Option<Box<Task>>,
}

#[derive(Clone, PromptData)]
pub struct Turn {
    role: Role,
    text: String,
    page: Option<Untrusted<String>>,
}

#[derive(Prompt)]
#[prompt(source = "<<role \"system\">> You are <<.Name>>. <<cache>>")]
pub struct Intro {
    name: String,
}

/// The values from which one set of data is made.
pub struct Values {
    pub text: &'static str,
    pub int: i64,
    pub float: f64,
    /// The length of each list. With 0, all that is optional is absent.
    pub count: usize,
}

pub const VALUES: [Values; 3] = [
    Values { text: "Ship it, now", int: 3, float: 2.5, count: 3 },
    Values { text: "", int: 0, float: 0.0, count: 0 },
    Values {
        text: " ßİǆ e\u{301}\r\n\n```<&'\"🦀\u{2028}",
        int: i64::MIN,
        float: f64::NAN,
        count: 2,
    },
];

impl Values {
    pub fn each<T, C: FromIterator<T>>(&self, item: impl FnMut(usize) -> T) -> C {
        (0..self.count).map(item).collect()
    }

    pub fn some<T>(&self, value: T) -> Option<T> {
        (self.count > 0).then_some(value)
    }

    pub fn word(&self, at: usize) -> String {
        [self.text, "a", "B"][at % 3].to_owned()
    }

    pub fn fetched(&self) -> Untrusted<String> {
        Untrusted(self.each(|_| format!(" {FETCHED}{}", self.text)))
    }

    pub fn task(&self, at: usize, depth: usize) -> Task {
        let inner = (depth > 0 && self.count > 0).then(|| self.task(at + 1, depth - 1));
        Task {
            id: Id(self.int.unsigned_abs() + at as u64),
            title: self.word(at),
            state: [State::Open, State::Done][at % 2],
            owner: self.some(self.word(at)).filter(|_| at != 1),
            cost: [self.float, -1.5, f64::INFINITY][at % 3],
            parts: Vec::from_iter(inner.clone()),
            next: inner.map(Box::new),
        }
    }

    pub fn turn(&self, at: usize) -> Turn {
        let role = [Role::User, Role::Assistant, Role::System][at % 3];
        Turn { role, text: self.word(at), page: (at == 0).then(|| self.fetched()) }
    }

    pub fn json(&self) -> Value {
        let list = json!([self.int, self.text, null, [u64::MAX, 1e308], { "a": true }]);
        json!(self.some(json!({ "a": list, "b": { "a": self.float }, "n": "12" })))
    }

    pub fn intro(&self) -> Intro {
        Intro { name: self.word(0) }
    }
}

/// A prompt that can be filled from [`Values`].
pub trait Filled: Prompt<Static = Self> {
    fn new(values: &Values) -> Self;
}

/// Declares a prompt with these attributes, and with those in brackets on its field `goal`.
macro_rules! prompt {
    ($name:ident, [$($on_goal:tt)*], $($attributes:tt)*) => {
        #[derive(Prompt)]
        #[prompt($($attributes)*)]
        pub struct $name {
            #[prompt($($on_goal)*)]
            goal: String,
            nick: Option<String>,
            n: i64,
            big: u128,
            max: Option<u8>,
            x: f64,
            ok: bool,
            tags: Vec<String>,
            nums: Vec<Option<i64>>,
            grid: Option<Vec<Vec<f32>>>,
            seen: HashSet<String>,
            pair: (String, i64),
            env: BTreeMap<String, String>,
            jobs: HashMap<String, Task>,
            task: Task,
            tasks: Vec<Task>,
            state: State,
            who: Role,
            chat: Vec<Turn>,
            data: Value,
            page: Untrusted<String>,
            hits: Untrusted<Vec<String>>,
            intro: Intro,
        }

        impl Filled for $name {
            fn new(values: &Values) -> Self {
                Self {
                    goal: values.word(0),
                    nick: values.some(values.word(0)),
                    n: values.int,
                    big: i128::from(values.int).cast_unsigned(),
                    max: values.some(values.int as u8),
                    x: values.float,
                    ok: values.int > 0,
                    tags: values.each(|at| values.word(at)),
                    nums: values.each(|at| (at != 1).then_some(values.int)),
                    grid: values.some(values.each(|at| vec![values.float as f32; at])),
                    seen: values.each(|at| values.word(at)),
                    pair: (values.word(0), values.int),
                    env: values.each(|at| (values.word(at), values.word(at + 2))),
                    jobs: values.each(|at| (values.word(at), values.task(at, 0))),
                    task: values.task(0, 2),
                    tasks: values.each(|at| values.task(at, 1)),
                    state: State::Done,
                    who: Role::Assistant,
                    chat: values.each(|at| values.turn(at)),
                    data: values.json(),
                    page: values.fetched(),
                    hits: Untrusted(values.each(|_| FETCHED.to_owned())),
                    intro: values.intro(),
                }
            }
        }
    };
}

prompt!(Angle, [], path = "templates/angle/body", allow_unused);
prompt!(Go, [], path = "templates/go/body", syntax = "go", allow_unused, trim_blocks, trim);
prompt!(AngleRequiring, [required], path = "templates/angle/body", allow_unused);
prompt!(Jinja, [], path = "templates/jinja/body.j2", allow_unused);
prompt!(JinjaTrimmed, [], path = "templates/jinja/body.j2", allow_unused, trim_blocks, trim);
prompt!(JinjaRequiring, [required], path = "templates/jinja/body.j2", allow_unused);
