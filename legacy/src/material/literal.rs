//! Parameter values as material files write them.

use glam::{Vec2, Vec3, Vec4};

use super::{Diagnostic, MaterialError, ParamValue, VarType, statement::Statement};
use crate::assets::{AssetError, AssetManager, Image, Texture, TextureKey, TextureType, WrapMode};

/// What a missing image is drawn as.
const PLACEHOLDER_RGBA: [u8; 4] = [255, 0, 0, 255];

/// Reads the values of one file, and gathers its warnings.
pub(super) struct Literals<'a> {
    pub assets: &'a AssetManager,
    pub warnings: Vec<Diagnostic>,
}

impl Literals<'_> {
    pub fn warn(&mut self, statement: &Statement, message: impl ToString) {
        let warning = statement.location().says(message);
        log::warn!("{warning}");
        self.warnings.push(warning);
    }

    pub async fn read(
        &mut self,
        statement: &Statement<'_>,
        var_type: VarType,
        text: &str,
    ) -> Result<ParamValue, MaterialError> {
        if let Some(texture_type) = var_type.texture_type() {
            return Ok(self.read_texture(statement, texture_type, text).await?.into());
        }
        Ok(match var_type {
            VarType::Boolean => {
                if !["true", "false"].iter().any(|word| text.eq_ignore_ascii_case(word)) {
                    self.warn(statement, format!("{text:?} counts as false: write true or false"));
                }
                text.eq_ignore_ascii_case("true").into()
            }
            VarType::Int => ParamValue::Int(
                text.parse()
                    .map_err(|_| statement.error(format!("expected a whole number, found {text:?}")))?,
            ),
            VarType::Float => statement.floats::<1>(text)?[0].into(),
            VarType::Vector2 => Vec2::from_array(statement.floats(text)?).into(),
            VarType::Vector3 => Vec3::from_array(statement.floats(text)?).into(),
            VarType::Vector4 => Vec4::from_array(statement.floats(text)?).into(),
            _ => return Err(statement.error(format!("a {var_type:?} has no written form: set it from code"))),
        })
    }

    async fn read_texture(
        &mut self,
        statement: &Statement<'_>,
        texture_type_hint: TextureType,
        text: &str,
    ) -> Result<Texture, MaterialError> {
        let (options, name) = split_options(text);
        let key = TextureKey {
            generate_mips: true,
            texture_type_hint,
            ..TextureKey::new(name, options.contains(&"Flip"))
        };
        let mut texture = match self.assets.load_texture_async(key).await {
            Err(missing @ AssetError::NotFound { .. }) => {
                self.warn(statement, format!("{missing}; it is drawn red"));
                Texture::new(Image::solid(texture_type_hint, PLACEHOLDER_RGBA))
            }
            loaded => loaded.map_err(|error| statement.error(error))?,
        };
        for option in options {
            if apply_option(&mut texture, option).is_none() {
                return Err(statement.error(format!(
                    "{option:?} is not a texture option such as Flip, Repeat, MinTrilinear, MagNearest or WrapRepeat_S"
                )));
            }
        }
        Ok(texture)
    }
}

/// The options, and the image's name. A name with spaces needs quotes only if it starts like an option.
fn split_options(text: &str) -> (Vec<&str>, &str) {
    if let Some(quote) = text.chars().find(|c| ['"', '\''].contains(c) && text.matches(*c).count() >= 2) {
        let mut parts = text.splitn(3, quote);
        let (before, name, after) = (parts.next(), parts.next(), parts.next());
        return (
            [before, after].into_iter().flatten().flat_map(str::split_whitespace).collect(),
            name.unwrap_or(""),
        );
    }
    let is_option = |word: &str| {
        matches!(word, "Flip" | "Repeat")
            || !word.contains(['/', '.'])
                && ["Min", "Mag", "Wrap"].iter().any(|start| word.starts_with(start))
    };
    let (mut options, mut name) = (Vec::new(), text);
    while let Some((word, rest)) = name.split_once(char::is_whitespace).filter(|(word, _)| is_option(word)) {
        options.push(word);
        name = rest.trim_start();
    }
    (options, name)
}

fn apply_option(texture: &mut Texture, option: &str) -> Option<()> {
    if let Some(filter) = option.strip_prefix("Min") {
        texture.set_min_filter(filter.parse().ok()?);
    } else if let Some(filter) = option.strip_prefix("Mag") {
        texture.set_mag_filter(filter.parse().ok()?);
    } else if let Some(wrap) = option.strip_prefix("Wrap") {
        match wrap.split_once('_') {
            Some((mode, axis)) => texture.set_wrap_axis(axis.parse().ok()?, mode.parse().ok()?),
            None => texture.set_wrap(wrap.parse().ok()?),
        }
    } else if option == "Repeat" {
        texture.set_wrap(WrapMode::Repeat);
    } else if option != "Flip" {
        return None;
    }
    Some(())
}
