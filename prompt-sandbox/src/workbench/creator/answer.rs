//! Finds the two prompts in a whole reply, so it does not matter where chunks split it.
//!
//! A marker has a line to itself, which leaves a code fence around the answer outside it and those
//! in the prompts untouched. A prompt may have marker lines of its own. Where that leaves a doubt
//! about which prompt a line belongs to, there is no answer.

use std::ops::Range;

/// What the instructions show in place of the system prompt. Small models repeat it.
const EXAMPLE: &str = "(the whole system prompt)";

#[derive(Debug, PartialEq)]
pub struct Prompts {
    pub system: String,
    pub user: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    System,
    User,
    End,
    /// The start of the instructions' own block.
    Current,
}

/// With the range of its line.
type Marker = (Kind, Range<usize>);

pub fn parse(reply: &str, current: &Prompts) -> Option<Prompts> {
    let reply = reply.replace("\r\n", "\n");
    // Some endpoints leave a model's reasoning, with its drafts, in the text.
    let reply = match reply.trim_start().strip_prefix("<think>") {
        Some(thoughts) => thoughts.split_once("</think>")?.1,
        None => &reply,
    };
    let all = markers(reply);
    let found = &all[all.iter().position(|(kind, _)| *kind == Kind::System)?..];
    let [system, user, end] = like_the_current(found, current).or_else(|| last_block(found))?;
    let between = |from: usize, to: usize| &reply[found[from].1.end..found[to].1.start];
    (between(system, user).trim() != EXAMPLE).then(|| Prompts {
        system: with_edges_of(&current.system, between(system, user)),
        user: with_edges_of(&current.user, between(user, end)),
    })
}

fn markers(text: &str) -> Vec<Marker> {
    let mut end = 0;
    let lines = text.split_inclusive('\n').filter_map(|line| {
        end += line.len();
        // Models set them in bold, or on the line of the fence.
        let kind = match line.trim().trim_matches(['`', '*']) {
            "---SYSTEM PROMPT--" | "---SYSTEM PROMPT---" => Kind::System,
            "---USER PROMPT--" | "---USER PROMPT---" => Kind::User,
            "---END--" | "---END---" => Kind::End,
            "---CURRENT SYSTEM PROMPT---" => Kind::Current,
            _ => return None,
        };
        Some((kind, end - line.len()..end))
    });
    lines.collect()
}

/// The three markers, if all the others are those that the prompts have now.
fn like_the_current(found: &[Marker], current: &Prompts) -> Option<[usize; 3]> {
    let kinds = |markers: &[Marker]| Vec::from_iter(markers.iter().map(|(kind, _)| *kind));
    let (system, user) = (kinds(&markers(&current.system)), kinds(&markers(&current.user)));
    let expected = [&[Kind::System][..], &system, &[Kind::User], &user, &[Kind::End]].concat();
    (kinds(found) == expected).then(|| [0, system.len() + 1, found.len() - 1])
}

/// The markers of the last answer. A whole answer within one is a part of its text.
fn last_block(found: &[Marker]) -> Option<[usize; 3]> {
    let (mut system, mut user, mut end) = (0, None, None);
    let (mut depth, mut is_in_an_echo) = (0, false);
    for (at, (kind, _)) in found.iter().enumerate() {
        match (kind, depth) {
            (Kind::System, 0) => (system, user, end, depth) = (at, None, None, 1),
            (Kind::Current, 0) => is_in_an_echo = true,
            (Kind::System | Kind::Current, _) => depth += 1,
            (Kind::User, 1) if user.is_none() => user = Some(at),
            (Kind::User, 0 | 1) => return None,
            (Kind::End, 0) if is_in_an_echo => is_in_an_echo = false,
            // After an end, a further one shows that the first was a line of the user prompt.
            (Kind::End, 0 | 1) if user.is_some() => (end, depth) = (Some(at), 0),
            (Kind::End, 2..) => depth -= 1,
            _ => {}
        }
    }
    Some([system, user?, end?])
}

