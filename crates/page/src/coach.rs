//! The worker that answers the coach's questions, so that the page never waits for one.

use std::collections::VecDeque;

use benben_client::coach::{Answer, Question};
use benben_model::{Code, Failure};
use gloo_events::EventListener;
use wasm_bindgen::JsCast;
use web_sys::{MessageEvent, Worker, WorkerOptions, WorkerType};
use yew::Callback;

use crate::message::Message;

const SCRIPT: &str = "coach-worker.js";

pub(crate) struct Coach {
    tell: Callback<Message>,
    /// It is started by the first question.
    worker: Option<(Worker, [EventListener; 2])>,
    open: VecDeque<Question>,
}

impl Coach {
    pub(crate) fn new(tell: Callback<Message>) -> Self {
        Self { tell, worker: None, open: VecDeque::new() }
    }

    pub(crate) fn ask(&mut self, question: Question) {
        let json = serde_json::to_string(&question).unwrap_or_default();
        self.open.push_back(question);
        if self.worker.is_none() {
            self.worker = self.start();
        }
        if self.worker.as_ref().is_none_or(|(worker, _)| worker.post_message(&json.into()).is_err())
        {
            self.tell.emit(Message::Coached(None));
        }
    }

    /// Pairs an answer with its question. With none, the worker has failed, and so has every question.
    pub(crate) fn answered(&mut self, answer: Option<Box<Answer>>) -> Vec<(Question, Answer)> {
        if let Some(answer) = answer {
            return self.open.pop_front().into_iter().zip([*answer]).collect();
        }
        if let Some((worker, _)) = self.worker.take() {
            worker.terminate();
        }
        let message = "the analysis could not be loaded; check your connection, and try again";
        let failed = |question| (question, Answer::Failed(Failure::new(Code::DAEMON, message)));
        self.open.drain(..).map(failed).collect()
    }

    fn start(&self) -> Option<(Worker, [EventListener; 2])> {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let worker = Worker::new_with_options(SCRIPT, &options).ok()?;
        let listeners = ["message", "error"].map(|kind| {
            let tell = self.tell.clone();
            EventListener::new(&worker, kind, move |event| {
                let json = event.dyn_ref::<MessageEvent>().and_then(|it| it.data().as_string());
                tell.emit(Message::Coached(json.and_then(|json| serde_json::from_str(&json).ok())));
            })
        });
        Some((worker, listeners))
    }
}
