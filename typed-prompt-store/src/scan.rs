//! Every user's rows, a page at a time.

use crate::database::{number, text};
use crate::error::Error;
use crate::row::{Row, select_rows};
use crate::store::Store;

const PAGE_ROWS: u64 = 64;

/// A walk over every user's rows, from [`Store::scan`].
#[derive(Debug)]
pub struct Scan {
    store: Store,
    /// The user and prompt key of the last row returned. An empty user id sorts before any other.
    after: (String, String),
}

impl Store {
    /// Walks over every user's rows in flat memory, by user and then by prompt.
    ///
    /// ```
    /// # async fn check(store: typed_prompt_store::Store, catalog: typed_prompt::Catalog)
    /// # -> Result<(), typed_prompt_store::Error> {
    /// let mut scan = store.scan();
    /// while let Some(page) = scan.next_page().await? {
    ///     for row in page {
    ///         let status = row.status(&catalog, typed_prompt::Limits::new());
    ///         println!("{} {} {}", row.user(), row.prompt(), status.as_str());
    ///     }
    /// }
    /// # Ok(())
    /// # }
    /// ```
    pub fn scan(&self) -> Scan {
        Scan { store: self.clone(), after: Default::default() }
    }
}

impl Scan {
    /// The next few rows, or `None` after the last.
    ///
    /// No lock is held between pages. A row that exists throughout the scan comes exactly once.
    pub async fn next_page(&mut self) -> Result<Option<Vec<Row>>, Error> {
        let sql = select_rows!(
            "WHERE (o.user_id, o.prompt_key) > ($1, $2) ORDER BY o.user_id, o.prompt_key LIMIT $3"
        );
        let (user, key) = &self.after;
        let params = [text(user), text(key), number(PAGE_ROWS)];
        let records = self.store.database.fetch(sql, &params).await?;
        let Some(last) = records.last() else { return Ok(None) };
        let page = records.iter().map(Row::read).collect::<Result<_, _>>()?;
        self.after = (last.get("user_id")?, last.get("prompt_key")?);
        Ok(Some(page))
    }
}
