//! Removing history for good.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use crate::database::{number, text, time};
use crate::error::{Error, Result};
use crate::keys::{check_id, lock};
use crate::store::Store;

/// Stands for an erased user as the author of other owners' rows.
const ERASED: &str = "(erased)";
const PRUNING_LOCK: i64 = i64::from_be_bytes(*b"promptrm");

const ANONYMIZE: [&str; 4] = [
    "UPDATE prompt_store_overrides SET author = $2 WHERE author = $1",
    "UPDATE prompt_store_revisions SET author = $2 WHERE author = $1",
    "UPDATE prompt_store_published SET author = $2 WHERE author = $1",
    "UPDATE prompt_store_publications SET author = $2 WHERE author = $1",
];

impl Store {
    /// Removes a user's overrides and their whole history, and returns the number of revisions.
    ///
    /// What they wrote or published for others stays, with `(erased)` as its author.
    ///
    /// # Errors
    /// [`ErrorKind::ReadOnly`](crate::ErrorKind::ReadOnly).
    pub async fn erase_user(&self, user: &str) -> Result<u64, Error> {
        check_id("user id", user)?;
        let mut transaction = self.database.begin(lock(user)).await?;
        let params = [text(user), text(ERASED)];
        let sql = "DELETE FROM prompt_store_overrides WHERE user_id = $1";
        transaction.execute(sql, &params[..1]).await?;
        let sql = "DELETE FROM prompt_store_revisions WHERE user_id = $1";
        let revisions = transaction.execute(sql, &params[..1]).await?;
        for sql in ANONYMIZE {
            transaction.execute(sql, &params).await?;
        }
        transaction.commit().await?;
        tracing::info!(revisions, "erased a user's prompt overrides");
        Ok(revisions)
    }

    /// Removes each revision that is older than `older_than` and not among the `keep` newest of its
    /// override, and returns their number.
    ///
    /// The newest revision and those that are published always stay, so no run changes.
    ///
    /// # Errors
    /// [`ErrorKind::ReadOnly`](crate::ErrorKind::ReadOnly).
    pub async fn prune_history(&self, keep: u64, older_than: Duration) -> Result<u64, Error> {
        let before = SystemTime::now().checked_sub(older_than).unwrap_or(UNIX_EPOCH);
        let mut transaction = self.database.begin(PRUNING_LOCK).await?;
        let sql = "DELETE FROM prompt_store_revisions AS r WHERE r.created_at < $1 \
                   AND r.revision <= (SELECT max(n.revision) FROM prompt_store_revisions n \
                       WHERE n.user_id = r.user_id AND n.prompt_key = r.prompt_key) - $2 \
                   AND NOT EXISTS (SELECT 1 FROM prompt_store_published p \
                       WHERE p.owner = r.user_id AND p.prompt_key = r.prompt_key \
                       AND p.revision = r.revision)";
        let revisions = transaction.execute(sql, &[time(before), number(keep.max(1))]).await?;
        let sql = "DELETE FROM prompt_store_publications AS p WHERE NOT EXISTS ( \
                       SELECT 1 FROM prompt_store_revisions r WHERE r.user_id = p.owner \
                       AND r.prompt_key = p.prompt_key AND r.revision = p.revision)";
        transaction.execute(sql, &[]).await?;
        transaction.commit().await?;
        tracing::info!(revisions, "pruned the history of prompt overrides");
        Ok(revisions)
    }
}
