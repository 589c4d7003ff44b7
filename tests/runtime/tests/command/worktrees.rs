//! `--worktree`: only validated work is merged, once, and none is lost.

use vocable_runtime::{EffectCall, EffectError, EffectProvider};

use crate::*;

fn project(settings: &str, todos: usize) -> Shell {
    Shell::with_goal(settings, todos).with_repository()
}

/// A turn whose host is a script, in which `$TOP` is the user's checkout.
fn turn(shell: &Shell, id: &str, script: &str) -> Value {
    let mut command = shell.command(&format!("--json turn run g --agent ada --turn {id} --worktree -- sh -ec"));
    Output::of(command.arg(script).env("TOP", shell.0.path(""))).json()
}

const PROGRESSED: &str = r#"echo '{"kind": "progressed"}' > "$VOCABLE_RESULT""#;

#[test]
fn work_is_unseen_until_it_is_validated_and_done_and_then_lands_as_one_commit() {
    let shell = project("--validate 'touch dropping; test ! -e broken'", 1);
    assert_eq!(turn(&shell, "1", "touch broken one")["result_kind"], "validation_failed");
    assert_eq!(
        turn(&shell, "2", &format!("rm broken; git commit -qam own; touch two; {PROGRESSED}"))["result_kind"],
        "progressed"
    );
    assert_eq!(shell.git("status --porcelain") + &shell.git("log --format=%s"), "Start");
    // Its branch has all of it.
    shell.script("rm -r .vocable");
    assert_eq!(turn(&shell, "3", "git rm -q shared.txt; touch 'thrée 3'")["result_kind"], "completed");
    assert_eq!(shell.git("-c core.quotePath=false ls-files"), ".gitignore\none\nthrée 3\ntwo");
    assert_eq!(shell.git("log --format=%s") + &shell.git("status --porcelain"), "todo 1\nStart");
    assert_eq!(shell.ok("turn show g --agent ada --turn 3")["record"]["merged"], shell.git("rev-parse HEAD"));
}

#[test]
fn a_conflict_goes_to_repair_and_no_marker_is_ever_merged() {
    let shell = project("--max-retries 5", 1);
    let first = turn(
        &shell,
        "1",
        r#"echo ours > shared.txt; touch new; cd "$TOP"; echo theirs > shared.txt; git commit -qam Theirs"#,
    );
    assert_eq!(first["repair_hint"]["cause"], "merge_conflict");
    for (id, script) in [("2", "grep -q 'conflicts with `main` in shared.txt'"), ("3", "git commit -qam Careless")] {
        assert_eq!(turn(&shell, id, script)["repair_hint"]["cause"], "merge_conflict");
    }
    assert!(turn(&shell, "4", "mv shared.txt moved")["summary"].as_str().unwrap().ends_with("in moved"));
    assert_eq!(turn(&shell, "5", "sed '/^[<=>]/d' moved > shared.txt; rm moved")["result_kind"], "completed");
    assert!(shell.lines("shared.txt") == ["ours", "theirs"] && shell.0.path("new").exists());
}

#[test]
fn work_that_the_branch_has_moved_on_from_is_validated_again() {
    // The first validation is overtaken by a commit, with which the work does or does not agree.
    for (theirs, cause) in
        [("other", Value::Null), ("clash", json!("validator_failed")), ("ours", json!("merge_conflict"))]
    {
        let overtake = format!(
            r#"cd "$TOP"; if mkdir out/once; then echo x > {theirs}; git add {theirs}; git commit -qm Theirs; fi"#
        );
        let shell = project(&format!("--validate 'test ! -e clash && {{ {overtake}; }}'"), 1);
        let it = turn(&shell, "1", "echo y > ours");
        assert_eq!((&it["repair_hint"]["cause"], it["validation"] == "failed"), (&cause, theirs == "clash"), "{it}");
        assert_eq!(shell.lines("ours") == ["y"], cause.is_null());
        if !cause.is_null() {
            assert_eq!(turn(&shell, "2", "grep -q y ours; echo y > ours; rm -f clash")["result_kind"], "completed");
        }
    }
}