/// The format cannot show the line breaks at a prompt's ends, so they stay as they were.
fn with_edges_of(old: &str, new: &str) -> String {
    let is_break = |c| matches!(c, '\r' | '\n');
    let (core, new) = (old.trim_matches(is_break), new.trim_matches(is_break));
    if core.replace("\r\n", "\n") == new {
        return old.to_owned();
    }
    if core.is_empty() || new.is_empty() {
        return new.to_owned();
    }
    let start = old.len() - old.trim_start_matches(is_break).len();
    [&old[..start], new, &old[start + core.len()..]].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A line that is just `S`, `U`, `E` or `C` stands for that marker, and `|` for a line break.
    fn text(short: &str) -> String {
        let lines = short.split('|').map(|line| match line {
            "S" => "---SYSTEM PROMPT--",
            "U" => "---USER PROMPT---",
            "E" => "---END---",
            "C" => "---CURRENT SYSTEM PROMPT---",
            other => other,
        });
        Vec::from_iter(lines).join("\n")
    }

    fn prompts((system, user): (&str, &str)) -> Prompts {
        Prompts { system: text(system), user: text(user) }
    }

    #[test]
    fn answers_are_found_as_models_write_them() {
        for (reply, expected) in [
            ("S|a|U|b|E", ("a", "b")),
            ("Here:|---SYSTEM PROMPT---|a|U|b|E|Done.", ("a", "b")),
            ("```text|S|a|U|b|E|```|", ("a", "b")),
            ("```---SYSTEM PROMPT--|a|U|b|---END---```", ("a", "b")),
            ("**---SYSTEM PROMPT--** |a|  ---USER PROMPT---|b|E", ("a", "b")),
            ("---SYSTEM PROMPT--\r|a\r|c\r|---USER PROMPT---\r|b\r|---END---\r|", ("a|c", "b")),
            ("S||  a |||U|E", ("  a ", "")),
            ("````|S|```sh|ls|```|U|```|b|```|E|````", ("```sh|ls|```", "```|b|```")),
            (
                "S|say ---END--- last|U|---USER PROMPT--- b|E",
                ("say ---END--- last", "---USER PROMPT--- b"),
            ),
            ("S|a|E|c|U|b|E", ("a|E|c", "b")),
            ("S|a|U|---BEGIN---|b|E|E", ("a", "---BEGIN---|b|E")),
            ("S|Reply so:|S|x|U|y|E|U|b|E", ("Reply so:|S|x|U|y|E", "b")),
            ("S|x|U|y|E|Better:|S|a|U|b|E", ("a", "b")),
            ("C|x|---CURRENT USER PROMPT---|y|E|S|a|U|b|E|C|x|E", ("a", "b")),
            ("<think>|S|x|U|</think>|S|a|U|b|E", ("a", "b")),
        ] {
            assert_eq!(parse(&text(reply), &prompts(("", ""))), Some(prompts(expected)), "{reply}");
        }
    }

    #[test]
    fn anything_else_is_chat() {
        for reply in [
            "",
            "Use ---SYSTEM PROMPT-- and ---USER PROMPT--- and ---END--- as markers.",
            "S|a|U|b",
            "S|a|U|b|---EN",
            "S|a|E",
            "U|b|S|a|E",
            "S|a|U|b|U|c|E",
            "S|x|U|y|E|No, rather:|S|a|U|b",
            "<think>|S|a|U|b|E",
            "S|(the whole system prompt)|U|(the whole user prompt)|E",
        ] {
            assert_eq!(parse(&text(reply), &prompts(("", ""))), None, "{reply}");
        }
        assert!(include_str!("creator.tmpl").contains(EXAMPLE));
    }

    #[test]
    fn markers_that_the_prompts_already_have_stay_in_them() {
        for (system, user) in [("x|U|y", "z"), ("x", "U|z"), ("S", "E|S|U"), ("x", "E|S|y|U|z")] {
            let new = (&*format!("new|{system}"), &*format!("{user}|new"));
            let reply = text(&format!("S|{}|U|{}|E", new.0, new.1));
            assert_eq!(parse(&reply, &prompts((system, user))), Some(prompts(new)));
        }
    }

    #[test]
    fn the_ends_of_a_prompt_do_not_change() {
        let current = prompts(("|old|", "same\r|text\r|"));
        let found = parse(&text("S|new|U|same|text|E"), &current);
        assert_eq!(found, Some(prompts(("|new|", "same\r|text\r|"))));
    }
}
