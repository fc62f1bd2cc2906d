//! The root component: it owns the state, and carries out the effects that the reducer asks for.

use gloo_events::EventListener;
use gloo_timers::callback::{Interval, Timeout};
use gloo_utils::{document, document_element, window};
use wasm_bindgen_futures::JsFuture;
use yew::prelude::*;

use crate::browser;
use crate::engine::Engine;
use crate::fix::FixScreen;
use crate::lab::LabScreen;
use crate::partition::PartitionScreen;
use crate::retract::RetractScreen;
use crate::shell::{BannerView, Dialogs, DropZone, Header, listen_for_keys};
use crate::state::{Action, Effect, SessionAction, State, Theme};
use crate::ui::Ui;
use crate::wire::Screen;
use crate::words::Language;

/// How long typing must stop before the job runs again.
const TYPING_PAUSE_MS: u32 = 350;
const PREFERS_DARK: &str = "(prefers-color-scheme: dark)";

pub(crate) struct App {
    state: State,
    dispatch: Callback<Action>,
    engine: Option<Engine>,
    /// The timer that plays the run, with its period. There is none while paused or hidden.
    ticker: Option<(u32, Interval)>,
    typing: [Option<Timeout>; Screen::ALL.len()],
    _listeners: Vec<EventListener>,
}

impl Component for App {
    type Message = Action;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let dispatch = context.link().callback(|action| action);
        let language = browser::recall("language").or_else(|| window().navigator().language()).unwrap_or_default();
        let state = State::new(Language::closest_to(&language), starting_theme(), !browser::prefers_stillness());
        let _listeners = listen(&dispatch);
        let mut app = Self { state, dispatch, engine: None, ticker: None, typing: Default::default(), _listeners };
        app.perform(Effect::StartEngine);
        Component::update(&mut app, context, Action::Navigate(browser::fragment()));
        app.dress_document();
        app
    }

    fn update(&mut self, _: &Context<Self>, action: Action) -> bool {
        let looks = (self.state.language, self.state.theme);
        self.state.apply(action).into_iter().for_each(|effect| self.perform(effect));
        if looks != (self.state.language, self.state.theme) {
            self.dress_document();
        }
        self.set_ticker();
        true
    }

    fn view(&self, _: &Context<Self>) -> Html {
        let state = &self.state;
        let ui = Ui { language: state.language, theme: state.theme, dispatch: self.dispatch.clone() };
        let session = state.session().clone();
        html! {
            <ContextProvider<Ui> context={ui}>
                <Header screen={state.screen} has_run={session.run.is_some()} />
                <BannerView banner={state.banner.clone()} />
                <main aria-busy={session.is_busy().to_string()}>
                    { match state.screen {
                        Screen::Partition => html! { <PartitionScreen {session} /> },
                        Screen::Retract => html! { <RetractScreen {session} /> },
                        Screen::Fix => html! { <FixScreen {session} /> },
                        Screen::Lab => html! { <LabScreen {session} /> },
                    } }
                </main>
                <Dialogs dialog={state.dialog.clone()} />
                <DropZone />
            </ContextProvider<Ui>>
        }
    }
}

impl App {
    fn perform(&mut self, effect: Effect) {
        let dispatch = self.dispatch.clone();
        match effect {
            Effect::StartEngine => {
                self.engine = Engine::start(&dispatch);
                if self.engine.is_none() {
                    dispatch.emit(Action::EngineDied);
                }
            }
            Effect::FlushEngine => self.engine.iter_mut().for_each(Engine::flush),
            Effect::StopEngine => self.engine = None,
            Effect::Send(request) => {
                if let Some(engine) = &mut self.engine {
                    engine.send(request);
                }
            }
            Effect::AwaitPause(screen) => {
                let paused = move || dispatch.emit(Action::TypingPaused(screen));
                self.typing[screen as usize] = Some(Timeout::new(TYPING_PAUSE_MS, paused));
            }
            Effect::SetAddress(fragment) => browser::set_fragment(&fragment),
            Effect::PushAddress(fragment) => drop(window().location().set_hash(&fragment)),
            Effect::Remember(name, value) => browser::remember(name, value),
            Effect::Download(name, text) => drop(browser::download(name, &text)),
            Effect::ReadScript(file) => wasm_bindgen_futures::spawn_local(async move {
                let text = JsFuture::from(file.0.text()).await.ok().and_then(|text| text.as_string());
                dispatch.emit(Action::ScriptRead(file.0.name(), text));
            }),
        }
    }

    fn set_ticker(&mut self) {
        let period = self.state.session().tick_ms().filter(|_| !document().hidden());
        if period != self.ticker.as_ref().map(|(period, _)| *period) {
            let dispatch = self.dispatch.clone();
            let tick = move || dispatch.emit(SessionAction::Tick.into());
            self.ticker = period.map(|period| (period, Interval::new(period, tick)));
        }
    }

    fn dress_document(&self) {
        document_element().set_attribute("lang", self.state.language.tag()).ok();
        document_element().set_attribute("data-theme", self.state.theme.name()).ok();
    }
}

fn starting_theme() -> Theme {
    let chosen =
        [Theme::Light, Theme::Dark].into_iter().find(|it| browser::recall("theme").as_deref() == Some(it.name()));
    chosen.unwrap_or(if browser::matches(PREFERS_DARK) { Theme::Dark } else { Theme::Light })
}

fn listen(dispatch: &Callback<Action>) -> Vec<EventListener> {
    let on = |target: &web_sys::EventTarget, event: &'static str, action: fn() -> Action| {
        let dispatch = dispatch.clone();
        EventListener::new(target, event, move |_| dispatch.emit(action()))
    };
    let mut listeners = vec![
        on(&window(), "hashchange", || Action::Navigate(browser::fragment())),
        on(&document(), "visibilitychange", || Action::VisibilityChanged),
        listen_for_keys(dispatch.clone()),
    ];
    let system_theme = window().match_media(PREFERS_DARK).ok().flatten();
    listeners.extend(system_theme.map(|query| on(&query, "change", || Action::FollowTheme(starting_theme()))));
    listeners
}
