//! The application's own code in a render: computed fields, `with` and functions.

use std::cell::Cell;
use std::rc::Rc;

use typed_prompt::{Limits, Prompt, PromptData, catalog};

use crate::data::renders;
use crate::table::assert_renders;

struct Stamp(u32);

fn short_date(stamp: &Stamp) -> String {
    format!("day {}", stamp.0)
}

fn words(text: &str) -> Vec<&str> {
    text.split(' ').collect()
}

#[derive(PromptData)]
#[prompt(computed(is_long, first_line))]
struct Note {
    text: String,
}

impl Note {
    fn is_long(&self) -> bool {
        self.text.len() > 3
    }

    fn first_line(&self) -> Option<&str> {
        self.text.lines().next()
    }
}

#[test]
fn computed_fields_and_with_have_the_types_of_their_functions() {
    const BODY: &str = "<<add .Tokens 1>> <<.Started>> <<join \"+\" .Title>> <<.Size>> \
        <<range .Long>><<or .FirstLine \"\">><<end>> <<json .Notes>>";
    #[derive(Prompt)]
    #[prompt(source = "<<add .Tokens 1>> <<.Started>> <<join \"+\" .Title>> <<.Size>> \
        <<range .Long>><<or .FirstLine \"\">><<end>> <<json .Notes>>")]
    #[prompt(computed(
        /// A rough count.
        tokens(required, example = 9),
        long_notes(rename = "long"),
        only_for_overrides,
    ))]
    struct Run<'a> {
        notes: &'a [Note],
        #[prompt(with = short_date)]
        started: Stamp,
        #[prompt(with = words)]
        title: String,
        #[prompt(with = "Self::doubled")]
        size: u8,
    }
    impl<'a> Run<'a> {
        fn tokens(&self) -> usize {
            self.notes.len()
        }
        fn long_notes(&self) -> Vec<&'a Note> {
            self.notes.iter().filter(|note| note.is_long()).collect()
        }
        fn only_for_overrides(&self) -> u8 {
            panic!("no template reads it")
        }
        fn doubled(size: &u8) -> u8 {
            size * 2
        }
    }
    let notes = [Note { text: "ab\ncd".into() }];
    let run = Run { notes: &notes, started: Stamp(3), title: "a b".into(), size: 4 };
    let json = r#"[{"text":"ab\ncd","is_long":true,"first_line":"ab"}]"#;
    assert_renders(&run, BODY, &format!("2 day 3 a+b 8 ab {json}"));

    let kind = |body| Run::validate(body).unwrap_err().diagnostics()[0].kind().as_str();
    assert_eq!(kind("<<.Tokens>><<add .Started 1>>"), "variable_type_mismatch");
    assert_eq!(kind("<<.Tokens>><<range .Long>><<.Txet>><<end>>"), "unauthorized_variable");
    assert_eq!(kind("<<.Started>>"), "missing_variable");
    let catalog = catalog![Run];
    let fields = catalog.get("run").unwrap().fields();
    let tokens = fields.iter().find(|field| field.path() == "tokens").unwrap();
    assert_eq!(tokens.description(), "A rough count.");
}

#[test]
fn generic_and_recursive_types_have_computed_fields() {
    #[derive(PromptData)]
    #[prompt(computed(first))]
    struct Page<T> {
        items: Vec<T>,
    }
    impl<T> Page<T> {
        fn first(&self) -> usize {
            self.items.len().min(1)
        }
    }
    #[derive(PromptData)]
    #[prompt(computed(next))]
    struct Counter {
        at: u8,
    }
    impl Counter {
        fn next(&self) -> Box<Self> {
            Self { at: self.at + 1 }.into()
        }
    }
    renders!(Page<u8> = Page { items: vec![7] }, "<<json .V>>" => r#"{"items":[7],"first":1}"#);
    renders!(Counter = Counter { at: 0 }, "<<.V.Next.Next.At>>" => "2");
}

#[test]
fn serde_does_not_write_a_computed_field() {
    #[derive(PromptData, serde::Serialize)]
    #[prompt(serde, computed(twice))]
    struct Count {
        once: u8,
    }
    impl Count {
        fn twice(&self) -> u8 {
            self.once * 2
        }
    }
    renders!(Count = Count { once: 1 }, "<<.V.Twice>><<json .V>>" => r#"2{"once":1}"#);
}

#[derive(Prompt)]
#[prompt(source = "<<range 3>><<$.Shared>><<$.Counted>><<end>>", computed(shared))]
struct Counting {
    #[prompt(skip)]
    text: Rc<str>,
    #[prompt(skip)]
    runs: Cell<u8>,
    #[prompt(with = count)]
    counted: Cell<u8>,
}

impl Counting {
    fn new(text: &str) -> Self {
        Self { text: text.into(), runs: 0.into(), counted: 0.into() }
    }

    fn shared(&self) -> Rc<str> {
        count(&self.runs);
        self.text.clone()
    }
}

fn count(runs: &Cell<u8>) -> u8 {
    runs.update(|runs| runs + 1);
    runs.get()
}

#[test]
fn each_runs_once_a_render_and_its_result_is_dropped() {
    let counting = Counting::new("x");
    assert_eq!(counting.render(), "x1x1x1");
    let template = Counting::validate("<<range 3>><<$.Shared>><<$.Counted>><<end>>").unwrap();
    assert_eq!(template.render(&counting).unwrap(), "x2x2x2");
    assert_eq!((counting.runs.get(), Rc::strong_count(&counting.text)), (2, 1));
}

#[test]
fn a_result_counts_against_an_overrides_memory() {
    let render = |bytes| {
        let limits = Limits::new().output_bytes(10_000);
        let template = Counting::validate_with("<<len .Shared>>", limits).unwrap();
        template.render(&Counting::new(&"x".repeat(bytes)))
    };
    assert_eq!(render(5_000).unwrap(), "5000");
    assert!(render(20_000).is_err());
}
