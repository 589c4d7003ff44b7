//! `vocable server`, which speaks the Language Server Protocol.
//!
//! One thread takes the messages and keeps the state, and gives all work to three lanes. An edit gets a preview of its
//! file at once. When the edits pause, all of the project is checked, and that replaces the preview.

mod client;
mod diagnostics;
mod handshake;
mod places;
mod registry;
mod requests;
mod transport;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId};
use serde::Deserialize;
use serde_json::{Value, json};
use vocable_analysis::Run;

use self::client::{Client, Open};
use self::diagnostics::{Diagnostics, Shown, Whole};
use self::requests::{Asked, Pace};
use self::transport::{Tone, answer, refuse};
use crate::commands::Options;
use crate::failure::Failure;
use crate::live::{self, Change, Lane, Live};

/// How long the files must be left alone before all are checked.
const AFTER_TYPING: Duration = Duration::from_millis(300);
const AFTER_SAVING: Duration = Duration::from_millis(50);

/// Counts the changes to the project, in the editor and on disk.
type Age = u64;

enum Event {
    Message(Message),
    Closed,
    Changed(Change),
    Previewed(Age, PathBuf, Vec<Value>),
    Checked(Age, Result<(Option<Arc<Whole>>, Diagnostics), Failure>),
    /// `None` if it was stopped.
    Answered(RequestId, Option<Result<Value, Failure>>),
}

struct Lanes {
    /// For previews too.
    quick: Lane,
    slow: Lane,
    whole: Lane,
}

struct Server {
    live: Live,
    client: Client,
    events: Sender<Event>,
    lanes: Lanes,
    age: Age,
    /// When the next check of the whole is to start.
    due: Option<Instant>,
    /// The age at which the latest ended, and the latest that had a result.
    checked: Option<Age>,
    whole: Option<Arc<Whole>>,
    checking: Run,
    /// With the age of the latest edit.
    previewing: (Age, Run),
    shown: Shown,
    /// The latest failure that the user was told of.
    failure: Option<String>,
    /// The requests that have no answer yet.
    running: BTreeMap<RequestId, (Pace, Run)>,
    waiting: Vec<(RequestId, Asked)>,
}

/// Gives whether the client ended it in good order.
pub fn run(options: &Options) -> Result<bool, Failure> {
    let (sender, events) = mpsc::channel();
    let messages = sender.clone();
    std::thread::spawn(move || {
        transport::listen(|it| drop(messages.send(Event::Message(it))));
        drop(messages.send(Event::Closed));
    });
    let messages = || {
        events
            .iter()
            .map_while(|it| match it {
                Event::Closed => None,
                Event::Message(message) => Some(Some(message)),
                _ => Some(None),
            })
            .flatten()
    };
    let Some(client) = handshake::begin(messages()) else { return Ok(false) };
    let mut server = Server::new(options, client, sender)?;
    loop {
        match live::next(&events, server.due) {
            None => server.check(),
            Some(Event::Closed) => return Ok(false),
            Some(Event::Message(Message::Notification(it))) if it.method == "exit" => return Ok(false),
            Some(Event::Message(Message::Request(it))) if it.method == "shutdown" => {
                server.checking.stop();
                answer(it.id, Value::Null);
                handshake::end(messages());
                return Ok(true);
            }
            Some(event) => server.handle(event),
        }
    }
}

