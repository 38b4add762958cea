//! How shaders reach the shadows.

use glam::UVec4;
use slotmap::SecondaryMap;

use super::array::DepthArray;
use super::packing::{PackedRecord, pack_record, pack_view};
use super::support::{self, UNFILTERED, texture_array_type};
use super::upload::{DataTexture, Uploader};
use crate::error::Error;
use crate::fit::depth_shells::get_shell_wgsl;
use crate::fit::punctual::MAX_PENUMBRA_TANGENT;
use crate::handle::ViewId;
use crate::plan::planner::Planner;
use crate::scene::ShadowScene;

/// Where the lookup's five bindings sit in your pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShadowBindings {
    /// The bind group's number.
    pub group: u32,
    /// The first binding's number. It is 0 for the renderer's own
    /// [`bind_group`](crate::PreShadowArrayRenderer::bind_group); choose another to merge the
    /// [entries](crate::PreShadowArrayRenderer::bind_group_entries) into a group of your own.
    pub first_binding: u32,
}

impl ShadowBindings {
    /// The renderer's own bind group, at this number.
    pub const fn group(group: u32) -> Self {
        Self { group, first_binding: 0 }
    }

    /// WGSL to put before your own. Every name in it starts with `inpass`, and it defines:
    ///
    /// ```wgsl
    /// fn inpass_visibility(light: u32, world_position: vec3f, world_normal: vec3f) -> f32
    /// fn inpass_cascade_tint(light: u32, world_position: vec3f) -> vec3f
    /// ```
    pub fn wgsl(&self) -> String {
        [
            &format!("const INPASS_GROUP = {};", self.group),
            &format!("const INPASS_FIRST_BINDING = {};", self.first_binding),
            &format!("const INPASS_MAX_PENUMBRA_TANGENT = {MAX_PENUMBRA_TANGENT:?};"),
            &get_shell_wgsl(),
            include_str!("../../shaders/bindings.wgsl"),
            include_str!("../../shaders/lookup.wgsl"),
            include_str!("../../shaders/filters.wgsl"),
        ]
        .join("\n")
    }

    /// The entries for a bind group layout of your own. They never change with the lights.
    pub fn layout_entries(&self) -> Vec<wgpu::BindGroupLayoutEntry> {
        let types = [
            support::texture_type(UNFILTERED),
            texture_array_type(wgpu::TextureSampleType::Depth),
            wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison),
            texture_array_type(UNFILTERED),
            support::NEAREST,
        ];
        support::layout_entries(self.first_binding, &types)
    }
}

/// The bind group of each view.
pub(super) struct LookupBindings {
    pub layout: wgpu::BindGroupLayout,
    comparison: wgpu::Sampler,
    nearest: wgpu::Sampler,
    backend: wgpu::Backend,
    views: SecondaryMap<ViewId, ViewBindings>,
    /// The array that the bind groups and records were made for.
    array: Option<wgpu::TextureView>,
}

struct ViewBindings {
    rows: Vec<PackedRecord>,
    records: DataTexture,
    group: Option<wgpu::BindGroup>,
}

impl ViewBindings {
    fn new(device: &wgpu::Device) -> Self {
        let size = ((size_of::<PackedRecord>() / size_of::<UVec4>()) as u32, 4);
        Self {
            rows: Vec::new(),
            records: DataTexture::new(device, "inpass records", size, wgpu::TextureFormat::Rgba32Float),
            group: None,
        }
    }
}

impl LookupBindings {
    pub fn new(device: &wgpu::Device) -> Self {
        let comparison = device.create_sampler(&wgpu::SamplerDescriptor {
            label: Some("inpass comparison"),
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::GreaterEqual),
            ..Default::default()
        });
        Self {
            layout: support::group_layout(
                device,
                "inpass shadows",
                &ShadowBindings::group(0).layout_entries(),
            ),
            comparison,
            nearest: device.create_sampler(&Default::default()),
            backend: device.adapter_info().backend,
            views: SecondaryMap::new(),
            array: None,
        }
    }

    /// Uploads the records that the last plan changed.
    pub fn update<M>(
        &mut self,
        uploader: &mut Uploader,
        planner: &Planner,
        scene: &ShadowScene<M>,
        array: &DepthArray,
    ) {
        let has_array_changed = self.array.replace(array.view.clone()).as_ref() != Some(&array.view);
        let rewrites_all = planner.have_maps_changed || has_array_changed;
        if rewrites_all {
            self.views.retain(|id, _| scene.views.contains_key(id));
            for id in scene.views.keys() {
                let mut view = self.views.remove(id).unwrap_or_else(|| ViewBindings::new(uploader.device));
                // The lookup takes any row of the texture for a light, so those of removed lights must be zeroed.
                view.rows = vec![[UVec4::ZERO; _]; view.rows.len().max(planner.get_record_count())];
                self.views.insert(id, view);
            }
        }
        planner.visit_records(
            scene,
            array.get_depth_step(self.backend),
            !rewrites_all,
            |record, light, layers, view| {
                let (row, packed) = (light.index() as usize, pack_record(record));
                match view {
                    Some(id) => self.views[id].rows[row] = packed,
                    None => {
                        let views = self
                            .views
                            .iter_mut()
                            .filter(|(id, _)| scene.views[*id].frustum.camera.layers & layers != 0);
                        views.for_each(|(_, view)| view.rows[row] = packed);
                    }
                }
            },
        );
        for (id, scene_view) in &scene.views {
            let view = &mut self.views[id];
            view.rows[0] = pack_view(scene_view.frustum.depth_plane.truncate());
            if view.records.write(uploader, &view.rows) || has_array_changed || view.group.is_none() {
                let resources = self.get_resources(id, array).into_iter().flatten();
                self.views[id].group =
                    Some(support::bind_group(uploader.device, "inpass shadows", &self.layout, resources));
                uploader.resource_count += 1;
            }
        }
    }

    pub fn get_group(&self, view: ViewId) -> Result<&wgpu::BindGroup, Error> {
        self.views.get(view).and_then(|view| view.group.as_ref()).ok_or(Error::NotPrepared)
    }

    pub fn get_resources<'a>(
        &'a self,
        view: ViewId,
        array: &'a DepthArray,
    ) -> Result<[wgpu::BindingResource<'a>; 5], Error> {
        use wgpu::BindingResource::{Sampler, TextureView};
        let records = &self.views.get(view).ok_or(Error::NotPrepared)?.records.view;
        Ok([
            TextureView(records),
            TextureView(&array.view),
            Sampler(&self.comparison),
            TextureView(&array.view),
            Sampler(&self.nearest),
        ])
    }
}
