package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestDeepScripts gives each script a model that answers with $WORK/answer.json, and notes its requests in $WORK/requests.
func TestDeepScripts(t *testing.T) {
	params := scriptParams("testdata/deep")
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if log, err := os.OpenFile(filepath.Join(env.WorkDir, "requests"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
				_, _ = io.Copy(log, r.Body)
				log.Close()
			}
			answer, err := os.ReadFile(filepath.Join(env.WorkDir, "answer.json"))
			if err != nil {
				http.Error(w, "no such model", http.StatusNotFound)
				return
			}
			fmt.Fprintf(w, `{"choices":[{"finish_reason":"stop","message":{"content":%q}}]}`, answer)
		}))
		env.Defer(server.Close)
		env.Setenv("SERVER", server.URL+"/v1")
		return setup(env)
	}
	testscript.Run(t, params)
}
