//! JSON-RPC, with no client in between.

use crate::*;

fn replies(shell: &Shell, input: &[u8]) -> Vec<Value> {
    std::fs::write(shell.0.path("input"), input).unwrap();
    let output = Output::of(shell.command("serve").stdin(std::fs::File::open(shell.0.path("input")).unwrap()));
    assert_eq!((output.status, output.stderr.as_str()), (0, ""));
    output.stdout.lines().map(|line| line.parse().unwrap()).collect()
}

fn request(method: &str, params: Value) -> String {
    format!("{}\n", json!({ "jsonrpc": "2.0", "id": 7, "method": method, "params": params }))
}

#[test]
fn a_bad_request_gets_an_error_and_the_server_goes_on() {
    let shell = Shell::with_goal("", 0);
    let add = |request_record| request("add_todo", json!({ "goal": "g", "request": request_record }));
    let cases: [(Vec<u8>, i64, &str); 13] = [
        (b"{\"cut\n".into(), -32700, "not JSON"),
        (b"\xff\xfe\0\n".into(), -32700, "not JSON"),
        (("[".repeat(100_000) + "\n").into(), -32700, "recursion"),
        (b"[]\n".into(), -32600, "an object"),
        (b"{\"id\": {}, \"jsonrpc\": \"2.0\", \"method\": \"status\"}\n".into(), -32600, "an object"),
        (add(json!({ "text": "x".repeat(9 << 20) })).into(), -32600, "8 MiB"),
        (add(json!({ "text": "x".repeat(2 << 20) })).into(), 1, "1 MiB"),
        (add(json!({ "text": "x", "priority": "p9" })).into(), -32602, "p9"),
        (request("nonsense", json!({})).into(), -32601, "nonsense"),
        (request("seal_goal", json!({ "goal": "g", "request": {} })).into(), -32601, "seal_goal"),
        (request("should_run", json!({})).into(), -32602, "`goal` and `agent`"),
        (request("status", json!([1])).into(), -32602, "params"),
        (request("list_todos", json!({ "goal": "other" })).into(), 1, "no goal"),
    ];
    let good = request("list_goals", json!({}));
    let input: Vec<u8> = cases.iter().flat_map(|(line, ..)| [line, good.as_bytes()].concat()).collect();
    let replies = replies(&shell, &input);
    assert_eq!(replies.len(), 2 * cases.len());
    for ((_, code, words), pair) in cases.iter().zip(replies.chunks(2)) {
        let failure = Failure::from_json(&pair[0]["error"]["data"]).unwrap();
        assert!(pair[0]["error"]["code"] == *code && failure.message.contains(words), "{}", pair[0]);
        assert_eq!(pair[1], json!({ "jsonrpc": "2.0", "id": 7, "result": ["g"] }));
    }
}

#[test]
fn notifications_and_batches_are_as_json_rpc_has_them() {
    let shell = Shell::with_goal("", 0);
    let note = json!({ "jsonrpc": "2.0", "method": "add_todo", "params": { "goal": "g", "request": { "text": "x" } } });
    let input = format!("\u{feff}{note}\r\n\r\n[{note}, {}, 1]", request("list_todos", json!({ "goal": "g" })).trim());
    let [batch] = &replies(&shell, input.as_bytes())[..] else { panic!("only the batch has a reply") };
    assert_eq!((items(&batch[0]["result"]).len(), &batch[1]["error"]["code"]), (2, &json!(-32600)));
}

#[test]
fn a_new_server_takes_a_report_only_for_the_step_that_is_due() {
    let shell = Shell::with_goal("", 1);
    let step = |report: Value| {
        let providers = json!([{ "name": "mail", "refuses_repeats": false }]);
        let params = json!({ "attempt": "a", "goal": "g", "agent": "ada", "turn": "1", "providers": providers, "report": report });
        replies(&shell, request("run_turn", params).as_bytes()).remove(0)["result"].take()
    };
    assert_eq!(step(json!({}))["work"]["attempt"], 1);
    let result = json!({ "result": { "kind": "completed", "effects": [{ "provider": "mail", "payload": 1 }] } });
    let key = step(result.clone())["run"]["key"].take();
    let ran = |key: &Value, outcome| json!({ "effect": key, "ran": { "outcome": outcome } });
    for stale in [result, ran(&json!("other"), "committed"), ran(&key, "unknown")] {
        assert_eq!(step(stale)["read_back"]["key"], key);
    }
    assert_eq!(step(ran(&key, "committed"))["settlement"]["disposition"], "terminal");
    assert_eq!(step(ran(&key, "committed"))["replayed"], true);
}
