//! The command line.

use std::env;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgGroup, Args, Parser, Subcommand, ValueHint};
use clap_complete::Shell;
use typed_prompt::{Catalog, Syntax};

use crate::data::DataFormat;
use crate::failure::{Failure, Result};
use crate::input::{self, DEFAULT_MANIFEST};
use crate::report::Format;

pub const PROGRAM: &str = "typed-prompt";
/// The one user of `serve` without `--users`.
pub const LOCAL_USER: &str = "local";
const DEFAULT_DATA_DIR: &str = ".prompt-studio";
/// No message quotes their values.
const TAKE_A_URL: [&str; 3] = ["--database", "--llm-url", "--script"];

/// Checks overrides, renders prompts and finds drift before a deploy.
#[derive(Parser)]
#[command(
    name = PROGRAM,
    version,
    after_help = "Exit status: 0 fine, 1 findings, 2 wrong use or I/O, 3 the model failed. \
                  `-` is standard input."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

impl Cli {
    pub fn read() -> Result<Self> {
        // Messages quote paths and unexpected arguments, so a URL, which may hold a password, must
        // not get as far as being one.
        let args = Vec::from_iter(env::args_os().map(|arg| arg.to_string_lossy().into_owned()));
        let is_stray = |pair: &[String]| {
            let flags = [pair[0].as_str(), pair[1].split('=').next().unwrap_or_default()];
            pair[1].contains("://") && !flags.iter().any(|flag| TAKE_A_URL.contains(flag))
        };
        match args.windows(2).position(is_stray) {
            None => Ok(Self::parse()),
            Some(at) => Err(Failure::usage(
                format!("argument {} is a URL", at + 1),
                "a database's URL follows `--database`, and a model endpoint's `--llm-url`; nothing else takes one",
            )),
        }
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Check template files, override folders or stored overrides
    Check(Check),
    /// Print the exact text of a prompt
    Render(Render),
    /// Read a model's reply on standard input, and print its value as JSON
    Parse(Parse),
    /// List the prompts
    List(Manifest),
    /// List the fields of a prompt
    Fields(Fields),
    /// Write the default templates as an override folder
    Export(Export),
    /// Compare two manifests, and find the overrides that the change breaks
    Diff(Diff),
    /// Publish the templates of a folder for everyone or for a team
    Publish(Publish),
    /// Remove a user's stored overrides and their history, for good
    Erase(Erase),
    /// Remove old revisions of stored overrides, for good
    Prune(Prune),
    /// Print the Rust structs that an existing template needs
    Scaffold(Scaffold),
    /// Edit overrides in a browser, over REST and over GraphQL
    Serve(Serve),
    /// Run a prompt set against a model, and stream the reply
    #[command(mut_arg("llm_url", |url| url.required(true)))]
    Test(Test),
    /// Run the language server, on standard input and output
    Lsp {
        /// Some clients pass this; it changes nothing
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print a completion script
    Completions {
        /// The shell that will load it
        shell: Shell,
    },
}

#[derive(Args)]
pub struct Manifest {
    /// The application's manifest
    #[arg(long, value_name = "FILE", default_value = DEFAULT_MANIFEST)]
    pub manifest: PathBuf,
    /// Use the ready-made prompts of `agent-prompts` instead of a manifest
    #[arg(long, conflicts_with = "manifest")]
    pub demo: bool,
}

impl Manifest {
    pub fn load(&self) -> Result<Catalog> {
        if !self.demo {
            return input::manifest(&self.manifest);
        }
        let both = agent_prompts::catalog().merge(&agent_prompts::typed::catalog());
        Ok(both.expect("the ready-made prompts have distinct names"))
    }

    /// What messages call it.
    pub fn label(&self) -> String {
        if self.demo { "agent-prompts".to_owned() } else { input::label(&self.manifest) }
    }
}

/// Where a template's fields come from.
#[derive(Args)]
pub struct FieldsFrom {
    #[command(flatten)]
    pub catalog: Manifest,
    /// The prompt that the template is for [default: the file's stem]
    #[arg(long, value_name = "NAME")]
    pub prompt: Option<String>,
    /// Take the fields from a JSON Schema instead of a manifest
    #[arg(long, value_name = "SCHEMA", conflicts_with_all = ["manifest", "demo", "prompt"])]
    pub fields: Option<PathBuf>,
    /// The syntax, with --fields [default: jinja for .j2, .jinja and .jinja2, else angle]
    #[arg(
        long,
        requires = "fields",
        conflicts_with_all = ["manifest", "demo", "prompt"],
        value_parser = syntax()
    )]
    pub syntax: Option<Syntax>,
}

