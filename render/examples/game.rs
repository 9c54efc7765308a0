//! A small game in a window of its own: `cargo run --release -p sandtable-render --example game -- PACK.json`.
//!
//! Tab picks a card, a click plays it, a right click upgrades a tower, the arrow keys steer a hero and R starts again.

use std::{collections::HashSet, error::Error, sync::Arc, time::Instant};

use sandtable_render::{Artist, Camera, Quad, Renderer};
use sandtable_sim::{Action, Ending, Game, Source, Steering, Vec2};
use winit::{
    application::ApplicationHandler,
    event::{ElementState, MouseButton, WindowEvent},
    event_loop::{ActiveEventLoop, EventLoop},
    keyboard::{KeyCode, PhysicalKey},
    window::{Window, WindowId},
};

type Fallible<T> = Result<T, Box<dyn Error>>;

fn main() -> Fallible<()> {
    let mut start = Game::new(Source::open(std::env::args().nth(1).ok_or("name a pack")?)?, None, 1)?;
    let team = start.home_team().ok_or("the level has no teams")?.to_owned();
    start.command(&team, Action::Bot(false));
    let mut app = App {
        game: start.clone(),
        start,
        team,
        card: 0,
        pointer: Vec2::ZERO,
        held: HashSet::new(),
        last_frame: Instant::now(),
        progress: 0.0,
        artist: Artist::default(),
        screen: None,
    };
    Ok(EventLoop::new()?.run_app(&mut app)?)
}

struct App {
    start: Game,
    game: Game,
    team: String,
    /// The place in the hand of the card that a click plays.
    card: usize,
    /// In tiles.
    pointer: Vec2,
    held: HashSet<KeyCode>,
    last_frame: Instant,
    /// Ticks that are due but not yet played.
    progress: f32,
    artist: Artist,
    screen: Option<Screen>,
}

impl App {
    fn card(&self) -> Option<String> {
        let hand = self.game.hand(&self.team);
        Some(hand.get(self.card.checked_rem(hand.len())?)?.to_string())
    }

    fn press(&mut self, key: KeyCode, is_down: bool) {
        let is_new = if is_down { self.held.insert(key) } else { self.held.remove(&key) };
        let axis = |less, more| f32::from(self.held.contains(&more)) - f32::from(self.held.contains(&less));
        let way = Vec2::new(axis(KeyCode::ArrowLeft, KeyCode::ArrowRight), axis(KeyCode::ArrowUp, KeyCode::ArrowDown));
        match key {
            KeyCode::Tab if is_down => self.card += 1,
            KeyCode::KeyR if is_down => self.game = self.start.clone(),
            _ if is_new => self.game.command(&self.team, Action::Move(Steering::Direction(way))),
            _ => {}
        }
    }

    fn advance(&mut self) {
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f32();
        // After a stall, the match slows down rather than jumps.
        self.progress += elapsed.min(0.25) * self.game.tick_rate() as f32;
        while self.progress >= 1.0 {
            self.game.step();
            self.progress -= 1.0;
        }
    }

    fn status(&self) -> String {
        let project = self.game.project();
        let held = |id: &str| Some(format!("{id} {:.0}", self.game.resource(&self.team, id)?.floor()));
        let mut parts: Vec<_> = project.resources.keys().filter_map(|id| held(id)).collect();
        parts.extend(match self.game.ending() {
            Some(Ending::Won(team)) => Some(format!("{team} won (R starts again)")),
            Some(_) => Some("nobody won (R starts again)".to_owned()),
            None => self.card().map(|card| format!("{card} costs {} (Tab)", project.cards[&*card].cost.0)),
        });
        let name = Some(&*project.header.name).filter(|name| !name.is_empty()).unwrap_or("Untitled");
        format!("{name}: {}", parts.join(", "))
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.screen = Screen::open(events).inspect_err(|error| eprintln!("error: {error}")).ok();
        if self.screen.is_none() {
            events.exit();
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(view) = self.screen.as_ref().map(Screen::size) else { return };
        let (camera, at) = (Camera::fitting(self.game.size(), view), self.pointer);
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::CursorMoved { position, .. } => {
                self.pointer = camera.place_at(Vec2::new(position.x as f32, position.y as f32) - view / 2.0);
            }
            WindowEvent::MouseInput { state: ElementState::Pressed, button, .. } => match (button, self.card()) {
                (MouseButton::Left, Some(card)) => {
                    self.game.command(&self.team, Action::Play { card, at, free: false })
                }
                _ => self.game.command(&self.team, Action::Upgrade { at }),
            },
            WindowEvent::KeyboardInput { event, .. } if let PhysicalKey::Code(key) = event.physical_key => {
                self.press(key, event.state.is_pressed());
            }
            WindowEvent::RedrawRequested => {
                self.advance();
                let progress = if self.game.ending().is_some() { 1.0 } else { self.progress };
                let mut scene = self.artist.draw_game(&self.game, camera, view, progress);
                let landing = self.card().and_then(|card| self.game.check_play(&self.team, &card, at).ok());
                scene.extend(
                    landing.map(|at| Quad::circle(at, 0.45).outline(2.0, sandtable_content::defs::Color::WHITE)),
                );
                let status = self.status();
                self.screen.iter_mut().for_each(|screen| screen.show(&scene, &status));
            }
            _ => {}
        }
    }
}

/// The window and its GPU.
struct Screen {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    device: wgpu::Device,
    queue: wgpu::Queue,
    renderer: Renderer,
}

impl Screen {
    fn open(events: &ActiveEventLoop) -> Fallible<Self> {
        let size = winit::dpi::LogicalSize::new(1120, 640);
        let window = Arc::new(events.create_window(Window::default_attributes().with_inner_size(size))?);
        let display = Box::new(events.owned_display_handle());
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display));
        let surface = instance.create_surface(window.clone())?;
        let options = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options))?;
        let descriptor = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
        let mut config = surface.get_default_config(&adapter, 1, 1).ok_or("the window cannot be drawn in")?;
        // The renderer's colours are sRGB already.
        config.format = config.format.remove_srgb_suffix();
        Ok(Self { renderer: Renderer::new(&device, config.format), window, surface, config, device, queue })
    }

    fn size(&self) -> Vec2 {
        let size = self.window.inner_size();
        Vec2::new(size.width as f32, size.height as f32).max(Vec2::splat(2.0))
    }

    fn show(&mut self, scene: &sandtable_render::Scene, title: &str) {
        self.window.set_title(title);
        self.window.request_redraw();
        let size = self.size().as_uvec2().into();
        if (self.config.width, self.config.height) != size {
            (self.config.width, self.config.height) = size;
            self.surface.configure(&self.device, &self.config);
        }
        let (wgpu::CurrentSurfaceTexture::Success(frame) | wgpu::CurrentSurfaceTexture::Suboptimal(frame)) =
            self.surface.get_current_texture()
        else {
            return self.surface.configure(&self.device, &self.config);
        };
        self.renderer.prepare(&self.device, &self.queue, scene, self.size(), 1.0);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let view = &frame.texture.create_view(&Default::default());
        let target =
            wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: Default::default() };
        let pass = wgpu::RenderPassDescriptor { color_attachments: &[Some(target)], ..Default::default() };
        self.renderer.paint(&mut encoder.begin_render_pass(&pass));
        self.queue.submit([encoder.finish()]);
        self.queue.present(frame);
    }
}
