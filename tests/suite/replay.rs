//! `replay` and `attach` with overrides, limits and the application's functions.

use typed_prompt::{Limits, Media, Message, Messages, Overrides, Prompt, Role, catalog};

#[derive(Prompt)]
#[prompt(source = "<<attach .Photo>>")]
struct Shown {
    photo: Media,
}

#[derive(Prompt)]
#[prompt(source = "<<replay .Shown>><<replay .History>>")]
struct Chat {
    shown: Shown,
    history: Messages,
}

fn chat(photo_bytes: usize, history: Message) -> Chat {
    let photo = Media::from_bytes("image/png", vec![0; photo_bytes]);
    Chat { shown: Shown { photo }, history: vec![history].into() }
}

#[test]
fn a_replayed_prompt_uses_its_own_override() {
    let folder = crate::scratch::Scratch::empty("replayed-override");
    folder.write("shown.tmpl", "<<role \"assistant\">>See <<attach .Photo>><<cache>>");
    let overrides = Overrides::builder(catalog![Chat]).dir(&folder.root).build().unwrap();
    let chat = chat(1, Message::new(Role::User, "Hi"));
    let parts = [typed_prompt::Part::from("See"), chat.shown.photo.clone().into()];
    assert_eq!(
        overrides.snapshot().messages(&chat).unwrap()[..],
        [
            Message::from_parts(Role::Assistant, parts).with_cache_breakpoint(),
            chat.history[0].clone()
        ]
    );
}

#[test]
fn what_a_marker_stands_for_counts_against_the_limit() {
    let body = "<<replay .Shown>><<range 10>><<replay $.History>><<end>>";
    let template = Chat::validate_with(body, Limits::new().output_bytes(100_000)).unwrap();
    let call = |bytes| {
        let call = typed_prompt::ToolCall::new("a", "f", " ".repeat(bytes));
        Message::from_parts(Role::Assistant, [call])
    };
    for (chat, fits) in [
        (chat(1_000, call(9_000)), true),
        (chat(1_000, call(11_000)), false),
        (chat(101_000, call(0)), false),
        (chat(0, Message::new(Role::User, "a".repeat(11_000))), false),
    ] {
        assert_eq!(
            (template.render(&chat).is_ok(), template.messages(&chat).is_ok()),
            (fits, fits)
        );
    }
}

#[test]
fn a_prompt_that_was_printed_first_can_be_replayed_further_in() {
    #[derive(Prompt)]
    #[prompt(source = "<<replay .Shown>>")]
    struct Inner<'a> {
        shown: &'a Shown,
    }
    #[derive(Prompt)]
    #[prompt(source = "<<.Shown>> <<.Inner>>")]
    struct Outer<'a> {
        shown: &'a Shown,
        inner: Inner<'a>,
    }
    let shown = &Shown { photo: Media::from_url("image/\npng", "a") };
    let outer = Outer { shown, inner: Inner { shown } };
    assert_eq!(outer.render(), r"[media: image/\npng] [media: image/\npng]");
    assert_eq!(outer.inner.messages(), shown.messages());
}

struct Helpers;

#[typed_prompt::functions]
impl Helpers {
    fn attach(name: &str) -> String {
        format!("(see {name})")
    }
}

#[test]
fn a_function_of_the_application_wins() {
    #[derive(Prompt)]
    #[prompt(source = " <<attach .Name>>\n", functions = Helpers, allow_unused)]
    struct Mail {
        name: &'static str,
        history: Messages,
    }
    let mail = Mail { name: "a.pdf", history: vec![Message::new(Role::Assistant, "Hi")].into() };
    crate::table::assert_renders(&mail, " <<attach .Name>>\n", " (see a.pdf)\n");

    let both = Mail::validate("<<replay .History>> <<attach .Name>>").unwrap();
    assert_eq!(both.render(&mail).unwrap(), "Hi\n\n(see a.pdf)");
    assert!(Mail::validate("<<attach .History>>").is_err());
}
