//! A vector whose clones can share their items, and still change them one at a time.
//!
//! ```text
//!  index:    0 1 2 3 4 | 5 6
//!  shared:   a b c d e |          the same for every clone, and never changed
//!  changed:      C     |          this clone's own version of some of those
//!  own:                | f g      all items, unless `share` has been called
//! ```
//!
//! A vector that was never shared costs one subtraction more than a plain one. The layers never
//! show in what it holds, so it may merge them whenever that is cheaper.

use hashbrown::HashMap;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

/// Up to this many items, each clone may as well copy them.
pub const FEW: usize = 32;

#[derive(Clone)]
pub struct Layered<Item> {
    own: Vec<Item>,
    /// How many items are shared, which is the index of the first in `own`.
    start: usize,
    shared: Option<Arc<Vec<Item>>>,
    changed: HashMap<usize, Item, foldhash::fast::RandomState>,
}

impl<Item> Default for Layered<Item> {
    fn default() -> Layered<Item> {
        Layered::from(Vec::new())
    }
}

impl<Item> From<Vec<Item>> for Layered<Item> {
    fn from(own: Vec<Item>) -> Layered<Item> {
        Layered { own, start: 0, shared: None, changed: HashMap::default() }
    }
}

impl<Item: Clone> Layered<Item> {
    #[inline]
    #[expect(clippy::len_without_is_empty, reason = "nothing asks")]
    pub fn len(&self) -> usize {
        self.start + self.own.len()
    }

    #[inline]
    pub fn push(&mut self, item: Item) {
        self.own.push(item);
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<&Item> {
        match self.own.get(index.wrapping_sub(self.start)) {
            None if index < self.start => Some(self.get_shared(index)),
            own => own,
        }
    }

    #[cold]
    fn get_shared(&self, index: usize) -> &Item {
        self.changed.get(&index).unwrap_or_else(|| &self.shared()[index])
    }

    #[cold]
    fn change_shared(&mut self, index: usize) -> &mut Item {
        let is_alone = self.shared.as_ref().is_some_and(|shared| Arc::strong_count(shared) == 1);
        if is_alone || self.changed.len() > FEW + self.start / 16 {
            self.merge();
        }
        match &self.shared {
            Some(shared) => self.changed.entry(index).or_insert_with(|| shared[index].clone()),
            None => &mut self.own[index],
        }
    }

    /// All items, if none is shared. A loop that asks this once need not ask for each item.
    #[inline(always)]
    pub fn as_slice(&self) -> Option<&[Item]> {
        (self.start == 0).then_some(&self.own)
    }

    #[inline(always)]
    pub fn as_mut_slice(&mut self) -> Option<&mut [Item]> {
        (self.start == 0).then_some(&mut self.own)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Item> {
        (0..self.start).map(|index| self.get_shared(index)).chain(&self.own)
    }

    /// The items as they were when they were shared; none once the layers have been merged.
    pub fn shared(&self) -> &[Item] {
        self.shared.as_ref().map_or(&[], |shared| shared)
    }

    /// The indexes of the items that were changed or added since then, in no order.
    pub fn unshared(&self) -> impl Iterator<Item = usize> {
        self.changed.keys().copied().chain(self.start..self.len())
    }

    /// Whether a clone would copy so little that [`Layered::share`] does nothing.
    pub fn is_light(&self) -> bool {
        self.own.len() + self.changed.len() <= FEW
    }

    /// Makes cloning take constant time.
    pub fn share(&mut self) {
        if !self.is_light() {
            self.merge();
            self.start = self.own.len();
            self.shared = Some(Arc::new(std::mem::take(&mut self.own)));
        }
    }

    /// Makes every item this vector's own, copying those that others still share.
    pub fn merge(&mut self) {
        let Some(shared) = self.shared.take() else { return };
        let mut items = Arc::unwrap_or_clone(shared);
        std::mem::take(&mut self.changed).into_iter().for_each(|(index, item)| items[index] = item);
        items.append(&mut self.own);
        self.own = items;
        self.start = 0;
    }
}

impl<Item: Clone> Index<usize> for Layered<Item> {
    type Output = Item;

    #[inline(always)]
    fn index(&self, index: usize) -> &Item {
        self.own.get(index.wrapping_sub(self.start)).unwrap_or_else(|| self.get_shared(index))
    }
}

impl<Item: Clone> IndexMut<usize> for Layered<Item> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut Item {
        let position = index.wrapping_sub(self.start);
        if position < self.own.len() { &mut self.own[position] } else { self.change_shared(index) }
    }
}
