//! From a URL to connection options. No message quotes the URL, which may hold a password.

use sqlx::postgres::PgConnectOptions;
use sqlx::sqlite::SqliteConnectOptions;

use crate::error::{Error, ErrorKind, Result};

pub(super) enum Target {
    SqliteFile(SqliteConnectOptions),
    SqliteMemory(SqliteConnectOptions),
    Postgres(PgConnectOptions),
}

impl Target {
    pub fn parse(url: &str) -> Result<Self> {
        if url.contains('\0') || url.contains("%00") {
            return Err(invalid("it has a NUL character"));
        }
        match url.split_once(':') {
            Some(("sqlite", rest)) => Self::sqlite(url, rest),
            Some(("postgres" | "postgresql", rest)) => Self::postgres(url, rest),
            _ => Err(invalid("it starts with neither `sqlite:` nor `postgres://`")),
        }
    }

    fn sqlite(url: &str, rest: &str) -> Result<Self> {
        let rest = rest.strip_prefix("//").unwrap_or(rest);
        let (path, query) = rest.split_once('?').unwrap_or((rest, ""));
        if path.is_empty() {
            return Err(invalid("it names no file"));
        }
        if path.split_once('@').is_some_and(|(user, _)| has_password(user)) {
            return Err(invalid("SQLite takes no user or password"));
        }
        let options: SqliteConnectOptions = url.parse().map_err(invalid)?;
        if path == ":memory:" || query.split('&').any(|pair| pair == "mode=memory") {
            return Ok(Self::SqliteMemory(options));
        }
        Ok(Self::SqliteFile(options))
    }

    fn postgres(url: &str, rest: &str) -> Result<Self> {
        let Some(rest) = rest.strip_prefix("//") else {
            return Err(invalid("`//` must follow `postgres:`"));
        };
        // A bare `/`, `?` or `#` in a password would make its halves the port and the database's
        // name, which messages show.
        if rest.find(['/', '?', '#']).is_some_and(|end| rest[end..].contains('@')) {
            return Err(invalid(
                "an `@` follows the host, so percent-encode the `/`, `?`, `#` and `@` in its parts",
            ));
        }
        url.parse().map(Self::Postgres).map_err(invalid)
    }

    pub fn label(&self) -> String {
        match self {
            Self::SqliteFile(options) => {
                format!("the SQLite database `{}`", options.get_filename().display())
            }
            Self::SqliteMemory(_) => "the SQLite database in memory".to_owned(),
            Self::Postgres(options) => {
                let name = options.get_database().unwrap_or(options.get_username());
                let host = match options.get_socket() {
                    Some(folder) => folder.display().to_string(),
                    None => options.get_host().to_owned(),
                };
                format!("the PostgreSQL database `{name}` at {host}:{}", options.get_port())
            }
        }
    }
}

/// Whether this is `user:password`, and not the start of a path such as `C:\data`.
fn has_password(text: &str) -> bool {
    text.split_once(':').is_some_and(|(user, password)| {
        !user.contains(['/', '\\']) && !password.starts_with(['/', '\\'])
    })
}

fn invalid(cause: impl std::fmt::Display) -> Error {
    let fix = "write `sqlite:PATH` or `postgres://USER:PASSWORD@HOST:PORT/DATABASE`";
    Error::new(ErrorKind::InvalidUrl, format!("the database URL is not valid: {cause}; {fix}"))
}
