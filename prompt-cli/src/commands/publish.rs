//! `publish`: an override folder, as the overrides of a team or of everyone.

use typed_prompt::__tooling::Placement;
use typed_prompt::{Catalog, DynamicPrompt, DynamicTemplate, Layer, NoticeKind, Overrides};
use typed_prompt_store::{Audience, Change, Error, Row, Status, Store};

use crate::args::Publish;
use crate::failure::{Failure, Outcome, Result};
use crate::output::Output;
use crate::overrides::database::Database;
use crate::overrides::{Judgement, State, folder};
use crate::report::{Entry, Finding, Severity, Subject};

pub fn run(args: &Publish) -> Result<Outcome> {
    let overrides =
        Overrides::builder(args.catalog.load()?).build().map_err(Failure::in_template)?;
    let audience = args.team.iter().fold(Audience::everyone(), Audience::team);
    let database = Database::open_to_change(&args.database)?;
    let mut out = Output::styled();
    let (templates, findings) = check(args, overrides.catalog(), audience.layer())?;
    findings.iter().try_for_each(|finding| out.write(finding.human()))?;
    if findings.iter().any(|finding| finding.severity == Severity::Error) {
        out.write("nothing was published\n")?;
        return Ok(Outcome::Findings);
    } else if templates.is_empty() {
        let message = format!("{} has no template to publish", args.dir.display());
        return Err(Failure::usage(message, "name each file after its prompt, as `export` does"));
    }
    let team = args.team.as_ref().map(|team| format!(" for team `{team}`")).unwrap_or_default();
    for (prompt, template) in &templates {
        let step = publish(&database.store, &overrides, &audience, prompt, template.source(), args);
        out.write(format!("{}{team}: {}\n", prompt.name(), database.wait(step)?))?;
    }
    let live = database.wait(database.store.published(&audience, None))?;
    let is_live = |prompt: &DynamicPrompt| live.iter().any(|row| row.prompt() == prompt.name());
    for (prompt, _) in templates.iter().filter(|(prompt, _)| is_live(prompt)) {
        for variant in prompt.variants().into_iter().filter(|variant| !is_live(variant)) {
            let (plain, variant) = (prompt.name(), variant.name());
            out.write(format!(
                "warning: `{plain}` also replaces `{variant}`; to keep the two apart, add \
                 {variant}.tmpl\n"
            ))?;
        }
    }
    Ok(Outcome::Fine)
}

type Checked = (DynamicPrompt, DynamicTemplate);

/// All that the store would refuse is found here, before the first change.
fn check(args: &Publish, catalog: &Catalog, layer: Layer) -> Result<(Vec<Checked>, Vec<Finding>)> {
    let (mut templates, mut all) = (Vec::new(), Vec::new());
    for claim in folder::list(&args.dir, &[])? {
        let (Judgement { state, findings }, template) = folder::judge(&claim, catalog);
        // A misnamed template would leave its author thinking that it is live.
        let is_misnamed = state == State::PassedOver
            && claim.placement == Placement::Template
            && !is_readme(&claim.name);
        all.extend(
            findings.into_iter().map(|found| if is_misnamed { found.into_error() } else { found }),
        );
        let (Some(template), Ok(prompt)) = (template, catalog.get(&claim.name)) else { continue };
        let subject = Subject::file(claim.entries[0].path(), Some(prompt.name()));
        if !layer.__may_replace(prompt.overridable()) {
            let help = "publish it for everyone, or give the prompt `overrides = \"user\"`";
            let kind = NoticeKind::Forbidden.as_str();
            all.push(Finding::new(&subject, kind, "a team may not override this prompt", help));
        } else if let Err(error) = template.dry_run() {
            all.extend(Finding::all(&subject, error.diagnostics()));
        }
        templates.push((prompt.clone(), template));
    }
    Ok((templates, all))
}

fn is_readme(stem: &str) -> bool {
    stem.eq_ignore_ascii_case("readme")
}

/// Text that is stored already keeps its revision, so a second run changes only the share.
async fn publish(
    store: &Store,
    overrides: &Overrides,
    audience: &Audience,
    prompt: &DynamicPrompt,
    text: &str,
    args: &Publish,
) -> std::result::Result<String, Error> {
    let (name, percent) = (prompt.name(), args.percent);
    let change = Change::of(audience, name, &args.author);
    let live = store.published(audience, Some(name)).await?;
    let draft = store.get_for(audience, name).await?;
    let same = live.iter().chain(&draft).find(|row| {
        row.body() == text && row.status(overrides.catalog(), overrides.limits()) == Status::Current
    });
    let revision = match same {
        // Text that everyone has is not taken from them because the folder's other files roll out.
        Some(row) if row.percent() == Some(100) && (percent < 100 || live.len() == 1) => {
            let revision = row.revision();
            return Ok(format!("revision {revision} stays at 100%{}", rollouts(&live, revision)));
        }
        Some(row) => row.revision(),
        None => store.save(overrides, change, text).await?.row().revision(),
    };
    let others = rollouts(&store.publish(overrides, change, revision, percent).await?, revision);
    Ok(match percent {
        0 => format!("revision {revision} is not published{others}"),
        _ => format!("revision {revision} is published to {percent}%{others}"),
    })
}

/// Names the unfinished rollouts of other text, since the folder does not show them.
fn rollouts(live: &[Row], revision: u64) -> String {
    let running = live.iter().filter(|row| row.revision() != revision).filter_map(|row| {
        let (other, percent) = (row.revision(), row.percent().filter(|&percent| percent < 100)?);
        Some(format!(
            "\n  revision {other} is still rolled out to {percent}%; `--percent 100` ends it"
        ))
    });
    running.collect()
}
