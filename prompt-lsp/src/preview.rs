//! The messages that a template gives for sample data.

use typed_prompt::__tooling::template;

use crate::answers::File;

impl File<'_> {
    /// A partial shows the whole of the first prompt that uses it.
    pub fn preview(&self) -> String {
        let prompt = self.owners[0].prompt();
        let messages = match self.with_document(&self.owners[0], |document| document.check()) {
            Ok(validated) => template(prompt, validated).messages(&prompt.sample_data()),
            Err(error) => return format!("{error}\n"),
        };
        let messages = match messages {
            Ok(messages) => messages,
            Err(error) => return format!("{error}\n"),
        };
        let blocks = messages.iter().map(|message| {
            let cache = if message.is_cache_breakpoint() { ", cache point" } else { "" };
            format!("[{}{cache}]\n{message}\n", message.role().as_str())
        });
        Vec::from_iter(blocks).join("\n")
    }
}
