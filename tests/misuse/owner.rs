use serde::{Deserialize, Serialize};
use vocable_macros::owner;

#[owner("../../../../tests/misuse/semantics.yaml", phase)]
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Lacking { Draft, InReview }

#[owner("../../../../tests/misuse/semantics.yaml", phase)]
#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
enum OtherCase { Draft, InReview, Live }

#[owner("../../../../tests/misuse/semantics.yaml", phase)]
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum StrayAlias { Draft, InReview, #[serde(alias = "public")] Live }

#[owner("../../../../tests/misuse/semantics.yaml", phase)]
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum WritesAnAlias { Draft, #[serde(rename(serialize = "review"))] InReview, Live }

#[owner("../../../../tests/misuse/semantics.yaml", phase)]
#[derive(Serialize)]
#[serde(untagged)]
enum Untagged { Draft }

#[owner("../../../../tests/misuse/semantics.yaml", phaze)]
enum UnknownVocabulary {}

#[owner("../../../../tests/misuse/semantics.yaml", phase as Other)]
enum Renamed {}

#[owner("../../../../tests/misuse/semantics.yaml", phase)]
struct NoEnum;

#[owner]
enum NoVocabulary {}

fn main() {}
