# The built-in `agent` registry: the words, decisions and messages of `vocable-runtime`.
# Stores hold these values and records, so a value is never removed and a new field is optional.
# Times count milliseconds from the Unix epoch.
version: 1

vocabularies:
  goal_status:
    persisted: true
    values:
      active:
      paused: No turn begins, no effect runs and no agent completes a todo.
      done: Nothing is left. A new todo makes it active again.
      migrated: It lives in another store now, and this copy takes no change.
  handoff_mode:
    persisted: true
    values:
      hard_lease: A lease expires unless it is renewed.
      soft_claim: A claim by name never expires, and anyone may take it over explicitly.

  todo_status:
    persisted: true
    values:
      open: It can be worked on.
      blocked: A person must act first.
      deferred: It waits on other todos, a time, evidence or its monitor.
      done:
      dropped:
  todo_role: { doc: Whose work a todo is., persisted: true, values: [agent, user] }
  priority: { doc: The lower goes first., persisted: true, values: [p0, p1, p2, p3, p4] }
  obstacle:
    doc: What keeps a todo from being open. Where there are several, the first here.
    persisted: true
    values:
      missing_gate: It requires a scope that no gate covers.
      dropped_todo: It waits on a todo that was dropped.
      hold: Someone blocked it, or it kept failing.
      refusal: A person refused a scope that it requires.
      gate: A gate for a scope that it requires is open.
      capability: A gate for a capability that it requires is open.
      todo: It waits on another todo.
      evidence: It waits on evidence from outside.
      monitor: Its monitor has not fired.
      time: Its time has not come.
  poll_outcome:
    doc: What a monitor's command showed.
    persisted: true
    values:
      fired: It exited with 0, so the todo is open.
      quiet: It exited with another status.
      broken: It could not be run, or did not end.
  continuation:
    doc: What follows a completed todo.
    persisted: true
    values:
      successor: A todo that is created in the same commit.
      active_goal: The goal goes on.
      no_followup: Nothing. If no other todo is left, the goal is done.

  scope_kind:
    doc: What sort of decision a gate asks for.
    persisted: true
    values:
      read: To read something private.
      write: To change something.
      spend: To use money or resources.
      publish: To make something public, or put it in production.
      direction: Which way the work should go.
      capability: For a tool or an access that an agent lacks.
  scope_granularity:
    doc: How much a scope covers, from least to most.
    persisted: true
    values:
      action: Exactly its key.
      area: Its key, and every key that goes on from it after a `/`.
      goal: Every key.
  gate_status: { persisted: true, values: [open, approved, refused, withdrawn] }
  gate_verdict: { subset: { of: gate_status, without: [open] } }

  quota_state:
    values:
      available:
      reserved: Turns that have not settled hold the last slots.
      spent:
      backing_off: Turns have failed, and the next must wait.
      allowance_spent: As many turns have failed as the goal allows.
      cost_reached: The goal's hosts have cost as much as its ceiling.
      resting: This agent's host has named a time to retry after.
  frontier_state:
    doc: What an agent could do next. Where several hold, the first here.
    values:
      runnable: A todo is open to this agent.
      taken: Another holder has a todo.
      timed: A todo waits on a time.
      watching: A todo waits on its monitor.
      needs_user: A todo is a person's, or is blocked.
      needs_capability: A todo requires a capability that this agent lacks.
      for_others: A todo is open to other agents only.
      needs_evidence: A todo waits on evidence from outside.
      empty: No todo is left.
  repair_state:
    values:
      none:
      allowed: The runtime may repair something.
      needs_user: A repair is vetoed or keeps failing, or an effect's outcome is unknown.
  quota_action: { values: [await_quota_window, await_reserved_slot, await_backoff] }
  frontier_action:
    values:
      - run_todo
      - self_repair
      - plan_goal
      - await_other_agent
      - await_time
      - await_evidence
      - await_monitor
      - ask_user
      - ask_capability
      - stand_down
      - close_goal
  effective_action: { union: [quota_action, frontier_action] }
  decision:
    doc: Whether an agent should run, and if not, what it should do.
    values: [run, wait, repair, replan, ask_user, ask_capability, stop, finished]

  result_kind:
    doc: How a turn ended.
    persisted: true
    values:
      completed: The todo is done.
      progressed: The todo needs another turn.
      blocked: A person must act first, and the summary says how.
      needs_replan: The todo cannot be done as it is written.
      host_failed: The host failed, and may succeed if it is tried again.
      host_broken: The host cannot work until something is mended.
      validation_failed: The result was not accepted.
      effect_failed: A provider refused an external effect.
      abandoned: The turn lost its todo, or ran out of attempts, before it had a result.
      cancelled: A person cancelled the turn.
  host_result_kind: { subset: { of: result_kind, without: [effect_failed, abandoned, cancelled] } }
  recovery_kind: { persisted: true, values: [validated_progress, repair_required, replan_required] }
  failure_cause:
    doc: Why a turn needs repair.
    persisted: true
    values:
      host_error: The host ended with an error.
      host_unusable: The host cannot start, or cannot work as it is set up.
      unauthorized: The host's key or account was refused.
      rate_limited: The host's provider wants it to wait.
      timed_out:
      no_result: The host was asked for a result, and gave none.
      result_rejected: The host's result was not accepted.
      tools_denied: The host was denied a tool that it tried to use.
      validator_failed:
      merge_conflict: Its work conflicts with what was merged meanwhile.
      effect_refused:
      interrupted: It ended before its host had a result.
      cancelled:
  validation_status: { doc: What a turn's validators made of its work., persisted: true, values: [passed, failed] }
  replan_state:
    values:
      owed: A todo waits to be planned anew.
      acknowledged: The plan was made, and the todo's turns are told it.
  turn_budget_state: { values: [left, exhausted] }
  retry_state:
    doc: How often in a row a todo's turns have failed.
    values:
      may_retry: At most `max_retries` times.
      last_try: Once more than that. One more turn may repair it.
      exhausted: That turn failed too, and the todo is blocked.
  disposition:
    doc: What happens after a turn.
    persisted: true
    values: [run_now, wait, repair, replan, user_action_required, capability_action_required, stop, terminal]
  effect_status:
    persisted: true
    values:
      planned: It has not been started.
      prepared: It may have been started.
      unknown: It may have been started, and its provider could not say.
      committed: It happened.
      failed: It did not happen, and will not be tried again.
  effect_resolution:
    doc: What a person found out about an effect.
    values:
      committed: It happened.
      absent: It did not happen and cannot still happen, so run it.
      failed: It did not happen. Give it up.
  effect_outcome:
    doc: What a provider knows of an effect.
    values:
      committed: It happened.
      refused: It has not happened under this key, and will not.
      absent: It has not happened so far.
      unknown:

  repair_trigger:
    persisted: true
    values:
      missing_gate: A todo requires a scope that no gate or approval covers.
      capability_declared: A gate asks a person for a capability that the agent has since declared.
      stale_view: The goal's Markdown view is missing, or behind the store.
      lapsed_turn: A turn was left unsettled, and nobody holds its lease.
      dropped_dependency: A todo waits on one that was dropped.
  repair_action: { persisted: true, values: [open_gate, withdraw_gate, write_view, settle_turn, request_replan] }
  repair_delta_version: { persisted: true, values: [repair_delta_v1] }

  attention_status:
    doc: Why something is in the attention queue.
    values:
      contract_check_failed: A goal cannot be read.
      effect_unknown: A turn has stopped at an effect that may have happened.
      repair_stuck: A repair is vetoed, or keeps failing.
      allowance_spent: As many turns have failed as the goal allows.
      cost_reached: The goal's hosts have cost as much as its ceiling.
      host_failing: Hosts keep failing with none working in between, or the last was broken.
      monitor_broken: A monitor's command cannot be run, or does not end.
      turn_stale: A turn has run for over half of its timeout.
      gate_open:
      todo_blocked: A todo is on hold, or a scope that it requires was refused.
      user_todo: A todo is a person's.
      goal_unplanned: The goal is active, and has no todo.
      quota_closed: The goal has no slots.
      repair_ready:
      todo_failing: Its last turn failed.
      goal_paused:
      awaiting_evidence:
      backlog: Todos are open, and nobody holds them.
      awaiting_quota:
      awaiting_time:
      awaiting_monitor:
      agent_resting: An agent's host has named a time to retry after.
  finding_kind:
    doc: What only a look at several goals, or over time, shows.
    values:
      shared_view: Several goals name one file as their view, and only one can write it.
      agent_in_several_goals: One agent has live turns in several goals.
      stale_goal: An active goal with work left has had no commit for a week.
  severity: { doc: The first is the worst., values: [critical, high, medium, low, info] }
  waiting_on: { values: [user_or_controller, controller, agent, external_evidence, monitor_signal] }
  status_version: { values: [status_v1] }
  query_kind:
    doc: What can be asked without a change, but that `next_step` polls the monitors.
    values:
      - list_goals
      - show_goal
      - list_todos
      - list_gates
      - list_leases
      - show_quota
      - list_spends
      - list_turns
      - list_records
      - show_turn
      - list_hints
      - should_run
      - status
      - history
      - list_events
      - next_step
      - audit
  attempt_method:
    doc: What a client can do with an attempt at a turn or a repair.
    values: [run_turn, run_repair, leave_attempt]

  command_kind:
    doc: What an operation was asked to do.
    persisted: true
    values:
      - create_goal
      - update_goal
      - declare_capabilities
      - add_todo
      - update_todo
      - complete_todo
      - drop_todo
      - reopen_todo
      - correct_summary
      - poll_monitor
      - import_todos
      - open_gate
      - decide_gate
      - acquire_lease
      - renew_lease
      - transfer_lease
      - release_lease
      - void_spend
      - reset_failures
      - begin_turn
      - renew_turn
      - advance_turn
      - finish_turn
      - charge_run
      - rescue_result
      - cancel_turn
      - resolve_effect
      - repair
      - note_repair_failure
      - seal_goal
      - receive_goal
  event_kind:
    doc: What a commit did.
    persisted: true
    values:
      - goal_created
      - goal_updated
      - capabilities_declared
      - todo_added
      - todo_updated
      - todo_completed
      - todo_dropped
      - todo_reopened
      - todo_held
      - summary_corrected
      - monitor_fired
      - gate_opened
      - gate_closed
      - lease_granted
      - lease_renewed
      - lease_released
      - slot_reserved
      - slot_spent
      - slot_released
      - spend_voided
      - failures_reset
      - result_journalled
      - run_charged
      - result_kept
      - effect_prepared
      - effect_updated
      - turn_cancelled
      - turn_settled
      - view_written
      - repair_failed

  store_outcome:
    doc: What a store's error means for the data. A read that finds nothing is no error.
    values:
      unavailable: The read could not be made. That does not mean that the data is missing.
      conflict: The revision is stale.
      failed: It was certainly not written, or the data is corrupt.
      ambiguous: It may have been written. The receipt will tell.
  store_fault:
    values:
      store_corrupt:
      store_truncated:
      store_replaced: It was deleted or replaced while it was open.
      store_locked:
      store_read_only:
      store_full:
      store_too_new: A later release wrote it.
      store_unreachable:
      store_denied: It does not let this user in.
      store_bad_url:
      store_contended: Other writers kept getting in first.
      store_error: Any other fault.
  refusal:
    values:
      invalid_request:
      operation_reused: The operation id was used for another request.
      store_missing:
      goal_missing:
      goal_exists:
      goal_migrated:
      goal_paused:
      quota_spent: No slot is free.
      todo_missing:
      todo_closed:
      todo_not_open:
      dependency_cycle:
      gate_missing:
      gate_exists:
      gate_closed:
      spend_missing:
      lease_held: Someone else holds the todo.
      lease_lost: The key is not that of a live lease.
      turn_missing:
      turn_in_progress:
      turn_unsettled: A turn on the todo has a result, and must settle first.
      result_kept: The turn has a result, which waits for an obstacle to go.
      provider_missing:
      effect_interrupted: An effect did not get through, and is safe to try again.
      effect_outcome_unknown:
      repair_not_allowed:
      local_file_error: A lock file or the goal's view could not be used.
  error_code: { union: [store_fault, refusal] }

projections:
  obstacle_to_status:
    from: obstacle
    to: todo_status
    map:
      missing_gate: blocked
      dropped_todo: blocked
      hold: blocked
      refusal: blocked
      gate: blocked
      capability: blocked
      todo: deferred
      evidence: deferred
      monitor: deferred
      time: deferred
  action_to_decision:
    from: effective_action
    to: decision
    map:
      await_quota_window: wait
      await_reserved_slot: wait
      await_backoff: wait
      run_todo: run
      self_repair: repair
      plan_goal: replan
      await_other_agent: wait
      await_time: wait
      await_evidence: wait
      await_monitor: wait
      ask_user: ask_user
      ask_capability: ask_capability
      stand_down: stop
      close_goal: finished
  decision_to_disposition:
    from: decision
    to: disposition
    map:
      run: run_now
      wait: wait
      repair: repair
      replan: replan
      ask_user: user_action_required
      ask_capability: capability_action_required
      stop: stop
      finished: terminal
  result_to_recovery:
    from: result_kind
    to: recovery_kind
    map:
      completed: validated_progress
      progressed: validated_progress
      blocked: replan_required
      needs_replan: replan_required
      host_failed: repair_required
      host_broken: repair_required
      validation_failed: repair_required
      effect_failed: repair_required
      abandoned: repair_required
      cancelled: repair_required
  cause_to_result:
    from: failure_cause
    to: result_kind
    map:
      host_error: host_failed
      host_unusable: host_broken
      unauthorized: host_broken
      rate_limited: host_failed
      timed_out: host_failed
      no_result: validation_failed
      result_rejected: validation_failed
      tools_denied: validation_failed
      validator_failed: validation_failed
      merge_conflict: validation_failed
      effect_refused: effect_failed
      interrupted: abandoned
      cancelled: cancelled
  trigger_to_repair:
    from: repair_trigger
    to: repair_action
    map:
      missing_gate: open_gate
      capability_declared: withdraw_gate
      stale_view: write_view
      lapsed_turn: settle_turn
      dropped_dependency: request_replan
  attention_to_severity:
    from: attention_status
    to: severity
    map:
      contract_check_failed: critical
      effect_unknown: critical
      repair_stuck: high
      allowance_spent: high
      host_failing: high
      cost_reached: high
      monitor_broken: high
      turn_stale: high
      gate_open: high
      todo_blocked: high
      user_todo: medium
      goal_unplanned: medium
      quota_closed: medium
      repair_ready: medium
      todo_failing: medium
      goal_paused: low
      awaiting_evidence: low
      backlog: info
      awaiting_quota: info
      awaiting_time: info
      awaiting_monitor: info
      agent_resting: info
  attention_to_waiting_on:
    from: attention_status
    to: waiting_on
    map:
      contract_check_failed: user_or_controller
      effect_unknown: user_or_controller
      repair_stuck: user_or_controller
      allowance_spent: user_or_controller
      host_failing: user_or_controller
      cost_reached: user_or_controller
      monitor_broken: user_or_controller
      turn_stale: user_or_controller
      gate_open: user_or_controller
      todo_blocked: user_or_controller
      user_todo: user_or_controller
      goal_unplanned: user_or_controller
      quota_closed: user_or_controller
      repair_ready: controller
      todo_failing: agent
      goal_paused: user_or_controller
      awaiting_evidence: external_evidence
      backlog: agent
      awaiting_quota: monitor_signal
      awaiting_time: monitor_signal
      awaiting_monitor: monitor_signal
      agent_resting: monitor_signal

tables:
  should_run:
    doc: What an agent should do about a goal now.
    inputs: { goal: goal_status, frontier: frontier_state, quota: quota_state, repair: repair_state }
    output: effective_action
    rows:
      - { id: paused, when: { goal: paused }, then: stand_down, because: The goal is paused. }
      - { id: migrated, when: { goal: migrated }, then: stand_down, because: The goal has moved to another store. }
      - { id: run, when: { frontier: runnable, quota: available }, then: run_todo, because: A todo is open. }
      - { id: repair, when: { repair: allowed }, then: self_repair, because: Something can be repaired. }
      - id: allowance
        when: { frontier: runnable, quota: allowance_spent }
        then: ask_user
        because: As many turns have failed as the goal allows.
      - id: cost
        when: { frontier: [runnable, watching], quota: cost_reached }
        then: ask_user
        because: The goal has reached its ceiling on cost.
      - id: resting
        when: { frontier: runnable, quota: resting }
        then: await_backoff
        because: This agent's host has asked to be tried later.
      - id: backoff
        when: { frontier: runnable, quota: backing_off }
        then: await_backoff
        because: Turns have failed, so the goal backs off.
      - id: spent
        when: { frontier: runnable, quota: spent }
        then: await_quota_window
        because: Every slot of the window is spent.
      - { id: taken, when: { frontier: taken }, then: await_other_agent, because: Another holder is at work. }
      - { id: stuck, when: { repair: needs_user }, then: ask_user, because: A repair or an effect needs a person. }
      - id: reserved
        when: { frontier: runnable }
        then: await_reserved_slot
        because: Unsettled turns hold the last slots.
      - { id: timed, when: { frontier: timed }, then: await_time, because: A todo waits on a time. }
      - { id: watching, when: { frontier: watching }, then: await_monitor, because: A todo waits on its monitor. }
      - { id: user, when: { frontier: needs_user }, then: ask_user, because: A todo or a gate needs a person. }
      - id: capability
        when: { frontier: needs_capability }
        then: ask_capability
        because: A todo requires a capability that this agent lacks.
      - { id: others, when: { frontier: for_others }, then: await_other_agent, because: The open todos are for other agents. }
      - { id: evidence, when: { frontier: needs_evidence }, then: await_evidence, because: A todo waits on evidence. }
      - { id: done, when: { goal: done }, then: close_goal, because: Nothing is left. }
      - { id: unplanned, then: plan_goal, because: "The goal is active, and has no todo." }

  turn_controller:
    doc: What happens after a turn. `route` is a decision that was taken after its writeback.
    inputs: { result: result_kind, route: decision, budget: turn_budget_state, retry: retry_state }
    output: disposition
    rows:
      - id: gave_up
        when: { retry: exhausted, route: ask_user }
        then: user_action_required
        because: The todo keeps failing.
      - id: ended
        when: { route: [stop, finished, ask_user, ask_capability] }
        then: { project: decision_to_disposition, input: route }
      - { id: others, when: { retry: exhausted }, then: { project: decision_to_disposition, input: route } }
      - { id: back_off, when: { result: host_failed, retry: may_retry }, then: wait, because: The host may recover. }
      - id: failed
        when: { result: [host_failed, host_broken, validation_failed, effect_failed] }
        then: repair
        because: The next turn must mend what failed.
      - { id: asked, when: { result: needs_replan }, then: replan, because: The host asked for a new plan. }
      - { id: over_budget, when: { budget: exhausted }, then: replan, because: The todo has used up its turns. }
      - { id: onward, then: { project: decision_to_disposition, input: route } }

records:
  goal:
    fields:
      id: string
      status: goal_status
      objective: { type: string, optional: true }
      handoff_mode: handoff_mode
      slots: { type: int, optional: true, doc: "How many turns may be spent in a window, if that is limited." }
      window_ms: int
      lease_ms: int
      turn_budget: { type: int, doc: How many turns of progress a todo gets before it is planned anew. }
      max_retries: { type: int, doc: How often a failing todo is tried again before repair. }
      max_failures: { type: int, optional: true, doc: "The allowance of failed turns, if it is not the default." }
      timeout_ms: { type: int, optional: true, doc: "How long a host may work, if that is not the default." }
      self_repair_allowed: bool
      view: { type: string, optional: true, doc: The path of its Markdown view. }
      max_cost_usd: { type: float, optional: true, doc: No turn begins once its hosts have cost this much in all. }
      validator: { type: string, optional: true, doc: A shell command that must pass before any turn's work counts. }
  create_goal:
    doc: A goal's settings.
    fields:
      objective: { type: string, optional: true }
      handoff_mode: { type: handoff_mode, optional: true, doc: The default is `hard_lease`. It cannot be changed. }
      slots: { type: int, optional: true, doc: The default is no limit. }
      window_ms: { type: int, optional: true, doc: The default is a day. }
      lease_ms: { type: int, optional: true, doc: The default is a minute. }
      turn_budget: { type: int, optional: true, doc: The default is 20. }
      max_retries: { type: int, optional: true, doc: The default is 3. }
      max_failures: { type: int, optional: true, doc: "The default is as many as the slots, or else 10 in a row." }
      timeout_ms: { type: int, optional: true, doc: The default is an hour. }
      self_repair_allowed: { type: bool, optional: true, doc: The default is true. }
      view: { type: string, optional: true, doc: "Where to keep a Markdown view, such as `GOAL.md`." }
      max_cost_usd: { type: float, optional: true, doc: The default is no ceiling. }
      validator: { type: string, optional: true }
  update_goal:
    doc: A patch. What is left out is kept, and null clears.
    fields:
      status: { type: goal_status, optional: true }
      objective: { type: string, optional: true, nullable: true }
      slots: { type: int, optional: true, nullable: true }
      window_ms: { type: int, optional: true }
      lease_ms: { type: int, optional: true }
      turn_budget: { type: int, optional: true }
      max_retries: { type: int, optional: true }
      max_failures: { type: int, optional: true, nullable: true }
      timeout_ms: { type: int, optional: true }
      self_repair_allowed: { type: bool, optional: true }
      view: { type: string, optional: true, nullable: true }
      max_cost_usd: { type: float, optional: true, nullable: true }
      validator: { type: string, optional: true, nullable: true }
  declare_capabilities:
    doc: Replaces the list of what an agent can do. Each is the key of a `capability` scope.
    fields: { agent: string, capabilities: { list: string } }

  todo:
    fields:
      id: string
      text: string
      status: todo_status
      role: todo_role
      priority: priority
      created_at: int
      obstacle: { type: obstacle, optional: true }
      agent: { type: string, optional: true, doc: The only agent that may take it. }
      waits_on: { list: string, optional: true, doc: The todos that it still waits on. }
      waited_on: { list: string, optional: true, doc: Those that it waited on until they were done. }
      monitor: { type: monitor, optional: true }
      not_before: { type: int, optional: true }
      evidence: { type: string, optional: true, doc: What it waits for from outside. Clear it when that arrives. }
      requires: { list: scope, optional: true }
      hold: { type: string, optional: true, doc: Why it was blocked. Clear it to go on. }
      note: { type: string, optional: true }
      replans: { type: string, optional: true, doc: The todo that this one is to plan anew. }
      turns: { type: int, optional: true, doc: How much of its turn budget it has used. }
      reopened: { type: int, optional: true, doc: How often it has been reopened. }
      replanned: { type: int, optional: true, doc: How often its turns have had it planned anew. }
      failures: { type: int, optional: true, doc: "How many turns in a row have failed on it. An outage counts once." }
      last_failure: { type: string, optional: true }
      last_progress: { type: string, optional: true, doc: The summary of its last turn that did not fail. }
      continuation: { type: continuation, optional: true }
      successor: { type: string, optional: true }
  add_todo:
    fields:
      text: string
      role: { type: todo_role, optional: true, doc: The default is `agent`. }
      priority: { type: priority, optional: true, doc: "The default is `p0` if it starts out blocked, or else `p1`." }
      agent: { type: string, optional: true }
      waits_on: { list: string, optional: true }
      not_before: { type: int, optional: true }
      evidence: { type: string, optional: true }
      requires: { list: scope, optional: true }
      hold: { type: string, optional: true }
      note: { type: string, optional: true }
      monitor: { type: monitor, optional: true, doc: A host cannot give one. }
  new_todo:
    doc: One of the todos that a result adds together.
    fields:
      text: string
      name: { type: string, optional: true, doc: What the others of its list call it in `waits_on`. }
      waits_on: { list: string, optional: true, doc: "Ids of todos, and names from its list." }
      first: { type: bool, optional: true, doc: The turn's own todo waits on it. }
      priority: { type: priority, optional: true }
      role: { type: todo_role, optional: true }
      agent: { type: string, optional: true }
      requires: { list: scope, optional: true }
      note: { type: string, optional: true }
  monitor:
    doc: Keeps its todo waiting, at no cost, until a command exits with 0.
    fields:
      command: string
      every_ms: { type: int, optional: true, doc: The default is a minute. }
  update_todo:
    doc: A patch. What is left out is kept, and null clears.
    fields:
      todo: string
      key: { type: string, optional: true, doc: Refuse the change unless this lease is still held. }
      text: { type: string, optional: true }
      role: { type: todo_role, optional: true }
      priority: { type: priority, optional: true }
      agent: { type: string, optional: true, nullable: true }
      waits_on: { list: string, optional: true, nullable: true }
      not_before: { type: int, optional: true, nullable: true }
      evidence: { type: string, optional: true, nullable: true }
      requires: { list: scope, optional: true, nullable: true }
      hold: { type: string, optional: true, nullable: true }
      note: { type: string, optional: true, nullable: true }
      monitor: { type: monitor, optional: true, nullable: true }
  complete_todo:
    fields:
      todo: string
      key: { type: string, optional: true, doc: Needed if the todo is leased. }
      continuation: { type: continuation, optional: true, doc: "The default follows from `successor`, and from what is left." }
      successor: { type: add_todo, optional: true }
      summary: { type: string, optional: true, doc: The todos that wait on it are told this. }
  drop_todo:
    fields:
      todo: string
      key: { type: string, optional: true, doc: Needed if the todo is leased. }
  reopen_todo:
    doc: Takes back a completion or a drop.
    fields: { todo: string }
  correct_summary:
    doc: Replaces a completed todo's summary. It reopens nothing and spends nothing.
    fields: { todo: string, summary: string }
  poll:
    fields: { todo: string, outcome: poll_outcome }

  scope:
    fields: { kind: scope_kind, granularity: scope_granularity, key: string }
  gate:
    fields:
      id: string
      scope: scope
      question: string
      status: gate_status
      priority: priority
      opened_at: int
      agent: { type: string, optional: true, doc: The agent that it is asked for. }
      todos: { list: string, optional: true, doc: "The only todos that it covers. Without them, all, now and later." }
      answer: { type: string, optional: true }
  open_gate:
    fields:
      scope: scope
      question: string
      priority: { type: priority, optional: true, doc: The default is `p0`. }
      todos: { list: string, optional: true, doc: "The default is every todo that requires the scope, now or later." }
      agent: { type: string, optional: true }
  decide_gate:
    fields: { gate: string, verdict: gate_verdict, answer: { type: string, optional: true } }

  lease:
    fields:
      todo: string
      owner: string
      key: { type: string, doc: "The execution key, which every write under the lease must show." }
      epoch: int
      expires_at: { type: int, optional: true }
      held: { type: bool, doc: "Whether it is held now, even in a replay." }
  holder:
    doc: A lease as others see it.
    fields: { todo: string, owner: string, epoch: int, expires_at: { type: int, optional: true } }
  acquire_lease:
    fields:
      todo: string
      agent: string
      lease_ms: { type: int, optional: true, doc: The default is the goal's. }
      take_over: { type: bool, optional: true, doc: Take a soft claim from its owner. }
  renew_lease:
    fields: { todo: string, key: string, lease_ms: { type: int, optional: true } }
  transfer_lease:
    fields: { todo: string, key: string, to: string }
  release_lease:
    fields: { todo: string, key: string }

  quota:
    fields:
      slots: { type: int, optional: true }
      window_ms: int
      spent: { type: int, doc: In the window that ends now. }
      reserved: { type: int, doc: "By turns that have not settled, and by leases." }
      failures: { type: int, optional: true, doc: "How much of the allowance of failed turns is used, if any." }
      max_failures: { type: int, optional: true, doc: "That allowance, if any of it is used." }
      cost_usd: { type: float, optional: true, doc: "What all the goal's hosts have cost, if anything." }
      max_cost_usd: { type: float, optional: true }
  spend:
    fields: { id: string, at: int, agent: string, turn: string }
  void_spend:
    fields: { spend: string }
  reset_failures:
    doc: Gives a goal its allowance of failed turns back, and ends its backoff.
    fields: {}
  run_decision:
    fields:
      decision: decision
      effective_action: effective_action
      reason: string
      todo: { type: todo, optional: true, doc: The todo that a turn would take. }
      wait_until: { type: int, optional: true }
      error_code: { type: error_code, optional: true }

  goal_summary:
    fields: { open: int, blocked: int, deferred: int, done: int, quota: quota }
  envelope:
    doc: All that a host is told.
    fields:
      goal: string
      objective: { type: string, optional: true }
      agent: string
      turn: string
      key: { type: string, doc: "The same in every attempt at this turn, and in no other turn." }
      attempt: int
      todo: todo
      state: goal_summary
      self_repair_allowed: bool
      effects: { list: string, doc: The providers that its result may ask for effects. }
      answers: { list: gate, optional: true, doc: "The decided gates that bear on the todo, with what people said." }
      waited_on: { list: finished_todo, optional: true, doc: "The last 20 todos that it waited on, but for plans." }
      plan: { type: string, optional: true, doc: The summary of the todo that last planned it anew. }
      replanning: { type: todo, optional: true, doc: The todo that this one is to plan anew. }
      signal: { type: string, optional: true, doc: What its monitor printed when it fired. }
      checkout: { type: string, optional: true, doc: "The todo's own git checkout, which has its unmerged work." }
      recovery_kind: { type: recovery_kind, optional: true, doc: That of the todo's last turn. }
      repair_hints: { list: recovery_hint, optional: true }
  finished_todo:
    fields: { id: string, text: string, summary: { type: string, optional: true } }
  recovery_hint:
    doc: Why a turn needs repair, and what would mend it.
    fields:
      cause: failure_cause
      advice: string
      detail: { type: string, optional: true }
      reported: { type: turn_result, optional: true, doc: "The host's own result, which did not count." }
  effect_request:
    fields: { provider: string, payload: json }
  turn_result:
    doc: What a host reports.
    fields:
      kind: host_result_kind
      summary: { type: string, optional: true }
      continuation: { type: continuation, optional: true }
      successor: { type: add_todo, optional: true }
      effects: { list: effect_request, optional: true, doc: "Run in order, after the result is journalled." }
      todos: { list: new_todo, optional: true, doc: "Added together, in the commit that settles the turn." }
      question: { type: string, optional: true, doc: "With `blocked`, it opens a gate in place of a hold." }
      cause: { type: failure_cause, optional: true, doc: "With a failure, why." }
      retry_after_ms:
        type: int
        optional: true
        doc: With `host_failed` the agent rests for this long, and with `progressed` the todo does.
      cost_usd: { type: float, optional: true }
      input_tokens: { type: int, optional: true }
      output_tokens: { type: int, optional: true }
  usage:
    doc: What a host has used, as far as it has said.
    fields:
      cost_usd: { type: float, optional: true }
      input_tokens: { type: int, optional: true }
      output_tokens: { type: int, optional: true }
  charge_run:
    doc: What a host has used, for the envelope with this key and attempt.
    fields: { key: string, attempt: int, usage: usage }
  host_run:
    doc: One run of a turn's host. One that was interrupted has no `ended_at`.
    fields:
      attempt: int
      started_at: int
      ended_at: { type: int, optional: true }
      usage: { type: usage, optional: true }
      output: { type: string, optional: true, doc: The end of what it printed. No commit holds this. }
      validator_output: { type: string, optional: true }
  turn_record:
    doc: A turn, settled or not. One that has not settled has no `result_kind`.
    fields:
      agent: string
      turn: string
      todo: string
      started_at: { type: int, optional: true }
      ended_at: { type: int, optional: true }
      result_kind: { type: result_kind, optional: true }
      summary: { type: string, optional: true }
      validation: { type: validation_status, optional: true }
      repair_hint: { type: recovery_hint, optional: true }
      added: { list: string, optional: true, doc: The todos that its result added. }
      merged: { type: string, optional: true, doc: The git commit that holds its work. }
      usage: { type: usage, optional: true, doc: The sum over its runs. }
      runs: { list: host_run }
  effect:
    fields:
      key: { type: string, doc: The same in every try at this effect. }
      provider: string
      payload: json
      status: effect_status
      output: { type: json, optional: true }
  unsettled_turn:
    fields:
      agent: string
      turn: string
      todo: string
      attempt: int
      lapsed: { type: bool, doc: Whether its lease has run out. }
      effects: { list: effect }
      started_at: { type: int, optional: true, doc: When its last attempt began. }
      kept: { type: bool, optional: true, doc: Its result waits for an obstacle to go. }
      cancelled: { type: bool, optional: true }
  cancel_turn:
    doc: Stops a turn, and discards its result. What is given must fit exactly one unsettled turn.
    fields:
      todo: { type: string, optional: true }
      agent: { type: string, optional: true }
      turn: { type: string, optional: true }
      release: { type: bool, optional: true, doc: Leave the todo open. Only a turn with no result yet fits. }
  resolve_effect:
    doc: A person's word on an effect that its turn cannot get past.
    fields: { key: string, resolution: effect_resolution }
  turn_effects:
    fields: { state_written: bool, quota_spent: bool }
  settlement:
    doc: How a turn ended.
    fields:
      agent: string
      turn: string
      todo: string
      result_kind: result_kind
      recovery_kind: recovery_kind
      effects: turn_effects
      external_effects: { list: effect }
      disposition: disposition
      reason: string
      summary: { type: string, optional: true }
      spend: { type: string, optional: true }
      wait_until: { type: int, optional: true }
      repair_delta_contract: { type: repair_delta_contract, optional: true, doc: Present if a repair settled it. }
      repair_hint: { type: recovery_hint, optional: true, doc: Present with `repair_required`. }
      validation: { type: validation_status, optional: true }
      added: { list: string, optional: true, doc: The todos that its result added. }
      usage: { type: usage, optional: true, doc: The sum over its runs. }
      runs: { list: host_run, optional: true }
  loop_step:
    doc: What a client's loop does next. It makes the repairs, and then runs the turn, or pauses, or else ends.
    fields:
      repairs: { list: string, doc: The ids of hints. }
      turn: { type: string, optional: true }
      pause_ms: { type: int, optional: true }
      decision: run_decision

  event:
    fields: { kind: event_kind, subject: string }
  history_entry:
    fields: { revision: int, operation: string, command: command_kind, at: int, events: { list: event } }
  told_event:
    doc: An event, for those who follow a goal.
    fields:
      goal: string
      cursor: { type: string, doc: Give it back to get the events after this one. }
      at: int
      kind: event_kind
      subject: string
      text: { type: string, optional: true, doc: "A sentence for a person, unless it is mere bookkeeping." }
  repair_hint:
    fields:
      id: { type: string, doc: The same for as long as the trigger holds. }
      trigger: repair_trigger
      effective_action: repair_action
      allowed: { type: bool, doc: "False if the goal vetoes self-repair, or this repair keeps failing." }
      detail: string
      last_failure: { type: string, optional: true }
  repair_delta_contract:
    fields:
      schema_version: repair_delta_version
      delta_present: bool
      changes: { list: event }
  audit:
    doc: A log that was found whole.
    fields: { commits: int, digest: { type: string, doc: "That of the last commit, which vouches for all." } }

  status_report:
    doc: >-
      All that an agent needs for a decision. A part is not `complete` if it was shortened, or if a goal
      could not be read. A shortened list has its total, and in `more` the command for the rest.
    fields:
      ok: { type: bool, doc: Whether every goal could be read. }
      timestamp: int
      contract: status_contract
      runtime_summaries: runtime_summaries
      goal_channel_projection: goal_channels
      attention_queue: attention_queue
      quota: goal_quotas
      operator_gate: operator_gates
      handoff_readiness: goal_handoffs
      recent_runs: recent_runs
      replans: replans
      findings: status_findings
      backlog_candidates: backlog_candidates
      monitor_candidates: monitor_candidates
      task_graph: task_graph
  status_contract:
    doc: The goals that could not be read.
    fields:
      schema_version: status_version
      observed_at: int
      complete: bool
      total: int
      more: { type: string, optional: true }
      items: { list: goal_fault }
  goal_fault:
    fields: { goal_id: string, error_code: error_code }
  runtime_summaries:
    fields:
      observed_at: int
      complete: bool
      total: int
      more: { type: string, optional: true }
      items: { list: runtime_summary }
  runtime_summary:
    fields: { goal_id: string, status: goal_status, open: int, blocked: int, deferred: int, done: int, running: int }
  goal_channels:
    fields:
      observed_at: int
      complete: bool
      total: int
      more: { type: string, optional: true }
      items: { list: goal_channel }
  goal_channel:
    doc: A goal's work. The decision is for whichever agent could do the most.
    fields:
      goal_id: string
      objective: { type: string, optional: true, doc: "Cut short with `…`, if it is long." }
      decision: decision
      effective_action: effective_action
      reason: string
      todo: { type: string, optional: true, doc: The todo that a turn would take. }
      wait_until: { type: int, optional: true }
      running: { type: todo_briefs, doc: Todos that are leased or claimed. }
      ready: { type: todo_briefs, doc: The other open todos. }
      waiting: { type: todo_briefs, doc: "Blocked todos, and then deferred ones." }
  todo_briefs:
    fields: { total: int, more: { type: string, optional: true }, items: { list: todo_brief } }
  todo_brief:
    fields:
      id: string
      priority: priority
      text: { type: string, doc: "Cut short with `…`, if it is long." }
      holder: { type: string, optional: true }
      age_ms: { type: int, optional: true, doc: How long its turn has been running. }
      conditions: { list: string, optional: true, doc: "All that it waits for, in full." }
      not_before: { type: int, optional: true }
  attention_queue:
    doc: The five counts are of all items, and add up to `item_count`.
    fields:
      observed_at: int
      complete: bool
      item_count: int
      needs_user_or_controller: int
      needs_controller: int
      needs_agent: int
      watching_external_evidence: int
      watching_monitor: int
      more: { type: string, optional: true }
      items: { list: attention_item }
  attention_item:
    fields:
      goal_id: string
      status: attention_status
      severity: severity
      waiting_on: waiting_on
      priority: priority
      detail: string
      recommended_action: { type: string, doc: A command. A word in capitals is for the reader to fill in. }
      since: { type: int, optional: true, doc: When its todo or gate was created. }
      until: { type: int, optional: true }
  goal_quotas:
    fields:
      observed_at: int
      complete: bool
      total: int
      more: { type: string, optional: true }
      items: { list: goal_quota }
  goal_quota:
    fields:
      goal_id: string
      state: quota_state
      slots: { type: int, optional: true }
      window_ms: int
      spent: int
      reserved: int
      next_slot_at: { type: int, optional: true }
      cost_usd: { type: float, optional: true }
      max_cost_usd: { type: float, optional: true }
  operator_gates:
    doc: The open gates, by priority and then age.
    fields:
      observed_at: int
      complete: bool
      total: int
      more: { type: string, optional: true }
      items: { list: operator_gate }
  operator_gate:
    fields:
      goal_id: string
      gate: gate
      blocks: { type: int, doc: How many todos wait on it. }
  goal_handoffs:
    fields:
      observed_at: int
      complete: bool
      total: int
      more: { type: string, optional: true }
      items: { list: goal_handoff }
  goal_handoff:
    fields:
      goal_id: string
      ready: { type: bool, doc: "Whether another agent could take over all the work now, with no wait or repair." }
      handoff_mode: handoff_mode
      holders: int
      unsettled_turns: int
  recent_runs:
    doc: The goals that have settled a turn.
    fields: { observed_at: int, complete: bool, total: int, more: { type: string, optional: true }, items: { list: goal_runs } }
  goal_runs:
    fields:
      goal_id: string
      recommended_action: { type: disposition, doc: What its latest turn said should happen next. }
      latest_validation: { type: validation, optional: true }
      runs: { list: run_brief, doc: "Up to five turns, the latest first." }
  validation:
    fields: { status: validation_status, todo: string, at: int }
  run_brief:
    fields:
      agent: string
      turn: string
      todo: string
      result_kind: result_kind
      disposition: disposition
      ended_at: int
      cause: { type: failure_cause, optional: true }
      cost_usd: { type: float, optional: true }
  replans:
    doc: Those that are owed come first.
    fields: { observed_at: int, complete: bool, total: int, more: { type: string, optional: true }, items: { list: replan } }
  replan:
    fields: { goal_id: string, todo: string, state: replan_state, by: { type: string, doc: The todo that plans it. } }
  status_findings:
    doc: They are about the goals that were asked for.
    fields: { observed_at: int, complete: bool, total: int, more: { type: string, optional: true }, items: { list: status_finding } }
  status_finding:
    fields:
      kind: finding_kind
      goals: { list: string, doc: The first five. }
      detail: string
      recommended_action: string
  backlog_candidates:
    doc: The free todos of active goals, by priority and then age, as turns take them.
    fields: { observed_at: int, complete: bool, total: int, more: { type: string, optional: true }, items: { list: backlog_candidate } }
  backlog_candidate:
    fields:
      goal_id: string
      todo: string
      priority: priority
      since: int
      unblocks: { type: int, doc: How many todos wait on it. }
  monitor_candidates:
    doc: The monitors that are polled, by priority and then by which is due first.
    fields: { observed_at: int, complete: bool, total: int, more: { type: string, optional: true }, items: { list: monitor_candidate } }
  monitor_candidate:
    fields:
      goal_id: string
      todo: string
      priority: priority
      due_at: int
      last_outcome: { type: poll_outcome, optional: true }
  task_graph:
    doc: The todos that wait on other todos or on gates.
    fields: { observed_at: int, complete: bool, total: int, more: { type: string, optional: true }, items: { list: task_node } }
  task_node:
    fields: { goal_id: string, todo: string, waits_on: { list: string, doc: The ids of todos and gates. } }

  failure:
    doc: A refusal, or a store's fault.
    fields:
      error_code: error_code
      message: string
      advice: string
      outcome: { type: store_outcome, optional: true }
      next: { type: string, optional: true, doc: The command to run next. }
  change_params:
    fields:
      goal: string
      op: { type: string, optional: true, doc: "Without one, the change is a new operation." }
      dry_run: { type: bool, optional: true }
      request: { type: json, doc: The record that has the method's name. }
  query_params:
    fields:
      goal: { type: string, optional: true }
      agent: { type: string, optional: true }
      all: { type: bool, optional: true, doc: "Closed todos too, or a status that is not shortened." }
      after: { type: int, optional: true, doc: A revision. }
      turn: { type: string, optional: true }
      cursor: { type: string, optional: true, doc: That of the last event that was handled. }
      wait: { type: bool, optional: true, doc: A loop stays up while it needs a person. }
  attempt_params:
    doc: Asks for an attempt's next step, and reports on the last. It is always safe to send again.
    fields:
      attempt: { type: string, doc: "The client's name for this try, which no other has." }
      goal: string
      agent: { type: string, optional: true }
      turn: { type: string, optional: true }
      hint: { type: string, optional: true }
      force: { type: bool, optional: true }
      providers: { list: provider_offer, optional: true }
      report: { type: step_report, optional: true }
  provider_offer:
    fields: { name: string, refuses_repeats: bool }
  attempt_step:
    doc: It has one of the fields before `replayed`. With any of the first three, the attempt goes on.
    fields:
      work: { type: envelope, optional: true }
      run: { type: effect_try, optional: true }
      read_back: { type: effect_try, optional: true }
      idle: { type: run_decision, optional: true }
      settlement: { type: settlement, optional: true }
      repair: { type: repair_delta_contract, optional: true }
      replayed: { type: bool, optional: true }
  effect_try:
    fields:
      provider: string
      key: { type: string, doc: The same in every try at this effect. Use it as the idempotency key. }
      payload: json
      epoch: int
  step_report:
    fields:
      result: { type: json, optional: true, doc: A `turn_result`. Anything else fails validation. }
      effect: { type: string, optional: true, doc: The key that `ran` or `found` is about. }
      ran: { type: effect_report, optional: true }
      found: { type: effect_report, optional: true }
  effect_report:
    fields:
      outcome: effect_outcome
      output: { type: json, optional: true, doc: "What the effect returned, or else why it failed." }
