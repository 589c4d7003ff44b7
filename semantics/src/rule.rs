//! The names of the rules, which a registry may configure.

use std::fmt;

macro_rules! rules {
    ($($variant:ident = $name:literal,)*) => {
        /// A rule of the checker.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Rule {
            $($variant,)*
        }

        impl Rule {
            /// Every rule.
            pub const ALL: &[Rule] = &[$(Rule::$variant,)*];

            /// The name in registries, suppressions and reports.
            pub fn name(self) -> &'static str {
                match self {
                    $(Rule::$variant => $name,)*
                }
            }
        }
    };
}

rules! {
    OwnerMismatch = "owner-mismatch",
    SecondOwner = "second-owner",
    UnregisteredValue = "unregistered-value",
    LegacyValue = "legacy-value",
    DeadValue = "dead-value",
    UndeclaredProducer = "undeclared-producer",
    MixedVocabulary = "mixed-vocabulary",
    UnknownValue = "unknown-value",
    UndecidedSite = "undecided-site",
    UnregisteredComparison = "unregistered-comparison",
    UnhandledValue = "unhandled-value",
    StaleSpelling = "stale-spelling",
    UnreadAlias = "unread-alias",
    MissingMember = "missing-member",
    ProjectionMismatch = "projection-mismatch",
    BareLiteral = "bare-literal",
    StaleEntry = "stale-entry",
    UnparsedCode = "unparsed-code",
    CoverageFloor = "coverage-floor",
    RetiredField = "retired-field",
    StaleBinding = "stale-binding",
    NewDrift = "new-drift",
    LoosenedPolicy = "loosened-policy",
    BreakingChange = "breaking-change",
}

impl Rule {
    pub fn named(name: &str) -> Option<Rule> {
        Rule::ALL.iter().copied().find(|rule| rule.name() == name)
    }

    /// Whether it judges a change against its base, and so cannot be configured, suppressed or baselined.
    #[doc(hidden)]
    pub fn guards_policy(self) -> bool {
        matches!(self, Rule::LoosenedPolicy | Rule::BreakingChange)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// What a rule's findings count as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, schemars::JsonSchema)]
#[schemars(rename_all = "lowercase")]
pub enum Level {
    Off,
    Warning,
    Error,
}
