//! The control for each kind of plain value. Each fills the width that it is given.

use egui::{ComboBox, DragValue, Slider, SliderClamping, TextEdit, Ui, vec2};
use egui_material_icons::icons::ICON_OPEN_IN_NEW;
use sandtable_content::{
    DefKey, FieldPath, Id, Kind,
    defs::{ArtName, Color},
    fields::{EXTENDS, Group, Number, Shape, Target, TextStyle, in_words, variant_of},
};
use serde_json::Value;

use super::form::{Entry, Form};
use crate::{
    focus::{is_menu_key_in, menu_when},
    prompts::Prompt,
    widgets::{choice_row, icon_button, is_entered, named},
};

const NUMBER_WIDTH: f32 = 70.0;

impl Form<'_> {
    pub(super) fn control(&mut self, ui: &mut Ui, entry: &Entry) {
        if self.experiment_control(ui, entry).is_some() {
            return;
        }
        let Entry { path, value, doc, .. } = entry;
        let name = self.name(path);
        let is_optional = matches!(entry.shape, Shape::Optional(_));
        if is_optional && !matches!(entry.shape.present(), Shape::Reference(_)) {
            if named(ui.checkbox(&mut !value.is_null(), ""), &format!("Has {name}")).on_hover_text(*doc).clicked() {
                if value.is_null() { self.switch_on(path) } else { self.remove("Remove", path) }
            }
            if value.is_null() {
                return;
            }
        }
        let changed = match entry.shape.present() {
            Shape::Switch => {
                let mut is_on = value.as_bool().unwrap_or_default();
                named(ui.checkbox(&mut is_on, ""), &name).on_hover_text(*doc).changed().then(|| is_on.into())
            }
            Shape::Number(number) => self.number(ui, &name, path, self.varied_number(path).unwrap_or(number), value),
            Shape::Pair(item) => pair(ui, &name, item, value),
            Shape::Text(TextStyle::Color) => color(ui, &name, value),
            Shape::Text(style) => {
                let mut text = value.as_str().unwrap_or_default().to_owned();
                let field = if *style == TextStyle::Prose {
                    TextEdit::multiline(&mut text).desired_rows(2)
                } else {
                    TextEdit::singleline(&mut text)
                };
                let hint = if path.last() == "name" { self.editor.describe(&path.parent()) } else { String::new() };
                let hint = hint.rsplit(" › ").next().unwrap_or_default().to_owned();
                let response = named(ui.add(field.hint_text(hint).desired_width(f32::INFINITY)), &name);
                if self.editor.wants_typing.take_if(|wanted| wanted == path).is_some() {
                    response.request_focus();
                }
                response.changed().then(|| text.into())
            }
            Shape::Choice(group) => self.choice(ui, &name, path, group, value),
            Shape::Reference(target) => self.reference(ui, &name, entry, *target, is_optional),
            _ => None,
        };
        if let Some(value) = changed {
            self.set(path, value);
        }
    }

    fn number(&mut self, ui: &mut Ui, name: &str, path: &FieldPath, number: &Number, value: &Value) -> Option<Value> {
        let value = value.as_f64().unwrap_or(number.min);
        let top = slider_top(ui, path, number, value);
        let shown = ui.scope(|ui| slider(ui, name, number, top, value));
        let (is_right_click, is_right_button) = ui.input(|input| {
            let pointer = &input.pointer;
            (pointer.secondary_clicked(), pointer.secondary_down() || pointer.secondary_released())
        });
        let opens = (is_right_click && shown.response.contains_pointer()) || is_menu_key_in(&shown.response);
        menu_when(opens, &shown.response, |ui| self.field_menu(ui, path));
        // A slider follows any button.
        shown.inner.filter(|_| !is_right_button).map(Value::from)
    }

    fn choice(&self, ui: &mut Ui, name: &str, path: &FieldPath, group: &Group, value: &Value) -> Option<Value> {
        let present = variant_of(value).map_or("", |(name, _)| name);
        let mut chosen = None;
        let picker = picker(ui, &in_words(present)).show_ui(ui, |ui| {
            for variant in &group.fields {
                if choice_row(ui, variant.name == present, &variant.label).on_hover_text(&variant.doc).clicked()
                    && variant.name != present
                {
                    chosen =
                        Some(variant.variant_starter(&|target| self.source.choices(target, path).into_iter().next()));
                }
            }
        });
        named(picker.response, name).on_hover_text(group.field(present).map_or("", |variant| &variant.doc));
        chosen
    }

    fn reference(
        &mut self,
        ui: &mut Ui,
        name: &str,
        entry: &Entry,
        target: Target,
        is_optional: bool,
    ) -> Option<Value> {
        let (path, project) = (&entry.path, self.editor.project());
        let present = entry.value.as_str().unwrap_or_default();
        let key = |name: &str| match target {
            Target::Definition(kind) => Some(DefKey::new(kind, Id::qualified(name).ok()?)),
            _ => None,
        };
        let level = DefKey::split(path).and_then(|(level, _)| project.levels.get(&level.id));
        let title = |name: &str| match (key(name), target) {
            _ if name.is_empty() => if is_optional { "None" } else { "Choose…" }.to_owned(),
            (Some(key), _) if key.owner().is_empty() => project.title(&key),
            (Some(key), _) => format!("{} ({})", project.title(&key), key.owner()),
            (_, Target::Art | Target::Sound | Target::Mod) => name.to_owned(),
            (_, Target::Placed) => {
                let placed = level.and_then(|level| level.units.get(name));
                placed.map_or_else(
                    || name.to_owned(),
                    |placed| format!("{} at {}, {}", in_words(&placed.unit), placed.at[0].0, placed.at[1].0),
                )
            }
            (_, Target::Block) if let Some(block) = level.and_then(|level| level.blocks.get(name)) => block.describe(),
            (_, Target::Region) if let Some(region) = level.and_then(|level| level.regions.get(name)) => {
                crate::circuit::describe_region(region)
            }
            _ => in_words(name),
        };
        let linked = key(present).filter(|key| self.source.has(key));
        let mut chosen = None;
        let has_preview = matches!(target, Target::Art | Target::Sound) && !present.is_empty();
        let width = ui.available_width() - if linked.is_some() || has_preview { 24.0 } else { 0.0 };
        let picker = ui.allocate_ui(vec2(width, ui.available_height()), |ui| {
            let picker = picker(ui, &title(present)).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
            picker.show_ui(ui, |ui| {
                let mut choices = self.source.choices(target, path);
                choices.retain(|choice| path.last() != EXTENDS || path.parent().last() != choice);
                if choices.len() > LONG_LIST && narrow(ui, &mut choices, title) {
                    chosen = choices.first().map(|choice| choice.as_str().into());
                }
                if is_optional && ui.selectable_label(present.is_empty(), "None").clicked() {
                    chosen = Some(Value::Null);
                }
                if target == Target::Art && ui.button("Add an image file…").clicked() {
                    self.editor.ask_for_image(path.clone());
                    ui.close();
                }
                if target == Target::Sound && ui.button("Add a sound file…").clicked() {
                    self.editor.ask_for_sound(path.clone());
                    ui.close();
                }
                if let Target::Definition(kind) = target {
                    self.nesting_choices(ui, path, kind, linked.as_ref());
                }
                if target == Target::Definition(Kind::Flag) && ui.button("New flag…").clicked() {
                    self.editor.prompt = Some(Prompt::create_for(Kind::Flag, path.clone()));
                    ui.close();
                }
                for choice in choices {
                    let mut content = egui::Atoms::new(title(&choice));
                    let portrait = match key(&choice) {
                        _ if !ui.is_rect_visible(egui::Rect::from_min_size(ui.cursor().min, vec2(20.0, 20.0))) => None,
                        Some(key) => self.editor.portrait(&key, 18.0),
                        None => (target == Target::Art).then(|| {
                            self.editor.thumbnail((Some((&ArtName(choice.clone())).into()), Color::WHITE), 18.0)
                        }),
                    };
                    portrait.into_iter().for_each(|portrait| content.push_left(portrait));
                    if choice_row(ui, choice == present, content).clicked() {
                        chosen = Some(choice.into());
                    }
                }
                if chosen.is_some() {
                    ui.close();
                }
            })
        });
        named(picker.inner.response, name);
        if has_preview {
            self.preview(ui, target, present);
        }
        chosen.iter().filter(|_| target == Target::Sound).filter_map(Value::as_str).for_each(|it| self.audition(it));
        if let Some(key) =
            linked.filter(|key| icon_button(ui, ICON_OPEN_IN_NEW, &format!("Go to {}", project.title(key))).clicked())
        {
            self.editor.choose(&key.path());
        }
        chosen
    }
}

