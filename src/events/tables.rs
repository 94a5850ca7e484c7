//! What a table does for its goals.

/// What happens between a tabled goal and its table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableEvent {
    /// The call is the first of its kind, so its clauses run to fill a new table.
    Starts,
    /// The table is still being filled. The call fails for now, and exits once for each answer.
    Waits,
    /// The call takes an answer from the table.
    Takes,
    /// A clause has found a new answer.
    Adds,
    /// The table has all of its answers.
    Completes,
}

impl TableEvent {
    /// Whether it is only told with the other steps. The rest are needed to follow the ports.
    pub fn is_detail(self) -> bool {
        matches!(self, TableEvent::Adds | TableEvent::Completes)
    }

    /// What a line says after the goal.
    pub(super) fn words(self) -> &'static str {
        match self {
            TableEvent::Starts => "starts a table",
            TableEvent::Waits => "waits for its table",
            TableEvent::Takes => "is taken from its table",
            TableEvent::Adds => "is a new answer",
            TableEvent::Completes => "has all of its answers",
        }
    }
}
