//! The files and variables through which a command learns of its turn, and the validators that are run with them.

use std::ffi::{OsStr, OsString};
use std::fs::{File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::agent::Envelope;
use crate::supervisor::{Ending, Supervisor};
use crate::tail::Tail;

/// How much of the end of a validator's output the next turn is shown.
const SHOWN_BYTES: usize = 2000;

pub(crate) struct Briefing {
    folder: TempDir,
    variables: Vec<(&'static str, OsString)>,
    /// Where the commands run, unless that is the current folder.
    pub place: Option<PathBuf>,
}

/// A command that can be run again, by another process too.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Validator {
    words: Vec<OsString>,
    variables: Vec<(OsString, Option<OsString>)>,
}

impl Validator {
    pub fn like(command: &Command) -> Self {
        let words = [command.get_program()].into_iter().chain(command.get_args()).map(OsStr::to_owned).collect();
        let variables = command.get_envs().map(|(name, value)| (name.to_owned(), value.map(OsStr::to_owned)));
        Self { words, variables: variables.collect() }
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(self.words.first().map_or(OsStr::new(""), |it| it));
        command.args(self.words.iter().skip(1));
        for (name, value) in &self.variables {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        command
    }

    /// As an agent would type it.
    pub fn spelt(&self) -> String {
        let words: Vec<_> = self.words.iter().map(|word| word.to_string_lossy()).collect();
        match &words[..] {
            [shell, flag, script] if shell == "sh" && flag == "-c" => script.to_string(),
            _ => shlex::try_join(words.iter().map(|word| &**word)).unwrap_or_default(),
        }
    }
}

impl Briefing {
    pub fn new(envelope: &Envelope, store: Option<&OsStr>) -> io::Result<Self> {
        let folder = tempfile::Builder::new().permissions(Permissions::from_mode(0o700)).tempdir()?;
        let mut briefing = Self { folder, variables: vec![("VOCABLE_TURN_KEY", (&envelope.key).into())], place: None };
        briefing.variables.extend(store.map(|url| ("VOCABLE_STORE", url.to_owned())));
        briefing.variables.push(("VOCABLE_RESULT", briefing.result().into()));
        briefing.add("VOCABLE_ENVELOPE", &format!("{}\n", serde_json::to_string(envelope)?)).map(|_| briefing)
    }

    pub fn result(&self) -> PathBuf {
        self.folder.path().join("result.json")
    }

    fn path(&self, variable: &str) -> PathBuf {
        self.folder.path().join(variable.trim_start_matches("VOCABLE_").to_lowercase())
    }

    /// Writes a file, whose path the variable then holds.
    pub fn add(&mut self, variable: &'static str, text: &str) -> io::Result<PathBuf> {
        let path = self.path(variable);
        self.variables.push((variable, path.clone().into()));
        std::fs::write(&path, text).map(|()| path)
    }

    /// Standard input is the envelope, or else `input`. A file, unlike a pipe, does not need the command to read it.
    pub fn inform(&self, command: &mut Command, input: Option<&Path>) -> io::Result<()> {
        command.stdin(File::open(input.unwrap_or(&self.path("VOCABLE_ENVELOPE")))?).envs(self.variables.clone());
        if let Some(place) = &self.place {
            crate::git::leave_repository(command).current_dir(place).env("PWD", place);
        }
        Ok(())
    }

    /// Runs the validators up to the first that fails. The inner error says how it did.
    pub fn validate(
        &self,
        validators: impl IntoIterator<Item = Command>,
        supervisor: &mut Supervisor,
        output: &Tail,
    ) -> io::Result<Result<(), String>> {
        for mut validator in validators {
            let before = output.total();
            self.inform(&mut validator, None)?;
            let ending = supervisor.run(validator, &|bytes| output.echo(bytes), None)?;
            if ending != Ending::Exit(0) {
                let end = output.end(SHOWN_BYTES.min((output.total() - before) as usize));
                return Ok(Err(format!("the validator {ending}\n{end}").trim_end().to_owned()));
            }
        }
        Ok(Ok(()))
    }
}
