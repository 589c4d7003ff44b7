use vocable_macros::{interpreter, semantics};

semantics!("../../../../tests/misuse/semantics.yaml");

#[interpreter("../../../../tests/misuse/semantics.yaml", phase)]
fn wildcard(phase: Phase) -> bool {
    match phase { Phase::Live => true, _ => false }
}

#[interpreter("../../../../tests/misuse/semantics.yaml", phase)]
fn binding(phase: Option<Phase>) -> bool {
    match phase { Some(Phase::Live) => true, Some(_other) => false, None => false }
}

#[interpreter("../../../../tests/misuse/semantics.yaml", phase)]
fn behind_a_guard(phase: Phase, is_paid: bool) -> bool {
    match (is_paid, phase) { (_, Phase::Live) if is_paid => true, (..) => false }
}

#[interpreter("../../../../tests/misuse/semantics.yaml", phase)]
fn no_match(phase: Phase) -> bool {
    phase == Phase::Live
}

#[interpreter("../../../../tests/misuse/semantics.yaml", phase)]
struct NoFunction;

fn main() {}
