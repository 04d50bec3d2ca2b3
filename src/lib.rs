//! LLM prompts as structs. The build checks each template against its struct, and a replacement
//! template meets the same check at run time.
//!
//! ```
//! use typed_prompt::{Prompt, PromptData};
//!
//! #[derive(PromptData)]
//! struct Task {
//!     title: String,
//! }
//!
//! #[derive(Prompt)]
//! #[prompt(source = "Goal: <<.Goal>><<range .Tasks>>\n- <<.Title>><<end>>")]
//! struct Plan<'a> {
//!     goal: &'a str,
//!     tasks: &'a [Task],
//! }
//!
//! let plan = Plan { goal: "ship", tasks: &[Task { title: "test".into() }] };
//! assert_eq!(plan.render(), "Goal: ship\n- test");
//!
//! let custom = Plan::validate("<<upper .Goal>> in <<len .Tasks>> step")?;
//! assert_eq!(custom.render(&plan)?, "SHIP in 1 step");
//!
//! let error = Plan::validate("<<range .Tasks>><<.Titel>><<end>>").unwrap_err();
//! assert_eq!(error.diagnostics()[0].help(), Some("did you mean `Title`?"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Trust model
//!
//! - **A compiled template** is your code, and runs without limits.
//! - **An override** may be hostile. It reads every field that is not `skip`ped and nothing else:
//!   no file, no method, no environment. Its size, depth, output and work are bounded by
//!   [`Limits`].
//! - **Values** are data. They are never escaped or parsed again, and no text starts a message.
//!   [`Untrusted`] marks what others wrote.
//!
//! The attributes are listed at [`Prompt`](trait@Prompt). The manual is in the repository's `docs`
//! folder.

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;
#[doc(hidden)]
#[path = "tooling.rs"]
pub mod __tooling;
mod budget;
mod capacity;
mod catalog;
mod dynamic;
mod overrides;
mod prompt;

#[cfg(feature = "tiktoken")]
pub use budget::Tokenizer;
pub use budget::{Budget, FitError, Fitted};
pub use catalog::{Catalog, DuplicateName};
#[cfg(feature = "json")]
pub use dynamic::DynamicError;
pub use dynamic::{DynamicPrompt, DynamicTemplate};
pub use overrides::{
    Layer, Notice, NoticeKind, Origin, Overrides, OverridesBuilder, OverridesError, Prompter,
};
pub use prompt::{Prompt, Template};
pub use prompt_core::base::diagnostic::{Diagnostic, DiagnosticKind, RenderError, ValidationError};
pub use prompt_core::base::limits::Limits;
pub use prompt_core::base::options::Syntax;
#[cfg(feature = "json")]
pub use prompt_core::dynamic::{DataError, DataMistake};
pub use prompt_core::dynamic::{FieldInfo, FunctionInfo};
pub use prompt_core::runtime::cut::Cut;
pub use prompt_core::runtime::data::{PromptData, Untrusted};
#[cfg(feature = "json")]
pub use prompt_core::runtime::message::{
    AnthropicMessages, GeminiMessages, HistoryError, OpenAiMessages, ResponsesMessages,
};
pub use prompt_core::runtime::message::{
    Media, Message, Messages, Opaque, Part, Provider, Role, ToolCall, ToolResult,
};
pub use prompt_core::types::spec::Overridable;
pub use prompt_macros::{Prompt, PromptData, functions};
#[cfg(feature = "reply")]
#[doc(inline)]
pub use prompt_reply as reply;
/// For a field or parameter of type `Value`, in a crate that does not depend on serde_json itself.
#[cfg(feature = "json")]
#[doc(no_inline)]
pub use serde_json;
