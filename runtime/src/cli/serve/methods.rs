//! What each method asks of the library.

use crate::agent::{self, AttemptMethod, ChangeParams, CommandKind, QueryKind, QueryParams};
use crate::store::Revision;
use crate::{Applied, OperationId, Request, Runtime};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{Fault, Server};
use crate::cli::record;

fn decode<T: DeserializeOwned>(what: &str, value: &Value) -> Result<T, Fault> {
    T::deserialize(value).map_err(|cause| Fault::invalid(Fault::BAD_PARAMS, format!("in `{what}`, {cause}")))
}

fn unknown(method: &str) -> Fault {
    Fault::invalid(Fault::NO_METHOD, format!("there is no method {method:.80?}"))
}

fn applied(applied: Applied<impl serde::Serialize>) -> Value {
    json!({ "result": applied.result, "replayed": applied.replayed })
}

fn id(params: &ChangeParams) -> OperationId {
    params.op.clone().map_or_else(OperationId::random, OperationId::from)
}

fn cancel(runtime: &mut Runtime, params: &ChangeParams) -> Result<Value, Fault> {
    Ok(applied(runtime.cancel_turn(&params.goal, id(params), decode("request", &params.request)?)?))
}

/// It names itself, by its run.
fn charge(runtime: &mut Runtime, params: &ChangeParams) -> Result<Value, Fault> {
    Ok(json!(runtime.charge_run(&params.goal, &decode("request", &params.request)?)?))
}

fn apply<R: Request>(runtime: &mut Runtime, params: &ChangeParams) -> Result<Value, Fault> {
    Ok(applied(runtime.apply(&params.goal, id(params), decode::<R>("request", &params.request)?)?))
}

impl Server<'_> {
    pub(super) fn call(&mut self, method: &str, params: &Value) -> Result<Value, Fault> {
        if let Ok(command) = method.parse() {
            let params: ChangeParams = decode("params", params)?;
            let was_dry = self.session.options.dry_run;
            self.session.options.dry_run |= params.dry_run == Some(true);
            let answer = self.change(command, &params);
            self.session.options.dry_run = was_dry;
            answer
        } else if let Ok(query) = method.parse() {
            self.query(query, decode("params", params)?)
        } else if let Ok(method) = method.parse::<AttemptMethod>() {
            if self.session.options.dry_run {
                return Err(Fault::invalid(
                    Fault::BAD_REQUEST,
                    "a server that was started with --dry-run runs no attempt",
                ));
            }
            let params = decode("params", params)?;
            Ok(json!(self.session.change(|runtime| self.attempts.call(runtime, method, params))?))
        } else {
            Err(unknown(method))
        }
    }

    fn change(&mut self, command: CommandKind, params: &ChangeParams) -> Result<Value, Fault> {
        let apply = match command {
            CommandKind::CreateGoal => {
                return Ok(applied(self.session.create_goal(&params.goal, decode("request", &params.request)?)?));
            }
            CommandKind::UpdateGoal => apply::<agent::UpdateGoal>,
            CommandKind::DeclareCapabilities => apply::<agent::DeclareCapabilities>,
            CommandKind::AddTodo => apply::<agent::AddTodo>,
            CommandKind::UpdateTodo => apply::<agent::UpdateTodo>,
            CommandKind::CompleteTodo => apply::<agent::CompleteTodo>,
            CommandKind::DropTodo => apply::<agent::DropTodo>,
            CommandKind::ReopenTodo => apply::<agent::ReopenTodo>,
            CommandKind::CorrectSummary => apply::<agent::CorrectSummary>,
            CommandKind::OpenGate => apply::<agent::OpenGate>,
            CommandKind::DecideGate => apply::<agent::DecideGate>,
            CommandKind::AcquireLease => apply::<agent::AcquireLease>,
            CommandKind::RenewLease => apply::<agent::RenewLease>,
            CommandKind::TransferLease => apply::<agent::TransferLease>,
            CommandKind::ReleaseLease => apply::<agent::ReleaseLease>,
            CommandKind::VoidSpend => apply::<agent::VoidSpend>,
            CommandKind::ResetFailures => apply::<agent::ResetFailures>,
            CommandKind::CancelTurn => cancel,
            CommandKind::ChargeRun => charge,
            CommandKind::ResolveEffect => apply::<agent::ResolveEffect>,
            _ => return Err(unknown(command.as_str())),
        };
        self.session.change(|runtime| apply(runtime, params))
    }

    fn query(&mut self, query: QueryKind, params: QueryParams) -> Result<Value, Fault> {
        let (runtime, all) = (self.session.runtime()?, params.all == Some(true));
        let goal = || Fault::require([("goal", params.goal.clone())]).map(|[goal]| goal);
        Ok(match query {
            QueryKind::ListGoals => json!(runtime.goals()?),
            QueryKind::ShowGoal => json!(runtime.goal(&goal()?)?),
            QueryKind::ListTodos if all => json!(runtime.all_todos(&goal()?)?),
            QueryKind::ListTodos => json!(runtime.todos(&goal()?)?),
            QueryKind::ListGates => json!(runtime.gates(&goal()?)?),
            QueryKind::ListLeases => json!(runtime.holders(&goal()?)?),
            QueryKind::ShowQuota => json!(runtime.quota(&goal()?)?),
            QueryKind::ListSpends => json!(runtime.spends(&goal()?)?),
            QueryKind::ListTurns => json!(runtime.unsettled_turns(&goal()?)?),
            QueryKind::ListRecords => {
                json!(runtime.turn_records(&goal()?, None, if all { usize::MAX } else { record::RECENT })?)
            }
            QueryKind::ShowTurn => {
                let [goal, agent, turn] =
                    Fault::require([("goal", params.goal), ("agent", params.agent), ("turn", params.turn)])?;
                json!(runtime.turn_record(&goal, &agent, &turn)?)
            }
            QueryKind::ListEvents => json!(runtime.events(&goal()?, params.cursor.as_deref().unwrap_or("0"))?),
            QueryKind::NextStep => {
                let [goal, agent] = Fault::require([("goal", params.goal), ("agent", params.agent)])?;
                json!(self.session.change(|runtime| runtime.next_step(&goal, &agent, params.wait == Some(true)))?)
            }
            QueryKind::ListHints => json!(runtime.hints(&goal()?)?),
            QueryKind::ShouldRun => {
                let [goal, agent] = Fault::require([("goal", params.goal), ("agent", params.agent)])?;
                json!(runtime.should_run(&goal, &agent)?)
            }
            QueryKind::Status if all => json!(runtime.full_status(params.goal.as_deref())?),
            QueryKind::Status => json!(runtime.status(params.goal.as_deref())?),
            QueryKind::History => json!(runtime.history(&goal()?, Revision(params.after.unwrap_or(0)))?),
            QueryKind::Audit => json!(runtime.audit(&goal()?)?),
        })
    }
}
