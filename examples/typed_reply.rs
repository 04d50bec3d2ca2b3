//! The whole way from a struct to a model and back: render, fit, send, parse, and ask again with the
//! feedback. It needs an OpenAI-compatible server on plain HTTP, such as ollama's or llama.cpp's.
//!
//! `cargo run --example typed_reply --features reply -- http://127.0.0.1:11434/v1 MODEL`

use std::error::Error;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use typed_prompt::{Budget, Message, Messages, Prompt, Role};

#[derive(Debug, Deserialize, JsonSchema)]
struct Ticket {
    customer: String,
    product: String,
    quantity: u32,
}

#[derive(Prompt)]
#[prompt(reply = Ticket, source = r#"
<<role "system">>You turn a message into an order. <<.ReplyFormat>>
<<role "user">>Eva here, please send 4 mugs.
<<role "assistant">>{"customer": "Eva", "product": "mugs", "quantity": 4}
<<role "user">><<.Message>>
<<replay .Attempts>>
"#)]
struct TakeOrder<'a> {
    #[prompt(shrink(keep = "ends", min = 40))]
    message: &'a str,
    /// Each reply that was refused, and the feedback on it.
    attempts: &'a Messages,
}

const MESSAGES: [&str; 8] = [
    "This is Omar. I need 12 pencils.",
    "Two lamps for Ines, please.",
    "Hi, it's Li. Could I get a dozen candles?",
    "Order from Noor: notebooks, 30 of them.",
    "Sam wants one 27\" monitor.",
    "Please ship 1,200 envelopes to Petra.",
    "My name is Yuki and I would like three chairs. Thanks!",
    "Ben again. Some more stamps, please.",
];
const MAX_ATTEMPTS: usize = 2;

fn ask(url: &str, model: &str, messages: &Messages) -> Result<String, Box<dyn Error>> {
    let mut request = messages.openai().to_json()?;
    (request["model"], request["max_tokens"], request["temperature"]) =
        (json!(model), json!(60), json!(0));
    let mut response = ureq::post(format!("{url}/chat/completions")).send_json(request)?;
    let body: Value = response.body_mut().read_json()?;
    let text = body["choices"][0]["message"]["content"].as_str();
    Ok(text.ok_or("the response has no text")?.to_owned())
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, url, model] = &Vec::from_iter(std::env::args())[..] else {
        return Err("pass the server's URL and the name of a model".into());
    };
    let (mut replies, mut read_by_serde, mut read) = (0, 0, 0);
    // A cautious estimate. For exact counts, pass the model's own tokenizer.
    let budget = Budget::new(1_000, |text| text.len().div_ceil(3)).per_message(5);
    for message in MESSAGES {
        let mut attempts = Messages::default();
        println!("{message}");
        for _ in 0..MAX_ATTEMPTS {
            let fitted = TakeOrder { message, attempts: &attempts }.fit(&budget)?;
            let text = ask(url, model, fitted.messages())?;
            println!("  reply: {text:?}");
            replies += 1;
            read_by_serde += usize::from(serde_json::from_str::<Ticket>(&text).is_ok());
            match TakeOrder::parse_reply(&text) {
                Ok(reply) => {
                    reply.repairs().iter().for_each(|repair| println!("  repair: {repair}"));
                    let Ticket { customer, product, quantity } = reply.into_value();
                    println!("  order: {quantity} × {product} for {customer}");
                    read += 1;
                    break;
                }
                Err(error) => {
                    println!("  refused: {error}");
                    attempts.push(Message::new(Role::Assistant, text));
                    attempts.push(Message::new(Role::User, error.feedback()));
                }
            }
        }
    }
    println!("Of {replies} replies, serde_json read {read_by_serde}, and typed-prompt {read}.");
    Ok(())
}
