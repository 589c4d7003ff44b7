//! The process groups of a host: its own, and those that its descendants have made, as `timeout` does.

use std::collections::BTreeSet;
use std::fs::{read_dir, read_to_string};

use rustix::process::{Pid, getpgid, getpgrp};

/// Only Linux lists a process's children. A daemon is nobody's child any more, and so is not found.
pub(super) fn below(leader: Pid) -> BTreeSet<i32> {
    let (mut groups, mut seen, mut waiting) = (BTreeSet::new(), BTreeSet::new(), vec![leader.as_raw_pid()]);
    while let Some(process) = waiting.pop() {
        let group = Pid::from_raw(process).and_then(|it| getpgid(Some(it)).ok()).filter(|it| *it != getpgrp());
        groups.extend(group.map(Pid::as_raw_pid));
        for thread in read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten() {
            let children = read_to_string(thread.path().join("children")).unwrap_or_default();
            waiting.extend(children.split_whitespace().flat_map(str::parse::<i32>).filter(|it| seen.insert(*it)));
        }
    }
    groups
}
