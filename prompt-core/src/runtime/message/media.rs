//! Images and files.

use std::fmt;
use std::sync::Arc;

use super::provider::Provider;

/// An image, a document or a recording, by its bytes or its address. It is cheap to clone.
///
/// As a field, a template adds it to the current message: `<<attach .Photo>>`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Media {
    media_type: Arc<str>,
    name: Option<Arc<str>>,
    pub(super) source: Source,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Source {
    Bytes(Arc<[u8]>),
    Url(Arc<str>),
    /// The id of a file that was uploaded to a provider.
    Upload(Provider, Arc<str>),
}

impl Media {
    /// Media that is sent with the request. `media_type` is a MIME type, such as `image/png`.
    pub fn from_bytes(media_type: &str, bytes: impl Into<Vec<u8>>) -> Self {
        Self::new(media_type, Source::Bytes(bytes.into().into()))
    }

    /// Media that the provider fetches. If the exact type is not known, `image/*` will do.
    pub fn from_url(media_type: &str, url: impl AsRef<str>) -> Self {
        Self::new(media_type, Source::Url(url.as_ref().into()))
    }

    /// A file that was uploaded to `provider`, which no other provider can read.
    pub fn from_file_id(media_type: &str, provider: Provider, id: impl AsRef<str>) -> Self {
        Self::new(media_type, Source::Upload(provider, id.as_ref().into()))
    }

    pub(super) fn new(media_type: &str, source: Source) -> Self {
        Self { media_type: media_type.to_ascii_lowercase().into(), name: None, source }
    }

    /// Gives it a file name, which providers show to the model for documents.
    #[must_use]
    pub fn with_name(self, name: impl AsRef<str>) -> Self {
        Self { name: Some(name.as_ref().into()), ..self }
    }

    /// The MIME type, in lower case.
    pub fn media_type(&self) -> &str {
        &self.media_type
    }

    /// The file name.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The bytes, if it is sent with the request.
    pub fn bytes(&self) -> Option<&[u8]> {
        if let Source::Bytes(bytes) = &self.source { Some(bytes) } else { None }
    }

    /// The address, if the provider fetches it.
    pub fn url(&self) -> Option<&str> {
        if let Source::Url(url) = &self.source { Some(url) } else { None }
    }

    /// The provider's id for it, if it was uploaded.
    pub fn file_id(&self) -> Option<&str> {
        if let Source::Upload(_, id) = &self.source { Some(id) } else { None }
    }

    pub(super) fn is_image(&self) -> bool {
        self.media_type.starts_with("image/")
    }

    /// The bytes that it adds to a request, before encoding.
    pub(crate) fn size(&self) -> usize {
        let source = match &self.source {
            Source::Bytes(bytes) => bytes.len(),
            Source::Url(text) | Source::Upload(_, text) => text.len(),
        };
        source + self.media_type.len() + self.name().map_or(0, str::len)
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bytes(bytes) => write!(f, "{} bytes", bytes.len()),
            Self::Url(url) => write!(f, "{url:?}"),
            Self::Upload(provider, id) => write!(f, "{id:?} at {provider}"),
        }
    }
}
