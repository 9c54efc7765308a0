//! The editor's colours, type and spacing, dark and light.

use egui::{Color32, CornerRadius, FontFamily, FontId, Stroke, TextStyle, Theme, Visuals, vec2};
use sandtable_content::defs::Color;

struct Palette {
    /// Behind the panels, and in text fields.
    deep: Color32,
    panel: Color32,
    control: Color32,
    hovered: Color32,
    line: Color32,
    text: Color32,
    strong: Color32,
    accent: Color32,
    selected: Color32,
    error: Color32,
    warning: Color32,
}

const fn rgb(hex: u32) -> Color32 {
    let [_, r, g, b] = hex.to_be_bytes();
    Color32::from_rgb(r, g, b)
}

const DARK: Palette = Palette {
    deep: rgb(0x14161b),
    panel: rgb(0x1f232b),
    control: rgb(0x2f3541),
    hovered: rgb(0x3d4554),
    line: rgb(0x343a47),
    text: rgb(0xd3d7df),
    strong: rgb(0xffffff),
    accent: rgb(0xf2bd62),
    selected: rgb(0x5f4a25),
    error: rgb(0xff8078),
    warning: rgb(0xf2bd62),
};

const LIGHT: Palette = Palette {
    deep: rgb(0xe3dfd6),
    panel: rgb(0xf8f6f1),
    control: rgb(0xe4e0d6),
    hovered: rgb(0xd5cfc1),
    line: rgb(0xcdc7b9),
    text: rgb(0x23262d),
    strong: rgb(0x000000),
    accent: rgb(0x6e4300),
    selected: rgb(0xf3d08d),
    error: rgb(0xb3261e),
    warning: rgb(0x8a5a00),
};

/// Marks what is selected on the map, in either theme.
pub(crate) const HIGHLIGHT: Color = Color::rgb(0xffd37a);

/// Marks what is refused, closed or cut off.
pub(crate) const ALARM: Color = Color::rgb(0xff5a4f);

pub(crate) fn color32(Color([r, g, b, a]): Color) -> Color32 {
    Color32::from_rgba_unmultiplied(r, g, b, a)
}

/// For a line on a panel. A pale colour is darkened in the light theme, where it would hardly show.
pub(crate) fn legible(color: Color, visuals: &Visuals) -> Color32 {
    const PALEST: f32 = 0.55;
    let color = color32(color);
    let excess = if visuals.dark_mode { 0.0 } else { 1.0 - PALEST / color.intensity().max(PALEST) };
    color.lerp_to_gamma(Color32::BLACK, excess)
}

pub(crate) fn install(ctx: &egui::Context) {
    // Set rather than added, so that the icons are there in the very first frame.
    let mut fonts = egui::FontDefinitions::default();
    let icons = egui_material_icons::font_insert();
    fonts.font_data.insert(icons.name.clone(), icons.data.into());
    fonts.families.entry(FontFamily::Proportional).or_default().insert(1, icons.name);
    ctx.set_fonts(fonts);

    ctx.set_visuals_of(Theme::Dark, visuals(Visuals::dark(), &DARK));
    ctx.set_visuals_of(Theme::Light, visuals(Visuals::light(), &LIGHT));
    ctx.all_styles_mut(|style| {
        style.spacing.item_spacing = vec2(6.0, 4.0);
        style.spacing.button_padding = vec2(6.0, 2.0);
        style.spacing.interact_size = vec2(36.0, 20.0);
        style.spacing.indent = 9.0;
        style.spacing.slider_rail_height = 4.0;
        style.interaction.selectable_labels = false;
        for (text, size) in
            [(TextStyle::Small, 11.0), (TextStyle::Body, 13.5), (TextStyle::Button, 13.5), (TextStyle::Heading, 17.0)]
        {
            style.text_styles.insert(text, FontId::proportional(size));
        }
    });
}

fn visuals(mut visuals: Visuals, palette: &Palette) -> Visuals {
    (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (palette.panel, palette.panel, palette.deep);
    (visuals.error_fg_color, visuals.warn_fg_color, visuals.hyperlink_color) =
        (palette.error, palette.warning, palette.accent);
    visuals.window_stroke = Stroke::new(1.0, palette.line);
    visuals.code_bg_color = palette.control;
    visuals.selection.bg_fill = palette.selected;
    visuals.selection.stroke = Stroke::new(1.0, palette.accent);
    visuals.slider_trailing_fill = true;
    visuals.weak_text_alpha = 0.68;
    let widgets = &mut visuals.widgets;
    for (state, fill, text) in [
        (&mut widgets.noninteractive, palette.panel, palette.text),
        (&mut widgets.inactive, palette.control, palette.text),
        (&mut widgets.hovered, palette.hovered, palette.strong),
        (&mut widgets.active, palette.hovered, palette.strong),
        (&mut widgets.open, palette.hovered, palette.strong),
    ] {
        (state.bg_fill, state.weak_bg_fill, state.fg_stroke.color) = (fill, fill, text);
        (state.corner_radius, state.expansion) = (CornerRadius::same(4), 0.0);
    }
    widgets.noninteractive.bg_stroke.color = palette.line;
    widgets.inactive.bg_fill = palette.hovered;
    visuals
}

pub(crate) fn dock_style(style: &egui::Style) -> egui_dock::Style {
    let visuals = &style.visuals;
    let mut dock = egui_dock::Style::from_egui(style);
    (dock.main_surface_border_stroke, dock.tab_bar.corner_radius) = (Stroke::NONE, CornerRadius::ZERO);
    (dock.separator.width, dock.separator.extra, dock.separator.color_idle) = (3.0, 80.0, visuals.extreme_bg_color);
    (dock.tab_bar.bg_fill, dock.tab_bar.hline_color) = (visuals.extreme_bg_color, visuals.panel_fill);
    (dock.tab.tab_body.stroke, dock.tab.tab_body.corner_radius) = (Stroke::NONE, CornerRadius::ZERO);
    for tab in [&mut dock.tab.active, &mut dock.tab.focused, &mut dock.tab.hovered] {
        (tab.outline_color, tab.bg_fill, tab.text_color) =
            (visuals.panel_fill, visuals.panel_fill, visuals.strong_text_color());
    }
    let idle = &mut dock.tab.inactive;
    (idle.outline_color, idle.bg_fill, idle.text_color) =
        (visuals.extreme_bg_color, visuals.extreme_bg_color, visuals.weak_text_color());
    dock
}
