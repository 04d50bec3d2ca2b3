//! The pairing of tool calls and results, which is checked both on reading and on writing.

use foldhash::HashMap;

use super::error::Written;
use super::node::quoted;
use crate::runtime::message::model::{Message, Role};
use crate::runtime::message::part::Part;

/// The calls of the latest assistant turn that made any. They may be open at the end of the
/// messages, since that is where the application answers them.
#[derive(Default)]
pub(super) struct Calls {
    by_id: HashMap<String, Call>,
    open: usize,
}

pub(super) struct Call {
    pub position: usize,
    pub name: String,
    is_open: bool,
}

impl Calls {
    pub fn get(&self, id: &str) -> Option<&Call> {
        self.by_id.get(id)
    }

    /// The id of the first unanswered call of a tool that `is_wanted`.
    pub fn first_open(&self, is_wanted: impl Fn(&str) -> bool) -> Option<&str> {
        let open = self.by_id.iter().filter(|(_, call)| call.is_open && is_wanted(&call.name));
        open.min_by_key(|(_, call)| call.position).map(|(id, _)| id.as_str())
    }

    pub fn note_message(&mut self, message: &Message) -> Written<()> {
        message.parts().iter().try_for_each(|part| self.note_part(message.role, part))?;
        self.end_message(message.role, message.parts())
    }

    pub fn note_part(&mut self, role: Role, part: &Part) -> Written<()> {
        match (part, role) {
            (Part::ToolCall(call), Role::Assistant) => {
                if self.open < self.by_id.len() {
                    self.require_answers()?;
                    self.by_id = HashMap::default();
                }
                let new = Call { position: self.open, name: call.name().into(), is_open: true };
                if self.by_id.insert(call.id().into(), new).is_some() {
                    return Err(format!("two calls have the id {}", quoted(call.id())));
                }
                self.open += 1;
            }
            (Part::ToolResult(result), Role::User) => {
                let id = || quoted(result.call_id());
                let Some(call) = self.by_id.get_mut(result.call_id()) else {
                    let help = "a result must follow the assistant turn that made its call";
                    return Err(format!("the result for {} has no call; {help}", id()));
                };
                if !std::mem::take(&mut call.is_open) {
                    return Err(format!("the call {} already has a result", id()));
                }
                self.open -= 1;
            }
            (Part::ToolCall(_), _) => return Err("only the assistant can call a tool".into()),
            (Part::ToolResult(_), _) => return Err("a result belongs in a user message".into()),
            _ => {}
        }
        Ok(())
    }

    /// Refuses a message that goes on with the conversation while a call is open.
    pub fn end_message(&self, role: Role, parts: &[Part]) -> Written<()> {
        let goes_on = match role {
            Role::Assistant => self.open < self.by_id.len(),
            _ => parts.iter().any(|part| matches!(part, Part::Text(_) | Part::Media(_))),
        };
        if goes_on { self.require_answers() } else { Ok(()) }
    }

    fn require_answers(&self) -> Written<()> {
        let Some(id) = (self.open > 0).then(|| self.first_open(|_| true)).flatten() else {
            return Ok(());
        };
        Err(format!("the call {} has no result before this; add one, or an error", quoted(id)))
    }
}
