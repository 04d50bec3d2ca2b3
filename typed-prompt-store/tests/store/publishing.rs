//! Overrides for everyone and for a team.

use std::sync::LazyLock;

use tokio::task::JoinSet;
use typed_prompt::{Layer, NoticeKind, Overrides, Prompt, Prompter};
use typed_prompt_store::{Audience, Change, ErrorKind, Row, Store};

use crate::databases::on_each;
use crate::releases::*;

pub static EVERYONE: LazyLock<Audience> = LazyLock::new(Audience::everyone);
static TEAM: LazyLock<Audience> = LazyLock::new(|| Audience::everyone().team("support"));

pub fn shared() -> Change<'static> {
    Change::of(&EVERYONE, "plan", "publisher")
}

pub async fn publish(store: &Store, change: Change<'_>, body: &str, percent: u8) -> u64 {
    let revision = store.save(&first(), change, body).await.unwrap().row().revision();
    store.publish(&first(), change, revision, percent).await.unwrap();
    revision
}

pub async fn text(store: &Store, audience: Audience) -> String {
    store.prompter_for(&first(), audience).await.unwrap().render(&PLAN).unwrap()
}

/// The first letter of what each of 60 users gets.
async fn letters(store: &Store) -> String {
    let mut all = String::new();
    for number in 0..60 {
        all += &text(store, Audience::user(format!("user-{number}"))).await[..1];
    }
    all
}

fn noted(prompter: &Prompter) -> Vec<(Layer, NoticeKind)> {
    prompter.notices().iter().map(|notice| (notice.layer(), notice.kind())).collect()
}

fn shares(live: &[Row]) -> Vec<(u64, u8)> {
    live.iter().map(|row| (row.revision(), row.percent().unwrap())).collect()
}

#[tokio::test]
async fn each_layer_beats_the_one_below_and_a_draft_reaches_no_run() {
    on_each(async |database| {
        // One instance writes and another, which keeps what it has read, serves.
        let (store, server) = (database.open().await, database.open().await);
        let member = || Audience::user(USER).team("support");
        store.save(&first(), shared(), "draft").await.unwrap();
        assert_eq!(text(&server, member()).await, PLAN.render());
        publish(&store, shared(), "all", 100).await;
        store.save(&first(), shared(), "draft").await.unwrap();
        let origin = server.prompter(&first(), USER).await.unwrap().origin::<Plan<'_>>();
        assert_eq!((origin.layer(), origin.revision()), (Layer::Everyone, Some(2)));

        let team = Change::of(&TEAM, "plan", "lead");
        publish(&store, team, "team", 100).await;
        assert_eq!(text(&server, member()).await, "team");
        assert_eq!(text(&server, Audience::user(USER).team("sales")).await, "all");
        save(&store, "own").await;
        assert_eq!(text(&server, member()).await, "own");
        assert_eq!(
            (store.count().await.unwrap(), store.scan().next_page().await.unwrap().unwrap().len()),
            (1, 1)
        );

        for (change, then) in [(plan(), "team"), (team, "all"), (shared(), &PLAN.render())] {
            assert!(store.delete(change).await.unwrap());
            assert_eq!(text(&server, member()).await, then);
        }
    })
    .await;
}

#[tokio::test]
async fn a_rollout_is_raised_undone_and_finished_while_the_others_keep_what_they_had() {
    on_each(async |database| {
        let store = database.open().await;
        let set = async |revision, percent| {
            shares(&store.publish(&first(), shared(), revision, percent).await.unwrap())
        };
        publish(&store, shared(), "a", 100).await;
        publish(&store, shared(), "b", 30).await;
        let at_30 = letters(&store).await;
        assert!((10..26).contains(&at_30.matches('b').count()), "{at_30}");
        assert_eq!(letters(&database.open().await).await, at_30);
        assert_eq!(text(&store, Audience::everyone()).await, "a");

        assert_eq!(set(2, 60).await, [(2, 60), (1, 100)]);
        let at_60 = letters(&store).await;
        assert!(at_60 > at_30 && at_30.bytes().zip(at_60.bytes()).all(|(then, now)| then <= now));
        publish(&store, shared(), "c", 30).await;
        let kept =
            at_30.chars().zip(at_60.chars()).map(|(then, now)| if then == 'b' { 'c' } else { now });
        assert_eq!(letters(&store).await, String::from_iter(kept));
        assert_eq!(set(3, 0).await, [(2, 60), (1, 100)]);
        assert_eq!(letters(&store).await, at_60);
        assert_eq!(set(2, 100).await, [(2, 100)]);

        let restored = store.rollback(&first(), shared(), 1).await.unwrap();
        assert_eq!((restored.row().revision(), letters(&store).await), (4, "a".repeat(60)));
        // It was withdrawn, so it comes back as a draft.
        store.rollback(&first(), shared(), 3).await.unwrap();
        assert_eq!(shares(&store.published(&EVERYONE, None).await.unwrap()), [(4, 100)]);
        let history = store.history_for(&EVERYONE, "plan", Some(5), 3).await.unwrap();
        let percents = history
            .iter()
            .map(|one| Vec::from_iter(one.publications().iter().map(|one| one.percent())));
        assert_eq!(Vec::from_iter(percents), [vec![100], vec![30, 0], vec![30, 60, 100]]);
    })
    .await;
}

