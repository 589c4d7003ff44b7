//! The generated Rust, Python and TypeScript run for real, and agree with the registry.
//!
//! Each language gets a list of `[type, value]` to decode, and reports the values of `hostile`, the
//! projection of every carrier, the decision for every input of `route`, and what it decoded.

use std::process::Command;

use serde_json::{Value, json};
use vocable_semantics::Registry;
use vocable_tests::bindings::{self as b, AnyDay, Carrier, Size, Zone};
use vocable_tests::drivers::{self, folder};
use vocable_tests::{Output, items, vocable};

/// Each type and value, with what it decodes to or the path of its fault.
fn samples() -> Vec<(&'static str, Value, Value)> {
    let parcel = |changes: Value| {
        let mut parcel = json!({ "id": "é", "carrier": "post", "grams": 0, "price": 1.5, "day": null, "stops": [] });
        parcel.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        parcel
    };
    let without = |key: &str| {
        let mut parcel = parcel(json!({}));
        parcel.as_object_mut().unwrap().remove(key);
        ("parcel", parcel, json!({ "bad": format!("$.{key}") }))
    };
    let same = |kind, value: Value| (kind, value.clone(), value);
    let bad = |kind, value, path: &str| (kind, value, json!({ "bad": path }));
    let odd = json!({ "class": "none", "self": "{x}", "content-type": "", "__proto__": 1, "2": false });
    vec![
        same("carrier", json!("drone")),
        ("carrier", json!("same-day"), json!("courier")),
        bad("carrier", json!("toString"), "$"),
        bad("carrier", json!("__proto__"), "$"),
        bad("carrier", json!("POST"), "$"),
        bad("carrier", json!(["post"]), "$"),
        same("hostile", json!("toString")),
        same("hostile", json!("\"\\\n\u{2028}\u{202e}")),
        bad("hostile", json!(20), "$"),
        bad("hostile", json!(true), "$"),
        same("parcel", parcel(json!({}))),
        same("parcel", parcel(json!({ "fragile": false, "note": null, "extra": null }))),
        same("parcel", parcel(json!({ "note": "", "day": "sun", "grams": -9007199254740991_i64 }))),
        same("parcel", parcel(json!({ "marks": { "__proto__": ["xs", null] }, "extra": { "a": [1] } }))),
        same("parcel", parcel(json!({ "inner": parcel(json!({ "stops": [{ "zone": "z1" }] })) }))),
        ("parcel", parcel(json!({ "carrier": "express" })), parcel(json!({ "carrier": "courier" }))),
        ("parcel", parcel(json!({ "grams": 2.0 })), parcel(json!({ "grams": 2 }))),
        without("id"),
        without("day"),
        bad("parcel", json!([]), "$"),
        bad("parcel", json!(null), "$"),
        bad("parcel", parcel(json!({ "fragile": null })), "$.fragile"),
        bad("parcel", parcel(json!({ "fragile": 0 })), "$.fragile"),
        bad("parcel", parcel(json!({ "grams": true })), "$.grams"),
        bad("parcel", parcel(json!({ "grams": 0.5 })), "$.grams"),
        bad("parcel", parcel(json!({ "grams": 9007199254740992_i64 })), "$.grams"),
        bad("parcel", parcel(json!({ "price": "1" })), "$.price"),
        bad("parcel", parcel(json!({ "stops": {} })), "$.stops"),
        bad("parcel", parcel(json!({ "stops": [{ "zone": "z0" }, { "zone": "z" }] })), "$.stops[1].zone"),
        bad("parcel", parcel(json!({ "marks": [] })), "$.marks"),
        bad("parcel", parcel(json!({ "marks": { "a": ["xxl"] } })), "$.marks.a[0]"),
        bad("parcel", parcel(json!({ "inner": parcel(json!({ "colour": 1 })) })), "$.inner.colour"),
        same("odd", odd),
        bad("odd", json!({ "class": "some", "content-type": "", "constructor": 1 }), "$.constructor"),
        same("empty", json!({})),
        bad("empty", json!({ "a": 1 }), "$.a"),
    ]
}

fn requests() -> Value {
    samples().into_iter().map(|(kind, value, _)| json!([kind, value])).collect()
}

