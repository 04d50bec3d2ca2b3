//! What is converted for a template to read is converted once a render, and never mistaken for
//! other data at the same address.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::fmt::{self, Display};

use serde::{Serialize, Serializer};
use typed_prompt::{Limits, Prompt, PromptData, Untrusted};

/// Counts how often it is displayed or serialized.
#[derive(Default)]
struct Counter(Cell<u32>);

impl Counter {
    fn next(&self) -> u32 {
        self.0.replace(self.0.get() + 1) + 1
    }
}

impl Display for Counter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.next().fmt(f)
    }
}

impl Serialize for Counter {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.next().serialize(serializer)
    }
}

/// Renders compiled and as an override, with new data for each.
fn both<P: Prompt<Static = P>>(make: impl Fn() -> P) -> [String; 2] {
    [make().render(), P::validate(P::__SPEC.body).unwrap().render(&make()).unwrap()]
}

#[test]
fn each_conversion_runs_once_a_render() {
    #[derive(Default, Prompt)]
    #[prompt(source = "<<.Count>>")]
    struct Inner {
        #[prompt(skip)]
        calls: Counter,
        #[prompt(json)]
        count: Counter,
    }

    #[derive(Default, Prompt)]
    #[prompt(computed(calls))]
    #[prompt(source = "<<range 3>><<$.Shown>><<$.Json>><<$.Inner>><<$.Calls>> <<end>>")]
    struct Outer {
        #[prompt(display)]
        shown: Counter,
        #[prompt(json)]
        json: Counter,
        inner: Inner,
    }

    impl Outer {
        fn calls(&self) -> u32 {
            self.inner.calls.next()
        }
    }

    assert_eq!(both(Outer::default), ["1111 1111 1111 "; 2]);
    let reused = Outer::default();
    assert_eq!([reused.render(), reused.render()], ["1111 ".repeat(3), "2222 ".repeat(3)]);
}

#[test]
fn data_at_one_address_is_told_apart() {
    #[repr(transparent)]
    struct Quoted(u8);

    impl Display for Quoted {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            write!(f, "'{}'", self.0)
        }
    }

    #[derive(Prompt)]
    #[prompt(
        source = "<<.Whole>> <<.Field>> <<.Json>> <<join \"\" .Erased>> <<join \",\" .Texts>>"
    )]
    struct Shared {
        #[prompt(display)]
        whole: &'static Quoted,
        #[prompt(display)]
        field: &'static u8,
        #[prompt(json)]
        json: &'static (u8,),
        #[prompt(display)]
        erased: Vec<&'static dyn Display>,
        #[prompt(display)]
        texts: Vec<&'static str>,
    }

    static QUOTED: Quoted = Quoted(7);
    let (text, whole, field) = ("abc", &QUOTED, &QUOTED.0);
    let make = || Shared {
        whole,
        field,
        json: &(7,),
        erased: vec![whole, field],
        texts: vec![text, &text[..1]],
    };
    assert_eq!(both(make), ["'7' 7 [7] '7'7 abc,a"; 2]);
}

#[test]
fn sets_that_are_computed_one_after_another_are_told_apart() {
    #[derive(PromptData)]
    #[prompt(computed(around))]
    struct Item {
        id: u8,
    }

    impl Item {
        fn around(&self) -> HashSet<u8> {
            [self.id - 1, self.id + 1].into()
        }
    }

    #[derive(Prompt)]
    #[prompt(source = "<<range .Items>><<json .Around>><<end>>")]
    struct Items {
        items: Vec<Item>,
    }

    assert_eq!(both(|| Items { items: vec![Item { id: 1 }, Item { id: 5 }] }), ["[0,2][4,6]"; 2]);
}

#[derive(Prompt)]
#[prompt(
    source = "<<range $at, $_ := .Set>><<or (index $.Set $at) 0>><<or (index $.Json $at) 0>><<len $.Page>>\
                   <<range $.Map>><<.>><<break>><<end>><<end>>"
)]
struct Large {
    set: HashSet<usize>,
    map: HashMap<String, usize>,
    #[prompt(json)]
    json: Vec<usize>,
    page: Untrusted<Vec<usize>>,
}

impl Large {
    fn new(count: usize) -> Self {
        let (all, map) = (0..count, (0..count).map(|n| (n.to_string(), n)).collect());
        Self {
            set: all.clone().collect(),
            map,
            json: all.clone().collect(),
            page: Untrusted(all.collect()),
        }
    }
}

#[test]
fn collections_that_are_read_in_a_loop_take_linear_memory() {
    let template = Large::validate(Large::__SPEC.body).unwrap();
    let renders: [&dyn Fn(&Large) -> String; 2] =
        [&Large::render, &|data| template.render(data).unwrap()];
    for render in renders {
        let [small, large] = [2_000, 20_000].map(Large::new).map(|data| {
            allocation_counter::measure(|| assert!(render(&data).len() > data.set.len()))
                .bytes_total
        });
        assert!(large < 20 * small, "{small} and {large} bytes");
    }
}

#[test]
fn a_render_allocates_at_most_twice_the_output_limit() {
    const LIMIT: usize = 1 << 20;
    #[derive(Prompt)]
    #[prompt(source = "<<.Text>>")]
    struct Text {
        text: String,
    }

    let data = Text { text: "ΐ,".repeat(LIMIT / 8) };
    for body in [
        "<<range 99>><<$.Text>><<end>>",
        "<<range 9999999>><<role \"user\">>a<<end>>",
        "<<range 9999999>>a<<section $.Text>><<end>>",
        "<<.Text>><<.Text>><<range 99>><<if upper $.Text>><<end>><<end>>",
        "<<$a := .Text>><<range 99>><<$a = print $a $a>><<end>>",
        "<<range 99>><<len (split \"\" $.Text)>><<end>>",
        "<<range 9999999>><<if json .>><<end>><<end>>",
    ] {
        let template = Text::validate_with(body, Limits::new().output_bytes(LIMIT)).unwrap();
        let counted = allocation_counter::measure(|| {
            let error = template.messages(&data).unwrap_err().to_string();
            assert!(error.contains("is larger than 1 MiB"), "{error}");
        });
        assert!(counted.bytes_max <= 2 * LIMIT as u64, "{} bytes for {body}", counted.bytes_max);
    }
}
