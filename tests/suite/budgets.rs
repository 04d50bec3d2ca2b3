//! `shrink`, `fit` and `dropped`. The properties are in proof/properties.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::json;
use typed_prompt::{
    Budget, Catalog, FitError, Fitted, Limits, Media, Message, Messages, Overrides, Part, Prompt,
    Role, ToolCall, ToolResult, Untrusted, catalog,
};

fn chars(tokens: usize) -> Budget {
    Budget::new(tokens, |text| text.chars().count())
}

/// Fits it compiled, as an override and from a manifest, which must agree.
#[track_caller]
fn fit<P: Prompt + serde::Serialize>(prompt: &P, tokens: usize) -> Fitted {
    let (budget, body) = (chars(tokens), P::__SPEC.body);
    let fitted = prompt.fit(&budget).unwrap();
    assert_eq!(P::validate(body).unwrap().fit(prompt, &budget).unwrap(), fitted);
    let catalog = Catalog::from_manifest(Catalog::__new(&[P::__SPEC]).manifest()).unwrap();
    let untyped = catalog.get(P::__SPEC.name).unwrap().validate(body).unwrap();
    assert_eq!(untyped.fit(&json!(prompt), &budget).unwrap(), fitted);
    fitted
}

/// Makes a test of each `name: (settings) type = value, body, budget => text, ..;`.
macro_rules! one_field {
    ($($name:ident: $rule:tt $type:ty = $value:expr, $body:literal, $($tokens:literal => $text:literal),+;)+) => {$(
        #[test]
        fn $name() {
            #[derive(Prompt, serde::Serialize)]
            #[prompt(source = $body)]
            struct Case {
                #[prompt(shrink $rule)]
                x: $type,
            }
            let case = Case { x: $value };
            $(assert_eq!(fit(&case, $tokens).text(), $text, "in {}", $tokens);)+
            assert_eq!(fit(&case, usize::MAX).text(), case.render());
        }
    )+};
}

one_field! {
    first: (keep = "first") Vec<u8> = vec![1, 2, 3, 4], "<<if .X>>N:<<join \"\" .X>><<end>>",
        6 => "N:1234", 5 => "N:123", 3 => "N:1", 2 => "";
    last: (keep = "last", min = 1) Vec<u8> = vec![1, 2, 3, 4], "<<join \"\" .X>>-<<dropped .X>>",
        5 => "234-1", 3 => "4-3";
    ends: (keep = "ends") Vec<u8> = vec![1, 2, 3, 4, 5], "<<json .>>", 13 => r#"{"x":[1,2,5]}"#;
    in_steps: (step = 3) Vec<u8> = vec![1, 2, 3, 4, 5, 6, 7], "<<join \"\" .X>>",
        6 => "1234", 3 => "1", 0 => "";
    a_set: (keep = "last") BTreeSet<u8> = [3, 1, 2].into(), "<<join \"\" .X>>", 2 => "23";
    text: () String = "añb日c😀def".into(), "<<.X>>", 9 => "añb日c😀def", 8 => "añb日c[…]", 3 => "";
    text_ends: (keep = "ends", min = 2) String = "añb日c😀def".into(), "<<.X>>",
        6 => "añ[…]f", 5 => "a[…]f";
    an_option: (order = 1) Option<String> = Some("abcdefgh".into()), "<<or .X \"-\">><<dropped .X>>",
        9 => "abcdefgh0", 8 => "-1";
    inside_an_option: (keep = "last") Option<String> = Some("abcdefgh".into()),
        "<<if ne .X nil>>:<<.X>><<end>>", 6 => ":[…]gh", 4 => "";
    a_notice_longer_than_the_cut: () Vec<u8> = vec![1, 2, 3],
        "<<join \"\" .X>><<if dropped .X>> and more<<end>>", 3 => "123";
    items_that_are_not_shown: () Vec<u8> = vec![7; 100_000], "<<or (first .X) 0>>", 1 => "7";
}