/// A picker with more choices than this has a search field.
const LONG_LIST: usize = 15;

/// Keeps the choices whose titles hold what is typed, and says whether Enter was pressed.
pub(super) fn narrow(ui: &mut Ui, choices: &mut Vec<String>, title: impl Fn(&str) -> String) -> bool {
    let (id, now) = (ui.scope_id().with("search"), ui.ctx().cumulative_pass_nr());
    let kept = ui.data(|data| data.get_temp::<(u64, String)>(id)).filter(|(shown, _)| shown + 1 >= now);
    let mut typed = kept.map(|(_, typed)| typed).unwrap_or_default();
    let field = named(ui.add(egui::TextEdit::singleline(&mut typed).hint_text("Search")), "Search the choices");
    let is_entered = is_entered(&field);
    field.request_focus();
    let wanted = typed.trim().to_lowercase();
    choices.retain(|choice| title(choice).to_lowercase().contains(&wanted));
    ui.data_mut(|data| data.insert_temp(id, (now, typed)));
    is_entered && !wanted.is_empty()
}

pub(super) fn picker(ui: &Ui, shown: &str) -> ComboBox<'static> {
    ComboBox::from_id_salt("picker").width(ui.available_width()).height(320.0).truncate().selected_text(shown)
}

/// Takes a decimal comma as well as a point, and a unit after the number.
fn parse_number(text: &str) -> Option<f64> {
    let digits = text.trim().trim_end_matches(|c: char| !c.is_ascii_digit()).replace(',', ".");
    digits.parse().ok().filter(|number: &f64| number.is_finite())
}

