//! The field `reply_format` of a prompt that has a typed reply.
//!
//! Its text follows from the reply's type, so data need not give it. The text is the field's
//! example, which a manifest keeps, and its default.

use super::model::Types;

impl Types {
    /// `format` is `None` if the field has its example already.
    pub(super) fn settle_reply_format(&mut self, format: Option<&str>) {
        if let Some(field) = self.definitions[0].fields.iter_mut().find(|f| f.key == "replyformat")
        {
            field.example = format.map(Into::into).or(field.example.take());
            field.default = field.example.clone().map(|format| (format, false));
        }
    }
}
