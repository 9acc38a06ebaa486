//! The page's state, and what each message does to it.

use benben_client::coach::{Answer, Question};
use benben_client::practice::Set;
use benben_client::screens::{Command, Route, Screen};
use benben_client::{Action, Documents, Effect, Request, Session, Update, naming};
use benben_export::Study;
use benben_model::page::ToPage;
use benben_model::{Code, Event, Failure, GameView, call};
use benben_protocol::GameId;
use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use gloo_utils::document;
use web_sys::KeyboardEvent;
use yew::{Callback, Component, Context, Html};

use crate::address::Address;
use crate::boards::{Hand, Input};
use crate::coach::Coach;
use crate::cues::Cues;
use crate::files::Files;
use crate::message::Message;
use crate::modal::{self, Modal};
use crate::node::{Errand, Node};
use crate::preferences::Preferences;
use crate::sound::{Sound, Speaker};
use crate::ui::Ui;
use crate::{browser, listeners, remedies, screens};

pub(crate) struct App {
    session: Session,
    node: Node,
    coach: Coach,
    address: Address,
    modal: Option<Modal>,
    hand: Hand,
    files: Files,
    preferences: Preferences,
    speaker: Speaker,
    cues: Cues,
    /// Whether the screen has yet to be drawn.
    is_new: bool,
    tell: Callback<Message>,
    wake: Option<Timeout>,
    _listeners: Vec<EventListener>,
}

impl Component for App {
    type Message = Message;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let tell = context.link().callback(|message: Message| message);
        let mut app = Self {
            session: Session::new(browser::now(), remedies::worded),
            node: Node::default(),
            coach: Coach::new(tell.clone()),
            address: Address::Home,
            modal: None,
            hand: Hand::new(None),
            files: Files::default(),
            preferences: Preferences::load(),
            speaker: Speaker::default(),
            cues: Cues::default(),
            is_new: true,
            _listeners: listeners::listen(&tell),
            tell,
            wake: None,
        };
        app.handle(Message::Navigated);
        app
    }

    fn update(&mut self, _: &Context<Self>, message: Message) -> bool {
        self.session.set_time(browser::now());
        self.handle(message);
        let tell = self.tell.clone();
        let delay = self.session.wake_in().and_then(|time| u32::try_from(time.0).ok());
        self.wake = delay.map(|delay| Timeout::new(delay, move || tell.emit(Message::Redraw)));
        true
    }

    fn view(&self, _: &Context<Self>) -> Html {
        screens::page(self.ui(), self.modal.as_ref())
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        document().set_title(&screens::title(self.ui()));
        if std::mem::take(&mut self.is_new) {
            browser::begin_screen();
        }
        if let Some(sound) = self.cues.drawn(&self.session) {
            self.sound(sound);
        }
        modal::raise();
    }
}

