//! `generate OUTPUT_DIRECTORY [SEED]` writes the benchmark scenes that are too large to commit, with their meshes.

use std::f32::consts::{PI, TAU};
use std::fmt::Write;
use std::path::{Path, PathBuf};

use bevy::math::{Vec3, vec3};
use fastrand::Rng;
use serde_json::{Value, json};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const COLORS: [[f32; 3]; 4] = [[0.8, 0.3, 0.2], [0.8, 0.7, 0.3], [0.4, 0.7, 0.3], [0.3, 0.5, 0.8]];
/// The mesh of `Generator::new` that spans -1 to 1 on each axis with flat sides.
const BLOCK: &str = "block.obj";

/// An OBJ file of a surface over the unit square, with `cell_count` cells along each side.
fn create_obj(cell_count: usize, get_position: impl Fn(f32, f32) -> Vec3) -> Result<String> {
    const STEP: f32 = 1e-3;
    let (mut text, row_length) = (String::new(), cell_count + 1);
    for index in 0..row_length * row_length {
        let [u, v] = [index % row_length, index / row_length].map(|step| step as f32 / cell_count as f32);
        let along_u = get_position(u + STEP, v) - get_position(u - STEP, v);
        let along_v = get_position(u, v + STEP) - get_position(u, v - STEP);
        // Rounding makes the two sides of a seam equal.
        let (position, normal) =
            ((get_position(u, v) * 1e4).round() / 1e4, along_v.cross(along_u).normalize_or(Vec3::Y));
        writeln!(
            text,
            "v {} {} {}\nvn {} {} {}",
            position.x, position.y, position.z, normal.x, normal.y, normal.z
        )?;
    }
    for cell in 0..cell_count * cell_count {
        let [a, b, c, d] =
            [1, row_length + 1, row_length + 2, 2].map(|offset| cell + cell / cell_count + offset);
        writeln!(text, "f {a}//{a} {b}//{b} {c}//{c}\nf {a}//{a} {c}//{c} {d}//{d}")?;
    }
    Ok(text)
}

fn get_sphere_point(u: f32, v: f32) -> Vec3 {
    vec3((v * PI).sin() * (u * TAU).sin(), (v * PI).cos(), (v * PI).sin() * (u * TAU).cos())
}

fn create_object(mesh: &str, position: Vec3, scale: Vec3, color: [f32; 3]) -> Value {
    json!({"mesh": mesh, "position": position.to_array(), "scale": scale.to_array(), "color": color, "shadow_mode": "CastAndReceive"})
}

fn create_directional_light() -> Value {
    json!({"type": "directional", "direction": [0.5, -0.7, 0.35], "color": [0.6, 0.6, 0.55], "shadow": {"size": 2048, "splits": 4, "z_extend": 300}})
}

fn add_motion(mut item: Value, motion: [f32; 3]) -> Value {
    item["motion"] = json!(motion);
    item
}

struct Generator {
    output_directory: PathBuf,
    rng: Rng,
}

impl Generator {
    fn new(output_directory: &Path, seed: u64) -> Result<Self> {
        std::fs::create_dir_all(output_directory)?;
        std::fs::write(output_directory.join(BLOCK), include_str!("../../../meshes/box.obj"))?;
        Ok(Self { output_directory: output_directory.to_owned(), rng: Rng::with_seed(seed) })
    }

    fn sample(&mut self, min: f32, max: f32) -> f32 {
        min + (max - min) * self.rng.f32()
    }

    /// Writes `count` different lumpy spheres, and returns their file names.
    fn write_rocks(&mut self, count: usize, cell_count: usize) -> Result<Vec<String>> {
        let write_rock = |index| {
            let (name, phase) = (format!("rock-{cell_count}-{index}.obj"), self.sample(0.0, TAU));
            let displace =
                |point: Vec3| point * (0.85 + 0.15 * (point * 3.0 + phase).map(f32::sin).element_product());
            std::fs::write(
                self.output_directory.join(&name),
                create_obj(cell_count, |u, v| displace(get_sphere_point(u, v)))?,
            )?;
            Ok(name)
        };
        (0..count).map(write_rock).collect()
    }

    /// A floor that only receives, and `count` objects on it.
    fn scatter(
        &mut self,
        meshes: &[String],
        count: usize,
        half_size: f32,
        moving_fraction: f32,
    ) -> Vec<Value> {
        let mut floor = create_object(BLOCK, Vec3::NEG_Y, vec3(half_size, 1.0, half_size), [0.7; 3]);
        floor["shadow_mode"] = json!("Receive");
        let create_item = |_| {
            let (mesh, color) =
                (&meshes[self.rng.usize(..meshes.len())], COLORS[self.rng.usize(..COLORS.len())]);
            let (radius, height) = (self.sample(0.3, 0.7), self.sample(0.4, 1.3));
            let position =
                vec3(self.sample(-half_size, half_size), height, self.sample(-half_size, half_size));
            let object = create_object(mesh, position, vec3(radius, height, radius), color);
            if self.rng.f32() < moving_fraction { add_motion(object, [0.5, 0.0, 0.4]) } else { object }
        };
        [floor].into_iter().chain((0..count).map(create_item)).collect()
    }

