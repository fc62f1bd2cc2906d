//! The Learn screen: the course, and a lesson's beats over the screen of its job.

mod course;
mod goal;
mod narration;
mod text;

use yew::prelude::*;

pub(crate) use course::CourseList;

use crate::shell::JobScreen;
use crate::state::{Action, Lesson, Session, Trouble};
use crate::ui::{Ui, use_ui};
use crate::widgets::FileButton;

#[derive(PartialEq, Properties)]
pub(crate) struct LessonScreenProps {
    pub(crate) lesson: Lesson,
    pub(crate) session: Session,
    pub(crate) beside: Session,
}

#[component]
pub(crate) fn LessonScreen(LessonScreenProps { lesson, session, beside }: &LessonScreenProps) -> Html {
    let ui = use_ui();
    let second = use_memo(ui.clone(), |ui| {
        let redirect = |action| if let Action::Session(action) = action { Action::Beside(action) } else { action };
        Ui { dispatch: ui.dispatch.reform(redirect), ..ui.clone() }
    });
    let view = lesson.beat.as_ref().map(|beat| &beat.view);
    html! {
        <>
            <narration::Narration lesson={lesson.clone()} />
            if let Some(view) = view {
                <div class="runs">
                    <JobScreen session={session.clone()} show={view.show.clone()} highlight={view.highlight.clone()} />
                    if view.playback.beside.is_some() {
                        <ContextProvider<Ui> context={(*second).clone()}>
                            <JobScreen session={beside.clone()} show={view.show.clone()}
                                highlight={view.highlight.clone()} />
                        </ContextProvider<Ui>>
                    }
                </div>
            }
        </>
    }
}

fn trouble(ui: &Ui, trouble: &Trouble) -> Html {
    let text = match trouble {
        Trouble::Missing(file) => t!(ui, "learn-missing", file = file),
        Trouble::NoOwnLesson => t!(ui, "learn-no-own"),
        Trouble::Fatal => t!(ui, "learn-fatal"),
        Trouble::Broken(why) => t!(ui, "banner-refused", place = ui.place(why.place()), cause = ui.cause(why)),
    };
    html! { <p class="problem" role="alert">{ text }</p> }
}

fn open_lesson_file(ui: &Ui) -> Html {
    html! { <FileButton only={(t!(ui, "learn-open-file"), ".toml")} /> }
}
