//! The chain of filters.

use std::any::Any;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use super::processor::take_equal;
use super::{Frame, HostError, RenderManager, RenderQueue, SceneProcessor};
use crate::AssetManager;

/// A step in a [`FilterPostProcessor`]. Only enabled filters get a frame's hooks, in the order listed here.
///
/// Each has to say what it draws. One that only uses the hooks returns false from [`has_pass`](Self::has_pass), and
/// leaves [`draw`](Self::draw) empty.
///
/// ```compile_fail,E0046
/// struct DrawsNothing;
/// impl inpass_legacy::Filter for DrawsNothing {}
/// ```
#[expect(unused_variables, reason = "the names document the hooks")]
pub trait Filter: Any {
    /// Whether it takes part in this frame.
    #[doc(alias = "isEnabled")]
    fn is_enabled(&self) -> bool {
        true
    }

    /// Whether [`draw`](Self::draw) is called. While no filter has a pass, the scene needs no buffer of its own.
    fn has_pass(&self) -> bool {
        true
    }

    /// Called before its first frame, and again when the size in pixels or the device changes.
    #[doc(alias = "initFilter")]
    fn init_filter(&mut self, manager: &RenderManager, width: u32, height: u32) -> Result<(), HostError> {
        Ok(())
    }

    /// Starts a frame. `tpf` is the seconds since the last one.
    #[doc(alias = "preFrame")]
    fn pre_frame(&mut self, tpf: f32) {}

    /// Called before anything is drawn.
    #[doc(alias = "postQueue")]
    fn post_queue(&mut self, queue: &mut RenderQueue) -> Result<(), HostError> {
        Ok(())
    }

    /// Called when the frame's target holds the work of the filters before it.
    #[doc(alias = "postFrame")]
    fn post_frame(&mut self, frame: &mut Frame) -> Result<(), HostError> {
        Ok(())
    }

    /// Fills the whole of the frame's target from `input`, the picture so far, which has one sample a pixel.
    #[doc(alias = "getMaterial", alias = "setDepthTexture", alias = "isRequiresDepthTexture")]
    fn draw(&mut self, frame: &mut Frame, input: &wgpu::TextureView) -> Result<(), HostError>;

    /// Called when the frame's target holds its own work.
    #[doc(alias = "postFilter")]
    fn post_filter(&mut self, frame: &mut Frame) -> Result<(), HostError> {
        Ok(())
    }

    /// Called when it, or its processor, is removed.
    #[doc(alias = "cleanUpFilter")]
    fn clean_up_filter(&mut self) {}
}

struct Link {
    filter: Box<dyn Filter>,
    /// The size that it was last initialised for.
    size: Option<(u32, u32)>,
    runs_this_frame: bool,
}

type Edit = Box<dyn FnOnce(&mut Vec<Link>)>;

#[derive(Clone)]
struct Settings {
    format: wgpu::TextureFormat,
    sample_count: u32,
    manager_and_size: Option<(RenderManager, (u32, u32))>,
}

/// A processor that runs filters in the order in which they were added. A clone is the same processor.
///
/// A filter's hooks may add and remove filters, itself included. That takes effect once each filter has had that hook.
#[derive(Clone)]
pub struct FilterPostProcessor {
    chain: Rc<RefCell<Vec<Link>>>,
    /// Those that wait for the hooks to end.
    edits: Rc<RefCell<VecDeque<Edit>>>,
    settings: Rc<RefCell<Settings>>,
}

impl FilterPostProcessor {
    /// A processor with no filters.
    pub fn new(_assets: &AssetManager) -> Self {
        let settings =
            Settings { format: wgpu::TextureFormat::Rgba16Float, sample_count: 1, manager_and_size: None };
        Self { chain: Rc::default(), edits: Rc::default(), settings: Rc::new(settings.into()) }
    }

    /// Adds a filter at the end of the chain.
    #[doc(alias = "addFilter")]
    pub fn add_filter(&self, filter: impl Filter) {
        self.edit(|chain| chain.push(Link { filter: Box::new(filter), size: None, runs_this_frame: false }));
    }

    /// Removes the filters that equal `filter`.
    #[doc(alias = "removeFilter")]
    pub fn remove_filter(&self, filter: &(impl Filter + PartialEq + Clone)) {
        let filter = filter.clone();
        self.edit(move |chain| {
            take_equal(chain, &filter, |link| link.filter.as_ref()).iter_mut().for_each(Link::clean_up)
        });
    }

    /// Removes every filter.
    #[doc(alias = "removeAllFilters")]
    pub fn remove_all_filters(&self) {
        self.edit(|chain| chain.drain(..).for_each(|mut link| link.clean_up()));
    }

