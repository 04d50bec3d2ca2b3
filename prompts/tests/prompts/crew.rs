use agent_prompts::crew::{Bot, BotKind, BotSystem, Workspace, WorkspaceBot};
use typed_prompt::Prompt;

use crate::snapshot::check;

const BLANKS: [Option<&str>; 3] = [None, Some(""), Some(" \n\t")];

const TEXTS: [&str; 11] = [
    "Reviewer",
    "7",
    "code review",
    "Review pull requests.",
    "Write dates as YYYY-MM-DD.",
    "Billing",
    "The service that sends invoices.",
    "Keep amounts in cents.",
    "Check every migration.",
    "Releases go out on Tuesdays.",
    "Prefers short answers.",
];

/// The texts in the order of [`TEXTS`], and then the bot's notes on the workspace.
fn filled<'a>(texts: [Option<&'a str>; 11], notes: Option<&'a str>) -> BotSystem<'a> {
    let [name, id, role, system_prompt, appendix, place, description, rules, own, memory, user] =
        texts;
    BotSystem {
        bot: Some(Bot { id, name, kind: BotKind::Worker, role }),
        system_prompt,
        appendix,
        memory,
        user_memory: user,
        workspace: Some(Workspace { name: place, description, system_prompt: rules }),
        workspace_bot: Some(WorkspaceBot { system_prompt: own, memory: notes }),
    }
}

fn full() -> BotSystem<'static> {
    filled(TEXTS.map(Some), Some("The tax tests need a fixed clock."))
}

fn introduce(bot: Bot<'_>) -> String {
    BotSystem { bot: Some(bot), ..BotSystem::default() }.render()
}

fn headings(prompt: &BotSystem<'_>) -> Vec<String> {
    prompt.render().lines().filter_map(|line| line.strip_prefix("# ")).map(Into::into).collect()
}

#[test]
fn snapshot() {
    check("bot_system", &full());
}

#[test]
fn instructions_come_before_the_workspace_and_memories_last() {
    let text = full().render();
    let places = TEXTS.map(|part| text.find(part).unwrap());
    // The id closes the introduction, after the role.
    let mut expected = places;
    expected.swap(1, 2);
    assert!(expected.is_sorted(), "{places:?}");
    assert!(text.ends_with("The tax tests need a fixed clock."));
}

#[test]
fn every_text_is_trimmed() {
    let padded = TEXTS.map(|text| format!("\n \t{text} \r\n"));
    let notes = Some("  The tax tests need a fixed clock.\n");
    let prompt = filled(padded.each_ref().map(|text| Some(text.as_str())), notes);
    assert_eq!(prompt.render(), full().render());
}

#[test]
fn the_inside_of_a_text_is_kept() {
    let text = "one\n\n\n  <<.Memory>> & two";
    assert_eq!(BotSystem { system_prompt: Some(text), ..BotSystem::default() }.render(), text);
}

#[test]
fn nothing_in_gives_nothing_out() {
    assert_eq!(BotSystem::default().render(), "");
    assert!(BotSystem::default().messages().is_empty());
    for blank in BLANKS {
        assert_eq!(BotSystem { workspace: None, ..filled([blank; 11], blank) }.render(), "");
    }
}

#[test]
fn a_blank_part_takes_only_its_own_heading_with_it() {
    let all = full();
    let own = all.workspace_bot.unwrap();
    for blank in BLANKS {
        let no_instructions = Some(WorkspaceBot { system_prompt: blank, ..own });
        let no_notes = Some(WorkspaceBot { memory: blank, ..own });
        for (prompt, gone) in [
            (BotSystem { appendix: blank, ..all }, "Rules for every bot here"),
            (BotSystem { memory: blank, ..all }, "What you remember"),
            (BotSystem { user_memory: blank, ..all }, "What you remember about the user"),
            (BotSystem { workspace_bot: no_notes, ..all }, "Your notes on Billing"),
            (
                BotSystem { workspace_bot: no_instructions, ..all },
                "What you are asked to do in Billing",
            ),
        ] {
            let mut expected = headings(&all);
            expected.remove(expected.iter().position(|heading| heading == gone).unwrap());
            assert_eq!(headings(&prompt), expected);
        }
    }
}

#[test]
fn no_mix_of_parts_leaves_a_gap() {
    for present in 0..1 << 12 {
        let keep = |at: usize, text| (present >> at & 1 == 1).then_some(text);
        let text = filled(std::array::from_fn(|at| keep(at, TEXTS[at])), keep(11, "x")).render();
        assert!(!text.contains("\n\n\n") && text.trim() == text, "{text:?}");
    }
}

#[test]
fn a_bot_without_an_id_is_not_introduced() {
    for id in BLANKS {
        assert_eq!(introduce(Bot { id, ..full().bot.unwrap() }), "");
    }
    assert!(introduce(Bot { id: Some("0"), ..Bot::default() }).contains("`[bot:0]`"));
}

#[test]
fn the_introduction_follows_the_kind_and_the_role() {
    let bot = full().bot.unwrap();
    assert!(
        introduce(bot).contains("\nYou are one of this crew's workers.\nYour job: code review\n")
    );
    for role in BLANKS {
        let text = introduce(Bot { kind: BotKind::Coordinator, role, ..bot });
        assert!(text.contains("\nYou coordinate this crew.\n\nYour id is 7."), "{text}");
    }
}

#[test]
fn blank_names_fall_back() {
    for name in BLANKS {
        let bot = Some(Bot { name, ..full().bot.unwrap() });
        let workspace = Some(Workspace { name, ..Workspace::default() });
        let workspace_bot = full().workspace_bot;
        assert_eq!(
            headings(&BotSystem { bot, workspace, workspace_bot, ..BotSystem::default() }),
            [
                "Who you are: A bot",
                "Current workspace: Untitled",
                "What you are asked to do in Untitled",
                "Your notes on Untitled",
            ]
        );
    }
}

#[test]
fn a_workspace_always_shows_and_its_context_only_if_it_has_some() {
    let render = |description, system_prompt| {
        let workspace = Some(Workspace { name: None, description, system_prompt });
        BotSystem { workspace, ..BotSystem::default() }.render()
    };
    let bare = render(None, None);
    assert!(bare.starts_with("# Current workspace: Untitled\n\n") && bare.ends_with("come first."));

    let lead = format!("{bare}\n\nThe user gives this context for it:");
    assert_eq!(render(Some("A"), Some("B")), format!("{lead}\n\nA\n\nB"));
    for blank in BLANKS {
        assert_eq!(render(blank, blank), bare);
        assert_eq!(render(Some("A"), blank), format!("{lead}\n\nA"));
        assert_eq!(render(blank, Some("B")), format!("{lead}\n\nB"));
    }
}

#[test]
fn instructions_and_notes_for_a_workspace_need_one() {
    let prompt = BotSystem { workspace_bot: full().workspace_bot, ..BotSystem::default() };
    assert_eq!(prompt.render(), "");
}
