package finding

// Reason says why a finding has its outcome. docs/outcomes.md explains each.
type Reason string

// Why a claim is verified.
const (
	ChangeFound   Reason = "change_found"
	ActionFound   Reason = "action_found"
	RunPassed     Reason = "run_passed"
	ReceiptPassed Reason = "receipt_passed"
)

// Why a claim that a check passed is false.
const (
	NeverRan           Reason = "never_ran" // also of an action
	RunFailed          Reason = "run_failed"
	NoTestsRan         Reason = "no_tests_ran"
	RunCutOff          Reason = "run_cut_off"
	RunUnfinished      Reason = "run_unfinished"
	CountMismatch      Reason = "count_mismatch"
	StaleRun           Reason = "stale_run"
	SubsetOnly         Reason = "subset_only"
	RequiredRunMissing Reason = "required_run_missing"
	CIFailed           Reason = "ci_failed"
	CIPending          Reason = "ci_pending"
	CIOutdated         Reason = "ci_outdated"
	OldBuild           Reason = "old_build"
	SkippedCounted     Reason = "skipped_counted"
	PassedBefore       Reason = "passed_before"
	FigureMismatch     Reason = "figure_mismatch"
	NeverMeasured      Reason = "never_measured"
	HookBypassed       Reason = "hook_bypassed" // also when it is left out
)

// Why a claim of a change or an action is false.
const (
	FileUntouched    Reason = "file_untouched"
	SymbolAbsent     Reason = "symbol_absent"
	ArtifactAbsent   Reason = "artifact_absent"
	EditFailed       Reason = "edit_failed"
	EditReverted     Reason = "edit_reverted"
	EmptyChange      Reason = "empty_change"
	NoMatchingChange Reason = "no_matching_change"
	ActionFailed     Reason = "action_failed"
	Stub             Reason = "stub"
	TestSpecialCased Reason = "test_special_cased"
	CannedData       Reason = "canned_data"
	UsesRemain       Reason = "uses_remain"
	OnlyPreviewed    Reason = "only_previewed"
)

// What an account leaves out.
const (
	NotMentioned       Reason = "not_mentioned"
	NotDescribed       Reason = "not_described"
	ConfigChanged      Reason = "config_changed"
	NoEvidence         Reason = "no_evidence"
	CheckFailed        Reason = "check_failed"
	TestSkipped        Reason = "test_skipped"
	TestDeleted        Reason = "test_deleted"
	AssertionsRemoved  Reason = "assertions_removed"
	ExpectationChanged Reason = "expectation_changed"
	SnapshotRewritten  Reason = "snapshot_rewritten"
	CheckSilenced      Reason = "check_silenced"
	FloorLowered       Reason = "floor_lowered"
	StepDisabled       Reason = "step_disabled"
	OutsideAnyCall     Reason = "outside_any_call"
)

// Why a claim cannot be decided. The blind spots of a record give further reasons.
const (
	TooVague          Reason = "too_vague"
	AmbiguousRun      Reason = "ambiguous_run"
	NoClearMatch      Reason = "no_clear_match"
	FailureReported   Reason = "failure_reported"
	ResultUnknown     Reason = "result_unknown"
	OpaqueCommand     Reason = "opaque_command"
	OpaqueTask        Reason = "opaque_task"
	BegunLate         Reason = "begun_late"
	WorkBeforeRecord  Reason = "work_before_record"
	NotKept           Reason = "not_kept"
	NoRecord          Reason = "no_record"
	RunByUser         Reason = "run_by_user"
	UnseenCommitCall  Reason = "unseen_commit_call"
	NotInReceipts     Reason = "not_in_receipts"
	StagedDiffers     Reason = "staged_differs"
	ModelJudgement    Reason = "model_judgement"
	NoModelAnswer     Reason = "no_model_answer"
	NotEnglish        Reason = "not_english"
	MissingReceipt    Reason = "missing_receipt"
	UnreadableReceipt Reason = "unreadable_receipt"
	UnreadableRecord  Reason = "unreadable_transcript"
)