impl App {
    fn ui(&self) -> Ui<'_> {
        Ui {
            screen: self.session.screen(),
            state: self.session.state(),
            node: &self.node,
            address: &self.address,
            hand: &self.hand,
            files: &self.files,
            preferences: self.preferences,
            tell: &self.tell,
        }
    }

    fn handle(&mut self, message: Message) {
        match message {
            Message::Connected(send) => self.node.connect(send),
            Message::Node(said) => self.hear(said),
            Message::Navigated => self.arrive(browser::address()),
            Message::Redraw => {}
            Message::Act(action) => {
                self.session.clear_notice();
                self.wake_speaker();
                self.act(action);
            }
            Message::Board(input) => {
                if matches!(input, Input::Down { .. } | Input::Key(_) | Input::Confirm) {
                    self.session.clear_notice();
                }
                // A finger has not tapped until it lifts.
                if matches!(input, Input::Click(_) | Input::Key(_) | Input::Confirm) {
                    self.wake_speaker();
                }
                let Some(screen) = self.session.screen() else { return };
                let action = self.hand.take(input, screen, self.session.state());
                self.act(action);
            }
            Message::Key(key) => self.press(&key),
            Message::Show(modal) => self.modal = Some(*modal),
            Message::Close(next) => {
                self.modal = None;
                self.handle(*next);
            }
            Message::Errand(errand) => self.ask(errand),
            Message::Prefer(preference) => self.preferences.set(preference),
            Message::Open(kind, file) => self.files.open(kind, file, self.tell.clone()),
            Message::Record(text) if Study::is_sgf(&text) => {
                self.coach.ask(Question::ReadSgf(text))
            }
            Message::Record(text) => match self.files.verify(text) {
                Ok(view) => self.show_file(Route::Record(Box::new(view))),
                Err(failure) => self.act(failure.about("that file does not verify").into()),
            },
            Message::Coached(answer) => {
                for (question, answer) in self.coach.answered(answer) {
                    self.take_answer(question, answer);
                }
            }
            Message::SaveSgf(record) => {
                let source = record.or_else(|| self.files.record());
                if let (Some(Screen::Review(review)), Some(text)) = (self.session.screen(), source)
                {
                    self.coach.ask(Question::WriteSgf(text, review.notes().clone()));
                }
            }
        }
    }

    fn show_file(&mut self, route: Route) {
        browser::set_address(&Address::Record, self.address == Address::Record);
        self.show(Address::Record, route);
    }

    fn take_answer(&mut self, question: Question, answer: Answer) {
        match (question, answer) {
            (Question::ReadSgf(text), Answer::Read(study)) => {
                self.files.keep(text);
                self.show_file(Route::Unsigned(study));
            }
            (_, Answer::Written(sgf)) => {
                let name = match self.session.screen() {
                    Some(Screen::Review(review)) => format!("-{}", review.view().id.short()),
                    _ => String::new(),
                };
                self.files.save(&format!("benben{name}.sgf"), sgf.as_bytes());
            }
            (Question::ReadSgf(_), Answer::Failed(failure)) => self.act(failure.into()),
            (question, answer) => self.act(question.answered(answer)),
        }
    }

    fn wake_speaker(&mut self) {
        if self.preferences.has_sound {
            self.speaker.wake();
        }
    }

    fn act(&mut self, action: Action) {
        self.session.act(action);
        let effects = self.session.take_effects();
        effects.into_iter().for_each(|effect| self.carry_out(effect));
    }

    fn carry_out(&mut self, effect: Effect) {
        match effect {
            Effect::Ask(request) => self.ask(Errand::Request(request)),
            Effect::Documents(call) => self.ask(Errand::Documents(call)),
            Effect::Consult(question) => self.coach.ask(*question),
            Effect::Dialog(dialog) => self.modal = Some(Modal::from(*dialog)),
            Effect::Share(ticket) => self.modal = Some(Modal::Share(ticket)),
            Effect::Bell => self.sound(Sound::Attention),
            Effect::Shown { is_replacement } => {
                let address = match (self.session.screen().map(Address::of), &self.address) {
                    // The projector follows an offer to the game that takes its place.
                    (Some(Address::Game(id)), Address::Projector(_)) => Address::Projector(id),
                    (address, _) => address.unwrap_or(Address::Home),
                };
                browser::set_address(&address, is_replacement);
                self.begin(address);
            }
            Effect::Quit => {}
        }
    }

    /// Shows what the address bar now names.
    fn arrive(&mut self, address: Address) {
        let route = match &address {
            Address::NewGame => Route::NewGame,
            Address::Game(id) | Address::Projector(id) => Route::Game(*id),
            Address::Courses => Route::Courses,
            Address::Learn(game, set) if *set != Set::Mistakes => {
                let about = benben_rules::games().find(|about| about.id == game);
                about.map_or(Route::Courses, |about| Route::Learn(about, *set))
            }
            // They are known only once the list has read them.
            Address::Learn(..) => return self.act(Action::Replace(Route::Courses)),
            Address::Tournament(id) | Address::Standings(id) => Route::Tournament(*id),
            Address::Record if self.files.record().is_none() => {
                return self.act(Action::Replace(Route::Home));
            }
            // A knock ends with its screen.
            Address::Knock(_) => return self.act(Action::Replace(Route::Home)),
            _ => Route::Home,
        };
        self.show(address.clone(), route);
        match address {
            Address::Review(id) => self.act(fetch_game(id, Route::Review)),
            Address::Resume(id) => self.act(fetch_game(id, Route::Resume)),
            Address::Record => {
                self.handle(Message::Record(self.files.record().unwrap_or_default()))
            }
            address => self.act(screens::needs(&address)),
        }
    }

    /// Opens the screen for an address that is in the address bar already.
    fn show(&mut self, address: Address, route: Route) {
        self.session.act(Action::Replace(route));
        self.begin(address);
        let mut effects = self.session.take_effects();
        if let Some(first) =
            effects.iter().position(|effect| matches!(effect, Effect::Shown { .. }))
        {
            effects.remove(first);
        }
        effects.into_iter().for_each(|effect| self.carry_out(effect));
    }

    fn begin(&mut self, address: Address) {
        (self.address, self.modal) = (address, None);
        (self.cues, self.is_new) = (Cues::default(), true);
        self.hand = Hand::new(self.session.screen());
        self.node.stop_knocking();
    }

    fn press(&mut self, key: &KeyboardEvent) {
        let Some(Screen::Review(review)) = self.session.screen() else { return };
        if review.is_trying() || self.modal.is_some() {
            return;
        }
        let command = match key.key().as_str() {
            "ArrowLeft" => Command::Step(-1),
            "ArrowRight" => Command::Step(1),
            "Home" => Command::Select(0),
            "End" => Command::Select(usize::MAX),
            _ => return,
        };
        // Home and End would also scroll the page.
        key.prevent_default();
        self.act(command.into());
    }

    fn ask(&mut self, errand: Errand) {
        if let Some((errand, failure)) = self.node.ask(errand) {
            self.finish(errand, Err(failure));
        }
    }

    fn hear(&mut self, said: ToPage) {
        match said {
            ToPage::Here(place) => self.node.arrived(place),
            ToPage::Away(absence) => {
                let (lost, failure) = self.node.left(absence);
                self.act(Update::Lost.into());
                lost.into_iter().for_each(|errand| self.finish(errand, Err(failure.clone())));
            }
            ToPage::Answer(number, json) => {
                if let Some(errand) = self.node.answered(number) {
                    self.finish(errand, Ok(json.get()));
                }
            }
            ToPage::Failure(number, failure) => {
                if let Some(errand) = self.node.answered(number) {
                    self.finish(errand, Err(failure));
                }
            }
            // Any screen may be the first, and each may need the player's name.
            ToPage::Event(Event::Ready) => {
                let needs = naming::fetch().then(screens::needs(&self.address));
                self.act(needs.then(Update::Event(Event::Ready)));
            }
            ToPage::Event(event) => self.act(Update::Event(event).into()),
        }
    }

    fn finish(&mut self, errand: Errand, answer: Result<&str, Failure>) {
        let text = |json| serde_json::from_str::<String>(json).unwrap_or_default();
        match (errand, answer) {
            (Errand::Request(request), answer) => self.act(request.answered(answer)),
            (Errand::Documents(call), answer) => {
                let read = |json| {
                    serde_json::from_str(json).map_err(|error| Failure::new(Code::DAEMON, error))
                };
                self.act(Documents::answered(call, answer.and_then(read)));
            }
            (Errand::SaveRecord(id), Ok(json)) => {
                self.files.save(&format!("benben-{}.json", id.short()), text(json).as_bytes());
            }
            (Errand::SaveSgf(_), Ok(json)) => self.handle(Message::SaveSgf(Some(text(json)))),
            (Errand::SaveBackup, Ok(json)) => {
                match data_encoding::BASE64.decode(text(json).as_bytes()) {
                    Ok(backup) => self.files.save("benben-backup.tar", &backup),
                    Err(error) => self.act(Action::refuse(error)),
                }
            }
            // All that the page holds is of the home that has been replaced.
            (Errand::Restore { .. }, Ok(_)) => {
                browser::set_address(&Address::Home, true);
                browser::reload();
            }
            (Errand::Restore { base64, replace: false }, Err(failure))
                if failure.code == Code::NEEDS_CONFIRMATION =>
            {
                self.modal = Some(Modal::replace_home(Errand::Restore { base64, replace: true }));
            }
            (_, Err(failure)) => self.act(failure.into()),
        }
    }

    fn sound(&self, sound: Sound) {
        if self.preferences.has_sound {
            self.speaker.play(sound);
        }
    }
}

/// Opens a screen that needs the whole game.
fn fetch_game(id: GameId, route: fn(Box<GameView>) -> Route) -> Action {
    let show = call::Show { id: Some(id.to_string()) };
    Request::new(show, move |view| Action::Replace(route(Box::new(view)))).into()
}
