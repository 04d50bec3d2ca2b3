//! The `tracing` span of a render through a `Prompter`.

use std::fmt::Debug;
use std::sync::{Arc, Mutex};

use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber, field};
use typed_prompt::{Budget, Overrides, Prompt, catalog};

#[derive(Prompt)]
#[prompt(source = "Hello, <<.Secret>>")]
struct Greeting {
    secret: &'static str,
}

/// Keeps each span as a line.
struct Lines(Arc<Mutex<Vec<String>>>);

impl Subscriber for Lines {
    fn new_span(&self, span: &Attributes<'_>) -> Id {
        let mut line = span.metadata().name().to_owned();
        span.record(&mut |name: &field::Field, value: &dyn Debug| {
            line += &format!(" {name}={value:?}")
        });
        self.0.lock().unwrap().push(line);
        Id::from_u64(1)
    }

    fn enabled(&self, _: &Metadata<'_>) -> bool {
        true
    }

    fn record(&self, _: &Id, values: &Record<'_>) {
        self.0.lock().unwrap().push(format!("{values:?}"));
    }

    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn event(&self, _: &Event<'_>) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

#[test]
fn a_span_names_the_text_and_holds_none_of_it() {
    let prompter = Overrides::builder(catalog![Greeting]).build().unwrap().snapshot();
    let (greeting, lines) = (Greeting { secret: "Ada" }, Arc::default());
    tracing::subscriber::with_default(Lines(Arc::clone(&lines)), || {
        prompter.render(&greeting).unwrap();
        prompter.messages(&greeting).unwrap();
        prompter.fit(&greeting, &Budget::new(99, str::len)).unwrap();
    });
    let origin = prompter.origin::<Greeting>();
    let expected = format!(r#"render name="greeting" layer=default hash="{}""#, origin.hash());
    assert_eq!(*lines.lock().unwrap(), [&*expected; 3]);
}
