//! All that a prompt declares, apart from its data. Shapes and declarations refer to each other, so
//! they are defined together.

pub use super::shape::{Code, Function, MAX_PARAMETERS, Parameter, PromptVariant, Spec};
pub use crate::base::options::Overridable;
