//! An old reader in each language is given a newer writer's messages.
//!
//! A driver gets a list of messages. For each it reports what each of its decoders made of it: the message encoded
//! again and whether its status is known, or else the path of its fault.

use serde_json::{Value, json};
use vocable_tests::drivers::{self, folder};
use vocable_tests::shop::{Order, OrderStatus, TolerantOrder, TolerantOrderStatus, UnknownFields, UnknownValue};
use vocable_tests::{Project, items};

/// What the bindings of a later registry write. It has one more value, and one more field in each record.
fn newer_messages() -> Value {
    let project = Project::new(&[("semantics.yaml", &std::fs::read_to_string(folder().join("shop.yaml")).unwrap())]);
    project.edit("semantics.yaml", "      pending:\n", "      pending:\n      refunded:\n");
    project.edit("semantics.yaml", "      id: int\n", "      id: int\n      gift: { type: json, optional: true }\n");
    project.edit(
        "semantics.yaml",
        "      options: json\n",
        "      options: json\n      note: { type: string, nullable: true }\n",
    );
    assert_eq!(project.run(&["generate"]).status, 0);
    let writer = "import json, sys
sys.path.insert(0, sys.argv[1])
from shop import *
line = {'item-name': 'tea', 'status': OpenStatus.REFUNDED, 'options': None, 'note': None}
gift = Order(id=1, status=OrderStatus.PAID, lines=[], gift={'to': ['é', 1.5]})
refund = Order(id=2, status=OrderStatus.REFUNDED, lines=[line], past={'a': OrderStatus.REFUNDED, 'b': None}, replaces=gift)
print(json.dumps([parse_order(gift), parse_order(refund)]))";
    drivers::python(&["-c", writer, &project.root().join("generated").to_string_lossy()]).json()
}

#[track_caller]
fn keeps_what_it_does_not_know(read: impl Fn(&Value) -> Value) {
    let order = |status: Value| json!({ "id": 3, "status": status, "lines": [] });
    let kept = |encoded: &Value, known: bool| json!({ "encoded": encoded, "known": known });
    let newer = newer_messages();
    let cases = [
        (newer[0].clone(), kept(&newer[0], true)),
        (newer[1].clone(), kept(&newer[1], false)),
        (order(json!("cancelled")), kept(&order(json!("canceled")), true)),
        (order(json!("PAID")), kept(&order(json!("PAID")), false)),
        (order(json!(7)), json!({ "bad": "$.status" })),
        (order(json!(null)), json!({ "bad": "$.status" })),
        (json!({ "id": 3, "status": "paid", "gift": 1 }), json!({ "bad": "$.lines" })),
        (json!({ "id": "3", "status": "paid", "lines": [] }), json!({ "bad": "$.id" })),
    ];
    assert!(items(&newer).iter().all(|it| Order::from_json(it).is_err()), "a strict reader refuses them");
    let reports = read(&cases.iter().map(|(message, _)| message.clone()).collect());
    assert_eq!(items(&reports).len(), cases.len());
    for ((message, expected), report) in cases.iter().zip(items(&reports)) {
        assert!(!items(report).is_empty());
        items(report).iter().for_each(|found| assert_eq!(found, expected, "for {message}"));
    }
}

#[test]
fn python_and_pydantic() {
    keeps_what_it_does_not_know(|messages| drivers::python(&["tolerant_driver.py", &messages.to_string()]).json());
}

#[test]
fn typescript_and_zod() {
    keeps_what_it_does_not_know(|messages| drivers::typescript("tolerant_driver", &[], messages));
}

#[test]
fn rust() {
    let read = |message: &Value| match TolerantOrder::from_json(message) {
        Ok(order) => json!([{ "encoded": order, "known": order.status.known().is_some() }]),
        Err(error) => json!([{ "bad": error.path }]),
    };
    keeps_what_it_does_not_know(|messages| items(messages).iter().map(read).collect());
}

/// `misuse/tolerant.rs` shows that these are the only constructors.
#[test]
fn rust_cannot_hold_what_it_knows_as_unknown() {
    assert_eq!(UnknownValue::decode("void"), Ok(OrderStatus::Canceled));
    assert_eq!(serde_json::from_str::<TolerantOrderStatus>("\"paid\"").unwrap(), OrderStatus::Paid.into());
    let fields = json!({ "status": "paid", "past": {}, "gift": 1 });
    assert_eq!(json!(UnknownFields::<TolerantOrder>::among(fields.as_object().unwrap())), json!({ "gift": 1 }));
}

#[test]
fn its_json_schema_allows_what_it_keeps() {
    let schema = json!(schemars::schema_for!(TolerantOrder));
    assert_eq!((&schema["required"], schema.get("additionalProperties")), (&json!(["id", "status", "lines"]), None));
    assert_eq!(json!(schemars::schema_for!(TolerantOrderStatus))["type"], "string");
}

#[test]
fn the_checker_still_judges_comparisons_and_interpreters() {
    let registry = "\
version: 1
vocabularies: { phase: { values: [draft, live], external: A writer., interpreters: [app.py::name] } }
records: { post: { fields: { stage: phase } } }
generate:
  - { language: python, path: bindings.py, tolerant: true }
  - { language: typescript, path: bindings.ts, tolerant: true }
";
    let python = "from bindings import Phase, TolerantPhase\ndef name(phase: TolerantPhase):\n    return 1 if phase == Phase.DRAFT else 2 if phase == 'lve' else 3\n";
    let typescript = "import type { TolerantPost } from './bindings.js';\nexport const isOut = (post: TolerantPost) => post.stage === 'lyve';\n";
    let project = Project::new(&[("semantics.yaml", registry), ("app.py", python), ("app.ts", typescript)]);
    assert_eq!(project.run(&["generate"]).status, 0);
    let expected = [
        "app.py:2 unhandled-value live",
        "app.py:3 unregistered-comparison lve",
        "app.ts:2 unregistered-comparison lyve",
    ];
    assert_eq!(project.findings(), expected);
}
