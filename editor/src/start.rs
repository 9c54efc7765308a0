//! The start screen: the templates in pictures, the guide, recent projects, open and import.

use egui::{Align, Button, Layout, RichText, Sense, StrokeKind, TextureHandle, Ui, vec2};
use include_dir::{Dir, include_dir};
use sandtable_content::{DefKey, Source, fields::in_words};

use crate::{
    actions::Action,
    editor::Editor,
    files::Departure,
    jobs::Job,
    origin::Origin,
    widgets::{as_button, list_row, named, with_icon},
};

/// What lies behind the start screen, and so what the guide is first taken on.
pub(crate) const FIRST_TEMPLATE: &str = "tower-defense";

/// The test `start_screen` draws these anew.
static PICTURES: Dir = include_dir!("$CARGO_MANIFEST_DIR/pictures");
const PICTURE: egui::Vec2 = vec2(208.0, 130.0);
const GAP: f32 = 10.0;
const COLUMNS: usize = 4;

pub(crate) struct Start {
    cards: Vec<Card>,
    /// Gives the cards again, with their pictures.
    decoding: Job<Vec<Card>>,
}

#[derive(Clone)]
struct Card {
    name: &'static str,
    about: String,
    picture: Option<TextureHandle>,
}

impl Start {
    pub fn new(ctx: &egui::Context) -> Self {
        let mut cards: Vec<_> = sandtable_assets::template_names().map(Card::new).collect();
        cards.sort_by_key(|card| (card.name == "blank", card.name != FIRST_TEMPLATE));
        let (plain, textures) = (cards.clone(), ctx.clone());
        let decode = move || plain.into_iter().map(|card| card.with_picture(&textures)).collect();
        Self { cards, decoding: Job::start(ctx, decode) }
    }

    pub fn is_waiting(&self) -> bool {
        self.decoding.is_running()
    }

    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        self.decoding.poll().into_iter().for_each(|cards| self.cards = cards);
        ui.set_width((PICTURE.x + GAP) * COLUMNS as f32 - GAP);
        ui.horizontal(|ui| {
            ui.label(RichText::new("Sandtable").size(22.0).strong());
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| buttons(ui, editor));
        });
        ui.weak("Start a project from a template. New here? The guided tour takes a minute.");
        // A modal starts out small, and would stay so.
        let height = ui.ctx().content_rect().height() - 130.0;
        egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            egui::Grid::new("templates").spacing([GAP; 2]).min_col_width(PICTURE.x).show(ui, |ui| {
                for (number, card) in (1..).zip(&self.cards) {
                    if card.show(ui).clicked() {
                        editor.depart(Departure::Open(Origin::Template(card.name.to_owned())));
                        ui.close();
                    }
                    if number % COLUMNS == 0 {
                        ui.end_row();
                    }
                }
                ui.vertical(|ui| recent(ui, editor));
            });
        });
    }
}

fn buttons(ui: &mut Ui, editor: &mut Editor) {
    ui.spacing_mut().button_padding = vec2(10.0, 4.0);
    if ui.button("Close").clicked() {
        ui.close();
    }
    for action in [Action::Import, Action::Open, Action::Guide] {
        let about = action.describe();
        let button = Button::new(with_icon(about.icon, about.label)).selected(action == Action::Guide);
        if named(ui.add(button), about.label).clicked() {
            editor.actions.push(action);
            ui.close();
        }
    }
}

fn recent(ui: &mut Ui, editor: &mut Editor) {
    ui.set_width(PICTURE.x);
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.label(RichText::new("Recent projects").strong().size(15.0));
    if editor.preferences.recent.is_empty() {
        ui.add(egui::Label::new(RichText::new("Projects that you open or save are listed here.").weak()).wrap());
    }
    for folder in editor.preferences.recent.clone().into_iter().take(8) {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        if list_row(ui, false, &*name).on_hover_text(folder.display().to_string()).clicked() {
            editor.open_recent(folder);
            ui.close();
        }
    }
}

impl Card {
    fn new(name: &'static str) -> Self {
        let (header, files) = (DefKey::header(), sandtable_assets::template(name).unwrap_or_default());
        let source = Source::from_files(files.into_iter().filter(|(path, _)| *path == header.file()));
        let about = source.written(&header.path().join("description")).and_then(|text| text.as_str());
        Self { name, about: about.unwrap_or_default().to_owned(), picture: None }
    }

    fn with_picture(self, ctx: &egui::Context) -> Self {
        let file = PICTURES.get_file(format!("{}.jpg", self.name));
        let picture = file.and_then(|file| image::load_from_memory(file.contents()).ok()).map(|image| {
            let size = [image.width(), image.height()].map(|side| side as usize);
            ctx.load_texture(
                self.name,
                egui::ColorImage::from_rgb(size, &image.into_rgb8()),
                egui::TextureOptions::LINEAR,
            )
        });
        Self { picture, ..self }
    }

    fn show(&self, ui: &mut Ui) -> egui::Response {
        let title = in_words(&self.name.replace('-', "_"));
        let card = ui.vertical(|ui| {
            ui.set_width(PICTURE.x);
            ui.set_min_height(PICTURE.y + 84.0);
            ui.spacing_mut().item_spacing.y = 3.0;
            let (_, room) = ui.allocate_space(PICTURE);
            match &self.picture {
                Some(picture) => egui::Image::from_texture(picture).corner_radius(6).paint_at(ui, room),
                None => _ = ui.painter().rect_filled(room, 6, ui.visuals().extreme_bg_color),
            }
            ui.label(RichText::new(&title).strong().size(15.0));
            ui.add(egui::Label::new(RichText::new(&self.about).weak().size(12.0)).wrap());
        });
        let response = ui.interact(card.response.rect, egui::Id::unique(self.name), Sense::click());
        as_button(&response, || title.clone());
        if response.hovered() {
            let picture = egui::Rect::from_min_size(response.rect.min, PICTURE);
            ui.painter().rect_stroke(picture, 6, (2.5, ui.visuals().hyperlink_color), StrokeKind::Inside);
        }
        response
    }
}