#[track_caller]
fn agrees(report: &Value) {
    let registry = Registry::load(&folder().join("semantics.yaml")).unwrap();
    let hostile = registry.vocabulary("hostile").unwrap().values.iter().map(|value| value.text.as_str());
    assert_eq!(report["hostile"], hostile.collect::<Value>());

    let projection = &registry.projections[0];
    let lane = |(carrier, _): &(String, _)| match projection.apply(carrier).unwrap() {
        Ok(lane) => json!(lane),
        Err(reason) => json!({ "rejected": reason, "row": null }),
    };
    assert_eq!(report["lanes"], projection.map.iter().map(lane).collect::<Value>());

    let table = &registry.tables[0];
    let inputs = table.inputs.iter().fold(vec![vec![]], |starts: Vec<Vec<&str>>, input| {
        starts.iter().flat_map(|start| input.values.iter().map(|it| [start, &[it.as_str()][..]].concat())).collect()
    });
    assert_eq!((inputs.len(), items(&report["routes"]).len()), (112_000, 112_000));
    for (input, found) in inputs.iter().zip(items(&report["routes"])) {
        let expected = match table.decide(&registry, input).unwrap() {
            (row, Ok(value)) => json!({ "value": value, "row": row.id, "because": row.because }),
            (row, Err(reason)) => json!({ "rejected": reason, "row": row.id }),
        };
        assert_eq!(*found, expected, "for {input:?}");
    }

    assert_eq!(items(&report["decoded"]).len(), samples().len());
    for ((kind, value, expected), found) in samples().iter().zip(items(&report["decoded"])) {
        assert_eq!(found, expected, "for the {kind} {value}");
    }
}

#[test]
fn the_committed_output_is_what_the_generator_writes() {
    for registry in ["semantics.yaml", "shop.yaml"] {
        let Output { status, stdout, stderr } =
            Output::of(vocable(&folder()).args(["generate", "--check", "--registry", registry]));
        assert_eq!(status, 0, "run `vocable generate --registry {registry}` in tests/bindings\n{stdout}{stderr}");
    }
}

#[test]
fn python_agrees() {
    // Without `site`, only the standard library can be imported.
    let arguments = ["-S", "-B", "driver.py", &requests().to_string()];
    agrees(&Output::of(Command::new("python3").args(arguments).current_dir(folder())).json());
}

#[test]
fn typescript_agrees() {
    agrees(&drivers::typescript("driver", &["--lib", "es2022"], &requests()));
}

/// Checks what a library made of each sample that it is given.
#[track_caller]
fn decodes_alike(is_given: impl Fn(&str, &Value) -> bool, decode: impl Fn(&Value) -> Value) {
    let samples = Vec::from_iter(samples().into_iter().filter(|(kind, value, _)| is_given(kind, value)));
    let decoded = decode(&samples.iter().map(|(kind, value, _)| json!([kind, value])).collect());
    assert!(samples.len() > 25 && items(&decoded).len() == samples.len());
    for ((kind, value, expected), found) in samples.iter().zip(items(&decoded)) {
        assert_eq!(found, expected, "for the {kind} {value}");
    }
}

#[test]
fn pydantic_agrees() {
    decodes_alike(|_, _| true, |requests| drivers::python(&["pydantic_driver.py", &requests.to_string()]).json());
}

#[test]
fn zod_agrees() {
    // `odd` has fields that zod is refused for, and zod drops a map's key `__proto__`.
    let is_given =
        |kind: &str, value: &Value| !["odd", "hostile"].contains(&kind) && value["marks"].get("__proto__").is_none();
    decodes_alike(is_given, |requests| drivers::typescript("zod_driver", &[], requests));
}

