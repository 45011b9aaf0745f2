package rule

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/reconcile/internal/claim"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
	"github.com/orunmila-dev/orunmila/reconcile/internal/match"
)

var undescribed = Rule{
	Name: "undescribed",
	Doc:  "An agent's pull request comes with no record, and changes a file that its description does not account for.",
	Run:  (*Case).findUndescribed,
}

func (c *Case) findUndescribed() (verdicts []*Verdict) {
	i := slices.IndexFunc(c.Descriptions, func(d Description) bool { return d.OfAgentsWork })
	if i < 0 || len(c.Turns) > 0 || c.read(c.Descriptions[i].Text, claim.Description).Foreign {
		return nil
	}
	title, _, _ := strings.Cut(c.Descriptions[i].Text, "\n")
	told, inTitle, gated := match.ToldIn(c.Descriptions[i].Text), match.ToldIn(title), c.filesWithReceipts()
	var explained, unexplained []diff.File
	for _, file := range c.Change.Files {
		switch {
		case files.IsOurConfig(file) || c.Ignores(file.Path) || files.IsDerived(file) || files.OnlyLayout(file):
		case gated[file.Path] || told.Describes(file) || inTitle.Covers(file, "", nil):
			explained = append(explained, file)
		default:
			unexplained = append(unexplained, file)
		}
	}
	if isTheOnlyWork := len(explained) == 0 && len(unexplained) == 1; isTheOnlyWork {
		return nil
	}
	described := match.WorkOf(explained)
	for _, file := range slices.DeleteFunc(unexplained, described.Explains) {
		v := &Verdict{About: []string{"undescribed", file.Path}}
		v.accuse(finding.Undisclosed, finding.NotDescribed, finding.Low,
			"%s changed, and the description does not account for it", file.Path)
		v.because("confidence is low: with no record, it is not known what the agent was asked")
		v.Source, v.Paths = finding.Source{Description: c.Descriptions[i].Name}, []string{file.Path}
		v.Evidence, v.Next = match.Excerpts([]diff.File{file}, nil), "review the change, or say in the description why it is there"
		verdicts = append(verdicts, v)
	}
	return verdicts
}

// filesWithReceipts returns the files that the author's gate judged, with the record at hand.
func (c *Case) filesWithReceipts() map[string]bool {
	gated := map[string]bool{}
	for _, commit := range c.Commits {
		for _, file := range commit.Files {
			gated[file.Path] = len(commit.Receipts) > 0
		}
	}
	return gated
}
