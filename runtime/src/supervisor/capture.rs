//! Reads what a command prints, without waiting for a server that it has left running.

use std::io::{self, PipeReader, Read};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::ioctl_fionread;

const PAUSE: Timespec = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };

pub(crate) type Sink<'a> = &'a (dyn Fn(&[u8]) + Sync);

pub(super) struct Pipes<'a>(Vec<(PipeReader, Sink<'a>)>);

impl<'a> Pipes<'a> {
    pub fn of(command: &mut Command, output: Sink<'a>, data: Option<Sink<'a>>) -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        let mut pipes = vec![(reader, output)];
        command.stdout(writer.try_clone()?).stderr(writer);
        if let Some(data) = data {
            let (reader, writer) = io::pipe()?;
            command.stdout(writer);
            pipes.push((reader, data));
        }
        Ok(Self(pipes))
    }

    pub fn read_during<T>(self, wait: impl FnOnce() -> T) -> T {
        let has_ended = &AtomicBool::new(false);
        std::thread::scope(|scope| {
            for (pipe, sink) in self.0 {
                scope.spawn(move || read(pipe, sink, has_ended));
            }
            let ending = wait();
            has_ended.store(true, SeqCst);
            ending
        })
    }
}

fn is_ready(pipe: &PipeReader, patience: &Timespec) -> bool {
    poll(&mut [PollFd::new(pipe, PollFlags::IN)], Some(patience)).is_ok_and(|ready| ready > 0)
}

fn read(mut pipe: PipeReader, sink: Sink, has_ended: &AtomicBool) -> io::Result<()> {
    let mut bytes = vec![0; 64 << 10];
    while !has_ended.load(SeqCst) {
        if is_ready(&pipe, &PAUSE) {
            match pipe.read(&mut bytes)? {
                0 => return Ok(()),
                count => sink(&bytes[..count]),
            }
        }
    }
    bytes.resize(ioctl_fionread(&pipe)? as usize, 0);
    pipe.read_exact(&mut bytes)?;
    sink(&bytes);
    // Someone still has the other end, and would die of SIGPIPE if nobody read it.
    if !is_ready(&pipe, &Timespec::default()) || ioctl_fionread(&pipe)? > 0 {
        let mut relay = Command::new("/bin/sh");
        relay.args(["-c", "exec 3<&0; cat <&3 &"]).stdin(pipe).stdout(io::stderr()).process_group(0).status()?;
    }
    Ok(())
}