#[test]
fn rust_agrees() {
    let rejected = |error: b::RejectedError| json!({ "rejected": error.reason, "row": error.row });
    let decided = |it: b::TableDecision<b::Lane>| json!({ "value": it.value, "row": it.row, "because": it.because });
    let mut routes = Vec::new();
    for (from, to) in Zone::ALL.into_iter().flat_map(|from| Zone::ALL.map(|to| (from, to))) {
        for (carrier, size) in Carrier::ALL.into_iter().flat_map(|carrier| Size::ALL.map(|size| (carrier, size))) {
            for (day, flags) in AnyDay::ALL.into_iter().flat_map(|day| [0, 1, 2, 3].map(|flags| (day, flags))) {
                let answer = b::route(from, to, carrier, size, day, flags & 2 != 0, flags & 1 != 0);
                routes.push(answer.map_or_else(rejected, decided));
            }
        }
    }
    let decode = |(kind, value, _): (&str, Value, Value)| {
        let whole = |_| "$".to_owned();
        let decoded = match kind {
            "carrier" => serde_json::from_value::<Carrier>(value).map(|it| json!(it)).map_err(whole),
            "hostile" => serde_json::from_value::<b::Hostile>(value).map(|it| json!(it)).map_err(whole),
            "parcel" => b::Parcel::from_json(&value).map(|it| json!(it)).map_err(|error| error.path),
            "odd" => b::Odd::from_json(&value).map(|it| json!(it)).map_err(|error| error.path),
            _ => b::Empty::from_json(&value).map(|it| json!(it)).map_err(|error| error.path),
        };
        decoded.unwrap_or_else(|path| json!({ "bad": path }))
    };
    agrees(&json!({
        "hostile": b::Hostile::ALL.map(|member| member.to_string()),
        "lanes": Carrier::ALL.map(|carrier| b::carrier_to_lane(carrier).map_or_else(rejected, |lane| json!(lane))),
        "routes": routes,
        "decoded": samples().into_iter().map(decode).collect::<Value>(),
    }));
}

#[test]
fn rust_converts_and_names_the_bad_value() {
    assert_eq!(AnyDay::from(b::Weekend::Sun), AnyDay::Sun);
    assert_eq!(b::Weekend::try_from(AnyDay::Mon), Err(AnyDay::Mon));
    assert_eq!(b::RoadCarrier::try_from(Carrier::Post).map(Carrier::from), Ok(Carrier::Post));
    assert_eq!("express".parse(), Ok(Carrier::Courier));
    let error = serde_json::from_str::<b::Stop>(r#"{ "zone": "moon" }"#).unwrap_err();
    assert_eq!(error.to_string(), r#"$.zone: expected a value of zone, found "moon""#);
}

#[test]
fn both_json_schemas_accept_what_may_be_written() {
    let generated = std::fs::read_to_string(folder().join("generated/bindings.json")).unwrap();
    let derived = json!(schemars::schema_for!((b::Parcel, b::Odd, b::Empty)));
    let derived = json!({ "$defs": derived["$defs"] }).to_string();
    // schemars knows nothing of the limit of 53 bits.
    let is_wide = |value: &Value| value["grams"].as_i64().is_some_and(|grams| grams >= 1 << 53);
    for (schema, is_derived) in [(generated, false), (derived, true)] {
        let mut samples = samples();
        samples.retain(|(_, value, _)| !(is_derived && is_wide(value)));
        let name = |kind: &str| if is_derived { kind[..1].to_uppercase() + &kind[1..] } else { kind.to_owned() };
        let requests: Value = samples.iter().map(|(kind, value, _)| json!([name(kind), value])).collect();
        let verdicts = drivers::python(&["validate.py", &schema, &requests.to_string()]).json();
        for (index, (kind, value, decoded)) in samples.iter().enumerate() {
            let is_alias = decoded.get("carrier").unwrap_or(decoded) == "courier";
            assert_eq!(verdicts[index], decoded.get("bad").is_none() && !is_alias, "for the {kind} {value}");
        }
    }
}

#[test]
fn the_glossary_keeps_text_as_text() {
    let page = std::fs::read_to_string(folder().join("generated/bindings.md")).unwrap();
    assert!(page.contains("| <code>a\\|b\\`c</code> |") && page.contains("\\<b\\>, \\[link\\]"));
    assert_eq!(page.matches("\n```").count(), 2, "only the map is fenced");
}

#[test]
fn a_value_with_no_label_gets_one_from_its_text() {
    let labels = json!(["Pending", "Paid in full", "Called \"off\"", "On hold"]);
    assert_eq!(json!(vocable_tests::shop::OrderStatus::ALL.map(|it| it.label())), labels);
    let code = "import json; from generated.shop import *; print(json.dumps([it.label for it in OrderStatus]))";
    assert_eq!(drivers::python(&["-S", "-c", code]).json(), labels);
    let page = std::fs::read_to_string(folder().join("generated/shop.md")).unwrap();
    assert!(page.contains("| `paid` | Paid in full |") && page.contains("| `on_hold` | On hold |"), "{page}");
}
