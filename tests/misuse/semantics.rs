use vocable_macros::semantics;

semantics!();
semantics!("missing.yaml");
semantics!("../../../../tests/misuse/invalid.yaml");
semantics!("../../../../tests/misuse/unnamed.yaml");
semantics!("../../../../tests/misuse/semantics.yaml", only = [phaze]);
semantics!("../../../../tests/misuse/semantics.yaml", serde);
semantics!(use = "agnet");

fn main() {}