#[test]
fn the_users_own_changes_are_never_overwritten_and_the_result_waits() {
    let shell = project("", 1);
    shell.write("shared.txt", "unsaved work\n");
    assert_eq!(turn(&shell, "1", r#"echo agent > shared.txt; echo >> "$TOP/out/runs""#)["error_code"], "result_kept");
    let item = shell.ok("status")["attention_queue"]["items"][0].take();
    assert!(item["status"] == "todo_blocked" && item["detail"].as_str().unwrap().contains("shared.txt"), "{item}");
    assert_eq!(shell.lines("shared.txt"), ["unsaved work"]);
    shell.ok(item["recommended_action"].as_str().unwrap());
    // The branch is merged into even once the user has left it.
    shell.git("switch -qc mine");
    assert_eq!(turn(&shell, "1", "false")["result_kind"], "completed");
    assert_eq!([shell.git("show main:shared.txt"), shell.lines("shared.txt").concat()], ["agent", "unsaved work"]);
    assert_eq!(shell.lines("out/runs").len(), 1);
}

#[test]
fn a_hold_stops_a_merge_until_it_is_lifted_and_a_cancel_keeps_the_work_unmerged() {
    let shell = project("", 2);
    assert_eq!(
        turn(&shell, "1", "touch one; vocable-runtime todo update g t1 --hold Legal")["error_code"],
        "result_kept"
    );
    assert_eq!(turn(&shell, "2", "touch two; vocable-runtime turn cancel g t2 & sleep 60")["result_kind"], "cancelled");
    assert_eq!(shell.git("rev-list --count main"), "1");
    shell.ok("todo update g t1 --clear hold");
    shell.ok("repair run g");
    assert!(shell.0.path("one").exists() && !shell.0.path("two").exists());
    shell.ok("todo update g t2 --clear hold");
    assert_eq!(turn(&shell, "3", "touch three")["result_kind"], "completed");
    assert!(shell.0.path("three").exists() && !shell.0.path("two").exists());
    assert_eq!(shell.git("log --format=%s --branches='vocable-todo/*-cancelled-*' -- two"), "Keep a turn's work");
}

#[test]
fn a_hold_that_comes_while_the_merge_validates_stops_it_too() {
    let first = r#"cd "$TOP"; touch other; git add other; git commit -qm Theirs"#;
    let validator =
        format!(r#"if mkdir "$TOP/out/once"; then {first}; else vocable-runtime todo update g t1 --hold Late; fi"#);
    let shell = project(&format!("--validate '{validator}'"), 1);
    assert_eq!(turn(&shell, "1", "touch one")["error_code"], "result_kept");
    assert!(!shell.0.path("one").exists());
    shell.ok("todo update g t1 --clear hold");
    assert_eq!(turn(&shell, "1", "false")["result_kind"], "completed");
}

#[test]
fn a_file_that_git_ignores_cannot_make_work_pass_and_is_not_lost() {
    let shell = project("--validate 'sh main.sh'", 1);
    let failed = turn(&shell, "1", "mkdir bin; echo true > bin/lib.sh; echo '. bin/lib.sh' > main.sh");
    assert!(
        failed["summary"].as_str().unwrap().ends_with("Git ignores bin/, which the validator did not see."),
        "{failed}"
    );
    let line =
        "turn run g --agent ada --turn 2 --worktree -- sh -c 'echo true > main.sh; head -c 2000000 /dev/zero > log'";
    assert!(shell.run(line).stdout.contains("left out, since git ignores it: bin/, log"));
    assert_eq!(shell.script("cd .vocable/worktrees; cat *.ignored/bin/lib.sh; ls *").stdout, "true\nbin\n");
}

#[test]
fn what_lands_is_what_the_validator_passed_even_if_it_has_changed_a_file_or_been_changed() {
    let shell = project("--validate 'sed -i s/bad/good/ shared.txt && grep -q good shared.txt'", 2);
    turn(&shell, "1", "echo bad > shared.txt");
    assert_eq!(shell.lines("shared.txt"), ["good"]);
    turn(&shell, "2", "touch two; vocable-runtime todo update g t2 --hold Review");
    ["goal update g --validate false", "todo update g t2 --clear hold"].iter().for_each(|line| drop(shell.ok(line)));
    assert_eq!(turn(&shell, "2", "false")["repair_hint"]["cause"], "validator_failed");
    assert!(!shell.0.path("two").exists());
}

#[test]
fn commits_that_were_taken_out_of_the_branch_do_not_come_back() {
    for rewrite in [
        "git rm -q key; git commit -q --amend --allow-empty -m Clean",
        "git reset -q --hard HEAD~1",
        "git switch -qc other HEAD~1",
    ] {
        let shell = project("", 1);
        turn(&shell, "1", &format!("touch one; {PROGRESSED}"));
        shell.script("touch key; git add key; git commit -qm Key");
        turn(&shell, "2", &format!("test -e key; {PROGRESSED}"));
        shell.script(rewrite);
        let script = r#"touch two; cd "$TOP"; touch later; git add later; git commit -qm Later"#;
        assert_eq!(turn(&shell, "3", script)["result_kind"], "completed");
        assert_eq!(shell.git("ls-files"), ".gitignore\nlater\none\nshared.txt\ntwo", "{rewrite}");
    }
}

#[test]
fn a_conflict_that_git_cannot_mark_stays_open_until_its_note_is_gone() {
    let [picture, edit, deletion] = ["printf \"\\0$PWD\" > shared.txt", "pwd > shared.txt", "rm shared.txt"];
    each([(picture, picture), (edit, deletion), (deletion, edit)], |(ours, theirs)| {
        let shell = project("", 1);
        for (id, script) in
            [("1", format!(r#"{ours}; cd "$TOP"; {theirs}; git commit -qam Theirs"#)), ("2", "true".to_owned())]
        {
            assert!(turn(&shell, id, &script)["summary"].as_str().unwrap().ends_with("in shared.txt.vocable-conflict"));
        }
        let resolved = turn(
            &shell,
            "3",
            "grep -q main *.vocable-conflict; echo both > shared.txt; : > shared.txt.vocable-conflict",
        );
        assert_eq!(
            (&resolved["result_kind"], shell.git("ls-files").as_str()),
            (&json!("completed"), ".gitignore\nshared.txt")
        );
        assert_eq!(shell.lines("shared.txt"), ["both"]);
    });
}

#[test]
fn a_repository_within_the_checkout_is_refused_until_its_files_can_be_kept() {
    let shell = project("", 1);
    assert_eq!(turn(&shell, "0", "git init -q vendor; touch vendor/a")["repair_hint"]["cause"], "result_rejected");
    let added = "cd vendor; git add a; git -c user.name=A -c user.email=a@example.org commit -qm A; cd ..; git add -A; git commit -qm B";
    assert_eq!(turn(&shell, "1", added)["repair_hint"]["cause"], "result_rejected");
    assert_eq!(turn(&shell, "2", "grep -q vendor/; rm -rf vendor/.git")["result_kind"], "completed");
    assert!(shell.0.path("vendor/a").exists());
}

#[test]
fn a_checkout_outlasts_the_loss_of_its_link_and_a_move_of_the_repository() {
    let shell = Shell(Place::new(Kind::Sqlite));
    let script = r#"git init -qb main old; cd old; git config user.name A; git config user.email a@example.org
        git commit -qm Start --allow-empty; touch mine; vr goal create g; vr todo add g work
        vr loop g --agent ada --worktree --max-turns 1 --validate false -- sh -c 'touch one; rm .git'
        cd ..; mv old new; cd new; vr loop g --agent ada --worktree -- git status; git log --format=%s --name-only"#;
    assert!(shell.script(script).stdout.ends_with("\nwork\n\none\nStart\n"));
}

#[test]
fn work_is_not_committed_on_a_branch_that_the_agent_has_switched_to() {
    let shell = project("--validate false", 1);
    shell.git("branch release");
    turn(&shell, "1", "touch one");
    turn(&shell, "2", "git switch -q release; touch two");
    assert_eq!(shell.git("rev-list --count release"), "1");
    assert!(["one", "two"].iter().all(|file| !shell.git(&format!("log --branches -- {file}")).is_empty()));
}

const ON_A_SIDE_BRANCH: &str = "git switch -qc side; touch one; git add one; git commit -qm One; git switch -q -";

#[test]
fn work_that_was_left_on_another_branch_or_in_a_stash_does_not_complete_the_todo() {
    let ways = [
        (ON_A_SIDE_BRANCH, "the branch side", "git merge -q side"),
        (
            "git switch -qd; touch one; git add one; git commit -qm One; git switch -q -",
            "the commit",
            "git merge -q @{-1}",
        ),
        ("touch one; git add one; git stash -q", "the stash", "git stash apply -q"),
        ("touch one; git stash -qum Mine", "the stash", "git stash pop -q"),
    ];
    each(ways, |(leave, place, fetch)| {
        let shell = project("", 1);
        let first = turn(&shell, "1", &format!("{leave}; touch two"));
        assert!(first["result_kind"] == "validation_failed" && first["summary"].as_str().unwrap().contains(place));
        assert_eq!(turn(&shell, "2", &format!("grep -q '{place}'; {fetch}"))["result_kind"], "completed");
        assert_eq!(shell.git("ls-files one two"), "one\ntwo");
    });
}

#[test]
fn an_agent_that_was_told_of_its_side_branch_may_leave_it_out() {
    let shell = project("", 1);
    assert_eq!(turn(&shell, "1", &format!("{ON_A_SIDE_BRANCH}; {PROGRESSED}"))["result_kind"], "progressed");
    assert_eq!(turn(&shell, "2", "grep -q 'the branch side'; touch two")["result_kind"], "completed");
    assert_eq!([shell.git("ls-files one two"), shell.git("ls-tree --name-only side one")], ["two", "one"]);
}

#[test]
fn work_that_was_taken_in_or_is_anothers_is_not_stray() {
    let ways = [
        format!("{ON_A_SIDE_BRANCH}; git merge -q --squash side"),
        "touch one; git add one; git commit -qm One; git branch backup; git commit -q --amend -m Again".to_owned(),
        "git switch -q theirs; git switch -q -; touch one".to_owned(),
    ];
    each(ways, |script| {
        let shell = project("", 1);
        shell.script(
            "git switch -qc theirs; touch a; git add a; git commit -qm A; git switch -q -; touch b; git stash -qu",
        );
        assert_eq!(turn(&shell, "1", &script)["result_kind"], "completed", "{script}");
        assert_eq!(shell.git("ls-files one a b"), "one");
    });
}

#[test]
fn a_file_in_a_submodule_fails_the_turn_and_is_not_lost() {
    let shell = project("", 1);
    shell.script("mkdir lib; git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),lib; git commit -qm Link");
    assert!(turn(&shell, "1", "touch lib/new")["summary"].as_str().unwrap().contains("submodule lib"));
    assert_eq!(turn(&shell, "2", "mv lib/new .")["result_kind"], "completed");
    assert_eq!(shell.git("ls-files lib new"), "lib\nnew");
}

#[test]
fn a_cancel_sets_aside_the_work_of_its_own_turn_and_no_others() {
    let shell = project("", 1);
    let by_hand = |turn: &str, end: &str| {
        shell.ok(&format!("turn begin g --agent bo --turn {turn}"));
        [end, "todo update g t1 --clear hold"].iter().for_each(|line| drop(shell.ok(line)));
    };
    turn(&shell, "1", &format!("touch good; {PROGRESSED}"));
    by_hand("1", "turn cancel g");
    turn(&shell, "2", "touch bad; vocable-runtime turn cancel g & sleep 60");
    shell.ok("todo update g t1 --clear hold");
    by_hand("2", "turn finish g --agent bo --turn 2 blocked");
    shell.script("rm -r .vocable");
    turn(&shell, "3", "true");
    assert_eq!(shell.git("ls-files good bad"), "good");
}

#[test]
fn a_validator_sees_nothing_of_its_last_run_and_what_it_generates_lands_whole() {
    let shell = project("--validate 'if [ -e source ]; then touch log; fi; test -e log'", 1);
    assert_eq!(turn(&shell, "1", &format!("touch source; {PROGRESSED}"))["validation"], "passed");
    assert_eq!(turn(&shell, "2", "rm source")["validation"], "failed");
    shell.ok("goal update g --validate 'touch part; echo include part > shared.txt'");
    turn(&shell, "3", "true");
    assert!(shell.0.path("part").exists() && shell.lines("shared.txt") == ["include part"]);
}

#[test]
fn a_commit_that_the_agent_took_in_itself_does_not_come_back_either() {
    let shell = project("", 1);
    let script = r#"(cd "$TOP"; touch oops; git add oops; git commit -qm Oops); git rebase -q main; touch one; git -C "$TOP" reset -q --hard HEAD~1"#;
    turn(&shell, "1", script);
    assert_eq!(shell.git("ls-files one oops"), "one");
}

#[test]
fn the_users_settings_for_git_change_nothing() {
    let shell = project("", 1);
    shell.script("git config branch.main.mergeOptions --squash; git config merge.ff only; git sparse-checkout set app");
    let script = r#"mkdir lib; touch lib/one; cd "$TOP"; touch theirs; git add theirs; git commit -qm Theirs"#;
    assert_eq!(turn(&shell, "1", script)["result_kind"], "completed");
    assert_eq!(shell.git("log -1 --format= --name-only") + &shell.git("status --porcelain"), "lib/one");
}

#[test]
fn a_fault_of_gits_holds_the_todo_and_shows_no_folder() {
    let shell = project("", 1);
    turn(&shell, "1", r#"touch one "$TOP/.git/index.lock""#);
    let status = shell.ok("status --all").to_string();
    assert!(status.contains("index.lock") && !status.contains("store "), "{status}");
}

#[test]
fn a_turn_with_no_checkout_is_told_of_the_work_in_one() {
    let shell = project("", 1);
    turn(&shell, "1", &format!("touch half; {PROGRESSED}"));
    assert!(shell.run("turn begin g --agent bo --dry-run").stdout.contains("left work in the checkout"));
    assert!(shell.run("turn run g --agent bo --turn 1 -- true").stderr.contains("is not merged"));
}

#[test]
fn it_works_from_a_subfolder_and_makes_no_commit_of_nothing() {
    let shell = project("", 2);
    shell.script("mkdir app; printf '#!/bin/sh\\ntouch made\\n' > app/agent; chmod +x app/agent");
    let output = Output::of(shell.command("loop g --agent ada --worktree -- ./agent").current_dir(shell.0.path("app")));
    assert!(output.status == 0 && output.stderr.contains("what you have not committed"), "{}", output.stderr);
    assert_eq!(
        shell.git("log --format=%s --name-only -1") + &shell.git("rev-list --count main"),
        "todo 1\n\napp/made2"
    );
    assert_eq!(shell.git("branch").lines().count(), 1);
}

#[test]
fn another_providers_output_is_not_taken_for_a_merge() {
    struct Echo;
    impl EffectProvider for Echo {
        fn run(&mut self, call: &EffectCall) -> Result<Value, EffectError> {
            Ok(call.payload.clone())
        }
    }
    let shell = Shell::with_goal("", 1);
    let effect = EffectRequest::new("echo", json!({ "commit": "abc", "ignored": [] }));
    let result = TurnResult::new(HostResultKind::Completed).with_effects(vec![effect]);
    shell.runtime().with_provider("echo", Echo).run_turn("g", "ada", "1", |_| result).unwrap();
    let replay = shell.run("turn run g --agent ada --turn 1 -- false").stdout;
    assert!(replay.starts_with("t1 completed") && !replay.contains("merged"), "{replay}");
}

#[test]
fn it_is_refused_before_any_turn_where_it_cannot_work() {
    let shell = Shell::with_goal("", 1);
    let refusal = || shell.exits(1, "loop g --agent ada --worktree -- true")["message"].as_str().unwrap().to_owned();
    assert!(refusal().contains("a git repository"));
    shell.git("init -q");
    assert!(refusal().contains("a first commit"));
    shell.script(
        "git config user.name A; git config user.email a@example.org; git commit -qm A --allow-empty; git switch -qd",
    );
    assert!(refusal().contains("a branch to merge into") && shell.events(EventKind::SlotReserved) == 0);
}

#[test]
fn each_todo_is_merged_once_under_sigkill_at_any_instant() {
    let shell = project("--validate 'touch dropping'", 25);
    let (mut rng, mut latest_ms, mut kills) = (fastrand::Rng::with_seed(1), 200, 0);
    while !shell.runtime().todos("g").unwrap().is_empty() {
        let before = shell.events(EventKind::TodoCompleted);
        let running = shell.start("loop g --agent ada --worktree -- sh -c 'echo done > $VOCABLE_TURN_KEY'");
        std::thread::sleep(Duration::from_millis(rng.u64(..latest_ms)));
        drop(running);
        // It follows how long a turn takes on this machine.
        latest_ms =
            if shell.events(EventKind::TodoCompleted) > before { latest_ms * 3 / 4 + 2 } else { latest_ms * 5 / 4 + 2 };
        kills += 1;
        // A turn that was interrupted too often puts its todo on hold.
        for todo in shell.runtime().todos("g").unwrap().iter().filter(|todo| todo.hold.is_some()) {
            shell.ok(&format!("todo update g {} --clear hold", todo.id));
        }
    }
    let subjects = shell.git("log --format=%s");
    let mut subjects: Vec<&str> = subjects.lines().collect();
    subjects.sort_unstable();
    let count = subjects.len();
    subjects.dedup();
    assert!(count == 26 && subjects.len() == 26 && kills >= 10, "{kills} kills: {subjects:?}");
    assert_eq!(shell.git("status --porcelain") + &shell.git("log --format=%h -- dropping"), "");
    assert!(!shell.has_logged("host_broken") && !shell.has_logged("error["), "{:?}", shell.lines("log"));
}
