//! What a template may cost.

/// Of one prompt. Each is checked and compiled in full.
pub const MAX_VARIANTS: usize = 64;

/// Bounds on an override: on its text when it is validated, and on each render.
///
/// The derive applies the default body size and nesting. Compiled prompts have no output or step
/// limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Limits {
    pub(crate) body_bytes: usize,
    pub(crate) nesting: usize,
    pub(crate) output_bytes: usize,
    pub(crate) steps: u64,
}

impl Limits {
    /// A body of 1 MiB, nesting of 64, output of 64 MiB and 10 million steps.
    pub const fn new() -> Self {
        Self { body_bytes: 1 << 20, nesting: 64, output_bytes: 64 << 20, steps: 10_000_000 }
    }

    /// Sets the size of a body with its partials and macros expanded. At most 256 MiB.
    #[must_use]
    pub const fn body_bytes(mut self, bytes: usize) -> Self {
        const MAX: usize = 256 << 20;
        self.body_bytes = if bytes > MAX { MAX } else { bytes };
        self
    }

    /// Sets how deep blocks may nest, and how deep expressions may. At most 96, which is what a
    /// 2 MiB stack holds in a debug build.
    #[must_use]
    pub const fn nesting(mut self, depth: usize) -> Self {
        const MAX: usize = 96;
        self.nesting = if depth > MAX { MAX } else { depth };
        self
    }

    /// Sets the size of the output of one render. Intermediate values count too.
    #[must_use]
    pub const fn output_bytes(mut self, bytes: usize) -> Self {
        self.output_bytes = bytes;
        self
    }

    /// Sets the work of one render. A step is one operation, one turn of a loop, or as much of a
    /// function's work as takes about that long, such as reading 32 bytes.
    #[must_use]
    pub const fn steps(mut self, steps: u64) -> Self {
        self.steps = steps;
        self
    }

    /// How much work lowering a body may take, and likewise typing it. A unit is about one
    /// operation on a small value.
    pub(crate) const fn checking_work(&self) -> usize {
        const LEAST_BODY: usize = 1 << 17;
        2 * if self.body_bytes > LEAST_BODY { self.body_bytes } else { LEAST_BODY }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::new()
    }
}

/// A byte count as people write it: `1 MiB`, `64 KiB`, `100 bytes`.
pub(crate) fn size_in_words(bytes: usize) -> String {
    match bytes {
        0 => "0 bytes".to_owned(),
        _ if bytes.is_multiple_of(1 << 20) => format!("{} MiB", bytes >> 20),
        _ if bytes.is_multiple_of(1 << 10) => format!("{} KiB", bytes >> 10),
        _ => format!("{bytes} bytes"),
    }
}
