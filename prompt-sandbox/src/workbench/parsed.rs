//! A test run's reply, read as the reply type of the set's prompt.

use serde_json::Value;
use typed_prompt::reply::ReplySchema;

use super::event::Event;

/// A reply that needs more repairs than these is not understood by reading them all.
const MAX_REPAIRS: usize = 100;

pub fn parse(schema: Value, reply: &str) -> Event {
    let unparsed = |problems| Event::Unparsed { problems };
    match ReplySchema::from_json(schema).map(|schema| schema.parse(reply)) {
        Ok(Ok(read)) => Event::Parsed {
            repairs: read.repairs().iter().take(MAX_REPAIRS).map(ToString::to_string).collect(),
            json: format!("{:#}", read.value()),
        },
        Ok(Err(error)) => unparsed(error.problems().iter().map(ToString::to_string).collect()),
        Err(error) => unparsed(vec![format!("the reply's schema cannot be read: {error}")]),
    }
}
