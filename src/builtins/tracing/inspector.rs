//! What a tracer can see of the query at an event.

use super::TracedQuery;
use super::frames::{Frame, ScopedGoal};
use crate::host::StreamId;
use crate::term::Tag;
use crate::trace::{Alternative, Binding, Inspector, OpenGoal, Settings};
use std::hash::{BuildHasher, Hash, Hasher};

/// The machine at an event.
pub struct Stopped<'query, 'machine> {
    pub query: &'query mut TracedQuery<'machine>,
    pub frame: Option<Frame>,
    pub place: ScopedGoal,
}

impl Inspector for Stopped<'_, '_> {
    fn goals(&self, most: usize) -> Vec<OpenGoal> {
        let query = &*self.query;
        let frames = std::iter::successors(self.frame, |&frame| query.parent(frame));
        let frames = frames
            .take(most.min(query.machine.heap.top()))
            .filter(|&frame| query.depth(Some(frame)) > 0);
        frames.map(|frame| query.open_goal(Some(frame), query.place(frame))).collect()
    }

    fn alternatives(&self, most: usize) -> Vec<Alternative> {
        self.query.alternatives(0, most)
    }

    fn variables(&self) -> Vec<Binding> {
        let found = self.query.written_place(self.place);
        found.map_or(vec![], |(place, _)| self.query.scope_values(place.scope))
    }

    fn waiting(&mut self, most: usize) -> Vec<String> {
        self.query.waiting(self.place, most)
    }

    fn query(&mut self, most: usize) -> Vec<String> {
        self.query.query_goals(self.place, most)
    }

    fn answer(&self) -> Vec<Binding> {
        self.query.query_bindings(self.place)
    }

    fn shape(&self) -> Option<u64> {
        let (heap, mut variables) = (&self.query.machine.heap, indexmap::IndexSet::new());
        let mut hasher = foldhash::fast::FixedState::default().build_hasher();
        let is_whole =
            self.query.glance(self.query.plain_goal(self.frame?), |cell| match cell.tag() {
                Tag::Variable | Tag::Attributed => variables.insert_full(cell).0.hash(&mut hasher),
                Tag::Boxed => heap.box_cells(cell).hash(&mut hasher),
                Tag::List | Tag::Structure => heap.functor(cell).hash(&mut hasher),
                _ => (cell, true).hash(&mut hasher),
            });
        is_whole.then(|| hasher.finish())
    }

    fn end_line(&mut self) {
        let streams = &mut self.query.machine.host.streams;
        if streams.get(StreamId::OUTPUT).is_ok_and(|stream| stream.position.column > 0) {
            // A failure is for the program to find, when it next writes.
            _ = streams
                .write(StreamId::OUTPUT, "\n", usize::MAX)
                .and_then(|()| streams.flush(StreamId::OUTPUT));
        }
    }

    fn settings(&mut self) -> &mut Settings {
        &mut self.query.machine.tracing.settings
    }
}
