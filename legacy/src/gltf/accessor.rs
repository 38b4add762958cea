//! Accessors: strided, normalised and sparse arrays of numbers.

use bytemuck::pod_read_unaligned as read;
use gltf::json::accessor::ComponentType;
use gltf::json::{Accessor, Index, buffer::View};

use super::document::{Document, known, part_of};
use super::{GltfError, invalid, require};

/// An accessor's numbers, `width` to an element.
pub(super) struct Elements<T> {
    pub numbers: Vec<T>,
    pub width: usize,
}

/// Where elements lie in a buffer view.
struct Run {
    view: Index<View>,
    offset: u64,
    count: u64,
    component: ComponentType,
    width: usize,
}

impl Document<'_, '_> {
    /// Reads elements whose width is one of `widths`.
    pub fn floats(
        &self,
        index: Index<Accessor>,
        widths: &[usize],
        place: &str,
    ) -> Result<Elements<f32>, GltfError> {
        let normalized = self.get(index, place)?.normalized;
        let elements =
            self.elements(index, widths, place, |component, bytes| float(component, normalized, bytes))?;
        let place = format!("accessors[{index}]");
        require(elements.numbers.iter().all(|n| n.is_finite()), &place, "holds an infinity or a NaN")?;
        Ok(elements)
    }

    /// Reads elements of exactly `N` numbers.
    pub fn arrays<const N: usize, T: From<[f32; N]>>(
        &self,
        index: Index<Accessor>,
        place: &str,
    ) -> Result<Vec<T>, GltfError> {
        Ok(self.floats(index, &[N], place)?.numbers.as_chunks().0.iter().map(|&array| array.into()).collect())
    }

    pub fn indices(&self, index: Index<Accessor>, place: &str) -> Result<Vec<u32>, GltfError> {
        Ok(self.elements(index, &[1], place, unsigned)?.numbers)
    }

    fn elements<T: Copy + Default>(
        &self,
        index: Index<Accessor>,
        widths: &[usize],
        place: &str,
        convert: impl Fn(ComponentType, &[u8]) -> T,
    ) -> Result<Elements<T>, GltfError> {
        let accessor = self.get(index, place)?;
        let own_place = &format!("accessors[{index}]");
        let width = known(accessor.type_, own_place, "type")?.multiplicity();
        if !widths.contains(&width) {
            return Err(invalid(
                place,
                format!("{own_place} has {width} numbers to an element, not {widths:?}"),
            ));
        }
        let (component, count) =
            (known(accessor.component_type, own_place, "componentType")?.0, accessor.count.0);
        // Attributes are widened to four numbers of four bytes.
        self.reserve(
            count.saturating_mul(4 * width.next_multiple_of(if width > 1 { 4 } else { 1 }) as u64),
            own_place,
        )?;

        let mut numbers = match accessor.buffer_view {
            Some(view) => {
                let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
                self.read_run(Run { view, offset, count, component, width }, own_place, &convert)?
            }
            None => vec![T::default(); count as usize * width],
        };
        if let Some(sparse) = &accessor.sparse {
            let place = &format!("{own_place}.sparse");
            require(sparse.count.0 <= count, place, "has more elements than its accessor")?;
            let run = |view, offset, component, width| Run {
                view,
                offset,
                count: sparse.count.0,
                component,
                width,
            };
            let (at, values) = (&sparse.indices, &sparse.values);
            let index_type = known(at.component_type, place, "componentType")?.0;
            let at = self.read_run(run(at.buffer_view, at.byte_offset.0, index_type, 1), place, unsigned)?;
            let values = self.read_run(
                run(values.buffer_view, values.byte_offset.0, component, width),
                place,
                convert,
            )?;
            for (at, value) in at.into_iter().zip(values.chunks(width)) {
                let element = numbers.chunks_mut(width).nth(at as usize);
                element
                    .ok_or_else(|| invalid(place, format!("there is no element {at}")))?
                    .copy_from_slice(value);
            }
        }
        Ok(Elements { numbers, width })
    }

    fn read_run<T>(
        &self,
        run: Run,
        place: &str,
        convert: impl Fn(ComponentType, &[u8]) -> T,
    ) -> Result<Vec<T>, GltfError> {
        let (bytes, stride) = self.view(run.view, place)?;
        let size = run.component.size();
        let element_size = size * run.width;
        let stride = stride.unwrap_or(element_size);
        require(stride >= element_size, place, "its view's `byteStride` is less than an element")?;
        let Some(last) = run.count.checked_sub(1) else { return Ok(Vec::new()) };
        let length = last.saturating_mul(stride as u64).saturating_add(element_size as u64);
        let bytes =
            part_of(bytes, run.offset, length).ok_or_else(|| invalid(place, "runs past its buffer view"))?;
        let mut numbers = Vec::with_capacity(run.count as usize * run.width);
        for element in bytes.chunks(stride) {
            numbers.extend(
                element[..element_size].chunks_exact(size).map(|bytes| convert(run.component, bytes)),
            );
        }
        Ok(numbers)
    }
}

fn unsigned(component: ComponentType, bytes: &[u8]) -> u32 {
    match component {
        ComponentType::I8 | ComponentType::U8 => bytes[0].into(),
        ComponentType::I16 | ComponentType::U16 => read::<u16>(bytes).into(),
        ComponentType::U32 => read(bytes),
        ComponentType::F32 => read::<f32>(bytes) as u32,
    }
}

fn float(component: ComponentType, normalized: bool, bytes: &[u8]) -> f32 {
    let (value, largest) = match component {
        ComponentType::F32 => return read(bytes),
        ComponentType::U32 => return read::<u32>(bytes) as f32,
        ComponentType::I8 => (f32::from(read::<i8>(bytes)), 127.0),
        ComponentType::U8 => (f32::from(bytes[0]), 255.0),
        ComponentType::I16 => (f32::from(read::<i16>(bytes)), 32767.0),
        ComponentType::U16 => (f32::from(read::<u16>(bytes)), 65535.0),
    };
    if normalized { (value / largest).max(-1.0) } else { value }
}
