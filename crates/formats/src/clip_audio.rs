//! Which audio of its file a clip means.

use misheard_audio::{Audio, Selection};

use crate::{Channel, Clip};

impl Clip {
    /// A mono file that no other row takes a side of is that side already.
    pub fn selection(&self) -> Selection {
        let is_mono = || self.channel_count() == Some(1);
        let channel = self.channel.filter(|channel| channel.number == 1 || channel.is_shared || !is_mono());
        Selection { offset: self.offset, duration: self.duration, channel: channel.map(|it| it.number), track: None }
    }

    /// A clip for each channel of its file. One that is mono, unreadable or a channel already stays as it is.
    pub fn sides(&self) -> Vec<Self> {
        let side = |number| Self {
            id: format!("{}#{number}", self.id),
            channel: Some(Channel { number, is_shared: true }),
            ..self.clone()
        };
        match self.channel_count() {
            Some(count @ 2..) if self.channel.is_none() => (1..=count).map(side).collect(),
            _ => vec![self.clone()],
        }
    }

    fn channel_count(&self) -> Option<usize> {
        // A pipe cannot be read twice.
        let mut audio = Audio::open(Some(&self.path).filter(|path| path.is_file())?, Selection::default()).ok()?;
        audio.read(&mut Vec::new()).ok().map(|_| audio.facts().channels)
    }
}
