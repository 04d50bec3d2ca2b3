//! One prompt in several wordings.

use serde_json::json;
use typed_prompt::{
    Catalog, Layer, Limits, NoticeKind, Overrides, Prompt, Prompter, Role, catalog,
};

use crate::layers::{noted, with_environment};
use crate::scratch::Scratch;

#[derive(Prompt)]
#[prompt(source = "Be brief.", variant(name = "de", source = "Fasse dich kurz."))]
#[prompt(variant(name = "claude"))]
struct Voice;

#[derive(Prompt)]
#[prompt(source = "<<.Voice>> <<.Goal>>")]
#[prompt(variant(name = "claude", path = "tests/suite/fixtures/variants/plan.claude.tmpl"))]
struct Plan<'a> {
    voice: Voice,
    #[prompt(required)]
    goal: &'a str,
    /// Only the variant uses it.
    hint: &'a str,
}

const PLAN: Plan<'static> = Plan { voice: Voice, goal: "ship", hint: "soon" };

type Bodies = &'static [(&'static str, &'static str)];

fn with(catalog: Catalog, bodies: Bodies) -> Prompter {
    let read = move || Ok::<_, String>(bodies.iter().copied());
    Overrides::builder(catalog).custom("test", read).build().unwrap().snapshot()
}

fn contents(prompter: &Prompter) -> Vec<(Role, String)> {
    let messages = prompter.messages(&PLAN).unwrap();
    messages.iter().map(|message| (message.role(), message.content().to_owned())).collect()
}

#[test]
fn a_variant_has_its_own_roles_and_partials_and_reaches_nested_prompts() {
    let plain = with(catalog![Plan<'_>], &[]);
    assert_eq!(plain.render(&PLAN).unwrap(), PLAN.render());
    assert_eq!(plain.with_variant("DE").render(&PLAN).unwrap(), "Fasse dich kurz. ship");
    let claude = plain.with_variant("de").with_variant("claude");
    let expected = [(Role::System, "Be brief."), (Role::User, "<goal>ship</goal> (soon)")];
    assert_eq!(contents(&claude), expected.map(|(role, text)| (role, text.to_owned())));

    let origins = [&plain, &plain.with_variant("de"), &claude].map(Prompter::origin::<Plan<'_>>);
    assert_eq!(origins.each_ref().map(|origin| origin.variant()), [None, None, Some("claude")]);
    assert!(origins[0].hash() != origins[1].hash() && origins[1].hash() != origins[2].hash());
}

#[test]
fn a_variants_text_gives_the_same_bytes_as_an_override() {
    const SAME: Bodies = &[("plan@claude", include_str!("fixtures/variants/plan.claude.tmpl"))];
    let [compiled, overridden] =
        [&[], SAME].map(|bodies| with(catalog![Plan<'_>], bodies).with_variant("claude"));
    assert_eq!(overridden.origin::<Plan<'_>>().layer(), Layer::Custom);
    assert_eq!(compiled.render(&PLAN), overridden.render(&PLAN));
    assert_eq!(contents(&compiled), contents(&overridden));
}

#[test]
fn the_highest_layer_wins_and_within_it_the_variant() {
    let german =
        |bodies| with(catalog![Plan<'_>], bodies).with_variant("de").render(&PLAN).unwrap();
    assert_eq!(german(&[("voice", "Plain.")]), "Plain. ship");
    assert_eq!(german(&[("Voice@DE", "Kurz."), ("voice", "Plain.")]), "Kurz. ship");
    assert_eq!(german(&[("plan", "<<.Goal>>: <<.Voice>>")]), "ship: Fasse dich kurz.");
    assert_eq!(german(&[("voice@claude", "Other.")]), "Fasse dich kurz. ship");
}

#[test]
fn files_and_variables_name_a_variant() {
    if !with_environment(&[("VARIED_VOICE__CLAUDE", "Variable.")]) {
        return;
    }
    let scratch = Scratch::empty("variants");
    scratch.write("voice@de.md", "Datei.");
    scratch.write("voice@claud.md", "Misspelled.");
    scratch.write("plan@de.md", "Not declared.");
    let overrides = Overrides::builder(catalog![Plan<'_>]).dir(&scratch.root).env("VARIED");
    let prompter = overrides.build().unwrap().snapshot();
    let texts = ["de", "claude"].map(|name| prompter.with_variant(name).render(&Voice).unwrap());
    assert_eq!(texts, ["Datei.", "Variable."]);
    let [undeclared, misspelled] = prompter.notices() else { panic!("{:?}", prompter.notices()) };
    assert!(undeclared.message().contains(r#"`#[prompt(variant(name = "de"))]`"#), "{undeclared}");
    assert!(misspelled.message().ends_with("did you mean `voice@claude`?"), "{misspelled}");
}

#[test]
fn a_variant_that_no_prompt_has_is_noted() {
    let prompter = with(catalog![Plan<'_>], &[]).with_variant("cluade");
    assert_eq!(prompter.render(&PLAN).unwrap(), PLAN.render());
    assert_eq!(noted(&prompter), [NoticeKind::UnknownVariant]);
    assert!(prompter.notices()[0].message().ends_with("did you mean `claude`?"));
    assert_eq!(noted(&prompter.with_variant("claude")), []);
}

#[test]
fn a_compiled_variant_has_no_limits_but_its_override_has() {
    let tight = || catalog![Plan<'_>].with_limits(Limits::new().output_bytes(4));
    assert!(with(tight(), &[]).with_variant("de").render(&PLAN).is_ok());
    assert!(with(tight(), &[("voice@de", "Zu lang.")]).with_variant("de").render(&PLAN).is_err());
}

#[test]
fn a_manifest_holds_variants_and_limits() {
    let limits = Limits::new().steps(500).nesting(8);
    let original = catalog![Plan<'_>].with_limits(limits).merge(&catalog![Voice]).unwrap();
    let read = Catalog::from_manifest(original.manifest()).unwrap();
    assert_eq!((read.manifest(), read.limits()), (original.manifest(), limits));
    let names = Vec::from_iter(read.iter().map(|entry| entry.name()));
    assert_eq!(names, ["plan", "plan@claude", "voice", "voice@claude", "voice@de"]);

    let template =
        read.get("plan@claude").unwrap().validate(r#"<<.Voice>> <<template "goal.tmpl" .>>"#);
    let data = json!({"voice": {}, "goal": "ship", "hint": ""});
    let messages =
        with(read.clone(), &[("voice@claude", "Hi.")]).preview(&template.unwrap(), &data);
    assert_eq!(messages.unwrap()[0].content(), "Hi. <goal>ship</goal>");
    let template = read.get("plan").unwrap().validate("<<.Voice>> <<.Goal>>").unwrap();
    let messages = with(read, &[]).with_variant("de").preview(&template, &data);
    assert_eq!(messages.unwrap()[0].content(), "Fasse dich kurz. ship");

    for (from, to) in [("(<<.Hint>>)", "(<<.Hnit>>)"), ("\"de\":", "\"../de\":"), ("500", "-1")] {
        assert!(Catalog::from_manifest(original.manifest().replace(from, to)).is_err(), "{to}");
    }
}
