//! Working without a mouse: showing which control has the keyboard, and moving that from panel to panel.

use egui::{
    Context, Event, Id, Key, KeyboardShortcut, Modifiers, Popup, Rect, Response, SetOpenCommand, StrokeKind, Ui,
    containers::menu::MenuState, output::OutputEvent,
};

use crate::keys::pressed_in;

/// Stands for a right-click on the control that has the keyboard.
pub(crate) const MENU_KEY: KeyboardShortcut = KeyboardShortcut::new(Modifiers::SHIFT, Key::F10);

#[derive(Default)]
pub(crate) struct Focus {
    /// The parts of the window that were drawn in this frame, each with the control at which it is entered.
    stops: Vec<(Id, Rect)>,
    /// Whether a key was pressed since the last click.
    is_by_keys: bool,
    /// The control that had the keyboard before a menu or a prompt opened.
    underneath: Option<Id>,
    was_covered: bool,
}

impl Focus {
    pub fn add_stop(&mut self, entrance: Id, area: Rect) {
        self.stops.push((entrance, area));
    }

    /// The stops go from left to right, and from top to bottom.
    pub fn step(&mut self, ctx: &Context, is_forward: bool) {
        self.stops.sort_by_key(|(_, area)| (area.left() as i32, area.top() as i32));
        let (count, focused) = (self.stops.len(), focused(ctx));
        // A splitter lies between two stops, and the map's lies within its panel's.
        let nearest = |at| (0..count).rev().min_by_key(|&index| self.stops[index].1.distance_to_pos(at) as u32);
        let present = focused.and_then(|control| nearest(control.rect.center()));
        let next = match present {
            Some(index) => (index + if is_forward { 1 } else { count - 1 }) % count,
            None if is_forward => 0,
            None => count.saturating_sub(1),
        };
        self.stops.get(next).into_iter().for_each(|(id, _)| ctx.memory_mut(|memory| memory.request_focus(*id)));
    }

    pub fn begin_frame(&mut self, ctx: &Context, is_covered: bool) {
        self.stops.clear();
        self.is_by_keys = ctx.input(|input| {
            let is_typed = input.events.iter().any(|event| matches!(event, Event::Key { pressed: true, .. }));
            (self.is_by_keys || is_typed) && !input.pointer.any_pressed()
        });
        if std::mem::replace(&mut self.was_covered, is_covered) && !is_covered && self.is_by_keys {
            // What has closed keeps the keyboard for a frame, and would leave its ring behind.
            focused(ctx)
                .filter(|it| it.layer_id.order == egui::Order::Foreground)
                .iter()
                .for_each(Response::surrender_focus);
            self.underneath.into_iter().for_each(|id| ctx.memory_mut(|memory| memory.request_focus(id)));
        }
        let (now, is_typing) = (ctx.memory(|memory| memory.focused()), ctx.text_edit_focused());
        if !is_covered {
            self.underneath = now.filter(|_| !is_typing);
        }
        ctx.data_mut(|data| {
            let trail = data.get_temp_mut_or_default::<Trail>(Id::NULL);
            *trail = Trail { newest: now.filter(|_| now != trail.last && self.is_by_keys), last: now };
        });
    }

    /// One ring serves every control, those that paint themselves too.
    pub fn end_frame(&self, ctx: &Context) {
        let Some(control) = self.is_by_keys.then(|| focused(ctx)).flatten() else { return };
        // egui closes a menu when it is clicked, but not when a key presses one of its buttons.
        if self.was_covered && is_a_final_choice(&control) {
            Popup::close_all(ctx);
        }
        if control.interact_rect.is_positive() {
            let (painter, visuals) = (ctx.layer_painter(control.layer_id), &ctx.global_style().visuals);
            let rect = control.interact_rect.expand(2.0);
            painter.rect_stroke(rect, 4, (2.0, visuals.hyperlink_color), StrokeKind::Inside);
        }
    }
}

#[derive(Clone, Default)]
struct Trail {
    last: Option<Id>,
    /// The control that a key has just moved to.
    newest: Option<Id>,
}

/// Whether a button of a menu has just been pressed, other than one that opens a further menu.
fn is_a_final_choice(control: &Response) -> bool {
    let (ctx, menu) = (&control.ctx, control.layer_id.id);
    let is_no_switch = |event: &OutputEvent| event.widget_info().role != egui::Role::CheckBox;
    control.clicked()
        && control.layer_id.order == egui::Order::Foreground
        && !ctx.text_edit_focused()
        && ctx.output(|output| output.events.iter().all(is_no_switch))
        && ctx.memory(|memory| memory.top_modal_layer()) != Some(control.layer_id)
        && MenuState::is_deepest_open_sub_menu(ctx, menu)
}

/// Not for a frame with a click, in which egui would take the keyboard from the control as it is read.
fn focused(ctx: &Context) -> Option<Response> {
    ctx.read_response(ctx.memory(|memory| memory.focused())?)
}

/// Scrolls to a control that a key has just moved to, and a little past it, since long lists have only the rows in view.
pub(crate) fn keep_in_view(control: &Response) {
    let is_newest = || control.ctx.data(|data| data.get_temp::<Trail>(Id::NULL)?.newest) == Some(control.id);
    if control.has_focus() && is_newest() {
        let surroundings = control.clone().with_new_rect(control.rect.expand2(egui::vec2(0.0, 30.0)));
        surroundings.scroll_to_me_animation(None, egui::style::ScrollAnimation::none());
    }
}

/// Whether the key for a right-click was pressed on a control within `area`.
pub(crate) fn is_menu_key_in(area: &Response) -> bool {
    area.ctx.input(|input| input.events.iter().any(|event| pressed_in(event) == Some(MENU_KEY)))
        && focused(&area.ctx).is_some_and(|it| it.layer_id == area.layer_id && area.rect.contains(it.rect.center()))
}

/// A right-click on a control, or the key that stands for one.
pub(crate) fn asks_for_menu(control: &Response) -> bool {
    control.secondary_clicked() || is_menu_key_in(control)
}

pub(crate) fn context_menu(control: &Response, content: impl FnOnce(&mut Ui)) {
    menu_when(asks_for_menu(control), control, content);
}

/// A menu that opens at the pointer, or under `control` when a key has asked for it.
pub(crate) fn menu_when(opens: bool, control: &Response, content: impl FnOnce(&mut Ui)) {
    let (ctx, memory) = (&control.ctx, control.id.with("menu's place"));
    if opens {
        let pointer = ctx.input(|input| input.pointer.interact_pos().filter(|_| input.pointer.any_released()));
        ctx.data_mut(|data| data.insert_temp(memory, pointer.unwrap_or(control.rect.center_bottom())));
        // The arrows enter a menu while nothing has the keyboard.
        ctx.memory_mut(|memory| memory.stop_text_input());
    }
    let Some(place) = ctx.data(|data| data.get_temp(memory)) else { return };
    let command = (opens || control.clicked()).then_some(SetOpenCommand::Bool(opens));
    Popup::menu(control).open_memory(command).at_position(place).show(content);
}
