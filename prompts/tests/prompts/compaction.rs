use agent_prompts::compaction::{Continuation, Summary};

use crate::HISTORY;
use crate::snapshot::check;

#[test]
fn snapshots() {
    check("summary", &Summary { history: HISTORY });
    check("continuation", &Continuation { summary: "1. Goals: skip empty dates in the export.\n" });
}