#[derive(Prompt, serde::Serialize)]
#[prompt(syntax = "jinja", source = "{{ a|join }}|{{ b|join }}|{{ c|join }}|{{ dropped(c) }}")]
struct Ordered {
    #[prompt(shrink(order = 7))]
    a: Vec<u8>,
    #[prompt(shrink(order = 7))]
    b: Vec<u8>,
    #[prompt(shrink(order = 2, min = 1))]
    c: Vec<u8>,
}

#[test]
fn lower_orders_go_first_and_equal_ones_in_proportion() {
    let ordered = Ordered { a: vec![1; 8], b: vec![2; 4], c: vec![3; 3] };
    assert_eq!(fit(&ordered, 18).text(), "11111111|2222|33|1");
    let fitted = fit(&ordered, 11);
    assert_eq!((fitted.text(), fitted.tokens()), ("1111|22|3|2", 11));
    let cuts = Vec::from_iter(fitted.cuts().iter().map(ToString::to_string));
    let expected = ["c: dropped 2 of 3", "a: dropped 4 of 8", "b: dropped 2 of 4"];
    assert_eq!(cuts, expected.map(|cut| format!("ordered.{cut} items")));
    assert!((5..=19).all(|tokens| fit(&ordered, tokens).tokens() == tokens));

    let error = ordered.fit(&chars(4)).unwrap_err();
    assert!(matches!(error, FitError::OverBudget { needed: 5, budget: 4, .. }), "{error}");
}

#[derive(Prompt)]
#[prompt(source = "<<.Page>>")]
struct Quote<'a> {
    #[prompt(shrink(order = 1))]
    page: Untrusted<&'a str>,
}

#[derive(Prompt)]
#[prompt(source = "<<range .Quotes>><<.>>\n<<end>><<.Note>>", computed(note(shrink)))]
struct Digest<'a> {
    quotes: Vec<Quote<'a>>,
}

impl Digest<'_> {
    fn note(&self) -> String {
        "n".repeat(50)
    }
}

#[test]
fn nested_prompts_shrink_inside_their_fences_and_under_their_overrides() {
    let pages = ["x".repeat(200), "y".repeat(100)];
    let digest =
        Digest { quotes: Vec::from_iter(pages.iter().map(|page| Quote { page: Untrusted(page) })) };
    let fitted = digest.fit(&chars(digest.render().len() - 50 - 150 + 6)).unwrap();
    let lines = Vec::from_iter(fitted.text().lines());
    assert_eq!(
        [lines[1], lines[4]],
        [&pages[0][..100], &pages[1][..50]].map(|kept| format!("{kept}[…]"))
    );
    assert!(lines.len() == 6 && lines[5].starts_with("[/EXTERNAL_DATA:"));
    let cuts =
        Vec::from_iter(fitted.cuts().iter().map(|cut| (cut.prompt(), cut.field(), cut.dropped())));
    assert_eq!(cuts, [("digest", "note", 50), ("quote", "page", 150)]);

    let folder = crate::scratch::Scratch::folder("budgets");
    folder.write("quote.tmpl", "<<len .Page>>-<<dropped .Page>>");
    let overrides = Overrides::builder(catalog![Digest]).dir(&folder.root).build().unwrap();
    let fitted = overrides.snapshot().fit(&digest, &chars(17)).unwrap();
    assert_eq!(fitted.text(), "200-0\n100-0\nnn[…]");
}

#[derive(Prompt)]
#[prompt(source = "<<replay .History>><<with $photo := .Photo>><<attach $photo>><<end>>")]
struct Chat {
    #[prompt(shrink(keep = "last", min = 1))]
    history: Messages,
    photo: Option<Media>,
}

