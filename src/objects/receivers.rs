//! The volumes in which shadows can land. While none is listed, everything receives.

use super::tracked_set::{Mobility, TrackedSet};
use crate::error::Error;
use crate::geometry::aabb::Aabb;
use crate::handle::ReceiverId;

pub(crate) type Receivers = TrackedSet<ReceiverId, ()>;

impl Receivers {
    pub fn add_receiver(&mut self, aabb: Aabb) -> ReceiverId {
        if self.is_empty() {
            self.invalidate_all();
        }
        self.add(aabb, ())
    }

    #[inline]
    pub fn set_receiver(&mut self, id: ReceiverId, aabb: Aabb) -> Result<(), Error> {
        if *self.get(id)?.1 == aabb { Ok(()) } else { self.move_to(id, aabb, |()| ()) }
    }

    pub fn remove_receiver(&mut self, id: ReceiverId) -> Result<(), Error> {
        self.remove(id)?;
        if self.is_empty() {
            self.invalidate_all();
        }
        Ok(())
    }

    /// Extends `union` by the receivers of one mobility that pass `test`, clipped to `limit`.
    pub fn extend_bounds(
        &self,
        mobility: Mobility,
        mut union: Aabb,
        limit: Aabb,
        test: impl Fn(&Aabb) -> bool,
    ) -> Aabb {
        self[mobility].tree.traverse(|aabb, slot| {
            let clipped = aabb.intersection(limit);
            let extends_union = !clipped.is_empty() && !union.contains(&clipped) && test(aabb);
            if extends_union && slot.is_some() {
                union = union.union(clipped);
            }
            extends_union
        });
        union
    }
}
