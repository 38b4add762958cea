//! The container: JSON, the GLB chunks, and the buffers and files that the JSON names.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};

use base64::Engine;
use gltf::json::{self, Index, Root, root::Get, validation::Checked};
use serde_json::Value;

use super::{GltfError, ReadLinked, invalid, require};

const SUPPORTED_EXTENSIONS: [&str; 5] = [
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

/// Shared data and sparse accessors let a small file unfold without bound, so unfolding has a limit.
const MAX_UNFOLDED_BYTES: u64 = 4 << 30;

pub(super) struct Document<'a, 'r> {
    pub root: Root,
    glb_chunk: Option<Cow<'a, [u8]>>,
    buffers: Vec<OnceCell<Vec<u8>>>,
    read_linked: RefCell<&'a mut ReadLinked<'r>>,
    unfolded_bytes: Cell<u64>,
}

impl<'a, 'r> Document<'a, 'r> {
    pub fn parse(bytes: &'a [u8], read_linked: &'a mut ReadLinked<'r>) -> Result<Self, GltfError> {
        let (text, glb_chunk) =
            if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes.into(), None) };
        let text = encoding_rs::UTF_8.decode(&text).0;
        let mut value: Value =
            serde_json::from_str(text.trim_end_matches('\0')).map_err(|error| invalid("the JSON", error))?;
        check_support(&value)?;
        drop_what_the_types_refuse(&mut value);
        let root: Root = serde_path_to_error::deserialize(value)
            .map_err(|error| invalid(&error.path().to_string(), error.inner()))?;
        let buffers = vec![OnceCell::new(); root.buffers.len()];
        Ok(Self { root, glb_chunk, buffers, read_linked: read_linked.into(), unfolded_bytes: Cell::new(0) })
    }

    /// Optional extensions that the file uses and that have no effect here.
    pub fn ignored_extensions(&self) -> impl Iterator<Item = &String> {
        self.root.extensions_used.iter().filter(|name| !SUPPORTED_EXTENSIONS.contains(&name.as_str()))
    }

    /// Follows an index that was found at `place`.
    pub fn get<T>(&self, index: Index<T>, place: &str) -> Result<&T, GltfError>
    where
        Root: Get<T>,
    {
        let kind = std::any::type_name::<T>().rsplit(':').next().unwrap_or_default().to_lowercase();
        self.root.get(index).ok_or_else(|| invalid(place, format!("there is no {kind} {index}")))
    }

    /// Accounts for memory before it is taken.
    pub fn reserve(&self, bytes: u64, place: &str) -> Result<(), GltfError> {
        self.unfolded_bytes.set(self.unfolded_bytes.get().saturating_add(bytes));
        require(self.unfolded_bytes.get() <= MAX_UNFOLDED_BYTES, place, "the model unfolds to over 4 GiB")
    }

    /// A buffer view's bytes, and its stride if it has one.
    pub fn view(
        &self,
        index: Index<json::buffer::View>,
        place: &str,
    ) -> Result<(&[u8], Option<usize>), GltfError> {
        let view = self.get(index, place)?;
        let place = format!("bufferViews[{index}]");
        let buffer = self.buffer(view.buffer, &place)?;
        let bytes = part_of(buffer, view.byte_offset.map_or(0, |offset| offset.0), view.byte_length.0)
            .ok_or_else(|| invalid(&place, format!("runs past the {} bytes of its buffer", buffer.len())))?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0)))
    }

    fn buffer(&self, index: Index<json::Buffer>, place: &str) -> Result<&[u8], GltfError> {
        let uri = &self.get(index, place)?.uri;
        let place = format!("buffers[{index}]");
        let Some(uri) = uri else {
            return self.glb_chunk.as_deref().ok_or_else(|| invalid(&place, "has no `uri` and no GLB chunk"));
        };
        let cell = &self.buffers[index.value()];
        if let Some(bytes) = cell.get() {
            return Ok(bytes);
        }
        let bytes = self.fetch(uri, &place)?;
        Ok(cell.get_or_init(|| bytes))
    }

    /// The bytes of a data URI, or of the file at a relative one.
    pub fn fetch(&self, uri: &str, place: &str) -> Result<Vec<u8>, GltfError> {
        let linked = |problem| GltfError::Linked { place: format!("{place}.uri"), problem };
        let bytes =
            if let Some((header, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(',')) {
                require(header.ends_with(";base64"), place, "its data URI is not base64")?;
                let unpadded = data.trim_end_matches('=');
                base64::engine::general_purpose::STANDARD_NO_PAD
                    .decode(unpadded)
                    .map_err(|e| invalid(place, e))?
            } else if uri.contains("://") {
                return Err(linked(format!("{uri} is not a relative path; put the file beside the model")));
            } else {
                let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
                self.read_linked.borrow_mut()(&name).map_err(linked)?
            };
        self.reserve(bytes.len() as u64, place)?;
        Ok(bytes)
    }
}

/// The value of an enumeration, if the format knows it.
pub(super) fn known<T: Copy>(value: Checked<T>, place: &str, key: &str) -> Result<T, GltfError> {
    match value {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => Err(invalid(place, format!("`{key}` has a value that glTF 2.0 lacks"))),
    }
}

pub(super) fn part_of(bytes: &[u8], offset: u64, length: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(offset).ok()?..)?.get(..usize::try_from(length).ok()?)
}

type Chunks<'a> = (Cow<'a, [u8]>, Option<Cow<'a, [u8]>>);

fn split_glb(bytes: &[u8]) -> Result<Chunks<'_>, GltfError> {
    // `Glb` subtracts the header's 12 bytes from this length unchecked.
    let length = bytes.get(8..12).map_or(0, bytemuck::pod_read_unaligned::<u32>);
    require(length >= 12, "the GLB header", "it is cut short")?;
    let glb = gltf::Glb::from_slice(bytes).map_err(|error| invalid("the GLB header", error))?;
    Ok((glb.json, glb.bin))
}

fn check_support(root: &Value) -> Result<(), GltfError> {
    let version = root["asset"]["version"].as_str().unwrap_or_default();
    require(version.starts_with('2'), "asset.version", "only glTF 2 is read")?;
    let mut required = root["extensionsRequired"].as_array().into_iter().flatten().filter_map(Value::as_str);
    match required.find(|name| !SUPPORTED_EXTENSIONS.contains(name)) {
        Some(name) => Err(GltfError::RequiredExtension { name: name.into() }),
        None => Ok(()),
    }
}

/// The JSON types are stricter than the format: they want objects for `extras`, nodes in every scene, and a
/// node for every animation channel.
fn drop_what_the_types_refuse(root: &mut Value) {
    fn drop_extras(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(drop_extras),
            Value::Object(members) => {
                members.remove("extras");
                members.values_mut().for_each(drop_extras);
            }
            _ => {}
        }
    }
    fn list<'a>(parent: &'a mut Value, key: &str) -> Option<&'a mut Vec<Value>> {
        parent.get_mut(key)?.as_array_mut()
    }
    drop_extras(root);
    for scene in list(root, "scenes").into_iter().flatten().filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
    for channels in list(root, "animations").into_iter().flatten().filter_map(|clip| list(clip, "channels")) {
        channels.retain(|channel| !channel["target"]["node"].is_null());
    }
}