#[test]
fn a_history_is_cut_between_turns_and_all_its_parts_count() {
    let photo = Media::from_bytes("image/png", [0; 9]);
    let history = Messages::from(vec![
        Message::new(Role::User, "old"),
        Message::new(Role::Assistant, "ok"),
        Message::new(Role::User, "new"),
        Message::from_parts(
            Role::Assistant,
            [Part::from("so"), ToolCall::new("c1", "look", "{}").into()],
        ),
        Message::from_parts(Role::User, [ToolResult::new("c1", "seen").with_media(photo.clone())]),
    ]);
    let chat = Chat { history: history.clone(), photo: Some(photo) };
    let fit = |tokens| chat.fit(&chars(tokens).per_message(10).per_media(100));
    assert_eq!((fit(280).unwrap().tokens(), fit(280).unwrap().cuts()), (280, &[][..]));
    let fitted = fit(279).unwrap();
    assert_eq!((&fitted.messages()[..3], fitted.tokens()), (&history[2..], 255));
    assert!(matches!(fit(254), Err(FitError::OverBudget { needed: 255, .. })));
}

#[test]
fn a_long_run_of_calls_keeps_its_task_and_its_last_rounds() {
    #[derive(Prompt, serde::Serialize)]
    #[prompt(source = "<<replay .History>>")]
    struct Run {
        #[prompt(shrink(min = 1))]
        history: Messages,
    }
    let said = [(Role::User, "a"), (Role::Assistant, "b"), (Role::User, "T")];
    let mut history = Messages::from_iter(said.map(|(role, text)| Message::new(role, text)));
    for id in ["1", "2", "3"] {
        history.push(Message::from_parts(Role::Assistant, [ToolCall::new(id, "f", "{}")]));
        history.push(Message::from_parts(Role::User, [ToolResult::new(id, "r")]));
    }
    let run = Run { history: history.clone() };
    for (tokens, first_round) in [(14, 3), (12, 5), (9, 5), (8, 7), (5, 7)] {
        assert_eq!(
            **fit(&run, tokens).messages(),
            [&history[2..3], &history[first_round..]].concat()
        );
    }
    assert!(matches!(run.fit(&chars(4)), Err(FitError::OverBudget { needed: 5, .. })));
}

#[test]
fn a_limit_is_an_error_only_if_it_is_met_before_the_budget() {
    let ordered = Ordered { a: vec![1; 100_000], b: vec![], c: vec![] };
    let template =
        Ordered::validate_with("{{ a|join }}", Limits::new().output_bytes(2_000)).unwrap();
    assert_eq!(template.fit(&ordered, &chars(500)).unwrap().tokens(), 500);
    assert!(matches!(template.fit(&ordered, &chars(5_000)), Err(FitError::Render(_))));
}

#[test]
fn what_fits_is_counted_once() {
    let calls = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&calls);
    let budget = Budget::new(1_000, move |text| {
        counter.fetch_add(1, Ordering::Relaxed);
        text.len() / 3
    });
    let ordered = Ordered { a: vec![1; 900], b: vec![2; 90], c: vec![3; 9] };
    assert!(ordered.fit(&budget).unwrap().cuts().is_empty());
    assert_eq!(calls.load(Ordering::Relaxed), 1);
}

#[test]
fn dropped_takes_only_a_field_and_gives_way_to_the_applications_function() {
    for body in
        ["{{ dropped(a[1:]) }}", "{{ dropped() }}", "{{ dropped(a, b) }}", "{{ dropped(z) }}"]
    {
        assert!(Ordered::validate(body).is_err(), "{body}");
    }
    struct Helpers;
    #[typed_prompt::functions]
    impl Helpers {
        fn dropped(text: &str) -> String {
            format!("no {text}")
        }
    }
    #[derive(Prompt)]
    #[prompt(source = "<<dropped .Word>>, <<dropped (upper .Word)>>", functions = Helpers)]
    struct Own {
        word: &'static str,
    }
    crate::table::assert_renders(&Own { word: "a" }, Own::__SPEC.body, "no a, no A");
}

#[cfg(feature = "tiktoken")]
#[test]
fn openais_encodings() {
    use typed_prompt::Tokenizer;
    let text = "お誕生日おめでとう";
    assert_eq!([Tokenizer::cl100k()(text), Tokenizer::o200k()(text)], [9, 8]);
}
