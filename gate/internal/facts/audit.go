package facts

// Audit is what an audit establishes about the repo, beside its Flows and Gaps.
type Audit struct{}