#[derive(Args)]
pub struct Check {
    /// Template files and override folders [default: every default and its partials, as on disk]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Check every row of this store: sqlite:PATH or postgres://...
    #[arg(
        long,
        value_name = "URL",
        conflicts_with_all = ["fields", "prompt", "syntax"]
    )]
    pub database: Option<String>,
    #[command(flatten)]
    pub from: FieldsFrom,
    /// The form of the report
    #[arg(long, default_value = "human")]
    pub format: Format,
}

#[derive(Args)]
pub struct Render {
    /// A template file, or the name of a prompt for its default
    #[arg(value_name = "FILE|NAME")]
    pub template: PathBuf,
    /// The values of the fields, as JSON, YAML or TOML [default: sample data]
    #[arg(long, value_name = "FILE")]
    pub data: Option<PathBuf>,
    /// The format of --data [default: from its extension; json for standard input]
    #[arg(long, value_name = "FORMAT", requires = "data")]
    pub data_format: Option<DataFormat>,
    /// Print chat messages as JSON
    #[arg(long)]
    pub messages: bool,
    /// Print the messages of a request to this API, as JSON
    #[arg(long, value_name = "API", conflicts_with = "messages", ignore_case = true)]
    pub provider: Option<Provider>,
    /// Cut the fields that have `shrink` to fit so many tokens of o200k_base, and list the cuts on
    /// standard error
    #[arg(long, value_name = "TOKENS")]
    pub budget: Option<usize>,
    #[command(flatten)]
    pub from: FieldsFrom,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Provider {
    /// OpenAI's chat completions, and compatible servers
    Openai,
    /// OpenAI's Responses API
    Responses,
    /// Anthropic's Messages API
    Anthropic,
    /// Gemini's generateContent
    Gemini,
}

#[derive(Args)]
#[command(group = ArgGroup::new("what").required(true))]
pub struct Parse {
    /// The JSON Schema of the reply
    #[arg(long, value_name = "FILE", group = "what", conflicts_with_all = ["manifest", "demo"])]
    pub schema: Option<PathBuf>,
    /// The prompt that was answered; it must have `reply = Type`
    #[arg(long, value_name = "NAME", group = "what")]
    pub prompt: Option<String>,
    #[command(flatten)]
    pub catalog: Manifest,
}

#[derive(Args)]
pub struct Fields {
    /// The prompt
    pub name: String,
    /// Print a JSON Schema for its data
    #[arg(long)]
    pub json_schema: bool,
    #[command(flatten)]
    pub catalog: Manifest,
}

#[derive(Args)]
pub struct Export {
    /// The folder, created if it is missing
    #[arg(value_hint = ValueHint::DirPath)]
    pub dir: PathBuf,
    /// Replace the overrides that are there
    #[arg(long)]
    pub force: bool,
    #[command(flatten)]
    pub catalog: Manifest,
}

#[derive(Args)]
pub struct Diff {
    /// The manifest of the release that runs now
    pub old: PathBuf,
    /// The manifest of the next release
    pub new: PathBuf,
    /// Check this override folder against both; may be repeated
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub overrides: Vec<PathBuf>,
    /// Check every row of this store against both: sqlite:PATH or postgres://...
    #[arg(long, value_name = "URL")]
    pub database: Option<String>,
    /// The form of the report
    #[arg(long, default_value = "human")]
    pub format: Format,
}

#[derive(Args)]
pub struct Publish {
    /// An override folder; nothing is published unless all of it passes the check
    #[arg(value_hint = ValueHint::DirPath)]
    pub dir: PathBuf,
    /// The application's store: sqlite:PATH or postgres://...
    #[arg(long, value_name = "URL")]
    pub database: String,
    /// Publish for this team [default: for everyone]
    #[arg(long, value_name = "ID")]
    pub team: Option<String>,
    /// The share of users; 0 saves drafts, and undoes their rollouts
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u8).range(..=100))]
    pub percent: u8,
    /// Who the history names
    #[arg(long, value_name = "NAME", default_value = PROGRAM)]
    pub author: String,
    #[command(flatten)]
    pub catalog: Manifest,
}

