//! Making outside text safe to show in a message.

/// Template text made fit to quote in a message: one short line with no control characters.
pub fn quoted(text: &str) -> String {
    const MAX_CHARS: usize = 60;
    let mut chars = text.chars().map(visible);
    let mut short: String = chars.by_ref().take(MAX_CHARS).collect();
    if chars.next().is_some() {
        short.push('…');
    }
    short
}

/// Text without control characters. A name from a manifest or a schema can hold any.
pub(crate) fn harmless(text: String) -> String {
    if text.chars().all(|c| visible(c) == c) {
        return text;
    }
    text.chars().map(visible).collect()
}

/// Keeps escape sequences and direction overrides in a template out of terminals and logs.
pub fn visible(c: char) -> char {
    match c {
        '\t' | '\n' => ' ',
        '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => '\u{FFFD}',
        _ if c.is_control() => '\u{FFFD}',
        _ => c,
    }
}
