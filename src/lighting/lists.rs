//! One view's lights, on the GPU.

use glam::{Vec3, Vec4};

use super::clusters::{ClusterGrid, GridUniforms};
use super::light::{Light, LightCounts, LightShape};
use crate::error::{Error, require_within};
use crate::fit::shadow_map::ShadowMap;
use crate::geometry::camera::{Camera, Frustum};
use crate::gpu::support::{self, UNFILTERED};
use crate::gpu::upload::{DataTexture, Uploader};
use crate::handle::LightId;
use crate::light::source::LightSource;

const LABEL: &str = "inpass lights";
pub(super) const LIST_WIDTH: u32 = 1024;
/// Two counts of this many bits share one float, which holds 24 exactly.
const COUNT_BITS: u32 = 12;
const MAX_LIGHT_COUNT: u32 = (1 << COUNT_BITS) - 1;
/// The entries before it are for the list of all lights.
pub(super) const FIRST_CLUSTER: u32 = MAX_LIGHT_COUNT + 1;

type TableRow = [Vec4; 5];

/// A light, as [`LightLists::update`] takes it.
#[derive(Clone, Copy, Debug)]
pub struct ListedLight<'a> {
    /// The number that shaders know it by. Keep these small: the table has a row for each number up to the greatest.
    pub row: u32,
    /// The light.
    pub light: &'a Light,
    /// Its shadow, which must be a directional light's if the light is directional, and a punctual light's if it is punctual.
    pub shadow: Option<LightId>,
}

/// A view's lights, sorted into clusters so that a pixel pays only for those that reach it. A
/// [`TechniqueDefLogic`](crate::TechniqueDefLogic)'s WGSL reads it.
pub struct LightLists {
    layout: wgpu::BindGroupLayout,
    grid: wgpu::Buffer,
    table: DataTexture,
    lists: DataTexture,
    group: wgpu::BindGroup,
    counts: LightCounts,
    /// The mean number of punctual lights in the clusters that have any.
    pub(crate) lights_per_cluster: f32,
    /// The camera, and the row and shape of each light, that `lists` was made for.
    clustered: Option<(Camera, Vec<(u32, LightShape)>)>,
}

impl LightLists {
    /// Lists with no lights in them.
    pub fn new(device: &wgpu::Device) -> Self {
        let layout = Self::bind_group_layout(device);
        let grid = create_grid_buffer(device);
        let width = (size_of::<TableRow>() / size_of::<Vec4>()) as u32;
        let table = DataTexture::new(device, LABEL, (width, 16), wgpu::TextureFormat::Rgba32Float);
        let lists = DataTexture::new(device, LABEL, (LIST_WIDTH, 8), wgpu::TextureFormat::Rg32Float);
        let group = create_bind_group(device, &layout, &grid, [&table, &lists]);
        Self {
            layout,
            grid,
            table,
            lists,
            group,
            counts: LightCounts::default(),
            lights_per_cluster: 0.0,
            clustered: None,
        }
    }

    /// The layout of [`bind_group`](Self::bind_group).
    pub fn bind_group_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
        let table = support::texture_type(UNFILTERED);
        let types = [support::uniform_type(false), table, table];
        support::group_layout(device, LABEL, &support::layout_entries(0, &types))
    }

    /// What shaders bind. Fetch it after each [`update`](Self::update), which may replace it.
    pub fn bind_group(&self) -> &wgpu::BindGroup {
        &self.group
    }

    /// The lights of the last [`update`](Self::update).
    pub fn counts(&self) -> LightCounts {
        self.counts
    }

    /// Lists `lights` for a camera. Returns whether the bind group was replaced.
    pub fn update<'a>(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        camera: Camera,
        lights: impl IntoIterator<Item = ListedLight<'a>>,
    ) -> Result<bool, Error> {
        let lights: Vec<_> = lights.into_iter().collect();
        lights.iter().try_for_each(|listed| listed.light.validate())?;
        self.update_validated(&mut Uploader::new(device, queue, false), &Frustum::new(camera)?, lights)
    }

    pub(crate) fn require_capacity(device: &wgpu::Device, rows: u64) -> Result<(), Error> {
        require_within(
            "the number of lights",
            rows,
            MAX_LIGHT_COUNT.min(device.limits().max_texture_dimension_2d).into(),
        )
    }

    pub(crate) fn update_validated(
        &mut self,
        uploader: &mut Uploader,
        view: &Frustum,
        mut lights: Vec<ListedLight>,
    ) -> Result<bool, Error> {
        let row_count = lights.iter().map(|listed| u64::from(listed.row) + 1).max().unwrap_or(1);
        Self::require_capacity(uploader.device, row_count.max(lights.len() as u64))?;

        lights.sort_by_key(|listed| match listed.light.shape {
            LightShape::Directional(_) => 0,
            LightShape::Spot(_) => 1,
            LightShape::Point(_) => 2,
        });
        self.counts = LightCounts::of(lights.iter().map(|listed| &listed.light.shape));
        let mut table = vec![TableRow::default(); row_count as usize];
        lights.iter().for_each(|listed| table[listed.row as usize] = create_table_row(listed));
        let mut was_replaced = self.table.write(uploader, &table);

        let get_inputs = || lights.iter().map(|listed| (listed.row, listed.light.shape));
        let is_current = self.clustered.as_ref().is_some_and(|(camera, inputs)| {
            *camera == view.camera && get_inputs().eq(inputs.iter().copied())
        });
        if !is_current || uploader.must_replace {
            self.clustered = Some((view.camera, get_inputs().collect()));
            let (grid, entries, lights_per_cluster) = create_list_entries(view, &lights, self.counts);
            self.lights_per_cluster = lights_per_cluster;
            if uploader.must_replace {
                self.grid = create_grid_buffer(uploader.device);
            }
            uploader.write(&self.grid, 0, &[grid.get_uniforms()]);
            was_replaced |=
                self.lists.write::<[[f32; 2]; LIST_WIDTH as usize]>(uploader, bytemuck::cast_slice(&entries));
        }
        if was_replaced {
            self.group =
                create_bind_group(uploader.device, &self.layout, &self.grid, [&self.table, &self.lists]);
        }
        Ok(was_replaced)
    }
}

