//! Opens the editor's window, or says why this machine cannot.

use anyhow::{Result, anyhow};
use sandtable_render::NO_DRIVER_ADVICE;

use crate::{App, files::system_dialogs, origin::Origin, start::FIRST_TEMPLATE};

const APP_ID: &str = "sandtable";
const WITHOUT_A_WINDOW: &str =
    "`sandtable check`, `run`, `get`, `set` and `import` need no display and no driver; see `sandtable --help`.";

/// With no project, it opens on the start screen.
pub(crate) fn open(project: Option<Origin>) -> Result<()> {
    let document = project.clone().unwrap_or_else(|| Origin::Template(FIRST_TEMPLATE.into())).document()?;
    let viewport = egui::ViewportBuilder::default()
        .with_app_id(APP_ID)
        .with_icon(eframe::icon_data::from_png_bytes(include_bytes!("../icon.png"))?)
        .with_inner_size([1440.0, 900.0])
        .with_min_inner_size([960.0, 600.0]);
    // There is no gradient to dither, and a software driver pays for it in every pixel.
    let options = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    let create: eframe::AppCreator = Box::new(|context| {
        // The size is cut to the screen's, which leaves no room for a title bar, and that would push out the status bar.
        if let Some(window) = context.winit_window()
            && window.current_monitor().is_some_and(|screen| window.inner_size().height >= screen.size().height)
        {
            context.egui_ctx.send_viewport_cmd(egui::ViewportCommand::Maximized(true));
        }
        let app = App::new(context, document, system_dialogs()).at_home(eframe::storage_dir(APP_ID));
        Ok(Box::new(if project.is_some() { app } else { app.on_start_screen() }))
    });
    eframe::run_native("Sandtable", options, create).map_err(|error| match error {
        eframe::Error::Wgpu(_) => anyhow!("the editor found no graphics driver. {NO_DRIVER_ADVICE}\n{WITHOUT_A_WINDOW}"),
        eframe::Error::Winit(_) | eframe::Error::WinitEventLoop(_) => anyhow!(
            "the editor found no display. Start it on a desktop, or under `xvfb-run`. On Debian and Ubuntu a window needs \
             `sudo apt install libxcursor1 libxi6 libxrandr2 libx11-xcb1 libxkbcommon-x11-0`.\n{WITHOUT_A_WINDOW}"
        ),
        other => anyhow!("the editor could not start: {other}"),
    })
}
