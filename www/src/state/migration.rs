//! Turns what storage format 1 kept into today's records, each time the page opens and finds any.
//!
//! Format 1 had `work.SCREEN`, with a `draft` and a job put aside as `own`; `play.LESSON`, with a `draft`;
//! `lesson.LESSON`; and `lesson-file`. It added `+` to a name that held something unreadable, and went on there.
//! What cannot be read is left as it is.

use serde_json::Value;
use skewlab::scenario::Scenario;
use skewlab::sort_by_key;

use super::document::Source;
use super::saving::plain_name;
use super::store::{JOB, Place, json};
use super::{State, screen_for};
use crate::gallery;

/// Names with their texts.
type Records = Vec<(String, String)>;

impl State {
    /// Says whether all could be read.
    pub(super) fn migrate(&mut self) -> bool {
        let mut names = self.store.host.local.names();
        names.retain(|name| ["work.", "play.", "lesson.", "lesson-file"].iter().any(|it| name.starts_with(it)));
        sort_by_key(&mut names, String::clone);
        let mut is_all_read = true;
        for name in names {
            match self.convert(&name) {
                Some(records) => self.store.replace(&name, records),
                None => is_all_read = false,
            }
        }
        is_all_read
    }

    fn convert(&mut self, name: &str) -> Option<Records> {
        let old = serde_json::from_str::<Value>(&self.store.host.local.get(name)?).ok()?;
        let mut records = Records::new();
        match name.trim_end_matches('+').split_once('.') {
            _ if old["version"] != 1 => return None,
            Some(("work", screen)) => {
                let draft = scenario_in(&old["draft"])?;
                let name = t!(self, plain_name(screen_for(&draft.job)));
                let own = if old["own"].is_null() { None } else { Some(scenario_in(&old["own"])?) };
                if let Some(own) = own.filter(|own| *own != draft) {
                    self.convert_job(&t!(self, "job-earlier", name = &name), &own, None, &mut records);
                }
                let source = match old["example"].as_str().and_then(gallery::named) {
                    Some(example) if example.scenario() == draft => Source::Example(example.name.into()),
                    Some(example) => {
                        let name = t!(self, "job-edited", name = t!(self, example.title));
                        Source::Job(self.convert_job(&name, &draft, Some(example.name), &mut records))
                    }
                    None => Source::Job(self.convert_job(&name, &draft, None, &mut records)),
                };
                records.push((format!("last.{screen}"), json(&source)));
            }
            Some(("play", _)) if old["draft"].is_null() => {}
            Some(("play", lesson)) => {
                let name = t!(self, "job-free-play", lesson = lesson);
                let id = self.convert_job(&name, &scenario_in(&old["draft"])?, None, &mut records);
                records.push((format!("play.{lesson}"), json(&id)));
            }
            Some(("lesson", lesson)) => {
                let finished = old["finished"].as_bool()? || self.store.place_in(lesson).finished;
                let place = Place { beat: Some(old["beat"].as_str()?.into()), finished };
                records.push((format!("progress.{lesson}"), json(&place)));
            }
            _ => records.push(("lesson-file".into(), json(&(old["file"].as_str()?, old["text"].as_str()?)))),
        }
        Some(records)
    }

    /// Gives the job's id. It may be in the list already, if there was once no room to finish.
    fn convert_job(&mut self, name: &str, job: &Scenario, example: Option<&str>, records: &mut Records) -> String {
        self.store.find_job(job).unwrap_or_else(|| {
            let id = self.store.new_id();
            records.push((format!("{JOB}{id}"), json(&self.store.new_record(name, job.to_json(), example))));
            id
        })
    }
}

fn scenario_in(value: &Value) -> Option<Scenario> {
    Scenario::from_json(value.as_str()?).ok()
}