fn create_grid_buffer(device: &wgpu::Device) -> wgpu::Buffer {
    support::buffer(device, LABEL, size_of::<GridUniforms>() as u64, wgpu::BufferUsages::UNIFORM)
}

fn create_bind_group(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    grid: &wgpu::Buffer,
    textures: [&DataTexture; 2],
) -> wgpu::BindGroup {
    let textures = textures.map(|texture| wgpu::BindingResource::TextureView(&texture.view));
    support::bind_group(device, LABEL, layout, [grid.as_entire_binding()].into_iter().chain(textures))
}

fn create_table_row(ListedLight { light, shadow, .. }: &ListedLight) -> TableRow {
    let is_cube = matches!(light.shape.source(), LightSource::Cube { .. });
    let no_cone = Vec3::ZERO.extend(1.0);
    let (position, cone) = match light.shape {
        LightShape::Directional(light) => ((-light.direction.normalize()).extend(-1.0), no_cone),
        LightShape::Point(point) => (point.position.extend(point.range.recip()), no_cone),
        LightShape::Spot(spot) => {
            let (inner, outer) = (spot.inner_angle.cos(), spot.outer_angle.cos());
            let cone = -spot.direction.normalize().extend(outer) / (inner - outer).max(1e-5);
            (spot.position.extend(spot.range.recip()), cone)
        }
    };
    [
        position,
        light.color.extend(shadow.map_or(0, LightId::index) as f32 * if is_cube { -1.0 } else { 1.0 }),
        cone,
        light.extras[0],
        light.extras[1],
    ]
}

/// The list texture's texels, in whole rows, for lights that are sorted by type. Each value is an integer. Also
/// returns `LightLists::lights_per_cluster`.
fn create_list_entries(
    view: &Frustum,
    lights: &[ListedLight],
    counts: LightCounts,
) -> (ClusterGrid, Vec<[f32; 2]>, f32) {
    let punctual_lights = &lights[counts.directional as usize..];
    let (grid, volumes) = ClusterGrid::new(view, punctual_lights.iter().map(|listed| &listed.light.shape));

    // A counting sort by cluster, which keeps each cluster's spot lights before its point lights.
    let (mut clusters, mut pairs) = (vec![[0_u32; 2]; grid.cluster_count()], Vec::new());
    for (index, (light, volume)) in (0..).zip(punctual_lights.iter().zip(&volumes)) {
        let increment = if index < counts.spot { 1 } else { 1 << COUNT_BITS };
        grid.visit_clusters(volume, |cluster| {
            clusters[cluster as usize][1] += increment;
            pairs.push((cluster, light.row));
        });
    }
    let occupied_count = clusters.iter().filter(|[_, counts]| *counts > 0).count();
    let mut end = FIRST_CLUSTER + clusters.len() as u32;
    for [first, counts] in &mut clusters {
        end += (*counts & MAX_LIGHT_COUNT) + (*counts >> COUNT_BITS);
        *first = end;
    }
    let mut entries = vec![[0.0; 2]; end.next_multiple_of(LIST_WIDTH) as usize];
    entries
        .iter_mut()
        .zip(lights)
        .for_each(|(entry, listed)| *entry = [listed.row as f32, counts.directional as f32]);
    for &(cluster, row) in pairs.iter().rev() {
        let [first, _] = &mut clusters[cluster as usize];
        *first -= 1;
        entries[*first as usize][0] = row as f32;
    }
    for (entry, cluster) in entries[FIRST_CLUSTER as usize..].iter_mut().zip(clusters) {
        *entry = cluster.map(|value| value as i32 as f32);
    }
    (grid, entries, pairs.len() as f32 / occupied_count.max(1) as f32)
}
