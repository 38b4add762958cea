//! Handles to what a scene retains.

use slotmap::{Key, SlotMap};

use crate::error::Error;

slotmap::new_key_type! {
    /// A light that casts shadows.
    pub struct LightId;
    /// Geometry that casters share.
    pub struct MeshId;
    /// One placed copy of a mesh that casts shadows.
    pub struct CasterId;
    /// A volume in which shadows can land.
    pub struct ReceiverId;
    /// A camera that shadows are fitted to.
    pub struct ViewId;
}

impl LightId {
    /// The number that shaders pass to `inpass_visibility`. It is stable for the light's life and never 0,
    /// so 0 can stand for "no shadow". A later light may take it over.
    pub fn index(self) -> u32 {
        get_key_index(self) as u32
    }
}

/// The index of a key's slot in its `SlotMap`. It is never 0, and is reused after the key is removed.
#[inline]
pub(crate) fn get_key_index(key: impl Key) -> usize {
    key.data().as_ffi() as u32 as usize
}

/// A key whose misuse can be named in an error.
pub(crate) trait Handle: Key {
    const KIND: &'static str;

    fn stale() -> Error {
        Error::StaleHandle { kind: Self::KIND }
    }

    fn find<T>(self, items: &SlotMap<Self, T>) -> Result<&T, Error> {
        items.get(self).ok_or_else(Self::stale)
    }

    fn find_mut<T>(self, items: &mut SlotMap<Self, T>) -> Result<&mut T, Error> {
        items.get_mut(self).ok_or_else(Self::stale)
    }

    fn take<T>(self, items: &mut SlotMap<Self, T>) -> Result<T, Error> {
        items.remove(self).ok_or_else(Self::stale)
    }
}

macro_rules! name_handles {
    ($($handle:ty => $kind:literal),+) => {
        $(impl $crate::handle::Handle for $handle { const KIND: &'static str = $kind; })+
    };
}
#[cfg(feature = "forward")]
pub(crate) use name_handles;

name_handles!(LightId => "light", MeshId => "mesh", CasterId => "caster", ReceiverId => "receiver", ViewId => "view");
