//! A few short sounds, made on the spot.

use wasm_bindgen::JsValue;
use web_sys::AudioContext;

#[derive(Clone, Copy)]
pub(crate) enum Sound {
    Move,
    /// Something waits on the player.
    Attention,
    End,
}

/// A tone's pitch in hertz, and when it begins and how long it lasts in seconds.
type Note = (f32, f64, f64);

impl Sound {
    fn notes(self) -> &'static [Note] {
        match self {
            Self::Move => &[(210.0, 0.0, 0.09), (1250.0, 0.0, 0.025)],
            Self::Attention => &[(210.0, 0.0, 0.09), (660.0, 0.08, 0.2), (880.0, 0.18, 0.3)],
            Self::End => &[(523.0, 0.0, 0.4), (659.0, 0.12, 0.4), (784.0, 0.24, 0.7)],
        }
    }
}

#[derive(Default)]
pub(crate) struct Speaker(Option<AudioContext>);

impl Speaker {
    /// A browser lets a page start its sound only while it handles a tap or a key.
    pub(crate) fn wake(&mut self) {
        if self.0.is_none() {
            self.0 = AudioContext::new().ok();
        }
        if let Some(audio) = &self.0 {
            let _ = audio.resume();
        }
    }

    pub(crate) fn play(&self, sound: Sound) {
        if let Some(audio) = &self.0 {
            let _ = sound.notes().iter().try_for_each(|&note| strike(audio, note));
        }
    }
}

fn strike(audio: &AudioContext, (pitch, delay, length): Note) -> Result<(), JsValue> {
    let (tone, volume) = (audio.create_oscillator()?, audio.create_gain()?);
    let start = audio.current_time() + delay;
    tone.frequency().set_value(pitch);
    volume.gain().set_value_at_time(0.2, start)?;
    volume.gain().exponential_ramp_to_value_at_time(0.001, start + length)?;
    tone.connect_with_audio_node(&volume)?.connect_with_audio_node(&audio.destination())?;
    tone.start_with_when(start)?;
    tone.stop_with_when(start + length)
}
