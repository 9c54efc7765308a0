//! Adds the sounds that are playing into one stream.

use std::sync::Arc;

use sandtable_content::sound::Clip;

/// Frames in a second of the stream.
pub(super) const RATE: u32 = 48_000;
/// A sound does not start again sooner, or a volley would be one loud click.
const LEAST_GAP: f64 = 0.06;

#[derive(Default)]
pub(super) struct Mixer {
    /// The oldest first.
    voices: Vec<Voice>,
    pub volume: f32,
}

struct Voice {
    clip: Arc<Clip>,
    volume: f32,
    /// In the clip's frames.
    position: f64,
}

impl Mixer {
    /// With `most_voices` playing, the oldest gives way.
    pub fn start(&mut self, clip: Arc<Clip>, volume: f32, most_voices: usize) {
        let has_just_begun = |voice: &Voice| voice.position < LEAST_GAP * f64::from(clip.rate);
        if !self.voices.iter().any(|voice| Arc::ptr_eq(&voice.clip, &clip) && has_just_begun(voice)) {
            self.voices.push(Voice { clip, volume, position: 0.0 });
            self.voices.drain(..self.voices.len().saturating_sub(most_voices));
        }
    }

    pub fn stop_all(&mut self) {
        self.voices.clear();
    }

    /// Fills the next frames of the stream.
    pub fn mix(&mut self, frames: &mut [[f32; 2]]) {
        frames.fill([0.0; 2]);
        self.voices.retain_mut(|voice| frames.iter_mut().all(|frame| voice.add_to(frame).is_some()));
        for sample in frames.as_flattened_mut() {
            *sample = (*sample * self.volume).clamp(-1.0, 1.0);
        }
    }
}

impl Voice {
    /// Gives nothing once the clip is over.
    fn add_to(&mut self, frame: &mut [f32; 2]) -> Option<()> {
        let (index, share) = (self.position as usize, self.position.fract() as f32);
        let (before, after) = (self.clip.frames.get(index)?, self.clip.frames.get(index + 1).unwrap_or(&[0.0; 2]));
        for side in 0..2 {
            frame[side] += (before[side] + (after[side] - before[side]) * share) * self.volume;
        }
        self.position += f64::from(self.clip.rate) / f64::from(RATE);
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clip(rate: u32, samples: &[f32]) -> Arc<Clip> {
        Arc::new(Clip { rate, frames: samples.iter().map(|&sample| [sample, -sample]).collect() })
    }

    fn left<const N: usize>(mixer: &mut Mixer) -> [f32; N] {
        let mut frames = [[9.0; 2]; N];
        mixer.mix(&mut frames);
        frames.map(|[left, _]| left)
    }

    #[test]
    fn a_sound_plays_once_at_its_own_pitch_and_at_both_volumes() {
        let mut mixer = Mixer { volume: 0.5, ..Mixer::default() };
        mixer.start(clip(RATE / 2, &[0.0, 1.0]), 0.5, 16);
        assert_eq!(left(&mut mixer), [0.0, 0.125, 0.25, 0.125, 0.0, 0.0]);
        assert!(mixer.voices.is_empty());
    }

    #[test]
    fn past_the_cap_the_oldest_voice_gives_way() {
        let mut mixer = Mixer { volume: 1.0, ..Mixer::default() };
        [0.5, 0.25, 0.125].into_iter().for_each(|level| mixer.start(clip(RATE, &[level]), 1.0, 2));
        assert_eq!(left(&mut mixer), [0.375]);
    }

    #[test]
    fn a_volley_is_no_louder_than_one_shot() {
        let (mut mixer, shot) = (Mixer { volume: 1.0, ..Mixer::default() }, clip(RATE, &[0.25]));
        (0..5).for_each(|_| mixer.start(shot.clone(), 1.0, 16));
        assert_eq!(left(&mut mixer), [0.25]);
    }
}
