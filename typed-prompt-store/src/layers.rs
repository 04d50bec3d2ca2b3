//! Reading all the stored layers of a run in one statement, and so from one moment.
//!
//! Many users share what is published. A process keeps each owner's live rows with their version,
//! and the statement sends those rows only if the version has moved.

use std::sync::{Arc, OnceLock};

use typed_prompt::Layer;

use crate::audience::{EVERYONE, Ids};
use crate::cache::{Bounded, bounded};
use crate::content::Content;
use crate::database::{Database, Param, Record, number, text};
use crate::error::Result;

macro_rules! own_rows {
    () => {
        "SELECT CAST(NULL AS BIGINT) AS version, CAST(NULL AS TEXT) AS owner, prompt, prompt_key, \
                revision, CAST(NULL AS BIGINT) AS percent, syntax, default_hash, body \
         FROM prompt_store_overrides WHERE user_id = $1"
    };
}

/// Each owner that has ever published gives at least one record, which has its version.
const ALL_ROWS: &str = concat!(
    own_rows!(),
    " UNION ALL \
     SELECT v.version, v.owner, p.prompt, p.prompt_key, p.revision, p.percent, p.syntax, \
            p.default_hash, p.body \
     FROM prompt_store_versions v LEFT JOIN prompt_store_published p \
         ON p.owner = CASE WHEN v.version <> CASE v.owner WHEN $2 THEN $3 ELSE $5 END THEN v.owner END \
     WHERE v.owner IN ($2, $4)"
);

/// As much of a row as a run needs.
pub(crate) struct Entry {
    pub prompt: String,
    pub key: String,
    pub revision: u64,
    pub percent: u8,
    pub content: Arc<Content>,
    /// Of the body, once a row above this one is compared with it.
    pub hash: OnceLock<String>,
}

impl Entry {
    fn read(record: &Record<'_>) -> Result<Self> {
        Ok(Self {
            prompt: record.get("prompt")?,
            key: record.get("prompt_key")?,
            revision: record.number("revision")?,
            percent: record.percent()?.unwrap_or(100),
            content: Arc::new(Content::read(record)?),
            hash: OnceLock::new(),
        })
    }
}

/// One owner's rows, by prompt and then from the least percentage.
#[derive(Default)]
pub(crate) struct Rows {
    version: u64,
    pub entries: Vec<Entry>,
}

impl Rows {
    fn sorted(mut self) -> Arc<Self> {
        self.entries.sort_by(|a, b| (&a.key, a.percent).cmp(&(&b.key, b.percent)));
        self.entries.shrink_to_fit();
        Arc::new(self)
    }

    fn held_bytes(&self) -> u64 {
        /// The cache's own slot, with room to spare.
        const SLOT: usize = 1024;
        /// The two hashes and the syntax of an entry, with their `Content`.
        const SMALL_PARTS: usize = 256;
        let texts = self.entries.iter().map(|Entry { prompt, key, content, .. }| {
            SMALL_PARTS + prompt.capacity() + key.capacity() + content.body.capacity()
        });
        (SLOT + self.entries.capacity() * size_of::<Entry>() + texts.sum::<usize>()) as u64
    }
}

/// What is published, by owner.
pub(crate) struct Layers(Bounded<String, Arc<Rows>>);

impl Layers {
    pub fn new(bytes: usize) -> Self {
        Self(bounded(bytes))
    }

    /// From the lowest layer to the highest.
    pub async fn read(
        &self,
        database: &Database,
        audience: Ids<'_>,
    ) -> Result<[(Layer, Arc<Rows>); 3]> {
        audience.owner()?;
        let owners = [EVERYONE.to_owned(), audience.team_owner().unwrap_or_default()];
        let mut known = owners.each_ref().map(|owner| self.0.get(owner).unwrap_or_default().0);
        let params = [
            Param::Text(audience.user),
            text(&owners[0]),
            number(known[0].version),
            text(&owners[1]),
            number(known[1].version),
        ];
        let records = match database.can_publish().await? {
            true => database.fetch(ALL_ROWS, &params).await?,
            false => database.fetch(own_rows!(), &params[..1]).await?,
        };
        let (mut own, mut found) = (Rows::default(), <[Rows; 2]>::default());
        for record in &records {
            let Some(version) = record.optional_number("version")? else {
                own.entries.push(Entry::read(record)?);
                continue;
            };
            let rows = &mut found[usize::from(record.get::<String>("owner")? != EVERYONE)];
            rows.version = version;
            rows.entries.extend(record.percent()?.map(|_| Entry::read(record)).transpose()?);
        }
        for ((owner, known), found) in owners.into_iter().zip(&mut known).zip(found) {
            if found.version != known.version {
                *known = found.sorted();
                self.0.insert(owner, (Arc::clone(known), known.held_bytes()));
            }
        }
        let [everyone, team] = known;
        Ok([(Layer::Everyone, everyone), (Layer::Team, team), (Layer::User, own.sorted())])
    }
}
