//! The loop that joins the app to the terminal and the daemon.

use std::collections::VecDeque;
use std::io::{self, IsTerminal};
use std::sync::LazyLock;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant, SystemTime};

use benben_api::{Client, Code, Failure, GameView, Home, call, documents};
use benben_client::practice::Set;
use benben_client::screens::Route;
use benben_client::{Documents, Moment, Update};
use benben_model::defaults;
use benben_platform::terminal;
use ratatui::crossterm::event::{self, Event, MouseEventKind};

use crate::action::{Action, Effect};
use crate::app::App;
use crate::coach::Coach;
use crate::connection::DaemonConnection;
use crate::inbox::{Inbox, Input};
use crate::terminal::Console;
use crate::{Look, Start};

/// Takes over the terminal until the player leaves, and then restores it.
///
/// `launch` connects to the daemon of `home`, and starts it if none runs. It is called only when
/// the player does something that needs the daemon. With no terminal, the failure names the plain
/// commands, and nothing is started.
pub fn run(
    home: Home,
    launch: impl Fn() -> Result<Client, Failure> + Send + Sync + 'static,
    start: Start,
    look: Look,
) -> Result<(), Failure> {
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    if is_dumb || !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        return Err(Failure::new(
            Code::USAGE,
            "this needs a terminal. Without one, `benben demo` shows a game, and `benben new`, \
             `join`, `show`, `move` and `wait` play one; `benben --help` lists them all",
        ));
    }
    let app = first_screen(start, look, &launch)?;
    let (inbox, inputs) = Inbox::new();
    let mut daemon = DaemonConnection::new(home.clone(), Box::new(launch), inbox.clone());
    let shown = watch_system(inbox.clone()).and_then(|()| {
        let console = Console::open(look)?;
        // Resizes are heard only from the first look at the input, so that precedes the first frame.
        event::poll(Duration::ZERO)?;
        inbox.spawn(read_terminal);
        let coach = Coach::start(&inbox);
        Session { app, console, home, coach, daemon: &mut daemon }.run(&inputs)
    });
    // With nobody left to read them, replies must not hold up the moves behind them.
    drop(inputs);
    daemon.finish();
    shown.map_err(|error| Failure::new(Code::REFUSED, format!("the screen has closed: {error}")))
}

/// Does what can fail before the terminal is taken, so that the reason is printed plainly.
fn first_screen(
    start: Start,
    look: Look,
    launch: &dyn Fn() -> Result<Client, Failure>,
) -> Result<App, Failure> {
    let app = |route| App::new(route, look, now());
    let show = |id| launch()?.call(call::Show { id });
    // The game is there from the first frame, so that keys typed ahead mean what they should.
    let game = |view: GameView| {
        let mut app = app(Route::Game(view.id));
        app.act(Update::Game(Box::new(view)).into());
        app
    };
    Ok(match start {
        Start::Home => launch().map(|_| app(Route::Home))?,
        Start::Play(new) => {
            let new = defaults::against_bots(*new)?;
            game(show(Some(launch()?.call(new)?.id.to_string()))?)
        }
        Start::Open(id) => game(show(id)?),
        Start::Learn(None) => app(Route::Courses),
        Start::Learn(Some(about)) => app(Route::Learn(about, Set::Lessons)),
        Start::Puzzles(about, grade) => app(Route::Learn(about, Set::Puzzles(grade))),
        Start::Review(id) => app(Route::Review(Box::new(show(id)?))),
        Start::Record(view) => app(Route::Record(view)),
        Start::Unsigned(study) => app(Route::Unsigned(study)),
    })
}

fn now() -> Moment {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    let wall = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    Moment { steady: START.elapsed().into(), wall: wall.into() }
}

fn watch_system(inbox: Inbox) -> io::Result<()> {
    terminal::watch(move |event| {
        inbox.act(match event {
            terminal::Event::Quit => Effect::Quit,
            terminal::Event::Suspend => Effect::Suspend,
            terminal::Event::Continue => Effect::Repaint,
        });
    })
}

fn read_terminal(inbox: &Inbox) {
    while event::read().is_ok_and(|event| inbox.send(Input::Terminal(event))) {}
    inbox.act(Effect::Quit);
}

struct Session<'a> {
    app: App,
    console: Console,
    home: Home,
    coach: Coach,
    daemon: &'a mut DaemonConnection,
}

impl Session<'_> {
    fn run(mut self, inputs: &Receiver<Input>) -> io::Result<()> {
        let mut is_stale = true;
        while self.carry_out()? {
            // All that is already waiting goes into one frame.
            let input = match inputs.try_recv() {
                Ok(input) => input,
                Err(_) => {
                    if std::mem::take(&mut is_stale) {
                        self.draw()?;
                    }
                    self.wait(inputs)
                }
            };
            self.app.set_time(now());
            match input {
                Input::Probe => continue,
                Input::Action(action) => self.app.act(action),
                Input::Terminal(event) => {
                    // A click is looked up in the last frame, which must show all that came before.
                    if is_stale && is_click(&event) {
                        self.draw()?;
                    }
                    self.app.handle(&event);
                }
            }
            is_stale = true;
        }
        Ok(())
    }

    fn draw(&mut self) -> io::Result<()> {
        self.console.draw(|frame| self.app.draw(frame))
    }

    fn wait(&self, inputs: &Receiver<Input>) -> Input {
        let input = match self.app.wake_in() {
            Some(delay) => inputs.recv_timeout(delay),
            None => inputs.recv().map_err(Into::into),
        };
        input.unwrap_or_else(|error| match error {
            RecvTimeoutError::Timeout => Input::Action(Action::Nothing),
            RecvTimeoutError::Disconnected => Input::Action(Effect::Quit.into()),
        })
    }

    /// Does what the app has asked for, and says whether to go on.
    fn carry_out(&mut self) -> io::Result<bool> {
        let mut effects = VecDeque::from(self.app.take_effects());
        while let Some(effect) = effects.pop_front() {
            match effect {
                Effect::Ask(request) => {
                    if let Err(refusal) = self.daemon.send(request) {
                        self.app.act(refusal.into());
                    }
                }
                Effect::Documents(call) => {
                    let answer = documents::serve(&self.home, &call);
                    self.app.act(Documents::answered(call, answer).into());
                }
                Effect::Consult(question) => self.coach.ask(*question),
                Effect::Copy(text) => self.console.copy(text),
                Effect::Bell => self.console.bell()?,
                Effect::Repaint => self.console.take()?,
                Effect::Suspend => self.console.suspend()?,
                Effect::Quit => return Ok(false),
            }
            effects.extend(self.app.take_effects());
        }
        Ok(true)
    }
}

fn is_click(event: &Event) -> bool {
    matches!(event, Event::Mouse(mouse) if matches!(mouse.kind, MouseEventKind::Down(_)))
}
