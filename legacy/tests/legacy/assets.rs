//! Roots, names and images.

use std::io::{Cursor, Write};

use image_dds::ddsfile;
use inpass_legacy::{
    AssetError, AssetManager, AssetName, ImageFormat, JarSource, MemorySource, TextureKey, TextureType,
};

use crate::files::{assets_with, red_over_blue};

fn jar(name: &str, content: &[u8]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    writer.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
    writer.write_all(content).unwrap();
    writer.finish().unwrap().into_inner()
}

fn dds(format: ddsfile::DxgiFormat, is_cubemap: bool) -> Vec<u8> {
    let file = ddsfile::Dds::new_dxgi(ddsfile::NewDxgiParams {
        height: 4,
        width: 4,
        depth: None,
        format,
        mipmap_levels: Some(3),
        array_layers: is_cubemap.then_some(6),
        caps2: is_cubemap.then_some(ddsfile::Caps2::CUBEMAP | ddsfile::Caps2::CUBEMAP_ALLFACES),
        is_cubemap,
        resource_dimension: ddsfile::D3D10ResourceDimension::Texture2D,
        alpha_mode: ddsfile::AlphaMode::Straight,
    });
    let mut bytes = Vec::new();
    file.unwrap().write(&mut bytes).unwrap();
    bytes
}

#[test]
fn roots_are_searched_in_the_order_added() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a"), "folder").unwrap();
    let assets = AssetManager::new();
    assets.register_path(folder.path()).unwrap();
    assets.register_locator(JarSource::from_bytes(jar("dir/b", b"jar")).unwrap());
    assets.register_locator(
        MemorySource::new([("a", "memory"), ("dir/b", "memory"), ("c", "memory")]).unwrap(),
    );

    assert_eq!(assets.load_bytes("a").unwrap(), b"folder");
    assert_eq!(assets.load_bytes("/dir/../dir\\b").unwrap(), b"jar");
    assert_eq!(assets.load_bytes("c").unwrap(), b"memory");
    assert!(matches!(assets.load_bytes("d"), Err(AssetError::NotFound { .. })));
}

#[test]
fn a_name_cannot_leave_its_root() {
    for name in ["../secret", "a/../../secret", "..\\secret", "C:\\secret", "", "a\0b"] {
        assert!(matches!(AssetName::new(name), Err(AssetError::InvalidName { .. })), "{name:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_cannot_leave_its_root() {
    let outer = tempfile::tempdir().unwrap();
    let root = outer.path().join("root");
    std::fs::create_dir(&root).unwrap();
    std::fs::write(outer.path().join("outside"), "outside").unwrap();
    std::os::unix::fs::symlink("../outside", root.join("link")).unwrap();
    let assets = AssetManager::new();
    assets.register_path(root).unwrap();
    assert!(assets.load_bytes("link").unwrap_err().to_string().contains("leads out of its root"));
}

#[test]
fn an_archive_entry_that_is_too_large_or_lies_about_its_size_is_refused() {
    for (claimed_size, complaint) in [(1u32 << 30, "the limit is 256 MiB"), (10, "can't read big")] {
        let mut bytes = jar("big", &[0; 1000]);
        let directory = bytes.windows(4).position(|window| window == b"PK\x01\x02").unwrap();
        bytes[directory + 24..][..4].copy_from_slice(&claimed_size.to_le_bytes());
        let assets = AssetManager::new();
        assets.register_locator(JarSource::from_bytes(bytes).unwrap());
        let message = assets.load_bytes("big").unwrap_err().to_string();
        assert!(message.contains(complaint), "{message}");
    }
}

#[test]
fn a_missing_stock_file_says_to_add_the_jar() {
    let error = AssetManager::new().load_material_def("Common/MatDefs/Light/PBRLighting.j3md").unwrap_err();
    assert!(error.to_string().contains("add the jME3 jar"), "{error}");
}

#[test]
fn images_are_flipped_unless_the_key_says_otherwise() {
    for (name, format) in [("a.png", image::ImageFormat::Png), ("a.TGA", image::ImageFormat::Tga)] {
        let assets = assets_with(&[(name, red_over_blue(format))]);
        let first_texel =
            |key: TextureKey| assets.load_texture(key).unwrap().get_image().texels()[..4].to_vec();
        assert_eq!(first_texel(name.into()), [0, 0, 255, 255]);
        assert_eq!(first_texel(TextureKey::new(name, false)), [255, 0, 0, 255]);
    }
    let assets = assets_with(&[("a.jpg", red_over_blue(image::ImageFormat::Jpeg))]);
    assert_eq!(assets.load_texture("a.jpg").unwrap().get_image().size(), [1, 2, 1]);
}

#[test]
fn dds_files_keep_their_shape_and_range() {
    let assets = assets_with(&[
        ("flat.dds", dds(ddsfile::DxgiFormat::BC1_UNorm, false)),
        ("sky.dds", dds(ddsfile::DxgiFormat::R16G16B16A16_Float, true)),
    ]);
    let describe = |name: &str| {
        let image = assets.load_texture(name).unwrap().get_image().clone();
        (image.texture_type(), image.size(), image.format())
    };
    assert_eq!(describe("flat.dds"), (TextureType::TwoDimensional, [4, 4, 1], ImageFormat::Rgba8));
    assert_eq!(describe("sky.dds"), (TextureType::CubeMap, [4, 4, 6], ImageFormat::Rgba16Float));
}

#[test]
fn every_truncation_of_an_image_is_an_error() {
    let png = red_over_blue(image::ImageFormat::Png);
    // A decoder needn't read the checksums and the empty chunk that end a PNG.
    for (name, bytes) in
        [("a.png", &png[..png.len() - 24]), ("a.dds", &dds(ddsfile::DxgiFormat::BC3_UNorm, false))]
    {
        for length in 0..bytes.len() {
            let loaded = assets_with(&[(name, &bytes[..length])]).load_texture(name);
            assert!(matches!(loaded, Err(AssetError::Image { .. })), "{name} cut to {length}");
        }
    }
}

#[test]
fn an_image_is_shared_while_it_is_in_use_and_until_the_cache_is_cleared() {
    let folder = tempfile::tempdir().unwrap();
    let write =
        || std::fs::write(folder.path().join("a.png"), red_over_blue(image::ImageFormat::Png)).unwrap();
    let assets = AssetManager::new();
    assets.register_path(folder.path()).unwrap();
    write();
    let first = assets.load_texture("a.png").unwrap();
    assert!(assets.load_texture("a.png").unwrap() == first);
    assets.clear_cache();
    assert!(assets.load_texture("a.png").unwrap() != first);
    std::fs::remove_file(folder.path().join("a.png")).unwrap();
    assert!(matches!(assets.load_texture("a.png"), Err(AssetError::NotFound { .. })));
}