impl Server {
    fn new(options: &Options, client: Client, events: Sender<Event>) -> Result<Self, Failure> {
        let (mut live, changes) = (Live::new(options)?, events.clone());
        if let Err(failure) = live.watch(move |change| drop(changes.send(Event::Changed(change)))) {
            unwatched(&failure);
        }
        let (age, checked, whole, checking, previewing, shown, failure, running, waiting) = Default::default();
        let (lanes, due) =
            (Lanes { quick: Lane::new()?, slow: Lane::new()?, whole: Lane::new()? }, Some(Instant::now()));
        Ok(Self {
            live,
            client,
            events,
            lanes,
            age,
            due,
            checked,
            whole,
            checking,
            previewing,
            shown,
            failure,
            running,
            waiting,
        })
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::Message(Message::Request(request)) => self.request(request),
            Event::Message(Message::Notification(Notification { method, params })) => {
                let ignored = || transport::log(Tone::Error, &format!("`{method}` was ignored, since it is malformed"));
                self.notification(&method, &params).unwrap_or_else(ignored);
            }
            Event::Changed(change) => self.follow(change),
            Event::Previewed(age, file, diagnostics) if age == self.previewing.0 && self.checked < Some(age) => {
                self.shown.replace(&self.client, &file, diagnostics);
            }
            Event::Checked(age, outcome) if age == self.age => self.checked(outcome),
            Event::Answered(id, outcome) if self.running.remove(&id).is_some() => match outcome {
                Some(Ok(result)) => answer(id, result),
                Some(Err(failure)) => refuse(id, ErrorCode::RequestFailed, failure.told()),
                None => refuse(id, ErrorCode::ContentModified, "the project has changed"),
            },
            _ => {}
        }
    }

    /// `None` if it is malformed.
    fn notification(&mut self, method: &str, params: &Value) -> Option<()> {
        let document = &params["textDocument"];
        let open = || Some(Open { uri: document["uri"].as_str()?.to_owned(), version: document["version"].as_i64()? });
        match method {
            "textDocument/didOpen" => self.edit(open()?, Some(document["text"].as_str()?)),
            "textDocument/didChange" => {
                let change = params["contentChanges"].as_array()?.last().filter(|it| it["range"].is_null())?;
                self.edit(open()?, Some(change["text"].as_str()?));
            }
            "textDocument/didClose" => self.edit(Open { uri: document["uri"].as_str()?.to_owned(), version: 0 }, None),
            // A network's disk tells of no change.
            "textDocument/didSave" => self.follow(Change::Paths(Vec::from_iter(self.file(document["uri"].as_str()?)))),
            "$/cancelRequest" => {
                let id = RequestId::deserialize(&params["id"]).ok()?;
                let was_running = self.running.remove(&id).inspect(|it| it.1.stop()).is_some();
                if was_running || self.waiting.extract_if(.., |it| it.0 == id).count() > 0 {
                    refuse(id, ErrorCode::RequestCanceled, "the client cancelled it");
                }
            }
            _ => {}
        }
        Some(())
    }

    fn file(&self, uri: &str) -> Option<PathBuf> {
        self.live.files().resolve(&client::path(uri)?).ok()
    }

    fn edit(&mut self, open: Open, text: Option<&str>) {
        let Some(file) = self.file(&open.uri) else { return };
        if text.is_some() && self.client.uri(&file) != open.uri {
            self.shown.rename(&mut self.client, &file, open.clone());
        }
        match text {
            Some(_) => self.client.open.insert(file.clone(), open),
            None => self.client.open.remove(&file),
        };
        if !self.live.edit(&file, text) {
            return;
        }
        self.outdate(AFTER_TYPING);
        self.previewing.1.stop();
        let (age, client, whole, events) = (self.age, self.client.clone(), self.whole.clone(), self.events.clone());
        let own = file.clone();
        let work = move |state: &mut _| diagnostics::preview(state, client, &own, whole.as_deref());
        // The check of the whole meets any failure again, and tells of it.
        let done = move |outcome: Option<Result<_, _>>| {
            outcome.into_iter().flatten().for_each(|it| drop(events.send(Event::Previewed(age, file.clone(), it))));
        };
        self.previewing = (age, self.lanes.quick.start(self.live.state(), work, done));
    }

    fn follow(&mut self, change: Change) {
        if self.live.follow(change).inspect_err(unwatched).unwrap_or(true) {
            self.outdate(AFTER_SAVING);
        }
    }

    /// Drops the work that a change has outdated.
    fn outdate(&mut self, pause: Duration) {
        (self.age, self.due) = (self.age + 1, Some(Instant::now() + pause));
        self.checking.stop();
        let slow = self.running.extract_if(.., |_, it| it.0 != Pace::AtOnce).map(|(id, (_, run))| (id, Some(run)));
        for (id, run) in slow.chain(self.waiting.drain(..).map(|it| (it.0, None))) {
            run.iter().for_each(Run::stop);
            refuse(id, ErrorCode::ContentModified, "the project has changed");
        }
    }

    fn check(&mut self) {
        let (age, client, whole, events) = (self.age, self.client.clone(), self.whole.clone(), self.events.clone());
        let work = move |state: &mut _| diagnostics::check(state, client, whole.as_deref());
        let done =
            move |outcome: Option<_>| outcome.into_iter().for_each(|it| drop(events.send(Event::Checked(age, it))));
        (self.due, self.checking) = (None, self.lanes.whole.start(self.live.state(), work, done));
    }

    fn checked(&mut self, outcome: Result<(Option<Arc<Whole>>, Diagnostics), Failure>) {
        // Requests go on using its analysis, so nothing may stop it now.
        self.checking = Run::default();
        let failure = outcome.as_ref().err().map(Failure::told);
        match (outcome, &failure) {
            (Ok((whole, all)), _) => {
                let below = |it: &Whole| {
                    it.round.evidence.registry_below().filter(|_| !it.project.is_registered).map(str::to_owned)
                };
                if let Some(path) = whole.as_deref().filter(|_| self.whole.is_none()).and_then(below) {
                    transport::show(
                        Tone::Warning,
                        &format!("Vocable does not use `{path}`. Open its project's folder for that."),
                    );
                }
                self.whole = whole;
                self.shown.replace_all(&self.client, all);
            }
            (Err(Failure::NoCode { .. }), _) => self.shown.replace_all(&self.client, Diagnostics::new()),
            (_, Some(told)) if failure != self.failure => {
                transport::show(Tone::Error, &format!("Vocable cannot check: {told}"))
            }
            _ => {}
        }
        (self.checked, self.failure) = (Some(self.age), failure);
        self.live.watch_what_was_read().unwrap_or_else(|it| transport::log(Tone::Warning, &it.told()));
        let (errors, warnings) = (self.shown.count(1), self.shown.count(2));
        transport::notify(
            "vocable/checked",
            json!({ "errors": errors, "warnings": warnings, "failure": self.failure }),
        );
        std::mem::take(&mut self.waiting).into_iter().for_each(|(id, asked)| self.ask(id, asked));
    }

    fn request(&mut self, Request { id, method, params }: Request) {
        match Asked::parse(&method, params) {
            Some(Ok(asked)) => self.ask(id, asked),
            Some(Err(error)) => refuse(id, ErrorCode::InvalidParams, format!("the parameters are malformed: {error}")),
            None if method == "initialize" => {
                refuse(id, ErrorCode::InvalidRequest, "the server is initialized already")
            }
            None => refuse(id, ErrorCode::MethodNotFound, format!("there is no method `{method}`")),
        }
    }

    fn ask(&mut self, id: RequestId, asked: Asked) {
        let pace = asked.pace();
        if pace == Pace::AfterCheck && self.checked != Some(self.age) {
            return self.waiting.push((id, asked));
        }
        let (client, events, own) = (self.client.clone(), self.events.clone(), id.clone());
        // The fixes of a check that could not be repeated are for text that has gone.
        let whole = self.whole.clone().filter(|_| pace != Pace::AfterCheck || self.failure.is_none());
        let work = move |state: &mut _| asked.answer(state, client, whole.as_deref());
        let done = move |outcome| drop(events.send(Event::Answered(own, outcome)));
        let lane = if pace == Pace::Slow { &self.lanes.slow } else { &self.lanes.quick };
        let run = lane.start(self.live.state(), work, done);
        self.running.insert(id, (pace, run));
    }
}

fn unwatched(failure: &Failure) {
    transport::show(
        Tone::Warning,
        &format!("Vocable will miss changes that are made outside the editor: {}", failure.told()),
    );
}
