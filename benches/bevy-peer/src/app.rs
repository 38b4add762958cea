//! Bevy, set up in the way that was fastest on software drivers: no indirect or bindless drawing, and instances
//! and clusters prepared on the CPU.

use bevy::app::PluginsState;
use bevy::light::cluster::GlobalClusterSettings;
use bevy::log::{Level, LogPlugin};
use bevy::pbr::PbrPlugin;
use bevy::prelude::*;
use bevy::render::batching::gpu_preprocessing::{GpuPreprocessingMode, GpuPreprocessingSupport};
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::settings::{Backends, InstanceFlags, WgpuFeatures, WgpuSettings};
use bevy::render::{RenderApp, RenderPlugin, RenderStartup, init_gpu_resource};
use bevy::window::ExitCondition;

pub fn headless() -> App {
    let wgpu = WgpuSettings {
        backends: Some(Backends::VULKAN),
        // Lamps' shadow views ignore a camera's `NoIndirectDrawing`, so the feature is taken from the device.
        disabled_features: Some(
            WgpuFeatures::INDIRECT_FIRST_INSTANCE
                | WgpuFeatures::TEXTURE_BINDING_ARRAY
                | WgpuFeatures::BUFFER_BINDING_ARRAY,
        ),
        instance_flags: InstanceFlags::empty(),
        ..default()
    };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
        .set(LogPlugin { level: Level::ERROR, ..default() })
        .set(RenderPlugin {
            synchronous_pipeline_compilation: true,
            render_creation: wgpu.into(),
            ..default()
        })
        .set(PbrPlugin {
            use_gpu_instance_buffer_builder: false,
            add_default_deferred_lighting_plugin: false,
            ..default()
        })
        .disable::<PipelinedRenderingPlugin>();
    let mut app = App::new();
    app.add_plugins(plugins);

    let on_cpu = |mut support: ResMut<GpuPreprocessingSupport>| {
        support.max_supported_mode = GpuPreprocessingMode::None
    };
    app.sub_app_mut(RenderApp)
        .insert_resource(GpuPreprocessingSupport { max_supported_mode: GpuPreprocessingMode::None })
        .add_systems(RenderStartup, on_cpu.after(init_gpu_resource::<GpuPreprocessingSupport>));
    while app.plugins_state() == PluginsState::Adding {
        bevy::tasks::tick_global_task_pools_on_main_thread();
    }
    app.finish();
    app.cleanup();
    app.world_mut().resource_mut::<GlobalClusterSettings>().gpu_clustering = None;
    app
}