    /// A point light in each cell of a square grid.
    fn create_point_lights(&mut self, side_count: usize, half_size: f32, moving_fraction: f32) -> Vec<Value> {
        let create_light = |index: usize| {
            let [x, z] = [index % side_count, index / side_count]
                .map(|cell| (cell as f32 + self.sample(0.3, 0.7)) / side_count as f32);
            let position = [(2.0 * x - 1.0) * half_size, 3.2, (2.0 * z - 1.0) * half_size];
            let light = json!({"type": "point", "position": position, "range": 12, "color": [1, 0.8, 0.6], "shadow": {"size": 256}});
            if self.rng.f32() < moving_fraction { add_motion(light, [0.3, 0.0, 0.2]) } else { light }
        };
        (0..side_count * side_count).map(create_light).collect()
    }

    fn write_scene(
        &self,
        name: &str,
        [eye, target]: [Vec3; 2],
        lights: Vec<Value>,
        objects: Vec<Value>,
    ) -> Result<()> {
        let camera = json!({"position": eye.to_array(), "look_at": target.to_array(), "fov_y": 55, "near": 0.2, "far": 600});
        let scene = json!({
            "size": [1280, 720], "background": [0.1, 0.15, 0.25], "ambient": [0.08, 0.08, 0.1],
            "camera": add_motion(camera, [0.6, 0.0, 0.4]), "lights": lights, "objects": objects,
        });
        Ok(std::fs::write(self.output_directory.join(name).with_extension("json"), scene.to_string())?)
    }

    /// 64 rooms with doorways, seen from inside one.
    fn write_rooms(&mut self) -> Result<()> {
        const ROOM_SIZE: f32 = 8.0;
        let rocks = self.write_rocks(8, 24)?;
        let mut objects = self.scatter(&rocks, 600, 4.0 * ROOM_SIZE, 0.03);
        for (line, cell) in (-4..=4).flat_map(|line| (-4..4).map(move |cell| (line as f32, cell as f32))) {
            let (position, scale) =
                (vec3(line * ROOM_SIZE, 2.5, cell * ROOM_SIZE + 3.25), vec3(0.2, 2.5, 3.25));
            let transpose = |vector: Vec3| vec3(vector.z, vector.y, vector.x);
            objects.push(create_object(BLOCK, position, scale, [0.7; 3]));
            objects.push(create_object(BLOCK, transpose(position), transpose(scale), [0.7; 3]));
        }
        let lights = self.create_point_lights(8, 4.0 * ROOM_SIZE, 0.4);
        self.write_scene("rooms", [vec3(1.5, 1.9, 1.5), vec3(8.0, 1.0, 7.0)], lights, objects)
    }

    /// A terrain of 320,000 triangles in one mesh, with a few objects that move on it.
    fn write_large_mesh(&mut self) -> Result<()> {
        let phase = self.sample(0.0, TAU);
        let get_height = |u: f32, v: f32| {
            (1..6)
                .map(|octave| (1 << octave) as f32)
                .map(|scale| (4.0 * scale * u + phase).sin() * (3.0 * scale * v).cos() / scale)
                .sum::<f32>()
        };
        let terrain = create_obj(400, |u, v| vec3(2.0 * u - 1.0, get_height(u, v) - 1.0, 2.0 * v - 1.0))?;
        std::fs::write(self.output_directory.join("terrain.obj"), terrain)?;
        let rocks = self.write_rocks(2, 24)?;
        let mut objects = self.scatter(&rocks, 6, 8.0, 1.0);
        objects[0] = create_object("terrain.obj", Vec3::ZERO, vec3(20.0, 1.5, 20.0), [0.7; 3]);
        let lights = [vec![create_directional_light()], self.create_point_lights(2, 12.0, 0.0)].concat();
        self.write_scene("large-mesh", [vec3(0.0, 7.0, 16.0), Vec3::ZERO], lights, objects)
    }

    fn write_fields(&mut self) -> Result<()> {
        let get_camera = |half_size: f32| [vec3(0.0, 0.3, 1.1) * half_size, Vec3::Z * 0.3 * half_size];
        let moving_light = add_motion(create_directional_light(), [0.004, 0.0, 0.003]);
        let rocks = self.write_rocks(2000, 12)?;
        let lights = [vec![moving_light.clone()], self.create_point_lights(6, 60.0, 1.0)].concat();
        let objects = self.scatter(&rocks, 6000, 60.0, 0.1);
        self.write_scene("distinct-meshes", get_camera(60.0), lights, objects)?;

        let meshes = [vec![BLOCK.to_owned(); 2], self.write_rocks(2, 8)?].concat();
        let objects = self.scatter(&meshes, 100_000, 300.0, 0.0);
        self.write_scene("many-casters", get_camera(300.0), vec![moving_light], objects)
    }
}

fn main() -> Result<()> {
    let mut arguments = pico_args::Arguments::from_env();
    let output_directory: PathBuf = arguments.free_from_str()?;
    let mut generator = Generator::new(&output_directory, arguments.opt_free_from_str()?.unwrap_or(0))?;
    generator.write_rooms()?;
    generator.write_large_mesh()?;
    generator.write_fields()
}
