//! Spellings that several providers share: base64, data URLs, arguments and content.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use serde_json::{Value, json};

use super::error::{Read, Written};
use super::node::{Node, quoted};
use crate::runtime::message::media::{Media, Source};
use crate::runtime::message::part::{Opaque, Part, ToolCall, ToolResult};
use crate::runtime::message::provider::Provider;

/// The types of media that a provider names only by address or id.
pub(super) const ANY_IMAGE: &str = "image/*";
pub(super) const ANY_FILE: &str = "*/*";

const PADDING_OPTIONAL: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// Google's SDK writes base64 in the URL-safe alphabet, so both are read.
fn decode(media_type: &str, base64: &str) -> Written<Media> {
    let bytes = PADDING_OPTIONAL.decode(base64.replace('-', "+").replace('_', "/"));
    let bytes = bytes.map_err(|error| format!("the data is not base64: {error}"))?;
    Ok(Media::from_bytes(media_type, bytes))
}

fn decode_data_url(url: &str) -> Option<Written<Media>> {
    let (media_type, data) = url.strip_prefix("data:")?.split_once(";base64,")?;
    Some(decode(media_type, data))
}

impl Node<'_> {
    /// Media from base64, bare or in a data URL.
    pub fn base64(&self, media_type: &str) -> Read<Media> {
        let text = self.text()?;
        decode_data_url(text).unwrap_or_else(|| decode(media_type, text)).map_err(|e| self.error(e))
    }

    /// Media from an address or a data URL.
    pub fn address(&self, media_type: &str) -> Read<Media> {
        let url = self.text()?;
        let media = decode_data_url(url).unwrap_or_else(|| Ok(Media::from_url(media_type, url)));
        media.map_err(|error| self.error(error))
    }

    /// `media`, with this string as its name if there is one.
    pub fn naming(&self, media: Media) -> Read<Part> {
        Ok(Part::Media(self.optional_text()?.into_iter().fold(media, Media::with_name)))
    }

    /// A file in either of OpenAI's shapes.
    pub fn openai_file(&self, provider: Provider) -> Read<Part> {
        let media = match (self.get("file_id").optional_text()?, self.get("file_url").present()) {
            (Some(id), _) => Media::from_file_id(ANY_FILE, provider, id),
            (None, Some(url)) => url.address(ANY_FILE)?,
            (None, None) => self.get("file_data").base64("application/octet-stream")?,
        };
        self.get("filename").naming(media)
    }
}

pub(super) fn tool_result(id: &str, parts: Vec<(Node<'_>, Part)>, is_error: bool) -> Part {
    let parts = parts.into_iter().map(|(_, part)| part).filter(|part| part.as_text() != Some(""));
    Part::ToolResult(ToolResult { call_id: id.into(), parts: parts.collect(), is_error })
}

/// Where a request says that media is.
pub(super) enum Location<'m> {
    Base64(String),
    Url(&'m str),
    FileId(&'m str),
}

pub(super) fn locate(media: &Media, provider: Provider) -> Written<Location<'_>> {
    let is_openai = |provider| matches!(provider, Provider::OpenAi | Provider::Responses);
    match &media.source {
        Source::Bytes(bytes) => Ok(Location::Base64(STANDARD.encode(bytes))),
        Source::Url(url) => Ok(match decode_data_url(url) {
            Some(inline) => Location::Base64(STANDARD.encode(inline?.bytes().unwrap_or_default())),
            None => Location::Url(url),
        }),
        Source::Upload(owner, id) => {
            if *owner == provider || is_openai(*owner) && is_openai(provider) {
                return Ok(Location::FileId(id));
            }
            Err(format!(
                "{provider} cannot read the file {} at {owner}; send its bytes",
                quoted(id)
            ))
        }
    }
}

pub(super) fn data_url(media: &Media, base64: &str) -> String {
    format!("data:{};base64,{base64}", media.media_type())
}

/// The fields of a file with its bytes. OpenAI requires a name.
pub(super) fn openai_file_data(media: &Media, base64: &str) -> Value {
    let subtype = media.media_type().rsplit('/').next().unwrap_or_default();
    let name = media.name().map_or_else(|| format!("file.{subtype}"), str::to_owned);
    json!({"filename": name, "file_data": data_url(media, base64)})
}

/// The arguments, for a provider that takes them as an object.
pub(super) fn arguments(call: &ToolCall) -> Written<Value> {
    match serde_json::from_str(call.arguments()) {
        Ok(object @ Value::Object(_)) => Ok(object),
        // Some models write nothing for a tool without parameters.
        _ if call.arguments().is_empty() => Ok(json!({})),
        _ => Err(format!("the arguments of the call {} are not a JSON object", quoted(call.id()))),
    }
}

pub(super) fn opaque_block(opaque: &Opaque) -> Written<Value> {
    serde_json::from_str(opaque.json()).map_err(|error| error.to_string())
}

/// The parts that `provider` is sent: not another's opaque blocks, and results before the rest,
/// because each provider wants them straight after their calls.
pub(super) fn sent(parts: &[Part], provider: Provider) -> Vec<&Part> {
    let is_foreign =
        |part: &Part| matches!(part, Part::Opaque(block) if block.provider != provider);
    let mut parts: Vec<&Part> = parts.iter().filter(|part| !is_foreign(part)).collect();
    parts.sort_by_key(|part| !matches!(part, Part::ToolResult(_)));
    parts
}

/// A string for one text or none, and otherwise an array of blocks.
pub(super) fn content(parts: &[&Part], block: impl Fn(&Part) -> Written<Value>) -> Written<Value> {
    match parts {
        [] => Ok("".into()),
        [Part::Text(text)] => Ok(text.as_str().into()),
        _ => parts.iter().map(|part| block(part)).collect(),
    }
}

/// The error for a part that has no spelling at its `place`.
pub(super) fn inexpressible<T>(provider: Provider, part: &Part, place: &str) -> Written<T> {
    Err(format!("{provider} cannot take {part} {place}"))
}

/// `object`, with `key` if there is a value for it.
pub(super) fn with(mut object: Value, key: &str, value: Option<impl Into<Value>>) -> Value {
    if let Some(value) = value {
        object[key] = value.into();
    }
    object
}
