//! Joins the renderer, which knows nothing of egui, to egui's frame.

use eframe::{egui_wgpu, wgpu};
use sandtable_render::{Renderer, Scene};

pub(crate) fn install(gpu: &egui_wgpu::RenderState) {
    gpu.renderer.write().callback_resources.insert(Renderer::new(&gpu.device, gpu.target_format));
}

pub(super) fn paint(rect: egui::Rect, scene: Scene) -> egui::PaintCallback {
    egui_wgpu::Callback::new_paint_callback(rect, Paint { scene, points: super::to_glam(rect.size()) })
}

struct Paint {
    scene: Scene,
    points: glam::Vec2,
}

impl egui_wgpu::CallbackTrait for Paint {
    fn prepare(
        &self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        screen: &egui_wgpu::ScreenDescriptor,
        _: &mut wgpu::CommandEncoder,
        resources: &mut egui_wgpu::CallbackResources,
    ) -> Vec<wgpu::CommandBuffer> {
        if let Some(renderer) = resources.get_mut::<Renderer>() {
            renderer.prepare(
                device,
                queue,
                &self.scene,
                self.points * screen.pixels_per_point,
                screen.pixels_per_point,
            );
        }
        Vec::new()
    }

    fn paint(
        &self,
        _: egui::PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        resources: &egui_wgpu::CallbackResources,
    ) {
        if let Some(renderer) = resources.get::<Renderer>() {
            renderer.paint(pass);
        }
    }
}
