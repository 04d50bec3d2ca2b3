//! All rows, a page at a time.

use crate::database::{number, text};
use crate::error::Error;
use crate::row::{Row, select_published, select_rows};
use crate::store::Store;

const PAGE_ROWS: u64 = 64;

const USERS: &str = select_rows!(
    "WHERE (o.user_id, o.prompt_key) > ($1, $2) ORDER BY o.user_id, o.prompt_key LIMIT $3"
);
const PUBLISHED: &str = select_published!(
    "WHERE (p.owner, p.prompt_key, p.percent) > ($1, $2, $4) \
     ORDER BY p.owner, p.prompt_key, p.percent LIMIT $3"
);
const DRAFTS: &str = select_rows!(
    "WHERE (o.user_id, o.prompt_key) > ($1, $2) AND o.user_id < ' ' AND NOT EXISTS ( \
         SELECT 1 FROM prompt_store_published p \
         WHERE p.owner = o.user_id AND p.prompt_key = o.prompt_key AND p.revision = o.revision) \
     ORDER BY o.user_id, o.prompt_key LIMIT $3"
);

/// A walk over rows, from [`Store::scan`] or [`Store::scan_shared`].
#[derive(Debug)]
pub struct Scan {
    store: Store,
    part: Part,
    /// The owner, prompt key and percentage of the last row returned.
    after: (String, String, u8),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Part {
    Users,
    Published,
    Drafts,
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
        // No user id sorts before a space, and every other owner does.
        Scan { store: self.clone(), part: Part::Users, after: (" ".to_owned(), String::new(), 0) }
    }

    /// Walks over all that is published, for everyone and for each team, and then over the drafts
    /// that are not.
    pub fn scan_shared(&self) -> Scan {
        Scan { store: self.clone(), part: Part::Published, after: Default::default() }
    }
}

impl Scan {
    /// The next few rows, or `None` after the last.
    ///
    /// No lock is held between pages. A row that exists throughout the scan comes exactly once.
    pub async fn next_page(&mut self) -> Result<Option<Vec<Row>>, Error> {
        if self.part != Part::Users && !self.store.database.can_publish().await? {
            return Ok(None);
        }
        loop {
            let (owner, key, percent) = &self.after;
            let params = [text(owner), text(key), number(PAGE_ROWS), number((*percent).into())];
            let (sql, params) = match self.part {
                Part::Users => (USERS, &params[..3]),
                Part::Published => (PUBLISHED, &params[..]),
                Part::Drafts => (DRAFTS, &params[..3]),
            };
            let records = self.store.database.fetch(sql, params).await?;
            match (records.last(), self.part) {
                (Some(last), _) => {
                    let page = records.iter().map(Row::read).collect::<Result<_, _>>()?;
                    let percent = last.percent()?.unwrap_or_default();
                    self.after = (last.get("user_id")?, last.get("prompt_key")?, percent);
                    return Ok(Some(page));
                }
                (None, Part::Published) => {
                    (self.part, self.after) = (Part::Drafts, Default::default())
                }
                (None, _) => return Ok(None),
            }
        }
    }
}