#[derive(Args)]
pub struct Erase {
    /// The user's id
    pub user: String,
    /// The application's store: sqlite:PATH or postgres://...
    #[arg(long, value_name = "URL")]
    pub database: String,
}

#[derive(Args)]
pub struct Prune {
    /// Keep so many of each override's newest revisions, however old
    #[arg(long, value_name = "COUNT", value_parser = at_least_one)]
    pub keep: u64,
    /// Keep every revision of so many days
    #[arg(long, value_name = "DAYS")]
    pub older_than: u32,
    /// The application's store: sqlite:PATH or postgres://...
    #[arg(long, value_name = "URL")]
    pub database: String,
}

#[derive(Args)]
pub struct Scaffold {
    /// The template, as a path from the folder of the crate's Cargo.toml
    pub file: PathBuf,
    /// Its syntax [default: from its extension, else from its tags]
    #[arg(long, value_parser = syntax())]
    pub syntax: Option<Syntax>,
    /// The name of the struct [default: the file's stem]
    #[arg(long, value_name = "TYPE")]
    pub name: Option<String>,
}

/// What `serve` and `test` share, so that a set runs the same in both.
#[derive(Args)]
pub struct Studio {
    #[command(flatten)]
    pub catalog: Manifest,
    /// The folder of the prompt sets and the SQLite database
    #[arg(long, value_name = "DIR", default_value = DEFAULT_DATA_DIR, value_hint = ValueHint::DirPath)]
    pub data_dir: PathBuf,
    /// Use this store of overrides instead: sqlite:PATH or postgres://...
    #[arg(long, value_name = "URL")]
    pub database: Option<String>,
    /// The operator's override folder
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub overrides: Option<PathBuf>,
    /// An OpenAI-compatible API, like http://127.0.0.1:11434/v1; its key is in TYPED_PROMPT_LLM_KEY
    #[arg(long, value_name = "URL")]
    pub llm_url: Option<String>,
    /// How long a reply may take to begin, or stand still [default: 120]
    #[arg(long, value_name = "SECONDS", requires = "llm_url")]
    pub llm_timeout: Option<u64>,
    /// A JSON list of the tools that sets may offer to the model
    #[arg(long, value_name = "FILE")]
    pub tools: Option<PathBuf>,
}

#[derive(Args)]
pub struct Test {
    /// The name of a set in the data directory, or a set's file
    #[arg(value_name = "NAME|FILE")]
    pub set: PathBuf,
    /// Use this model instead of the set's
    #[arg(long, value_name = "ID")]
    pub model: Option<String>,
    /// Use this test script instead of the set's
    #[arg(long, value_name = "TEXT")]
    pub script: Option<String>,
    /// The user whose sets and overrides these are
    #[arg(long, value_name = "ID", default_value = LOCAL_USER)]
    pub user: String,
    /// That user's team
    #[arg(long, value_name = "ID")]
    pub team: Option<String>,
    #[command(flatten)]
    pub studio: Studio,
}

#[derive(Args)]
pub struct Serve {
    #[command(flatten)]
    pub studio: Studio,
    /// The address or name to listen on
    #[arg(long, default_value = "127.0.0.1")]
    pub host: String,
    /// The port; 0 for any free one
    #[arg(long, default_value_t = 7878)]
    pub port: u16,
    /// A further name that browsers or a proxy reach the studio by; may be repeated
    #[arg(long, value_name = "NAME")]
    pub allow_host: Vec<String>,
    /// A JSON list of {"id", "token", "privileges", "team"} [default: one user, with a random token]
    #[arg(long, value_name = "FILE")]
    pub users: Option<PathBuf>,
}

fn syntax() -> impl TypedValueParser<Value = Syntax> {
    const ALL: [Syntax; 3] = [Syntax::Angle, Syntax::Go, Syntax::Jinja];
    PossibleValuesParser::new(ALL.map(Syntax::as_str)).try_map(|name| {
        ALL.into_iter().find(|known| known.as_str() == name).ok_or("no such syntax")
    })
}

fn at_least_one(text: &str) -> std::result::Result<u64, &'static str> {
    let count = text.parse().ok().filter(|&count| count > 0);
    count.ok_or("give a number from 1 up, since the newest revision always stays")
}