fn number_box(ui: &mut Ui, name: &str, number: &Number, value: &mut f64, width: f32, unit: &str) {
    let step = if number.integer { 0.2 } else { (number.slider_max / 1000.0).max(0.001) };
    let field = DragValue::new(value)
        .speed(step)
        .range(number.min..=number.max)
        .clamp_existing_to_range(false)
        .custom_parser(parse_number)
        .clip_text(true);
    let field = field.custom_formatter(|value, _| value.to_string()).suffix(egui::RichText::new(unit).weak().small());
    let field = if number.integer { field.max_decimals(0) } else { field };
    // The arrow keys would step past the range.
    if named(ui.add_sized([width, ui.spacing().interact_size.y], field), name).changed() {
        *value = value.clamp(number.min, number.max);
    }
}

/// A slider grows to hold a value that is past its end, and keeps its length while it is dragged.
fn slider_top(ui: &Ui, path: &FieldPath, number: &Number, value: f64) -> f64 {
    let fitting = if value > number.slider_max { (value * 2.0).min(number.max) } else { number.slider_max };
    let is_held = ui.input(|input| input.pointer.any_down());
    ui.data_mut(|data| {
        let top = data.get_temp_mut_or(egui::Id::unique(("slider top", path, number.slider_max.to_bits())), fitting);
        if !is_held && !(*top / 8.0..=*top).contains(&value) {
            *top = fitting;
        }
        *top
    })
}

fn slider(ui: &mut Ui, name: &str, number: &Number, top: f64, before: f64) -> Option<f64> {
    let mut value = before;
    let low = number.min.max(-number.slider_max);
    ui.spacing_mut().slider_width = ui.available_width() - NUMBER_WIDTH - ui.spacing().item_spacing.x;
    if ui.spacing().slider_width >= 24.0 {
        let is_wide = number.slider_max >= 1000.0 && low >= 0.0;
        let slider = Slider::new(&mut value, low..=top)
            .show_value(false)
            .clamping(SliderClamping::Edits)
            .logarithmic(is_wide)
            .smallest_positive(1.0);
        named(ui.add(slider.max_decimals(if number.integer || is_wide { 0 } else { 3 })), &format!("{name} slider"));
    }
    let unit = if number.unit.is_empty() { String::new() } else { format!(" {}", number.unit) };
    number_box(ui, name, number, &mut value, ui.available_width().min(NUMBER_WIDTH), &unit);
    (value != before).then(|| if number.integer { value.round() } else { value })
}

fn pair(ui: &mut Ui, name: &str, item: &Shape, value: &Value) -> Option<Value> {
    let Shape::Number(number) = item else { return None };
    let before = [0, 1].map(|axis| value[axis].as_f64().unwrap_or(number.min.max(0.0)));
    let mut values = before;
    let width = (ui.available_width() - ui.spacing().item_spacing.x) / 2.0;
    for (axis, value) in ["x", "y"].into_iter().zip(&mut values) {
        number_box(ui, &format!("{name} {axis}"), number, value, width, &format!(" {}", number.unit));
    }
    (values != before)
        .then(|| values.map(|value| if number.integer { value.round() } else { value }).into_iter().collect())
}

fn color(ui: &mut Ui, name: &str, value: &Value) -> Option<Value> {
    let Color(mut rgba) = Color::try_from(value.as_str().unwrap_or_default().to_owned()).unwrap_or(Color::WHITE);
    let is_changed = named(ui.color_edit_button_srgba_unmultiplied(&mut rgba), name).changed();
    ui.weak(String::from(Color(rgba)));
    is_changed.then(|| String::from(Color(rgba)).into())
}
