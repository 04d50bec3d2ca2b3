//! A specialist that works on one subtask of a larger job, inside a container.
//!
//! Send [`SpecialistSystem`] and then [`SpecialistQuestion`]. [`ExecutionContext`] is nested in the
//! first.

use typed_prompt::{Prompt, PromptData};

/// The system prompt of a specialist: its field, its container, its rules, and the state of the job.
#[derive(Clone, Copy, Debug, Prompt)]
#[prompt(path = "templates/specialist_system.tmpl", group = "Specialist", trim_blocks)]
pub struct SpecialistSystem<'a> {
    /// Its field.
    #[prompt(example = "database migrations")]
    pub specialty: &'a str,
    /// Where its commands run.
    pub container: Container<'a>,
    /// What its tools are called.
    #[prompt(required)]
    pub tools: ToolNames<'a>,
    /// Whether it can search the team's knowledge graph.
    #[prompt(example = true)]
    pub knowledge_enabled: bool,
    /// Whether it can put a question to the user.
    #[prompt(example = false)]
    pub ask_user_enabled: bool,
    /// The words that start a summary of earlier turns, if the application writes such summaries.
    #[prompt(example = "Summary of earlier work:")]
    pub summary_prefix: Option<&'a str>,
    /// The language of all that the user reads.
    #[prompt(example = "Portuguese")]
    pub language: &'a str,
    /// The state of the job.
    #[prompt(required)]
    pub execution_context: ExecutionContext<'a>,
    /// The current date and time.
    #[prompt(example = "2026-03-14 09:30")]
    pub now: &'a str,
}

/// The user message that gives a specialist its assignment.
#[derive(Clone, Copy, Debug, Prompt)]
#[prompt(path = "templates/specialist_question.tmpl", group = "Specialist", trim_blocks, trim)]
pub struct SpecialistQuestion<'a> {
    /// What the specialist must do or find out.
    #[prompt(required, example = "Add the index without locking the table.")]
    pub question: &'a str,
    /// What the result must show to be accepted.
    #[prompt(example = ["The migration can be rolled back"])]
    pub criteria: &'a [&'a str],
}

/// The state of a job: its tasks and their subtasks, with the current subtask marked.
#[derive(Clone, Copy, Debug, Prompt)]
#[prompt(path = "templates/execution_context.tmpl", group = "Specialist", trim_blocks, trim)]
pub struct ExecutionContext<'a> {
    /// The tasks, oldest first.
    #[prompt(required)]
    pub tasks: &'a [Task<'a>],
    /// The id of the subtask in hand.
    #[prompt(example = 12)]
    pub current_subtask: Option<u64>,
    /// Whether to show every description and result. Otherwise only the current subtask is
    /// described, and results are left out.
    #[prompt(example = false)]
    pub detailed: bool,
}

/// The container in which a specialist's commands run.
#[derive(Clone, Copy, Debug, PromptData)]
pub struct Container<'a> {
    /// Its image.
    #[prompt(example = "postgres:17")]
    pub image: &'a str,
    /// Its working directory.
    #[prompt(example = "/work")]
    pub cwd: &'a str,
    /// The ports that can be reached from outside.
    #[prompt(example = [5432])]
    pub ports: &'a [u16],
    /// The paths of the files that the user supplied.
    #[prompt(example = ["/work/schema.sql"])]
    pub user_files: &'a [&'a str],
}

/// The names under which the application registers a specialist's tools.
#[derive(Clone, Copy, Debug, PromptData)]
pub struct ToolNames<'a> {
    /// Runs a command in the container.
    #[prompt(example = "terminal")]
    pub terminal: &'a str,
    /// Hands in the result, which ends the subtask.
    #[prompt(example = "submit_result")]
    pub result: &'a str,
    /// Searches the knowledge graph. Named only if that is enabled.
    #[prompt(example = "search_knowledge")]
    pub knowledge: &'a str,
    /// Puts a question to the user. Named only if that is enabled.
    #[prompt(example = "ask_user")]
    pub ask_user: &'a str,
}

/// One request of the user's.
#[derive(Clone, Copy, Debug, PromptData)]
pub struct Task<'a> {
    /// Its id.
    #[prompt(example = 3)]
    pub id: u64,
    /// The request, in the user's words.
    #[prompt(example = "Speed up the invoice search.")]
    pub input: &'a str,
    /// How far it has come.
    #[prompt(example = "running")]
    pub status: Status,
    /// Its outcome, once it has one.
    #[prompt(example = "The search uses the new index.")]
    pub result: Option<&'a str>,
    /// Its steps, in order.
    pub subtasks: &'a [Subtask<'a>],
}

/// One step of a task.
#[derive(Clone, Copy, Debug, PromptData)]
pub struct Subtask<'a> {
    /// Its id, which no other subtask of the job has.
    #[prompt(example = 12)]
    pub id: u64,
    /// Its name.
    #[prompt(example = "Add an index")]
    pub title: &'a str,
    /// What it involves.
    #[prompt(example = "Index invoices by customer and date.")]
    pub description: &'a str,
    /// How far it has come.
    #[prompt(example = "running")]
    pub status: Status,
    /// Its outcome, once it has one.
    #[prompt(example = "The index is built.")]
    pub result: Option<&'a str>,
}

/// How far a task or subtask has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PromptData)]
#[prompt(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// Not started.
    Planned,
    /// In progress.
    Running,
    /// Held up until the user answers.
    Waiting,
    /// Done.
    Finished,
    /// Given up.
    Failed,
}
