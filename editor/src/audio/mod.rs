//! Plays the project's sounds. Decoding and the device are waited for on a thread of their own.

mod mixer;

use std::sync::{
    Arc, Mutex,
    mpsc::{Receiver, SyncSender, sync_channel},
};

use egui::{Popup, PopupCloseBehavior, Slider, Ui};
use egui_material_icons::icons::{ICON_VOLUME_OFF, ICON_VOLUME_UP};
use maudio::{
    audio::sample_rate::SampleRate,
    device::device_builder::{DeviceBuilder, DeviceBuilderOps},
};
use mixer::Mixer;
use sandtable_content::{defs::SoundName, sound::Clip};
use serde::{Deserialize, Serialize};

use crate::{
    actions::Action,
    editor::Editor,
    play::lock,
    widgets::{action_item, icon_button, named},
};

/// Sounds past this many are dropped until the thread has taken the others.
const BACKLOG: usize = 64;
/// Decoded sounds are forgotten when they come to more than this.
const KEPT_FRAMES: usize = 1 << 25;

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Loudness {
    pub is_muted: bool,
    volume: f32,
    most_voices: usize,
}

impl Default for Loudness {
    fn default() -> Self {
        Self { is_muted: false, volume: 0.7, most_voices: 16 }
    }
}

struct Cue {
    file: Arc<[u8]>,
    volume: f32,
    most_voices: usize,
}

#[derive(Default)]
pub(crate) struct Speaker {
    mixer: Arc<Mutex<Mixer>>,
    /// The device is opened for the first sound.
    cues: Option<SyncSender<Cue>>,
    /// Each sound that has been played.
    pub played: std::collections::BTreeSet<SoundName>,
}

impl Speaker {
    pub fn silence(&self) {
        lock(&self.mixer).stop_all();
    }
}

impl Editor {
    /// Plays one of the project's sounds, even while the playtest is muted.
    pub fn play_sound(&mut self, name: &SoundName, volume: f32) {
        let Some(file) = self.document.project().sounds.get(name).cloned() else { return };
        let (Speaker { mixer, cues, played }, loudness) = (&mut self.speaker, self.preferences.loudness);
        let cues = cues.get_or_insert_with(|| {
            let ((sender, receiver), mixer) = (sync_channel(BACKLOG), mixer.clone());
            // Without a device the thread ends, and whatever is sent to it is dropped.
            std::thread::spawn(move || _ = play(&receiver, &mixer));
            sender
        });
        lock(mixer).volume = loudness.volume;
        _ = cues.try_send(Cue { file, volume, most_voices: loudness.most_voices });
        played.insert(name.clone());
    }

    /// Plays what a playtest has made heard.
    pub fn hear(&mut self, sounds: Vec<(SoundName, f32)>) {
        if !self.preferences.loudness.is_muted {
            sounds.iter().for_each(|(name, volume)| self.play_sound(name, *volume));
        }
    }

    pub fn toggle_mute(&mut self) {
        self.preferences.loudness.is_muted ^= true;
        self.speaker.silence();
    }
}

fn play(cues: &Receiver<Cue>, mixer: &Arc<Mutex<Mixer>>) -> maudio::MaResult<()> {
    const { assert!(mixer::RATE == 48_000) };
    let source = mixer.clone();
    let mut device = DeviceBuilder::playback()
        .f32()
        .playback_channels(2)
        .sample_rate(SampleRate::Sr48000)
        .with_callback(move |_, samples| lock(&source).mix(samples.as_chunks_mut().0))?;
    device.device_start()?;
    // Checking lists a file that cannot be decoded. It is kept here as nothing, so that it is tried only once.
    let mut decoded = Vec::<(_, Option<Arc<Clip>>)>::new();
    for Cue { file, volume, most_voices } in cues {
        let known = decoded.iter().find(|(other, _)| Arc::ptr_eq(other, &file)).map(|(_, clip)| clip.clone());
        let clip = known.unwrap_or_else(|| {
            if decoded.iter().flat_map(|(_, clip)| clip).map(|clip| clip.frames.len()).sum::<usize>() > KEPT_FRAMES {
                decoded.clear();
            }
            let clip = Clip::decode(&file).ok().map(Arc::new);
            decoded.push((file, clip.clone()));
            clip
        });
        clip.into_iter().for_each(|clip| lock(mixer).start(clip, volume, most_voices));
    }
    Ok(())
}

/// The speaker in the top bar, and its menu.
pub(crate) fn controls(ui: &mut Ui, editor: &mut Editor) {
    let icon = if editor.preferences.loudness.is_muted { ICON_VOLUME_OFF } else { ICON_VOLUME_UP };
    let button = icon_button(ui, icon, "Volume and voices");
    Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        action_item(ui, editor, Action::ToggleMute);
        let Loudness { volume, most_voices, .. } = &mut editor.preferences.loudness;
        if named(ui.add(Slider::new(volume, 0.0..=1.0).fixed_decimals(2).text("Volume")), "Volume").changed() {
            lock(&editor.speaker.mixer).volume = *volume;
        }
        named(ui.add(Slider::new(most_voices, 1..=64).text("Voices")), "Voices")
            .on_hover_text("The most sounds at once. A new one takes the place of the oldest.");
    });
}
