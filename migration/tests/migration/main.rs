//! Tests of the scene loaders, the command and the migration steps.

mod check;
mod command;
mod compare;
mod custom_materials;
mod demo;
mod es2;
mod gltf;
mod guide;
mod java;
mod legacy;
mod port;
mod quality;
mod rays;
mod scene_files;
mod score;
mod support;
