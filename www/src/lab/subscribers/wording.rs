//! What the ways of sharing mean, and what each step did.

use skewlab::player::protocol::{Ending, Marble, StreamEvent, SubscribersFrame, Track, Welcome};
use skewlab::scenario::Sharing::{self, *};
use skewlab::scenario::SubscribersJob;
use yew::prelude::*;

use crate::ui::Ui;
use crate::words::Id;

pub(super) const SHARINGS: [Sharing; 7] = [Direct, Unicast, Multicast, Broadcast, Share, Cache, Replay];

pub(super) struct Words {
    pub(super) name: Id,
    rule: Id,
    in_flink: Id,
    in_rxjava: &'static str,
}

pub(super) fn sharing(sharing: Sharing) -> Words {
    let (name, rule, in_flink, in_rxjava) = match sharing {
        Direct => (Id("lab-direct"), Id("lab-direct-is"), Id("lab-direct-flink"), "Flowable.subscribe()"),
        Unicast => (Id("lab-unicast"), Id("lab-unicast-is"), Id("lab-unicast-flink"), "UnicastProcessor"),
        Multicast => (Id("lab-multicast"), Id("lab-multicast-is"), Id("lab-multicast-flink"), "MulticastProcessor"),
        Broadcast => (Id("lab-broadcast"), Id("lab-broadcast-is"), Id("lab-broadcast-flink"), "PublishProcessor"),
        Share => (Id("lab-share"), Id("lab-share-is"), Id("lab-share-flink"), "Flowable.share()"),
        Cache => (Id("lab-cache"), Id("lab-cache-is"), Id("lab-cache-flink"), "Flowable.cache()"),
        Replay => (Id("lab-replay"), Id("lab-replay-is"), Id("lab-replay-flink"), "ReplayProcessor"),
    };
    Words { name, rule, in_flink, in_rxjava }
}

pub(super) fn definition(ui: &Ui, job: &SubscribersJob) -> Html {
    let Words { rule, in_flink, in_rxjava, .. } = sharing(job.sharing);
    html! {
        <dl class="lab-rule" data-part="rule">
            <div>
                <dt>{ t!(ui, "glossary-in-rxjava") }</dt><dd><code>{ in_rxjava }</code>{ " " }{ t!(ui, rule) }</dd>
            </div>
            <div><dt>{ t!(ui, "glossary-in-flink") }</dt><dd>{ t!(ui, in_flink) }</dd></div>
        </dl>
    }
}

pub(super) fn source(ui: &Ui, job: &SubscribersJob) -> String {
    t!(ui, if job.hot { Id("lab-hot-source") } else { Id("lab-cold-source") })
}

pub(super) fn letter(who: u32) -> String {
    char::from(b'A' + who as u8).into()
}

/// The records on one track never have a gap.
fn range(marbles: &[Marble]) -> Option<String> {
    let (first, last) = (marbles.first()?.record, marbles.last()?.record);
    Some(if first == last { first.to_string() } else { format!("{first}–{last}") })
}

pub(super) fn emitted(ui: &Ui, run: &Track) -> String {
    let so_far = range(&run.marbles).map(|records| t!(ui, "lab-emitted", records = records));
    summary(ui, run, so_far, [Id("lab-not-started"), Id("lab-stopped")])
}

pub(super) fn heard(ui: &Ui, track: &Track) -> String {
    let so_far = range(&track.marbles).map(|records| t!(ui, "lab-got", records = records));
    summary(ui, track, so_far, [Id("lab-not-subscribed"), Id("lab-has-left")])
}

fn summary(ui: &Ui, track: &Track, so_far: Option<String>, [unbegun, cancelled]: [Id; 2]) -> String {
    let so_far = so_far.unwrap_or_else(|| t!(ui, "lab-nothing"));
    match (track.from, track.until) {
        (None, _) => t!(ui, unbegun),
        (_, None) => so_far,
        (_, Some((_, Ending::Completed))) => format!("{so_far} · {}", t!(ui, "lab-ended")),
        (_, Some((_, Ending::Cancelled))) => format!("{so_far} · {}", t!(ui, cancelled)),
        (_, Some((_, Ending::Refused))) => t!(ui, "lab-refused"),
    }
}

pub(super) fn kept(ui: &Ui, kept: &[Marble]) -> String {
    range(kept).map_or_else(|| t!(ui, "lab-keeps-nothing"), |records| t!(ui, "lab-keeps", records = records))
}

/// Someone's coming or going is the news of a step, and the source's routine is told only when there is none.
pub(super) fn why(ui: &Ui, job: &SubscribersJob, now: &SubscribersFrame) -> String {
    let is_news = |event: &&StreamEvent| matches!(event, StreamEvent::Joined { .. } | StreamEvent::Left { .. });
    let (news, routine): (Vec<_>, Vec<_>) = now.events.iter().partition(is_news);
    let told = if news.is_empty() { routine } else { news };
    match now.runs.last() {
        _ if !told.is_empty() => told.iter().map(|event| tell(ui, job, event)).collect::<Vec<_>>().join(" "),
        Some(run) if run.is_open() => t!(ui, "lab-why-ready"),
        Some(Track { until: Some((_, Ending::Completed)), .. }) => t!(ui, "lab-why-over"),
        _ => t!(ui, "lab-why-asleep"),
    }
}

fn tell(ui: &Ui, job: &SubscribersJob, event: &StreamEvent) -> String {
    match event {
        StreamEvent::Emitted { record, to, kept } => {
            let id = match (to.is_empty(), kept) {
                (true, false) => Id("lab-why-lost"),
                (true, true) => Id("lab-why-kept"),
                (false, false) => Id("lab-why-sent"),
                (false, true) => Id("lab-why-sent-and-kept"),
            };
            let to: Vec<_> = to.iter().copied().map(letter).collect();
            t!(ui, id, record = *record, who = to.join(", "))
        }
        StreamEvent::Ended => t!(ui, "lab-why-ended"),
        StreamEvent::Left { who, stops_source } => {
            t!(ui, if *stops_source { Id("lab-why-left-last") } else { Id("lab-why-left") }, who = letter(*who))
        }
        StreamEvent::Joined { who, welcome } => {
            let (id, count) = match *welcome {
                Welcome::Starts if job.sharing == Direct => (Id("lab-why-starts-own"), 0),
                Welcome::Starts => (Id("lab-why-starts"), 0),
                Welcome::CatchesUp { records, missed: 0 } => (Id("lab-why-catches-up"), records),
                Welcome::CatchesUp { records, .. } => (Id("lab-why-catches-some"), records),
                Welcome::Live { missed: 0 } => (Id("lab-why-in-time"), 0),
                Welcome::Live { missed } => (Id("lab-why-missed"), missed),
                Welcome::TooLate => (Id("lab-why-too-late"), 0),
                Welcome::Refused => (Id("lab-why-refused"), 0),
            };
            t!(ui, id, who = letter(*who), count = count)
        }
    }
}
