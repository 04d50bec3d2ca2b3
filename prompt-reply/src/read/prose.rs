//! The text round an answer: brackets, reasoning blocks and code fences.

const REASONING_TAGS: [&str; 6] =
    ["think", "thinking", "thought", "reasoning", "reflection", "scratchpad"];
const MAX_TAG_BYTES: usize = "</scratchpad>".len();

#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    /// `{` or `[`.
    Open,
    /// `}` or `]`.
    Close,
    ReasoningStart(&'static str),
    /// Some servers put the opening tag into the prompt, so that the reply has only this one.
    ReasoningEnd(&'static str),
    /// A `<` so near the end that more text could make it a tag.
    Undecided,
}

impl Mark {
    pub fn len(self) -> usize {
        match self {
            Self::ReasoningStart(tag) => tag.len() + "<>".len(),
            Self::ReasoningEnd(tag) => tag.len() + "</>".len(),
            _ => 1,
        }
    }
}

/// The first mark at or after `from`, and its offset.
pub fn next_mark(text: &str, from: usize) -> Option<(usize, Mark)> {
    let bytes = text.as_bytes();
    (from..bytes.len()).find_map(|at| match bytes[at] {
        b'{' | b'[' => Some((at, Mark::Open)),
        b'}' | b']' => Some((at, Mark::Close)),
        b'<' => Some((at, tag(&bytes[at + 1..bytes.len().min(at + MAX_TAG_BYTES)])?)),
        _ => None,
    })
}

/// Reads what follows a `<`.
fn tag(after: &[u8]) -> Option<Mark> {
    let name = after.strip_prefix(b"/").unwrap_or(after);
    let Some(length) = name.iter().position(|byte| !byte.is_ascii_alphabetic()) else {
        return (after.len() < MAX_TAG_BYTES - 1).then_some(Mark::Undecided);
    };
    let is_named = |tag: &&str| name[..length].eq_ignore_ascii_case(tag.as_bytes());
    let tag = REASONING_TAGS.into_iter().find(is_named).filter(|_| name[length] == b'>')?;
    Some(if after[0] == b'/' { Mark::ReasoningEnd(tag) } else { Mark::ReasoningStart(tag) })
}

/// The offset after the closing tag; or else where to search on from, once there is more text.
pub fn end_of_reasoning(text: &str, mut from: usize, tag: &'static str) -> Result<usize, usize> {
    while let Some((at, mark)) = next_mark(text, from) {
        from = at + mark.len();
        match mark {
            Mark::ReasoningEnd(closed) if closed == tag => return Ok(from),
            Mark::Undecided => return Err(at),
            _ => {}
        }
    }
    Err(text.len())
}

/// What is inside the code fence or the `<answer>` tags, if the text is that and no more.
pub fn without_fence(text: &str) -> &str {
    let tagged = text.strip_prefix("<answer>").and_then(|rest| rest.strip_suffix("</answer>"));
    let text = tagged.map_or(text, str::trim);
    let inside = text.strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    let Some(inside) = inside.filter(|inside| !inside.contains("```")) else { return text };
    match inside.trim_end().split_once('\n') {
        Some((language, code)) if !language.trim().contains(' ') => code.trim(),
        _ => inside.trim(),
    }
}
