use std::sync::Arc;

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};

use crate::assets::{Texture, TextureType};

/// The type of a material parameter. `Color` in a definition is [`Vector4`](Self::Vector4).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::EnumString, strum::VariantNames)]
#[expect(missing_docs, reason = "each is the keyword of the same name in a definition")]
pub enum VarType {
    Boolean,
    Int,
    Float,
    Vector2,
    Vector3,
    Vector4,
    Matrix3,
    Matrix4,
    IntArray,
    FloatArray,
    Vector2Array,
    Vector3Array,
    Vector4Array,
    Matrix3Array,
    Matrix4Array,
    Texture2D,
    Texture3D,
    TextureArray,
    TextureCubeMap,
    TextureBuffer,
    Image2D,
    Image3D,
    UniformBufferObject,
    ShaderStorageBufferObject,
    BufferObject,
}

impl VarType {
    pub(crate) fn texture_type(self) -> Option<TextureType> {
        match self {
            Self::Texture2D => Some(TextureType::TwoDimensional),
            Self::Texture3D => Some(TextureType::ThreeDimensional),
            Self::TextureArray => Some(TextureType::TwoDimensionalArray),
            Self::TextureCubeMap => Some(TextureType::CubeMap),
            _ => None,
        }
    }
}

macro_rules! param_values {
    (single: $($single:ident($single_type:ty)),*; arrays: $($array:ident($element_type:ty)),*) => {
        /// The value of a material parameter. It converts from the plain value, and from a `Vec` or slice.
        #[derive(Clone, Debug, PartialEq)]
        pub enum ParamValue {
            $(#[doc = concat!("A `", stringify!($single), "`.")] $single($single_type),)*
            $(#[doc = concat!("A `", stringify!($array), "`.")] $array(Arc<[$element_type]>),)*
            /// A texture of any shape.
            Texture(Texture),
            /// The bytes of a uniform block, in the std140 layout.
            UniformBufferObject(Arc<[u8]>),
        }

        impl ParamValue {
            /// The type that a definition must declare for this value.
            pub fn var_type(&self) -> VarType {
                match self {
                    $(Self::$single(_) => VarType::$single,)*
                    $(Self::$array(_) => VarType::$array,)*
                    Self::Texture(texture) => match texture.get_type() {
                        TextureType::TwoDimensional => VarType::Texture2D,
                        TextureType::ThreeDimensional => VarType::Texture3D,
                        TextureType::TwoDimensionalArray => VarType::TextureArray,
                        TextureType::CubeMap => VarType::TextureCubeMap,
                    },
                    Self::UniformBufferObject(_) => VarType::UniformBufferObject,
                }
            }
        }

        $(impl From<$single_type> for ParamValue {
            fn from(value: $single_type) -> Self {
                Self::$single(value)
            }
        })*

        $(impl From<Vec<$element_type>> for ParamValue {
            fn from(elements: Vec<$element_type>) -> Self {
                Self::$array(elements.into())
            }
        }

        impl From<&[$element_type]> for ParamValue {
            fn from(elements: &[$element_type]) -> Self {
                Self::$array(elements.into())
            }
        })*
    };
}

param_values! {
    single: Boolean(bool), Int(i32), Float(f32), Vector2(Vec2), Vector3(Vec3), Vector4(Vec4),
        Matrix3(Mat3), Matrix4(Mat4);
    arrays: IntArray(i32), FloatArray(f32), Vector2Array(Vec2), Vector3Array(Vec3), Vector4Array(Vec4),
        Matrix3Array(Mat3), Matrix4Array(Mat4)
}

impl From<Texture> for ParamValue {
    fn from(texture: Texture) -> Self {
        Self::Texture(texture)
    }
}