#[tokio::test]
async fn what_cannot_be_published_is_refused_and_changes_nothing() {
    on_each(async |database| {
        let store = database.open().await;
        store.save(&first(), shared(), "never published").await.unwrap();
        publish(&store, shared(), "a", 100).await;
        publish(&store, shared(), EDITED, 10).await;
        let cases = [
            (first(), shared(), 1, 100, ErrorKind::Conflict),
            (first(), shared(), 9, 100, ErrorKind::Conflict),
            (first(), shared(), 2, 50, ErrorKind::Conflict),
            (first(), shared().based_on(2), 3, 50, ErrorKind::Conflict),
            (first(), shared().if_percent(5), 3, 50, ErrorKind::Conflict),
            (first(), shared(), 3, 101, ErrorKind::InvalidRollout),
            (first(), plan(), 1, 100, ErrorKind::InvalidRollout),
            (release![FieldRenamed<'_>], shared(), 3, 50, ErrorKind::InvalidBody),
            (release![GoSyntax<'_>], shared(), 3, 50, ErrorKind::SyntaxChanged),
            (release![Renamed], shared(), 3, 50, ErrorKind::UnknownPrompt),
        ];
        for (release, change, revision, percent, kind) in cases {
            let error = store.publish(&release, change, revision, percent).await.unwrap_err();
            assert_eq!(error.kind(), kind, "{error}");
        }
        assert_eq!(
            shares(&store.published(&EVERYONE, Some("plan")).await.unwrap()),
            [(3, 10), (2, 100)]
        );
        let undone = store.publish(&release![FieldRenamed<'_>], shared(), 3, 0).await.unwrap();
        assert_eq!(shares(&undone), [(2, 100)]);

        let nameless = Audience::everyone().team("");
        let cases = [
            (&*EVERYONE, "safety", Some(ErrorKind::Forbidden)),
            (&TEAM, "policy", Some(ErrorKind::Forbidden)),
            (&nameless, "plan", Some(ErrorKind::InvalidId)),
            (&Audience::user("\u{1}everyone"), "plan", Some(ErrorKind::InvalidId)),
            (&EVERYONE, "policy", None),
        ];
        for (audience, prompt, kind) in cases {
            let saved = store.save(&first(), Change::of(audience, prompt, "publisher"), "x").await;
            assert_eq!(saved.err().map(|error| error.kind()), kind, "{prompt}");
        }
    })
    .await;
}

#[tokio::test]
async fn a_release_outdates_breaks_or_locks_a_published_text_as_it_does_a_users() {
    on_each(async |database| {
        let store = database.open().await;
        publish(&store, Change::of(&TEAM, "plan", "lead"), "team", 100).await;
        publish(&store, shared(), EDITED, 100).await;
        let load = async |release: Overrides, audience| {
            store.prompter_for(&release, audience).await.unwrap()
        };

        let reworded = release![Reworded<'_>];
        assert_eq!(
            noted(&load(reworded.clone(), &*EVERYONE).await),
            [(Layer::Everyone, NoticeKind::Outdated)]
        );
        let live = store.published(&EVERYONE, None).await.unwrap();
        assert_eq!(
            live[0].merge(reworded.catalog()).unwrap().body(),
            EDITED.replace("brief", "thorough")
        );

        let broken = load(release![FieldRenamed<'_>], &EVERYONE).await;
        assert_eq!(noted(&broken), [(Layer::Everyone, NoticeKind::Invalid)]);
        assert_eq!(broken.origin::<FieldRenamed<'_>>().layer(), Layer::Default);

        let locked = load(release![Locked<'_>], &TEAM).await;
        assert!(noted(&locked).contains(&(Layer::Team, NoticeKind::Forbidden)));
        assert_eq!(locked.origin::<Locked<'_>>().layer(), Layer::Everyone);
    })
    .await;
}

#[tokio::test]
async fn a_published_change_outdates_a_users_own_until_they_merge_it() {
    on_each(async |database| {
        let (store, overrides, user) = (database.open().await, first(), Audience::user(USER));
        let notices = async |release| noted(&store.prompter(release, USER).await.unwrap());
        save(&store, EDITED).await;
        for word in ["kind", "exact"] {
            publish(&store, shared(), &DEFAULT.replace("brief", word), 100).await;
            assert_eq!(notices(&overrides).await, [(Layer::User, NoticeKind::Outdated)]);
            let inherited = store.inherited(&overrides, &user, Some("plan")).await.unwrap();
            let row = store.get(USER, "plan").await.unwrap().unwrap();
            let merge = row
                .merge_with(overrides.catalog().get("plan").unwrap(), inherited.first())
                .unwrap();
            assert_eq!(merge.body(), EDITED.replace("brief", word));
            save(&store, merge.body()).await;
            assert_eq!(notices(&overrides).await, []);
        }
        // A new default is now the publisher's to merge.
        let reworded = release![Reworded<'_>];
        assert_eq!(notices(&reworded).await, [(Layer::Everyone, NoticeKind::Outdated)]);
        store.delete(shared()).await.unwrap();
        assert_eq!(notices(&overrides).await, [(Layer::User, NoticeKind::Outdated)]);
    })
    .await;
}

#[tokio::test]
async fn an_unedited_copy_of_the_default_follows_what_is_published() {
    on_each(async |database| {
        let (store, overrides) = (database.open().await, first());
        let default = overrides.catalog().get("plan").unwrap().default_body();
        let member = Audience::user(USER).team("support");
        save(&store, default).await;
        publish(&store, Change::of(&TEAM, "plan", "lead"), default, 100).await;
        publish(&store, shared(), "all", 100).await;
        assert_eq!(text(&store, member.clone()).await, "all");
        assert_eq!(store.inherited(&overrides, &member, None).await.unwrap()[0].body(), "all");
        // Saved over a published text, the same words are a choice.
        save(&store, default).await;
        assert_eq!(text(&store, member).await, PLAN.render());
    })
    .await;
}

#[tokio::test]
async fn only_a_finished_rollout_outdates_a_teams_text() {
    on_each(async |database| {
        let store = database.open().await;
        publish(&store, shared(), "first", 100).await;
        publish(&store, Change::of(&TEAM, "plan", "lead"), "team", 100).await;
        for (percent, expected) in [(99, vec![]), (100, vec![(Layer::Team, NoticeKind::Outdated)])]
        {
            publish(&store, shared(), "second", percent).await;
            let member = Audience::user(USER).team("support");
            assert_eq!(noted(&store.prompter_for(&first(), member).await.unwrap()), expected);
        }
    })
    .await;
}

#[tokio::test]
async fn a_variant_is_published_under_its_own_name() {
    #[derive(Prompt)]
    #[prompt(source = "Hello.", variant(name = "de", source = "Hallo."))]
    struct Greeting;
    on_each(async |database| {
        let (store, overrides) = (database.open().await, release![Greeting]);
        let change = Change::of(&EVERYONE, "greeting@de", "publisher");
        store.save(&overrides, change, "Servus.").await.unwrap();
        store.publish(&overrides, change, 1, 100).await.unwrap();
        let german = async || store.prompter(&overrides, USER).await.unwrap().with_variant("de");
        let origin = german().await.origin::<Greeting>();
        assert_eq!((origin.variant(), origin.revision()), (Some("de"), Some(1)));
        assert_eq!(german().await.render(&Greeting).unwrap(), "Servus.");
        store.save(&overrides, Change::new(USER, "greeting"), "Mine.").await.unwrap();
        assert_eq!(german().await.render(&Greeting).unwrap(), "Mine.");
    })
    .await;
}

#[tokio::test]
async fn a_scan_gives_each_published_text_and_each_other_draft_once() {
    on_each(async |database| {
        let store = database.open().await;
        save(&store, "own").await;
        for percent in (31..=100).rev() {
            publish(&store, shared(), "live", percent).await;
        }
        store.save(&first(), Change::of(&TEAM, "plan", "lead"), "draft").await.unwrap();
        let (mut scan, mut found) = (store.scan_shared(), Vec::new());
        while let Some(page) = scan.next_page().await.unwrap() {
            found.extend(page.iter().map(|row| (row.layer(), row.percent())));
        }
        let live = (31..=100).map(|percent| (Layer::Everyone, Some(percent)));
        assert_eq!(found, Vec::from_iter(live.chain([(Layer::Team, None)])));
    })
    .await;
}

/// The writer publishes `n` for everyone, and then for the team. So at any one moment the team's
/// number is everyone's, or one less.
#[tokio::test(flavor = "multi_thread")]
async fn a_run_never_mixes_two_states() {
    const ROUNDS: u32 = 40;
    on_each(async |database| {
        let (store, server) = (database.open().await, database.open().await);
        let mut readers = JoinSet::new();
        for server in vec![server; 3] {
            readers.spawn(async move {
                let (overrides, mut team) = (first(), 0);
                while team < ROUNDS {
                    let run = server.prompter_for(&overrides, &*TEAM).await.unwrap();
                    let [all, next] = [run.render(&PLAN), run.render(&ShortGreeting {})]
                        .map(|text| text.unwrap().parse().unwrap_or(0));
                    assert!(next >= team && (all == next || all == next + 1), "{all} with {next}");
                    team = next;
                }
            });
        }
        for round in (1..=ROUNDS).map(|round| round.to_string()) {
            publish(&store, shared(), &round, 100).await;
            publish(&store, Change::of(&TEAM, "short_greeting", "lead"), &round, 100).await;
        }
        readers.join_all().await;
    })
    .await;
}
