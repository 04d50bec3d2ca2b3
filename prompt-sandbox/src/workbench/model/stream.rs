//! From the server-sent events of a reply to its JSON chunks.

use std::collections::VecDeque;
use std::num::NonZeroUsize;

use reqwest::Response;
use serde_json::Value;
use sse_core::{SseDecoder, SseEvent};

use super::fault::Fault;
use super::secrets::Secrets;

const MAX_LINE_BYTES: NonZeroUsize = NonZeroUsize::new(8 << 20).unwrap();
/// A chunk has some 250 bytes around each token.
const MAX_STREAM_BYTES: usize = 128 << 20;

pub struct Chunks<'s> {
    response: Response,
    secrets: &'s Secrets,
    decoder: SseDecoder,
    /// Whole lines that the decoder has not had yet, and then the start of the next.
    lines: VecDeque<Vec<u8>>,
    unended: Vec<u8>,
    received: usize,
}

impl<'s> Chunks<'s> {
    pub fn new(response: Response, secrets: &'s Secrets) -> Self {
        let decoder = SseDecoder::with_limit(MAX_LINE_BYTES);
        Self {
            response,
            secrets,
            decoder,
            lines: VecDeque::new(),
            unended: Vec::new(),
            received: 0,
        }
    }

    /// `None` at `[DONE]`. A stream that ends without it is [cut](Fault::Cut).
    pub async fn next(&mut self) -> Result<Option<Value>, Fault> {
        loop {
            let line = self.next_line().await?;
            // Some endpoints report a failure in mid-stream on a line that a decoder must ignore.
            let bare = line.starts_with(b"{\"error\"").then_some(&line[..]);
            if let Some(error) = bare.or(line.strip_prefix(b"error:")) {
                return Err(Fault::Reported(self.secrets.quote_bytes(error)));
            }
            // The decoder would put U+FFFD into the reply.
            str::from_utf8(&line).map_err(|_| Fault::Garbled(String::new()))?;
            let event = self.decoder.next(&mut &line[..]).transpose().map_err(|_| long_line())?;
            let Some(SseEvent::Message(message)) = event else { continue };
            match message.data.trim() {
                "[DONE]" => return Ok(None),
                data if data.is_empty() || message.event == "keepalive" => {}
                data => {
                    return serde_json::from_str(data).map(Some).map_err(|_| self.garbled(data));
                }
            }
        }
    }

    fn garbled(&self, data: &str) -> Fault {
        let event = self.secrets.quote_text(data);
        tracing::error!(event, "the model endpoint sent an event that is not JSON");
        Fault::Garbled(event)
    }

    async fn next_line(&mut self) -> Result<Vec<u8>, Fault> {
        let is_line_end = |byte: &u8| matches!(byte, b'\n' | b'\r');
        loop {
            if let Some(line) = self.lines.pop_front() {
                return Ok(line);
            }
            if self.unended.len() > MAX_LINE_BYTES.get() {
                return Err(long_line());
            }
            if self.received > MAX_STREAM_BYTES {
                return Err(Fault::TooLong(format!("{} MiB of events", MAX_STREAM_BYTES >> 20)));
            }
            let packet = self.response.chunk().await.ok().flatten().ok_or(Fault::Cut)?;
            self.received += packet.len();
            for piece in packet.split_inclusive(is_line_end) {
                self.unended.extend_from_slice(piece);
                if piece.last().is_some_and(is_line_end) {
                    self.lines.push_back(std::mem::take(&mut self.unended));
                }
            }
        }
    }
}

fn long_line() -> Fault {
    Fault::TooLong(format!("{} MiB for a line", MAX_LINE_BYTES.get() >> 20))
}
