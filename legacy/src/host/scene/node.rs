use std::ops::Deref;
use std::rc::Rc;

use super::Spatial;
use crate::HostError;

/// A spatial that has children.
#[derive(Clone, Debug, PartialEq)]
pub struct Node(pub(super) Spatial);

impl Node {
    /// A node with no children.
    pub fn new(name: &str) -> Self {
        Self(Spatial::new(name, None))
    }

    /// Adds a child, and takes it from the parent that it had.
    ///
    /// # Errors
    /// If `child` is this node or one of its ancestors.
    #[doc(alias = "attachChild")]
    pub fn attach_child(&self, child: &Spatial) -> Result<(), HostError> {
        if self.self_and_ancestors().any(|ancestor| ancestor == *child) {
            return Err(HostError::SceneCycle { parent: self.get_name(), child: child.get_name() });
        }
        child.remove_from_parent();
        child.0.parent.replace(Rc::downgrade(&self.0.0));
        self.0.0.children.borrow_mut().push(child.clone());
        self.count_lights(child.lights_in_subtree().cast_signed());
        self.count_edit(|edits| &mut edits.children);
        Ok(())
    }

    /// Removes a child, and says whether it was one.
    #[doc(alias = "detachChild")]
    pub fn detach_child(&self, child: &Spatial) -> bool {
        let Some(index) = self.children().iter().rposition(|own| own == child) else { return false };
        self.0.0.children.borrow_mut().remove(index);
        child.0.parent.take();
        self.count_lights(-child.lights_in_subtree().cast_signed());
        self.count_edit(|edits| &mut edits.children);
        true
    }

    /// Removes every child.
    #[doc(alias = "detachAllChildren")]
    pub fn detach_all_children(&self) {
        for child in self.get_children().iter().rev() {
            self.detach_child(child);
        }
    }

    /// The children, in the order in which they were attached.
    #[doc(alias = "getChildren")]
    pub fn get_children(&self) -> Vec<Spatial> {
        self.children().clone()
    }

    /// The first descendant of that name.
    #[doc(alias = "getChild")]
    pub fn get_child(&self, name: &str) -> Option<Spatial> {
        self.children().iter().find_map(|child| match *child.0.name.borrow() == name {
            true => Some(child.clone()),
            false => child.as_node()?.get_child(name),
        })
    }
}

impl Deref for Node {
    type Target = Spatial;

    fn deref(&self) -> &Spatial {
        &self.0
    }
}
