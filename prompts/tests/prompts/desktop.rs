use agent_prompts::desktop::{Desktop, RecipeDraft, RecipeInstructions};

use crate::snapshot::check;

#[test]
fn snapshots() {
    let app = "Workbench";
    let bare = Desktop { app, settings_page: "Settings", built_in: &[], directory_url: None };
    let directory_url = Some("https://example.com/extensions");
    check("desktop", &Desktop { built_in: &["Developer", "Memory"], directory_url, ..bare });
    check("desktop.bare", &bare);
    check("recipe_instructions", &RecipeInstructions { app, instructions: "Draft release notes." });
    check("recipe_draft", &RecipeDraft::default());
    check("recipe_draft.focused", &RecipeDraft { focus: Some("the export fix") });
}
