//! From a URL to connection options. No message quotes the URL, which may hold a password.

use sqlx::postgres::PgConnectOptions;
use sqlx::sqlite::SqliteConnectOptions;

use crate::error::{Error, ErrorKind, Result};

/// What sqlx reads from the query of a PostgreSQL URL, beside `options[NAME]`.
const POSTGRES_PARAMETERS: &str = "application_name dbname host hostaddr options password port \
    ssl-ca ssl-cert ssl-key ssl-mode ssl-root-cert sslcert sslkey sslmode sslrootcert \
    statement-cache-capacity user";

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
            Some(("postgres" | "postgresql", rest)) => Self::postgres(rest),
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

    fn postgres(rest: &str) -> Result<Self> {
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
        let (address, query) = rest.split_once('?').unwrap_or((rest, ""));
        let pairs = Vec::from_iter(query.split('&').filter(|pair| is_parameter(pair)));
        let address = match pairs.iter().any(|pair| pair.starts_with("host=")) {
            true => with_some_host(address),
            false => address.to_owned(),
        };
        let url = format!("postgres://{address}?{}", pairs.join("&"));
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

/// sqlx would pass over any other too, but log its value, which may be a secret like `sslpassword`.
fn is_parameter(pair: &str) -> bool {
    let key = pair.split('=').next().unwrap_or_default();
    let is_known = POSTGRES_PARAMETERS.split(' ').any(|known| known == key)
        || ["options[", "options%5B", "options%5b"].iter().any(|start| key.starts_with(start));
    if !is_known && !pair.is_empty() {
        tracing::warn!(key, "ignored an unknown parameter of the database URL");
    }
    is_known
}

/// libpq reads `user@:5432/name?host=/folder`, but a URL with a user or a port must have a host.
/// The query's then replaces it.
fn with_some_host(address: &str) -> String {
    let (user, rest) = address.split_at(address.rfind('@').map_or(0, |at| at + 1));
    let host = if rest.is_empty() || rest.starts_with([':', '/']) { "localhost" } else { "" };
    format!("{user}{host}{rest}")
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
