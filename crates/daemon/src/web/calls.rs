//! `calls`: the WebSocket by which the owner's page reaches the node.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use benben_api::call::{self, Call, MAX_LINE_BYTES};
use benben_api::{Code, Failure, Home, documents};
use benben_model::page::{Absence, FromPage, Number, Place, Question, ToPage};
use futures::future::{AbortHandle, Aborted, BoxFuture, abortable};
use futures::stream::FuturesUnordered;
use futures::{FutureExt, SinkExt, StreamExt};
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::value::to_raw_value;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite};
use tokio::sync::Mutex;
use tokio::task::spawn_blocking;
use tokio::time::timeout;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message as Frame;

use super::Web;
use super::saved::Secret;
use crate::inbox::{Inbox, Message};
use crate::pending;

/// What is read from a client, and how long it has, until it has said the secret.
const STRANGER_BYTES: u64 = 1024;
const STRANGER_TIME: Duration = Duration::from_secs(10);
const MAX_OPEN_QUESTIONS: usize = 64;
/// A page that takes nothing for this long is cut off. It connects again for a fresh state.
const SEND_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub(super) struct Calls {
    pub(super) secret: Secret,
    pub(super) inbox: Inbox,
    pub(super) web: Web,
    /// Its lock is fair, so documents are read and written in the order asked.
    pub(super) home: Arc<Mutex<Home>>,
}

impl Calls {
    pub(super) async fn serve(self, stream: TokioIo<Upgraded>) {
        let (reader, writer) = tokio::io::split(stream);
        let stream = tokio::io::join(reader.take(STRANGER_BYTES), writer);
        let mut socket = super::websocket(stream, MAX_LINE_BYTES).await;
        let Ok(Some(Ok(Frame::Text(guess)))) = timeout(STRANGER_TIME, socket.next()).await else {
            return;
        };
        let is_owner = self.secret.is(&guess);
        if is_owner {
            socket.get_mut().reader_mut().set_limit(u64::MAX);
        }
        let mut page = Page { socket, calls: self, questions: Questions::default() };
        let ended = if is_owner { page.converse().await } else { page.turn_away().await };
        if let Err(error) = ended {
            tracing::debug!(%error, "a page has gone");
        }
    }

    /// The frame that answers a question, unless the node has stopped.
    async fn answer(self, number: Number, question: Question) -> Option<String> {
        let call = match question {
            Question::Call(call) => *call,
            Question::Documents(call) => {
                let home = self.home.lock_owned().await;
                let serve = move || result_frame(number, documents::serve(&home, &call));
                return spawn_blocking(serve).await.ok();
            }
            Question::Backup | Question::Restore { .. } => {
                let message = "for a daemon, `benben backup` and `benben restore` do this";
                return Some(failure_frame(number, Failure::new(Code::USAGE, message)));
            }
        };
        match call {
            Call::Events(_) => {
                let failure = Failure::new(Code::USAGE, "every event comes to the page unasked");
                Some(failure_frame(number, failure))
            }
            Call::Web(call) => Some(result_frame(number, self.web.call(call).await)),
            call => {
                let is_stop = matches!(call, Call::Stop(_));
                let result = pending::ask(&self.inbox, call).await?;
                if is_stop {
                    self.inbox.send(Message::Stop);
                }
                // A list of games or a record can be long, and this thread carries the moves.
                spawn_blocking(move || result_frame(number, result)).await.ok()
            }
        }
    }
}

struct Page<S> {
    socket: WebSocketStream<S>,
    calls: Calls,
    questions: Questions,
}

impl<S: AsyncRead + AsyncWrite + Unpin> Page<S> {
    async fn turn_away(&mut self) -> io::Result<()> {
        self.send(frame(&ToPage::Away(Absence::Locked))).await?;
        self.socket.close(None).await.map_err(io::Error::other)
    }

    /// Each round begins with `Here`, and lasts until the guests' page changes.
    async fn converse(&mut self) -> io::Result<()> {
        let mut guest_urls = self.calls.web.guest_urls();
        loop {
            let guest_url = guest_urls.borrow_and_update().clone();
            let (_following, mut events) =
                pending::follow(&self.calls.inbox, call::Events::default());
            let opening = events.recv().await.ok_or(io::ErrorKind::BrokenPipe)?;
            self.send(frame(&ToPage::Here(Place { is_guest: false, guest_url }))).await?;
            self.send_events(opening.lines().skip(1)).await?;
            loop {
                tokio::select! {
                    // The page sees what a call has changed no later than its answer.
                    biased;
                    lines = events.recv() => {
                        self.send_events(lines.ok_or(io::ErrorKind::BrokenPipe)?.lines()).await?;
                    }
                    Ok(()) = guest_urls.changed() => break,
                    Some(answer) = self.questions.next_answer() => self.send(answer).await?,
                    frame = self.socket.next() => match frame {
                        Some(frame) => self.take(frame.map_err(io::Error::other)?).await?,
                        None => return Ok(()),
                    },
                }
            }
        }
    }

