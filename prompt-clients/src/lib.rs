//! Converts typed-prompt's [`Messages`](typed_prompt::Messages) to and from the messages of client
//! libraries.
//!
//! | Feature | Module | Client |
//! |---|---|---|
//! | `rig-0_44` | `rig_0_44` | rig-core 0.44 |
//! | `genai-0_7` | `genai_0_7` | genai 0.7 |
//! | `async-openai-0_43` | `async_openai_0_43` | async-openai 0.43, chat completions |
//!
//! Each module has `from_client` and `to_client`. A history that is read from a client and written
//! back to it is unchanged, reasoning and signatures included. What was read from elsewhere arrives
//! without its opaque blocks.

#[cfg(feature = "async-openai-0_43")]
pub mod async_openai_0_43;
#[cfg(any(feature = "genai-0_7", feature = "rig-0_44"))]
mod convert;
#[cfg(feature = "genai-0_7")]
pub mod genai_0_7;
#[cfg(feature = "rig-0_44")]
pub mod rig_0_44;
