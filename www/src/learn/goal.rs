//! A goal, which ticks itself.

use yew::prelude::*;

use super::text::marked_up;
use crate::state::{Action, Beat, LessonAction};
use crate::ui::use_ui;
use crate::widgets::Icon;
use crate::words::Id;

#[derive(PartialEq, Properties)]
pub(super) struct GoalProps {
    pub(super) beat: Beat,
}

/// The hint comes first, and the solution is offered only after it.
#[component]
pub(super) fn Goal(GoalProps { beat }: &GoalProps) -> Html {
    let ui = use_ui();
    let hinted = use_state_eq(|| None);
    let Some(goal) = &beat.view.goal else { return Html::default() };
    let (shows_hint, set_hinted, place) = (*hinted == Some(beat.place), hinted.setter(), beat.place);
    let (name, onclick) = match shows_hint {
        true => (Id("learn-solve"), ui.on(|_| Action::Lesson(LessonAction::Solve))),
        false => (Id("learn-hint"), Callback::from(move |_| set_hinted.set(Some(place)))),
    };
    // What is said of a met goal takes the goal's place, so that the card does not grow and move the run.
    let done = beat.standing.as_ref().filter(|it| it.met && !it.text.en.is_empty());
    html! {
        <div class={classes!("task", "goal", beat.achieved.then_some("met"))}>
            <span class="mark-of">if beat.achieved { { Icon::Check.draw() } }</span>
            <div aria-live="polite">
                <p>
                    <span class="label">{ t!(ui, if beat.achieved { Id("learn-goal-met") } else { Id("learn-goal") }) }</span>
                    { " " }{ marked_up(&ui, done.map_or(&goal.text, |it| &it.text)) }
                </p>
                <p class="standing">
                    if let (Some(standing), None) = (&beat.standing, done) { { marked_up(&ui, &standing.text) }{ " " } }
                    if shows_hint && !beat.achieved { <span class="clue">{ marked_up(&ui, &goal.hint) }</span> }
                </p>
            </div>
            if !beat.achieved { <button class="help" {onclick}>{ t!(ui, name) }</button> }
        </div>
    }
}