    async fn take(&mut self, frame: Frame) -> io::Result<()> {
        let text = match frame {
            Frame::Text(text) => text,
            Frame::Binary(_) => return Err(io::ErrorKind::InvalidData.into()),
            _ => return Ok(()),
        };
        match spawn_blocking(move || parse(&text)).await?? {
            Ok(FromPage::Withdraw(number)) => self.questions.withdraw(number),
            Ok(FromPage::Ask(number, question)) => {
                let answer = self.calls.clone().answer(number, question);
                if let Err(failure) = self.questions.open(number, answer) {
                    self.send(failure_frame(number, failure)).await?;
                }
            }
            Err((number, failure)) => self.send(failure_frame(number, failure)).await?,
        }
        Ok(())
    }

    /// Each line is the JSON of an event, and is wrapped as [`ToPage::Event`] without being read.
    async fn send_events(&mut self, lines: impl Iterator<Item = &str>) -> io::Result<()> {
        for line in lines {
            self.send(format!(r#"{{"event":{line}}}"#)).await?;
        }
        Ok(())
    }

    async fn send(&mut self, text: String) -> io::Result<()> {
        timeout(SEND_TIMEOUT, self.socket.send(Frame::text(text))).await?.map_err(io::Error::other)
    }
}

type Answering = BoxFuture<'static, (Number, Result<Option<String>, Aborted>)>;

/// The questions that wait for their answers.
#[derive(Default)]
struct Questions {
    open: BTreeMap<Number, AbortHandle>,
    answers: FuturesUnordered<Answering>,
}

impl Questions {
    fn open(
        &mut self,
        number: Number,
        answer: impl Future<Output = Option<String>> + Send + 'static,
    ) -> Result<(), Failure> {
        if self.open.contains_key(&number) {
            return Err(Failure::new(Code::BAD_REQUEST, "a question with that number is open"));
        }
        if self.open.len() >= MAX_OPEN_QUESTIONS {
            let message = format!("{MAX_OPEN_QUESTIONS} calls from this page wait already");
            return Err(Failure::new(Code::LIMIT, message));
        }
        let (answer, handle) = abortable(answer);
        self.open.insert(number, handle);
        self.answers.push(answer.map(move |answer| (number, answer)).boxed());
        Ok(())
    }

    fn withdraw(&mut self, number: Number) {
        if let Some(handle) = self.open.remove(&number) {
            handle.abort();
        }
    }

    /// There is none at once if no question is open.
    async fn next_answer(&mut self) -> Option<String> {
        loop {
            if let (number, Ok(answer)) = self.answers.next().await? {
                self.open.remove(&number);
                return answer;
            }
        }
    }
}

/// A question that cannot be read is refused by its number. Anything else ends the connection.
fn parse(text: &str) -> io::Result<Result<FromPage, (Number, Failure)>> {
    #[derive(Deserialize)]
    struct Numbered {
        ask: (Number, IgnoredAny),
    }
    match serde_json::from_str(text) {
        Ok(message) => Ok(Ok(message)),
        Err(error) => {
            let Numbered { ask: (number, _) } = serde_json::from_str(text)?;
            let message = format!("that is not a request: {:.1000}", error.to_string());
            Ok(Err((number, Failure::new(Code::BAD_REQUEST, message))))
        }
    }
}

fn result_frame(number: Number, result: Result<impl Serialize, Failure>) -> String {
    let json = result
        .and_then(|reply| to_raw_value(&reply).map_err(|error| Failure::new(Code::DAEMON, error)));
    match json {
        Ok(json) => frame(&ToPage::Answer(number, json)),
        Err(failure) => failure_frame(number, failure),
    }
}

fn failure_frame(number: Number, failure: Failure) -> String {
    frame(&ToPage::Failure(number, failure))
}

fn frame(message: &ToPage) -> String {
    serde_json::to_string(message).unwrap_or_default()
}
