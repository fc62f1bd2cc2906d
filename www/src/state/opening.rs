//! The ways to another job that do not go through the address: an example, a file, or one screen's job on another.

use super::document::Content;
use super::{Effect, Effects, State, address_of, screen_for};
use crate::gallery::Example;
use crate::jobs;
use crate::wire::{Request, Screen};

impl State {
    /// Takes the partition run on screen to Fix skew. Each screen has its own player, which needs the file too.
    pub(super) fn compare_fixes(&mut self, out: &mut Effects) {
        let (from, to) = (self.session(), self.lesson_or(Screen::Fix));
        let Some(scenario) = from.run.as_ref().map(|run| jobs::with_cures(&run.scenario)) else { return };
        let named = super::files::named_by(&scenario.job);
        let files: Vec<_> = from.files.iter().filter(|(_, info)| named.contains(&&info.file)).cloned().collect();
        let known = &mut self.session_of(to).files;
        for (handle, info) in files {
            out.push(Effect::Send(Request::RestoreFile(to, handle.clone(), info.file.clone())));
            known.retain(|(_, old)| old.file != info.file);
            known.push((handle, info));
        }
        let name = t!(self, "job-fixes-for", name = self.name_on(self.screen));
        let content = self.store.import(&name, scenario);
        self.open_on(to, content, out);
    }

    pub(super) fn open_example(&mut self, example: &'static Example, out: &mut Effects) {
        let content = Content::of_example(example);
        self.open_on(self.lesson_or(screen_for(&content.draft.job)), content, out);
    }

    /// What is opened from within a lesson stays there, and leaves the other screens alone.
    fn lesson_or(&self, screen: Screen) -> Screen {
        if self.screen == Screen::Learn { Screen::Learn } else { screen }
    }

    pub(super) fn open_on(&mut self, screen: Screen, content: Content, out: &mut Effects) {
        self.switch_to(screen, out);
        let session = self.session_of(screen);
        session.open(content);
        session.playing = session.autoplay;
        session.load_if_edited(out);
    }

    /// Shows a screen, whose job is about to be replaced or edited.
    pub(super) fn switch_to(&mut self, screen: Screen, out: &mut Effects) {
        if std::mem::replace(&mut self.screen, screen) != screen {
            out.push(self.next_address(address_of(screen).into()));
        }
    }
}