    /// Calls `change` on the first filter of type `F`, if there is one. Inside a filter's hook or another
    /// `change` it finds none: keep a clone of a filter that is needed there.
    #[doc(alias = "getFilter")]
    pub fn with_filter<F: Filter, R>(&self, change: impl FnOnce(&mut F) -> R) -> Option<R> {
        self.with_chain(|chain| {
            chain
                .iter_mut()
                .find_map(|link| (link.filter.as_mut() as &mut dyn Any).downcast_mut())
                .map(change)
        })?
    }

    /// Sets the samples a pixel of the scene: 1, the default, or 4.
    #[doc(alias = "setNumSamples")]
    pub fn set_num_samples(&self, count: u32) {
        self.settings.borrow_mut().sample_count = count;
    }

    /// Sets the format of the pictures between filters. Default: `Rgba16Float`.
    #[doc(alias = "setFrameBufferFormat")]
    pub fn set_frame_buffer_format(&self, format: wgpu::TextureFormat) {
        self.settings.borrow_mut().format = format;
    }

    fn edit(&self, edit: impl FnOnce(&mut Vec<Link>) + 'static) {
        self.edits.borrow_mut().push_back(Box::new(edit));
        self.with_chain(|_| ());
    }

    /// Does `work`, and then the edits that wait. `None` if it is called from within such work.
    fn with_chain<R>(&self, work: impl FnOnce(&mut [Link]) -> R) -> Option<R> {
        let mut chain = self.chain.try_borrow_mut().ok()?;
        let result = work(&mut chain);
        std::iter::from_fn(|| self.edits.borrow_mut().pop_front()).for_each(|edit| edit(&mut chain));
        Some(result)
    }
}

impl Link {
    fn clean_up(&mut self) {
        if self.size.take().is_some() {
            self.filter.clean_up_filter();
        }
    }
}

impl SceneProcessor for FilterPostProcessor {
    fn initialize(&mut self, manager: &RenderManager, width: u32, height: u32) -> Result<(), HostError> {
        // The device may be a new one.
        self.edit(|chain| chain.iter_mut().for_each(|link| link.size = None));
        self.reshape(manager, width, height)
    }

    fn reshape(&mut self, manager: &RenderManager, width: u32, height: u32) -> Result<(), HostError> {
        self.settings.borrow_mut().manager_and_size = Some((manager.clone(), (width, height)));
        Ok(())
    }

    // Filters can be added between any two frames, and initialising one can fail, so they start in `post_queue`.
    fn post_queue(&mut self, queue: &mut RenderQueue) -> Result<(), HostError> {
        let settings = self.settings.borrow().clone();
        self.with_chain(|chain| queue_filters(chain, &settings, queue)).unwrap_or(Ok(()))
    }

    fn post_frame(&mut self, frame: &mut Frame) -> Result<(), HostError> {
        self.with_chain(|chain| draw_filters(chain, frame)).unwrap_or(Ok(()))
    }

    fn cleanup(&mut self) {
        self.settings.borrow_mut().manager_and_size = None;
        self.edit(|chain| chain.iter_mut().for_each(Link::clean_up));
    }
}

fn queue_filters(chain: &mut [Link], settings: &Settings, queue: &mut RenderQueue) -> Result<(), HostError> {
    let Some((manager, size)) = &settings.manager_and_size else { return Ok(()) };
    for link in chain.iter_mut() {
        if link.size != Some(*size) {
            link.filter.init_filter(manager, size.0, size.1)?;
            link.size = Some(*size);
        }
        link.runs_this_frame = link.filter.is_enabled();
        if link.runs_this_frame {
            link.filter.pre_frame(queue.tpf);
        }
    }
    queue.sample_count = queue.sample_count.max(settings.sample_count);
    queue.is_in_filter = true;
    for link in chain.iter_mut().filter(|link| link.runs_this_frame) {
        link.filter.post_queue(queue)?;
        queue.keeps_bright_colors = !super::target::is_fixed_point(settings.format);
        if link.filter.has_pass() {
            queue.filter_format = Some(settings.format);
        }
    }
    queue.is_in_filter = false;
    Ok(())
}

fn draw_filters(chain: &mut [Link], frame: &mut Frame) -> Result<(), HostError> {
    for Link { filter, .. } in chain.iter_mut().filter(|link| link.runs_this_frame) {
        filter.post_frame(frame)?;
        if let Some(input) = filter.has_pass().then(|| frame.take_picture()).flatten() {
            filter.draw(frame, &input)?;
        }
        filter.post_filter(frame)?;
    }
    Ok(())
}

impl PartialEq for FilterPostProcessor {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.chain, &other.chain)
    }
}
