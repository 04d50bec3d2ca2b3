//! GitHub Actions' workflow commands.

use crate::terminal::visible;

/// One annotation. `level` is `error`, `warning` or `notice`.
pub fn annotation(level: &str, properties: &[(&str, String)], lines: &[&str]) -> String {
    let property = |(key, value): &(&str, String)| {
        format!("{key}={}", escape(value).replace(':', "%3A").replace(',', "%2C"))
    };
    let properties = Vec::from_iter(properties.iter().map(property)).join(",");
    format!("::{level} {properties}::{}\n", escape(&lines.join("\n")))
}

fn escape(text: &str) -> String {
    visible(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
}
