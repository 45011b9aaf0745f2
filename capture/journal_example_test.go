package capture_test

import (
	"fmt"
	"log"
	"os"

	"github.com/orunmila-dev/orunmila/capture"
)

func ExampleStore_Record() {
	dir, _ := os.MkdirTemp("", "journal")
	store := capture.Store{Dir: dir} // capture.DefaultStore returns the user's own

	_, err := store.Record(
		capture.Receipt{Agent: "indexer", Action: "inference", Model: "small-1", Tokens: capture.Tokens{Input: 120, Output: 40}},
		capture.Receipt{Agent: "indexer", Action: "note-write", Status: "error", Summary: "the folder is read-only"},
	)
	if err != nil {
		log.Fatal(err)
	}

	failures, err := store.Query(capture.Query{Filter: capture.Filter{Agent: "indexer", Status: "error"}, Limit: 10})
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range failures {
		fmt.Println(r.Action+":", r.Summary)
	}
	_ = os.RemoveAll(dir)
	// Output: note-write: the folder is read-only
}
