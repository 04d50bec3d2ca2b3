//! `list` and `fields`: the catalog, as tables.

use typed_prompt::{DynamicPrompt, FieldInfo};

use crate::args::{Fields, Manifest};
use crate::failure::{Failure, Outcome, Result};
use crate::input;
use crate::output::{Output, visible_json};
use crate::terminal::{BOLD, visible};

pub fn list(args: &Manifest) -> Result<Outcome> {
    let row = |prompt: &DynamicPrompt| {
        let summary = prompt.description().split("\n\n").next().unwrap_or_default();
        let (syntax, overrides) = (prompt.syntax().as_str(), prompt.overridable().as_str());
        [prompt.name(), prompt.group().unwrap_or("-"), syntax, overrides, summary].map(visible)
    };
    let catalog = input::manifest(&args.manifest)?;
    table(["NAME", "GROUP", "SYNTAX", "OVERRIDES", "DESCRIPTION"], catalog.iter().map(row))
}

pub fn fields(args: &Fields) -> Result<Outcome> {
    let catalog = input::manifest(&args.catalog.manifest)?;
    let prompt = catalog.get(&args.name).map_err(|error| Failure::unknown_prompt(&error, ""))?;
    if args.json_schema {
        let schema = visible_json(serde_json::to_string_pretty(&prompt.json_schema()))?;
        Output::exact().write(schema + "\n")?;
        return Ok(Outcome::Fine);
    }
    let row =
        |field: &FieldInfo| [field.path(), &type_in_full(field), field.description()].map(visible);
    table(["FIELD", "TYPE", "DESCRIPTION"], prompt.fields().iter().map(row))?;
    let functions = prompt.functions();
    if functions.is_empty() {
        return Ok(Outcome::Fine);
    }
    let rows = functions.iter().flat_map(|function| {
        let own = [&function.signature(), function.description()].map(visible);
        let inside = function.result_fields().iter().map(|field| {
            [&format!("  {}: {}", field.path(), type_in_full(field)), field.description()]
                .map(visible)
        });
        [own].into_iter().chain(inside)
    });
    Output::styled().write("\n")?;
    table(["FUNCTION", "DESCRIPTION"], rows)
}

/// The type, with what a template must do about the field.
fn type_in_full(field: &FieldInfo) -> String {
    let required = match (field.is_required(), field.is_always_required()) {
        (_, true) => " (always required)",
        (true, false) => " (required)",
        (false, false) => "",
    };
    let variants = Vec::from_iter(field.conditions().map(|(_, variant)| variant)).join(" > ");
    let variants = if variants.is_empty() { variants } else { format!(" (in {variants})") };
    let volatile = if field.is_volatile() { " (volatile)" } else { "" };
    let shrinks = field.shrink_order().map(|order| format!(" (shrinks, order {order})"));
    format!("{}{required}{volatile}{}{variants}", field.type_name(), shrinks.unwrap_or_default())
}

fn table<const N: usize>(
    headings: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> Result<Outcome> {
    /// One long enum must not push every description off the screen.
    const MAX_WIDTH: usize = 48;
    let rows = Vec::from_iter([headings.map(str::to_owned)].into_iter().chain(rows));
    let widths: [usize; N] = std::array::from_fn(|column| {
        let widths = rows.iter().map(|row| row[column].chars().count());
        widths.filter(|&width| width <= MAX_WIDTH).max().unwrap_or(0)
    });
    let mut text = String::new();
    for (index, row) in rows.iter().enumerate() {
        let cells = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  "));
        let line = String::from_iter(cells);
        let line = line.trim_end();
        text += &if index == 0 { format!("{BOLD}{line}{BOLD:#}\n") } else { format!("{line}\n") };
    }
    Output::styled().write(text)?;
    Ok(Outcome::Fine)
}
