//! An ES 2.0 context with no window.

use glow::HasContext;
use khronos_egl as egl;

use super::Failure;

const PLATFORM_SURFACELESS_MESA: egl::Enum = 0x31DD;
const EXTENSIONS: [&str; 2] = ["GL_OES_depth_texture", "GL_OES_texture_float"];

/// It stays current on its thread until the program ends, and frees what was made in it then.
pub struct Context {
    pub gl: glow::Context,
    _library: egl::DynamicInstance<egl::EGL1_5>,
}

impl Context {
    pub fn new() -> Result<Self, Failure> {
        // SAFETY: this is the system's EGL, and its surfaceless platform takes no native display.
        let library = unsafe { egl::DynamicInstance::<egl::EGL1_5>::load_required() }
            .map_err(|error| format!("no EGL: {error}; Debian's is libegl1 with libgl1-mesa-dri"))?;
        let display = unsafe {
            library.get_platform_display(
                PLATFORM_SURFACELESS_MESA,
                egl::DEFAULT_DISPLAY,
                &[egl::ATTRIB_NONE],
            )?
        };
        library.initialize(display)?;
        library.bind_api(egl::OPENGL_ES_API)?;
        let wanted =
            [egl::RENDERABLE_TYPE, egl::OPENGL_ES2_BIT, egl::SURFACE_TYPE, egl::PBUFFER_BIT, egl::NONE];
        let config = library.choose_first_config(display, &wanted)?.ok_or("EGL offers no ES 2.0")?;
        let context =
            library.create_context(display, config, None, &[egl::CONTEXT_CLIENT_VERSION, 2, egl::NONE])?;
        library.make_current(display, None, None, Some(context))?;

        let address =
            |name: &str| library.get_proc_address(name).map_or(std::ptr::null(), |it| it as *const _);
        // SAFETY: the context is current, and `_library` keeps the functions loaded.
        let gl = unsafe { glow::Context::from_loader_function(address) };
        match EXTENSIONS.iter().find(|&&name| !gl.supported_extensions().contains(name)) {
            Some(missing) => Err(format!("the driver lacks {missing}").into()),
            None => Ok(Self { gl, _library: library }),
        }
    }

    pub fn version(&self) -> String {
        // SAFETY: the context is current.
        unsafe { self.gl.get_parameter_string(glow::VERSION) }
    }
}
