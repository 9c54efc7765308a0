//! Reads WAV and Ogg Vorbis files.

use std::io::Cursor;

use hound::{SampleFormat, WavReader};
use lewton::inside_ogg::OggStreamReader;

use crate::limits;

/// A decoded sound.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    /// Frames in a second.
    pub rate: u32,
    /// Left and right, from -1 to 1. Any further channels are left out.
    pub frames: Vec<[f32; 2]>,
}

/// Why a file cannot be played.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SoundError {
    /// It is in another format, or damaged.
    #[error("{0}")]
    Unreadable(String),
    /// It is past a limit.
    #[error("{0}")]
    TooLarge(String),
}

fn unreadable(cause: impl std::fmt::Display) -> SoundError {
    SoundError::Unreadable(format!("the file is damaged or in an unusual encoding ({cause})"))
}

enum Reader<'a> {
    Wave(WavReader<Cursor<&'a [u8]>>),
    Vorbis(Box<OggStreamReader<Cursor<&'a [u8]>>>),
}

/// What the file says of itself.
struct Format {
    rate: u32,
    channels: usize,
    frames: u64,
}

fn open(bytes: &[u8]) -> Result<(Reader<'_>, Format), SoundError> {
    if bytes.len() as u64 > limits::SOUND_BYTES {
        return Err(SoundError::TooLarge(format!("it is larger than the limit of {} MiB", limits::SOUND_BYTES >> 20)));
    }
    let (reader, format) = match bytes {
        [b'R', b'I', b'F', b'F', ..] => {
            let reader = WavReader::new(Cursor::new(bytes)).map_err(unreadable)?;
            let (spec, frames) = (reader.spec(), reader.duration().into());
            (Reader::Wave(reader), Format { rate: spec.sample_rate, channels: spec.channels.into(), frames })
        }
        [b'O', b'g', b'g', b'S', ..] => {
            let reader = OggStreamReader::new(Cursor::new(bytes)).map_err(unreadable)?;
            let (rate, channels) = (reader.ident_hdr.audio_sample_rate, reader.ident_hdr.audio_channels.into());
            (Reader::Vorbis(reader.into()), Format { rate, channels, frames: last_granule(bytes) })
        }
        _ => return Err(SoundError::Unreadable("it is neither a WAV nor an Ogg Vorbis file".into())),
    };
    if !(1..=limits::SOUND_RATE).contains(&format.rate) || !(1..=8).contains(&format.channels) {
        return Err(SoundError::TooLarge(format!(
            "a sound has at most 8 channels, at up to {} Hz",
            limits::SOUND_RATE
        )));
    }
    format.require_short(format.frames)?;
    Ok((reader, format))
}

/// An Ogg page gives the number of frames up to its end, 6 bytes in.
fn last_granule(bytes: &[u8]) -> u64 {
    let pages = bytes.array_windows::<14>().rev().filter(|page| page.starts_with(b"OggS\0"));
    let mut granules = pages.filter_map(|page| page.last_chunk().copied().map(u64::from_le_bytes));
    granules.find(|granule| *granule != u64::MAX).unwrap_or(0)
}

impl Format {
    fn require_short(&self, frames: u64) -> Result<(), SoundError> {
        if frames > u64::from(self.rate) * limits::SOUND_SECONDS {
            return Err(SoundError::TooLarge(format!("it is longer than the limit of {} s", limits::SOUND_SECONDS)));
        }
        Ok(())
    }

    fn stereo(&self, samples: &[f32]) -> impl Iterator<Item = [f32; 2]> {
        let tame = |sample: f32| if sample.is_finite() { sample.clamp(-1.0, 1.0) } else { 0.0 };
        samples.chunks_exact(self.channels).map(move |frame| [frame[0], *frame.get(1).unwrap_or(&frame[0])].map(tame))
    }
}

/// A sound's length in seconds, without decoding it.
pub fn length(bytes: &[u8]) -> Result<f64, SoundError> {
    open(bytes).map(|(_, format)| format.frames as f64 / f64::from(format.rate))
}

impl Clip {
    /// Decodes a WAV or Ogg Vorbis file.
    pub fn decode(bytes: &[u8]) -> Result<Self, SoundError> {
        let (reader, format) = open(bytes)?;
        let mut frames = Vec::new();
        match reader {
            Reader::Wave(reader) => {
                let full_scale = 2f32.powi(i32::from(reader.spec().bits_per_sample) - 1);
                let samples: Result<Vec<f32>, _> = match reader.spec().sample_format {
                    SampleFormat::Float => reader.into_samples().collect(),
                    SampleFormat::Int => {
                        reader.into_samples().map(|it| it.map(|it: i32| it as f32 / full_scale)).collect()
                    }
                };
                frames.extend(format.stereo(&samples.map_err(unreadable)?));
            }
            Reader::Vorbis(mut reader) => {
                while let Some(packet) = reader.read_dec_packet_itl().map_err(unreadable)? {
                    let samples: Vec<f32> = packet.into_iter().map(|sample| f32::from(sample) / 32768.0).collect();
                    frames.extend(format.stereo(&samples));
                    // What the last page says is not taken on trust.
                    format.require_short(frames.len() as u64)?;
                }
            }
        }
        Ok(Self { rate: format.rate, frames })
    }
}
