//! Which text a run used.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::Layer;

/// Which text a [`Prompter`](crate::Prompter) uses for a prompt: a record to keep with a run.
///
/// It displays as its layer and hash. Its revision does not count in comparisons, so the same text
/// from the same layer is equal for all users.
#[derive(Clone, Debug)]
pub struct Origin {
    pub(super) layer: Layer,
    pub(super) hash: String,
    pub(super) variant: Option<String>,
    pub(super) revision: Option<u64>,
}

impl Origin {
    /// Where the prompt's own body comes from.
    pub fn layer(&self) -> Layer {
        self.layer
    }

    /// 32 hexadecimal digits that follow from the body, its partials, and those of the prompts
    /// nested in it. They are the same in every process and release. They are no signature.
    pub fn hash(&self) -> &str {
        &self.hash
    }

    /// The variant that the prompt's own body belongs to; `None` for its plain text.
    pub fn variant(&self) -> Option<&str> {
        self.variant.as_deref()
    }

    /// The revision of the prompt's own body, if that comes from a store.
    pub fn revision(&self) -> Option<u64> {
        self.revision
    }

    fn compared(&self) -> (Layer, &str, Option<&str>) {
        (self.layer, &self.hash, self.variant())
    }
}

impl PartialEq for Origin {
    fn eq(&self, other: &Self) -> bool {
        self.compared() == other.compared()
    }
}

impl Eq for Origin {}

impl Hash for Origin {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.compared().hash(state);
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.layer, self.hash)
    }
}

/// 128-bit FNV-1a over the texts, each ended by a NUL, which no template has.
pub(super) fn hash(texts: &[&str]) -> String {
    let bytes = texts.iter().flat_map(|text| text.bytes().chain([0]));
    let hash = bytes.fold(0x6c62_272e_07bb_0142_62b8_2175_6295_c58d, |hash: u128, byte| {
        (hash ^ u128::from(byte)).wrapping_mul((1 << 88) + 0x13b)
    });
    format!("{hash:032x}")
}
