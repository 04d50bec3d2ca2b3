//! Bounds on a query. They come before async-graphql's own checks, which recurse on brackets and
//! expand fragments without a budget.

use async_graphql::ServerError;
use async_graphql::parser::parse_query;
use async_graphql::parser::types::{ExecutableDocument, Selection, SelectionSet};

const MAX_BYTES: usize = 64 << 10;
const MAX_BRACKETS: usize = 32;
/// Each use of a variable copies its value, which may be a whole template.
const MAX_VARIABLES: usize = 48;
/// Fragments count as levels. The introspection query of common tools has 18.
const MAX_DEPTH: usize = 20;
const MAX_COST: usize = 1000;

/// The fields that run a template, reach the database or copy whole templates.
const COSTLY: [&str; 12] = [
    "settingsPrompts",
    "validatePrompt",
    "createPrompt",
    "updatePrompt",
    "deletePrompt",
    "sharedPrompts",
    "sharedPromptHistory",
    "saveSharedPrompt",
    "publishPrompt",
    "rollBackSharedPrompt",
    "deleteSharedPrompt",
    "template",
];
const COSTLY_FIELD: usize = 100;

pub fn parse(query: &str) -> Result<ExecutableDocument, ServerError> {
    let refuse = |message| ServerError::new(message, None);
    scan(query).map_err(refuse)?;
    let document = parse_query(query)?;
    let mut budget = MAX_COST;
    for (_, operation) in document.operations.iter() {
        charge(&document, &operation.node.selection_set.node, 1, &mut budget).map_err(refuse)?;
    }
    // Validation visits unused fragments too.
    let mut budget = MAX_COST * 2;
    for fragment in document.fragments.values() {
        charge(&document, &fragment.node.selection_set.node, 1, &mut budget).map_err(refuse)?;
    }
    Ok(document)
}

fn scan(query: &str) -> Result<(), String> {
    if query.len() > MAX_BYTES {
        let most = MAX_BYTES >> 10;
        return Err(format!("the query is over {most} KiB; pass templates in `variables`"));
    }
    let (mut rest, mut open, mut variables) = (query.as_bytes(), 0_usize, 0);
    while let [byte, after @ ..] = rest {
        rest = after;
        match byte {
            b'{' | b'[' | b'(' => open += 1,
            b'}' | b']' | b')' => open = open.saturating_sub(1),
            b'$' => variables += 1,
            b'#' => {
                let end = rest.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
                rest = &rest[end.unwrap_or(rest.len())..];
            }
            b'"' => {
                rest = after_string(rest).ok_or("a string in the query never ends; close it")?;
            }
            _ => {}
        }
        if open > MAX_BRACKETS {
            return Err(format!("the query has over {MAX_BRACKETS} open brackets; flatten it"));
        }
        if variables > MAX_VARIABLES {
            return Err(format!("the query names variables over {MAX_VARIABLES} times; split it"));
        }
    }
    Ok(())
}

/// What follows the string whose first quote precedes `rest`.
fn after_string(rest: &[u8]) -> Option<&[u8]> {
    let block = rest.strip_prefix(b"\"\"");
    let (mut rest, is_block) = (block.unwrap_or(rest), block.is_some());
    loop {
        rest = match (is_block, rest) {
            (true, [b'"', b'"', b'"', after @ ..]) | (false, [b'"', after @ ..]) => {
                return Some(after);
            }
            (true, [b'\\', b'"', b'"', b'"', after @ ..])
            | (false, [b'\\', _, after @ ..])
            | (_, [_, after @ ..]) => after,
            (_, []) => return None,
        };
    }
}

fn charge(
    document: &ExecutableDocument,
    set: &SelectionSet,
    depth: usize,
    budget: &mut usize,
) -> Result<(), String> {
    for selection in &set.items {
        if depth > MAX_DEPTH {
            return Err(format!("the query is over {MAX_DEPTH} levels deep; flatten it"));
        }
        let (cost, inner) = match &selection.node {
            Selection::Field(field) => {
                let is_costly = COSTLY.contains(&field.node.name.node.as_str());
                (if is_costly { COSTLY_FIELD } else { 1 }, Some(&field.node.selection_set))
            }
            Selection::InlineFragment(fragment) => (1, Some(&fragment.node.selection_set)),
            Selection::FragmentSpread(spread) => {
                let fragment = document.fragments.get(&spread.node.fragment_name.node);
                (1, fragment.map(|fragment| &fragment.node.selection_set))
            }
        };
        *budget = budget.checked_sub(cost).ok_or_else(|| {
            format!(
                "the query costs over {MAX_COST}, at {COSTLY_FIELD} for each root field and \
                 `template` and 1 for any other field; split it"
            )
        })?;
        if let Some(inner) = inner {
            charge(document, &inner.node, depth + 1, budget)?;
        }
    }
    Ok(())
}
