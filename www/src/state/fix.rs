//! The ways from one screen to another that bring a job along.

use skewlab::scenario::{Bookmark, Scenario};

use super::{Effect, Effects, State, address_of, screen_for};
use crate::gallery::Example;
use crate::jobs;
use crate::shared::Shared;
use crate::wire::{Request, Screen};

impl State {
    /// Takes the partition run on screen to Fix skew. Each screen has its own player, which needs the file too.
    pub(super) fn compare_fixes(&mut self, out: &mut Effects) {
        let from = self.session_of(self.screen);
        let Some(scenario) = from.run.as_ref().map(|run| jobs::with_cures(&run.scenario)) else { return };
        let named = super::files::named_by(&scenario.job);
        let files: Vec<_> = from.files.iter().filter(|(_, info)| named.contains(&&info.file)).cloned().collect();
        let known = &mut self.session_of(Screen::Fix).files;
        for (handle, info) in files {
            out.push(Effect::Send(Request::RestoreFile(Screen::Fix, handle.clone())));
            known.retain(|(_, old)| old.file != info.file);
            known.push((handle, info));
        }
        self.go_to(scenario, None, out);
    }

    /// Opens a scenario on the screen that it belongs to.
    pub(super) fn go_to(&mut self, scenario: Scenario, example: Option<&'static Example>, out: &mut Effects) {
        let screen = screen_for(&scenario.job);
        let address = address_of(screen).to_owned();
        out.push(if screen == self.screen { Effect::SetAddress(address) } else { Effect::PushAddress(address) });
        self.screen = screen;
        let session = self.session_of(screen);
        session.open(Shared::new(scenario), example, Bookmark::default(), out);
        session.playing = session.autoplay;
    }
}
