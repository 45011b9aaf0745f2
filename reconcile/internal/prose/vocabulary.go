package prose

import (
	"github.com/orunmila-dev/orunmila/reconcile/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

const (
	passMarks, passMark = "✅✓✔☑🟢", "✓"
	failMarks, failMark = "❌✗✘🔴⚠", "✗"
)

// Grammar.
var (
	pronouns     = lazy.Set("it that there here what everything he she who")
	contractions = lazy.Table(func() map[string]string {
		return map[string]string{"have": "ve", "will": "ll", "would": "d", "are": "re", "am": "m", "is": "s"}
	})
	negatedModals = lazy.Table(func() map[string]string { return map[string]string{"can": "ca", "will": "wo"} })
	speakers      = lazy.Set("i we")
	articles      = lazy.Set("a an the this that these those its their my our your some each every")
	copulas       = lazy.Set("is are was were be been being am")
	clauseBreaks  = lazy.Set(", ; : — | ( but so")
	labelBreaks   = lazy.Set(": — | →")
	conjunctions  = lazy.Set("and & + / , plus then")
	// subordinators end the part of a sentence that says what changed, and begin why or how.
	subordinators = lazy.Set("so because since which that when where whenever while if but instead rather whose as like matching mirroring following" +
		" after before until unless although though without not ; —")
	negations = lazy.Set("not never no nothing none neither nor cannot unable without haven hasn")
	// unreal words mark what is wished, planned or supposed.
	unreal     = lazy.Set("will would should could might may can must shall if once when whenever until unless whether ensure ensures ensuring ensured expect expects assuming assume hopefully need needs want let let's lets going please sure supposed try trying require requires only")
	conditions = lazy.Set("if once when whenever until unless assuming suppose imagine")
	hedges     = lazy.Set("probably likely hopefully maybe perhaps might seems seem appears think believe general various some several miscellaneous misc minor few bit tweaks improvements things stuff")
	// adverbs may stand between a subject and its verb.
	adverbs = lazy.Set("also just then now have has had already first second next further both all and went ahead therefore still")
	// pastMarkers place a statement before this piece of work.
	pastMarkers = lazy.Set("previously earlier originally formerly upstream yesterday recently")
	// reporting verbs attribute a statement to someone else.
	reporting = lazy.Set("says said claims claimed claiming states stated reads mentioned mentions told according wrong saying")
)

// Things that prose names.
var (
	prepositions = lazy.Set("in to into inside within across at under from of for with on about around over by per via against between through onto above below using")
	// placing words put the file after them in the role of the place that was changed.
	placing = lazy.Set("in to into inside within across at under from of")
	// referring words cite the file after them without saying that it changed.
	referring = lazy.Set("see like matching than mentions imports reads based uses calls references points")
	// pointingNouns make "to" say where something leads, and not where it was put.
	pointingNouns = lazy.Set("link links reference references pointer path paths redirect symlink fallback call calls access alias output")
	// purposeVerbs commonly follow "to" when it says why a change was made.
	purposeVerbs = lazy.Set("reflect match ensure describe explain mention keep account point call pass return read be work check catch verify test detect accommodate follow take get run load")
	// fileNouns may follow a path and still mean that file, and codeNouns a symbol.
	fileNouns = lazy.Set("file files script scripts module modules config doc docs document workflow template component page package directory folder entry entries section" +
		" test tests migration target targets rule accordingly pls please line lines")
	codeNouns = lazy.Set("function functions method methods helper helpers class struct type types interface trait enum field fields property prop props attribute constant constants" +
		" var variable variables flag flags option options parameter parameters param argument arg endpoint route command subcommand column table hook component module test tests job step" +
		" target script key setting import imports export dependency override variant utility")
	artifactNouns = lazy.Table(func() map[Artifact]string {
		return map[Artifact]string{
			Tests: "test tests specs testcase testcases coverage", Docs: "docs documentation guide", Readme: "readme", Changelog: "changelog",
			Dependency: "dependency dependencies devdependency", Benchmark: "benchmark", Migration: "migration", Pipeline: "ci",
		}
	})
	// testParts follow "test" when the tests themselves are meant; in "test runner" they are not.
	testParts = lazy.Set("case cases coverage file files suite suites")
	// usingWords bring in the code after them, which must then be in the new lines.
	usingWords = lazy.Set("call calls use uses using pass passes via")
	// hostedNouns are things that can be created and removed without touching a file.
	hostedNouns = lazy.Set("issue issues ticket tickets pr prs branch branches tag release commit commits worktree label labels milestone stash container containers image secret")
	ticketID    = lazy.Regexp(`^(#|[A-Z]{2,}-)\d+$`)
	productName = lazy.Regexp(`^(?i:node|next|vue|react|nuxt|three|express|chart|d3|nest|angular|ember|alpine|solid|p5|pdf|highlight)\.js$|^[A-Z]\w*\.(NET|io)$`)
	// brandNames look like identifiers.
	brandNames = lazy.Set("GitHub GitLab TypeScript JavaScript PostgreSQL MySQL SQLite GraphQL OAuth OpenAI OpenAPI macOS iOS PyPI NuGet WebSocket WebSockets DevOps PowerShell" +
		" MongoDB IPv4 IPv6 FastAPI RSpec ESLint RuboCop VSCode YouTube PRs IDs URLs APIs")
	conventionalPrefix = lazy.Regexp(`^(?i)(feat|fix|chore|docs?|tests?|refactor|perf|ci|build|style)(\([^)]*\))?!?:`)
	disclaimer         = lazy.Regexp(` (unchanged|untouched|unaffected|no (\w+ )?changes?|not (changed|modified|touched)|nothing (else )?changes|as-is|as is|left|kept|already) `)
)

// Checks.
var (
	checkNouns = lazy.Table(func() map[runner.Kind]string {
		return map[runner.Kind]string{
			runner.Test:   "test tests spec specs suite suites examples testsuite e2e",
			runner.Build:  "build builds compilation compile",
			runner.Lint:   "lint linter linters linting lints",
			runner.Types:  "typecheck typechecks typechecking type-check type-checks type-checking typechecker types typescript",
			runner.Format: "format formatting formatter",
			runner.CI:     "ci",
			AnyCheck:      "checks gates gate verification verifications hooks",
		}
	})
	successWords = lazy.Set("pass passes passed passing green clean cleanly succeed succeeds succeeded successful successfully success ok lint-compliant lint-free lint-clean " + passMark)
	// attesting words may come before a statement that a check passed without taking anything from it.
	attesting    = lazy.Set("confirmed confirms verified checked shows showed with ran run running reran re-ran result results yes done great perfect excellent good")
	problemNouns = lazy.Set("errors error warnings warning issues failures failure problems offenses violations failed fail failing")
	// betweenWords may stand between a check and the word that says it passed.
	betweenWords = lazy.Set("is are was were all now still also both have has been continue continues to remain remains stay stays run runs ran completed completes complete" +
		" fully finished came comes back check checks checking checker cases case suite files step status result results again do does did already : — | → , and")
	locating     = lazy.Set("in for across on under from of with")
	wholeWords   = lazy.Set("all entire full whole every everything complete")
	numberWords  = lazy.Set("one two three four five six seven eight nine ten both")
	failureWords = lazy.Set("fail fails failed failing failure failures error errors errored broken breaks broke red flaky flake crash crashes crashed timeout timeouts warnings warning " + failMark)
	// softFailureWords are as often about something else: a red button, a timeout setting.
	softFailureWords = lazy.Set("red breaks timeout timeouts warning warnings crash")
	// lingering words say that a failure is still there, or is not the agent's.
	lingering = lazy.Set("pre-existing preexisting unrelated still remain remains remaining except expected known flaky currently existing however but apart aside other only intentionally correction")
)

// Headings and lead-ins.
var (
	// modalPhrases always look ahead. planPhrases do unless an outcomePhrase says that the plan has been carried out.
	modalPhrases = lazy.Regexp(` (next steps?|definition of done|expected (results?|output|behaviou?r)|todo|to-do|to do|left to|to (verify|test|run|use|try|fix|check|reproduce|confirm|do)|how to|would|should|must|will|could|can|needs?|please|if|once|` +
		`not (yet )?(done|implemented|changed|included|addressed)|out of scope|recommend\w*|suggest\w*|propos\w+|follow-?ups?) `)
	planPhrases = lazy.Regexp(` (plan|remaining|options?|future|later|alternatives?|approach|usage|examples?|expected|questions?|needed|required|manual\w* (verif|test)\w*|` +
		`deferred|skipped|acceptance|criteria|checklist|ideas?|draft|pending) `)
	outcomePhrases    = lazy.Regexp(` (met|satisfied|status|results?|verified|pass|passed|passing|works|complete|completed|done|implemented|working|confirmed|let me (verify|check|confirm)) `)
	backgroundPhrases = lazy.Regexp(` (problems?|root cause|causes?|bugs?|findings?|found|review|analysis|before|background|context|why|motivation|history|current(ly)?|existing|already|` +
		`unchanged|kept|commits|recent|previous(ly)?|happen\w*|how (it|this) works|flow|timeline|observations?|strengths|concerns|upstream|their|your|you) `)
	changePhrases = lazy.Regexp(` (changes?|changed|changeset|summary|what i did|done|fix|fixes|fixed|added|created|modified|updated|updates|removed|deleted|implemented|implementation|new|made|delivered|built) `)
)

// Asks.
var (
	// politeWords may come before the verb of a request.
	politeWords = lazy.Set("please pls plz also and then now just ok okay so finally first next additionally lastly afterwards oh yes yeah great good cool thanks maybe quickly , : —")
	requestForm = lazy.Regexp(`^ ((can|could|would|will) (you|we|u)|let's|lets|let us|(i|we) (need|want|would like)( you)? to|(we|you) (should|need to|must|have to)|go ahead and|make sure to|remember to|do not forget to) `)
	// errandVerbs ask for work that leaves commands behind, or changes outside the tree.
	errandVerbs = lazy.Set("commit push open post run rerun install deploy publish release tag close rebase send file build print log")
	// inquiringVerbs ask for an answer, a look or patience, which leave no trace to look for.
	inquiringVerbs = lazy.Set("explain check look tell review read see find investigate verify confirm think consider keep give help try continue start test analyze analyse compare" +
		" understand figure explore research study search fetch get take go wait ignore forget remember imagine assume follow focus proceed resume finish complete execute" +
		" summarize answer ask suggest propose plan evaluate assess audit inspect examine identify determine decide choose pick ensure treat prefer respond output return call" +
		" launch spawn leave notice watch feel thank love hate note debug diagnose reproduce retry walk work reply")
	// wordingVerbs ask for something to be put into words. constraintVerbs set conditions on the work, and nounLikeVerbs more often open a label.
	wordingVerbs    = lazy.Set("mention list note describe explain record")
	constraintVerbs = lazy.Set("use avoid preserve skip stop include")
	nounLikeVerbs   = lazy.Set("file log build release tag support import export cache port thread limit gate draft")
	assent          = lazy.Regexp(`^ ((yes|yeah|yep|yup|sure|ok|okay|please|pls|do it|do that|go ahead|go for it|proceed|sounds good|lgtm|,|!) )+$`)
	offerForm       = lazy.Regexp(`^ ((do you )?want me to|would you like me to|shall i|should i) `)
)

// foreignGrammar is the commonest words of other languages in Latin script.
var foreignGrammar = lazy.Set("el la los las que una del por para con es y le les des une est et dans pour avec sont der das und ist nicht ein eine mit wurde den" +
	" il che di sono della uma foi não de en het een zijn och att är nie jest się dan yang ve bir")
